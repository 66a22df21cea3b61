"""Runs one program with both namespaces."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

import wgtensor as xp

Host = NDArray[Any]
Program = Callable[..., Any]

INTS = ["int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64"]
NUMPYS = ["bool", *INTS, "float16", "float32", "float64", "complex64", "complex128"]
ALL = [*NUMPYS, "bfloat16", "float8_e4m3fn", "float8_e4m3fnuz", "float8_e5m2"]


def counting(*shape: int, dtype: str = "int32") -> Host:
    return np.arange(np.prod(shape, dtype=int)).reshape(shape).astype(dtype)


def normal(*shape: int, dtype: str = "float32") -> Host:
    real, imag = np.random.default_rng(0).standard_normal((2, *shape))
    return np.asarray(real + 1j * imag if dtype.startswith("complex") else real).astype(dtype)


def _listed(result: Any) -> list[Any]:
    return list(result) if isinstance(result, (tuple, list)) else [result]


def assert_like_numpy(program: Program, *arrays: Host, rtol: float = 0, reads: bool = True) -> None:
    """`program(namespace, *arrays)` gives NumPy's dtypes and shapes, and its values unless `reads` is false."""
    with np.errstate(all="ignore"):
        theirs = _listed(program(np, *(array.copy() for array in arrays)))
    for got, want in zip(_listed(program(xp, *map(xp.asarray, arrays))), theirs, strict=True):
        assert isinstance(got, xp.Array)
        assert (got.dtype.name, got.shape) == (want.dtype.name, want.shape)
        if reads and rtol:
            np.testing.assert_allclose(np.asarray(got), want, rtol=rtol, atol=rtol / 10)
        elif reads:
            np.testing.assert_array_equal(np.asarray(got), want)
