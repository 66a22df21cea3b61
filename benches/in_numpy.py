"""The works of `cargo bench` in NumPy, on this machine's CPU."""

import os
import platform
import statistics
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

NAME = f"NumPy {np.__version__} on {os.cpu_count()} {platform.machine()} cores"
MOST_ROUNDS = 9
ENOUGH_SECONDS = 1.0
rng = np.random.default_rng(0)


def dominant(a: Array) -> Array:
    return np.asarray(a + (2 * len(a) + 2) * np.eye(len(a), dtype=a.dtype))


def softmax(a: Array) -> Array:
    weights = np.exp(a - a.max(-1, keepdims=True))
    return np.asarray(weights / weights.sum(-1, keepdims=True))


def matmul(a: Array, b: Array) -> Array:
    """NumPy has no BLAS for halves, so its users widen them."""
    wide = np.promote_types(a.dtype, np.float32)
    return np.asarray(a.astype(wide, copy=False) @ b.astype(wide, copy=False), a.dtype)


WORKS: dict[str, Callable[[Array, Array], object]] = {
    "add": lambda a, b: a + b,
    "add, scalar": lambda a, b: a + 1.5,
    "add, row broadcast": lambda a, b: a + b[0],
    "add, column broadcast": lambda a, b: a + b[0, :, None],
    "add, transposed": lambda a, b: a + b.T,
    "add, ragged slices": lambda a, b: a[1:, 1:] + b[:-1, :-1],
    "8 fused ops": lambda a, b: (abs((a * b + a) * 0.5 - b) + 1.0) * a - b,
    "exp": lambda a, b: np.exp(a),
    "tanh": lambda a, b: np.tanh(a),
    "uniform draws": lambda a, b: rng.random(a.shape, np.float32),
    "normal draws": lambda a, b: rng.standard_normal(a.shape, np.float32),
    "sum, all": lambda a, b: a.sum(),
    "sum, rows": lambda a, b: a.sum(1),
    "sum, columns": lambda a, b: a.sum(0),
    "sum, rows of 8": lambda a, b: a.reshape(-1, 8).sum(1),
    "argmax": lambda a, b: a.argmax(1),
    "softmax": lambda a, b: softmax(a),
    "layer_norm": lambda a, b: (a - a.mean(1, keepdims=True)) / np.sqrt(a.var(1, keepdims=True) + 1e-5),
    "cumsum": lambda a, b: a.cumsum(1),
    "cumsum, one row": lambda a, b: a.cumsum(),
    "matrix times vector": lambda a, b: a @ b[0],
    "vector times matrix": lambda a, b: b[0] @ a,
    "8 rows times matrix": lambda a, b: b[:8] @ a.T,
    "take rows": lambda a, b: a[np.arange(len(a))[::-1]],
    "concat": lambda a, b: np.concatenate([a[::2], b[::2]], 1),
    "sort, one row": lambda a, b: np.sort(a, None),
    "argsort, one row": lambda a, b: np.argsort(a, None),
    "sort, rows": lambda a, b: np.sort(a),
    "histogram": lambda a, b: np.histogram(a, 100, (-2, 2)),
    "matmul": matmul,
    "matmul of any scales": lambda a, b: np.exp(50 * a) @ np.exp(50 * b),
    "fft, rows": lambda a, b: np.fft.fft(a),
    "fft, one row": lambda a, b: np.fft.fft(a.ravel()),
    "fft, both axes": lambda a, b: np.fft.fft2(a),
    "fft, a power of two": lambda a, b: np.fft.fft(a.ravel()),
    "fft, a prime": lambda a, b: np.fft.fft(a.ravel()[3:]),
    "fft, rows of 400": lambda a, b: np.fft.fft(a.ravel()[a.size % 400 :].reshape(-1, 400)),
    "cholesky": lambda a, b: np.linalg.cholesky(dominant(a)),
    "solve": lambda a, b: np.linalg.solve(dominant(a), b[0]),
    "qr": lambda a, b: np.linalg.qr(a),
    "eigh": lambda a, b: np.linalg.eigh(a),
    "svd": lambda a, b: np.linalg.svd(a),
    "eigvalsh": lambda a, b: np.linalg.eigvalsh(a),
    "svdvals": lambda a, b: np.linalg.svd(a, compute_uv=False),
    "eigvals": lambda a, b: np.linalg.eigvals(a),
    "qr, tall": lambda a, b: np.linalg.qr(a.reshape(-1, 64)),
    "svd, tall": lambda a, b: np.linalg.svd(a.reshape(-1, 64), full_matrices=False),
    "lstsq, tall": lambda a, b: np.linalg.lstsq(a.reshape(-1, 64), b.reshape(-1, 64)[:, 0], rcond=None),
    "solve, 8 x 8": lambda a, b: np.linalg.solve(a.reshape(-1, 8, 8), b[None, 0, :8, None]),
    "eigh, 8 x 8": lambda a, b: np.linalg.eigh(a.reshape(-1, 8, 8)),
    "svd, 8 x 8": lambda a, b: np.linalg.svd(a.reshape(-1, 8, 8)),
}


def milliseconds(name: str, dtype: str, side: int) -> float | None:
    """The median of a few calls, if NumPy has the work and the dtype."""
    if name not in WORKS or not hasattr(np, dtype):
        return None
    a, b = (rng.uniform(0 if dtype.startswith("uint") else -2, 2, (side, side)).astype(dtype) for _ in range(2))
    seconds: list[float] = []
    while len(seconds) < MOST_ROUNDS and sum(seconds) < ENOUGH_SECONDS:
        started = time.perf_counter()
        WORKS[name](a, b)
        seconds.append(time.perf_counter() - started)
    return statistics.median(seconds) * 1e3
