"""Fourier transforms: the `fft` extension of the array API standard, with the rest of `numpy.fft` and SciPy's `dct`.

They take any length in O(n log n) time. `float64`, `complex128` and ints are computed in `complex128`, and all else in
`complex64`.

>>> import wgtensor as xp
>>> print(xp.abs(xp.fft.rfft([1.0, 0.0, -1.0, 0.0])))
[0. 2. 0.]
"""

from __future__ import annotations

from typing import Literal, TypeAlias

from . import _native
from ._arguments import ArrayLike, Ints, Out, axis_in, count, into, ints, sizes
from ._device import Device, check_device
from ._dtypes import DTypeLike, float16, float64
from ._native import Array, ops, views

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


def _norm(op: str, norm: _Norm) -> str:
    if norm not in (None, "backward", "ortho", "forward"):
        raise ValueError(f"{op}: `norm` is 'backward', 'ortho' or 'forward', not {norm!r}")
    return norm or "backward"


def _transform(op: str, a: ArrayLike, lengths: Ints | None, axes: Ints | None, norm: _Norm, out: Out | None) -> Array:
    x, chosen = views.operand(a), None if axes is None else ints(axes)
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
    result = _native.fft_transform(op, x, chosen, lengths, _norm(op, norm))
    if op in ("irfft", "hfft") and x.dtype is float16:
        result = ops.cast(result, float16)
    return into(op, result, out)


def fft(a: ArrayLike, n: int | None = None, axis: int = -1, norm: _Norm = None, out: Out | None = None) -> Array:
    """The discrete Fourier transform of an axis, which is first cut or padded with zeros to `n` points."""
    return _transform("fft", a, n, axis, norm, out)


def ifft(a: ArrayLike, n: int | None = None, axis: int = -1, norm: _Norm = None, out: Out | None = None) -> Array:
    """The inverse of `fft`."""
    return _transform("ifft", a, n, axis, norm, out)


def rfft(a: ArrayLike, n: int | None = None, axis: int = -1, norm: _Norm = None, out: Out | None = None) -> Array:
    """The first `n // 2 + 1` entries of the `fft` of real values."""
    return _transform("rfft", a, n, axis, norm, out)


def irfft(a: ArrayLike, n: int | None = None, axis: int = -1, norm: _Norm = None, out: Out | None = None) -> Array:
    """The real inverse of `rfft`, of `n` points: by default `2 * m - 2` for `m` entries."""
    return _transform("irfft", a, n, axis, norm, out)


def hfft(a: ArrayLike, n: int | None = None, axis: int = -1, norm: _Norm = None, out: Out | None = None) -> Array:
    """The real `fft`, of `n` points, of the Hermitian signal whose first half is `x`."""
    return _transform("hfft", a, n, axis, norm, out)


def ihfft(a: ArrayLike, n: int | None = None, axis: int = -1, norm: _Norm = None, out: Out | None = None) -> Array:
    """The inverse of `hfft`."""
    return _transform("ihfft", a, n, axis, norm, out)


def fftn(
    a: ArrayLike, s: Ints | None = None, axes: Ints | None = None, norm: _Norm = None, out: Out | None = None
) -> Array:
    """`fft` along each of `axes`, with the lengths `s`. By default they are all, or the last `len(s)`."""
    return _transform("fftn", a, s, axes, norm, out)


def ifftn(
    a: ArrayLike, s: Ints | None = None, axes: Ints | None = None, norm: _Norm = None, out: Out | None = None
) -> Array:
    """The inverse of `fftn`."""
    return _transform("ifftn", a, s, axes, norm, out)


def rfftn(
    a: ArrayLike, s: Ints | None = None, axes: Ints | None = None, norm: _Norm = None, out: Out | None = None
) -> Array:
    """`rfft` along the last of `axes`, then `fft` along the others."""
    return _transform("rfftn", a, s, axes, norm, out)


def irfftn(
    a: ArrayLike, s: Ints | None = None, axes: Ints | None = None, norm: _Norm = None, out: Out | None = None
) -> Array:
    """The real inverse of `rfftn`."""
    return _transform("irfftn", a, s, axes, norm, out)


def hfftn(
    a: ArrayLike, s: Ints | None = None, axes: Ints | None = None, norm: _Norm = None, out: Out | None = None
) -> Array:
    """`fft` along all but the last of `axes`, then `hfft` along that."""
    return _transform("hfftn", a, s, axes, norm, out)


def ihfftn(
    a: ArrayLike, s: Ints | None = None, axes: Ints | None = None, norm: _Norm = None, out: Out | None = None
) -> Array:
    """The inverse of `hfftn`."""
    return _transform("ihfftn", a, s, axes, norm, out)


def fft2(
    a: ArrayLike, s: Ints | None = None, axes: Ints = (-2, -1), norm: _Norm = None, out: Out | None = None
) -> Array:
    """`fftn`, by default of the last two axes."""
    return _transform("fft2", a, s, axes, norm, out)


def ifft2(
    a: ArrayLike, s: Ints | None = None, axes: Ints = (-2, -1), norm: _Norm = None, out: Out | None = None
) -> Array:
    """`ifftn`, by default of the last two axes."""
    return _transform("ifft2", a, s, axes, norm, out)


def rfft2(
    a: ArrayLike, s: Ints | None = None, axes: Ints = (-2, -1), norm: _Norm = None, out: Out | None = None
) -> Array:
    """`rfftn`, by default of the last two axes."""
    return _transform("rfft2", a, s, axes, norm, out)


def irfft2(
    a: ArrayLike, s: Ints | None = None, axes: Ints = (-2, -1), norm: _Norm = None, out: Out | None = None
) -> Array:
    """`irfftn`, by default of the last two axes."""
    return _transform("irfft2", a, s, axes, norm, out)


def hfft2(
    a: ArrayLike, s: Ints | None = None, axes: Ints = (-2, -1), norm: _Norm = None, out: Out | None = None
) -> Array:
    """`hfftn`, by default of the last two axes."""
    return _transform("hfft2", a, s, axes, norm, out)


def ihfft2(
    a: ArrayLike, s: Ints | None = None, axes: Ints = (-2, -1), norm: _Norm = None, out: Out | None = None
) -> Array:
    """`ihfftn`, by default of the last two axes."""
    return _transform("ihfft2", a, s, axes, norm, out)


def _cosines(
    op: str, given: ArrayLike, kind: int, n: int | None, axis: int, norm: _Norm, weights: bool | None
) -> Array:
    x, asked = views.operand(given), _norm(op, norm)
    kind, length = count(op, "`type`", kind), x.shape[axis_in(op, axis, x.ndim)] if n is None else count(op, "`n`", n)
    if weights is None or bool(weights) == (asked == "ortho"):
        return _native.cosine_transform(op, x, kind, axis, length, asked)
    # The crate weights the ends for its orthogonal norm alone, so this takes another norm and scales that.
    used, powers = "ortho" if weights else "backward", {"backward": 0.0, "ortho": 0.5, "forward": 1.0}
    result = _native.cosine_transform(op, x, kind, axis, length, used)
    scale: float = (2 * (length - (kind == 1))) ** (powers[used] - powers[asked])
    return result * scale if op == "dct" else result / scale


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
    return _cosines("dct", x, type, n, axis, norm, orthogonalize)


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
    return _cosines("idct", x, type, n, axis, norm, orthogonalize)


def _frequencies(op: str, n: int, d: float, dtype: DTypeLike | None, device: Device | None) -> Array:
    check_device(device)
    if isinstance(n, float):
        raise ValueError(f"{op}: `n` has to be an int, not {n}")  # noqa: TRY004
    function = ops.rfftfreq if op == "rfftfreq" else ops.fftfreq
    return function(count(op, "`n`", n), d, float64 if dtype is None else dtype)


def fftfreq(n: int, d: float = 1.0, device: Device | None = None, *, dtype: DTypeLike | None = None) -> Array:
    """The frequency of each entry of the `fft` of `n` samples that are `d` apart."""
    return _frequencies("fftfreq", n, d, dtype, device)


def rfftfreq(n: int, d: float = 1.0, device: Device | None = None, *, dtype: DTypeLike | None = None) -> Array:
    """The frequency of each entry of the `rfft` of `n` samples that are `d` apart."""
    return _frequencies("rfftfreq", n, d, dtype, device)


def fftshift(x: ArrayLike, axes: Ints | None = None) -> Array:
    """`x` with the frequency 0 moved to the middle of each of `axes`, by default of all."""
    return ops.fftshift(x, axes, False)


def ifftshift(x: ArrayLike, axes: Ints | None = None) -> Array:
    """The inverse of `fftshift`."""
    return ops.ifftshift(x, axes, False)
