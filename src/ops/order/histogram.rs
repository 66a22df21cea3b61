//! Counting values in bins.

use std::ops::RangeInclusive;

use super::search::{Side, searched_in};
use crate::dtype::{DType, Kind};
use crate::error::{Result, composed, ensure, error};
use crate::layout::checked_len;
use crate::op::Kinds;
use crate::plan::{Count, Reducer};
use crate::tensor::Tensor;
#[cfg(not(target_family = "wasm"))]
use crate::tensor::data_dependent::after_count;
use crate::tensor::data_dependent::after_count_async;

/// The bins of [`Tensor::histogram`]. A number, a number with a range, and a tensor convert to this.
///
/// ```
/// # use wgtensor::prelude::*;
/// # let gpu = Device::new()?;
/// let x = Tensor::from_slice(&gpu, &[1.0_f32, 2.0, 9.0], [3])?;
/// assert_eq!(x.histogram((2, 0.0..=4.0), None)?.0.to_vec::<i64>()?, [1, 1]);
/// assert_eq!(x.histogram(&x, None)?.0.to_vec::<i64>()?, [1, 2]);
/// # Ok::<(), wgtensor::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Bins {
    /// So many of one width, from the least value to the greatest.
    Even(usize),
    /// So many of one width, over this range.
    Within(usize, RangeInclusive<f64>),
    /// Those between these edges, which may not fall.
    Edges(Tensor),
    /// The error of the op that was to give the edges.
    #[doc(hidden)]
    Failed(crate::Error),
}

impl From<usize> for Bins {
    fn from(count: usize) -> Self {
        Self::Even(count)
    }
}

impl From<(usize, RangeInclusive<f64>)> for Bins {
    fn from((count, range): (usize, RangeInclusive<f64>)) -> Self {
        Self::Within(count, range)
    }
}

impl From<Tensor> for Bins {
    fn from(edges: Tensor) -> Self {
        Self::Edges(edges)
    }
}

impl From<Result<Tensor>> for Bins {
    fn from(edges: Result<Tensor>) -> Self {
        edges.map_or_else(Self::Failed, Self::Edges)
    }
}

impl From<&Tensor> for Bins {
    fn from(edges: &Tensor) -> Self {
        Self::Edges(edges.clone())
    }
}

/// # Counting
///
/// Counts are `i64`, and exact. With `weights`, which have this tensor's shape, a bin gets their sum instead, with the
/// bound of [`sum`](Self::sum).
impl Tensor {
    /// The number of elements in each bin, and the bins' edges. A bin holds its lower edge, and the last its upper one
    /// too. NaN and what lies outside count nowhere. Values are compared with edges as in a [search](Self#searching).
    ///
    /// Even edges are rounded as NumPy's are: to this tensor's dtype, but to `f64` for ints, and to `f32` for `bf16` and f8.
    /// Sums have the dtype of `weights`.
    #[doc = example!([1, 2, 2, 5], "histogram(2, None)?.0", i64: [3, 1])]
    /// # Errors
    ///
    /// For complex values, no bins, a range that falls or is not finite, or weights of another shape. Reading a result
    /// fails where edges fall, or even ones do not rise since the values are not finite or too close for so many bins.
    pub fn histogram(&self, bins: impl Into<Bins>, weights: Option<&Self>) -> Result<(Self, Self)> {
        let bins = bins.into();
        if let Bins::Failed(error) = bins {
            return Err(error);
        }
        composed("histogram", || {
            self.admitted(Kinds::NOT_COMPLEX)?;
            self.check_weights(weights)?;
            let edges = self.edges(bins)?;
            let (count, common) = (edges.len() - 1, searched_in(self.dtype(), edges.dtype()));
            let alike = |own: &Self| own.converted(common.unwrap_or(own.dtype()));
            let (x, sorted) = (alike(self)?, alike(&edges)?);
            if common.is_some() && weights.is_none() {
                return Ok((x.counts("histogram", count, Some(&sorted))?, edges));
            }

            let passed = sorted.narrow(0, 0, count)?.ranks_of("histogram", &x, Side::Right, DType::U32)?;
            let last = sorted.narrow(0, count, 1)?.squeeze(0)?;
            let is_within = x.le(last)?;
            // Bin 0 takes what lies outside.
            let bins = is_within.select(passed, 0)?;
            let totals = match weights {
                Some(weights) => bins.sums("histogram", count + 1, weights)?,
                None => bins.counts("histogram", count + 1, None)?,
            };
            Ok((totals.narrow(0, 1, count)?, edges))
        })
    }

    /// For each number from 0 to the greatest in this vector of ints, how often it occurs. The result has at least
    /// `min_len` entries. Sums of weights are float-valued, or complex.
    ///
    /// This waits for that greatest number.
    #[doc = example!([1, 3, 1], "bincount(None, 0)", i64: [0, 2, 0, 1])]
    /// # Errors
    ///
    /// If this is no vector of ints or bools, one is negative, or `weights` have another shape.
    #[cfg(not(target_family = "wasm"))]
    pub fn bincount(&self, weights: Option<&Self>, min_len: usize) -> Result<Self> {
        after_count("bincount", self.start_bincount(weights, min_len))
    }

    #[doc = twin!("bincount")]
    pub fn bincount_async(&self, weights: Option<&Self>, min_len: usize) -> impl Future<Output = Result<Self>> + use<> {
        after_count_async("bincount_async", self.start_bincount(weights, min_len))
    }

    fn start_bincount(
        &self,
        weights: Option<&Self>,
        min_len: usize,
    ) -> Result<(Self, impl FnOnce(i64) -> Result<Self> + use<>)> {
        self.admitted(Kinds::BOOL_AND_INTS)?;
        ensure!(self.rank() == 1, Shape, "the ints have to be a vector, not of shape {:?}", self.shape());
        self.check_weights(weights)?;
        let weights =
            weights.map(|weights| weights.converted(weights.admitted(Kinds::FLOAT_VALUED_AND_COMPLEX)?)).transpose()?;
        let ints = self.saturated(DType::I64)?;
        let greatest = if self.is_empty() { ints.sum(..)? } else { ints.unless_negative(ints.max(..)?)? };
        let x = self.clone();
        Ok((greatest, move |greatest: i64| {
            ensure!(greatest >= 0, Value, "{greatest} is negative, so it has no bin");
            let len = usize::try_from(greatest).map_or(usize::MAX, |greatest| greatest + usize::from(!x.is_empty()));
            let (len, bins) = (checked_len(&[len.max(min_len)])?, x.converted(DType::U32)?);
            weights.map_or_else(|| bins.counts("bincount", len, None), |weights| bins.sums("bincount", len, &weights))
        }))
    }

    /// The least of these `i64` if that is negative, and otherwise `result`. One read then tells both.
    pub(crate) fn unless_negative(&self, result: Self) -> Result<Self> {
        let least = self.min(..)?;
        least.lt(0)?.select(least, result)
    }

    fn check_weights(&self, weights: Option<&Self>) -> Result<()> {
        let (shape, given) = (self.shape(), weights.map_or(self.shape(), Self::shape));
        ensure!(given == shape, Shape, "weights of shape {given:?} do not fit shape {shape:?}");
        Ok(())
    }

    fn counts(&self, name: &'static str, bins: usize, edges: Option<&Self>) -> Result<Self> {
        self.engine().capabilities.stored_bytes(DType::I64, &[bins])?;
        let zeros = Self::filled(&self.device, &[bins], 0.into(), DType::U32)?;
        let [counts] = zeros.apply(Count { name }, [self].into_iter().chain(edges), [(DType::U32, &[bins])])?;
        counts.converted(DType::I64)
    }

    /// The sum of the weights for each of these `u32`.
    fn sums(&self, name: &'static str, bins: usize, weights: &Self) -> Result<Self> {
        let zeros = Self::filled(&self.device, &[bins], 0.into(), weights.dtype())?;
        zeros.scattered(name, 0..1, self, weights.into(), Some(Reducer::SUM))
    }

    fn edges(&self, bins: Bins) -> Result<Self> {
        let (count, range) = match bins {
            Bins::Even(count) => (count, self.is_empty().then_some((0.0, 1.0))),
            Bins::Within(count, range) => (count, Some(range.into_inner())),
            Bins::Failed(error) => return Err(error),
            Bins::Edges(edges) => {
                let edges = edges.beside(self.dtype());
                edges.admitted(Kinds::NOT_COMPLEX)?;
                let shape = edges.shape();
                ensure!(
                    matches!(shape, [len] if *len >= 2),
                    Shape,
                    "edges have to be a vector of 2 or more, not of shape {shape:?}"
                );
                let falls = edges.last_step_unless(|earlier, later| earlier.le(later))?;
                return edges
                    .unless(&falls, "histogram", |at| error!(Value, "edge {at} is below the one before it, or NaN"));
            }
        };
        ensure!(count > 0, Value, "there has to be at least one bin");
        let len = checked_len(&[count.saturating_add(1)])?;
        let dtype = match self.dtype() {
            dtype if dtype.kind() < Kind::Float => DType::F64,
            DType::F16 => DType::F16,
            dtype => dtype.computed_in(),
        };
        let (edges, span) = match range {
            Some((low, high)) => {
                let is_sound = low.is_finite() && high.is_finite() && low <= high;
                ensure!(is_sound, Value, "the range from {low:?} to {high:?} has to be finite, and may not fall");
                let margin = if low == high { 0.5 } else { 0.0 };
                let edges = Self::linspace(&self.device, low - margin, high + margin, len, dtype)?;
                (edges, format!("from {low:?} to {high:?}"))
            }
            None => (self.even_edges(count, dtype)?, "of the values".to_owned()),
        };
        let stalls = edges.last_step_unless(|earlier, later| earlier.lt(later))?;
        edges.unless(&stalls, "histogram", move |_| {
            error!(Value, "the range {span} is not finite in {dtype}, or too narrow for {count} bins")
        })
    }

    /// NumPy computes these in `dtype` itself.
    fn even_edges(&self, count: usize, dtype: DType) -> Result<Self> {
        let (low, high) = (self.min(..)?.converted(dtype)?, self.max(..)?.converted(dtype)?);
        let margin = low.eq(&high)?.converted(dtype)?.mul(0.5)?;
        let (low, high, steps) = (low.sub(&margin)?, high.add(&margin)?, Self::indices(&self.device, count + 1)?);
        steps.eq(count)?.select(&high, steps.mul(high.sub(&low)?.div(count))?.add(&low))
    }

    /// The last index of this vector at which `holds` fails for the element before it and its own, or else 0.
    fn last_step_unless(&self, holds: fn(Self, Self) -> Result<Self>) -> Result<Self> {
        let steps = self.len() - 1;
        let holds = holds(self.narrow(0, 0, steps)?, self.narrow(0, 1, steps)?)?;
        holds.select(0, Self::indices(&self.device, steps)?.add(1))?.max(..)
    }
}
