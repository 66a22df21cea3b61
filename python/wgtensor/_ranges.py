"""Evenly spaced values, and the windows that taper a signal."""

from __future__ import annotations

import operator
from math import nan
from typing import Any, Literal, overload

from ._arguments import ArrayLike, checked
from ._device import Device, check_device
from ._dtypes import DTypeLike
from ._inspection import result_type
from ._native import Array, views
from ._rules import rules
from ._ufuncs import subtract

__all__ = ["bartlett", "blackman", "geomspace", "hamming", "hanning", "kaiser", "linspace", "logspace"]


def _operands(*given: ArrayLike) -> list[Any]:
    """Python's numbers stay as they are, since they have no say in a float's width."""
    return [each if type(each) in (bool, int, float, complex) else views.operand(each) for each in given]


@overload
def linspace(
    start: ArrayLike,
    stop: ArrayLike,
    num: int = ...,
    endpoint: bool = ...,
    retstep: Literal[False] = ...,
    dtype: DTypeLike | None = ...,
    axis: int = ...,
    *,
    device: Device | None = ...,
) -> Array: ...
@overload
def linspace(
    start: ArrayLike,
    stop: ArrayLike,
    num: int = ...,
    endpoint: bool = ...,
    *,
    retstep: Literal[True],
    dtype: DTypeLike | None = ...,
    axis: int = ...,
    device: Device | None = ...,
) -> tuple[Array, Array | float]: ...
def linspace(
    start: ArrayLike,
    stop: ArrayLike,
    num: int = 50,
    endpoint: bool = True,
    retstep: bool = False,
    dtype: DTypeLike | None = None,
    axis: int = 0,
    *,
    device: Device | None = None,
) -> Array | tuple[Array, Array | float]:
    """`num` evenly spaced values from `start` to `stop`, which is the last of them if `endpoint` is true.

    The ends may be arrays, and the values then lie along a new `axis`. With `retstep`, it also gives the step.
    """
    check_device(device)
    values = rules.linspace(start, stop, num, endpoint, dtype, axis)
    if not retstep:
        return values
    (first, last), steps = _operands(start, stop), operator.index(num) - bool(endpoint)
    return values, subtract(last, first, dtype=result_type(first, last, 1.0)) / steps if steps > 0 else nan


def logspace(
    start: ArrayLike,
    stop: ArrayLike,
    num: int = 50,
    endpoint: bool = True,
    base: ArrayLike = 10.0,
    dtype: DTypeLike | None = None,
    axis: int = 0,
) -> Array:
    """`base` to the power of each value of `linspace`."""
    return rules.logspace(start, stop, num, endpoint, base, dtype, axis)


def geomspace(
    start: ArrayLike,
    stop: ArrayLike,
    num: int = 50,
    endpoint: bool = True,
    dtype: DTypeLike | None = None,
    axis: int = 0,
) -> Array:
    """A geometric progression, with the arguments of `linspace`. If an end is an array, it waits to see that none is 0."""
    first, last = _operands(start, stop)
    values = rules.geomspace(first, last, num, endpoint, dtype, axis)
    return checked(values) if Array in (type(first), type(last)) else values


def _points(op: str, length: float) -> int:
    if length >= 1 and length != int(length):
        raise ValueError(f"{op}: a window cannot have {length} points")
    return int(length)


def bartlett(M: float) -> Array:
    """A triangle of `M` points, which is 0 at its ends."""
    return rules.bartlett(_points("bartlett", M))


def blackman(M: float) -> Array:
    """`0.42 + 0.5 * cos(t) + 0.08 * cos(2 * t)` at `M` points from -pi to pi."""
    return rules.blackman(_points("blackman", M))


def hamming(M: float) -> Array:
    """`0.54 + 0.46 * cos(t)` at `M` points from -pi to pi."""
    return rules.hamming(_points("hamming", M))


def hanning(M: float) -> Array:
    """`0.5 + 0.5 * cos(t)` at `M` points from -pi to pi."""
    return rules.hanning(_points("hanning", M))


def kaiser(M: float, beta: float) -> Array:
    """`i0(beta * sqrt(1 - t**2)) / i0(beta)` at `M` points from -1 to 1."""
    return rules.kaiser(_points("kaiser", M), beta)
