"""Each function reaches the right method of the crate, with NumPy's meaning for its arguments."""

from typing import Any

import numpy as np
import pytest
from comparing import Host, Program, assert_like_numpy, counting, normal

import wgtensor as xp


def test_real_functions() -> None:
    names = """abs acos acosh asin asinh atan atanh ceil cos cosh exp exp2 expm1 floor log log10 log1p log2 negative
    reciprocal round sign signbit sin sinh sqrt square tan tanh trunc isfinite isinf isnan logical_not angle""".split()
    x = np.array([-2.5, -0.3, 0, 0.7, 1.5, np.inf, np.nan], np.float32)
    assert_like_numpy(lambda m, x: [getattr(m, name)(x) for name in names], x, rtol=1e-5)


def test_the_sign_of_zero_is_positive() -> None:
    assert_like_numpy(lambda m, x: m.signbit(m.sign(x)), np.array([-0.0, 0.0, -2.0], np.float32))


def test_floor_division_by_or_of_an_infinity_is_the_standards() -> None:
    x = xp.asarray([xp.inf, -1.0], xp.float32)
    assert repr([(x // 2).tolist(), (1 // -x).tolist()]) == "[[inf, -1.0], [-0.0, 1.0]]"


def test_complex_functions() -> None:
    names = "sign round expm1 log1p log2 log10 asin acos atan asinh acosh atanh conj real imag angle".split()
    on_cuts = np.array([complex(re, zero) for re in (-3, 3) for zero in (0.0, -0.0)], np.complex64)
    z = np.concatenate([normal(20, dtype="complex64") * 2, on_cuts, 2j + on_cuts * 0])
    assert_like_numpy(lambda m, z: [getattr(m, name)(z) for name in names], z, rtol=1e-5)


def test_functions_of_two() -> None:
    names = """add atan2 copysign divide equal floor_divide fmax fmin fmod greater greater_equal hypot less less_equal
    logaddexp logical_and logical_or logical_xor maximum minimum multiply not_equal pow remainder subtract""".split()
    a, b = np.array([[-7, 2, 0, 3, np.nan], [2, 2, 5, -4, 1]], np.float32)
    assert_like_numpy(lambda m, a, b: [getattr(m, name)(a, b) for name in names], a, b, rtol=1e-5)
    assert_like_numpy(lambda m, a, b: m.nextafter(a, b), a, b)


def test_operators() -> None:
    def program(_: Any, x: Any) -> list[Any]:
        return [9 - x, 2**x, 1 << x, x >> 1, x & 6, x | 8, x ^ 3, ~x, -x, 2 < x, *divmod(x, 2), *divmod(9, x)]

    assert_like_numpy(program, counting(5) + 1)


def test_operators_in_place_keep_the_dtype() -> None:
    def program(_: Any, x: Any, wide: Any) -> Any:
        same = x
        x.fill(3)
        x += wide.conjugate()
        x *= 2
        return same

    assert_like_numpy(program, counting(4, dtype="float32"), counting(4, dtype="float64"))


def test_numpy_on_the_left_gives_an_array() -> None:
    x = xp.asarray([1, 2])
    for result in (np.array([1, 2]) + x, np.int64(2) * x, [1, 2] + x):
        assert isinstance(result, xp.Array)
        assert result.tolist() == [2, 4]
    assert np.sum(x) == 3
    assert [(np.int64(5) - x).tolist(), (np.array([2, 2]) > x).tolist()] == [[4, 3], [True, False]]


def test_numpy_changes_its_own_array_in_place() -> None:
    host = same = np.ones(2)
    host += xp.asarray([1, 2])
    np.negative(host, out=host, where=xp.asarray([True, False]))
    assert host is same
    assert host.tolist() == [-2, 3]


def test_logical_functions_do_not_round_a_scalar() -> None:
    assert_like_numpy(lambda m, x: (m.logical_and(x, -1000), m.logical_xor(0, x)), counting(2, dtype="uint8"))
    assert_like_numpy(lambda m, x: m.logical_and(1e-60, x), counting(2, dtype="float32"))


def test_bools_have_parts_and_bytes() -> None:
    assert_like_numpy(lambda m, x: (x.imag, x.view("int8"), x.view("uint8").view(bool)), np.array([True, False]))


CREATING: list[Program] = [
    lambda m: (
        m.arange(5),
        m.arange(7, -3, -4),
        m.arange(0, 1, 0.25),
        m.arange(3, 1),
        m.arange(9, 0, -4, dtype="uint8"),
    ),
    lambda m: (m.linspace(0, 1, 5), m.linspace(0, 1, 4, endpoint=False), m.linspace(0, 2j, 3), m.linspace(1, 2, 0)),
    lambda m: (m.linspace(0, 1, 4, False), m.linspace(start=m.float32(0), stop=1, num=3), m.arange(start=1, stop=3)),
    lambda m: (m.int8([1, 2]), *m.where(m.asarray([0, 3, 0, 1]))),
    lambda m: (m.eye(2), m.eye(2, 4, k=1, dtype="int8"), m.eye(3, 2, k=-2)),
    lambda m: (m.zeros((2, 0)), m.ones(2, "uint8"), m.full((2,), 7), m.full(1, 2**63), m.full((2, 2), [1.5, 2])),
    lambda m: (m.asarray([[1, 2.5]]), m.asarray(True), m.asarray([]), m.asarray([m.ones(2), m.zeros(2)])),
    lambda m: (*m.meshgrid(m.arange(2), m.arange(3.0)), *m.meshgrid(m.arange(2), m.arange(3), indexing="ij")),
]


@pytest.mark.parametrize("program", CREATING)
def test_creating(program: Program) -> None:
    assert_like_numpy(program)


REARRANGING: list[Program] = [
    lambda m, x: (x.reshape(4, -1), m.reshape(x, (24,)), x.ravel(), x.T, x.mT, x.transpose(1, 0, 2), x.swapaxes(0, -1)),
    lambda m, x: (m.moveaxis(x, (0, 1), (-1, 0)), m.expand_dims(x, (0, -1)), x[:1].squeeze(), m.flip(x), m.flip(x, 1)),
    lambda m, x: (m.concat([x, x], axis=-1), m.concat([x, x[0]], axis=None), m.stack([x, x], axis=1), *m.unstack(x)),
    lambda m, x: (*m.split(x, 2, -1), *m.array_split(x, 3, 2), *m.split(x, [1, 9], 1), x.diagonal(1, 1, 2)),
    lambda m, x: (
        m.roll(x, 5),
        m.roll(x, (1, -1), (0, 2)),
        m.tile(x, reps=(2, 1)),
        m.repeat(x, repeats=2),
        x.repeat(2, axis=1),
    ),
    lambda m, x: (
        m.pad(x, 1, constant_values=9),
        m.pad(x, (0, 2), "reflect"),
        m.pad(x, np.array([[1], [0], [2]])),
        m.tril(x, k=1),
        m.triu(x),
    ),
    lambda m, x: (m.take(x, indices=[23, 0]), x.take([[1], [-1]], axis=1), m.take_along_axis(x, x % 4, axis=-1)),
    lambda m, x: (
        *m.broadcast_arrays(x[:, :1], x[0]),
        m.zeros_like(x),
        m.full_like(x, 2.5),
        m.ones_like(x, dtype="f4"),
    ),
    lambda m, x: (
        m.clip(x, 3, 9),
        x.clip(max=4),
        m.where(x > 5, x, -1),
        m.isclose(x, 2**40, 1),
        m.diff(x, 2, prepend=x),
    ),
]


@pytest.mark.parametrize("program", REARRANGING)
def test_rearranging(program: Program) -> None:
    assert_like_numpy(program, counting(2, 3, 4))


def test_windows() -> None:
    windows = xp.sliding_window_view(xp.arange(4), 3)
    assert windows.tolist() == [[0, 1, 2], [1, 2, 3]]


REDUCING: list[Program] = [
    lambda m, x: (x.sum(), x.prod(0), x.mean((0, 1), keepdims=True), x.max(1), x.min(), x.argmax(), x.argmin(1)),
    lambda m, x: (x.var(), x.std(1, ddof=1), m.var(x, axis=0, correction=0.5), (x > 0).all(0), (x > 0).any()),
    lambda m, x: (x.cumsum(), m.cumulative_prod(x, axis=-1, include_initial=True), x @ x.T, (x > 0) @ (x.T > 0)),
    lambda m, x: m.sum((x * 50).astype("int8"), dtype="int8"),
    lambda m, x: [m.matmul(x.astype("float16"), x.T.astype("float16"), dtype=each) for each in ("f4", "f8")],
    lambda m, x: m.isclose(m.sqrt(x), m.sqrt(x[::-1]), equal_nan=True),
]


@pytest.mark.parametrize("program", REDUCING)
def test_reducing(program: Program) -> None:
    assert_like_numpy(program, normal(3, 5).clip(-2, 2), rtol=1e-5)


def assert_close(got: xp.Array, want: Host) -> None:
    assert got.dtype is xp.float32
    np.testing.assert_allclose(np.asarray(got), want, rtol=1e-5, atol=1e-6)


def test_activations() -> None:
    x = normal(9) * 3
    assert_close(xp.nn.relu(x), np.maximum(x, 0))
    assert_close(xp.nn.silu(x), x / (1 + np.exp(-x)))
    assert_close(xp.nn.sigmoid(x), 1 / (1 + np.exp(-x)))
    assert_close(xp.nn.tanh(x), np.tanh(x))
    assert_close(xp.nn.hardswish(x), x * np.clip(x + 3, 0, 6) / 6)
    assert_close(xp.nn.softplus(x, 2, 1), np.where(2 * x > 1, x, np.logaddexp(2 * x, 0) / 2))
    assert_close(xp.nn.gelu(x, "tanh"), x / 2 * (1 + np.tanh(np.sqrt(2 / np.pi) * (x + 0.044715 * x**3))))
    assert_close(xp.nn.gelu(np.float32(1)), np.asarray(0.8413447))
    assert xp.nn.one_hot([2, 0]).tolist() == [[0, 0, 1], [1, 0, 0]]


def test_norms() -> None:
    x, weight = normal(2, 3, 4), normal(3, 4)
    centred = x - x.mean((1, 2), keepdims=True)
    assert_close(
        xp.nn.layer_norm(x, (3, 4), weight, 1), centred / np.sqrt(x.var((1, 2), keepdims=True) + 1e-5) * weight + 1
    )
    assert_close(xp.nn.rms_norm(x, [4]), x / np.sqrt((x * x).mean(-1, keepdims=True)))
    shares = np.exp(x) / np.exp(x).sum(1, keepdims=True)
    assert_close(xp.nn.softmax(x, 1), shares)
    assert_close(xp.nn.log_softmax(x, dim=1), np.log(shares))
