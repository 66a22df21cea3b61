"""Brings operands to the dtype that NumPy would compute in, so that the crate's own promotion has nothing to do."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Any

from . import _array, _host
from ._dtypes import (
    BOOL,
    BY_CODE,
    DEFAULTS,
    FLOAT,
    INT,
    PROMOTIONS,
    SCALAR_KINDS,
    DType,
    bool_,
    common,
    float32,
    float64,
    float_valued,
    int8,
    int_range,
    uint64,
    with_scalar,
)
from ._native import Tensor, declarations

_OPS = declarations()
# NumPy divides ints in `float64`, whatever their width, as the crate does.
FLOAT_VALUED = frozenset(op.method for op in _OPS if op.is_float_valued and not op.is_test) - {"div", "recip"}
TAKE_BOOLS_AS_INTS = frozenset(op.method for op in _OPS if op.takes_bools_as_ints)
KEEP_BOOLS = frozenset(op.method for op in _OPS if op.keeps_bools)
TESTS = frozenset(op.method for op in _OPS if op.is_test)
# Each with the op that gives the same for swapped operands.
COMPARISONS = {"eq": "eq", "ne": "ne", "lt": "gt", "le": "ge", "gt": "lt", "ge": "le"}
MIRRORED = {**COMPARISONS, "add": "add", "mul": "mul"}


def tensor_of(value: Any) -> Tensor:
    """The tensor of an array, or of anything that `asarray` takes."""
    if type(value) is _array.Array:
        return value._tensor
    if type(value) in SCALAR_KINDS:
        is_unsigned = type(value) is int and value >= 1 << 63
        return Tensor.full((), value, (uint64 if is_unsigned else DEFAULTS[SCALAR_KINDS[type(value)]])._code)
    return _host.upload(value, None)


def cast(tensor: Tensor, dtype: DType) -> Tensor:
    return tensor if tensor.code == dtype._code else tensor.cast(dtype._code)


def scalar_for(value: Any, dtype: DType) -> Any:
    """A Python scalar as the crate takes it, which is an int of up to 128 bits."""
    return float(value) if type(value) is int and dtype._level != INT and value.bit_length() > 127 else value


def promoted(values: Iterable[Any]) -> tuple[DType, list[Any]]:
    """The common dtype, with the arrays as tensors of it and Python's scalars as they are."""
    operands, codes, level = [], set(), BOOL
    for value in values:
        if type(value) not in SCALAR_KINDS:
            value = tensor_of(value)
            codes.add(value.code)
        elif SCALAR_KINDS[type(value)] > level:
            level = SCALAR_KINDS[type(value)]
        operands.append(value)
    dtype = with_scalar(BY_CODE[codes.pop()] if len(codes) == 1 else common([BY_CODE[code] for code in codes]), level)
    return dtype, [cast(each, dtype) if type(each) is Tensor else scalar_for(each, dtype) for each in operands]


def alike(values: Iterable[Any]) -> list[Tensor]:
    """Tensors of the common dtype, where NumPy makes an array of a Python scalar first, so that its width counts."""
    tensors = list(map(tensor_of, values))
    for tensor in tensors:
        if tensor.code != tensors[0].code:
            dtype = common([BY_CODE[each.code] for each in tensors])
            return [cast(each, dtype) for each in tensors]
    return tensors


def unary(op: str, x: Any) -> Tensor:
    tensor = tensor_of(x)
    dtype = BY_CODE[tensor.code]
    if dtype._level < FLOAT and op in FLOAT_VALUED:
        tensor = cast(tensor, float_valued(dtype))
    elif dtype is bool_ and op in TAKE_BOOLS_AS_INTS:
        result = cast(tensor, int8).unary(op)
        return cast(result, bool_) if op in KEEP_BOOLS else result
    return tensor.unary(op)


def binary(op: str, x1: Any, x2: Any) -> Tensor:
    if type(x2) in SCALAR_KINDS:
        x1 = bool(x1) if type(x1) in SCALAR_KINDS and op in TESTS else x1
        return _with_scalar(op, tensor_of(x1), x2, is_swapped=False)
    if type(x1) in SCALAR_KINDS:
        return _with_scalar(op, tensor_of(x2), x1, is_swapped=True)
    a, b = tensor_of(x1), tensor_of(x2)
    left, right = a.code, b.code
    dtype = PROMOTIONS[left][right]
    if left == right and dtype._level >= FLOAT:
        return a.binary(op, b)
    if op in FLOAT_VALUED and dtype._level < FLOAT:
        dtype = PROMOTIONS[float_valued(BY_CODE[left])._code][float_valued(BY_CODE[right])._code]
    elif dtype is bool_ and op in TAKE_BOOLS_AS_INTS:
        dtype = int8
    elif op == "pow" and dtype._level == INT and type(x2) is not _array.Array:
        import numpy as np

        _check_exponent(np.min(x2, initial=0))
    elif dtype is float64 and op in COMPARISONS and BY_CODE[left]._level == BY_CODE[right]._level == INT:
        # Their common dtype would round them.
        return a.binary(op, b)
    return cast(a, dtype).binary(op, cast(b, dtype))


def _check_exponent(least: int) -> None:
    if least < 0:
        raise ValueError(f"pow: ints cannot be raised to the negative power {least}")


def _with_scalar(op: str, tensor: Tensor, scalar: Any, *, is_swapped: bool) -> Tensor:
    if op in TESTS:
        # Promotion could round the scalar to zero, or refuse it.
        scalar = bool(scalar)
    dtype = with_scalar(BY_CODE[tensor.code], SCALAR_KINDS[type(scalar)])
    if dtype._level < FLOAT:
        if op == "div":
            dtype = float64
        elif op in FLOAT_VALUED:
            dtype = float_valued(dtype)
        elif dtype is bool_:
            dtype = int8 if op in TAKE_BOOLS_AS_INTS else dtype
        elif op in COMPARISONS and int(scalar) not in int_range(dtype):
            dtype, scalar = float32, math.inf if scalar > 0 else -math.inf
        elif op == "pow" and not is_swapped:
            _check_exponent(scalar)
    tensor, scalar = cast(tensor, dtype), scalar_for(scalar, dtype)
    if not is_swapped:
        return tensor.binary(op, scalar)
    if op in MIRRORED:
        return tensor.binary(MIRRORED[op], scalar)
    if dtype._level == FLOAT and dtype.itemsize < 4 and op != "nextafter":
        # As on the right, the scalar is held as `float32`.
        return cast(Tensor.full((), scalar, float32._code).binary(op, tensor), dtype)
    return Tensor.full((), scalar, dtype._code).binary(op, tensor)
