#!/usr/bin/env python3
"""Fits the polynomials of the f32 math library and writes shaders/math/f32/polynomials.wgsl."""

import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import mpmath as mp
import numpy as np
from numpy.typing import NDArray

OUTPUT = Path(__file__).resolve().parent.parent / "shaders/math/f32/polynomials.wgsl"
HEADER = "// Written by scripts/f32_polynomials.py. An error is that of the fit in its use, in units of 2^-24.\n"
SAMPLES = 400
ROUNDS = 300

Function = Callable[[mp.mpf], mp.mpf]
Vector = NDArray[np.float64]


@dataclass(frozen=True)
class Fit:
    """A polynomial in x that is near `target` from `low` to `high`, where an error counts `weight` times."""

    name: str
    meaning: str
    terms: int
    low: float
    high: float
    target: Function
    weight: Function


def odd(name: str, function: Function, terms: int, limit: float) -> Fit:
    """The fit for an odd function that starts as the identity."""
    return Fit(
        name,
        f"{name}(t) = t + t^3 P(t^2)",
        terms,
        0,
        limit**2,
        lambda x: (function(mp.sqrt(x)) / mp.sqrt(x) - 1) / x,
        lambda x: x * mp.sqrt(x) / function(mp.sqrt(x)),
    )


FITS = [
    Fit("exp", "exp(x) = 1 + x + x^2 P(x)", 5, -0.347, 0.347, lambda x: (mp.expm1(x) - x) / x**2, lambda x: x**2),
    Fit("exp2", "2^x = 1 + x P(x)", 5, -0.5, 0.5, lambda x: (2**x - 1) / x, lambda x: abs(x) / 2**x),
    Fit("log", "log(1 + x) = x + x^2 P(x)", 9, -0.293, 0.415, lambda x: (mp.log1p(x) - x) / x**2, abs),
    Fit(
        "atanh",
        "atanh(t) = t + t^3 / 3 + t^5 P(t^2)",
        3,
        0,
        0.172**2,
        lambda x: (mp.atanh(mp.sqrt(x)) / mp.sqrt(x) - 1 - x / 3) / x**2,
        lambda x: x**2,
    ),
    odd("sin", mp.sin, 3, 0.786),
    Fit("cos", "cos(t) = 1 + t^2 P(t^2)", 4, 0, 0.786**2, lambda x: (mp.cos(mp.sqrt(x)) - 1) / x, abs),
    odd("tan", mp.tan, 7, 0.786),
    odd("asin", mp.asin, 5, 0.5),
    odd("atan", mp.atan, 9, 1),
    odd("sinh", mp.sinh, 4, 1),
    odd("tanh", mp.tanh, 5, 0.625),
    Fit("erf", "erf(t) = t + t P(t^2)", 7, 0, 1, lambda x: mp.erf(mp.sqrt(x)) / mp.sqrt(x) - 1, lambda x: 1),
    Fit(
        "normal_tail",
        "erfc(x / sqrt(2)) / 2 = 2^(x P(x) - 1)",
        8,
        0,
        6,
        lambda x: mp.log(2 * mp.ncdf(-x), 2) / x,
        lambda x: x * max(x, 1) * mp.ncdf(-x),
    ),
]


def minimax(basis: Vector, values: Vector) -> Vector:
    """Lawson's method: least squares, with the emphasis moved again and again to where the error is largest."""
    emphasis = np.ones(len(values))
    for _ in range(ROUNDS):
        root = np.sqrt(emphasis)
        solution = np.linalg.lstsq(basis * root[:, None], values * root, rcond=None)[0]
        emphasis *= np.abs(basis @ solution - values)
        emphasis = emphasis / emphasis.max() + 1e-12
    return np.asarray(solution, np.float64)


def solve(fit: Fit) -> tuple[list[np.float32], float]:
    """The coefficients, lowest first, and their error. Each is rounded before the higher ones are fitted."""
    nodes = fit.low + (fit.high - fit.low) * (1 - np.cos(np.pi * (np.arange(SAMPLES) + 0.5) / SAMPLES)) / 2
    weights = np.array([float(fit.weight(mp.mpf(x))) for x in nodes])
    rest = np.array([float(fit.target(mp.mpf(x))) for x in nodes]) * weights
    basis = np.vander(nodes, fit.terms, increasing=True) * weights[:, None]
    coefficients = []
    for term in range(fit.terms):
        coefficients.append(np.float32(minimax(basis[:, term:], rest)[0]))
        rest -= basis[:, term] * float(coefficients[-1])
    return coefficients, float(np.abs(rest).max()) * 2**24


def wgsl(fit: Fit) -> str:
    """The fit as a function that evaluates it by Horner's rule."""
    coefficients, error = solve(fit)
    highest, *others = (str(coefficient) for coefficient in reversed(coefficients))
    return textwrap.dedent(f"""
        // {fit.meaning}, for P's argument from {fit.low:.3g} to {fit.high:.3g}. Error {error:.2g}.
        fn F32_{fit.name}_polynomial(x: F32) -> F32 {{
            var sum: F32 = {highest};
        #for K in {", ".join(others)}
            sum = F32_mul(sum, x) + $K;
        #end
            return F32_barrier(sum);
        }}
        """)


if __name__ == "__main__":
    mp.mp.dps = 60
    OUTPUT.write_text(HEADER + "".join(wgsl(fit) for fit in FITS))
