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
