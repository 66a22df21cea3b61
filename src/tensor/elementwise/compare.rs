//! Comparisons, tests and choices.

use crate::error::{Result, ensure, named};
use crate::tensor::promote::Operands;
use crate::{DType, Operand, Tensor, op};

methods! {
    /// # Comparisons and choices
    ///
    /// These accept every dtype unless they say otherwise. Complex numbers are ordered by their real part, then their
    /// imaginary part, and are NaN if either is. A scalar that is compared is first rounded to the tensor's dtype.
    impl Tensor {
        /// `self == other`, as bool.
        fn eq(other) { [1, 2], "eq(2)", bool: [false, true] }
        /// `self != other`, as bool. NaN differs from everything.
        fn ne(other) { [1.0_f32, f32::NAN], "ne(&x)", bool: [false, true] }
        /// `self < other`, as bool.
        fn lt(other) { [1, 2], "lt(2)", bool: [true, false] }
        /// `self <= other`, as bool.
        fn le(other) { [2, 3], "le(2)", bool: [true, false] }
        /// `self > other`, as bool.
        fn gt(other) { [2, 3], "gt(2)", bool: [false, true] }
        /// `self >= other`, as bool.
        fn ge(other) { [1, 2], "ge(2)", bool: [false, true] }
        /// `self == other`, except that NaN equals NaN.
        fn nan_eq(other) { [1.0_f32, f32::NAN], "nan_eq(f32::NAN)", bool: [false, true] }
        /// Whether both are nonzero.
        fn logical_and(other) { [0, 2], "logical_and(true)", bool: [false, true] }
        /// Whether either is nonzero.
        fn logical_or(other) { [0, 2], "logical_or(false)", bool: [false, true] }
        /// Whether exactly one is nonzero.
        fn logical_xor(other) { [0, 2], "logical_xor(true)", bool: [true, false] }
        /// Whether it is zero.
        fn logical_not() { [0, 2], "logical_not()", bool: [true, false] }
        /// Whether it is NaN.
        fn is_nan() { [1.0_f32, f32::NAN], "is_nan()", bool: [false, true] }
        /// Whether it, or a part of it, is infinite.
        fn is_inf() { [f32::INFINITY, f32::NAN], "is_inf()", bool: [true, false] }
        /// Whether it is neither infinite nor NaN.
        fn is_finite() { [1.0_f32, f32::NAN], "is_finite()", bool: [true, false] }
        /// Whether the sign bit is set, float-valued.
        fn signbit() { [-0.0_f32, 0.0], "signbit()", bool: [true, false] }
        /// The larger of the two. NaN wins.
        fn maximum(other) { [1, 5], "maximum(3)", i32: [3, 5] }
        /// The smaller of the two. NaN wins.
        fn minimum(other) { [1, 5], "minimum(3)", i32: [1, 3] }
        /// The larger of the two. NaN loses.
        fn fmax(other) { [f32::NAN, 5.0], "fmax(3)", f32: [3.0, 5.0] }
        /// The smaller of the two. NaN loses.
        fn fmin(other) { [f32::NAN, 1.0], "fmin(3)", f32: [3.0, 1.0] }
        /// `self.maximum(low).minimum(high)`, for ints and floats.
        fn clamp(low, high) { [-5, 2, 9], "clamp(0, 6)", i32: [0, 2, 6] }
    }
}

impl Tensor {
    /// `if_true` where this bool tensor is true, else `if_false`. The two are promoted to one dtype.
    #[doc = example!([-1.0_f32, 2.0], "gt(0).select(&x, 0.0)", f32: [0.0, 2.0])]
    /// # Errors
    ///
    /// If this tensor is not bool, or the three do not broadcast.
    pub fn select(&self, if_true: impl Into<Operand>, if_false: impl Into<Operand>) -> Result<Self> {
        named("select", || {
            ensure!(self.dtype() == DType::Bool, DType, "the condition has to be bool, not {}", self.dtype());
            Operands::new([self.into(), if_true.into(), if_false.into()])?.apply(op::select, 1)
        })
    }
}
