"""The elementwise functions that are more than one op of the crate."""

from __future__ import annotations

import math
from typing import overload

from ._array import Array, ArrayLike
from ._dtypes import FLOAT, INT, bool_, float64, int_range
from ._native import Tensor
from ._operands import binary, cast, promoted, tensor_of, unary
from ._ufuncs import atan2


def positive(x: ArrayLike, /) -> Array:
    """`+x`, which is a copy."""
    tensor = tensor_of(x)
    if tensor.code == bool_._code:
        raise TypeError("positive: not defined for bool")
    return Array(tensor)


def angle(z: ArrayLike, /) -> Array:
    """The angle in the complex plane, from -pi to pi."""
    z = Array(tensor_of(z))
    return Array(unary("angle", z)) if z.dtype.kind == "c" else atan2(0, z)


def clip(x: ArrayLike, /, min: ArrayLike | None = None, max: ArrayLike | None = None) -> Array:
    """`minimum(maximum(x, min), max)`. A bound of `None` is left out."""
    clipped = x if type(x) is Array else Array(tensor_of(x))
    if clipped.dtype._level == INT:
        # A Python int beyond the dtype's range is no bound at all.
        whole = int_range(clipped.dtype)
        min = None if type(min) is int and min <= whole[0] else min
        max = None if type(max) is int and max >= whole[-1] else max
    elif clipped.dtype._level == FLOAT and (min is None) != (max is None):
        # At its bound `clip` passes the whole gradient, where `maximum` shares it.
        min, max = -math.inf if min is None else min, math.inf if max is None else max
    if min is None:
        return clipped.copy() if max is None else Array(binary("minimum", clipped, max))
    if max is None:
        return Array(binary("maximum", clipped, min))
    _, (tensor, low, high) = promoted((clipped, min, max))
    return Array(tensor.clamp(low, high))


@overload
def where(condition: ArrayLike, /) -> tuple[Array, ...]: ...
@overload
def where(condition: ArrayLike, x1: ArrayLike, x2: ArrayLike, /) -> Array: ...
def where(
    condition: ArrayLike, x1: ArrayLike | None = None, x2: ArrayLike | None = None, /
) -> Array | tuple[Array, ...]:
    """`x1` where `condition` is nonzero, and `x2` elsewhere. With neither, `nonzero(condition)`."""
    if x1 is None or x2 is None:
        if x1 is not x2:
            raise ValueError("where: give both `x1` and `x2`, or neither")
        return Array(tensor_of(condition)).nonzero()
    _, (if_true, if_false) = promoted((x1, x2))
    return Array(cast(tensor_of(condition), bool_).select(if_true, if_false))


def isclose(a: ArrayLike, b: ArrayLike, rtol: float = 1e-5, atol: float = 1e-8, equal_nan: bool = False) -> Array:
    """Whether `abs(a - b) <= atol + rtol * abs(b)`."""
    dtype, operands = promoted((a, b))
    code = (dtype if dtype._level > INT else float64)._code
    left, right = (each if type(each) is Tensor else Tensor.full((), each, code) for each in operands)
    is_close = left.is_close(right, rtol, atol)
    return Array(is_close.binary("bitwise_or", left.binary("nan_eq", right)) if equal_nan else is_close)


def allclose(a: ArrayLike, b: ArrayLike, rtol: float = 1e-5, atol: float = 1e-8, equal_nan: bool = False) -> bool:
    """Whether `isclose` holds everywhere."""
    return bool(isclose(a, b, rtol, atol, equal_nan).all())
