# Written by scripts/generate-python: change the Rust, not this.
import builtins
from os import PathLike
from types import EllipsisType
from typing import Any, Final, SupportsFloat, SupportsIndex, final

from _typeshed import SupportsGetItem
from typing_extensions import CapsuleType

__all__ = [
    "VERSION",
    "Blocks",
    "Declaration",
    "HostBytes",
    "Profiler",
    "Pullback",
    "Rng",
    "Tensor",
    "adaptive_avg_pool2d",
    "after_fork",
    "attention",
    "bincount",
    "conv",
    "cross",
    "cross_entropy",
    "declarations",
    "device_name",
    "dlpack_dtype",
    "download",
    "dtype_names",
    "factorise",
    "fft_frequencies",
    "fft_shift",
    "fft_transform",
    "first_k",
    "gather",
    "grad",
    "group_norm",
    "histogram",
    "interp",
    "interpolate",
    "isin",
    "linear",
    "load",
    "lstsq",
    "mask_select",
    "matrix_norm",
    "matrix_power",
    "matrix_rank",
    "nonzero",
    "pinv",
    "pool",
    "quantile",
    "repeat_by",
    "rope",
    "save_named",
    "save_npy",
    "scatter",
    "scatter_along",
    "searchsorted",
    "set_dlpack_code",
    "skip_wait_at_exit",
    "solve",
    "solve_triangular",
    "sort",
    "stats",
    "synchronize",
    "unique",
    "upload",
    "vector_norm",
]

VERSION: Final[str]

@final
class Blocks:
    """
    Quantised weights.
    """
    def dequantize(self, /) -> Tensor: ...
    @property
    def format(self, /) -> str: ...
    @staticmethod
    def from_bytes(bytes: bytes, shape: SupportsGetItem[int, SupportsIndex], format: str) -> Blocks: ...
    @staticmethod
    def quantize(weights: Tensor, format: str) -> Blocks: ...
    @property
    def shape(self, /) -> tuple[int, int]: ...
    def take(self, /, indices: Tensor) -> Tensor: ...
    def to_bytes(self, /) -> bytes: ...

@final
class Declaration:
    """
    The declaration of an elementwise op.
    """
    @property
    def docs(self, /) -> list[str]: ...
    @property
    def is_float_valued(self, /) -> bool: ...
    @property
    def is_test(self, /) -> bool: ...
    @property
    def keeps_bools(self, /) -> bool: ...
    @property
    def method(self, /) -> str: ...
    @property
    def names(self, /) -> list[str]: ...
    @property
    def operands(self, /) -> list[str]: ...
    @property
    def takes_bools_as_ints(self, /) -> bool: ...

@final
class HostBytes:
    """
    Bytes that NumPy takes over without a copy, and may write to.
    """
    @property
    def __array_interface__(self, /) -> dict[str, Any]: ...

@final
class Profiler:
    """
    Records the kernels that run until it is finished or dropped.
    """
    def __new__(cls, /) -> Profiler: ...
    def finish(self, /) -> tuple[str, list[tuple[str, int, float | None, int]]]:
        """
        The printed table, and its rows.
        """

@final
class Pullback:
    def __new__(cls, /, function: Any, inputs: SupportsGetItem[int, Tensor]) -> Pullback: ...
    def apply(self, /, cotangents: SupportsGetItem[int, Tensor]) -> list[Tensor]: ...

@final
class Rng:
    """
    A place in a stream of random numbers. Threads take turns at it.
    """
    def __new__(cls, /, key: SupportsIndex) -> Rng: ...
    def bernoulli(self, /, p: Tensor | complex, shape: SupportsGetItem[int, SupportsIndex]) -> Tensor: ...
    def categorical(self, /, logits: Tensor, axis: SupportsIndex) -> Tensor: ...
    def choice(
        self, /, items: Tensor, shape: SupportsGetItem[int, SupportsIndex], replace: bool, weights: Tensor | None
    ) -> Tensor: ...
    def copy(self, /) -> Rng: ...
    def exponential(
        self, /, scale: Tensor | complex, shape: SupportsGetItem[int, SupportsIndex], dtype: int
    ) -> Tensor: ...
    def integers(
        self, /, low: Tensor | complex, high: Tensor | complex, shape: SupportsGetItem[int, SupportsIndex], dtype: int
    ) -> Tensor: ...
    def normal(
        self, /, mean: Tensor | complex, std: Tensor | complex, shape: SupportsGetItem[int, SupportsIndex], dtype: int
    ) -> Tensor: ...
    def permutation(self, /, length: SupportsIndex) -> Tensor: ...
    def random(self, /, shape: SupportsGetItem[int, SupportsIndex], dtype: int) -> Tensor: ...
    def spawn(self, /) -> Rng: ...
    def standard_normal(self, /, shape: SupportsGetItem[int, SupportsIndex], dtype: int) -> Tensor: ...
    def uniform(
        self, /, low: Tensor | complex, high: Tensor | complex, shape: SupportsGetItem[int, SupportsIndex], dtype: int
    ) -> Tensor: ...

@final
class Tensor:
    """
    An immutable tensor.
    """
    @staticmethod
    def arange(count: SupportsIndex, dtype: int) -> Tensor: ...
    @staticmethod
    def arange_by(start: Tensor | complex, stop: Tensor | complex, step: Tensor | complex, dtype: int) -> Tensor: ...
    def binary(self, /, name: str, other: Tensor | complex) -> Tensor: ...
    def bitcast(self, /, dtype: int) -> Tensor: ...
    def broadcast_to(self, /, shape: SupportsGetItem[int, SupportsIndex]) -> Tensor: ...
    def cast(self, /, dtype: int) -> Tensor: ...
    def clamp(self, /, low: Tensor | complex, high: Tensor | complex) -> Tensor: ...
    @property
    def code(self, /) -> int: ...
    @staticmethod
    def concat(parts: SupportsGetItem[int, Tensor], axis: SupportsIndex) -> Tensor: ...
    def diagonal(self, /, offset: SupportsIndex, rows: SupportsIndex, columns: SupportsIndex) -> Tensor: ...
    @staticmethod
    def einsum(formula: str, operands: SupportsGetItem[int, Tensor]) -> Tensor: ...
    @staticmethod
    def eval_all(wanted: SupportsGetItem[int, Tensor]) -> list[Tensor]: ...
    @staticmethod
    def full(shape: SupportsGetItem[int, SupportsIndex], value: Tensor | complex, dtype: int) -> Tensor: ...
    def gather(self, /, name: str, indices: Tensor, axis: SupportsIndex) -> Tensor: ...
    def is_close(
        self, /, other: Tensor | complex, rtol: SupportsFloat | SupportsIndex, atol: SupportsFloat | SupportsIndex
    ) -> Tensor: ...
    @property
    def is_traced(self, /) -> bool: ...
    def kron(self, /, other: Tensor) -> Tensor: ...
    def layer_norm(
        self,
        /,
        shape: SupportsGetItem[int, SupportsIndex],
        weight: Tensor | None,
        bias: Tensor | None,
        eps: SupportsFloat | SupportsIndex,
    ) -> Tensor: ...
    @staticmethod
    def linspace(first: Tensor | complex, last: Tensor | complex, count: SupportsIndex, dtype: int) -> Tensor: ...
    def matmul(self, /, other: Tensor) -> Tensor: ...
    def matmul_as(self, /, other: Tensor, dtype: int) -> Tensor: ...
    @staticmethod
    def meshgrid(coordinates: SupportsGetItem[int, Tensor]) -> list[Tensor]: ...
    def moveaxis(
        self, /, source: SupportsGetItem[int, SupportsIndex], destination: SupportsGetItem[int, SupportsIndex]
    ) -> Tensor: ...
    def one_hot(self, /, classes: SupportsIndex) -> Tensor: ...
    def outer(self, /, other: Tensor) -> Tensor: ...
    def over_axes(
        self,
        /,
        name: str,
        amounts: SupportsGetItem[int, SupportsIndex],
        chosen: SupportsGetItem[int, SupportsIndex] | None,
    ) -> Tensor: ...
    def pad(
        self,
        /,
        widths: SupportsGetItem[int, tuple[SupportsIndex, SupportsIndex]],
        mode: str,
        constant: Tensor | complex,
    ) -> Tensor: ...
    @property
    def rank(self, /) -> int: ...
    def reduce(self, /, name: str, chosen: SupportsGetItem[int, SupportsIndex] | None, keepdims: bool) -> Tensor: ...
    def rms_norm(
        self, /, shape: SupportsGetItem[int, SupportsIndex], weight: Tensor | None, eps: SupportsFloat | SupportsIndex
    ) -> Tensor: ...
    def select(self, /, if_true: Tensor | complex, if_false: Tensor | complex) -> Tensor: ...
    @property
    def shape(self, /) -> tuple[int, ...]: ...
    @staticmethod
    def shifted_eye(rows: SupportsIndex, columns: SupportsIndex, offset: SupportsIndex, dtype: int) -> Tensor: ...
    @property
    def size(self, /) -> int: ...
    def slice(self, /, key: SupportsGetItem[int, SupportsIndex | None | builtins.slice | EllipsisType]) -> Tensor: ...
    def slice_assign(
        self,
        /,
        key: SupportsGetItem[int, SupportsIndex | None | builtins.slice | EllipsisType],
        value: Tensor | complex,
    ) -> Tensor: ...
    def softplus(self, /, beta: SupportsFloat | SupportsIndex, threshold: SupportsFloat | SupportsIndex) -> Tensor: ...
    def spread(
        self,
        /,
        name: str,
        chosen: SupportsGetItem[int, SupportsIndex] | None,
        keepdims: bool,
        correction: SupportsFloat | SupportsIndex,
    ) -> Tensor: ...
    @staticmethod
    def stack(parts: SupportsGetItem[int, Tensor], axis: SupportsIndex) -> Tensor: ...
    def tensordot(
        self,
        /,
        other: Tensor,
        own_axes: SupportsGetItem[int, SupportsIndex],
        other_axes: SupportsGetItem[int, SupportsIndex],
    ) -> Tensor: ...
    def text(self, /) -> str: ...
    def trace(self, /, offset: SupportsIndex, rows: SupportsIndex, columns: SupportsIndex) -> Tensor: ...
    def transpose(self, /, a: SupportsIndex, b: SupportsIndex) -> Tensor: ...
    def unary(self, /, name: str) -> Tensor: ...
    def unstack(self, /, axis: SupportsIndex) -> list[Tensor]: ...
    def vecdot(self, /, other: Tensor, axis: SupportsIndex) -> Tensor: ...
    def with_count(self, /, name: str, count: SupportsIndex, axis: SupportsIndex) -> Tensor: ...
    def with_int(self, /, name: str, int: SupportsIndex) -> Tensor: ...
    def with_ints(self, /, name: str, ints: SupportsGetItem[int, SupportsIndex]) -> Tensor: ...

def adaptive_avg_pool2d(x: Tensor, size: SupportsGetItem[int, SupportsIndex]) -> Tensor: ...
def after_fork() -> None:
    """
    Tells the module that it now runs in a forked child.
    """

def attention(
    queries: Tensor,
    keys: Tensor,
    values: Tensor,
    mask: Tensor | None,
    is_causal: bool,
    scale: SupportsFloat | SupportsIndex | None,
) -> Tensor: ...
def bincount(x: Tensor, weights: Tensor | None, min_len: SupportsIndex) -> Tensor: ...
def conv(
    name: str,
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None,
    steps: tuple[
        SupportsGetItem[int, SupportsIndex], SupportsGetItem[int, SupportsIndex], SupportsGetItem[int, SupportsIndex]
    ],
    padding: SupportsGetItem[int, SupportsIndex] | None,
    groups: SupportsIndex,
) -> Tensor:
    """
    `steps` are the stride, the dilation and the output padding. Without `padding`, the size is kept.
    """

def cross(a: Tensor, b: Tensor, axis: SupportsIndex) -> Tensor: ...
def cross_entropy(
    x: Tensor,
    target: Tensor,
    weight: Tensor | None,
    ignore_index: SupportsIndex,
    reduction: str,
    label_smoothing: SupportsFloat | SupportsIndex,
) -> Tensor: ...
def declarations() -> list[Declaration]: ...
def device_name() -> str:
    """
    The adapter's name and backend.
    """

def dlpack_dtype(capsule: CapsuleType) -> tuple[int, int]:
    """
    The `DLDataTypeCode` and the bits of the elements.
    """

def download(tensor: Tensor) -> HostBytes:
    """
    A tensor's elements in row-major order.
    """

def dtype_names() -> list[str]:
    """
    NumPy's names of the dtypes. A dtype's code is its place in this list.
    """

def factorise(name: str, a: Tensor) -> list[Tensor]:
    """
    The results of the method `name`, which takes no argument.
    """

def fft_frequencies(is_real: bool, length: SupportsIndex, spacing: SupportsFloat | SupportsIndex, dtype: int) -> Tensor:
    """
    `fftfreq`, or `rfftfreq`.
    """

def fft_shift(is_inverse: bool, x: Tensor, chosen: SupportsGetItem[int, SupportsIndex] | None) -> Tensor:
    """
    `fftshift`, or `ifftshift`.
    """

def fft_transform(
    name: str,
    x: Tensor,
    chosen: SupportsGetItem[int, SupportsIndex] | None,
    lengths: SupportsGetItem[int, SupportsIndex] | None,
    norm: str,
) -> Tensor:
    """
    One of the transforms. Without `chosen` or `lengths`, it has its defaults.
    """

def first_k(x: Tensor, k: SupportsIndex, axis: SupportsIndex, largest: bool) -> tuple[Tensor, Tensor]:
    """
    `top_k` or `bottom_k`.
    """

def gather(x: Tensor, indices: SupportsGetItem[int, Tensor]) -> Tensor: ...
def grad(op: str, function: Any, inputs: SupportsGetItem[int, Tensor]) -> list[Tensor]:
    """
    The gradients of the one tensor that `function` lists, by at least one input. Errors bear the name `op`.
    """

def group_norm(
    x: Tensor, groups: SupportsIndex, weight: Tensor | None, bias: Tensor | None, eps: SupportsFloat | SupportsIndex
) -> Tensor: ...
def histogram(
    x: Tensor,
    bins: Tensor | int,
    range: tuple[SupportsFloat | SupportsIndex, SupportsFloat | SupportsIndex] | None,
    weights: Tensor | None,
) -> tuple[Tensor, Tensor]:
    """
    `bins` are edges, or a number.
    """

def interp(x: Tensor, points: Tensor, values: Tensor) -> Tensor: ...
def interpolate(
    x: Tensor,
    size: SupportsGetItem[int, SupportsIndex] | None,
    scale_factor: SupportsGetItem[int, SupportsFloat | SupportsIndex] | None,
    mode: str,
    align_corners: bool,
    recompute_scale_factor: bool,
    antialias: bool,
) -> Tensor: ...
def isin(x: Tensor, set: Tensor) -> Tensor: ...
def linear(x: Tensor, weights: Any) -> Tensor: ...
def load(path: str | PathLike[str]) -> Any:
    """
    The tensor of a `.npy` file, or a dict of those in a `.npz` or safetensors file.
    """

def lstsq(a: Tensor, b: Tensor, rtol: Tensor | complex | None) -> list[Tensor]: ...
def mask_select(x: Tensor, mask: Tensor) -> Tensor: ...
def matrix_norm(a: Tensor, order: str) -> Tensor: ...
def matrix_power(a: Tensor, exponent: SupportsIndex) -> Tensor: ...
def matrix_rank(a: Tensor, rtol: Tensor | complex | None) -> Tensor: ...
def nonzero(x: Tensor) -> list[Tensor]: ...
def pinv(a: Tensor, rtol: Tensor | complex | None) -> Tensor: ...
def pool(
    name: str,
    x: Tensor,
    kernel: SupportsGetItem[int, SupportsIndex],
    steps: tuple[
        SupportsGetItem[int, SupportsIndex], SupportsGetItem[int, SupportsIndex], SupportsGetItem[int, SupportsIndex]
    ],
    ceil_mode: bool,
    count_include_pad: bool,
) -> Tensor:
    """
    `steps` are the stride, the padding and the dilation.
    """

def quantile(
    x: Tensor, q: Tensor | complex, chosen: SupportsGetItem[int, SupportsIndex] | None, keepdims: bool
) -> Tensor: ...
def repeat_by(x: Tensor, counts: Tensor, axis: SupportsIndex) -> Tensor: ...
def rope(x: Tensor, positions: Tensor, base: SupportsFloat | SupportsIndex, interleaved: bool) -> Tensor: ...
def save_named(
    path: str | PathLike[str], names: SupportsGetItem[int, str], values: SupportsGetItem[int, Tensor], is_npz: bool
) -> None:
    """
    Writes a `.npz` or safetensors file.
    """

def save_npy(path: str | PathLike[str], tensor: Tensor) -> None:
    """
    Writes a `.npy` file.
    """

def scatter(name: str, x: Tensor, indices: SupportsGetItem[int, Tensor], values: Tensor | complex) -> Tensor: ...
def scatter_along(name: str, x: Tensor, indices: Tensor, values: Tensor | complex, axis: SupportsIndex) -> Tensor: ...
def searchsorted(x: Tensor, values: Tensor, is_right: bool) -> Tensor: ...
def set_dlpack_code(capsule: CapsuleType, code: SupportsIndex) -> None:
    """
    Gives the elements another `DLDataTypeCode`. Their size stays.
    """

def skip_wait_at_exit() -> None:
    """
    Lets the process end with work in flight, which is safe where a signal will end it.
    """

def solve(a: Tensor, b: Tensor) -> Tensor: ...
def solve_triangular(a: Tensor, b: Tensor, lower: bool, unit_diagonal: bool) -> Tensor: ...
def sort(name: str, x: Tensor, axis: SupportsIndex, descending: bool) -> Tensor: ...
def stats() -> dict[str, int]:
    """
    The device's counters by name.
    """

def synchronize() -> None:
    """
    Waits until the device has done all that was queued.
    """

def unique(x: Tensor, equal_nan: bool) -> list[Tensor]:
    """
    The values, their first indices, the inverse and the counts.
    """

def upload(bytes: Any, shape: SupportsGetItem[int, SupportsIndex], dtype: int) -> Tensor:
    """
    A tensor of the bytes of a contiguous NumPy vector of `uint8`, which are read where they lie.
    """

def vector_norm(
    x: Tensor, order: SupportsFloat | SupportsIndex, chosen: SupportsGetItem[int, SupportsIndex] | None, keepdims: bool
) -> Tensor: ...

class LinAlgError(ValueError): ...

__all__ = [
    "VERSION",
    "Blocks",
    "Declaration",
    "HostBytes",
    "LinAlgError",
    "Profiler",
    "Pullback",
    "Rng",
    "Tensor",
    "adaptive_avg_pool2d",
    "after_fork",
    "attention",
    "bincount",
    "conv",
    "cross",
    "cross_entropy",
    "declarations",
    "device_name",
    "dlpack_dtype",
    "download",
    "dtype_names",
    "factorise",
    "fft_frequencies",
    "fft_shift",
    "fft_transform",
    "first_k",
    "gather",
    "grad",
    "group_norm",
    "histogram",
    "interp",
    "interpolate",
    "isin",
    "linear",
    "load",
    "lstsq",
    "mask_select",
    "matrix_norm",
    "matrix_power",
    "matrix_rank",
    "nonzero",
    "pinv",
    "pool",
    "quantile",
    "repeat_by",
    "rope",
    "save_named",
    "save_npy",
    "scatter",
    "scatter_along",
    "searchsorted",
    "set_dlpack_code",
    "skip_wait_at_exit",
    "solve",
    "solve_triangular",
    "sort",
    "stats",
    "synchronize",
    "unique",
    "upload",
    "vector_norm",
]
