"""The forms that operands, shapes, axes and counts may take."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, SupportsIndex, TypeAlias

from . import _native
from ._errors import Foreign
from ._native import Array, views

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

ArrayLike: TypeAlias = "Array | complex | NDArray[Any] | np.generic | Sequence[Any]"
Ints: TypeAlias = SupportsIndex | Sequence[SupportsIndex]
Out: TypeAlias = Array | tuple[Array]


def into(op: str, result: Array, out: Out | None, casting: str = "same_kind") -> Array:
    """`result`, or `out` once that has been written to it."""
    return result if out is None else _native.store(op, result, out, casting)


def array_of(given: ArrayLike) -> Array:
    """An operand that is no scalar, so that it has views and can be written to."""
    x = views.operand(given)
    return views.as_array(x) if x._is_scalar else x


def check_like(like: Any) -> None:
    """An array of another library as `like` leaves the call to NumPy, which asks that library."""
    if like is None or type(like) is Array:
        return
    if hasattr(like, "__array_function__"):
        raise Foreign(f"`like` asks for a {type(like).__name__}")
    raise TypeError(f"`like` has to be an array, not a {type(like).__name__}")


def checked(result: Array) -> Array:
    """Waits for `result`, so that a bad value raises at the call. It reads at most one element.

    Within `vmap` there is nothing to wait for, and reading the mapped function's result raises.
    """
    if result._is_placeholder:
        return result
    _native.evaluate([result])
    _native.download(result[..., :0] if result.ndim else result)
    return result


def unless(fails: Array, refusal: Exception, result: Array) -> Array:
    """Waits, and raises `refusal` if any of `fails` is true. Within `vmap` that spoils `result` instead."""
    if fails._is_placeholder:
        return _native.spoilt_if(result, fails.any(), str(refusal))
    if fails.any():
        raise refusal
    return result


def truth(flag: Array) -> bool:
    """A `bool`, but within `vmap` the array."""
    return flag if flag._is_placeholder else bool(flag)  # type: ignore[return-value]


def as_indices(given: ArrayLike) -> ArrayLike:
    """An empty list would otherwise be one of floats."""
    return _native.full("take", 0, 0, None, "C") if isinstance(given, (list, tuple, range)) and not given else given


def ints(given: Ints) -> tuple[int, ...]:
    """One int or several, as a tuple."""
    if isinstance(given, int):
        return (given,)
    if isinstance(given, (tuple, list, range)) or getattr(given, "ndim", 0) > 0:
        return tuple(map(operator.index, given))  # type: ignore[arg-type]
    return (operator.index(given),)  # type: ignore[arg-type]


def int64s(op: str, given: Ints) -> tuple[int, ...]:
    """`ints`, for sizes and counts that the crate checks further."""
    numbers = ints(given)
    for number in numbers:
        if not -(1 << 63) <= number < 1 << 63:
            raise ValueError(f"{op}: {number} is past the range of 64 bits")
    return numbers


def count(op: str, what: str, given: SupportsIndex) -> int:
    """An int that can be the length of an axis."""
    number = operator.index(given)
    if not 0 <= number < 1 << 63:
        raise ValueError(f"{op}: {what} cannot be {number}")
    return number


def diagonal_offset(given: SupportsIndex) -> int:
    """The number of a diagonal. One past 64 bits misses every matrix, as the last one within them does."""
    return max(-(1 << 63), min(operator.index(given), (1 << 63) - 1))


def sizes(op: str, shape: Ints) -> tuple[int, ...]:
    given = ints(shape)
    for size in given:
        if not 0 <= size < 1 << 63:
            raise ValueError(f"{op}: a size cannot be {size}")
    return given


def axis_in(op: str, axis: SupportsIndex, rank: int) -> int:
    """An axis counted from the start."""
    number = operator.index(axis)
    if not -rank <= number < rank:
        from numpy.exceptions import AxisError

        raise AxisError(number, rank, op)
    return number % rank


def axes_in(op: str, axes: Ints | None, rank: int) -> tuple[int, ...]:
    """These axes counted from the start, or all of them."""
    chosen = tuple(range(rank) if axes is None else (axis_in(op, axis, rank) for axis in ints(axes)))
    if len(set(chosen)) < len(chosen):
        raise ValueError(f"{op}: the axes {axes} name one twice")
    return chosen
