"""Elementwise ops of a user's WGSL."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from . import _native
from ._arguments import ArrayLike
from ._native import Array

__all__ = ["custom_op"]

Rule: TypeAlias = Callable[[list[Array], Array, Array], Sequence[ArrayLike]]


class custom_op:
    """The function `name` of the text `wgsl`, as an elementwise op that broadcasts, takes numbers and fuses.

    Its parameters and result are `f32`, `i32`, `u32` or `bool`, and an operand that would lose digits needs an `astype`.
    A mistake in the text is a `ValueError` with its line and column. `gradient(operands, result, cotangent)`, all of one
    shape, returns the gradient by each operand.
    """

    def __init__(self, name: str, wgsl: str, gradient: Rule | None = None) -> None:
        self._op = _native.CustomOp(name, wgsl, gradient)
        self.__name__, self._wgsl, self._gradient = name, wgsl, gradient

    def __call__(self, *operands: ArrayLike) -> Array:
        return self._op.apply(operands)

    def __repr__(self) -> str:
        return f"<custom_op {self.__name__}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return custom_op, (self.__name__, self._wgsl, self._gradient)
