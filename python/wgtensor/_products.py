"""Sums of products, and outer products."""

from __future__ import annotations

import operator
import string
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from . import _native
from ._arguments import ArrayLike, Ints, Out, diagonal_offset, into, ints
from ._dtypes import DTypeLike
from ._native import Array, alike, ops, views
from ._rules import rules

__all__ = [
    "cross",
    "dot",
    "einsum",
    "inner",
    "kron",
    "matmul",
    "matvec",
    "outer",
    "tensordot",
    "trace",
    "vdot",
    "vecdot",
    "vecmat",
]

_Axes: TypeAlias = Sequence[Ints] | None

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
    order: str = "K",
    casting: str = "safe",
    optimize: object = False,
) -> Array:
    """A sum of products in Einstein's notation: `einsum("ij,jk->ik", a, b)`, or `einsum(a, [0, 1], b, [1, 2], [0, 2])`.

    Operands are always multiplied in a cheap order, so `optimize` makes no difference. Of one operand, with nothing to
    sum, it is a view.
    """
    formula, *arrays = operands if operands and isinstance(operands[0], str) else _lettered(operands)
    result = rules.einsum(formula, arrays, dtype, casting)
    return into("einsum", result if order == "K" or result.base is not None else _in_order(result, order), out, casting)


def _in_order(result: Array, order: str) -> Array:
    return result if order == "K" else views.converted(result, None, order, "no")


def _over_axes(
    op: str, product: Callable[[Array, Array], Array], operands: Sequence[ArrayLike], ranks: Ints, axes: _Axes
) -> Array:
    """`product`, which works on the last `ranks` axes of each operand and of its result, on `axes` of them instead."""
    (a, b), ranks = map(views.operand, operands), ints(ranks)
    if a.ndim < ranks[0] or b.ndim < ranks[1]:
        raise ValueError(f"{op}: shapes {a.shape} and {b.shape} do not have {ranks[0]} and {ranks[1]} axes")
    if axes is None:
        return product(a, b)
    chosen = [*map(ints, axes), *[()] * (len(axes) == 2)]
    if tuple(map(len, chosen)) != ranks:
        raise ValueError(f"{op}: `axes` has to list {ranks} axes of the operands and the result, not {axes}")
    last = [range(-rank, 0) for rank in ranks]
    result = product(ops.moveaxis(a, chosen[0], last[0]), ops.moveaxis(b, chosen[1], last[1]))
    return ops.moveaxis(result, last[2], chosen[2])


def matmul(
    x1: ArrayLike,
    x2: ArrayLike,
    /,
    out: Out | None = None,
    *,
    axes: _Axes = None,
    dtype: DTypeLike | None = None,
    casting: str = "same_kind",
    order: str = "K",
    subok: bool = True,
) -> Array:
    """`x1 @ x2`: the product of the matrices in the last two axes, or in `axes`, or of vectors. Other axes broadcast.

    It is computed in `dtype`. Narrow floats for `float32`, and narrow ints for `int32`, are read as they are.
    """
    if axes is None:
        return into("matmul", _in_order(_native.matmul(x1, x2, dtype, casting), order), out, casting)
    rows, columns = (min(views.operand(each).ndim, 2) for each in (x1, x2))
    ranks = (rows, columns, rows + columns - 2)
    result = _over_axes("matmul", lambda a, b: _native.matmul(a, b, dtype, casting), (x1, x2), ranks, axes)
    return into("matmul", _in_order(result, order), out, casting)


def matvec(
    x1: ArrayLike,
    x2: ArrayLike,
    /,
    out: Out | None = None,
    *,
    axes: _Axes = None,
    dtype: DTypeLike | None = None,
    casting: str = "same_kind",
    order: str = "K",
    subok: bool = True,
) -> Array:
    """Each matrix of `x1` times the vector of `x2`, in their last axes or in `axes`. Other axes broadcast."""

    def product(matrices: Array, vectors: Array) -> Array:
        return ops.squeeze(_native.matmul(matrices, vectors[..., None], dtype, casting), -1, False)

    return into("matvec", _in_order(_over_axes("matvec", product, (x1, x2), (2, 1, 1), axes), order), out, casting)


def vecmat(
    x1: ArrayLike,
    x2: ArrayLike,
    /,
    out: Out | None = None,
    *,
    axes: _Axes = None,
    dtype: DTypeLike | None = None,
    casting: str = "same_kind",
    order: str = "K",
    subok: bool = True,
) -> Array:
    """Each vector of `x1`, conjugated, times the matrix of `x2`, in their last axes or in `axes`. Other axes broadcast."""

    def product(vectors: Array, matrices: Array) -> Array:
        return ops.squeeze(_native.matmul(vectors.conj()[..., None, :], matrices, dtype, casting), -2, False)

    return into("vecmat", _in_order(_over_axes("vecmat", product, (x1, x2), (1, 2, 1), axes), order), out, casting)


def tensordot(a: ArrayLike, b: ArrayLike, axes: int | Sequence[Ints] = 2) -> Array:
    """The sum of products over the last `axes` axes of `a` and the first of `b`, or over a list of axes of each."""
    return rules.tensordot(a, b, axes)


def dot(a: ArrayLike, b: ArrayLike, out: Out | None = None) -> Array:
    """The sum of products over the last axis of `a` and the last but one of `b`, or its only one. Scalars multiply."""
    return into("dot", rules.dot(a, b), out, "no")


def vecdot(
    x1: ArrayLike,
    x2: ArrayLike,
    /,
    out: Out | None = None,
    *,
    axes: _Axes = None,
    axis: int = -1,
    keepdims: bool = False,
    dtype: DTypeLike | None = None,
    casting: str = "same_kind",
    order: str = "K",
    subok: bool = True,
) -> Array:
    """The dot products of the vectors along an axis, with those of `x1` conjugated. The other axes broadcast."""
    operands = alike("vecdot", (x1, x2), dtype, casting)
    chosen = [axis, axis] if axes is None else axes[: 2 if keepdims else None]
    result = _over_axes("vecdot", lambda a, b: rules.vecdot(a, b, -1), operands, (1, 1, 0), chosen)
    if keepdims:
        result = ops.unsqueeze(result, ints(axes[2])[0] if axes and len(axes) > 2 else axis)
    return into("vecdot", _in_order(result, order), out, casting)


def inner(a: ArrayLike, b: ArrayLike, /) -> Array:
    """The sum of products over the last axis of each. Scalars multiply."""
    return rules.inner(a, b)


def vdot(a: ArrayLike, b: ArrayLike, /) -> Array:
    """The dot product of the flattened arrays, with `a` conjugated."""
    return rules.vdot(a, b)


def cross(
    a: ArrayLike, b: ArrayLike, axisa: int = -1, axisb: int = -1, axisc: int = -1, axis: int | None = None
) -> Array:
    """The cross products of the vectors of size 3 along `axisa` and `axisb`, along `axisc`. `axis` stands for all three."""
    if axis is not None:
        axisa = axisb = axisc = axis
    return _over_axes("cross", lambda a, b: rules.cross(a, b, -1), (a, b), (1, 1, 1), (axisa, axisb, axisc))


def outer(a: ArrayLike, b: ArrayLike, out: Out | None = None) -> Array:
    """The matrix of each element of `a` times each of `b`. Both are flattened first."""
    return into("outer", rules.outer(a, b), out)


def kron(a: ArrayLike, b: ArrayLike) -> Array:
    """The Kronecker product: for each element of `a`, a block of that times `b`."""
    return rules.kron(a, b)


def trace(
    a: ArrayLike,
    offset: int = 0,
    axis1: int = 0,
    axis2: int = 1,
    dtype: DTypeLike | None = None,
    out: Out | None = None,
) -> Array:
    """The sum of a diagonal of the matrices in two axes. Without a `dtype`, bools and ints give 64 bits."""
    return into("trace", rules.trace(a, diagonal_offset(offset), axis1, axis2, dtype), out, "unsafe")
