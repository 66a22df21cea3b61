//! Facts about dtypes, stated apart from the library's own so that each checks the other.

use std::ops::RangeInclusive;

use wgtensor::DType::{self, *};

/// The order in which kinds promote.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Bool,
    Int,
    Float,
    Complex,
}

pub fn kind(dtype: DType) -> Kind {
    match dtype {
        Bool => Kind::Bool,
        I8 | I16 | I32 | I64 | U8 | U16 | U32 | U64 => Kind::Int,
        C64 | C128 => Kind::Complex,
        _ => Kind::Float,
    }
}

/// Whether the dtype is bool or an int.
pub fn is_whole(dtype: DType) -> bool {
    kind(dtype) <= Kind::Int
}

pub fn is_unsigned(dtype: DType) -> bool {
    matches!(dtype, U8 | U16 | U32 | U64)
}

/// The bits that carry a value: 1 for bool.
pub fn width(dtype: DType) -> u32 {
    if dtype == Bool { 1 } else { 8 * dtype.size_in_bytes() as u32 }
}

pub fn int_range(dtype: DType) -> RangeInclusive<i128> {
    let count = 1 << width(dtype);
    if dtype == Bool || is_unsigned(dtype) { 0..=count - 1 } else { -count / 2..=count / 2 - 1 }
}

/// The dtype of a complex number's parts; any other dtype itself.
pub fn part(dtype: DType) -> DType {
    match dtype {
        C64 => F32,
        C128 => F64,
        other => other,
    }
}

/// The float type that arithmetic on this dtype is done in.
pub fn computed(dtype: DType) -> DType {
    if part(dtype) == F64 { F64 } else { F32 }
}

/// The dtype that a float-valued op makes of its operands.
pub fn float_valued(dtype: DType) -> DType {
    if is_whole(dtype) { F32 } else { dtype }
}

/// The dtype of a sum or a product.
pub fn accumulated(dtype: DType) -> DType {
    match dtype {
        _ if is_unsigned(dtype) => U64,
        _ if is_whole(dtype) => I64,
        _ => dtype,
    }
}

/// The dtype that two tensors are cast to, where there is one.
pub fn promoted(a: DType, b: DType) -> Option<DType> {
    let rank = |dtype| (kind(dtype), width(dtype));
    let (low, high) = if rank(a) <= rank(b) { (a, b) } else { (b, a) };
    match (kind(low), kind(high)) {
        _ if (low, high) == (F64, C64) => Some(C128),
        (Kind::Int, Kind::Int) => [U8, I8, U16, I16, U32, I32, U64, I64].into_iter().find(|&wide| {
            let holds = |range: RangeInclusive<i128>| [range.start(), range.end()].map(|n| int_range(wide).contains(n));
            [holds(int_range(a)), holds(int_range(b))] == [[true; 2]; 2]
        }),
        (Kind::Float, Kind::Float) if a != b && width(a) == width(b) => Some(if width(a) == 8 { F16 } else { F32 }),
        _ => Some(high),
    }
}
