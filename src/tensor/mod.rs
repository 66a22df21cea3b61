//! `Tensor` and its methods, a file for each family. They check shapes and dtypes, and leave the rest to the graph.

#[macro_use]
mod counted;
#[macro_use]
mod example;

mod attention;
#[cfg(feature = "wgpu-31")]
mod buffer;
mod cast;
mod centre;
mod contraction;
mod conv;
mod create;
#[cfg(feature = "custom-op")]
mod custom;
mod differences;
#[cfg(not(target_family = "wasm"))]
mod display;
mod elementwise;
mod epilogue;
mod extend;
mod fft;
mod gradient;
mod grid;
mod histogram;
mod index;
mod interpolate;
mod join;
mod layers;
mod lazy;
mod linalg;
mod linear;
mod loss;
mod masks;
mod matmul;
mod mistakes;
mod nan;
mod operand;
mod operators;
mod outer;
mod parts;
mod pool;
mod promote;
mod quantile;
mod quantized;
mod random;
mod read;
mod reduce;
mod resample;
mod rope;
mod scatter;
mod search;
mod selection;
mod sort;
mod standard;
mod view;

use std::fmt;

pub use attention::Attention;
pub use conv::Conv;
#[cfg(feature = "custom-op")]
pub use custom::{CustomOp, OperandList};
pub use extend::Pad;
pub use fft::{FftNorm, FftOptions};
pub use gradient::{Pullback, grad, value_and_grad, vjp};
pub use histogram::Bins;
pub use interpolate::{Interpolate, Interpolation};
pub use linalg::{LeastSquares, MatrixNorm};
pub use linear::Weights;
pub use loss::{CrossEntropy, Reduction};
pub use operand::Operand;
pub use pool::Pool;
pub use quantized::{Quantized, QuantizedFormat};
pub use random::Rng;
pub use rope::Rope;
pub use search::Side;
pub use selection::Unique;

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
/// Rust's orphan rule allows no operator without a tensor on one side, nor a message of ours for it. Use the method,
/// which the [prelude](crate::prelude) gives to a `Result`, or put a `?` after one side:
///
/// | The compiler refuses | Write |
/// |---|---|
/// | `&x * 2.0 + 1.0` | `(&x * 2.0).add(1.0)` |
/// | `1.0 - x.exp()` | `1.0 - x.exp()?` |
/// | `&a * &b + &c * &d` | `(&a * &b).add(&c * &d)` |
/// | `-x.exp()` | `x.exp().neg()` |
/// | `x > 0`, `x == y` | `x.gt(0)`, `x.eq(&y)`: those operators have to give a `bool` |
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
pub struct Tensor {
    device: Device,
    view: View,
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

    fn engine(&self) -> &Engine {
        self.device.engine()
    }

    fn layout(&self) -> &Layout {
        &self.view.layout
    }

    /// The `results` of `routine` on this tensor and `others`.
    fn apply<'t, const N: usize>(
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
    fn with_view(&self, view: View) -> Self {
        Self { device: self.device.clone(), view }
    }

    /// Another view of the same elements.
    fn with_layout(&self, layout: Layout) -> Self {
        self.with_view(self.view.with_layout(layout))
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
