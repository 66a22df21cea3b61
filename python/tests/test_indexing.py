"""Reading and assigning through square brackets."""

from typing import Any

import numpy as np
import pytest
from comparing import assert_like_numpy, counting

import wgtensor as xp

s = np.s_
BASIC = [s[1], s[-1, 2, 3], s[..., ::-2], s[None, 1:, None], s[5:], s[()], s[np.int8(1), -(10**30) : 10**30]]
WITH_AN_ARRAY = [
    s[[1, 0]],
    s[..., [[3], [-1]]],
    s[:, 1, [0, 2]],
    s[0, :, [0, 2]],
    s[None, [1], ..., 0],
    s[:, [2, 1], ..., 0],
    s[:, []],
    s[[1, 1], :, [3, 0]],
    s[::-1, [[0], [2]], [1, 3]],
    s[1:, [2, 0], 1:3],
    s[[True, False]],
    s[..., np.eye(3, 4, dtype=bool)],
    s[np.eye(2, 3, dtype=bool), None, [3, 1]],
    s[np.zeros((2, 0), bool)],
    s[True],
    s[0, False, ..., 1],
]


@pytest.mark.parametrize("key", BASIC + WITH_AN_ARRAY, ids=str)
def test_reading(key: Any) -> None:
    assert_like_numpy(lambda _, x: x[key], counting(2, 3, 4))


def test_indices_on_the_device() -> None:
    assert_like_numpy(lambda _, x, at: (x[:, at], x[at[0]], x[at[0] :]), counting(2, 3), np.array([1, -1]))


@pytest.mark.parametrize("key", BASIC + WITH_AN_ARRAY, ids=str)
def test_assigning(key: Any) -> None:
    def program(_: Any, x: Any) -> Any:
        x[key] += x[key]
        x[0, 0] = -2.7
        return x

    assert_like_numpy(program, counting(2, 3, 4))


def test_a_list_is_assigned_exactly() -> None:
    x = xp.zeros(2, xp.int64)
    x[:] = [2**62 + 1, 1.5]
    assert x.tolist() == [2**62 + 1, 1]


def test_one_value_goes_through_a_mask_in_one_kernel() -> None:
    x = xp.asarray(counting(2, 3))
    before = xp.stats().dispatches
    x[x > 3] = -1
    assert (x.tolist(), xp.stats().dispatches - before) == ([[0, 1, 2], [3, -1, -1]], 1)


def test_assignment_changes_views_and_no_copies() -> None:
    x = xp.asarray([[1, 2], [3, 4]])
    row, copied, pending, same = x[0], x.copy(), x + 0, xp.asarray(x)
    row[0] = 7
    x[xp.asarray(1)] = [8, 9]
    assert (row.tolist(), same.tolist()) == ([7, 2], [[7, 2], [8, 9]])
    assert copied.tolist() == pending.tolist() == [[1, 2], [3, 4]]


def test_assignment_happens_in_place() -> None:
    cache = xp.asarray(np.zeros((1024, 256), np.float32))
    before = xp.stats().bytes_moved
    for step in range(4):
        cache[step] = step
        xp.eval(cache)
    assert xp.stats().bytes_moved - before < cache.nbytes / 10
    assert cache[:5, 0].tolist() == [0, 1, 2, 3, 0]


def test_iterating() -> None:
    x = xp.asarray([[1, 2], [3, 4]])
    assert (len(x), [row.tolist() for row in x], 3 in x, 5 in x) == (2, [[1, 2], [3, 4]], True, False)


def test_a_kept_element_or_copy_lets_go_of_its_array() -> None:
    xp.synchronize()
    before = xp.stats().bytes_live
    grids = [xp.asarray(np.full((256, 256), value, np.float32)) for value in range(4)]
    kept = [grids[0][5, 5], grids[1][:100].copy(), grids[2][:100].flatten(), xp.array(grids[3][:100])]
    del grids
    xp.synchronize()
    assert xp.stats().bytes_live - before < 301 * 1024
    assert [float(xp.max(each)) for each in kept] == [0, 1, 2, 3]
