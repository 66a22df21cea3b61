//! Whether values are near each other.

use crate::DType;
use crate::dtype::Kind;
use crate::error::{Result, composed, ensure, named};
use crate::sync::BoxedFuture;
use crate::tensor::operand::Value;
use crate::tensor::promote::Operands;
use crate::tensor::{IntoTensor, Operand, Tensor};

/// # Closeness
impl Tensor {
    /// Whether `|self - other| <= atol + rtol * |other|`, for every dtype. NumPy's defaults are an `rtol` of `1e-5` and
    /// an `atol` of `1e-8`.
    ///
    /// An infinity is close only to itself, and NaN to nothing: for NumPy's `equal_nan`, or it with
    /// [`nan_eq`](Self::nan_eq). Where neither is a float or complex tensor, they are compared as `f64`.
    #[doc = example!([1.0_f32, 1.1], "is_close(1.001, 1e-2, 0.0)", bool: [true, false])]
    /// # Errors
    ///
    /// If they do not broadcast.
    #[doc(alias = "isclose")]
    pub fn is_close(&self, other: impl Into<Operand>, rtol: f64, atol: f64) -> Result<Self> {
        let operands = named("is_close", || Operands::new([self.into(), other.into()]))?;
        composed("is_close", || {
            let dtype = match &operands.values[1] {
                _ if self.dtype().kind() > Kind::Int => operands.promoted(0)?,
                Value::Tensor(other) if other.dtype().kind() > Kind::Int => other.dtype(),
                Value::Tensor(_) => DType::F64,
                Value::Scalar(other) => DType::F64.promote_scalar(other.kind(), DType::F64),
            };
            let wide = |at: usize| {
                let value = operands.values[at].clone().into();
                Self::filled(&self.device, &operands.shape, value, dtype)?.converted(dtype.computed_in())
            };
            let (a, b) = (wide(0)?, wide(1)?);
            let is_within = a.sub(&b)?.abs()?.le(b.abs()?.mul_add(rtol, atol))?;
            is_within.bitwise_and(b.is_finite())?.bitwise_or(a.eq(b))
        })
    }

    /// Whether the two have one shape, and [`is_close`](Self::is_close) holds for all their elements. It waits for the
    /// answer. In a test, [`assert_close!`](crate::assert_close) also shows where they differ.
    ///
    /// ```
    /// # use wgtensor::prelude::*;
    /// # let x = Tensor::ones(&Device::new()?, 3, DType::F32)?;
    /// assert!(x.all_close(&x + 1e-6, 1e-5, 0.0)? && !x.all_close(&x + 0.1, 1e-5, 0.0)?);
    /// assert!(x.all_close(x.unsqueeze(1), 1e-5, 0.0).is_err());
    /// # Ok::<(), wgtensor::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the shapes differ, even where they would broadcast; and as a [read](Self#reading).
    #[cfg(not(target_family = "wasm"))]
    pub fn all_close(&self, other: impl IntoTensor, rtol: f64, atol: f64) -> Result<bool> {
        let all = self.are_all_close("all_close", other.into_tensor()?, rtol, atol)?;
        named("all_close", || all.wait_for(Self::collect_scalar))
    }

    #[doc = twin!("all_close")]
    pub fn all_close_async(&self, other: impl IntoTensor, rtol: f64, atol: f64) -> BoxedFuture<Result<bool>> {
        let all = other.into_tensor().and_then(|other| self.are_all_close("all_close_async", other, rtol, atol));
        let read = all.map(|all| all.future_of(Self::collect_scalar));
        Box::pin(async { read?.await.map_err(|error| error.during("all_close_async")) })
    }

    fn are_all_close(&self, op: &'static str, other: Self, rtol: f64, atol: f64) -> Result<Self> {
        composed(op, || {
            let (shape, other_shape) = (self.shape(), other.shape());
            ensure!(shape == other_shape, Shape, "shapes {shape:?} and {other_shape:?} differ");
            self.is_close(&other, rtol, atol)?.all(..)
        })
    }

    /// What `assert_close!` has to say of two tensors, if anything.
    #[cfg(not(target_family = "wasm"))]
    #[doc(hidden)]
    pub fn difference(left: Result<Self>, right: Result<Self>, rtol: f64, atol: f64) -> Result<Option<String>> {
        let (left, right) = (left?, right?);
        if left.all_close(&right, rtol, atol)? {
            return Ok(None);
        }
        let is_far = left.is_close(&right, rtol, atol)?.logical_not()?;
        let (count, first) = (is_far.count_nonzero(..)?, is_far.argmax(..)?);
        let [a, b] = [&left, &right].map(|side| side.reshape(-1)?.take(&first, 0));
        let (len, a, b) = (left.len(), a?, b?);
        Ok(Some(format!(
            "{count} of {len} elements differ, first at {first}: {a} and {b}\n left: {left}\nright: {right}"
        )))
    }
}

/// Asserts that two tensors, or `Result`s of them, are [`all_close`](Tensor::all_close), by default with NumPy's `rtol` of
/// `1e-5` and `atol` of `1e-8`. Like `assert_eq!`, it only borrows them. It is for native targets.
///
/// ```
/// # use wgtensor::prelude::*;
/// # let x = Tensor::linspace(&Device::new()?, 1, 2, 5, DType::F32)?;
/// wgtensor::assert_close!(x.log().exp(), x);
/// wgtensor::assert_close!(x.cast(DType::BF16).sqrt(), x.sqrt(), rtol = 1e-2, atol = 0.0);
/// # Ok::<(), wgtensor::Error>(())
/// ```
///
/// # Panics
///
/// If they are not, with the first elements that differ; and if either is an error.
#[macro_export]
macro_rules! assert_close {
    ($left:expr, $right:expr $(, rtol = $rtol:expr)? $(, atol = $atol:expr)? $(,)?) => {{
        let (rtol, atol) = ([$($rtol,)? 1e-5][0], [$($atol,)? 1e-8][0]);
        let difference = $crate::Tensor::difference($crate::math!($left), $crate::math!($right), rtol, atol);
        if let Some(why) = difference.unwrap_or_else(|error| Some(error.to_string())) {
            panic!("`{}` is not close to `{}` (rtol {rtol:e}, atol {atol:e}): {why}", stringify!($left), stringify!($right));
        }
    }};
}
