"""When work runs, and what it cost."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from types import SimpleNamespace

from . import _native
from ._native import Array
from ._trees import Tree, arrays_in, keys_of

__all__ = ["Profile", "Stats", "eval", "profile", "stats", "synchronize"]


def eval(*trees: Tree) -> None:
    """Plans the arrays together and queues their work, without waiting for it. They may be in lists, tuples and dicts."""
    for tree in trees:
        if tree is not None and keys_of(tree) is None and type(tree) is not Array:
            raise TypeError(f"eval: each argument has to be an array or a nest of them, not {type(tree).__name__}")
    _native.evaluate(arrays_in(trees))


def synchronize() -> None:
    """Waits until the GPU has done all that was queued."""
    _native.synchronize()


# Not a tuple, so that a later release can add fields.
class Stats(SimpleNamespace):
    """The device's counters. `bytes_allocated` (with the pool) and `bytes_live` are held now; the others only rise."""

    dispatches: int
    pipelines: int
    submits: int
    reads: int
    bytes_allocated: int
    bytes_live: int
    bytes_moved: int


def stats() -> Stats:
    """What the device has done so far, and the memory that it holds."""
    return Stats(**dict(sorted(_native.stats().items())))


class KernelProfile(SimpleNamespace):
    """One row of a profile. `seconds` is `None` where the adapter has no timestamps."""

    name: str
    calls: int
    seconds: float | None
    bytes_moved: int


class Profile:
    """The kernels that ran in a `with profile()` block. It is filled when the block ends, and prints as a table."""

    def __init__(self) -> None:
        self.kernels: list[KernelProfile] = []
        self._table = "The profile has not finished."

    def __repr__(self) -> str:
        return self._table


@contextmanager
def profile() -> Iterator[Profile]:
    """Records the kernels that run in a block. Ops are lazy, so the block has to read or `eval` its results."""
    profiler, result = _native.Profiler(), Profile()
    try:
        yield result
        result._table, rows = profiler.finish()
        result.kernels = [
            KernelProfile(name=name, calls=calls, seconds=seconds, bytes_moved=moved)
            for name, calls, seconds, moved in rows
        ]
    finally:
        # A traceback would keep it recording.
        del profiler
