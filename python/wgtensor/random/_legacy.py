"""`RandomState`, which has the names from before `Generator`."""

from __future__ import annotations

from typing import Any

from .._arguments import ArrayLike, Ints
from .._dtypes import DTypeLike
from ._distributions import Distributions
from ._parameters import Drawn
from ._state import Philox, Seed, key_of, stream_of


class RandomState(Distributions):
    """The draws of `default_rng(seed)`, under NumPy's older names. They are not those of its Mersenne Twister."""

    __module__ = "wgtensor.random"
    __slots__ = ()

    def __init__(self, seed: Seed | Philox = None) -> None:
        super().__init__(stream_of("RandomState", seed))

    def seed(self, seed: Seed = None) -> None:
        """Starts again from `seed`, as `default_rng` takes it."""
        self._rng.restore(key_of("seed", seed), 0, 0)

    def get_state(self, legacy: bool = True) -> dict[str, Any]:
        """What `set_state` goes back to. It is always a dict, as in NumPy for any generator but the Mersenne Twister."""
        return self._bit_generator.state

    def set_state(self, state: dict[str, Any]) -> None:
        """Goes back to where `get_state` gave `state`."""
        if isinstance(state, tuple):
            raise ValueError("set_state: a tuple is the state of NumPy's Mersenne Twister, not of a Philox")  # noqa: TRY004
        self._bit_generator.state = state

    def random_sample(self, size: Ints | None = None) -> Drawn:
        """Floats from 0 to below 1."""
        return self.random(size)

    def rand(self, *args: int) -> Drawn:
        """Floats from 0 to below 1, in the shape that the arguments give."""
        return self.random(args or None)

    def randn(self, *args: int) -> Drawn:
        """Standard normal floats, in the shape that the arguments give."""
        return self.standard_normal(args or None)

    def randint(
        self, low: ArrayLike, high: ArrayLike | None = None, size: Ints | None = None, dtype: DTypeLike = int
    ) -> Drawn:
        """Ints from `low` to below `high`. With one bound, from 0 to that."""
        drawn = self._integers(low, high, size, dtype, endpoint=False)
        return drawn.item() if size is None and drawn.ndim == 0 and dtype in (int, bool) else drawn

    def tomaxint(self, size: Ints | None = None) -> Drawn:
        """Ints from 0 to the largest `int64`."""
        return self.randint(1 << 63, size=size)
