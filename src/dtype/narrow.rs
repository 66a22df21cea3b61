//! The formats of the narrow floats, and rounding a Rust scalar to one.
//! `half` has no f8, and on some CPUs rounds an `f64` twice.

use super::DType;

/// The encoding of a float with at most 16 bits.
pub struct Format {
    pub mantissa_bits: i32,
    bias: i32,
    sign: u32,
    largest: u32,
    nan: u32,
    infinity: Option<u32>,
}

impl Format {
    /// The format of `dtype`, if it is a narrow float.
    pub fn of(dtype: DType) -> Option<Self> {
        let (mantissa_bits, bias, sign, largest, nan, infinity) = match dtype {
            DType::F8E4M3 => (3, 7, 0x80, 0x7e, 0x7f, None),
            DType::F8E4M3Fnuz => (3, 8, 0x80, 0x7f, 0x80, None),
            DType::F8E5M2 => (2, 15, 0x80, 0x7b, 0x7e, Some(0x7c)),
            DType::F16 => (10, 15, 0x8000, 0x7bff, 0x7e00, Some(0x7c00)),
            DType::BF16 => (7, 127, 0x8000, 0x7f7f, 0x7fc0, Some(0x7f80)),
            _ => return None,
        };
        Some(Self { mantissa_bits, bias, sign, largest, nan, infinity })
    }

    /// The largest finite value.
    pub fn largest(&self) -> f64 {
        let (one, exponent) = (1 << self.mantissa_bits, (self.largest >> self.mantissa_bits) as i32 - self.bias);
        f64::from(one + self.largest % one) * power_of_two(exponent - self.mantissa_bits)
    }

    /// The subnormals are the multiples of this.
    pub fn smallest(&self) -> f64 {
        power_of_two(1 - self.bias - self.mantissa_bits)
    }

    /// The bits of `value` after one rounding to nearest even.
    pub fn encode(&self, value: f64) -> u32 {
        if value.is_nan() {
            return self.nan;
        }
        let exponent = ((value.abs().to_bits() >> 52) as i32 - 1023).max(1 - self.bias);
        let inverse_step = power_of_two(self.mantissa_bits - exponent);
        let steps = (value.abs() * inverse_step).round_ties_even() as u32;
        // A normal number's steps include its leading one, which raises the exponent field by one.
        let magnitude = (((exponent + self.bias - 1) as u32) << self.mantissa_bits).saturating_add(steps);
        let sign = if value.is_sign_negative() { self.sign } else { 0 };
        if magnitude > self.largest {
            self.infinity.unwrap_or(self.nan) | sign
        } else if magnitude | sign == self.nan {
            0
        } else {
            magnitude | sign
        }
    }
}

fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((1023 + exponent) as u64) << 52)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn encode(dtype: DType, value: f64) -> u32 {
        Format::of(dtype).unwrap().encode(value)
    }

    #[test]
    fn every_16_bit_value_and_midpoint_rounds_as_half_rounds_it() {
        for bits in 0..0x7f80_u16 {
            let midpoint = f32::from_bits(u32::from(bits) << 16 | 0x8000);
            for value in [half::f16::from_bits(bits).to_f32(), midpoint, -midpoint].into_iter().filter(|v| !v.is_nan())
            {
                assert_eq!(encode(DType::F16, value.into()), u32::from(half::f16::from_f32(value).to_bits()));
                assert_eq!(encode(DType::BF16, value.into()), u32::from(half::bf16::from_f32(value).to_bits()));
            }
        }
    }

    #[test]
    fn each_format_has_its_range() {
        let range = |dtype| Format::of(dtype).map(|format| (format.smallest(), format.largest())).unwrap();
        assert_eq!(range(DType::F8E4M3), (1.0 / 512.0, 448.0));
        assert_eq!(range(DType::F8E4M3Fnuz), (1.0 / 1024.0, 240.0));
        assert_eq!(range(DType::F8E5M2), (1.0 / 65536.0, 57344.0));
        assert_eq!(range(DType::F16), (half::f16::MIN_POSITIVE_SUBNORMAL.into(), half::f16::MAX.into()));
        assert_eq!(range(DType::BF16), (half::bf16::MIN_POSITIVE_SUBNORMAL.into(), half::bf16::MAX.into()));
    }

    #[test]
    fn an_f64_just_past_a_midpoint_is_rounded_once() {
        assert_eq!(encode(DType::F16, 1.0 + 2_f64.powi(-11) + 2_f64.powi(-50)), 0x3c01);
    }

    #[test]
    fn the_e4m3_formats_overflow_to_nan() {
        assert_eq!([464.0, 465.0, -0.0].map(|v| encode(DType::F8E4M3, v)), [0x7e, 0x7f, 0x80]);
        assert_eq!([240.0, f64::NEG_INFINITY, -1e-9].map(|v| encode(DType::F8E4M3Fnuz, v)), [0x7f, 0x80, 0]);
    }
}
