"""The dtypes, and NumPy's rules for combining them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, TypeAlias, final

from . import _native

if TYPE_CHECKING:
    import numpy as np

    from ._array import Array

DTypeLike: TypeAlias = "DType | np.dtype[Any] | type | str"

# The kinds, in the order of promotion.
BOOL, INT, FLOAT, COMPLEX = range(4)
SCALAR_KINDS: dict[type, int] = {bool: BOOL, int: INT, float: FLOAT, complex: COMPLEX}


@final
class DType:
    """The type of an array's elements. It equals NumPy's dtype of the same name, and NumPy accepts it as that."""

    __slots__ = ("_code", "_level", "itemsize", "kind", "name")
    name: str
    kind: str
    itemsize: int
    _code: int
    _level: int

    def __init__(self, *_: object) -> None:
        raise TypeError("a DType is one of `wgtensor.float32` and the like")

    def __call__(self, value: Any, /) -> Array:
        """An array of this dtype, where NumPy makes a scalar."""
        from ._creation import asarray

        return asarray(value, self, copy=True)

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
        from ._pickling import restore_dtype

        return restore_dtype, (self.name,)

    def __repr__(self) -> str:
        return f"wgtensor.{self.name}"

    def __str__(self) -> str:
        return self.name


def _dtype(name: str, kind: str, itemsize: int) -> DType:
    dtype = object.__new__(DType)
    dtype.name, dtype.kind, dtype.itemsize = name, kind, itemsize
    dtype._code = _native.dtype_names().index(name)
    dtype._level = {"b": BOOL, "i": INT, "u": INT, "f": FLOAT, "c": COMPLEX}[kind]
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
DEFAULTS = (bool_, int64, float64, complex128)


def as_dtype(given: DTypeLike) -> DType:
    """The dtype that one of ours, one of NumPy's, a name or a Python type stands for."""
    if type(given) is DType:
        return given
    if isinstance(given, str) and given in BY_NAME:
        return BY_NAME[given]
    import numpy as np

    name = np.dtype(given).name
    if name not in BY_NAME:
        raise TypeError(f"there is no dtype {name} on the GPU, only {', '.join(BY_NAME)}")
    return BY_NAME[name]


_SIGNED = {size: range(-(256**size) // 2, 256**size // 2) for size in (1, 2, 4, 8)}
_UNSIGNED = {size: range(256**size) for size in (1, 2, 4, 8)}


def int_range(dtype: DType) -> range:
    return (_SIGNED if dtype.kind == "i" else _UNSIGNED)[dtype.itemsize]


def is_same_kind_cast(source: DType, target: DType) -> bool:
    """NumPy's rule "same_kind": the width may fall, but not the kind."""
    return "buifc".index(source.kind) <= "buifc".index(target.kind)


def float_valued(dtype: DType) -> DType:
    """The dtype in which NumPy computes a function such as `sin`: for ints, the narrowest float that holds them."""
    return dtype if dtype._level >= FLOAT else {1: float16, 2: float32}.get(dtype.itemsize, float64)


def _promoted(a: DType, b: DType) -> DType:
    low, high = sorted((a, b), key=lambda dtype: (dtype._level, dtype.itemsize))
    if low is high or low is bool_:
        return high
    if high._level == INT:
        if low.kind == high.kind or (high.kind == "i" and high.itemsize > low.itemsize):
            return high
        return {1: int16, 2: int32, 4: int64}.get(high.itemsize, float64)
    if low._level == INT:
        return high if low.itemsize == 1 else _promoted(float_valued(low), high)
    if low.kind == high.kind and low.itemsize == high.itemsize:
        return float16 if low.itemsize == 1 else float32
    return complex128 if low is float64 else high


# Indexed by two codes.
PROMOTIONS = [[_promoted(a, b) for b in BY_CODE] for a in BY_CODE]


def with_scalar(dtype: DType, level: int) -> DType:
    """The dtype of an array with a Python scalar, which has a kind but no width."""
    if level <= dtype._level:
        return dtype
    return complex64 if dtype._level == FLOAT and dtype is not float64 else DEFAULTS[level]


def common(dtypes: Iterable[DType]) -> DType:
    """The dtype that all promote to. The highest kind goes first, so that the order given makes no difference."""
    result = bool_
    for dtype in sorted(dtypes, key=lambda dtype: -dtype._level):
        result = PROMOTIONS[result._code][dtype._code]
    return result
