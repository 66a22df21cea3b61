"""Counting values in bins."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, TypeAlias

from . import _native
from ._arguments import ArrayLike, as_indices, checked, count
from ._dtypes import float64, int64
from ._errors import Unsupported
from ._native import Array, alike, ops, result_type, views

__all__ = ["bincount", "digitize", "histogram", "histogram2d", "histogram_bin_edges", "histogramdd"]

Range: TypeAlias = Sequence[float] | None


def bincount(x: ArrayLike, /, weights: ArrayLike | None = None, minlength: int = 0) -> Array:
    """How often each number from 0 up occurs in a vector of ints, or the sum of its `weights`."""
    numbers, least = views.operand(as_indices(x)), count("bincount", "`minlength`", minlength)
    if weights is None or numbers.size == 0:
        return ops.bincount(numbers, None, least)
    given = views.operand(weights)
    return ops.bincount(numbers, ops.cast(given, result_type([given.dtype, float64], [])), least)


def digitize(x: ArrayLike, bins: ArrayLike, right: bool = False) -> Array:
    """The number of each value's bin between the rising or falling edges `bins`.

    A bin holds its lower edge, or with `right` its upper one.
    """
    checked(ops.digitize(0, bins, right))
    return ops.digitize(x, bins, right)


def _has_axes(given: object) -> bool:
    return isinstance(given, Sequence) or getattr(given, "ndim", 0) > 0


def _ends(op: str, given: Range) -> tuple[float, float] | None:
    if given is not None and len(given) != 2:
        raise ValueError(f"{op}: `range` is a lower and an upper end, not {given}")
    return None if given is None else (float(given[0]), float(given[1]))


def _histogram(
    op: str, a: ArrayLike, bins: Any, range: Range, density: bool | None, weights: ArrayLike | None
) -> tuple[Array, Array]:
    x = views.operand(a)
    if x.dtype.kind == "c":
        raise Unsupported(f"{op}: not defined for {x.dtype}")
    if _has_axes(bins) and not isinstance(bins, str):
        edges = views.operand(bins)
        totals, sound = _native.histogram(x, ops.zeros(1, int64) if edges.shape == (0,) else edges, weights, density)
        checked(sound)
        return totals, edges
    values, ends = x, _ends(op, range)
    if range is not None and ends is not None:
        # An end with a dtype of its own widens the edges, as in NumPy.
        values = alike(op, [x, *(end for end in range if type(end) not in (bool, int, float))])[0]
        if x.dtype.kind in "iu" and max(map(abs, ends)) >= 2**53:
            # The edges are rounded, but what lies outside of ends that are ints counts nowhere.
            values = _native.select((x >= range[0]) & (x <= range[1]), values, math.nan)
    if isinstance(bins, str):
        bins = _native.histogram_bin_count(x, bins, ends)
        if weights is not None:
            raise TypeError(f"{op}: a rule for the number of bins takes no weights")
    totals, edges = _native.histogram(values, (count(op, "the number of bins", bins), ends), weights, density)
    return totals, checked(edges) if ends is None else edges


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


def _in_cells(
    op: str,
    coordinates: list[Array],
    bins: Any,
    ranges: Sequence[Range] | None,
    density: bool | None,
    weights: ArrayLike | None,
) -> tuple[Array, list[Array]]:
    rank = len(coordinates)
    bins, ranges = bins if _has_axes(bins) else [bins] * rank, [None] * rank if ranges is None else ranges
    if not len(bins) == len(ranges) == rank:
        raise ValueError(f"{op}: {rank} dimensions cannot have {len(bins)} kinds of bins and {len(ranges)} ranges")
    kinds: list[Any] = []
    for at, own in enumerate(bins):
        if _has_axes(own):
            kinds.append(views.operand(own))
            continue
        if own < 1:
            raise ValueError(f"{op}: there has to be at least one bin, not {own}")
        kinds.append((count(op, "the number of bins", own), _ends(op, ranges[at])))
        if ranges[at] is not None or coordinates[at].size == 0:
            coordinates[at] = ops.cast(coordinates[at], float64)
    weights = None if weights is None else ops.cast(weights, float64)
    totals, edges = _native.histogramdd(coordinates, kinds, weights, density)
    for each, kind in zip(edges, kinds, strict=True):
        if type(kind) is Array or kind[1] is None:
            checked(each)
    return ops.cast(totals, float64), edges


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
    x = views.operand(sample)
    if x.ndim > 2:
        raise ValueError(f"histogramdd: the sample has at most 2 axes, not shape {x.shape}")
    rows = x.reshape(1, x.size) if x.ndim < 2 else x.T if hasattr(sample, "shape") else x
    return _in_cells("histogramdd", list(rows), bins, range, density, weights)


def histogram2d(
    x: ArrayLike,
    y: ArrayLike,
    bins: Any = 10,
    range: Sequence[Range] | None = None,
    density: bool | None = None,
    weights: ArrayLike | None = None,
) -> tuple[Array, Array, Array]:
    """`histogramdd` for the points `(x, y)`, and the edges of both axes. `bins` may also be edges for both."""
    coordinates = alike("histogram2d", [x, y])
    if len(coordinates[0]) != len(coordinates[1]) or coordinates[0].ndim != 1:
        raise ValueError(f"histogram2d: shapes {[each.shape for each in coordinates]} are not those of equal vectors")
    bins = [bins, bins] if _has_axes(bins) and len(bins) not in (1, 2) else bins
    totals, (across, down) = _in_cells("histogram2d", coordinates, bins, range, density, weights)
    return totals, across, down
