"""Open files, archives, text and raw bytes."""

import io
import os
import pickle

import numpy as np
import pytest
from comparing import NUMPYS, counting

import wgtensor as xp
from wgtensor.testing import assert_array_equal


def assert_holds(ours, host):
    assert type(ours) is xp.Array
    assert_array_equal(ours, host, strict=True)


@pytest.mark.parametrize("dtype", NUMPYS)
def test_an_open_file_holds_arrays_one_after_another(dtype):
    hosts, stream = [counting(*shape, dtype=dtype) for shape in ((2, 3), (), (0, 2))], io.BytesIO()
    for host in hosts:
        xp.save(stream, xp.asarray(host), allow_pickle=False)
    for load in (np.load, xp.load):
        stream.seek(0)
        for host in hosts:
            assert_array_equal(load(stream), host, strict=True)


@pytest.mark.parametrize("name", ["savez", "savez_compressed"])
def test_archives(name, tmp_path):
    host, stream = counting(2, 3), io.BytesIO()
    for target in (stream, tmp_path / "x"):
        getattr(xp, name)(target, xp.asarray(host), scale=0.5)
    stream.seek(0)
    for source in (stream, tmp_path / "x.npz"):
        with xp.load(source) as file:
            assert (file.files, len(file), "scale" in file, "other" in file) == (["scale", "arr_0"], 2, True, False)
            for got in (file["arr_0"], file["arr_0.npy"], file.f.arr_0, dict(file)["arr_0"]):
                assert_holds(got, host)
    assert isinstance(file, dict)
    assert type(pickle.loads(pickle.dumps(file))) is dict
    with np.load(tmp_path / "x.npz") as file:
        assert (file.zip.infolist()[0].compress_type != 0) == (name == "savez_compressed")


def test_text_in_an_archive_does_not_hide_its_numbers(tmp_path):
    xp.savez(tmp_path / "x.npz", x=xp.asarray(counting(2)), note="hello")
    with xp.load(tmp_path / "x.npz") as file:
        assert_holds(file["x"], counting(2))
        with pytest.raises(TypeError, match="U5"):
            file["note"]


def test_nothing_is_mapped(tmp_path):
    xp.save(tmp_path / "x", counting(2))
    assert not xp.load(tmp_path / "x.npy", mmap_mode="r").flags.writeable
    with pytest.raises(ValueError, match="write through"):
        xp.load(tmp_path / "x.npy", "r+")
    with pytest.raises(ValueError, match="read-only"):
        xp.frombuffer(bytearray(8))[0] = 1


def test_a_failed_save_leaves_the_folder_as_it_was(tmp_path):
    x, old = xp.ones(2), tmp_path / "old.npz"
    old.write_text("old")
    for path in (old, tmp_path / "new.npz"):
        with pytest.raises(TypeError, match="bfloat16"):
            xp.savez(path, x, xp.ones(2, xp.bfloat16))
        with pytest.raises(ValueError, match="3D"):
            xp.savetxt(path, xp.ones((1, 1, 1)))
        with pytest.raises(TypeError):
            x.tofile(path, ",", "%d %d")
    with pytest.raises(FileNotFoundError, match=r"absent.x\.txt"):
        xp.savetxt(tmp_path / "absent" / "x.txt", x)
    assert [(file, file.read_text()) for file in tmp_path.iterdir()] == [(old, "old")]


@pytest.mark.skipif(os.name != "posix", reason="it needs links and modes")
def test_a_save_follows_a_link_and_keeps_the_mode(tmp_path):
    (tmp_path / "real").touch(0o600)
    (tmp_path / "link").symlink_to("real")
    xp.savetxt(tmp_path / "link", xp.asarray([1, 2]), "%d")
    assert ((tmp_path / "real").read_text(), (tmp_path / "real").stat().st_mode & 0o777) == ("1\n2\n", 0o600)


def test_text_and_raw_bytes(tmp_path):
    host = counting(3, 2, dtype="float64") / 7
    for name in ("x.csv", "x.csv.gz"):
        xp.savetxt(tmp_path / name, xp.asarray(host), delimiter=";", header="a;b")
        assert_holds(xp.loadtxt(tmp_path / name, delimiter=";", unpack=True), host.T)
    assert (tmp_path / name).read_bytes()[:2] == b"\x1f\x8b"
    assert_holds(xp.genfromtxt(["1,,3"], xp.float32, delimiter=","), np.float32([1, np.nan, 3]))
    first, second = xp.loadtxt(["1 2.5", "3 4"], xp.dtype([("a", xp.int8), ("b", float)]), unpack=True)
    assert (first.dtype, second.tolist()) == (xp.int8, [2.5, 4])
    for sep in ("", " "):
        xp.asarray(host).tofile(tmp_path / "raw", sep)
        assert_holds(xp.fromfile(tmp_path / "raw", count=4, sep=sep), host.ravel()[:4])
    assert_holds(xp.fromstring("1, 2", xp.uint8, sep=","), np.uint8([1, 2]))
    assert_holds(xp.fromiter((each * each for each in range(9)), xp.int16, 3), np.int16([0, 1, 4]))
    assert_holds(pickle.loads(xp.asarray(host).dumps()), host)
