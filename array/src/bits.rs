//! The same bytes as elements of another size, in little-endian order.

use wgtensor::Result;
use wgtensor::prelude::*;

use crate::promotion::part_of;

pub fn unsigned(bytes: usize) -> DType {
    match bytes {
        1 => DType::U8,
        2 => DType::U16,
        4 => DType::U32,
        _ => DType::U64,
    }
}

/// `x` as a dtype of the same size.
pub fn same_bits(x: Tensor, dtype: DType) -> Result<Tensor> {
    match (x.dtype(), dtype) {
        (own, _) if own == dtype => Ok(x),
        // To the tensor crate, a bool has no bits.
        (DType::Bool, _) => x.cast(DType::U8).bitcast(dtype),
        (_, DType::Bool) => x.bitcast(DType::U8).cast(dtype),
        _ => x.bitcast(dtype),
    }
}

/// Each element as some of `unit`, along a new last axis.
pub fn split(x: &Tensor, unit: DType) -> Result<Tensor> {
    let (size, unit_size, column) = (x.dtype().size_in_bytes(), unit.size_in_bytes(), x.unsqueeze(-1)?);
    if size == unit_size {
        return same_bits(column, unit);
    }
    if part_of(x.dtype()).is_some() {
        let parts = Tensor::arange(x.device(), 0..2, DType::U32).eq(0).select(column.real(), column.imag())?;
        return split(&parts, unit)?.flatten(-2, -1);
    }
    let shifts = Tensor::arange(x.device(), 0..size / unit_size, unsigned(size)).mul(8 * unit_size);
    same_bits(column.bitcast(unsigned(size)).shift_right(shifts).cast(unsigned(unit_size))?, unit)
}

/// The inverse of `split`.
pub fn joined(units: &Tensor, dtype: DType) -> Result<Tensor> {
    let (size, unit_size) = (dtype.size_in_bytes(), units.dtype().size_in_bytes());
    let count = size / unit_size;
    if count == 1 {
        return same_bits(units.squeeze(-1)?, dtype);
    }
    if let Some(part) = part_of(dtype) {
        let half = |first: usize| joined(&units.narrow(-1, first, count / 2)?, part);
        return Tensor::complex(half(0), half(count / 2));
    }
    let wide = same_bits(units.clone(), unsigned(unit_size))?.cast(unsigned(size))?;
    let unit = |at: usize| wide.slice(s![..., at]).shift_left(8 * unit_size * at);
    (1..count).try_fold(unit(0)?, |low, at| low.bitwise_or(unit(at)))?.bitcast(dtype)
}
