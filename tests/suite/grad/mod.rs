//! Gradients.

pub mod accuracy;
pub mod costs;
pub mod degeneracy;
pub mod derivatives;
pub mod promises;
