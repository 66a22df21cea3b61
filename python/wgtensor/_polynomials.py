"""Polynomials, as vectors of coefficients from the highest power down."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from typing import Any, Literal, TypeAlias

from . import linalg
from ._arguments import ArrayLike, checked, count
from ._dtypes import float64
from ._host import download
from ._inspection import isscalar, result_type
from ._native import Array, alike, ops, views
from ._rules import rules

__all__ = [
    "poly",
    "poly1d",
    "polyadd",
    "polyder",
    "polydiv",
    "polyfit",
    "polyint",
    "polymul",
    "polysub",
    "polyval",
    "roots",
    "vander",
]

_Polynomial: TypeAlias = "ArrayLike | poly1d"


def _vector(given: _Polynomial) -> Array:
    """The coefficients. One number is a constant."""
    x = given.coeffs if isinstance(given, poly1d) else views.operand(given)
    return x if x.ndim else x.reshape(1)


def _like(result: Array, *given: _Polynomial) -> Any:
    """A `poly1d` if an argument is one."""
    return poly1d(result) if any(isinstance(each, poly1d) for each in given) else result


def _leading(mask: Array) -> int:
    """How many entries at the start are true. Waits for that count."""
    return int(ops.cummin(mask, 0).sum())


def _trimmed(p: Array) -> Array:
    """Without its leading zeros, or else one zero."""
    zeros = _leading(p == 0)
    return p[zeros:] if zeros < len(p) else ops.zeros(1, p.dtype)


def _raised(p: Array, length: int) -> Array:
    """With leading zeros up to `length`."""
    return rules.pad(p, [(max(length - len(p), 0), 0)] + [(0, 0)] * (p.ndim - 1), "constant", None, None, None, None)


def vander(x: ArrayLike, N: int | None = None, increasing: bool = False) -> Array:
    """A row for each element of a vector, with its powers from `N - 1` down to 0, or up. It has 64 bits."""
    return rules.vander(x, N, increasing)


def poly(seq_of_zeros: _Polynomial) -> Array | float:
    """The polynomial with these roots whose first coefficient is 1, or a square matrix's characteristic one.

    It is real if the roots come in conjugate pairs, which for complex roots it waits to see.
    """
    x = _vector(seq_of_zeros)
    if x.shape == (0,):
        return 1.0
    if x.size == 0:
        raise ValueError(f"poly: shape {x.shape} is neither a vector nor a square matrix with entries")
    if x.dtype.kind != "c":
        return rules.poly(x)
    zeros = linalg.eigvals(x) if x.ndim == 2 and x.shape[0] == x.shape[1] else x
    p = ops.poly(zeros)
    return ops.real(p) if (ops.sort(zeros, 0, False) == ops.sort(zeros.conj(), 0, False)).all() else p


def roots(p: _Polynomial) -> Array:
    """The roots, from the largest magnitude down. They are real if `p` and all of them are. Waits."""
    given = _vector(p)
    if given.ndim != 1:
        raise ValueError(f"roots: shape {given.shape} is no vector")
    given = _trimmed(given)
    at_zero = min(_leading(given[::-1] == 0), len(given) - 1)
    if len(given) - at_zero == 1:
        return ops.zeros(at_zero, float64)
    found = ops.roots(given[: len(given) - at_zero])
    if not ops.is_finite(found).all():
        raise linalg.LinAlgError("roots: a coefficient, or its ratio to the first, is not finite")
    if given.dtype.kind != "c" and not found.imag.any():
        found = found.real
    return rules.pad(found, (0, at_zero), "constant", None, None, None, None)


def polyval(p: _Polynomial, x: _Polynomial) -> Any:
    """The value of `p` at each of the points `x`. For a `poly1d`, it is `p` of that polynomial."""
    terms = p.coeffs if isinstance(p, poly1d) else views.operand(p)
    if not isinstance(x, poly1d):
        return rules.polyval(terms, x)
    composed = poly1d(0)
    for term in terms:
        composed = composed * x + term
    return composed


def polyadd(a1: _Polynomial, a2: _Polynomial) -> Any:
    """The sum of two polynomials."""
    p, q = _vector(a1), _vector(a2)
    return _like(_raised(p, len(q)) + _raised(q, len(p)), a1, a2)


def polysub(a1: _Polynomial, a2: _Polynomial) -> Any:
    """The difference of two polynomials."""
    p, q = _vector(a1), _vector(a2)
    return _like(_raised(p, len(q)) - _raised(q, len(p)), a1, a2)


def polymul(a1: _Polynomial, a2: _Polynomial) -> Any:
    """The product of two polynomials. It waits to drop their leading zeros."""
    p, q = alike("polymul", (poly1d(a1).coeffs, poly1d(a2).coeffs))
    return _like(ops.convolve(p, q, "full"), a1, a2)


def polydiv(u: _Polynomial, v: _Polynomial) -> tuple[Any, Any]:
    """The quotient and the remainder. It waits to drop the remainder's leading terms of up to 1e-8."""
    quotient, rest = rules.polydiv(_vector(u), _vector(v))
    rest = _raised(rest, 1)
    return _like(quotient, u, v), _like(rest[_leading(abs(rest[:-1]) <= 1e-8) :], u, v)


def polyder(p: _Polynomial, m: int = 1) -> Any:
    """The derivative of order `m`."""
    return _like(rules.polyder(_vector(p), int(m)), p)


def polyint(p: _Polynomial, m: int = 1, k: ArrayLike | None = None) -> Any:
    """The antiderivative of order `m`. Each integration adds the next of the constants `k`, or the only one."""
    return _like(rules.polyint(_vector(p), int(m), 0.0 if k is None else _vector(k)), p)


def polyfit(
    x: ArrayLike,
    y: ArrayLike,
    deg: int,
    rcond: float | None = None,
    full: bool = False,
    w: ArrayLike | None = None,
    cov: bool | Literal["unscaled"] = False,
) -> Any:
    """The polynomial of degree `deg` that comes closest to `y` at `x` by least squares, or one for each column of `y`. Waits.

    The weights `w` multiply the residuals. With `full` it also gives the residuals, rank and singular values of `linalg.lstsq`,
    and `rcond`; without, it warns if the rank is short. With `cov` it also gives the coefficients' covariance, scaled by the
    residual for each degree of freedom unless that is 'unscaled'.
    """
    degree, points, values = int(deg), views.operand(x), views.operand(y)
    weights = None if w is None else views.operand(w)
    p, residuals, rank, singular_values, cutoff = rules.polyfit(points, values, degree, rcond, True, weights)
    is_full_rank, freedom = rank._is_placeholder or int(checked(rank)) > degree, len(points) - degree - 1
    residuals = residuals if is_full_rank and freedom > 0 else residuals[:0]
    if full:
        return p, residuals, rank, singular_values, cutoff if rcond is None else rcond
    if not is_full_rank:
        from numpy.exceptions import RankWarning

        warnings.warn(f"polyfit: the points do not determine {degree + 1} coefficients", RankWarning, stacklevel=3)
    if not cov:
        return p
    if cov != "unscaled" and freedom <= 0:
        raise ValueError(f"polyfit: scaling the covariance takes more than {degree + 1} points")
    points = ops.cast(points, result_type(points, float64))
    powers = vander(points, degree + 1) if weights is None else vander(points, degree + 1) * weights[:, None]
    lengths = linalg.vector_norm(powers, axis=0)
    covariance = linalg.inv((powers / lengths).T @ (powers / lengths)) / ops.outer(lengths, lengths)
    return p, (covariance[..., None] if values.ndim == 2 else covariance) * (
        1 if cov == "unscaled" else residuals / freedom
    )


class poly1d:
    """A polynomial with operators, from its coefficients or, with `r`, its roots. `p[k]` is the coefficient of `x**k`.

    Making one waits to drop its leading zeros.
    """

    __hash__ = None  # type: ignore[assignment]

    def __init__(self, c_or_r: _Polynomial, r: bool = False, variable: str | None = None) -> None:
        if isinstance(c_or_r, poly1d):
            self._coeffs: Array = c_or_r._coeffs
            self._variable: str = variable or c_or_r._variable
            return
        terms = _vector(poly(c_or_r) if r else c_or_r)
        if terms.ndim != 1:
            raise ValueError(f"poly1d: shape {terms.shape} is no vector")
        self._coeffs, self._variable = _trimmed(terms), variable or "x"

    @property
    def coeffs(self) -> Array:
        """The coefficients, which can be changed in place."""
        return self._coeffs

    @coeffs.setter
    def coeffs(self, value: Array) -> None:
        # `p.coeffs += 1` assigns the same array.
        if value is not self._coeffs:
            raise AttributeError("the coefficients of a poly1d cannot be replaced")

    @property
    def variable(self) -> str:
        """The name that it is printed with."""
        return self._variable

    @property
    def order(self) -> int:
        """The degree."""
        return len(self._coeffs) - 1

    @property
    def roots(self) -> Array:
        """As `wgtensor.roots`."""
        return roots(self)

    c = coef = coefficients = coeffs
    o = order
    r = roots

    def deriv(self, m: int = 1) -> poly1d:
        """As `polyder`."""
        return poly1d(polyder(self, m))

    def integ(self, m: int = 1, k: ArrayLike = 0) -> poly1d:
        """As `polyint`."""
        return poly1d(polyint(self, m, k))

    def __call__(self, val: _Polynomial) -> Any:
        return polyval(self, val)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        return self._coeffs.__array__(dtype, copy=copy)

    def _on_host(self) -> Any:
        import numpy as np

        return np.poly1d(download(self._coeffs), variable=self._variable)

    def __repr__(self) -> str:
        return repr(self._on_host())

    def __str__(self) -> str:
        return str(self._on_host())

    def __len__(self) -> int:
        return self.order

    def __iter__(self) -> Iterator[Array]:
        return iter(self._coeffs)

    def __getitem__(self, power: int) -> Array:
        return self._coeffs[self.order - power] if 0 <= power <= self.order else ops.zeros((), self._coeffs.dtype)

    def __setitem__(self, power: int, value: ArrayLike) -> None:
        if count("poly1d", "a power", power) > self.order:
            self._coeffs = _raised(self._coeffs, power + 1)
        self._coeffs[self.order - power] = value

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, poly1d):
            return NotImplemented
        return self.order == other.order and bool((self._coeffs == other._coeffs).all())

    def __neg__(self) -> poly1d:
        return poly1d(-self._coeffs)

    def __pos__(self) -> poly1d:
        return self

    def __add__(self, other: _Polynomial) -> poly1d:
        return poly1d(polyadd(self, poly1d(other)))

    def __sub__(self, other: _Polynomial) -> poly1d:
        return poly1d(polysub(self, poly1d(other)))

    def __rsub__(self, other: _Polynomial) -> poly1d:
        return poly1d(other) - self

    def __mul__(self, other: Any) -> poly1d:
        return poly1d(self._coeffs * other if isscalar(other) else polymul(self, other))

    __radd__ = __add__
    __rmul__ = __mul__

    def __truediv__(self, other: Any) -> Any:
        return poly1d(self._coeffs / other) if isscalar(other) else polydiv(self, poly1d(other))

    def __rtruediv__(self, other: Any) -> Any:
        return poly1d(other / self._coeffs) if isscalar(other) else polydiv(poly1d(other), self)

    def __pow__(self, exponent: Any) -> poly1d:
        if not isscalar(exponent) or exponent < 0 or int(exponent) != exponent:
            raise ValueError(f"poly1d: a power is a whole number that is not negative, not {exponent}")
        power = poly1d(1)
        for digit in f"{int(exponent):b}":
            power = power * power * self if digit == "1" else power * power
        return power
