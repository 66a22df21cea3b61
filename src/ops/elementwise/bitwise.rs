//! Ops on the bits of ints.

elementwise! {
    /// # Bits
    ///
    /// These work at the width of the promoted dtype, and all but `bitwise_count` keep that dtype.
    impl Tensor {
        /// `self & other`, for bool and ints.
        pub fn bitwise_and(other) {
            dtypes: BOOL_AND_INTS => Same,
            gradient: Zero,
            numpy: "bitwise_and",
            example: ([0b1100_u8], "bitwise_and(0b1010)", u8: [0b1000]),
        }

        /// `self | other`, for bool and ints.
        pub fn bitwise_or(other) {
            dtypes: BOOL_AND_INTS => Same,
            gradient: Zero,
            numpy: "bitwise_or",
            example: ([0b1100_u8], "bitwise_or(0b1010)", u8: [0b1110]),
        }

        /// `self ^ other`, for bool and ints.
        pub fn bitwise_xor(other) {
            dtypes: BOOL_AND_INTS => Same,
            gradient: Zero,
            numpy: "bitwise_xor",
            example: ([0b1100_u8], "bitwise_xor(0b1010)", u8: [0b0110]),
        }

        /// `!self`, for bool and ints.
        pub fn bitwise_not() {
            dtypes: BOOL_AND_INTS => Same,
            gradient: Zero,
            numpy: "invert bitwise_invert bitwise_not",
            example: ([0x0f_u8], "bitwise_not()", u8: [0xf0]),
        }

        /// `self << count`, for ints. A count that is negative or at least the width shifts everything out.
        pub fn shift_left(count) {
            dtypes: INTS => Same,
            gradient: Zero,
            numpy: "left_shift bitwise_left_shift",
            numpy_bools: AsInts,
            example: ([1_u8, 129], "shift_left(1)", u8: [2, 2]),
        }

        /// `self >> count`, for ints, keeping the sign. A count that is negative or at least the width shifts
        /// everything out.
        pub fn shift_right(count) {
            dtypes: INTS => Same,
            gradient: Zero,
            numpy: "right_shift bitwise_right_shift",
            numpy_bools: AsInts,
            example: ([-8_i8, 8], "shift_right(100)", i8: [-1, 0]),
        }

        /// Rotates the bits of ints left, by `count` modulo the width.
        pub fn rotate_left(count) {
            dtypes: INTS => Same,
            gradient: Zero,
            example: ([0b0111_0000_u8], "rotate_left(2)", u8: [0b1100_0001]),
        }

        /// Rotates the bits of ints right, by `count` modulo the width.
        pub fn rotate_right(count) {
            dtypes: INTS => Same,
            gradient: Zero,
            example: ([0b0000_0011_u8], "rotate_right(1)", u8: [0b1000_0001]),
        }

        /// The number of set bits of ints.
        pub fn count_ones() {
            dtypes: INTS => Same,
            gradient: Zero,
            example: ([7_i16, -1], "count_ones()", i16: [3, 16]),
        }

        /// The number of set bits in the magnitude of ints, as `u8`.
        pub fn bitwise_count() {
            dtypes: INTS => Count,
            gradient: Zero,
            formula: |x| x[0].abs().count_ones(),
            numpy: "bitwise_count",
            numpy_bools: AsInts,
            example: ([7_i16, -1], "bitwise_count()", u8: [3, 1]),
        }
    }
}
