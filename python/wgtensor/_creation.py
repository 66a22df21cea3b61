"""The functions that make arrays."""

from __future__ import annotations

from typing import Any, Literal

from . import _dlpack, _host, _manipulation, _native
from ._arguments import ArrayLike, Ints, count, diagonal_offset, int64s, sizes
from ._device import Device, check_device
from ._dtypes import DTypeLike, as_dtype, float64, int64
from ._inspection import result_type
from ._native import Array, ops, views

# fmt: off
__all__ = [
    "arange", "array", "asarray", "ascontiguousarray", "asfortranarray", "astype", "copy", "diag", "empty",
    "empty_like", "eye", "from_dlpack", "full", "full_like", "linspace", "meshgrid", "ones", "ones_like", "tril",
    "triu", "zeros", "zeros_like",
]
# fmt: on


def asarray(
    a: Any,
    dtype: DTypeLike | None = None,
    order: str | None = None,
    *,
    device: Device | None = None,
    copy: bool | None = None,
) -> Array:
    """An array of a scalar, nested lists, a buffer, or a NumPy array of any strides and byte order.

    An `Array` of that dtype and order is returned as it is, unless `copy` is true. With `copy=False`, all else is an
    error. Of a masked array or a pandas object, only the values are taken.
    """
    check_device(device)
    wanted = None if dtype is None else as_dtype(dtype)
    is_ours = type(a) is Array
    if is_ours and not copy and (wanted is None or wanted is a.dtype) and _manipulation.lies_in(a, order):
        return views.as_array(a) if a._is_scalar else views.operand(a)
    if copy is False:
        raise ValueError("asarray: moving to the GPU, or to another dtype or order, takes a copy")
    if is_ours:
        return views.converted(views.as_array(a), wanted, order or "K", "unsafe")
    if type(a) in (bool, int, float, complex):
        return views.as_array(a if wanted is None else _native.element("asarray", a, wanted))
    x = _host.upload(a, wanted)
    return x if _manipulation.lies_in(x, order) else views.converted(x, None, order or "K", "no")


def array(
    object: Any, dtype: DTypeLike | None = None, *, copy: bool | None = True, order: str = "K", subok: bool = False
) -> Array:
    """As `asarray`, but a copy by default."""
    return asarray(views.operand(object) if subok and _host.is_foreign(object) else object, dtype, order, copy=copy)


def ascontiguousarray(a: Any, dtype: DTypeLike | None = None) -> Array:
    """An array of at least one axis, in row-major order."""
    x = asarray(a, dtype, "C")
    return x if x.ndim else x[None]


def asfortranarray(a: Any, dtype: DTypeLike | None = None) -> Array:
    """An array of at least one axis, in column-major order."""
    x = asarray(a, dtype, "F")
    return x if x.ndim else x[None]


def copy(a: ArrayLike, order: str = "K", subok: bool = False) -> Array:
    """An array that shares nothing with `a`."""
    return views.converted(views.as_array(a), None, order, "no")


def astype(x: ArrayLike, dtype: DTypeLike, /, *, copy: bool = True, device: Device | None = None) -> Array:
    """`x` cast to `dtype`. Floats become ints by truncating and saturating. Complex to real is an error."""
    check_device(device)
    return views.operand(x).astype(dtype, copy=copy)


def from_dlpack(x: Any, /, *, device: Device | None = None, copy: bool | None = None) -> Array:
    """A copy of another library's array, by way of the host."""
    if type(x) is Array:
        return asarray(x, device=device, copy=copy)
    if copy is False:
        raise BufferError("from_dlpack: moving to the GPU takes a copy")
    return asarray(_dlpack.to_numpy(x), device=device)


def _full(op: str, shape: Ints, value: ArrayLike, dtype: DTypeLike | None, order: str, device: Device | None) -> Array:
    check_device(device)
    return _native.full(op, int64s(op, shape), value, dtype, order)


def full(
    shape: Ints,
    fill_value: ArrayLike,
    dtype: DTypeLike | None = None,
    order: str = "C",
    *,
    device: Device | None = None,
) -> Array:
    """An array with `fill_value` everywhere. It takes no memory until it is assigned to or evaluated."""
    return _full("full", shape, fill_value, dtype, order, device)


def zeros(shape: Ints, dtype: DTypeLike | None = None, order: str = "C", *, device: Device | None = None) -> Array:
    """An array of zeros, by default of `float64`."""
    return _full("zeros", shape, 0, float64 if dtype is None else dtype, order, device)


def ones(shape: Ints, dtype: DTypeLike | None = None, order: str = "C", *, device: Device | None = None) -> Array:
    """An array of ones, by default of `float64`."""
    return _full("ones", shape, 1, float64 if dtype is None else dtype, order, device)


def empty(shape: Ints, dtype: DTypeLike | None = None, order: str = "C", *, device: Device | None = None) -> Array:
    """The same as `zeros`, which costs no more."""
    return _full("empty", shape, 0, float64 if dtype is None else dtype, order, device)


def _like(
    op: str,
    a: ArrayLike,
    value: ArrayLike,
    dtype: DTypeLike | None,
    order: str,
    shape: Ints | None,
    device: Device | None,
) -> Array:
    x = views.operand(a)
    values = _full(op, x.shape if shape is None else shape, value, x.dtype if dtype is None else dtype, "C", device)
    return values if order == "K" and x._is_row_major else views.like(x, values, order)


def full_like(
    a: ArrayLike,
    fill_value: ArrayLike,
    dtype: DTypeLike | None = None,
    order: str = "K",
    subok: bool = True,
    shape: Ints | None = None,
    *,
    device: Device | None = None,
) -> Array:
    """`full`, by default with the shape, dtype and order of `a`."""
    return _like("full_like", a, fill_value, dtype, order, shape, device)


def zeros_like(
    a: ArrayLike,
    dtype: DTypeLike | None = None,
    order: str = "K",
    subok: bool = True,
    shape: Ints | None = None,
    *,
    device: Device | None = None,
) -> Array:
    """`zeros`, by default with the shape, dtype and order of `a`."""
    return _like("zeros_like", a, 0, dtype, order, shape, device)


def ones_like(
    a: ArrayLike,
    dtype: DTypeLike | None = None,
    order: str = "K",
    subok: bool = True,
    shape: Ints | None = None,
    *,
    device: Device | None = None,
) -> Array:
    """`ones`, by default with the shape, dtype and order of `a`."""
    return _like("ones_like", a, 1, dtype, order, shape, device)


def empty_like(
    a: ArrayLike,
    dtype: DTypeLike | None = None,
    order: str = "K",
    subok: bool = True,
    shape: Ints | None = None,
    *,
    device: Device | None = None,
) -> Array:
    """The same as `zeros_like`."""
    return _like("empty_like", a, 0, dtype, order, shape, device)


def _number(op: str, value: Any) -> Any:
    """A Python scalar of one of NumPy's, or of an array of shape ()."""
    if getattr(value, "ndim", None) == 0:
        return value.item()
    if not isinstance(value, (int, float, complex)):
        given = f"shape {value.shape}" if hasattr(value, "shape") else f"a {type(value).__name__}"
        raise TypeError(f"{op}: expected one number, not {given}")
    return value


def arange(
    start: float,
    stop: float | None = None,
    step: float = 1,
    dtype: DTypeLike | None = None,
    *,
    device: Device | None = None,
) -> Array:
    """`start`, `start + step` and so on, short of `stop`. With one argument, from 0 up to that."""
    check_device(device)
    first, end, stride = (
        _number("arange", each) for each in ((0, start, step) if stop is None else (start, stop, step))
    )
    if stride == 0:
        raise ZeroDivisionError("arange: the step is 0")
    are_ints = all(isinstance(each, int) for each in (first, end, stride))
    wanted = (int64 if are_ints else float64) if dtype is None else as_dtype(dtype)
    spaced = ops.arange_by(first, end, stride, wanted)
    for bound, weights in ((None if stop is None else start, (1, 1)), (step, (0, spaced.shape[0] - 1))):
        if isinstance(bound, Array) and bound._is_traced and wanted.kind in "fc":
            spaced = _following(spaced, bound, ops.linspace(*weights, spaced.shape[0], wanted))
    return spaced


def _following(values: Array, bound: Array, slopes: Array) -> Array:
    """The same values, with these slopes by `bound`."""
    zero = bound - ops.stop_gradient(bound)
    return values + slopes * ops.select(ops.is_finite(zero), zero, 0).astype(values.dtype)


def linspace(
    start: complex,
    stop: complex,
    num: int = 50,
    endpoint: bool = True,
    *,
    dtype: DTypeLike | None = None,
    device: Device | None = None,
) -> Array:
    """`num` evenly spaced values from `start` to `stop`, which is the last of them if `endpoint` is true."""
    check_device(device)
    first, last, length = _number("linspace", start), _number("linspace", stop), count("linspace", "`num`", num)
    wanted = result_type(start, stop, 1.0) if dtype is None else as_dtype(dtype)
    with_end = length + (not endpoint)
    spaced = ops.linspace(first, last, with_end, wanted)
    for end, weights in ((start, (1, 0)), (stop, (0, 1))):
        if isinstance(end, Array) and wanted.kind in "fc":
            spaced = _following(spaced, end, ops.linspace(*weights, with_end, wanted))
    return ops.narrow(spaced, 0, 0, length)


def eye(
    N: int,
    M: int | None = None,
    k: int = 0,
    dtype: DTypeLike | None = None,
    order: str = "C",
    *,
    device: Device | None = None,
) -> Array:
    """A matrix with ones on diagonal `k`, which counts up from the main one, and zeros elsewhere."""
    check_device(device)
    rows, columns = sizes("eye", (N, N if M is None else M))
    wanted = float64 if dtype is None else as_dtype(dtype)
    return asarray(ops.shifted_eye(rows, columns, diagonal_offset(k), wanted), order=order)


def diag(v: ArrayLike, k: int = 0) -> Array:
    """Diagonal `k` of a matrix, or the square matrix that has a vector there and zeros elsewhere."""
    x = views.operand(v)
    if x.ndim not in (1, 2):
        raise ValueError(f"diag: shape {x.shape} is neither a vector's nor a matrix's")
    if x.ndim == 2:
        return _manipulation.diagonal(x, k)
    k = diagonal_offset(k)
    sizes("diag", x.size + abs(k))
    # Entry `j` lies in column `j + k` above the main diagonal, and in column `j` below it.
    row = _manipulation.pad(x, (max(k, 0), max(-k, 0)))
    return ops.select(eye(row.size, k=k, dtype=bool), row, zeros((), x.dtype))


def tril(m: ArrayLike, k: int = 0) -> Array:
    """The matrices of the last two axes, with zeros above diagonal `k`."""
    return ops.tril(m, diagonal_offset(k))


def triu(m: ArrayLike, k: int = 0) -> Array:
    """The matrices of the last two axes, with zeros below diagonal `k`."""
    return ops.triu(m, diagonal_offset(k))


def meshgrid(*arrays: ArrayLike, indexing: Literal["xy", "ij"] = "xy") -> tuple[Array, ...]:
    """Coordinate grids, with an axis for each vector. With "xy", the first two axes are swapped."""
    if indexing not in ("xy", "ij"):
        raise ValueError(f"meshgrid: `indexing` is 'xy' or 'ij', not {indexing!r}")
    grids = ops.meshgrid(arrays)
    return tuple(ops.transpose(grid, 0, 1) if indexing == "xy" and len(grids) > 1 else grid for grid in grids)
