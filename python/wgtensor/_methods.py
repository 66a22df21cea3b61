"""The methods that NumPy's arrays have for functions of the namespace, with their arguments in NumPy's order."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import wgtensor

if TYPE_CHECKING:
    from ._arguments import Ints
    from ._array import Array, ArrayLike
    from ._dtypes import DTypeLike


def _refuse_out(out: None) -> None:
    # NumPy's functions, given one of our arrays, call its method of the same name with `out=None`.
    if out is not None:
        raise TypeError("`out` is not supported; write `out[...] = result`")


class ArrayMethods:
    """A part of `Array`, which is the type of every `self` here."""

    __slots__ = ()

    def reshape(self: Any, shape: Ints, /, *sizes: int, order: str = "C") -> Array:
        """As `wgtensor.reshape`. The sizes may also be separate arguments."""
        if order != "C":
            raise ValueError(f"reshape: the only order is 'C', not {order!r}")
        return wgtensor.reshape(self, (shape, *sizes) if sizes else shape)  # type: ignore[arg-type]

    def transpose(self: Any, axes: Ints | None = None, /, *further: int) -> Array:
        """As `wgtensor.transpose`. The axes may also be separate arguments."""
        return wgtensor.transpose(self, (axes, *further) if further else axes)  # type: ignore[arg-type]

    def sum(
        self: Any, axis: Ints | None = None, dtype: DTypeLike | None = None, out: None = None, keepdims: bool = False
    ) -> Array:
        """As `wgtensor.sum`."""
        _refuse_out(out)
        return wgtensor.sum(self, axis, dtype=dtype, keepdims=keepdims)

    def prod(
        self: Any, axis: Ints | None = None, dtype: DTypeLike | None = None, out: None = None, keepdims: bool = False
    ) -> Array:
        """As `wgtensor.prod`."""
        _refuse_out(out)
        return wgtensor.prod(self, axis, dtype=dtype, keepdims=keepdims)

    def mean(
        self: Any, axis: Ints | None = None, dtype: DTypeLike | None = None, out: None = None, keepdims: bool = False
    ) -> Array:
        """As `wgtensor.mean`."""
        _refuse_out(out)
        return wgtensor.mean(self, axis, dtype=dtype, keepdims=keepdims)

    def max(self: Any, axis: Ints | None = None, out: None = None, keepdims: bool = False) -> Array:
        """As `wgtensor.max`."""
        _refuse_out(out)
        return wgtensor.max(self, axis, keepdims=keepdims)

    def min(self: Any, axis: Ints | None = None, out: None = None, keepdims: bool = False) -> Array:
        """As `wgtensor.min`."""
        _refuse_out(out)
        return wgtensor.min(self, axis, keepdims=keepdims)

    def all(self: Any, axis: Ints | None = None, out: None = None, keepdims: bool = False) -> Array:
        """As `wgtensor.all`."""
        _refuse_out(out)
        return wgtensor.all(self, axis, keepdims=keepdims)

    def any(self: Any, axis: Ints | None = None, out: None = None, keepdims: bool = False) -> Array:
        """As `wgtensor.any`."""
        _refuse_out(out)
        return wgtensor.any(self, axis, keepdims=keepdims)

    def argmax(self: Any, axis: int | None = None, out: None = None, keepdims: bool = False) -> Array:
        """As `wgtensor.argmax`."""
        _refuse_out(out)
        return wgtensor.argmax(self, axis, keepdims=keepdims)

    def argmin(self: Any, axis: int | None = None, out: None = None, keepdims: bool = False) -> Array:
        """As `wgtensor.argmin`."""
        _refuse_out(out)
        return wgtensor.argmin(self, axis, keepdims=keepdims)

    def var(
        self: Any,
        axis: Ints | None = None,
        dtype: DTypeLike | None = None,
        out: None = None,
        ddof: float = 0,
        keepdims: bool = False,
    ) -> Array:
        """As `wgtensor.var`."""
        _refuse_out(out)
        return wgtensor.var(self, axis, dtype=dtype, ddof=ddof, keepdims=keepdims)

    def std(
        self: Any,
        axis: Ints | None = None,
        dtype: DTypeLike | None = None,
        out: None = None,
        ddof: float = 0,
        keepdims: bool = False,
    ) -> Array:
        """As `wgtensor.std`."""
        _refuse_out(out)
        return wgtensor.std(self, axis, dtype=dtype, ddof=ddof, keepdims=keepdims)

    def cumsum(self: Any, axis: int | None = None, dtype: DTypeLike | None = None, out: None = None) -> Array:
        """As `wgtensor.cumsum`."""
        _refuse_out(out)
        return wgtensor.cumsum(self, axis, dtype)

    def cumprod(self: Any, axis: int | None = None, dtype: DTypeLike | None = None, out: None = None) -> Array:
        """As `wgtensor.cumprod`."""
        _refuse_out(out)
        return wgtensor.cumprod(self, axis, dtype)

    def clip(self: Any, min: ArrayLike | None = None, max: ArrayLike | None = None, out: None = None) -> Array:
        """As `wgtensor.clip`."""
        _refuse_out(out)
        return wgtensor.clip(self, min, max)

    def round(self: Any) -> Array:
        """As `wgtensor.round`."""
        return wgtensor.round(self)

    def conj(self: Any) -> Array:
        """As `wgtensor.conj`."""
        return wgtensor.conj(self)

    conjugate = conj

    def astype(self: Any, dtype: DTypeLike, *, copy: bool = True) -> Array:
        """As `wgtensor.astype`."""
        return wgtensor.astype(self, dtype, copy=copy)

    def ravel(self: Any) -> Array:
        """As `wgtensor.ravel`."""
        return wgtensor.ravel(self)

    def flatten(self: Any) -> Array:
        """A copy of `wgtensor.ravel`."""
        return wgtensor.ravel(self).copy()

    def squeeze(self: Any, axis: Ints | None = None) -> Array:
        """As `wgtensor.squeeze`."""
        return wgtensor.squeeze(self, axis)

    def swapaxes(self: Any, axis1: int, axis2: int) -> Array:
        """As `wgtensor.swapaxes`."""
        return wgtensor.swapaxes(self, axis1, axis2)

    def repeat(self: Any, repeats: ArrayLike, axis: int | None = None) -> Array:
        """As `wgtensor.repeat`."""
        return wgtensor.repeat(self, repeats, axis)

    def take(self: Any, indices: ArrayLike, axis: int | None = None) -> Array:
        """As `wgtensor.take`."""
        return wgtensor.take(self, indices, axis)

    def diagonal(self: Any, offset: int = 0, axis1: int = 0, axis2: int = 1) -> Array:
        """As `wgtensor.diagonal`."""
        return wgtensor.diagonal(self, offset, axis1, axis2)

    def trace(
        self: Any, offset: int = 0, axis1: int = 0, axis2: int = 1, dtype: DTypeLike | None = None, out: None = None
    ) -> Array:
        """As `wgtensor.trace`."""
        _refuse_out(out)
        return wgtensor.trace(self, offset, axis1, axis2, dtype)

    def dot(self: Any, other: ArrayLike, /) -> Array:
        """As `wgtensor.dot`."""
        return wgtensor.dot(self, other)

    def argsort(self: Any, axis: int | None = -1, kind: str | None = None) -> Array:
        """As `wgtensor.argsort`."""
        return wgtensor.argsort(self, axis, kind)

    def nonzero(self: Any) -> tuple[Array, ...]:
        """As `wgtensor.nonzero`."""
        return wgtensor.nonzero(self)
