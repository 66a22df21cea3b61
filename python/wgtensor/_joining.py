"""Joining and splitting along the axes that have names: rows, columns and depth."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from ._arguments import ArrayLike, Ints
from ._creation import copy
from ._dtypes import DTypeLike
from ._inspection import result_type
from ._manipulation import concatenate, split
from ._native import Array, views
from ._rules import rules

# fmt: off
__all__ = [
    "append", "atleast_1d", "atleast_2d", "atleast_3d", "block", "column_stack", "dsplit", "dstack", "hsplit", "hstack",
    "vsplit", "vstack",
]
# fmt: on


def with_rank(a: ArrayLike, rank: int) -> Array:
    """The array itself, or a view with as many new first axes as it lacks."""
    return rules.array(a, None, None, None, rank)


def _each(lift: Callable[[ArrayLike], Array], arrays: Sequence[ArrayLike]) -> Any:
    return lift(arrays[0]) if len(arrays) == 1 else tuple(map(lift, arrays))


def atleast_1d(*arys: ArrayLike) -> Any:
    """Each array itself, or a vector of a scalar. Several give a tuple."""
    return _each(rules.atleast_1d, arys)


def atleast_2d(*arys: ArrayLike) -> Any:
    """Each array itself, or a view of it as one row. Several give a tuple."""
    return _each(rules.atleast_2d, arys)


def atleast_3d(*arys: ArrayLike) -> Any:
    """Each array itself, or a view of shape `(1, n, 1)` for a vector and `(m, n, 1)` for a matrix."""
    return _each(rules.atleast_3d, arys)


def _listed(op: str, parts: Sequence[ArrayLike] | Array) -> Sequence[ArrayLike] | Array:
    if not hasattr(parts, "__getitem__"):
        raise TypeError(f"{op}: the arrays have to be in a list or a tuple, not a {type(parts).__name__}")
    return parts


def vstack(tup: Sequence[ArrayLike] | Array, *, dtype: DTypeLike | None = None, casting: str = "same_kind") -> Array:
    """The arrays joined along the first axis. A vector is a row."""
    return rules.vstack(_listed("vstack", tup), dtype, casting)


def hstack(tup: Sequence[ArrayLike] | Array, *, dtype: DTypeLike | None = None, casting: str = "same_kind") -> Array:
    """The arrays joined along the second axis, or vectors end to end."""
    return rules.hstack(_listed("hstack", tup), dtype, casting)


def dstack(tup: Sequence[ArrayLike] | Array) -> Array:
    """The arrays joined along the third axis, after `atleast_3d`."""
    return rules.dstack(_listed("dstack", tup))


def column_stack(tup: Sequence[ArrayLike] | Array) -> Array:
    """The arrays joined along the second axis. A vector is a column."""
    return rules.column_stack(_listed("column_stack", tup))


def append(arr: ArrayLike, values: ArrayLike, axis: int | None = None) -> Array:
    """A new array of `arr` and then `values`, along an axis or with both flattened."""
    return rules.append(arr, values, axis)


def _blocks(nest: Any, place: str) -> tuple[Any, int, int]:
    """The lists with an array for each block, their depth, and the most axes of a block."""
    if isinstance(nest, tuple):
        raise TypeError(f"block: {place} is a tuple, but only lists arrange blocks")
    if not isinstance(nest, list):
        x = views.operand(nest)
        return x, 0, x.ndim
    if not nest:
        raise ValueError(f"block: {place} is an empty list")
    parts, depths, ranks = zip(*(_blocks(each, f"{place}[{at}]") for at, each in enumerate(nest)), strict=True)
    if len(set(depths)) > 1:
        raise ValueError(f"block: the entries of {place} are nested to different depths, {depths}")
    return parts, depths[0] + 1, max(ranks)


def block(arrays: Any) -> Array:
    """One array of nested lists of blocks. The innermost lists join along the last axis, and so on outwards."""
    nest, depth, rank = _blocks(arrays, "arrays")
    if depth == 0:
        return copy(nest)
    leaves = [nest]
    for _ in range(depth):
        leaves = [each for row in leaves for each in row]
    # Promoting row by row could end in another dtype than promoting all at once.
    dtype = result_type(*leaves)

    def joined(part: Any, level: int) -> Array:
        if level == 0:
            return with_rank(part, max(rank, depth))
        return concatenate([joined(each, level - 1) for each in part], -level, dtype=dtype)

    return joined(nest, depth)


def _split(op: str, ary: ArrayLike, indices_or_sections: Ints, axis: int, rank: int) -> list[Array]:
    x = views.operand(ary)
    if x.ndim < rank:
        raise ValueError(f"{op}: it takes an array of {rank} or more axes, not one of shape {x.shape}")
    return split(x, indices_or_sections, min(axis, x.ndim - 1))


def vsplit(ary: ArrayLike, indices_or_sections: Ints) -> list[Array]:
    """`split` along the first axis."""
    return _split("vsplit", ary, indices_or_sections, 0, 2)


def hsplit(ary: ArrayLike, indices_or_sections: Ints) -> list[Array]:
    """`split` along the second axis, or along a vector."""
    return _split("hsplit", ary, indices_or_sections, 1, 1)


def dsplit(ary: ArrayLike, indices_or_sections: Ints) -> list[Array]:
    """`split` along the third axis."""
    return _split("dsplit", ary, indices_or_sections, 2, 3)
