"""Picking elements by conditions, or from several arrays."""

from __future__ import annotations

from collections.abc import Sequence

from . import _native
from ._arguments import ArrayLike, Out, axis_in, into, unless
from ._inspection import promoted
from ._manipulation import broadcast_arrays, broadcast_shapes, stack
from ._native import Array, brought_within, ops, views
from ._positions import integers, within
from ._rules import rules

__all__ = ["choose", "compress", "extract", "select"]


def choose(a: ArrayLike, choices: Sequence[ArrayLike] | Array, out: Out | None = None, mode: str = "raise") -> Array:
    """For each element of `a`, that of the choice which it names. All broadcast together."""
    if len(choices) == 0:
        raise ValueError("choose: there has to be at least one choice")
    table = choices if isinstance(choices, Array) else stack(broadcast_arrays(*promoted("choose", choices)))
    numbers, count = integers("choose", a), len(table)
    shape = broadcast_shapes(numbers.shape, table.shape[1:])
    if mode == "raise" and 0 not in shape:
        numbers = within(
            a, numbers, range(count), lambda at: ValueError(f"choose: {at} names none of the {count} choices")
        )
    numbers = rules.broadcast_to(brought_within("choose", numbers, count, mode), (1, *shape))
    table = table[(slice(None), *[None] * (len(shape) + 1 - table.ndim))]
    return into("choose", ops.take_along_axis(table, numbers, 0)[0].copy(), out, "unsafe")


def select(condlist: Sequence[ArrayLike], choicelist: Sequence[ArrayLike], default: ArrayLike = 0) -> Array:
    """For each element, the choice of the first condition that holds, or else `default`."""
    if len(condlist) != len(choicelist) or len(condlist) == 0:
        raise ValueError(f"select: {len(condlist)} conditions and {len(choicelist)} choices do not pair up")
    *choices, result = promoted("select", [*choicelist, default])
    for condition, choice in reversed(list(zip(map(views.operand, condlist), choices, strict=True))):
        if condition.dtype.kind != "b":
            raise TypeError(f"select: a condition holds bools, not {condition.dtype}")
        result = _native.select(condition, choice, result)
    return result


def compress(condition: ArrayLike, a: ArrayLike, axis: int | None = None, out: Out | None = None) -> Array:
    """The entries of an axis, or of the flattened array, where a vector is true. That may be shorter than the axis."""
    mask, x = views.operand(condition), views.operand(a)
    if mask.ndim != 1:
        raise ValueError(f"compress: the condition is a vector, not of shape {mask.shape}")
    x = x.reshape(-1) if axis is None or not x.ndim else x
    axis = axis_in("compress", axis or 0, x.ndim)
    if mask.size > x.shape[axis] and mask[x.shape[axis] :].any():
        raise IndexError(f"compress: the condition is true past the {x.shape[axis]} entries that there are")
    return into("compress", ops.take(x, mask.nonzero()[0], axis), out)


def extract(condition: ArrayLike, arr: ArrayLike) -> Array:
    """The elements where `condition` is true, with both flattened."""
    mask, x = views.operand(condition), views.operand(arr)
    if mask.size > x.size:
        refusal = IndexError(f"extract: the condition is true past the last of the {x.size} elements")
        x = unless(mask.reshape(-1)[x.size :] != 0, refusal, x)
    return rules.extract(mask, x)
