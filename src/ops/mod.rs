//! The array functions, in the groups of NumPy's manual. They check shapes and dtypes, and leave the rest to the graph.

pub mod create;
#[macro_use]
pub mod elementwise;
pub mod fft;
pub mod index;
pub mod linalg;
pub mod order;
mod polynomials;
pub mod products;
pub mod random;
pub mod reduce;
pub mod shape;
mod special;
pub mod statistics;
