"""The classes of the elementwise functions."""

from __future__ import annotations

import sys
from collections.abc import Callable
from types import EllipsisType
from typing import Any

from . import _native
from ._arguments import ArrayLike, Ints, Out, into
from ._dtypes import DTypeLike
from ._errors import Foreign
from ._native import Array, views
from ._rules import rules

__all__ = ["ufunc"]

_WORKERS = {worker.names[0]: worker for worker in _native.ufuncs()}


class ufunc:
    """A function that works element by element. Its operands broadcast, and are promoted as in NumPy.

    The result goes to `out` if that is given, and only where `where` is true. It is computed in `dtype`, and `casting`
    limits the casts on the way.
    """

    __name__: str
    nin: int
    nout = 1
    signature = None

    def __init__(self, name: str, doc: str) -> None:
        self.__name__, self.__doc__ = name, doc
        self._worker = _WORKERS[name]

    @property
    def nargs(self) -> int:
        """The number of its operands and results."""
        return self.nin + self.nout

    @property
    def identity(self) -> Any:
        """What it reduces no elements to, or `None`."""
        return self._worker.identity

    def __repr__(self) -> str:
        return f"<ufunc '{self.__name__}'>"

    def __reduce__(self) -> str:
        return self.__name__

    def _theirs(self, refusal: Foreign, method: str, *arguments: Any, **keywords: Any) -> Any:
        """Leaves a call to the types of its operands, by way of NumPy."""
        import numpy as np

        theirs = getattr(sys.modules.get("scipy.special") if self._worker.is_special else np, self.__name__, None)
        if theirs is None:
            raise refusal
        defaults = {"where": True, "casting": "same_kind", "keepdims": False}
        given = {
            name: each
            for name, each in keywords.items()
            if name == "axis" or not (each is None or (type(each) in (bool, str) and each == defaults.get(name)))
        }
        return getattr(theirs, method)(*arguments, **given)

    def _call(
        self,
        operands: list[ArrayLike],
        out: Out | EllipsisType | None,
        where: ArrayLike,
        dtype: DTypeLike | None,
        casting: str,
        order: str,
    ) -> Array:
        target = None if out is ... or (type(out) is tuple and out[0] is None) else out
        try:
            result = self._worker.call(operands, (target, where, dtype, casting))
        except Foreign as refusal:
            return self._theirs(refusal, "__call__", *operands, out=out, where=where, dtype=dtype, casting=casting)  # type: ignore[no-any-return]
        if target is None and order != "K":
            result = views.converted(result, None, order, "no")
        return views.as_array(result) if out is ... else result

    def reduce(
        self,
        array: ArrayLike,
        axis: Ints | None = 0,
        dtype: DTypeLike | None = None,
        out: Out | None = None,
        keepdims: bool = False,
        initial: ArrayLike | None = None,
        where: ArrayLike = True,
    ) -> Array:
        """The elements along these axes put together from the left, after `initial`, as far as `where` is true."""
        try:
            return self._worker.reduce(array, (axis, dtype, out, keepdims, where), initial)
        except Foreign as refusal:
            keywords = {"axis": axis, "dtype": dtype, "out": out, "keepdims": keepdims, "initial": initial}
            return self._theirs(refusal, "reduce", array, where=where, **keywords)  # type: ignore[no-any-return]

    def accumulate(
        self, array: ArrayLike, axis: int = 0, dtype: DTypeLike | None = None, out: Out | None = None
    ) -> Array:
        """The running results along an axis."""
        try:
            return self._worker.accumulate(array, axis, dtype, out)
        except Foreign as refusal:
            return self._theirs(refusal, "accumulate", array, axis=axis, dtype=dtype, out=out)  # type: ignore[no-any-return]

    def reduceat(
        self,
        array: ArrayLike,
        indices: ArrayLike,
        axis: int = 0,
        dtype: DTypeLike | None = None,
        out: Out | None = None,
    ) -> Array:
        """The reduction from each of `indices` to the next, or to the end. Where the next is no greater, that entry."""
        starts = views.converted([], "int64", "C", "unsafe") if isinstance(indices, list) and not indices else indices
        return into(self.__name__, self._worker.reduceat(array, starts, axis, dtype), out, "unsafe")

    def outer(
        self,
        a: ArrayLike,
        b: ArrayLike,
        /,
        *,
        out: Out | None = None,
        where: ArrayLike = True,
        dtype: DTypeLike | None = None,
        casting: str = "same_kind",
    ) -> Array:
        """Its result for each element of `a` with each of `b`."""
        return self._worker.outer(a, b, (out, where, dtype, casting))

    def at(self, a: Array, indices: Any, b: ArrayLike | None = None, /) -> None:
        """Applies it to `a[indices]` in `a`, with `b` if it takes two operands, as often as each index occurs."""
        try:
            self._worker.at(a, indices, b)
        except Foreign as refusal:
            self._theirs(refusal, "at", a, indices, *[b] * (b is not None))


class Unary(ufunc):
    nin = 1

    def __call__(
        self,
        x: ArrayLike,
        /,
        out: Out | EllipsisType | None = None,
        *,
        where: ArrayLike = True,
        casting: str = "same_kind",
        order: str = "K",
        dtype: DTypeLike | None = None,
        subok: bool = True,
    ) -> Array:
        if out is None and where is True and dtype is None and casting == "same_kind" and order == "K":
            try:
                return self._worker.unary(x)
            except Foreign:
                pass
        return self._call([x], out, where, dtype, casting, order)


class Binary(ufunc):
    nin = 2

    def __call__(
        self,
        x1: ArrayLike,
        x2: ArrayLike,
        /,
        out: Out | EllipsisType | None = None,
        *,
        where: ArrayLike = True,
        casting: str = "same_kind",
        order: str = "K",
        dtype: DTypeLike | None = None,
        subok: bool = True,
    ) -> Array:
        if out is None and where is True and dtype is None and casting == "same_kind" and order == "K":
            try:
                return self._worker.binary(x1, x2)
            except Foreign:
                pass
        return self._call([x1, x2], out, where, dtype, casting, order)


class Ternary(ufunc):
    nin = 3

    def __call__(
        self,
        x1: ArrayLike,
        x2: ArrayLike,
        x3: ArrayLike,
        /,
        out: Out | EllipsisType | None = None,
        *,
        where: ArrayLike = True,
        casting: str = "same_kind",
        order: str = "K",
        dtype: DTypeLike | None = None,
        subok: bool = True,
    ) -> Array:
        return self._call([x1, x2, x3], out, where, dtype, casting, order)


class Pair(ufunc):
    """One with two results, each of which a function of its own gives. It has no methods such as `reduce`."""

    nout = 2
    identity = None

    def __init__(
        self, name: str, doc: str, first: Callable[..., Array], second: Callable[..., Array], nin: int
    ) -> None:
        self.__name__, self.__doc__, self.nin = name, doc, nin
        self._functions = first, second

    def __getattr__(self, name: str) -> Any:
        if name == "_worker":
            raise ValueError(f"{self.__name__}: it has two results, so it can only be called")
        raise AttributeError(name)

    def __call__(
        self,
        /,
        *arguments: Any,
        out: tuple[Array | None, Array | None] = (None, None),
        where: ArrayLike = True,
        casting: str = "same_kind",
        dtype: DTypeLike | None = None,
    ) -> tuple[Array, Array]:
        if not self.nin <= len(arguments) <= self.nargs:
            raise TypeError(f"{self.__name__}: it takes {self.nin} operands, not {len(arguments)}")
        operands, targets = arguments[: self.nin], [*arguments[self.nin :], *out[len(arguments) - self.nin :]]
        if dtype is not None:
            operands = tuple(_native.alike(self.__name__, operands, dtype, casting))
        # Both are computed before either is written, since an operand may be a target too.
        results = [function(*operands) for function in self._functions]
        for result, target in zip(results, targets, strict=True):
            if target is not None:
                rules.copyto(target, result, casting, where)
        first, second = (result if target is None else target for result, target in zip(results, targets, strict=True))
        return first, second
