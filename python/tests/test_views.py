"""Views share their base: seeded random programs against NumPy, and what a write costs."""

import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from comparing import assert_like_numpy, counting, normal

import wgtensor as xp


def random_key(picker, shape):
    def part(size):
        if size and picker.random() < 0.25:
            return picker.randrange(-size, size)
        return slice(picker.choice([None, 1, -2]), picker.choice([None, None, -1]), picker.choice([1, 1, 2, -1]))

    return (*(part(size) for size in shape[: picker.randint(0, len(shape))]), ...)


def random_view(m, picker, a):
    match picker.randrange(7):
        case 0:
            return a.T
        case 1:
            return a.reshape(-1, order=picker.choice("CF"))
        case 2:
            return m.flip(a) if a.ndim else a[...]
        case 3:
            return m.moveaxis(a[None], 0, -1) if a.ndim < 4 else a.squeeze()
        case 4:
            return a.copy(order=picker.choice("CFK"))
    return a[random_key(picker, a.shape)]


def random_write(m, picker, a):
    key, number = random_key(picker, a.shape), picker.randint(1, 4)
    rows = [picker.randrange(len(a)) for _ in range(2)] if a.ndim and len(a) else None
    match picker.randrange(7):
        case 0:
            a[key] *= number
        case 1:
            a[...] = m.flip(a) - a.sum() / 8
        case 2:
            m.subtract(number, a[key], out=a[key])
        case 3 if rows:
            a[m.asarray(rows)] = a[0] * number
        case 4 if rows:
            m.add.at(a, rows, a[-1] / 2)
        case 5:
            a[key] = a[key].sum() / 4
        case _:
            a[key] += number


def random_program(seed, steps, may_read):
    def program(m, x):
        picker, arrays = random.Random(seed), [x.copy()]
        for _ in range(steps):
            a, kind = picker.choice(arrays), picker.random()
            if kind < 0.45:
                arrays.append(random_view(m, picker, a))
            elif kind < 0.9:
                random_write(m, picker, a)
            elif may_read:
                a[a > 9] = picker.choice([0, a[a > 9] - 5])
                a.tolist()
        return arrays

    return program


@pytest.mark.parametrize("seed", range(8))
def test_random_programs_of_views_writes_and_reads(seed):
    program, host = random_program(seed, 24, may_read=True), counting(4, 3, 5, dtype="float32")
    assert_like_numpy(program, host, rtol=1e-4)
    theirs, ours = program(np, host), program(xp, xp.asarray(host))
    for (a, b), (x, y) in zip(zip(theirs, theirs[::-1]), zip(ours, ours[::-1]), strict=True):
        assert xp.shares_memory(x, y) == np.shares_memory(a, b)
        assert (x.flags.c_contiguous, x.flags.f_contiguous) == (a.flags.c_contiguous, a.flags.f_contiguous)


@pytest.mark.parametrize("seed", range(8, 12))
def test_gradients_of_random_programs(seed):
    program, host = random_program(seed, 14, may_read=False), normal(3, 4, dtype="float64")

    def loss(m, x):
        return sum((a * a).sum() for a in program(m, x))

    # The loss is quadratic, so these differences are exact.
    steps = np.eye(host.size).reshape(-1, *host.shape)
    wanted = np.reshape([(loss(np, host + step) - loss(np, host - step)) / 2 for step in steps], host.shape)
    got = xp.grad(lambda x: loss(xp, x))(xp.asarray(host, "float32"))
    np.testing.assert_allclose(np.asarray(got), wanted, atol=1e-4 * np.abs(wanted).max())


def test_grad_leaves_its_argument_alone():
    def doubled(x):
        x *= 2
        return x.sum()

    x = xp.ones(2)
    assert (xp.grad(doubled)(x).tolist(), x.tolist()) == ([2, 2], [1, 1])


def test_helpers_rows_and_einsum_write_through():
    def program(m, x):
        first, column = x[0], x[:, 0]
        column[:] = 1
        x[0][1] = 5
        for row in x:
            row *= 2
        m.einsum("ii->i", x)[1:] = -1
        m.einsum("ij->i", x[:, :1])[...] = 99
        m.flip(x[:0], 0)[...] += 1
        x[m.argmax(x[:, 1])][0] = 7
        x.T.flat[::4] = [20, 30]
        return x, x.flat == 7, first, x.T.flat[[1, -1]], x.ravel("K"), m.asfortranarray(x).ravel("K")

    assert_like_numpy(program, counting(3, 3))


def test_parts_and_other_dtypes_are_views():
    def program(_, z, x, flags):
        z.T.imag[1:] = 5
        z.real *= 2
        z.view("f4")[0, 1:3] += 1
        z.real[[1], [0]] = -3
        x.view("u1")[1::4] = 1
        x.view("u1")[2:10].view("i4")[...] += 1
        x.view("f4")[3] = 1.5
        flags.view("u1")[0] = 1
        return z, z.view("i2"), x, x.view("i8"), x.view("c8"), flags

    assert_like_numpy(program, normal(2, 3, dtype="complex64"), counting(4), np.zeros(2, bool))


def test_a_gradient_flows_through_parts_and_is_refused_through_bits():
    def through_parts(x):
        z = x * (1 + 2j)
        z.imag *= x
        return (z.view("f4") ** 2).sum()

    assert xp.grad(through_parts)(xp.ones(1, "f4")).tolist() == [18]
    with pytest.raises(TypeError, match="stop_gradient"):
        xp.grad(lambda x: x.view("f2").sum())(xp.ones(2, "f4"))


def test_strides_flags_and_bases():
    def described(m):
        x = m.zeros((4, 1, 6), "f4")
        f = m.zeros((2, 3), order="F")
        views = [x, x[::-2, 0, 1:], f, f.T, f.astype("i2"), m.ones_like(f), f.copy(), x.view("u1")]
        return [(v.strides, v.flags.c_contiguous, v.flags["F"], v.base is x, v.flags.owndata) for v in views]

    assert described(xp) == described(np)


def test_shares_memory_is_exact():
    x = xp.zeros((6, 6))
    assert [xp.shares_memory(x[::2], other) for other in (x[1::2], x[:, 1], x.copy())] == [False, True, False]
    assert xp.may_share_memory(x[::2], x[1::2])


def test_read_only_views():
    x, tricks = xp.zeros((3, 3)), xp.lib.stride_tricks
    frozen = x[1:]
    frozen.flags.writeable = False
    repeating = [xp.broadcast_to(x, (2, 3, 3)), tricks.sliding_window_view(x, 2, 0), tricks.as_strided(x, 4, (0,))]
    for view in (*repeating, xp.diag(x), frozen, frozen.T, x.imag):
        for write in (lambda v: v.__setitem__([0], 1), lambda v: v.__iadd__(1), lambda v: xp.add.at(v, [0], 1)):
            with pytest.raises(ValueError, match="read-only"):
                write(view)
    x += 2
    assert [float(view.min()) for view in repeating] == [2, 2, 2]
    with pytest.raises(ValueError, match="outside"):
        tricks.as_strided(x, (4, 3))
    with pytest.raises(ValueError, match="without a copy"):
        x.T.reshape(-1, copy=False)


def test_threads_lose_no_write():
    out = xp.zeros((600, 4))

    def fill(row):
        out[row] += 1

    # The graph grows deep on the way, so some of these writes let go of the GIL.
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(fill, range(600)))
    assert out.tolist() == np.ones((600, 4)).tolist()


def test_a_write_moves_only_what_it_writes():
    x = xp.asarray(np.ones((256, 256), "f4"))
    rows, turned, log, at = list(x), x.T, [], xp.asarray([3, 5])
    before = xp.stats()
    for step in range(1, 20):
        rows[step] += rows[step - 1]
        turned[7, 100:] = step
        x[100:][at] = step
        log.append(x[step, 0])
        xp.eval(x)
    assert xp.stats().bytes_moved - before.bytes_moved < x.nbytes
    assert xp.stats().reads == before.reads
    assert log[-1].item() == 20


def test_operators_in_place_still_fuse():
    x = xp.asarray(np.ones((8, 8), "f4"))
    turned, before = x.T, xp.stats().dispatches
    x += 1
    x[...] *= 3
    x[:] = xp.exp(x)
    xp.eval(x)
    assert xp.stats().dispatches == before + 1
    assert turned[0, 0].item() == pytest.approx(np.exp(6))
