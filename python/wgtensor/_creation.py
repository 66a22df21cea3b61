"""The functions that make arrays."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, Literal

from . import _dlpack, _host, _manipulation, _native
from ._arguments import ArrayLike, Ints, check_like, diagonal_offset, int64s, ints, sizes, unless
from ._device import Device, check_device
from ._dtypes import DTypeLike, as_dtype, float64, int64
from ._native import Array, ops, rules, views

# fmt: off
__all__ = [
    "arange", "array", "asanyarray", "asarray", "asarray_chkfinite", "ascontiguousarray", "asfortranarray", "astype",
    "copy", "diag", "diagflat", "empty", "empty_like", "eye", "from_dlpack", "full", "full_like", "identity",
    "meshgrid", "ones", "ones_like", "require", "tri", "tril", "triu", "zeros", "zeros_like",
]
# fmt: on

_FLAGS = "C_CONTIGUOUS CONTIGUOUS F_CONTIGUOUS FORTRAN ALIGNED WRITEABLE OWNDATA ENSUREARRAY".split()
_REQUIREMENTS = {name: flag[0] for flag in _FLAGS for name in (flag, flag[0])}


def asarray(
    a: Any,
    dtype: DTypeLike | None = None,
    order: str | None = None,
    *,
    device: Device | None = None,
    copy: bool | None = None,
    like: Any = None,
) -> Array:
    """An array of a scalar, nested lists, a buffer, or a NumPy array of any strides and byte order.

    An `Array` of that dtype and order is returned as it is, unless `copy` is true. With `copy=False`, all else is an
    error. Of a masked array or a pandas object, only the values are taken.
    """
    check_device(device)
    check_like(like)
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
    object: Any,
    dtype: DTypeLike | None = None,
    *,
    copy: bool | None = True,
    order: str | None = "K",
    subok: bool = False,
    ndmin: int = 0,
    ndmax: int | None = None,
    like: Any = None,
) -> Array:
    """As `asarray`, but a copy by default, with new first axes if it has fewer than `ndmin`."""
    given = views.operand(object) if subok and _host.is_foreign(object) else object
    x = asarray(given, dtype, order, copy=copy, like=like)
    if ndmax is not None and max(x.ndim, ndmin) > ndmax:
        raise ValueError(f"array: shape {x.shape} with ndmin={ndmin} has more axes than ndmax={ndmax}")
    return x if x.ndim >= ndmin else x.reshape((1,) * (ndmin - x.ndim) + x.shape)


def asanyarray(
    a: Any,
    dtype: DTypeLike | None = None,
    order: str | None = None,
    *,
    device: Device | None = None,
    copy: bool | None = None,
    like: Any = None,
) -> Array:
    """As `asarray`, but a masked array or a pandas object is left to NumPy."""
    check_device(device)
    return array(a, dtype, copy=copy, order=order, subok=True, like=like)


def asarray_chkfinite(a: Any, dtype: DTypeLike | None = None, order: str | None = None) -> Array:
    """As `asarray`, but NaN or an infinity is an error. It waits to learn that."""
    x = asarray(a, dtype, order)
    refusal = ValueError("asarray_chkfinite: the array holds NaN or an infinity")
    return unless(~ops.is_finite(x), refusal, x) if x.dtype.kind in "fc" else x


def require(
    a: Any, dtype: DTypeLike | None = None, requirements: Iterable[str] | None = None, *, like: Any = None
) -> Array:
    """`a`, copied if it lacks the dtype or one of some `flags`, such as "C", "F", "W" and "O"."""
    wanted = {_REQUIREMENTS[each.upper()] for each in requirements or ()}
    if {"C", "F"} <= wanted:
        raise ValueError("require: an array cannot be asked to have both orders")
    order = "C" if "C" in wanted else "F" if "F" in wanted else "A"
    x = array(a, dtype, copy=None, order=order, subok="E" not in wanted, like=like)
    return x if all(x.flags[each] for each in wanted - {"E"}) else x.copy(order)


def ascontiguousarray(a: Any, dtype: DTypeLike | None = None, *, like: Any = None) -> Array:
    """An array of at least one axis, in row-major order."""
    x = asarray(a, dtype, "C", like=like)
    return x if x.ndim else x[None]


def asfortranarray(a: Any, dtype: DTypeLike | None = None, *, like: Any = None) -> Array:
    """An array of at least one axis, in column-major order."""
    x = asarray(a, dtype, "F", like=like)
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


def _full(
    op: str,
    shape: Ints,
    value: ArrayLike,
    dtype: DTypeLike | None,
    order: str | None,
    device: Device | None,
    like: Any = None,
) -> Array:
    if device is not None or like is not None:
        check_device(device)
        check_like(like)
    try:
        return _native.full(op, shape, value, dtype, order)
    except OverflowError:
        return _native.full(op, int64s(op, shape), value, dtype, order)


def full(
    shape: Ints,
    fill_value: ArrayLike,
    dtype: DTypeLike | None = None,
    order: str = "C",
    *,
    device: Device | None = None,
    like: Any = None,
) -> Array:
    """An array with `fill_value` everywhere. It takes no memory until it is assigned to or evaluated."""
    return _full("full", shape, fill_value, dtype, order, device, like)


def zeros(
    shape: Ints, dtype: DTypeLike | None = None, order: str = "C", *, device: Device | None = None, like: Any = None
) -> Array:
    """An array of zeros, by default of `float64`."""
    return _full("zeros", shape, 0, float64 if dtype is None else dtype, order, device, like)


def ones(
    shape: Ints, dtype: DTypeLike | None = None, order: str = "C", *, device: Device | None = None, like: Any = None
) -> Array:
    """An array of ones, by default of `float64`."""
    return _full("ones", shape, 1, float64 if dtype is None else dtype, order, device, like)


def empty(
    shape: Ints, dtype: DTypeLike | None = None, order: str = "C", *, device: Device | None = None, like: Any = None
) -> Array:
    """The same as `zeros`, which costs no more."""
    return _full("empty", shape, 0, float64 if dtype is None else dtype, order, device, like)


def _like(
    op: str,
    a: ArrayLike,
    value: ArrayLike,
    dtype: DTypeLike | None,
    order: str,
    shape: Ints | None,
    device: Device | None,
) -> Array:
    x, order = views.operand(a), order or "K"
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
    start: float | Array | None = None,
    stop: float | Array | None = None,
    step: float | Array | None = 1,
    dtype: DTypeLike | None = None,
    *,
    device: Device | None = None,
    like: Any = None,
) -> Array:
    """`start`, `start + step` and so on, short of `stop`. With one argument, from 0 up to that."""
    check_device(device)
    check_like(like)
    if start is None and stop is None:
        raise TypeError("arange: there has to be a `stop`")
    start, step = 0 if start is None else start, 1 if step is None else step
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


def eye(
    N: int,
    M: int | None = None,
    k: int = 0,
    dtype: DTypeLike | None = None,
    order: str = "C",
    *,
    device: Device | None = None,
    like: Any = None,
) -> Array:
    """A matrix with ones on diagonal `k`, which counts up from the main one, and zeros elsewhere."""
    check_device(device)
    check_like(like)
    rows, columns = sizes("eye", (N, N if M is None else M))
    wanted = float64 if dtype is None else as_dtype(dtype)
    return asarray(ops.shifted_eye(rows, columns, diagonal_offset(k), wanted), order=order)


def identity(n: int, dtype: DTypeLike | None = None, *, like: Any = None) -> Array:
    """The square matrix with ones on its main diagonal."""
    return eye(n, dtype=dtype, like=like)


def tri(N: int, M: int | None = None, k: int = 0, dtype: DTypeLike | None = None, *, like: Any = None) -> Array:
    """A matrix with ones on and below diagonal `k`, and zeros above it."""
    return tril(ones([max(size, 0) for size in ints((N, N if M is None else M))], dtype, like=like), k)


def diag(v: ArrayLike, k: int = 0) -> Array:
    """Diagonal `k` of a matrix, or the square matrix that has a vector there and zeros elsewhere."""
    x, k = views.operand(v), diagonal_offset(k)
    if x.ndim == 1:
        sizes("diag", x.size + abs(k))
    return rules.diag(x, k)


def diagflat(v: ArrayLike, k: int = 0) -> Array:
    """The square matrix that has all elements of `v` on diagonal `k`."""
    return diag(ops.reshape(v, -1), k)


def _matrices(m: ArrayLike) -> Array:
    """A vector stands for the square matrix that has it in every row."""
    x = views.operand(m)
    return views.broadcast_to(x, x.shape * 2) if x.ndim == 1 else x


def tril(m: ArrayLike, k: int = 0) -> Array:
    """The matrices of the last two axes, with zeros above diagonal `k`."""
    return ops.tril(_matrices(m), diagonal_offset(k))


def triu(m: ArrayLike, k: int = 0) -> Array:
    """The matrices of the last two axes, with zeros below diagonal `k`."""
    return ops.triu(_matrices(m), diagonal_offset(k))


def meshgrid(
    *arrays: ArrayLike, copy: bool = True, sparse: bool = False, indexing: Literal["xy", "ij"] = "xy"
) -> tuple[Array, ...]:
    """Coordinate grids, with an axis for each vector. With "xy", the first two axes are swapped.

    `sparse` grids have size 1 in all other axes. Without `copy` they are views, read-only where they repeat.
    """
    if indexing not in ("xy", "ij"):
        raise ValueError(f"meshgrid: `indexing` is 'xy' or 'ij', not {indexing!r}")
    axes = list(range(len(arrays)))
    if indexing == "xy":
        axes[:2] = axes[1::-1]
    grids = tuple(
        views.reshape(vector, [-1 if axis == own else 1 for axis in range(len(axes))], "C", None)
        for vector, own in zip(arrays, axes, strict=True)
    )
    grids = grids if sparse else _manipulation.broadcast_arrays(*grids)
    return tuple(grid.copy() for grid in grids) if copy else grids
