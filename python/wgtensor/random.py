"""Random arrays, under the names and arguments of `numpy.random.Generator`.

>>> import wgtensor as xp
>>> print(xp.random.default_rng(0).integers(1, 7, 5))
[1 2 1 4 4]
"""

from __future__ import annotations

import operator
import os
from typing import TYPE_CHECKING, Any

from . import _native
from ._arguments import ArrayLike, Ints, axis_in, count, ints, sizes
from ._dtypes import DTypeLike, float64, int64, uint64
from ._manipulation import broadcast_shapes
from ._native import Array, ops, views

if TYPE_CHECKING:
    from numpy.random import SeedSequence

__all__ = ["Generator", "default_rng"]

_KEY_BYTES = 16


def default_rng(seed: Ints | SeedSequence | Generator | None = None) -> Generator:
    """A generator. An int is its key, as in NumPy's `Philox(key=seed)`.

    A sequence of ints or a `SeedSequence` is mixed into a key, as in `Philox(seed)`. With `None`, the operating system
    gives one. A `Generator` is returned as it is.
    """
    import numpy as np

    if isinstance(seed, Generator):
        return seed
    if seed is None:
        key = int.from_bytes(os.urandom(_KEY_BYTES), "little")
    elif isinstance(seed, (list, tuple, range, np.random.SeedSequence)) or getattr(seed, "ndim", 0) > 0:
        mixer = seed if isinstance(seed, np.random.SeedSequence) else np.random.SeedSequence(ints(seed))
        low, high = mixer.generate_state(2, np.uint64).tolist()
        key = high << 64 | low
    else:
        key = operator.index(seed)  # type: ignore[arg-type]
    if not 0 <= key < 1 << 8 * _KEY_BYTES:
        raise ValueError(f"default_rng: a seed is from 0 to below 2**128, not {key}")
    return Generator(_native.Rng(key))


def _parameter(value: ArrayLike) -> Any:
    """A Python scalar, which can be checked at once, or else an array."""
    plain: Any = value
    if type(plain) is not Array and getattr(plain, "ndim", None) == 0:
        plain = plain.item()
    return plain if type(plain) in (bool, int, float, complex) else views.operand(plain)


def _bound(value: ArrayLike) -> Any:
    """A float that is whole, such as `1e6`, stands for its int."""
    given = _parameter(value)
    return int(given) if type(given) is float and given.is_integer() else given


def _shape(op: str, size: Ints | None, *parameters: Any) -> tuple[int, ...]:
    """`size`, or by default the shape that the parameters broadcast to."""
    if size is not None:
        return sizes(op, size)
    shapes = [getattr(each, "shape", ()) for each in parameters]
    try:
        return broadcast_shapes(*shapes)
    except ValueError:
        raise ValueError(f"{op}: parameters of shapes {' and '.join(map(str, shapes))} do not broadcast") from None


class Generator:
    """A stream of Philox4x64-10, from `default_rng`. Draws are lazy, and fuse into what uses them.

    A parameter is a number, or an array that broadcasts to `size`. Every draw of floats takes a `dtype`.
    """

    __slots__ = ("_rng",)

    def __init__(self, rng: _native.Rng) -> None:
        if type(rng) is not _native.Rng:
            raise TypeError(f"a Generator comes from default_rng(seed), not from {type(rng).__name__}")
        self._rng = rng

    def __copy__(self) -> Generator:
        return Generator(self._rng.copy())

    def __deepcopy__(self, memo: object) -> Generator:
        return self.__copy__()

    def __repr__(self) -> str:
        return "Generator(Philox)"

    def spawn(self, n_children: int) -> list[Generator]:
        """New generators that are independent of this one and of each other."""
        return [Generator(self._rng.spawn()) for _ in range(count("spawn", "`n_children`", n_children))]

    def random(self, size: Ints | None = None, dtype: DTypeLike = float64) -> Array:
        """Floats from 0 to below 1. They are NumPy's for `Philox(key=seed)` while draws are multiples of 8 long."""
        return self._rng.random(_shape("random", size), dtype)

    def uniform(
        self, low: ArrayLike = 0.0, high: ArrayLike = 1.0, size: Ints | None = None, *, dtype: DTypeLike = float64
    ) -> Array:
        """Floats from `low` to below `high`."""
        first, end = _parameter(low), _parameter(high)
        return self._rng.uniform(first, end, _shape("uniform", size, first, end), dtype)

    def standard_normal(self, size: Ints | None = None, dtype: DTypeLike = float64) -> Array:
        """Finite normal floats of mean 0 and standard deviation 1."""
        return self._rng.standard_normal(_shape("standard_normal", size), dtype)

    def normal(
        self, loc: ArrayLike = 0.0, scale: ArrayLike = 1.0, size: Ints | None = None, *, dtype: DTypeLike = float64
    ) -> Array:
        """Normal floats of mean `loc` and standard deviation `scale`."""
        mean, std = _parameter(loc), _parameter(scale)
        return self._rng.normal(mean, std, _shape("normal", size, mean, std), dtype)

    def exponential(self, scale: ArrayLike = 1.0, size: Ints | None = None, *, dtype: DTypeLike = float64) -> Array:
        """Exponential floats of mean `scale`."""
        mean = _parameter(scale)
        return self._rng.exponential(mean, _shape("exponential", size, mean), dtype)

    def integers(
        self,
        low: ArrayLike,
        high: ArrayLike | None = None,
        size: Ints | None = None,
        dtype: DTypeLike = int64,
        endpoint: bool = False,
    ) -> Array:
        """Ints from `low` to below `high`, or with `endpoint` up to it. With one bound, from 0 to that."""
        first, end = (0, _bound(low)) if high is None else (_bound(low), _bound(high))
        if endpoint and type(end) is not Array:
            end += 1
        elif endpoint:
            is_narrow = end.dtype.kind in "biu" and end.dtype is not uint64
            end = (end.astype(int64) if is_narrow else end) + 1
        return self._rng.integers(first, end, _shape("integers", size, first, end), dtype)

    def bernoulli(self, p: ArrayLike = 0.5, size: Ints | None = None) -> Array:
        """Bools that are true with probability `p`."""
        chance = _parameter(p)
        return self._rng.bernoulli(chance, _shape("bernoulli", size, chance))

    def categorical(self, logits: ArrayLike, axis: int = -1, size: Ints | None = None) -> Array:
        """An index along `axis` with the probabilities `softmax(logits)`, for the other axes broadcast to `size`."""
        rows = views.operand(logits)
        if size is None:
            return self._rng.categorical(rows, axis)
        rows = views.moveaxis(rows, axis_in("categorical", axis, rows.ndim), -1)
        return self._rng.categorical(views.broadcast_to(rows, (*sizes("categorical", size), rows.shape[-1])), -1)

    def choice(
        self,
        a: ArrayLike,
        size: Ints | None = None,
        replace: bool = True,
        p: ArrayLike | None = None,
        axis: int = 0,
        shuffle: bool = True,
    ) -> Array:
        """Entries of an axis of `a`, or for an int of `arange(a)`, always in a random order.

        `p` need not sum to 1, and an entry whose `p` is 0 is never drawn. Bad `p` are an error when the result is read.
        """
        shape, items = _shape("choice", size), _parameter(a)
        if type(items) is not Array or items.ndim == 0:
            length = count("choice", "`a`", items)
            if replace and p is None and length > 0:
                return self.integers(length, size=shape)
            items = ops.arange_by(0, length, 1, int64)
        place = axis_in("choice", axis, items.ndim)
        picked = self._rng.choice(views.moveaxis(items, place, 0), shape, replace, p)
        return ops.moveaxis(picked, range(len(shape)), range(place, place + len(shape)))

    def permutation(self, x: ArrayLike, axis: int = 0) -> Array:
        """The entries of an axis of `x` in a random order, or for an int those of `arange(x)`."""
        items = _parameter(x)
        if type(items) is not Array:
            return self._rng.permutation(count("permutation", "`x`", items))
        length = items.shape[axis_in("permutation", axis, items.ndim)]
        return ops.take(items, self._rng.permutation(length), axis)

    def shuffle(self, x: Array, axis: int = 0) -> None:
        """Assigns `permutation(x, axis)` to `x`."""
        if type(x) is not Array:
            raise TypeError(f"shuffle: only an Array can change in place, not {type(x).__name__}")
        x[...] = self.permutation(x, axis)
