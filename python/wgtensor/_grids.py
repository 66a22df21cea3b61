"""Grids of coordinates, and the objects that make arrays of slices in square brackets."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any

from ._arguments import ArrayLike, as_indices, check_like, sizes
from ._creation import _number, arange, asarray, meshgrid, zeros
from ._dtypes import DType, DTypeLike, int64
from ._errors import Foreign
from ._inspection import promoted, result_type
from ._joining import with_rank
from ._manipulation import concatenate, stack
from ._native import Array, views
from ._ranges import linspace
from ._rules import rules

__all__ = ["c_", "fromfunction", "index_exp", "indices", "ix_", "mgrid", "ogrid", "r_", "s_"]


def _open(vectors: Sequence[Array]) -> tuple[Array, ...]:
    return meshgrid(*vectors, copy=False, sparse=True, indexing="ij")


def _dense(vectors: Sequence[Array], dtype: DTypeLike) -> Array:
    return stack(meshgrid(*vectors, copy=False, indexing="ij")) if vectors else zeros(0, dtype)


def indices(dimensions: Sequence[int], dtype: DTypeLike = int64, sparse: bool = False) -> Any:
    """Every element's index in each axis, stacked. With `sparse`, a tuple of arrays that broadcast to those."""
    vectors = [arange(size).astype(dtype) for size in sizes("indices", tuple(dimensions))]
    return _open(vectors) if sparse else _dense(vectors, dtype)


def fromfunction(
    function: Callable[..., Any], shape: Sequence[int], *, dtype: DTypeLike = float, like: Any = None, **kwargs: Any
) -> Any:
    """What one call of `function` gives for the arrays of `indices(shape)`."""
    check_like(like)
    return function(*indices(shape, dtype), **kwargs)


def ix_(*args: ArrayLike) -> tuple[Array, ...]:
    """A key for every combination of these vectors of indices or masks."""
    vectors = [views.operand(as_indices(each)) for each in args]
    for vector in vectors:
        if vector.ndim != 1:
            raise ValueError(f"ix_: each argument is a vector, not of shape {vector.shape}")
    return _open([vector.nonzero()[0] if vector.dtype.kind == "b" else vector for vector in vectors])


def _bounds(op: str, part: Any) -> tuple[Any, Any, Any, int | None]:
    """The start, stop and step of a slice, and the number of points if the step is an imaginary one."""
    if not isinstance(part, slice) or part.stop is None:
        raise TypeError(f"{op}: it takes slices that have a stop, not {part!r}")
    start, step = 0 if part.start is None else part.start, 1 if part.step is None else part.step
    if isinstance(points := _number(op, step), complex):
        return start, part.stop, abs(step), int(abs(points))
    return start, part.stop, step, None


class Grid:
    """Coordinates for slices in square brackets. A step such as `5j` asks for 5 points, the stop being the last.

    `mgrid` stacks the full grids, and `ogrid` gives a tuple of arrays that broadcast to them.
    """

    def __init__(self, name: str, sparse: bool) -> None:
        self._name, self.sparse = name, sparse

    def _axis(self, start: Any, stop: Any, step: Any, points: int | None, dtype: DType) -> Array:
        if points is None:
            first, end, stride = (_number(self._name, each) for each in (start, stop, step))
            points = math.ceil((end - first) / stride)
        elif points != 1:
            step = (stop - start) / (points - 1)
        return asarray(arange(points).astype(dtype) * step + start, dtype)

    def __getitem__(self, key: slice | tuple[slice, ...]) -> Any:
        axes = [_bounds(self._name, part) for part in (key if isinstance(key, (tuple, list)) else [key])]
        dtype = result_type(0, *(bound for axis in axes for bound in axis[:3]))
        if isinstance(key, slice):
            return arange(*axes[0][:3]) if axes[0][3] is None else self._axis(*axes[0], dtype)
        vectors = [self._axis(*axis, dtype) for axis in axes]
        if self.sparse:
            return _open(vectors)
        for part, (start, stop, step, points) in zip(key, axes, strict=True):
            if points is None and (stop - start) / step <= -1:
                raise ValueError(f"mgrid: {part} steps away from its stop")
        return _dense(vectors, dtype)


class Joiner:
    """Joins the arrays, numbers and slices in square brackets: `r_` along the first axis, and `c_` as columns.

    A first string "axis,rank,place" sets the axis, the least number of axes, and where a part's own axes start.
    """

    def __init__(self, name: str, *settings: int) -> None:
        self._name, self._settings = name, settings

    def _directed(self, text: str) -> tuple[int, ...]:
        if text in ("r", "c"):
            raise ValueError(f"{self._name}: {text!r} asks for a `matrix`, which there is not; '0,2' gives two axes")
        try:
            given = tuple(map(int, text.split(",")))
        except ValueError:
            raise ValueError(f"{self._name}: {text!r} is not of the form 'axis,rank,place'") from None
        return (*given, *self._settings[len(given) :])[:3]

    def _part(self, given: Any) -> Any:
        if isinstance(given, str):
            raise ValueError(f"{self._name}: the string {given!r} has to come first")  # noqa: TRY004 - as in NumPy
        if not isinstance(given, slice):
            return given
        start, stop, step, points = _bounds(self._name, given)
        return arange(start, stop, step) if points is None else linspace(start, stop, points)

    def __getitem__(self, key: Any) -> Array:
        given = key if isinstance(key, tuple) else (key,)
        is_directed = bool(given) and isinstance(given[0], str)
        axis, rank, place = self._directed(given[0]) if is_directed else self._settings
        try:
            parts = promoted(self._name, list(map(self._part, given[is_directed:])))
        except Foreign:
            # NumPy takes the bare values here too.
            return self[tuple(asarray(each) if hasattr(each, "__array_ufunc__") else each for each in given)]
        for at, part in enumerate(parts):
            parts[at], added = with_rank(part, max(rank, 1)), rank - part.ndim
            if part.ndim and added > 0:
                first = place + added + 1 if place < 0 else place
                parts[at] = rules.moveaxis(parts[at], range(added, rank), range(first, first + part.ndim))
        return concatenate(parts, axis)


class Key:
    """Gives back what is in its square brackets: `s_` as it is, and `index_exp` always as a tuple."""

    def __init__(self, maketuple: bool) -> None:
        self.maketuple = maketuple

    def __getitem__(self, key: Any) -> Any:
        return (key,) if self.maketuple and not isinstance(key, tuple) else key


mgrid, ogrid = Grid("mgrid", False), Grid("ogrid", True)
r_, c_ = Joiner("r_", 0, 1, -1), Joiner("c_", -1, 2, 0)
s_, index_exp = Key(False), Key(True)
