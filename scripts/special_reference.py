#!/usr/bin/env python3
"""Writes conformance/data/special/: true values of the special functions, over their whole ranges.

Run it with no arguments, or with a seed, a multiple of the number of points and names; it needs mpmath and SciPy. A row
of NAME.npy has the arguments, the value, and the size that an error is relative to where the value is smaller. mpmath
gives the values, and SciPy the conventions at zeros, infinities and poles and outside the domain.
"""

import itertools
import math
import random
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from mpmath import mp, mpf
from scipy import special

OUTPUT = Path(__file__).resolve().parent.parent / "conformance/data/special"
EDGES = [-math.inf, -3.0, -1.0, -0.5, -0.0, 0.0, 0.5, 1.0, 2.0, math.inf, math.nan]
# Past this, a parameter makes the series of the incomplete functions too long.
LARGE = 1000

Point = list[float]


class Draws(random.Random):
    """Arguments for one dtype."""

    def __init__(self, seed: str, dtype: type[np.float32 | np.float64]) -> None:
        super().__init__(seed)
        self.dtype, self.digits, self.octaves = dtype, int(np.finfo(dtype).nmant), int(np.finfo(dtype).maxexp)

    def rounded(self, x: float) -> float:
        return float(self.dtype(x))

    def sign(self) -> int:
        return self.choice([-1, 1])

    def octave(self, low: float, high: float) -> float:
        return self.rounded(2.0 ** self.uniform(low, high))

    def beside(self, x: float) -> float:
        return self.rounded(x * (1 + self.sign() * self.octave(-self.digits, -1)))

    def size(self) -> float:
        """A positive number, of an everyday size or of any. A GPU may take a subnormal f32 for zero."""
        top = self.octaves - 1e-4
        if self.dtype is np.float64 and self.random() < 0.02:
            return self.octave(-1074, -1022)
        ends = [(-3, 4), (0, 6), (4, 10), (-30, 30), (3 - top, top), (top - 3, top), (2.01 - top, 5 - top)]
        return self.octave(*self.choices(ends, [5, 5, 3, 3, 3, 1, 1])[0])

    def real(self) -> float:
        """Of either sign, and often where `exp` of it or of its square leaves the range."""
        edge = self.choice([self.octaves * math.log(2), math.sqrt(self.octaves * math.log(2) * self.randint(1, 2))])
        return self.sign() * self.choices([self.size(), edge * self.uniform(0.85, 1.08)], [5, 1])[0]

    def unit(self) -> float:
        small = min(self.size(), self.random())
        return self.choice(
            [self.random(), small, self.octave(3 - self.octaves, 0), 1 - self.octave(-self.digits, 0), self.beside(0.5)]
        )

    def among_poles(self) -> float:
        return self.choice(
            [self.real(), self.real(), self.beside(self.randint(-6, 3)), self.beside(-round(self.octave(2, 8)))]
        )

    def deviations(self) -> float:
        """From the mean of a normal distribution, up to where its tail underflows."""
        return self.sign() * self.choice([3, 6, 1.2 * math.sqrt(self.octaves)]) * self.random()


@dataclass
class Function:
    truth: Callable[..., mpf]
    draw: Callable[[Draws], Point]
    # Of finite arguments that are not zero.
    is_defined: Callable[..., bool] = lambda *_: True
    scale: Callable[..., mpf] = lambda *_: 0


def is_pole(x: mpf) -> bool:
    return bool(x <= 0 and mp.isint(x))


def are_positive(*arguments: mpf) -> bool:
    return bool(min(arguments) > 0)


def erfcx(x: mpf) -> mpf:
    return (1 - 1 / (2 * x * x)) / x / mp.sqrt(mp.pi) if x > 1e8 else mp.erfc(max(x, -1e8)) * mp.exp(x * x)


def erfc(x: mpf) -> mpf:
    return erfcx(x) * mp.exp(-x * x) if x > 0 else mp.erfc(max(x, -100))


def erfcinv(q: mpf) -> mpf:
    if q > 1e-3:
        return mp.erfinv(1 - q) if q <= 1 else -erfcinv(2 - q)
    return mp.findroot(lambda x: mp.log(mp.erfc(x) / q), mp.sqrt(-mp.log(q)))


def hurwitz(s: mpf, q: mpf) -> mpf:
    """mpmath's own has only an absolute error."""
    if q < -300:
        rest = q - mp.floor(q)
        return hurwitz(s, rest) + (-1) ** int(s) * (hurwitz(s, 1 - rest) - hurwitz(s, 1 - q))
    count = 200 + int(max(-q, 0))
    end = q + count
    tail = end / (s - 1) + 0.5
    if end > s / 2:
        tail += mp.fsum(mp.bernoulli(k) / mp.factorial(k) * mp.rf(s, k - 1) / end ** (k - 1) for k in range(2, 50, 2))
    # The sides of a pole may cancel exactly, so they are paired.
    terms = sorted((q + k for k in range(count)), key=abs)
    return sum((x**-s for x in terms), mpf(0)) + tail * end**-s


def nearest_term(s: mpf, q: mpf) -> mpf:
    return abs(q - mp.nint(q)) ** -s if q < 0 and not mp.isint(2 * q) else 0


def polygamma(x: mpf, n: mpf) -> mpf:
    return (-1) ** int(n + 1) * mp.factorial(n) * hurwitz(n + 1, x) if n else mp.digamma(x)


def riemann_zeta(s: mpf) -> mpf:
    if s > -1000:
        return mp.zeta(min(s, 1000))
    return mp.sinpi(s / 2) * mp.exp(1000)


def by_series(log_first: Callable[[], mpf], ratio: Callable[[int], mpf], is_complement: bool) -> mpf:
    """A sum of positive terms that is at most 1, or what it lacks of that."""
    for bits in (160, 1250):
        with mp.extraprec(bits):
            term, total = mp.exp(log_first()), mpf(0)
            for n in itertools.count(1):
                total, term = total + term, term * ratio(n)
                if term < mp.ldexp(total, -bits):
                    break
            if not is_complement or 1 - total > mp.ldexp(1, 80 - bits):
                return 1 - total if is_complement else total
    return mpf(0)


def by_quadrature(log_density: Callable[[mpf], mpf], end: mpf, mode: mpf, deviation: mpf) -> tuple[mpf, mpf]:
    """Both tails of a distribution that is nearly normal."""
    step = deviation / max(1, abs(end - mode) / deviation) * (1 if end > mode else -1)
    peak, bits = log_density(end), mp.prec

    def relative(steps: mpf) -> mpf:
        with mp.workprec(bits):
            return mp.exp(log_density(end + steps * step) - peak)

    if peak < -2000:
        tail = mpf(0)
    else:
        with mp.workprec(70):
            area = mp.quad(relative, [0, 4, 16, 80], method="gauss-legendre")
        tail = area * abs(step) * mp.exp(peak)
    return (1 - tail, tail) if end > mode else (tail, 1 - tail)


def gamma_tail(a: mpf, x: mpf, is_upper: bool) -> mpf:
    if a > LARGE:
        whole = mp.loggamma(a)
        return by_quadrature(lambda t: a * t - mp.exp(t) - whole, mp.log(x), mp.log(a), a**-0.5)[is_upper]
    if x > 4 * LARGE:
        return mpf(not is_upper)
    return by_series(lambda: a * mp.log(x) - x - mp.loggamma(a + 1), lambda n: x / (a + n), is_upper)


def do_poles_cancel(a: mpf, b: mpf) -> bool:
    return is_pole(min(a, b)) and is_pole(a + b) and max(a, b) > 0


def betaln(a: mpf, b: mpf) -> mpf:
    if do_poles_cancel(a, b):
        a, b = max(a, b), 1 - a - b
    return mp.re(mp.loggamma(a) + mp.loggamma(b) - mp.loggamma(a + b))


def betainc(a: mpf, b: mpf, x: mpf) -> mpf:
    if min(a, b) > LARGE:
        whole, end, deviation = betaln(a, b), mp.log(x / (1 - x)), mp.sqrt(1 / a + 1 / b)
        return by_quadrature(lambda t: a * t - (a + b) * mp.log1p(mp.exp(t)) - whole, end, mp.log(a / b), deviation)[0]
    is_swapped = x > 0.5
    if is_swapped:
        a, b, x = b, a, 1 - x
    if a <= LARGE and b * x > 4 * LARGE:
        return mpf(not is_swapped)

    def log_first() -> mpf:
        return a * mp.log(x) + b * mp.log1p(-x) - mp.log(a) - betaln(a, b)

    return by_series(log_first, lambda n: (a + b + n - 1) * x / (a + n), is_swapped)


def beta_density(a: mpf, b: mpf, x: mpf) -> mpf:
    return mp.exp((a - 1) * mp.log(x) + (b - 1) * mp.log1p(-x) - betaln(a, b))


def gamma_point(d: Draws) -> Point:
    a = d.choice([d.size(), d.size(), d.octave(5, 2 * d.digits)])
    return [
        a,
        d.choice([d.size(), a, abs(a + d.deviations() * math.sqrt(a)), abs(a + d.deviations() * math.sqrt(a + 1))]),
    ]


def beta_point(d: Draws) -> Point:
    a, b = (d.choice([d.size(), d.size(), d.octave(5, 2.2 * d.digits)]) for _ in range(2))
    p, q = (mpf(x) + d.randint(0, 1) for x in (a, b))
    near = float(p / (p + q) + d.deviations() * mp.sqrt(p * q / (p + q + 1)) / (p + q))
    return d.choices([[a, b, near if 0 < near < 1 else d.unit()], [a, b, d.unit()], [a, a, 0.5]], [12, 6, 1])[0]


def beta_pair(d: Draws) -> Point:
    a, whole = d.rounded(d.among_poles()), d.randint(-20, 4)
    return d.choice([[d.size(), d.size()], [d.size(), d.size()], [a, d.among_poles()], [a, d.beside(whole - a)]])


def divergence_pair(d: Draws) -> Point:
    x = d.size()
    return [x, d.choice([d.size(), d.beside(x), x * d.octave(-2, 2)])]


def zeta_pair(d: Draws) -> Point:
    s = d.choice([1 + d.size(), 1 + d.octave(-d.digits, 5), d.randint(2, 12), d.randint(2, 200)])
    left = [-d.size(), d.among_poles(), 0.5 - d.randint(1, 9)] if s % 1 == 0 else []
    return [s, d.choice([d.size(), d.size(), 2 ** min(d.uniform(-1, 1) * d.octaves / s, 1000), *left])]


def polygamma_pair(d: Draws) -> Point:
    n = d.choice([d.randint(0, 2), d.randint(1, 12), round(d.octave(3, 16.5))])
    in_range = n / math.e * 2 ** min(d.uniform(-1, 1) * d.octaves / (n + 1), 900)
    return [d.choice([d.size(), d.among_poles(), in_range]), n]


def functions() -> dict[str, Function]:
    def on_line(truth: Callable[[mpf], mpf], scale: Callable[[mpf], mpf] = lambda _: 0) -> Function:
        return Function(truth, lambda d: [d.real()], scale=scale)

    def on_half_line(truth: Callable[[mpf], mpf], scale: Callable[[mpf], mpf] = lambda _: 0) -> Function:
        return Function(truth, lambda d: [abs(d.real())], are_positive, scale)

    def with_poles(truth: Callable[[mpf], mpf], scale: Callable[[mpf], mpf] = lambda _: 0) -> Function:
        return Function(truth, lambda d: [d.among_poles()], lambda x: not is_pole(x), scale)

    def amplitude(x: mpf) -> mpf:
        return abs(x) ** -0.5 if abs(x) > 0.5 else 0

    def has_beta(a: mpf, b: mpf) -> bool:
        return do_poles_cancel(a, b) or not (is_pole(a) or is_pole(b) or is_pole(a + b))

    def beta(a: mpf, b: mpf) -> mpf:
        if do_poles_cancel(a, b):
            return (-1) ** int(max(a, b)) * mp.exp(betaln(a, b))
        return math.prod(gammasgn(x) for x in (a, b, a + b)) * mp.exp(betaln(a, b))

    def gammasgn(x: mpf) -> mpf:
        return mp.sign(mp.sinpi(x)) if x < 0 else 1

    def log_ndtr(x: mpf) -> mpf:
        return mp.log(erfc(-x / mp.sqrt(2)) / 2) if x < 0 else mp.log1p(-erfc(x / mp.sqrt(2)) / 2)

    def has_zeta(s: mpf, q: mpf) -> bool:
        return bool(s > 1 and not is_pole(q) and (q > 0 or mp.isint(s)))

    def has_polygamma(x: mpf, n: mpf) -> bool:
        return bool(n >= 0 and mp.isint(n) and not is_pole(x))

    return {
        "erfc": on_line(erfc),
        "erfcx": on_line(erfcx),
        "ndtr": on_line(lambda x: erfc(-x / mp.sqrt(2)) / 2),
        "log_ndtr": on_line(log_ndtr),
        "erfinv": Function(mp.erfinv, lambda d: [d.sign() * d.unit()], lambda x: abs(x) < 1),
        "erfcinv": Function(erfcinv, lambda d: [2 * d.unit()], lambda x: 0 < x < 2),
        "ndtri": Function(lambda p: -mp.sqrt(2) * erfcinv(2 * p), lambda d: [d.unit()], lambda x: 0 < x < 1),
        "gamma": with_poles(mp.gamma),
        "gammaln": with_poles(lambda x: mp.re(mp.loggamma(x)), lambda x: int(x < -2)),
        "gammasgn": with_poles(gammasgn),
        "digamma": with_poles(mp.digamma, lambda _: 1),
        "trigamma": with_poles(lambda x: hurwitz(mpf(2), x)),
        "polygamma": Function(
            polygamma, polygamma_pair, has_polygamma, lambda x, n: mp.factorial(n) * nearest_term(n + 1, x) if n else 1
        ),
        "zeta": Function(hurwitz, zeta_pair, has_zeta, nearest_term),
        "riemann_zeta": Function(riemann_zeta, lambda d: [d.among_poles()], lambda s: s != 1),
        "beta": Function(beta, beta_pair, has_beta),
        "betaln": Function(betaln, beta_pair, has_beta, lambda *_: 1),
        "gammainc": Function(lambda a, x: gamma_tail(a, x, False), gamma_point, are_positive),
        "gammaincc": Function(lambda a, x: gamma_tail(a, x, True), gamma_point, are_positive),
        "betainc": Function(betainc, beta_point, lambda a, b, x: are_positive(a, b, x, 1 - x)),
        "gamma_density": Function(
            lambda a, x: mp.exp((a - 1) * mp.log(x) - x - mp.loggamma(a)), gamma_point, are_positive
        ),
        "beta_density": Function(beta_density, beta_point, lambda a, b, x: are_positive(a, b, x, 1 - x)),
        "logit": Function(lambda p: mp.log(p / (1 - p)), lambda d: [d.unit()], lambda x: 0 < x < 1),
        "log_expit": on_line(lambda x: min(x, 0) - mp.log1p(mp.exp(-abs(x)))),
        "exprel": on_line(lambda x: mp.expm1(x) / x),
        "xlogy": Function(lambda x, y: x * mp.log(y), lambda d: [d.real(), d.size()], lambda _, y: y > 0),
        "xlog1py": Function(
            lambda x, y: x * mp.log1p(y), lambda d: [d.real(), d.choice([d.size(), -d.unit()])], lambda _, y: y > -1
        ),
        "entr": Function(lambda x: -x * mp.log(x), lambda d: [d.choice([d.size(), d.unit()])], are_positive),
        "rel_entr": Function(lambda x, y: x * mp.log(x / y), divergence_pair, are_positive),
        "kl_div": Function(lambda x, y: x * mp.log(x / y) - x + y, divergence_pair, are_positive),
        "i0": on_line(lambda x: mp.besseli(0, abs(x))),
        "i1": on_line(lambda x: mp.sign(x) * mp.besseli(1, abs(x))),
        "i0e": on_line(lambda x: mp.besseli(0, abs(x)) * mp.exp(-abs(x))),
        "i1e": on_line(lambda x: mp.sign(x) * mp.besseli(1, abs(x)) * mp.exp(-abs(x))),
        "j0": on_line(lambda x: mp.besselj(0, x), amplitude),
        "j1": on_line(lambda x: mp.besselj(1, x), amplitude),
        "y0": on_half_line(lambda x: mp.bessely(0, x), amplitude),
        "y1": on_half_line(lambda x: mp.bessely(1, x), amplitude),
        "k0": on_half_line(lambda x: mp.besselk(0, x)),
        "k1": on_half_line(lambda x: mp.besselk(1, x)),
        "exp1": on_half_line(mp.e1),
        "expi": on_line(mp.ei, lambda x: int(0.25 < x < 0.5)),
    }


def convention(name: str, point: Point) -> float | None:
    """SciPy's value, but that a NaN always gives a NaN and a pole of beta is positive. Nothing where SciPy has none."""
    if any(map(math.isnan, point)):
        return math.nan
    if name in ("polygamma", "trigamma"):
        x, n = [*point, 1][:2]
        return float(special.polygamma(n, x)) if n <= 170 else None
    if name.endswith("density") or (name == "zeta" and point[0] == math.inf):
        return None
    value = float(getattr(special, name.removeprefix("riemann_"))(*point))
    return math.inf if name == "beta" and math.isinf(value) and any(map(is_pole, point)) else value


def row(name: str, function: Function, point: Point) -> Point | None:
    is_order = [name == "polygamma" and at == 1 for at in range(len(point))]
    if all(math.isfinite(x) and (x != 0 or may_be_zero) for x, may_be_zero in zip(point, is_order, strict=True)):
        # Sums of the arguments are exact, and their products leave digits after the point.
        exponents = [math.frexp(x)[1] for x in point] + [0]
        with mp.workprec(180 + max(exponents) - (min(exponents) if "beta" in name else 0)):
            exact = list(map(mpf, point))
            if function.is_defined(*exact):
                return [*point, float(function.truth(*exact)), float(function.scale(*exact))]
    value = convention(name, point)
    return None if value is None else [*point, value, 0]


def table(name: str, function: Function, seed: str, multiple: float) -> list[Point]:
    arity = len(function.draw(Draws(seed, np.float32)))
    edges = EDGES if arity < 3 else [-1.0, 0.0, 0.5, 1.0, math.inf, math.nan]
    points = [list(point) for point in itertools.product(edges, repeat=arity)]
    for dtype in (np.float32, np.float64):
        draws = Draws(seed + name, dtype)
        points += [[draws.rounded(x) for x in function.draw(draws)] for _ in range(int(multiple * arity * 100))]
    return [found for point in points if (found := row(name, function, point)) is not None]


def main(seed: str = "0", multiple: str = "1", *names: str) -> None:
    OUTPUT.mkdir(parents=True, exist_ok=True)
    with np.errstate(all="ignore"):
        for name, function in functions().items():
            if name in names or not names:
                np.save(OUTPUT / name, np.array(table(name, function, seed, float(multiple)), "<f8"))


if __name__ == "__main__":
    main(*sys.argv[1:])
