//! Products of vectors, matrices and tensors.

pub mod contraction;
pub mod matmul;
pub mod outer;
