//! The special functions that are short formulas in `exp` and `log`.

use super::derivatives;

elementwise! {
    /// # Logits and entropies
    ///
    /// They have the [bounds](#error-functions-and-the-normal-distribution) of all special functions.
    /// SciPy's `expit` is [`sigmoid`](Self::sigmoid).
    impl Tensor {
        /// `log(self / (1 - self))`, the inverse of `sigmoid`.
        pub fn logit() {
            dtypes: FLOAT_VALUED => Same,
            gradient: Derivative(|p| p.g.div(p.x.neg().add(1).mul(p.x))),
            module: special_entropy,
            scipy: "logit",
            example: ([0.5_f32, 0.75], "logit()", about [0.0, 1.0986]),
        }

        /// The logarithm of `sigmoid`, with all its digits in both tails.
        pub fn log_expit() {
            dtypes: FLOAT_VALUED => Same,
            gradient: Derivative(|p| p.x.neg().sigmoid().mul(p.g)),
            module: special_entropy,
            scipy: "log_expit",
            example: ([1, -200], "log_expit()", about [-0.3133, -200.0]),
        }

        /// `(exp(self) - 1) / self`, and 1 at 0.
        pub fn exprel() {
            dtypes: FLOAT_VALUED => Same,
            gradient: Derivative(derivatives::exprel),
            module: special_entropy,
            scipy: "exprel",
            example: ([0, 1], "exprel()", about [1.0, 1.7183]),
        }

        /// `self * log(y)`, and 0 where `self` is, unless `y` is NaN.
        pub fn xlogy(y) {
            dtypes: FLOAT_VALUED => Same,
            gradient: Derivative(derivatives::xlogy),
            module: special_entropy,
            scipy: "xlogy",
            example: ([0, 2], "xlogy(&x)", about [0.0, 1.3863]),
        }

        /// `self * log1p(y)`, and 0 where `self` is, unless `y` is NaN.
        pub fn xlog1py(y) {
            dtypes: FLOAT_VALUED => Same,
            gradient: Derivative(derivatives::xlog1py),
            module: special_entropy,
            scipy: "xlog1py",
            example: ([0, 2], "xlog1py(x.sub(1))", about [0.0, 1.3863]),
        }

        /// `-self * log(self)`: 0 at 0, and `-inf` below.
        pub fn entr() {
            dtypes: FLOAT_VALUED => Same,
            gradient: Derivative(|p| p.x.log().add(1).mul(p.g).neg()),
            module: special_entropy,
            scipy: "entr",
            example: ([0.0_f32, 0.5], "entr()", about [0.0, 0.3466]),
        }

        /// `self * log(self / y)`: 0 where `self` is, and infinite where either is negative.
        pub fn rel_entr(y) {
            dtypes: FLOAT_VALUED => Same,
            gradient: Derivative(derivatives::rel_entr),
            module: special_entropy,
            scipy: "rel_entr",
            example: ([0, 4], "rel_entr(2)", about [0.0, 2.7726]),
        }

        /// `rel_entr(y) - self + y`, with all its digits where the two are close.
        pub fn kl_div(y) {
            dtypes: FLOAT_VALUED => Same,
            gradient: Derivative(derivatives::kl_div),
            module: special_entropy,
            scipy: "kl_div",
            example: ([0, 4], "kl_div(2)", about [2.0, 0.7726]),
        }
    }
}
