"""Adding and removing entries, and turning arrays."""

from __future__ import annotations

import math
import operator
from collections.abc import Sequence
from typing import Any

from ._arguments import ArrayLike, Ints, axis_in, sizes
from ._creation import arange, asarray, full, zeros
from ._joining import with_rank
from ._manipulation import concatenate
from ._native import Array, ops, views
from ._positions import integers, within
from ._rules import rules

__all__ = ["delete", "fliplr", "flipud", "insert", "resize", "rollaxis", "rot90"]


def _along(op: str, arr: ArrayLike, axis: int | None) -> tuple[Array, int, tuple[slice, ...]]:
    """The array, flat if there is no axis; the axis; and the start of a key that reaches it."""
    x = views.operand(arr)
    x, axis = (x.reshape(-1), 0) if axis is None else (x, axis_in(op, axis, x.ndim))
    return x, axis, (slice(None),) * axis


def _places(op: str, obj: Any, least: int, end: int) -> Array:
    """A mask as it is, or ints within `range(least, end)`."""
    given = views.operand(obj)
    if given.dtype.kind == "b":
        if given.ndim != 1:
            raise ValueError(f"{op}: a mask has one axis, not shape {given.shape}")
        return given
    if given.dtype.kind not in "iu" and (given.size or hasattr(obj, "dtype")):
        raise IndexError(f"{op}: indices are ints or bools, not {given.dtype}")
    indices = integers(op, given if given.size else obj)
    return within(
        obj, indices, range(least, end), lambda at: IndexError(f"{op}: index {at} is out of range for {-least} entries")
    )


def delete(arr: ArrayLike, obj: slice | ArrayLike, axis: int | None = None) -> Array:
    """A copy without the entries of an axis, or of the flattened array, that a slice, indices or a mask name."""
    x, axis, before = _along("delete", arr, axis)
    size = x.shape[axis]
    if type(obj) is int and -size <= obj < size:
        obj = slice(obj % size, obj % size + 1)
    if isinstance(obj, slice):
        gone = range(size)[obj]
        if len(gone) < 2 or abs(gone.step) == 1:
            first = min(gone[0], gone[-1]) if gone else 0
            return concatenate([x[(*before, slice(first))], x[(*before, slice(first + len(gone), None))]], axis)
    else:
        obj = _places("delete", obj, -size, size)
        if obj.dtype.kind == "b" and obj.size != size:
            raise ValueError(f"delete: a mask of {obj.size} entries does not fit an axis of {size}")
    kept = full(size, True)
    kept[obj] = False
    return ops.take(x, kept.nonzero()[0], axis)


def insert(arr: ArrayLike, obj: slice | ArrayLike, values: ArrayLike, axis: int | None = None) -> Array:
    """A copy with `values` put before the entries of an axis, or of the flattened array, that `obj` names."""
    x, axis, before = _along("insert", arr, axis)
    size = x.shape[axis]
    places = arange(*obj.indices(size)) if isinstance(obj, slice) else _places("insert", obj, -size, size + 1)
    if places.dtype.kind == "b":
        places = _places("insert", places.nonzero()[0], -size, size + 1)
    if places.ndim > 1:
        raise ValueError(f"insert: the indices are one int or a vector, not of shape {places.shape}")
    new = asarray(views.operand(values) if hasattr(values, "dtype") else values, x.dtype)
    if places.size == 1:
        # One index takes any number of entries. A plain int lists them along the first axis of `values`.
        new = with_rank(new, x.ndim)
        new = new if places.ndim else rules.moveaxis(new, 0, axis)
        entries = zeros((*x.shape[:axis], new.shape[axis], *x.shape[axis + 1 :]), x.dtype)
        entries[...] = new
        cut = obj if type(obj) is int else places.item()
        return concatenate([x[(*before, slice(cut))], entries, x[(*before, slice(cut, None))]], axis)
    places = ops.select(places < 0, places + size, places)
    order, old = ops.argsort(places, 0, False), arange(size)
    ascending, targets = places[order], zeros(places.size, places.dtype)
    targets[order] = ascending + arange(places.size)
    result = zeros((*x.shape[:axis], size + places.size, *x.shape[axis + 1 :]), x.dtype)
    result[(*before, targets)] = new
    result[(*before, old + rules.searchsorted(ascending, old, "right", None))] = x
    return result


def resize(a: ArrayLike, new_shape: Ints) -> Array:
    """A new array filled with the elements of `a`, over and over. If there are none, with zeros."""
    x, shape = views.operand(a), sizes("resize", new_shape)
    size = math.prod(shape)
    if not x.size or not size:
        return zeros(shape, x.dtype)
    return ops.tile(x.reshape(-1)[:size], -(-size // x.size))[:size].reshape(shape).copy()


def rollaxis(a: ArrayLike, axis: int, start: int = 0) -> Array:
    """A view in which `axis` comes just before the axis that was at `start`."""
    x = views.operand(a)
    axis = axis_in("rollaxis", axis, x.ndim)
    start = x.ndim if start == x.ndim else axis_in("rollaxis", start, x.ndim)
    return rules.moveaxis(x, axis, start - (axis < start))


def flipud(m: ArrayLike) -> Array:
    """A view with the first axis reversed."""
    return rules.flipud(m)


def fliplr(m: ArrayLike) -> Array:
    """A view with the second axis reversed."""
    return rules.fliplr(m)


def rot90(m: ArrayLike, k: int = 1, axes: Sequence[int] = (0, 1)) -> Array:
    """A view after `k` quarter turns from the first of two axes towards the second."""
    x = views.operand(m)
    plane = [axis_in("rot90", axis, x.ndim) for axis in axes]
    if len(plane) != 2 or plane[0] == plane[1]:
        raise ValueError(f"rot90: it turns in two different axes, not in {tuple(axes)}")
    turns = operator.index(k) % 4
    flipped = rules.flip(x, ([], plane[1:], plane, plane[:1])[turns])
    return rules.swapaxes(flipped, *plane) if turns % 2 else flipped
