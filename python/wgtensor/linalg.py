"""Linear algebra: `numpy.linalg` and the array API standard's extension, with SciPy's `expm`, `lu` and `solve_triangular`.

The last two axes are the matrix, and any before them are batches. Bools and ints are computed as `float64`.
"""

from __future__ import annotations

import functools
import math
import operator
import warnings
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias, TypeVar

from . import _manipulation, _native, _products
from ._arguments import ArrayLike, Ints, Out, checked, int64s, into, unless
from ._dtypes import DTypeLike, bool_, float32, float64, int8
from ._manipulation import matrix_transpose
from ._native import Array, alike, ops, rules, views
from ._products import matmul, tensordot, vecdot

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


_Factors = TypeVar("_Factors")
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
            raise _refusal(str(error)) from None
        raise


def _order(order: _Order) -> str:
    return order if isinstance(order, str) else "fro" if order is None else f"{float(order):.17g}"


def _lower(op: str, x: ArrayLike, triangle: str) -> Array:
    """Matrices whose lower triangles stand for the Hermitian matrices in that triangle of `x`."""
    if triangle not in ("L", "U", "l", "u"):
        raise ValueError(f"{op}: `UPLO` is 'L' or 'U', not {triangle!r}")
    return rules.lower_of(x, triangle in "Uu")


def cholesky(x: ArrayLike, /, *, upper: bool = False) -> Array:
    """The lower or upper factor of Hermitian matrices, from that triangle. Waits, and raises if one is not definite."""
    return checked(_factors(ops.cholesky_upper if upper else ops.cholesky, x))


def cond(x: ArrayLike, p: _Order = None) -> Array:
    """Each matrix's norm `p` times that of its inverse, and `inf` if it is singular. By default the norm is 2."""
    matrices, order = _floating(x), _order(2 if p is None else p)
    if 0 in matrices.shape[-2:]:
        raise _refusal(f"cond: the matrices of shape {matrices.shape} are empty")
    return _factors(lambda x: ops.cond(x, order), matrices)


def cross(x1: ArrayLike, x2: ArrayLike, /, *, axis: int = -1) -> Array:
    """The cross products of the vectors along an axis of size 3."""
    return ops.cross(*_alike(x1, x2), axis)


def det(a: ArrayLike) -> Array:
    """The determinant."""
    return _factors(ops.det, a)


def diagonal(x: ArrayLike, /, *, offset: int = 0) -> Array:
    """A diagonal of each matrix. Those above the main one have a positive `offset`."""
    return _manipulation.diagonal(x, offset, -2, -1)


def eig(a: ArrayLike) -> EigResult:
    """The eigenvalues, and eigenvectors of length 1 as columns. Both are always complex. Waits for the values."""
    values, vectors = _factors(ops.eig, a)
    return EigResult(checked(values), vectors)


def eigh(a: ArrayLike, UPLO: Literal["L", "U"] = "L") -> EighResult:
    """The rising eigenvalues and orthonormal eigenvectors of Hermitian matrices, from their lower or upper triangle."""
    return EighResult(*_factors(ops.eigh, _lower("eigh", a, UPLO)))


def eigvals(a: ArrayLike) -> Array:
    """The eigenvalues of `eig`."""
    return checked(_factors(ops.eigvals, a))


def eigvalsh(a: ArrayLike, UPLO: Literal["L", "U"] = "L") -> Array:
    """The eigenvalues of `eigh`."""
    return _factors(ops.eigvalsh, _lower("eigvalsh", a, UPLO))


def expm(A: ArrayLike) -> Array:
    """The exponential of each square matrix, as in SciPy. A 1-norm of 2**48, or 2**32 in 32 bits, is an error on reading."""
    x = _floating(A)
    x = x.reshape(1, 1) if x.ndim < 2 and x.size == 1 else x
    return _factors(ops.expm, ops.cast(x, float32) if x.dtype.itemsize < 4 else x)


def inv(a: ArrayLike) -> Array:
    """The inverse. Waits, and raises if a matrix is singular."""
    return checked(_factors(ops.inv, a))


def lstsq(a: ArrayLike, b: ArrayLike, rcond: float | None = None) -> tuple[Array, Array, Array, Array]:
    """The shortest least-squares solution, its squared residuals, and the rank and singular values of `a`.

    Waits, and raises if a matrix is not finite. As in NumPy, the residuals of one matrix are empty unless it is tall and
    of full rank. A negative `rcond` stands for the precision. Without one, it is computed in 64 bits.
    """
    matrices = views.operand(a)
    solution, residuals, rank, values = _native.lstsq(matrices, b, rcond)
    rank = checked(rank)
    if matrices.ndim == 2 and not rank._is_placeholder and int(rank) < matrices.shape[1]:
        residuals = residuals[..., :0]
    return solution, residuals, rank, values


def lu(x: ArrayLike, /) -> LUResult:
    """`P`, `L` and `U` whose product is `x`, by partial pivoting, as in SciPy and PyTorch."""
    return LUResult(*_factors(ops.lu, x))


def matrix_norm(x: ArrayLike, /, *, keepdims: bool = False, ord: _Order = "fro") -> Array:
    """A norm of each matrix. `ord` is 'fro', 'nuc', or 1, 2 or `inf` with either sign."""
    return norm(x, ord, (-2, -1), keepdims)


def matrix_power(a: ArrayLike, n: int) -> Array:
    """The product of `n` copies of each matrix. A negative `n` takes the inverse, and waits as `inv` does."""
    x, (n,) = views.operand(a), int64s("matrix_power", operator.index(n))
    if n < 0:
        return checked(_native.matrix_power(_floating(x), n))
    if x.dtype is not bool_:
        return _native.matrix_power(x, n)
    power = ops.cast(_native.matrix_power(ops.cast(x, int8), 0), bool_)
    for digit in f"{n:b}":
        power = power @ power @ x if digit == "1" else power @ power
    return power


def matrix_rank(
    A: ArrayLike, tol: ArrayLike | None = None, hermitian: bool = False, *, rtol: ArrayLike | None = None
) -> Array:
    """How many singular values are above `tol`, or `rtol` times the largest. By default that is `eps` times the longer side.

    Waits, and raises if a matrix is not finite. With `hermitian`, it reads only the lower triangles.
    """
    if tol is not None and rtol is not None:
        raise ValueError("matrix_rank: give `tol` or `rtol`, not both")
    x = views.operand(A)
    if x.ndim < 2:
        return ops.count_nonzero(x.any(), None, False)
    x = rules.hermitian_of(x, hermitian)
    if tol is None:
        return checked(_native.matrix_rank(x, rtol))
    x = unless(~ops.is_finite(x), _refusal("matrix_rank: a matrix is not finite"), x)
    return ops.count_nonzero(svdvals(x) > views.operand(tol)[..., None], -1, False)


def multi_dot(arrays: Iterable[ArrayLike], *, out: Out | None = None) -> Array:
    """The product of a chain of matrices, in the cheapest order. The first and the last may be vectors."""
    factors = alike("multi_dot", list(arrays))
    if len(factors) == 2:
        return _products.dot(factors[0], factors[1], out)
    for at, factor in enumerate(factors if len(factors) > 2 else []):
        if factor.ndim != 2 and not (factor.ndim == 1 and at in (0, len(factors) - 1)):
            raise _refusal(f"multi_dot: factor {at} of shape {factor.shape} is no matrix")
    are_bools = len(factors) > 2 and factors[0].dtype is bool_
    return into("multi_dot", functools.reduce(matmul, factors) if are_bools else ops.multi_dot(factors), out, "no")


def norm(x: ArrayLike, ord: _Order = None, axis: Ints | None = None, keepdims: bool = False) -> Array:
    """`vector_norm` along one axis, or `matrix_norm` over two. With neither `ord` nor `axis`, the 2-norm of all elements."""
    return rules.norm(x, None if ord is None else _order(ord), axis, keepdims)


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
    if rcond is not None and rtol is not None:
        raise ValueError("pinv: give `rcond` or `rtol`, not both")
    return _native.pinv(rules.hermitian_of(a, hermitian), rtol if rcond is None else rcond)


def qr(a: ArrayLike, mode: str = "reduced") -> Any:
    """Orthonormal columns `Q` and an upper triangle `R` whose product is `a`.

    With 'complete', `Q` is square, and 'r' gives `R` alone. 'raw' gives the Householder reflections as LAPACK stores them: a
    transposed matrix with `R` in it, and their factors `tau`.
    """
    if mode in ("full", "f", "economic", "e"):
        warnings.warn(f"qr: mode {mode!r} is deprecated; use 'reduced' or 'raw'", DeprecationWarning, stacklevel=3)
        return qr(a) if mode[0] == "f" else _factors(ops.qr_raw, a)[0]
    if mode == "raw":
        packed, tau = _factors(ops.qr_raw, a)
        return packed.mT, tau
    if mode not in ("reduced", "complete", "r"):
        raise ValueError(f"qr: `mode` is 'reduced', 'complete', 'r' or 'raw', not {mode!r}")
    factors = QRResult(*_factors(ops.qr_complete if mode == "complete" else ops.qr, a))
    return factors.R if mode == "r" else factors


def slogdet(a: ArrayLike) -> SlogdetResult:
    """The determinant's sign, and the logarithm of its magnitude."""
    return SlogdetResult(*_factors(ops.slogdet, a))


def solve(a: ArrayLike, b: ArrayLike) -> Array:
    """The `x` for which `a @ x` is the vector or matrices `b`. Waits, and raises if a matrix is singular."""
    return checked(_native.solve(*_alike(_floating(a), _floating(b))))


def solve_triangular(a: ArrayLike, b: ArrayLike, *, lower: bool = False, unit_diagonal: bool = False) -> Array:
    """`solve` for the upper or lower triangle of `a`, as in SciPy."""
    matrices, sides = _alike(_floating(a), _floating(b))
    return checked(_native.solve_triangular(matrices, sides, bool(lower), bool(unit_diagonal)))


def svd(a: ArrayLike, full_matrices: bool = True, compute_uv: bool = True, hermitian: bool = False) -> Any:
    """`U`, the falling singular values `S`, and `Vh`, for which `a` is `U * S @ Vh`; or unless `compute_uv`, `S` alone.

    With `full_matrices`, `U` and `Vh` are square, and that product takes only their first columns and rows. With
    `hermitian`, it reads only the lower triangles.
    """
    x = rules.hermitian_of(a, hermitian)
    return SVDResult(*_factors(ops.svd if full_matrices else ops.svd_reduced, x)) if compute_uv else svdvals(x)


def svdvals(x: ArrayLike, /) -> Array:
    """The singular values of `svd`."""
    return _factors(ops.svdvals, x)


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
    return _products.trace(x, offset, -2, -1, dtype)


def vector_norm(x: ArrayLike, /, *, axis: Ints | None = None, keepdims: bool = False, ord: _Order = 2) -> Array:
    """The norm of order `ord` over these axes, or over all. It overflows only where its value does."""
    if isinstance(ord, str):
        raise ValueError(f"vector_norm: {ord!r} is no order for vectors")  # noqa: TRY004
    return ops.vector_norm(_floating(x), 2 if ord is None else ord, axis, keepdims)
