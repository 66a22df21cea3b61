//! Views with other axes, and copies with repeated entries.

use super::prelude::*;

/// The array itself, or a view with as many new first axes as it lacks.
pub(super) fn with_rank(x: Array, rank: usize) -> Result<Array> {
    (x.rank()..rank).try_fold(x.as_array()?, |x, _| x.through(|x| x.unsqueeze(0)))
}

/// The same, with a new last axis if it then has `rank` axes.
pub(super) fn column_of(x: Array, rank: usize) -> Result<Array> {
    let x = with_rank(x, rank)?;
    if x.rank() == rank { x.through(|x| x.unsqueeze(-1)) } else { Ok(x) }
}

/// A tensor and one of its axes, or without an axis the flattened tensor and its only one.
pub(super) fn along(x: Tensor, axis: Option<isize>) -> Result<(Tensor, isize)> {
    axis.map_or_else(|| Ok((x.reshape(-1)?, 0)), |axis| Ok((x.clone(), axis)))
}

/// The same, for the functions that take a scalar as a vector.
pub(super) fn along_some(x: Tensor, axis: Option<isize>) -> Result<(Tensor, isize)> {
    along(if x.rank() == 0 { x.reshape(1)? } else { x }, axis)
}

/// These axes counted from the start, or all of them.
pub(super) fn chosen_axes(shape: &[usize], given: Axis) -> Result<Vec<usize>> {
    let Some(given) = given else { return Ok((0..shape.len()).collect()) };
    let chosen = given.iter().map(|&axis| axis_of(shape, axis)).collect::<Result<Vec<_>>>()?;
    ensure!((0..chosen.len()).all(|at| !chosen[..at].contains(&chosen[at])), Value, "axes {given:?} name one twice");
    Ok(chosen)
}

/// The shape that all of these broadcast to.
pub fn common_shape(shapes: &[impl AsRef<[usize]>]) -> Result<Vec<usize>> {
    let both = |joint: Vec<usize>, own: &[usize]| Ok(wgtensor::binding::broadcast_shapes(&joint, own)?.to_vec());
    shapes.iter().map(AsRef::as_ref).try_fold(Vec::new(), both)
}

fn repeated(x: &Array, shape: &[usize]) -> Result<Array> {
    x.as_array()?.through(|x| x.broadcast_to(shape)).map(Array::read_only)
}

pub(super) fn broadcast_together(arrays: Vec<Array>) -> Result<Vec<Array>> {
    let shape = common_shape(&Vec::from_iter(arrays.iter().map(Array::shape)))?;
    arrays.iter().map(|x| if x.shape() == shape { x.as_array() } else { repeated(x, &shape) }).collect()
}

functions! { device;
    /// The elements in a new shape, of which one size may be -1. It is a view where it can be, unless `copy` says.
    fn reshape(a: Array, shape: Vec<isize>, order: Order = "C"; copy: Option<bool> = null) -> Array {
        a.reshape(&shape, order, copy)
    }

    /// The elements along one axis. It is a view if they lie side by side in that order.
    fn ravel(a: Array, order: Order = "C") -> Array {
        a.ravel(order, false)
    }

    /// A view with the axes in the given order, or else reversed.
    #[alias(permute_dims)]
    fn transpose(a: Array, axes: Axis = null) -> Array {
        axes.map_or_else(|| a.transposed(), |axes| a.through(|x| x.permute(&axes)))
    }

    /// A view with the last two axes swapped.
    fn matrix_transpose(x: Array) -> Array {
        x.through(|x| x.mt())
    }

    /// A view with two axes swapped.
    fn swapaxes(a: Array, axis1: isize, axis2: isize) -> Array {
        a.through(|x| x.transpose(axis1, axis2))
    }

    /// A view with some axes moved to new places, and the others in their order.
    fn moveaxis(a: Array, source: Vec<isize>, destination: Vec<isize>) -> Array {
        a.through(|x| x.moveaxis(&source, &destination))
    }

    /// A view with new axes of size 1, at these places of the result.
    #[alias(unsqueeze)]
    fn expand_dims(a: Array, axis: Vec<isize> = 0) -> Array {
        crate::expand_dims(&a, &axis)
    }

    /// A view without these axes of size 1, or without all such.
    fn squeeze(a: Array, axis: Axis = null) -> Array {
        a.through(|x| x.squeeze(axes(axis.clone(), false)))
    }

    /// A view in reverse order along these axes, or along all.
    fn flip(m: Array, axis: Axis = null) -> Array {
        m.through(|x| x.flip(axes(axis.clone(), false)))
    }

    /// A view with the first axis reversed.
    fn flipud(m: Array) -> Array {
        m.through(|x| x.flip(0))
    }

    /// A view with the second axis reversed.
    fn fliplr(m: Array) -> Array {
        m.through(|x| x.flip(1))
    }

    /// A read-only view that repeats along new axes and those of size 1.
    fn broadcast_to(array: Array, shape: Vec<usize>) -> Array {
        repeated(&array, &shape)
    }

    /// The shape that all of these broadcast to.
    fn broadcast_shapes(shapes: Rest<Vec<usize>>) -> Vec<usize> {
        common_shape(&shapes.0)
    }

    /// Views with the arrays' common shape, which are read-only where they had another.
    fn broadcast_arrays(arrays: Rest<Array>) -> Vec<Kept> {
        Ok(broadcast_together(arrays.0)?.into_iter().map(Kept).collect())
    }

    /// A view with at least one axis.
    fn atleast_1d(a: Array) -> Kept {
        with_rank(a, 1).map(Kept)
    }

    /// A view with at least two axes, in which a vector is a row.
    fn atleast_2d(a: Array) -> Kept {
        with_rank(a, 2).map(Kept)
    }

    /// A view with at least three axes: `[1, n, 1]` for a vector, and `[m, n, 1]` for a matrix.
    fn atleast_3d(a: Array) -> Kept {
        column_of(a, 2).map(Kept)
    }

    /// A read-only view of a diagonal of the matrices in two axes, as a new last axis.
    fn diagonal(a: Array, offset: i64 = 0, axis1: isize = 0, axis2: isize = 1) -> Array {
        a.through(|x| x.diagonal(offset, axis1, axis2)).map(Array::read_only)
    }

    /// A read-only view of every window of these sizes along these axes, in new last axes.
    fn sliding_window_view(x: Array, window_shape: Vec<i64>, axis: Axis = null) -> Array {
        x.through(|x| x.sliding_window(&window_shape, axes(axis.clone(), false))).map(Array::read_only)
    }

    /// Whether a write to one array can change the other.
    fn shares_memory(a: Array, b: Array) -> bool {
        Ok(a.shares_memory(&b))
    }

    /// `a` shifted along these axes, or as if flat. What leaves one end enters at the other.
    fn roll(a: Tensor, shift: Vec<i64>, axis: Axis = null) -> Tensor {
        a.roll(shift, axes(axis, false))
    }

    /// The whole of `A` repeated along each axis.
    fn tile(A: Tensor, reps: Vec<i64>) -> Tensor {
        A.tile(reps)
    }

    /// Each entry of an axis, or of the flattened array, repeated. With a count for each entry, the result has to be awaited.
    fn repeat(a: Tensor, repeats: Either<usize, Whole>, axis: Option<isize> = null) -> Either<Tensor, Later<Tensor>> {
        let (x, axis) = along(a, axis)?;
        match repeats {
            Either::First(count) => x.repeat(count, axis).map(Either::First),
            Either::Second(counts) => later(x.repeat_by_async(counts.0.tensor(device), axis)).map(Either::Second),
        }
    }
}
