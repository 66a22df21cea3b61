#!/usr/bin/env python3
"""Writes shaders/kernels/random/stirling.wgsl: what Stirling's formula leaves of a log factorial.

Run it with no arguments; it needs mpmath.
"""

from pathlib import Path

from mpmath import mp, mpf

OUTPUT = Path(__file__).resolve().parent.parent / "shaders/kernels/random/stirling.wgsl"
# From y = 16 on, the first term that is left out is below 2^-59.
TERMS = 6
LISTED = 15


def error(y: int) -> mpf:
    return mp.loggamma(y) - ((y - mpf(0.5)) * mp.log(y) - y + mp.log(2 * mp.pi) / 2)


def table(name: str, length_name: str, values: list[mpf]) -> list[str]:
    words = [divmod(int(mp.nint(value * 2**62)) % 2**64, 2**32) for value in values]
    items = [f"Q62(0x{low:08x}u, 0x{high:08x}u)," for high, low in words]
    rows = ["    " + " ".join(items[at : at + 3]) for at in range(0, len(items), 3)]
    return [f"const {length_name} = {len(items)}u;", f"const {name} = array<Q62, {len(items)}>(", *rows, ");"]


def main() -> None:
    mp.prec = 256
    terms = [mp.bernoulli(2 * k) / (2 * k * (2 * k - 1)) for k in range(TERMS, 0, -1)]
    lines = [
        "// Written by scripts/stirling_constants.py: change that, not this.",
        "",
        "// y times what Stirling's formula leaves of ln((y - 1)!), as a series in 1 / y^2, highest power first.",
        *table("STIRLING_TERMS", "STIRLING_TERM_COUNT", terms),
        "",
        "// The same for y from 1 on, where the series is too rough.",
        *table("STIRLING_TABLE", "STIRLING_TABLE_LEN", [y * error(y) for y in range(1, LISTED + 1)]),
    ]
    OUTPUT.write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
