"""Linear layers, and weights in ggml's blocks."""

from __future__ import annotations

from typing import Any, Literal

from . import _native
from ._arguments import ArrayLike, as_indices, sizes
from ._native import Array
from ._rules import nn_rules

Format = Literal["q8_0", "q4_0"]


class Quantized:
    """A matrix whose rows are stored in blocks of 32 weights, each with one scale. `quantize` makes one."""

    __module__ = "wgtensor.nn"

    def __init__(self, blocks: _native.Blocks, /) -> None:
        self._blocks = blocks

    @staticmethod
    def frombytes(data: bytes | bytearray | memoryview, shape: tuple[int, int], format: Format) -> Quantized:
        """A matrix of this shape from its blocks, as a GGUF file holds them."""
        blocks = data if isinstance(data, bytes) else memoryview(data).tobytes()
        return Quantized(_native.Blocks.from_bytes(blocks, sizes("frombytes", shape), format))

    @property
    def shape(self) -> tuple[int, int]:
        """The rows and columns."""
        return self._blocks.shape

    @property
    def format(self) -> str:
        """`q8_0` or `q4_0`."""
        return self._blocks.format

    def tobytes(self) -> bytes:
        """The blocks, as `frombytes` takes them."""
        return self._blocks.to_bytes()

    def dequantize(self) -> Array:
        """The weights as `float32`."""
        return self._blocks.dequantize()

    def take(self, indices: ArrayLike, /) -> Array:
        """These rows as `float32`, as in an embedding."""
        return self._blocks.take(as_indices(indices))

    def __repr__(self) -> str:
        return f"Quantized(shape={self.shape}, format={self.format!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        return Quantized.frombytes, (self.tobytes(), self.shape, self.format)


def quantize(weight: ArrayLike, format: Format) -> Quantized:
    """A matrix whose rows are a multiple of 32 long, rounded as ggml does."""
    return Quantized(_native.Blocks.quantize(weight, format))


def linear(input: ArrayLike, weight: ArrayLike | Quantized, bias: ArrayLike | None = None) -> Array:
    """`input @ weight.T + bias`. Quantised weights are decoded within the product."""
    return nn_rules.linear(input, weight._blocks if isinstance(weight, Quantized) else weight, bias)
