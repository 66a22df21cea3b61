"""What goes between square brackets."""

from __future__ import annotations

import operator
from types import EllipsisType
from typing import Any

from . import _array
from ._dtypes import BY_CODE, COMPLEX, INT, SCALAR_KINDS, bool_
from ._native import Tensor
from ._operands import scalar_for, tensor_of

_BASIC = frozenset([int, slice, type(None), EllipsisType])


def read(tensor: Tensor, key: Any) -> Tensor:
    parts, places = _parsed(tensor, key)
    if not places:
        return tensor.slice(parts)
    if len(places) > 1:
        raise NotImplementedError("indexing with several arrays is not supported yet; use `take` or `take_along_axis`")
    (place,) = places
    indices = parts[place]
    view = tensor.slice([*parts[:place], slice(None), *parts[place + 1 :]])
    skipped = tensor.rank - sum(part is not None and part is not ... for part in parts)
    axis = sum(skipped if part is ... else type(part) is not int for part in parts[:place])
    if type(indices) is not Tensor:
        size = view.shape[axis]
        outside = indices[(indices < -size) | (indices >= size)]
        if outside.size:
            raise IndexError(f"index {outside[0]} is out of range for an axis of size {size}, in shape {tensor.shape}")
        indices = tensor_of(indices)
    taken = view.gather("take", indices, axis)
    # NumPy counts ints beside an array as arrays, and puts their axes first unless they stand together.
    advanced = [at for at, part in enumerate(parts) if at == place or type(part) is int]
    if advanced[-1] - advanced[0] >= len(advanced):
        return taken.moveaxis(range(axis, axis + indices.rank), range(indices.rank))
    return taken


def written(tensor: Tensor, key: Any, value: Any) -> Tensor:
    parts, places = _parsed(tensor, key)
    for place in places:
        if parts[place].shape:
            raise NotImplementedError("assigning through an array of indices is not supported yet; use `where`")
        parts[place] = int(_array.Array(parts[place]))
    dtype = BY_CODE[tensor.code]
    if type(value) not in SCALAR_KINDS:
        return tensor.slice_assign(parts, tensor_of(value))
    if dtype._level == INT and SCALAR_KINDS[type(value)] != COMPLEX:
        # This refuses NaN and the infinities, and has the range checked, where the crate would saturate.
        value = int(value)
    return tensor.slice_assign(parts, scalar_for(value, dtype))


def _parsed(tensor: Tensor, key: Any) -> tuple[list[Any], list[int]]:
    """The parts of a key, and the places of those that are arrays of indices, on the device or on the host."""
    parts = list(key) if isinstance(key, tuple) else [key]
    places, ellipses, used = [], 0, 0
    for place, part in enumerate(parts):
        if part is ...:
            ellipses += 1
        elif part is not None:
            used += 1
        if type(part) not in _BASIC:
            parts[place] = _indices(part)
            if type(parts[place]) is not int:
                places.append(place)
    if ellipses > 1:
        raise IndexError(f"an index can have one ellipsis, not {ellipses}")
    if used > tensor.rank:
        raise IndexError(f"{used} indices are too many for shape {tensor.shape}")
    return parts, places


def _indices(part: Any) -> Any:
    """An int, a tensor of ints or a NumPy array of them."""
    if type(part) is _array.Array:
        indices, kind = part._tensor, part.dtype.kind
    else:
        import numpy as np

        host = np.asarray(part)
        if host.size == 0 and not isinstance(part, np.ndarray):
            host = host.astype(np.int64)
        if host.ndim == 0 and host.dtype.kind != "b" and hasattr(part, "__index__") and host.dtype.kind != "f":
            return operator.index(part)
        indices, kind = host, host.dtype.kind  # type: ignore[assignment]
    if kind == bool_.kind:
        raise NotImplementedError("indexing with a mask is not supported yet; use `where`")
    if kind not in "iu":
        raise IndexError(f"an index is an int, a slice, `...`, `None` or an array of ints, not {part!r}")
    return indices
