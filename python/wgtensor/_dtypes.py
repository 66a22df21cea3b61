"""The dtypes."""

from __future__ import annotations

import sys
from types import GenericAlias
from typing import TYPE_CHECKING, Any, TypeAlias, Union, final

from . import _native
from ._errors import Unsupported

if TYPE_CHECKING:
    import numpy as np

DTypeLike: TypeAlias = "DType | np.dtype[Any] | type | str"

# fmt: off
__all__ = [
    "DType", "bfloat16", "bool_", "complex64", "complex128", "float8_e4m3fn", "float8_e4m3fnuz", "float8_e5m2",
    "float16", "float32", "float64", "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64",
]
# fmt: on

_NUMPYS_ATTRIBUTES = frozenset(
    "alignment byteorder char descr fields flags hasobject isalignedstruct isbuiltin isnative metadata names ndim num "
    "shape str subdtype".split()
)


@final
class DType:
    """The type of an array's elements. It equals NumPy's dtype of the same name, and NumPy accepts it as that.

    `dtype("f4")` finds one. For what the GPU lacks, such as the other byte order, it gives NumPy's, which files take.
    """

    __slots__ = ("_code", "itemsize", "kind", "name")
    name: str
    kind: str
    itemsize: int
    _code: int

    def __new__(cls, dtype: Any, align: bool = False, copy: bool = False) -> Any:
        try:
            return as_dtype(dtype)
        except Unsupported:
            import numpy as np

            return np.dtype(dtype, align)

    def __class_getitem__(cls, parameters: Any) -> GenericAlias:
        return GenericAlias(cls, parameters)

    def __call__(self, value: Any = 0, imag: float | None = None, /) -> _native.Array:
        """A scalar of this dtype, or an array for several values."""
        if imag is not None:
            if self.kind != "c":
                raise TypeError(f"{self.name}: it takes one value")
            value = complex(value, imag)
        is_one = type(value) is _native.Array and value.dtype is self and value.ndim > 0
        return _native.views.operand(value) if is_one else _native.element(self.name, value, self)

    def __getattr__(self, name: str) -> Any:
        if name == "__name__":
            return self.name
        if name in ("real", "imag") and self.kind == "c":
            # `numpy.testing` takes whatever has a complex `dtype` for numbers, and compares its parts.
            return self.dtype if name == "real" else 0
        if name not in _NUMPYS_ATTRIBUTES:
            raise AttributeError(f"a dtype has no attribute {name!r}")
        return getattr(self.dtype, name)

    @property  # type: ignore[misc]
    def __class__(self) -> Any:
        # xarray fills and pads only where `isinstance(dtype, numpy.dtype)`, as it is for a proxy.
        return getattr(sys.modules.get("numpy"), "dtype", DType)

    @property
    def base(self) -> DType:
        """Itself, since it has no parts."""
        return self

    def newbyteorder(self, new_order: Any = "S", /) -> Any:
        """The dtype in another byte order. One that is not the host's is NumPy's, and serves only to read files."""
        return DType(self.dtype.newbyteorder(new_order))

    # It also stands where NumPy has a class of scalars: in `isinstance`, `issubclass` and annotations.
    def __instancecheck__(self, instance: Any) -> bool:
        if isinstance(instance, _native.Array):
            return instance._is_scalar and instance.dtype is self
        return isinstance(instance, self.type)

    def __subclasscheck__(self, subclass: Any) -> bool:
        return subclass is self if type(subclass) is DType else issubclass(subclass, self.type)

    def __or__(self, other: Any) -> Any:
        return Union[self, other]  # noqa: UP007

    def __ror__(self, other: Any) -> Any:
        return Union[other, self]  # noqa: UP007

    def __le__(self, other: DTypeLike) -> bool:
        return _native.can_cast(self, other, "safe")

    def __ge__(self, other: DTypeLike) -> bool:
        return _native.can_cast(other, self, "safe")

    def __lt__(self, other: DTypeLike) -> bool:
        return self != other and self <= other

    def __gt__(self, other: DTypeLike) -> bool:
        return self != other and self >= other

    @property
    def dtype(self) -> np.dtype[Any]:
        """NumPy's dtype, or that of ml_dtypes where NumPy has none."""
        import numpy as np

        if self.name.startswith(("bfloat", "float8")):
            import ml_dtypes  # noqa: F401 - importing it teaches NumPy these names

        return np.dtype(self.name)

    @property
    def type(self) -> Any:
        """NumPy's class of such scalars, which code that is written for NumPy asks for."""
        return self.dtype.type

    def __eq__(self, other: object) -> bool:
        if type(other) is DType or other is None:
            return self is other
        try:
            return self is as_dtype(other)  # type: ignore[arg-type]
        except (TypeError, ValueError):
            return False

    def __hash__(self) -> int:
        return hash(self.dtype)

    def __reduce__(self) -> tuple[Any, ...]:
        return sys.modules["wgtensor._pickling"].restore_dtype, (self.name,)

    def __repr__(self) -> str:
        return f"wgtensor.{self.name}"

    def __str__(self) -> str:
        return self.name


def _dtype(name: str, kind: str, itemsize: int) -> DType:
    dtype = object.__new__(DType)
    dtype.name, dtype.kind, dtype.itemsize = name, kind, itemsize
    dtype._code = _native.dtype_names().index(name)
    return dtype


bool_ = _dtype("bool", "b", 1)
int8 = _dtype("int8", "i", 1)
int16 = _dtype("int16", "i", 2)
int32 = _dtype("int32", "i", 4)
int64 = _dtype("int64", "i", 8)
uint8 = _dtype("uint8", "u", 1)
uint16 = _dtype("uint16", "u", 2)
uint32 = _dtype("uint32", "u", 4)
uint64 = _dtype("uint64", "u", 8)
float8_e4m3fn = _dtype("float8_e4m3fn", "f", 1)
float8_e4m3fnuz = _dtype("float8_e4m3fnuz", "f", 1)
float8_e5m2 = _dtype("float8_e5m2", "f", 1)
float16 = _dtype("float16", "f", 2)
bfloat16 = _dtype("bfloat16", "f", 2)
float32 = _dtype("float32", "f", 4)
float64 = _dtype("float64", "f", 8)
complex64 = _dtype("complex64", "c", 8)
complex128 = _dtype("complex128", "c", 16)

BY_NAME = {dtype.name: dtype for dtype in list(globals().values()) if type(dtype) is DType}
BY_CODE = sorted(BY_NAME.values(), key=lambda dtype: dtype._code)


def as_dtype(given: DTypeLike) -> DType:
    """The dtype that one of ours, one of NumPy's, a name or a Python type stands for."""
    if type(given) is DType:
        return given
    if isinstance(given, str) and given in BY_NAME:
        return BY_NAME[given]
    import numpy as np

    theirs = np.dtype(given)
    name = theirs.name
    if name not in BY_NAME:
        raise Unsupported(f"there is no dtype {name} on the GPU, only {', '.join(BY_NAME)}")
    if not theirs.isnative:
        # Its bytes would come out of `view`, `tobytes` or `tofile` in another order than NumPy's.
        raise Unsupported(f"the GPU has {name} only in the host's byte order, not as {theirs.str!r}")
    return BY_NAME[name]
