"""The works of `cargo bench` in PyTorch, on its best device."""

import statistics
import sys
import time
from collections.abc import Callable

import torch
from torch import Tensor
from torch.nn import functional

Body = Callable[[Tensor, Tensor], Tensor]

WORKS: dict[str, Body] = {
    "add": lambda a, b: a + b,
    "add, scalar": lambda a, b: a + 1.5,
    "add, row broadcast": lambda a, b: a + b[0],
    "add, column broadcast": lambda a, b: a + b[0, :, None],
    "add, transposed": lambda a, b: a + b.T,
    "8 fused ops": lambda a, b: (((a * b + a) * 0.5 - b).abs() + 1.0) * a - b,
    "exp": lambda a, b: a.exp(),
    "tanh": lambda a, b: a.tanh(),
    "add + silu": lambda a, b: functional.silu(a + b),
    "cast to bf16": lambda a, b: a.bfloat16(),
    "uniform draws": lambda a, b: torch.rand_like(a),
    "normal draws": lambda a, b: torch.randn_like(a),
    "dropout": lambda a, b: functional.dropout(a, 0.1),
    "sum, all": lambda a, b: a.sum(),
    "sum, rows": lambda a, b: a.sum(1),
    "sum, columns": lambda a, b: a.sum(0),
    "argmax": lambda a, b: a.argmax(1),
    "softmax": lambda a, b: a.softmax(1),
    "layer_norm": lambda a, b: functional.layer_norm(a, a.shape[1:]),
    "cumsum": lambda a, b: a.cumsum(1),
    "matrix times vector": lambda a, b: a @ b[0],
    "vector times matrix": lambda a, b: b[0] @ a,
    "8 rows times matrix": lambda a, b: b[:8] @ a.T,
    "sort, one row": lambda a, b: a.flatten().sort(stable=True).values,
    "argsort, one row": lambda a, b: a.flatten().argsort(stable=True),
    "sort, rows": lambda a, b: a.sort(stable=True).values,
    "sort, 32 long rows": lambda a, b: long_rows(a).sort(stable=True).values,
    "top 50, 32 long rows": lambda a, b: long_rows(a).topk(50).values,
    "index_add, spread out": lambda a, b: add_rows(a, 1 << 16),
    "index_add, all on one": lambda a, b: add_rows(a, 1),
    "histogram": lambda a, b: a.histc(100, -2, 2),
    "matmul": lambda a, b: a @ b,
    "cholesky": lambda a, b: torch.linalg.cholesky_ex(dominant(a)).L,
    "solve": lambda a, b: torch.linalg.solve_ex(dominant(a), b[0]).result,
    "qr": lambda a, b: torch.linalg.qr(a).Q,
    "eigh": lambda a, b: torch.linalg.eigh(a).eigenvectors,
    "svd": lambda a, b: torch.add(*torch.linalg.svd(a)[::2]),
    "solve, 8 x 8": lambda a, b: torch.linalg.solve_ex(a.reshape(-1, 8, 8), b[0, :8]).result,
    "eigh, 8 x 8": lambda a, b: torch.linalg.eigh(a.reshape(-1, 8, 8)).eigenvectors,
    "svd, 8 x 8": lambda a, b: torch.linalg.svd(a.reshape(-1, 8, 8)).U,
    "eigvalsh": lambda a, b: torch.linalg.eigvalsh(a),
    "svdvals": lambda a, b: torch.linalg.svdvals(a),
    "qr, tall": lambda a, b: torch.linalg.qr(a.reshape(-1, 64)).Q,
    "svd, tall": lambda a, b: torch.linalg.svd(a.reshape(-1, 64), full_matrices=False).U,
    "lstsq, tall": lambda a, b: torch.linalg.lstsq(a.reshape(-1, 64), b.reshape(-1, 64)[:, :1]).solution,
    "fft, rows": lambda a, b: torch.fft.fft(a),
    "fft, one row": lambda a, b: torch.fft.fft(a.flatten()),
    "fft, both axes": lambda a, b: torch.fft.fft2(a),
    "fft, a power of two": lambda a, b: torch.fft.fft(a.flatten()),
    "fft, a prime": lambda a, b: torch.fft.fft(a.flatten()[3:]),
    "fft, rows of 400": lambda a, b: torch.fft.fft(a.flatten()[a.numel() % 400 :].reshape(-1, 400)),
}
# Their groups.
CONVOLUTIONS = {"3 x 3": 1, "3 x 3, depthwise": 128}
DEVICE = "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu"
REPEATS = 1 if DEVICE == "cpu" else 20


def dominant(a: Tensor) -> Tensor:
    return torch.add(a, torch.eye(len(a), device=a.device), alpha=2 * len(a) + 2)


def long_rows(a: Tensor) -> Tensor:
    return a.flatten()[: a.numel() // 32 * 32].reshape(32, -1)


def add_rows(a: Tensor, reached: int) -> Tensor:
    """In the deterministic mode, since wgtensor has no other."""
    rows = a.reshape(-1, 8)
    indices = torch.arange(len(rows), device=a.device) * 0x9E3779B9 % reached
    torch.use_deterministic_algorithms(True)
    try:
        return a.new_zeros(1 << 16, 8).index_add_(0, indices, rows)
    finally:
        torch.use_deterministic_algorithms(False)


def one_round(body: Body, a: Tensor, b: Tensor) -> float:
    """The milliseconds of one call, by GPU events where there is a GPU."""
    if DEVICE == "cpu":
        started = time.perf_counter()
        body(a, b)
        return (time.perf_counter() - started) * 1e3
    start, end = (torch.Event(DEVICE, enable_timing=True) for _ in range(2))
    start.record()
    for _ in range(REPEATS):
        body(a, b)
    end.record()
    end.synchronize()
    return float(start.elapsed_time(end)) / REPEATS


def median_ms(body: Body, a: Tensor, b: Tensor) -> float:
    return statistics.median([one_round(body, a, b) for _ in range(11)][2:])


def compiled_ms(body: Body, a: Tensor, b: Tensor) -> float:
    """NaN where torch.compile does not work, as without a C compiler."""
    torch.compiler.reset()
    try:
        return median_ms(torch.compile(body, dynamic=False), a, b)
    except RuntimeError as error:
        print(f"torch.compile failed: {str(error).splitlines()[0]}", file=sys.stderr)
        return float("nan")


def convolution(groups: int, dtype: torch.dtype, images: int) -> tuple[Body, Tensor, Tensor]:
    x, w = torch.rand(images, 128, 56, 56, device=DEVICE), torch.rand(128, 128 // groups, 3, 3, device=DEVICE)
    return lambda a, b: functional.conv2d(a, b, padding=1, groups=groups), x.to(dtype), w.to(dtype)


def attention(length: int) -> tuple[Body, Tensor, Tensor]:
    x = torch.randn(1, length // 64, length, 64, device=DEVICE) / 20
    return lambda a, b: functional.scaled_dot_product_attention(a, b, b), x, x


def training(width: int) -> tuple[Body, Tensor, Tensor]:
    x = (torch.randn(8, width // 2, width, device=DEVICE) / 20).requires_grad_()
    first_norm, second_norm = (torch.nn.LayerNorm(width, device=DEVICE) for _ in range(2))
    sizes = [(1, 3), (1, 1), (1, 4), (4, 1)]
    into, out, up, down = (torch.nn.Linear(takes * width, gives * width, device=DEVICE) for takes, gives in sizes)
    inputs = [x, *torch.nn.ModuleList([first_norm, second_norm, into, out, up, down]).parameters()]

    def step(x: Tensor, _: Tensor) -> Tensor:
        heads = into(first_norm(x)).unflatten(-1, (3, -1, 64)).permute(2, 0, 3, 1, 4)
        mixed = functional.scaled_dot_product_attention(*heads, is_causal=True)
        x = out(mixed.transpose(1, 2).flatten(2)) + x
        loss = (down(functional.gelu(up(second_norm(x)))) + x).square().mean()
        return torch.autograd.grad(loss, inputs)[0]

    return step, x, x


MODELS = {"attention": attention, "value and gradient of a layer": training}


NAME = f"PyTorch {torch.__version__} on {torch.cuda.get_device_name() if DEVICE == 'cuda' else DEVICE}"
# wgtensor's matmul is true f32, so TF32 is no fair peer.
torch.set_float32_matmul_precision("highest")
torch.backends.cudnn.allow_tf32 = False


def milliseconds(name: str, dtype: str, size: int) -> tuple[float, float] | None:
    """Eager and compiled, if this device can do the work."""
    if name in CONVOLUTIONS:
        job = convolution(CONVOLUTIONS[name], getattr(torch, dtype), size)
    elif name in MODELS:
        job = MODELS[name](size)
    elif name in WORKS and hasattr(torch, dtype):
        try:
            a, b = ((4 * torch.rand(size, size, device=DEVICE) - 2).to(getattr(torch, dtype)) for _ in range(2))
            job = WORKS[name], a, b
            WORKS[name](a, b)
        except (TypeError, RuntimeError):
            return None
    else:
        return None
    return median_ms(*job), compiled_ms(*job)
