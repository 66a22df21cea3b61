"""The reductions that pass over NaN."""

from __future__ import annotations

from ._arguments import ArrayLike, Ints, Out, checked, into
from ._dtypes import DTypeLike
from ._native import Array, views
from ._rules import rules

# fmt: off
__all__ = [
    "nanargmax", "nanargmin", "nancumprod", "nancumsum", "nanmax", "nanmean", "nanmin", "nanprod", "nanstd", "nansum",
    "nanvar",
]
# fmt: on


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
    return rules.nansum(a, axis, dtype, out, keepdims, initial, where)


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
    return rules.nanprod(a, axis, dtype, out, keepdims, initial, where)


def nancumsum(a: ArrayLike, axis: int | None = None, dtype: DTypeLike | None = None, out: Out | None = None) -> Array:
    """`cumsum`, with NaN taken as 0."""
    return rules.nancumsum(a, axis, dtype, out)


def nancumprod(a: ArrayLike, axis: int | None = None, dtype: DTypeLike | None = None, out: Out | None = None) -> Array:
    """`cumprod`, with NaN taken as 1."""
    return rules.nancumprod(a, axis, dtype, out)


def nanmax(
    a: ArrayLike,
    axis: Ints | None = None,
    out: Out | None = None,
    keepdims: bool = False,
    initial: ArrayLike | None = None,
    where: ArrayLike = True,
) -> Array:
    """The largest of the values that are not NaN."""
    return rules.nanmax(a, axis, out, keepdims, initial, where)


def nanmin(
    a: ArrayLike,
    axis: Ints | None = None,
    out: Out | None = None,
    keepdims: bool = False,
    initial: ArrayLike | None = None,
    where: ArrayLike = True,
) -> Array:
    """The smallest of the values that are not NaN."""
    return rules.nanmin(a, axis, out, keepdims, initial, where)


def _found(x: Array, position: Array) -> Array:
    """Waits for `position` if `x` can be nothing but NaN."""
    return position if x.dtype.kind in "biu" else checked(position)


def nanargmax(a: ArrayLike, axis: int | None = None, out: Out | None = None, *, keepdims: bool = False) -> Array:
    """`argmax`, with NaN taken as `-inf`. Nothing but NaN is a `ValueError`."""
    x = views.operand(a)
    return into("nanargmax", _found(x, rules.nanargmax(x, axis, keepdims)), out)


def nanargmin(a: ArrayLike, axis: int | None = None, out: Out | None = None, *, keepdims: bool = False) -> Array:
    """`argmin`, with NaN taken as `inf`. Nothing but NaN is a `ValueError`."""
    x = views.operand(a)
    return into("nanargmin", _found(x, rules.nanargmin(x, axis, keepdims)), out)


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
    return rules.nanmean(a, axis, dtype, out, keepdims, where)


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
    return rules.nanvar(a, axis, dtype, out, ddof, keepdims, where, mean, correction)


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
    return rules.nanstd(a, axis, dtype, out, ddof, keepdims, where, mean, correction)
