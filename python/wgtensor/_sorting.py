"""Sorting, searching, and the values that occur."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from . import _native
from ._arguments import ArrayLike, Ints, as_indices, axes_in, axis_in, count, ints, unless
from ._dtypes import complex64, complex128, int64
from ._errors import Unsupported
from ._native import Array, ops, views

# fmt: off
__all__ = [
    "argpartition", "argsort", "argwhere", "count_nonzero", "flatnonzero", "lexsort", "nonzero", "partition",
    "searchsorted", "sort", "sort_complex", "top_k", "trim_zeros", "unique", "unique_all", "unique_counts",
    "unique_inverse", "unique_values",
]
# fmt: on


def _rows(op: str, a: ArrayLike, axis: int | None, order: None) -> tuple[Array, int]:
    """What is put in order, and along which axis."""
    if order is not None:
        raise ValueError(f"{op}: `order` names fields, which no dtype here has")
    x = views.operand(a)
    is_flat = axis is None or (x.ndim == 0 and op.startswith("arg"))
    return ops.reshape(x, -1) if is_flat else x, 0 if axis is None else axis


def _check_kind(op: str, kind: str | None, stable: bool | None) -> None:
    if kind is None:
        return
    if not isinstance(kind, str):
        raise TypeError(f"{op}: `kind` has to be a string, not {kind!r}")
    if kind[:1].lower() not in tuple("qmhs"):
        raise ValueError(f"{op}: `kind` has to be 'quicksort', 'mergesort', 'heapsort' or 'stable', not {kind!r}")
    if stable is not None:
        raise ValueError(f"{op}: give `kind` or `stable`, not both")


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
    _check_kind("sort", kind, stable)
    return ops.sort(*_rows("sort", a, axis, order), descending)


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
    _check_kind("argsort", kind, stable)
    return ops.argsort(*_rows("argsort", a, axis, order), descending)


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
    return list(views.moveaxis(text[..., None].astype(text.dtype.newbyteorder("="), "C").view(np.uint32), -1, 0)[::-1])


def lexsort(keys: ArrayLike, axis: int = -1) -> Array:
    """The indices that put the last of `keys` in order, where that ties the one before it, and so on."""
    given = keys if isinstance(keys, (list, tuple)) else views.operand(keys)
    each = [part for key in given for part in _as_keys(key)]
    if not each:
        raise TypeError("lexsort: there has to be at least one key")
    if axis in (0, -1) and not any(key.ndim for key in each):
        return ops.zeros((), int64)
    return ops.lexsort(each, axis)


def _ranks(op: str, kth: Any, kind: str) -> tuple[int, ...]:
    if kind != "introselect":
        raise ValueError(f"{op}: the only `kind` is 'introselect', not {kind!r}")
    given = kth.tolist() if hasattr(kth, "tolist") else kth
    if any(isinstance(each, (bool, list, tuple)) for each in (given if isinstance(given, Sequence) else [given])):
        raise ValueError(f"{op}: `kth` has to be an int or a list of ints, not {given}")
    return ints(given)


def partition(a: ArrayLike, kth: Ints, axis: int | None = -1, kind: str = "introselect", order: None = None) -> Array:
    """The values with those of the ranks `kth` where `sort` puts them, none larger before and none smaller after."""
    x, along = _rows("partition", a, axis, order)
    return ops.partition(x, _ranks("partition", kth, kind), along)


def argpartition(
    a: ArrayLike, kth: Ints, axis: int | None = -1, kind: str = "introselect", order: None = None
) -> Array:
    """The indices that give a `partition`."""
    x, along = _rows("argpartition", a, axis, order)
    return ops.argpartition(x, _ranks("argpartition", kth, kind), along)


class TopKResult(NamedTuple):
    """What `top_k` gives."""

    values: Array
    indices: Array


def top_k(x: ArrayLike, k: int, /, axis: int = -1, largest: bool = True) -> TopKResult:
    """The first `k` values of a descending sort, or unless `largest` an ascending one, and their indices."""
    return TopKResult(*(ops.top_k if largest else ops.bottom_k)(x, count("top_k", "`k`", k), axis))


def searchsorted(
    a: ArrayLike, v: ArrayLike, side: Literal["left", "right"] = "left", sorter: ArrayLike | None = None
) -> Array:
    """The index at which each of `v` would go into the vector `a`, which is in order, or is put so by `sorter`."""
    if side not in ("left", "right"):
        refusal = ValueError if isinstance(side, str) else TypeError
        raise refusal(f"searchsorted: `side` has to be 'left' or 'right', not {side!r}")
    ordered = views.operand(a)
    if sorter is not None:
        order = views.operand(as_indices(sorter))
        if order.ndim != 1 or order.dtype.kind not in "iu":
            raise TypeError(f"searchsorted: `sorter` has to be a vector of ints, not {order.dtype} {order.shape}")
        if order.shape != ordered.shape:
            raise ValueError(f"searchsorted: a `sorter` of shape {order.shape} does not fit shape {ordered.shape}")
        refusal = ValueError(f"searchsorted: `sorter` has an index that is out of range for shape {ordered.shape}")
        ordered = ops.take(ordered, unless((order < 0) | (order >= order.size), refusal, order), 0)
    return _native.searchsorted(ordered, v, side == "right")


def nonzero(a: ArrayLike) -> tuple[Array, ...]:
    """The indices of the elements that are not zero: a vector for each axis."""
    return tuple(ops.nonzero(a))


def flatnonzero(a: ArrayLike) -> Array:
    """`nonzero` for the flattened array."""
    return ops.nonzero(ops.reshape(a, -1))[0]


def argwhere(a: ArrayLike) -> Array:
    """The indices of the elements that are not zero: a row for each element."""
    x = views.operand(a)
    return ops.stack(ops.nonzero(x), 1) if x.ndim else ops.zeros((int(bool(x)), 0), int64)


def count_nonzero(a: ArrayLike, axis: Ints | None = None, *, keepdims: bool = False) -> Array:
    """The number of elements that are not zero, over these axes or over all."""
    x = views.operand(a)
    return ops.count_nonzero(x, None if x.ndim == 0 and axis in (0, -1) else axis, keepdims)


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
    x = views.operand(ar)
    axis = None if axis is None else axis_in("unique", axis, x.ndim)
    is_flat = axis is None or x.ndim == 1
    values, *others = _native.unique(x, is_flat and bool(equal_nan), None if is_flat else axis)
    asked = [part for part, wish in zip(others, (return_index, return_inverse, return_counts), strict=True) if wish]
    return (values, *asked) if asked else values


def unique_all(x: ArrayLike, /) -> UniqueAllResult:
    """The values that occur, where each first does, each element's index among them, and how often each occurs."""
    return UniqueAllResult(*_native.unique(x, False, None))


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
