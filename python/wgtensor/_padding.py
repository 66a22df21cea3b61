"""Margins around an array."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from ._arguments import ArrayLike, Ints, axis_in, ints
from ._dispatch import copied
from ._host import download
from ._native import Array, views
from ._rules import rules

__all__ = ["pad"]

_KEYWORDS = ("constant_values", "end_values", "stat_length", "reflect_type")


def _listed(given: Any) -> Any:
    """What is on the host, as Python's lists and numbers."""
    if type(given) is not Array and hasattr(given, "tolist"):
        return given.tolist()
    return list(map(_listed, given)) if isinstance(given, Sequence) and not isinstance(given, str) else given


def pad(
    array: ArrayLike,
    pad_width: ArrayLike | Mapping[int, Ints],
    mode: str | Callable[..., object] = "constant",
    **kwargs: Any,
) -> Array:
    """`array` extended before and after each axis: by one width, one pair of widths, a pair for each axis, or a dict by axis.

    - 'constant' adds `constant_values`, and 'linear_ramp' even steps to `end_values`. Both are 0 by default.
    - 'maximum', 'minimum', 'mean' and 'median' add that of the nearest `stat_length` entries, by default of all.
    - 'reflect' and 'symmetric' add a mirror image, without and with the last entry. `reflect_type='odd'` also mirrors the values.
    - 'edge' repeats the last entry, 'wrap' goes on from the other end, and 'empty' promises no value.
    - A function is called on the host for each vector, as by NumPy.

    Values and lengths may differ by axis and side, as widths do.
    """
    if type(pad_width) is int and type(mode) is str and not kwargs:
        return rules.pad(array, pad_width, mode, None, None, None, None)
    x, widths = views.operand(array), _listed(pad_width)
    if isinstance(widths, Mapping):
        by_axis = {axis_in("pad", axis, x.ndim): ints(width) for axis, width in widths.items()}
        given = (by_axis.get(axis, (0,)) for axis in range(x.ndim))
        widths = [pair * 2 if len(pair) == 1 else pair for pair in given]
    if callable(mode):
        import numpy as np

        return views.operand(np.pad(download(x), copied(widths), mode, **kwargs))  # type: ignore[call-overload, unused-ignore]
    if strays := kwargs.keys() - _KEYWORDS:
        raise ValueError(f"pad: mode {mode!r} does not take {sorted(strays)}")
    for name, value in kwargs.items():
        if value is None and name != "stat_length":
            raise TypeError(f"pad: `{name}` cannot be None")
    return rules.pad(x, widths, str(mode), *(_listed(kwargs.get(name)) for name in _KEYWORDS))
