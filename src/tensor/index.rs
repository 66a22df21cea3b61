//! Picking elements by index, and putting tensors together.

use std::borrow::Borrow;

use super::operand::Value;
use super::{Operand, Tensor};
use crate::dtype::Kind;
use crate::error::{Result, ensure, error, named};
use crate::layout::{Int, Layout, PerAxis, Slice, broadcast_shapes, checked_len, too_many_elements};

/// # Indexing and joining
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

    /// The tensors one after another along `axis`, in their promoted dtype.
    ///
    /// ```
    /// # use wgtensor::{Device, Tensor};
    /// # let gpu = Device::new()?;
    /// let x = Tensor::from_slice(&gpu, &[1, 2], [2])?;
    /// assert_eq!(Tensor::concat(&[&x, &x.neg()?], 0)?.to_vec::<i32>()?, [1, 2, -1, -2]);
    /// # Ok::<(), wgtensor::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If there are no tensors, their shapes differ along another axis, or their dtypes have no common one.
    pub fn concat(tensors: &[impl Borrow<Self>], axis: impl Int) -> Result<Self> {
        named("concat", || {
            Self::joined(&tensors.iter().map(|tensor| tensor.borrow().clone()).collect::<Vec<_>>(), axis)
        })
    }

    /// The tensors one after another along a new axis, which is axis `axis` of the result, in their promoted dtype.
    ///
    /// ```
    /// # use wgtensor::{Device, Tensor};
    /// # let gpu = Device::new()?;
    /// let x = Tensor::from_slice(&gpu, &[1, 2], [2])?;
    /// assert_eq!(Tensor::stack(&[&x, &x.neg()?], -1)?.to_vec::<i32>()?, [1, -1, 2, -2]);
    /// # Ok::<(), wgtensor::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If there are no tensors, their shapes differ, or their dtypes have no common one.
    pub fn stack(tensors: &[impl Borrow<Self>], axis: impl Int) -> Result<Self> {
        named("stack", || {
            for pair in tensors.windows(2) {
                let [a, b] = [&pair[0], &pair[1]].map(|tensor| tensor.borrow().shape());
                ensure!(a == b, Shape, "shapes {a:?} and {b:?} differ");
            }
            Self::joined(
                &tensors.iter().map(|tensor| tensor.borrow().with_new_axis(axis)).collect::<Result<Vec<_>>>()?,
                axis,
            )
        })
    }

    fn joined(tensors: &[Self], axis: impl Int) -> Result<Self> {
        let first = tensors.first().ok_or_else(|| error!(Value, "there has to be at least one tensor"))?;
        let (axis, mut dtype, mut shape) = (first.axis(axis)?, first.dtype(), PerAxis::from_slice(first.shape()));
        for tensor in &tensors[1..] {
            let (a, b) = (first.shape(), tensor.shape());
            let fits = a.len() == b.len() && (0..a.len()).all(|other| other == axis || a[other] == b[other]);
            ensure!(fits, Shape, "shapes {a:?} and {b:?} differ in more than axis {axis}");
            first.device.check_same(&tensor.device)?;
            dtype = dtype.promote(tensor.dtype())?;
        }
        let size: u128 = tensors.iter().map(|tensor| tensor.shape()[axis] as u128).sum();
        shape[axis] =
            size.try_into().map_err(|_| too_many_elements(format_args!("a size of {size} for axis {axis}")))?;
        first.engine().device.stored_bytes(dtype, &shape)?;
        let (whole, mut pieces, mut start) = (Layout::contiguous(&shape), Vec::new(), 0);
        for tensor in tensors {
            pieces.push((tensor.converted(dtype)?.view, whole.narrow(axis, start, tensor.shape()[axis], 1)));
            start += tensor.shape()[axis];
        }
        Ok(first.with_view(first.engine().assemble(&pieces, dtype, &shape)?))
    }

    /// A copy in which the part that [`slice`](Self::slice) would choose is `value`, broadcast and
    /// [cast](Self::cast) to fit.
    #[doc = example!([1, 2, 3, 4] in [2, 2], "slice_assign(s![.., 0], 0)", i32: [0, 2, 0, 4])]
    /// # Errors
    ///
    /// If `slice` refuses the slices, or `value` does not broadcast to the part or cannot be cast.
    pub fn slice_assign(&self, slices: impl AsRef<[Slice]>, value: impl Into<Operand>) -> Result<Self> {
        named("slice_assign", || {
            let (whole, mut value) = (Layout::contiguous(self.shape()), value.into());
            let part = whole.slice(slices.as_ref())?;
            // NumPy lets a value have more axes than the part, as long as they have size 1.
            if let Ok(Value::Tensor(tensor)) = &mut value.0 {
                let spare =
                    (0..tensor.rank().saturating_sub(part.rank())).take_while(|&axis| tensor.shape()[axis] == 1);
                *tensor = tensor.without_axes(&spare.collect::<Vec<_>>());
            }
            let value = Self::filled(&self.device, part.shape(), value, self.dtype())?;
            let pieces = [(self.view.clone(), whole), (value.view, part)];
            Ok(self.with_view(self.engine().assemble(&pieces, self.dtype(), self.shape())?))
        })
    }
}
