"""The convolutions, pools and resizing of `wgtensor.nn`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, TypeAlias

from . import _native
from ._arguments import ArrayLike, Ints, count, int64s
from ._native import Array, ops, views

Padding: TypeAlias = Ints | Literal["same", "valid"]

# With the rank that each is for, if only for one.
_MODES = {"nearest": None, "nearest-exact": None, "linear": 3, "bilinear": 4, "bicubic": 4, "trilinear": 5}


def _conv(
    name: str,
    input: ArrayLike,
    weight: ArrayLike,
    bias: ArrayLike | None,
    stride: Ints,
    padding: Padding,
    dilation: Ints,
    groups: int,
    output_padding: Ints = 0,
) -> Array:
    if not isinstance(padding, str):
        widths: tuple[int, ...] | None = int64s(name, padding)
    elif padding in ("same", "valid"):
        widths = None if padding == "same" else (0,)
    else:
        raise ValueError(f"{name}: `padding` is 'same', 'valid' or some ints, not {padding!r}")
    lists = int64s(name, stride), int64s(name, dilation), int64s(name, output_padding)
    return _native.conv(name, input, weight, bias, lists, widths, count(name, "`groups`", groups))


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
    return _conv("conv1d", input, weight, bias, stride, padding, dilation, groups)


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
    return _conv("conv2d", input, weight, bias, stride, padding, dilation, groups)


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
    return _conv("conv3d", input, weight, bias, stride, padding, dilation, groups)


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
    return _conv("conv_transpose1d", input, weight, bias, stride, padding, dilation, groups, output_padding)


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
    return _conv("conv_transpose2d", input, weight, bias, stride, padding, dilation, groups, output_padding)


def _pool(
    name: str,
    input: ArrayLike,
    kernel_size: Ints,
    stride: Ints | None,
    padding: Ints,
    ceil_mode: bool,
    *,
    dilation: Ints = 1,
    count_include_pad: bool = True,
) -> Array:
    kernel = int64s(name, kernel_size)
    lists = (() if stride is None else int64s(name, stride)) or kernel, int64s(name, padding), int64s(name, dilation)
    return _native.pool(name, input, kernel, lists, bool(ceil_mode), bool(count_include_pad))


def max_pool1d(
    input: ArrayLike,
    kernel_size: Ints,
    stride: Ints | None = None,
    padding: Ints = 0,
    dilation: Ints = 1,
    ceil_mode: bool = False,
) -> Array:
    """The maximum of each window of `(N, C, L)`. NaN wins, and `stride` is `kernel_size` by default."""
    return _pool("max_pool1d", input, kernel_size, stride, padding, ceil_mode, dilation=dilation)


def avg_pool1d(
    input: ArrayLike,
    kernel_size: Ints,
    stride: Ints | None = None,
    padding: Ints = 0,
    ceil_mode: bool = False,
    count_include_pad: bool = True,
) -> Array:
    """The average of each window of `(N, C, L)`. `stride` is `kernel_size` by default."""
    return _pool("avg_pool1d", input, kernel_size, stride, padding, ceil_mode, count_include_pad=count_include_pad)


def max_pool2d(
    input: ArrayLike,
    kernel_size: Ints,
    stride: Ints | None = None,
    padding: Ints = 0,
    dilation: Ints = 1,
    ceil_mode: bool = False,
) -> Array:
    """The maximum of each window of `(N, C, H, W)`. NaN wins, and `stride` is `kernel_size` by default."""
    return _pool("max_pool2d", input, kernel_size, stride, padding, ceil_mode, dilation=dilation)


def avg_pool2d(
    input: ArrayLike,
    kernel_size: Ints,
    stride: Ints | None = None,
    padding: Ints = 0,
    ceil_mode: bool = False,
    count_include_pad: bool = True,
) -> Array:
    """The average of each window of `(N, C, H, W)`. `stride` is `kernel_size` by default."""
    return _pool("avg_pool2d", input, kernel_size, stride, padding, ceil_mode, count_include_pad=count_include_pad)


def adaptive_avg_pool2d(input: ArrayLike, output_size: int | Sequence[int | None]) -> Array:
    """The averages that bring `(N, C, H, W)` to `output_size`, in which `None` keeps a size."""
    x = views.operand(input)
    if isinstance(output_size, Sequence) and x.ndim >= len(output_size):
        kept = x.shape[x.ndim - len(output_size) :]
        output_size = [old if new is None else new for old, new in zip(kept, output_size, strict=True)]
    return ops.adaptive_avg_pool2d(x, int64s("adaptive_avg_pool2d", output_size))  # type: ignore[arg-type]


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
    x = views.operand(input)
    if mode not in _MODES:
        raise ValueError(f"interpolate: `mode` is one of {list(_MODES)}, not {mode!r}")
    if _MODES[mode] not in (None, x.ndim):
        raise ValueError(f"interpolate: mode {mode!r} is for rank {_MODES[mode]}, not for shape {x.shape}")
    factors = scale_factor if scale_factor is None or isinstance(scale_factor, Sequence) else [scale_factor]
    flags = bool(align_corners), bool(recompute_scale_factor), bool(antialias)
    return _native.interpolate(x, None if size is None else int64s("interpolate", size), factors, mode, *flags)
