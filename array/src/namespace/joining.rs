//! Joining, cutting and picking entries.

use super::prelude::*;
use super::shapes::{along, with_rank};
use super::{at_once, keys};
use crate::Index;

pub enum Outside {
    Raise,
    Wrap,
    Clip,
}

choices! { Outside { "raise" => Outside::Raise, "wrap" => Outside::Wrap, "clip" => Outside::Clip } }

fn joined(device: &Device, parts: Vec<Array>, dtype: Option<DType>, casting: Casting) -> Result<Vec<Tensor>> {
    alike(device, &Vec::from_iter(parts.into_iter().map(Value::Array)), dtype, casting)
}

/// The parts, each changed by `lift`, joined along the axis that `axis` gives for the rank of the first.
fn lifted(
    device: &Device,
    parts: &Arrays,
    lift: fn(Array) -> Result<Array>,
    axis: fn(usize) -> usize,
) -> Result<Tensor> {
    let parts = parts.arrays(device)?.into_iter().map(lift).collect::<Result<Vec<_>>>()?;
    let axis = axis(parts.first().map_or(1, Array::rank));
    Tensor::concat(&joined(device, parts, None, Casting::SameKind)?, axis)
}

/// With a new last axis, if it has `rank` axes.
fn column_of(x: Array, rank: usize) -> Result<Array> {
    let x = with_rank(x, rank)?;
    if x.rank() == rank { x.through(|x| x.unsqueeze(-1)) } else { Ok(x) }
}

fn cut(x: &Array, places: Either<isize, Vec<isize>>, axis: isize, is_even: bool) -> Result<Vec<Array>> {
    match places {
        Either::First(count) => crate::sections(x, count, axis, is_even),
        Either::Second(cuts) => crate::cut(x, &cuts, axis),
    }
}

functions! { device;
    /// The arrays joined along an axis that they have. With an `axis` of null they are flattened first.
    #[alias(concat)]
    fn concatenate(
        arrays: Arrays, axis: Option<isize> = 0; dtype: Option<DType> = null, casting: Casting = "same_kind",
    ) -> Tensor {
        let parts = joined(device, arrays.arrays(device)?, dtype, casting)?;
        let parts = parts.into_iter().map(|part| Ok(along(part, axis)?.0)).collect::<Result<Vec<_>>>()?;
        Tensor::concat(&parts, axis.unwrap_or(0))
    }

    /// Arrays of one shape joined along a new axis.
    fn stack(arrays: Arrays, axis: isize = 0; dtype: Option<DType> = null, casting: Casting = "same_kind") -> Tensor {
        Tensor::stack(&joined(device, arrays.arrays(device)?, dtype, casting)?, axis)
    }

    /// The arrays joined along the first axis. A vector is a row.
    fn vstack(tup: Arrays) -> Tensor {
        lifted(device, &tup, |x| with_rank(x, 2), |_| 0)
    }

    /// The arrays joined along the second axis, or vectors end to end.
    fn hstack(tup: Arrays) -> Tensor {
        lifted(device, &tup, |x| with_rank(x, 1), |rank| usize::from(rank > 1))
    }

    /// The arrays joined along the third axis. A matrix is a layer.
    fn dstack(tup: Arrays) -> Tensor {
        lifted(device, &tup, |x| column_of(x, 2), |_| 2)
    }

    /// The arrays joined along the second axis. A vector is a column.
    fn column_stack(tup: Arrays) -> Tensor {
        lifted(device, &tup, |x| column_of(x, 1), |_| 1)
    }

    /// A new array of `arr` and then `values`, along an axis or with both flattened.
    fn append(arr: Argument, values: Argument, axis: Option<isize> = null) -> Tensor {
        concatenate(device, Arrays(vec![arr, values]), axis, None, Casting::SameKind)
    }

    /// Views of the entries of an axis, each without it.
    fn unstack(x: Array, axis: isize = 0) -> Vec<Array> {
        let moved = x.through(|x| x.moveaxis(axis, 0))?;
        (0..moved.shape()[0]).map(|at| at_once(moved.clone().get(vec![Index::Int(at as isize)]))).collect()
    }

    /// Views, cut before each of some indices, or into a number of equal parts.
    fn split(ary: Array, indices_or_sections: Either<isize, Vec<isize>>, axis: isize = 0) -> Vec<Array> {
        cut(&ary, indices_or_sections, axis, true)
    }

    /// As `split`, but the sizes of a number of parts may differ by 1.
    fn array_split(ary: Array, indices_or_sections: Either<isize, Vec<isize>>, axis: isize = 0) -> Vec<Array> {
        cut(&ary, indices_or_sections, axis, false)
    }

    /// The entries at `indices` of an axis, or of the flattened array. One out of range is an error when the result is
    /// read, unless `mode` says otherwise.
    fn take(a: Tensor, indices: Whole, axis: Option<isize> = null; mode: Outside = "raise") -> Tensor {
        let ((x, axis), indices) = (along(a, axis)?, indices.0.tensor(device)?);
        let size = x.shape()[axis_of(x.shape(), axis)?];
        ensure!(indices.dtype().kind() <= Kind::Int, DType, "indices are ints, not {}", indices.dtype());
        let indices = match mode {
            Outside::Raise if indices.dtype() != DType::Bool => Ok(indices),
            Outside::Raise => indices.cast(DType::I64),
            Outside::Wrap => indices.cast(DType::I64).remainder(size),
            Outside::Clip => indices.cast(DType::I64).clamp(0, size.saturating_sub(1)),
        };
        x.take(indices, axis)
    }

    /// For each position in the other axes, the entries at its own `indices` along `axis`.
    fn take_along_axis(arr: Tensor, indices: Whole, axis: Option<isize> = -1) -> Tensor {
        let (x, axis) = along(arr, axis)?;
        x.take_along_axis(indices.0.tensor(device), axis)
    }

    /// Writes `values` to the places in `arr` that `take_along_axis` would read.
    fn put_along_axis(arr: Destination, indices: Argument, values: Argument, axis: isize) -> () {
        keys::put_along_axis(arr.0, &indices, &values, axis)
    }

    /// Writes `src` to `dst` where `where` is true. Both broadcast to it.
    fn copyto(dst: Destination, src: Value, casting: Casting = "same_kind", r#where: Option<Array> = null) -> () {
        dst.0.copy_from(&src, r#where.as_ref(), casting)
    }

    /// The elements where `condition` is true, with both flattened.
    fn extract(condition: Tensor, arr: Tensor) -> Later<Tensor> {
        later(arr.reshape(-1)?.mask_select_async(cast(condition, DType::Bool).reshape(-1)))
    }
}
