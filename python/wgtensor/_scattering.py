"""Changing an array at indices that may repeat."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from . import _indexing, _native, _reductions, _statistics
from ._array import Array, ArrayLike
from ._dtypes import DType
from ._manipulation import _indices, ravel
from ._operands import binary, tensor_of


def _changeable(op: str, x: Array) -> Array:
    if type(x) is not Array:
        raise TypeError(f"{op}: only an array of wgtensor can be changed, not a {type(x).__name__}")
    return x


def _terms(values: ArrayLike, dtype: DType) -> Any:
    """Beside ints, a float that is not whole is left for the crate to refuse, where an assignment would truncate it."""
    return values if type(values) is float and not values.is_integer() else _indexing.assignable(values, dtype)


class Ufunc:
    """A function of two arrays that also has NumPy's methods `at` and `accumulate`."""

    def __init__(self, name: str, op: str, scatter: str, running: Callable[..., Array], doc: str) -> None:
        self.__name__, self.__doc__ = name, doc
        self._op, self._scatter, self._running = op, scatter, running

    def __call__(self, x1: ArrayLike, x2: ArrayLike, /) -> Array:
        return Array(binary(self._op, x1, x2))

    def __repr__(self) -> str:
        return f"<wgtensor.{self.__name__}>"

    def __reduce__(self) -> str:
        return self.__name__

    def at(self, x: Array, indices: Any, values: ArrayLike, /) -> None:
        """Combines `x[indices]` with `values` in `x`, as often as each index occurs."""
        given = _terms(values, _changeable(f"{self.__name__}.at", x).dtype)
        x._tensor = _indexing.combined(self._scatter, x._tensor, indices, given)

    def accumulate(self, x: ArrayLike, /, axis: int = 0) -> Array:
        """The running results along an axis."""
        return self._running(x, axis=axis)


add = Ufunc("add", "add", "scatter_add", _reductions.cumulative_sum, "`x1 + x2`.")
multiply = Ufunc("multiply", "mul", "scatter_mul", _reductions.cumulative_prod, "`x1 * x2`.")
maximum = Ufunc("maximum", "maximum", "scatter_max", _statistics.cummax, "The larger of the two. NaN wins.")
minimum = Ufunc("minimum", "minimum", "scatter_min", _statistics.cummin, "The smaller of the two. NaN wins.")


def put_along_axis(x: Array, indices: ArrayLike, values: ArrayLike, axis: int | None) -> None:
    """Writes `values` to the places in `x` that `take_along_axis` would read."""
    given = _indexing.assignable(values, _changeable("put_along_axis", x).dtype)
    tensor = tensor_of(ravel(x) if axis is None else x)
    updated = _native.scatter_along("put_along_axis", tensor, _indices(indices), given, axis or 0)
    x._tensor = updated.with_ints("reshape", x.shape)


def index_add(x: ArrayLike, indices: ArrayLike, values: ArrayLike, /, axis: int = 0) -> Array:
    """A copy of `x` with `values` added to the entries of an axis that `take` would read, as often as each is named."""
    base = Array(tensor_of(x))
    return Array(_native.scatter_along("index_add", base._tensor, _indices(indices), _terms(values, base.dtype), axis))
