"""Margins around an array."""

from __future__ import annotations

import sys
from collections.abc import Callable, Mapping
from typing import Any

from . import _native
from ._arguments import ArrayLike, Ints, axis_in, sizes
from ._host import download
from ._native import Array, ops, views

__all__ = ["pad"]

# The one keyword of each mode that has one.
_KEYWORDS = {
    "constant": "constant_values",
    "linear_ramp": "end_values",
    **dict.fromkeys(["maximum", "mean", "median", "minimum"], "stat_length"),
    **dict.fromkeys(["reflect", "symmetric"], "reflect_type"),
    **dict.fromkeys(["edge", "empty", "wrap"]),
}


def _pairs(what: str, given: Any, rank: int) -> list[Any]:
    """A value before and one after each axis. Those of our arrays stay on the GPU."""
    import numpy as np

    try:
        if type(given) is Array:
            return list(views.broadcast_to(given, (rank, 2)))
        return list(np.broadcast_to(given, (rank, 2)).tolist())
    except ValueError:
        raise ValueError(f"pad: each of the {rank} axes has one {what} or two, not {given!r}") from None


def _widths(given: Any, rank: int) -> list[tuple[int, int]]:
    if type(given) is int and 0 <= given < 1 << 63:
        return [(given, given)] * rank
    import numpy as np

    if isinstance(given, Mapping):
        by_axis = {axis_in("pad", axis, rank): np.broadcast_to(width, 2) for axis, width in given.items()}
        given = [by_axis.get(axis, (0, 0)) for axis in range(rank)]
    widths = np.asarray(given)
    if widths.dtype.kind not in "iu" and widths.size:
        raise TypeError(f"pad: the widths have to be ints, not {widths.dtype}")
    sizes("pad", widths.ravel().tolist())
    return [(before, after) for before, after in _pairs("width", widths, rank)]


def _lengths(given: Any) -> Any:
    import numpy as np

    lengths = np.asarray(given, dtype=object)
    rounded = [sys.maxsize if each is None else round(each) for each in lengths.flat]
    return np.reshape(sizes("pad", rounded), lengths.shape)


def _each_side(x: Array, axis: int, widths: tuple[int, int], mode: str, values: Any) -> Array:
    """Pads one axis with a value of its own on either side."""
    before, after = (
        _native.pad(x, [pair if each == axis else (0, 0) for each in range(x.ndim)], mode, value)
        for pair, value in zip([(widths[0], 0), (0, widths[1])], values, strict=True)
    )
    return ops.concat([before, ops.narrow(after, axis, x.shape[axis], widths[1])], axis)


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
    x = views.operand(array)
    widths = _widths(pad_width, x.ndim)
    if callable(mode):
        import numpy as np

        return views.operand(np.pad(download(x), widths, mode, **kwargs))  # type: ignore[call-overload, unused-ignore]
    if not isinstance(mode, str) or mode not in _KEYWORDS:
        raise ValueError(f"pad: `mode` is a function or one of {sorted(_KEYWORDS)}, not {mode!r}")
    keyword = _KEYWORDS[mode]
    if kwargs and (strays := kwargs.keys() - {keyword}):
        raise ValueError(f"pad: mode {mode!r} does not take {sorted(strays)}")
    value = kwargs.get(keyword or "", 0)
    if keyword == "stat_length":
        value = _lengths(kwargs.get(keyword))
        if mode in ("maximum", "minimum") and not value.all():
            raise ValueError(f"pad: there is no {mode} of a `stat_length` of 0")
    elif keyword == "reflect_type":
        mode, value = f"odd {mode}" if value == "odd" else mode, 0
    if isinstance(value, (int, float, complex)) or getattr(value, "ndim", None) == 0:
        padded = _native.pad(x, widths, mode, value)
    else:
        padded = ops.contiguous(x)
        for axis, values in enumerate(_pairs("value", value, x.ndim)):
            padded = _each_side(padded, axis, widths[axis], mode, values)
    return padded if x._is_row_major else views.like(x, padded, "A")
