//! What most programs need, in one import. With it, a chain of ops takes one `?`.
//!
//! ```
//! use wgtensor::prelude::*;
//!
//! let gpu = Device::new()?;
//! let x = Tensor::arange(&gpu, 0..6, DType::F32).reshape([2, 3])?;
//! let y = x.matmul(x.t()).add(1).sqrt().floor().sum(keepdims(-1))?;
//! assert_eq!(y.slice(s![.., 0]).to_vec::<f32>()?, [5.0, 10.0]);
//! # Ok::<(), wgtensor::Error>(())
//! ```

use std::borrow::Borrow;
use std::ops::RangeInclusive;

#[cfg(feature = "ndarray")]
use ndarray::{Array, Dimension};

use crate::sync::BoxedFuture;
use crate::{
    AsTensor, Axes, Bins, Correction, Int, IntList, IntoTensor, IntoWeights, LeastSquares, Operand, Result, Shape,
    Unique,
};
#[doc(no_inline)]
pub use crate::{
    Attention, BinRule, Conv, ConvolveMode, CrossEntropy, DType, Device, Element, FftNorm, FftOptions, Interpolate,
    Interpolation, MatrixNorm, Pad, Params, Pool, QuantileMethod, Quantized, QuantizedFormat, Reduction, Rope, Side,
    Slice, Tensor, Triangle, assert_close, grad, grad_with, keepdims, math, params, s, value_and_grad,
};

// This defines `methods!`, from the signatures of `Tensor`'s.
include!(concat!(env!("OUT_DIR"), "/prelude.rs"));

/// Every method of [`Tensor`], on `Result<Tensor>`. This trait is sealed.
///
/// `result.op(..)` gives what `result?.op(..)` would, and an `Err` passes down the chain unchanged, so the error still
/// names the call that made the mistake. Like a tensor's methods, these only borrow.
///
/// ```
/// # use wgtensor::prelude::*;
/// # let gpu = Device::new()?;
/// let x = Tensor::ones(&gpu, [2, 3], DType::F32)?;
/// assert_eq!((&x * 2).add(1).sum(..).to_scalar::<f32>()?, 18.0);
///
/// let error = x.matmul(&x).relu().shape().unwrap_err();
/// assert!(error.to_string().starts_with("matmul: shapes [2, 3] and [2, 3]"));
/// # Ok::<(), wgtensor::Error>(())
/// ```
///
/// For `+` and the like, see [operators](Tensor#operators).
pub trait TensorResult: Borrow<Result<Tensor>> + sealed::Sealed {
    methods!();
}

// Borrowing also keeps `add` and its kin from being ambiguous beside those of `std::ops`, which take `self`.
impl TensorResult for Result<Tensor> {}

fn tensor(result: &(impl Borrow<Result<Tensor>> + ?Sized)) -> Result<&Tensor> {
    result.borrow().as_ref().map_err(Clone::clone)
}

mod sealed {
    pub trait Sealed {}

    impl Sealed for crate::Result<crate::Tensor> {}
}
