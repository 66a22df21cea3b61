//! Bessel functions of the orders 0 and 1, and the exponential integrals.

use super::derivatives::{self, bessel_over_x, exponential_integral};

elementwise! {
    /// # Bessel functions and exponential integrals
    ///
    /// They have the [bounds](#error-functions-and-the-normal-distribution) of all special functions.
    /// Beside a zero, those are relative to `1 / sqrt(|x|)` for `j0` to `y1`, and absolute for `expi`.
    impl Tensor {
        /// The Bessel function of the first kind, of order 0.
        pub fn j0() {
            dtypes: FLOAT_VALUED => Same,
            gradient: Derivative(|p| p.x.j1().mul(p.g).neg()),
            module: special_bessel,
            scipy: "j0",
            example: ([0, 10], "j0()", about [1.0, -0.2459]),
        }

        /// The Bessel function of the first kind, of order 1.
        pub fn j1() {
            dtypes: FLOAT_VALUED => Same,
            gradient: Derivative(|p| p.x.j0().sub(bessel_over_x(p, -1.0, |x| x.ones_like())).mul(p.g)),
            module: special_bessel,
            scipy: "j1",
            example: ([0, 10], "j1()", about [0.0, 0.0435]),
        }

        /// The Bessel function of the second kind, of order 0. It is NaN below 0.
        pub fn y0() {
            dtypes: FLOAT_VALUED => Same,
            gradient: Derivative(|p| p.x.y1().mul(p.g).neg()),
            module: special_bessel,
            scipy: "y0",
            example: ([1, 10], "y0()", about [0.0883, 0.0557]),
        }

        /// The Bessel function of the second kind, of order 1. It is NaN below 0.
        pub fn y1() {
            dtypes: FLOAT_VALUED => Same,
            gradient: Derivative(|p| p.x.y0().sub(p.y.div(p.x)).mul(p.g)),
            module: special_bessel,
            scipy: "y1",
            example: ([1, 10], "y1()", about [-0.7812, 0.249]),
        }

        /// The modified Bessel function of the first kind, of order 0.
        pub fn i0() {
            dtypes: FLOAT_VALUED => Same,
            gradient: Derivative(|p| p.x.i1().mul(p.g)),
            module: special_bessel,
            scipy: "i0",
            example: ([0, 2], "i0()", about [1.0, 2.2796]),
        }

        /// `exp(-abs(self)) * i0(self)`, which does not overflow.
        pub fn i0e() {
            dtypes: FLOAT_VALUED => Same,
            gradient: Derivative(derivatives::i0e),
            module: special_bessel,
            scipy: "i0e",
            example: ([0, 100], "i0e()", about [1.0, 0.0399]),
        }

        /// The modified Bessel function of the first kind, of order 1.
        pub fn i1() {
            dtypes: FLOAT_VALUED => Same,
            gradient: Derivative(|p| p.x.i0().sub(bessel_over_x(p, 1.0, |x| x.ones_like())).mul(p.g)),
            module: special_bessel,
            scipy: "i1",
            example: ([0, 2], "i1()", about [0.0, 1.5906]),
        }

        /// `exp(-abs(self)) * i1(self)`, which does not overflow.
        pub fn i1e() {
            dtypes: FLOAT_VALUED => Same,
            gradient: Derivative(derivatives::i1e),
            module: special_bessel,
            scipy: "i1e",
            example: ([0, 100], "i1e()", about [0.0, 0.0397]),
        }

        /// The modified Bessel function of the second kind, of order 0. It is NaN below 0.
        pub fn k0() {
            dtypes: FLOAT_VALUED => Same,
            gradient: Derivative(|p| p.x.k1().mul(p.g).neg()),
            module: special_bessel,
            scipy: "k0",
            example: ([1, 2], "k0()", about [0.421, 0.1139]),
        }

        /// The modified Bessel function of the second kind, of order 1. It is NaN below 0.
        pub fn k1() {
            dtypes: FLOAT_VALUED => Same,
            gradient: Derivative(|p| p.x.k0().add(p.y.div(p.x)).mul(p.g).neg()),
            module: special_bessel,
            scipy: "k1",
            example: ([1, 2], "k1()", about [0.6019, 0.1399]),
        }

        /// The exponential integral E1, of `exp(-t) / t` from `self` on. It is NaN below 0.
        pub fn exp1() {
            dtypes: FLOAT_VALUED => Same,
            gradient: Derivative(|p| exponential_integral(p, -1.0)),
            module: special_exponential_integrals,
            scipy: "exp1",
            example: ([1, 2], "exp1()", about [0.2194, 0.0489]),
        }

        /// The exponential integral Ei, the principal value of that of `exp(t) / t` up to `self`.
        pub fn expi() {
            dtypes: FLOAT_VALUED => Same,
            gradient: Derivative(|p| exponential_integral(p, 1.0)),
            module: special_exponential_integrals,
            scipy: "expi",
            example: ([-1, 1], "expi()", about [-0.2194, 1.8951]),
        }
    }
}
