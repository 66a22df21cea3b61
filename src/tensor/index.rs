//! Picking elements by index.

use super::Tensor;
use crate::dtype::Kind;
use crate::error::{Error, Result, ensure, error, named};
use crate::graph::Argument;
use crate::layout::{Int, Layout, PerAxis, broadcast_shapes, checked_len};
use crate::plan::Gather;
use crate::primitive::Primitive;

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
    pub fn take(&self, indices: &Self, axis: impl Int) -> Result<Self> {
        named("take", || {
            let axis = self.axis(axis)?;
            let (before, after) = (&self.shape()[..axis], &self.shape()[axis + 1..]);
            checked_len(&[before, indices.shape(), after].concat())?;
            let spread_indices = indices.layout().repeat_at(indices.rank(), after).repeat_at(0, before);
            let between = std::iter::repeat_n(None, indices.rank());
            let table_axes = (0..axis).map(Some).chain(between).chain((axis + 1..self.rank()).map(Some)).collect();
            self.gather("take", axis, table_axes, indices, &indices.with_layout(spread_indices))
        })
    }

    /// For each position of `indices`, the element there with its index along `axis` replaced. `indices` has this
    /// tensor's rank, and the other axes broadcast.
    #[doc = example!([1, 9, 8, 2] in [2, 2], "take_along_axis(&x.argmax(keepdims(1))?, 1)", i32: [9, 8])]
    /// # Errors
    ///
    /// If `axis` is out of range, `indices` are not ints, or the shapes do not fit.
    pub fn take_along_axis(&self, indices: &Self, axis: impl Int) -> Result<Self> {
        named("take_along_axis", || {
            let axis = self.axis(axis)?;
            let mut others = PerAxis::from_slice(self.shape());
            others[axis] = 1;
            let shape = broadcast_shapes(&others, indices.shape()).ok().filter(|_| indices.rank() == self.rank());
            let shape = shape.ok_or_else(|| {
                error!(
                    Shape,
                    "indices of shape {:?} do not fit shape {:?} along axis {axis}",
                    indices.shape(),
                    self.shape()
                )
            })?;
            let spread_indices = Self::filled(&indices.device, &shape, indices.into(), indices.dtype())?;
            let table_axes = (0..self.rank()).map(|other| (other != axis).then_some(other)).collect();
            self.gather("take_along_axis", axis, table_axes, indices, &spread_indices)
        })
    }

    /// `take`, for `u32` indices of rank 1 that the caller knows to be in range.
    pub(super) fn take_in_range(&self, indices: &Self, axis: usize) -> Result<Self> {
        let mut shape = PerAxis::from_slice(self.shape());
        shape[axis] = indices.len();
        let arguments = [self, indices].map(|tensor| Argument::View(tensor.view.clone())).into();
        Ok(self.with_view(self.engine().apply(Primitive::Pick(axis), arguments, &[(self.dtype(), &shape)])?))
    }

    /// These indices as `u32`. One that is out of range for `len` spoils the result with `refusal`.
    pub(super) fn checked_below(
        &self,
        len: usize,
        name: &'static str,
        refusal: impl Fn(i128) -> Error + Send + Sync + 'static,
    ) -> Result<Self> {
        self.picking_from(&Self::indices(&self.device, len)?, name, 0, PerAxis::from_elem(None, self.rank()), refusal)
    }

    /// `spread` is `indices` in the result's shape.
    fn gather(
        &self,
        name: &'static str,
        axis: usize,
        table_axes: PerAxis<Option<usize>>,
        indices: &Self,
        spread: &Self,
    ) -> Result<Self> {
        self.device.check_same(&indices.device)?;
        ensure!(indices.dtype().kind() == Kind::Int, DType, "indices have to be ints, not {}", indices.dtype());
        let (shape, len) = (self.shape().to_vec(), self.shape()[axis]);
        ensure!(len != 0 || indices.is_empty(), Index, "axis {axis} of shape {shape:?} has no index to take");
        let refusal = move |index| error!(Index, "index {index} is out of range for axis {axis} of shape {shape:?}");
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
        let gather =
            Gather { name, axis, table_axes, is_signed: self.dtype().is_signed_int(), refusal: Box::new(refusal) };
        let [picked] = table.apply(gather, [self], [(table.dtype(), self.shape())])?;
        Ok(picked)
    }
}
