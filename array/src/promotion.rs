//! NumPy's rules for combining and casting dtypes.

use std::cmp::Reverse;
use std::fmt;
use std::str::FromStr;

use wgtensor::DType::{self, Bool, C64, C128, F16, F32, F64, I16, I32, I64, U8, U16, U32, U64};
use wgtensor::{Error, Kind, Result, Tensor};

/// The smallest dtype that holds the values of both.
pub fn promote(a: DType, b: DType) -> DType {
    let order = |dtype: DType| (dtype.kind(), dtype.size_in_bytes());
    let (low, high) = if order(a) <= order(b) { (a, b) } else { (b, a) };
    match (low.kind(), high.kind()) {
        _ if low == high || low == Bool => high,
        (_, Kind::Int) if is_unsigned(low) == is_unsigned(high) => high,
        (_, Kind::Int) if is_unsigned(low) && order(low) < order(high) => high,
        (_, Kind::Int) => match high.size_in_bytes() {
            1 => I16,
            2 => I32,
            4 => I64,
            _ => F64,
        },
        (Kind::Int, _) if low.size_in_bytes() == 1 => high,
        (Kind::Int, _) => promote(float_valued(low), high),
        _ if order(low) == order(high) => [F16, F32][usize::from(low.size_in_bytes() > 1)],
        _ if low == F64 => C128,
        _ => high,
    }
}

/// The dtype that these promote to, with a plain number of the kind `weak`, which has no width.
pub fn result_type(dtypes: impl IntoIterator<Item = DType>, weak: Kind) -> DType {
    let mut dtypes = dtypes.into_iter();
    let first_two = [dtypes.next(), dtypes.next()].map(|dtype| dtype.unwrap_or(Bool));
    let common = match dtypes.next() {
        None => promote(first_two[0], first_two[1]),
        Some(third) => {
            // The highest kind goes first, so that the order given makes no difference.
            let mut all: Vec<_> = first_two.into_iter().chain([third]).chain(dtypes).collect();
            all.sort_unstable_by_key(|dtype| Reverse(dtype.kind()));
            all.into_iter().fold(Bool, promote)
        }
    };
    match weak {
        _ if weak <= common.kind() => common,
        Kind::Complex if common.is_float() && common != F64 => C64,
        _ => default_of(weak),
    }
}

pub fn default_of(kind: Kind) -> DType {
    [Bool, I64, F64, C128][kind as usize]
}

/// The dtype in which NumPy computes a function such as `sin`: for ints, the narrowest float that holds them.
pub fn float_valued(dtype: DType) -> DType {
    match dtype.size_in_bytes() {
        _ if dtype.kind() >= Kind::Float => dtype,
        1 => F16,
        2 => F32,
        _ => F64,
    }
}

pub fn is_unsigned(dtype: DType) -> bool {
    matches!(dtype, U8 | U16 | U32 | U64)
}

/// The dtype of a complex one's parts.
pub fn part_of(dtype: DType) -> Option<DType> {
    match dtype {
        C64 => Some(F32),
        C128 => Some(F64),
        _ => None,
    }
}

/// The least and the greatest value of an int dtype.
pub fn int_range(dtype: DType) -> (i128, i128) {
    let count = 1_i128 << (8 * dtype.size_in_bytes());
    if is_unsigned(dtype) { (0, count - 1) } else { (-count / 2, count / 2 - 1) }
}

/// Which casts a call may make.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Casting {
    /// None.
    No,
    /// Those that keep every value.
    Safe,
    /// Also those to a narrower dtype of the same kind.
    #[default]
    SameKind,
    /// Any.
    Unsafe,
}

impl Casting {
    /// Whether it allows this cast.
    pub fn allows(self, from: DType, to: DType) -> bool {
        let rank = |dtype: DType| (dtype.kind(), !is_unsigned(dtype));
        match self {
            Self::No => from == to,
            Self::Safe => promote(from, to) == to,
            Self::SameKind => rank(from) <= rank(to),
            Self::Unsafe => true,
        }
    }

    /// The same, as an error about `what`.
    pub fn check(self, what: &str, from: DType, to: DType) -> Result<()> {
        ensure!(self.allows(from, to), DType, "{what} is {from}, which cannot become {to} with casting '{self}'");
        Ok(())
    }
}

impl FromStr for Casting {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Ok(match name {
            // They differ in byte orders, of which the device has one.
            "no" | "equiv" => Self::No,
            "safe" => Self::Safe,
            "same_kind" => Self::SameKind,
            "unsafe" => Self::Unsafe,
            _ => {
                return Err(error!(Value, "`casting` is 'no', 'equiv', 'safe', 'same_kind' or 'unsafe', not '{name}'"));
            }
        })
    }
}

impl fmt::Display for Casting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["no", "safe", "same_kind", "unsafe"][*self as usize])
    }
}

/// Bools and ints as `f64`.
pub fn floating(x: Tensor) -> Result<Tensor> {
    if x.dtype().kind() < Kind::Float { x.cast(DType::F64) } else { Ok(x) }
}

/// In 64 bits, as NumPy computes much.
pub fn doubled(x: Tensor) -> Result<Tensor> {
    let dtype = promote(x.dtype(), DType::F64);
    crate::value::cast(x, dtype)
}
