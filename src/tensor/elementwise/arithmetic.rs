//! Arithmetic and rounding.

methods! {
    /// # Arithmetic
    ///
    /// Operands broadcast, and are [promoted](#promotion) to one dtype. Ints wrap. Real results are exact, meaning
    /// correctly rounded, unless a bound in ULP is given.
    impl Tensor {
        /// `self + other`, for every dtype. On bool it is *or*.
        fn add(other) { [1, 2], "add(10)", i32: [11, 12] }
        /// `self - other`, for ints, floats and complex.
        fn sub(other) { [1_u8, 2], "sub(2)", u8: [255, 0] }
        /// `self * other`, for every dtype. On bool it is *and*; complex is within 4 ULP.
        fn mul(other) { [1, 2], "mul(0.5)", f32: [0.5, 1.0] }
        /// `self / other`, float-valued or complex. Complex is within 8 ULP, and overflows only where the result does.
        fn div(other) { [1, 3], "div(2)", f32: [0.5, 1.5] }
        /// `-self`, for ints, floats and complex.
        fn neg() { [1, -2], "neg()", i32: [-1, 2] }
        /// `self * self`, for ints, floats and complex (within 4 ULP).
        fn square() { [3, -4], "square()", i32: [9, 16] }
        /// `1 / self`, float-valued or complex (within 8 ULP).
        fn recip() { [2.0_f32, -0.0], "recip()", f32: [0.5, f32::NEG_INFINITY] }
        /// The remainder with the sign of `divisor`, as Python's `%`, for ints and floats. An int by zero gives 0.
        fn remainder(divisor) { [7, -7], "remainder(3)", i32: [1, 2] }
        /// The remainder with the sign of `self`, as Rust's `%`, for ints and floats. An int by zero gives 0.
        fn fmod(divisor) { [7, -7], "fmod(3)", i32: [1, -1] }
        /// The quotient rounded down, as Python's `//`. An int by zero gives 0; a float is a whole number within 4 ULP.
        fn floor_div(divisor) { [7, -7], "floor_div(2)", i32: [3, -4] }
        /// `self * factor + addend`, for ints, floats and complex, within 4 ULP of the larger term.
        fn mul_add(factor, addend) { [1, 2], "mul_add(10, 5)", i32: [15, 25] }
        /// The magnitude, for ints (the lowest wraps), floats and complex, which gives its part's dtype within 4 ULP.
        fn abs() { [-1.5_f32, 2.0], "abs()", f32: [1.5, 2.0] }
        /// -1, 0 or 1, for ints and floats. NaN stays NaN.
        fn sign() { [-5, 0, 7], "sign()", i32: [-1, 0, 1] }
        /// The magnitude of `self` with the sign of `sign`, float-valued.
        fn copysign(sign) { [1.0_f32, -2.0], "copysign(-0.0)", f32: [-1.0, -2.0] }
        /// Rounds down, for ints and floats.
        fn floor() { [-1.5_f32, 1.5], "floor()", f32: [-2.0, 1.0] }
        /// Rounds up, for ints and floats.
        fn ceil() { [-1.5_f32, 1.5], "ceil()", f32: [-1.0, 2.0] }
        /// Rounds towards zero, for ints and floats.
        fn trunc() { [-1.5_f32, 1.5], "trunc()", f32: [-1.0, 1.0] }
        /// Rounds to the nearest whole number, and halves to the even one, for ints and floats.
        fn round() { [0.5_f32, 1.5, 2.6], "round()", f32: [0.0, 2.0, 3.0] }
    }
}
