"""The layers of neural networks, under the names and arguments of `torch.nn.functional`."""

from __future__ import annotations

from typing import Literal

from ._arguments import ArrayLike, Ints
from ._linear import Quantized, linear, quantize
from ._native import Array, ops, views
from ._rules import nn_rules, rules
from ._spatial import (
    adaptive_avg_pool2d,
    avg_pool1d,
    avg_pool2d,
    conv1d,
    conv2d,
    conv3d,
    conv_transpose1d,
    conv_transpose2d,
    interpolate,
    max_pool1d,
    max_pool2d,
)

__all__ = [
    "Quantized",
    "adaptive_avg_pool2d",
    "avg_pool1d",
    "avg_pool2d",
    "conv1d",
    "conv2d",
    "conv3d",
    "conv_transpose1d",
    "conv_transpose2d",
    "cross_entropy",
    "gelu",
    "group_norm",
    "hardswish",
    "interpolate",
    "layer_norm",
    "linear",
    "log_softmax",
    "max_pool1d",
    "max_pool2d",
    "one_hot",
    "quantize",
    "relu",
    "rms_norm",
    "rope",
    "scaled_dot_product_attention",
    "sigmoid",
    "silu",
    "softmax",
    "softplus",
    "tanh",
]


def relu(input: ArrayLike) -> Array:
    """`maximum(input, 0)`."""
    return ops.relu(input)


def sigmoid(input: ArrayLike) -> Array:
    """`1 / (1 + exp(-input))`."""
    return ops.sigmoid(input)


def tanh(input: ArrayLike) -> Array:
    """The hyperbolic tangent."""
    return ops.tanh(input)


def silu(input: ArrayLike) -> Array:
    """`input * sigmoid(input)`."""
    return ops.silu(input)


def hardswish(input: ArrayLike) -> Array:
    """`input * clip(input + 3, 0, 6) / 6`."""
    return ops.hardswish(input)


def gelu(input: ArrayLike, approximate: Literal["none", "tanh"] = "none") -> Array:
    """GELU in its exact form, or in the approximate one with `tanh`."""
    return nn_rules.gelu(input, approximate)


def softplus(input: ArrayLike, beta: float = 1.0, threshold: float = 20.0) -> Array:
    """`log(1 + exp(beta * input)) / beta`, and `input` itself where `beta * input` is past `threshold`."""
    return nn_rules.softplus(input, beta, threshold)


def softmax(input: ArrayLike, dim: int = -1) -> Array:
    """`exp(input)` over its sum along an axis, without overflow."""
    return nn_rules.softmax(input, dim)


def log_softmax(input: ArrayLike, dim: int = -1) -> Array:
    """The logarithm of `softmax`, accurate where that is tiny."""
    return nn_rules.log_softmax(input, dim)


def layer_norm(
    input: ArrayLike,
    normalized_shape: Ints,
    weight: ArrayLike | None = None,
    bias: ArrayLike | None = None,
    eps: float = 1e-5,
) -> Array:
    """`(input - mean) / sqrt(var + eps) * weight + bias`, over the last axes, which have `normalized_shape`."""
    return nn_rules.layer_norm(input, normalized_shape, weight, bias, eps)


def rms_norm(
    input: ArrayLike, normalized_shape: Ints, weight: ArrayLike | None = None, eps: float | None = None
) -> Array:
    """`input / sqrt(mean(input**2) + eps) * weight`, over the last axes, which have `normalized_shape`.

    By default `eps` is that of the type computed in: `float32` for the narrower floats.
    """
    return nn_rules.rms_norm(input, normalized_shape, weight, eps)


def group_norm(
    input: ArrayLike, num_groups: int, weight: ArrayLike | None = None, bias: ArrayLike | None = None, eps: float = 1e-5
) -> Array:
    """`layer_norm` over each group of the channels of `(N, C, ...)`, with a `weight` and a `bias` for each channel."""
    return nn_rules.group_norm(input, num_groups, weight, bias, eps)


def cross_entropy(
    input: ArrayLike,
    target: ArrayLike,
    weight: ArrayLike | None = None,
    *,
    ignore_index: int = -100,
    reduction: Literal["mean", "sum", "none"] = "mean",
    label_smoothing: float = 0.0,
) -> Array:
    """The cross entropy of logits `(N, C, ...)` or `(C,)` with a class for each sample, or with probabilities.

    A class that is out of range, and not `ignore_index`, makes reading the result an error.
    """
    return nn_rules.cross_entropy(input, target, weight, ignore_index, reduction, label_smoothing)


def scaled_dot_product_attention(
    query: ArrayLike,
    key: ArrayLike,
    value: ArrayLike,
    attn_mask: ArrayLike | None = None,
    dropout_p: float = 0.0,
    is_causal: bool = False,
    *,
    scale: float | None = None,
    enable_gqa: bool = False,
) -> Array:
    """`softmax(query @ key.mT * scale + attn_mask) @ value`, without storing the scores. A bool mask says what is seen."""
    if dropout_p:
        raise ValueError(f"scaled_dot_product_attention: there is no dropout, so `dropout_p` cannot be {dropout_p}")
    return nn_rules.scaled_dot_product_attention(query, key, value, attn_mask, is_causal, scale, enable_gqa)


def rope(x: ArrayLike, positions: ArrayLike, base: float = 10000.0, interleaved: bool = False) -> Array:
    """Rotary position embedding: pair `i` of `n` in the last axis turns by `position * base**(-i / n)` radians.

    `positions` broadcast to the other axes, so a vector runs along axis -2. A pair is an element from each half of the
    axis, or with `interleaved` two neighbours.
    """
    return nn_rules.rope(x, positions, base, interleaved)


def one_hot(tensor: ArrayLike, num_classes: int = -1) -> Array:
    """A new last axis of `int64`, with 1 at each class and 0 elsewhere. With -1, the largest class is read to size it."""
    classes = views.operand(tensor)
    if num_classes == -1 and classes.size == 0:
        raise ValueError(f"one_hot: shape {classes.shape} has no largest class, so it needs `num_classes`")
    size = int(classes.max()) + 1 if num_classes == -1 else num_classes
    return rules.one_hot(classes, size)
