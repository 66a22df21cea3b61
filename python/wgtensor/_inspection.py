"""Questions about dtypes and about the namespace."""

from __future__ import annotations

from collections.abc import Sequence
from types import SimpleNamespace
from typing import Any

from . import _native
from ._arguments import ArrayLike
from ._device import DEVICE, Device, check_device
from ._dtypes import BY_NAME, DType, DTypeLike, as_dtype, complex128, float64, int64
from ._native import Array, views

# fmt: off
__all__ = [
    "__array_namespace_info__", "can_cast", "common_type", "finfo", "iinfo", "isdtype", "isscalar", "min_scalar_type",
    "promote_types", "result_type",
]
# fmt: on

_NUMBERS = (bool, int, float, complex)


class FloatInfo(SimpleNamespace):
    """The limits of a float dtype."""

    bits: int
    eps: float
    max: float
    min: float
    smallest_normal: float
    smallest_subnormal: float
    tiny: float
    epsneg: float
    resolution: float
    precision: int
    nmant: int
    nexp: int
    iexp: int
    machep: int
    negep: int
    minexp: int
    maxexp: int
    dtype: DType


class IntInfo(SimpleNamespace):
    """The limits of an int dtype."""

    bits: int
    max: int
    min: int
    kind: str
    dtype: DType


def _dtype_of(given: Any) -> DType:
    if type(given) in _NUMBERS:
        return as_dtype(type(given))
    found = DType(given.dtype if hasattr(given, "__array__") and not isinstance(given, type) else given)
    # The byte order has no bearing on these questions.
    return found if type(found) is DType else as_dtype(found.newbyteorder("="))


def finfo(dtype: DTypeLike | Array) -> FloatInfo:
    """The limits of a float dtype, or of the parts of a complex one."""
    import ml_dtypes

    dtype = _dtype_of(dtype)
    if dtype.kind not in "fc":
        raise ValueError(f"finfo: {dtype} is no float")
    info = ml_dtypes.finfo(dtype.dtype)  # type: ignore[no-untyped-call, unused-ignore]
    floats = "eps epsneg max min resolution smallest_normal smallest_subnormal tiny".split()
    ints = "bits iexp machep maxexp minexp negep nexp nmant precision".split()
    return FloatInfo(
        # The standard asks for floats. NumPy's `float64` is one, and unlike a plain one it widens what it meets.
        **{name: getattr(info, name) if info.bits == 64 else float(getattr(info, name)) for name in floats},
        **{name: int(getattr(info, name)) for name in ints},
        dtype=as_dtype(info.dtype),
    )


def iinfo(int_type: DTypeLike | Array) -> IntInfo:
    """The limits of an int dtype."""
    dtype = _dtype_of(int_type)
    if dtype.kind not in "iu":
        raise ValueError(f"iinfo: {dtype} is no int")
    least, greatest = _native.int_range(dtype)
    return IntInfo(bits=8 * dtype.itemsize, max=greatest, min=least, kind=dtype.kind, dtype=dtype)


def isdtype(dtype: DTypeLike, kind: DTypeLike | tuple[DTypeLike, ...]) -> bool:
    """Whether `dtype` is a given dtype, is of a kind such as "integral" or "real floating", or matches one of several."""
    if isinstance(kind, tuple):
        return any(isdtype(dtype, each) for each in kind)
    if not isinstance(kind, str):
        return as_dtype(dtype) is as_dtype(kind)
    if (is_of_kind := _native.is_of_kind(dtype, kind)) is None:
        raise ValueError(f"isdtype: {kind!r} is no kind of dtype, such as 'integral' or 'real floating'")
    return is_of_kind


def result_type(*arrays_and_dtypes: Array | complex | DTypeLike) -> DType:
    """The dtype that these arrays, dtypes and Python scalars promote to."""
    if not arrays_and_dtypes:
        raise ValueError("result_type: there has to be at least one array or dtype")
    numbers: list[Any] = [each for each in arrays_and_dtypes if type(each) in _NUMBERS]
    return _native.result_type([_dtype_of(each) for each in arrays_and_dtypes if type(each) not in _NUMBERS], numbers)


def promoted(op: str, operands: Sequence[ArrayLike]) -> list[Array]:
    """The operands in their `result_type`, which Python's numbers have to fit."""
    given = [
        each if isinstance(each, _NUMBERS) and type(each) in _NUMBERS else views.operand(each) for each in operands
    ]
    dtype = result_type(*given)
    return [
        _native.element(op, each, dtype) if type(each) in _NUMBERS else views.converted(each, dtype, "K", "unsafe")
        for each in given
    ]


def promote_types(type1: DTypeLike, type2: DTypeLike, /) -> DType:
    """The dtype that two dtypes promote to."""
    return result_type(type1, type2)


def min_scalar_type(a: ArrayLike, /) -> DType:
    """The smallest dtype of its kind that holds a number, which is read for that. For an array with axes, its own."""
    import numpy as np

    if type(a) not in _NUMBERS and (x := views.operand(a)).ndim:
        return x.dtype
    return as_dtype(np.min_scalar_type(np.asarray(a)))


def common_type(*arrays: Array) -> DType:
    """The float or complex dtype that all these arrays fit. Ints count as `float64`."""
    dtypes = [_dtype_of(each.dtype) for each in arrays]
    if any(each.kind == "b" for each in dtypes):
        raise TypeError("common_type: bools are no numbers")
    return result_type(*[float64 if each.kind in "iu" else each for each in dtypes] or [BY_NAME["float16"]])


def can_cast(from_: DTypeLike | Array, to: DTypeLike, casting: str = "safe") -> bool:
    """Whether `casting` allows a cast from one dtype to the other. By default, whether every value is kept."""
    if type(from_) in _NUMBERS:
        raise TypeError("can_cast: a number of Python's has no dtype")
    return _native.can_cast(_dtype_of(from_), to, casting)


def isscalar(element: object) -> bool:
    """Whether it is one of our scalars, one of NumPy's, or a number or string of Python's."""
    import numpy as np

    return element._is_scalar if type(element) is Array else np.isscalar(element)


class Info:
    """What the array API standard lets a program ask about a namespace."""

    def capabilities(self) -> dict[str, Any]:
        """Which optional parts of the standard there are."""
        return {"boolean indexing": True, "data-dependent shapes": True, "max dimensions": 32}

    def default_device(self) -> Device:
        """The GPU."""
        return DEVICE

    def devices(self) -> tuple[Device, ...]:
        """The one device."""
        return (DEVICE,)

    def default_dtypes(self, *, device: Device | None = None) -> dict[str, DType]:
        """The dtypes that Python's numbers and indices get."""
        check_device(device)
        return {"real floating": float64, "complex floating": complex128, "integral": int64, "indexing": int64}

    def dtypes(self, *, device: Device | None = None, kind: str | tuple[str, ...] | None = None) -> dict[str, DType]:
        """The standard's dtypes by name, or those of a kind. The narrow floats are not among them."""
        check_device(device)
        standard = {name: dtype for name, dtype in BY_NAME.items() if dtype.kind != "f" or dtype.itemsize >= 4}
        return {name: dtype for name, dtype in standard.items() if kind is None or isdtype(dtype, kind)}


def __array_namespace_info__() -> Info:
    """The namespace's capabilities, devices and dtypes."""
    return Info()
