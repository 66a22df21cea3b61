"""The convolutions, pools and resizing of `wgtensor.nn`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, TypeAlias

from ._arguments import ArrayLike, Ints
from ._native import Array, views
from ._rules import nn_rules

Padding: TypeAlias = Ints | Literal["same", "valid"]


def conv1d(
    input: ArrayLike,
    weight: ArrayLike,
    bias: ArrayLike | None = None,
    stride: Ints = 1,
    padding: Padding = 0,
    dilation: Ints = 1,
    groups: int = 1,
) -> Array:
    """The cross-correlation of `(N, C, L)` with filters `(F, C // groups, kL)`. `N` may be left out."""
    return nn_rules.conv1d(input, weight, bias, stride, padding, dilation, groups)


def conv2d(
    input: ArrayLike,
    weight: ArrayLike,
    bias: ArrayLike | None = None,
    stride: Ints = 1,
    padding: Padding = 0,
    dilation: Ints = 1,
    groups: int = 1,
) -> Array:
    """The cross-correlation of `(N, C, H, W)` with filters `(F, C // groups, kH, kW)`. `N` may be left out."""
    return nn_rules.conv2d(input, weight, bias, stride, padding, dilation, groups)


def conv3d(
    input: ArrayLike,
    weight: ArrayLike,
    bias: ArrayLike | None = None,
    stride: Ints = 1,
    padding: Padding = 0,
    dilation: Ints = 1,
    groups: int = 1,
) -> Array:
    """The cross-correlation of `(N, C, D, H, W)` with filters `(F, C // groups, kD, kH, kW)`. `N` may be left out."""
    return nn_rules.conv3d(input, weight, bias, stride, padding, dilation, groups)


def conv_transpose1d(
    input: ArrayLike,
    weight: ArrayLike,
    bias: ArrayLike | None = None,
    stride: Ints = 1,
    padding: Ints = 0,
    output_padding: Ints = 0,
    groups: int = 1,
    dilation: Ints = 1,
) -> Array:
    """The adjoint of `conv1d`, with filters `(C, F // groups, kL)`."""
    return nn_rules.conv_transpose1d(input, weight, bias, stride, padding, output_padding, groups, dilation)


def conv_transpose2d(
    input: ArrayLike,
    weight: ArrayLike,
    bias: ArrayLike | None = None,
    stride: Ints = 1,
    padding: Ints = 0,
    output_padding: Ints = 0,
    groups: int = 1,
    dilation: Ints = 1,
) -> Array:
    """The adjoint of `conv2d`, with filters `(C, F // groups, kH, kW)`."""
    return nn_rules.conv_transpose2d(input, weight, bias, stride, padding, output_padding, groups, dilation)


def max_pool1d(
    input: ArrayLike,
    kernel_size: Ints,
    stride: Ints | None = None,
    padding: Ints = 0,
    dilation: Ints = 1,
    ceil_mode: bool = False,
) -> Array:
    """The maximum of each window of `(N, C, L)`. NaN wins, and `stride` is `kernel_size` by default."""
    return nn_rules.max_pool1d(input, kernel_size, stride, padding, dilation, ceil_mode)


def avg_pool1d(
    input: ArrayLike,
    kernel_size: Ints,
    stride: Ints | None = None,
    padding: Ints = 0,
    ceil_mode: bool = False,
    count_include_pad: bool = True,
) -> Array:
    """The average of each window of `(N, C, L)`. `stride` is `kernel_size` by default."""
    return nn_rules.avg_pool1d(input, kernel_size, stride, padding, ceil_mode, count_include_pad)


def max_pool2d(
    input: ArrayLike,
    kernel_size: Ints,
    stride: Ints | None = None,
    padding: Ints = 0,
    dilation: Ints = 1,
    ceil_mode: bool = False,
) -> Array:
    """The maximum of each window of `(N, C, H, W)`. NaN wins, and `stride` is `kernel_size` by default."""
    return nn_rules.max_pool2d(input, kernel_size, stride, padding, dilation, ceil_mode)


def avg_pool2d(
    input: ArrayLike,
    kernel_size: Ints,
    stride: Ints | None = None,
    padding: Ints = 0,
    ceil_mode: bool = False,
    count_include_pad: bool = True,
) -> Array:
    """The average of each window of `(N, C, H, W)`. `stride` is `kernel_size` by default."""
    return nn_rules.avg_pool2d(input, kernel_size, stride, padding, ceil_mode, count_include_pad)


def adaptive_avg_pool2d(input: ArrayLike, output_size: int | Sequence[int | None]) -> Array:
    """The averages that bring `(N, C, H, W)` to `output_size`, in which `None` keeps a size."""
    x = views.operand(input)
    if isinstance(output_size, Sequence) and x.ndim >= len(output_size):
        kept = x.shape[x.ndim - len(output_size) :]
        output_size = [old if new is None else new for old, new in zip(kept, output_size, strict=True)]
    return nn_rules.adaptive_avg_pool2d(x, output_size)  # type: ignore[arg-type]


def interpolate(
    input: ArrayLike,
    size: Ints | None = None,
    scale_factor: float | Sequence[float] | None = None,
    mode: Literal["nearest", "nearest-exact", "linear", "bilinear", "bicubic", "trilinear"] = "nearest",
    align_corners: bool | None = None,
    recompute_scale_factor: bool | None = None,
    antialias: bool = False,
) -> Array:
    """`(N, C, ...)` with its other axes resized, to `size` or by `scale_factor`."""
    return nn_rules.interpolate(input, size, scale_factor, mode, align_corners, recompute_scale_factor, antialias)
