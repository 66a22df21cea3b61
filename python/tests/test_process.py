"""Threads, fork, Ctrl-C and exit."""

import os
import signal
import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import wgtensor as xp

on_posix = pytest.mark.skipif(os.name != "posix", reason="it needs fork and signals")


def run(program: str, **environment: str) -> subprocess.CompletedProcess[str]:
    command = [sys.executable, "-c", "import os, signal, sys, threading, wgtensor as xp\n" + textwrap.dedent(program)]
    env = os.environ | environment
    return subprocess.run(command, capture_output=True, text=True, timeout=200, env=env, check=False)


def assert_prints(program: str, words: str, **environment: str) -> None:
    result = run(program, **environment)
    assert (result.returncode, result.stdout.split()) == (0, words.split()), result.stderr


def test_importing_needs_neither_a_device_nor_numpy() -> None:
    program = """
        print(any(name in sys.modules for name in ("numpy", "dask", "xarray")))
        try:
            xp.ones(1)
        except RuntimeError as error:
            print("no such adapter" in str(error))
    """
    assert_prints(program, "False True", WGPU_ADAPTER_NAME="no such adapter")


def test_a_gpu_that_does_not_open_is_warned_of_once() -> None:
    program = """
        import warnings
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            print(int(xp.ones(3).sum()), int(xp.ones(4).sum()))
        print(*(f"{warning.category.__name__}: {warning.message}" for warning in caught), sep="\\n")
    """
    assert_prints(program, "3 4")
    # Mesa's OpenGL then passes for a GPU that is too old to compute.
    old_gpu = {"force_gl_renderer": "Old card", "MESA_EXTENSION_OVERRIDE": "-GL_ARB_compute_shader"}
    old_gpu |= {"MESA_GL_VERSION_OVERRIDE": "3.3", "MESA_GLES_VERSION_OVERRIDE": "3.0", "WGPU_BACKEND": "vulkan,gl"}
    alone = run("xp.ones(1)", **old_gpu | {"WGPU_BACKEND": "gl"})
    if "Old card" not in alone.stderr or "llvmpipe" not in str(xp.ones(1).device):
        pytest.skip("it needs Mesa's software drivers for OpenGL and Vulkan, and no GPU")
    sums, warning = run(program, **old_gpu).stdout.splitlines()
    assert sums == "3 4"
    assert warning.startswith("RuntimeWarning: wgtensor is running on llvmpipe")
    assert warning.endswith("since Old card [gl] could not be opened: its driver has no compute shaders")


def test_threads_get_their_own_results() -> None:
    def work(size: int) -> list[int]:
        return [int(xp.sum(xp.arange(size) + turn)) for turn in range(10)]

    sizes = range(100, 108)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, sizes)) == [[sum(range(turn, turn + size)) for turn in range(10)] for size in sizes]


@on_posix
def test_a_child_gets_an_error_only_if_its_parent_has_the_device() -> None:
    program = """
        def in_child(work):
            if os.fork() == 0:
                try:
                    print(work(), flush=True)
                except RuntimeError as error:
                    print("spawn" in str(error), flush=True)
                sys.exit()
            assert os.wait()[1] == 0

        in_child(lambda: xp.asarray([1]).item())
        x = xp.asarray([2])
        assert x.item() == 2
        for work in (x.item, lambda: x + 1, lambda: xp.ones(1), xp.synchronize):
            in_child(work)
        print(x.item())
    """
    assert_prints(program, "1 True True True True 2")


# Hours of work for a software adapter, and many seconds for a GPU.
ENDLESS = """
        x = xp.asarray([[0.0]], xp.float32) + xp.zeros((4096, 4096), xp.float32)
        xp.eval(x)
        for _ in range(200):
            x = x @ x
"""


# The second never reads, but its ops wait once so much is lazy that they queue it.
@on_posix
@pytest.mark.parametrize("wait", ["x[0, 0].item()", "while True: x = x @ x"])
def test_a_wait_releases_the_gil_and_yields_to_ctrl_c(wait: str) -> None:
    program = f"""
        signal.signal(signal.SIGINT, signal.default_int_handler)
        threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
        {wait}
    """
    result = run(ENDLESS + program)
    assert result.returncode == -signal.SIGINT
    assert "KeyboardInterrupt" in result.stderr


@on_posix
def test_an_interrupted_save_never_lands(tmp_path: Path) -> None:
    # Each save waits for its kernels to compile, and the alarm comes long before that.
    program = """
        import pathlib
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        x = xp.ones((64, 64), xp.float32)
        for name, op in (("x.npy", xp.sin), ("x.npz", xp.cos), ("x.safetensors", xp.tan)):
            path, y = pathlib.Path(os.environ["FOLDER"], name), xp.sort(op(x) @ x)
            y = y if name == "x.npy" else {"y": y}
            try:
                signal.setitimer(signal.ITIMER_REAL, 0.002)
                xp.save(path, y)
            except KeyboardInterrupt:
                print(path.exists())
                path.write_text("newer")
    """
    assert_prints(program, "False False False", FOLDER=str(tmp_path), MESA_SHADER_CACHE_DISABLE="true")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"newer"] * 3


@on_posix
@pytest.mark.parametrize("name", ["x.npy", "x.npz", "x.safetensors"])
def test_ctrl_c_that_ends_the_process_leaves_no_file(name: str, tmp_path: Path) -> None:
    program = f"""
        signal.signal(signal.SIGINT, signal.default_int_handler)
        threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
        xp.save({str(tmp_path / name)!r}, {"x" if name == "x.npy" else "dict(x=x)"})
    """
    result = run(ENDLESS + program)
    assert (result.returncode, "_native.save" in result.stderr) == (-signal.SIGINT, True)
    assert list(tmp_path.iterdir()) == []


@on_posix
def test_a_full_disk_is_an_error_and_nothing_else(tmp_path: Path) -> None:
    program = """
        import resource
        x = xp.asarray(bytes(1000))
        x.tolist()
        for name in ("x.npy", "x.npz", "x.safetensors"):
            # In the header, in the data, and for an archive also in its directory.
            for limit in (10, 500, 1200 if name == "x.npz" else 1000):
                resource.setrlimit(resource.RLIMIT_FSIZE, (limit, resource.RLIM_INFINITY))
                try:
                    xp.save(os.path.join(os.environ["FOLDER"], name), x if name == "x.npy" else {"x": x})
                except OSError as error:
                    print("too large" in str(error))
    """
    result = run(program, FOLDER=str(tmp_path))
    assert (result.stdout.split(), "Zip" in result.stderr, list(tmp_path.iterdir())) == (["True"] * 9, False, [])


def test_exit_with_work_in_flight() -> None:
    program = """
        x = xp.ones((256, 256), xp.float32)
        def forever():
            while True:
                (x @ x).tolist()
        threading.Thread(target=forever, daemon=True).start()
        xp.eval(x @ x @ x)
        print("done")
    """
    assert_prints(program, "done")


def test_configure_chooses_the_adapter_and_limits_memory() -> None:
    program = """
        last = xp.adapters()[-1]
        for _ in range(2):
            xp.configure(adapter=len(xp.adapters()) - 1, memory_limit=1 << 20)
        print(f"{last.name} [{last.backend}" in str(xp.ones(1).device))
        for work in (lambda: xp.asarray(bytes(2 << 20)), xp.configure, lambda: xp.configure(99)):
            try:
                work()
            except (MemoryError, RuntimeError, ValueError) as error:
                print(type(error).__name__)
    """
    assert_prints(program, "True MemoryError RuntimeError ValueError")


def test_a_choice_that_fails_leaves_room_for_another() -> None:
    program = """
        try:
            xp.configure("no such adapter")
        except RuntimeError:
            xp.configure(xp.adapters()[0].name, baseline=True)
        print("baseline" in str(xp.ones(1).device))
    """
    assert_prints(program, "True")
