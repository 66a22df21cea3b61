//! Putting tensors together.

use crate::error::{Result, ensure, error, named};
use crate::layout::{Int, Layout, PerAxis, resolve_axis, too_many_elements};
use crate::plan::Assemble;
use crate::tensor::Tensor;
use crate::tensor::argument::{AsTensor, listed};

/// # Joining
impl Tensor {
    /// The tensors one after another along `axis`, in their promoted dtype.
    ///
    /// ```
    /// # use wgtensor::prelude::*;
    /// # let gpu = Device::new()?;
    /// let x = Tensor::from_slice(&gpu, &[1, 2], [2])?;
    /// assert_eq!(Tensor::concat(&[&x, &x.neg()?], 0).to_vec::<i32>()?, [1, 2, -1, -2]);
    /// # Ok::<(), wgtensor::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If there are no tensors, their shapes differ along another axis, or their dtypes have no common one.
    pub fn concat(tensors: &[impl AsTensor], axis: impl Int) -> Result<Self> {
        let tensors = listed(tensors)?;
        named("concat", || Self::joined("concat", &tensors, axis.widen()))
    }

    /// The tensors one after another along a new axis, which is axis `axis` of the result, in their promoted dtype.
    ///
    /// ```
    /// # use wgtensor::prelude::*;
    /// # let gpu = Device::new()?;
    /// let x = Tensor::from_slice(&gpu, &[1, 2], [2])?;
    /// assert_eq!(Tensor::stack(&[x.square(), x.neg()], -1).to_vec::<i32>()?, [1, -1, 4, -2]);
    /// # Ok::<(), wgtensor::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If there are no tensors, their shapes differ, or their dtypes have no common one.
    pub fn stack(tensors: &[impl AsTensor], axis: impl Int) -> Result<Self> {
        let tensors = listed(tensors)?;
        named("stack", || Self::stacked(&tensors, axis.widen()))
    }

    fn stacked(tensors: &[&Self], axis: i128) -> Result<Self> {
        let Some(first) = tensors.first() else { return Self::joined("stack", tensors, axis) };
        for pair in tensors.windows(2) {
            let (a, b) = (pair[0].shape(), pair[1].shape());
            ensure!(a == b, Shape, "shapes {a:?} and {b:?} differ");
        }
        let place = resolve_axis(axis, first.rank() + 1, first.shape())?;
        let layers = tensors.iter().map(|tensor| tensor.with_new_axis(place)).collect::<Result<Vec<_>>>()?;
        Self::joined("stack", &Vec::from_iter(&layers), axis)
    }

    fn joined(name: &'static str, tensors: &[&Self], axis: i128) -> Result<Self> {
        let first = tensors.first().ok_or_else(|| error!(Value, "there has to be at least one tensor"))?;
        let axis = resolve_axis(axis, first.rank(), first.shape())?;
        let (mut dtype, mut shape) = (first.dtype(), PerAxis::from_slice(first.shape()));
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
        first.engine().capabilities.stored_bytes(dtype, &shape)?;
        let (whole, mut parts, mut start) = (Layout::contiguous(&shape), Vec::new(), 0);
        for tensor in tensors {
            parts.push(whole.narrow(axis, start, tensor.shape()[axis], 1));
            start += tensor.shape()[axis];
        }
        let pieces = tensors.iter().map(|tensor| tensor.converted(dtype)).collect::<Result<Vec<_>>>()?;
        let [joined] = pieces[0].apply(Assemble { name, has_base: false, parts }, &pieces[1..], [(dtype, &shape)])?;
        Ok(joined)
    }
}
