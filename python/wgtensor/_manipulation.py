"""The functions that rearrange, cut and join arrays."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Sequence
from typing import Any, Literal

from . import _arguments, _native
from ._arguments import Ints, axis_in, count, int64s, ints, sizes
from ._array import Array, ArrayLike
from ._dtypes import BY_CODE, int64
from ._host import upload
from ._indexing import assignable
from ._native import Tensor
from ._operands import alike, tensor_of


def _flat(x: ArrayLike) -> Tensor:
    tensor = tensor_of(x)
    return tensor.with_ints("reshape", [tensor.size])


def reshape(x: ArrayLike, /, shape: Ints, *, copy: bool | None = None) -> Array:
    """The elements in row-major order, in a new shape. One size may be -1. `copy` makes no difference."""
    return Array(tensor_of(x).with_ints("reshape", int64s("reshape", shape)))


def ravel(x: ArrayLike, /) -> Array:
    """The elements in row-major order, along one axis."""
    return Array(_flat(x))


def permute_dims(x: ArrayLike, /, axes: Ints) -> Array:
    """`x` with its axes in the given order."""
    return Array(tensor_of(x).with_ints("permute", ints(axes)))


def transpose(x: ArrayLike, /, axes: Ints | None = None) -> Array:
    """`x` with its axes in the given order, or else reversed."""
    tensor = tensor_of(x)
    return Array(tensor.with_ints("permute", range(tensor.rank)[::-1] if axes is None else ints(axes)))


def matrix_transpose(x: ArrayLike, /) -> Array:
    """`x` with its last two axes swapped."""
    tensor = tensor_of(x)
    if tensor.rank < 2:
        raise ValueError(f"matrix_transpose: shape {tensor.shape} has fewer than two axes")
    return Array(tensor.transpose(-2, -1))


def swapaxes(x: ArrayLike, /, axis1: int, axis2: int) -> Array:
    """`x` with two axes swapped."""
    return Array(tensor_of(x).transpose(axis1, axis2))


def moveaxis(x: ArrayLike, /, source: Ints, destination: Ints) -> Array:
    """`x` with some axes moved to new places, and the others in their order."""
    return Array(tensor_of(x).moveaxis(ints(source), ints(destination)))


def expand_dims(x: ArrayLike, /, axis: Ints = 0) -> Array:
    """`x` with new axes of size 1, at these places of the result."""
    tensor, given = tensor_of(x), ints(axis)
    rank = tensor.rank + len(given)
    places = {axis_in("expand_dims", each, rank) for each in given}
    if len(places) < len(given):
        raise ValueError(f"expand_dims: axes {given} name one twice")
    return Array(tensor.slice([None if place in places else slice(None) for place in range(rank)]))


def squeeze(x: ArrayLike, /, axis: Ints | None = None) -> Array:
    """`x` without these axes of size 1, or without all such."""
    return Array(tensor_of(x).reduce("squeeze", _arguments.axes(axis), False))


def flip(x: ArrayLike, /, axis: Ints | None = None) -> Array:
    """`x` in reverse order along these axes, or along all."""
    return Array(tensor_of(x).reduce("flip", _arguments.axes(axis), False))


def broadcast_to(x: ArrayLike, /, shape: Ints) -> Array:
    """`x` repeated along new axes and those of size 1, without a copy."""
    return Array(tensor_of(x).broadcast_to(sizes("broadcast_to", shape)))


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


def broadcast_arrays(*arrays: ArrayLike) -> tuple[Array, ...]:
    """Each array broadcast to their common shape."""
    tensors = [tensor_of(each) for each in arrays]
    shape = broadcast_shapes(*(tensor.shape for tensor in tensors))
    return tuple(Array(tensor.broadcast_to(shape)) for tensor in tensors)


def concat(arrays: Iterable[ArrayLike], /, axis: int | None = 0) -> Array:
    """The arrays joined along an axis that they have. With `axis=None` they are flattened first."""
    if axis is None:
        return concat([ravel(each) for each in arrays])
    return Array(Tensor.concat(alike(arrays), axis))


def stack(arrays: Iterable[ArrayLike], /, axis: int = 0) -> Array:
    """Arrays of one shape joined along a new axis."""
    return Array(Tensor.stack(alike(arrays), axis))


def unstack(x: ArrayLike, /, *, axis: int = 0) -> tuple[Array, ...]:
    """The entries of an axis, each without it."""
    return tuple(map(Array, tensor_of(x).unstack(axis)))


def _cut(op: str, x: ArrayLike, indices_or_sections: Ints, axis: int) -> list[Array]:
    tensor = tensor_of(x)
    axis = axis_in(op, axis, tensor.rank)
    cuts: Sequence[int] = ints(indices_or_sections)
    if _is_one_int(indices_or_sections):
        if cuts[0] < 1:
            raise ValueError(f"{op}: an axis cannot be cut into {cuts[0]} parts")
        size, longer = divmod(tensor.shape[axis], cuts[0])
        if longer and op == "split":
            raise ValueError(f"split: axis {axis} of shape {tensor.shape} has no {cuts[0]} equal parts")
        cuts = [part * size + min(part, longer) for part in range(1, cuts[0])]
    before = [slice(None)] * axis
    return [Array(tensor.slice([*before, slice(*ends)])) for ends in itertools.pairwise([0, *cuts, None])]


def array_split(x: ArrayLike, /, indices_or_sections: Ints, axis: int = 0) -> list[Array]:
    """`x` cut before each of some indices, or into a number of parts whose sizes differ by at most 1."""
    return _cut("array_split", x, indices_or_sections, axis)


def split(x: ArrayLike, /, indices_or_sections: Ints, axis: int = 0) -> list[Array]:
    """`x` cut before each of some indices, or into a number of equal parts."""
    return _cut("split", x, indices_or_sections, axis)


def _is_one_int(given: Any) -> bool:
    return type(given) is int or (not isinstance(given, Sequence) and getattr(given, "ndim", 0) == 0)


def diagonal(x: ArrayLike, /, offset: int = 0, axis1: int = 0, axis2: int = 1) -> Array:
    """A diagonal of the matrices in two axes, as a new last axis."""
    return Array(tensor_of(x).diagonal(_arguments.diagonal_offset(offset), axis1, axis2))


def sliding_window_view(x: ArrayLike, /, window_shape: Ints, axis: Ints | None = None) -> Array:
    """Every window of these sizes along these axes, in new last axes, without a copy."""
    window = int64s("sliding_window_view", window_shape)
    return Array(tensor_of(x).over_axes("sliding_window", window, _arguments.axes(axis)))


def roll(x: ArrayLike, /, shift: Ints, axis: Ints | None = None) -> Array:
    """`x` shifted along these axes, or as if flat. What leaves one end enters at the other."""
    tensor = tensor_of(x)
    # The size is a whole number of turns of every axis.
    shifts = [each % max(tensor.size, 1) for each in ints(shift)]
    return Array(tensor.over_axes("roll", shifts, _arguments.axes(axis)))


def tile(x: ArrayLike, /, reps: Ints) -> Array:
    """The whole of `x` repeated along each axis."""
    return Array(tensor_of(x).with_ints("tile", int64s("tile", reps)))


def repeat(x: ArrayLike, /, repeats: ArrayLike, axis: int | None = None) -> Array:
    """Each entry of an axis, or of the flattened array, repeated: all one number of times, or each its own."""
    tensor = _flat(x) if axis is None else tensor_of(x)
    if not isinstance(repeats, int):
        return Array(_native.repeat_by(tensor, _indices(repeats), axis or 0))
    return Array(tensor.with_count("repeat", count("repeat", "the count", repeats), axis or 0))


def _pair_of_widths(given: Ints) -> tuple[int, int]:
    widths = sizes("pad", given)
    if not 1 <= len(widths) <= 2:
        raise ValueError(f"pad: an axis has one width or two, not {widths}")
    return widths[0], widths[-1]


def pad(
    x: ArrayLike,
    /,
    pad_width: int | Sequence[int] | Sequence[Sequence[int]],
    mode: Literal["constant", "edge", "reflect", "symmetric", "wrap"] = "constant",
    *,
    constant_values: complex | Array = 0,
) -> Array:
    """`x` extended before and after each axis: by one width, one pair of widths, or a pair for each axis."""
    tensor = tensor_of(x)
    rows: Any = [pad_width] if _is_one_int(pad_width) or all(map(_is_one_int, pad_width)) else pad_width  # type: ignore[arg-type]
    pairs = list(map(_pair_of_widths, rows))
    constant = assignable(constant_values, BY_CODE[tensor.code])
    if type(constant) is Tensor and constant.size != 1:
        raise ValueError(f"pad: `constant_values` has to be one value, not shape {constant.shape}")
    return Array(tensor.pad(pairs, mode, constant))


def _indices(indices: ArrayLike) -> Tensor:
    is_empty_list = isinstance(indices, (list, tuple)) and not indices
    return upload(indices, int64) if is_empty_list else tensor_of(indices)


def take(x: ArrayLike, /, indices: ArrayLike, axis: int | None = None) -> Array:
    """The entries at `indices` of an axis, or of the flattened array. One out of range is an error when it is read."""
    return Array((_flat(x) if axis is None else tensor_of(x)).gather("take", _indices(indices), axis or 0))


def take_along_axis(x: ArrayLike, /, indices: ArrayLike, axis: int | None = -1) -> Array:
    """For each position in the other axes, the entries at its own `indices` along `axis`."""
    return Array((_flat(x) if axis is None else tensor_of(x)).gather("take_along_axis", _indices(indices), axis or 0))


concatenate = concat
