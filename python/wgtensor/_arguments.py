"""The forms that shapes, axes and counts may take."""

import operator
from collections.abc import Sequence
from typing import SupportsIndex, TypeAlias

Ints: TypeAlias = SupportsIndex | Sequence[SupportsIndex]


def ints(given: Ints) -> tuple[int, ...]:
    """One int or several, as a tuple."""
    if isinstance(given, int):
        return (given,)
    if isinstance(given, (tuple, list, range)) or getattr(given, "ndim", 0) > 0:
        return tuple(map(operator.index, given))  # type: ignore[arg-type]
    return (operator.index(given),)  # type: ignore[arg-type]


def axes(given: Ints | None) -> tuple[int, ...] | None:
    """Some axes, or `None` for all."""
    return None if given is None else ints(given)


def count(op: str, what: str, given: SupportsIndex) -> int:
    """An int that can be the length of an axis."""
    number = operator.index(given)
    if not 0 <= number < 1 << 63:
        raise ValueError(f"{op}: {what} cannot be {number}")
    return number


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
