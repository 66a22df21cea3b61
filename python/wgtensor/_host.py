"""Copies between the host and the device. NumPy is imported here when first needed, so that our import is quick."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import wgtensor

from . import _native
from ._dtypes import BY_CODE, BY_NAME, DType
from ._native import Tensor

if TYPE_CHECKING:
    from numpy.typing import NDArray


_MOST_AXES = 32


def _holds_arrays(level: Sequence[Any]) -> bool:
    """Whether nested lists hold an `Array`, whose values then stay on the GPU and keep their gradient."""
    for _ in range(_MOST_AXES):
        kinds = set(map(type, level))
        if wgtensor.Array in kinds or kinds.isdisjoint((list, tuple)):
            return wgtensor.Array in kinds
        level = [each for row in level if type(row) in (list, tuple) for each in row]
    return False


def _refusal(data: object, host: NDArray[Any]) -> Exception:
    is_objects = host.dtype == object
    if is_objects and any(type(element) is int and element.bit_length() > 63 for element in host.flat):
        return OverflowError("asarray: an int does not fit any int dtype")
    what = f"a {type(data).__name__}" if is_objects and host.ndim == 0 else f"the dtype {host.dtype}"
    return TypeError(f"asarray: {what} cannot go to the GPU, which has only bools, ints, floats and complex numbers")


def upload(data: object, dtype: DType | None) -> Tensor:
    """A tensor of anything that NumPy can make an array of."""
    import numpy as np

    if isinstance(data, np.generic) and (own := BY_NAME.get(type(data).__name__)) and data == data:  # noqa: PLR0124
        # A scalar needs no buffer. A NaN takes one, which keeps its bits.
        scalar = Tensor.full((), data.item(), own._code)
        return scalar if dtype is None else scalar.cast(dtype._code)
    if isinstance(data, (list, tuple)) and _holds_arrays(data):
        return wgtensor.stack([wgtensor.asarray(each, dtype) for each in data])._tensor
    if isinstance(data, bytes):
        data = memoryview(data)
    # Python's numbers go straight to the dtype, so that they are rounded once and checked against its range.
    is_plain = isinstance(data, (list, tuple, range))
    host = np.asarray(data, dtype.dtype if is_plain and dtype else None)
    found = BY_NAME.get(host.dtype.name)
    if found is None:
        if dtype is None:
            raise _refusal(data, host)
        host, found = host.astype(dtype.dtype), dtype
    # An array that is dense in some order of its axes goes up as it lies, and is put back in order by a view.
    order = sorted(range(host.ndim), key=lambda axis: -host.strides[axis])
    if host.flags.c_contiguous or not host.transpose(order).flags.c_contiguous:
        order = list(range(host.ndim))
    dense = np.asarray(host.transpose(order), host.dtype if host.dtype.isnative else found.dtype, order="C")
    tensor = _native.upload(dense.reshape(-1).view(np.uint8), dense.shape, found._code)
    tensor = tensor.with_ints("permute", [order.index(axis) for axis in range(host.ndim)])
    return tensor if dtype is None else tensor.cast(dtype._code)


def download(tensor: Tensor) -> NDArray[Any]:
    import numpy as np

    return np.asarray(_native.download(tensor)).view(BY_CODE[tensor.code].dtype).reshape(tensor.shape)
