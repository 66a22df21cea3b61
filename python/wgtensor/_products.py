"""Sums of products, and outer products."""

from __future__ import annotations

import operator
import string
from collections.abc import Iterable, Sequence
from typing import Any

from ._arguments import Ints, count, diagonal_offset, ints
from ._array import Array, ArrayLike
from ._dtypes import DTypeLike, as_dtype
from ._inspection import can_cast
from ._native import Tensor
from ._operands import alike, cast, tensor_of

# The letter of each of NumPy's numbered labels.
_LETTERS = string.ascii_uppercase + string.ascii_lowercase


def _as(operands: Iterable[ArrayLike], dtype: DTypeLike | None) -> list[Tensor]:
    return alike(operands) if dtype is None else [cast(tensor_of(each), as_dtype(dtype)) for each in operands]


def _letter(label: Any) -> str:
    if label is ...:
        return "..."
    if not 0 <= operator.index(label) < len(_LETTERS):
        raise ValueError(f"einsum: a label is a number from 0 to {len(_LETTERS) - 1}, not {label}")
    return _LETTERS[operator.index(label)]


def _lettered(arguments: Sequence[Any]) -> list[Any]:
    """A formula and its operands, from operands that each have a list of numbered labels after them."""
    if len(arguments) < 2:
        raise ValueError("einsum: give a formula and its operands, or each operand and then a list of its labels")
    formula = ",".join("".join(map(_letter, labels)) for labels in arguments[1::2])
    if len(arguments) % 2:
        formula += "->" + "".join(map(_letter, arguments[-1]))
    return [formula, *arguments[:-1:2]]


def einsum(*operands: Any, dtype: DTypeLike | None = None, casting: str = "safe", optimize: object = False) -> Array:
    """A sum of products in Einstein's notation: `einsum("ij,jk->ik", a, b)`, or `einsum(a, [0, 1], b, [1, 2], [0, 2])`.

    Operands are always multiplied in a cheap order, so `optimize` makes no difference.
    """
    formula, *arrays = operands if operands and isinstance(operands[0], str) else _lettered(operands)
    if dtype is None:
        return Array(Tensor.einsum(formula, alike(arrays)))
    given = [Array(tensor_of(each)) for each in arrays]
    for each in given:
        if casting != "unsafe" and not can_cast(each, dtype, casting):
            raise TypeError(f"einsum: {each.dtype} cannot become {as_dtype(dtype)} with casting={casting!r}")
    return Array(Tensor.einsum(formula, _as(given, dtype)))


def tensordot(x1: ArrayLike, x2: ArrayLike, /, axes: int | Sequence[Ints] = 2) -> Array:
    """The sum of products over the last `axes` axes of `x1` and the first of `x2`, or over a list of axes of each."""
    a, b = alike((x1, x2))
    if isinstance(axes, (tuple, list)) or getattr(axes, "ndim", 0) > 0:
        own, others = axes  # type: ignore[misc]
        return Array(a.tensordot(b, ints(own), ints(others)))
    summed = count("tensordot", "`axes`", axes)  # type: ignore[arg-type]
    if summed > min(a.rank, b.rank):
        raise ValueError(f"tensordot: shapes {a.shape} and {b.shape} do not both have {summed} axes")
    return Array(a.tensordot(b, range(-summed, 0), range(summed)))


def dot(a: ArrayLike, b: ArrayLike, /) -> Array:
    """The sum of products over the last axis of `a` and the last but one of `b`, or its only one. Scalars multiply."""
    left, right = alike((a, b))
    if left.rank == 0 or right.rank == 0:
        return Array(left.binary("mul", right))
    axis = max(right.rank - 2, 0)
    if left.shape[-1] != right.shape[axis]:
        raise ValueError(f"dot: the last axis of shape {left.shape} does not fit axis {axis} of shape {right.shape}")
    return Array(left.tensordot(right, [-1], [axis]))


def vecdot(x1: ArrayLike, x2: ArrayLike, /, *, axis: int = -1) -> Array:
    """The dot products of the vectors along an axis, with those of `x1` conjugated. The other axes broadcast."""
    a, b = alike((x1, x2))
    return Array(a.vecdot(b, axis))


def outer(a: ArrayLike, b: ArrayLike, /) -> Array:
    """The matrix of each element of `a` times each of `b`. Both are flattened first."""
    left, right = alike((a, b))
    return Array(left.outer(right))


def kron(a: ArrayLike, b: ArrayLike, /) -> Array:
    """The Kronecker product: for each element of `a`, a block of that times `b`."""
    left, right = alike((a, b))
    return Array(left.kron(right))


def trace(x: ArrayLike, /, offset: int = 0, axis1: int = 0, axis2: int = 1, dtype: DTypeLike | None = None) -> Array:
    """The sum of a diagonal of the matrices in two axes. Without a `dtype`, bools and ints give 64 bits."""
    (tensor,) = _as([x], dtype)
    total = tensor.trace(diagonal_offset(offset), axis1, axis2)
    return Array(total if dtype is None else cast(total, as_dtype(dtype)))
