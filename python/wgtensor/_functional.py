"""Applying functions of Python's to the parts of an array."""

from __future__ import annotations

import functools
from collections.abc import Callable, Collection, Sequence
from typing import Any

from ._arguments import ArrayLike, Ints, array_of, axis_in, ints
from ._creation import zeros_like
from ._dispatch import copied
from ._dtypes import DTypeLike, bool_
from ._host import upload
from ._index_arrays import ndindex
from ._manipulation import expand_dims, stack
from ._native import Array, views
from ._rules import rules

__all__ = ["apply_along_axis", "apply_over_axes", "piecewise", "vectorize"]


def apply_along_axis(func1d: Callable[..., Any], axis: int, arr: ArrayLike, *args: Any, **kwargs: Any) -> Array:
    """Calls `func1d` with a view of each vector along `axis`. The axes of its results take that one's place.

    Each call records its own ops, so a function that has an `axis` of its own is far faster.
    """
    x = views.operand(arr)
    axis = axis_in("apply_along_axis", axis, x.ndim)
    vectors = rules.moveaxis(x, axis, -1)
    others = vectors.shape[:-1]
    if 0 in others:
        raise ValueError(f"apply_along_axis: shape {x.shape} has no vectors along axis {axis}")
    results: list[Array] = []
    for index in ndindex(others):
        result = views.operand(func1d(vectors[(*index, ...)], *args, **kwargs))
        first = results[0] if results else result
        # A copy, since the next call may write to what this one gave.
        results.append(rules.broadcast_to(result, first.shape).astype(first.dtype))
    own = range(results[0].ndim)
    stacked = stack(results).reshape((*others, *results[0].shape))
    return rules.moveaxis(stacked, [len(others) + each for each in own], [axis + each for each in own])


def apply_over_axes(func: Callable[[Array, int], ArrayLike], a: ArrayLike, axes: Ints) -> Array:
    """Calls `func(a, axis)` for each axis in turn on the last result. An axis that it removes comes back with size 1."""
    x = array_of(a)
    for axis in (axis_in("apply_over_axes", each, x.ndim) for each in ints(axes)):
        result = views.operand(func(x, axis))
        if result.ndim not in (x.ndim, x.ndim - 1):
            raise ValueError(f"apply_over_axes: the function made shape {result.shape} of {x.shape}")
        x = result if result.ndim == x.ndim else expand_dims(result, axis)
    return x


def piecewise(x: ArrayLike, condlist: Any, funclist: Sequence[Any], *args: Any, **kw: Any) -> Array:
    """Each function of the elements where its condition holds, or a constant there. Later conditions win.

    One function more is for where none holds; without it, those elements are 0.
    """
    values, conditions = array_of(x), views.operand(condlist).astype(bool_)
    if conditions.ndim == 0 or (conditions.ndim == 1 and values.ndim):
        conditions = conditions[None]
    masks = list(conditions)
    if len(funclist) == len(masks) + 1:
        masks.append(~conditions.any(0))
    if len(funclist) != len(masks):
        raise ValueError(f"piecewise: {len(masks)} conditions take as many functions or one more, not {len(funclist)}")
    result = zeros_like(values)
    for mask, piece in zip(masks, funclist, strict=True):
        if not callable(piece):
            result[mask] = piece
        elif (chosen := values[mask]).size:
            result[mask] = piece(chosen, *args, **kw)
    return result


def _uploaded(given: Any) -> Any:
    import numpy as np

    if type(given) is np.ndarray:
        return upload(given, None)
    return upload(given, None)[()] if isinstance(given, np.generic) else given


class vectorize:
    """A function of numbers, made into one of arrays that broadcast. Without `pyfunc` it is a decorator.

    NumPy calls it on the host for each element, or with a `signature` for each part, so it is no faster than a loop
    and has no gradient. The arguments are NumPy's.
    """

    def __init__(
        self,
        pyfunc: Callable[..., Any] | None = None,
        otypes: str | Sequence[DTypeLike] | None = None,
        doc: str | None = None,
        excluded: Collection[int | str] | None = None,
        cache: bool = False,
        signature: str | None = None,
    ) -> None:
        self.pyfunc, self.otypes, self.cache, self.signature = pyfunc, otypes, cache, signature
        self.excluded, self._doc = set(excluded or ()), doc
        if pyfunc is not None:
            if not callable(pyfunc):
                raise TypeError(f"vectorize: a {type(pyfunc).__name__} cannot be called")
            functools.update_wrapper(self, pyfunc, updated=())
            self.__doc__ = pyfunc.__doc__ if doc is None else doc
        # So that bad arguments are refused now.
        self._on_host(print)

    def _on_host(self, function: Callable[..., Any]) -> Any:
        import numpy as np

        otypes: Any = self.otypes
        return np.vectorize(function, otypes, None, self.excluded, self.cache, self.signature)

    def _each(self, convert: Callable[[Any], Any], args: Sequence[Any], kwargs: dict[str, Any]) -> Any:
        """The arguments, converted unless they are excluded."""
        return (
            [each if at in self.excluded else convert(each) for at, each in enumerate(args)],
            {name: each if name in self.excluded else convert(each) for name, each in kwargs.items()},
        )

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if (function := self.pyfunc) is None:
            if len(args) != 1 or kwargs:
                raise TypeError("vectorize: as a decorator it takes one function")
            return vectorize(args[0], self.otypes, self._doc, self.excluded, self.cache, self.signature)

        def called(*parts: Any, **named: Any) -> Any:
            if self.signature is not None:
                parts, named = self._each(_uploaded, parts, named)
            return copied(function(*parts, **named))

        args, kwargs = self._each(copied, args, kwargs)
        results = self._on_host(called)(*args, **kwargs)
        return tuple(map(_uploaded, results)) if isinstance(results, tuple) else _uploaded(results)
