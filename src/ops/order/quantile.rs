//! The values at given ranks.

use crate::dtype::{DType, Scalar};
use crate::error::{Error, Result, composed, error};
use crate::layout::{Axes, PerAxis};
use crate::op::Kinds;
use crate::plan::Sorted;
use crate::tensor::operand::Value;
use crate::tensor::{Operand, Tensor};

/// # Quantiles
///
/// These are float-valued, take `axes` as a [reduction](Self#reductions) does, and give NaN where there is one
/// among the values, or no value at all.
impl Tensor {
    /// The middle value in order, or the mean of the two middle ones. Complex numbers have one too.
    #[doc = example!([4, 1, 9, 2], "median(..)", f32: [3.0])]
    /// # Errors
    ///
    /// If an axis is out of range or named twice.
    pub fn median(&self, axes: impl Into<Axes>) -> Result<Self> {
        composed("median", || {
            let (sorted, shape) = self.sorted_over("median", &axes.into())?;
            let len = sorted.shape()[1];
            if len == 0 {
                return sorted.mean(1)?.reshape(&shape[..]);
            }
            let middle = sorted.narrow(1, (len - 1) / 2, 2 - len % 2)?.mean(1)?;
            sorted.ends_in_nan()?.select(f64::NAN, middle)?.reshape(&shape[..])
        })
    }

    /// The value a share `q` of the way from the least to the greatest in order, on the line between its two neighbours:
    /// NumPy's default method. `q` is a scalar, or a tensor whose axes come first in the result.
    #[doc = example!([0, 10, 20], "quantile(0.75, 0)", f32: [15.0])]
    /// # Errors
    ///
    /// If an axis is out of range or named twice, either is complex, or `q` is not from 0 to 1. For a tensor, the last is
    /// found when the result is read.
    pub fn quantile(&self, q: impl Into<Operand>, axes: impl Into<Axes>) -> Result<Self> {
        let q = q.into();
        q.check("quantile")?;
        composed("quantile", || {
            let (dtype, shares) = (self.admitted(Kinds::FLOAT_VALUED)?, self.shares(q)?);
            let (sorted, shape) = self.sorted_over("quantile", &axes.into())?;
            let shape = [shares.shape(), &shape].concat();
            let Some(last) = sorted.shape()[1].checked_sub(1) else {
                return Self::filled(&self.device, &shape, f64::NAN.into(), dtype);
            };
            let ranks = shares.reshape(shares.len())?.mul(last)?;
            let (below, computed_in) = (ranks.converted(DType::U32)?, dtype.computed_in());
            let at = |ranks: &Self| sorted.t()?.take_in_range(ranks, 0)?.converted(computed_in);
            let (low, high) = (at(&below)?, at(&below.add(1)?.minimum(last)?)?);
            let way = ranks.sub(&below)?.converted(computed_in)?.unsqueeze(1)?;
            // From the nearer end, so that both ends are met exactly.
            let (gap, is_near_low) = (high.sub(&low)?, way.lt(0.5)?);
            let between = is_near_low.select(low, high)?.add(gap.mul(is_near_low.select(&way, way.sub(1))))?;
            sorted.ends_in_nan()?.select(f64::NAN, between)?.converted(dtype)?.reshape(shape)
        })
    }

    /// A sorted row for each result of a reduction over `axes`, and the shape of those results.
    fn sorted_over(&self, name: &'static str, axes: &Axes) -> Result<(Self, PerAxis<usize>)> {
        let (reduced, shape) = (axes.resolve(self.shape())?, self.shape());
        let kept: PerAxis<usize> = (0..self.rank()).filter(|axis| !reduced.contains(axis)).collect();
        let sizes = [&kept, &reduced].map(|axes| axes.iter().map(|&axis| shape[axis]).product::<usize>());
        let rows = self.with_layout(self.layout().pick(kept.iter().chain(&reduced).copied())).reshape(sizes)?;
        let size = |axis| if kept.contains(&axis) { Some(shape[axis]) } else { axes.keepdims.then_some(1) };
        let sorted = rows.sorted_along(1, self.whole_sort(name, Sorted::Values, false))?;
        Ok((sorted, (0..self.rank()).filter_map(size).collect()))
    }

    fn ends_in_nan(&self) -> Result<Self> {
        self.narrow(1, -1, 1)?.squeeze(1)?.is_nan()
    }

    /// `q` as `f64`.
    fn shares(&self, q: Operand) -> Result<Self> {
        let refusal = |q: f64| -> Error { error!(Value, "q has to be from 0 to 1, not {q}") };
        let share = match q.0? {
            Value::Scalar(Scalar::Float(share)) => share,
            Value::Scalar(Scalar::Int(share)) => share as f64,
            Value::Scalar(other) => return Err(error!(DType, "q has to be a real number, not {other}")),
            Value::Tensor(shares) => {
                let shares = Self::filled(&self.device, shares.shape(), (&shares).into(), DType::F64)?;
                let witness = shares.ge(0)?.bitwise_and(shares.le(1))?.select(0, shares.bitcast(DType::U64))?;
                return shares.unless(&witness, "quantile", move |bits| refusal(f64::from_bits(bits)));
            }
        };
        (0.0..=1.0).contains(&share).then_some(()).ok_or_else(|| refusal(share))?;
        Self::filled(&self.device, &[], share.into(), DType::F64)
    }
}
