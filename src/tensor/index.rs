//! Picking elements by index.

use super::Tensor;
use crate::dtype::Kind;
use crate::error::{Result, ensure, error, named};
use crate::layout::{Int, Layout, PerAxis, broadcast_shapes, checked_len};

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
            let others = (0..self.rank()).filter(|&other| other != axis);
            let spread = |table: &Layout| {
                table.pick([axis].into_iter().chain(others.clone())).repeat_at(1 + axis, indices.shape())
            };
            self.gather("take", axis, spread, &indices.with_layout(spread_indices))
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
            let spread = |table: &Layout| {
                let strides = (0..).zip(table.strides()).map(|(at, &stride)| if at == axis { 0 } else { stride });
                Layout::new(
                    table.axes().nth(axis).into_iter().chain(shape.iter().copied().zip(strides)),
                    table.offset(),
                )
            };
            self.gather("take_along_axis", axis, spread, &spread_indices)
        })
    }

    /// `take`, for `u32` indices of rank 1 that the caller knows to be in range.
    pub(super) fn take_in_range(&self, indices: &Self, axis: usize) -> Result<Self> {
        self.take(indices, axis)
    }

    /// These indices as `u32`. One that is out of range for `len` spoils the result with `refusal`.
    pub(super) fn checked_below(
        &self,
        len: usize,
        refusal: impl FnOnce(i128) -> crate::Error + Send + 'static,
    ) -> Result<Self> {
        let (all, spread) = (Self::indices(&self.device, len)?, |table: &Layout| table.repeat_at(1, self.shape()));
        Ok(self.with_view(self.engine().gather(&all.view, spread, &self.view, refusal)?))
    }

    fn gather(
        &self,
        op: &'static str,
        axis: usize,
        spread: impl Fn(&Layout) -> Layout,
        indices: &Self,
    ) -> Result<Self> {
        self.device.check_same(&indices.device)?;
        ensure!(indices.dtype().kind() == Kind::Int, DType, "indices have to be ints, not {}", indices.dtype());
        let shape = self.shape().to_vec();
        ensure!(shape[axis] != 0 || indices.is_empty(), Index, "axis {axis} of shape {shape:?} has no index to take");
        let refusal =
            move |index| error!(Index, "index {index} is out of range for axis {axis} of shape {shape:?}").during(op);
        Ok(self.with_view(self.engine().gather(&self.view, spread, &indices.view, refusal)?))
    }
}
