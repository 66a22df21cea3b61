"""Writing to an array other than through square brackets."""

from __future__ import annotations

from typing import Any

from . import _native
from ._arguments import ArrayLike, as_indices
from ._errors import Foreign
from ._native import Array, ops, views
from ._positions import positions
from ._rearranging import resize
from ._rules import rules

__all__ = ["copyto", "fill_diagonal", "index_add", "place", "put", "put_along_axis", "putmask"]


def copyto(dst: Array, src: ArrayLike, casting: str = "same_kind", where: ArrayLike = True) -> None:
    """Writes `src` to `dst` where `where` is true. Both broadcast to it."""
    rules.copyto(dst, src, casting, where)


def put_along_axis(arr: Array, indices: ArrayLike, values: ArrayLike, axis: int | None) -> None:
    """Writes `values` to the places in `arr` that `take_along_axis` would read."""
    if axis is None and type(arr) is Array:
        if len(shape := views.operand(indices).shape) != 1:
            raise ValueError(f"put_along_axis: without an axis the indices are a vector, not of shape {shape}")
        arr.flat[indices] = rules.broadcast_to(values, shape)
    else:
        _native.put_along_axis(arr, indices, values, axis or 0)


def _check_target(op: str, a: Any) -> None:
    if type(a) is not Array or a._is_scalar:
        refusal = Foreign if type(a) is not Array and hasattr(a, "__array_function__") else TypeError
        raise refusal(f"{op}: it writes to an array, not to a {'scalar' if type(a) is Array else type(a).__name__}")
    if not a._is_writeable:
        raise ValueError(f"{op}: the array is read-only")


def put(a: Array, ind: ArrayLike, v: ArrayLike, mode: str = "raise") -> None:
    """Writes `v`, repeated as needed, to the flat indices `ind`. Those out of range "wrap", "clip" or are an error."""
    _check_target("put", a)
    a.flat[positions("put", ind, a.size, mode).reshape(-1)] = v


def _mask_and_values(op: str, a: Array, mask: ArrayLike, values: ArrayLike) -> tuple[Array, Array]:
    """The mask in the shape of `a`, and the values as a vector in its dtype."""
    _check_target(op, a)
    chosen = views.operand(mask)
    if chosen.size != a.size:
        raise ValueError(f"{op}: a mask of shape {chosen.shape} does not fit an array of shape {a.shape}")
    if hasattr(values, "dtype") and not (x := views.operand(values))._is_scalar:
        values = x.astype(a.dtype, casting="safe")
    return chosen.astype("bool").reshape(a.shape), _native.element(op, values, a.dtype).reshape(-1)


def putmask(a: Array, /, mask: ArrayLike, values: ArrayLike) -> None:
    """Where `mask` is true, writes the value of the same flat index. `values` are repeated as needed."""
    chosen, vector = _mask_and_values("putmask", a, mask, values)
    if vector.size:
        copyto(a, vector[0] if vector.size == 1 else resize(vector, a.shape), where=chosen)


def place(arr: Array, mask: ArrayLike, vals: ArrayLike) -> None:
    """Writes `vals` one after another, repeated as needed, to the elements where `mask` is true."""
    chosen, vector = _mask_and_values("place", arr, mask, vals)
    if vector.size:
        ranks = 0 if vector.size == 1 else (chosen.cumsum().reshape(arr.shape) - 1) % vector.size
        copyto(arr, vector[ranks], where=chosen)
    elif chosen.any():
        raise ValueError("place: there are no values to write")


def fill_diagonal(a: Array, val: ArrayLike, wrap: bool = False) -> None:
    """Writes `val`, repeated as needed, to the main diagonal. With `wrap`, that starts again in a tall matrix."""
    _check_target("fill_diagonal", a)
    if a.ndim < 2 or (a.ndim > 2 and len(set(a.shape)) > 1):
        raise ValueError(f"fill_diagonal: it takes a matrix, or more axes of one size, not shape {a.shape}")
    side = a.shape[-1]
    a.flat[: None if wrap else side**a.ndim : sum(side**power for power in range(a.ndim))] = val


def index_add(x: ArrayLike, indices: ArrayLike, values: ArrayLike, /, axis: int = 0) -> Array:
    """A copy of `x` with `values` added to the entries of an axis that `take` would read, as often as each is named."""
    base = views.operand(x)
    # Beside ints, a float that is not whole is left for the crate to refuse.
    is_whole = base.dtype.kind in "iu" and type(values) is float and values.is_integer()
    return ops.index_add(base, as_indices(indices), int(values) if is_whole else values, axis)  # type: ignore[arg-type]
