"""The elementwise functions that are more than one op of the crate."""

from __future__ import annotations

from typing import overload

from . import _native
from ._arguments import ArrayLike, Out, into, truth
from ._dtypes import DTypeLike
from ._native import Array, ops, views
from ._rules import rules
from ._ufunc import Pair
from ._ufuncs import floor_divide, remainder

__all__ = ["allclose", "angle", "clip", "divmod", "i0", "imag", "isclose", "real", "where"]

divmod = Pair("divmod", "`floor_divide` and `remainder`.", floor_divide, remainder, nin=2)


def real(val: ArrayLike) -> Array:
    """A view of the real parts."""
    return views.real(val)


def imag(val: ArrayLike) -> Array:
    """A view of the imaginary parts. For real numbers it is read-only zeros."""
    return views.imag(val)


def angle(z: ArrayLike, deg: bool = False) -> Array:
    """The angle in the complex plane, from -pi to pi, or with `deg` in degrees."""
    return rules.angle(z, deg)


def i0(x: ArrayLike) -> Array:
    """The modified Bessel function of the first kind, of order 0."""
    return ops.i0(x)


def clip(
    a: ArrayLike,
    min: ArrayLike | None = None,
    max: ArrayLike | None = None,
    out: Out | None = None,
    *,
    a_min: ArrayLike | None = None,
    a_max: ArrayLike | None = None,
    dtype: DTypeLike | None = None,
    casting: str = "same_kind",
) -> Array:
    """`minimum(maximum(a, min), max)`. A bound of `None` is left out. `a_min` and `a_max` are other names for them."""
    if (a_min is not None and min is not None) or (a_max is not None and max is not None):
        raise ValueError("clip: `a_min` and `a_max` are other names for `min` and `max`, so give only one of each")
    if dtype is not None:
        (a,) = _native.alike("clip", [a], dtype, casting)
    result = _native.clip(a, min if a_min is None else a_min, max if a_max is None else a_max)
    result = result if dtype is None else views.converted(result, dtype, "C", casting)
    if type(out) is Array and result.shape != out.shape:
        result = rules.broadcast_to(result, out.shape)
    return result if out is None else into("clip", result, out, casting)


@overload
def where(condition: ArrayLike, /) -> tuple[Array, ...]: ...
@overload
def where(condition: ArrayLike, x1: ArrayLike, x2: ArrayLike, /) -> Array: ...
def where(
    condition: ArrayLike, x1: ArrayLike | None = None, x2: ArrayLike | None = None, /
) -> Array | tuple[Array, ...]:
    """`x1` where `condition` is nonzero, and `x2` elsewhere. With neither, `nonzero(condition)`."""
    if x1 is None or x2 is None:
        return tuple(rules.where(condition, x1, x2))
    return _native.select(condition, x1, x2)


def isclose(
    a: ArrayLike, b: ArrayLike, rtol: ArrayLike = 1e-5, atol: ArrayLike = 1e-8, equal_nan: bool = False
) -> Array:
    """Whether `abs(a - b) <= atol + rtol * abs(b)`."""
    return rules.isclose(a, b, rtol, atol, equal_nan)


def allclose(
    a: ArrayLike, b: ArrayLike, rtol: ArrayLike = 1e-5, atol: ArrayLike = 1e-8, equal_nan: bool = False
) -> bool:
    """Whether `isclose` holds everywhere."""
    return truth(rules.allclose(a, b, rtol, atol, equal_nan))
