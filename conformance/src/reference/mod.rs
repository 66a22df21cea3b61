//! Numbers and arrays on the CPU, and what it means for a result to be right.

pub mod annex_g;
mod array;
mod complex;
pub mod dtypes;
mod element;
mod format;
mod matrix;
mod real;
mod want;

pub use array::Array;
pub use complex::Complex;
pub use element::Element;
pub use format::Format;
pub use matrix::Matrix;
pub use real::Real;
pub use want::{Near, Want};
