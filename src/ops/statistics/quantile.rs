//! The values at given ranks.

use std::str::FromStr;

use crate::dtype::{DType, Kind, Scalar};
use crate::error::{Error, Result, composed, ensure, error};
use crate::layout::{Axes, PerAxis};
use crate::op::Kinds;
use crate::ops::order::search::Side;
use crate::plan::Sorted;
use crate::tensor::operand::Value;
use crate::tensor::{Operand, Tensor};

/// Where [`Tensor::quantile_with`] looks for the share `q` of `n` values in order, whose ranks count from 0. These are NumPy's
/// methods, and parse from its names.
///
/// ```
/// # use wgtensor::prelude::*;
/// # let gpu = Device::new()?;
/// let x = Tensor::from_slice(&gpu, &[10, 20, 30], [3])?;
/// assert_eq!(x.quantile_with(0.25, 0, "hazen".parse()?).to_scalar::<f32>()?, 12.5);
/// assert_eq!(x.quantile_with(0.6, 0, QuantileMethod::Weighted(x.clone())).to_scalar::<i32>()?, 30);
/// # Ok::<(), wgtensor::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub enum QuantileMethod {
    /// On the line between the neighbours of the rank `q (n - 1)`.
    #[default]
    Linear,
    /// The lower of those neighbours.
    Lower,
    /// The higher of those neighbours.
    Higher,
    /// The nearer of those neighbours, or the one of even rank.
    Nearest,
    /// The mean of those neighbours.
    Midpoint,
    /// The first value that completes a share of `q`.
    InvertedCdf,
    /// The same, or its mean with the next where that share is exactly `q`.
    AveragedInvertedCdf,
    /// The value of rank `round(q n) - 1`.
    ClosestObservation,
    /// On the line at the rank `q n - 1`.
    InterpolatedInvertedCdf,
    /// On the line at the rank `q n - 1/2`.
    Hazen,
    /// On the line at the rank `q (n + 1) - 1`.
    Weibull,
    /// On the line at the rank `q (n + 1/3) - 2/3`.
    MedianUnbiased,
    /// On the line at the rank `q (n + 1/4) - 5/8`.
    NormalUnbiased,
    /// The first value that completes a share of `q` of these weights, which are as for [`average`](Tensor::average).
    Weighted(Tensor),
}

impl FromStr for QuantileMethod {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let methods = [
            ("linear", Self::Linear),
            ("lower", Self::Lower),
            ("higher", Self::Higher),
            ("nearest", Self::Nearest),
            ("midpoint", Self::Midpoint),
            ("inverted_cdf", Self::InvertedCdf),
            ("averaged_inverted_cdf", Self::AveragedInvertedCdf),
            ("closest_observation", Self::ClosestObservation),
            ("interpolated_inverted_cdf", Self::InterpolatedInvertedCdf),
            ("hazen", Self::Hazen),
            ("weibull", Self::Weibull),
            ("median_unbiased", Self::MedianUnbiased),
            ("normal_unbiased", Self::NormalUnbiased),
        ];
        super::choice("method", &methods, name)
    }
}

impl QuantileMethod {
    /// Whether its result is one of the values.
    fn picks(&self) -> bool {
        use QuantileMethod::{ClosestObservation, Higher, InvertedCdf, Lower, Nearest, Weighted};
        matches!(self, Lower | Higher | Nearest | InvertedCdf | ClosestObservation | Weighted(_))
    }

    /// The whole rank at or below the quantile, which may be out of range, and the way from there to the next.
    fn place(&self, q: &Tensor, n: &Tensor) -> Result<(Tensor, Tensor)> {
        let line = |longer: f64, earlier: f64| q.mul(n.add(longer))?.sub(earlier);
        let rank = match self {
            Self::Linear => line(-1.0, 0.0)?,
            Self::Lower => line(-1.0, 0.0)?.floor()?,
            Self::Higher => line(-1.0, 0.0)?.ceil()?,
            Self::Nearest => line(-1.0, 0.0)?.round()?,
            Self::Midpoint => line(-1.0, 0.0)?.floor()?.add(line(-1.0, 0.0)?.ceil())?.mul(0.5)?,
            Self::InvertedCdf | Self::Weighted(_) => line(0.0, 1.0)?.ceil()?,
            Self::AveragedInvertedCdf | Self::InterpolatedInvertedCdf => line(0.0, 1.0)?,
            Self::ClosestObservation => line(0.0, 0.0)?.round()?.sub(1)?,
            Self::Hazen => line(0.0, 0.5)?,
            Self::Weibull => line(1.0, 1.0)?,
            Self::MedianUnbiased => line(1.0 / 3.0, 2.0 / 3.0)?,
            Self::NormalUnbiased => line(0.25, 0.625)?,
        };
        let below = rank.floor()?;
        let way = match self {
            Self::AveragedInvertedCdf => rank.eq(&below)?.select(0.5, below.ones_like())?,
            _ => rank.sub(&below)?,
        };
        Ok((below, way))
    }
}

/// What a NaN among the values does.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Nan {
    Wins,
    IsSkipped,
}

macro_rules! errors {
    () => {
        "# Errors\n\nAs [`quantile`](Self::quantile), and for no ints to pick from, or weights of another shape. Reading the result \
         fails if a weight is negative, or their sum is 0 or not finite."
    };
}

/// # Quantiles
///
/// These are float-valued, and take `axes` as a [reduction](Self#reductions) does. They give NaN where there is no value, or
/// one is NaN, which those named for it pass over instead. A scalar `q` within a sixteenth of either end does not sort a long axis.
impl Tensor {
    /// The middle value in order, or the mean of the two middle ones. Complex numbers have one too.
    #[doc = example!([4, 1, 9, 2], "median(..)", f32: [3.0])]
    /// # Errors
    ///
    /// If an axis is out of range or named twice.
    pub fn median(&self, axes: impl Into<Axes>) -> Result<Self> {
        self.middle("median", &axes.into(), Nan::Wins)
    }

    /// The [`median`](Self::median) of the values that are not NaN.
    #[doc = example!([4.0, f32::NAN, 2.0], "nanmedian(..)", f32: [3.0])]
    /// # Errors
    ///
    /// If an axis is out of range or named twice.
    pub fn nanmedian(&self, axes: impl Into<Axes>) -> Result<Self> {
        self.middle("nanmedian", &axes.into(), Nan::IsSkipped)
    }

    /// The value a share `q` of the way from the least to the greatest in order, on the line between its two neighbours:
    /// NumPy's default method. `q` is a scalar, or a tensor whose axes come first in the result. A percentile is a `q` of a
    /// hundredth.
    #[doc = example!([0, 10, 20], "quantile(0.75, 0)", f32: [15.0])]
    /// # Errors
    ///
    /// If an axis is out of range or named twice, either is complex, or `q` is not from 0 to 1. For a tensor, the last is
    /// found when the result is read.
    pub fn quantile(&self, q: impl Into<Operand>, axes: impl Into<Axes>) -> Result<Self> {
        self.quantiles("quantile", q.into(), &axes.into(), &QuantileMethod::Linear, Nan::Wins)
    }

    /// [`quantile`](Self::quantile) by any method. One that picks a value keeps the dtype.
    #[doc = example!([0, 10, 20], "quantile_with(0.75, 0, QuantileMethod::Lower)", i32: [10])]
    #[doc = errors!()]
    pub fn quantile_with(&self, q: impl Into<Operand>, axes: impl Into<Axes>, method: QuantileMethod) -> Result<Self> {
        self.quantiles("quantile_with", q.into(), &axes.into(), &method, Nan::Wins)
    }

    /// The [`quantile`](Self::quantile) of the values that are not NaN.
    #[doc = example!([0.0, f32::NAN, 20.0], "nanquantile(0.75, 0)", f32: [15.0])]
    /// # Errors
    ///
    /// As `quantile`.
    pub fn nanquantile(&self, q: impl Into<Operand>, axes: impl Into<Axes>) -> Result<Self> {
        self.quantiles("nanquantile", q.into(), &axes.into(), &QuantileMethod::Linear, Nan::IsSkipped)
    }

    /// [`quantile_with`](Self::quantile_with) for the values that are not NaN.
    #[doc = example!([0.0, f32::NAN, 20.0], "nanquantile_with(0.75, 0, QuantileMethod::Higher)", f32: [20.0])]
    #[doc = errors!()]
    pub fn nanquantile_with(
        &self,
        q: impl Into<Operand>,
        axes: impl Into<Axes>,
        method: QuantileMethod,
    ) -> Result<Self> {
        self.quantiles("nanquantile_with", q.into(), &axes.into(), &method, Nan::IsSkipped)
    }

    fn middle(&self, name: &'static str, axes: &Axes, nan: Nan) -> Result<Self> {
        composed(name, || {
            let (rows, shape) = self.rows_over(axes)?;
            let len = rows.shape()[1];
            if len == 0 || rows.is_empty() {
                return rows.mean(1)?.reshape(&shape[..]);
            }
            let sorted = rows.sorted_along(1, rows.whole_sort(name, Sorted::Values, false))?;
            let middle = if nan == Nan::IsSkipped && rows.can_be_nan() {
                let doubled = rows.numbers()?.maximum(1)?.sub(1)?.add(Self::indices(&self.device, 2)?.unsqueeze(1))?;
                sorted.at_ranks(&doubled.shift_right(1)?)?.mean(0)?
            } else {
                sorted.part(1, len - 1, 1).spoiling(sorted.narrow(1, (len - 1) / 2, 2 - len % 2)?.mean(1)?)?
            };
            middle.reshape(&shape[..])
        })
    }

    fn quantiles(
        &self,
        name: &'static str,
        q: Operand,
        axes: &Axes,
        method: &QuantileMethod,
        nan: Nan,
    ) -> Result<Self> {
        q.check(name)?;
        composed(name, || {
            let float = self.admitted(Kinds::FLOAT_VALUED)?;
            let (dtype, q) = (if method.picks() { self.dtype() } else { float }, q.0?);
            let (shares, (rows, shape)) = (self.shares(name, &q)?, self.rows_over(axes)?);
            let (len, shape) = (rows.shape()[1], [shares.shape(), &shape].concat());
            let weights = match method {
                QuantileMethod::Weighted(weights) => {
                    weights.admitted(Kinds::NOT_COMPLEX)?;
                    Some(self.aligned_weights(weights, axes)?.broadcast_to(self.shape())?.rows_over(axes)?.0)
                }
                _ => None,
            };
            if rows.is_empty() {
                let is_nan = dtype.is_float() || shape.contains(&0);
                ensure!(is_nan, Shape, "shape {:?} has no values of {dtype} to pick from", self.shape());
                return Self::filled(&self.device, &shape, f64::NAN.into(), float)?.converted(dtype);
            }
            // Where the result jumps, ranks are rounded as NumPy's are: to the dtype of `q`, so that 0.1 of 10 is 1.
            let jumps =
                method.picks() || matches!(method, QuantileMethod::Midpoint | QuantileMethod::AveragedInvertedCdf);
            let ranked_in = match &q {
                Value::Tensor(q) if jumps && q.dtype().eps().is_some_and(|eps| len as f64 * eps <= 1.0) => q.dtype(),
                _ => DType::F64,
            };
            let shares = shares.converted(ranked_in)?.reshape([shares.len(), 1])?;
            let nan = if rows.can_be_nan() { nan } else { Nan::Wins };
            let found = match weights {
                Some(weights) => rows.by_weight(name, &shares, &weights, nan)?,
                None => rows.by_rank(name, &shares, &q, method, nan)?,
            };
            found.converted(dtype)?.reshape(shape)
        })
    }

    /// For a column of `shares` and these rows, `[shares, rows]`.
    fn by_rank(&self, name: &'static str, shares: &Self, q: &Value, method: &QuantileMethod, nan: Nan) -> Result<Self> {
        let len = self.shape()[1];
        // Every method stays within two ranks of this one, and only a NaN that is skipped moves it, to the start.
        let near = if let Value::Scalar(Scalar::Float(q)) = q { (q * len as f64) as usize } else { len / 2 };
        let (sorted, first, witnesses) = if self.selects(near + 3) {
            (self.bottom_k(near + 3, 1)?.0, 0, self.clone())
        } else if nan == Nan::Wins && self.selects(len - near + 2) {
            let largest = self.top_k(len - near + 2, 1)?.0;
            (largest.flip(1)?, near - 2, largest.part(1, 0, 1))
        } else {
            let sorted = self.sorted_along(1, self.whole_sort(name, Sorted::Values, false))?;
            (sorted.clone(), 0, sorted.part(1, len - 1, 1))
        };
        let count = match nan {
            Nan::Wins => Self::filled(&self.device, &[1], len.into(), DType::U32)?,
            Nan::IsSkipped => self.numbers()?.maximum(1)?,
        };
        let (below, way) = method.place(shares, &count.converted(shares.dtype())?)?;
        // The cast makes 0 of what is below it.
        let at = |rank: &Self| sorted.at_ranks(&rank.converted(DType::U32)?.minimum(count.sub(1))?.sub(first)?);
        let found = if method.picks() {
            at(&below)?
        } else {
            let dtype = self.admitted(Kinds::FLOAT_VALUED)?.computed_in();
            let (low, high) = (at(&below)?.converted(dtype)?, at(&below.add(1)?)?.converted(dtype)?);
            // From the nearer end, so that both ends are met exactly.
            let (gap, way) = (high.sub(&low)?, way.converted(dtype)?);
            let is_near_low = way.lt(0.5)?;
            is_near_low.select(low, high)?.add(gap.mul(is_near_low.select(&way, way.sub(1))))?
        };
        if nan == Nan::Wins { witnesses.spoiling(found) } else { Ok(found) }
    }

    /// The same by the running sums of `weights`.
    fn by_weight(&self, name: &'static str, shares: &Self, weights: &Self, nan: Nan) -> Result<Self> {
        let ([rows, len], order) = (self.dims()?, self.argsort(1, false)?);
        let sorted = self.take_along_axis(&order, 1)?;
        let weights = weights.stop_gradient()?.take_along_axis(order, 1)?.converted(DType::F64)?;
        let is_skipped = sorted.is_nan()?.bitwise_and(nan == Nan::IsSkipped)?;
        let running = is_skipped.select(0, &weights)?.cumsum(1)?;
        let total = running.part(1, len - 1, 1);
        let is_sound = total.gt(0)?.bitwise_and(total.is_finite())?.bitwise_or(is_skipped.part(1, 0, 1))?;
        let reached = running.div(total)?.converted(shares.dtype())?.converted(DType::F64)?;
        // Complex numbers go by their real part first, so one search serves all rows. No `q` stops before the first weight.
        let row = Self::indices(&self.device, rows)?;
        let keys = Self::complex(row.converted(DType::F64)?.unsqueeze(1), reached.gt(0)?.select(reached, -1))?;
        let wanted = Self::complex(row.converted(DType::F64), shares.converted(DType::F64))?;
        let ranks = keys.reshape(self.len())?.ranks_of(name, &wanted, Side::Left, DType::U32)?;
        let ranks = ranks.sub(row.mul(len))?.minimum(len - 1)?;
        let ranks = ranks.refused_if(&weights.lt(0)?, name, "a weight is negative")?;
        let ranks = ranks.refused_if(&is_sound.logical_not()?, name, "the sum of the weights is 0, or not finite")?;
        let found = sorted.at_ranks(&ranks)?;
        if nan == Nan::Wins { sorted.part(1, len - 1, 1).spoiling(found) } else { Ok(found) }
    }

    /// A row for each result of a reduction over `axes`, and the shape of those results.
    fn rows_over(&self, axes: &Axes) -> Result<(Self, PerAxis<usize>)> {
        let (reduced, shape) = (axes.resolve(self.shape())?, self.shape());
        let kept: PerAxis<usize> = (0..self.rank()).filter(|axis| !reduced.contains(axis)).collect();
        let sizes = [&kept, &reduced].map(|axes| axes.iter().map(|&axis| shape[axis]).product::<usize>());
        let rows = self.with_layout(self.layout().pick(kept.iter().chain(&reduced).copied())).reshape(sizes)?;
        let size = |axis| if kept.contains(&axis) { Some(shape[axis]) } else { axes.keepdims.then_some(1) };
        Ok((rows, (0..self.rank()).filter_map(size).collect()))
    }

    /// The elements of these rows at `u32` ranks, which have a column for each row, or one for all.
    fn at_ranks(&self, ranks: &Self) -> Result<Self> {
        match *ranks.shape() {
            [count, 1] => self.t()?.take_in_range(&ranks.reshape(count)?, 0),
            _ => self.t()?.take_along_axis(ranks, 0),
        }
    }

    fn can_be_nan(&self) -> bool {
        self.dtype().kind() >= Kind::Float
    }

    /// How many elements of each row are not NaN, as `u32`.
    fn numbers(&self) -> Result<Self> {
        self.is_nan()?.logical_not()?.count_nonzero(1)?.converted(DType::U32)
    }

    /// `results`, with NaN for each of these rows that has one.
    fn spoiling(&self, results: Self) -> Result<Self> {
        if !self.can_be_nan() {
            return Ok(results);
        }
        let is_nan = if self.shape()[1] == 1 { self.is_nan()?.squeeze(1)? } else { self.is_nan()?.any(1)? };
        is_nan.select(f64::NAN, results)
    }

    /// `q` as `f64`.
    fn shares(&self, name: &'static str, q: &Value) -> Result<Self> {
        let refusal = |q: f64| -> Error { error!(Value, "q has to be from 0 to 1, not {q}") };
        let share = match *q {
            Value::Scalar(Scalar::Float(share)) => share,
            Value::Scalar(Scalar::Int(share)) => share as f64,
            Value::Scalar(other) => return Err(error!(DType, "q has to be a real number, not {other}")),
            Value::Tensor(ref shares) => {
                let shares = Self::filled(&self.device, shares.shape(), shares.into(), DType::F64)?;
                let witness = shares.ge(0)?.bitwise_and(shares.le(1))?.select(0, shares.bitcast(DType::U64))?;
                return shares.unless(&witness, name, move |bits| refusal(f64::from_bits(bits)));
            }
        };
        (0.0..=1.0).contains(&share).then_some(()).ok_or_else(|| refusal(share))?;
        Self::filled(&self.device, &[], share.into(), DType::F64)
    }
}
