"""What the namespace says of itself, its counters, and the programs in the docs."""

import pickle
import re
from pathlib import Path

import numpy as np
import pytest

import wgtensor as xp

ROOT = Path(__file__).parents[2]
MODULES = [xp, xp.fft, xp.linalg, xp.nn, xp.random, xp.lib.stride_tricks]


def test_everything_public_has_a_docstring() -> None:
    public = [getattr(module, name) for module in MODULES for name in module.__all__]
    public += [getattr(xp.Array, name) for name in dir(xp.Array) if not name.startswith("_")]
    assert [each for each in public if each is not xp.newaxis and not each.__doc__] == []


def test_only_what_is_public_shows() -> None:
    for module in MODULES:
        assert {name for name in dir(module) if not name.startswith("__")} <= set(module.__all__) <= set(dir(module))
    assert b"wgtensor._" not in pickle.dumps([xp.sum, xp.add, xp.nn.conv2d, xp.ones(1).device, xp.stats()])


def test_inspection() -> None:
    x, info = xp.ones(1), xp.__array_namespace_info__()
    assert x.__array_namespace__(api_version=xp.__array_api_version__) is xp
    assert info.devices() == (x.device,)
    assert info.default_dtypes()["real floating"] is x.dtype
    assert list(info.dtypes(kind=("bool", "real floating"))) == ["bool", "float32", "float64"]
    assert (xp.finfo(xp.bfloat16).eps, xp.finfo(xp.complex64).dtype, xp.iinfo(xp.int8).min) == (2**-7, xp.float32, -128)
    assert xp.isdtype(xp.uint8, "integral")
    assert xp.broadcast_shapes((2, 1), (0,), ()) == (2, 0)


def test_a_chain_is_one_kernel_in_the_stats_and_the_profile() -> None:
    x = xp.asarray(np.ones((8, 64), np.float32))
    xp.synchronize()  # Earlier tests may still hold reductions, which a profile finishes before it starts.
    before = xp.stats().dispatches
    with xp.profile() as profile:
        xp.eval(xp.nn.softmax(x * 0.125 + 1, -1).astype(xp.float16))
    assert xp.stats().dispatches == before + 1
    assert [kernel.calls for kernel in profile.kernels] == [1]
    assert "softmax" in str(profile)


def test_a_failed_block_ends_its_profile() -> None:
    with pytest.raises(KeyError), xp.profile():
        raise KeyError
    with xp.profile() as profile:
        pass
    assert profile.kernels == []


@pytest.mark.parametrize(
    "page", ["README.md", "docs/python.md", "docs/linalg.md", "docs/gradients.md", "docs/custom-ops.md", "docs/dask.md"]
)
def test_the_docs_print_what_they_say(page: str, capsys: pytest.CaptureFixture[str]) -> None:
    programs = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)
    assert programs
    for program in programs:
        exec(program, {})  # noqa: S102
        assert capsys.readouterr().out.splitlines() == re.findall(r"^print\(.*  # (.*)", program, re.MULTILINE)
