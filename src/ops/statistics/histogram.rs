//! Counting values in bins.

use std::ops::RangeInclusive;

use crate::dtype::{DType, Kind};
use crate::error::{Result, composed, ensure, error};
use crate::layout::checked_len;
use crate::op::Kinds;
use crate::ops::order::search::{Side, searched_in};
use crate::plan::{Count, Reducer};
use crate::tensor::Tensor;
use crate::tensor::argument::{AsTensor, listed};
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

impl Bins {
    /// The error that it holds, if any, under its own op's name.
    fn check(&self) -> Result<()> {
        if let Self::Failed(error) = self { Err(error.clone()) } else { Ok(()) }
    }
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
        self.binned("histogram", bins.into(), weights, false)
    }

    /// [`histogram`](Self::histogram), or with `density` each bin's share of the total, over its width. That is float-valued,
    /// or complex.
    #[doc = example!([1, 2, 2, 5], "histogram_with(2, None, true)?.0", f32: [0.375, 0.125])]
    /// # Errors
    ///
    /// As `histogram`.
    pub fn histogram_with(&self, bins: impl Into<Bins>, weights: Option<&Self>, density: bool) -> Result<(Self, Self)> {
        self.binned("histogram_with", bins.into(), weights, density)
    }

    /// The edges of a [`histogram`](Self::histogram), without the counts.
    #[doc = example!([1, 2, 2, 5], "histogram_bin_edges(2)", f64: [1.0, 3.0, 5.0])]
    /// # Errors
    ///
    /// As `histogram`.
    pub fn histogram_bin_edges(&self, bins: impl Into<Bins>) -> Result<Self> {
        let bins = bins.into();
        bins.check()?;
        composed("histogram_bin_edges", || self.edges("histogram_bin_edges", bins))
    }

    /// [`histogram_with`](Self::histogram_with) for points in several dimensions. Each dimension has a tensor of
    /// `coordinates` and its `bins`, and gets an axis of the result and its edges.
    ///
    /// ```
    /// # use wgtensor::prelude::*;
    /// # let gpu = Device::new()?;
    /// let (x, y) = (Tensor::from_slice(&gpu, &[0, 0, 4], [3])?, Tensor::from_slice(&gpu, &[1, 1, 0], [3])?);
    /// let (counts, edges) = Tensor::histogramdd(&[x, y], &[2.into(), 2.into()], None, false)?;
    /// assert_eq!((counts.to_vec::<i64>()?, edges[0].to_vec::<f64>()?), (vec![0, 2, 1, 0], vec![0.0, 2.0, 4.0]));
    /// # Ok::<(), wgtensor::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As `histogram`, and unless there are as many `bins` as `coordinates`, which have one shape.
    pub fn histogramdd(
        coordinates: &[impl AsTensor],
        bins: &[Bins],
        weights: Option<&Self>,
        density: bool,
    ) -> Result<(Self, Vec<Self>)> {
        let coordinates = listed(coordinates)?;
        bins.iter().try_for_each(Bins::check)?;
        composed("histogramdd", || Self::in_cells("histogramdd", &coordinates, bins, weights, density))
    }

    fn binned(&self, name: &'static str, bins: Bins, weights: Option<&Self>, density: bool) -> Result<(Self, Self)> {
        bins.check()?;
        let (totals, mut edges) = composed(name, || Self::in_cells(name, &[self], &[bins], weights, density))?;
        Ok((totals, edges.remove(0)))
    }

    fn in_cells(
        name: &'static str,
        coordinates: &[&Self],
        bins: &[Bins],
        weights: Option<&Self>,
        density: bool,
    ) -> Result<(Self, Vec<Self>)> {
        let (rank, given) = (coordinates.len(), bins.len());
        ensure!(rank == given && rank > 0, Value, "{rank} dimensions cannot have {given} kinds of bins");
        let (first, mut edges) = (coordinates[0], Vec::new());
        first.check_weights(weights)?;
        for (x, bins) in coordinates.iter().zip(bins) {
            ensure!(x.shape() == first.shape(), Shape, "shapes {:?} and {:?} differ", first.shape(), x.shape());
            edges.push(x.edges(name, bins.clone())?);
        }
        let shape = Vec::from_iter(edges.iter().map(|edges| edges.len() - 1));
        let cells = checked_len(&shape)?;
        let totals = match searched_in(first.dtype(), edges[0].dtype()) {
            _ if cells == 0 => Self::filled(&first.device, &[0], 0.into(), weights.map_or(DType::I64, Self::dtype))?,
            Some(common) if rank == 1 && weights.is_none() => {
                first.converted(common)?.counts(name, cells, Some(&edges[0].converted(common)?))?
            }
            _ => {
                // One more cell takes what lies outside.
                let mut cell = Self::filled(&first.device, &[], 0.into(), DType::U32)?;
                for ((x, edges), &count) in coordinates.iter().zip(&edges).zip(&shape) {
                    let common = searched_in(x.dtype(), edges.dtype());
                    let alike = |own: &Self| own.converted(common.unwrap_or(own.dtype()));
                    let (x, edges) = (alike(x)?, alike(edges)?);
                    let passed = edges.part(0, 0, count).ranks_of(name, &x, Side::Right, DType::U32)?;
                    let is_within = x.le(edges.narrow(0, count, 1)?.squeeze(0))?.bitwise_and(passed.ne(0))?;
                    cell = is_within.bitwise_and(cell.ne(cells))?.select(cell.mul_add(count, passed.sub(1)), cells)?;
                }
                match weights {
                    Some(weights) => cell.sums(name, cells + 1, weights)?.narrow(0, 0, cells)?,
                    None => cell.counts(name, cells, None)?,
                }
            }
        };
        let totals = totals.reshape(shape)?;
        Ok((if density { totals.density(&edges)? } else { totals }, edges))
    }

    fn density(&self, edges: &[Self]) -> Result<Self> {
        let dtype = self.dtype().promote(self.device.default_float())?;
        let mut density = self.converted(dtype)?;
        let total = density.sum(..)?;
        for (axis, edges) in edges.iter().enumerate() {
            let is_int = edges.dtype().kind() < Kind::Float;
            let widths = edges.converted(if is_int { DType::U64 } else { edges.dtype().computed_in() })?.diff(1, 0)?;
            let widths = widths.converted(dtype.part())?;
            let spread = widths.layout().repeat_at(1, &self.shape()[axis + 1..]);
            density = density.div(widths.with_layout(spread))?;
        }
        density.div(total)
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

    fn edges(&self, name: &'static str, bins: Bins) -> Result<Self> {
        self.admitted(Kinds::NOT_COMPLEX)?;
        let (count, range) = match bins {
            Bins::Even(count) => (count, self.is_empty().then_some((0.0, 1.0))),
            Bins::Within(count, range) => (count, Some(range.into_inner())),
            Bins::Failed(error) => return Err(error),
            Bins::Edges(edges) => {
                let edges = edges.beside(self.dtype());
                edges.admitted(Kinds::NOT_COMPLEX)?;
                let shape = edges.shape();
                ensure!(
                    matches!(shape, [(1..)]),
                    Shape,
                    "edges have to be a vector of 1 or more, not of shape {shape:?}"
                );
                if shape == [1] {
                    return Ok(edges.clone());
                }
                let falls = edges.last_step_unless(|earlier, later| earlier.le(later))?;
                return edges.unless(&falls, name, |at| error!(Value, "edge {at} is below the one before it, or NaN"));
            }
        };
        ensure!(count > 0, Value, "there has to be at least one bin");
        let len = checked_len(&[count.saturating_add(1)])?;
        let dtype = self.edge_dtype();
        let (edges, span) = match range {
            Some((low, high)) => {
                check_range(low, high)?;
                let margin = if low == high { 0.5 } else { 0.0 };
                let edges = Self::linspace(&self.device, low - margin, high + margin, len, dtype)?;
                (edges, format!("from {low:?} to {high:?}"))
            }
            None => (self.even_edges(count, dtype)?, "of the values".to_owned()),
        };
        let stalls = edges.last_step_unless(|earlier, later| earlier.lt(later))?;
        edges.unless(&stalls, name, move |_| {
            error!(Value, "the range {span} is not finite in {dtype}, or too narrow for {count} bins")
        })
    }

    pub(super) fn edge_dtype(&self) -> DType {
        match self.dtype() {
            dtype if dtype.kind() < Kind::Float => DType::F64,
            DType::F16 => DType::F16,
            dtype => dtype.computed_in(),
        }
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

pub(super) fn check_range(low: f64, high: f64) -> Result<()> {
    let is_sound = low.is_finite() && high.is_finite() && low <= high;
    ensure!(is_sound, Value, "the range from {low:?} to {high:?} has to be finite, and may not fall");
    Ok(())
}
