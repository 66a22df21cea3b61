//! The gamma, beta and zeta functions.

use super::derivatives::{self, trigamma};
use crate::dtype::Scalar;
use crate::error::{Result, composed};
use crate::op::Op;
use crate::tensor::operand::Value;
use crate::tensor::promote::Operands;
use crate::transform::grad::missing;

elementwise! {
    /// # Gamma, beta and zeta functions
    ///
    /// They have the [bounds](#error-functions-and-the-normal-distribution) of all special functions.
    /// Beside a zero of `digamma`, of `betaln` or, below -2, of `gammaln`, those are absolute. For `zeta` and `polygamma`
    /// left of 0 they are relative to the term of the nearest pole.
    impl Tensor {
        /// The gamma function, which is `(self - 1)!` for a whole number. It is infinite at 0, and NaN at the other poles.
        pub fn gamma() {
            dtypes: FLOAT_VALUED => Same,
            gradient: Derivative(|p| p.g.mul(p.y).mul(p.x.digamma())),
            module: special_gamma,
            scipy: "gamma",
            example: ([1, 5], "gamma()", f32: [1.0, 24.0]),
        }

        /// The logarithm of the magnitude of `gamma`.
        pub fn gammaln() {
            dtypes: FLOAT_VALUED => Same,
            gradient: Derivative(|p| p.x.digamma().mul(p.g)),
            module: special_gamma,
            scipy: "gammaln",
            example: ([1, 10], "gammaln()", about [0.0, 12.8018]),
        }

        /// The sign of `gamma`.
        pub fn gammasgn() {
            dtypes: FLOAT_VALUED => Same,
            gradient: Zero,
            module: special_gamma,
            scipy: "gammasgn",
            example: ([-1.5_f32, -0.5], "gammasgn()", f32: [1.0, -1.0]),
        }

        /// The derivative of `gammaln`.
        #[doc(alias("psi"))]
        pub fn digamma() {
            dtypes: FLOAT_VALUED => Same,
            gradient: Derivative(|p| trigamma(p.x).mul(p.g)),
            module: special_gamma,
            scipy: "digamma psi",
            example: ([1, 2], "digamma()", about [-0.5772, 0.4228]),
        }

        /// The derivative of `digamma` of the order `n`. It is NaN unless that is a whole number from 0 to 100,000.
        pub fn polygamma(n) {
            dtypes: FLOAT_VALUED => Same,
            gradient: Derivative(derivatives::polygamma),
            module: special_zeta,
            composed: of_order,
            scipy: "polygamma",
            example: ([1, 2], "polygamma(2)", about [-2.4041, -0.4041]),
        }

        /// `gamma(self) * gamma(b) / gamma(self + b)`.
        pub fn beta(b) {
            dtypes: FLOAT_VALUED => Same,
            gradient: Derivative(|p| derivatives::betaln(p).mul(p.y)),
            module: special_beta,
            scipy: "beta",
            example: ([1, 2], "beta(3)", about [0.3333, 0.0833]),
        }

        /// The logarithm of the magnitude of `beta`.
        pub fn betaln(b) {
            dtypes: FLOAT_VALUED => Same,
            gradient: Derivative(derivatives::betaln),
            module: special_beta,
            scipy: "betaln",
            example: ([1.0_f32, 1e9], "betaln(2)", about [-0.6931, -41.4465]),
        }

        /// The regularised lower incomplete gamma function: the chance that a gamma variable of shape `self` is below `x`.
        /// Only `x` has a gradient.
        pub fn gammainc(x) {
            dtypes: FLOAT_VALUED => Same,
            gradient: Derivative(|p| derivatives::gamma_density(p, "gammainc")),
            module: special_incomplete,
            scipy: "gammainc",
            example: ([1, 2], "gammainc(2)", about [0.8647, 0.594]),
        }

        /// `1 - gammainc`, with all its digits in the tail. Only `x` has a gradient.
        pub fn gammaincc(x) {
            dtypes: FLOAT_VALUED => Same,
            gradient: Derivative(|p| derivatives::gamma_density(p, "gammaincc").neg()),
            module: special_incomplete,
            scipy: "gammaincc",
            example: ([1, 2], "gammaincc(2)", about [0.1353, 0.406]),
        }

        /// The regularised incomplete beta function: the chance that a beta variable of shapes `self` and `b` is below `x`.
        /// Only `x` has a gradient.
        pub fn betainc(b, x) {
            dtypes: FLOAT_VALUED => Same,
            gradient: Derivative(derivatives::beta_density),
            module: special_incomplete,
            scipy: "betainc",
            example: ([1, 2], "betainc(3, 0.5)", about [0.875, 0.6875]),
        }

        /// Hurwitz's zeta function, the sum of `(q + k)^-self` from `k = 0` on, for `self` above 1. Only `q` has a gradient.
        pub fn zeta(q) {
            dtypes: FLOAT_VALUED => Same,
            gradient: Derivative(derivatives::zeta),
            module: special_zeta,
            scipy: "zeta",
            example: ([2, 3], "zeta(1)", about [1.6449, 1.2021]),
        }

        /// Riemann's zeta function, on the whole line. It has no gradient.
        pub fn riemann_zeta() {
            dtypes: FLOAT_VALUED => Same,
            gradient: Derivative(|_| Err(missing("riemann_zeta"))),
            module: special_zeta,
            scipy: "riemann_zeta",
            example: ([-1, 2], "riemann_zeta()", about [-0.0833, 1.6449]),
        }
    }
}

/// The first two orders have far cheaper kernels.
fn of_order(op: &'static Op, operands: Operands) -> Result<Tensor> {
    match &operands.values[..] {
        [Value::Tensor(x), Value::Scalar(Scalar::Int(0) | Scalar::Float(0.0))] => composed(op.name, || x.digamma()),
        [Value::Tensor(x), Value::Scalar(Scalar::Int(1) | Scalar::Float(1.0))] => composed(op.name, || trigamma(x)),
        _ => operands.apply(op),
    }
}
