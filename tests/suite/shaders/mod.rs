//! The kernels, as the drivers of real GPUs will see them.

pub mod built_ins;
pub mod coherence;
pub mod conversions;
pub mod hostile;
#[cfg(target_os = "linux")]
pub mod matrix_units;
pub mod strategies;
pub mod translation;
#[cfg(target_os = "linux")]
pub mod validation;
