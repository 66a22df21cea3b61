//! The same elements in another arrangement.

mod bits;
pub mod extend;
pub mod join;
mod margins;
pub mod parts;
pub mod views;
