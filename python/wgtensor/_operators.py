"""The operators of `Array`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from . import _native, _ufuncs
from ._arguments import ArrayLike
from ._errors import Foreign, Unsupported
from ._host import download, upload
from ._native import Array, views
from ._ufunc import ufunc

_Operator: TypeAlias = "Callable[[Any, ArrayLike], Array]"
_PLAIN = (Array, int, float)


def _forward(call: _Operator) -> _Operator:
    def method(self: Array, other: ArrayLike, /) -> Any:
        try:
            return call(self, other)
        except Unsupported:
            return NotImplemented

    return method


def _reflected(call: Callable[[ArrayLike, Array], Array]) -> _Operator:
    def method(self: Array, other: ArrayLike, /) -> Any:
        try:
            return call(other, self)
        except Unsupported:
            return NotImplemented

    return method


def _operators(function: ufunc) -> tuple[_Operator, _Operator, _Operator]:
    """The methods for `array + other`, `other + array` and `array += other`."""
    call, change = function._worker.binary, function._worker.in_place

    def in_place(self: Array, other: ArrayLike, /) -> Any:
        try:
            return change(self, other)
        except Foreign:
            if self._is_scalar:
                return NotImplemented
        # Its type decides, on the host. To leave it to Python would bind the name anew and change no view.
        import numpy as np

        host = np.array(self)
        result = getattr(np, function.__name__)(host, other, out=host)
        self[...] = host
        return self if result is host else result

    return _forward(call), _reflected(call), in_place


def _product(a: ArrayLike, b: ArrayLike) -> Array:
    if type(a) not in _PLAIN or type(b) not in _PLAIN:
        count, other = (a, b) if type(a) is Array else (b, a)
        # `[0] * count` repeats the list.
        if isinstance(other, Sequence) and hasattr(other, "__mul__") and views.operand(count)._is_scalar:
            raise Unsupported
    return _multiply(a, b)


def _matrix_product(a: ArrayLike, b: ArrayLike) -> Array:
    return _native.matmul(a, b, None, "same_kind")


def _equality(function: ufunc, of_unlike: bool) -> Callable[[Any, Any], Array]:
    call = function._worker.binary

    def method(self: Array, other: Any, /) -> Any:
        try:
            return call(self, other)
        except Foreign:
            return NotImplemented
        except Unsupported:
            if other is None or isinstance(other, str):
                return _native.full(function.__name__, self.shape, of_unlike, None, "C")[()]
            # Any other object decides for each element.
            return upload(download(self) != other if of_unlike else download(self) == other, None)[()]

    return method


_multiply: Callable[[ArrayLike, ArrayLike], Array] = _ufuncs.multiply._worker.binary


class Operators:
    """A part of `Array`, which is the type of every `self` here."""

    __add__, __radd__, __iadd__ = _operators(_ufuncs.add)
    __sub__, __rsub__, __isub__ = _operators(_ufuncs.subtract)
    __mul__, __rmul__, __imul__ = _forward(_product), _reflected(_product), _operators(_ufuncs.multiply)[2]
    __truediv__, __rtruediv__, __itruediv__ = _operators(_ufuncs.divide)
    __floordiv__, __rfloordiv__, __ifloordiv__ = _operators(_ufuncs.floor_divide)
    __mod__, __rmod__, __imod__ = _operators(_ufuncs.remainder)
    __pow__, __rpow__, __ipow__ = _operators(_ufuncs.pow)
    __and__, __rand__, __iand__ = _operators(_ufuncs.bitwise_and)
    __or__, __ror__, __ior__ = _operators(_ufuncs.bitwise_or)
    __xor__, __rxor__, __ixor__ = _operators(_ufuncs.bitwise_xor)
    __lshift__, __rlshift__, __ilshift__ = _operators(_ufuncs.left_shift)
    __rshift__, __rrshift__, __irshift__ = _operators(_ufuncs.right_shift)
    __matmul__, __rmatmul__ = _forward(_matrix_product), _reflected(_matrix_product)
    __lt__, __le__ = _forward(_ufuncs.less._worker.binary), _forward(_ufuncs.less_equal._worker.binary)
    __gt__, __ge__ = _forward(_ufuncs.greater._worker.binary), _forward(_ufuncs.greater_equal._worker.binary)
    __eq__: Callable[[Any, Any], Array] = _equality(_ufuncs.equal, False)  # type: ignore[assignment]
    __ne__: Callable[[Any, Any], Array] = _equality(_ufuncs.not_equal, True)  # type: ignore[assignment]

    def __hash__(self: Any) -> int:
        if not self._is_scalar:
            raise TypeError("unhashable type: 'wgtensor.Array'")
        value = self.item()
        return hash(value) if value == value else object.__hash__(self)  # noqa: PLR0124

    def __imatmul__(self: Any, other: ArrayLike, /) -> Array:
        return _native.store("matmul", _matrix_product(self, other), self, "same_kind")

    def __divmod__(self: Any, other: ArrayLike, /) -> tuple[Array, Array]:
        return self // other, self % other

    def __rdivmod__(self: Any, other: ArrayLike, /) -> tuple[Array, Array]:
        return other // self, other % self

    def __neg__(self: Any, /) -> Array:
        return _ufuncs.negative._worker.unary(self)

    def __pos__(self: Any, /) -> Array:
        return _ufuncs.positive._worker.unary(self)

    def __abs__(self: Any, /) -> Array:
        return _ufuncs.abs._worker.unary(self)

    def __invert__(self: Any, /) -> Array:
        return _ufuncs.invert._worker.unary(self)

    def __contains__(self: Any, value: Any, /) -> bool:
        return bool((self == value).any())
