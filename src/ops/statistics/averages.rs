//! Weighted means, and the range of the values.

use crate::IntoTensor;
use crate::error::{Result, composed, ensure};
use crate::layout::{Axes, Layout, PerAxis};
use crate::tensor::Tensor;

/// # Averages and ranges
///
/// These take `axes` as a [reduction](Self#reductions) does.
impl Tensor {
    /// The weighted mean, float-valued or complex, and in its shape the sum of the weights that it was divided by.
    /// `weights` have this tensor's shape, or that of `axes` in the order given.
    #[doc = example!([1, 3], "average(&x, 0)?.0", f32: [2.5])]
    /// # Errors
    ///
    /// If an axis is out of range or named twice, or `weights` have another shape.
    pub fn average(&self, weights: impl IntoTensor, axes: impl Into<Axes>) -> Result<(Self, Self)> {
        let weights = &weights.into_tensor()?;
        composed("average", || self.weighted_mean(weights, &axes.into()))
    }

    /// The largest value less the smallest, in this tensor's dtype. Ints wrap, and NaN wins.
    #[doc = example!([4, 1, 9], "ptp(..)", i32: [8])]
    #[doc = axis_errors!("So too for bool, and for an empty axis.")]
    pub fn ptp(&self, axes: impl Into<Axes>) -> Result<Self> {
        let axes = axes.into();
        composed("ptp", || self.max(axes.clone())?.sub(self.min(axes)))
    }

    pub(super) fn weighted_mean(&self, weights: &Self, axes: &Axes) -> Result<(Self, Self)> {
        let weights = self.aligned_weights(weights, axes)?;
        let float = self.device.default_float();
        let dtype = self.dtype().promote(weights.dtype()).map_or(float, |common| common.float_valued(float));
        let weights = weights.converted(dtype.computed_in())?;
        let total = weights.sum(axes.clone())?;
        let mean = self.converted(dtype.computed_in())?.mul(weights)?.sum(axes.clone())?.div(&total)?;
        Ok((mean.converted(dtype)?, total.converted(dtype)?.broadcast_to(mean.shape())?))
    }

    /// `weights` for a reduction over `axes`, with this tensor's rank.
    pub(super) fn aligned_weights(&self, weights: &Self, axes: &Axes) -> Result<Self> {
        self.device.check_same(&weights.device)?;
        let (reduced, shape, given) = (axes.resolve(self.shape())?, self.shape(), weights.shape());
        if given == shape {
            return Ok(weights.clone());
        }
        let fits = reduced.iter().map(|&axis| &shape[axis]).eq(given);
        ensure!(fits, Shape, "weights of shape {given:?} fit neither shape {shape:?} nor its axes {:?}", &reduced[..]);
        let mut aligned = PerAxis::from_elem((1, 0), self.rank());
        reduced.iter().zip(weights.layout().axes()).for_each(|(&axis, own)| aligned[axis] = own);
        Ok(weights.with_layout(Layout::new(aligned, weights.layout().offset())))
    }
}
