"""The arguments of `numpy.random`. The crate's tests check the distributions."""

import copy
import inspect
import json
import pickle
from collections.abc import Callable
from typing import Any

import numpy as np
import pytest

import wgtensor as xp

Draw = Callable[[Any], Any]


@pytest.mark.parametrize("seed", [0, 2**64 - 1, 2**128 - 3])
def test_random_is_numpys_philox(seed: int) -> None:
    ours, theirs = xp.random.default_rng(seed), np.random.Generator(np.random.Philox(key=seed))
    draws: list[Any] = [(np.float32, (3, 8)), (np.float64, (8,)), (np.float32, (1001,))]
    for dtype, shape in draws:
        np.testing.assert_array_equal(np.asarray(ours.random(shape, dtype)), theirs.random(shape, dtype), strict=True)


def test_seeds() -> None:
    def first(seed: Any) -> Any:
        return xp.random.default_rng(seed).random(8).tolist()

    assert first([1, 2]) == np.random.Generator(np.random.Philox([1, 2])).random(8).tolist()
    assert first(np.array([1, 2])) == first(range(1, 3)) == first(np.random.SeedSequence([1, 2])) == first([1, 2])
    assert first(None) != first(None)
    rng = xp.random.default_rng(np.int64(5))
    assert xp.random.default_rng(rng) is rng
    assert len({first(child)[0] for child in rng.spawn(3)}) == 3
    assert first(copy.deepcopy(rng)) == first(rng) == first(5) != first(rng)


@pytest.mark.parametrize(
    "draw",
    [
        lambda rng: rng.random(),
        lambda rng: rng.random((2, 0), "float32"),
        lambda rng: rng.uniform([1, 2], [[3], [4], [5]]),
        lambda rng: rng.normal(np.float32(1), [1, 2], size=(3, 2)),
        lambda rng: rng.standard_normal(3, dtype=np.float32),
        lambda rng: rng.exponential([[1.0]]),
        lambda rng: rng.integers(5),
        lambda rng: rng.integers(1e6),
        lambda rng: rng.integers([1, 2], 255, dtype=np.uint8, endpoint=True),
        lambda rng: rng.integers(2, size=3, dtype=bool),
        lambda rng: rng.choice(2**40, 2),
        lambda rng: rng.choice(np.ones((2, 3, 4), np.int8), (5, 6), axis=1),
        lambda rng: rng.choice([1.0, 2.0], p=[0.5, 0.5]),
        lambda rng: rng.choice(0, 0),
        lambda rng: rng.permutation(np.ones((2, 3), np.float16), axis=-1),
        lambda rng: rng.permutation(-1),
        lambda rng: rng.integers(2.5),
        lambda rng: rng.integers(0, 0, (2, 0)),
        lambda rng: rng.choice(["a", "bc"], (2, 3), p=[0.5, 0.5]),
        lambda rng: rng.permutation([["a", "b"]], 1),
        lambda rng: rng.permuted(np.ones((2, 3), np.int8)),
        lambda rng: rng.permuted([[1.0, 2.0]], axis=-1),
        lambda rng: rng.permuted(np.ones((0, 3)), axis=0),
        lambda rng: rng.standard_exponential(3, np.float32, "inv"),
        lambda rng: rng.standard_gamma([1, 2], dtype="float32"),
        lambda rng: rng.binomial(10.0, [0.5]),
        lambda rng: rng.binomial([10.0], 0.5),
        lambda rng: rng.dirichlet([1, 2, 3]),
        lambda rng: rng.dirichlet([1], (2, 0)),
        lambda rng: rng.dirichlet([], 2),
        lambda rng: rng.multinomial(5, [1.0]),
        lambda rng: rng.multinomial([[1], [2]], [[0.5, 0.5]] * 3),
        lambda rng: rng.multinomial([1, 2], [0.2, 0.3, 0.5], (0, 2)),
        lambda rng: rng.multivariate_hypergeometric([1, 2, 3], 4, (2, 5), "count"),
        lambda rng: rng.multivariate_hypergeometric([], 0, 3),
        lambda rng: rng.multivariate_normal([0, 0], [[1, 1], [1, 1]]),
        lambda rng: rng.multivariate_normal([0, 0], np.eye(2, dtype="float32"), (3, 4), method="cholesky"),
        lambda rng: rng.multivariate_normal([0], [[-1]], 0, "ignore", method="eigh"),
    ],
)
def test_shapes_and_dtypes_are_numpys(draw: Draw) -> None:
    ours, theirs = np.asarray(draw(xp.random.default_rng(0))), np.asarray(draw(np.random.default_rng(0)))
    assert (ours.shape, ours.dtype.name) == (theirs.shape, theirs.dtype.name)


def test_an_endpoint_is_drawn() -> None:
    rng = xp.random.default_rng(0)
    assert set(rng.integers(254, 255, 64, xp.uint8, endpoint=True).tolist()) == {254, 255}
    assert set(rng.integers(254, np.full(64, 255, np.uint8), dtype=xp.uint8, endpoint=True).tolist()) == {254, 255}


def test_shuffle_moves_whole_entries() -> None:
    x = xp.asarray(np.arange(40).reshape(2, 20))
    xp.random.default_rng(0).shuffle(x, axis=1)
    top, bottom = x.tolist()
    assert top != sorted(top) == list(range(20))
    assert bottom == [each + 20 for each in top]


def test_categorical_broadcasts_its_rows() -> None:
    logits = np.array([[0, -np.inf], [-np.inf, -np.inf], [-np.inf, 1]], np.float32)
    assert xp.random.default_rng(0).categorical(logits, axis=0, size=(3, 2)).tolist() == [[0, 2]] * 3


@pytest.mark.parametrize(
    ("draw", "error", "words"),
    [
        (lambda rng: xp.random.default_rng(-1), ValueError, "default_rng: .* -1"),
        (lambda rng: xp.random.default_rng(0.5), TypeError, "float"),  # type: ignore[arg-type]
        (lambda rng: rng.random(-1), ValueError, "random: .* -1"),
        (lambda rng: rng.random(2, xp.int32), TypeError, "random: .*int32"),
        (lambda rng: rng.normal(0, np.float64(-1)), ValueError, "normal: .* -1"),
        (lambda rng: rng.normal([0, 1], 1, 3), ValueError, r"normal: .*\[2\]"),
        (lambda rng: rng.normal([0, 1], [1, 2, 3]), ValueError, r"normal: .*\[2\] and \[3\]"),
        (lambda rng: rng.integers(xp.asarray([2.5])), TypeError, "integers: .* float"),
        (lambda rng: rng.integers(3, 3), ValueError, "integers: .* 3"),
        (lambda rng: rng.integers(257, dtype=xp.uint8), ValueError, "integers: .* 257"),
        (lambda rng: rng.choice(2, 3, replace=False), ValueError, "choice: 3"),
        (lambda rng: rng.choice(2, p=xp.asarray([2.0, -1.0])).item(), ValueError, "choice: .* negative"),
        (lambda rng: rng.shuffle((1, 2)), TypeError, "shuffle: .* tuple"),
        (lambda rng: rng.poisson(xp.asarray([1, -1])).tolist(), ValueError, "poisson: .*`lam`"),
        (lambda rng: xp.grad(lambda a: rng.beta(a, 1))(xp.asarray(2.0)), ValueError, "beta: .*no gradient by `a`"),
    ],
)
def test_mistakes(draw: Draw, error: type[Exception], words: str) -> None:
    with pytest.raises(error, match=words):
        draw(xp.random.default_rng(0))


# For each law, good parameters, and then bad ones.
LAWS = {
    "beta": [(1, 2), (0, 1), (1, -1)],
    "binomial": [(9, 0.25), (-1, 0.5), (1, 1.5), (1, np.nan)],
    "chisquare": [(3,), (0,)],
    "exponential": [(2,), (-0.0,)],
    "f": [(3, 20), (0, 1), (1, 0)],
    "gamma": [(2, 3), (-1, 1), (1, -0.0)],
    "geometric": [(0.25,), (0,), (1.5,), (np.nan,)],
    "gumbel": [(1, 3), (0, -1)],
    "hypergeometric": [(5, 9, 4), (-1, 2, 1), (1, -2, 1), (1, 2, -1), (1, 2, 4)],
    "laplace": [(1, 3), (0, -1)],
    "logistic": [(1, 3), (0, -1)],
    "lognormal": [(1, 0.25), (0, -1)],
    "logseries": [(0.5,), (1,), (-1,), (np.nan,)],
    "negative_binomial": [(3, 0.25), (0, 0.5), (np.nan, 0.5), (1, 0), (2**62, 0.1)],
    "noncentral_chisquare": [(2, 5), (0, 1), (1, -1)],
    "noncentral_f": [(3, 20, 5), (0, 1, 1), (1, 0, 1), (1, 1, -1)],
    "normal": [(1, 3), (0, -1)],
    "pareto": [(5,), (0,)],
    "poisson": [(3,), (-1,), (1e19,), (np.nan,)],
    "power": [(3,), (0,)],
    "rayleigh": [(2,), (-1,)],
    "standard_cauchy": [()],
    "standard_exponential": [()],
    "standard_gamma": [(2,), (-1,)],
    "standard_t": [(5,), (0,)],
    "triangular": [(1, 2, 6), (2, 1, 3), (1, 3, 2), (1, 1, 1)],
    "uniform": [(1, 3), (3, 1)],
    "vonmises": [(1, 4), (0, -1)],
    "wald": [(1, 3), (0, 1), (1, 0)],
    "weibull": [(2,), (-1,)],
    "zipf": [(4,), (1,), (np.nan,)],
}


@pytest.mark.parametrize("name", LAWS)
def test_a_law_takes_and_refuses_what_numpys_does(name: str) -> None:
    (good, *bad), rng = LAWS[name], xp.random.default_rng(0)
    ours, theirs = getattr(rng, name), getattr(np.random.default_rng(0), name)
    spread = [np.full((2,) + (1,) * place, each) for place, each in enumerate(good)]
    for given, size in [(good, None), (good, (3, 0)), (spread, None), (spread, (3, 2, 2, 2))]:
        got, want = ours(*given, size=size), np.asarray(theirs(*given, size=size))
        assert (np.shape(got), xp.result_type(got).name) == (want.shape, want.dtype.name)
    before = rng.bit_generator.state
    for given in bad:
        for law in (theirs, ours):
            for form in (given, [[fine, each, fine] for fine, each in zip(good, given)]):
                with pytest.raises(ValueError, match=name if law is ours else None):
                    law(*form)
    assert rng.bit_generator.state == before


@pytest.mark.parametrize("name", ["beta", "gamma", "gumbel", "noncentral_f", "triangular", "wald"])
def test_parameters_are_in_numpys_order(name: str) -> None:
    ours = getattr(xp.random.default_rng(0), name)(*LAWS[name][0], size=4000, dtype="float32")
    theirs = getattr(np.random.default_rng(0), name)(*LAWS[name][0], size=4000)
    quartiles = np.quantile(theirs, [0.25, 0.5, 0.75])
    np.testing.assert_allclose((np.asarray(ours)[:, None] < quartiles).mean(0), [0.25, 0.5, 0.75], atol=0.06)


@pytest.mark.parametrize("owner", ["Generator", "RandomState"])
def test_every_method_has_numpys_arguments(owner: str) -> None:
    ours, theirs = getattr(xp.random, owner), getattr(np.random, owner)
    for name in {name for name in dir(theirs) if name[0] != "_"} - {"bit_generator", "random_integers"}:
        own = inspect.signature(getattr(ours, name)).parameters
        if np.lib.NumpyVersion(np.__version__) >= "2.4.0":
            wanted = inspect.signature(getattr(theirs, name)).parameters
            assert list(own)[: len(wanted)] == list(wanted), name
            assert all(own[key].default == each.default for key, each in wanted.items() if key != "dtype"), name


@pytest.mark.parametrize(
    "draw",
    [
        lambda m, rng: rng.random(3, out=m.empty(2)),
        lambda m, rng: rng.standard_normal(out=m.empty(2, "float32")),
        lambda m, rng: rng.standard_gamma([1, 2, 3], out=m.empty(2)),
        lambda m, rng: rng.standard_exponential(out=m.broadcast_to(m.empty(1), 2)),
        lambda m, rng: rng.gamma(1j),
        lambda m, rng: rng.poisson(size=2.0),
        lambda m, rng: rng.binomial(np.array([2.5]), 0.5),
        lambda m, rng: rng.binomial(2**63, 0.5),
        lambda m, rng: rng.integers([1, 5], [2, 5]),
        lambda m, rng: rng.choice(3.0),
        lambda m, rng: rng.choice([]),
        lambda m, rng: rng.choice(2, p=[2, -1]),
        lambda m, rng: rng.choice(2, p=[1.0]),
        lambda m, rng: rng.permutation(2.0),
        lambda m, rng: rng.shuffle(m.asarray(1)),
        lambda m, rng: rng.shuffle([[1], [2]], 1),
        lambda m, rng: rng.permuted([1, 2], axis=1),
        lambda m, rng: rng.permuted([1, 2], out=m.empty(3, "int64")),
        lambda m, rng: rng.permuted([1.5, 2], out=m.empty(2, "int64")),
        lambda m, rng: rng.dirichlet([1, -1]),
        lambda m, rng: rng.multinomial(1, [0.6, 0.6, 0]),
        lambda m, rng: rng.multinomial(1, [0.5, np.nan]),
        lambda m, rng: rng.multinomial([1, -1], [1.0]),
        lambda m, rng: rng.multinomial(1, []),
        lambda m, rng: rng.multinomial(1, 1.0),
        lambda m, rng: rng.multivariate_hypergeometric([1, 2], 4),
        lambda m, rng: rng.multivariate_hypergeometric([1, -2], 0),
        lambda m, rng: rng.multivariate_hypergeometric([1.5], 1),
        lambda m, rng: rng.multivariate_hypergeometric([1], 1, method="other"),
        lambda m, rng: rng.multivariate_normal([0, 0], np.eye(3)),
        lambda m, rng: rng.multivariate_normal(0, 1),
        lambda m, rng: rng.multivariate_normal([0], [[1j]]),
        lambda m, rng: rng.multivariate_normal([0], [[1]], method="other"),
        lambda m, rng: rng.multivariate_normal([0], [[1]], check_valid="other"),
        lambda m, rng: rng.multivariate_normal([0, 0], [[1, 2], [2, 1]], check_valid="raise"),
        lambda m, rng: rng.multivariate_normal([0, 0], [[1, 2], [2, 1]]),  # Warnings are errors.
        lambda m, rng: setattr(rng.bit_generator, "state", "text"),
        lambda m, rng: setattr(rng.bit_generator, "state", np.random.MT19937().state),
        lambda m, rng: m.random.seed(-1),
        lambda m, rng: m.random.rand((2, 3)),
        lambda m, rng: m.random.randint(0),
    ],
)
def test_kinds_of_error_are_numpys(draw: Any) -> None:
    with pytest.raises(Exception) as theirs:
        draw(np, np.random.default_rng(0))
    with pytest.raises(theirs.type):
        draw(xp, xp.random.default_rng(0))


def test_out_is_written_and_returned() -> None:
    whole = xp.zeros((2, 8), xp.float32)
    row = whole[1]
    assert xp.random.default_rng(3).random(dtype=xp.float32, out=row) is row
    drawn = xp.random.default_rng(3).random(8, xp.float32).tolist()
    assert whole.tolist() == [[0] * 8, drawn]
    assert xp.random.default_rng(0).permuted(row, out=row) is row
    assert drawn != whole[1].tolist()
    assert sorted(drawn) == sorted(whole[1].tolist())


def test_what_is_on_the_host_is_shuffled_there() -> None:
    order, words, rows = (
        xp.random.default_rng(0).permutation(20).tolist(),
        list(map(str, range(20))),
        np.arange(20)[None],
    )
    xp.random.default_rng(0).shuffle(words)
    xp.random.default_rng(0).shuffle(rows, axis=1)
    assert list(map(int, words)) == rows[0].tolist() == order
    assert xp.random.default_rng(4).bytes(13) == np.random.Generator(np.random.Philox(key=4)).bytes(13)


def test_a_generator_resumes() -> None:
    rng, assigned, numpys = xp.random.default_rng(2**100), xp.random.default_rng(), np.random.Philox()
    rng.gamma(2, size=3), rng.spawn(2)
    assigned.bit_generator.state = numpys.state = json.loads(json.dumps(rng.bit_generator.state))
    copies = [rng, assigned, pickle.loads(pickle.dumps(rng)), copy.copy(rng), copy.deepcopy(rng)]
    assert [each.random(8).tolist() for each in copies] == [np.random.Generator(numpys).random(8).tolist()] * 5
    assert len({each.spawn(1)[0].random(8).tolist()[0] for each in copies}) == 1
    assigned.bit_generator.state = numpys.state
    assert assigned.random(8).tolist() == rng.random(8).tolist()


def test_stored_pickles_open() -> None:
    # Never change this: it stands for those that users have stored.
    stored = b"cwgtensor.random\n%b\n(cwgtensor._pickling\nrestore_philox\n(I%d\nI7\nI2\nI3\ntRtR."
    state = pickle.loads(stored % (b"Generator", 1)).bit_generator.state
    assert (state["state"], state["n_children_spawned"]) == ({"counter": [2, 0, 0, 0], "key": [7, 0]}, 3)
    assert pickle.loads(stored % (b"RandomState", 1)).get_state() == state
    assert b"wgtensor.random._" not in pickle.dumps([xp.random.default_rng(), xp.random.RandomState()])
    with pytest.raises(ValueError, match="format 2.*later release"):
        pickle.loads(stored % (b"Generator", 2))


def test_the_modules_functions_share_one_generator() -> None:
    left_out = {"BitGenerator", "MT19937", "PCG64", "PCG64DXSM", "Philox", "SFC64", "SeedSequence", "random_integers"}
    assert set(np.random.__all__) - left_out <= set(xp.random.__all__)
    for name in left_out:
        with pytest.raises(AttributeError, match=f"{name}': "):
            getattr(xp.random, name)
    rng, legacy = xp.random.default_rng(9), xp.random.RandomState(9)
    expected = [rng.random((2, 4)).tolist(), rng.integers(3, 9, 5).tolist()]
    xp.random.seed(9)
    start = xp.random.get_state()
    for source in (xp.random, legacy, xp.random):
        assert [source.rand(2, 4).tolist(), source.randint(3, 9, 5).tolist()] == expected
        xp.random.set_state(start)
    assert (type(xp.random.randn()), xp.random.ranf(2).shape, legacy.tomaxint(3).dtype) == (float, (2,), xp.int64)


def test_one_draw_is_a_number_that_widens_nothing() -> None:
    def kinds(m):
        rng = m.random.default_rng(0)
        draws = [rng.random(), rng.normal(), m.random.rand(), m.random.randint(5), rng.integers(5), rng.random(())]
        return [str((m.ones(1, "f4") * each).dtype) for each in draws]

    assert kinds(xp) == kinds(np)
