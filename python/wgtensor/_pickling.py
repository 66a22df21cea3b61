"""What pickles call. They are stored, so this module's name, its functions and their old arguments never change."""

import copyreg
import operator
from typing import Any

from . import _host, _native
from ._dtypes import DType, as_dtype
from ._native import Array
from .random._state import Philox

FORMAT = 1
PHILOX_FORMAT = 1


def reduce_array(x: Array) -> tuple[Any, ...]:
    """The format's number, the dtype's name, the shape, and the elements as row-major little-endian bytes."""
    if x._is_scalar:
        return operator.getitem, (x[...], ())
    if x._is_column_major and not x._is_row_major:
        return getattr, (x.T, "T")
    return restore_array, (FORMAT, x.dtype.name, x.shape, _host.download(x).tobytes())


def restore_array(version: int, *fields: Any) -> Array:
    import numpy as np

    if version != FORMAT:
        raise ValueError(f"this pickle holds an array in format {version}, which needs a later release of wgtensor")
    name, shape, data = fields
    return _native.upload(np.frombuffer(data, np.uint8), shape, restore_dtype(name), range(len(shape)))


def restore_dtype(name: str) -> DType:
    return as_dtype(name)


def reduce_philox(stream: Philox) -> tuple[Any, ...]:
    """The format's number, the key, and how many blocks have been drawn and generators spawned."""
    return restore_philox, (PHILOX_FORMAT, *stream._rng.state())


def restore_philox(version: int, *fields: int) -> Philox:
    if version != PHILOX_FORMAT:
        raise ValueError(f"this pickle holds a generator in format {version}, which needs a later release of wgtensor")
    return Philox(_native.Rng(*fields))


copyreg.pickle(Philox, reduce_philox)
