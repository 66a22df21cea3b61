"""The functions that rearrange, cut and join arrays."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, TypeGuard

from . import _native
from ._arguments import ArrayLike, Ints, Out, as_indices, axis_in, count, diagonal_offset, int64s, into, ints, sizes
from ._dtypes import DTypeLike
from ._inspection import promoted
from ._native import Array, ops, rules, views
from ._positions import positions

# fmt: off
__all__ = [
    "array_split", "broadcast_arrays", "broadcast_shapes", "broadcast_to", "concat", "concatenate", "diagonal",
    "expand_dims", "flip", "matrix_transpose", "moveaxis", "permute_dims", "ravel", "repeat", "reshape", "roll",
    "sliding_window_view", "split", "squeeze", "stack", "swapaxes", "take", "take_along_axis", "tile", "transpose",
    "unstack",
]
# fmt: on


def lies_in(x: Array, order: str | None) -> bool:
    """Whether `x` needs no copy to have this order."""
    if order in ("C", "c", "F", "f"):
        return x._is_row_major if order in "Cc" else x._is_column_major
    return order in (None, "A", "a", "K", "k")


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
    return views.transposed(a) if axes is None else views.permute(a, axes)


permute_dims = transpose


def matrix_transpose(x: ArrayLike, /) -> Array:
    """A view with the last two axes swapped."""
    return views.mt(x)


def swapaxes(a: ArrayLike, axis1: int, axis2: int) -> Array:
    """A view with two axes swapped."""
    return views.swapaxes(a, axis1, axis2)


def moveaxis(a: ArrayLike, source: Ints, destination: Ints) -> Array:
    """A view with some axes moved to new places, and the others in their order."""
    return views.moveaxis(a, source, destination)


def expand_dims(a: ArrayLike, axis: Ints = 0) -> Array:
    """A view with new axes of size 1, at these places of the result."""
    return rules.expand_dims(a, axis)


def squeeze(a: ArrayLike, axis: Ints | None = None) -> Array:
    """A view without these axes of size 1, or without all such."""
    return views.squeeze(a, axis)


def flip(m: ArrayLike, axis: Ints | None = None) -> Array:
    """A view in reverse order along these axes, or along all."""
    return views.flip(m, axis)


def broadcast_to(array: ArrayLike, shape: Ints, subok: bool = False) -> Array:
    """A read-only view that repeats along new axes and those of size 1."""
    return views.broadcast_to(array, int64s("broadcast_to", shape))


def broadcast_shapes(*shapes: Ints) -> tuple[int, ...]:
    """The shape that all of these broadcast to."""
    backwards: list[int] = []
    for shape in shapes:
        for place, size in enumerate(sizes("broadcast_shapes", shape)[::-1]):
            if place == len(backwards):
                backwards.append(size)
            elif backwards[place] == 1:
                backwards[place] = size
            elif size not in (1, backwards[place]):
                raise ValueError(f"broadcast_shapes: shapes {shapes} do not broadcast")
    return tuple(backwards[::-1])


def broadcast_arrays(*arrays: ArrayLike, subok: bool = False) -> tuple[Array, ...]:
    """Each array itself if it has their common shape, and else a read-only view with that."""
    given = [views.as_array(each) for each in arrays]
    shape = broadcast_shapes(*(x.shape for x in given))
    return tuple(x if x.shape == shape else views.broadcast_to(x, shape) for x in given)


def _listed(op: str, arrays: Iterable[ArrayLike], out: Out | None, dtype: DTypeLike | None) -> list[ArrayLike]:
    if out is not None and dtype is not None:
        raise TypeError(f"{op}: give `out` or `dtype`, not both")
    # One array goes in whole, since a part for each of its entries would be as many copies.
    return [arrays] if _is_block(arrays) else list(arrays)


def _is_block(arrays: Iterable[ArrayLike]) -> TypeGuard[Array]:
    return type(arrays) is Array and len(arrays) > 0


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
    parts = _listed("concatenate", arrays, out, dtype)
    if axis is None:
        # Only here can a part be one of Python's numbers, which takes the dtype of the others.
        parts = [*promoted("concatenate", parts)] if parts and dtype is None and out is None else parts
        parts, axis = [ops.reshape(each, -1) for each in parts], 0
    elif _is_block(arrays):
        shape = list(arrays.shape[1:])
        if not shape:
            raise ValueError("concatenate: scalars have no axis to be joined along")
        axis = axis_in("concatenate", axis, len(shape))
        shape[axis] *= len(arrays)
        parts = [views.moveaxis(arrays, 0, axis).reshape(shape)]
    return into("concatenate", _native.join(parts, axis, False, dtype, casting), out, casting)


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
    parts, is_block = _listed("stack", arrays, out, dtype), _is_block(arrays)
    if is_block:
        parts = [views.moveaxis(parts[0], 0, axis)]
    return into("stack", _native.join(parts, axis, not is_block, dtype, casting), out, casting)


def unstack(x: ArrayLike, /, *, axis: int = 0) -> tuple[Array, ...]:
    """Views of the entries of an axis, each without it."""
    array = views.operand(x)
    return tuple(views.moveaxis(array, axis_in("unstack", axis, array.ndim), 0))


def _cut(op: str, ary: ArrayLike, indices_or_sections: Ints, axis: int) -> list[Array]:
    # `len(x) / 2` is a float.
    is_whole = isinstance(indices_or_sections, float) and indices_or_sections.is_integer()
    cuts = ints(int(indices_or_sections) if is_whole else indices_or_sections)  # type: ignore[arg-type]
    if _is_one_int(indices_or_sections):
        return rules.sections(op, ary, cuts[0], axis, op == "split")
    return rules.cut(op, ary, cuts, axis)


def array_split(ary: ArrayLike, indices_or_sections: Ints, axis: int = 0) -> list[Array]:
    """Views, cut before each of some indices, or into a number of parts whose sizes differ by at most 1."""
    return _cut("array_split", ary, indices_or_sections, axis)


def split(ary: ArrayLike, indices_or_sections: Ints, axis: int = 0) -> list[Array]:
    """Views, cut before each of some indices, or into a number of equal parts."""
    return _cut("split", ary, indices_or_sections, axis)


def _is_one_int(given: Any) -> bool:
    return type(given) is int or (not isinstance(given, Sequence) and getattr(given, "ndim", 0) == 0)


def diagonal(a: ArrayLike, offset: int = 0, axis1: int = 0, axis2: int = 1) -> Array:
    """A read-only view of a diagonal of the matrices in two axes, as a new last axis."""
    return views.diagonal(a, diagonal_offset(offset), axis1, axis2)


def sliding_window_view(x: ArrayLike, window_shape: Ints, axis: Ints | None = None, *, subok: bool = False) -> Array:
    """A read-only view of every window of these sizes along these axes, in new last axes."""
    return views.sliding_window(x, int64s("sliding_window_view", window_shape), axis)


def roll(a: ArrayLike, shift: Ints, axis: Ints | None = None) -> Array:
    """`a` shifted along these axes, or as if flat. What leaves one end enters at the other."""
    x = views.operand(a)
    # The size is a whole number of turns of every axis.
    return ops.roll(x, [each % max(x.size, 1) for each in ints(shift)], axis, False)


def tile(A: ArrayLike, reps: Ints) -> Array:
    """The whole of `A` repeated along each axis."""
    return ops.tile(A, int64s("tile", reps))


def repeat(a: ArrayLike, repeats: ArrayLike, axis: int | None = None) -> Array:
    """Each entry of an axis, or of the flattened array, repeated: all one number of times, or each its own."""
    x, axis = (ops.reshape(a, -1), 0) if axis is None else (a, axis)
    if not isinstance(repeats, int):
        return ops.repeat_by(x, as_indices(repeats), axis)
    return ops.repeat(x, count("repeat", "the count", repeats), axis)


def take(
    a: ArrayLike, indices: ArrayLike, axis: int | None = None, out: Out | None = None, mode: str = "raise"
) -> Array:
    """The entries at `indices` of an axis, or of the flattened array.

    Those out of range "wrap" or "clip", or else are an error: for indices on the GPU, when the result is read.
    """
    x = views.operand(a)
    x = ops.reshape(x, -1) if axis is None or not x.ndim else x
    axis = axis_in("take", 0 if axis is None else axis, x.ndim)
    return into("take", ops.take(x, positions("take", indices, x.shape[axis], mode), axis), out)


def take_along_axis(arr: ArrayLike, indices: ArrayLike, axis: int | None = -1) -> Array:
    """For each position in the other axes, the entries at its own `indices` along `axis`."""
    x, axis = (ops.reshape(arr, -1), 0) if axis is None else (arr, axis)
    places = views.operand(as_indices(indices))
    if places.dtype.kind not in "iu":
        raise IndexError(f"take_along_axis: indices are ints, not {places.dtype}")
    return ops.take_along_axis(x, places, axis)
