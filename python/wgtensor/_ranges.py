"""Evenly spaced values, and the windows that taper a signal."""

from __future__ import annotations

from math import nan
from typing import Any, Literal, overload

from . import _native
from ._arguments import ArrayLike, checked, count
from ._device import Device, check_device
from ._dtypes import DTypeLike, float64
from ._inspection import result_type
from ._native import Array, ops, views
from ._ufuncs import subtract

__all__ = ["bartlett", "blackman", "geomspace", "hamming", "hanning", "kaiser", "linspace", "logspace"]


def _operands(*given: ArrayLike) -> list[Any]:
    """Python's numbers stay as they are, since they have no say in a float's width."""
    return [each if type(each) in (bool, int, float, complex) else views.operand(each) for each in given]


def _placed(values: Array, length: int, axis: int) -> Array:
    """The first `length` of a range, along `axis`. One without its endpoint is made with it."""
    return ops.moveaxis(ops.narrow(values, 0, 0, length), 0, axis)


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
    (first, last), length = _operands(start, stop), count("linspace", "`num`", num)
    natural, steps = result_type(first, last, 1.0), length - bool(endpoint)
    values = _placed(ops.linspace(first, last, steps + 1, natural if dtype is None else dtype), length, axis)
    if not retstep:
        return values
    return values, subtract(last, first, dtype=natural) / steps if steps > 0 else nan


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
    (first, last, radix), length = _operands(start, stop, base), count("logspace", "`num`", num)
    if dtype is None:
        dtype = result_type(result_type(first, last, 1.0), radix)
    return _placed(ops.logspace(first, last, length + (not endpoint), radix, dtype), length, axis)


def geomspace(
    start: ArrayLike,
    stop: ArrayLike,
    num: int = 50,
    endpoint: bool = True,
    dtype: DTypeLike | None = None,
    axis: int = 0,
) -> Array:
    """A geometric progression, with the arguments of `linspace`. If an end is an array, it waits to see that none is 0."""
    (first, last), length = _operands(start, stop), count("geomspace", "`num`", num)
    if dtype is None:
        dtype = result_type(first, last, float64)
    values = _placed(ops.geomspace(first, last, length + (not endpoint), dtype), length, axis)
    return checked(values) if Array in (type(first), type(last)) else values


def _window(name: str, length: float, beta: float = 0.0) -> Array:
    if length >= 1 and length != int(length):
        raise ValueError(f"{name}: a window cannot have {length} points")
    return _native.window(name, count(name, "`M`", max(int(length), 0)), beta)


def bartlett(M: float) -> Array:
    """A triangle of `M` points, which is 0 at its ends."""
    return _window("bartlett", M)


def blackman(M: float) -> Array:
    """`0.42 + 0.5 * cos(t) + 0.08 * cos(2 * t)` at `M` points from -pi to pi."""
    return _window("blackman", M)


def hamming(M: float) -> Array:
    """`0.54 + 0.46 * cos(t)` at `M` points from -pi to pi."""
    return _window("hamming", M)


def hanning(M: float) -> Array:
    """`0.5 + 0.5 * cos(t)` at `M` points from -pi to pi."""
    return _window("hanning", M)


def kaiser(M: float, beta: float) -> Array:
    """`i0(beta * sqrt(1 - t**2)) / i0(beta)` at `M` points from -1 to 1."""
    return _window("kaiser", M, beta)
