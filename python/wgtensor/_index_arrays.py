"""The indices of triangles and diagonals, flat indices, and going through all indices."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from ._arguments import ArrayLike, Ints, sizes
from ._creation import arange, ones, tri, zeros
from ._dtypes import bool_, int64
from ._native import Array, brought_within, views
from ._positions import integers, within

# fmt: off
__all__ = [
    "diag_indices", "diag_indices_from", "mask_indices", "ndenumerate", "ndindex", "ravel_multi_index", "tril_indices",
    "tril_indices_from", "triu_indices", "triu_indices_from", "unravel_index",
]
# fmt: on


def tril_indices(n: int, k: int = 0, m: int | None = None) -> tuple[Array, ...]:
    """The rows and columns of the elements on and below diagonal `k` of an `n` x `m` matrix."""
    return tri(n, m, k, bool_).nonzero()


def triu_indices(n: int, k: int = 0, m: int | None = None) -> tuple[Array, ...]:
    """The rows and columns of the elements on and above diagonal `k` of an `n` x `m` matrix."""
    return (~tri(n, m, int(k) - 1, bool_)).nonzero()


def _matrix_shape(op: str, arr: ArrayLike) -> tuple[int, ...]:
    shape = views.operand(arr).shape
    if len(shape) != 2:
        raise ValueError(f"{op}: shape {shape} is no matrix's")
    return shape


def tril_indices_from(arr: ArrayLike, k: int = 0) -> tuple[Array, ...]:
    """`tril_indices` for the shape of a matrix."""
    rows, columns = _matrix_shape("tril_indices_from", arr)
    return tril_indices(rows, k, columns)


def triu_indices_from(arr: ArrayLike, k: int = 0) -> tuple[Array, ...]:
    """`triu_indices` for the shape of a matrix."""
    rows, columns = _matrix_shape("triu_indices_from", arr)
    return triu_indices(rows, k, columns)


def mask_indices(n: int, mask_func: Callable[[Array, Any], ArrayLike], k: Any = 0) -> tuple[Array, ...]:
    """The rows and columns that a function such as `triu` leaves nonzero in an `n` x `n` matrix of ones."""
    return views.operand(mask_func(ones((n, n), int64), k)).nonzero()


def diag_indices(n: int, ndim: int = 2) -> tuple[Array, ...]:
    """The key to the main diagonal of an array with `ndim` axes of size `n`."""
    return (arange(n),) * ndim


def diag_indices_from(arr: ArrayLike) -> tuple[Array, ...]:
    """`diag_indices` for an array with two or more axes, all of one size."""
    shape = views.operand(arr).shape
    if len(shape) < 2 or len(set(shape)) > 1:
        raise ValueError(f"diag_indices_from: it takes two or more axes of one size, not shape {shape}")
    return diag_indices(shape[0], len(shape))


def _slowest_first(op: str, shape: Ints, order: str) -> list[tuple[int, int]]:
    """Each axis and its size."""
    if order not in ("C", "F", "c", "f", None):
        raise ValueError(f"{op}: `order` is 'C' or 'F', not {order!r}")
    given = sizes(op, shape)
    if math.prod(given) >= 1 << 63:
        raise ValueError(f"{op}: the flat indices of shape {given} do not fit 64 bits")
    return list(enumerate(given))[:: -1 if order in ("F", "f") else 1]


def _in_range(op: str, given: Any, indices: Array, size: int, what: str) -> Array:
    return within(given, indices, range(size), lambda at: ValueError(f"{op}: index {at} is out of range for {what}"))


def _coordinates(op: str, given: Any) -> Array:
    if isinstance(given, (list, tuple)) and not given:
        raise TypeError(f"{op}: an empty list holds floats; give an empty array of ints")
    return integers(op, given)


def ravel_multi_index(
    multi_index: Sequence[ArrayLike] | Array, dims: Ints, mode: str | Sequence[str] = "raise", order: str = "C"
) -> Array:
    """The flat indices for an array of indices in each axis. `mode` may be one for each axis."""
    op = "ravel_multi_index"
    axes = _slowest_first(op, dims, order)
    modes = [mode] * len(axes) if isinstance(mode, str) else mode
    if not len(multi_index) == len(modes) == len(axes):
        raise ValueError(f"{op}: {len(multi_index)} arrays and {len(modes)} modes do not fit {len(axes)} axes")
    flat = zeros((), int64)[()]
    for axis, size in axes:
        given = multi_index[axis]
        along = _coordinates(op, given)
        if modes[axis] == "raise" or not size:
            along = _in_range(op, given, along, size, f"axis {axis} of size {size}")
        flat = flat * size + brought_within(op, along, size, modes[axis])
    return flat


def unravel_index(indices: ArrayLike, shape: Ints, order: str = "C") -> tuple[Array, ...]:
    """The indices in each axis for flat ones."""
    op = "unravel_index"
    axes, flat = _slowest_first(op, shape, order), _coordinates(op, indices)
    if not axes and flat.ndim:
        raise ValueError(f"{op}: shape () takes one index, not an array of them")
    stride = math.prod(size for _, size in axes)
    flat = _in_range(op, indices, flat, stride, f"{stride} elements")
    found = {}
    for axis, size in axes:
        stride //= max(size, 1)
        found[axis] = flat // max(stride, 1) % max(size, 1)
    return tuple(found[axis] for axis in range(len(axes)))


class ndindex:
    """Goes through every index of a shape in row-major order, as tuples of Python's ints."""

    def __init__(self, *shape: Any) -> None:
        given = shape[0] if len(shape) == 1 and isinstance(shape[0], tuple) else shape
        self._indices = itertools.product(*map(range, sizes("ndindex", given)))

    def __iter__(self) -> Iterator[tuple[int, ...]]:
        return self

    def __next__(self) -> tuple[int, ...]:
        return next(self._indices)


class ndenumerate:
    """Goes through an array in row-major order, and gives each index with its element."""

    def __init__(self, arr: ArrayLike) -> None:
        self._array = views.operand(arr)
        self._indices = ndindex(self._array.shape)

    def __iter__(self) -> Iterator[tuple[tuple[int, ...], Array]]:
        return self

    def __next__(self) -> tuple[tuple[int, ...], Array]:
        index = next(self._indices)
        return index, self._array[index]
