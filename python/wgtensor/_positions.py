"""Indices that are given to a function, and what becomes of those out of range."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from . import _native
from ._arguments import as_indices, unless
from ._dtypes import int64
from ._host import _holds_arrays
from ._native import Array, views
from ._rules import rules


def is_on_gpu(given: object) -> bool:
    return type(given) is Array or (isinstance(given, (list, tuple)) and _holds_arrays(given))


def integers(op: str, given: Any) -> Array:
    """Bools or ints, as `int64`."""
    x = views.operand(as_indices(given))
    if x.dtype.kind not in "biu" and (x.size or hasattr(given, "dtype")):
        raise TypeError(f"{op}: indices are ints, not {x.dtype}")
    return x.astype(int64, copy=False)


def within(given: Any, indices: Array, bounds: range, refusal: Callable[[object], Exception]) -> Array:
    """`indices`, which were made of `given`, unless one is outside `bounds`. For those on the GPU it waits."""
    if not indices.size:
        return indices
    if indices._is_placeholder:
        return unless((indices < bounds.start) | (indices >= bounds.stop), refusal("(of an example)"), indices)
    if is_on_gpu(given):
        low, high = rules.stack([indices.min(), indices.max()], 0, None, "no").tolist()
    else:
        import numpy as np

        host = np.asarray(given)
        low, high = int(host.min()), int(host.max())
    if low < bounds.start or high >= bounds.stop:
        raise refusal(low if low < bounds.start else high)
    return indices


def check_on_host(op: str, given: Any, indices: Array, size: int) -> None:
    """Raises for an index on the host that is out of range. One on the GPU fails the read of its result instead."""
    if not is_on_gpu(given):
        refusal = f"{op}: index {{}} is out of range for {size} entries"
        within(given, indices, range(-size, size), lambda at: IndexError(refusal.format(at)))


def positions(op: str, given: Any, size: int, mode: str) -> Array:
    """Indices into `size` entries. It never waits."""
    indices = given if type(given) is Array else integers(op, given)
    if mode == "raise":
        check_on_host(op, given, indices, size)
    return _native.brought_within(op, indices, size, mode)
