"""That each argument of `wgtensor.nn`'s layers reaches the crate, whose own tests check the values."""

import numpy as np
import pytest
from comparing import counting
from numpy.lib.stride_tricks import sliding_window_view

import wgtensor as xp
from wgtensor import nn

IMAGE = counting(1, 2, 4, 5, dtype="float32")


def test_convolutions() -> None:
    weight, bias = counting(2, 1, 2, 2, dtype="float32"), np.array([1, 2], "f4")
    windows = sliding_window_view(np.pad(IMAGE, [(0, 0), (0, 0), (1, 1), (0, 0)]), (2, 3), (2, 3))[:, :, ::2, :, :, ::2]
    want = np.einsum("nchwij,cij->nchw", windows, weight[:, 0]) + bias[:, None, None]
    np.testing.assert_array_equal(nn.conv2d(IMAGE, weight, bias, (2, 1), (1, 0), (1, 2), 2), want)
    assert nn.conv1d(IMAGE[0, 0], np.ones((3, 4, 2), "f4"), padding="same").shape == (3, 5)
    assert nn.conv3d(IMAGE, np.ones((3, 1, 2, 2, 2), "f4"), padding="valid").shape == (3, 1, 3, 4)
    assert nn.conv_transpose1d(IMAGE[0], np.ones((4, 3, 2), "f4"), None, 3, 1, 2, 2, 4).shape == (2, 6, 17)
    assert nn.conv_transpose2d(IMAGE, weight, stride=2).shape == (1, 1, 8, 10)


def test_pools() -> None:
    np.testing.assert_array_equal(nn.max_pool2d(IMAGE, 2, ceil_mode=True), IMAGE[:, :, 1::2][..., [1, 3, 4]])
    np.testing.assert_array_equal(nn.avg_pool1d(IMAGE[0, 0, :1], 2, 2, 1, count_include_pad=False), [[0, 1.5, 3.5]])
    assert nn.max_pool1d(IMAGE[0], 2, 1, dilation=3).shape == (2, 4, 2)
    assert nn.avg_pool2d(IMAGE, (1, 2)).shape == (1, 2, 4, 2)
    np.testing.assert_array_equal(nn.adaptive_avg_pool2d(IMAGE, (None, 1)), IMAGE.mean(-1, keepdims=True))


def test_interpolate() -> None:
    np.testing.assert_array_equal(nn.interpolate(IMAGE, scale_factor=2), IMAGE.repeat(2, 2).repeat(2, 3))
    np.testing.assert_array_equal(
        nn.interpolate(IMAGE[0, :1, :1], 9, mode="linear", align_corners=True)[0, 0], np.arange(9) / 2
    )


def test_norm_loss_and_rope() -> None:
    want = (IMAGE - IMAGE.mean()) / np.sqrt(IMAGE.var() + 0.5) * 2
    np.testing.assert_allclose(nn.group_norm(IMAGE, 1, np.array([2, 2], "f4"), eps=0.5), want, rtol=1e-5)
    losses = nn.cross_entropy(np.zeros((2, 4), "f4"), np.array([1, 3]), ignore_index=3, reduction="none")
    np.testing.assert_allclose(losses, [np.log(4), 0], rtol=1e-6)
    turned = nn.rope(np.array([[0, 0, 1, 0]], "f4"), np.array([3]), 9.0, True)
    np.testing.assert_allclose(turned, [[0, 0, np.cos(1), np.sin(1)]], rtol=1e-6)


@pytest.mark.parametrize(
    "name, options",
    [
        ("conv2d", {"weight": IMAGE, "padding": "full"}),
        ("conv2d", {"weight": IMAGE, "groups": -1}),
        ("max_pool2d", {"kernel_size": 9}),
        ("layer_norm", {"normalized_shape": 3}),
        ("quantize", {"format": "q4_0"}),
        ("interpolate", {"size": 3, "mode": "linear"}),
        ("interpolate", {"size": 3, "mode": "lanczos"}),
        ("cross_entropy", {"target": IMAGE, "reduction": "max"}),
    ],
)
def test_mistakes_name_the_function(name: str, options: dict[str, object]) -> None:
    with pytest.raises(ValueError, match=f"^{name}: "):
        getattr(nn, name)(xp.asarray(IMAGE), **options)
