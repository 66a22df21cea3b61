//! `Tensor`: the type, its operands and operators, and reading it. Its ops are in `ops` and `nn`.

#[macro_use]
mod example;
#[macro_use]
mod operators;

pub(crate) mod argument;
#[cfg(feature = "wgpu-31")]
mod buffer;
pub(crate) mod data_dependent;
#[cfg(any(not(target_family = "wasm"), feature = "unstable-binding"))]
mod display;
pub mod formula;
mod lazy;
mod mistakes;
pub(crate) mod operand;
pub(crate) mod params;
pub(crate) mod promote;
mod read;
mod transfer;
mod unrounded;

use std::fmt;
use std::sync::Arc;

pub use argument::{AsTensor, IntoTensor, OptionalTensor};
pub use operand::Operand;
pub use params::{Params, Visitor};

use crate::error::{Result, error};
use crate::graph::{Engine, View};
use crate::layout::Layout;
use crate::plan::Routine;
use crate::{DType, Device};

/// An immutable array on a [`Device`], with a run-time dtype and shape. Cloning is cheap.
///
/// Every op is lazy. When a value is read or [`eval`](Self::eval) is called, all the work beneath it is planned together,
/// and fused into as few kernels as will hold it. Fusion never changes a result.
///
/// ```
/// use wgtensor::prelude::*;
/// use wgtensor::half;
///
/// let gpu = Device::new()?;
/// let x = Tensor::from_slice(&gpu, &[1.0_f32, 2.0, 3.0, 4.0], [2, 2])?;
/// let bias = Tensor::from_slice(&gpu, &[-2.0_f32, 0.5], [2])?;
/// let y = (&x + &bias).relu().cast(DType::F16)?; // nothing has run yet
/// assert_eq!(y.to_vec::<half::f16>()?, [0.0, 2.5, 1.0, 4.5].map(half::f16::from_f32)); // one kernel
/// # Ok::<(), wgtensor::Error>(())
/// ```
///
/// # Promotion
///
/// An op casts its operands to one dtype: tensors from left to right, then [scalars](Operand).
///
/// | Operands | Dtype | Examples |
/// |---|---|---|
/// | of two kinds: bool < int < float < complex | that of the higher kind | `i64` with `f16` is `f16`; but `f64` with `c64` is `c128` |
/// | of one kind | the smallest that holds both | `u8` with `i8` is `i16`, `f16` with `bf16` is `f32`; `u64` with a signed int is an error |
/// | a scalar of no higher kind | the tensor's | `u8` with `2` is `u8`, and with `256` an error |
/// | a scalar of a higher kind | `i64`, `f32` or `c64` | `u8` with `0.5` is `f32`; but `f64` with a complex scalar is `c128` |
///
/// An op that is called *float-valued* computes bool and ints as `f32`. Floats narrower than `f32` are computed as
/// `f32`, and rounded to their dtype after each op. An error bound is in ULP (units in the last place) of the type
/// computed in.
///
/// On a device whose [`default_float`](crate::DeviceBuilder::default_float) is `f64`, bool, ints and bare scalars get
/// `f64` and `c128` wherever these docs give them `f32` and `c64`.
///
/// Arithmetic may treat subnormals of `f32`, `bf16`, `c64` and hardware `f64` as zero, as GPUs do. Casts, comparisons,
/// selection and sign changes keep them.
///
/// # Errors
///
/// Beside the errors that it lists, any op refuses tensors of two devices, an int scalar that does not fit, and a
/// result past the limits in rank or size. One that queues work also fails if the device is out of memory or lost.
///
/// # Operators
///
/// `+ - * / % & | ^ << >>`, unary `-` and `!` stand for the methods, and return a [`Result`] as those do. `/` is
/// [`div`](Self::div) and `%` is [`remainder`](Self::remainder). A tensor takes any [`Operand`] on its right, and on
/// its left a `Result<Tensor>`, an `i64` or an `f64`. So `(&a * &b + &c)?` needs one `?`.
///
/// Rust's orphan rule allows no operator without a tensor on one side, as in `&x * 2.0 + 1.0` or `(a - b) / (c - d)`. Write
/// such a formula in [`math!`](crate::math), where every operator works. `>` and `==` have to give a `bool`, so write
/// `x.gt(0)` and `x.eq(&y)`.
///
/// `+=`, `x[0]` and another type of number on the left do not exist either. For those the compiler says what to write:
///
/// ```compile_fail,E0277
/// # fn halved(x: &wgtensor::Tensor) -> wgtensor::Result<wgtensor::Tensor> {
/// 0.5_f32 * x // write `as i64` or `as f64` after the number, or put the tensor on the left
/// # }
/// ```
///
/// With `std::ops::Add` in scope, `x.add(..)` on an owned tensor or `Result` is that trait's method: it moves `x`, and
/// on a `Result` takes only a tensor. The same goes for `sub`, `mul` and `div`, and for `neg` on a tensor. Write
/// `x?.add(..)` or `&x + ..` there.
#[derive(Clone)]
#[must_use = "a tensor never changes, so an op's result is all that it does; bind it to a name, or to `_`"]
pub struct Tensor {
    pub(crate) device: Device,
    pub(crate) view: View,
    /// For a choice between scalars that `f32` rounds, the same choice in `f64`.
    pub(crate) unrounded: Option<Arc<Tensor>>,
}

/// # Inspection
///
/// ```
/// # use wgtensor::{DType, Device, Tensor};
/// # let gpu = Device::new()?;
/// let x = Tensor::zeros(&gpu, [2, 3], DType::U8)?;
/// assert_eq!((x.shape(), x.rank(), x.len(), x.is_empty()), (&[2, 3][..], 2, 6, false));
/// assert_eq!((x.dtype(), x.device()), (DType::U8, &gpu));
/// let [rows, cols] = x.dims()?;
/// assert_eq!(rows * cols, 6);
/// # Ok::<(), wgtensor::Error>(())
/// ```
impl Tensor {
    /// The size of each axis.
    pub fn shape(&self) -> &[usize] {
        self.view.layout.shape()
    }

    /// The shape as an array, to take apart with a pattern.
    ///
    /// # Errors
    ///
    /// If the rank is not `N`.
    pub fn dims<const N: usize>(&self) -> Result<[usize; N]> {
        let shape = self.shape();
        shape.try_into().map_err(|_| error!(Shape, "shape {shape:?} does not have rank {N}").during("dims"))
    }

    /// The type of its elements.
    pub fn dtype(&self) -> DType {
        self.view.node.dtype
    }

    /// The number of axes.
    pub fn rank(&self) -> usize {
        self.shape().len()
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.view.layout.len()
    }

    /// Whether an axis has size 0.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The device that it lives on.
    pub fn device(&self) -> &Device {
        &self.device
    }

    pub(crate) fn engine(&self) -> &Engine {
        self.device.engine()
    }

    pub(crate) fn layout(&self) -> &Layout {
        &self.view.layout
    }

    /// The `results` of `routine` on this tensor and `others`.
    pub(crate) fn apply<'t, const N: usize>(
        &'t self,
        routine: impl Routine + 'static,
        others: impl IntoIterator<Item = &'t Self> + Clone,
        results: [(DType, &[usize]); N],
    ) -> Result<[Self; N]> {
        others.clone().into_iter().try_for_each(|other| self.device.check_same(&other.device))?;
        let operands = [self].into_iter().chain(others).map(|tensor| &tensor.view);
        Ok(self.engine().call(routine, operands, results)?.map(|view| self.with_view(view)))
    }

    /// A tensor on the same device.
    pub(crate) fn with_view(&self, view: View) -> Self {
        Self::on(&self.device, view)
    }
}

/// Shows the dtype and shape, and never touches the GPU.
impl fmt::Debug for Tensor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Tensor({} {:?})", self.dtype(), self.shape())
    }
}

/// Shows the dtype and shape, since reading the values would block.
#[cfg(target_family = "wasm")]
impl fmt::Display for Tensor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}
