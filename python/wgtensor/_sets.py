"""Arrays as sets of their values."""

from __future__ import annotations

from ._arguments import ArrayLike
from ._native import Array, ops, views
from ._rules import rules

__all__ = ["intersect1d", "isin", "setdiff1d", "setxor1d", "union1d"]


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
    return rules.isin(x, members, invert)


def union1d(ar1: ArrayLike, ar2: ArrayLike) -> Array:
    """The values that are in either array, once each and in order."""
    return rules.union1d(ar1, ar2)


def intersect1d(
    ar1: ArrayLike, ar2: ArrayLike, assume_unique: bool = False, return_indices: bool = False
) -> Array | tuple[Array, ...]:
    """The values that are in both arrays, once each and in order, and on request where each first is in either."""
    common = rules.intersect1d(ar1, ar2)

    def first_indices(given: ArrayLike) -> Array:
        x = ops.cast(ops.reshape(given, -1), common.dtype)
        order = ops.argsort(x, 0, False)
        return ops.take(order, rules.searchsorted(x, common, "left", order), 0)

    return (common, first_indices(ar1), first_indices(ar2)) if return_indices else common


def setdiff1d(ar1: ArrayLike, ar2: ArrayLike, assume_unique: bool = False) -> Array:
    """The values of `ar1` that are not in `ar2`: once each and in order, or with `assume_unique` as they come."""
    if not assume_unique:
        return rules.setdiff1d(ar1, ar2)
    x = ops.reshape(ar1, -1)
    return ops.mask_select(x, ~ops.isin(x, ar2))


def setxor1d(ar1: ArrayLike, ar2: ArrayLike, assume_unique: bool = False) -> Array:
    """The values that are in just one of the arrays, once each and in order."""
    return rules.setxor1d(ar1, ar2)
