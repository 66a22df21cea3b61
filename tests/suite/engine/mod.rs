//! Lazy graphs and their schedules.

pub mod counts;
pub mod donation;
pub mod graphs;
pub mod pieces;
pub mod programs;
pub mod random_programs;
pub mod small_results;
