//! The ways to pad that compute their values. Each extends one axis, which is not empty, by two `widths`.

use crate::dtype::Kind;
use crate::error::Result;
use crate::prelude::*;
use crate::{Axes, Operand};

type Statistic = fn(&Tensor, Axes) -> Result<Tensor>;

impl Tensor {
    pub(super) fn between_ramps(&self, axis: usize, widths: [usize; 2], end: &Operand) -> Result<Self> {
        self.between_margins(axis, widths, &|is_after, width| {
            let edge = self.outermost(axis, is_after, 1).without_axes(&[axis]);
            let ramp = Self::linspace(&self.device, end.clone(), edge, width + 1, self.dtype())?.part(0, 0, width);
            if is_after { ramp.flip(0)? } else { ramp }.moveaxis(0, axis)
        })
    }

    pub(super) fn between_statistics(
        &self,
        axis: usize,
        widths: [usize; 2],
        count: usize,
        of: Statistic,
    ) -> Result<Self> {
        self.between_margins(axis, widths, &|is_after, _| of(&self.outermost(axis, is_after, count), keepdims(axis)))
    }

    /// The same for a statistic that is float-valued.
    pub(super) fn between_averages(
        &self,
        axis: usize,
        widths: [usize; 2],
        count: usize,
        of: Statistic,
    ) -> Result<Self> {
        let (kind, dtype) = (self.dtype().kind(), self.dtype());
        self.between_margins(axis, widths, &|is_after, _| {
            let entries = self.outermost(axis, is_after, count).cast(dtype.float_valued(DType::F64))?;
            let average = of(&entries, keepdims(axis));
            if kind == Kind::Int { average.round() } else { average }.cast(dtype)
        })
    }

    /// `even` is this tensor with its even mirror images, each of which has `period` entries.
    pub(super) fn oddly_mirrored(&self, even: &Self, axis: usize, widths: [usize; 2], period: usize) -> Result<Self> {
        let wide = |x: Self| x.cast(if self.dtype() == DType::Bool { DType::I32 } else { self.dtype() });
        self.between_margins(axis, widths, &|is_after, width| {
            let images = wide(even.outermost(axis, is_after, width))?;
            let (near, far) = (wide(self.outermost(axis, is_after, 1))?, wide(self.outermost(axis, !is_after, 1))?);
            let turned = near.mul(2).sub(&images);
            if width <= period {
                return turned.cast(self.dtype());
            }
            let distances = if is_after { images.indices_along(axis) } else { images.indices_along(axis).flip(0) };
            let mirrorings = distances.floor_div(period).add(1)?;
            let values = mirrorings.bitwise_and(1).eq(1).select(turned, &images)?;
            // Two mirrorings in a row are a shift by twice the rise from end to end.
            let shift = near.sub(far).mul(mirrorings.bitwise_and(!1_u32).cast(images.dtype()));
            mirrorings.eq(1).select(&values, values.add(shift)).cast(self.dtype())
        })
    }

    /// `margin` takes whether it comes after the entries, and its width. What it gives is broadcast to that.
    fn between_margins(
        &self,
        axis: usize,
        [before, after]: [usize; 2],
        margin: &dyn Fn(bool, usize) -> Result<Self>,
    ) -> Result<Self> {
        let side = |is_after: bool, width: usize| {
            let mut shape = self.shape().to_vec();
            shape[axis] = width;
            if width == 0 { Ok(self.part(axis, 0, 0)) } else { margin(is_after, width).broadcast_to(shape) }
        };
        Self::concat(&[side(false, before)?, self.clone(), side(true, after)?], axis)
    }

    /// Up to `count` entries from one end.
    fn outermost(&self, axis: usize, is_after: bool, count: usize) -> Self {
        let (size, count) = (self.shape()[axis], count.min(self.shape()[axis]));
        self.part(axis, if is_after { size - count } else { 0 }, count)
    }
}
