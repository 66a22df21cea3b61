"""Copies between the host and the device. NumPy is imported here when first needed, so that our import is quick.

The native module calls `operand` and `index` for all that is neither an array nor one of Python's numbers.
"""

from __future__ import annotations

import operator
import reprlib
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from . import _native
from ._dtypes import BY_NAME, DType
from ._errors import Foreign, Unsupported
from ._native import Array, views
from ._rules import rules

if TYPE_CHECKING:
    from numpy.typing import NDArray


_MOST_AXES = 32


def _holds_arrays(level: Sequence[Any]) -> bool:
    """Whether nested lists hold an `Array`, whose values then stay on the GPU and keep their gradient."""
    for _ in range(_MOST_AXES):
        kinds = set(map(type, level))
        if Array in kinds or kinds.isdisjoint((list, tuple)):
            return Array in kinds
        level = [each for row in level if type(row) in (list, tuple) for each in row]
    return False


def _refusal(data: object, host: NDArray[Any]) -> Exception:
    is_objects = host.dtype == object
    if is_objects and any(type(element) is int and element.bit_length() > 63 for element in host.flat):
        return OverflowError("asarray: an int does not fit any int dtype")
    what = f"a {type(data).__name__}" if is_objects and host.ndim == 0 else f"the dtype {host.dtype}"
    return Unsupported(f"asarray: {what} cannot go to the GPU, which has only bools, ints, floats and complex numbers")


def is_foreign(given: object) -> bool:
    """Whether its type has a say in what NumPy's functions make of it."""
    import numpy as np

    kind = type(given)
    return kind not in (Array, np.ndarray, np.memmap) and hasattr(kind, "__array_ufunc__")


def operand(given: Any, assigned_to: DType | None) -> Array | tuple[complex, DType]:
    """An array, or one of NumPy's scalars as a number and its dtype. An assignment takes the bare values of anything."""
    import numpy as np

    # A NaN takes a buffer, which keeps its bits.
    if isinstance(given, np.generic) and (own := BY_NAME.get(type(given).__name__)):
        if given == given or (assigned_to is not None and assigned_to.kind in "iu"):  # noqa: PLR0124
            return given.item(), own
    elif assigned_to is None and is_foreign(given):
        kind = type(given).__name__
        raise Foreign(f"a {kind} means more than its values, so it is no operand here; `asarray` takes those alone")
    return upload(given, assigned_to)


def index(part: Any) -> int | Array | tuple[Array, int, int]:
    """An int, an array, or an array of ints with its least and its greatest."""
    import numpy as np

    if isinstance(part, (list, tuple)) and _holds_arrays(part):
        return upload(part, None)
    if hasattr(part, "__index__") and not isinstance(part, (bool, np.bool_, np.ndarray)) and np.ndim(part) == 0:
        return operator.index(part)
    host = np.asarray(part)
    if host.size == 0 and not isinstance(part, np.ndarray):
        host = host.astype(np.int64)
    if host.dtype.kind not in "biu":
        given = f"an array of {host.dtype}" if getattr(part, "ndim", 0) else reprlib.repr(part)
        raise IndexError(f"an index is an int, a slice, `...`, `None` or an array of ints or bools, not {given}")
    if host.dtype.kind == "b":
        return upload(host, None)
    return upload(host, None), int(host.min(initial=0)), int(host.max(initial=0))


def upload(data: object, dtype: DType | None) -> Array:
    """An array of anything that NumPy can make one of."""
    import numpy as np

    if isinstance(data, (list, tuple)) and _holds_arrays(data):
        rows = [_row(each, dtype) for each in data]
        return rules.stack(rows, 0, dtype, "unsafe")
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
    # An array that is dense in some order of its axes goes up as it lies.
    order = sorted(range(host.ndim), key=lambda axis: -host.strides[axis])
    if host.flags.c_contiguous or not host.transpose(order).flags.c_contiguous:
        order = list(range(host.ndim))
    dense = np.asarray(host.transpose(order), host.dtype if host.dtype.isnative else found.dtype, order="C")
    array = _native.upload(dense.reshape(-1).view(np.uint8), host.shape, found, order)
    return array if dtype in (None, found) else views.converted(array, dtype, "K", "unsafe")


def _row(given: Any, dtype: DType | None) -> Any:
    if type(given) is Array or (dtype is None and isinstance(given, (int, float, complex))):
        return given
    return upload(given, None) if dtype is None else _native.element("asarray", given, dtype)


def download(x: Array, op: str = "asarray") -> NDArray[Any]:
    """A copy on the host, which lies in column-major order if `x` does."""
    import numpy as np

    if not x._is_row_major and x._is_column_major:
        return download(views.transposed(x), op).T
    return np.asarray(_native.download(x, op)).view(x.dtype.dtype).reshape(x.shape)
