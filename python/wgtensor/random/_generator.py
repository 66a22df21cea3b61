"""`Generator`, with the methods that `RandomState` lacks."""

from __future__ import annotations

from .._arguments import ArrayLike, Ints, into
from .._dtypes import DTypeLike, int64
from .._native import Array, views
from .._rules import random_rules
from ._distributions import Distributions
from ._parameters import Drawn, draw, parameter, refuse_if, shape_of
from ._state import Philox, Seed, stream_of


class Generator(Distributions):
    """A stream of Philox4x64-10, from `default_rng`. Draws are lazy, and most fuse into what uses them.

    A parameter is a number, or an array that broadcasts to `size`. A bad element of an array on the GPU is an error when
    the result is read. Every draw of floats takes a `dtype`.
    """

    __module__ = "wgtensor.random"
    __slots__ = ()

    def __init__(self, bit_generator: Philox) -> None:
        if not isinstance(bit_generator, Philox):
            raise TypeError(f"a Generator comes from default_rng(seed), not from {type(bit_generator).__name__}")
        super().__init__(bit_generator)

    @property
    def bit_generator(self) -> Philox:
        """Its stream, whose `state` can be saved and assigned."""
        return self._bit_generator

    def spawn(self, n_children: int) -> list[Generator]:
        """New generators that are independent of this one and of each other."""
        return [Generator(child) for child in self._bit_generator.spawn(n_children)]

    def integers(
        self,
        low: ArrayLike,
        high: ArrayLike | None = None,
        size: Ints | None = None,
        dtype: DTypeLike = int64,
        endpoint: bool = False,
    ) -> Drawn:
        """Ints from `low` to below `high`, or with `endpoint` up to it. With one bound, from 0 to that."""
        return self._integers(low, high, size, dtype, endpoint)

    def bernoulli(self, p: ArrayLike = 0.5, size: Ints | None = None) -> Drawn:
        """Bools that are true with probability `p`."""
        return draw(self._rng, random_rules.bernoulli, [parameter(p)], size)

    def categorical(self, logits: ArrayLike, axis: int = -1, size: Ints | None = None) -> Array:
        """An index along `axis` with the probabilities `softmax(logits)`, for the other axes broadcast to `size`."""
        return random_rules.categorical(self._rng, logits, axis, size)

    def multivariate_hypergeometric(
        self, colors: ArrayLike, nsample: ArrayLike, size: Ints | None = None, method: str = "marginals"
    ) -> Array:
        """How many of each kind along the last axis of `colors` are among `nsample` items. The methods are the same."""
        op, kinds, taken = "multivariate_hypergeometric", parameter(colors), parameter(nsample)
        if method not in ("marginals", "count"):
            raise ValueError(f"{op}: `method` is 'marginals' or 'count', not {method!r}")
        if shape_of(kinds) == (0,):
            kinds = kinds.astype("int64")
        if type(taken) is float or hasattr(kinds, "dtype") and kinds.dtype.kind not in "iu":
            raise ValueError(f"{op}: `colors` and `nsample` have to be ints")
        refuse_if(op, kinds, lambda colors: colors < 0, "`colors` has to be 0 or more")
        if type(taken) is int:
            refuse_if(
                op, kinds, lambda c: c.sum(-1, "float64") < float(taken), f"`colors` has to sum to {taken} or more"
            )
        return random_rules.multivariate_hypergeometric(self._rng, kinds, taken, size)

    def permuted(self, x: ArrayLike, *, axis: int | None = None, out: Array | None = None) -> Array:
        """`x` with each row along `axis` in a random order of its own, or by default all its elements."""
        items = views.operand(x)
        if out is not None and type(out) is not Array:
            raise TypeError(f"permuted: `out` has to be an array of wgtensor, not {type(out).__name__}")
        if out is not None and out.shape != items.shape:
            raise ValueError(f"permuted: `x` has shape {items.shape}, but `out` has shape {out.shape}")
        return into("permuted", random_rules.permuted(self._rng, items, axis), out, "safe")


def default_rng(seed: Seed | Philox | Distributions = None) -> Generator:
    """A generator. An int is its key, as in NumPy's `Philox(key=seed)`.

    A sequence of ints or a `SeedSequence` is mixed into a key, as in `Philox(seed)`. With `None`, the operating system
    gives one. A `Generator` is returned as it is, and a `RandomState` or a `bit_generator` shares its stream.
    """
    if isinstance(seed, Generator):
        return seed
    return Generator(seed._bit_generator if isinstance(seed, Distributions) else stream_of("default_rng", seed))
