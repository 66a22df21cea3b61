"""What goes between square brackets."""

from __future__ import annotations

import operator
import reprlib
from types import EllipsisType
from typing import Any

from . import _array, _host, _native
from ._dtypes import BY_CODE, INT, SCALAR_KINDS, DType, bool_, int64
from ._native import Tensor
from ._operands import scalar_for, tensor_of

_BASIC = frozenset([int, slice, type(None), EllipsisType])
_WHOLE = slice(None)


def read(tensor: Tensor, key: Any) -> Tensor:
    if type(key) is _array.Array and key.dtype._level == INT and tensor.rank:
        # Looking up rows is common, and far quicker than taking a key apart.
        return tensor.gather("take", key._tensor, 0)
    parts, has_arrays = _parsed(tensor, key)
    if not has_arrays:
        return tensor.slice(parts)
    tensor, parts, place = _one_for_each_axis(tensor, parts)
    view = tensor.slice([part if type(part) in _BASIC else _WHOLE for part in parts])
    parts = [part for part in parts if type(part) is not int]
    axes = [axis for axis, part in enumerate(parts) if type(part) is not slice]
    first = parts[axes[0]]
    if type(first) is Tensor and len(axes) == 1 and place == axes[0]:
        return view.gather("take", first, place)
    view = view.moveaxis(axes, range(len(axes)))
    if type(first) is _Masked and first.mask.rank == len(axes):
        picked = _native.mask_select(view, first.mask)
    else:
        indices = [part for part in _without_masks(parts) if type(part) is Tensor]
        _joint_rank(indices)
        picked = _native.gather(view, indices)
    rank = picked.rank - view.rank + len(axes)
    return picked.moveaxis(range(rank), range(place, place + rank))


def written(tensor: Tensor, key: Any, value: Any) -> Tensor:
    parts, has_arrays = _parsed(tensor, key)
    dtype = BY_CODE[tensor.code]
    if type(value) is _array.Array or isinstance(value, (int, float, complex)):
        value = assignable(value, dtype)
    else:
        # A list goes straight to the dtype, so that its ints are exact and checked against the range.
        value = _host.upload(value, dtype)
    return _scattered("scatter", tensor, parts, value) if has_arrays else tensor.slice_assign(parts, value)


def combined(op: str, tensor: Tensor, key: Any, value: Any) -> Tensor:
    """The scatter `op` at every element that `key` names, as often as it names it."""
    parts, _ = _parsed(tensor, key)
    return _scattered(op, tensor, parts if tensor.rank else [*parts, None], value)


def assignable(value: Any, dtype: DType) -> Any:
    """`value` as the crate takes it for elements of `dtype`."""
    if dtype._level == INT and isinstance(value, float):
        # This refuses NaN and the infinities, and has the range checked, where the crate would saturate.
        return int(value)
    return scalar_for(value, dtype) if type(value) in SCALAR_KINDS else tensor_of(value)


class _Masked:
    """One of the axes that a mask covers."""

    def __init__(self, mask: Tensor, axis: int) -> None:
        self.mask, self.axis = mask, axis


def _scattered(op: str, tensor: Tensor, parts: list[Any], value: Any) -> Tensor:
    shape = tensor.shape
    tensor, parts, place = _one_for_each_axis(tensor, parts)
    while len(parts) > 1 and type(parts[-1]) is slice and parts[-1] == _WHOLE:
        parts.pop()
    last = parts[-1]
    is_one_value = type(value) is not Tensor or value.rank == 0
    if op == "scatter" and is_one_value and type(last) is _Masked and last.mask.rank == len(parts):
        # This needs no count of the mask, and so no wait.
        mask = last.mask.slice([..., *[None] * (tensor.rank - len(parts))])
        return mask.select(Tensor.full((), value, tensor.code), tensor).with_ints("reshape", shape)
    indices = _as_arrays(tensor.shape, _without_masks(parts), place)
    return _native.scatter(op, tensor, indices, value).with_ints("reshape", shape)


def _as_arrays(shape: tuple[int, ...], parts: list[Any], place: int) -> list[Tensor]:
    """Ints and slices too as tensors of indices, with their axes where NumPy's result has them."""
    rank = _joint_rank([part for part in parts if type(part) is Tensor])
    slices, seen = sum(type(part) is slice for part in parts), 0
    indices = []
    for size, part in zip(shape, parts, strict=False):
        if type(part) is slice:
            seen += 1
            axes_after = slices - seen + (rank if seen <= place else 0)
            indices.append(Tensor.arange(size, int64._code).slice([part, *[None] * axes_after]))
        else:
            own = part if type(part) is Tensor else Tensor.full((), part, int64._code)
            indices.append(own.slice([..., *[None] * (slices - place)]))
    return indices


def _without_masks(parts: list[Any]) -> list[Any]:
    plain = list(parts)
    for axis, part in enumerate(parts):
        if type(part) is _Masked and part.axis == 0:
            plain[axis : axis + part.mask.rank] = _native.nonzero(part.mask)
    return plain


def _joint_rank(indices: list[Tensor]) -> int:
    """The rank that they broadcast to."""
    shapes = [each.shape for each in indices]
    rank = max(map(len, shapes), default=0)
    if any(len({shape[-axis] for shape in shapes if axis <= len(shape)} - {1}) > 1 for axis in range(1, rank + 1)):
        raise IndexError(f"indices of shapes {', '.join(map(str, shapes))} do not broadcast")
    return rank


def _one_for_each_axis(tensor: Tensor, parts: list[Any]) -> tuple[Tensor, list[Any], int]:
    """The tensor with its new axes; a slice, an int, a tensor or a `_Masked` for each of its axes; and the place of the
    arrays' axes in the result."""
    # NumPy counts ints beside an array as arrays, and puts their axes first unless they stand together.
    advanced = [at for at, part in enumerate(parts) if type(part) is int or type(part) not in _BASIC]
    stand_together = bool(advanced) and advanced[-1] - advanced[0] < len(advanced)
    shape, unnamed = list(tensor.shape), tensor.rank - sum(map(_axes_of, parts))
    each: list[Any] = []
    place = 0
    for at, part in enumerate(parts):
        axis = len(each)
        place = axis if stand_together and at == advanced[0] else place
        if part is ...:
            each += [_WHOLE] * unnamed
        elif part is None:
            shape.insert(axis, 1)
            each.append(_WHOLE)
        elif type(part) is slice:
            each.append(part)
        elif _is_mask(part):
            mask = part if part.rank else part.slice([None])
            if not part.rank:
                shape.insert(axis, 1)
            if mask.shape != tuple(shape[axis : axis + mask.rank]):
                raise IndexError(f"a mask of shape {mask.shape} does not fit shape {tuple(shape)} from axis {axis} on")
            each += [_Masked(mask, own) for own in range(mask.rank)]
        else:
            each.append(part if type(part) is Tensor else _in_range(part, shape[axis], tensor.shape))
    each += [_WHOLE] * (len(shape) - len(each))
    return tensor.with_ints("reshape", shape), each, place


def _in_range(indices: Any, size: int, shape: tuple[int, ...]) -> int | Tensor:
    """Indices that are on the host are checked at once."""
    is_outside = (indices < -size) | (indices >= size)
    outside = [indices] * is_outside if type(indices) is int else indices[is_outside]
    if len(outside):
        raise IndexError(f"index {outside[0]} is out of range for an axis of size {size}, in shape {shape}")
    return indices if type(indices) is int else tensor_of(indices)


def _is_mask(part: Any) -> bool:
    return type(part) is Tensor and part.code == bool_._code


def _axes_of(part: Any) -> int:
    """The axes of the array that a part uses up."""
    return 0 if part is None or part is ... else part.rank if _is_mask(part) else 1


def _parsed(tensor: Tensor, key: Any) -> tuple[list[Any], bool]:
    """The parts of a key, and whether one is an array."""
    parts = list(key) if isinstance(key, tuple) else [key]
    has_arrays, ellipses, used = False, 0, 0
    for place, part in enumerate(parts):
        if part is ...:
            ellipses += 1
        elif type(part) not in _BASIC:
            parts[place] = _indices(part)
            has_arrays |= type(parts[place]) is not int
            used += _axes_of(parts[place])
        elif part is not None:
            used += 1
    if ellipses > 1:
        raise IndexError(f"an index can have one ellipsis, not {ellipses}")
    if used > tensor.rank:
        raise IndexError(f"too many indices for shape {tensor.shape}: {used}")
    return parts, has_arrays


def _indices(part: Any) -> Any:
    """An int, a tensor of ints or bools, or a NumPy array of ints."""
    if type(part) is _array.Array:
        indices, kind = part._tensor, part.dtype.kind
    else:
        import numpy as np

        host = np.asarray(part)
        if host.size == 0 and not isinstance(part, np.ndarray):
            host = host.astype(np.int64)
        if host.ndim == 0 and host.dtype.kind != "b" and hasattr(part, "__index__") and host.dtype.kind != "f":
            return operator.index(part)
        indices, kind = tensor_of(host) if host.dtype.kind == "b" else host, host.dtype.kind  # type: ignore[assignment]
    if kind not in "biu":
        given = f"an array of {part.dtype}" if getattr(part, "ndim", 0) else reprlib.repr(part)
        raise IndexError(f"an index is an int, a slice, `...`, `None` or an array of ints or bools, not {given}")
    return indices
