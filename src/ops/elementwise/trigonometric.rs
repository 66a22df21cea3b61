//! Circular and hyperbolic functions, and their inverses.

use std::f64::consts::PI;

use super::complex_functions;
use super::derivatives::{
    cos_of_asin, cosh_of_asinh, cosine, one_less_square, sech, sinc_slope, sinh_of_acosh, times_i, turning,
};

elementwise! {
    /// # Trigonometric and hyperbolic functions
    ///
    /// These have the dtypes and bounds of the [elementary functions](Self#elementary-functions).
    impl Tensor {
        /// The sine, of radians.
        pub fn sin() {
            dtypes: FLOAT_VALUED_AND_COMPLEX => Same,
            gradient: Derivative(|p| p.x.cos().mul(p.g)),
            numpy: "sin",
            example: ([0, 1], "sin()", about [0.0, 0.8415]),
        }

        /// The cosine, of radians.
        pub fn cos() {
            dtypes: FLOAT_VALUED_AND_COMPLEX => Same,
            gradient: Derivative(|p| p.x.sin().neg().mul(p.g)),
            numpy: "cos",
            example: ([0, 1], "cos()", about [1.0, 0.5403]),
        }

        /// The tangent, of radians.
        pub fn tan() {
            dtypes: FLOAT_VALUED_AND_COMPLEX => Same,
            gradient: Derivative(|p| if p.is_real() { p.y.square().add(1).mul(p.g) } else { p.times_square(&sech(&times_i(p.x)?)?) }),
            numpy: "tan",
            example: ([0, 1], "tan()", about [0.0, 1.5574]),
        }

        /// The inverse sine.
        pub fn asin() {
            dtypes: FLOAT_VALUED_AND_COMPLEX => Same,
            gradient: Derivative(|p| p.g.div(cos_of_asin(p.x))),
            complex: complex_functions::asin,
            numpy: "asin arcsin",
            example: ([0, 1], "asin()", about [0.0, 1.5708]),
        }

        /// The inverse cosine.
        pub fn acos() {
            dtypes: FLOAT_VALUED_AND_COMPLEX => Same,
            gradient: Derivative(|p| p.g.div(cos_of_asin(p.x)).neg()),
            complex: complex_functions::acos,
            numpy: "acos arccos",
            example: ([0, 1], "acos()", about [1.5708, 0.0]),
        }

        /// The inverse tangent.
        pub fn atan() {
            dtypes: FLOAT_VALUED_AND_COMPLEX => Same,
            gradient: Derivative(|p| p.over_square(&cosh_of_asinh(p.x)?)),
            complex: complex_functions::atan,
            numpy: "atan arctan",
            example: ([0, 1], "atan()", about [0.0, 0.7854]),
        }

        /// The angle of the point whose y is `self` and whose x is `other`, from -π to π.
        pub fn atan2(other) {
            dtypes: FLOAT_VALUED => Same,
            gradient: Share(turning),
            numpy: "atan2 arctan2",
            example: ([1, -1], "atan2(-1)", about [2.3562, -2.3562]),
        }

        /// `sqrt(self² + other²)` without overflow.
        pub fn hypot(other) {
            dtypes: FLOAT_VALUED => Same,
            gradient: Share(|p| cosine(p.x, p.other, p.y).mul(p.g)),
            numpy: "hypot",
            example: ([3, 0], "hypot(4)", about [5.0, 4.0]),
        }

        /// The hyperbolic sine.
        pub fn sinh() {
            dtypes: FLOAT_VALUED_AND_COMPLEX => Same,
            gradient: Derivative(|p| p.x.cosh().mul(p.g)),
            numpy: "sinh",
            example: ([0, 1], "sinh()", about [0.0, 1.1752]),
        }

        /// The hyperbolic cosine.
        pub fn cosh() {
            dtypes: FLOAT_VALUED_AND_COMPLEX => Same,
            gradient: Derivative(|p| p.x.sinh().mul(p.g)),
            numpy: "cosh",
            example: ([0, 1], "cosh()", about [1.0, 1.5431]),
        }

        /// The hyperbolic tangent.
        pub fn tanh() {
            dtypes: FLOAT_VALUED_AND_COMPLEX => Same,
            gradient: Derivative(|p| p.times_square(&sech(p.x)?)),
            numpy: "tanh",
            example: ([1, 100], "tanh()", about [0.7616, 1.0]),
        }

        /// The inverse hyperbolic sine.
        pub fn asinh() {
            dtypes: FLOAT_VALUED_AND_COMPLEX => Same,
            gradient: Derivative(|p| p.g.div(cosh_of_asinh(p.x))),
            complex: complex_functions::asinh,
            numpy: "asinh arcsinh",
            example: ([0, 1], "asinh()", about [0.0, 0.8814]),
        }

        /// The inverse hyperbolic cosine.
        pub fn acosh() {
            dtypes: FLOAT_VALUED_AND_COMPLEX => Same,
            gradient: Derivative(|p| p.g.div(sinh_of_acosh(p.x))),
            complex: complex_functions::acosh,
            numpy: "acosh arccosh",
            example: ([1, 2], "acosh()", about [0.0, 1.317]),
        }

        /// The inverse hyperbolic tangent.
        pub fn atanh() {
            dtypes: FLOAT_VALUED_AND_COMPLEX => Same,
            gradient: Derivative(|p| if p.is_real() { p.g.div(one_less_square(p.x)) } else { p.over_square(&cos_of_asin(p.x)?) }),
            complex: complex_functions::atanh,
            numpy: "atanh arctanh",
            example: ([0.0_f32, 0.5], "atanh()", about [0.0, 0.5493]),
        }

        /// Degrees as radians, of real numbers.
        pub fn deg2rad() {
            dtypes: FLOAT_VALUED => Same,
            gradient: Share(|p| p.g.deg2rad()),
            formula: |x| x[0].mul(PI / 180.0),
            numpy: "deg2rad radians",
            example: ([180, -90], "deg2rad()", about [3.1416, -1.5708]),
        }

        /// Radians as degrees, of real numbers.
        pub fn rad2deg() {
            dtypes: FLOAT_VALUED => Same,
            gradient: Share(|p| p.g.rad2deg()),
            formula: |x| x[0].mul(180.0 / PI),
            numpy: "rad2deg degrees",
            example: ([0, 1], "rad2deg()", about [0.0, 57.2958]),
        }

        /// `sin(π self) / (π self)`, and 1 at zero. The product with π is rounded, so the bound is in ULP of the result or of 1.
        pub fn sinc() {
            dtypes: FLOAT_VALUED_AND_COMPLEX => Same,
            gradient: Derivative(|p| sinc_slope(p.x, p.y).mul(p.g)),
            formula: |x| x[0].mul(PI).and_then(|angle| angle.abs().lt(1e-9).select(1, angle.sin().div(&angle))),
            example: ([0.0_f32, 0.5], "sinc()", about [1.0, 0.6366]),
        }
    }
}
