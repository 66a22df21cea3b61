//! Rounding, and steps between floats.

use super::{complex_functions, nextafter};

elementwise! {
    /// # Rounding
    impl Tensor {
        /// Rounds down, for ints and floats.
        pub fn floor() {
            dtypes: INTS_AND_FLOATS => Same,
            gradient: Zero,
            numpy: "floor",
            numpy_bools: Kept,
            example: ([-1.5_f32, 1.5], "floor()", f32: [-2.0, 1.0]),
        }

        /// Rounds up, for ints and floats.
        pub fn ceil() {
            dtypes: INTS_AND_FLOATS => Same,
            gradient: Zero,
            numpy: "ceil",
            numpy_bools: Kept,
            example: ([-1.5_f32, 1.5], "ceil()", f32: [-1.0, 2.0]),
        }

        /// Rounds towards zero, for ints and floats.
        pub fn trunc() {
            dtypes: INTS_AND_FLOATS => Same,
            gradient: Zero,
            numpy: "trunc",
            numpy_bools: Kept,
            example: ([-1.5_f32, 1.5], "trunc()", f32: [-1.0, 1.0]),
        }

        /// Rounds to the nearest whole number, and halves to the even one, for ints, floats and each part of complex numbers.
        pub fn round() {
            dtypes: NUMBERS => Same,
            gradient: Zero,
            complex: complex_functions::round,
            example: ([0.5_f32, 1.5, 2.6], "round()", f32: [0.0, 2.0, 3.0]),
        }

        /// The neighbour of `self` in the direction of `target`, or `target` where they are equal. It is float-valued and
        /// exact, and steps through the subnormals. Narrow floats step in their own dtype, to which a scalar is rounded.
        pub fn nextafter(target) {
            dtypes: FLOAT_VALUED => Same,
            gradient: nextafter::GRADIENT,
            composed: nextafter::stepped,
            numpy: "nextafter",
            example: ([1.0_f32, 0.0], "nextafter(2.0)", f32: [1.0_f32.next_up(), f32::from_bits(1)]),
        }

        /// [`round`](Self::round), float-valued or complex.
        pub fn rint() {
            dtypes: FLOAT_VALUED_AND_COMPLEX => Same,
            gradient: Zero,
            formula: |x| x[0].round(),
            numpy: "rint",
            example: ([2, -3], "rint()", f32: [2.0, -3.0]),
        }
    }
}
