//! Derivatives and integrals of sampled functions.

use std::f64::consts::TAU;

use crate::dtype::{DType, Kind};
use crate::error::{Result, composed, ensure};
use crate::layout::Int;
use crate::op::Kinds;
use crate::tensor::operand::Value;
use crate::tensor::{Operand, Tensor};

/// # Sampled functions
///
/// The entries of `axis` are samples of a function. `steps` is the distance between neighbours: a scalar, or a vector with
/// one for each pair, such as the [`diff`](Self::diff) of their coordinates.
impl Tensor {
    /// The slope at each sample, float-valued or complex: that of the parabola through it and its neighbours. At the ends it
    /// is that of the last line, or with an `edge_order` of 2 of the last parabola.
    #[doc = example!([0, 1, 4, 9], "gradient(1, 0, 2)", f32: [0.0, 2.0, 4.0, 6.0])]
    /// # Errors
    ///
    /// If `axis` is out of range or no longer than `edge_order`, that is neither 1 nor 2, or `steps` do not fit.
    pub fn gradient(&self, steps: impl Into<Operand>, axis: impl Int, edge_order: usize) -> Result<Self> {
        let steps = steps.into();
        steps.check("gradient")?;
        composed("gradient", || self.slopes(steps, self.axis(axis)?, edge_order))
    }

    /// The integral by the trapezoid rule, float-valued or complex. `steps` may also have more axes, which broadcast.
    #[doc = example!([0, 1, 4], "trapezoid(0.5, 0)", f32: [1.5])]
    /// # Errors
    ///
    /// If `axis` is out of range, or `steps` do not fit.
    pub fn trapezoid(&self, steps: impl Into<Operand>, axis: impl Int) -> Result<Self> {
        let steps = steps.into();
        steps.check("trapezoid")?;
        composed("trapezoid", || self.area(steps, self.axis(axis)?))
    }

    /// NumPy's `unwrap`: the angles plus whole turns of 2π, so that none is more than π from the one before it. It is
    /// float-valued.
    #[doc = example!([3.0_f32, -3.0], "unwrap_phase(0)", about [3.0, 3.2832])]
    /// # Errors
    ///
    /// If `axis` is out of range, or the values are complex.
    #[doc(alias = "unwrap")]
    pub fn unwrap_phase(&self, axis: impl Int) -> Result<Self> {
        composed("unwrap_phase", || self.unwrapped(self.axis(axis)?, TAU.into(), None))
    }

    /// [`unwrap_phase`](Self::unwrap_phase) for turns of `period`, in the promoted dtype. Jumps below `threshold` stay too.
    #[doc = example!([350, 10, 340], "unwrap_phase_with(0, 360, None)", i32: [350, 370, 340])]
    /// # Errors
    ///
    /// If `axis` is out of range, either is complex, or `period` is no single number.
    #[doc(alias = "unwrap")]
    pub fn unwrap_phase_with(
        &self,
        axis: impl Int,
        period: impl Into<Operand>,
        threshold: Option<f64>,
    ) -> Result<Self> {
        let period = period.into();
        period.check("unwrap_phase_with")?;
        composed("unwrap_phase_with", || self.unwrapped(self.axis(axis)?, period, threshold))
    }

    fn slopes(&self, steps: Operand, axis: usize, edge_order: usize) -> Result<Self> {
        let (dtype, shape) = (self.admitted(Kinds::FLOAT_VALUED_AND_COMPLEX)?, self.shape());
        let (len, f) = (shape[axis], self.converted(dtype.computed_in())?);
        ensure!(matches!(edge_order, 1 | 2), Value, "the order at the edges has to be 1 or 2, not {edge_order}");
        ensure!(len > edge_order, Shape, "axis {axis} of shape {shape:?} is too short for an order of {edge_order}");
        let is_complex = dtype.kind() == Kind::Complex && self.dtype_with(&steps, DType::F32)?.kind() == Kind::Complex;
        let steps = self.steps_along(steps, axis, if is_complex { f.dtype() } else { f.dtype().part() })?;
        let is_even = steps.rank() == 0;
        let fits = is_even || steps.shape() == [&[len - 1], &vec![1; self.rank() - 1 - axis][..]].concat();
        ensure!(fits, Shape, "{} steps are not a vector of those between {len} samples", steps.len());

        let step = |first, count| if is_even { steps.clone() } else { steps.part(0, first, count) };
        let rise = |first: usize, count, span: usize| f.part(axis, first + span, count).sub(f.part(axis, first, count));
        let slope = |first, count| rise(first, count, 1)?.div(step(first, count));
        let (before, after) = (step(0, len - 2), step(1, len - 2));
        let width = before.add(&after)?;
        let mut inner = rise(0, len - 2, 2)?.div(&width)?;
        if !is_even {
            let weighted = |first, other: &Self| slope(first, len - 2)?.mul(other.div(&width));
            let general = weighted(0, &after)?.add(weighted(1, &before))?;
            // Between even steps a sample's own value does not count, even if it is NaN.
            inner = steps.eq(step(0, 1))?.all(..)?.bitwise_and(general.is_nan())?.select(inner, general)?;
        }
        let end = |near: usize, far: usize| {
            let line = slope(near, 1)?;
            if edge_order == 1 {
                return Ok(line);
            }
            let share = step(near, 1).div(step(near, 1).add(step(far, 1)))?;
            line.add(line.sub(slope(far, 1))?.mul(share))
        };
        let parts = [end(0, 1)?, inner, end(len - 2, len.saturating_sub(3))?];
        Self::concat(&parts.iter().map(|part| part.converted(dtype)).collect::<Result<Vec<_>>>()?, axis)
    }

    fn area(&self, steps: Operand, axis: usize) -> Result<Self> {
        let dtype = self.dtype_with(&steps, self.dtype())?.float_valued(self.device.default_float());
        let (y, pairs) = (self.converted(dtype.computed_in())?, self.shape()[axis].saturating_sub(1));
        let is_complex = self.dtype_with(&steps, DType::F32)?.kind() == Kind::Complex;
        let steps = self.steps_along(steps, axis, if is_complex { y.dtype() } else { y.dtype().part() })?;
        let heights = y.part(axis, self.shape()[axis] - pairs, pairs).add(y.part(axis, 0, pairs))?;
        heights.mul(steps.mul(0.5))?.sum(axis as isize - self.rank() as isize)?.converted(dtype)
    }

    fn unwrapped(&self, axis: usize, period: Operand, threshold: Option<f64>) -> Result<Self> {
        let dtype = Kinds::INTS_AND_FLOATS.admit(self.dtype_with(&period, self.dtype())?, DType::F32)?;
        let is_int = dtype.kind() == Kind::Int;
        let signed = if is_int { DType::I64 } else { dtype.computed_in() };
        let (x, period) = (self.converted(signed)?, Self::filled(&self.device, &[], period, signed)?);
        if self.shape()[axis] < 2 {
            return self.converted(dtype);
        }
        let (jumps, half) =
            (x.stop_gradient()?.diff(1, axis)?, if is_int { period.floor_div(2) } else { period.div(2) }?);
        let least = jumps.add(&half)?.remainder(&period)?.sub(&half)?;
        // A jump of half a period keeps its direction.
        let is_reversed = least.eq(half.neg())?.bitwise_and(jumps.gt(0))?.bitwise_and(half.mul(2)?.eq(&period))?;
        let stays = match threshold {
            Some(threshold) if is_int => jumps.abs()?.lt(threshold.ceil() as i64)?,
            Some(threshold) => jumps.abs()?.lt(threshold)?,
            None => jumps.abs()?.lt(&half)?,
        };
        let turns = stays.select(0, is_reversed.select(&half, least)?.sub(&jumps))?;
        x.add(turns.cumsum(axis)?.preceded_by(1, 0, axis))?.converted(dtype)
    }

    /// What `dtype` and `other` promote to.
    fn dtype_with(&self, other: &Operand, dtype: DType) -> Result<DType> {
        match other.0.clone()? {
            Value::Scalar(scalar) => Ok(dtype.promote_scalar(scalar.kind(), self.device.default_float())),
            Value::Tensor(tensor) => dtype.promote(tensor.dtype()),
        }
    }

    /// `steps` as `dtype`, and if they are a vector along `axis`.
    fn steps_along(&self, steps: Operand, axis: usize, dtype: DType) -> Result<Self> {
        let Ok(Value::Tensor(steps)) = &steps.0 else { return Self::filled(&self.device, &[], steps, dtype) };
        let steps = steps.converted(dtype)?;
        let ones = vec![1; if steps.rank() == 1 { self.rank() - 1 - axis } else { 0 }];
        Ok(steps.with_layout(steps.layout().repeat_at(steps.rank(), &ones)))
    }
}
