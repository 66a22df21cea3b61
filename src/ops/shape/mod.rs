//! The same elements in another arrangement.

pub mod extend;
pub mod join;
pub mod parts;
pub mod views;
