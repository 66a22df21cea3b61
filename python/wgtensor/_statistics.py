"""Quantiles, counts, and the reductions that pass over NaN."""

from __future__ import annotations

import math
import operator
from collections.abc import Sequence
from typing import Literal

from . import _native
from ._arguments import Ints, axes, count
from ._array import Array, ArrayLike
from ._dtypes import BY_CODE, COMPLEX, FLOAT, INT, SCALAR_KINDS, DTypeLike, complex128, float64
from ._elementwise import where
from ._manipulation import _indices
from ._native import Tensor
from ._operands import alike, cast, promoted, tensor_of
from ._reductions import _reduced


def median(x: ArrayLike, /, axis: Ints | None = None, *, keepdims: bool = False) -> Array:
    """The middle value in order, or the mean of the two middle ones. NaN wins."""
    return _reduced("median", x, axis, keepdims)


def quantile(
    x: ArrayLike,
    /,
    q: ArrayLike,
    axis: Ints | None = None,
    *,
    method: Literal["linear"] = "linear",
    keepdims: bool = False,
) -> Array:
    """The value a share `q` of the way from the least to the greatest. The axes of `q` come first. NaN wins."""
    if method != "linear":
        raise ValueError(f"quantile: the only method is 'linear', not {method!r}")
    if isinstance(q, (int, float)) and type(q) in SCALAR_KINDS:
        return Array(_native.quantile(tensor_of(x), float(q), axes(axis), bool(keepdims)))
    tensor = tensor_of(x)
    if BY_CODE[tensor.code]._level == FLOAT:
        tensor, _ = alike((Array(tensor), q))
    return Array(_native.quantile(tensor, tensor_of(q), axes(axis), bool(keepdims)))


def nansum(
    x: ArrayLike, /, axis: Ints | None = None, dtype: DTypeLike | None = None, *, keepdims: bool = False
) -> Array:
    """`sum`, with NaN taken as 0."""
    return _reduced("nansum", x, axis, keepdims, dtype)


def nanmean(
    x: ArrayLike, /, axis: Ints | None = None, dtype: DTypeLike | None = None, *, keepdims: bool = False
) -> Array:
    """The mean of the values that are not NaN."""
    return _reduced("nanmean", x, axis, keepdims, dtype)


def nanmax(x: ArrayLike, /, axis: Ints | None = None, *, keepdims: bool = False) -> Array:
    """The largest of the values that are not NaN."""
    return _reduced("nanmax", x, axis, keepdims)


def nanmin(x: ArrayLike, /, axis: Ints | None = None, *, keepdims: bool = False) -> Array:
    """The smallest of the values that are not NaN."""
    return _reduced("nanmin", x, axis, keepdims)


def count_nonzero(x: ArrayLike, /, axis: Ints | None = None, *, keepdims: bool = False) -> Array:
    """The number of elements that are not zero, over these axes or over all."""
    return _reduced("count_nonzero", x, axis, keepdims)


def cummax(x: ArrayLike, /, axis: int = 0) -> Array:
    """The largest value so far along an axis: NumPy's `maximum.accumulate`."""
    return Array(tensor_of(x).with_int("cummax", axis))


def cummin(x: ArrayLike, /, axis: int = 0) -> Array:
    """The smallest value so far along an axis: NumPy's `minimum.accumulate`."""
    return Array(tensor_of(x).with_int("cummin", axis))


def _in_double(values: ArrayLike) -> Tensor:
    tensor = tensor_of(values)
    return cast(tensor, complex128 if BY_CODE[tensor.code]._level == COMPLEX else float64)


def bincount(x: ArrayLike, /, weights: ArrayLike | None = None, minlength: int = 0) -> Array:
    """How often each number from 0 up occurs in a vector of ints, or the sum of its `weights`."""
    least = count("bincount", "`minlength`", minlength)
    return Array(_native.bincount(_indices(x), None if weights is None else _in_double(weights), least))


def histogram(
    x: ArrayLike,
    /,
    bins: ArrayLike = 10,
    range: Sequence[float] | None = None,
    *,
    weights: ArrayLike | None = None,
) -> tuple[Array, Array]:
    """The number of values in each bin, or the sum of their `weights`, and the edges. `bins` is a number, or edges."""
    weighted = None if weights is None else tensor_of(weights)
    if isinstance(bins, str):
        raise TypeError(f"histogram: `bins` is a number or the edges, and no rule such as {bins!r}")
    if isinstance(bins, Sequence) or getattr(bins, "ndim", 0) > 0:
        edges = tensor_of(bins)
        return Array(_native.histogram(tensor_of(x), edges, None, weighted)[0]), Array(edges)
    tensor, span = tensor_of(x), None
    if range is not None:
        if len(range) != 2:
            raise ValueError(f"histogram: `range` is a lower and an upper end, not {range}")
        # An end with a dtype of its own widens the edges, as in NumPy.
        typed = [end for end in range if type(end) not in SCALAR_KINDS]
        values, span = Array(tensor), (float(range[0]), float(range[1]))
        tensor = promoted([values, *typed])[1][0]
        if values.dtype._level == INT and max(map(abs, span)) >= 2**53:
            # The edges are rounded, but what lies outside of ends that are ints counts nowhere.
            tensor = where((values >= range[0]) & (values <= range[1]), Array(tensor), math.nan)._tensor
    number = count("histogram", "the number of bins", operator.index(bins))  # type: ignore[arg-type]
    counts, found = _native.histogram(tensor, number, span, weighted)
    return Array(counts), Array(found)


def interp(
    x: ArrayLike, /, xp: ArrayLike, fp: ArrayLike, left: complex | None = None, right: complex | None = None
) -> Array:
    """At `x`, the function that is `fp` at the rising points `xp` and straight between. Beyond them it is constant."""
    at, points = Array(_in_double(x)), Array(_in_double(xp))
    result = Array(_native.interp(at._tensor, points._tensor, _in_double(fp)))
    result = result if left is None else where(at < points[0], left, result)
    return result if right is None else where(at > points[-1], right, result)
