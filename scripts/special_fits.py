#!/usr/bin/env python3
"""Writes shaders/modules/special/fits/: the constants and polynomials of the special functions, in F32 and F80.

Run it with no arguments; it needs mpmath. A fit is a function of `u` from 0 to 1. Each piece of it is a Chebyshev series,
cut where the precision is reached, and written in powers of a variable from -1 to 1.
"""

import struct
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from f64_constants import array, f80, words
from mpmath import mp, mpf

OUTPUT = Path(__file__).resolve().parent.parent / "shaders/modules/special/fits"
HEADER = "// Written by scripts/special_fits.py: change that, not this."
BITS = {"F32": 25, "F80": 56}
NODES = 48

Function = Callable[[mpf], mpf]


@dataclass
class Fit:
    """`T_<name>_fit(u)`, or with several `functions`, `T_<name>_fit(u, piece)`."""

    name: str
    meaning: str
    functions: list[Function]
    # The pieces of one function, in F32 and in F80: from 1/2 to 1, from 1/4 to 1/2, and so on.
    octaves: tuple[int, int] = (1, 1)
    # Whether the last of those goes all the way down.
    reaches_zero: bool = True
    # Whether the error is of the largest value, since the function has zeros.
    is_absolute: bool = False
    types: tuple[str, ...] = ("F32", "F80")


def expanded(u: mpf) -> mpf:
    """The inverse of `T_compressed`."""
    return 4 / u - 4


def erfcx(x: mpf) -> mpf:
    return mp.erfc(x) * mp.exp(x * x)


def erfinv_factor(u: mpf) -> mpf:
    root = 32 * u
    deficit = mp.exp(4 - root**2)
    y = mp.sqrt(1 - deficit)
    target = mp.log(deficit / (1 + y))
    return mp.findroot(lambda x: mp.log(mp.erfc(x)) - target, mp.sqrt(root**2 - 4)) / y / root


def modulus(order: int) -> Function:
    return lambda u: mp.pi * mp.hypot(mp.besselj(order, 4 / u), mp.bessely(order, 4 / u)) / mp.sqrt(u)


def phase(order: int) -> Function:
    def of(u: mpf) -> mpf:
        return mp.arg(mp.mpc(mp.besselj(order, 4 / u), mp.bessely(order, 4 / u)) * mp.expj(-4 / u)) / mp.pi

    return of


def bessel_fits(n: int) -> list[Fit]:
    def at(scale: int, function: Function) -> Function:
        return lambda u: function(scale * mp.sqrt(u))

    def scaled_i(u: mpf) -> mpf:
        x = expanded(u)
        return mp.besseli(n, x) * mp.exp(-x) / mp.sqrt(u) / (x * u) ** n

    near_j = at(4, lambda x: mp.besselj(n, x) / x**n)
    near_y = at(4, lambda x: (mp.bessely(n, x) - 2 / mp.pi * mp.log(x) * mp.besselj(n, x)) * x**n)
    near_k = at(2, lambda x: (mp.besselk(n, x) + (-1) ** n * mp.log(x) * mp.besseli(n, x)) * x**n)

    def far_k(u: mpf) -> mpf:
        return mp.besselk(n, 2 / u) * mp.exp(2 / u) / mp.sqrt(u)

    either = "at u = x^2 / 16, or at u = 4 / x"
    return [
        Fit(f"j{n}", f"J{n}(x) / x^{n} {either} pi times its modulus over sqrt(u)", [near_j, modulus(n)], is_absolute=True),
        Fit(f"y{n}", f"x^{n} (Y{n} - 2 log(x) J{n} / pi) {either} its phase less x, over pi", [near_y, phase(n)], is_absolute=True),
        Fit(f"i{n}e", f"I{n}(x) e^-x / sqrt(u) / (x u)^{n} at u = 4 / (x + 4)", [scaled_i], octaves=(2, 4)),
        Fit(f"i{n}", f"I{n}(x) / x^{n} at u = x^2 / 4", [at(2, lambda x: mp.besseli(n, x) / x**n)]),
        Fit(f"k{n}", f"K{n}(x) less its logarithm, times x^{n}, at u = x^2 / 4, or K{n} e^x / sqrt(u) at u = 2 / x", [near_k, far_k], is_absolute=True),
    ]  # fmt: skip


def gamma_fits() -> list[Fit]:
    def near_zeros(u: mpf) -> mpf:
        return mp.loggamma(1 + 2 * u) / (2 * u) / (2 * u - 1)

    def past_stirling(u: mpf) -> mpf:
        return mp.loggamma(3 / u) - (3 / u - 0.5) * (mp.log(3 / u) - 1)

    def cotangent(u: mpf) -> mpf:
        angle = mp.pi * mp.sqrt(u) / 2
        return angle * mp.cot(angle)

    def digamma(u: mpf) -> mpf:
        return mp.digamma(expanded(u) + 1) - mp.log(4 / u)

    return [
        Fit("gamma", "(gamma(2 + r) - 1) / r at u = r + 1/2", [lambda u: (mp.gamma(u + 1.5) - 1) / (u - 0.5)], is_absolute=True),
        Fit("gammaln", "gammaln(1 + t) / t / (t - 1) at u = t / 2, or gammaln(x) - (x - 1/2) (log(x) - 1) at u = 3 / x", [near_zeros, past_stirling]),
        Fit("cotangent", "pi r cot(pi r) at u = 4 r^2", [cotangent], is_absolute=True),
        Fit("digamma", "digamma(x + 1) - log(x + 4) at u = 4 / (x + 4)", [digamma], octaves=(1, 2), is_absolute=True),
        Fit("trigamma", "trigamma(x + 1) / u at u = 4 / (x + 4)", [lambda u: mp.psi(1, expanded(u) + 1) / u], octaves=(2, 2)),
    ]  # fmt: skip


def stirling(a: mpf) -> mpf:
    return mp.exp(a * mp.log(max(a, 4)) - a - mp.loggamma(a + 1))


def modules() -> dict[str, list[Fit]]:
    def atanh_excess(u: mpf) -> mpf:
        z = mp.sqrt(u) / 2
        return 2 * (mp.atanh(z) - z) / z**3

    def far_expi(sign: int) -> Function:
        return lambda u: sign * mp.ei(2 * sign / u) * mp.exp(-2 * sign / u) / u

    return {
        "ratios": [Fit("atanh_excess", "2 (atanh(z) - z) / z^3 at u = 4 z^2", [atanh_excess], types=("F32",))],
        "erf": [
            Fit("erfcx", "erfcx(x) / u at u = 4 / (x + 4)", [lambda u: erfcx(expanded(u)) / u]),
            Fit("erfinv", "erfinv(y) / y / r at u = r / 32, where r^2 = 4 - log(1 - y^2)", [erfinv_factor], (4, 4), False),
        ],
        "half_turns": [Fit("sinc", "sin(pi r) / (pi r) at u = 4 r^2", [lambda u: mp.sincpi(mp.sqrt(u) / 2)])],
        "gamma": gamma_fits(),
        "poisson": [
            Fit(
                "stirling",
                "4^a e^-a / gamma(a + 1) at u = a / 4, or a^a e^-a / gamma(a + 1) / sqrt(u) at u = 4 / a",
                [lambda u: stirling(4 * u), lambda u: stirling(4 / u) / mp.sqrt(u)],
            )
        ],
        "tails": [Fit("exprel", "(e^u - 1) / u", [lambda u: mp.expm1(u) / u])],
        "bessel": bessel_fits(0) + bessel_fits(1),
        "exponential_integrals": [
            Fit("expi_near", "Ei(x) - log |x| at u = x / 4 + 1/2", [lambda u: mp.ei(4 * u - 2) - mp.log(abs(4 * u - 2))], is_absolute=True),
            Fit("exp1", "E1(x) e^x / u at u = 2 / x", [far_expi(-1)], octaves=(1, 3)),
            Fit("expi", "Ei(x) e^-x / u at u = 2 / x", [far_expi(1)], octaves=(5, 6)),
        ],
    }  # fmt: skip


@cache
def chebyshev(function: Function, start: float, end: float) -> tuple[list[mpf], list[mpf]]:
    """The series of a function, and its magnitudes at the nodes."""
    angles = [(node + mpf(0.5)) / NODES for node in range(NODES)]
    values = [function(start + (end - start) * (mp.cospi(angle) + 1) / 2) for angle in angles]
    sums = [mp.fdot(values, [mp.cospi(degree * angle) for angle in angles]) for degree in range(NODES)]
    return [total * (2 if degree else 1) / NODES for degree, total in enumerate(sums)], [abs(y) for y in values]


def in_powers(series: list[mpf]) -> list[mpf]:
    """The highest first."""
    powers, basis, previous = [mpf(0)] * len(series), [1], [0, 1]
    for coefficient in series:
        for power, multiple in enumerate(basis):
            powers[power] += coefficient * multiple
        basis, previous = [2 * a - b for a, b in zip([0, *basis], [*previous, 0, 0], strict=False)], basis
    return powers[::-1]


def polynomials(fit: Fit, of_type: str) -> list[list[mpf]]:
    """One for each piece, all of one length."""
    octaves = fit.octaves[of_type == "F80"]
    ends = [(0.5 ** (octave + 1), 0.5**octave) for octave in range(octaves)]
    if fit.reaches_zero:
        ends[-1] = (0, ends[-1][1])
    pieces = [chebyshev(function, start, end) for function in fit.functions for start, end in ends]

    def suffices(count: int) -> bool:
        size = max if fit.is_absolute else min
        return all(sum(map(abs, series[count:])) * 2 ** BITS[of_type] < size(sizes) for series, sizes in pieces)

    count = next(count for count in range(2, NODES - 8) if suffices(count))
    return [in_powers(series[:count]) for series, _ in pieces]


def single(value: mpf) -> str:
    """The shortest literal that gives the nearest f32."""

    def rounded(number: float) -> float:
        return float(struct.unpack("f", struct.pack("f", number))[0])

    nearest = rounded(float(value))
    texts = (f"{nearest:.{digits}e}" for digits in range(9))
    return next(text for text in texts if rounded(float(text)) == nearest) + "f"


def chosen(terms: list[str]) -> str:
    """The term of the piece."""
    text = terms[0]
    for piece, term in enumerate(terms[1:], 1):
        text = f"select({text}, {term}, piece == {piece}u)"
    return text


def function(fit: Fit, of_type: str) -> list[str]:
    pieces, last = polynomials(fit, of_type), fit.octaves[of_type == "F80"] - 1
    parameters = f"u: {of_type}" + (", piece: u32" if len(fit.functions) > 1 else "")
    start = [f"// {fit.meaning}.", f"fn {of_type}_{fit.name}_fit({parameters}) -> {of_type} {{"]
    is_octave = f"piece < {last}u" if fit.reaches_zero else "true"
    if of_type == "F32":
        variable = ["    let t = F32_mul_add(u, 2.0, -1.0);"]
        if last:
            variable = [
                f"    let piece = u32(clamp(-1 - F32_exponent(u), 0, {last}));",
                f"    let t = F32_mul_add(u, F32_power_of_two(i32(piece) + 1 + i32({is_octave})), select(-1.0, -3.0, {is_octave}));",
            ]
        first, *rest = [chosen([single(term) for term in terms]) for terms in zip(*pieces, strict=True)]
        steps = [f"    sum = F32_mul_add(sum, t, {term});" for term in rest]
        return ["", *start, *variable, f"    var sum = {first};", *steps, "    return sum;", "}"]

    # No partial sum passes the sum of the magnitudes, which has to be below 2.
    scale, count = max(mp.frexp(sum(map(abs, terms)))[1] for terms in pieces) - 1, len(pieces[0])
    names = [f"Q62_{fit.name.upper()}_FIT_{piece}" for piece in range(len(pieces))]
    lines = []
    for name, terms in zip(names, pieces, strict=True):
        lines += ["", *array(name, "Q62", [f"Q62({words(int(mp.nint(mp.ldexp(t, 62 - scale))))})" for t in terms], 3)]
    variable = ["    let within = Q64_saturating_from_F80(u);"]
    if last:
        variable = [
            f"    let piece = u32(clamp(-1 - u.exponent, 0, {last}));",
            f"    let within = U64_shl(Q64_saturating_from_F80(u), piece + u32({is_octave}));",
        ]
    term = chosen([f"terms_{piece}[at]" for piece in range(len(pieces))])
    return [
        *lines,
        "",
        *start,
        *variable,
        *(f"    var terms_{piece} = {name};" for piece, name in enumerate(names)),
        "    var sum = Q62();",
        f"    for (var at = 0u; at < {count}u; at++) {{ // trips: {count}",
        f"        sum = Q62_fit_step(sum, within, {term});",
        "    }",
        f"    return F80_of_fit(sum, {scale});",
        "}",
    ]


def constants() -> list[str]:
    both = {"HALF": mpf(0.5), "TWO": mpf(2), "FOUR": mpf(4)}
    in_library = {"ZERO": 0, "ONE": 1, "THREE": 3, "SQRT_HALF": mp.sqrt(0.5), "TWO_OVER_PI": 2 / mp.pi}
    singles = [f"const F32_{name} = {single(value)};" for name, value in (in_library | both).items()]
    return ["", *singles, "", *(f80(name, value) for name, value in both.items())]


def zeta_constants() -> list[str]:
    mantissas = [f"U64({words(int(mp.nint(mp.zeta(even) * 2**63)))})" for even in range(2, 26, 2)]
    table = array("F80_EVEN_ZETA_MANTISSAS", "U64", mantissas, 3)
    return ["", f80("LOG_TWO_PI", mp.log(2 * mp.pi)), "", "// zeta(2), zeta(4) and so on.", *table]


def main() -> None:
    mp.prec = 160
    files = {"constants": constants(), "zeta": zeta_constants()}
    for name, fits in modules().items():
        functions = [line for fit in fits for of_type in fit.types for line in function(fit, of_type)]
        files[name] = ["", "#import special/arithmetic", *functions]
    OUTPUT.mkdir(exist_ok=True)
    for name, lines in files.items():
        (OUTPUT / f"{name}.wgsl").write_text("\n".join([HEADER, *lines]) + "\n")


if __name__ == "__main__":
    main()
