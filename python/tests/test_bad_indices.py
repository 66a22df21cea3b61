"""A write through an index that is out of range changes nothing, and the next read of that array says so."""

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
        x.sum().tolist()
    assert (x + 0).tolist() == [[0, 1, 2], [3, 4, 5]]


@pytest.mark.parametrize("rows", [3, 256])
def test_some_among_many_writes_are_reported_once(rows):
    x, at = xp.zeros(rows, "i4"), xp.arange(5000) % 2
    for turn in range(40):
        x[at - 500 * (turn % 4 == 1) * (xp.arange(5000) == 70)] += 1
        xp.eval(x)
    with pytest.raises(IndexError, match=f"index -500 .* size {rows}"):
        x.tolist()
    assert x[:3].tolist() == [30, 30, 0]


def test_values_that_were_read_through_one_never_pass_for_right():
    x, bad, good = xp.asarray([10, 20, 30], "i4"), xp.asarray([2, 7]), xp.asarray([0, 1])
    x[bad], x[good] = x[good], x[bad]
    for _ in range(3):
        with pytest.raises(IndexError):
            x.tolist()


def test_the_check_costs_one_dispatch_and_no_read():
    x, at = xp.asarray([1, 2, 3], "i4"), xp.asarray([0, 2])
    before = xp.stats()
    x[at] = 0
    xp.eval(x)
    assert (xp.stats().dispatches - before.dispatches, xp.stats().reads - before.reads) == (3, 0)


def test_what_was_read_through_one_stays_an_error():
    picked = xp.zeros(3)[xp.asarray([5])]
    for _ in range(2):
        with pytest.raises(IndexError, match="index 5"):
            print(picked)
