//! Scores as probabilities.

use crate::error::{Result, named};
use crate::layout::Int;
use crate::plan::Reducer;
use crate::tensor::Tensor;

/// # Softmax
impl Tensor {
    /// `exp(self) / sum(exp(self))` along `axis` without overflow, float-valued. `-inf` weighs 0; a row that is all
    /// `-inf`, or holds `+inf`, is NaN.
    #[doc = example!([1000.0, f32::NEG_INFINITY, 1000.0], "softmax(-1)", about [0.5, 0.0, 0.5])]
    #[doc = axis_errors!()]
    pub fn softmax(&self, axis: impl Int) -> Result<Self> {
        named("softmax", || self.normalised(Reducer::SOFTMAX, axis, 0.0))
    }

    /// The logarithm of [`softmax`](Self::softmax), without its underflow.
    #[doc = example!([0, 200], "log_softmax(-1)", about [-200.0, 0.0])]
    #[doc = axis_errors!()]
    pub fn log_softmax(&self, axis: impl Int) -> Result<Self> {
        named("log_softmax", || self.normalised(Reducer::LOG_SOFTMAX, axis, 0.0))
    }
}
