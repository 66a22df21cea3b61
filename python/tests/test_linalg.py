"""`wgtensor.linalg` beside `numpy.linalg`. The crate's own tests hold the factorisations to their bounds."""

from typing import Any

import numpy as np
import pytest
from comparing import Program, assert_like_numpy, counting, normal

import wgtensor as xp

SQUARE = normal(2, 3, 3, dtype="float64")
TALL = normal(2, 4, 3, dtype="float64")

PROGRAMS: dict[str, Program] = {
    "cholesky": lambda m, a, _: [m.linalg.cholesky(a @ a.mT, upper=upper) for upper in (False, True)],
    "cross": lambda m, a, b: m.linalg.cross(a, b[0, :3, :1], axis=-2),
    "det": lambda m, a, _: (m.linalg.det(a), *m.linalg.slogdet(a)),
    "diagonal": lambda m, _, b: (m.linalg.diagonal(b, offset=-1), m.linalg.trace(b), m.linalg.outer(b[0, 0], b[1, 1])),
    "eigvalsh": lambda m, a, _: (m.linalg.eigvalsh(a), m.linalg.eigh(a, UPLO="U").eigenvalues),
    "inv": lambda m, a, _: (m.linalg.inv(a), m.linalg.matrix_power(a, -3)),
    "lstsq": lambda m, _, b: m.linalg.lstsq(b[0], b[1, :, 0])[::3] + m.linalg.lstsq(b[0], b[1])[:2],
    "matrix_norm": lambda m, _, b: [
        m.linalg.matrix_norm(b, ord=o, keepdims=True) for o in ("fro", "nuc", -1, 2, m.inf)
    ],
    "pinv": lambda m, _, b: (m.linalg.pinv(b), m.linalg.matrix_rank(b, rtol=m.asarray([0.0, 0.9]))),
    "qr": lambda m, _, b: (*m.linalg.qr(b), *m.linalg.qr(b, mode="complete")),
    "solve": lambda m, a, b: (m.linalg.solve(a, b.mT), m.linalg.solve(a, b[0, 0])),
    "svd": lambda m, _, b: (m.linalg.svdvals(b), m.abs(m.linalg.svd(b, full_matrices=False).Vh)),
    "vector_norm": lambda m, _, b: [m.linalg.vector_norm(b, axis=(0, 2), ord=o) for o in (2, 0, 1, -m.inf, -1.5)],
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_like_numpy(name: str) -> None:
    assert_like_numpy(PROGRAMS[name], SQUARE, TALL, rtol=1e-10)


@pytest.mark.parametrize("dtype", ["int8", "float32", "complex64"])
@pytest.mark.parametrize("shape", [(4, 2), (3, 2, 40), (0, 2, 2), (3, 0)])
def test_dtypes_and_shapes(shape: tuple[int, ...], dtype: str) -> None:
    def program(m: Any, a: Any) -> list[Any]:
        linalg = m.linalg
        factors = [*linalg.qr(a), *linalg.svd(a), *linalg.svd(a, full_matrices=False)]
        return [*factors, linalg.matrix_norm(a), linalg.vector_norm(a, axis=-1, keepdims=True)]

    assert_like_numpy(program, counting(*shape, dtype=dtype), reads=False)


def test_what_numpy_lacks() -> None:
    p, lower, upper = map(np.asarray, xp.linalg.lu(SQUARE))
    np.testing.assert_allclose(p @ lower @ upper, SQUARE, atol=1e-14)
    x = xp.linalg.solve_triangular(SQUARE, TALL.mT, lower=True, unit_diagonal=True)
    np.testing.assert_allclose((np.tril(SQUARE, -1) + np.eye(3)) @ np.asarray(x), TALL.mT, atol=1e-14)


def test_eigenvalues_are_always_complex() -> None:
    values = xp.linalg.eigvals(xp.asarray([[0.0, 2.0], [2.0, 0.0]]))
    assert values.dtype is xp.complex128
    np.testing.assert_allclose(np.sort(np.asarray(values)), [-2, 2], atol=1e-14)


def test_norms_do_not_overflow() -> None:
    x = xp.asarray([[3e200, 4e200], [3e-200, 4e-200], [0, 0], [xp.inf, 1]])
    np.testing.assert_allclose(np.asarray(xp.linalg.vector_norm(x, axis=1)), [5e200, 5e-200, 0, np.inf], rtol=1e-15)


def test_a_negative_rcond_is_the_default() -> None:
    a = np.array([[1.0, 0.0], [0.0, 1e-20], [0.0, 0.0]])
    assert_like_numpy(lambda m, a: m.linalg.lstsq(a, a[:, 0] + 1, rcond=-1)[:2], a, rtol=1e-14)


def test_bad_matrices_raise_at_the_call() -> None:
    singular = xp.asarray([np.eye(2), [[1, 2], [2, 4]]])
    with pytest.raises(xp.linalg.LinAlgError, match=r"inv: the matrix at \[1\] is singular"):
        xp.linalg.inv(singular)
    with pytest.raises(xp.linalg.LinAlgError, match="not positive definite"):
        xp.linalg.cholesky(singular)
    with pytest.raises(xp.linalg.LinAlgError, match="not square"):
        xp.linalg.det(TALL)
    with pytest.raises(xp.linalg.LinAlgError, match=r"eigh: .*\[2, 4, 3\]"):
        xp.linalg.eigh(TALL, UPLO="U")
    with pytest.raises(xp.linalg.LinAlgError, match=r"matrix_rank: .* not finite"):
        xp.linalg.matrix_rank(TALL * np.nan)
    with pytest.raises(xp.linalg.LinAlgError, match=r"lstsq: .* not finite"):
        xp.linalg.lstsq(SQUARE * np.inf, SQUARE)
    with pytest.raises(ValueError, match="matrix_norm: the order of a matrix norm is"):
        xp.linalg.matrix_norm(TALL, ord=3)
    with pytest.raises(TypeError, match="float16"):
        xp.linalg.qr(xp.ones((2, 2), dtype=xp.float16))
    assert [part.tolist() for part in xp.linalg.slogdet(singular)] == [[1, 0], [0, -xp.inf]]


def test_a_fit_over_years_in_32_bits() -> None:
    def program(m, years):
        a, b = m.stack([years, m.ones_like(years)], 1), 2 * years - 3000
        solution, _, rank, _ = m.linalg.lstsq(a, b)
        return solution, rank, m.linalg.pinv(a)

    assert_like_numpy(program, np.arange(2000, 2008, dtype="f4"), rtol=1e-4)


def test_a_real_matrix_has_real_eigenvalues_and_vectors_where_it_can() -> None:
    values, vectors = xp.linalg.eig(xp.asarray([[0.9, 0, 0.4], [0.1, 0.7, 0], [0, 0.3, 0.6]], "f4"))
    steady, pair = vectors[:, values.imag == 0].real, values[values.imag != 0]
    np.testing.assert_allclose(np.asarray(steady), np.array([[12], [4], [3]]) / 13, rtol=1e-5)
    assert pair.sum().imag == 0
