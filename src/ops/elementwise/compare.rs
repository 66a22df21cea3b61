//! Comparisons, tests and choices.

use std::sync::Arc;

use super::derivatives::{clamped, extreme};
use crate::dtype::Kind;
use crate::error::{Result, composed, ensure};
use crate::op::Op;
use crate::tensor::operand::Value;
use crate::tensor::promote::Operands;

elementwise! {
    /// # Comparisons and choices
    ///
    /// These accept every dtype unless they say otherwise. Complex numbers are ordered by their real part, then their
    /// imaginary part, and are NaN if either is. A scalar that is compared is first rounded to the tensor's dtype.
    /// Ints are compared exactly, also `u64` with a signed one.
    impl Tensor {
        /// `self == other`, as bool.
        pub fn eq(other) {
            dtypes: ALL => Comparison,
            gradient: Zero,
            composed: compared,
            numpy: "equal",
            example: ([1, 2], "eq(2)", bool: [false, true]),
        }

        /// `self != other`, as bool. NaN differs from everything.
        pub fn ne(other) {
            dtypes: ALL => Comparison,
            gradient: Zero,
            composed: compared,
            numpy: "not_equal",
            example: ([1.0_f32, f32::NAN], "ne(&x)", bool: [false, true]),
        }

        /// `self < other`, as bool.
        pub fn lt(other) {
            dtypes: ALL => Comparison,
            gradient: Zero,
            composed: compared,
            numpy: "less",
            example: ([1, 2], "lt(2)", bool: [true, false]),
        }

        /// `self <= other`, as bool.
        pub fn le(other) {
            dtypes: ALL => Comparison,
            gradient: Zero,
            composed: compared,
            numpy: "less_equal",
            example: ([2, 3], "le(2)", bool: [true, false]),
        }

        /// `self > other`, as bool.
        pub fn gt(other) {
            dtypes: ALL => Comparison,
            gradient: Zero,
            composed: compared,
            numpy: "greater",
            example: ([2, 3], "gt(2)", bool: [false, true]),
        }

        /// `self >= other`, as bool.
        pub fn ge(other) {
            dtypes: ALL => Comparison,
            gradient: Zero,
            composed: compared,
            numpy: "greater_equal",
            example: ([1, 2], "ge(2)", bool: [false, true]),
        }

        /// `self == other`, except that NaN equals NaN.
        pub fn nan_eq(other) {
            dtypes: ALL => Comparison,
            gradient: Zero,
            composed: compared,
            example: ([1.0_f32, f32::NAN], "nan_eq(f32::NAN)", bool: [false, true]),
        }

        /// Whether both are nonzero.
        pub fn logical_and(other) {
            dtypes: ALL => Bool,
            gradient: Zero,
            numpy: "logical_and",
            example: ([0, 2], "logical_and(true)", bool: [false, true]),
        }

        /// Whether either is nonzero.
        pub fn logical_or(other) {
            dtypes: ALL => Bool,
            gradient: Zero,
            numpy: "logical_or",
            example: ([0, 2], "logical_or(false)", bool: [false, true]),
        }

        /// Whether exactly one is nonzero.
        pub fn logical_xor(other) {
            dtypes: ALL => Bool,
            gradient: Zero,
            numpy: "logical_xor",
            example: ([0, 2], "logical_xor(true)", bool: [true, false]),
        }

        /// Whether it is zero.
        pub fn logical_not() {
            dtypes: ALL => Bool,
            gradient: Zero,
            numpy: "logical_not",
            example: ([0, 2], "logical_not()", bool: [true, false]),
        }

        /// Whether it is NaN.
        pub fn is_nan() {
            dtypes: ALL => Bool,
            gradient: Zero,
            numpy: "isnan",
            example: ([1.0_f32, f32::NAN], "is_nan()", bool: [false, true]),
        }

        /// Whether it, or a part of it, is infinite.
        pub fn is_inf() {
            dtypes: ALL => Bool,
            gradient: Zero,
            numpy: "isinf",
            example: ([f32::INFINITY, f32::NAN], "is_inf()", bool: [true, false]),
        }

        /// Whether it is neither infinite nor NaN.
        pub fn is_finite() {
            dtypes: ALL => Bool,
            gradient: Zero,
            numpy: "isfinite",
            example: ([1.0_f32, f32::NAN], "is_finite()", bool: [true, false]),
        }

        /// Whether the sign bit is set, float-valued.
        pub fn signbit() {
            dtypes: FLOAT_VALUED => Bool,
            gradient: Zero,
            numpy: "signbit",
            example: ([-0.0_f32, 0.0], "signbit()", bool: [true, false]),
        }

        /// The larger of the two. NaN wins.
        pub fn maximum(other) {
            dtypes: ALL => Same,
            gradient: Share(extreme),
            numpy: "maximum",
            example: ([1, 5], "maximum(3)", i32: [3, 5]),
        }

        /// The smaller of the two. NaN wins.
        pub fn minimum(other) {
            dtypes: ALL => Same,
            gradient: Share(extreme),
            numpy: "minimum",
            example: ([1, 5], "minimum(3)", i32: [1, 3]),
        }

        /// The larger of the two. NaN loses.
        pub fn fmax(other) {
            dtypes: ALL => Same,
            gradient: Share(extreme),
            numpy: "fmax",
            example: ([f32::NAN, 5.0], "fmax(3)", f32: [3.0, 5.0]),
        }

        /// The smaller of the two. NaN loses.
        pub fn fmin(other) {
            dtypes: ALL => Same,
            gradient: Share(extreme),
            numpy: "fmin",
            example: ([f32::NAN, 1.0], "fmin(3)", f32: [3.0, 1.0]),
        }

        /// `self.maximum(low).minimum(high)`.
        pub fn clamp(low, high) {
            dtypes: ALL => Same,
            gradient: Share(clamped),
            numpy: "clip",
            example: ([-5, 2, 9], "clamp(0, 6)", i32: [0, 2, 6]),
        }

        /// `if_true` where this bool tensor is true, else `if_false`. The two are promoted to one dtype.
        ///
        /// Two scalars give `f32` or `c64`, but keep all their digits for an elementwise op with an `f64` or `c128`.
        pub fn select(if_true, if_false) {
            dtypes: ALL => Choice,
            gradient: Share(|p| if p.at == 1 { p.other.select(p.g, 0) } else { p.other.select(0, p.g) }),
            composed: chosen,
            numpy: "where",
            example: ([-1.0_f32, 2.0], "gt(0).select(&x, 0.0)", f32: [0.0, 2.0]),
        }
    }
}

/// No dtype holds both a `u64` and a signed int. But a negative int compares with any `u64` as 0 does with 1.
fn compared(op: &'static Op, operands: Operands) -> Result<Tensor> {
    let [Value::Tensor(a), Value::Tensor(b)] = &operands.values[..] else { return operands.apply(op) };
    let signed = match (a.dtype(), b.dtype()) {
        (DType::U64, other) if other.is_signed_int() => b,
        (other, DType::U64) if other.is_signed_int() => a,
        _ => return operands.apply(op),
    };
    let is_negative = signed.lt(0)?;
    let unsigned = |x: &Tensor| is_negative.select(u8::from(x.dtype() == DType::U64), x.converted(DType::U64)).into();
    Operands::new([unsigned(a), unsigned(b)])?.apply(op)
}

fn chosen(op: &'static Op, operands: Operands) -> Result<Tensor> {
    let [Value::Tensor(condition), if_true, if_false] = &operands.values[..] else { return operands.apply(op) };
    ensure!(condition.dtype() == DType::Bool, DType, "the condition has to be bool, not {}", condition.dtype());
    let dtype = operands.promoted(1)?;
    let is_rounded = |value: &Value| match value {
        Value::Scalar(scalar) => Some(!scalar.fits_f32()),
        Value::Tensor(tensor) => tensor.unrounded.as_ref().map(|_| true),
    };
    let unrounded = match (is_rounded(if_true), is_rounded(if_false)) {
        (Some(a), Some(b)) if dtype.part() == DType::F32 && (a || b) => {
            let wide = if dtype.kind() == Kind::Complex { DType::C128 } else { DType::F64 };
            let first = match if_true {
                Value::Tensor(tensor) => tensor.converted(wide),
                scalar => Tensor::filled(&operands.device, &[], scalar.clone().into(), wide),
            };
            Some(Arc::new(composed("select", || condition.select(first, if_false.clone()))?))
        }
        _ => None,
    };
    Ok(Tensor { unrounded, ..operands.apply(op)? })
}
