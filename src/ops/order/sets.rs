//! The values that occur in a tensor, or in two.

#[cfg(not(target_family = "wasm"))]
use crate::IntoTensor;
use crate::dtype::{DType, Kind};
use crate::error::Result;
use crate::layout::Int;
use crate::ops::index::selection::CountedMask;
use crate::plan::{Reducer, Sorted};
use crate::tensor::Tensor;
#[cfg(not(target_family = "wasm"))]
use crate::tensor::data_dependent::after_count;
use crate::tensor::data_dependent::after_count_async;

/// What [`Tensor::unique`] finds. Its indices count along the flattened tensor, or along the axis of
/// [`unique_with`](Tensor::unique_with).
///
/// ```
/// # use wgtensor::prelude::*;
/// # let gpu = Device::new()?;
/// let unique = Tensor::from_slice(&gpu, &[7, 3, 7], [3]).unique(true)?;
/// assert_eq!(unique.values.take(&unique.inverse, 0).to_vec::<i32>()?, [7, 3, 7]);
/// assert_eq!((unique.first_indices.to_vec::<i64>()?, unique.counts.to_vec::<i64>()?), (vec![1, 0], vec![1, 2]));
/// # Ok::<(), wgtensor::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Unique {
    /// Each value once, in the order of [`sort`](Tensor::sort).
    pub values: Tensor,
    /// The `i64` index at which each first occurs.
    pub first_indices: Tensor,
    /// The `i64` index among `values` of each element, in the tensor's shape, or of each entry of the axis.
    pub inverse: Tensor,
    /// How often each occurs, as `i64`.
    pub counts: Tensor,
}

#[derive(Clone, Copy)]
enum SetOp {
    Union,
    Intersection,
    Difference,
    SymmetricDifference,
}

/// # Sets
///
/// These take every dtype and shape, and give each value once, in the order of [`sort`](Self::sort). Their
/// [shapes depend on the values](Self#shapes-that-depend-on-the-values). In those of two tensors, all NaN of one are one value,
/// which only in a union equals that of the other.
impl Tensor {
    /// The values that occur, with their places and counts. With `equal_nan`, as by default in NumPy, all NaN are one
    /// value; otherwise each is its own. Of `0.0` and `-0.0`, the first stands for both.
    #[doc = example!([7, 3, 7], "unique(true)?.values", i32: [3, 7])]
    /// # Errors
    ///
    /// [As any op](Self#errors).
    #[cfg(not(target_family = "wasm"))]
    pub fn unique(&self, equal_nan: bool) -> Result<Unique> {
        after_count("unique", self.start_unique(equal_nan))
    }

    #[doc = twin!("unique")]
    pub fn unique_async(&self, equal_nan: bool) -> impl Future<Output = Result<Unique>> + use<> {
        after_count_async("unique_async", self.start_unique(equal_nan))
    }

    /// [`unique`](Self::unique) for the entries of `axis`, such as the rows of a matrix. They are in the order of their first
    /// elements that differ.
    #[doc = example!([2, 1, 0, 9, 2, 1] in [3, 2], "unique_with(true, 0)?.values", i32: [0, 9, 2, 1])]
    /// # Errors
    ///
    /// If `axis` is out of range.
    #[cfg(not(target_family = "wasm"))]
    pub fn unique_with(&self, equal_nan: bool, axis: impl Int) -> Result<Unique> {
        after_count("unique_with", self.axis(axis).and_then(|axis| self.start_unique_along(equal_nan, axis)))
    }

    #[doc = twin!("unique_with")]
    pub fn unique_with_async<A: Int>(&self, equal_nan: bool, axis: A) -> impl Future<Output = Result<Unique>> + use<A> {
        let start = self.axis(axis).and_then(|axis| self.start_unique_along(equal_nan, axis));
        after_count_async("unique_with_async", start)
    }

    /// The values that are in either tensor, in the promoted dtype.
    #[doc = example!([2, 1], "union1d(x.add(1))", i32: [1, 2, 3])]
    /// # Errors
    ///
    /// If the dtypes have no common one.
    #[cfg(not(target_family = "wasm"))]
    pub fn union1d(&self, other: impl IntoTensor) -> Result<Self> {
        after_count("union1d", self.start_set("union1d", &other.into_tensor()?, SetOp::Union))
    }

    #[doc = twin!("union1d")]
    pub fn union1d_async(&self, other: &Self) -> impl Future<Output = Result<Self>> + use<> {
        after_count_async("union1d_async", self.start_set("union1d", other, SetOp::Union))
    }

    /// The values that are in both tensors, in the promoted dtype.
    #[doc = example!([2, 1], "intersect1d(x.add(1))", i32: [2])]
    /// # Errors
    ///
    /// If the dtypes have no common one.
    #[cfg(not(target_family = "wasm"))]
    pub fn intersect1d(&self, other: impl IntoTensor) -> Result<Self> {
        after_count("intersect1d", self.start_set("intersect1d", &other.into_tensor()?, SetOp::Intersection))
    }

    #[doc = twin!("intersect1d")]
    pub fn intersect1d_async(&self, other: &Self) -> impl Future<Output = Result<Self>> + use<> {
        after_count_async("intersect1d_async", self.start_set("intersect1d", other, SetOp::Intersection))
    }

    /// The values of this tensor that are not in `other`.
    #[doc = example!([2, 1], "setdiff1d(x.add(1))", i32: [1])]
    /// # Errors
    ///
    /// [As any op](Self#errors).
    #[cfg(not(target_family = "wasm"))]
    pub fn setdiff1d(&self, other: impl IntoTensor) -> Result<Self> {
        after_count("setdiff1d", self.start_set("setdiff1d", &other.into_tensor()?, SetOp::Difference))
    }

    #[doc = twin!("setdiff1d")]
    pub fn setdiff1d_async(&self, other: &Self) -> impl Future<Output = Result<Self>> + use<> {
        after_count_async("setdiff1d_async", self.start_set("setdiff1d", other, SetOp::Difference))
    }

    /// The values that are in just one of the tensors, in the promoted dtype.
    #[doc = example!([2, 1], "setxor1d(x.add(1))", i32: [1, 3])]
    /// # Errors
    ///
    /// If the dtypes have no common one.
    #[cfg(not(target_family = "wasm"))]
    pub fn setxor1d(&self, other: impl IntoTensor) -> Result<Self> {
        after_count("setxor1d", self.start_set("setxor1d", &other.into_tensor()?, SetOp::SymmetricDifference))
    }

    #[doc = twin!("setxor1d")]
    pub fn setxor1d_async(&self, other: &Self) -> impl Future<Output = Result<Self>> + use<> {
        after_count_async("setxor1d_async", self.start_set("setxor1d", other, SetOp::SymmetricDifference))
    }

    fn start_unique(&self, equal_nan: bool) -> Result<(Self, impl FnOnce(i64) -> Result<Unique> + use<>)> {
        let (flat, len, shape) = (self.reshape(self.len())?, self.len(), self.shape().to_vec());
        let order = flat.sorted_along(0, flat.whole_sort("unique", Sorted::Indices, false))?;
        let sorted = flat.take(&order, 0)?;
        let marks = CountedMask::new("unique", &sorted.starts_of_runs(equal_nan)?)?;
        Ok((marks.total()?, move |count| {
            let starts = marks.positions(count)?;
            let unplaced = Self::filled(&sorted.device, &[len], 0.into(), DType::I64)?;
            let numbers = marks.running.sub(1)?.converted(DType::I64)?;
            Ok(Unique {
                values: sorted.take(&starts, 0)?,
                first_indices: order.take_in_range(&starts, 0)?,
                inverse: unplaced
                    .placed("unique", 0..1, &order.converted(DType::U32)?, &numbers, None)?
                    .reshape(shape)?,
                counts: starts.pad([(0, 1)], len)?.diff(1, 0)?.converted(DType::I64)?,
            })
        }))
    }

    fn start_unique_along(
        &self,
        equal_nan: bool,
        axis: usize,
    ) -> Result<(Self, impl FnOnce(i64) -> Result<Unique> + use<>)> {
        let (x, len) = (self.clone(), self.shape()[axis]);
        let keys = if self.is_empty() {
            Self::filled(&self.device, &[len], 0.into(), DType::U32)?
        } else {
            let columns = self.moveaxis(axis, -1)?.reshape([self.len() / len, len])?;
            let ranks = columns.ranks_of_columns()?;
            if equal_nan || self.dtype().kind() < Kind::Float {
                ranks
            } else {
                let own = columns.is_nan()?.any(0)?.select(Self::indices(&self.device, len), 0)?;
                ranks.converted(DType::U64)?.mul_add(len, own)?
            }
        };
        let (count, finish) = keys.start_unique(true)?;
        Ok((count, move |count| {
            let unique = finish(count)?;
            Ok(Unique { values: x.take(&unique.first_indices, axis)?, ..unique })
        }))
    }

    /// For each column of this matrix, a `u32` that is in their lexical order, and the same for equal ones.
    ///
    /// The ranks within two neighbouring rows make one key, which is ranked again. So each round halves the rows.
    fn ranks_of_columns(&self) -> Result<Self> {
        let (mut keys, len) = (self.clone(), self.shape()[1]);
        loop {
            let order = keys.sorted_along(1, keys.whole_sort("unique", Sorted::Indices, false))?;
            let starts = keys.take_along_axis(&order, 1)?.starts_of_runs(true)?;
            let numbers = starts.scan_to("unique", Reducer::SUM, 1, DType::U32, DType::U32)?.sub(1)?;
            let places = keys.positions_along(&order.converted(DType::U32)?, 1)?.reshape(keys.len())?;
            let ranks = numbers.zeros_like()?.placed("unique", 0..2, &places, &numbers, None)?;
            let rows = keys.shape()[0];
            if rows == 1 {
                return ranks.reshape(len);
            }
            let pairs = ranks.pad([(0, rows % 2), (0, 0)], 0)?.reshape([rows.div_ceil(2), 2, len])?;
            let [major, minor] = [0, 1].map(|at| pairs.part(1, at, 1).without_axes(&[1]));
            keys = major.converted(if len <= 1 << 16 { DType::U32 } else { DType::U64 })?.mul_add(len, minor)?;
        }
    }

    fn start_set(
        &self,
        name: &'static str,
        other: &Self,
        op: SetOp,
    ) -> Result<(Self, impl FnOnce(i64) -> Result<Self> + use<>)> {
        let (mut a, mut b) = (self.reshape(self.len())?, other.reshape(other.len())?);
        if !matches!(op, SetOp::Difference) {
            let dtype = a.dtype().promote(b.dtype())?;
            (a, b) = (a.converted(dtype)?, b.converted(dtype)?);
        }
        let sorted = |x: &Self| x.sorted_along(0, x.whole_sort(name, Sorted::Values, false));
        // The values of `x` in order, and the first of each that is in `set`, or is not.
        let filtered = |x: &Self, set: &Self, is_in: bool| {
            let x = sorted(x)?;
            let is_kept = x.isin(set)?.eq(is_in)?.bitwise_and(x.starts_of_runs(true))?;
            Result::<_>::Ok((x, is_kept))
        };
        let (values, is_kept) = match op {
            SetOp::Union => {
                let all = sorted(&Self::concat(&[a, b], 0)?)?;
                (all.clone(), all.starts_of_runs(true)?)
            }
            SetOp::Intersection => filtered(&a, &b, true)?,
            SetOp::Difference => filtered(&a, &b, false)?,
            SetOp::SymmetricDifference => {
                let (first, second) = (filtered(&a, &b, false)?, filtered(&b, &a, false)?);
                (Self::concat(&[first.0, second.0], 0)?, Self::concat(&[first.1, second.1], 0)?)
            }
        };
        let marks = CountedMask::new(name, &is_kept)?;
        Ok((marks.total()?, move |count| {
            let kept = marks.entries_of(&values, 1, count)?;
            if matches!(op, SetOp::SymmetricDifference) { kept.sort(0, false) } else { Ok(kept) }
        }))
    }

    /// Whether each element is the first of its row, or differs from the one before it.
    fn starts_of_runs(&self, equal_nan: bool) -> Result<Self> {
        let last = self.rank() - 1;
        let places = Self::indices(&self.device, self.shape()[last])?;
        let earlier = self.take_in_range(&places.maximum(1)?.sub(1)?, last)?;
        let repeats = if equal_nan { self.nan_eq(earlier)? } else { self.eq(earlier)? };
        places.eq(0)?.bitwise_or(repeats.logical_not())
    }
}
