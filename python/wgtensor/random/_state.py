"""Seeds, and the state that a generator draws from."""

from __future__ import annotations

import operator
import os
from typing import TYPE_CHECKING, Any, TypeAlias

from .. import _native
from .._arguments import Ints, count

if TYPE_CHECKING:
    from numpy.random import SeedSequence

Seed: TypeAlias = "Ints | SeedSequence | None"

_KEY_BYTES = 16
_WORD = 1 << 64


def key_of(op: str, seed: Seed) -> int:
    if seed is None:
        return int.from_bytes(os.urandom(_KEY_BYTES), "little")
    import numpy as np

    given: Any = seed
    if isinstance(given, (list, tuple, range)) or getattr(given, "ndim", 0) > 0:
        given = np.random.SeedSequence(given.tolist() if hasattr(given, "tolist") else list(given))
    if isinstance(given, np.random.SeedSequence):
        return _joined(given.generate_state(2, np.uint64))
    key = operator.index(given)
    if not 0 <= key < 1 << 8 * _KEY_BYTES:
        raise ValueError(f"{op}: a seed is from 0 to below 2**128, not {key}")
    return key


def _joined(words: Any) -> int:
    return sum(operator.index(word) * _WORD**place for place, word in enumerate(words))


class Philox:
    """A place in a stream of Philox4x64-10. The generators that are made of one share it."""

    __slots__ = ("_rng",)

    def __init__(self, rng: _native.Rng) -> None:
        self._rng = rng

    def __repr__(self) -> str:
        return "Philox"

    def spawn(self, n_children: int) -> list[Philox]:
        """New streams that are independent of this one and of each other."""
        return [Philox(self._rng.spawn()) for _ in range(count("spawn", "`n_children`", n_children))]

    @property
    def state(self) -> dict[str, Any]:
        """Where it is, in the form of NumPy's `Philox` but with lists, so that JSON can hold it. Assign one to go back."""
        key, blocks, children = self._rng.state()
        return {
            "bit_generator": "Philox",
            "state": {"counter": [blocks, 0, 0, 0], "key": [key % _WORD, key // _WORD]},
            "buffer": [0, 0, 0, 0],
            "buffer_pos": 4,
            "has_uint32": 0,
            "uinteger": 0,
            "n_children_spawned": children,
        }

    @state.setter
    def state(self, state: dict[str, Any]) -> None:
        if not isinstance(state, dict):
            raise TypeError(f"state: it has to be a dict, not {type(state).__name__}")
        if state.get("bit_generator") != "Philox":
            raise ValueError(f"state: it has to be that of a Philox, not of {state.get('bit_generator')}")
        counter, key = state["state"]["counter"], state["state"]["key"]
        children = state.get("n_children_spawned", 0)
        are_words = all(0 <= operator.index(word) < _WORD for word in (*counter, *key, children))
        if not are_words or len(key) != 2 or _joined(counter) >= _WORD:
            raise ValueError(f"state: it takes a key of two words and a counter below 2**64, not {key} and {counter}")
        self._rng.restore(_joined(key), _joined(counter), children)


def stream_of(op: str, seed: Seed | Philox) -> Philox:
    return seed if isinstance(seed, Philox) else Philox(_native.Rng(key_of(op, seed), 0, 0))
