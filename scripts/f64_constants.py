#!/usr/bin/env python3
"""Writes shaders/math/f64/constants.wgsl: the constants and polynomials of the F64 and C128 ops.

Run it with no arguments; it needs mpmath. The polynomials interpolate at Chebyshev nodes, which comes within a bit or
two of the best possible.
"""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from mpmath import mp, mpf

OUTPUT = Path(__file__).resolve().parent.parent / "shaders/math/f64/constants.wgsl"
ERFCX_SCALE = 2
EXP_REST = 0.3467
EXP_TERMS = 10
TWO_OVER_PI_WORDS = 39
TWO_OVER_PI_ZERO_WORDS = 3


@dataclass
class Series:
    """A polynomial with `count` terms that stands for `function` from `start` to `end`."""

    name: str
    meaning: str
    function: Callable[[mpf], mpf]
    start: float
    end: float
    count: int


def exp_slope(shifted: mpf) -> mpf:
    rest = shifted - 0.5
    return mp.expm1(rest) / rest if rest else mpf(1)


def over_root(function: Callable[[mpf], mpf]) -> Callable[[mpf], mpf]:
    """An odd function over its argument, as a function of the argument's square."""
    return lambda square: function(mp.sqrt(square)) / mp.sqrt(square)


def erfcx_slope(mapped: mpf) -> mpf:
    x = 3 * mapped / (1 - mapped)
    return (1 - mp.exp(x * x) * mp.erfc(x)) / mapped / 2**ERFCX_SCALE


SERIES = [
    Series("EXP", "(e^r - 1) / r at r + 1/2", exp_slope, 0.153, 0.847, 12),
    Series("ATANH", "(atanh(s) - s) / s^3 at s^2", lambda z: (over_root(mp.atanh)(z) - 1) / z, 0, 0.0295, 9),
    Series("SINE", "sin(q pi / 2) / q at q^2", over_root(lambda q: mp.sinpi(q / 2)), 0, 1, 9),
    Series("ATAN", "atan(t) / t at t^2", over_root(mp.atan), 0, 0.25, 14),
    Series("ERFCX", f"(1 - e^(x^2) erfc(x)) / t / 2^{ERFCX_SCALE} at t = x / (x + 3)", erfcx_slope, 0, 0.91, 24),
]


def words(value: int) -> str:
    """The low and high word of a 64-bit integer, in two's complement."""
    return f"0x{value % 2**32:08x}u, 0x{(value >> 32) % 2**32:08x}u"


def f80(name: str, value: mpf) -> str:
    fraction, exponent = mp.frexp(value)
    return f"const F80_{name} = F80(U64({words(int(mp.nint(fraction * 2**64)))}), {exponent - 1}, false, false);"


def array(name: str, element: str, items: list[str], per_line: int) -> list[str]:
    rows = [f"    {', '.join(items[at : at + per_line])}," for at in range(0, len(items), per_line)]
    return [f"const {name} = array<{element}, {len(items)}>(", *rows, ");"]


def table(series: Series) -> list[str]:
    coefficients = mp.chebyfit(series.function, [series.start, series.end], series.count)
    terms = [int(mp.nint(coefficient * 2**62)) for coefficient in coefficients]
    points = mp.linspace(series.start, series.end, 200)[1:]
    if max(abs(mp.polyval(terms[:used], x)) for x in points for used in range(1, series.count + 1)) >= 2**63:
        raise OverflowError(f"a partial sum of {series.name} does not fit Q62")
    error = max(abs(mp.polyval(terms, x) / 2**62 / series.function(x) - 1) for x in points)
    comment = f"// {series.meaning}, highest power first. Relative error 2^{float(mp.log(error, 2)):.1f}."
    return ["", comment, *array(f"Q62_{series.name}_TERMS", "Q62", [f"Q62({words(term)})" for term in terms], 3)]


def scalars() -> list[str]:
    ln2_head = mp.floor(mp.ln2 * 2**32) / 2**32
    gelu_linear = 2 * mp.sqrt(2 / mp.pi)
    values = {
        "ONE": mpf(1),
        "THREE": mpf(3),
        "SIXTH": 1 / mpf(6),
        "SQRT_HALF": mp.sqrt(0.5),
        "LN2": mp.ln2,
        "LN2_HEAD": ln2_head,
        "LN2_TAIL": mp.ln2 - ln2_head,
        "LOG2E": 1 / mp.ln2,
        "LOG10E": 1 / mp.ln10,
        "QUARTER_PI": mp.pi / 4,
        "TWO_OVER_PI": 2 / mp.pi,
        "GELU_LINEAR": gelu_linear,
        "GELU_CUBIC": gelu_linear * mpf("0.044715"),
    }
    ln2_digits = int(mp.ln2 * 2**80)
    return [
        *(f80(name, value) for name, value in values.items()),
        "",
        "// ln(2) to 64 bits, and the next 16.",
        f"const Q64_LN2 = Q64({words(ln2_digits >> 16)});",
        f"const Q64_LN2_NEXT_DIGIT = 0x{ln2_digits % 2**16:04x}u;",
        "// Turns a value with 18 bits of fraction into multiples of ln(2) with 16.",
        f"const F80_COARSE_STEPS = {float(1 / mp.ln2 / 4):.9f}f;",
        f"const Q62_ERFCX_SCALE = {ERFCX_SCALE};",
    ]


def for_hardware() -> list[str]:
    """What exp needs where it runs on the adapter's own f64."""

    def curve(x: mpf) -> mpf:
        return (mp.expm1(x) - x) / x**2

    ln2_head = mp.floor(mp.ln2 * 2**32) / 2**32
    values = {"LOG2E": 1 / mp.ln2, "LN2_HEAD": ln2_head, "LN2_TAIL": mp.ln2 - ln2_head}
    terms = [float(term) for term in mp.chebyfit(curve, [-EXP_REST, EXP_REST], EXP_TERMS)]
    points = mp.linspace(-EXP_REST, EXP_REST, 200)
    error = max(abs(mp.polyval(terms, x) - curve(x)) * x**2 / mp.exp(x) for x in points)
    return [
        "",
        "#if $HardwareF64",
        *(f"const F64_{name} = {float(value)!r}lf;" for name, value in values.items()),
        "",
        f"// exp(x) = 1 + x + x^2 P(x), for |x| up to {EXP_REST}. Relative error 2^{float(mp.log(error, 2)):.1f}.",
        "fn F64_exp_polynomial(x: f64) -> f64 {",
        f"    var sum = {terms[0]!r}lf;",
        *(f"    sum = F64_barrier(sum * x) + {term!r}lf;" for term in terms[1:]),
        "    return F64_barrier(sum);",
        "}",
        "#end",
    ]


def two_over_pi() -> list[str]:
    bits = 32 * (TWO_OVER_PI_WORDS - TWO_OVER_PI_ZERO_WORDS)
    with mp.workprec(bits + 64):
        digits = int(2 / mp.pi * 2**bits)
    items = [f"0x{(digits >> 32 * place) % 2**32:08x}u" for place in reversed(range(TWO_OVER_PI_WORDS))]
    comment = f"// The fraction of 2 / pi, after {TWO_OVER_PI_ZERO_WORDS} words of zeros."
    return ["", comment, *array("F80_TWO_OVER_PI_WORDS", "u32", items, 8)]


def main() -> None:
    mp.prec = 256
    lines = ["// Written by scripts/f64_constants.py: change that, not this.", "", *scalars(), *two_over_pi()]
    for series in SERIES:
        lines += table(series)
    OUTPUT.write_text("\n".join(lines + for_hardware()) + "\n")


if __name__ == "__main__":
    main()
