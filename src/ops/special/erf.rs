//! The tails of the error function and of the normal distribution, and their inverses.

use std::f64::consts::FRAC_2_SQRT_PI;

use super::derivatives::{self, PEAK};

elementwise! {
    /// # Error functions and the normal distribution
    ///
    /// These and the other special functions are SciPy's, for real arguments, and are float-valued. Over its whole range,
    /// a function of one operand has a relative error of at most 1e-5 in `f32` and 1e-14 in `f64`, and one of several
    /// 5e-5 and 1e-12. [`erf`](Self::erf) is among the elementary functions.
    impl Tensor {
        /// `1 - erf(self)`, with all its digits in the tail.
        pub fn erfc() {
            dtypes: FLOAT_VALUED => Same,
            gradient: Derivative(|p| p.x.square().neg().exp().mul(-FRAC_2_SQRT_PI).mul(p.g)),
            module: special_erf,
            scipy: "erfc",
            example: ([0, 1], "erfc()", about [1.0, 0.1573]),
        }

        /// `exp(self^2) * erfc(self)`, which does not underflow.
        pub fn erfcx() {
            dtypes: FLOAT_VALUED => Same,
            gradient: Derivative(derivatives::erfcx),
            module: special_erf,
            scipy: "erfcx",
            example: ([0, 100], "erfcx()", about [1.0, 0.0056]),
        }

        /// The inverse of `erf`, from -1 to 1.
        pub fn erfinv() {
            dtypes: FLOAT_VALUED => Same,
            gradient: Derivative(|p| p.g.mul(1.0 / FRAC_2_SQRT_PI).mul(p.y.square().exp())),
            module: special_erf,
            scipy: "erfinv",
            example: ([0.0_f32, 0.5], "erfinv()", about [0.0, 0.4769]),
        }

        /// The inverse of `erfc`, from 0 to 2.
        pub fn erfcinv() {
            dtypes: FLOAT_VALUED => Same,
            gradient: Derivative(|p| p.g.mul(-1.0 / FRAC_2_SQRT_PI).mul(p.y.square().exp())),
            module: special_erf,
            scipy: "erfcinv",
            example: ([1.0_f32, 1e-20], "erfcinv()", about [0.0, 6.6016]),
        }

        /// The standard normal distribution function.
        pub fn ndtr() {
            dtypes: FLOAT_VALUED => Same,
            gradient: Derivative(|p| p.x.square().mul(-0.5).exp().mul(PEAK).mul(p.g)),
            module: special_erf,
            scipy: "ndtr",
            example: ([0.0_f32, 1.96], "ndtr()", about [0.5, 0.975]),
        }

        /// The logarithm of `ndtr`, with all its digits in both tails.
        pub fn log_ndtr() {
            dtypes: FLOAT_VALUED => Same,
            gradient: Derivative(|p| derivatives::log_ndtr_slope(p.x).mul(p.g)),
            module: special_erf,
            scipy: "log_ndtr",
            example: ([1, -20], "log_ndtr()", about [-0.1728, -203.91716]),
        }

        /// The inverse of `ndtr`: the quantiles of the standard normal distribution.
        pub fn ndtri() {
            dtypes: FLOAT_VALUED => Same,
            gradient: Derivative(|p| p.g.mul(1.0 / PEAK).mul(p.y.square().mul(0.5).exp())),
            module: special_erf,
            scipy: "ndtri",
            example: ([0.5_f32, 0.975], "ndtri()", about [0.0, 1.96]),
        }
    }
}
