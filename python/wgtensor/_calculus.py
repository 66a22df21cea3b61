"""Functions that are given by samples: their differences, slopes, integrals and values between."""

from __future__ import annotations

import math

from . import _native
from ._arguments import ArrayLike, Ints, axes_in, axis_in
from ._dtypes import float64
from ._native import Array, alike, ops, rules, views

__all__ = ["ediff1d", "gradient", "interp", "trapezoid", "unwrap"]


def ediff1d(ary: ArrayLike, to_end: ArrayLike | None = None, to_begin: ArrayLike | None = None) -> Array:
    """Each element of the flattened array less the one before it, between `to_begin` and `to_end`."""
    x = ops.reshape(ary, -1)
    parts = [ops.reshape(part, -1) for part in (to_begin, x[1:] - x[:-1], to_end) if part is not None]
    return parts[0] if len(parts) == 1 else _native.join(parts, 0, False, x.dtype, "same_kind")


def _steps(spacing: ArrayLike, size: int) -> ArrayLike:
    if type(spacing) in (int, float):
        return spacing
    given = views.operand(spacing)
    if given.shape not in ((), (size,)):
        raise ValueError(f"gradient: a spacing is a number or {size} coordinates, not of shape {given.shape}")
    return ops.diff(ops.cast(given, float64) if given.dtype.kind in "biu" else given, 1, 0) if given.ndim else given


def gradient(
    f: ArrayLike, *varargs: ArrayLike, axis: Ints | None = None, edge_order: int = 1
) -> Array | tuple[Array, ...]:
    """The slopes of samples along these axes, or along each, by differences of the second order.

    `varargs` is the step for all axes, or for each its step or its coordinates. The ends have `edge_order`, 1 or 2.
    """
    x = views.operand(f)
    chosen, spacings = axes_in("gradient", axis, x.ndim), varargs or (1,)
    if len(spacings) == 1 != len(chosen) and (type(spacings[0]) in (int, float) or not views.operand(spacings[0]).ndim):
        spacings *= len(chosen)
    if len(spacings) != len(chosen):
        raise TypeError(f"gradient: {len(chosen)} axes cannot have {len(spacings)} spacings")
    slopes = tuple(
        ops.gradient(x, _steps(spacing, x.shape[each]), each, edge_order)
        for each, spacing in zip(chosen, spacings, strict=True)
    )
    if slopes and x.dtype.kind == "b":
        raise TypeError("gradient: not defined for bool")
    return slopes[0] if len(slopes) == 1 else slopes


def trapezoid(y: ArrayLike, x: ArrayLike | None = None, dx: ArrayLike = 1.0, axis: int = -1) -> Array:
    """The integral of samples along an axis by the trapezoid rule. They lie at `x`, or else `dx` apart."""
    samples = views.operand(y)
    axis_in("trapezoid", axis, samples.ndim)
    if x is not None:
        at = views.operand(x)
        steps = ops.diff(at, 1, 0 if at.ndim == 1 else axis)
    elif type(dx) in (int, float, complex):
        return ops.trapezoid(samples, dx, axis)
    else:
        # A vector of `dx` broadcasts as any array does, and does not follow `axis`.
        steps = views.operand(dx)
        steps = steps[None] if steps.ndim == 1 < samples.ndim else steps
    samples, steps = alike("trapezoid", [samples, steps])
    return ops.trapezoid(samples, steps, axis)


def unwrap(p: ArrayLike, discont: float | None = None, axis: int = -1, *, period: ArrayLike = math.tau) -> Array:
    """The values plus whole periods, so that none jumps by more than half of one. Jumps below `discont` stay."""
    x = views.operand(p)
    if type(period) not in (int, float):
        x, period = alike("unwrap", [x, period])
    return ops.unwrap_phase_with(x, axis, period, None if discont is None else float(discont))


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
