//! Looking values up in a sorted vector.

use crate::IntoTensor;
use crate::dtype::{DType, Kind};
use crate::error::{Result, composed, ensure};
use crate::op::Kinds;
use crate::ops::shape::extend::Pad;
use crate::plan::{Search, Sorted};
use crate::tensor::Tensor;

/// Where [`Tensor::searchsorted`] puts a value among those that equal it.
///
/// ```
/// # use wgtensor::prelude::*;
/// # let gpu = Device::new()?;
/// let x = Tensor::from_slice(&gpu, &[7, 7], [2])?;
/// assert_eq!(x.searchsorted(&x, Side::Right).to_vec::<i64>()?, [2, 2]);
/// # Ok::<(), wgtensor::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Side {
    /// Before them.
    #[default]
    Left,
    /// After them.
    Right,
}

/// # Searching
///
/// Ints are compared with ints exactly, also `u64` with signed ones. With floats they are compared as in NumPy: in `f32`
/// or wider if they have up to 16 bits, and otherwise in `f64`.
impl Tensor {
    /// For each of `values`, the `i64` index at which it would go into this vector, which has to be in the order of
    /// [`sort`](Self::sort).
    #[doc = example!([10, 20, 30], "searchsorted(&x.add(5)?, Side::Left)", i64: [1, 2, 3])]
    /// # Errors
    ///
    /// If this tensor's rank is not 1.
    pub fn searchsorted(&self, values: impl IntoTensor, side: Side) -> Result<Self> {
        let values = &values.into_tensor()?;
        composed("searchsorted", || self.ranks_of("searchsorted", values, side, DType::I64))
    }

    /// For each element, the `i64` number of its bin among those that the rising or falling `edges` make: from 0, before the
    /// first edge, to their count. A bin holds its lower edge, or with `right` its upper one.
    #[doc = example!([10, 20, 30], "digitize(&x, false)", i64: [1, 2, 3])]
    /// # Errors
    ///
    /// If either is complex, or `edges` are no vector. Reading the result fails if they both rise and fall.
    pub fn digitize(&self, edges: impl IntoTensor, right: bool) -> Result<Self> {
        let edges = &edges.into_tensor()?;
        composed("digitize", || self.bin_numbers(edges, if right { Side::Left } else { Side::Right }))
    }

    fn bin_numbers(&self, edges: &Self, side: Side) -> Result<Self> {
        self.admitted(Kinds::NOT_COMPLEX).and(edges.admitted(Kinds::NOT_COMPLEX))?;
        ensure!(edges.rank() == 1, Shape, "edges have to be a vector, not of shape {:?}", edges.shape());
        let steps = edges.len().saturating_sub(1);
        let (earlier, later) = (edges.part(0, 0, steps), edges.part(0, edges.len() - steps, steps));
        let (rises, falls) = (earlier.lt(&later)?.any(..)?, earlier.gt(later)?.any(..)?);
        let rising = falls.select(edges.flip(0), edges)?;
        let rising = rising.refused_if(&rises.bitwise_and(&falls)?, "digitize", "the edges both rise and fall")?;
        let ranks = rising.ranks_of("digitize", self, side, DType::U32)?;
        falls.select(ranks.neg()?.add(edges.len()), ranks)?.converted(DType::I64)
    }

    /// Whether each element equals one in `set`, of any shape. NaN equals nothing.
    #[doc = example!([1, 2, 3], "isin(&x.square()?)", bool: [true, false, false])]
    /// # Errors
    ///
    /// [As any op](Self#errors).
    pub fn isin(&self, set: impl IntoTensor) -> Result<Self> {
        let set = &set.into_tensor()?;
        composed("isin", || {
            self.device.check_same(&set.device)?;
            let Some(common) = searched_in(self.dtype(), set.dtype()) else {
                // Only values from 0 to below 2^63 can be in both, and as `i64` all others are negative.
                let signed = self.converted(DType::I64)?;
                return signed.isin(&set.converted(DType::I64)?)?.bitwise_and(signed.ge(0));
            };
            let set = set.converted(common)?.reshape(set.len())?;
            if set.is_empty() {
                return set.any(..)?.broadcast_to(self.shape());
            }
            let (set, flat) =
                (set.sorted_along(0, set.whole_sort("isin", Sorted::Values, false))?, self.reshape(self.len())?);
            let nearest = set.ranks_of("isin", &flat, Side::Left, DType::U32)?.minimum(set.len() - 1)?;
            set.take_in_range(&nearest, 0)?.eq(flat)?.reshape(self.shape())
        })
    }

    /// At each element, the function that has `values` at the ascending `points`, is straight between them, and is
    /// constant beyond them. It is float-valued, and `values` may be complex.
    ///
    /// ```
    /// # use wgtensor::prelude::*;
    /// # let gpu = Device::new()?;
    /// let (points, values) = (Tensor::from_slice(&gpu, &[0, 4], [2])?, Tensor::from_slice(&gpu, &[10, 20], [2])?);
    /// let x = Tensor::from_slice(&gpu, &[-1, 1, 9], [3])?;
    /// assert_eq!(x.interp(&points, &values).to_vec::<f32>()?, [10.0, 12.5, 20.0]);
    /// # Ok::<(), wgtensor::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Unless `points` and `values` are vectors of one length, which is not 0, and this tensor and `points` are real.
    pub fn interp(&self, points: impl IntoTensor, values: impl IntoTensor) -> Result<Self> {
        self.interpolated("interp", &points.into_tensor()?, &values.into_tensor()?, None)
    }

    /// [`interp`](Self::interp) for a function that repeats after `period`, such as one of an angle. `points` may be in any
    /// order.
    #[doc = example!([0, 2], "add(7)?.interp_with(&x, &x, 4.0)", f32: [1.0, 1.0])]
    /// # Errors
    ///
    /// As `interp`, and if `period` is 0.
    pub fn interp_with(&self, points: impl IntoTensor, values: impl IntoTensor, period: f64) -> Result<Self> {
        self.interpolated("interp_with", &points.into_tensor()?, &values.into_tensor()?, Some(period.abs()))
    }

    fn interpolated(&self, name: &'static str, points: &Self, values: &Self, period: Option<f64>) -> Result<Self> {
        composed(name, || {
            let (given, known) = (points.shape(), values.shape());
            let fits = given == known && given.len() == 1 && !points.is_empty();
            ensure!(
                fits,
                Shape,
                "points {given:?} and values {known:?} have to be vectors of one length, and not empty"
            );
            let dtype = self.admitted(Kinds::FLOAT_VALUED)?.promote(points.admitted(Kinds::FLOAT_VALUED)?)?;
            let dtype = dtype.promote(values.admitted(Kinds::FLOAT_VALUED_AND_COMPLEX)?)?;
            let real = dtype.computed_in().part();
            // Ints such as times may differ only in digits that `real` lacks.
            let exact = [self, points].iter().fold(real, |wide, own| searched_in(wide, own.dtype()).unwrap_or(wide));
            let (mut x, mut points) = (self.reshape(self.len())?.converted(exact)?, points.converted(exact)?);
            let mut values = values.converted(dtype.computed_in())?;
            if let Some(period) = period {
                ensure!(period != 0.0, Value, "the period may not be 0");
                // One period's points in order, between the last of the period before and the first of the next.
                let (phases, places) = (points.remainder(period)?, Self::indices(&self.device, points.len() + 2)?);
                let order = phases.argsort(0, false)?.pad([(1, 1)], Pad::Wrap)?;
                let turns = places.gt(points.len())?.converted(exact)?.sub(places.eq(0))?;
                points = turns.mul(period)?.add(phases.take(&order, 0))?;
                (x, values) = (x.remainder(period)?, values.take(&order, 0)?);
            }

            let passed = points.ranks_of(name, &x, Side::Right, DType::U32)?;
            let (before, after) = (passed.maximum(1)?.sub(1)?, passed.minimum(points.len() - 1)?);
            let (x0, x1) = (points.take_in_range(&before, 0)?, points.take_in_range(&after, 0)?);
            let is_beyond = before.eq(&after)?;
            // Never 0, which would reach the gradient from the branch that is not taken.
            let gap = is_beyond.select(1, x1.sub(&x0))?.converted(real)?;
            let between = |values: Self| {
                let (y0, y1) = (values.take_in_range(&before, 0)?, values.take_in_range(&after, 0)?);
                let slope = y1.sub(&y0)?.div(&gap)?;
                // As in NumPy, an infinite end is met from the other one.
                let from = |start: &Self, value: &Self| slope.mul(x.sub(start)?.converted(real))?.add(value);
                let forwards = from(&x0, &y0)?;
                // At a point the line stays where it gives that point's very value, since it has the gradient.
                let misses = forwards.ne(&y0)?.bitwise_or(forwards.signbit()?.ne(y0.signbit()));
                let is_at_point = x.eq(&x0)?.bitwise_and(misses)?.bitwise_or(&is_beyond)?;
                let line = forwards.is_nan()?.select(y0.eq(&y1)?.select(&y0, from(&x1, &y1)), forwards)?;
                let found = x0.is_nan()?.select(f64::NAN, is_at_point.select(y0, line));
                x.is_nan()?.select(x.converted(real), found)
            };
            let result = match dtype.kind() {
                Kind::Complex => Self::complex(between(values.real()?), between(values.imag()?))?,
                _ => between(values)?,
            };
            result.converted(dtype)?.reshape(self.shape())
        })
    }

    /// `searchsorted`, with indices of `dtype`.
    pub(crate) fn ranks_of(&self, name: &'static str, values: &Self, side: Side, dtype: DType) -> Result<Self> {
        ensure!(self.rank() == 1, Shape, "the sorted tensor has to be a vector, not of shape {:?}", self.shape());
        let Some(common) = searched_in(self.dtype(), values.dtype()) else {
            // A value that the vector's dtype does not hold comes before all of it, or after all.
            let (wide, is_signed) = (values.converted(DType::I64)?, values.dtype().is_signed_int());
            let ranks =
                self.ranks_of(name, &wide.converted(if is_signed { DType::U64 } else { DType::I64 })?, side, dtype)?;
            return wide.lt(0)?.select(if is_signed { 0 } else { self.len() }, ranks);
        };
        let looks = values.len().saturating_mul(self.len().max(2).ilog2() as usize);
        let is_too_large = self.engine().capabilities.stored_bytes(common, self.shape()).is_err();
        let fuses_table = common != self.dtype() && (looks < self.len() || is_too_large);
        let search = Search { name, after_ties: side == Side::Right, fuses_table };
        let [ranks] = self.converted(common)?.apply(search, [&values.converted(common)?], [(dtype, values.shape())])?;
        Ok(ranks)
    }
}

/// The dtype in which a search compares two, as NumPy does. `u64` and a signed int have none.
pub(crate) fn searched_in(a: DType, b: DType) -> Option<DType> {
    let common = a.promote(b).ok()?;
    match [a, b].into_iter().find(|own| own.kind() == Kind::Int && common.kind() > Kind::Int) {
        Some(ints) => common.promote(if ints.size_in_bytes() > 2 { DType::F64 } else { DType::F32 }).ok(),
        None => Some(common),
    }
}
