//! Roots, exponentials and logarithms.

use std::f64::consts::{FRAC_2_SQRT_PI, LN_2, LOG2_E, LOG10_E};

use super::complex_functions;

elementwise! {
    /// # Elementary functions
    ///
    /// These are float-valued: bool and ints are computed as `f32`. Each is within 4 ULP over its whole range, and
    /// NaN, infinities and the sign of zero follow C99.
    ///
    /// Those of one operand take complex numbers too, unless they say otherwise. Each part is then within 8 ULP of the
    /// result's magnitude (for `log`, `log2` and `log10`, of at least 1). A zero's sign picks the side of a branch cut, and
    /// infinities and NaN give what the array API standard lists.
    impl Tensor {
        /// The square root, correctly rounded.
        pub fn sqrt() {
            dtypes: FLOAT_VALUED_AND_COMPLEX => Same,
            gradient: Derivative(|p| p.g.div(p.y).mul(0.5)),
            has_short_form: true,
            numpy: "sqrt",
            example: ([4, 9], "sqrt()", f32: [2.0, 3.0]),
        }

        /// `1 / sqrt(self)`, of real numbers.
        pub fn rsqrt() {
            dtypes: FLOAT_VALUED => Same,
            gradient: Derivative(|p| p.g.mul(p.y).mul(-0.5).div(p.x)),
            example: ([4, 2], "rsqrt()", about [0.5, 0.7071]),
        }

        /// The real cube root, which is exact for a perfect cube.
        pub fn cbrt() {
            dtypes: FLOAT_VALUED => Same,
            gradient: Derivative(|p| p.g.div(p.y.square().mul(3))),
            module: cbrt,
            numpy: "cbrt",
            example: ([-8, 27], "cbrt()", f32: [-2.0, 3.0]),
        }

        /// e to the power `self`.
        pub fn exp() {
            dtypes: FLOAT_VALUED_AND_COMPLEX => Same,
            gradient: Derivative(|p| p.g.mul(p.y)),
            has_short_form: true,
            numpy: "exp",
            example: ([0, 1], "exp()", about [1.0, 2.7183]),
        }

        /// 2 to the power `self`. For complex numbers, the bound holds up to an imaginary part of 1e15.
        pub fn exp2() {
            dtypes: FLOAT_VALUED_AND_COMPLEX => Same,
            gradient: Derivative(|p| p.g.mul(p.y).mul(LN_2)),
            complex: complex_functions::exp2,
            numpy: "exp2",
            example: ([-1, 3], "exp2()", about [0.5, 8.0]),
        }

        /// `exp(self) - 1`, accurate near zero.
        pub fn expm1() {
            dtypes: FLOAT_VALUED_AND_COMPLEX => Same,
            gradient: Derivative(|p| p.x.exp().mul(p.g)),
            complex: complex_functions::expm1,
            numpy: "expm1",
            example: ([0, 1], "expm1()", about [0.0, 1.7183]),
        }

        /// The natural logarithm.
        pub fn log() {
            dtypes: FLOAT_VALUED_AND_COMPLEX => Same,
            gradient: Derivative(|p| p.g.div(p.x)),
            numpy: "log",
            example: ([1, 10], "log()", about [0.0, 2.3026]),
        }

        /// The logarithm to base 2.
        pub fn log2() {
            dtypes: FLOAT_VALUED_AND_COMPLEX => Same,
            gradient: Derivative(|p| p.g.div(p.x).mul(LOG2_E)),
            complex: complex_functions::log2,
            numpy: "log2",
            example: ([1, 8], "log2()", about [0.0, 3.0]),
        }

        /// The logarithm to base 10.
        pub fn log10() {
            dtypes: FLOAT_VALUED_AND_COMPLEX => Same,
            gradient: Derivative(|p| p.g.div(p.x).mul(LOG10_E)),
            complex: complex_functions::log10,
            numpy: "log10",
            example: ([1, 1000], "log10()", about [0.0, 3.0]),
        }

        /// `log(1 + self)`, accurate near zero.
        pub fn log1p() {
            dtypes: FLOAT_VALUED_AND_COMPLEX => Same,
            gradient: Derivative(|p| p.g.div(p.x.add(1))),
            complex: complex_functions::log1p,
            numpy: "log1p",
            example: ([0, 9], "log1p()", about [0.0, 2.3026]),
        }

        /// `log(exp(self) + exp(other))` without overflow, within 4 ULP of the result or of 1.
        pub fn logaddexp(other) {
            dtypes: FLOAT_VALUED => Same,
            gradient: Derivative(|p| gap(p.x, p.other).sigmoid().mul(p.g)),
            numpy: "logaddexp",
            example: ([0, 100], "logaddexp(0)", about [0.6931, 100.0]),
        }

        /// [`logaddexp`](Self::logaddexp) to base 2.
        pub fn logaddexp2(other) {
            dtypes: FLOAT_VALUED => Same,
            gradient: Derivative(|p| gap(p.x, p.other).mul(LN_2).sigmoid().mul(p.g)),
            formula: |x| gap(x[0], x[1]).abs().neg().exp2().log1p().div(LN_2).add(x[0].maximum(x[1])),
            numpy: "logaddexp2",
            example: ([0, 100], "logaddexp2(0)", about [1.0, 100.0]),
        }

        /// The error function, of real numbers.
        pub fn erf() {
            dtypes: FLOAT_VALUED => Same,
            gradient: Derivative(|p| p.x.square().neg().exp().mul(FRAC_2_SQRT_PI).mul(p.g)),
            scipy: "erf",
            example: ([0, 1], "erf()", about [0.0, 0.8427]),
        }
    }
}

/// `a - b`, and 0 between equal infinities.
fn gap(a: &Tensor, b: &Tensor) -> crate::Result<Tensor> {
    a.eq(b).bitwise_and(a.is_inf()).select(0, a.sub(b))
}
