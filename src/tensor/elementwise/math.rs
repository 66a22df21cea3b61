//! Elementary functions and activations.

methods! {
    /// # Elementary functions
    ///
    /// These are float-valued: bool and ints are computed as `f32`. Each is within 4 ULP over its whole range, and
    /// NaN, infinities and the sign of zero follow C99.
    ///
    /// For finite complex numbers, each part is within 8 ULP of the result's magnitude (for `log`, of at least 1). A
    /// zero's sign picks the side of a branch cut, but C99's rules for complex infinities are not followed.
    impl Tensor {
        /// The square root, correctly rounded. Accepts complex.
        fn sqrt() { [4, 9], "sqrt()", f32: [2.0, 3.0] }
        /// `1 / sqrt(self)`.
        fn rsqrt() { [4, 2], "rsqrt()", about [0.5, 0.7071] }
        /// e to this power. Accepts complex.
        fn exp() { [0, 1], "exp()", about [1.0, 2.7183] }
        /// 2 to this power.
        fn exp2() { [-1, 3], "exp2()", about [0.5, 8.0] }
        /// `exp(self) - 1`, accurate near zero.
        fn expm1() { [0, 1], "expm1()", about [0.0, 1.7183] }
        /// The natural logarithm. Accepts complex.
        fn log() { [1, 10], "log()", about [0.0, 2.3026] }
        /// The logarithm to base 2.
        fn log2() { [1, 8], "log2()", about [0.0, 3.0] }
        /// The logarithm to base 10.
        fn log10() { [1, 1000], "log10()", about [0.0, 3.0] }
        /// `log(1 + self)`, accurate near zero.
        fn log1p() { [0, 9], "log1p()", about [0.0, 2.3026] }
        /// `log(exp(self) + exp(other))` without overflow, within 4 ULP of the result or of 1.
        fn logaddexp(other) { [0, 100], "logaddexp(0)", about [0.6931, 100.0] }
        /// The sine, of radians. Accepts complex.
        fn sin() { [0, 1], "sin()", about [0.0, 0.8415] }
        /// The cosine, of radians. Accepts complex.
        fn cos() { [0, 1], "cos()", about [1.0, 0.5403] }
        /// The tangent, of radians. Accepts complex.
        fn tan() { [0, 1], "tan()", about [0.0, 1.5574] }
        /// The inverse sine.
        fn asin() { [0, 1], "asin()", about [0.0, 1.5708] }
        /// The inverse cosine.
        fn acos() { [0, 1], "acos()", about [1.5708, 0.0] }
        /// The inverse tangent.
        fn atan() { [0, 1], "atan()", about [0.0, 0.7854] }
        /// The angle of the point whose y is `self` and whose x is `x`, from -π to π.
        fn atan2(x) { [1, -1], "atan2(-1)", about [2.3562, -2.3562] }
        /// `sqrt(self² + other²)` without overflow.
        fn hypot(other) { [3, 0], "hypot(4)", about [5.0, 4.0] }
        /// The hyperbolic sine. Accepts complex.
        fn sinh() { [0, 1], "sinh()", about [0.0, 1.1752] }
        /// The hyperbolic cosine. Accepts complex.
        fn cosh() { [0, 1], "cosh()", about [1.0, 1.5431] }
        /// The hyperbolic tangent. Accepts complex.
        fn tanh() { [1, 100], "tanh()", about [0.7616, 1.0] }
        /// The inverse hyperbolic sine.
        fn asinh() { [0, 1], "asinh()", about [0.0, 0.8814] }
        /// The inverse hyperbolic cosine.
        fn acosh() { [1, 2], "acosh()", about [0.0, 1.317] }
        /// The inverse hyperbolic tangent.
        fn atanh() { [0.0_f32, 0.5], "atanh()", about [0.0, 0.5493] }
        /// The error function.
        fn erf() { [0, 1], "erf()", about [0.0, 0.8427] }
    }
}

methods! {
    /// # Activations
    ///
    /// All but `relu` are float-valued and within 8 ULP; for the gated ones that is of the result, or of
    /// `min(|x|, 1)` where that is larger.
    impl Tensor {
        /// `maximum(self, 0)`, for ints and floats.
        fn relu() { [-1, 2], "relu()", i32: [0, 2] }
        /// `1 / (1 + exp(-self))`.
        fn sigmoid() { [0, 1], "sigmoid()", about [0.5, 0.7311] }
        /// `log(1 + exp(self))`.
        fn softplus() { [0, 100], "softplus()", about [0.6931, 100.0] }
        /// `self * sigmoid(self)`.
        fn silu() { [-1, 1], "silu()", about [-0.2689, 0.7311] }
        /// GELU in its exact form, with `erf`.
        fn gelu() { [-1, 1], "gelu()", about [-0.1587, 0.8413] }
        /// GELU in its approximate form, with `tanh`.
        fn fast_gelu() { [-1, 1], "fast_gelu()", about [-0.1588, 0.8412] }
        /// `self * clamp(self + 3, 0, 6) / 6`.
        fn hardswish() { [-3, 1, 4], "hardswish()", about [0.0, 0.6667, 4.0] }
    }
}
