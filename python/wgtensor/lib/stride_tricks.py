"""Views with strides of their own."""

from __future__ import annotations

from collections.abc import Sequence

from .._arguments import ArrayLike, Ints
from .._manipulation import sliding_window_view
from .._native import Array, views
from .._rules import rules

__all__ = ["as_strided", "sliding_window_view"]


def as_strided(
    x: ArrayLike,
    shape: Ints | None = None,
    strides: Sequence[int] | None = None,
    subok: bool = False,
    writeable: bool = True,
) -> Array:
    """A view from the first element of `x` on, with these strides in bytes.

    It has to stay within the base of `x`, and is read-only if it repeats elements.
    """
    source = views.as_array(x)
    sizes = source.shape if shape is None else shape
    if strides is None:
        strides = source.strides if shape is None else views.converted(_blank(source, sizes), None, "C", "no").strides
    return views.as_strided(source, sizes, list(strides), writeable)


def _blank(like: Array, shape: Ints) -> Array:
    return rules.broadcast_to(like.dtype(0), shape)
