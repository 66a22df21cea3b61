"""Counting values in bins."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from typing import Any, TypeAlias

from ._arguments import ArrayLike, as_indices, checked
from ._errors import Unsupported
from ._native import Array, views
from ._rules import rules

__all__ = ["bincount", "digitize", "histogram", "histogram2d", "histogram_bin_edges", "histogramdd"]

Range: TypeAlias = Sequence[float] | None


def bincount(x: ArrayLike, /, weights: ArrayLike | None = None, minlength: int = 0) -> Array:
    """How often each number from 0 up occurs in a vector of ints, or the sum of its `weights`."""
    return rules.bincount(as_indices(x), weights, minlength)


def digitize(x: ArrayLike, bins: ArrayLike, right: bool = False) -> Array:
    """The number of each value's bin between the rising or falling edges `bins`.

    A bin holds its lower edge, or with `right` its upper one.
    """
    checked(rules.digitize(0, bins, right))
    return rules.digitize(x, bins, right)


def _has_axes(given: object) -> bool:
    return isinstance(given, Sequence) or getattr(given, "ndim", 0) > 0


def _bins(given: Any) -> Any:
    """A number of bins, or their edges."""
    return views.operand(given) if _has_axes(given) else operator.index(given)


def _ends(given: Any) -> Any:
    """Ranges, with each end as a number on the host. One of an array keeps its dtype."""
    if given is None or type(given) in (int, float, str):
        return given
    import numpy as np

    return list(map(_ends, given)) if _has_axes(given) else np.asarray(given)[()]


def _histogram(
    op: str, a: ArrayLike, bins: Any, range: Range, density: bool | None, weights: ArrayLike | None
) -> tuple[Array, Array]:
    x, kind = views.operand(a), bins if isinstance(bins, str) else _bins(bins)
    if x.dtype.kind == "c":
        raise Unsupported(f"{op}: not defined for {x.dtype}")
    totals, edges = rules.histogram(x, kind, None if type(kind) is Array else _ends(range), density, weights)
    if type(kind) is Array or range is None:
        checked(edges)
    return totals, kind if type(kind) is Array else edges


def histogram(
    a: ArrayLike,
    bins: ArrayLike | str = 10,
    range: Range = None,
    density: bool | None = None,
    weights: ArrayLike | None = None,
) -> tuple[Array, Array]:
    """The number of values in each bin, or the sum of their `weights`, and the edges.

    `bins` is a number, the edges, or a rule: "auto", "fd", "scott", "sqrt", "rice", "sturges", "doane" or "stone". With
    `density` a bin gets its share of the total, over its width.
    """
    return _histogram("histogram", a, bins, range, density, weights)


def histogram_bin_edges(
    a: ArrayLike, bins: ArrayLike | str = 10, range: Range = None, weights: ArrayLike | None = None
) -> Array:
    """The edges of a `histogram`, without the counts."""
    return _histogram("histogram_bin_edges", a, bins, range, False, weights)[1]


def _grid(bins: Any) -> Any:
    return list(map(_bins, bins)) if _has_axes(bins) else operator.index(bins)


def _check_edges(edges: Sequence[Array], grid: Any, ranges: Sequence[Range] | None) -> None:
    """Waits for those that were given, or that follow from the values."""
    for at, each in enumerate(edges):
        if ranges is None or ranges[at] is None or (isinstance(grid, list) and type(grid[at]) is Array):
            checked(each)


def histogramdd(
    sample: ArrayLike,
    bins: ArrayLike = 10,
    range: Sequence[Range] | None = None,
    density: bool | None = None,
    weights: ArrayLike | None = None,
) -> tuple[Array, list[Array]]:
    """`histogram` for points in several dimensions: an array with a row for each, or a list of their coordinates.

    `bins` is a number, or has a number or the edges for each dimension. The counts are `float64`.
    """
    x, grid = views.operand(sample), _grid(bins)
    points = x.T if x.ndim == 2 and not hasattr(sample, "shape") else x
    totals, edges = rules.histogramdd(points, grid, _ends(range), density, weights)
    _check_edges(edges, grid, range)
    return totals, edges


def histogram2d(
    x: ArrayLike,
    y: ArrayLike,
    bins: Any = 10,
    range: Sequence[Range] | None = None,
    density: bool | None = None,
    weights: ArrayLike | None = None,
) -> tuple[Array, Array, Array]:
    """`histogramdd` for the points `(x, y)`, and the edges of both axes. `bins` may also be edges for both."""
    grid = _grid([bins, bins] if _has_axes(bins) and len(bins) not in (1, 2) else bins)
    totals, across, down = rules.histogram2d(x, y, grid, _ends(range), density, weights)
    _check_edges((across, down), grid, range)
    return totals, across, down
