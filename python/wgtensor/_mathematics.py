"""Rounding to decimals, the parts and classes of floats, and packed bits."""

from __future__ import annotations

import operator
from math import inf
from typing import Literal

from ._arguments import ArrayLike, Out, array_of, axis_in, diagonal_offset, into
from ._dtypes import float64
from ._inspection import finfo
from ._native import Array, ops, views
from ._padding import pad
from ._rules import rules
from ._ufunc import Pair
from ._ufuncs import equal, isinf, logical_and, not_equal, signbit, trunc

__all__ = [
    "around",
    "fix",
    "frexp",
    "iscomplex",
    "isneginf",
    "isposinf",
    "isreal",
    "modf",
    "nan_to_num",
    "packbits",
    "real_if_close",
    "round",
    "sinc",
    "unpackbits",
]


frexp = Pair(
    "frexp",
    "A mantissa of a magnitude from 0.5 up to 1, and the exponent of 2 that scales it to `x`.",
    lambda x: rules.frexp(x)[0],
    lambda x: rules.frexp(x)[1],
    nin=1,
)
modf = Pair(
    "modf",
    "The fractional part and the whole one, both with the sign of `x`.",
    lambda x: rules.modf(x)[0],
    lambda x: rules.modf(x)[1],
    nin=1,
)


def round(a: ArrayLike, decimals: int = 0, out: Out | None = None) -> Array:
    """The nearest multiple of `10 ** -decimals`, and of two such the even one."""
    return into("round", rules.round(a, diagonal_offset(decimals)), out)


around = round


def fix(x: ArrayLike, out: Out | None = None) -> Array:
    """`trunc`."""
    return trunc(x, out)


def sinc(x: ArrayLike) -> Array:
    """`sin(pi * x) / (pi * x)`, and 1 at zero."""
    return ops.sinc(x)


def nan_to_num(
    x: ArrayLike,
    copy: bool = True,
    nan: ArrayLike = 0.0,
    posinf: ArrayLike | None = None,
    neginf: ArrayLike | None = None,
) -> Array:
    """With these values for NaN and the infinities, which by default become the largest floats. Unless `copy`, in `x`."""
    given = views.operand(x)
    result = rules.nan_to_num(given, nan, posinf, neginf)
    if copy or given._is_scalar or isinstance(x, (list, tuple)):
        return result
    rules.copyto(x, result, "no", True)  # type: ignore[arg-type]
    return given if given.ndim else result


def _is_infinity(op: str, given: ArrayLike, infinity: float, out: Out | None) -> Array:
    x = views.operand(given)
    if x.dtype.kind == "c":
        raise TypeError(f"{op}: an infinity of {x.dtype} has no sign")
    return logical_and(isinf(x), signbit(x) == (infinity < 0), out)


def isposinf(x: ArrayLike, out: Out | None = None) -> Array:
    """Whether each real number is `inf`."""
    return _is_infinity("isposinf", x, inf, out)


def isneginf(x: ArrayLike, out: Out | None = None) -> Array:
    """Whether each real number is `-inf`."""
    return _is_infinity("isneginf", x, -inf, out)


def iscomplex(x: ArrayLike) -> Array:
    """Whether each imaginary part is other than zero."""
    return not_equal(views.imag(x), 0)


def isreal(x: ArrayLike) -> Array:
    """Whether each imaginary part is zero."""
    return equal(views.imag(x), 0)


def real_if_close(a: ArrayLike, tol: float = 100) -> Array:
    """The real parts if every imaginary one is under `tol`, and otherwise `a`. Past 1, `tol` counts in `eps`. Waits."""
    x = array_of(a)
    if x.dtype.kind != "c":
        return x
    limit = finfo(x.dtype).eps * tol if tol > 1 else tol
    return x.real if (abs(ops.cast(x.imag, float64)) < limit).all() else x


def packbits(a: ArrayLike, /, axis: int | None = None, bitorder: Literal["big", "little"] = "big") -> Array:
    """A byte for each eight bools or ints of an axis, or of the flattened array, with a bit for each that is nonzero."""
    return rules.packbits(a, axis, bitorder)


def unpackbits(
    a: ArrayLike, /, axis: int | None = None, count: int | None = None, bitorder: Literal["big", "little"] = "big"
) -> Array:
    """The bits of each `uint8`. `count` of them are kept, with zeros if there are fewer; a negative one drops that many."""
    bits = rules.unpackbits(a, axis, bitorder)
    if count is None:
        return bits
    axis = axis_in("unpackbits", axis or 0, bits.ndim)
    wanted, length = operator.index(count), bits.shape[axis]
    if wanted < -length:
        raise ValueError(f"unpackbits: {length} bits cannot lose {-wanted}")
    if wanted <= length:
        return ops.narrow(bits, axis, 0, wanted if wanted >= 0 else length + wanted)
    return pad(bits, {axis: (0, wanted - length)})
