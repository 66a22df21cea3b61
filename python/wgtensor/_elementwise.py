"""The functions that work element by element. Operands broadcast, and are promoted as in NumPy."""

from __future__ import annotations

import math
from typing import overload

from ._array import Array, ArrayLike
from ._dtypes import FLOAT, INT, SCALAR_KINDS, bool_, float64, int_range
from ._native import Tensor
from ._operands import binary, cast, promoted, tensor_of, unary


def abs(x: ArrayLike, /) -> Array:
    """The magnitude."""
    return Array(unary("abs", x))


def acos(x: ArrayLike, /) -> Array:
    """The inverse cosine."""
    return Array(unary("acos", x))


def acosh(x: ArrayLike, /) -> Array:
    """The inverse hyperbolic cosine."""
    return Array(unary("acosh", x))


def asin(x: ArrayLike, /) -> Array:
    """The inverse sine."""
    return Array(unary("asin", x))


def asinh(x: ArrayLike, /) -> Array:
    """The inverse hyperbolic sine."""
    return Array(unary("asinh", x))


def atan(x: ArrayLike, /) -> Array:
    """The inverse tangent."""
    return Array(unary("atan", x))


def atanh(x: ArrayLike, /) -> Array:
    """The inverse hyperbolic tangent."""
    return Array(unary("atanh", x))


def bitwise_invert(x: ArrayLike, /) -> Array:
    """`~x`, for bools and ints."""
    return Array(unary("bitwise_not", x))


def ceil(x: ArrayLike, /) -> Array:
    """Rounds up."""
    return Array(unary("ceil", x))


def conj(x: ArrayLike, /) -> Array:
    """The complex conjugate."""
    return Array(unary("conj", x))


def cos(x: ArrayLike, /) -> Array:
    """The cosine, of radians."""
    return Array(unary("cos", x))


def cosh(x: ArrayLike, /) -> Array:
    """The hyperbolic cosine."""
    return Array(unary("cosh", x))


def exp(x: ArrayLike, /) -> Array:
    """e to the power `x`."""
    return Array(unary("exp", x))


def exp2(x: ArrayLike, /) -> Array:
    """2 to the power `x`, for real numbers."""
    return Array(unary("exp2", x))


def expm1(x: ArrayLike, /) -> Array:
    """`exp(x) - 1`, accurate near zero."""
    return Array(unary("expm1", x))


def floor(x: ArrayLike, /) -> Array:
    """Rounds down."""
    return Array(unary("floor", x))


def imag(x: ArrayLike, /) -> Array:
    """The imaginary part, which for real numbers is zero."""
    tensor = tensor_of(x)
    return Array(Tensor.full(tensor.shape, False, tensor.code) if tensor.code == bool_._code else tensor.unary("imag"))


def isfinite(x: ArrayLike, /) -> Array:
    """Whether it is neither infinite nor NaN."""
    return Array(unary("is_finite", x))


def isinf(x: ArrayLike, /) -> Array:
    """Whether it, or a part of it, is infinite."""
    return Array(unary("is_inf", x))


def isnan(x: ArrayLike, /) -> Array:
    """Whether it, or a part of it, is NaN."""
    return Array(unary("is_nan", x))


def log(x: ArrayLike, /) -> Array:
    """The natural logarithm."""
    return Array(unary("log", x))


def log10(x: ArrayLike, /) -> Array:
    """The logarithm to base 10."""
    return Array(unary("log10", x))


def log1p(x: ArrayLike, /) -> Array:
    """`log(1 + x)`, accurate near zero."""
    return Array(unary("log1p", x))


def log2(x: ArrayLike, /) -> Array:
    """The logarithm to base 2."""
    return Array(unary("log2", x))


def logical_not(x: ArrayLike, /) -> Array:
    """Whether it is zero."""
    return Array(unary("logical_not", x))


def negative(x: ArrayLike, /) -> Array:
    """`-x`."""
    return Array(unary("neg", x))


def real(x: ArrayLike, /) -> Array:
    """The real part."""
    return Array(unary("real", x))


def reciprocal(x: ArrayLike, /) -> Array:
    """`1 / x`."""
    return Array(unary("recip", x))


def round(x: ArrayLike, /) -> Array:
    """Rounds to the nearest whole number, and halves to the even one."""
    return Array(unary("round", x))


def sign(x: ArrayLike, /) -> Array:
    """-1, 0 or 1; for complex numbers, `x / abs(x)`."""
    return Array(unary("standard_sign", x))


def signbit(x: ArrayLike, /) -> Array:
    """Whether the sign bit is set."""
    return Array(unary("signbit", x))


def sin(x: ArrayLike, /) -> Array:
    """The sine, of radians."""
    return Array(unary("sin", x))


def sinh(x: ArrayLike, /) -> Array:
    """The hyperbolic sine."""
    return Array(unary("sinh", x))


def sqrt(x: ArrayLike, /) -> Array:
    """The square root."""
    return Array(unary("sqrt", x))


def square(x: ArrayLike, /) -> Array:
    """`x * x`."""
    return Array(unary("square", x))


def tan(x: ArrayLike, /) -> Array:
    """The tangent, of radians."""
    return Array(unary("tan", x))


def tanh(x: ArrayLike, /) -> Array:
    """The hyperbolic tangent."""
    return Array(unary("tanh", x))


def trunc(x: ArrayLike, /) -> Array:
    """Rounds towards zero."""
    return Array(unary("trunc", x))


def atan2(x1: ArrayLike, x2: ArrayLike, /) -> Array:
    """The angle of the point whose y is `x1` and whose x is `x2`, from -pi to pi."""
    return Array(binary("atan2", x1, x2))


def bitwise_and(x1: ArrayLike, x2: ArrayLike, /) -> Array:
    """`x1 & x2`, for bools and ints."""
    return Array(binary("bitwise_and", x1, x2))


def bitwise_left_shift(x1: ArrayLike, x2: ArrayLike, /) -> Array:
    """`x1 << x2`, for ints."""
    return Array(binary("shift_left", x1, x2))


def bitwise_or(x1: ArrayLike, x2: ArrayLike, /) -> Array:
    """`x1 | x2`, for bools and ints."""
    return Array(binary("bitwise_or", x1, x2))


def bitwise_right_shift(x1: ArrayLike, x2: ArrayLike, /) -> Array:
    """`x1 >> x2`, for ints, keeping the sign."""
    return Array(binary("shift_right", x1, x2))


def bitwise_xor(x1: ArrayLike, x2: ArrayLike, /) -> Array:
    """`x1 ^ x2`, for bools and ints."""
    return Array(binary("bitwise_xor", x1, x2))


def copysign(x1: ArrayLike, x2: ArrayLike, /) -> Array:
    """The magnitude of `x1` with the sign of `x2`."""
    return Array(binary("copysign", x1, x2))


def divide(x1: ArrayLike, x2: ArrayLike, /) -> Array:
    """`x1 / x2`. Ints give `float64`."""
    return Array(binary("div", x1, x2))


def equal(x1: ArrayLike, x2: ArrayLike, /) -> Array:
    """`x1 == x2`."""
    return Array(binary("eq", x1, x2))


def floor_divide(x1: ArrayLike, x2: ArrayLike, /) -> Array:
    """`x1 // x2`. An int by zero gives 0, and with an infinite operand it is `x1 / x2`."""
    return Array(binary("floor_divide", x1, x2))


def fmax(x1: ArrayLike, x2: ArrayLike, /) -> Array:
    """The larger of the two. NaN loses."""
    return Array(binary("fmax", x1, x2))


def fmin(x1: ArrayLike, x2: ArrayLike, /) -> Array:
    """The smaller of the two. NaN loses."""
    return Array(binary("fmin", x1, x2))


def fmod(x1: ArrayLike, x2: ArrayLike, /) -> Array:
    """The remainder with the sign of `x1`."""
    return Array(binary("fmod", x1, x2))


def greater(x1: ArrayLike, x2: ArrayLike, /) -> Array:
    """`x1 > x2`."""
    return Array(binary("gt", x1, x2))


def greater_equal(x1: ArrayLike, x2: ArrayLike, /) -> Array:
    """`x1 >= x2`."""
    return Array(binary("ge", x1, x2))


def hypot(x1: ArrayLike, x2: ArrayLike, /) -> Array:
    """`sqrt(x1**2 + x2**2)` without overflow."""
    return Array(binary("hypot", x1, x2))


def less(x1: ArrayLike, x2: ArrayLike, /) -> Array:
    """`x1 < x2`."""
    return Array(binary("lt", x1, x2))


def less_equal(x1: ArrayLike, x2: ArrayLike, /) -> Array:
    """`x1 <= x2`."""
    return Array(binary("le", x1, x2))


def logaddexp(x1: ArrayLike, x2: ArrayLike, /) -> Array:
    """`log(exp(x1) + exp(x2))` without overflow."""
    return Array(binary("logaddexp", x1, x2))


def _logical(op: str, x1: ArrayLike, x2: ArrayLike) -> Array:
    # Promotion could round a Python scalar to zero, or refuse it.
    return Array(binary(op, *(bool(x) if type(x) in SCALAR_KINDS else x for x in (x1, x2))))


def logical_and(x1: ArrayLike, x2: ArrayLike, /) -> Array:
    """Whether both are nonzero."""
    return _logical("logical_and", x1, x2)


def logical_or(x1: ArrayLike, x2: ArrayLike, /) -> Array:
    """Whether either is nonzero."""
    return _logical("logical_or", x1, x2)


def logical_xor(x1: ArrayLike, x2: ArrayLike, /) -> Array:
    """Whether exactly one is nonzero."""
    return _logical("logical_xor", x1, x2)


def nextafter(x1: ArrayLike, x2: ArrayLike, /) -> Array:
    """The float next to `x1` in the direction of `x2`."""
    return Array(binary("nextafter", x1, x2))


def not_equal(x1: ArrayLike, x2: ArrayLike, /) -> Array:
    """`x1 != x2`."""
    return Array(binary("ne", x1, x2))


def pow(x1: ArrayLike, x2: ArrayLike, /) -> Array:
    """`x1 ** x2`."""
    return Array(binary("pow", x1, x2))


def remainder(x1: ArrayLike, x2: ArrayLike, /) -> Array:
    """`x1 % x2`, with the sign of `x2`."""
    return Array(binary("remainder", x1, x2))


def subtract(x1: ArrayLike, x2: ArrayLike, /) -> Array:
    """`x1 - x2`."""
    return Array(binary("sub", x1, x2))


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
    return Array(tensor.clip(low, high))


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
    return Array(left.close("nan_close" if equal_nan else "is_close", right, rtol, atol))


def allclose(a: ArrayLike, b: ArrayLike, rtol: float = 1e-5, atol: float = 1e-8, equal_nan: bool = False) -> bool:
    """Whether `isclose` holds everywhere."""
    return bool(isclose(a, b, rtol, atol, equal_nan).all())


# NumPy's other names.
absolute, conjugate, invert, mod, power, true_divide = abs, conj, bitwise_invert, remainder, pow, divide
arccos, arccosh, arcsin, arcsinh, arctan, arctan2, arctanh = acos, acosh, asin, asinh, atan, atan2, atanh
bitwise_not, left_shift, right_shift = bitwise_invert, bitwise_left_shift, bitwise_right_shift
