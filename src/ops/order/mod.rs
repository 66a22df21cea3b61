//! Sorting, searching and counting.

pub mod histogram;
pub mod quantile;
pub mod search;
pub mod sort;
