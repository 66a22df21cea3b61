"""Sums of products, and outer products."""

from __future__ import annotations

import operator
import string
from collections.abc import Iterable, Sequence
from typing import Any

from ._arguments import Ints, count, ints
from ._array import Array, ArrayLike
from ._dtypes import BY_CODE, DTypeLike, as_dtype, common
from ._native import Tensor
from ._operands import cast, tensor_of

# The letter of each of NumPy's numbered labels.
_LETTERS = string.ascii_uppercase + string.ascii_lowercase


def _promoted(operands: Iterable[ArrayLike], dtype: DTypeLike | None = None) -> list[Tensor]:
    """Here NumPy makes an array of a Python scalar first, so that it counts at its full width."""
    tensors = [tensor_of(each) for each in operands]
    wanted = common([BY_CODE[tensor.code] for tensor in tensors]) if dtype is None else as_dtype(dtype)
    return [cast(tensor, wanted) for tensor in tensors]


def _letter(label: Any) -> str:
    if label is ...:
        return "..."
    if not 0 <= operator.index(label) < len(_LETTERS):
        raise ValueError(f"einsum: a label is a number from 0 to {len(_LETTERS) - 1}, not {label}")
    return _LETTERS[operator.index(label)]


def einsum(*operands: Any, dtype: DTypeLike | None = None, optimize: object = False) -> Array:
    """A sum of products in Einstein's notation: `einsum("ij,jk->ik", a, b)`, or `einsum(a, [0, 1], b, [1, 2], [0, 2])`.

    Operands are always multiplied in a cheap order, so `optimize` makes no difference.
    """
    if operands and isinstance(operands[0], str):
        return Array(Tensor.einsum(operands[0], _promoted(operands[1:], dtype)))
    if len(operands) < 2:
        raise ValueError("einsum: give a formula and its operands, or each operand and then a list of its labels")
    formula = ",".join("".join(map(_letter, labels)) for labels in operands[1::2])
    if len(operands) % 2:
        formula += "->" + "".join(map(_letter, operands[-1]))
    return Array(Tensor.einsum(formula, _promoted(operands[:-1:2], dtype)))


def tensordot(x1: ArrayLike, x2: ArrayLike, /, axes: int | Sequence[Ints] = 2) -> Array:
    """The sum of products over the last `axes` axes of `x1` and the first of `x2`, or over a list of axes of each."""
    a, b = _promoted((x1, x2))
    if isinstance(axes, Sequence) or getattr(axes, "ndim", 0) > 0:
        own, others = axes  # type: ignore[misc]
        return Array(a.tensordot(b, ints(own), ints(others)))
    summed = count("tensordot", "`axes`", axes)
    if summed > min(a.rank, b.rank):
        raise ValueError(f"tensordot: shapes {a.shape} and {b.shape} do not both have {summed} axes")
    return Array(a.tensordot(b, range(-summed, 0), range(summed)))


def dot(a: ArrayLike, b: ArrayLike, /) -> Array:
    """The sum of products over the last axis of `a` and the last but one of `b`, or its only one. Scalars multiply."""
    left, right = _promoted((a, b))
    if left.rank == 0 or right.rank == 0:
        return Array(left.binary("mul", right))
    return Array(left.tensordot(right, [-1], [max(right.rank - 2, 0)]))


def vecdot(x1: ArrayLike, x2: ArrayLike, /, *, axis: int = -1) -> Array:
    """The dot products of the vectors along an axis, with those of `x1` conjugated. The other axes broadcast."""
    a, b = _promoted((x1, x2))
    return Array(a.vecdot(b, axis))


def outer(a: ArrayLike, b: ArrayLike, /) -> Array:
    """The matrix of each element of `a` times each of `b`. Both are flattened first."""
    left, right = _promoted((a, b))
    return Array(left.outer(right))


def kron(a: ArrayLike, b: ArrayLike, /) -> Array:
    """The Kronecker product: for each element of `a`, a block of that times `b`."""
    left, right = _promoted((a, b))
    return Array(left.kron(right))


def trace(x: ArrayLike, /, offset: int = 0, axis1: int = 0, axis2: int = 1, dtype: DTypeLike | None = None) -> Array:
    """The sum of a diagonal of the matrices in two axes. Without a `dtype`, bools and ints give 64 bits."""
    (tensor,) = _promoted([x], dtype)
    total = tensor.trace(offset, axis1, axis2)
    return Array(total if dtype is None else cast(total, as_dtype(dtype)))
