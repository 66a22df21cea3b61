"""Functions that give complex numbers if any real argument is outside their domain. Each waits to learn that."""

from __future__ import annotations

from . import _ufuncs
from ._arguments import ArrayLike
from ._dtypes import complex64, complex128
from ._native import Array, views

__all__ = ["arccos", "arcsin", "arctanh", "log", "log2", "log10", "logn", "power", "sqrt"]


def _widened(x: Array, is_outside: Array) -> Array:
    if x.dtype.kind == "c" or not is_outside.any():
        return x
    is_narrow = x.dtype.name == "float32" or (x.dtype.kind in "iu" and x.itemsize <= 2)
    return x.astype(complex64 if is_narrow else complex128)


def _past_zero(given: ArrayLike) -> Array:
    x = views.operand(given)
    return _widened(x, x.real < 0)


def _past_one(given: ArrayLike) -> Array:
    x = views.operand(given)
    return _widened(x, abs(x) > 1)


def sqrt(x: ArrayLike) -> Array:
    """The square root, also of negative numbers."""
    return _ufuncs.sqrt(_past_zero(x))


def log(x: ArrayLike) -> Array:
    """The natural logarithm, also of negative numbers."""
    return _ufuncs.log(_past_zero(x))


def log2(x: ArrayLike) -> Array:
    """The logarithm to base 2, also of negative numbers."""
    return _ufuncs.log2(_past_zero(x))


def log10(x: ArrayLike) -> Array:
    """The logarithm to base 10, also of negative numbers."""
    return _ufuncs.log10(_past_zero(x))


def logn(n: ArrayLike, x: ArrayLike) -> Array:
    """The logarithm to base `n`, also of negative numbers."""
    return log(x) / log(n)


def power(x: ArrayLike, p: ArrayLike) -> Array:
    """`x ** p`, also for negative bases, and for ints to negative powers."""
    exponent = views.operand(p)
    return _past_zero(x) ** (exponent * 1.0 if (exponent.real < 0).any() else exponent)


def arccos(x: ArrayLike) -> Array:
    """The inverse cosine, also outside -1 to 1."""
    return _ufuncs.acos(_past_one(x))


def arcsin(x: ArrayLike) -> Array:
    """The inverse sine, also outside -1 to 1."""
    return _ufuncs.asin(_past_one(x))


def arctanh(x: ArrayLike) -> Array:
    """The inverse hyperbolic tangent, also outside -1 to 1."""
    return _ufuncs.atanh(_past_one(x))
