"""How `Array` meets Python and other libraries: conversions, text, copies, pickles and NumPy's dispatch."""

from __future__ import annotations

import math
import operator
import sys
from collections.abc import Callable, Collection, Iterator
from types import ModuleType
from typing import TYPE_CHECKING, Any

from . import _dispatch, _dlpack, _pickling
from ._host import download
from ._native import Array, views
from ._printing import as_printed

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_API_VERSIONS = ("2021.12", "2022.12", "2023.12", "2024.12", "2025.12")
_DLPACK_HOST = (1, 0)


def _check_constant(x: Array, wanted: str) -> None:
    """Refuses a conversion that libraries make unasked, and that would lose a gradient."""
    if x._is_traced:
        raise TypeError(
            f"an array that is being differentiated cannot become {wanted}, which has no gradient; "
            "use `stop_gradient` first, or `item` for a number"
        )


def _number(x: Array, op: str = "item") -> Any:
    if x.ndim != 0:
        raise TypeError(f"only an array of shape () is a scalar, not one of shape {x.shape}")
    return download(x, op).item()


class Protocols:
    """A part of `Array`, which is the type of every `self` here."""

    def __array_namespace__(self, /, *, api_version: str | None = None) -> ModuleType:
        if api_version is not None and api_version not in _API_VERSIONS:
            raise ValueError(f"version {api_version!r} of the array API is not one of {', '.join(_API_VERSIONS)}")
        return sys.modules["wgtensor"]

    def __array__(self: Any, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        _check_constant(self, "a NumPy array")
        if copy is False:
            raise ValueError("an array on the GPU cannot become one of NumPy's without a copy")
        host = download(self)
        if dtype is not None and host.dtype != dtype:
            return host.astype(dtype)
        # A caller that asked for no copy must not count on its writes.
        host.flags.writeable = bool(copy) or self._is_scalar
        return host

    def to_numpy(self: Any, dtype: Any = None, **_: object) -> NDArray[Any]:
        """A copy on the host, as `numpy.array` makes. matplotlib and pandas ask for it by this name."""
        return Protocols.__array__(self, dtype, copy=True)

    # pandas takes masks and values only from types that it knows. These mark one that `to_numpy` unwraps.
    _typ = "npy_extension"
    _hasna = False

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, /, *inputs: Any, **keywords: Any) -> Any:
        return _dispatch.array_ufunc(ufunc, method, inputs, keywords)

    def __array_function__(
        self, func: Callable[..., Any], types: Collection[type], args: tuple[Any, ...], kwargs: dict[str, Any]
    ) -> Any:
        return _dispatch.array_function(func, types, args, kwargs)

    def __dlpack__(
        self: Any,
        /,
        *,
        stream: Any = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        _check_constant(self, "a DLPack capsule")
        host = download(self)
        if copy is False and max_version is not None and max_version[0] >= 1:
            # A consumer that asks for shared memory must not count on its writes. DLPack 0 cannot tell it so.
            host.flags.writeable = False
        return _dlpack.to_capsule(host, stream=stream, max_version=max_version, dl_device=dl_device)

    def __dlpack_device__(self, /) -> tuple[int, int]:
        # DLPack asks where the exported data will lie.
        return _DLPACK_HOST

    def __iter__(self: Any) -> Iterator[Array]:
        return map(self.__getitem__, range(len(self)))

    def __bool__(self: Any, /) -> bool:
        if self.size != 1:
            raise ValueError(f"the truth of an array of shape {self.shape} is ambiguous; use `any` or `all`")
        return bool(download(self, "bool").item())

    def __int__(self: Any, /) -> int:
        return int(_number(self, "int"))

    def __float__(self: Any, /) -> float:
        _check_constant(self, "a float")
        return float(_number(self, "float"))

    def __complex__(self: Any, /) -> complex:
        _check_constant(self, "a complex number")
        return complex(_number(self, "complex"))

    def __index__(self: Any, /) -> int:
        if self.dtype.kind not in "iu":
            raise TypeError(f"only an array of ints is an index, not one of {self.dtype}")
        return operator.index(_number(self, "index"))

    def __round__(self: Any, ndigits: int | None = None, /) -> Any:
        return round(_number(self)) if ndigits is None or self.ndim else self.round(ndigits)

    def __floor__(self: Any, /) -> Any:
        return math.floor(_number(self))

    def __ceil__(self: Any, /) -> Any:
        return math.ceil(_number(self))

    def __trunc__(self: Any, /) -> Any:
        return math.trunc(_number(self))

    def __str__(self: Any) -> str:
        return repr(self) if self._is_placeholder else str(as_printed(self))

    def __repr__(self: Any) -> str:
        if self._is_placeholder:
            return f"<mapped array of shape {self.shape} and dtype {self.dtype}>"
        return repr(as_printed(self))

    def __format__(self: Any, spec: str, /) -> str:
        if spec and self.ndim:
            raise TypeError(f"the format {spec!r} is for one number, not for an array of shape {self.shape}")
        if spec:
            return format(self.item(), spec)
        return repr(self) if self._is_placeholder else format(as_printed(self))

    def __reduce__(self: Any) -> tuple[Any, ...]:
        return _pickling.reduce_array(self)

    def __copy__(self: Any) -> Array:
        return views.converted(self, None, "K", "no")

    def __deepcopy__(self: Any, memo: object, /) -> Array:
        return views.converted(self, None, "K", "no")
