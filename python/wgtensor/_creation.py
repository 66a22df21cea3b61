"""The functions that make arrays."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, Literal

from . import _dlpack, _host, _native
from ._arguments import ArrayLike, Ints, check_like, diagonal_offset, int64s, sizes, unless
from ._device import Device, check_device
from ._dtypes import DTypeLike, as_dtype, float64
from ._native import Array, ops, views
from ._rules import rules

# fmt: off
__all__ = [
    "arange", "array", "asanyarray", "asarray", "asarray_chkfinite", "ascontiguousarray", "asfortranarray", "astype",
    "copy", "diag", "diagflat", "empty", "empty_like", "eye", "from_dlpack", "full", "full_like", "identity",
    "meshgrid", "ones", "ones_like", "require", "tri", "tril", "triu", "zeros", "zeros_like",
]
# fmt: on

_FLAGS = "C_CONTIGUOUS CONTIGUOUS F_CONTIGUOUS FORTRAN ALIGNED WRITEABLE OWNDATA ENSUREARRAY".split()
_REQUIREMENTS = {name: flag[0] for flag in _FLAGS for name in (flag, flag[0])}


def _on_device(a: Any, dtype: DTypeLike | None, copy: bool | None) -> tuple[Any, bool | None]:
    """`a` as an operand, and whether that still has to be copied."""
    if type(a) is Array or type(a) in (bool, int, float, complex):
        return a, copy
    if copy is False:
        raise ValueError("asarray: moving to the GPU takes a copy")
    return _host.upload(a, None if dtype is None else as_dtype(dtype)), None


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
    if device is not None or like is not None:
        check_device(device)
        check_like(like)
    x, copy = _on_device(a, dtype, copy)
    return rules.asarray(x, dtype, order, copy)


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
    check_like(like)
    given, copy = _on_device(views.operand(object) if subok and _host.is_foreign(object) else object, dtype, copy)
    x = rules.array(given, dtype, copy, order, max(ndmin, 0))
    if ndmax is not None and x.ndim > ndmax:
        raise ValueError(f"array: shape {x.shape} with ndmin={ndmin} has more axes than ndmax={ndmax}")
    return x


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
    check_like(like)
    return rules.ascontiguousarray(_on_device(a, dtype, None)[0], dtype)


def asfortranarray(a: Any, dtype: DTypeLike | None = None, *, like: Any = None) -> Array:
    """An array of at least one axis, in column-major order."""
    check_like(like)
    return rules.asfortranarray(_on_device(a, dtype, None)[0], dtype)


def copy(a: ArrayLike, order: str = "K", subok: bool = False) -> Array:
    """An array that shares nothing with `a`."""
    return rules.copy(a, order)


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
    check_device(device)
    return rules.full_like(a, fill_value, dtype, order, shape)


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
    check_device(device)
    return rules.zeros_like(a, dtype, order, shape)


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
    check_device(device)
    return rules.ones_like(a, dtype, order, shape)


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
    check_device(device)
    return rules.zeros_like(a, dtype, order, None if shape is None else sizes("empty_like", shape))


def _number(op: str, value: Any) -> Any:
    """A plain Python number of one of NumPy's, of a subclass, or of an array of shape ()."""
    if getattr(value, "ndim", None) == 0:
        return value.item()
    kinds: tuple[type[Any], ...] = (bool, int, float, complex)
    for kind in kinds:
        if isinstance(value, kind):
            return kind(value)
    given = f"shape {value.shape}" if hasattr(value, "shape") else f"a {type(value).__name__}"
    raise TypeError(f"{op}: expected one number, not {given}")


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
        _number("arange", start),
        None if stop is None else _number("arange", stop),
        _number("arange", step),
    )
    if stride == 0:
        raise ZeroDivisionError("arange: the step is 0")
    spaced = rules.arange(first, end, stride, dtype)
    for bound, weights in ((None if stop is None else start, (1, 1)), (step, (0, spaced.shape[0] - 1))):
        if isinstance(bound, Array) and bound._is_traced and spaced.dtype.kind in "fc":
            spaced = _following(spaced, bound, ops.linspace(*weights, spaced.shape[0], spaced.dtype))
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
    return asarray(rules.eye(N, M, diagonal_offset(k), dtype), order=order)


def identity(n: int, dtype: DTypeLike | None = None, *, like: Any = None) -> Array:
    """The square matrix with ones on its main diagonal."""
    check_like(like)
    return rules.identity(n, dtype)


def tri(N: int, M: int | None = None, k: int = 0, dtype: DTypeLike | None = None, *, like: Any = None) -> Array:
    """A matrix with ones on and below diagonal `k`, and zeros above it."""
    check_like(like)
    return rules.tri(N, M, diagonal_offset(k), dtype)


def diag(v: ArrayLike, k: int = 0) -> Array:
    """Diagonal `k` of a matrix, or the square matrix that has a vector there and zeros elsewhere."""
    return rules.diag(v, diagonal_offset(k))


def diagflat(v: ArrayLike, k: int = 0) -> Array:
    """The square matrix that has all elements of `v` on diagonal `k`."""
    return diag(ops.reshape(v, -1), k)


def tril(m: ArrayLike, k: int = 0) -> Array:
    """The matrices of the last two axes, with zeros above diagonal `k`."""
    return rules.tril(m, diagonal_offset(k))


def triu(m: ArrayLike, k: int = 0) -> Array:
    """The matrices of the last two axes, with zeros below diagonal `k`."""
    return rules.triu(m, diagonal_offset(k))


def meshgrid(
    *arrays: ArrayLike, copy: bool = True, sparse: bool = False, indexing: Literal["xy", "ij"] = "xy"
) -> tuple[Array, ...]:
    """Coordinate grids, with an axis for each vector. With "xy", the first two axes are swapped.

    `sparse` grids have size 1 in all other axes. Without `copy` they are views, read-only where they repeat.
    """
    return tuple(rules.meshgrid(arrays, copy, sparse, indexing))
