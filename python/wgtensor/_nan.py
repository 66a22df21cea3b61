"""The reductions that pass over NaN."""

from __future__ import annotations

import math
import operator

from . import _native, _reductions, _ufuncs
from ._arguments import ArrayLike, Ints, Out, checked, into
from ._dtypes import DTypeLike, as_dtype
from ._native import Array, ops, views

# fmt: off
__all__ = [
    "nanargmax", "nanargmin", "nancumprod", "nancumsum", "nanmax", "nanmean", "nanmin", "nanprod", "nanstd", "nansum",
    "nanvar",
]
# fmt: on


def _with_nan_as(a: ArrayLike, value: int) -> Array:
    x = views.operand(a)
    return x if x.dtype.kind in "biu" else _native.select(ops.is_nan(x), value, x)


def nansum(
    a: ArrayLike,
    axis: Ints | None = None,
    dtype: DTypeLike | None = None,
    out: Out | None = None,
    keepdims: bool = False,
    initial: ArrayLike | None = None,
    where: ArrayLike = True,
) -> Array:
    """`sum`, with NaN taken as 0."""
    return _reductions.sum(_with_nan_as(a, 0), axis, dtype, out, keepdims, initial, where)


def nanprod(
    a: ArrayLike,
    axis: Ints | None = None,
    dtype: DTypeLike | None = None,
    out: Out | None = None,
    keepdims: bool = False,
    initial: ArrayLike | None = None,
    where: ArrayLike = True,
) -> Array:
    """`prod`, with NaN taken as 1."""
    return _reductions.prod(_with_nan_as(a, 1), axis, dtype, out, keepdims, initial, where)


def nancumsum(a: ArrayLike, axis: int | None = None, dtype: DTypeLike | None = None, out: Out | None = None) -> Array:
    """`cumsum`, with NaN taken as 0."""
    return _reductions.cumsum(_with_nan_as(a, 0), axis, dtype, out)


def nancumprod(a: ArrayLike, axis: int | None = None, dtype: DTypeLike | None = None, out: Out | None = None) -> Array:
    """`cumprod`, with NaN taken as 1."""
    return _reductions.cumprod(_with_nan_as(a, 1), axis, dtype, out)


def nanmax(
    a: ArrayLike,
    axis: Ints | None = None,
    out: Out | None = None,
    keepdims: bool = False,
    initial: ArrayLike | None = None,
    where: ArrayLike = True,
) -> Array:
    """The largest of the values that are not NaN."""
    return _ufuncs.fmax._worker.reduce(a, (axis, None, out, keepdims, where), initial)


def nanmin(
    a: ArrayLike,
    axis: Ints | None = None,
    out: Out | None = None,
    keepdims: bool = False,
    initial: ArrayLike | None = None,
    where: ArrayLike = True,
) -> Array:
    """The smallest of the values that are not NaN."""
    return _ufuncs.fmin._worker.reduce(a, (axis, None, out, keepdims, where), initial)


def _position(op: str, a: ArrayLike, axis: int | None, out: Out | None, keepdims: bool) -> Array:
    x, axis = views.operand(a), None if axis is None else operator.index(axis)
    found = getattr(ops, op)(x, None if x.ndim == 0 and axis in (0, -1) else axis, keepdims)
    return into(op, found if x.dtype.kind in "biu" else checked(found), out)


def nanargmax(a: ArrayLike, axis: int | None = None, out: Out | None = None, *, keepdims: bool = False) -> Array:
    """`argmax`, with NaN taken as `-inf`. Nothing but NaN is a `ValueError`."""
    return _position("nanargmax", a, axis, out, keepdims)


def nanargmin(a: ArrayLike, axis: int | None = None, out: Out | None = None, *, keepdims: bool = False) -> Array:
    """`argmin`, with NaN taken as `inf`. Nothing but NaN is a `ValueError`."""
    return _position("nanargmin", a, axis, out, keepdims)


def _counted(op: str, x: Array, dtype: DTypeLike | None, out: Out | None, where: ArrayLike) -> ArrayLike:
    """`where`, for a statistic of the numbers in `x`."""
    if x.dtype.kind in "biu":
        return where
    for given in (dtype, getattr(out, "dtype", None)):
        if given is not None and as_dtype(given).kind in "biu":
            raise TypeError(f"{op}: the result for {x.dtype} has to be float or complex, not {as_dtype(given)}")
    return ~ops.is_nan(x) & where


def nanmean(
    a: ArrayLike,
    axis: Ints | None = None,
    dtype: DTypeLike | None = None,
    out: Out | None = None,
    keepdims: bool = False,
    *,
    where: ArrayLike = True,
) -> Array:
    """The mean of the values that are not NaN."""
    x = views.operand(a)
    return _reductions.mean(x, axis, dtype, out, keepdims, where=_counted("nanmean", x, dtype, out, where))


def _spread(
    op: str,
    a: ArrayLike,
    over: tuple[Ints | None, DTypeLike | None, Out | None, bool, ArrayLike],
    correction: float,
    mean: ArrayLike | None,
) -> Array:
    x, (axis, dtype, out, keepdims, where) = views.operand(a), over
    if x.dtype.kind in "biu":
        return _native.spread(x, over, correction, mean, op == "nanstd")
    counted = _counted(op, x, dtype, out, where)
    if dtype is None and where is True and mean is None and x.ndim:
        return into(op, getattr(ops, op)(x, axis, keepdims, correction), out)
    spread = _native.spread(x, (axis, dtype, None, keepdims, counted), correction, mean, op == "nanstd")
    has_freedom = _reductions.sum(counted, axis, keepdims=keepdims) > correction
    return into(op, ops.select(has_freedom, spread, math.nan), out)


def nanvar(
    a: ArrayLike,
    axis: Ints | None = None,
    dtype: DTypeLike | None = None,
    out: Out | None = None,
    ddof: float = 0,
    keepdims: bool = False,
    *,
    where: ArrayLike = True,
    mean: ArrayLike | None = None,
    correction: float = 0.0,
) -> Array:
    """The `var` of the values that are not NaN, and NaN where there are no more than `ddof`."""
    lessened = _reductions._correction("nanvar", correction, ddof)
    return _spread("nanvar", a, (axis, dtype, out, keepdims, where), lessened, mean)


def nanstd(
    a: ArrayLike,
    axis: Ints | None = None,
    dtype: DTypeLike | None = None,
    out: Out | None = None,
    ddof: float = 0,
    keepdims: bool = False,
    *,
    where: ArrayLike = True,
    mean: ArrayLike | None = None,
    correction: float = 0.0,
) -> Array:
    """The square root of `nanvar`."""
    lessened = _reductions._correction("nanstd", correction, ddof)
    return _spread("nanstd", a, (axis, dtype, out, keepdims, where), lessened, mean)
