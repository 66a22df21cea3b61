//! Arithmetic.

use super::derivatives::{DIRECTION, UNCHANGED, magnitude, product, remainder, unchanged};
use super::{complex_functions, pow};
use crate::transform::grad::range::ratio;

elementwise! {
    /// # Arithmetic
    ///
    /// Operands broadcast, and are [promoted](#promotion) to one dtype. Ints wrap. Real results are exact, meaning
    /// correctly rounded, unless a bound in ULP is given.
    impl Tensor {
        /// `self + other`, for every dtype. On bool it is *or*.
        pub fn add(other) {
            dtypes: ALL => Same,
            gradient: UNCHANGED,
            numpy: "add",
            example: ([1, 2], "add(10)", i32: [11, 12]),
        }

        /// `self - other`, for ints, floats and complex.
        pub fn sub(other) {
            dtypes: NUMBERS => Same,
            gradient: Share(|p| if p.at == 0 { unchanged(p) } else { p.g.neg() }),
            numpy: "subtract",
            example: ([1_u8, 2], "sub(2)", u8: [255, 0]),
        }

        /// `self * other`, for every dtype. On bool it is *and*; complex is within 4 ULP.
        pub fn mul(other) {
            dtypes: ALL => Same,
            gradient: Share(product),
            numpy: "multiply",
            example: ([1, 2], "mul(0.5)", f32: [0.5, 1.0]),
        }

        /// `self / other`, float-valued or complex. Complex is within 8 ULP, and overflows only where the result does.
        pub fn div(other) {
            dtypes: FLOAT_VALUED_AND_COMPLEX => Same,
            gradient: Derivative(|p| if p.at == 0 { p.g.div(p.other) } else { ratio(p.g, p.y, p.x).neg() }),
            has_short_form: true,
            numpy: "divide true_divide",
            example: ([1, 3], "div(2)", f32: [0.5, 1.5]),
        }

        /// `-self`, for ints, floats and complex.
        pub fn neg() {
            dtypes: NUMBERS => Same,
            gradient: Share(|p| p.g.neg()),
            numpy: "negative",
            example: ([1, -2], "neg()", i32: [-1, 2]),
        }

        /// `self * self`, for ints, floats and complex (within 4 ULP).
        pub fn square() {
            dtypes: NUMBERS => Same,
            gradient: Derivative(|p| p.g.mul(p.x).mul(2)),
            numpy: "square",
            numpy_bools: AsInts,
            example: ([3, -4], "square()", i32: [9, 16]),
        }

        /// `1 / self`, float-valued or complex (within 8 ULP).
        pub fn recip() {
            dtypes: FLOAT_VALUED_AND_COMPLEX => Same,
            gradient: Derivative(|p| p.times_square(p.y).neg()),
            numpy: "reciprocal",
            example: ([2.0_f32, -0.0], "recip()", f32: [0.5, f32::NEG_INFINITY]),
        }

        /// The remainder with the sign of `divisor`, as Python's `%`, for ints and floats. An int by zero gives 0.
        pub fn remainder(divisor) {
            dtypes: INTS_AND_FLOATS => Same,
            gradient: Share(remainder),
            numpy: "remainder mod",
            numpy_bools: AsInts,
            example: ([7, -7], "remainder(3)", i32: [1, 2]),
        }

        /// The remainder with the sign of `self`, as Rust's `%`, for ints and floats. An int by zero gives 0.
        pub fn fmod(divisor) {
            dtypes: INTS_AND_FLOATS => Same,
            gradient: Share(remainder),
            numpy: "fmod",
            numpy_bools: AsInts,
            example: ([7, -7], "fmod(3)", i32: [1, -1]),
        }

        /// The quotient rounded down, as Python's `//`. An int by zero gives 0; a float is a whole number within 4 ULP.
        pub fn floor_div(divisor) {
            dtypes: INTS_AND_FLOATS => Same,
            gradient: Zero,
            numpy: "floor_divide",
            numpy_bools: AsInts,
            example: ([7, -7], "floor_div(2)", i32: [3, -4]),
        }

        /// `self` to the power `exponent`, for ints, floats (within 4 ULP, with C99's special cases) and complex.
        ///
        /// An int to a negative power gives 0, unless it is 1 or -1. A complex `a^b` is within 8 ULP of its magnitude
        /// times `1 + |b| (1 + |log a|)`. A scalar exponent of 2, 3, 0.5, -0.5, -1 or -2 costs only the products, root or
        /// reciprocal that it stands for.
        pub fn pow(exponent) {
            dtypes: NUMBERS => Same,
            gradient: Derivative(pow::derivative),
            composed: pow::power,
            numpy: "pow power",
            numpy_bools: AsInts,
            example: ([2, -3], "pow(3)", i32: [8, -27]),
        }

        /// `self * factor + addend`, for ints, floats and complex, within 4 ULP of the larger term.
        pub fn mul_add(factor, addend) {
            dtypes: NUMBERS => Same,
            gradient: Share(|p| if p.at == 2 { unchanged(p) } else { product(p) }),
            example: ([1, 2], "mul_add(10, 5)", i32: [15, 25]),
        }

        /// The magnitude, for ints (the lowest wraps), floats and complex, which gives its part's dtype within 4 ULP.
        pub fn abs() {
            dtypes: NUMBERS => Part,
            gradient: Share(magnitude),
            numpy: "abs absolute",
            numpy_bools: Kept,
            example: ([-1.5_f32, 2.0], "abs()", f32: [1.5, 2.0]),
        }

        /// -1, 0 or 1 for ints and floats, and `self / abs(self)` for complex numbers (within 8 ULP). NaN stays NaN.
        pub fn sign() {
            dtypes: NUMBERS => Same,
            gradient: DIRECTION,
            complex: complex_functions::sign,
            numpy: "sign",
            example: ([-5, 0, 7], "sign()", i32: [-1, 0, 1]),
        }

        /// The magnitude of `self` with the sign of `sign`, float-valued.
        pub fn copysign(sign) {
            dtypes: FLOAT_VALUED => Same,
            gradient: Share(|p| if p.at == 0 { p.g.mul(p.x.sign()).mul(p.y.sign()) } else { p.g.zeros_like() }),
            numpy: "copysign",
            example: ([1.0_f32, -2.0], "copysign(-0.0)", f32: [-1.0, -2.0]),
        }

        /// [`abs`](Self::abs) of real numbers, float-valued.
        pub fn fabs() {
            dtypes: FLOAT_VALUED => Same,
            gradient: Share(magnitude),
            formula: |x| x[0].abs(),
            numpy: "fabs",
            example: ([-2, 3], "fabs()", f32: [2.0, 3.0]),
        }

        /// [`pow`](Self::pow) in `f64`, or in `c128` if either operand is complex.
        pub fn float_power(exponent) {
            dtypes: FLOAT_VALUED_AND_COMPLEX => Same,
            gradient: Derivative(pow::derivative),
            composed: pow::in_f64,
            numpy: "float_power",
            example: ([2, 4], "float_power(-1)", f64: [0.5, 0.25]),
        }

        /// 0 below zero, `at_zero` there, and 1 above, float-valued. NaN stays NaN.
        pub fn heaviside(at_zero) {
            dtypes: FLOAT_VALUED => Same,
            gradient: Share(|p| if p.at == 0 { p.g.zeros_like() } else { p.other.eq(0).select(p.g, 0) }),
            formula: |x| x[0].eq(0).select(x[1], x[0].sign().relu()),
            numpy: "heaviside",
            example: ([-2, 0, 3], "heaviside(0.5)", f32: [0.0, 0.5, 1.0]),
        }
    }
}
