//! `logsumexp` with weights of either sign.

use crate::error::{Result, composed};
use crate::op::Kinds;
use crate::prelude::*;
use crate::{Axes, Operand};

/// Up to here, `exp` is finite in every dtype that is computed in.
const FINITE: f64 = 80.0;

/// # Weighted sums of exponentials
impl Tensor {
    /// The logarithm of the magnitude of `sum(weights * exp(self))`, without overflow, and its sign. A weight of 0 leaves
    /// its term out, even an infinite one.
    ///
    /// ```
    /// # use wgtensor::prelude::*;
    /// # let gpu = Device::new()?;
    /// let x = Tensor::from_slice(&gpu, &[1000.0_f32, 1000.0], [2])?;
    /// let (size, sign) = x.weighted_logsumexp(Tensor::from_slice(&gpu, &[1, -2], [2]), 0)?;
    /// assert_eq!([size.to_scalar::<f32>()?, sign.to_scalar()?], [1000.0, -1.0]);
    /// # Ok::<(), wgtensor::Error>(())
    /// ```
    #[doc = axis_errors!("So too if the operands do not broadcast.")]
    pub fn weighted_logsumexp(&self, weights: impl Into<Operand>, axes: impl Into<Axes>) -> Result<(Self, Self)> {
        let axes = axes.into();
        composed("weighted_logsumexp", || {
            let weights = self.zeros_like().add(weights)?;
            let dtype = weights.admitted(Kinds::FLOAT_VALUED)?;
            let weights = weights.converted(dtype.computed_in())?;
            let (x, is_absent) = (self.converted(weights.dtype())?, weights.eq(0)?);
            let (present, kept) = (is_absent.select(f64::NEG_INFINITY, x.stop_gradient())?, keepdims(axes.clone()));
            let peak = if present.is_empty() { present.sum(kept) } else { present.max(kept) }?;
            let shift = peak.is_finite().select(&peak, 0)?;
            let shifted = x.sub(&shift)?;
            // Where it can, a term of no weight stays, since that weight has a gradient.
            let is_dropped = is_absent.bitwise_and(shifted.le(FINITE).logical_not());
            let sum = is_dropped.select(f64::NEG_INFINITY, shifted).exp().mul(weights).sum(axes)?;
            Ok((sum.abs().log().add(shift.reshape(sum.shape())).cast(dtype)?, sum.sign().cast(dtype)?))
        })
    }
}
