"""Functions that are given by samples: their differences, slopes, integrals and values between."""

from __future__ import annotations

import math

from ._arguments import ArrayLike, Ints
from ._native import Array, ops
from ._rules import rules

__all__ = ["ediff1d", "gradient", "interp", "trapezoid", "unwrap"]


def ediff1d(ary: ArrayLike, to_end: ArrayLike | None = None, to_begin: ArrayLike | None = None) -> Array:
    """Each element of the flattened array less the one before it, between `to_begin` and `to_end`."""
    x = ops.reshape(ary, -1)
    parts = [ops.reshape(part, -1) for part in (to_begin, x[1:] - x[:-1], to_end) if part is not None]
    return parts[0] if len(parts) == 1 else rules.concatenate(parts, 0, x.dtype, "same_kind")


def gradient(
    f: ArrayLike, *varargs: ArrayLike, axis: Ints | None = None, edge_order: int = 1
) -> Array | tuple[Array, ...]:
    """The slopes of samples along these axes, or along each, by differences of the second order.

    `varargs` is the step for all axes, or for each its step or its coordinates. The ends have `edge_order`, 1 or 2.
    """
    slopes = rules.gradient(f, varargs, axis, edge_order)
    return slopes if isinstance(slopes, Array) else tuple(slopes)


def trapezoid(y: ArrayLike, x: ArrayLike | None = None, dx: ArrayLike = 1.0, axis: int = -1) -> Array:
    """The integral of samples along an axis by the trapezoid rule. They lie at `x`, or else `dx` apart."""
    return rules.trapezoid(y, x, dx if x is None else 1.0, axis)


def unwrap(p: ArrayLike, discont: float | None = None, axis: int = -1, *, period: ArrayLike = math.tau) -> Array:
    """The values plus whole periods, so that none jumps by more than half of one. Jumps below `discont` stay."""
    return rules.unwrap(p, discont, axis, period)


def interp(
    x: ArrayLike,
    xp: ArrayLike,
    fp: ArrayLike,
    left: ArrayLike | None = None,
    right: ArrayLike | None = None,
    period: float | None = None,
) -> Array:
    """At `x`, the function that is `fp` at the rising points `xp` and straight between.

    Beyond them it is constant, or `left` and `right`. With a `period` it repeats, and the points may be in any order.
    """
    return rules.interp(x, xp, fp, left, right, period)
