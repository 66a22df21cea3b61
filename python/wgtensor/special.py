"""SciPy's special functions, for real arguments. They fuse like any other elementwise function, and have gradients.

>>> import wgtensor as xp
>>> print(xp.special.gamma(xp.arange(1, 6)))
[ 1.  1.  2.  6. 24.]
"""

from __future__ import annotations

from typing import Literal, overload

from . import _special_ufuncs
from ._arguments import ArrayLike, Ints, Out
from ._native import Array
from ._rules import special_rules
from ._special_ufuncs import *
from ._ufunc import Binary, Unary

__all__ = ["log_softmax", "logsumexp", "polygamma", "softmax", "zeta"]
__all__ += _special_ufuncs.__all__

_zeta, _riemann_zeta = Binary("zeta", ""), Unary("riemann_zeta", "")


def polygamma(n: ArrayLike, x: ArrayLike) -> Array:
    """The derivative of `digamma` of the order `n`, which is a whole number up to 100,000."""
    return special_rules.polygamma(n, x)


def zeta(x: ArrayLike, q: ArrayLike | None = None, out: Out | None = None) -> Array:
    """The sum of `(q + k) ** -x` from `k = 0` on, for `x` above 1. Without `q` it is Riemann's, on the whole line."""
    return _riemann_zeta(x, out) if q is None else _zeta(x, q, out)


def softmax(x: ArrayLike, axis: Ints | None = None) -> Array:
    """`exp(x) / sum(exp(x))` over these axes, or all, without overflow."""
    return special_rules.softmax(x, axis)


def log_softmax(x: ArrayLike, axis: Ints | None = None) -> Array:
    """The logarithm of `softmax`, accurate where that is tiny."""
    return special_rules.log_softmax(x, axis)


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
    result: Array | tuple[Array, Array] = special_rules.logsumexp(a, axis, b, keepdims, return_sign)
    return result
