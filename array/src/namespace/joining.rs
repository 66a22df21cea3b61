//! Joining, cutting and picking entries.

use super::prelude::*;
use super::shapes::{along, along_some, column_of, with_rank};
use super::{at_once, keys};
use crate::Index;
use crate::functions::in_one_dtype;

/// What becomes of an index that is out of range.
#[derive(Clone, Copy, PartialEq)]
pub enum Outside {
    /// It is an error.
    Raise,
    /// It goes on from the other end.
    Wrap,
    /// It is the nearest one within the range.
    Clip,
}

impl std::str::FromStr for Outside {
    type Err = wgtensor::Error;

    fn from_str(name: &str) -> Result<Self> {
        match name {
            "raise" => Ok(Self::Raise),
            "wrap" => Ok(Self::Wrap),
            "clip" => Ok(Self::Clip),
            _ => Err(error!(Value, "`mode` has to be \"raise\", \"wrap\" or \"clip\", not {name:?}")),
        }
    }
}

impl Outside {
    /// Bools or ints as indices into `size` entries.
    pub fn applied(self, indices: Tensor, size: usize) -> Result<Tensor> {
        ensure!(indices.dtype().kind() <= Kind::Int, DType, "indices are ints, not {}", indices.dtype());
        ensure!(size > 0 || indices.is_empty(), Index, "there are no entries to index");
        match self {
            Self::Raise if indices.dtype() != DType::Bool => Ok(indices),
            Self::Wrap if size > 0 => cast(indices, DType::I64).remainder(size),
            Self::Clip if size > 0 => cast(indices, DType::I64).clamp(0, size - 1),
            _ => cast(indices, DType::I64),
        }
    }
}

/// Each part as a vector. Only so can one be a plain number, which takes the dtype of the others.
fn flattened(device: &Device, parts: Arrays, dtype: Option<DType>) -> Result<Vec<Tensor>> {
    let values = match parts {
        Arrays::List(items) => operands(device, &items)?,
        Arrays::Block(block) => vec![block.into()],
    };
    let common = dtype.is_none().then(|| Value::common_dtype(&values));
    let vector = |value: &Value| value.cast(device, common.unwrap_or(value.dtype())).reshape(-1);
    values.iter().map(vector).collect()
}

/// The entries of `block` side by side along their `axis`.
fn merged(block: &Array, axis: isize) -> Result<Tensor> {
    let mut shape = block.shape()[1..].to_vec();
    ensure!(!shape.is_empty(), Value, "scalars have no axis to be joined along");
    let axis = axis_of(&shape, axis)?;
    shape[axis] *= block.shape()[0];
    block.tensor().moveaxis(0, axis).reshape(shape)
}

/// The parts, each changed by `lift`, and the rank of the first.
fn lifted(device: &Device, parts: Arrays, lift: fn(Array) -> Result<Array>) -> Result<(Arrays, usize)> {
    if let Arrays::Block(block) = &parts {
        let first = lift(at_once(block.clone().get(vec![Index::Int(0)]))?)?;
        let block = block.tensor().reshape([&block.shape()[..1], first.shape()].concat())?;
        return Ok((Arrays::Block(Array::new(block)), first.rank()));
    }
    let parts = parts.arrays(device)?.into_iter().map(lift).collect::<Result<Vec<_>>>()?;
    let rank = parts.first().map_or(1, Array::rank);
    Ok((Arrays::List(parts.into_iter().map(Argument::Array).collect()), rank))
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
        let parts = match (arrays, axis) {
            (arrays, None) => flattened(device, arrays, dtype)?,
            (Arrays::Block(block), Some(axis)) => vec![merged(&block, axis)?],
            (arrays, _) => arrays.tensors(device)?,
        };
        Tensor::concat(&in_one_dtype(parts, dtype, casting)?, axis.unwrap_or(0))
    }

    /// Arrays of one shape joined along a new axis.
    fn stack(arrays: Arrays, axis: isize = 0; dtype: Option<DType> = null, casting: Casting = "same_kind") -> Tensor {
        if let Arrays::Block(block) = arrays {
            let moved = block.through(|x| x.moveaxis(0, axis))?;
            return Tensor::concat(&in_one_dtype(vec![moved.tensor()?], dtype, casting)?, axis);
        }
        Tensor::stack(&in_one_dtype(arrays.tensors(device)?, dtype, casting)?, axis)
    }

    /// The arrays joined along the first axis. A vector is a row.
    fn vstack(tup: Arrays; dtype: Option<DType> = null, casting: Casting = "same_kind") -> Tensor {
        concatenate(device, lifted(device, tup, |x| with_rank(x, 2))?.0, Some(0), dtype, casting)
    }

    /// The arrays joined along the second axis, or vectors end to end.
    fn hstack(tup: Arrays; dtype: Option<DType> = null, casting: Casting = "same_kind") -> Tensor {
        let (parts, rank) = lifted(device, tup, |x| with_rank(x, 1))?;
        concatenate(device, parts, Some((rank > 1).into()), dtype, casting)
    }

    /// The arrays joined along the third axis. A matrix is a layer.
    fn dstack(tup: Arrays) -> Tensor {
        concatenate(device, lifted(device, tup, |x| column_of(x, 2))?.0, Some(2), None, Casting::SameKind)
    }

    /// The arrays joined along the second axis. A vector is a column.
    fn column_stack(tup: Arrays) -> Tensor {
        concatenate(device, lifted(device, tup, |x| column_of(x, 1))?.0, Some(1), None, Casting::SameKind)
    }

    /// A new array of `arr` and then `values`, along an axis or with both flattened.
    fn append(arr: Array, values: Array, axis: Option<isize> = null) -> Tensor {
        concatenate(device, Arrays::List([arr, values].map(Argument::Array).into()), axis, None, Casting::SameKind)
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
        let (x, axis) = along_some(a, axis)?;
        x.take(mode.applied(indices.0.tensor(device)?, x.shape()[axis_of(x.shape(), axis)?]), axis)
    }

    /// For each position in the other axes, the entries at its own `indices` along `axis`.
    fn take_along_axis(arr: Tensor, indices: Whole, axis: Option<isize> = -1) -> Tensor {
        let (x, axis) = along(arr, axis)?;
        ensure!(indices.0.dtype().kind() == Kind::Int, Index, "indices are ints, not {}", indices.0.dtype());
        x.take_along_axis(indices.0.tensor(device), axis)
    }

    /// Writes `values` to the places in `arr` that `take_along_axis` would read.
    fn put_along_axis(arr: Destination, indices: Argument, values: Argument, axis: isize) -> () {
        keys::put_along_axis(arr.0, &indices, &values, axis)
    }

    /// Writes `src` to `dst` where `where` is true. Both broadcast to it.
    fn copyto(dst: Destination, src: Value, casting: Casting = "same_kind", r#where: Mask = true) -> () {
        dst.0.copy_from(&src, r#where.0.as_ref(), casting)
    }

    /// The elements where `condition` is true, with both flattened. That may be the shorter.
    fn extract(condition: Tensor, arr: Tensor) -> Later<Tensor> {
        let (x, found) = (arr.reshape(-1)?, super::sorting::flatnonzero(device, condition)?);
        later(async move { x.take(found.await, 0) })
    }
}
