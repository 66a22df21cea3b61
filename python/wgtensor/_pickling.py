"""What pickles call. They are stored, so this module's name, its functions and their old arguments never change."""

from typing import Any

from . import _host, _native
from ._array import Array
from ._dtypes import DType, as_dtype

FORMAT = 1


def reduce_array(x: Array) -> tuple[Any, ...]:
    """The format's number, the dtype's name, the shape, and the elements as row-major little-endian bytes."""
    tensor = x._tensor
    return restore_array, (FORMAT, x.dtype.name, tensor.shape, _host.download(tensor).tobytes())


def restore_array(version: int, *fields: Any) -> Array:
    import numpy as np

    if version != FORMAT:
        raise ValueError(f"this pickle holds an array in format {version}, which needs a later release of wgtensor")
    name, shape, data = fields
    return Array(_native.upload(np.frombuffer(data, np.uint8), shape, restore_dtype(name)._code))


def restore_dtype(name: str) -> DType:
    return as_dtype(name)
