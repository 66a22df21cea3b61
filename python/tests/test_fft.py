"""The arguments of `numpy.fft`. The crate's tests check the accuracy at each kind of length."""

from typing import Any

import numpy as np
import pytest
from comparing import assert_like_numpy, counting, normal

import wgtensor as xp


@pytest.mark.parametrize("name", ["fft", "ifft", "rfft", "irfft", "hfft", "ihfft"])
@pytest.mark.parametrize("options", [{}, {"n": 5, "norm": "ortho"}, {"n": 12, "norm": "forward"}, {"norm": None}])
def test_one_axis(name: str, options: dict[str, Any]) -> None:
    x = normal(3, 7, dtype="float64" if name in ("rfft", "ihfft") else "complex128")
    assert_like_numpy(lambda m, x: getattr(m.fft, name)(x, **options), x, rtol=1e-12)


@pytest.mark.parametrize("name", ["fftn", "ifftn", "rfftn", "irfftn", "fft2", "irfft2"])
@pytest.mark.parametrize(
    "options",
    [{}, {"axes": (2, 0), "s": (7, -1)}, {"axes": (1,), "norm": "ortho"}, {"axes": (1, 1, 2)}, {"axes": None}],
)
def test_several_axes(name: str, options: dict[str, Any]) -> None:
    x = normal(3, 4, 5, dtype="float64" if name == "rfftn" else "complex128")
    assert_like_numpy(lambda m, x: getattr(m.fft, name)(x, **options), x, rtol=1e-12)


def test_hermitian_transforms_of_several_axes() -> None:
    x = normal(3, 4, 5, dtype="float64")
    half = xp.fft.ihfftn(x)
    np.testing.assert_allclose(np.asarray(half), np.fft.ifftn(x)[..., :3], atol=1e-14)
    np.testing.assert_allclose(np.asarray(xp.fft.hfftn(half, s=x.shape)), x, atol=1e-14)


@pytest.mark.parametrize("dtype", ["bool", "int8", "float16", "float32", "complex64"])
def test_dtypes(dtype: str) -> None:
    assert_like_numpy(lambda m, x: m.fft.fft(x), counting(2, 3, dtype=dtype), reads=False)


def test_frequencies_and_shifts() -> None:
    assert_like_numpy(lambda m: (m.fft.fftfreq(7, d=0.3), m.fft.fftfreq(1), m.fft.rfftfreq(8, 2)))
    assert_like_numpy(lambda m, x: (m.fft.fftshift(x), m.fft.ifftshift(x, axes=-1)), counting(4, 5))
    assert xp.fft.fftfreq(4, dtype=xp.float32).dtype is xp.float32


def test_mistakes() -> None:
    x = xp.ones((2, 3))
    with pytest.raises(ValueError, match=r"fft: .* 0 points"):
        xp.fft.fft(x, n=0)
    with pytest.raises(ValueError, match=r"ifft: .* -1"):
        xp.fft.ifft(x, n=-1)
    with pytest.raises(ValueError, match=r'fft2: .*"unitary"'):
        xp.fft.fft2(x, norm="unitary")  # type: ignore[arg-type]
    with pytest.raises(IndexError, match="rfft: axis 2"):
        xp.fft.rfft(x, axis=2)
    with pytest.raises(TypeError, match="fft: `axis` cannot be None"):
        xp.fft.fft(x, axis=None)  # type: ignore[arg-type]
    with pytest.raises(TypeError, match=r"rfftn: .*complex128"):
        xp.fft.rfftn(x * 1j)
