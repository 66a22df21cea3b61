"""Writing to an array other than through square brackets."""

from __future__ import annotations

from . import _native
from ._arguments import ArrayLike, as_indices
from ._native import Array, ops, views

__all__ = ["copyto", "index_add", "put_along_axis"]


def copyto(dst: Array, src: ArrayLike, casting: str = "same_kind", where: ArrayLike = True) -> None:
    """Writes `src` to `dst` where `where` is true. Both broadcast to it."""
    _native.copy_to(dst, src, where, casting)


def put_along_axis(arr: Array, indices: ArrayLike, values: ArrayLike, axis: int | None) -> None:
    """Writes `values` to the places in `arr` that `take_along_axis` would read."""
    if axis is None and type(arr) is Array:
        arr.flat[indices] = views.broadcast_to(values, views.operand(indices).shape)
    else:
        _native.put_along_axis(arr, indices, values, axis or 0)


def index_add(x: ArrayLike, indices: ArrayLike, values: ArrayLike, /, axis: int = 0) -> Array:
    """A copy of `x` with `values` added to the entries of an axis that `take` would read, as often as each is named."""
    base = views.operand(x)
    # Beside ints, a float that is not whole is left for the crate to refuse.
    is_whole = base.dtype.kind in "iu" and type(values) is float and values.is_integer()
    return ops.index_add(base, as_indices(indices), int(values) if is_whole else values, axis)  # type: ignore[arg-type]
