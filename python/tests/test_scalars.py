"""Elements and totals are values."""

import copy
import math
import pickle

import numpy as np
import pytest

import wgtensor as xp


def test_an_operator_in_place_makes_a_new_one():
    t, times = 0.0, []
    for _ in range(3):
        t += xp.sqrt(0.25)
        times.append(t)
    count = alias = (xp.arange(4) > 0).sum()
    count /= 2
    assert [*map(float, times), float(count), int(alias)] == [0.5, 1, 1.5, 1.5, 3]


def test_it_shares_nothing():
    x = xp.arange(4.0)
    first = x[1]
    x[1] = 9
    for view in (first[...], first.reshape(1), xp.asarray(first), first[None]):
        view += 1
    first.fill(3)
    assert first.item() == 1
    with pytest.raises(TypeError, match="scalar"):
        xp.add(1, 2, out=first)


def test_which_results_are_scalars():
    def kinds(m):
        x, cell = m.ones((2, 2)), m.zeros(())
        results = [
            x[0, 0],
            x[0, 0, ...],
            x.sum(),
            cell,
            cell[()],
            cell + 1,
            cell.copy(),
            m.float32(1),
            m.asarray(x[0, 0]),
        ]
        results += [x[0] @ x[0], m.where(True, 1, 2), x[0, 0].astype("i4"), x[0, 0].real, x[m.asarray(0), 0]]
        results += [copy.copy(x[0, 0]), pickle.loads(pickle.dumps(x[0, 0])), pickle.loads(pickle.dumps(cell))]
        return list(map(m.isscalar, results))

    assert kinds(xp) == kinds(np)


def test_an_array_without_axes_changes_in_place():
    cell = same = xp.zeros(())
    cell += 1
    assert same.item() == 1
    with pytest.raises(TypeError, match="unhashable"):
        hash(cell)


def test_it_serves_as_a_number():
    two, half = xp.arange(3).max(), xp.float64(2.5)
    assert ({two: "peak"}[2], [0] * two, two * (1,), b"abc"[:two] * two) == ("peak", [0, 0], (1, 1), b"abab")
    assert (math.floor(half), math.ceil(half), f"{half}", f"{half:.2f}") == (2, 3, "2.5", "2.50")
    assert len({two, xp.int8(2), 2, xp.float32("nan")}) == 2
