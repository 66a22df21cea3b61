"""The functions that combine the entries of axes."""

from __future__ import annotations

import operator

from . import _manipulation
from ._arguments import Ints, axes, axis_in, count
from ._array import Array, ArrayLike
from ._dtypes import BY_CODE, FLOAT, PROMOTIONS, DTypeLike, as_dtype, bool_, float32, int32, is_same_kind_cast, uint8
from ._native import Tensor
from ._operands import cast, tensor_of


def _as(tensor: Tensor, dtype: DTypeLike | None) -> Tensor:
    return tensor if dtype is None else cast(tensor, as_dtype(dtype))


def _reduced(op: str, x: ArrayLike, axis: Ints | None, keepdims: bool, dtype: DTypeLike | None = None) -> Array:
    return Array(_as(_as(tensor_of(x), dtype).reduce(op, axes(axis), bool(keepdims)), dtype))


def sum(x: ArrayLike, /, axis: Ints | None = None, dtype: DTypeLike | None = None, *, keepdims: bool = False) -> Array:
    """The sum over these axes, or over all. Without a `dtype`, bools and ints give 64 bits."""
    return _reduced("sum", x, axis, keepdims, dtype)


def prod(x: ArrayLike, /, axis: Ints | None = None, dtype: DTypeLike | None = None, *, keepdims: bool = False) -> Array:
    """The product over these axes, or over all. Without a `dtype`, bools and ints give 64 bits."""
    return _reduced("prod", x, axis, keepdims, dtype)


def mean(x: ArrayLike, /, axis: Ints | None = None, dtype: DTypeLike | None = None, *, keepdims: bool = False) -> Array:
    """The mean over these axes, or over all. That of no elements is NaN."""
    return _reduced("mean", x, axis, keepdims, dtype)


def max(x: ArrayLike, /, axis: Ints | None = None, *, keepdims: bool = False) -> Array:
    """The largest value over these axes, or over all. NaN wins."""
    return _reduced("max", x, axis, keepdims)


def min(x: ArrayLike, /, axis: Ints | None = None, *, keepdims: bool = False) -> Array:
    """The smallest value over these axes, or over all. NaN wins."""
    return _reduced("min", x, axis, keepdims)


def argmax(x: ArrayLike, /, axis: int | None = None, *, keepdims: bool = False) -> Array:
    """The first index of the largest value along an axis, or in the flattened array."""
    return _reduced("argmax", x, None if axis is None else operator.index(axis), keepdims)


def argmin(x: ArrayLike, /, axis: int | None = None, *, keepdims: bool = False) -> Array:
    """The first index of the smallest value along an axis, or in the flattened array."""
    return _reduced("argmin", x, None if axis is None else operator.index(axis), keepdims)


def all(x: ArrayLike, /, axis: Ints | None = None, *, keepdims: bool = False) -> Array:
    """Whether every element is nonzero, over these axes or over all."""
    return _reduced("all", x, axis, keepdims)


def any(x: ArrayLike, /, axis: Ints | None = None, *, keepdims: bool = False) -> Array:
    """Whether some element is nonzero, over these axes or over all."""
    return _reduced("any", x, axis, keepdims)


def _spread(op: str, tensor: Tensor, axis: Ints | None, keepdims: bool, correction: float, ddof: float) -> Array:
    if correction and ddof:
        raise ValueError(f"{op}: `ddof` is another name for `correction`, so give only one")
    return Array(tensor.spread(op, axes(axis), bool(keepdims), correction or ddof))


def var(
    x: ArrayLike,
    /,
    axis: Ints | None = None,
    dtype: DTypeLike | None = None,
    *,
    correction: float = 0.0,
    ddof: float = 0,
    keepdims: bool = False,
) -> Array:
    """The variance, with a divisor of the count less `correction` (or `ddof`)."""
    return _spread("var", _as(tensor_of(x), dtype), axis, keepdims, correction, ddof)


def std(
    x: ArrayLike,
    /,
    axis: Ints | None = None,
    dtype: DTypeLike | None = None,
    *,
    correction: float = 0.0,
    ddof: float = 0,
    keepdims: bool = False,
) -> Array:
    """The square root of `var`."""
    return _spread("std", _as(tensor_of(x), dtype), axis, keepdims, correction, ddof)


def _running(op: str, x: ArrayLike, axis: int | None, dtype: DTypeLike | None, include_initial: bool) -> Array:
    tensor = tensor_of(x)
    if axis is None and tensor.rank > 1:
        name = op.replace("cum", "cumulative_")
        raise ValueError(f"{name}: shape {tensor.shape} has several axes, so `axis` has to name one")
    tensor, axis = tensor if tensor.rank else tensor.slice([None]), axis or 0
    running = _as(_as(tensor, dtype).with_int(op, axis), dtype)
    if include_initial:
        widths = [(int(each == axis % tensor.rank), 0) for each in range(tensor.rank)]
        running = running.pad(widths, "constant", op == "cumprod")
    return Array(running)


def cumulative_sum(
    x: ArrayLike, /, *, axis: int | None = None, dtype: DTypeLike | None = None, include_initial: bool = False
) -> Array:
    """The running sums along an axis, after a 0 if `include_initial` is true."""
    return _running("cumsum", x, axis, dtype, include_initial)


def cumulative_prod(
    x: ArrayLike, /, *, axis: int | None = None, dtype: DTypeLike | None = None, include_initial: bool = False
) -> Array:
    """The running products along an axis, after a 1 if `include_initial` is true."""
    return _running("cumprod", x, axis, dtype, include_initial)


def cumsum(x: ArrayLike, /, axis: int | None = None, dtype: DTypeLike | None = None) -> Array:
    """The running sums along an axis, or of the flattened array."""
    return cumulative_sum(_manipulation.ravel(x) if axis is None else x, axis=axis, dtype=dtype)


def cumprod(x: ArrayLike, /, axis: int | None = None, dtype: DTypeLike | None = None) -> Array:
    """The running products along an axis, or of the flattened array."""
    return cumulative_prod(_manipulation.ravel(x) if axis is None else x, axis=axis, dtype=dtype)


def diff(
    x: ArrayLike, /, n: int = 1, axis: int = -1, prepend: ArrayLike | None = None, append: ArrayLike | None = None
) -> Array:
    """Each entry of an axis less the one before it, `n` times over, once `prepend` and `append` are joined on."""
    tensor, order = tensor_of(x), count("diff", "`n`", n)
    axis = axis_in("diff", axis, tensor.rank)
    if order and (prepend is not None or append is not None):
        edge = (*tensor.shape[:axis], 1, *tensor.shape[axis + 1 :])
        parts = [tensor_of(part) for part in (prepend, Array(tensor), append) if part is not None]
        joined = _manipulation.concat([Array(part if part.rank else part.broadcast_to(edge)) for part in parts], axis)
        tensor = joined._tensor
    return Array(tensor.with_count("diff", order, axis))


def matmul(x1: ArrayLike, x2: ArrayLike, /, *, dtype: DTypeLike | None = None) -> Array:
    """`x1 @ x2`: the product of the matrices in the last two axes, or of vectors. Other axes broadcast.

    It is computed in `dtype`. Narrow floats for `float32`, and narrow ints for `int32`, are read as they are.
    """
    a, b = tensor_of(x1), tensor_of(x2)
    common = PROMOTIONS[a.code][b.code]
    wanted = common if dtype is None else as_dtype(dtype)
    if wanted is not common and not is_same_kind_cast(common, wanted):
        raise TypeError(f"matmul: operands of {common} cannot be multiplied as {wanted}")
    if wanted is bool_:
        return Array(cast(a, uint8).matmul_as(b, bool_._code))
    if wanted is common and BY_CODE[a.code]._level == BY_CODE[b.code]._level == FLOAT:
        # The crate promotes floats as NumPy does, and reads the narrower as it is, where a cast would be stored.
        return Array(a.matmul(b))
    if common.itemsize < 4 and common._level == wanted._level and wanted in (float32, int32):
        return Array(cast(a, common).matmul_as(cast(b, common), wanted._code))
    return Array(cast(a, wanted).matmul(cast(b, wanted)))
