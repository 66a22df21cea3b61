"""The picks, orders and ints that `Generator` and `RandomState` share."""

from __future__ import annotations

import operator
from collections.abc import MutableSequence
from typing import Any

from .. import _host
from .._arguments import ArrayLike, Ints, axis_in
from .._dtypes import DTypeLike
from .._native import Array, Rng
from .._rules import random_rules
from ._parameters import Drawn, draw, is_on_host, parameter, refuse_if, shape_of, whole
from ._state import Philox


def _holds_no_numbers(items: Any) -> bool:
    """Strings, dates and objects stay on the host, and only their indices are drawn on the GPU."""
    return is_on_host(items) and items.dtype.kind in "SUMmO"


class Picks:
    __slots__ = ("_bit_generator", "_rng")

    def __init__(self, bit_generator: Philox) -> None:
        self._bit_generator, self._rng = bit_generator, bit_generator._rng

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._bit_generator,)

    def __copy__(self) -> Picks:
        return type(self)(Philox(Rng(*self._rng.state())))

    def __repr__(self) -> str:
        return f"{type(self).__name__}(Philox)"

    def _integers(
        self, low: ArrayLike, high: ArrayLike | None, size: Ints | None, dtype: DTypeLike, endpoint: bool
    ) -> Drawn:
        bounds = [whole(low), None if high is None else whole(high)]
        return draw(self._rng, random_rules.integers, bounds, size, dtype, endpoint, gives_numbers=False)

    def bytes(self, length: int) -> bytes:
        """`length` random bytes, which are read to the host."""
        return _host.download(random_rules.bytes(self._rng, length)).tobytes()

    def choice(
        self,
        a: ArrayLike,
        size: Ints | None = None,
        replace: bool = True,
        p: ArrayLike | None = None,
        axis: int = 0,
        shuffle: bool = True,
    ) -> Any:
        """Entries of an axis of `a`, or for an int of `arange(a)`, always in a random order.

        `p` need not sum to 1, and an entry whose `p` is 0 is never drawn.
        """
        items, weights = parameter(a), None if p is None else parameter(p)
        refuse_if("choice", weights, lambda p: ~(p >= 0), "`p` has to be 0 or more")
        if not shape_of(items):
            if not hasattr(items, "__index__"):
                raise ValueError(f"choice: `a` has to be an int or have an axis, not {items!r}")
            items = operator.index(items)
        elif _holds_no_numbers(items):
            place = axis_in("choice", axis, items.ndim)
            return items.take(_host.download(self.choice(items.shape[place], size, replace, weights)), place)
        return random_rules.choice(self._rng, items, size, replace, weights, axis)

    def permutation(self, x: ArrayLike, axis: int = 0) -> Any:
        """The entries of an axis of `x` in a random order, or for an int those of `arange(x)`."""
        items = parameter(x)
        if not shape_of(items) and (type(items) is int or type(items) is Array and items.dtype.kind in "iu"):
            items = max(operator.index(items), 0)
        elif _holds_no_numbers(items):
            place = axis_in("permutation", axis, items.ndim)
            return items.take(_host.download(self.permutation(items.shape[place])), place)
        return random_rules.permutation(self._rng, items, axis)

    def shuffle(self, x: Any, axis: int = 0) -> None:
        """Puts the entries of an axis of `x` in a random order. It may also be a list or one of NumPy's arrays."""
        if not isinstance(x, MutableSequence) and not (hasattr(x, "take") and shape_of(x)):
            raise TypeError(
                f"shuffle: only a list or an array with an axis can change in place, not {type(x).__name__}"
            )
        if type(x) is Array:
            random_rules.shuffle(self._rng, x, axis)
        elif not isinstance(x, MutableSequence):
            place = axis_in("shuffle", axis, x.ndim)
            x[...] = x.take(_host.download(self.permutation(x.shape[place])), place)
        elif axis != 0:
            raise NotImplementedError(f"shuffle: a {type(x).__name__} has no axis but 0")
        else:
            for at, entry in enumerate([x[old] for old in self.permutation(len(x)).tolist()]):
                x[at] = entry
