"""Linear algebra: the array API standard's extension, with `lu`, `solve_triangular` and `lstsq`.

The last two axes are the matrix, and any before them are batches. Bools and ints are computed as `float64`.
"""

from __future__ import annotations

import operator
from typing import Literal, NamedTuple

from . import _manipulation, _native, _products
from ._arguments import Ints, axes, int64s
from ._array import Array, ArrayLike
from ._dtypes import BY_CODE, FLOAT, PROMOTIONS, DTypeLike, float64
from ._manipulation import matrix_transpose
from ._native import LinAlgError, Tensor
from ._operands import cast, tensor_of
from ._products import tensordot, vecdot
from ._reductions import matmul

__all__ = [
    "EigResult",
    "EighResult",
    "LUResult",
    "LinAlgError",
    "QRResult",
    "SVDResult",
    "SlogdetResult",
    "cholesky",
    "cross",
    "det",
    "diagonal",
    "eig",
    "eigh",
    "eigvals",
    "eigvalsh",
    "inv",
    "lstsq",
    "lu",
    "matmul",
    "matrix_norm",
    "matrix_power",
    "matrix_rank",
    "matrix_transpose",
    "outer",
    "pinv",
    "qr",
    "slogdet",
    "solve",
    "solve_triangular",
    "svd",
    "svdvals",
    "tensordot",
    "trace",
    "vecdot",
    "vector_norm",
]


class EigResult(NamedTuple):
    """What `eig` returns."""

    eigenvalues: Array
    eigenvectors: Array


class EighResult(NamedTuple):
    """What `eigh` returns."""

    eigenvalues: Array
    eigenvectors: Array


class LUResult(NamedTuple):
    """What `lu` returns."""

    P: Array
    L: Array
    U: Array


class QRResult(NamedTuple):
    """What `qr` returns."""

    Q: Array
    R: Array


class SlogdetResult(NamedTuple):
    """What `slogdet` returns."""

    sign: Array
    logabsdet: Array


class SVDResult(NamedTuple):
    """What `svd` returns."""

    U: Array
    S: Array
    Vh: Array


def _floating(x: ArrayLike) -> Tensor:
    tensor = tensor_of(x)
    return tensor if BY_CODE[tensor.code]._level >= FLOAT else cast(tensor, float64)


def _alike(a: Tensor, b: Tensor) -> tuple[Tensor, Tensor]:
    dtype = PROMOTIONS[a.code][b.code]
    return cast(a, dtype), cast(b, dtype)


def _factors(method: str, x: ArrayLike) -> list[Array]:
    return [Array(tensor) for tensor in _native.factorise(method, _floating(x))]


def _checked(result: Array) -> Array:
    """Waits for `result`, so that a bad matrix raises at the call. It reads at most one element."""
    (stored,) = Tensor.eval_all([result._tensor])
    _native.download(stored.slice([..., slice(0)]) if stored.rank else stored)
    return Array(stored)


def _tolerance(rtol: float | ArrayLike | None) -> float | Tensor | None:
    return rtol if rtol is None or isinstance(rtol, float) else tensor_of(rtol)


def _lower(op: str, x: ArrayLike, triangle: str) -> Array:
    """Matrices whose lower triangles stand for the Hermitian matrices in that triangle of `x`."""
    if triangle not in ("L", "U", "l", "u"):
        raise ValueError(f"{op}: `UPLO` is 'L' or 'U', not {triangle!r}")
    matrices = Array(_floating(x))
    # Any other shape is refused later, and has to be named as it was given.
    is_square = matrices.ndim >= 2 and matrices.shape[-2] == matrices.shape[-1]
    return matrices.mT.conj() if triangle in "Uu" and is_square else matrices


def cholesky(x: ArrayLike, /, *, upper: bool = False) -> Array:
    """The lower or upper factor of Hermitian matrices, from that triangle. Waits, and raises if one is not definite."""
    return _checked(*_factors("cholesky_upper" if upper else "cholesky", x))


def cross(x1: ArrayLike, x2: ArrayLike, /, *, axis: int = -1) -> Array:
    """The cross products of the vectors along an axis of size 3."""
    return Array(_native.cross(*_alike(tensor_of(x1), tensor_of(x2)), axis))


def det(x: ArrayLike, /) -> Array:
    """The determinant."""
    return _factors("det", x)[0]


def diagonal(x: ArrayLike, /, *, offset: int = 0) -> Array:
    """A diagonal of each matrix. Those above the main one have a positive `offset`."""
    return _manipulation.diagonal(x, offset, -2, -1)


def eig(x: ArrayLike, /) -> EigResult:
    """The eigenvalues, and eigenvectors of length 1 as columns. Both are always complex. Waits for the values."""
    values, vectors = _factors("eig", x)
    return EigResult(_checked(values), vectors)


def eigh(x: ArrayLike, /, UPLO: Literal["L", "U"] = "L") -> EighResult:
    """The rising eigenvalues and orthonormal eigenvectors of Hermitian matrices, from their lower or upper triangle."""
    return EighResult(*_factors("eigh", _lower("eigh", x, UPLO)))


def eigvals(x: ArrayLike, /) -> Array:
    """The eigenvalues of `eig`."""
    return _checked(*_factors("eigvals", x))


def eigvalsh(x: ArrayLike, /, UPLO: Literal["L", "U"] = "L") -> Array:
    """The eigenvalues of `eigh`."""
    return _factors("eigvalsh", _lower("eigvalsh", x, UPLO))[0]


def inv(x: ArrayLike, /) -> Array:
    """The inverse. Waits, and raises if a matrix is singular."""
    return _checked(*_factors("inv", x))


def lstsq(a: ArrayLike, b: ArrayLike, rcond: float | None = None) -> tuple[Array, Array, Array, Array]:
    """The shortest least-squares solution, its squared residuals, and the rank and singular values of `a`.

    Waits, and raises if a matrix is not finite. As in NumPy, the residuals of one matrix are empty unless it is tall and
    of full rank. A negative `rcond` stands for the default.
    """
    if isinstance(rcond, (int, float)) and rcond < 0:
        rcond = None
    matrices, sides = _alike(_floating(a), _floating(b))
    solution, residuals, rank, values = map(Array, _native.lstsq(matrices, sides, _tolerance(rcond)))
    rank, (rows, cols) = _checked(rank), matrices.shape[-2:]
    if matrices.rank == 2 and (rows <= cols or int(rank) < cols):
        residuals = residuals[..., :0]
    return solution, residuals, rank, values


def lu(x: ArrayLike, /) -> LUResult:
    """`P`, `L` and `U` whose product is `x`, by partial pivoting, as in SciPy and PyTorch."""
    return LUResult(*_factors("lu", x))


def matrix_norm(x: ArrayLike, /, *, keepdims: bool = False, ord: float | Literal["fro", "nuc"] | None = "fro") -> Array:
    """A norm of each matrix. `ord` is 'fro', 'nuc', or 1, 2 or `inf` with either sign."""
    order = "fro" if ord is None else ord if isinstance(ord, str) else f"{ord:.17g}"
    norms = Array(_native.matrix_norm(_floating(x), order))
    return norms[..., None, None] if keepdims else norms


def matrix_power(x: ArrayLike, n: int, /) -> Array:
    """The product of `n` copies of each matrix. A negative `n` takes the inverse, and waits as `inv` does."""
    (n,) = int64s("matrix_power", operator.index(n))
    if n < 0:
        return _checked(Array(_native.matrix_power(_floating(x), n)))
    return Array(_native.matrix_power(tensor_of(x), n))


def matrix_rank(x: ArrayLike, /, *, rtol: float | ArrayLike | None = None) -> Array:
    """How many singular values are above `rtol` times the largest. By default that is `eps` times the longer side.

    Waits, and raises if a matrix is not finite.
    """
    return _checked(Array(_native.matrix_rank(_floating(x), _tolerance(rtol))))


def outer(x1: ArrayLike, x2: ArrayLike, /) -> Array:
    """The matrix of each element of the vector `x1` times each of the vector `x2`."""
    a, b = Array(tensor_of(x1)), Array(tensor_of(x2))
    if a.ndim != 1 or b.ndim != 1:
        raise ValueError(f"outer: shapes {a.shape} and {b.shape} are not both vectors")
    return _products.outer(a, b)


def pinv(x: ArrayLike, /, *, rtol: float | ArrayLike | None = None) -> Array:
    """The pseudo-inverse, from the singular values that `matrix_rank` counts."""
    return Array(_native.pinv(_floating(x), _tolerance(rtol)))


def qr(x: ArrayLike, /, mode: Literal["reduced", "complete"] = "reduced") -> QRResult:
    """Orthonormal columns `Q` and an upper triangle `R` whose product is `x`. With 'complete', `Q` is square."""
    if mode not in ("reduced", "complete"):
        raise ValueError(f"qr: `mode` is 'reduced' or 'complete', not {mode!r}")
    return QRResult(*_factors("qr_complete" if mode == "complete" else "qr", x))


def slogdet(x: ArrayLike, /) -> SlogdetResult:
    """The determinant's sign, and the logarithm of its magnitude."""
    return SlogdetResult(*_factors("slogdet", x))


def solve(x1: ArrayLike, x2: ArrayLike, /) -> Array:
    """The `x` for which `x1 @ x` is the vector or matrices `x2`. Waits, and raises if a matrix is singular."""
    return _checked(Array(_native.solve(*_alike(_floating(x1), _floating(x2)))))


def solve_triangular(a: ArrayLike, b: ArrayLike, *, lower: bool = False, unit_diagonal: bool = False) -> Array:
    """`solve` for the upper or lower triangle of `a`, as in SciPy."""
    matrices, sides = _alike(_floating(a), _floating(b))
    return _checked(Array(_native.solve_triangular(matrices, sides, bool(lower), bool(unit_diagonal))))


def svd(x: ArrayLike, /, full_matrices: bool = True) -> SVDResult:
    """`U`, the falling singular values `S`, and `Vh`, for which `x` is `U * S @ Vh`.

    With `full_matrices`, `U` and `Vh` are square, and that product takes only their first columns and rows.
    """
    return SVDResult(*_factors("svd" if full_matrices else "svd_reduced", x))


def svdvals(x: ArrayLike, /) -> Array:
    """The singular values of `svd`."""
    return _factors("svdvals", x)[0]


def trace(x: ArrayLike, /, *, offset: int = 0, dtype: DTypeLike | None = None) -> Array:
    """The sum of a diagonal of each matrix. Without a `dtype`, bools and ints give 64 bits."""
    return _products.trace(x, offset, -2, -1, dtype)


def vector_norm(x: ArrayLike, /, *, axis: Ints | None = None, keepdims: bool = False, ord: float = 2) -> Array:
    """The norm of order `ord` over these axes, or over all. It overflows only where its value does."""
    return Array(_native.vector_norm(_floating(x), ord, axes(axis), bool(keepdims)))
