"""Attention, under PyTorch's arguments."""

from __future__ import annotations

from . import _native
from ._array import Array, ArrayLike
from ._operands import alike, tensor_of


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
    tensors = alike((query, key, value))
    heads = {each.shape[-3] for each in tensors if each.rank > 2} - {1}
    if len(heads) > 1 and not enable_gqa:
        raise ValueError(f"scaled_dot_product_attention: heads of sizes {sorted(heads)} need `enable_gqa`")
    mask = None if attn_mask is None else tensor_of(attn_mask)
    return Array(_native.attention(tensors[0], tensors[1], tensors[2], mask, bool(is_causal), scale))
