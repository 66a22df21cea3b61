//! Arithmetic whose steps stay in range wherever its result does.

use crate::dtype::Kind;
use crate::error::Result;
use crate::prelude::*;

pub fn smallest_normal(dtype: DType) -> f64 {
    if dtype.part() == DType::F64 { f64::MIN_POSITIVE } else { f32::MIN_POSITIVE.into() }
}

/// A magnitude, within a factor of 2, as a constant.
pub fn size(x: &Tensor) -> Result<Tensor> {
    let x = x.stop_gradient()?;
    if x.dtype().kind() == Kind::Complex { x.real().abs().maximum(x.imag().abs()) } else { x.abs() }
}

pub fn is_normal(x: &Tensor) -> Result<Tensor> {
    size(x).ge(smallest_normal(x.dtype())).bitwise_and(x.is_finite())
}

/// The logarithm to base 2 of a magnitude, as a constant in `f32`.
pub fn log_size(x: &Tensor) -> Result<Tensor> {
    x.stop_gradient().abs().log2().cast(DType::F32)
}

/// `a * b / c`. The product comes first only if it lies between its factors.
pub fn ratio(a: &Tensor, b: &Tensor, c: &Tensor) -> Result<Tensor> {
    let is_between = size(a).gt(1).ne(size(b).gt(1))?;
    a.mul(is_between.select(b, 1)).div(c).mul(is_between.select(1, b))
}

/// `x` times 2 to the whole `exponents`, which are `f32`. Three steps lead from any number to any other.
pub fn times_power(x: &Tensor, exponents: &Tensor) -> Result<Tensor> {
    let part = x.dtype().part();
    let (bits, digits, bias) = if part == DType::F64 { (DType::U64, 52, 1023) } else { (DType::U32, 23, 127) };
    let power =
        |exponents: Result<Tensor>| exponents.add(bias).cast(DType::U32).cast(bits).shift_left(digits).bitcast(part);
    let exponents = exponents.clamp(-3 * (bias - 2), 3 * (bias - 2))?;
    let third = exponents.mul(1.0 / 3.0).round()?;
    let (rest, step) = (power(third.mul_add(-2, exponents))?, power(Ok(third))?);
    x.mul(&step).mul(&step).mul(rest)
}
