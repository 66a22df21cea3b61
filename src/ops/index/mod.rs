//! Reading and writing elements by index or by mask.

pub mod assign;
pub mod scatter;
pub mod selection;
pub mod take;
