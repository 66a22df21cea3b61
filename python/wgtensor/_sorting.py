"""Sorting, searching, and the values that occur."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from ._arguments import ArrayLike, Ints, as_indices, axes_in, ints, unless
from ._dtypes import complex64, complex128
from ._errors import Unsupported
from ._native import Array, ops, views
from ._rules import rules

# fmt: off
__all__ = [
    "argpartition", "argsort", "argwhere", "count_nonzero", "flatnonzero", "lexsort", "nonzero", "partition",
    "searchsorted", "sort", "sort_complex", "top_k", "trim_zeros", "unique", "unique_all", "unique_counts",
    "unique_inverse", "unique_values",
]
# fmt: on


def _check_no_fields(op: str, order: None) -> None:
    if order is not None:
        raise ValueError(f"{op}: `order` names fields, which no dtype here has")


def sort(
    a: ArrayLike,
    axis: int | None = -1,
    kind: str | None = None,
    order: None = None,
    *,
    stable: bool | None = None,
    descending: bool | None = None,
) -> Array:
    """The values in order along an axis, or flattened. NaN is the largest. Every `kind` is stable."""
    _check_no_fields("sort", order)
    return rules.sort(a, axis, kind, stable, descending)


def argsort(
    a: ArrayLike,
    axis: int | None = -1,
    kind: str | None = None,
    order: None = None,
    *,
    stable: bool | None = None,
    descending: bool | None = None,
) -> Array:
    """The indices that put the values in the order of `sort`."""
    _check_no_fields("argsort", order)
    return rules.argsort(a, axis, kind, stable, descending)


def sort_complex(a: ArrayLike) -> Array:
    """`sort` along the last axis, as complex numbers."""
    x = sort(a)
    if x.dtype.kind == "c":
        return x
    return ops.cast(x, complex64 if x.dtype.kind in "iu" and x.dtype.itemsize <= 2 else complex128)


def _as_keys(key: Any) -> list[Array]:
    """Strings are the code points of their characters, from the last to the first."""
    try:
        return [views.operand(key)]
    except Unsupported:
        import numpy as np

        text = np.asarray(key)
        if text.dtype.kind != "U":
            raise
    return list(rules.moveaxis(text[..., None].astype(text.dtype.newbyteorder("="), "C").view(np.uint32), -1, 0)[::-1])


def lexsort(keys: ArrayLike, axis: int = -1) -> Array:
    """The indices that put the last of `keys` in order, where that ties the one before it, and so on."""
    given = keys if isinstance(keys, (list, tuple)) else views.operand(keys)
    return rules.lexsort([part for key in given for part in _as_keys(key)], axis)


def _ranks(op: str, kth: Any, kind: str) -> tuple[int, ...]:
    if kind != "introselect":
        raise ValueError(f"{op}: the only `kind` is 'introselect', not {kind!r}")
    given = kth.tolist() if hasattr(kth, "tolist") else kth
    if any(isinstance(each, (bool, list, tuple)) for each in (given if isinstance(given, Sequence) else [given])):
        raise ValueError(f"{op}: `kth` has to be an int or a list of ints, not {given}")
    return ints(given)


def partition(a: ArrayLike, kth: Ints, axis: int | None = -1, kind: str = "introselect", order: None = None) -> Array:
    """The values with those of the ranks `kth` where `sort` puts them, none larger before and none smaller after."""
    _check_no_fields("partition", order)
    return rules.partition(a, _ranks("partition", kth, kind), axis)


def argpartition(
    a: ArrayLike, kth: Ints, axis: int | None = -1, kind: str = "introselect", order: None = None
) -> Array:
    """The indices that give a `partition`."""
    _check_no_fields("argpartition", order)
    return rules.argpartition(a, _ranks("argpartition", kth, kind), axis)


class TopKResult(NamedTuple):
    """What `top_k` gives."""

    values: Array
    indices: Array


def top_k(x: ArrayLike, k: int, /, axis: int = -1, largest: bool = True) -> TopKResult:
    """The first `k` values of a descending sort, or unless `largest` an ascending one, and their indices."""
    return TopKResult(*rules.top_k(x, k, axis, largest))


def searchsorted(
    a: ArrayLike, v: ArrayLike, side: Literal["left", "right"] = "left", sorter: ArrayLike | None = None
) -> Array:
    """The index at which each of `v` would go into the vector `a`, which is in order, or is put so by `sorter`."""
    if sorter is None:
        return rules.searchsorted(a, v, side, None)
    order = views.operand(as_indices(sorter))
    found = rules.searchsorted(a, v, side, order)
    refusal = ValueError(f"searchsorted: `sorter` has an index that is out of range for shape {order.shape}")
    return unless((order < 0) | (order >= order.size), refusal, found)


def nonzero(a: ArrayLike) -> tuple[Array, ...]:
    """The indices of the elements that are not zero: a vector for each axis."""
    return tuple(rules.nonzero(a))


def flatnonzero(a: ArrayLike) -> Array:
    """`nonzero` for the flattened array."""
    return rules.flatnonzero(a)


def argwhere(a: ArrayLike) -> Array:
    """The indices of the elements that are not zero: a row for each element."""
    return rules.argwhere(a)


def count_nonzero(a: ArrayLike, axis: Ints | None = None, *, keepdims: bool = False) -> Array:
    """The number of elements that are not zero, over these axes or over all."""
    return rules.count_nonzero(a, axis, keepdims)


def trim_zeros(filt: Any, trim: str = "fb", axis: Ints | None = None) -> Any:
    """The slice of an array or a list that lacks the zeros at the front (`f`) and the back (`b`) of these axes."""
    x, ends = views.operand(filt), trim.lower()
    if ends not in ("fb", "bf", "f", "b"):
        raise ValueError(f"trim_zeros: `trim` has to be 'f', 'b' or both, not {trim!r}")
    chosen, key = axes_in("trim_zeros", axis, x.ndim), [slice(None)] * x.ndim
    if not chosen:
        return filt
    for each in chosen:
        is_used = ops.any(x, [other for other in range(x.ndim) if other != each], False)
        if not is_used.any():
            key[each] = slice(0)
            continue
        front, back = int(is_used.argmax()), int(is_used[::-1].argmax())
        key[each] = slice(front if "f" in ends else None, x.shape[each] - back if "b" in ends else None)
    return filt[key[0]] if isinstance(filt, (list, tuple)) and x.ndim == 1 else x[tuple(key)]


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
    ar: ArrayLike,
    return_index: bool = False,
    return_inverse: bool = False,
    return_counts: bool = False,
    axis: int | None = None,
    *,
    equal_nan: bool = True,
    sorted: bool = True,
) -> Array | tuple[Array, ...]:
    """The values that occur, or the entries of an axis, and whichever of the other parts of `unique_all` are asked for.

    They are always in order. Entries that hold a NaN never equal each other.
    """
    found = rules.unique(ar, return_index, return_inverse, return_counts, axis, equal_nan)
    return found if isinstance(found, Array) else tuple(found)


def unique_all(x: ArrayLike, /) -> UniqueAllResult:
    """The values that occur, where each first does, each element's index among them, and how often each occurs."""
    return UniqueAllResult(*rules.unique_all(x))


def unique_counts(x: ArrayLike, /) -> UniqueCountsResult:
    """The values that occur, and how often each does."""
    return UniqueCountsResult(*rules.unique_counts(x))


def unique_inverse(x: ArrayLike, /) -> UniqueInverseResult:
    """The values that occur, and each element's index among them."""
    return UniqueInverseResult(*rules.unique_inverse(x))


def unique_values(x: ArrayLike, /) -> Array:
    """The values that occur, in order. Each NaN is a value of its own."""
    return rules.unique_values(x)
