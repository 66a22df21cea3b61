//! What the conformance cases leave out of each family of ops: edges, errors, limits and costs.

pub mod contractions;
pub mod conveniences;
pub mod distributions;
pub mod eig;
pub mod elimination;
pub mod fft;
pub mod householder;
pub mod limits;
pub mod linalg;
pub mod long_rows;
pub mod mathematics;
pub mod ordering;
pub mod random;
pub mod sliced_products;
mod special;
pub mod standard_forms;
mod statistics;
