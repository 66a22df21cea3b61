//! Layer, RMS and group norms.

use crate::error::{Result, composed, ensure, named};
use crate::layout::{Int, Shape, sizes};
use crate::op::Kinds;
use crate::plan::Reducer;
use crate::prelude::*;

/// # Norms
///
/// These are float-valued, and a weight or bias of another dtype does not change that of the result. Narrow floats are
/// rounded once, at the end.
impl Tensor {
    /// `(self - mean) / sqrt(var + eps)` along `axis`, float-valued. Multiply and add any weights afterwards.
    #[doc = example!([10, 14], "layer_norm(-1, 1e-5)", about [-1.0, 1.0])]
    #[doc = axis_errors!()]
    pub fn layer_norm(&self, axis: impl Int, eps: f64) -> Result<Self> {
        named("layer_norm", || self.centred(&[self.axis(axis)?])?.normalised(Reducer::LAYER_NORM, axis, eps))
    }

    /// `self / sqrt(mean(self²) + eps)` along `axis`, float-valued. Multiply by any weights afterwards.
    #[doc = example!([1, 7], "rms_norm(-1, 1e-5)", about [0.2, 1.4])]
    #[doc = axis_errors!()]
    pub fn rms_norm(&self, axis: impl Int, eps: f64) -> Result<Self> {
        named("rms_norm", || self.normalised(Reducer::RMS_NORM, axis, eps))
    }

    /// [`layer_norm`](Self::layer_norm) over the last axes, which have `shape`, times `weight` plus `bias`.
    #[doc = example!([10, 14], "layer_norm_with([2], Some(&x), None, 0.0)", about [-10.0, 14.0])]
    /// # Errors
    ///
    /// If any is complex, this tensor's shape does not end in `shape`, or a parameter does not broadcast to it.
    pub fn layer_norm_with(
        &self,
        shape: impl Shape,
        weight: Option<&Self>,
        bias: Option<&Self>,
        eps: f64,
    ) -> Result<Self> {
        let shape = &sizes("layer_norm_with", shape)?[..];
        composed("layer_norm_with", || {
            let axes = self.last_axes(shape)?;
            self.centred(&axes)?.unrounded_norm(Reducer::LAYER_NORM, &axes, eps)?.affine(self, weight, bias)
        })
    }

    /// [`rms_norm`](Self::rms_norm) over the last axes, which have `shape`, times `weight`.
    #[doc = example!([1, 7], "rms_norm_with([2], Some(&x), 0.0)", about [0.2, 9.8])]
    /// # Errors
    ///
    /// As [`layer_norm_with`](Self::layer_norm_with).
    pub fn rms_norm_with(&self, shape: impl Shape, weight: Option<&Self>, eps: f64) -> Result<Self> {
        let shape = &sizes("rms_norm_with", shape)?[..];
        composed("rms_norm_with", || {
            self.unrounded_norm(Reducer::RMS_NORM, &self.last_axes(shape)?, eps)?.affine(self, weight, None)
        })
    }

    /// [`layer_norm`](Self::layer_norm) over each of so many `groups` of the channels of `[images, channels, more..]`.
    /// `weight` and `bias` have a value for each channel.
    #[doc = example!([10, 14, 7, 1] in [1, 4], "group_norm(2, None, None, 0.0)", about [-1.0, 1.0, 1.0, -1.0])]
    /// # Errors
    ///
    /// If any is complex, the groups do not divide the channels, or a parameter has another shape.
    pub fn group_norm(&self, groups: usize, weight: Option<&Self>, bias: Option<&Self>, eps: f64) -> Result<Self> {
        composed("group_norm", || {
            let shape = self.shape();
            let fits = self.rank() >= 2 && groups > 0 && shape[1].is_multiple_of(groups);
            ensure!(fits, Shape, "shape {shape:?} has no second axis that {groups} groups divide");
            let (channels, more) = (shape[1], &shape[2..]);
            let per_channel = |each: &Self| {
                let given = each.shape();
                ensure!(given == [channels], Shape, "a parameter of shape {given:?} is not for {channels} channels");
                Ok(each.with_layout(each.layout().repeat_at(1, more)))
            };
            let (weight, bias) = (weight.map(per_channel).transpose()?, bias.map(per_channel).transpose()?);
            let grouped = self.reshape([&[shape[0], groups, channels / groups], more].concat())?;
            let axes: Vec<usize> = (2..grouped.rank()).collect();
            let normalised = grouped.centred(&axes)?.unrounded_norm(Reducer::LAYER_NORM, &axes, eps)?;
            normalised.affine(self, weight.as_ref(), bias.as_ref())
        })
    }

    /// Its last axes, which have to have the shape `last`.
    fn last_axes(&self, last: &[usize]) -> Result<Vec<usize>> {
        let shape = self.shape();
        ensure!(!last.is_empty() && shape.ends_with(last), Shape, "shape {shape:?} does not end in {last:?}");
        Ok((shape.len() - last.len()..shape.len()).collect())
    }

    /// `norm` over `axes`, left in the dtype that it is computed in.
    fn unrounded_norm(&self, norm: Reducer, axes: &[usize], eps: f64) -> Result<Self> {
        self.converted(self.admitted(Kinds::FLOAT_VALUED)?.computed_in())?.normalised_over(norm, axes, eps)
    }

    /// This norm of `input`, scaled and shifted, in the shape and the float dtype of that.
    fn affine(&self, input: &Self, weight: Option<&Self>, bias: Option<&Self>) -> Result<Self> {
        let spread = |each: &Self| each.converted(self.dtype()).broadcast_to(input.shape());
        let mut result = self.reshape(input.shape())?;
        if let Some(weight) = weight {
            result = result.mul(spread(weight))?;
        }
        if let Some(bias) = bias {
            result = result.add(spread(bias))?;
        }
        result.converted(input.admitted(Kinds::FLOAT_VALUED)?)
    }
}
