"""Linear algebra: the array API standard's extension, with `lu`, `solve_triangular` and `lstsq`.

The last two axes are the matrix, and any before them are batches. Bools and ints are computed as `float64`.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Literal, NamedTuple, TypeVar

from . import _manipulation, _native, _products
from ._arguments import ArrayLike, Ints, int64s
from ._dtypes import DTypeLike, float64
from ._manipulation import matrix_transpose
from ._native import Array, LinAlgError, alike, ops, views
from ._products import matmul, tensordot, vecdot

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


_Factors = TypeVar("_Factors")


def _floating(given: ArrayLike) -> Array:
    x = views.operand(given)
    return x if x.dtype.kind in "fc" else ops.cast(x, float64)


def _alike(a: ArrayLike, b: ArrayLike) -> tuple[Array, Array]:
    first, second = alike("linalg", (a, b))
    return first, second


def _factors(method: Callable[[Array], _Factors], given: ArrayLike) -> _Factors:
    x = _floating(given)
    try:
        return method(x)
    except ValueError as error:
        # NumPy counts a shape without the matrices that a function needs as a `LinAlgError` too.
        if x.ndim < 2 or x.shape[-2] != x.shape[-1]:
            raise LinAlgError(*error.args) from None
        raise


def _checked(result: Array) -> Array:
    """Waits for `result`, so that a bad matrix raises at the call. It reads at most one element."""
    _native.evaluate([result])
    _native.download(result[..., :0] if result.ndim else result)
    return result


def _lower(op: str, x: ArrayLike, triangle: str) -> Array:
    """Matrices whose lower triangles stand for the Hermitian matrices in that triangle of `x`."""
    if triangle not in ("L", "U", "l", "u"):
        raise ValueError(f"{op}: `UPLO` is 'L' or 'U', not {triangle!r}")
    matrices = _floating(x)
    # Any other shape is refused later, and has to be named as it was given.
    is_square = matrices.ndim >= 2 and matrices.shape[-2] == matrices.shape[-1]
    return matrices.mT.conj() if triangle in "Uu" and is_square else matrices


def cholesky(x: ArrayLike, /, *, upper: bool = False) -> Array:
    """The lower or upper factor of Hermitian matrices, from that triangle. Waits, and raises if one is not definite."""
    return _checked(_factors(ops.cholesky_upper if upper else ops.cholesky, x))


def cross(x1: ArrayLike, x2: ArrayLike, /, *, axis: int = -1) -> Array:
    """The cross products of the vectors along an axis of size 3."""
    return ops.cross(*_alike(x1, x2), axis)


def det(x: ArrayLike, /) -> Array:
    """The determinant."""
    return _factors(ops.det, x)


def diagonal(x: ArrayLike, /, *, offset: int = 0) -> Array:
    """A diagonal of each matrix. Those above the main one have a positive `offset`."""
    return _manipulation.diagonal(x, offset, -2, -1)


def eig(x: ArrayLike, /) -> EigResult:
    """The eigenvalues, and eigenvectors of length 1 as columns. Both are always complex. Waits for the values."""
    values, vectors = _factors(ops.eig, x)
    return EigResult(_checked(values), vectors)


def eigh(x: ArrayLike, /, UPLO: Literal["L", "U"] = "L") -> EighResult:
    """The rising eigenvalues and orthonormal eigenvectors of Hermitian matrices, from their lower or upper triangle."""
    return EighResult(*_factors(ops.eigh, _lower("eigh", x, UPLO)))


def eigvals(x: ArrayLike, /) -> Array:
    """The eigenvalues of `eig`."""
    return _checked(_factors(ops.eigvals, x))


def eigvalsh(x: ArrayLike, /, UPLO: Literal["L", "U"] = "L") -> Array:
    """The eigenvalues of `eigh`."""
    return _factors(ops.eigvalsh, _lower("eigvalsh", x, UPLO))


def inv(x: ArrayLike, /) -> Array:
    """The inverse. Waits, and raises if a matrix is singular."""
    return _checked(_factors(ops.inv, x))


def lstsq(a: ArrayLike, b: ArrayLike, rcond: float | None = None) -> tuple[Array, Array, Array, Array]:
    """The shortest least-squares solution, its squared residuals, and the rank and singular values of `a`.

    Waits, and raises if a matrix is not finite. As in NumPy, the residuals of one matrix are empty unless it is tall and
    of full rank. A negative `rcond` stands for the default.
    """
    if isinstance(rcond, (int, float)) and rcond < 0:
        rcond = None
    matrices, sides = _alike(_floating(a), _floating(b))
    solution, residuals, rank, values = _native.lstsq(matrices, sides, rcond)
    rank, (rows, cols) = _checked(rank), matrices.shape[-2:]
    if matrices.ndim == 2 and (rows <= cols or int(rank) < cols):
        residuals = residuals[..., :0]
    return solution, residuals, rank, values


def lu(x: ArrayLike, /) -> LUResult:
    """`P`, `L` and `U` whose product is `x`, by partial pivoting, as in SciPy and PyTorch."""
    return LUResult(*_factors(ops.lu, x))


def matrix_norm(x: ArrayLike, /, *, keepdims: bool = False, ord: float | Literal["fro", "nuc"] | None = "fro") -> Array:
    """A norm of each matrix. `ord` is 'fro', 'nuc', or 1, 2 or `inf` with either sign."""
    order = "fro" if ord is None else ord if isinstance(ord, str) else f"{ord:.17g}"
    norms = _native.matrix_norm(_floating(x), order)
    return norms[..., None, None] if keepdims else norms


def matrix_power(x: ArrayLike, n: int, /) -> Array:
    """The product of `n` copies of each matrix. A negative `n` takes the inverse, and waits as `inv` does."""
    (n,) = int64s("matrix_power", operator.index(n))
    if n < 0:
        return _checked(_native.matrix_power(_floating(x), n))
    return _native.matrix_power(x, n)


def matrix_rank(x: ArrayLike, /, *, rtol: float | ArrayLike | None = None) -> Array:
    """How many singular values are above `rtol` times the largest. By default that is `eps` times the longer side.

    Waits, and raises if a matrix is not finite.
    """
    return _checked(_native.matrix_rank(_floating(x), rtol))


def outer(x1: ArrayLike, x2: ArrayLike, /) -> Array:
    """The matrix of each element of the vector `x1` times each of the vector `x2`."""
    a, b = views.operand(x1), views.operand(x2)
    if a.ndim != 1 or b.ndim != 1:
        raise ValueError(f"outer: shapes {a.shape} and {b.shape} are not both vectors")
    return _products.outer(a, b)


def pinv(x: ArrayLike, /, *, rtol: float | ArrayLike | None = None) -> Array:
    """The pseudo-inverse, from the singular values that `matrix_rank` counts."""
    return _native.pinv(_floating(x), rtol)


def qr(x: ArrayLike, /, mode: Literal["reduced", "complete"] = "reduced") -> QRResult:
    """Orthonormal columns `Q` and an upper triangle `R` whose product is `x`. With 'complete', `Q` is square."""
    if mode not in ("reduced", "complete"):
        raise ValueError(f"qr: `mode` is 'reduced' or 'complete', not {mode!r}")
    return QRResult(*_factors(ops.qr_complete if mode == "complete" else ops.qr, x))


def slogdet(x: ArrayLike, /) -> SlogdetResult:
    """The determinant's sign, and the logarithm of its magnitude."""
    return SlogdetResult(*_factors(ops.slogdet, x))


def solve(x1: ArrayLike, x2: ArrayLike, /) -> Array:
    """The `x` for which `x1 @ x` is the vector or matrices `x2`. Waits, and raises if a matrix is singular."""
    return _checked(_native.solve(*_alike(_floating(x1), _floating(x2))))


def solve_triangular(a: ArrayLike, b: ArrayLike, *, lower: bool = False, unit_diagonal: bool = False) -> Array:
    """`solve` for the upper or lower triangle of `a`, as in SciPy."""
    matrices, sides = _alike(_floating(a), _floating(b))
    return _checked(_native.solve_triangular(matrices, sides, bool(lower), bool(unit_diagonal)))


def svd(x: ArrayLike, /, full_matrices: bool = True) -> SVDResult:
    """`U`, the falling singular values `S`, and `Vh`, for which `x` is `U * S @ Vh`.

    With `full_matrices`, `U` and `Vh` are square, and that product takes only their first columns and rows.
    """
    return SVDResult(*_factors(ops.svd if full_matrices else ops.svd_reduced, x))


def svdvals(x: ArrayLike, /) -> Array:
    """The singular values of `svd`."""
    return _factors(ops.svdvals, x)


def trace(x: ArrayLike, /, *, offset: int = 0, dtype: DTypeLike | None = None) -> Array:
    """The sum of a diagonal of each matrix. Without a `dtype`, bools and ints give 64 bits."""
    return _products.trace(x, offset, -2, -1, dtype)


def vector_norm(x: ArrayLike, /, *, axis: Ints | None = None, keepdims: bool = False, ord: float = 2) -> Array:
    """The norm of order `ord` over these axes, or over all. It overflows only where its value does."""
    return ops.vector_norm(_floating(x), ord, axis, keepdims)
