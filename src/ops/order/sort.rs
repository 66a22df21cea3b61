//! Sorting, and the first few of a sorted row.

use crate::dtype::DType;
use crate::error::{Result, composed, ensure, error};
use crate::layout::{Int, Layout, PerAxis};
use crate::op::{Gives, Kinds, Op};
use crate::plan::{Sort, Sorted};
use crate::tensor::Tensor;
use crate::tensor::argument::{AsTensor, listed};
use crate::tensor::promote::Operands;

static SORT_KEY: Op = Op::new("sort_key", Kinds::ALL, Gives::Key);

/// Where a row has fewer elements than this for each that is wanted, narrowing it down saves too little.
const SHORTEST_SHARE: usize = 16;

/// # Sorting
///
/// These take every dtype. The order is stable, also when it descends. NaN is the largest value, `-0.0` equals `0.0`, and
/// complex numbers go by their real part and then their imaginary one. Every bit of a value is kept.
impl Tensor {
    /// The values in order along `axis`.
    #[doc = example!([3, 1, 2], "sort(-1, false)", i32: [1, 2, 3])]
    /// # Errors
    ///
    /// If `axis` is out of range.
    pub fn sort(&self, axis: impl Int, descending: bool) -> Result<Self> {
        composed("sort", || self.sorted_along(self.axis(axis)?, self.whole_sort("sort", Sorted::Values, descending)))
    }

    /// The `i64` indices along `axis` that put the values in order.
    #[doc = example!([5, 9, 5], "argsort(-1, true)", i64: [1, 0, 2])]
    /// # Errors
    ///
    /// If `axis` is out of range.
    pub fn argsort(&self, axis: impl Int, descending: bool) -> Result<Self> {
        composed("argsort", || {
            self.sorted_along(self.axis(axis)?, self.whole_sort("argsort", Sorted::Indices, descending))
        })
    }

    /// The `i64` indices along `axis` that put the last of `keys` in order, where that ties the one before it, and so on.
    /// Each key has a dtype of its own.
    ///
    /// ```
    /// # use wgtensor::prelude::*;
    /// # let gpu = Device::new()?;
    /// let (days, months) = (Tensor::from_slice(&gpu, &[9, 30, 2], [3])?, Tensor::from_slice(&gpu, &[5, 1, 5], [3])?);
    /// assert_eq!(Tensor::lexsort(&[days, months], 0).to_vec::<i64>()?, [1, 2, 0]);
    /// # Ok::<(), wgtensor::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If there is no key, the shapes differ, or `axis` is out of range.
    pub fn lexsort(keys: &[impl AsTensor], axis: impl Int) -> Result<Self> {
        let keys = listed(keys)?;
        composed("lexsort", || {
            let (first, later) = keys.split_first().ok_or_else(|| error!(Value, "there has to be at least one key"))?;
            let axis = first.axis(axis)?;
            later.iter().try_fold(first.argsort(axis, false)?, |order, key| {
                let shape = order.shape();
                ensure!(key.shape() == shape, Shape, "keys of shapes {shape:?} and {:?} differ", key.shape());
                order.take_along_axis(key.take_along_axis(&order, axis)?.argsort(axis, false), axis)
            })
        })
    }

    /// The `k` largest values along `axis` from the largest down, and their `i64` indices: the start of a descending
    /// [`sort`](Self::sort), for about one read of a long row.
    ///
    /// ```
    /// # use wgtensor::prelude::*;
    /// # let gpu = Device::new()?;
    /// let (values, indices) = Tensor::from_slice(&gpu, &[5, 9, 1, 5], [4]).top_k(2, -1)?;
    /// assert_eq!((values.to_vec::<i32>()?, indices.to_vec::<i64>()?), (vec![9, 5], vec![1, 0]));
    /// # Ok::<(), wgtensor::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If `axis` is out of range, or shorter than `k`.
    pub fn top_k(&self, k: usize, axis: impl Int) -> Result<(Self, Self)> {
        composed("top_k", || self.first_k("top_k", k, self.axis(axis)?, true))
    }

    /// As [`top_k`](Self::top_k), for the `k` smallest values from the smallest up.
    #[doc = example!([5, 9, 1, 5], "bottom_k(2, -1)?.1", i64: [2, 0])]
    /// # Errors
    ///
    /// If `axis` is out of range, or shorter than `k`.
    #[doc(alias = "top_k")]
    pub fn bottom_k(&self, k: usize, axis: impl Int) -> Result<(Self, Self)> {
        composed("bottom_k", || self.first_k("bottom_k", k, self.axis(axis)?, false))
    }

    pub(crate) fn whole_sort(&self, name: &'static str, gives: Sorted, is_descending: bool) -> Sort {
        Sort { name, gives, is_descending, key_bytes: self.dtype().size_in_bytes() }
    }

    pub(crate) fn sorted_along(&self, axis: usize, sort: Sort) -> Result<Self> {
        self.moveaxis(axis, -1)?.sorted_rows(sort, self.shape()[axis])?.moveaxis(-1, axis)
    }

    /// The first `kept` results of `sort` along the last axis.
    fn sorted_rows(&self, sort: Sort, kept: usize) -> Result<Self> {
        let (last, dtype) = (self.rank() - 1, sort.gives.dtype(self.dtype()));
        if self.has_short_rows() {
            let [sorted] = self.apply(sort, [], [(dtype, &[&self.shape()[..last], &[kept]].concat())])?;
            return Ok(sorted);
        }
        // The first pass reads a row twice, which is slow where it lies across memory.
        let rows = if self.layout().strides()[last].abs() > 1 { self.copied()? } else { self.clone() };
        let [sorted] = rows.apply(sort, [], [(dtype, self.shape())])?;
        sorted.narrow(last, 0, kept)
    }

    fn has_short_rows(&self) -> bool {
        self.shape()[self.rank() - 1] <= Sort::longest_short_row(&self.engine().capabilities)
    }

    /// Whether the first `k` of each row in order are found without sorting it. No dtype holds the key of a `c128`.
    pub(crate) fn selects(&self, k: usize) -> bool {
        let is_few = k.saturating_mul(SHORTEST_SHARE) <= self.shape()[self.rank() - 1];
        is_few && !self.has_short_rows() && self.dtype() != DType::C128
    }

    fn first_k(&self, name: &'static str, k: usize, axis: usize, is_descending: bool) -> Result<(Self, Self)> {
        let shape = self.shape();
        ensure!(
            k <= shape[axis],
            Value,
            "k is {k}, but axis {axis} of shape {shape:?} has only {} entries",
            shape[axis]
        );
        let indices = self.moveaxis(axis, -1)?.first_indices(name, k, is_descending)?.moveaxis(-1, axis)?;
        Ok((self.take_along_axis(&indices, axis)?, indices))
    }

    /// The indices of the first `k` of each row in order.
    ///
    /// A long row is cut into groups. Its first `k` elements all lie in the `k` groups whose own first elements come
    /// first, so only those are looked at again. Groups of about the root of `len / k` make both steps alike in size.
    pub(super) fn first_indices(&self, name: &'static str, k: usize, is_descending: bool) -> Result<Self> {
        let (outer, len) = (&self.shape()[..self.rank() - 1], self.shape()[self.rank() - 1]);
        if k == 0 || self.is_empty() {
            return self.narrow(-1, 0, k)?.sorted_rows(self.whole_sort(name, Sorted::Indices, is_descending), k);
        }
        if !self.selects(k) {
            return self.sorted_rows(self.whole_sort(name, Sorted::Indices, is_descending), k);
        }
        let rows = self.without_axes(&(0..outer.len()).filter(|&axis| outer[axis] == 1).collect::<PerAxis<_>>());
        let (last, size) = (rows.rank() - 1, (len / k).isqrt().next_multiple_of(4));
        let (groups, stride) = (len / size, rows.layout().strides()[last]);
        let grouped = rows.layout().axes().take(last).chain([(groups, stride * size as i64), (size, stride)]);
        let grouped = rows.with_layout(Layout::new(grouped, rows.layout().offset()));
        let keys = Operands::new([grouped.into()])?.apply(&SORT_KEY)?;
        let firsts = if is_descending { keys.max(-1)? } else { keys.min(-1)? };
        let chosen = firsts.first_indices(name, k, is_descending)?.converted(DType::U32)?.sort(-1, false)?;

        // What is left over after the last whole group is always looked at.
        let widths: PerAxis<_> = (0..=last).map(|axis| (0, usize::from(axis == last))).collect();
        let starts = chosen.pad(widths, groups)?.unsqueeze(-1)?;
        let candidates = starts.mul_add(size, Self::indices(&self.device, size))?.flatten(-2, -1)?;
        let candidates = candidates.narrow(-1, 0, k * size + len % size)?;
        let among = rows.take_along_axis(&candidates, -1)?.first_indices(name, k, is_descending)?;
        candidates.converted(DType::I64)?.take_along_axis(&among, -1)?.reshape([outer, &[k]].concat())
    }
}
