"""Linear algebra: `numpy.linalg` and the array API standard's extension, with SciPy's `expm`, `lu` and `solve_triangular`.

The last two axes are the matrix, and any before them are batches. Bools and ints are computed as `float64`.
"""

from __future__ import annotations

import math
import warnings
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias, TypeVar

from . import _products
from ._arguments import ArrayLike, Ints, Out, checked, diagonal_offset, into
from ._dtypes import DTypeLike, float64
from ._manipulation import matrix_transpose
from ._native import Array, ops, views
from ._products import matmul, tensordot, vecdot
from ._rules import linalg_rules, rules

if TYPE_CHECKING:
    from numpy.linalg import LinAlgError

__all__ = [
    "EigResult",
    "EighResult",
    "LUResult",
    "LinAlgError",
    "QRResult",
    "SVDResult",
    "SlogdetResult",
    "cholesky",
    "cond",
    "cross",
    "det",
    "diagonal",
    "eig",
    "eigh",
    "eigvals",
    "eigvalsh",
    "expm",
    "inv",
    "lstsq",
    "lu",
    "matmul",
    "matrix_norm",
    "matrix_power",
    "matrix_rank",
    "matrix_transpose",
    "multi_dot",
    "norm",
    "outer",
    "pinv",
    "qr",
    "slogdet",
    "solve",
    "solve_triangular",
    "svd",
    "svdvals",
    "tensordot",
    "tensorinv",
    "tensorsolve",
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


_Result = TypeVar("_Result")
_Order: TypeAlias = float | Literal["fro", "nuc"] | None


def __getattr__(name: str) -> Any:
    """`LinAlgError` is NumPy's own class, so that either name catches it. NumPy is imported only once it is asked for."""
    if name != "LinAlgError":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    import numpy as np

    return np.linalg.LinAlgError


def _refusal(message: str) -> LinAlgError:
    error: LinAlgError = __getattr__("LinAlgError")(message)
    return error


def _of_matrices(rule: Callable[..., _Result], a: ArrayLike, *others: object, are_square: bool = True) -> _Result:
    """NumPy counts a shape without the matrices that a function needs as a `LinAlgError` too."""
    x = views.operand(a)
    try:
        return rule(x, *others)
    except ValueError as error:
        if x.ndim < 2 or (are_square and x.shape[-2] != x.shape[-1]):
            raise _refusal(str(error)) from None
        raise


def cholesky(x: ArrayLike, /, *, upper: bool = False) -> Array:
    """The lower or upper factor of Hermitian matrices, from that triangle. Waits, and raises if one is not definite."""
    return checked(_of_matrices(linalg_rules.cholesky, x, upper))


def cond(x: ArrayLike, p: _Order = None) -> Array:
    """Each matrix's norm `p` times that of its inverse, and `inf` if it is singular. By default the norm is 2."""
    return _of_matrices(linalg_rules.cond, x, p)


def cross(x1: ArrayLike, x2: ArrayLike, /, *, axis: int = -1) -> Array:
    """The cross products of the vectors along an axis of size 3."""
    return rules.cross(x1, x2, axis)


def det(a: ArrayLike) -> Array:
    """The determinant."""
    return _of_matrices(linalg_rules.det, a)


def diagonal(x: ArrayLike, /, *, offset: int = 0) -> Array:
    """A diagonal of each matrix. Those above the main one have a positive `offset`."""
    return linalg_rules.diagonal(x, diagonal_offset(offset))


def eig(a: ArrayLike) -> EigResult:
    """The eigenvalues, and eigenvectors of length 1 as columns. Both are always complex. Waits for the values."""
    values, vectors = _of_matrices(linalg_rules.eig, a)
    return EigResult(checked(values), vectors)


def eigh(a: ArrayLike, UPLO: Literal["L", "U"] = "L") -> EighResult:
    """The rising eigenvalues and orthonormal eigenvectors of Hermitian matrices, from their lower or upper triangle."""
    return EighResult(*_of_matrices(linalg_rules.eigh, a, UPLO))


def eigvals(a: ArrayLike) -> Array:
    """The eigenvalues of `eig`."""
    return checked(_of_matrices(linalg_rules.eigvals, a))


def eigvalsh(a: ArrayLike, UPLO: Literal["L", "U"] = "L") -> Array:
    """The eigenvalues of `eigh`."""
    return _of_matrices(linalg_rules.eigvalsh, a, UPLO)


def expm(A: ArrayLike) -> Array:
    """The exponential of each square matrix, as in SciPy. A 1-norm of 2**48, or 2**32 in 32 bits, is an error on reading."""
    return _of_matrices(linalg_rules.expm, A)


def inv(a: ArrayLike) -> Array:
    """The inverse. Waits, and raises if a matrix is singular."""
    return checked(_of_matrices(linalg_rules.inv, a))


def lstsq(a: ArrayLike, b: ArrayLike, rcond: float | None = None) -> tuple[Array, Array, Array, Array]:
    """The shortest least-squares solution, its squared residuals, and the rank and singular values of `a`.

    Waits, and raises if a matrix is not finite. As in NumPy, the residuals of one matrix are empty unless it is tall and
    of full rank. A negative `rcond` stands for the precision. Without one, it is computed in 64 bits.
    """
    matrices = views.operand(a)
    solution, residuals, rank, values = _of_matrices(linalg_rules.lstsq, matrices, b, rcond, are_square=False)
    rank = checked(rank)
    if matrices.ndim == 2 and not rank._is_placeholder and int(rank) < matrices.shape[1]:
        residuals = residuals[..., :0]
    return solution, residuals, rank, values


def lu(x: ArrayLike, /) -> LUResult:
    """`P`, `L` and `U` whose product is `x`, by partial pivoting, as in SciPy and PyTorch."""
    return LUResult(*_of_matrices(linalg_rules.lu, x))


def matrix_norm(x: ArrayLike, /, *, keepdims: bool = False, ord: _Order = "fro") -> Array:
    """A norm of each matrix. `ord` is 'fro', 'nuc', or 1, 2 or `inf` with either sign."""
    return linalg_rules.matrix_norm(x, keepdims, ord)


def matrix_power(a: ArrayLike, n: int) -> Array:
    """The product of `n` copies of each matrix. A negative `n` takes the inverse, and waits as `inv` does."""
    power = _of_matrices(linalg_rules.matrix_power, a, n)
    return checked(power) if n < 0 else power


def matrix_rank(
    A: ArrayLike, tol: ArrayLike | None = None, hermitian: bool = False, *, rtol: ArrayLike | None = None
) -> Array:
    """How many singular values are above `tol`, or `rtol` times the largest. By default that is `eps` times the longer side.

    Waits, and raises if a matrix is not finite. With `hermitian`, it reads only the lower triangles.
    """
    return checked(linalg_rules.matrix_rank(A, tol, hermitian, rtol))


def multi_dot(arrays: Iterable[ArrayLike], *, out: Out | None = None) -> Array:
    """The product of a chain of matrices, in the cheapest order. The first and the last may be vectors."""
    return into("multi_dot", linalg_rules.multi_dot(arrays), out, "no")


def norm(x: ArrayLike, ord: _Order = None, axis: Ints | None = None, keepdims: bool = False) -> Array:
    """`vector_norm` along one axis, or `matrix_norm` over two. With neither `ord` nor `axis`, the 2-norm of all elements."""
    return linalg_rules.norm(x, ord, axis, keepdims)


def outer(x1: ArrayLike, x2: ArrayLike, /) -> Array:
    """The matrix of each element of the vector `x1` times each of the vector `x2`."""
    a, b = views.operand(x1), views.operand(x2)
    if a.ndim != 1 or b.ndim != 1:
        raise ValueError(f"outer: shapes {a.shape} and {b.shape} are not both vectors")
    return _products.outer(a, b)


def pinv(
    a: ArrayLike, rcond: ArrayLike | None = None, hermitian: bool = False, *, rtol: ArrayLike | None = None
) -> Array:
    """The pseudo-inverse, from the singular values above `rtol` (or `rcond`) times the largest.

    Without either it is computed in 64 bits, and the share is their `eps` times the longer side.
    """
    return _of_matrices(linalg_rules.pinv, a, rcond, hermitian, rtol, are_square=False)


def _reflections(a: ArrayLike) -> tuple[Array, Array]:
    x = views.operand(a)
    return _of_matrices(ops.qr_raw, x if x.dtype.kind in "fc" else ops.cast(x, float64))


def qr(a: ArrayLike, mode: str = "reduced") -> Any:
    """Orthonormal columns `Q` and an upper triangle `R` whose product is `a`.

    With 'complete', `Q` is square, and 'r' gives `R` alone. 'raw' gives the Householder reflections as LAPACK stores them: a
    transposed matrix with `R` in it, and their factors `tau`.
    """
    if mode in ("full", "f", "economic", "e"):
        warnings.warn(f"qr: mode {mode!r} is deprecated; use 'reduced' or 'raw'", DeprecationWarning, stacklevel=3)
        return qr(a) if mode[0] == "f" else _reflections(a)[0]
    if mode == "raw":
        packed, tau = _reflections(a)
        return packed.mT, tau
    if mode not in ("reduced", "complete", "r"):
        raise ValueError(f"qr: `mode` is 'reduced', 'complete', 'r' or 'raw', not {mode!r}")
    factors = _of_matrices(linalg_rules.qr, a, mode, are_square=False)
    return factors if mode == "r" else QRResult(*factors)


def slogdet(a: ArrayLike) -> SlogdetResult:
    """The determinant's sign, and the logarithm of its magnitude."""
    return SlogdetResult(*_of_matrices(linalg_rules.slogdet, a))


def solve(a: ArrayLike, b: ArrayLike) -> Array:
    """The `x` for which `a @ x` is the vector or matrices `b`. Waits, and raises if a matrix is singular."""
    return checked(_of_matrices(linalg_rules.solve, a, b))


def solve_triangular(a: ArrayLike, b: ArrayLike, *, lower: bool = False, unit_diagonal: bool = False) -> Array:
    """`solve` for the upper or lower triangle of `a`, as in SciPy."""
    return checked(_of_matrices(linalg_rules.solve_triangular, a, b, lower, unit_diagonal))


def svd(a: ArrayLike, full_matrices: bool = True, compute_uv: bool = True, hermitian: bool = False) -> Any:
    """`U`, the falling singular values `S`, and `Vh`, for which `a` is `U * S @ Vh`; or unless `compute_uv`, `S` alone.

    With `full_matrices`, `U` and `Vh` are square, and that product takes only their first columns and rows. With
    `hermitian`, it reads only the lower triangles.
    """
    factors = _of_matrices(linalg_rules.svd, a, full_matrices, compute_uv, hermitian)
    return SVDResult(*factors) if compute_uv else factors


def svdvals(x: ArrayLike, /) -> Array:
    """The singular values of `svd`."""
    return _of_matrices(linalg_rules.svdvals, x)


def tensorinv(a: ArrayLike, ind: int = 2) -> Array:
    """The inverse of `a` as a matrix whose rows are its first `ind` axes. Those axes come last in it."""
    if ind <= 0:
        raise ValueError(f"tensorinv: `ind` has to be positive, not {ind}")
    x = views.operand(a)
    rows, columns = x.shape[:ind], x.shape[ind:]
    return ops.reshape(inv(x.reshape(math.prod(rows), math.prod(columns))), columns + rows)


def tensorsolve(a: ArrayLike, b: ArrayLike, axes: Sequence[int] | None = None) -> Array:
    """The `x` for which `tensordot(a, x, x.ndim)` is `b`, once these `axes` of `a` have been moved to its end."""
    matrix, side = views.operand(a), views.operand(b)
    if axes is not None:
        matrix = ops.moveaxis(matrix, axes, range(-len(axes), 0))
    shape = matrix.shape[side.ndim :]
    unknowns = math.prod(shape)
    if matrix.size != unknowns**2:
        raise _refusal(f"tensorsolve: shape {matrix.shape} is no square matrix for a right side of shape {side.shape}")
    return ops.reshape(solve(matrix.reshape(unknowns, unknowns), side.reshape(-1)), shape)


def trace(x: ArrayLike, /, *, offset: int = 0, dtype: DTypeLike | None = None) -> Array:
    """The sum of a diagonal of each matrix. Without a `dtype`, bools and ints give 64 bits."""
    return linalg_rules.trace(x, diagonal_offset(offset), dtype)


def vector_norm(x: ArrayLike, /, *, axis: Ints | None = None, keepdims: bool = False, ord: _Order = 2) -> Array:
    """The norm of order `ord` over these axes, or over all. It overflows only where its value does."""
    return linalg_rules.vector_norm(x, axis, keepdims, ord)
