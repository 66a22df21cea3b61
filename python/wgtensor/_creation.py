"""The functions that make arrays."""

from __future__ import annotations

from typing import Any, Literal

from . import _dlpack, _host, _manipulation
from ._arguments import Ints, count, diagonal_offset, sizes
from ._array import Array, ArrayLike
from ._device import Device, check_device
from ._dtypes import BY_CODE, INT, SCALAR_KINDS, DTypeLike, as_dtype, float64, int64
from ._inspection import result_type
from ._native import Tensor
from ._operands import cast, scalar_for, tensor_of


def asarray(
    obj: Any, /, dtype: DTypeLike | None = None, *, device: Device | None = None, copy: bool | None = None
) -> Array:
    """An array of a scalar, nested lists, a buffer, or a NumPy array of any strides and byte order.

    An `Array` of that dtype is returned as it is, unless `copy` is true. With `copy=False`, all else is an error.
    """
    check_device(device)
    wanted = None if dtype is None else as_dtype(dtype)
    if type(obj) is Array and wanted in (None, obj.dtype):
        return obj.copy() if copy else obj
    if copy is False:
        raise ValueError("asarray: moving to the GPU or to another dtype takes a copy")
    if type(obj) is float and wanted is not None and wanted._level == INT:
        # This refuses NaN and the infinities, and has the range checked, where a cast would saturate.
        obj = int(obj)
    if type(obj) is Array or type(obj) in SCALAR_KINDS:
        return full(getattr(obj, "shape", ()), obj, wanted)
    return Array(_host.upload(obj, wanted))


def array(obj: Any, /, dtype: DTypeLike | None = None, *, copy: bool | None = True) -> Array:
    """As `asarray`, but a copy by default."""
    return asarray(obj, dtype, copy=copy)


def ascontiguousarray(obj: Any, /, dtype: DTypeLike | None = None) -> Array:
    """An array of at least one axis that will be stored in row-major order."""
    x = asarray(obj, dtype)
    return Array((x if x.ndim else x[None])._tensor.unary("contiguous"))


def astype(x: ArrayLike, dtype: DTypeLike, /, *, copy: bool = True, device: Device | None = None) -> Array:
    """`x` cast to `dtype`. Floats become ints by truncating and saturating. Complex to real is an error."""
    check_device(device)
    tensor = tensor_of(x)
    converted = cast(tensor, as_dtype(dtype))
    if converted is tensor and type(x) is Array:
        return x.copy() if copy else x
    return Array(converted)


def from_dlpack(x: Any, /, *, device: Device | None = None, copy: bool | None = None) -> Array:
    """A copy of another library's array, by way of the host."""
    if type(x) is Array:
        return asarray(x, device=device, copy=copy)
    if copy is False:
        raise BufferError("from_dlpack: moving to the GPU takes a copy")
    return asarray(_dlpack.to_numpy(x), device=device)


def full(shape: Ints, fill_value: ArrayLike, dtype: DTypeLike | None = None, *, device: Device | None = None) -> Array:
    """An array with `fill_value` everywhere. It takes no memory until it is assigned to or evaluated."""
    check_device(device)
    if dtype is None:
        tensor = tensor_of(fill_value)
        return Array(Tensor.full(sizes("full", shape), tensor, tensor.code))
    wanted = as_dtype(dtype)
    value = scalar_for(fill_value, wanted) if type(fill_value) in SCALAR_KINDS else tensor_of(fill_value)
    return Array(Tensor.full(sizes("full", shape), value, wanted._code))


def zeros(shape: Ints, dtype: DTypeLike | None = None, *, device: Device | None = None) -> Array:
    """An array of zeros, by default of `float64`."""
    return full(shape, 0, float64 if dtype is None else dtype, device=device)


def ones(shape: Ints, dtype: DTypeLike | None = None, *, device: Device | None = None) -> Array:
    """An array of ones, by default of `float64`."""
    return full(shape, 1, float64 if dtype is None else dtype, device=device)


def empty(shape: Ints, dtype: DTypeLike | None = None, *, device: Device | None = None) -> Array:
    """The same as `zeros`, which costs no more."""
    return zeros(shape, dtype, device=device)


def full_like(
    x: ArrayLike, /, fill_value: ArrayLike, dtype: DTypeLike | None = None, *, device: Device | None = None
) -> Array:
    """`full` with the shape of `x`, and by default its dtype."""
    like = tensor_of(x)
    return full(like.shape, fill_value, BY_CODE[like.code] if dtype is None else dtype, device=device)


def zeros_like(x: ArrayLike, /, dtype: DTypeLike | None = None, *, device: Device | None = None) -> Array:
    """`zeros` with the shape of `x`, and by default its dtype."""
    return full_like(x, 0, dtype, device=device)


def ones_like(x: ArrayLike, /, dtype: DTypeLike | None = None, *, device: Device | None = None) -> Array:
    """`ones` with the shape of `x`, and by default its dtype."""
    return full_like(x, 1, dtype, device=device)


def empty_like(x: ArrayLike, /, dtype: DTypeLike | None = None, *, device: Device | None = None) -> Array:
    """The same as `zeros_like`."""
    return zeros_like(x, dtype, device=device)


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
    spaced = Tensor.arange_by(first, end, stride, wanted._code)
    for bound, weights in ((None if stop is None else start, (1, 1)), (step, (0, spaced.shape[0] - 1))):
        if isinstance(bound, Array) and bound._tensor.is_traced and wanted._level > INT:
            spaced = _following(spaced, bound, Tensor.linspace(*weights, spaced.shape[0], wanted._code))
    return Array(spaced)


def _following(values: Tensor, bound: Array, slopes: Tensor) -> Tensor:
    """The same values, with these slopes by `bound`."""
    zero = bound._tensor.binary("sub", bound._tensor.unary("stop_gradient"))
    return values.binary("add", slopes.binary("mul", zero.unary("is_finite").select(zero, 0).cast(values.code)))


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
    spaced = Tensor.linspace(scalar_for(first, float64), scalar_for(last, float64), with_end, wanted._code)
    for end, weights in ((start, (1, 0)), (stop, (0, 1))):
        if isinstance(end, Array) and wanted._level > INT:
            spaced = _following(spaced, end, Tensor.linspace(*weights, with_end, wanted._code))
    return Array(spaced.slice([slice(length)]))


def eye(
    n_rows: int,
    n_cols: int | None = None,
    /,
    k: int = 0,
    dtype: DTypeLike | None = None,
    *,
    device: Device | None = None,
) -> Array:
    """A matrix with ones on diagonal `k`, which counts up from the main one, and zeros elsewhere."""
    check_device(device)
    rows, columns = sizes("eye", (n_rows, n_rows if n_cols is None else n_cols))
    wanted = float64 if dtype is None else as_dtype(dtype)
    return Array(Tensor.shifted_eye(rows, columns, diagonal_offset(k), wanted._code))


def diag(v: ArrayLike, /, k: int = 0) -> Array:
    """Diagonal `k` of a matrix, or the square matrix that has a vector there and zeros elsewhere."""
    x = asarray(v)
    if x.ndim not in (1, 2):
        raise ValueError(f"diag: shape {x.shape} is neither a vector's nor a matrix's")
    if x.ndim == 2:
        return _manipulation.diagonal(x, k)
    k = diagonal_offset(k)
    sizes("diag", x.size + abs(k))
    # Entry `j` lies in column `j + k` above the main diagonal, and in column `j` below it.
    row = _manipulation.pad(x, (max(k, 0), max(-k, 0)))
    return Array(eye(row.size, k=k, dtype=bool)._tensor.select(row._tensor, zeros((), x.dtype)._tensor))


def tril(x: ArrayLike, /, k: int = 0) -> Array:
    """The matrices of the last two axes, with zeros above diagonal `k`."""
    return Array(tensor_of(x).with_int("tril", diagonal_offset(k)))


def triu(x: ArrayLike, /, k: int = 0) -> Array:
    """The matrices of the last two axes, with zeros below diagonal `k`."""
    return Array(tensor_of(x).with_int("triu", diagonal_offset(k)))


def meshgrid(*arrays: ArrayLike, indexing: Literal["xy", "ij"] = "xy") -> tuple[Array, ...]:
    """Coordinate grids, with an axis for each vector. With "xy", the first two axes are swapped."""
    if indexing not in ("xy", "ij"):
        raise ValueError(f"meshgrid: `indexing` is 'xy' or 'ij', not {indexing!r}")
    grids = Tensor.meshgrid([tensor_of(each) for each in arrays])
    return tuple(Array(grid.transpose(0, 1) if indexing == "xy" and len(grids) > 1 else grid) for grid in grids)
