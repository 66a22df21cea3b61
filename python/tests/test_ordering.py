"""Sorting, sets, statistics and scatters under NumPy's names."""

import pickle
from typing import Any

import numpy as np
import pytest
from comparing import Program, assert_like_numpy, counting, normal

import wgtensor as xp

TIES = np.array([[3, 0, 3, 1], [0, 7, 1, 3]], np.int32)
GAPS = np.array([[1.5, np.nan, -2], [np.nan, 4, 0]], np.float32)


def changed(change: Program) -> Program:
    def program(m: Any, x: Any) -> Any:
        change(m, x)
        return x

    return program


OF_INTS = {
    "sort": lambda m, x: (m.sort(x), m.sort(x, axis=None), m.argsort(x, 0, kind="stable")),
    "sort in place": changed(lambda _, x: x.sort()),
    "unique": lambda m, x: (*m.unique(x, True, True, True), m.unique(x), *m.unique_counts(x)),
    "nonzero": lambda m, x: (*m.nonzero(x), m.count_nonzero(x, axis=1)),
    "searchsorted": lambda m, x: (m.searchsorted(x[1], x, "right", m.argsort(x[1])), m.searchsorted(x[1, :2], 0.5)),
    "isin": lambda m, x: (m.isin(x, [1, 7]), m.isin(x, [], invert=True)),
    "repeat": lambda m, x: (m.repeat(x, x[0], axis=1), m.repeat(x, [2])),
    "bincount": lambda m, x: (m.bincount(x[1], minlength=9), m.bincount(x[0], x[1])),
    "histogram": lambda m, x: (*m.histogram(x, 3), *m.histogram(x, [0, 1, 5], weights=x)),
    "median": lambda m, x: (m.median(x), m.quantile(x, [0.25, 0.5], axis=1, keepdims=True)),
    "interp": lambda m, x: (m.interp(x, [1, 5], [2, 4j]), m.interp(x, [1, 5], [np.inf, 4], -1, 9)),
    "accumulate": lambda m, x: (m.maximum.accumulate(x, 1), m.add.accumulate(x)),
    "add.at": changed(lambda m, x: m.add.at(x, (slice(None), [0, 3, 0]), [1, 2, 4])),
    "multiply.at": changed(lambda m, x: m.multiply.at(x, 1, 2.0)),
    "minimum.at": changed(lambda m, x: m.minimum.at(x, x > 1, 2)),
    "put_along_axis": changed(lambda m, x: m.put_along_axis(x, m.argmax(x, axis=0, keepdims=True), -1, 0)),
}


@pytest.mark.parametrize("name", OF_INTS)
def test_on_ints(name: str) -> None:
    assert_like_numpy(OF_INTS[name], TIES)


def test_nan() -> None:
    assert_like_numpy(lambda m, x: (m.nansum(x), m.nanmean(x, 0), m.nanmax(x, 1), m.nanmin(x), m.median(x, 0)), GAPS)
    assert_like_numpy(lambda m, x: (m.unique(x), m.unique_counts(x).counts), GAPS)


def test_edges_are_rounded_as_numpys() -> None:
    assert_like_numpy(lambda m, x: (*m.histogram(x, 77), *m.histogram(x, 10, (-2, 3))), np.round(normal(500), 1))
    assert_like_numpy(lambda m, x: m.histogram(x, 10, np.array([-0.7, 0.3])), np.round(normal(500), 1))


def test_isin_does_not_round_ints() -> None:
    assert_like_numpy(lambda m, x: m.isin(x, [2**53, -1, 5]), np.array([2**53 + 1, 2**64 - 1, 5], np.uint64))


def test_mistakes() -> None:
    x = xp.asarray(TIES[0])
    with pytest.raises(ValueError, match=r"searchsorted: .*\[2\]"):
        xp.searchsorted(x, 1, sorter=[1, 0])
    with pytest.raises(ValueError, match="histogram: `range`"):
        xp.histogram(x, 2, (0, 1, 2))
    with pytest.raises(ValueError, match="argsort: axis 3"):
        xp.argsort(x[0], axis=3)


def test_what_numpy_lacks() -> None:
    assert [part.tolist() for part in xp.top_k(TIES[0], 3)] == [[3, 3, 1], [0, 2, 3]]
    assert xp.top_k(TIES, 1, axis=0, largest=False).indices.tolist() == [[1, 0, 1, 0]]
    assert xp.index_add(counting(2), [1, 1], 5).tolist() == [0, 11]
    assert pickle.loads(pickle.dumps(xp.add)) is xp.add


def test_searches_compare_large_ints_exactly() -> None:
    big = 2**62
    unsigned, signed = np.arange(big, big + 9, dtype=np.uint64), np.array([-1, big + 3, big + 5])
    assert xp.searchsorted(unsigned, signed, "right").tolist() == [0, 4, 6]
    assert [int(xp.searchsorted(signed, x)) for x in (big + 4, 2**63, np.uint64(big + 3))] == [2, 3, 1]
    assert xp.histogram(unsigned, signed)[0].tolist() == [3, 3]
    assert xp.histogram(signed, unsigned[::4])[0].tolist() == [1, 1]
    for values in (unsigned, signed):
        for bins, span in [(1, (big + 4, big + 4096)), (1, (0, np.uint64(big + 3))), (np.float32([0, big]), None)]:
            assert xp.histogram(values, bins, span)[0].tolist() == np.histogram(values, bins, span)[0].tolist()
