"""Quantiles, averages and correlations."""

from __future__ import annotations

import operator
from typing import Any

from . import _native
from ._arguments import ArrayLike, Ints, Out, axes_in, checked, into, unless
from ._dtypes import DTypeLike, float64
from ._native import Array, alike, ops, result_type, rules, views

# fmt: off
__all__ = [
    "average", "convolve", "corrcoef", "correlate", "cov", "cummax", "cummin", "median", "nanmedian", "nanpercentile",
    "nanquantile", "percentile", "ptp", "quantile",
]
# fmt: on

# The methods whose result is one of the values.
_PICKING = ("lower", "higher", "nearest", "inverted_cdf", "closest_observation")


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
    return into("median", _in_order(a, axis, overwrite_input, ops.median(a, axis, keepdims)), out, "unsafe")


def nanmedian(
    a: ArrayLike,
    axis: Ints | None = None,
    out: Out | None = None,
    overwrite_input: bool = False,
    keepdims: bool = False,
) -> Array:
    """The `median` of the values that are not NaN."""
    return into("nanmedian", _in_order(a, axis, overwrite_input, ops.nanmedian(a, axis, keepdims)), out, "unsafe")


def _weights(op: str, x: Array, given: ArrayLike, axis: Ints | None) -> Array:
    weights = views.operand(given)
    if axis is None and weights.shape != x.shape:
        raise TypeError(f"{op}: weights of shape {weights.shape} need an `axis` of shape {x.shape}")
    return weights


def _quantiles(
    op: str,
    a: ArrayLike,
    q: Any,
    axis: Ints | None,
    out: Out | None,
    overwrite_input: bool,
    method: str,
    keepdims: bool,
    weights: ArrayLike | None,
) -> Array:
    x, whole, skips_nan = views.operand(a), 100 if op.endswith("percentile") else 1, op.startswith("nan")
    is_weak, numbers = type(q) in (int, float), q if type(q) in (list, tuple) else [q]
    is_on_host = all(type(number) in (int, float) for number in numbers)
    if is_on_host and not all(0 <= number <= whole for number in numbers):
        raise ValueError(f"{op}: `q` has to be from 0 to {whole}, not {q}")
    shares = q if is_weak else views.operand(q)
    shares = shares if whole == 1 else shares / whole
    kind = "if"[type(shares) is float] if is_weak else shares.dtype.kind
    if "c" in (x.dtype.kind, kind):
        raise TypeError(f"{op}: the values and `q` have to be real")
    if weights is not None:
        if method != "inverted_cdf":
            raise ValueError(f"{op}: only the method 'inverted_cdf' takes weights, not {method!r}")
        weights = _weights(op, x, weights, axis)
    if skips_nan and x.size == 0:
        return into(op, ops.nanmean(x, axis, keepdims), out)
    if any(x.shape[each] == 0 for each in axes_in(op, axis, x.ndim)):
        raise IndexError(f"{op}: these axes of shape {x.shape} have no values")

    method = "lower" if method == "linear" and kind != "f" else method
    if method not in _PICKING:
        if x.dtype.kind == "b":
            raise TypeError(f"{op}: the method {method!r} interpolates, which is not defined for bool")
        if not is_weak:
            x = ops.cast(x, result_type([x.dtype, shares.dtype if kind == "f" else float64], []))
    shares = float(shares) if is_weak else shares
    if weights is None:
        result = (ops.nanquantile_with if skips_nan else ops.quantile_with)(x, shares, axis, keepdims, method)
        result = _in_order(a, axis, overwrite_input, result)
    else:
        result = _native.weighted_quantile(x, shares, axis, keepdims, weights, skips_nan)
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
    return _quantiles("quantile", a, q, axis, out, overwrite_input, method, keepdims, weights)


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
    return _quantiles("percentile", a, q, axis, out, overwrite_input, method, keepdims, weights)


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
    return _quantiles("nanquantile", a, q, axis, out, overwrite_input, method, keepdims, weights)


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
    return _quantiles("nanpercentile", a, q, axis, out, overwrite_input, method, keepdims, weights)


def ptp(a: ArrayLike, axis: Ints | None = None, out: Out | None = None, keepdims: bool = False) -> Array:
    """The largest value less the smallest, over these axes or over all."""
    x = views.operand(a)
    return into("ptp", ops.ptp(x, None if x.ndim == 0 and axis in (0, -1) else axis, keepdims), out)


def average(
    a: ArrayLike,
    axis: Ints | None = None,
    weights: ArrayLike | None = None,
    returned: bool = False,
    *,
    keepdims: bool = False,
) -> Array | tuple[Array, Array]:
    """The mean by `weights`, which have the shape of `a` or of its axes. With `returned`, their sum too."""
    x = views.operand(a)
    if weights is None:
        mean = ops.mean(x, axis, keepdims)
        total = ops.full_like(mean, x.size / mean.size) if returned and mean.size else mean
    else:
        mean, total = rules.average(x, weights, axis, keepdims)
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
    x, correction = rules.variables("cov", m, y, rowvar, dtype), int(not bias) if ddof is None else ddof
    if len(x) == 0 or (fweights is None and aweights is None):
        return ops.squeeze(ops.cov(x, correction), None, False)
    counts, trust = (None if given is None else ops.cast(given, float64) for given in (fweights, aweights))
    if counts is not None:
        counts = unless(counts != ops.floor(counts), TypeError("cov: `fweights` have to be whole numbers"), counts)
    for weights in (counts, trust):
        if weights is not None and weights.shape != x.shape[1:]:
            raise RuntimeError(f"cov: weights of shape {weights.shape} are not for {x.shape[1]} observations")
    result = checked(ops.cov_with(ops.cast(x, result_type([x.dtype, float64], [])), correction, counts, trust))
    counted = ops.logical_and(ops.ones_like(x[0]) if counts is None else counts, True if trust is None else trust)
    result = unless(~counted.any(), ZeroDivisionError("cov: the sum of the weights is 0"), result)
    return ops.squeeze(result, None, False)


def corrcoef(x: ArrayLike, y: ArrayLike | None = None, rowvar: bool = True, *, dtype: DTypeLike | None = None) -> Array:
    """Pearson's correlation of each pair of the variables that `cov` takes."""
    return ops.squeeze(ops.corrcoef(rules.variables("corrcoef", x, y, rowvar, dtype)), None, False)


def _mode(op: str, mode: str | int) -> str:
    if isinstance(mode, str):
        return mode
    if not 0 <= operator.index(mode) <= 2:
        raise ValueError(f"{op}: the number of a mode is 0, 1 or 2, not {mode}")
    return ("valid", "same", "full")[mode]


def convolve(a: ArrayLike, v: ArrayLike, mode: str | int = "full") -> Array:
    """The convolution of two vectors: where they overlap at all ("full"), wholly ("valid"), or between ("same")."""
    first, second = alike("convolve", [x if x.ndim else x[None] for x in map(views.operand, (a, v))])
    return ops.convolve(first, second, _mode("convolve", mode))


def correlate(a: ArrayLike, v: ArrayLike, mode: str | int = "valid") -> Array:
    """`convolve` with the conjugate of `v` in reverse."""
    first, second = alike("correlate", [a, v])
    return ops.correlate(first, second, _mode("correlate", mode))


def cummax(x: ArrayLike, /, axis: int = 0) -> Array:
    """The largest value so far along an axis: NumPy's `maximum.accumulate`."""
    return ops.cummax(x, axis)


def cummin(x: ArrayLike, /, axis: int = 0) -> Array:
    """The smallest value so far along an axis: NumPy's `minimum.accumulate`."""
    return ops.cummin(x, axis)
