"""Sums of products, and outer products."""

from __future__ import annotations

import operator
import string
from collections.abc import Sequence
from typing import Any

from . import _native, _ufuncs
from ._arguments import ArrayLike, Ints, Out, count, diagonal_offset, into
from ._dtypes import DTypeLike
from ._native import Array, alike, ops, views

__all__ = ["dot", "einsum", "kron", "matmul", "outer", "tensordot", "trace", "vecdot"]

# The letter of each of NumPy's numbered labels.
_LETTERS = string.ascii_uppercase + string.ascii_lowercase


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


def einsum(
    *operands: Any,
    out: Out | None = None,
    dtype: DTypeLike | None = None,
    casting: str = "safe",
    optimize: object = False,
) -> Array:
    """A sum of products in Einstein's notation: `einsum("ij,jk->ik", a, b)`, or `einsum(a, [0, 1], b, [1, 2], [0, 2])`.

    Operands are always multiplied in a cheap order, so `optimize` makes no difference. Of one operand, with nothing to
    sum, it is a view.
    """
    formula, *arrays = operands if operands and isinstance(operands[0], str) else _lettered(operands)
    if len(arrays) == 1 and dtype is None:
        return into("einsum", views.einsum(formula, arrays[0]), out, casting)
    return into("einsum", _native.einsum(formula, arrays, dtype, casting), out, casting)


def matmul(
    x1: ArrayLike,
    x2: ArrayLike,
    /,
    out: Out | None = None,
    *,
    dtype: DTypeLike | None = None,
    casting: str = "same_kind",
) -> Array:
    """`x1 @ x2`: the product of the matrices in the last two axes, or of vectors. Other axes broadcast.

    It is computed in `dtype`. Narrow floats for `float32`, and narrow ints for `int32`, are read as they are.
    """
    return into("matmul", _native.matmul(x1, x2, dtype, casting), out, casting)


def tensordot(a: ArrayLike, b: ArrayLike, axes: int | Sequence[Ints] = 2) -> Array:
    """The sum of products over the last `axes` axes of `a` and the first of `b`, or over a list of axes of each."""
    a, b = alike("tensordot", (a, b))
    if isinstance(axes, (tuple, list)) or getattr(axes, "ndim", 0) > 0:
        own, others = axes  # type: ignore[misc]
        return ops.tensordot(a, b, own, others)
    summed = count("tensordot", "`axes`", axes)  # type: ignore[arg-type]
    if summed > min(a.ndim, b.ndim):
        raise ValueError(f"tensordot: shapes {a.shape} and {b.shape} do not both have {summed} axes")
    return ops.tensordot(a, b, range(-summed, 0), range(summed))


def dot(a: ArrayLike, b: ArrayLike, out: Out | None = None) -> Array:
    """The sum of products over the last axis of `a` and the last but one of `b`, or its only one. Scalars multiply."""
    left, right = alike("dot", (a, b))
    if left.ndim == 0 or right.ndim == 0:
        return into("dot", _ufuncs.multiply(left, right), out, "no")
    axis = max(right.ndim - 2, 0)
    if left.shape[-1] != right.shape[axis]:
        raise ValueError(f"dot: the last axis of shape {left.shape} does not fit axis {axis} of shape {right.shape}")
    return into("dot", ops.tensordot(left, right, -1, axis), out, "no")


def vecdot(x1: ArrayLike, x2: ArrayLike, /, out: Out | None = None, *, axis: int = -1) -> Array:
    """The dot products of the vectors along an axis, with those of `x1` conjugated. The other axes broadcast."""
    a, b = alike("vecdot", (x1, x2))
    return into("vecdot", ops.vecdot(a, b, axis), out)


def outer(a: ArrayLike, b: ArrayLike, out: Out | None = None) -> Array:
    """The matrix of each element of `a` times each of `b`. Both are flattened first."""
    return into("outer", ops.outer(*alike("outer", (a, b))), out)


def kron(a: ArrayLike, b: ArrayLike) -> Array:
    """The Kronecker product: for each element of `a`, a block of that times `b`."""
    return ops.kron(*alike("kron", (a, b)))


def trace(
    a: ArrayLike,
    offset: int = 0,
    axis1: int = 0,
    axis2: int = 1,
    dtype: DTypeLike | None = None,
    out: Out | None = None,
) -> Array:
    """The sum of a diagonal of the matrices in two axes. Without a `dtype`, bools and ints give 64 bits."""
    total = ops.trace(a if dtype is None else ops.cast(a, dtype), diagonal_offset(offset), axis1, axis2)
    return into("trace", total if dtype is None else ops.cast(total, dtype), out, "unsafe")
