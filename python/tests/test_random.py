"""The arguments of `numpy.random.Generator`. The crate's tests check the distributions."""

import copy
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
    ],
)
def test_shapes_and_dtypes_are_numpys(draw: Draw) -> None:
    ours, theirs = draw(xp.random.default_rng(0)), np.asarray(draw(np.random.default_rng(0)))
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
        (lambda rng: rng.normal([0, 1], [1, 2, 3]), ValueError, r"normal: .*\(2,\) and \(3,\)"),
        (lambda rng: rng.integers(2.5), TypeError, "integers: .* float"),
        (lambda rng: rng.integers(3, 3), ValueError, "integers: .* 3"),
        (lambda rng: rng.integers(257, dtype=xp.uint8), ValueError, "integers: .* 257"),
        (lambda rng: rng.choice(2, 3, replace=False), ValueError, "choice: 3"),
        (lambda rng: rng.choice(2, p=[2.0, -1.0]).item(), ValueError, "choice: .* negative"),
        (lambda rng: rng.shuffle([1, 2]), TypeError, "shuffle: .* list"),
    ],
)
def test_mistakes(draw: Draw, error: type[Exception], words: str) -> None:
    with pytest.raises(error, match=words):
        draw(xp.random.default_rng(0))
