"""The functions that rearrange, cut and join arrays."""

from __future__ import annotations

from collections.abc import Iterable

from . import _native
from ._arguments import ArrayLike, Ints, Out, as_indices, diagonal_offset, int64s, into, ints, sizes
from ._dtypes import DTypeLike
from ._native import Array, views
from ._positions import check_on_host, integers
from ._rules import rules

# fmt: off
__all__ = [
    "array_split", "broadcast_arrays", "broadcast_shapes", "broadcast_to", "concat", "concatenate", "diagonal",
    "expand_dims", "flip", "matrix_transpose", "moveaxis", "permute_dims", "ravel", "repeat", "reshape", "roll",
    "sliding_window_view", "split", "squeeze", "stack", "swapaxes", "take", "take_along_axis", "tile", "transpose",
    "unstack",
]
# fmt: on


def reshape(a: ArrayLike, /, shape: Ints, order: str = "C", *, copy: bool | None = None) -> Array:
    """The elements in a new shape, of which one size may be -1. It is a view where it can be, unless `copy` says."""
    try:
        return views.reshape(a, shape, order, copy)
    except OverflowError:
        return views.reshape(a, int64s("reshape", shape), order, copy)


def ravel(a: ArrayLike, order: str = "C") -> Array:
    """The elements along one axis. It is a view if they lie side by side in that order."""
    return views.ravel(a, order, False)


def transpose(a: ArrayLike, axes: Ints | None = None) -> Array:
    """A view with the axes in the given order, or else reversed."""
    return rules.transpose(a, axes)


permute_dims = transpose


def matrix_transpose(x: ArrayLike, /) -> Array:
    """A view with the last two axes swapped."""
    return rules.matrix_transpose(x)


def swapaxes(a: ArrayLike, axis1: int, axis2: int) -> Array:
    """A view with two axes swapped."""
    return rules.swapaxes(a, axis1, axis2)


def moveaxis(a: ArrayLike, source: Ints, destination: Ints) -> Array:
    """A view with some axes moved to new places, and the others in their order."""
    return rules.moveaxis(a, source, destination)


def expand_dims(a: ArrayLike, axis: Ints = 0) -> Array:
    """A view with new axes of size 1, at these places of the result."""
    return rules.expand_dims(a, axis)


def squeeze(a: ArrayLike, axis: Ints | None = None) -> Array:
    """A view without these axes of size 1, or without all such."""
    return rules.squeeze(a, axis)


def flip(m: ArrayLike, axis: Ints | None = None) -> Array:
    """A view in reverse order along these axes, or along all."""
    return rules.flip(m, axis)


def broadcast_to(array: ArrayLike, shape: Ints, subok: bool = False) -> Array:
    """A read-only view that repeats along new axes and those of size 1."""
    return rules.broadcast_to(array, shape)


def broadcast_shapes(*shapes: Ints) -> tuple[int, ...]:
    """The shape that all of these broadcast to."""
    return tuple(_native.broadcast_shapes([sizes("broadcast_shapes", shape) for shape in shapes]))


def broadcast_arrays(*arrays: ArrayLike, subok: bool = False) -> tuple[Array, ...]:
    """Each array itself if it has their common shape, and else a read-only view with that."""
    return tuple(rules.broadcast_arrays(arrays))


def _check_one_dtype(op: str, out: Out | None, dtype: DTypeLike | None) -> None:
    if out is not None and dtype is not None:
        raise TypeError(f"{op}: give `out` or `dtype`, not both")


def concatenate(
    arrays: Iterable[ArrayLike],
    /,
    axis: int | None = 0,
    out: Out | None = None,
    *,
    dtype: DTypeLike | None = None,
    casting: str = "same_kind",
) -> Array:
    """The arrays joined along an axis that they have. With `axis=None` they are flattened first."""
    if out is None:
        return rules.concatenate(arrays, axis, dtype, casting)
    _check_one_dtype("concatenate", out, dtype)
    if axis is None:
        # A plain number keeps its own digits on the way to `out`.
        arrays = map(views.operand, arrays)
    return into("concatenate", rules.concatenate(arrays, axis, dtype, casting), out, casting)


concat = concatenate


def stack(
    arrays: Iterable[ArrayLike],
    axis: int = 0,
    out: Out | None = None,
    *,
    dtype: DTypeLike | None = None,
    casting: str = "same_kind",
) -> Array:
    """Arrays of one shape joined along a new axis."""
    _check_one_dtype("stack", out, dtype)
    return into("stack", rules.stack(arrays, axis, dtype, casting), out, casting)


def unstack(x: ArrayLike, /, *, axis: int = 0) -> tuple[Array, ...]:
    """Views of the entries of an axis, each without it."""
    return tuple(rules.unstack(x, axis))


def _cuts(given: Ints) -> Ints:
    """`len(x) / 2` is a float."""
    return int(given) if isinstance(given, float) and given.is_integer() else given


def array_split(ary: ArrayLike, indices_or_sections: Ints, axis: int = 0) -> list[Array]:
    """Views, cut before each of some indices, or into a number of parts whose sizes differ by at most 1."""
    return rules.array_split(ary, _cuts(indices_or_sections), axis)


def split(ary: ArrayLike, indices_or_sections: Ints, axis: int = 0) -> list[Array]:
    """Views, cut before each of some indices, or into a number of equal parts."""
    return rules.split(ary, _cuts(indices_or_sections), axis)


def diagonal(a: ArrayLike, offset: int = 0, axis1: int = 0, axis2: int = 1) -> Array:
    """A read-only view of a diagonal of the matrices in two axes, as a new last axis."""
    return rules.diagonal(a, diagonal_offset(offset), axis1, axis2)


def sliding_window_view(x: ArrayLike, window_shape: Ints, axis: Ints | None = None, *, subok: bool = False) -> Array:
    """A read-only view of every window of these sizes along these axes, in new last axes."""
    return rules.sliding_window_view(x, window_shape, axis)


def roll(a: ArrayLike, shift: Ints, axis: Ints | None = None) -> Array:
    """`a` shifted along these axes, or as if flat. What leaves one end enters at the other."""
    x = views.operand(a)
    # A shift may be past 64 bits, and the size is a whole number of turns of every axis.
    return rules.roll(x, [each % max(x.size, 1) for each in ints(shift)], axis)


def tile(A: ArrayLike, reps: Ints) -> Array:
    """The whole of `A` repeated along each axis."""
    return rules.tile(A, reps)


def repeat(a: ArrayLike, repeats: ArrayLike, axis: int | None = None) -> Array:
    """Each entry of an axis, or of the flattened array, repeated: all one number of times, or each its own."""
    return rules.repeat(a, as_indices(repeats), axis)


def take(
    a: ArrayLike, indices: ArrayLike, axis: int | None = None, out: Out | None = None, mode: str = "raise"
) -> Array:
    """The entries at `indices` of an axis, or of the flattened array.

    Those out of range "wrap" or "clip", or else are an error: for indices on the GPU, when the result is read.
    """
    x, places = views.operand(a), indices if type(indices) is Array else integers("take", indices)
    taken = rules.take(x, places, axis, mode)
    if mode == "raise":
        check_on_host("take", indices, places, x.size if axis is None or not x.ndim else x.shape[axis])
    return into("take", taken, out)


def take_along_axis(arr: ArrayLike, indices: ArrayLike, axis: int | None = -1) -> Array:
    """For each position in the other axes, the entries at its own `indices` along `axis`."""
    return rules.take_along_axis(arr, as_indices(indices), axis)
