"""The families of dtypes, and C's names for dtypes."""

from __future__ import annotations

import sys
from types import GenericAlias
from typing import Any

from . import _dtypes
from ._dtypes import DType
from ._native import Array

# fmt: off
__all__ = [
    "byte", "cdouble", "complexfloating", "csingle", "double", "floating", "generic", "half", "inexact", "int_", "intc",
    "integer", "intp", "issubdtype", "long", "longlong", "number", "short", "signedinteger", "single", "ubyte", "uint",
    "uintc", "uintp", "ulong", "ulonglong", "unsignedinteger", "ushort",
]
# fmt: on

byte, short, intc, longlong = _dtypes.int8, _dtypes.int16, _dtypes.int32, _dtypes.int64
ubyte, ushort, uintc, ulonglong = _dtypes.uint8, _dtypes.uint16, _dtypes.uint32, _dtypes.uint64
int_ = intp = longlong
uint = uintp = ulonglong
long, ulong = (intc, uintc) if sys.platform == "win32" else (longlong, ulonglong)
half, single, double = _dtypes.float16, _dtypes.float32, _dtypes.float64
csingle, cdouble = _dtypes.complex64, _dtypes.complex128


class _Family(type):
    """All arrays have one class, so a family knows its scalars by their dtype. It takes in NumPy's scalars too."""

    _kinds: str

    def __instancecheck__(cls, instance: Any) -> bool:
        if type(instance) is Array:
            return instance._is_scalar and instance.dtype.kind in cls._kinds
        return cls.__subclasscheck__(type(instance))

    def __subclasscheck__(cls, subclass: Any) -> bool:
        if type(subclass) is DType:
            return subclass.kind in cls._kinds
        if isinstance(subclass, _Family):
            return cls in subclass.__mro__
        import numpy as np

        return issubclass(subclass, getattr(np, cls.__name__))

    def __call__(cls, *_: object) -> Any:
        raise TypeError(f"{cls.__name__} is a family of dtypes; one of them, such as float64, makes a scalar")

    def __getitem__(cls, parameters: Any) -> GenericAlias:
        return GenericAlias(cls, parameters)


class generic(metaclass=_Family):
    """All dtypes, for `issubdtype`, and their scalars, for `isinstance`."""

    _kinds = "biufc"


class number(generic):
    """All dtypes but `bool`."""

    _kinds = "iufc"


class integer(number):
    """The ints."""

    _kinds = "iu"


class signedinteger(integer):
    """The ints with a sign."""

    _kinds = "i"


class unsignedinteger(integer):
    """The ints without a sign."""

    _kinds = "u"


class inexact(number):
    """The floats and complex numbers."""

    _kinds = "fc"


class floating(inexact):
    """The real floats, `bfloat16` and the `float8` among them."""

    _kinds = "f"


class complexfloating(inexact):
    """The complex numbers."""

    _kinds = "c"


def _as_class(given: Any) -> Any:
    """A family, a dtype of ours, or NumPy's class for a dtype that the GPU lacks."""
    import numpy as np

    if isinstance(given, type) and issubclass(given, generic):
        ours = globals().get(given.__name__)
        return ours if isinstance(ours, _Family) else _dtypes.BY_NAME.get(given.__name__, given)
    found = DType(given)
    return found if type(found) is DType else _dtypes.BY_NAME.get(np.dtype(given).name, found.type)


def issubdtype(arg1: Any, arg2: Any) -> bool:
    """Whether a dtype or a family is, or is part of, another."""
    if isinstance(arg1, Array) or isinstance(arg2, Array):
        raise TypeError("issubdtype: it takes dtypes, not arrays")
    part, whole = _as_class(arg1), _as_class(arg2)
    if type(part) is DType and type(whole) is type:
        part = part.type
    return issubclass(part, whole)
