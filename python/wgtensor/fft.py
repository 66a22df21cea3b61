"""Fourier transforms: the `fft` extension of the array API standard, with the rest of `numpy.fft`.

They take any length in O(n log n) time. `float64`, `complex128` and ints are computed in `complex128`, and all else in
`complex64`.

>>> import wgtensor as xp
>>> print(xp.abs(xp.fft.rfft([1.0, 0.0, -1.0, 0.0])))
[0. 2. 0.]
"""

from __future__ import annotations

from typing import Literal, TypeAlias

from . import _native
from ._arguments import ArrayLike, Ints, axis_in, count, ints, sizes
from ._device import Device, check_device
from ._dtypes import DTypeLike, float64
from ._native import Array, ops, views

__all__ = [
    "fft",
    "fft2",
    "fftfreq",
    "fftn",
    "fftshift",
    "hfft",
    "hfft2",
    "hfftn",
    "ifft",
    "ifft2",
    "ifftn",
    "ifftshift",
    "ihfft",
    "ihfft2",
    "ihfftn",
    "irfft",
    "irfft2",
    "irfftn",
    "rfft",
    "rfft2",
    "rfftfreq",
    "rfftn",
]

_Norm: TypeAlias = Literal["backward", "ortho", "forward"] | None


def _transform(op: str, x: ArrayLike, lengths: Ints | None, axes: Ints | None, norm: _Norm) -> Array:
    if norm not in (None, "backward", "ortho", "forward"):
        raise ValueError(f"{op}: `norm` is 'backward', 'ortho' or 'forward', not {norm!r}")
    x, chosen = views.operand(x), None if axes is None else ints(axes)
    if op.endswith("fft") and chosen is None:
        raise TypeError(f"{op}: `axis` cannot be None")
    if op.endswith("2") and (chosen is None or len(chosen) != 2):
        op = op[:-1] + "n"
    if lengths is not None:
        lengths = given = ints(lengths)
        places = range(-len(given), 0) if chosen is None else chosen
        if not op.endswith("fft") and len(places) == len(given):
            # In `s`, -1 stands for the whole of an axis.
            whole = [x.shape[axis_in(op, axis, x.ndim)] for axis in places]
            lengths = [size if length == -1 else length for length, size in zip(given, whole, strict=True)]
        lengths = sizes(op, lengths)
    return _native.fft_transform(op, x, chosen, lengths, norm or "backward")


def fft(x: ArrayLike, /, n: int | None = None, axis: int = -1, norm: _Norm = "backward") -> Array:
    """The discrete Fourier transform of an axis, which is first cut or padded with zeros to `n` points."""
    return _transform("fft", x, n, axis, norm)


def ifft(x: ArrayLike, /, n: int | None = None, axis: int = -1, norm: _Norm = "backward") -> Array:
    """The inverse of `fft`."""
    return _transform("ifft", x, n, axis, norm)


def rfft(x: ArrayLike, /, n: int | None = None, axis: int = -1, norm: _Norm = "backward") -> Array:
    """The first `n // 2 + 1` entries of the `fft` of real values."""
    return _transform("rfft", x, n, axis, norm)


def irfft(x: ArrayLike, /, n: int | None = None, axis: int = -1, norm: _Norm = "backward") -> Array:
    """The real inverse of `rfft`, of `n` points: by default `2 * m - 2` for `m` entries."""
    return _transform("irfft", x, n, axis, norm)


def hfft(x: ArrayLike, /, n: int | None = None, axis: int = -1, norm: _Norm = "backward") -> Array:
    """The real `fft`, of `n` points, of the Hermitian signal whose first half is `x`."""
    return _transform("hfft", x, n, axis, norm)


def ihfft(x: ArrayLike, /, n: int | None = None, axis: int = -1, norm: _Norm = "backward") -> Array:
    """The inverse of `hfft`."""
    return _transform("ihfft", x, n, axis, norm)


def fftn(x: ArrayLike, /, s: Ints | None = None, axes: Ints | None = None, norm: _Norm = "backward") -> Array:
    """`fft` along each of `axes`, with the lengths `s`. By default they are all, or the last `len(s)`."""
    return _transform("fftn", x, s, axes, norm)


def ifftn(x: ArrayLike, /, s: Ints | None = None, axes: Ints | None = None, norm: _Norm = "backward") -> Array:
    """The inverse of `fftn`."""
    return _transform("ifftn", x, s, axes, norm)


def rfftn(x: ArrayLike, /, s: Ints | None = None, axes: Ints | None = None, norm: _Norm = "backward") -> Array:
    """`rfft` along the last of `axes`, then `fft` along the others."""
    return _transform("rfftn", x, s, axes, norm)


def irfftn(x: ArrayLike, /, s: Ints | None = None, axes: Ints | None = None, norm: _Norm = "backward") -> Array:
    """The real inverse of `rfftn`."""
    return _transform("irfftn", x, s, axes, norm)


def hfftn(x: ArrayLike, /, s: Ints | None = None, axes: Ints | None = None, norm: _Norm = "backward") -> Array:
    """`fft` along all but the last of `axes`, then `hfft` along that."""
    return _transform("hfftn", x, s, axes, norm)


def ihfftn(x: ArrayLike, /, s: Ints | None = None, axes: Ints | None = None, norm: _Norm = "backward") -> Array:
    """The inverse of `hfftn`."""
    return _transform("ihfftn", x, s, axes, norm)


def fft2(x: ArrayLike, /, s: Ints | None = None, axes: Ints = (-2, -1), norm: _Norm = "backward") -> Array:
    """`fftn`, by default of the last two axes."""
    return _transform("fft2", x, s, axes, norm)


def ifft2(x: ArrayLike, /, s: Ints | None = None, axes: Ints = (-2, -1), norm: _Norm = "backward") -> Array:
    """`ifftn`, by default of the last two axes."""
    return _transform("ifft2", x, s, axes, norm)


def rfft2(x: ArrayLike, /, s: Ints | None = None, axes: Ints = (-2, -1), norm: _Norm = "backward") -> Array:
    """`rfftn`, by default of the last two axes."""
    return _transform("rfft2", x, s, axes, norm)


def irfft2(x: ArrayLike, /, s: Ints | None = None, axes: Ints = (-2, -1), norm: _Norm = "backward") -> Array:
    """`irfftn`, by default of the last two axes."""
    return _transform("irfft2", x, s, axes, norm)


def hfft2(x: ArrayLike, /, s: Ints | None = None, axes: Ints = (-2, -1), norm: _Norm = "backward") -> Array:
    """`hfftn`, by default of the last two axes."""
    return _transform("hfft2", x, s, axes, norm)


def ihfft2(x: ArrayLike, /, s: Ints | None = None, axes: Ints = (-2, -1), norm: _Norm = "backward") -> Array:
    """`ihfftn`, by default of the last two axes."""
    return _transform("ihfft2", x, s, axes, norm)


def _frequencies(op: str, n: int, d: float, dtype: DTypeLike | None, device: Device | None) -> Array:
    check_device(device)
    function = ops.rfftfreq if op == "rfftfreq" else ops.fftfreq
    return function(count(op, "`n`", n), d, float64 if dtype is None else dtype)


def fftfreq(n: int, /, d: float = 1.0, *, dtype: DTypeLike | None = None, device: Device | None = None) -> Array:
    """The frequency of each entry of the `fft` of `n` samples that are `d` apart."""
    return _frequencies("fftfreq", n, d, dtype, device)


def rfftfreq(n: int, /, d: float = 1.0, *, dtype: DTypeLike | None = None, device: Device | None = None) -> Array:
    """The frequency of each entry of the `rfft` of `n` samples that are `d` apart."""
    return _frequencies("rfftfreq", n, d, dtype, device)


def fftshift(x: ArrayLike, /, axes: Ints | None = None) -> Array:
    """`x` with the frequency 0 moved to the middle of each of `axes`, by default of all."""
    return ops.fftshift(x, axes, False)


def ifftshift(x: ArrayLike, /, axes: Ints | None = None) -> Array:
    """The inverse of `fftshift`."""
    return ops.ifftshift(x, axes, False)
