"""DLPack in every dtype. Those that NumPy lacks pass through it as unsigned ints of their size."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from . import _native
from ._dtypes import DType, bfloat16, float8_e4m3fn, float8_e4m3fnuz, float8_e5m2

if TYPE_CHECKING:
    from numpy.typing import NDArray

# These are values of `DLDataTypeCode`.
_UINT = 1
_CODES = {"bfloat16": 4, "float8_e4m3fn": 10, "float8_e4m3fnuz": 11, "float8_e5m2": 12}
_DTYPES = {
    (_CODES[dtype.name], 8 * dtype.itemsize): dtype for dtype in (bfloat16, float8_e4m3fn, float8_e4m3fnuz, float8_e5m2)
}


class _Relabelling:
    """A producer whose capsules NumPy can take. `dtype` is set if their elements are not the uints that they seem."""

    def __init__(self, producer: Any) -> None:
        self._producer = producer
        self.dtype: DType | None = None

    def __dlpack__(self, /, **options: Any) -> Any:
        capsule = self._producer.__dlpack__(**options)
        self.dtype = _DTYPES.get(_native.dlpack_dtype(capsule))
        if self.dtype is not None:
            _native.set_dlpack_code(capsule, _UINT)
        return capsule


def to_numpy(producer: Any) -> NDArray[Any]:
    import numpy as np

    if isinstance(producer, np.ndarray):
        return producer
    source: Any = _Relabelling(producer)
    is_on_host = producer.__dlpack_device__()[0] == 1
    host = np.from_dlpack(source, device=None if is_on_host else "cpu")
    return host if source.dtype is None else host.view(source.dtype.dtype)


def to_capsule(host: NDArray[Any], **options: Any) -> Any:
    code = _CODES.get(host.dtype.name)
    if code is None:
        return host.__dlpack__(**options)
    capsule = host.view(f"u{host.itemsize}").__dlpack__(**options)
    _native.set_dlpack_code(capsule, code)
    return capsule
