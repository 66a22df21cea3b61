"""Repeats the rows of `cargo bench` in NumPy, and in PyTorch if that is installed, and prints all times side by side.

Usage: python3 benches/compare.py OUTPUT_OF_CARGO_BENCH
"""

import functools
import importlib.util
import re
import sys
from collections.abc import Iterator
from pathlib import Path

import in_numpy

# The tables whose rows start with a name, a size and milliseconds.
TABLES = ("Work | Side", "Convolution | Images", "Part of a model | Size")
KINDS = {"f": "float", "bf": "bfloat", "i": "int", "u": "uint", "c": "complex"}


def rows(report: str) -> Iterator[tuple[str, int, float]]:
    for table in report.split("\n\n"):
        if table.removeprefix("| ").startswith(TABLES):
            for line in table.splitlines()[2:]:
                name, size, milliseconds = (cell.strip() for cell in line.split("|")[1:4])
                yield name, int(size), float(milliseconds)


def work_and_dtype(row: str) -> tuple[str, str]:
    """Splits a name such as `matmul, f64 in software`."""
    row = row.removesuffix(" in software")
    if found := re.search(r", (bf|[fiuc])(\d+)\b", row):
        return row.replace(found[0], ""), KINDS[found[1]] + found[2]
    return row, "complex64" if row.startswith("fft") else "float32"


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    has_torch = importlib.util.find_spec("torch") is not None
    peers, names = ["NumPy"], [in_numpy.NAME]
    if has_torch:
        import in_pytorch

        peers += ["eager PyTorch", "compiled PyTorch"]
        names.append(in_pytorch.NAME)

    @functools.cache
    def times(work: str, dtype: str, size: int) -> list[float | None]:
        in_torch = (in_pytorch.milliseconds(work, dtype, size) or (None, None)) if has_torch else ()
        return [in_numpy.milliseconds(work, dtype, size), *in_torch]

    print(f"\n{'; '.join(names)}\n")
    print("| Work | Size | wgtensor, ms |" + "".join(f" {peer}, ms | Over {peer} |" for peer in peers))
    print("|---|--:|--:|" + "--:|--:|" * len(peers))
    for name, size, ours in rows(Path(sys.argv[1]).read_text()):
        theirs = times(*work_and_dtype(name), size)
        if any(theirs):
            cells = "".join(f" {time:.3f} | {ours / time:.2f} |" if time else " | |" for time in theirs)
            print(f"| {name} | {size} | {ours:.3f} |{cells}", flush=True)


if __name__ == "__main__":
    main()
