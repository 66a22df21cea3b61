//! SciPy's special functions of real arguments.

pub mod bessel;
mod derivatives;
pub mod entropy;
pub mod erf;
pub mod gamma;
mod logsumexp;

use super::elementwise::{Declaration, Gradient, Point};
#[cfg(feature = "unstable-binding")]
use super::elementwise::{NumpyBools, Ufunc};
