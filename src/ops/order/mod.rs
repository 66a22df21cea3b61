//! Sorting, searching and sets.

pub mod partition;
pub mod search;
pub mod sets;
pub mod sort;
