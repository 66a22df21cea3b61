"""Arrays come from and go to NumPy, buffers, DLPack, pickles, files and text."""

import array
import copy
import pickle
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from comparing import ALL, Host, counting

import wgtensor as xp

DATA = Path(__file__).parent / "data"


def sample(name: str) -> Host:
    return np.asarray(counting(2, 3).astype(getattr(xp, name)))


def assert_holds(ours: xp.Array, host: Host) -> None:
    back = np.asarray(ours)
    assert (back.dtype, back.shape, back.tobytes()) == (host.dtype, host.shape, host.tobytes())


@pytest.mark.parametrize("name", ALL)
def test_every_dtype_comes_back(name: str) -> None:
    host = sample(name)
    x = xp.asarray(host)
    assert x.dtype is getattr(xp, name)
    assert x.dtype in {host.dtype}
    assert x.dtype.type is host.dtype.type
    for each in (x, copy.copy(x), copy.deepcopy(x), pickle.loads(pickle.dumps(x))):
        assert_holds(each, host)
    assert x.tolist() == host.tolist()


@pytest.mark.parametrize("name", ALL[1:])
def test_numpys_scalars_keep_their_bits(name: str) -> None:
    dtype = sample(name).dtype
    # Among floats, these are a subnormal and a NaN.
    for bits in (b"\x01".ljust(dtype.itemsize, b"\0"), b"\xff" * dtype.itemsize):
        scalar = np.frombuffer(bits, dtype)[0]
        assert_holds(xp.asarray(scalar), np.asarray(scalar))


def test_a_dtype_converts_what_the_gpu_cannot_hold() -> None:
    for dtype in (object, str, np.longdouble):
        assert_holds(xp.asarray(np.array([1, 2], dtype), xp.float32), np.array([1, 2], np.float32))


def test_any_strides_and_byte_order() -> None:
    host = counting(2, 3, 4)
    for view in (
        host.transpose(2, 0, 1),
        host[::-1, :, ::2],
        np.broadcast_to(host[0, 0], (2, 4)),
        host[:0],
        host[1, 1, 1],
    ):
        assert_holds(xp.asarray(view), np.asarray(view))
    assert_holds(xp.asarray(host.astype(">i4").T), host.T)


def test_buffers_and_dlpack() -> None:
    assert_holds(xp.asarray(array.array("h", [1, -2])), np.array([1, -2], np.int16))
    assert_holds(xp.asarray(b"ab"), np.array([97, 98], np.uint8))
    assert np.from_dlpack(xp.from_dlpack(counting(3))).tolist() == [0, 1, 2]


class Exporter:
    """Another library's array, which knows DLPack's versions or does not."""

    def __init__(self, x: xp.Array, is_versioned: bool) -> None:
        self.x, self.is_versioned, self.__dlpack_device__ = x, is_versioned, x.__dlpack_device__

    def __dlpack__(self, **options: object) -> object:
        return self.x.__dlpack__(max_version=(1, 0) if self.is_versioned else None)


@pytest.mark.parametrize("name", ALL)
def test_dlpack_carries_every_dtype(name: str) -> None:
    for is_versioned in (False, True):
        assert_holds(xp.from_dlpack(Exporter(xp.asarray(sample(name)), is_versioned)), sample(name))


def test_an_export_that_seems_shared_is_read_only() -> None:
    view = np.from_dlpack(xp.asarray([1, 2]), copy=False)
    assert (view.tolist(), view.flags.writeable) == ([1, 2], False)


def test_neither_side_shares_memory() -> None:
    host = counting(3)
    x = xp.asarray(host)
    host[0] = np.array(x)[1] = 9
    with pytest.raises(ValueError, match="read-only"):
        np.asarray(x)[1] = 9
    assert x.tolist() == [0, 1, 2]


def test_python_copies_nothing_on_the_way() -> None:
    host = np.ones((1024, 1024), np.float32)
    tracemalloc.start()
    try:
        np.asarray(xp.asarray(host))
        xp.asarray(host.T)
        assert tracemalloc.get_traced_memory()[1] < host.nbytes / 10
    finally:
        tracemalloc.stop()


def test_pickles_of_the_first_release_open() -> None:
    # Never write this file again: it stands for those that users have stored.
    stored = pickle.loads((DATA / "format_1.pickle").read_bytes())
    assert list(stored) == ALL
    for name, (dtype, x) in stored.items():
        assert dtype is getattr(xp, name)
        assert_holds(x, sample(name))


def test_a_pickle_of_a_later_format_says_so() -> None:
    restore, (version, *fields) = xp.ones(1).__reduce__()
    with pytest.raises(ValueError, match="later release"):
        restore(version + 1, *fields)


def test_files(tmp_path: Path) -> None:
    host = counting(2, 3)
    xp.save(tmp_path / "ours", host)
    np.savez(tmp_path / "theirs.npz", x=host)
    assert_holds(xp.asarray(np.load(tmp_path / "ours.npy")), host)
    assert_holds(xp.load(tmp_path / "ours.npy"), host)
    for name in ("ours.npz", "ours.safetensors"):
        xp.save(tmp_path / name, xp.load(tmp_path / "theirs.npz"))
        assert_holds(xp.load(tmp_path / name)["x"], host)
    with pytest.raises(FileNotFoundError):
        xp.load(tmp_path / "absent.npy")
    with pytest.raises(FileNotFoundError, match="absent"):
        xp.save(tmp_path / "absent" / "ours.npy", host)
    with pytest.raises(ValueError, match="mapping"):
        xp.save(tmp_path / "one.npz", host)
    (tmp_path / "text").write_text("This is no array.")
    with pytest.raises(ValueError, match="it is text"):
        xp.load(tmp_path / "text")


@pytest.mark.parametrize("name", ["x.npz", "X.NPZ", "x.safetensors", "X.SafeTensors"])
def test_files_keep_their_order(name: str, tmp_path: Path) -> None:
    saved = {"x": sample("uint8"), "labels": sample("int64"), "arr_10": sample("float32"), "arr_2": sample("bool")}
    xp.save(tmp_path / name, saved)
    loaded = xp.load(tmp_path / name)
    assert list(loaded) == list(saved)
    for ours, host in zip(loaded.values(), saved.values(), strict=True):
        assert_holds(ours, host)
    assert (tmp_path / name).read_bytes().startswith(b"PK") == (name[-1] in "zZ")


def test_an_ending_in_capitals_gets_no_second(tmp_path: Path) -> None:
    xp.save(tmp_path / "X.NPY", counting(3))
    assert_holds(xp.load(tmp_path / "X.NPY"), counting(3))


def test_scalars_and_text() -> None:
    assert (int(xp.asarray(2.5)), complex(xp.asarray(1j)), [5, 6][xp.asarray(1)]) == (2, 1j, 6)
    assert (f"{xp.asarray(2 / 3):.2f}", round(xp.asarray(2 / 3), 1)) == ("0.67", 0.7)
    x = xp.asarray(counting(2, 3))
    assert (x.item(4), x.item(1, 0), x.item((0, 2))) == (4, 3, 2)
    assert str(xp.asarray(counting(2, 2, 2))) == str(counting(2, 2, 2))
    for host in (counting(2, 2), counting(0, 2), counting(40, 3, 50, dtype="float32") / 7, np.array(0.5)):
        assert (str(xp.asarray(host)), repr(xp.asarray(host))) == (str(host), repr(host))
    with xp.printoptions(precision=2):
        assert (str(x / 3), repr(x[1, 1] / 8)) == ("[[0.   0.33 0.67]\n [1.   1.33 1.67]]", "np.float64(0.5)")
