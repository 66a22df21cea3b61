"""Quantiles, averages and correlations."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

from ._arguments import ArrayLike, Ints, Out, checked, into, unless
from ._dtypes import DTypeLike, float64
from ._native import Array, ops, views
from ._rules import rules

# fmt: off
__all__ = [
    "average", "convolve", "corrcoef", "correlate", "cov", "cummax", "cummin", "median", "nanmedian", "nanpercentile",
    "nanquantile", "percentile", "ptp", "quantile",
]
# fmt: on


def _in_order(a: ArrayLike, axis: Ints | None, overwrite_input: bool, result: Array) -> Array:
    """`result`. An input that may be overwritten is left in order, which costs a sort only if it is used again."""
    if overwrite_input and type(a) is Array and a.ndim and a.flags.writeable:
        if axis is None:
            a[...] = ops.sort(ops.reshape(a, -1), 0, False).reshape(a.shape)
        elif isinstance(axis, int):
            a[...] = ops.sort(a, axis, False)
    return result


def median(
    a: ArrayLike,
    axis: Ints | None = None,
    out: Out | None = None,
    overwrite_input: bool = False,
    keepdims: bool = False,
) -> Array:
    """The middle value in order, or the mean of the two middle ones. NaN wins."""
    return into("median", _in_order(a, axis, overwrite_input, rules.median(a, axis, keepdims)), out, "unsafe")


def nanmedian(
    a: ArrayLike,
    axis: Ints | None = None,
    out: Out | None = None,
    overwrite_input: bool = False,
    keepdims: bool = False,
) -> Array:
    """The `median` of the values that are not NaN."""
    return into("nanmedian", _in_order(a, axis, overwrite_input, rules.nanmedian(a, axis, keepdims)), out, "unsafe")


def _quantiles(
    op: str,
    rule: Callable[..., Array],
    a: ArrayLike,
    q: Any,
    axis: Ints | None,
    out: Out | None,
    overwrite_input: bool,
    method: str,
    keepdims: bool,
    weights: ArrayLike | None,
) -> Array:
    is_on_host = all(type(number) in (int, float) for number in (q if type(q) in (list, tuple) else [q]))
    result = rule(a, q if is_on_host else views.operand(q), axis, method, keepdims, weights)
    if weights is None:
        result = _in_order(a, axis, overwrite_input, result)
    return into(op, result if is_on_host and weights is None else checked(result), out)


def quantile(
    a: ArrayLike,
    q: ArrayLike,
    axis: Ints | None = None,
    out: Out | None = None,
    overwrite_input: bool = False,
    method: str = "linear",
    keepdims: bool = False,
    *,
    weights: ArrayLike | None = None,
) -> Array:
    """The value a share `q` of the way from the least to the greatest. The axes of `q` come first. NaN wins.

    `method` is any of NumPy's thirteen, and with `weights` it has to be "inverted_cdf".
    """
    return _quantiles("quantile", rules.quantile, a, q, axis, out, overwrite_input, method, keepdims, weights)


def percentile(
    a: ArrayLike,
    q: ArrayLike,
    axis: Ints | None = None,
    out: Out | None = None,
    overwrite_input: bool = False,
    method: str = "linear",
    keepdims: bool = False,
    *,
    weights: ArrayLike | None = None,
) -> Array:
    """`quantile`, for a `q` from 0 to 100."""
    return _quantiles("percentile", rules.percentile, a, q, axis, out, overwrite_input, method, keepdims, weights)


def nanquantile(
    a: ArrayLike,
    q: ArrayLike,
    axis: Ints | None = None,
    out: Out | None = None,
    overwrite_input: bool = False,
    method: str = "linear",
    keepdims: bool = False,
    *,
    weights: ArrayLike | None = None,
) -> Array:
    """The `quantile` of the values that are not NaN."""
    return _quantiles("nanquantile", rules.nanquantile, a, q, axis, out, overwrite_input, method, keepdims, weights)


def nanpercentile(
    a: ArrayLike,
    q: ArrayLike,
    axis: Ints | None = None,
    out: Out | None = None,
    overwrite_input: bool = False,
    method: str = "linear",
    keepdims: bool = False,
    *,
    weights: ArrayLike | None = None,
) -> Array:
    """The `percentile` of the values that are not NaN."""
    return _quantiles("nanpercentile", rules.nanpercentile, a, q, axis, out, overwrite_input, method, keepdims, weights)


def ptp(a: ArrayLike, axis: Ints | None = None, out: Out | None = None, keepdims: bool = False) -> Array:
    """The largest value less the smallest, over these axes or over all."""
    return into("ptp", rules.ptp(a, axis, keepdims), out)


def average(
    a: ArrayLike,
    axis: Ints | None = None,
    weights: ArrayLike | None = None,
    returned: bool = False,
    *,
    keepdims: bool = False,
) -> Array | tuple[Array, Array]:
    """The mean by `weights`, which have the shape of `a` or of its axes. With `returned`, their sum too."""
    mean, total = rules.average(a, axis, weights, True, keepdims)
    if weights is not None:
        mean = unless(total == 0, ZeroDivisionError("average: the sum of the weights is 0"), mean)
    return (mean, total) if returned else mean


def cov(
    m: ArrayLike,
    y: ArrayLike | None = None,
    rowvar: bool = True,
    bias: bool = False,
    ddof: int | None = None,
    fweights: ArrayLike | None = None,
    aweights: ArrayLike | None = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """The covariance of each pair of rows of `m` and `y`, or unless `rowvar` of columns.

    The divisor is the count less `ddof`, which is 1, or 0 with `bias`. `fweights` say how often each observation was
    made, and `aweights` how much each is trusted.
    """
    if ddof is not None and ddof != int(ddof):
        raise ValueError(f"cov: `ddof` has to be a whole number, not {ddof}")
    x, lessened = views.operand(m), None if ddof is None else int(ddof)
    if fweights is None and aweights is None or x.ndim == 2 and not x.shape[not rowvar]:
        return rules.cov(x, y, rowvar, bias, lessened, None, None, dtype)
    counts, trust = (None if given is None else ops.cast(given, float64) for given in (fweights, aweights))
    if counts is not None:
        counts = unless(counts != ops.floor(counts), TypeError("cov: `fweights` have to be whole numbers"), counts)
    observations = x.shape[bool(rowvar)] if x.ndim == 2 else x.size
    for weights in (counts, trust):
        if weights is not None and x.ndim <= 2 and weights.shape != (observations,):
            raise RuntimeError(f"cov: weights of shape {weights.shape} are not for {observations} observations")
    result = checked(rules.cov(x, y, rowvar, bias, lessened, counts, trust, dtype))
    counted = ops.logical_and(*(ops.ones(observations, float64) if each is None else each for each in (counts, trust)))
    return unless(~counted.any(), ZeroDivisionError("cov: the sum of the weights is 0"), result)


def corrcoef(x: ArrayLike, y: ArrayLike | None = None, rowvar: bool = True, *, dtype: DTypeLike | None = None) -> Array:
    """Pearson's correlation of each pair of the variables that `cov` takes."""
    return rules.corrcoef(x, y, rowvar, dtype)


def _mode(op: str, mode: str | int) -> str:
    if isinstance(mode, str):
        return mode
    if not 0 <= operator.index(mode) <= 2:
        raise ValueError(f"{op}: the number of a mode is 0, 1 or 2, not {mode}")
    return ("valid", "same", "full")[mode]


def convolve(a: ArrayLike, v: ArrayLike, mode: str | int = "full") -> Array:
    """The convolution of two vectors: where they overlap at all ("full"), wholly ("valid"), or between ("same")."""
    return rules.convolve(a, v, _mode("convolve", mode))


def correlate(a: ArrayLike, v: ArrayLike, mode: str | int = "valid") -> Array:
    """`convolve` with the conjugate of `v` in reverse."""
    return rules.correlate(a, v, _mode("correlate", mode))


def cummax(x: ArrayLike, /, axis: int = 0) -> Array:
    """The largest value so far along an axis: NumPy's `maximum.accumulate`."""
    return rules.cummax(x, axis)


def cummin(x: ArrayLike, /, axis: int = 0) -> Array:
    """The smallest value so far along an axis: NumPy's `minimum.accumulate`."""
    return rules.cummin(x, axis)
