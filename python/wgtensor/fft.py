"""Fourier transforms: the `fft` extension of the array API standard, with the rest of `numpy.fft` and SciPy's `dct`.

They take any length in O(n log n) time. `float64`, `complex128` and ints are computed in `complex128`, and all else in
`complex64`.

>>> import wgtensor as xp
>>> print(xp.abs(xp.fft.rfft([1.0, 0.0, -1.0, 0.0])))
[0. 2. 0.]
"""

from __future__ import annotations

from typing import Literal, TypeAlias

from ._arguments import ArrayLike, Ints, Out, into
from ._device import Device, check_device
from ._dtypes import DTypeLike
from ._native import Array
from ._rules import fft_rules

__all__ = [
    "dct",
    "fft",
    "fft2",
    "fftfreq",
    "fftn",
    "fftshift",
    "hfft",
    "hfft2",
    "hfftn",
    "idct",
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


def fft(a: ArrayLike, n: int | None = None, axis: int = -1, norm: _Norm = None, out: Out | None = None) -> Array:
    """The discrete Fourier transform of an axis, which is first cut or padded with zeros to `n` points."""
    return into("fft", fft_rules.fft(a, n, axis, norm), out)


def ifft(a: ArrayLike, n: int | None = None, axis: int = -1, norm: _Norm = None, out: Out | None = None) -> Array:
    """The inverse of `fft`."""
    return into("ifft", fft_rules.ifft(a, n, axis, norm), out)


def rfft(a: ArrayLike, n: int | None = None, axis: int = -1, norm: _Norm = None, out: Out | None = None) -> Array:
    """The first `n // 2 + 1` entries of the `fft` of real values."""
    return into("rfft", fft_rules.rfft(a, n, axis, norm), out)


def irfft(a: ArrayLike, n: int | None = None, axis: int = -1, norm: _Norm = None, out: Out | None = None) -> Array:
    """The real inverse of `rfft`, of `n` points: by default `2 * m - 2` for `m` entries."""
    return into("irfft", fft_rules.irfft(a, n, axis, norm), out)


def hfft(a: ArrayLike, n: int | None = None, axis: int = -1, norm: _Norm = None, out: Out | None = None) -> Array:
    """The real `fft`, of `n` points, of the Hermitian signal whose first half is `x`."""
    return into("hfft", fft_rules.hfft(a, n, axis, norm), out)


def ihfft(a: ArrayLike, n: int | None = None, axis: int = -1, norm: _Norm = None, out: Out | None = None) -> Array:
    """The inverse of `hfft`."""
    return into("ihfft", fft_rules.ihfft(a, n, axis, norm), out)


def fftn(
    a: ArrayLike, s: Ints | None = None, axes: Ints | None = None, norm: _Norm = None, out: Out | None = None
) -> Array:
    """`fft` along each of `axes`, with the lengths `s`. By default they are all, or the last `len(s)`."""
    return into("fftn", fft_rules.fftn(a, s, axes, norm), out)


def ifftn(
    a: ArrayLike, s: Ints | None = None, axes: Ints | None = None, norm: _Norm = None, out: Out | None = None
) -> Array:
    """The inverse of `fftn`."""
    return into("ifftn", fft_rules.ifftn(a, s, axes, norm), out)


def rfftn(
    a: ArrayLike, s: Ints | None = None, axes: Ints | None = None, norm: _Norm = None, out: Out | None = None
) -> Array:
    """`rfft` along the last of `axes`, then `fft` along the others."""
    return into("rfftn", fft_rules.rfftn(a, s, axes, norm), out)


def irfftn(
    a: ArrayLike, s: Ints | None = None, axes: Ints | None = None, norm: _Norm = None, out: Out | None = None
) -> Array:
    """The real inverse of `rfftn`."""
    return into("irfftn", fft_rules.irfftn(a, s, axes, norm), out)


def hfftn(
    a: ArrayLike, s: Ints | None = None, axes: Ints | None = None, norm: _Norm = None, out: Out | None = None
) -> Array:
    """`fft` along all but the last of `axes`, then `hfft` along that."""
    return into("hfftn", fft_rules.hfftn(a, s, axes, norm), out)


def ihfftn(
    a: ArrayLike, s: Ints | None = None, axes: Ints | None = None, norm: _Norm = None, out: Out | None = None
) -> Array:
    """The inverse of `hfftn`."""
    return into("ihfftn", fft_rules.ihfftn(a, s, axes, norm), out)


def fft2(
    a: ArrayLike, s: Ints | None = None, axes: Ints = (-2, -1), norm: _Norm = None, out: Out | None = None
) -> Array:
    """`fftn`, by default of the last two axes."""
    return into("fft2", fft_rules.fft2(a, s, axes, norm), out)


def ifft2(
    a: ArrayLike, s: Ints | None = None, axes: Ints = (-2, -1), norm: _Norm = None, out: Out | None = None
) -> Array:
    """`ifftn`, by default of the last two axes."""
    return into("ifft2", fft_rules.ifft2(a, s, axes, norm), out)


def rfft2(
    a: ArrayLike, s: Ints | None = None, axes: Ints = (-2, -1), norm: _Norm = None, out: Out | None = None
) -> Array:
    """`rfftn`, by default of the last two axes."""
    return into("rfft2", fft_rules.rfft2(a, s, axes, norm), out)


def irfft2(
    a: ArrayLike, s: Ints | None = None, axes: Ints = (-2, -1), norm: _Norm = None, out: Out | None = None
) -> Array:
    """`irfftn`, by default of the last two axes."""
    return into("irfft2", fft_rules.irfft2(a, s, axes, norm), out)


def hfft2(
    a: ArrayLike, s: Ints | None = None, axes: Ints = (-2, -1), norm: _Norm = None, out: Out | None = None
) -> Array:
    """`hfftn`, by default of the last two axes."""
    return into("hfft2", fft_rules.hfft2(a, s, axes, norm), out)


def ihfft2(
    a: ArrayLike, s: Ints | None = None, axes: Ints = (-2, -1), norm: _Norm = None, out: Out | None = None
) -> Array:
    """`ihfftn`, by default of the last two axes."""
    return into("ihfft2", fft_rules.ihfft2(a, s, axes, norm), out)


def dct(
    x: ArrayLike,
    type: int = 2,
    n: int | None = None,
    axis: int = -1,
    norm: _Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    orthogonalize: bool | None = None,
) -> Array:
    """The discrete cosine transform of a `type` from 1 to 4, as in SciPy. `overwrite_x` and `workers` make no difference.

    `orthogonalize`, which is the default for 'ortho', weights the ends so that the transform's rows are orthogonal.
    """
    return fft_rules.dct(x, type, n, axis, norm, orthogonalize)


def idct(
    x: ArrayLike,
    type: int = 2,
    n: int | None = None,
    axis: int = -1,
    norm: _Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    orthogonalize: bool | None = None,
) -> Array:
    """The inverse of `dct` with the same arguments."""
    return fft_rules.idct(x, type, n, axis, norm, orthogonalize)


def _samples(op: str, n: int, device: Device | None) -> int:
    check_device(device)
    if isinstance(n, float):
        raise ValueError(f"{op}: `n` has to be an int, not {n}")  # noqa: TRY004
    return n


def fftfreq(n: int, d: float = 1.0, device: Device | None = None, *, dtype: DTypeLike | None = None) -> Array:
    """The frequency of each entry of the `fft` of `n` samples that are `d` apart."""
    return fft_rules.fftfreq(_samples("fftfreq", n, device), d, dtype)


def rfftfreq(n: int, d: float = 1.0, device: Device | None = None, *, dtype: DTypeLike | None = None) -> Array:
    """The frequency of each entry of the `rfft` of `n` samples that are `d` apart."""
    return fft_rules.rfftfreq(_samples("rfftfreq", n, device), d, dtype)


def fftshift(x: ArrayLike, axes: Ints | None = None) -> Array:
    """`x` with the frequency 0 moved to the middle of each of `axes`, by default of all."""
    return fft_rules.fftshift(x, axes)


def ifftshift(x: ArrayLike, axes: Ints | None = None) -> Array:
    """The inverse of `fftshift`."""
    return fft_rules.ifftshift(x, axes)
