"""The functions that combine the entries of axes."""

from __future__ import annotations

from . import _native, _ufuncs
from ._arguments import ArrayLike, Ints, Out, into
from ._dtypes import DTypeLike
from ._native import Array
from ._rules import rules

# fmt: off
__all__ = [
    "all", "amax", "amin", "any", "argmax", "argmin", "cumprod", "cumsum", "cumulative_prod", "cumulative_sum", "diff",
    "max", "mean", "min", "prod", "std", "sum", "var",
]
# fmt: on

_sum = _ufuncs.add._worker.reduce


def sum(
    a: ArrayLike,
    axis: Ints | None = None,
    dtype: DTypeLike | None = None,
    out: Out | None = None,
    keepdims: bool = False,
    initial: ArrayLike | None = None,
    where: ArrayLike = True,
) -> Array:
    """The sum over these axes, or over all. Without a `dtype`, bools and ints give 64 bits."""
    return _sum(a, (axis, dtype, out, keepdims, where), initial)


def prod(
    a: ArrayLike,
    axis: Ints | None = None,
    dtype: DTypeLike | None = None,
    out: Out | None = None,
    keepdims: bool = False,
    initial: ArrayLike | None = None,
    where: ArrayLike = True,
) -> Array:
    """The product over these axes, or over all. Without a `dtype`, bools and ints give 64 bits."""
    return _ufuncs.multiply._worker.reduce(a, (axis, dtype, out, keepdims, where), initial)


def max(
    a: ArrayLike,
    axis: Ints | None = None,
    out: Out | None = None,
    keepdims: bool = False,
    initial: ArrayLike | None = None,
    where: ArrayLike = True,
) -> Array:
    """The largest value over these axes, or over all. NaN wins."""
    return _ufuncs.maximum._worker.reduce(a, (axis, None, out, keepdims, where), initial)


def min(
    a: ArrayLike,
    axis: Ints | None = None,
    out: Out | None = None,
    keepdims: bool = False,
    initial: ArrayLike | None = None,
    where: ArrayLike = True,
) -> Array:
    """The smallest value over these axes, or over all. NaN wins."""
    return _ufuncs.minimum._worker.reduce(a, (axis, None, out, keepdims, where), initial)


amax, amin = max, min


def all(
    a: ArrayLike, axis: Ints | None = None, out: Out | None = None, keepdims: bool = False, *, where: ArrayLike = True
) -> Array:
    """Whether every element is nonzero, over these axes or over all."""
    return _ufuncs.logical_and._worker.reduce(a, (axis, None, out, keepdims, where), None)


def any(
    a: ArrayLike, axis: Ints | None = None, out: Out | None = None, keepdims: bool = False, *, where: ArrayLike = True
) -> Array:
    """Whether some element is nonzero, over these axes or over all."""
    return _ufuncs.logical_or._worker.reduce(a, (axis, None, out, keepdims, where), None)


def argmax(a: ArrayLike, axis: int | None = None, out: Out | None = None, *, keepdims: bool = False) -> Array:
    """The first index of the largest value along an axis, or in the flattened array."""
    return into("argmax", rules.argmax(a, axis, keepdims), out)


def argmin(a: ArrayLike, axis: int | None = None, out: Out | None = None, *, keepdims: bool = False) -> Array:
    """The first index of the smallest value along an axis, or in the flattened array."""
    return into("argmin", rules.argmin(a, axis, keepdims), out)


def mean(
    a: ArrayLike,
    axis: Ints | None = None,
    dtype: DTypeLike | None = None,
    out: Out | None = None,
    keepdims: bool = False,
    *,
    where: ArrayLike = True,
) -> Array:
    """The mean over these axes, or over all. That of no elements is NaN."""
    return _native.mean(a, (axis, dtype, out, keepdims, where))


def var(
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
    """The variance, about `mean` if that is given, with a divisor of the count less `correction` (or `ddof`)."""
    return rules.var(a, axis, dtype, out, ddof, keepdims, where, mean, correction)


def std(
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
    """The square root of `var`."""
    return rules.std(a, axis, dtype, out, ddof, keepdims, where, mean, correction)


def cumulative_sum(
    x: ArrayLike,
    /,
    *,
    axis: int | None = None,
    dtype: DTypeLike | None = None,
    out: Out | None = None,
    include_initial: bool = False,
) -> Array:
    """The running sums along an axis, after a 0 if `include_initial` is true."""
    return rules.cumulative_sum(x, axis, dtype, out, include_initial)


def cumulative_prod(
    x: ArrayLike,
    /,
    *,
    axis: int | None = None,
    dtype: DTypeLike | None = None,
    out: Out | None = None,
    include_initial: bool = False,
) -> Array:
    """The running products along an axis, after a 1 if `include_initial` is true."""
    return rules.cumulative_prod(x, axis, dtype, out, include_initial)


def cumsum(a: ArrayLike, axis: int | None = None, dtype: DTypeLike | None = None, out: Out | None = None) -> Array:
    """The running sums along an axis, or of the flattened array."""
    return rules.cumsum(a, axis, dtype, out)


def cumprod(a: ArrayLike, axis: int | None = None, dtype: DTypeLike | None = None, out: Out | None = None) -> Array:
    """The running products along an axis, or of the flattened array."""
    return rules.cumprod(a, axis, dtype, out)


def diff(
    a: ArrayLike, n: int = 1, axis: int = -1, prepend: ArrayLike | None = None, append: ArrayLike | None = None
) -> Array:
    """Each entry of an axis less the one before it, `n` times over, once `prepend` and `append` are joined on."""
    return rules.diff(a, n, axis, prepend, append)
