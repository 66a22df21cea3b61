"""Questions about whole arrays, which have answers of Python's."""

from __future__ import annotations

import math
from typing import Any

from ._arguments import ArrayLike, Ints, axis_in, ints, truth
from ._manipulation import broadcast_arrays, broadcast_shapes
from ._native import Array, views
from ._positions import is_on_gpu
from ._rules import rules

# fmt: off
__all__ = ["array_equal", "array_equiv", "iscomplexobj", "isfortran", "isrealobj", "iterable", "ndim", "shape", "size"]
# fmt: on


def _described(a: Any, attribute: str) -> Any:
    """An attribute of `a` as an array. Nothing is copied to the GPU or from it for that."""
    if not hasattr(a, attribute):
        import numpy as np

        a = views.operand(a) if is_on_gpu(a) else np.asarray(a)
    return getattr(a, attribute)


def shape(a: ArrayLike) -> tuple[int, ...]:
    """The length of each axis."""
    return tuple(_described(a, "shape"))


def ndim(a: ArrayLike) -> int:
    """The number of axes."""
    return len(shape(a))


def size(a: ArrayLike, axis: Ints | None = None) -> int:
    """The number of elements, or of the entries of some axes."""
    lengths = shape(a)
    axes = range(len(lengths)) if axis is None else [axis_in("size", each, len(lengths)) for each in ints(axis)]
    if len(set(axes)) < len(axes):
        raise ValueError(f"size: axes {axis} name one twice")
    return math.prod(lengths[each] for each in axes)


def iscomplexobj(x: Any) -> bool:
    """Whether the dtype is a complex one, whatever the values."""
    return getattr(_described(x, "dtype"), "kind", None) == "c"


def isrealobj(x: Any) -> bool:
    """Whether the dtype is not a complex one."""
    return not iscomplexobj(x)


def isfortran(a: Array) -> bool:
    """Whether the elements lie in column-major order, and not also in row-major order."""
    return a.flags.fnc


def iterable(y: Any) -> bool:
    """Whether a `for` loop can go through it."""
    try:
        iter(y)
    except TypeError:
        return False
    return True


def array_equal(a1: ArrayLike, a2: ArrayLike, equal_nan: bool = False) -> bool:
    """Whether the shapes and all elements are equal."""
    try:
        if shape(a1) != shape(a2):
            return False
    except ValueError:
        # Ragged lists are no array.
        return False
    return _all_equal(a1, a2, equal_nan)


def array_equiv(a1: ArrayLike, a2: ArrayLike) -> bool:
    """Whether they broadcast together, and all elements are then equal."""
    try:
        broadcast_shapes(shape(a1), shape(a2))
    except ValueError:
        return False
    first, second = (a1, a2) if a1 is None or a2 is None else broadcast_arrays(a1, a2)
    return _all_equal(first, second, False)


def _all_equal(a1: Any, a2: Any, equal_nan: bool) -> bool:
    if a1 is None or a2 is None:
        return a1 is a2
    return truth(rules.array_equal(a1, a2, equal_nan))
