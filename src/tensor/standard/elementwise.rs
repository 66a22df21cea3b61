//! Elementwise ops with the standard's special values, or for more dtypes.

use crate::dtype::Kind;
use crate::error::{Result, composed, ensure, named};
use crate::prelude::*;
use crate::tensor::Operand;
use crate::tensor::operand::Value;
use crate::tensor::promote::Operands;

/// # The array API standard's forms
///
/// These have the error bounds of the ops that they name.
impl Tensor {
    /// [`floor_div`](Self::floor_div), except that with an infinite operand it is the plain quotient, as the array API
    /// standard prefers. So infinity over 2 is not NaN, and 1 over minus infinity is not -1.
    #[doc = example!([f32::INFINITY, -7.0], "floor_divide(2)", f32: [f32::INFINITY, -4.0])]
    /// # Errors
    ///
    /// As `floor_div`.
    pub fn floor_divide(&self, divisor: impl Into<Operand>) -> Result<Self> {
        let operands = named("floor_divide", || Operands::new([self.into(), divisor.into()]))?;
        composed("floor_divide", || {
            let (dtype, operand) = (operands.promoted(0)?, |at: usize| Operand(Ok(operands.values[at].clone())));
            if !dtype.is_float() {
                return self.floor_div(operand(1));
            }
            let wide = |at: usize| {
                let held_as = if let Value::Scalar(_) = operands.values[at] { dtype.computed_in() } else { dtype };
                Self::filled(&self.device, &operands.shape, operand(at), held_as)?.converted(dtype.computed_in())
            };
            // Beside an infinity, a finite number might as well be a zero of its sign, and on those the two agree.
            let beside = |own: &Self, other: &Self| other.is_inf().select(own.mul(0), own);
            let (a, b) = (wide(0)?, wide(1)?);
            beside(&a, &b).floor_div(beside(&b, &a)).cast(dtype)
        })
    }

    /// [`sign`](Self::sign) with a positive zero for either zero, or for complex numbers
    /// [`complex_sign`](Self::complex_sign).
    #[doc = example!([-2.0_f32, -0.0], "standard_sign().signbit()", bool: [true, false])]
    /// # Errors
    ///
    /// If the tensor is bool; and [as any op](Self#errors).
    pub fn standard_sign(&self) -> Result<Self> {
        composed("standard_sign", || match self.dtype().kind() {
            Kind::Complex => self.complex_sign(),
            Kind::Float => self.sign().add(0),
            Kind::Bool | Kind::Int => self.sign(),
        })
    }

    /// [`clamp`](Self::clamp) for every dtype, in the order that [`maximum`](Self::maximum) has.
    #[doc = example!([false, true], "clip(true, true)", bool: [true, true])]
    /// # Errors
    ///
    /// If the operands have no common dtype, or do not broadcast.
    pub fn clip(&self, low: impl Into<Operand>, high: impl Into<Operand>) -> Result<Self> {
        let (low, high) = (low.into(), high.into());
        let dtype = named("clip", || Operands::new([self.into(), low.clone(), high.clone()])?.promoted(0))?;
        composed("clip", || match dtype.kind() {
            Kind::Int | Kind::Float => self.clamp(low, high),
            Kind::Bool | Kind::Complex => self.cast(dtype).maximum(low).minimum(high),
        })
    }

    /// [`is_close`](Self::is_close), except that NaN is close to NaN: NumPy's `equal_nan`.
    #[doc = example!([1.0_f32, f32::NAN], "nan_close(x.add(0.001), 1e-2, 0.0)", bool: [true, true])]
    /// # Errors
    ///
    /// If they do not broadcast.
    pub fn nan_close(&self, other: impl Into<Operand>, rtol: f64, atol: f64) -> Result<Self> {
        let other = other.into();
        other.check("nan_close")?;
        composed("nan_close", || {
            let is_close = self.is_close(other.clone(), rtol, atol)?;
            if self.dtype().kind() > Kind::Int { is_close.bitwise_or(self.nan_eq(other)) } else { Ok(is_close) }
        })
    }

    /// An `i8` that is -1, 0 or 1 as this int is less than, equal to or greater than `other`. It takes ints of any two
    /// dtypes, also `u64` with a signed one, which have no common dtype for [`lt`](Self::lt) and the like.
    #[doc = example!([-1_i64, 5], "compare_ints(&x.cast(DType::U64)?)", i8: [-1, 0])]
    /// # Errors
    ///
    /// If either is not of ints, or they do not broadcast.
    pub fn compare_ints(&self, other: &Self) -> Result<Self> {
        composed("compare_ints", || {
            let (own, others) = (self.dtype(), other.dtype());
            ensure!(
                own.kind() == Kind::Int && others.kind() == Kind::Int,
                DType,
                "{own} and {others} are not both ints"
            );
            let order = |a: &Self, b: &Self| a.gt(b).cast(DType::I8).sub(a.lt(b));
            if own.promote(others).is_ok() {
                return order(self, other);
            }
            let as_unsigned = order(&self.cast(DType::U64)?, &other.cast(DType::U64)?);
            let (signed, if_negative) = if own.is_signed_int() { (self, -1) } else { (other, 1) };
            signed.lt(0).select(if_negative, as_unsigned)
        })
    }
}
