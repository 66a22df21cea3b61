"""Arrays as sets of their values."""

from __future__ import annotations

from . import _native
from ._arguments import ArrayLike
from ._native import Array, alike, ops, views

__all__ = ["intersect1d", "isin", "setdiff1d", "setxor1d", "union1d"]


def _pair(op: str, first: ArrayLike, second: ArrayLike) -> list[Array]:
    """Both as vectors of one dtype, for which Python's numbers count as arrays."""
    return alike(op, [ops.reshape(first, -1), ops.reshape(second, -1)])


def isin(
    element: ArrayLike,
    test_elements: ArrayLike,
    assume_unique: bool = False,
    invert: bool = False,
    *,
    kind: str | None = None,
) -> Array:
    """Whether each of `element` equals one of `test_elements`, or with `invert` none. Every `kind` is a search."""
    # To NumPy a set is one object, which equals no number.
    x, members = (
        views.operand(element),
        views.operand([] if isinstance(test_elements, (set, frozenset)) else test_elements),
    )
    if kind not in (None, "sort", "table"):
        raise ValueError(f"isin: `kind` has to be 'sort' or 'table', not {kind!r}")
    if kind == "table" and not {x.dtype.kind, members.dtype.kind} <= set("biu"):
        raise ValueError(f"isin: a table is for bools and ints, not {x.dtype} and {members.dtype}")
    found = ops.isin(x, members)
    return ~found if invert else found


def union1d(ar1: ArrayLike, ar2: ArrayLike) -> Array:
    """The values that are in either array, once each and in order."""
    return ops.union1d(*_pair("union1d", ar1, ar2))


def intersect1d(
    ar1: ArrayLike, ar2: ArrayLike, assume_unique: bool = False, return_indices: bool = False
) -> Array | tuple[Array, ...]:
    """The values that are in both arrays, once each and in order, and on request where each first is in either."""
    pair = _pair("intersect1d", ar1, ar2)
    common = ops.intersect1d(*pair)

    def first_indices(x: Array) -> Array:
        order = ops.argsort(x, 0, False)
        return ops.take(order, _native.searchsorted(ops.take(x, order, 0), common, False), 0)

    return (common, *map(first_indices, pair)) if return_indices else common


def setdiff1d(ar1: ArrayLike, ar2: ArrayLike, assume_unique: bool = False) -> Array:
    """The values of `ar1` that are not in `ar2`: once each and in order, or with `assume_unique` as they come."""
    if not assume_unique:
        return ops.setdiff1d(ar1, ar2)
    x = ops.reshape(ar1, -1)
    return ops.mask_select(x, ~ops.isin(x, ar2))


def setxor1d(ar1: ArrayLike, ar2: ArrayLike, assume_unique: bool = False) -> Array:
    """The values that are in just one of the arrays, once each and in order."""
    return ops.setxor1d(*_pair("setxor1d", ar1, ar2))
