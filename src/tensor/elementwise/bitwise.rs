//! Ops on the bits of ints.

methods! {
    /// # Bits
    ///
    /// These work at the width of the promoted dtype, and keep that dtype.
    impl Tensor {
        /// `self & other`, for bool and ints.
        fn bitwise_and(other) { [0b1100_u8], "bitwise_and(0b1010)", u8: [0b1000] }
        /// `self | other`, for bool and ints.
        fn bitwise_or(other) { [0b1100_u8], "bitwise_or(0b1010)", u8: [0b1110] }
        /// `self ^ other`, for bool and ints.
        fn bitwise_xor(other) { [0b1100_u8], "bitwise_xor(0b1010)", u8: [0b0110] }
        /// `!self`, for bool and ints.
        fn bitwise_not() { [0x0f_u8], "bitwise_not()", u8: [0xf0] }
        /// `self << count`, for ints. A count that is negative or at least the width shifts everything out.
        fn shift_left(count) { [1_u8, 129], "shift_left(1)", u8: [2, 2] }
        /// `self >> count`, for ints, keeping the sign. A count that is negative or at least the width shifts
        /// everything out.
        fn shift_right(count) { [-8_i8, 8], "shift_right(100)", i8: [-1, 0] }
        /// Rotates the bits of ints left, by `count` modulo the width.
        fn rotate_left(count) { [0b0111_0000_u8], "rotate_left(2)", u8: [0b1100_0001] }
        /// Rotates the bits of ints right, by `count` modulo the width.
        fn rotate_right(count) { [0b0000_0011_u8], "rotate_right(1)", u8: [0b1000_0001] }
        /// The number of set bits of ints.
        fn count_ones() { [7_i16, -1], "count_ones()", i16: [3, 16] }
    }
}
