"""Rounding to decimals, the parts and classes of floats, and packed bits."""

from __future__ import annotations

import operator
from math import inf
from typing import Literal

from . import _native
from ._arguments import ArrayLike, Out, array_of, axis_in, diagonal_offset, into
from ._dtypes import float64
from ._inspection import finfo
from ._native import Array, ops, views
from ._ufunc import Pair
from ._ufuncs import equal, isinf, logical_and, not_equal, rint, signbit, trunc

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


def _as_floats(given: ArrayLike) -> Array:
    """Bools and ints in the narrowest float that holds them, as a ufunc takes them."""
    x = views.operand(given)
    return x if x.dtype.kind in "fc" else rint(x)


frexp = Pair(
    "frexp",
    "A mantissa of a magnitude from 0.5 up to 1, and the exponent of 2 that scales it to `x`.",
    lambda x: ops.frexp(_as_floats(x))[0],
    lambda x: ops.frexp(_as_floats(x))[1],
    nin=1,
)
modf = Pair(
    "modf",
    "The fractional part and the whole one, both with the sign of `x`.",
    lambda x: ops.modf(_as_floats(x))[0],
    lambda x: ops.modf(_as_floats(x))[1],
    nin=1,
)


def round(a: ArrayLike, decimals: int = 0, out: Out | None = None) -> Array:
    """The nearest multiple of `10 ** -decimals`, and of two such the even one."""
    x, places = views.operand(a), diagonal_offset(decimals)
    return into("round", rint(x) if x.dtype.kind == "b" and places == 0 else ops.round_to(x, places), out)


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
    largest = finfo(given.dtype).max if given.dtype.kind in "fc" else 0
    result = ops.nan_to_num(given, nan, largest if posinf is None else posinf, -largest if neginf is None else neginf)
    if copy or given._is_scalar or isinstance(x, (list, tuple)):
        return result
    _native.copy_to(x, result, True, "no")  # type: ignore[arg-type]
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


def _bit_axis(op: str, a: ArrayLike, axis: int | None, bitorder: str) -> tuple[Array, int, bool]:
    if bitorder not in ("big", "little"):
        kind = ValueError if isinstance(bitorder, str) else TypeError
        raise kind(f"{op}: `bitorder` is 'big' or 'little', not {bitorder!r}")
    x = views.operand(a)
    x = x.reshape(-1) if axis is None or x.ndim == 0 else x
    return x, axis_in(op, axis or 0, x.ndim), bitorder == "little"


def packbits(a: ArrayLike, /, axis: int | None = None, bitorder: Literal["big", "little"] = "big") -> Array:
    """A byte for each eight bools or ints of an axis, or of the flattened array, with a bit for each that is nonzero."""
    return ops.packbits(*_bit_axis("packbits", a, axis, bitorder))


def unpackbits(
    a: ArrayLike, /, axis: int | None = None, count: int | None = None, bitorder: Literal["big", "little"] = "big"
) -> Array:
    """The bits of each `uint8`. `count` of them are kept, with zeros if there are fewer; a negative one drops that many."""
    x, axis, is_lowest_first = _bit_axis("unpackbits", a, axis, bitorder)
    bits = ops.unpackbits(x, axis, is_lowest_first)
    if count is None:
        return bits
    wanted, length = operator.index(count), bits.shape[axis]
    if wanted < -length:
        raise ValueError(f"unpackbits: {length} bits cannot lose {-wanted}")
    if wanted <= length:
        return ops.narrow(bits, axis, 0, wanted if wanted >= 0 else length + wanted)
    return _native.pad(bits, [(0, (wanted - length) * (each == axis)) for each in range(x.ndim)], "constant", 0)
