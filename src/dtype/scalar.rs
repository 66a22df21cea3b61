//! Rust scalars, and their conversion to a dtype.

use std::fmt;

use super::narrow::Format;
use super::{DType, Kind};
use crate::error::{Result, Spelled, ensure};

/// A Rust scalar: it has a kind but no width.
#[derive(Clone, Copy, Debug)]
pub enum Scalar {
    Bool(bool),
    Int(i128),
    Float(f64),
    Complex(f64, f64),
}

/// One value of a dtype, as the bits that a buffer would hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Constant {
    pub dtype: DType,
    bits: u128,
}

impl Constant {
    pub fn zero(dtype: DType) -> Self {
        Self { dtype, bits: 0 }
    }

    pub fn word(bits: u32) -> Self {
        Self { dtype: DType::U32, bits: bits.into() }
    }

    /// Its 32-bit words, lowest first.
    pub fn words(self) -> impl Iterator<Item = u32> {
        (0..self.dtype.size_in_bytes().div_ceil(4)).map(move |word| (self.bits >> (32 * word)) as u32)
    }
}

impl Scalar {
    pub fn kind(self) -> Kind {
        match self {
            Self::Bool(_) => Kind::Bool,
            Self::Int(_) => Kind::Int,
            Self::Float(_) => Kind::Float,
            Self::Complex(..) => Kind::Complex,
        }
    }

    /// Whether rounding it to `f32` or `c64` loses nothing.
    pub fn fits_f32(self) -> bool {
        let fits = |value: f64| f64::from(value as f32) == value || value.is_nan();
        match self {
            Self::Bool(_) => true,
            Self::Int(int) => int as f32 as i128 == int,
            Self::Float(float) => fits(float),
            Self::Complex(re, im) => fits(re) && fits(im),
        }
    }

    /// Converts as `cast` does, except that an int has to fit an int dtype.
    pub fn to(self, dtype: DType) -> Result<Constant> {
        let bits = match self {
            Self::Bool(flag) => return Self::Int(flag.into()).to(dtype),
            Self::Int(int) => int_bits(int, dtype)?,
            Self::Float(float) => float_bits(float, dtype),
            Self::Complex(re, im) if dtype == DType::Bool => u128::from(re != 0.0 || im != 0.0),
            Self::Complex(re, im) => {
                DType::C128.check_cast(dtype)?;
                float_bits(re, dtype) | float_bits(im, dtype) << (4 * dtype.size_in_bytes())
            }
        };
        Ok(Constant { dtype, bits: bits & (u128::MAX >> (128 - 8 * dtype.size_in_bytes())) })
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Bool(flag) => if flag { Spelled("true", "True") } else { Spelled("false", "False") }.fmt(f),
            Self::Int(int) => write!(f, "{int}"),
            Self::Float(float) => write!(f, "{float:?}"),
            Self::Complex(re, im) => write!(f, "{re:?}{im:+?}{}", Spelled("i", "j")),
        }
    }
}

fn int_range(dtype: DType) -> (i128, i128) {
    let count = 1_i128 << (8 * dtype.size_in_bytes());
    if dtype.is_signed_int() { (-count / 2, count / 2 - 1) } else { (0, count - 1) }
}

fn int_bits(int: i128, dtype: DType) -> Result<u128> {
    if dtype.kind() == Kind::Int {
        let (min, max) = int_range(dtype);
        ensure!((min..=max).contains(&int), Overflow, "{int} does not fit {dtype}, which holds {min} to {max}");
        return Ok(int as u128);
    }
    Ok(float_bits(if dtype.part() == DType::F64 { int as f64 } else { rounded_to_odd(int) }, dtype))
}

/// `int` as an `f64` that any narrower float rounds just as it would round `int` itself.
fn rounded_to_odd(int: i128) -> f64 {
    let magnitude = int.unsigned_abs();
    let dropped = (128 - magnitude.leading_zeros()).saturating_sub(53);
    let kept = magnitude >> dropped | u128::from(magnitude.trailing_zeros() < dropped);
    ((kept << dropped) as f64).copysign(int as f64)
}

fn float_bits(float: f64, dtype: DType) -> u128 {
    match (dtype.kind(), Format::of(dtype)) {
        (Kind::Bool, _) => u128::from(float != 0.0),
        (Kind::Int, _) => {
            let (min, max) = int_range(dtype);
            (float as i128).clamp(min, max) as u128
        }
        (_, Some(format)) => format.encode(float).into(),
        _ if dtype.part() == DType::F64 => float.to_bits().into(),
        _ => (float as f32).to_bits().into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_int_is_rounded_once() {
        let just_past_a_tie = (1 << 60) + (1 << 36) + 1;
        assert_eq!(
            Scalar::Int(just_past_a_tie).to(DType::F32).unwrap().bits,
            (just_past_a_tie as f32).to_bits().into()
        );
    }

    #[test]
    fn ints_have_to_fit_but_floats_saturate() {
        assert!(Scalar::Int(128).to(DType::I8).is_err());
        assert_eq!(Scalar::Int(-128).to(DType::I8).unwrap().bits, 0x80);
        assert_eq!(Scalar::Float(1e9).to(DType::I8).unwrap().bits, 0x7f);
    }
}
