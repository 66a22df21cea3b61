//! Functions that take a function of tensors, and make another of it.

pub mod grad;
