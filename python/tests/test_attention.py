"""Attention, linear layers and quantised weights."""

import pickle

import numpy as np
import pytest
from comparing import normal

import wgtensor as xp


def test_attention_with_grouped_heads_and_a_mask() -> None:
    query, key, seen = normal(4, 3, 8), normal(2, 5, 8), np.tri(3, 5, 1, dtype=bool)
    weights = np.exp(query @ key.repeat(2, 0).mT * 0.5) * seen
    got = xp.nn.scaled_dot_product_attention(query, key, key, seen, scale=0.5, enable_gqa=True)
    np.testing.assert_allclose(got, weights / weights.sum(-1, keepdims=True) @ key.repeat(2, 0), atol=1e-5)
    with pytest.raises(ValueError, match="enable_gqa"):
        xp.nn.scaled_dot_product_attention(query, key, key)


def test_quantised_weights_multiply_as_their_decoded_values() -> None:
    x, weights = normal(64), pickle.loads(pickle.dumps(xp.nn.quantize(normal(3, 64), "q8_0")))
    assert (weights.shape, weights.format, len(weights.tobytes())) == ((3, 64), "q8_0", 6 * 34)
    np.testing.assert_allclose(weights.take([2]), normal(3, 64)[2:], atol=0.02)
    np.testing.assert_allclose(xp.nn.linear(x, weights, 1), xp.nn.linear(x, weights.dequantize(), 1), atol=1e-4)


def test_narrow_weights_and_caches_are_read_as_they_are() -> None:
    x, narrow = xp.asarray(np.ones((1, 64), "f4")), xp.asarray(np.ones((256, 64), "f2"))
    for result in (x @ narrow.T, xp.nn.linear(x, narrow), xp.nn.scaled_dot_product_attention(x, narrow, narrow)):
        before = xp.stats().bytes_moved
        xp.eval(result)
        assert xp.stats().bytes_moved - before < 3 * 256 * 64 * 2


def test_a_bias_changes_neither_the_dtype_nor_the_shape() -> None:
    x = np.ones((2, 3), "f4")
    np.testing.assert_array_equal(np.asarray(xp.nn.linear(x, x, [0.5, 1])), np.array([[3.5, 4]] * 2, "f4"), strict=True)
    for shape in [(3,), (5, 1, 2)]:
        with pytest.raises(ValueError, match=r"^linear: a bias"):
            xp.nn.linear(x, x, np.ones(shape))
