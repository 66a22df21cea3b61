//! The binary float formats: their values, their bits and rounding to them.

use wgtensor::DType;

use super::dtypes::part;

#[derive(Clone, Copy, PartialEq)]
enum Specials {
    /// The top exponent holds the infinities and the NaNs.
    Ieee,
    /// No infinities; every exponent and mantissa bit set is NaN.
    NanOnTop,
    /// No infinities; the bits of a negative zero are NaN.
    NanForNegativeZero,
}

#[derive(Clone, Copy)]
pub struct Format {
    exponent_bits: u32,
    pub mantissa_bits: u32,
    /// Of the smallest normal value.
    pub min_exponent: i32,
    pub largest: f64,
    specials: Specials,
}

impl Format {
    /// The format of a float dtype, or of a complex dtype's parts.
    pub fn of(dtype: DType) -> Self {
        let (exponent_bits, mantissa_bits, min_exponent, largest, specials) = match part(dtype) {
            DType::F8E4M3 => (4, 3, -6, 448.0, Specials::NanOnTop),
            DType::F8E4M3Fnuz => (4, 3, -7, 240.0, Specials::NanForNegativeZero),
            DType::F8E5M2 => (5, 2, -14, 57344.0, Specials::Ieee),
            DType::F16 => (5, 10, -14, 65504.0, Specials::Ieee),
            DType::BF16 => (8, 7, -126, f32::from_bits(0x7f7f_0000).into(), Specials::Ieee),
            DType::F32 => (8, 23, -126, f32::MAX.into(), Specials::Ieee),
            _ => (11, 52, -1022, f64::MAX, Specials::Ieee),
        };
        Self { exponent_bits, mantissa_bits, min_exponent, largest, specials }
    }

    pub fn has_infinity(self) -> bool {
        self.specials == Specials::Ieee
    }

    pub fn has_negative_zero(self) -> bool {
        self.specials != Specials::NanForNegativeZero
    }

    pub fn smallest_normal(self) -> f64 {
        libm::scalbn(1.0, self.min_exponent)
    }

    /// The gap from `value`, or from the largest finite value, to the next one away from zero.
    pub fn ulp(self, value: f64) -> f64 {
        libm::scalbn(1.0, self.exponent(value.abs().min(self.largest)) - self.mantissa_bits as i32)
    }

    /// Rounds to nearest even. Overflow gives an infinity, also in the formats that cannot store one.
    pub fn round(self, value: f64) -> f64 {
        let ulp = self.ulp(value);
        let rounded = (value / ulp).round_ties_even() * ulp;
        if rounded.abs() > self.largest { f64::INFINITY.copysign(value) } else { rounded }
    }

    pub fn saturate(self, value: f64) -> f64 {
        value.clamp(-self.largest, self.largest)
    }

    /// The bits of the nearest value.
    pub fn encode(self, value: f64) -> u64 {
        let size = self.round(value).abs();
        if size.is_nan() || (size.is_infinite() && !self.has_infinity()) {
            return self.nan();
        }
        let magnitude = if size.is_infinite() {
            self.infinity()
        } else {
            // A normal value's leading bit carries into the exponent field.
            (((self.exponent(size) - self.min_exponent) as u64) << self.mantissa_bits) + (size / self.ulp(size)) as u64
        };
        let is_negative = value.is_sign_negative() && (magnitude != 0 || self.has_negative_zero());
        magnitude | if is_negative { self.sign() } else { 0 }
    }

    /// The value of the low bits.
    pub fn decode(self, bits: u64) -> f64 {
        let (bits, magnitude) = (bits & (self.sign() | (self.sign() - 1)), bits & (self.sign() - 1));
        let size = match self.specials {
            Specials::Ieee if magnitude == self.infinity() => f64::INFINITY,
            Specials::Ieee if magnitude > self.infinity() => f64::NAN,
            Specials::NanOnTop if magnitude == self.nan() => f64::NAN,
            Specials::NanForNegativeZero if bits == self.nan() => f64::NAN,
            _ => {
                let above_min = (magnitude >> self.mantissa_bits).saturating_sub(1);
                let significand = magnitude - (above_min << self.mantissa_bits);
                libm::scalbn(significand as f64, self.min_exponent + above_min as i32 - self.mantissa_bits as i32)
            }
        };
        if bits == magnitude { size } else { -size }
    }

    fn exponent(self, size: f64) -> i32 {
        ((size.to_bits() >> 52) as i32 - 1023).max(self.min_exponent)
    }

    fn sign(self) -> u64 {
        1 << (self.exponent_bits + self.mantissa_bits)
    }

    fn infinity(self) -> u64 {
        self.sign() - (1 << self.mantissa_bits)
    }

    fn nan(self) -> u64 {
        if self.has_negative_zero() { self.sign() - 1 } else { self.sign() }
    }
}

#[cfg(test)]
mod tests {
    use half::{bf16, f16};

    use super::*;

    #[test]
    fn agrees_with_other_implementations() {
        let same = |a: f64, b: f64| a.to_bits() == b.to_bits() || (a.is_nan() && b.is_nan());
        let mut rng = fastrand::Rng::with_seed(1);
        for bits in 0..=u16::MAX {
            let (single, double) = (f32::from_bits(rng.u32(..)), f64::from_bits(rng.u64(..)));
            let nearest = |dtype, value| Format::of(dtype).decode(Format::of(dtype).encode(value));
            assert!(same(Format::of(DType::F16).decode(bits.into()), f16::from_bits(bits).into()));
            assert!(same(Format::of(DType::BF16).decode(bits.into()), bf16::from_bits(bits).into()));
            assert!(same(nearest(DType::F16, single.into()), f16::from_f32(single).into()), "{single:e}");
            assert!(same(nearest(DType::BF16, single.into()), bf16::from_f32(single).into()), "{single:e}");
            assert!(same(nearest(DType::F32, double), (double as f32).into()), "{double:e}");
            assert!(same(nearest(DType::F64, double), double), "{double:e}");
        }
    }

    #[test]
    fn the_e4m3_formats_overflow_to_nan() {
        let (ocp, fnuz) = (Format::of(DType::F8E4M3), Format::of(DType::F8E4M3Fnuz));
        assert_eq!([448.0, 464.0, 465.0, -0.0].map(|value| ocp.encode(value)), [0x7e, 0x7e, 0x7f, 0x80]);
        assert_eq!([240.0, 247.0, 248.0, -0.0].map(|value| fnuz.encode(value)), [0x7f, 0x7f, 0x80, 0]);
    }
}
