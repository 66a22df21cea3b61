"""Sorting, searching and sets."""

from __future__ import annotations

from typing import Literal, NamedTuple

from . import _native
from ._arguments import ArrayLike, as_indices, count
from ._native import Array, ops, views

# fmt: off
__all__ = [
    "argsort", "isin", "nonzero", "searchsorted", "sort", "top_k", "unique", "unique_all", "unique_counts",
    "unique_inverse", "unique_values",
]
# fmt: on


def sort(
    a: ArrayLike, axis: int | None = -1, kind: str | None = None, *, descending: bool = False, stable: bool = True
) -> Array:
    """The values in order along an axis, or flattened. NaN is the largest. Every `kind` is stable."""
    return ops.sort(ops.reshape(a, -1) if axis is None else a, axis or 0, descending)


def argsort(
    a: ArrayLike, axis: int | None = -1, kind: str | None = None, *, descending: bool = False, stable: bool = True
) -> Array:
    """The indices that put the values in the order of `sort`."""
    x = views.operand(a)
    return ops.argsort(ops.reshape(x, -1) if axis is None or x.ndim == 0 else x, axis or 0, descending)


class TopKResult(NamedTuple):
    """What `top_k` gives."""

    values: Array
    indices: Array


def top_k(x: ArrayLike, k: int, /, axis: int = -1, largest: bool = True) -> TopKResult:
    """The first `k` values of a descending sort, or unless `largest` an ascending one, and their indices."""
    return TopKResult(*(ops.top_k if largest else ops.bottom_k)(x, count("top_k", "`k`", k), axis))


def searchsorted(
    x1: ArrayLike, x2: ArrayLike, /, side: Literal["left", "right"] = "left", sorter: ArrayLike | None = None
) -> Array:
    """The index at which each of `x2` would go into the vector `x1`, which is in order, or is put so by `sorter`."""
    if side not in ("left", "right"):
        raise ValueError(f"searchsorted: `side` has to be 'left' or 'right', not {side!r}")
    ordered, values = views.operand(x1), x2
    if sorter is not None:
        order = views.operand(as_indices(sorter))
        if order.shape != ordered.shape:
            raise ValueError(f"searchsorted: a `sorter` of shape {order.shape} does not fit shape {ordered.shape}")
        ordered = ops.take(ordered, order, 0)
    return _native.searchsorted(ordered, values, side == "right")


def isin(x1: ArrayLike, x2: ArrayLike, /, assume_unique: bool = False, invert: bool = False) -> Array:
    """Whether each element of `x1` equals one of `x2`, or with `invert` none."""
    found = ops.isin(x1, x2)
    return ~found if invert else found


def nonzero(x: ArrayLike, /) -> tuple[Array, ...]:
    """The indices of the elements that are not zero: a vector for each axis."""
    return tuple(ops.nonzero(x))


class UniqueAllResult(NamedTuple):
    """What `unique_all` gives."""

    values: Array
    indices: Array
    inverse_indices: Array
    counts: Array


class UniqueCountsResult(NamedTuple):
    """What `unique_counts` gives."""

    values: Array
    counts: Array


class UniqueInverseResult(NamedTuple):
    """What `unique_inverse` gives."""

    values: Array
    inverse_indices: Array


def unique(
    x: ArrayLike,
    /,
    return_index: bool = False,
    return_inverse: bool = False,
    return_counts: bool = False,
    *,
    equal_nan: bool = True,
) -> Array | tuple[Array, ...]:
    """The values that occur, in order, and whichever of the other parts of `unique_all` are asked for."""
    values, *others = _native.unique(x, bool(equal_nan))
    asked = [part for part, wish in zip(others, (return_index, return_inverse, return_counts), strict=True) if wish]
    return (values, *asked) if asked else values


def unique_all(x: ArrayLike, /) -> UniqueAllResult:
    """The values that occur, where each first does, each element's index among them, and how often each occurs."""
    return UniqueAllResult(*_native.unique(x, False))


def unique_counts(x: ArrayLike, /) -> UniqueCountsResult:
    """The values that occur, and how often each does."""
    found = unique_all(x)
    return UniqueCountsResult(found.values, found.counts)


def unique_inverse(x: ArrayLike, /) -> UniqueInverseResult:
    """The values that occur, and each element's index among them."""
    found = unique_all(x)
    return UniqueInverseResult(found.values, found.inverse_indices)


def unique_values(x: ArrayLike, /) -> Array:
    """The values that occur, in order. Each NaN is a value of its own."""
    return unique_all(x).values
