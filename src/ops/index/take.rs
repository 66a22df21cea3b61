//! Picking elements by index.

use std::ops::Range;
use std::sync::Arc;

use crate::IntoTensor;
use crate::dtype::{DType, Kind};
use crate::error::{Error, Result, composed, ensure, error, named};
use crate::graph::Argument;
use crate::layout::{Int, Layout, PerAxis, broadcast_shapes, checked_len};
use crate::plan::Gather;
use crate::primitive::Primitive;
use crate::tensor::Tensor;
use crate::tensor::argument::{AsTensor, listed};

/// # Indexing
///
/// Indices may have any int dtype, and count from the end when negative. One that is out of range touches no memory:
/// it makes reading the result, or anything computed from it, an error. Other tensors are not affected.
impl Tensor {
    /// The entries of `axis` that `indices` name. In the result, the axes of `indices` stand in place of `axis`.
    #[doc = example!([10, 20, 30], "take(&Tensor::from_slice(&gpu, &[-1, 0], [2])?, 0)", i32: [30, 10])]
    /// # Errors
    ///
    /// If `axis` is out of range, or `indices` are not ints.
    pub fn take(&self, indices: impl IntoTensor, axis: impl Int) -> Result<Self> {
        let indices = &indices.into_tensor()?;
        named("take", || {
            let axis = self.axis(axis)?;
            let (before, after) = (&self.shape()[..axis], &self.shape()[axis + 1..]);
            checked_len(&[before, indices.shape(), after].concat())?;
            let spread_indices = indices.layout().repeat_at(indices.rank(), after).repeat_at(0, before);
            let between = std::iter::repeat_n(None, indices.rank());
            let table_axes = (0..axis).map(Some).chain(between).chain((axis + 1..self.rank()).map(Some)).collect();
            self.picked("take", axis, table_axes, indices, &indices.with_layout(spread_indices))
        })
    }

    /// For each position of `indices`, the element there with its index along `axis` replaced. `indices` has this
    /// tensor's rank, and the other axes broadcast.
    #[doc = example!([1, 9, 8, 2] in [2, 2], "take_along_axis(&x.argmax(keepdims(1))?, 1)", i32: [9, 8])]
    /// # Errors
    ///
    /// If `axis` is out of range, `indices` are not ints, or the shapes do not fit.
    pub fn take_along_axis(&self, indices: impl IntoTensor, axis: impl Int) -> Result<Self> {
        let indices = &indices.into_tensor()?;
        named("take_along_axis", || {
            let axis = self.axis(axis)?;
            let shape = self.shape_along_axis(indices, axis)?;
            let spread_indices = Self::filled(&indices.device, &shape, indices.into(), indices.dtype())?;
            let table_axes = (0..self.rank()).map(|other| (other != axis).then_some(other)).collect();
            self.picked("take_along_axis", axis, table_axes, indices, &spread_indices)
        })
    }

    /// NumPy's `x[i, j]`: there is a tensor of indices for each of the first axes, and they broadcast. In the result,
    /// their axes stand in place of those.
    #[doc = example!([1, 2, 3, 4] in [2, 2], "gather(&[x.argmax(1)?, Tensor::arange(&gpu, 0..2, DType::I32)?])", i32: [3, 4])]
    /// # Errors
    ///
    /// If there are no indices or more than axes, or they are not ints or do not broadcast.
    #[doc(alias = "indexing")]
    pub fn gather(&self, indices: &[impl AsTensor]) -> Result<Self> {
        let indices = &listed(indices)?;
        composed("gather", || {
            let (positions, picked) = (self.positions("gather", indices)?, indices.len());
            let after = &self.shape()[picked..];
            checked_len(&[positions.shape(), after].concat())?;
            let spread = positions.with_layout(positions.layout().repeat_at(positions.rank(), after));
            let table_axes = std::iter::repeat_n(None, positions.rank()).chain((picked..self.rank()).map(Some));
            let refusal = |position| error!(Index, "position {position} is out of range");
            spread.picking_from_axes(self, "gather", 0..picked, table_axes.collect(), refusal)
        })
    }

    /// The `u32` position that `indices` name within the first axes.
    pub(crate) fn positions(&self, name: &'static str, indices: &[&Self]) -> Result<Self> {
        let (count, shape) = (indices.len(), self.shape());
        let fits = (1..=shape.len()).contains(&count);
        ensure!(fits, Index, "shape {shape:?} cannot be indexed by {count} tensors of indices");
        let checked = indices.iter().enumerate().map(|(axis, indices)| self.checked(name, indices, axis));
        self.flattened_indices(checked)
    }

    /// The position for `u32` indices that are in range, a tensor for each of the first axes.
    pub(crate) fn flattened_indices(&self, mut indices: impl Iterator<Item = Result<Self>>) -> Result<Self> {
        let first = indices.next().ok_or_else(|| error!(Index, "there are no indices"))??;
        indices.zip(&self.shape()[1..]).try_fold(first, |outer, (inner, &size)| outer.mul_add(size, inner?))
    }

    /// `indices` into `axis`, as `u32` from its start.
    pub(crate) fn checked(&self, name: &'static str, indices: &Self, axis: usize) -> Result<Self> {
        let refusal = self.refusal_for(indices, axis)?;
        indices.checked_below(self.shape()[axis], name, refusal)
    }

    /// The shape of the elements that `indices` name along `axis`.
    pub(crate) fn shape_along_axis(&self, indices: &Self, axis: usize) -> Result<PerAxis<usize>> {
        let mut others = PerAxis::from_slice(self.shape());
        others[axis] = 1;
        let shape = broadcast_shapes(&others, indices.shape()).ok().filter(|_| indices.rank() == self.rank());
        shape.ok_or_else(|| {
            let (given, shape) = (indices.shape(), self.shape());
            error!(Shape, "indices of shape {given:?} do not fit shape {shape:?} along axis {axis}")
        })
    }

    /// The same values, unless an element of the unsigned `witness` is not 0: that spoils them with its `refusal`.
    pub(crate) fn unless(
        &self,
        witness: &Self,
        name: &'static str,
        refusal: impl Fn(u64) -> Error + Send + Sync + 'static,
    ) -> Result<Self> {
        let choices = Self::filled(&self.device, self.shape(), witness.into(), DType::U64)?;
        let table = self.with_layout(self.layout().repeat_at(0, &[1]));
        choices.picking_from(&table, name, 0, (1..=self.rank()).map(Some).collect(), move |bits| refusal(bits as u64))
    }

    /// The same values, unless one of the bools `fails` is true: that spoils them with an error that says `why`.
    pub(crate) fn refused_if(&self, fails: &Self, name: &'static str, why: &'static str) -> Result<Self> {
        self.unless(&fails.any(..)?, name, move |_| error!(Value, "{why}"))
    }

    /// `take`, for `u32` indices of rank 1 that the caller knows to be in range.
    pub(crate) fn take_in_range(&self, indices: &Self, axis: usize) -> Result<Self> {
        let mut shape = PerAxis::from_slice(self.shape());
        shape[axis] = indices.len();
        let arguments = [self, indices].map(|tensor| Argument::View(tensor.view.clone())).into();
        Ok(self.with_view(self.engine().apply(Primitive::Pick(axis), arguments, &[(self.dtype(), &shape)])?))
    }

    /// These indices as `u32`. One that is out of range for `len` spoils the result with `refusal`.
    pub(crate) fn checked_below(
        &self,
        len: usize,
        name: &'static str,
        refusal: impl Fn(i128) -> Error + Send + Sync + 'static,
    ) -> Result<Self> {
        self.picking_from(&Self::indices(&self.device, len)?, name, 0, PerAxis::from_elem(None, self.rank()), refusal)
    }

    /// Checks what can be known of `indices` into `axis` now, and gives the error for one that is out of range.
    fn refusal_for(&self, indices: &Self, axis: usize) -> Result<impl Fn(i128) -> Error + Send + Sync + use<>> {
        self.device.check_same(&indices.device)?;
        ensure!(indices.dtype().kind() == Kind::Int, DType, "indices have to be ints, not {}", indices.dtype());
        let shape = self.shape().to_vec();
        ensure!(shape[axis] != 0 || indices.is_empty(), Index, "axis {axis} of shape {shape:?} has no index to take");
        Ok(move |index| error!(Index, "index {index} is out of range for axis {axis} of shape {shape:?}"))
    }

    /// `spread` is `indices` in the result's shape.
    fn picked(
        &self,
        name: &'static str,
        axis: usize,
        table_axes: PerAxis<Option<usize>>,
        indices: &Self,
        spread: &Self,
    ) -> Result<Self> {
        let (refusal, len) = (self.refusal_for(indices, axis)?, self.shape()[axis]);
        if !spread.is_empty() || indices.is_empty() {
            return spread.picking_from(self, name, axis, table_axes, refusal);
        }
        // Nothing is picked, but the indices are still checked, and the empty result shares the outcome.
        let zeros = Self::filled(&self.device, &[len.min(1 << 31)], 0.into(), self.dtype())?;
        let checked = indices.picking_from(&zeros, name, 0, PerAxis::from_elem(None, indices.rank()), refusal)?;
        Ok(checked.with_layout(Layout::contiguous(spread.shape())))
    }

    fn picking_from(
        &self,
        table: &Self,
        name: &'static str,
        axis: usize,
        table_axes: PerAxis<Option<usize>>,
        refusal: impl Fn(i128) -> Error + Send + Sync + 'static,
    ) -> Result<Self> {
        self.picking_from_axes(table, name, axis..axis + 1, table_axes, refusal)
    }

    fn picking_from_axes(
        &self,
        table: &Self,
        name: &'static str,
        axes: Range<usize>,
        table_axes: PerAxis<Option<usize>>,
        refusal: impl Fn(i128) -> Error + Send + Sync + 'static,
    ) -> Result<Self> {
        let gather = Gather {
            name,
            axes,
            table_axes,
            is_signed: self.dtype().is_signed_int(),
            has_spare: false,
            refusal: Arc::new(refusal),
        };
        let [picked] = table.apply(gather, [self], [(table.dtype(), self.shape())])?;
        Ok(picked)
    }
}
