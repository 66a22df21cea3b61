"""A write through an index that is out of range changes nothing, and the next read says so."""

import pytest

import wgtensor as xp

WRITES = [
    "x[bad] = 9",
    "x[bad] += 1",
    "x[0, bad] = [7, 8]",
    "x.T[1:][bad] = 9",
    "x[good, bad] -= 1",
    "x.view('u4')[bad] = 1",
    "x.T.flat[bad * 3] = 1",
    "xp.add.at(x, bad, 1)",
    "xp.bitwise_xor.at(x, bad, 1)",
    "xp.put_along_axis(x, bad[None], 9, 1)",
]


@pytest.mark.parametrize("write", WRITES)
def test_nothing_is_lost(write):
    x = xp.asarray([[0, 1, 2], [3, 4, 5]], "i4")
    with pytest.raises(IndexError, match="out of range"):
        exec(write, {"xp": xp, "x": x, "bad": xp.asarray([0, 2]) * 2, "good": xp.asarray([1, 0])})  # noqa: S102
        xp.ones(1).tolist()
    assert (x + 0).tolist() == [[0, 1, 2], [3, 4, 5]]


def test_one_among_many_writes_is_reported_once():
    x, at = xp.zeros(3, "i4"), xp.asarray([0, 1])
    for turn in range(150):
        target = x if turn % 2 else xp.zeros(3, "i4")
        target[at - 5 * (turn == 10)] += 1
    with pytest.raises(IndexError, match=r"index -[45] .* size 3"):
        x.tolist()
    assert x.tolist() == [75, 75, 0]


def test_what_was_read_through_one_stays_an_error():
    picked = xp.zeros(3)[xp.asarray([5])]
    for _ in range(2):
        with pytest.raises(IndexError, match="index 5"):
            print(picked)
