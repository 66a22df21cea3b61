//! NumPy's ways to fill, cut and extend arrays.

use wgtensor::Result;
use wgtensor::binding::{axis_of, renamed};
use wgtensor::prelude::*;

use crate::error::Sizes;
use crate::{Array, Casting, Order, Value, alike};

/// Whether `x` needs no copy to have this order.
pub fn lies_in(x: &Array, order: Order) -> bool {
    match order {
        Order::C => x.is_row_major(),
        Order::F => x.is_column_major(),
        Order::A | Order::K => true,
    }
}

/// An array, never a scalar, with `value` broadcast to `shape`.
pub fn full(device: &Device, shape: &[usize], value: &Value, dtype: Option<DType>, order: Order) -> Result<Array> {
    let dtype = dtype.unwrap_or(value.dtype());
    let values = match value {
        Value::Weak(number) => Tensor::full(device, shape, number.beside(dtype)?, dtype)?,
        _ => Tensor::full(device, shape, value.cast(device, dtype)?, dtype)?,
    };
    let reversed = (order == Order::F).then(|| Vec::from_iter((0..shape.len()).rev()));
    Array::lying(values, &reversed.unwrap_or_default())
}

/// Diagonal `offset` of a matrix, or the square matrix that has a vector there and zeros elsewhere.
pub fn diag(x: &Array, offset: isize) -> Result<Array> {
    renamed("diag", || {
        if x.rank() == 2 {
            return x.through(|x| x.diagonal(offset, 0, 1)).map(Array::read_only);
        }
        ensure!(x.rank() == 1, Shape, "shape {} is neither a vector's nor a matrix's", Sizes(x.shape()));
        let side = x.size() as i128 + offset.unsigned_abs() as i128;
        ensure!(side <= i64::MAX.into(), Value, "a size cannot be {side}");
        // Entry `j` lies in column `j + offset` above the main diagonal, and in column `j` below it.
        let margins = (offset.max(0).unsigned_abs(), offset.min(0).unsigned_abs());
        let zero = Tensor::zeros(x.device(), (), x.dtype())?;
        let row = x.tensor()?.pad([margins], Pad::Constant((&zero).into()))?;
        Tensor::shifted_eye(x.device(), row.len(), row.len(), offset, DType::Bool).select(row, zero).map(Array::new)
    })
}

/// A view with new axes of size 1, at these places of the result.
pub fn expand_dims(x: &Array, axes: &[isize]) -> Result<Array> {
    renamed("expand_dims", || {
        let rank = (x.rank() + axes.len()) as isize;
        if let Some(axis) = axes.iter().find(|axis| !(-rank..rank).contains(axis)) {
            return Err(error!(Axis, "axis {axis} is out of range for the result's {rank} axes"));
        }
        let mut places = Vec::from_iter(axes.iter().map(|axis| axis.rem_euclid(rank)));
        places.sort_unstable();
        ensure!(places.windows(2).all(|pair| pair[0] != pair[1]), Value, "axes {axes:?} name one twice");
        x.as_array()?.through(|x| places.iter().try_fold(x.clone(), |x, &place| x.unsqueeze(place)))
    })
}

/// Views, cut before each of some indices of an axis.
pub fn cut(x: &Array, cuts: &[isize], axis: isize) -> Result<Vec<Array>> {
    let before = vec![Slice::from(..); axis_of(x.shape(), axis)?];
    let bounds = Vec::from_iter([None].into_iter().chain(cuts.iter().copied().map(Some)).chain([None]));
    let part = |ends: &[Option<isize>]| {
        x.with_layout(x.layout.slice(&[&before[..], &[Slice::new(ends[0], ends[1], 1)]].concat())?)
    };
    bounds.windows(2).map(part).collect()
}

/// Views of `count` parts of an axis, whose sizes differ by at most 1, or with `is_even` not at all.
pub fn sections(x: &Array, count: isize, axis: isize, is_even: bool) -> Result<Vec<Array>> {
    let len = x.shape()[axis_of(x.shape(), axis)?] as i64;
    ensure!((1..=1 << 24).contains(&count), Value, "an axis cannot be cut into {count} parts");
    let (size, longer) = (len / count as i64, len % count as i64);
    ensure!(longer == 0 || !is_even, Value, "axis {axis} of shape {} has no {count} equal parts", Sizes(x.shape()));
    cut(x, &Vec::from_iter((1..count as i64).map(|part| (part * size + part.min(longer)) as isize)), axis)
}

/// Each entry of an axis less the one before it, `order` times over, once `before` and `after` are joined on.
pub fn diff(x: &Array, order: usize, axis: isize, before: Option<Tensor>, after: Option<Tensor>) -> Result<Array> {
    if order == 0 {
        return Ok(x.clone());
    }
    renamed("diff", || {
        let (axis, mut values) = (axis_of(x.shape(), axis)?, x.tensor()?);
        if before.is_some() || after.is_some() {
            let mut edge = x.shape().to_vec();
            edge[axis] = 1;
            let part = |part: Tensor| Ok(if part.rank() == 0 { part.broadcast_to(&edge)? } else { part }.into());
            let parts = [before, Some(values), after].into_iter().flatten().map(part).collect::<Result<Vec<_>>>()?;
            values = Tensor::concat(&alike(x.device(), &parts, None, Casting::SameKind)?, axis)?;
        }
        values.diff(order, axis).map(Array::new)
    })
}
