//! Eight flags to a byte.

use crate::error::{Result, composed, ensure};
use crate::layout::{Int, PerAxis, checked_len};
use crate::op::Kinds;
use crate::prelude::*;

/// # Packing bits
///
/// The first of a byte's eight entries is its highest bit, or with `lowest_first` its lowest.
impl Tensor {
    /// One `u8` for each eight entries of `axis`, with a bit set for each that is not zero. The last is filled with zeros.
    #[doc = example!([1, 0, 7], "packbits(0, false)", u8: [0b1010_0000])]
    /// # Errors
    ///
    /// If `axis` is out of range, or the dtype is neither bool nor an int.
    pub fn packbits(&self, axis: impl Int, lowest_first: bool) -> Result<Self> {
        composed("packbits", || self.packed_bits(self.axis(axis)?, lowest_first))
    }

    /// Eight entries of `axis`, each 0 or 1 as `u8`, for each byte.
    #[doc = example!([5_u8], "unpackbits(0, true)", u8: [1, 0, 1, 0, 0, 0, 0, 0])]
    /// # Errors
    ///
    /// If `axis` is out of range, the dtype is not `u8`, or the result is past the limits.
    pub fn unpackbits(&self, axis: impl Int, lowest_first: bool) -> Result<Self> {
        composed("unpackbits", || self.unpacked_bits(self.axis(axis)?, lowest_first))
    }

    fn packed_bits(&self, axis: usize, lowest_first: bool) -> Result<Self> {
        self.admitted(Kinds::BOOL_AND_INTS)?;
        let (len, mut shape) = (self.shape()[axis], PerAxis::from_slice(self.shape()));
        shape[axis] = len.div_ceil(8);
        if self.is_empty() {
            return Self::zeros(&self.device, shape, DType::U8);
        }
        let (before, after) = (checked_len(&shape[..axis])?, checked_len(&shape[axis + 1..])?);
        let flags = self.ne(0).reshape([before, len, after]).pad([(0, 0), (0, 8 * shape[axis] - len), (0, 0)], false);
        let bits = flags.reshape((-1, 8, after)).cast(DType::U8).shift_left(self.bit_places(lowest_first));
        bits.sum(1).cast(DType::U8).reshape(&shape[..])
    }

    fn unpacked_bits(&self, axis: usize, lowest_first: bool) -> Result<Self> {
        ensure!(self.dtype() == DType::U8, DType, "not defined for {}, only for {}", self.dtype(), DType::U8);
        let mut shape = PerAxis::from_slice(self.shape());
        shape[axis] = shape[axis].saturating_mul(8);
        if checked_len(&shape)? == 0 {
            return Self::zeros(&self.device, shape, DType::U8);
        }
        let bytes = self.reshape((-1, 1, checked_len(&shape[axis + 1..])?));
        bytes.shift_right(self.bit_places(lowest_first)).bitwise_and(1).reshape(&shape[..])
    }

    /// As a column.
    fn bit_places(&self, lowest_first: bool) -> Result<Self> {
        let places = Self::indices(&self.device, 8).cast(DType::U8).unsqueeze(1);
        if lowest_first { places } else { places.bitwise_xor(7) }
    }
}
