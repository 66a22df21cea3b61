//! Divisors and multiples.

elementwise! {
    /// # Divisors and multiples
    ///
    /// These take the magnitudes of ints. A result that does not fit the dtype wraps.
    impl Tensor {
        /// The greatest common divisor. That of two zeros is 0.
        pub fn gcd(other) {
            dtypes: INTS => Same,
            gradient: Zero,
            module: gcd,
            numpy: "gcd",
            example: ([12, -9, 0], "gcd(6)", i32: [6, 3, 6]),
        }

        /// The least common multiple, and 0 if either is.
        pub fn lcm(other) {
            dtypes: INTS => Same,
            gradient: Zero,
            formula: |x| x[0].floor_div(x[0].gcd(x[1])).abs().mul(x[1].abs()),
            numpy: "lcm",
            example: ([4, -9, 0], "lcm(6)", i32: [12, 18, 0]),
        }
    }
}
