"""The array: a name for a tensor, which assignment binds to another."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator, Sequence
from types import ModuleType
from typing import TYPE_CHECKING, Any, TypeAlias, final

import wgtensor

from . import _dlpack, _host, _indexing
from ._device import DEVICE, Device, check_device
from ._dtypes import BY_CODE, SCALAR_KINDS, DType, DTypeLike, as_dtype, bool_, is_same_kind_cast, uint8
from ._methods import ArrayMethods
from ._native import Tensor
from ._operands import binary, cast, unary

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

ArrayLike: TypeAlias = "Array | complex | NDArray[Any] | np.generic | Sequence[Any]"
_Operator: TypeAlias = "Callable[[Array, ArrayLike], Array]"

_API_VERSIONS = ("2021.12", "2022.12", "2023.12", "2024.12", "2025.12")
_DLPACK_HOST = (1, 0)
# What NumPy calls for an operator that has its array or scalar on the left.
_OPERATOR_UFUNCS = frozenset(
    "add subtract multiply divide floor_divide remainder power matmul bitwise_and bitwise_or bitwise_xor left_shift "
    "right_shift equal not_equal less less_equal greater greater_equal".split()
)


def _is_foreign(other: object) -> bool:
    """Whether an operator should leave `other` to its own methods."""
    return not (isinstance(other, (int, float, complex, list, tuple, range)) or hasattr(other, "__array__"))


def _forward(op: str) -> _Operator:
    def method(self: Array, other: ArrayLike, /) -> Array:
        if type(other) is not Array and type(other) not in SCALAR_KINDS and _is_foreign(other):
            return NotImplemented  # type: ignore[no-any-return]
        return Array(binary(op, self, other))

    return method


def _operators(op: str, sign: str) -> tuple[_Operator, _Operator, _Operator]:
    """The methods for `array + other`, `other + array` and `array += other`."""

    def reflected(self: Array, other: ArrayLike, /) -> Array:
        if type(other) not in SCALAR_KINDS and _is_foreign(other):
            return NotImplemented  # type: ignore[no-any-return]
        return Array(binary(op, other, self))

    def in_place(self: Array, other: ArrayLike, /) -> Array:
        if type(other) is not Array and _is_foreign(other):
            return NotImplemented  # type: ignore[no-any-return]
        return self._become(sign, binary(op, self, other))

    return _forward(op), reflected, in_place


@final
class Array(ArrayMethods):
    """An array on the GPU. Make one with `asarray`, `zeros` and the like.

    Ops are lazy: they run when values are read, or on `eval`. Assignment changes this array alone, never one that it
    was sliced from.
    """

    __slots__ = ("__weakref__", "_tensor")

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
        return wgtensor.transpose(self)

    @property
    def mT(self) -> Array:
        """The array with its last two axes swapped."""
        return wgtensor.matrix_transpose(self)

    @property
    def real(self) -> Array:
        """The real part."""
        return wgtensor.real(self)

    @property
    def imag(self) -> Array:
        """The imaginary part."""
        return wgtensor.imag(self)

    def __array_namespace__(self, /, *, api_version: str | None = None) -> ModuleType:
        if api_version is not None and api_version not in _API_VERSIONS:
            raise ValueError(f"version {api_version!r} of the array API is not one of {', '.join(_API_VERSIONS)}")
        return wgtensor

    def to_device(self, device: Device, /, *, stream: None = None) -> Array:
        """The array itself, since there is one device. `numpy.asarray` brings it to the host."""
        check_device(device)
        if stream is not None:
            raise ValueError("to_device: there are no streams")
        return self

    __add__, __radd__, __iadd__ = _operators("add", "+=")
    __sub__, __rsub__, __isub__ = _operators("sub", "-=")
    __mul__, __rmul__, __imul__ = _operators("mul", "*=")
    __truediv__, __rtruediv__, __itruediv__ = _operators("div", "/=")
    __floordiv__, __rfloordiv__, __ifloordiv__ = _operators("floor_div", "//=")
    __mod__, __rmod__, __imod__ = _operators("remainder", "%=")
    __pow__, __rpow__, __ipow__ = _operators("pow", "**=")
    __and__, __rand__, __iand__ = _operators("bitwise_and", "&=")
    __or__, __ror__, __ior__ = _operators("bitwise_or", "|=")
    __xor__, __rxor__, __ixor__ = _operators("bitwise_xor", "^=")
    __lshift__, __rlshift__, __ilshift__ = _operators("shift_left", "<<=")
    __rshift__, __rrshift__, __irshift__ = _operators("shift_right", ">>=")
    __lt__, __le__, __gt__, __ge__ = _forward("lt"), _forward("le"), _forward("gt"), _forward("ge")
    __eq__: Callable[[Array, Any], Array] = _forward("eq")  # type: ignore[assignment]
    __ne__: Callable[[Array, Any], Array] = _forward("ne")  # type: ignore[assignment]
    __hash__ = None  # type: ignore[assignment]

    def __matmul__(self, other: ArrayLike, /) -> Array:
        return NotImplemented if _is_foreign(other) else wgtensor.matmul(self, other)

    def __rmatmul__(self, other: ArrayLike, /) -> Array:
        return NotImplemented if _is_foreign(other) else wgtensor.matmul(other, self)

    def __imatmul__(self, other: ArrayLike, /) -> Array:  # noqa: PYI034
        return NotImplemented if _is_foreign(other) else self._become("@=", (self @ other)._tensor)

    def __divmod__(self, other: ArrayLike, /) -> tuple[Array, Array]:
        return self // other, self % other

    def __rdivmod__(self, other: ArrayLike, /) -> tuple[Array, Array]:
        return self.__rfloordiv__(other), self.__rmod__(other)

    def __neg__(self, /) -> Array:
        return Array(unary("neg", self))

    def __pos__(self, /) -> Array:
        return wgtensor.positive(self)

    def __abs__(self, /) -> Array:
        return Array(unary("abs", self))

    def __invert__(self, /) -> Array:
        return Array(unary("bitwise_not", self))

    def _become(self, sign: str, result: Tensor) -> Array:
        dtype, found = self.dtype, BY_CODE[result.code]
        if found is not dtype and not is_same_kind_cast(found, dtype):
            raise TypeError(f"the result of `{sign}` is {found}, which cannot be stored in an array of {dtype}")
        if result.shape != self._tensor.shape:
            raise ValueError(f"the result of `{sign}` has shape {result.shape}, which cannot be stored in {self.shape}")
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

    def _check_constant(self, wanted: str) -> None:
        """Refuses a conversion that libraries make unasked, and that would lose a gradient."""
        if self._tensor.is_traced:
            raise TypeError(
                f"an array that is being differentiated cannot become {wanted}, which has no gradient; "
                "take it as a constant with `stop_gradient`, or read it with `item` or `tolist`"
            )

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        self._check_constant("a NumPy array")
        if copy is False:
            raise ValueError("an array on the GPU reaches NumPy only as a copy")
        host = _host.download(self._tensor)
        return host if dtype is None else host.astype(dtype, copy=False)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, /, *inputs: Any, **options: Any) -> Any:
        if method == "__call__" and not options and ufunc.__name__ in _OPERATOR_UFUNCS:
            return getattr(wgtensor, ufunc.__name__)(*inputs)
        # The rest runs on the host. That includes `numpy_array += array`, which has to change NumPy's array.
        if Array in map(type, inputs[:1] if method == "at" else options.get("out", ())):
            raise TypeError(f"{ufunc.__name__}: NumPy cannot write to an array on the GPU")

        def on_host(value: Any) -> Any:
            return value.__array__() if type(value) is Array else value

        return getattr(ufunc, method)(*map(on_host, inputs), **{name: on_host(each) for name, each in options.items()})

    def __dlpack__(
        self,
        /,
        *,
        stream: Any = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        self._check_constant("a DLPack capsule")
        host = self.__array__()
        if copy is False and max_version is not None and max_version[0] >= 1:
            # A consumer that asks for shared memory must not count on its writes. DLPack 0 cannot tell it so.
            host.flags.writeable = False
        return _dlpack.to_capsule(host, stream=stream, max_version=max_version, dl_device=dl_device)

    def __dlpack_device__(self, /) -> tuple[int, int]:
        # DLPack asks where the exported data will lie.
        return _DLPACK_HOST

    def tolist(self) -> Any:
        """The elements as nested lists of Python scalars."""
        return _host.download(self._tensor).tolist()

    def tobytes(self) -> bytes:
        """The elements in row-major order."""
        return _host.download(self._tensor).tobytes()

    def item(self, *index: Any) -> Any:
        """An element as a Python scalar: the only one, that at a flat index, or that at an index for each axis."""
        index = index[0] if len(index) == 1 and isinstance(index[0], tuple) else index
        if index:
            return (self.ravel() if len(index) == 1 else self)[index].item()
        if self.size != 1:
            raise ValueError(f"an array of shape {self.shape} has {self.size} elements, not one")
        return _host.download(self._tensor).item()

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
        self._check_constant("a float")
        return float(self._scalar())

    def __complex__(self, /) -> complex:
        self._check_constant("a complex number")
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
        from ._pickling import reduce_array

        return reduce_array(self)

    def __copy__(self) -> Array:
        return self.copy()

    def __deepcopy__(self, memo: object, /) -> Array:
        return self.copy()

    def copy(self) -> Array:
        """An array that later assignments to this one leave alone. It holds its own elements alone."""
        return Array(self._tensor.unary("contiguous"))

    def fill(self, value: ArrayLike, /) -> None:
        """Assigns `value` to every element."""
        self[...] = value

    def sort(self, axis: int = -1, kind: str | None = None) -> None:
        """Sorts this array, as `wgtensor.sort` does a copy."""
        self._tensor = wgtensor.sort(self, operator.index(axis), kind)._tensor

    def view(self, dtype: DTypeLike) -> Array:
        """The same bits as another dtype of the same size."""
        wanted = as_dtype(dtype)
        if wanted.itemsize == self.itemsize and bool_ in (wanted, self.dtype):
            # To the crate, a bool has no bits.
            byte = cast(self._tensor, uint8) if self.dtype is bool_ else self._tensor.bitcast(uint8._code)
            return Array(cast(byte, bool_) if wanted is bool_ else byte.bitcast(wanted._code))
        return Array(self._tensor.bitcast(wanted._code))
