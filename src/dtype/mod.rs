//! The 18 dtypes and how they combine.

mod element;
pub(crate) mod narrow;
mod scalar;

use std::fmt;
use std::str::FromStr;

pub use element::Element;
pub(crate) use scalar::{Constant, Scalar};

use crate::error::{Error, Result, Spelled, ensure, error};

/// The families of dtypes, in the order in which they win a promotion.
///
/// ```
/// # use wgtensor::{DType, Kind};
/// assert!(DType::U8.kind() == Kind::Int && DType::C64.kind() > Kind::Float);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    /// `bool`.
    Bool,
    /// Signed and unsigned ints.
    Int,
    /// Real floats of any width.
    Float,
    /// `c64` and `c128`.
    Complex,
}

macro_rules! dtypes {
    ($($(#[$doc:meta])* $variant:ident $name:literal $numpy:literal $wgsl:literal $kind:ident $bytes:literal,)*) => {
        /// The type of a tensor's elements. Each works on every adapter and is stored at its true width.
        ///
        /// ```
        /// # use wgtensor::DType;
        /// let dtype: DType = "bf16".parse()?;
        /// assert_eq!((dtype, dtype.size_in_bytes(), dtype.is_float()), (DType::BF16, 2, true));
        /// assert_eq!(DType::F8E4M3Fnuz.to_string(), "f8e4m3fnuz");
        /// # Ok::<(), wgtensor::Error>(())
        /// ```
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum DType {
            $($(#[$doc])* $variant,)*
        }

        impl DType {
            /// Every dtype.
            pub const ALL: &'static [DType] = &[$(Self::$variant),*];

            /// The bytes that one element takes.
            pub const fn size_in_bytes(self) -> usize {
                match self {
                    $(Self::$variant => $bytes,)*
                }
            }

            /// Its family.
            pub const fn kind(self) -> Kind {
                match self {
                    $(Self::$variant => Kind::$kind,)*
                }
            }

            /// Its type in the WGSL library, and the prefix of its functions there.
            pub(crate) const fn wgsl(self) -> &'static str {
                match self {
                    $(Self::$variant => $wgsl,)*
                }
            }

            pub(crate) const fn numpy_name(self) -> &'static str {
                match self {
                    $(Self::$variant => $numpy,)*
                }
            }

            const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

dtypes! {
    /// True or false, in one byte.
    Bool "bool" "bool" "BOOL" Bool 1,
    /// 8-bit signed integer.
    I8 "i8" "int8" "I8" Int 1,
    /// 16-bit signed integer.
    I16 "i16" "int16" "I16" Int 2,
    /// 32-bit signed integer.
    I32 "i32" "int32" "I32" Int 4,
    /// 64-bit signed integer.
    I64 "i64" "int64" "I64" Int 8,
    /// 8-bit unsigned integer.
    U8 "u8" "uint8" "U8" Int 1,
    /// 16-bit unsigned integer.
    U16 "u16" "uint16" "U16" Int 2,
    /// 32-bit unsigned integer.
    U32 "u32" "uint32" "U32" Int 4,
    /// 64-bit unsigned integer.
    U64 "u64" "uint64" "U64" Int 8,
    /// OCP's 8-bit float e4m3fn: up to 448, with NaN but no infinity.
    F8E4M3 "f8e4m3" "float8_e4m3fn" "F8E4M3" Float 1,
    /// AMD's 8-bit float e4m3fnuz: up to 240, with NaN but no infinity or negative zero.
    F8E4M3Fnuz "f8e4m3fnuz" "float8_e4m3fnuz" "F8E4M3FNUZ" Float 1,
    /// OCP's 8-bit float e5m2: up to 57,344.
    F8E5M2 "f8e5m2" "float8_e5m2" "F8E5M2" Float 1,
    /// IEEE half precision.
    F16 "f16" "float16" "F16" Float 2,
    /// bfloat16: the range of `f32` with 8 significant bits.
    BF16 "bf16" "bfloat16" "BF16" Float 2,
    /// IEEE single precision.
    F32 "f32" "float32" "F32" Float 4,
    /// IEEE double precision, in software where the adapter lacks it.
    F64 "f64" "float64" "F64" Float 8,
    /// Two `f32`. This is NumPy's `complex64` but num-complex's **`Complex32`**.
    C64 "c64" "complex64" "C64" Complex 8,
    /// Two `f64`. This is NumPy's `complex128` but num-complex's **`Complex64`**.
    C128 "c128" "complex128" "C128" Complex 16,
}

impl DType {
    /// Whether this is one of the seven real floating-point dtypes.
    pub const fn is_float(self) -> bool {
        matches!(self.kind(), Kind::Float)
    }

    /// The step from 1 to the next larger value, for a float or the parts of a complex number.
    ///
    /// ```
    /// # use wgtensor::DType;
    /// assert_eq!([DType::BF16, DType::C128, DType::U8].map(DType::eps), [Some(0.0078125), Some(f64::EPSILON), None]);
    /// ```
    pub fn eps(self) -> Option<f64> {
        match self.part() {
            Self::F32 => Some(f32::EPSILON.into()),
            Self::F64 => Some(f64::EPSILON),
            other => narrow::Format::of(other).map(|format| f64::from(1 << format.mantissa_bits).recip()),
        }
    }

    pub(crate) const fn is_signed_int(self) -> bool {
        matches!(self, Self::I8 | Self::I16 | Self::I32 | Self::I64)
    }

    /// The bytes that `len` elements take, which can exceed a 32-bit `usize`.
    pub(crate) const fn bytes_for(self, len: usize) -> u64 {
        (len as u64).saturating_mul(self.size_in_bytes() as u64)
    }

    /// The dtype that ops on this one are computed in: `f32` for narrow floats, else itself.
    pub(crate) const fn computed_in(self) -> Self {
        if self.is_float() && self.size_in_bytes() < 4 { Self::F32 } else { self }
    }

    /// The `f32` or `f64` whose bits these are, the low word first.
    pub(crate) fn number_in(self, [low, high]: [u32; 2]) -> f64 {
        if self == Self::F64 {
            f64::from_bits(u64::from(high) << 32 | u64::from(low))
        } else {
            f32::from_bits(low).into()
        }
    }

    /// Whether it is a float whose values are all those of an `f16` too.
    pub(crate) const fn fits_f16(self) -> bool {
        matches!(self, Self::F16 | Self::F8E4M3 | Self::F8E4M3Fnuz | Self::F8E5M2)
    }

    /// This dtype, or the device's `default_float` in place of bool and ints.
    pub(crate) fn float_valued(self, default_float: Self) -> Self {
        if self.kind() < Kind::Float { default_float } else { self }
    }

    /// The dtype of a complex number's parts; a real dtype is its own.
    pub(crate) const fn part(self) -> Self {
        match self {
            Self::C64 => Self::F32,
            Self::C128 => Self::F64,
            real => real,
        }
    }

    /// The complex dtype that holds this one.
    pub(crate) const fn complex(self) -> Self {
        if matches!(self, Self::F64 | Self::C128) { Self::C128 } else { Self::C64 }
    }

    /// The dtype that two tensors are both cast to before an op.
    pub(crate) fn promote(self, other: Self) -> Result<Self> {
        let order = |dtype: Self| (dtype.kind(), dtype.size_in_bytes());
        let (low, high) = if order(self) <= order(other) { (self, other) } else { (other, self) };
        Ok(match (low.kind(), high.kind()) {
            _ if low == high => high,
            (_, Kind::Complex) if low == Self::F64 => Self::C128,
            (Kind::Float, Kind::Float) if order(low) == order(high) => match low.size_in_bytes() {
                1 => Self::F16,
                _ => Self::F32,
            },
            (Kind::Int, Kind::Int) if low.is_signed_int() != high.is_signed_int() => {
                let (signed, unsigned) = if low.is_signed_int() { (low, high) } else { (high, low) };
                ensure!(unsigned != Self::U64, DType, "no dtype holds both {self} and {other}; cast one of them first");
                match signed.size_in_bytes().max(2 * unsigned.size_in_bytes()) {
                    2 => Self::I16,
                    4 => Self::I32,
                    _ => Self::I64,
                }
            }
            _ => high,
        })
    }

    /// The dtype of an op between a tensor of this dtype and a Rust scalar, which has a kind but no width.
    pub(crate) fn promote_scalar(self, scalar: Kind, default_float: Self) -> Self {
        match scalar {
            Kind::Int if scalar > self.kind() => Self::I64,
            Kind::Float => self.float_valued(default_float),
            Kind::Complex => self.float_valued(default_float).complex(),
            _ => self,
        }
    }

    /// Refuses the one cast that would drop data unasked: complex to a real number.
    pub(crate) fn check_cast(self, to: Self) -> Result<()> {
        let keeps_meaning = self.kind() != Kind::Complex || matches!(to.kind(), Kind::Bool | Kind::Complex);
        ensure!(keeps_meaning, DType, "{self} to {to} would drop the imaginary part; take `real` or `abs` first");
        Ok(())
    }
}

impl fmt::Display for DType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Spelled(self.name(), self.numpy_name()).fmt(f)
    }
}

impl FromStr for DType {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Self::ALL.iter().copied().find(|dtype| dtype.name() == name).ok_or_else(|| {
            let names: Vec<_> = Self::ALL.iter().map(|dtype| dtype.name()).collect();
            error!(DType, "there is no dtype {name:?}; the dtypes are {}", names.join(", "))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::DType::{self, *};

    #[test]
    fn promotion_takes_the_higher_kind_or_the_smallest_dtype_that_holds_both() {
        let table = [
            (Bool, U8, U8),
            (U8, I8, I16),
            (U32, I8, I64),
            (U8, I32, I32),
            (I64, F16, F16),
            (F16, BF16, F32),
            (F8E4M3, F8E5M2, F16),
            (F8E5M2, BF16, BF16),
            (F64, C64, C128),
            (I64, C64, C64),
        ];
        for (a, b, both) in table {
            assert_eq!((a.promote(b).unwrap(), b.promote(a).unwrap()), (both, both), "{a} with {b}");
        }
        assert!(U64.promote(I8).unwrap_err().to_string().contains("cast"));
    }

    #[test]
    fn names_round_trip() {
        assert!(DType::ALL.iter().all(|dtype| dtype.to_string().parse::<DType>().unwrap() == *dtype));
        assert!("float".parse::<DType>().unwrap_err().to_string().contains("bf16"));
    }
}
