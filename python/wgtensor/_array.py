"""The array: a name for a tensor, which assignment binds to another."""

from __future__ import annotations

import operator
import sys
from collections.abc import Callable, Iterator, Sequence
from types import ModuleType
from typing import TYPE_CHECKING, Any, TypeAlias

from . import _host, _indexing
from ._arguments import Ints
from ._device import DEVICE, Device, check_device
from ._dtypes import BY_CODE, SCALAR_KINDS, DType, DTypeLike, as_dtype
from ._native import Tensor
from ._operands import binary, cast, unary

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

ArrayLike: TypeAlias = "Array | complex | NDArray[Any] | np.generic | Sequence[Any]"
_Operator: TypeAlias = "Callable[[Array, ArrayLike], Array]"

API_VERSIONS = ("2021.12", "2022.12", "2023.12", "2024.12", "2025.12")
_DLPACK_HOST = (1, 0)
# NumPy's "same_kind" lets a dtype become any whose kind is no earlier here.
KINDS_IN_ORDER = "buifc"


def _is_foreign(other: object) -> bool:
    """Whether an operator should leave `other` to its own methods."""
    return not (isinstance(other, (int, float, complex, list, tuple, range)) or hasattr(other, "__array__"))


def _forward(op: str) -> _Operator:
    def method(self: Array, other: ArrayLike, /) -> Array:
        if type(other) is not Array and type(other) not in SCALAR_KINDS and _is_foreign(other):
            return NotImplemented  # type: ignore[no-any-return]
        return Array(binary(op, self, other))

    return method


def _reflected(op: str) -> _Operator:
    def method(self: Array, other: ArrayLike, /) -> Array:
        if type(other) not in SCALAR_KINDS and _is_foreign(other):
            return NotImplemented  # type: ignore[no-any-return]
        return Array(binary(op, other, self))

    return method


def _in_place(op: str) -> _Operator:
    def method(self: Array, other: ArrayLike, /) -> Array:
        if type(other) is not Array and _is_foreign(other):
            return NotImplemented  # type: ignore[no-any-return]
        return self._become(op, binary(op, self, other))

    return method


def _refuse_out(out: None) -> None:
    # NumPy's functions, given one of our arrays, call its method of the same name with `out=None`.
    if out is not None:
        raise TypeError("`out` is not supported; write `out[...] = result`")


class Array:
    """An array on the GPU. Make one with `asarray`, `zeros` and the like.

    Ops are lazy: they run when values are read, or on `eval`. Assignment changes this array alone, never one that it
    was sliced from.
    """

    __module__ = "wgtensor"
    __slots__ = ("__weakref__", "_tensor")
    # So that `numpy_array + array` comes to `__radd__`.
    __array_priority__ = 100

    def __init__(self, tensor: Tensor, /) -> None:
        if type(tensor) is not Tensor:
            raise TypeError("an Array is made by `asarray`, `zeros` and the like")
        self._tensor = tensor

    @property
    def dtype(self) -> DType:
        """The type of the elements."""
        return BY_CODE[self._tensor.code]

    @property
    def shape(self) -> tuple[int, ...]:
        """The length of each axis."""
        return self._tensor.shape

    @property
    def ndim(self) -> int:
        """The number of axes."""
        return self._tensor.rank

    @property
    def size(self) -> int:
        """The number of elements."""
        return self._tensor.size

    @property
    def itemsize(self) -> int:
        """The bytes of one element."""
        return self.dtype.itemsize

    @property
    def nbytes(self) -> int:
        """The bytes of all elements, were they stored."""
        return self.size * self.itemsize

    @property
    def device(self) -> Device:
        """The GPU."""
        return DEVICE

    @property
    def T(self) -> Array:
        """The array with its axes in reverse order."""
        return _manipulation.transpose(self)

    @property
    def mT(self) -> Array:
        """The array with its last two axes swapped."""
        return _manipulation.matrix_transpose(self)

    @property
    def real(self) -> Array:
        """The real part."""
        return _elementwise.real(self)

    @property
    def imag(self) -> Array:
        """The imaginary part."""
        return _elementwise.imag(self)

    def __array_namespace__(self, /, *, api_version: str | None = None) -> ModuleType:
        if api_version is not None and api_version not in API_VERSIONS:
            raise ValueError(f"version {api_version!r} of the array API is not one of {', '.join(API_VERSIONS)}")
        return sys.modules["wgtensor"]

    def to_device(self, device: Device, /, *, stream: None = None) -> Array:
        """The array itself, since there is one device. `numpy.asarray` brings it to the host."""
        check_device(device)
        if stream is not None:
            raise ValueError("to_device: there are no streams")
        return self

    __add__, __radd__, __iadd__ = _forward("add"), _reflected("add"), _in_place("add")
    __sub__, __rsub__, __isub__ = _forward("sub"), _reflected("sub"), _in_place("sub")
    __mul__, __rmul__, __imul__ = _forward("mul"), _reflected("mul"), _in_place("mul")
    __truediv__, __rtruediv__, __itruediv__ = _forward("div"), _reflected("div"), _in_place("div")
    __floordiv__, __rfloordiv__ = _forward("floor_divide"), _reflected("floor_divide")
    __ifloordiv__ = _in_place("floor_divide")
    __mod__, __rmod__, __imod__ = _forward("remainder"), _reflected("remainder"), _in_place("remainder")
    __pow__, __rpow__, __ipow__ = _forward("pow"), _reflected("pow"), _in_place("pow")
    __and__, __rand__, __iand__ = _forward("bitwise_and"), _reflected("bitwise_and"), _in_place("bitwise_and")
    __or__, __ror__, __ior__ = _forward("bitwise_or"), _reflected("bitwise_or"), _in_place("bitwise_or")
    __xor__, __rxor__, __ixor__ = _forward("bitwise_xor"), _reflected("bitwise_xor"), _in_place("bitwise_xor")
    __lshift__, __rlshift__, __ilshift__ = _forward("shift_left"), _reflected("shift_left"), _in_place("shift_left")
    __rshift__, __rrshift__, __irshift__ = _forward("shift_right"), _reflected("shift_right"), _in_place("shift_right")
    __lt__, __le__, __gt__, __ge__ = _forward("lt"), _forward("le"), _forward("gt"), _forward("ge")
    __hash__ = None  # type: ignore[assignment]

    def __eq__(self, other: Any, /) -> Array:  # type: ignore[override]
        return NotImplemented if _is_foreign(other) else Array(binary("eq", self, other))

    def __ne__(self, other: Any, /) -> Array:  # type: ignore[override]
        return NotImplemented if _is_foreign(other) else Array(binary("ne", self, other))

    def __matmul__(self, other: ArrayLike, /) -> Array:
        return NotImplemented if _is_foreign(other) else _reductions.matmul(self, other)

    def __rmatmul__(self, other: ArrayLike, /) -> Array:
        return NotImplemented if _is_foreign(other) else _reductions.matmul(other, self)

    def __imatmul__(self, other: ArrayLike, /) -> Array:  # noqa: PYI034
        return NotImplemented if _is_foreign(other) else self._become("matmul", (self @ other)._tensor)

    def __divmod__(self, other: ArrayLike, /) -> tuple[Array, Array]:
        return self // other, self % other

    def __rdivmod__(self, other: ArrayLike, /) -> tuple[Array, Array]:
        return self.__rfloordiv__(other), self.__rmod__(other)

    def __neg__(self, /) -> Array:
        return Array(unary("neg", self))

    def __pos__(self, /) -> Array:
        return _elementwise.positive(self)

    def __abs__(self, /) -> Array:
        return Array(unary("abs", self))

    def __invert__(self, /) -> Array:
        return Array(unary("bitwise_not", self))

    def _become(self, op: str, result: Tensor) -> Array:
        dtype, found = self.dtype, BY_CODE[result.code]
        if found is not dtype and KINDS_IN_ORDER.index(found.kind) > KINDS_IN_ORDER.index(dtype.kind):
            raise TypeError(f"{op}: a result of {found} cannot be stored in an array of {dtype}")
        if result.shape != self._tensor.shape:
            raise ValueError(f"{op}: a result of shape {result.shape} cannot be stored in shape {self.shape}")
        self._tensor = cast(result, dtype)
        return self

    def __getitem__(self, key: Any, /) -> Array:
        return Array(_indexing.read(self._tensor, key))

    def __setitem__(self, key: Any, value: ArrayLike, /) -> None:
        # This lets go of the old tensor, so the update happens in its buffer unless another array needs that.
        self._tensor = _indexing.written(self._tensor, key, value)

    def __len__(self) -> int:
        if self.ndim == 0:
            raise TypeError("an array of shape () has no length")
        return self.shape[0]

    def __iter__(self) -> Iterator[Array]:
        return (self[at] for at in range(len(self)))

    def __contains__(self, value: ArrayLike, /) -> bool:
        return not _is_foreign(value) and bool((self == value).any())

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("an array on the GPU reaches NumPy only as a copy")
        host = _host.download(self._tensor)
        return host if dtype is None else host.astype(dtype, copy=False)

    def __dlpack__(
        self,
        /,
        *,
        stream: Any = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        host = self.__array__()
        if copy is False and max_version is not None and max_version[0] >= 1:
            # A consumer that asks for shared memory must not count on its writes. DLPack 0 cannot tell it so.
            host.flags.writeable = False
        return host.__dlpack__(stream=stream, max_version=max_version, dl_device=dl_device)

    def __dlpack_device__(self, /) -> tuple[int, int]:
        # DLPack asks where the exported data will lie.
        return _DLPACK_HOST

    def tolist(self) -> Any:
        """The elements as nested lists of Python scalars."""
        return self.__array__().tolist()

    def tobytes(self) -> bytes:
        """The elements in row-major order."""
        return self.__array__().tobytes()

    def item(self, *index: int) -> Any:
        """An element as a Python scalar: the only one, that at a flat index, or that at an index for each axis."""
        if index:
            return (self.ravel() if len(index) == 1 else self)[index].item()
        if self.size != 1:
            raise ValueError(f"an array of shape {self.shape} has {self.size} elements, not one")
        return self.__array__().item()

    def _scalar(self) -> Any:
        if self.ndim != 0:
            raise TypeError(f"only an array of shape () is a scalar, not one of shape {self.shape}")
        return self.item()

    def __bool__(self, /) -> bool:
        if self.size != 1:
            raise ValueError(f"the truth of an array of shape {self.shape} is ambiguous; use `any` or `all`")
        return bool(self.item())

    def __int__(self, /) -> int:
        return int(self._scalar())

    def __float__(self, /) -> float:
        return float(self._scalar())

    def __complex__(self, /) -> complex:
        return complex(self._scalar())

    def __round__(self, ndigits: int | None = None, /) -> Any:
        return round(self._scalar(), ndigits)

    def __index__(self, /) -> int:
        if self.dtype.kind not in "iu":
            raise TypeError(f"only an array of ints is an index, not one of {self.dtype}")
        return operator.index(self._scalar())

    def __str__(self) -> str:
        return self._tensor.text()

    def __repr__(self) -> str:
        values = "\n      ".join(str(self).split("\n")).replace("      \n", "\n")
        shape = f", shape={self.shape}" if self.size == 0 else ""
        return f"Array({values}{shape}, dtype={self.dtype})"

    def __format__(self, spec: str, /) -> str:
        return format(self._scalar(), spec) if spec else str(self)

    def __reduce__(self) -> tuple[Any, ...]:
        return _pickling.reduce_array(self)

    def __copy__(self) -> Array:
        return self.copy()

    def __deepcopy__(self, memo: object, /) -> Array:
        return self.copy()

    def copy(self) -> Array:
        """An array that later assignments to this one leave alone. It costs nothing until then."""
        return Array(self._tensor)

    def reshape(self, shape: Ints, /, *sizes: int, order: str = "C") -> Array:
        """As `wgtensor.reshape`. The sizes may also be separate arguments."""
        if order != "C":
            raise ValueError(f"reshape: the only order is 'C', not {order!r}")
        return _manipulation.reshape(self, (shape, *sizes) if sizes else shape)  # type: ignore[arg-type]

    def transpose(self, axes: Ints | None = None, /, *further: int) -> Array:
        """As `wgtensor.transpose`. The axes may also be separate arguments."""
        return _manipulation.transpose(self, (axes, *further) if further else axes)  # type: ignore[arg-type]

    def sum(
        self, axis: Ints | None = None, dtype: DTypeLike | None = None, out: None = None, keepdims: bool = False
    ) -> Array:
        """As `wgtensor.sum`."""
        _refuse_out(out)
        return _reductions.sum(self, axis, dtype=dtype, keepdims=keepdims)

    def prod(
        self, axis: Ints | None = None, dtype: DTypeLike | None = None, out: None = None, keepdims: bool = False
    ) -> Array:
        """As `wgtensor.prod`."""
        _refuse_out(out)
        return _reductions.prod(self, axis, dtype=dtype, keepdims=keepdims)

    def mean(
        self, axis: Ints | None = None, dtype: DTypeLike | None = None, out: None = None, keepdims: bool = False
    ) -> Array:
        """As `wgtensor.mean`."""
        _refuse_out(out)
        return _reductions.mean(self, axis, dtype=dtype, keepdims=keepdims)

    def max(self, axis: Ints | None = None, out: None = None, keepdims: bool = False) -> Array:
        """As `wgtensor.max`."""
        _refuse_out(out)
        return _reductions.max(self, axis, keepdims=keepdims)

    def min(self, axis: Ints | None = None, out: None = None, keepdims: bool = False) -> Array:
        """As `wgtensor.min`."""
        _refuse_out(out)
        return _reductions.min(self, axis, keepdims=keepdims)

    def all(self, axis: Ints | None = None, out: None = None, keepdims: bool = False) -> Array:
        """As `wgtensor.all`."""
        _refuse_out(out)
        return _reductions.all(self, axis, keepdims=keepdims)

    def any(self, axis: Ints | None = None, out: None = None, keepdims: bool = False) -> Array:
        """As `wgtensor.any`."""
        _refuse_out(out)
        return _reductions.any(self, axis, keepdims=keepdims)

    def argmax(self, axis: int | None = None, out: None = None, keepdims: bool = False) -> Array:
        """As `wgtensor.argmax`."""
        _refuse_out(out)
        return _reductions.argmax(self, axis, keepdims=keepdims)

    def argmin(self, axis: int | None = None, out: None = None, keepdims: bool = False) -> Array:
        """As `wgtensor.argmin`."""
        _refuse_out(out)
        return _reductions.argmin(self, axis, keepdims=keepdims)

    def var(
        self,
        axis: Ints | None = None,
        dtype: DTypeLike | None = None,
        out: None = None,
        ddof: float = 0,
        keepdims: bool = False,
    ) -> Array:
        """As `wgtensor.var`."""
        _refuse_out(out)
        return _reductions.var(self, axis, dtype=dtype, ddof=ddof, keepdims=keepdims)

    def std(
        self,
        axis: Ints | None = None,
        dtype: DTypeLike | None = None,
        out: None = None,
        ddof: float = 0,
        keepdims: bool = False,
    ) -> Array:
        """As `wgtensor.std`."""
        _refuse_out(out)
        return _reductions.std(self, axis, dtype=dtype, ddof=ddof, keepdims=keepdims)

    def cumsum(self, axis: int | None = None, dtype: DTypeLike | None = None, out: None = None) -> Array:
        """As `wgtensor.cumsum`."""
        _refuse_out(out)
        return _reductions.cumsum(self, axis, dtype)

    def cumprod(self, axis: int | None = None, dtype: DTypeLike | None = None, out: None = None) -> Array:
        """As `wgtensor.cumprod`."""
        _refuse_out(out)
        return _reductions.cumprod(self, axis, dtype)

    def clip(self, min: ArrayLike | None = None, max: ArrayLike | None = None, out: None = None) -> Array:
        """As `wgtensor.clip`."""
        _refuse_out(out)
        return _elementwise.clip(self, min, max)

    def round(self) -> Array:
        """As `wgtensor.round`."""
        return _elementwise.round(self)

    def conj(self) -> Array:
        """As `wgtensor.conj`."""
        return _elementwise.conj(self)

    conjugate = conj

    def fill(self, value: ArrayLike, /) -> None:
        """Assigns `value` to every element."""
        self[...] = value

    def astype(self, dtype: DTypeLike, *, copy: bool = True) -> Array:
        """As `wgtensor.astype`."""
        return _creation.astype(self, dtype, copy=copy)

    def view(self, dtype: DTypeLike) -> Array:
        """The same bits as another dtype of the same size."""
        return Array(self._tensor.bitcast(as_dtype(dtype)._code))

    def ravel(self) -> Array:
        """As `wgtensor.ravel`."""
        return _manipulation.ravel(self)

    def flatten(self) -> Array:
        """As `wgtensor.ravel`."""
        return _manipulation.ravel(self)

    def squeeze(self, axis: Ints | None = None) -> Array:
        """As `wgtensor.squeeze`."""
        return _manipulation.squeeze(self, axis)

    def swapaxes(self, axis1: int, axis2: int) -> Array:
        """As `wgtensor.swapaxes`."""
        return _manipulation.swapaxes(self, axis1, axis2)

    def repeat(self, repeats: ArrayLike, axis: int | None = None) -> Array:
        """As `wgtensor.repeat`."""
        return _manipulation.repeat(self, repeats, axis)

    def take(self, indices: ArrayLike, axis: int | None = None) -> Array:
        """As `wgtensor.take`."""
        return _manipulation.take(self, indices, axis)

    def diagonal(self, offset: int = 0, axis1: int = 0, axis2: int = 1) -> Array:
        """As `wgtensor.diagonal`."""
        return _manipulation.diagonal(self, offset, axis1, axis2)

    def trace(
        self, offset: int = 0, axis1: int = 0, axis2: int = 1, dtype: DTypeLike | None = None, out: None = None
    ) -> Array:
        """As `wgtensor.trace`."""
        _refuse_out(out)
        return _products.trace(self, offset, axis1, axis2, dtype)

    def dot(self, other: ArrayLike, /) -> Array:
        """As `wgtensor.dot`."""
        return _products.dot(self, other)

    def sort(self, axis: int = -1) -> None:
        """Sorts this array, as `wgtensor.sort` does a copy."""
        self._tensor = _sorting.sort(self, axis)._tensor

    def argsort(self, axis: int | None = -1) -> Array:
        """As `wgtensor.argsort`."""
        return _sorting.argsort(self, axis)

    def nonzero(self) -> tuple[Array, ...]:
        """As `wgtensor.nonzero`."""
        return _sorting.nonzero(self)


# The methods call these modules, which in turn need the class.
from . import _creation, _elementwise, _manipulation, _pickling, _products, _reductions, _sorting
