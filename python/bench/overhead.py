"""Measures what the Python package adds: its import, a small op beside the same from Rust, and copies on the host.

    pip install ./python && python python/bench/overhead.py

Arguments, if any, are the command that runs small_ops.rs. It needs Linux or macOS.
"""

import resource
import subprocess
import sys
import time
import timeit
from pathlib import Path

import numpy as np

import wgtensor as xp

MIB = 1 << 20
RUST = ["cargo", "run", "--quiet", "--release", "--package", "wgtensor-python", "--example", "small-ops"]


def import_seconds() -> float:
    program = "import time; start = time.perf_counter(); import wgtensor; print(time.perf_counter() - start)"
    return min(float(subprocess.check_output([sys.executable, "-c", program])) for _ in range(5))


def print_small_ops(rust: list[str]) -> None:
    x, i, mask = (xp.asarray(np.ones((4, 4), dtype)) for dtype in ("float32", "int32", "bool"))
    names = {"xp": xp, "x": x, "i": i, "mask": mask}
    for line in subprocess.check_output(rust, cwd=Path(__file__).parent, text=True).splitlines():
        statement, theirs = line.split("\t")
        ours = min(timeit.repeat(statement, globals=names, number=200, repeat=1000)) / 200 * 1e6
        print(f"{statement:26} {ours:6.2f} µs, from Rust {float(theirs):6.2f}: {ours - float(theirs):+.2f}")


def peak_mib() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (MIB if sys.platform == "darwin" else 1024)


def print_copies() -> None:
    """A copy shows as a rise in the peak of resident memory. On a software adapter, so does the device's buffer."""
    host = np.ones(256 * MIB, np.uint8)
    before, start = peak_mib(), time.perf_counter()
    x = xp.asarray(host)
    xp.synchronize()
    between, middle = peak_mib(), time.perf_counter()
    np.asarray(x)
    print(f"xp.asarray of 256 MiB: {middle - start:.2f} s, and the peak rose by {between - before:.0f} MiB")
    print(f"np.asarray of 256 MiB: {time.perf_counter() - middle:.2f} s, and by {peak_mib() - between:.0f} MiB more")


if __name__ == "__main__":
    print(xp.zeros(()).device)
    print(f"import: {import_seconds() * 1e3:.0f} ms")
    print_small_ops(sys.argv[1:] or RUST)
    print_copies()
