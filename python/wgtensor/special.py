"""SciPy's special functions, for real arguments. They fuse like any other elementwise function, and have gradients.

>>> import wgtensor as xp
>>> print(xp.special.gamma(xp.arange(1, 6)))
[ 1.  1.  2.  6. 24.]
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Literal, overload

from . import _native, _special_ufuncs
from ._arguments import ArrayLike, Ints, Out, axis_in, ints
from ._native import Array, ops, views
from ._special_ufuncs import *
from ._ufunc import Binary, Unary

__all__ = ["log_softmax", "logsumexp", "polygamma", "softmax", "zeta"]
__all__ += _special_ufuncs.__all__

_polygamma, _zeta, _riemann_zeta = Binary("polygamma", ""), Binary("zeta", ""), Unary("riemann_zeta", "")


def polygamma(n: ArrayLike, x: ArrayLike) -> Array:
    """The derivative of `digamma` of the order `n`, which is a whole number up to 100,000."""
    return _polygamma(x, n)


def zeta(x: ArrayLike, q: ArrayLike | None = None, out: Out | None = None) -> Array:
    """The sum of `(q + k) ** -x` from `k = 0` on, for `x` above 1. Without `q` it is Riemann's, on the whole line."""
    return _riemann_zeta(x, out) if q is None else _zeta(x, q, out)


def _over_axes(name: str, along_axis: Callable[[Array, int], Array], x: ArrayLike, axis: Ints | None) -> Array:
    x = views.operand(x)
    axes = tuple(range(x.ndim)) if axis is None else tuple(axis_in(name, each, x.ndim) for each in ints(axis))
    if len(axes) == 1:
        return along_axis(x, axes[0])
    first = tuple(range(len(axes)))
    moved = ops.moveaxis(x, axes, first)
    columns = moved.reshape(math.prod(moved.shape[: len(axes)]), *moved.shape[len(axes) :])
    return ops.moveaxis(along_axis(columns, 0).reshape(moved.shape), first, axes)


def softmax(x: ArrayLike, axis: Ints | None = None) -> Array:
    """`exp(x) / sum(exp(x))` over these axes, or all, without overflow."""
    return _over_axes("softmax", ops.softmax, x, axis)


def log_softmax(x: ArrayLike, axis: Ints | None = None) -> Array:
    """The logarithm of `softmax`, accurate where that is tiny."""
    return _over_axes("log_softmax", ops.log_softmax, x, axis)


@overload
def logsumexp(
    a: ArrayLike,
    axis: Ints | None = None,
    b: ArrayLike | None = None,
    keepdims: bool = False,
    return_sign: Literal[False] = False,
) -> Array: ...
@overload
def logsumexp(
    a: ArrayLike,
    axis: Ints | None = None,
    b: ArrayLike | None = None,
    keepdims: bool = False,
    *,
    return_sign: Literal[True],
) -> tuple[Array, Array]: ...
def logsumexp(
    a: ArrayLike,
    axis: Ints | None = None,
    b: ArrayLike | None = None,
    keepdims: bool = False,
    return_sign: bool = False,
) -> Array | tuple[Array, Array]:
    """`log(sum(b * exp(a)))` over these axes, or all, without overflow.

    It is NaN for a negative sum, unless `return_sign` asks for the logarithm of the magnitude and the sign.
    """
    a, *weights = _native.alike("logsumexp", [a] if b is None else [a, b])
    a = a.reshape(1) if a.ndim == 0 and not any(each.ndim for each in weights) else a
    if not weights and not return_sign:
        return ops.logsumexp(a, axis, keepdims)
    size, sign = ops.weighted_logsumexp(a, weights[0] if weights else 1, axis, keepdims)
    return (size, sign) if return_sign else _native.select(sign < 0, math.nan, size)
