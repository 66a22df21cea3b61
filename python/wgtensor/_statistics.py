"""Quantiles, counts, and the reductions that pass over NaN."""

from __future__ import annotations

import math
import operator
from collections.abc import Sequence
from typing import Literal

from . import _native
from ._arguments import ArrayLike, Ints, Out, as_indices, count, into
from ._dtypes import DTypeLike, complex128, float64
from ._elementwise import where
from ._native import Array, alike, ops, views

# fmt: off
__all__ = [
    "bincount", "count_nonzero", "cummax", "cummin", "histogram", "interp", "median", "nanmax", "nanmean", "nanmin",
    "nansum", "quantile",
]
# fmt: on


def median(a: ArrayLike, axis: Ints | None = None, out: Out | None = None, *, keepdims: bool = False) -> Array:
    """The middle value in order, or the mean of the two middle ones. NaN wins."""
    return into("median", ops.median(a, axis, keepdims), out)


def quantile(
    a: ArrayLike,
    q: ArrayLike,
    axis: Ints | None = None,
    out: Out | None = None,
    *,
    method: Literal["linear"] = "linear",
    keepdims: bool = False,
) -> Array:
    """The value a share `q` of the way from the least to the greatest. The axes of `q` come first. NaN wins."""
    if method != "linear":
        raise ValueError(f"quantile: the only method is 'linear', not {method!r}")
    x = views.operand(a)
    if type(q) in (bool, int, float):
        q = float(q)  # type: ignore[arg-type]
    elif x.dtype.kind == "f":
        x, _ = alike("quantile", (x, q))
    return into("quantile", ops.quantile(x, q, axis, keepdims), out)


def _as(x: ArrayLike, dtype: DTypeLike | None) -> Array:
    return views.operand(x) if dtype is None else ops.cast(x, dtype)


def nansum(
    a: ArrayLike,
    axis: Ints | None = None,
    dtype: DTypeLike | None = None,
    out: Out | None = None,
    keepdims: bool = False,
) -> Array:
    """`sum`, with NaN taken as 0."""
    return into("nansum", _as(ops.nansum(_as(a, dtype), axis, keepdims), dtype), out, "unsafe")


def nanmean(
    a: ArrayLike,
    axis: Ints | None = None,
    dtype: DTypeLike | None = None,
    out: Out | None = None,
    keepdims: bool = False,
) -> Array:
    """The mean of the values that are not NaN."""
    return into("nanmean", _as(ops.nanmean(_as(a, dtype), axis, keepdims), dtype), out)


def nanmax(a: ArrayLike, axis: Ints | None = None, out: Out | None = None, keepdims: bool = False) -> Array:
    """The largest of the values that are not NaN."""
    return into("nanmax", ops.nanmax(a, axis, keepdims), out, "unsafe")


def nanmin(a: ArrayLike, axis: Ints | None = None, out: Out | None = None, keepdims: bool = False) -> Array:
    """The smallest of the values that are not NaN."""
    return into("nanmin", ops.nanmin(a, axis, keepdims), out, "unsafe")


def count_nonzero(a: ArrayLike, axis: Ints | None = None, *, keepdims: bool = False) -> Array:
    """The number of elements that are not zero, over these axes or over all."""
    return ops.count_nonzero(a, axis, keepdims)


def cummax(x: ArrayLike, /, axis: int = 0) -> Array:
    """The largest value so far along an axis: NumPy's `maximum.accumulate`."""
    return ops.cummax(x, axis)


def cummin(x: ArrayLike, /, axis: int = 0) -> Array:
    """The smallest value so far along an axis: NumPy's `minimum.accumulate`."""
    return ops.cummin(x, axis)


def _in_double(values: ArrayLike) -> Array:
    x = views.operand(values)
    return ops.cast(x, complex128 if x.dtype.kind == "c" else float64)


def bincount(x: ArrayLike, /, weights: ArrayLike | None = None, minlength: int = 0) -> Array:
    """How often each number from 0 up occurs in a vector of ints, or the sum of its `weights`."""
    least = count("bincount", "`minlength`", minlength)
    return ops.bincount(as_indices(x), None if weights is None else _in_double(weights), least)


def histogram(
    x: ArrayLike,
    /,
    bins: ArrayLike = 10,
    range: Sequence[float] | None = None,
    *,
    weights: ArrayLike | None = None,
) -> tuple[Array, Array]:
    """The number of values in each bin, or the sum of their `weights`, and the edges. `bins` is a number, or edges."""
    if isinstance(bins, str):
        raise TypeError(f"histogram: `bins` is a number or the edges, and no rule such as {bins!r}")
    if isinstance(bins, Sequence) or getattr(bins, "ndim", 0) > 0:
        edges = views.operand(bins)
        return _native.histogram(x, edges, None, weights)[0], edges
    values, span = views.operand(x), None
    if range is not None:
        if len(range) != 2:
            raise ValueError(f"histogram: `range` is a lower and an upper end, not {range}")
        # An end with a dtype of its own widens the edges, as in NumPy.
        typed = [end for end in range if type(end) not in (bool, int, float)]
        given, span = values, (float(range[0]), float(range[1]))
        values = alike("histogram", [given, *typed])[0]
        if given.dtype.kind in "iu" and max(map(abs, span)) >= 2**53:
            # The edges are rounded, but what lies outside of ends that are ints counts nowhere.
            values = where((given >= range[0]) & (given <= range[1]), values, math.nan)
    number = count("histogram", "the number of bins", operator.index(bins))  # type: ignore[arg-type]
    return _native.histogram(values, number, span, weights)


def interp(
    x: ArrayLike, /, xp: ArrayLike, fp: ArrayLike, left: complex | None = None, right: complex | None = None
) -> Array:
    """At `x`, the function that is `fp` at the rising points `xp` and straight between. Beyond them it is constant."""
    at, points = _in_double(x), _in_double(xp)
    result = ops.interp(at, points, _in_double(fp))
    result = result if left is None else where(at < points[0], left, result)
    return result if right is None else where(at > points[-1], right, result)
