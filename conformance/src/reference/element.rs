//! One stored value, and the casts between dtypes.

use std::fmt;

use wgtensor::DType;

use super::dtypes::{Kind, int_range, is_whole, kind, width};
use super::{Complex, Format, Real};

/// A value as a tensor stores it.
#[derive(Clone, Copy, PartialEq)]
pub struct Element {
    pub(crate) dtype: DType,
    pub(crate) bits: u128,
}

impl Element {
    /// Keeps the low bits.
    pub(crate) fn from_bits(dtype: DType, bits: u128) -> Self {
        Self { dtype, bits: bits & (u128::MAX >> (128 - width(dtype))) }
    }

    /// As `cast` converts an int.
    pub(crate) fn from_int(dtype: DType, value: i128) -> Self {
        match kind(dtype) {
            Kind::Bool => Self { dtype, bits: (value != 0).into() },
            Kind::Int => Self::from_bits(dtype, value as u128),
            _ if Format::of(dtype).mantissa_bits == 52 => Self::from_float(dtype, value as f64),
            _ => {
                // Rounding to odd first makes the second rounding the only one that shows.
                let size = value.unsigned_abs();
                let shift = (128 - size.leading_zeros()).saturating_sub(53);
                let odd = ((size >> shift) | u128::from(size.trailing_zeros() < shift)) << shift;
                Self::from_float(dtype, (odd as f64).copysign(value as f64))
            }
        }
    }

    /// As `cast` converts an f64.
    pub(crate) fn from_float(dtype: DType, value: f64) -> Self {
        Self::from_parts(dtype, value, 0.0)
    }

    /// As `cast` converts a c128, except that a real dtype drops the imaginary part.
    pub(crate) fn from_parts(dtype: DType, re: f64, im: f64) -> Self {
        let encode = |part| u128::from(Format::of(dtype).encode(part));
        match kind(dtype) {
            Kind::Bool => Self { dtype, bits: (re != 0.0 || im != 0.0).into() },
            Kind::Int => Self::from_clamped_int(dtype, re as i128),
            Kind::Float => Self { dtype, bits: encode(re) },
            Kind::Complex => Self { dtype, bits: encode(re) | (encode(im) << (width(dtype) / 2)) },
        }
    }

    fn from_clamped_int(dtype: DType, value: i128) -> Self {
        let (low, high) = int_range(dtype).into_inner();
        Self::from_int(dtype, value.clamp(low, high))
    }

    /// The value of a bool or an int.
    pub(crate) fn int(self) -> i128 {
        let unsigned = self.bits as i128;
        if unsigned > *int_range(self.dtype).end() { unsigned - (1 << width(self.dtype)) } else { unsigned }
    }

    /// The real and imaginary parts: exact, but for ints past 2^53.
    pub(crate) fn parts(self) -> [f64; 2] {
        let decode = |bits: u128| Format::of(self.dtype).decode(bits as u64);
        let half = width(self.dtype) / 2;
        match kind(self.dtype) {
            Kind::Bool | Kind::Int => [self.int() as f64, 0.0],
            Kind::Float => [decode(self.bits), 0.0],
            Kind::Complex => [decode(self.bits & ((1 << half) - 1)), decode(self.bits >> half)],
        }
    }

    /// The value, held so that arithmetic on it is far more precise than the dtype's own.
    pub(crate) fn precise(self) -> Complex {
        let hold = if Format::of(self.dtype).mantissa_bits == 52 { Real::wide } else { Real::Double };
        let [re, im] = self.parts().map(hold);
        Complex { re, im }
    }

    /// The value, held so that arithmetic on it is the CPU's correctly rounded f64.
    pub(crate) fn double(self) -> Complex {
        let [re, im] = self.parts().map(Real::Double);
        Complex { re, im }
    }

    pub(crate) fn cast(self, dtype: DType) -> Self {
        if is_whole(self.dtype) {
            return Self::from_int(dtype, self.int());
        }
        let [re, im] = self.parts();
        Self::from_parts(dtype, re, im)
    }

    pub(crate) fn saturating_cast(self, dtype: DType) -> Self {
        match kind(dtype) {
            Kind::Int if is_whole(self.dtype) => Self::from_clamped_int(dtype, self.int()),
            Kind::Float if self.parts()[0].abs() > Format::of(dtype).largest => {
                Self::from_float(dtype, Format::of(dtype).saturate(self.parts()[0]))
            }
            _ => self.cast(dtype),
        }
    }

    /// Whether the two have the same bits, a NaN's aside.
    pub fn is_same(self, other: Self) -> bool {
        let canonical = |element: Self| element.cast(element.dtype);
        self == other || canonical(self) == canonical(other)
    }
}

impl fmt::Debug for Element {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [re, im] = self.parts();
        match kind(self.dtype) {
            Kind::Bool | Kind::Int => write!(f, "{}", self.int()),
            Kind::Float => write!(f, "{re:?}"),
            Kind::Complex => write!(f, "{re:?}{im:+?}i"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_int_is_rounded_once() {
        let just_past_a_tie = (1 << 62) + (1 << 38) + 1;
        for value in [just_past_a_tie, -just_past_a_tie, just_past_a_tie - 1, 0] {
            assert_eq!(Element::from_int(DType::F32, value).bits, (value as f32).to_bits().into());
        }
    }
}
