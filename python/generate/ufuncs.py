"""Prints a module of elementwise functions, from the declarations of the crate's ops.

Its arguments are the path of the built module, and `numpy` or `special`.
"""

import re
import sys
import textwrap
from typing import Any

from loading import load_native

# Each of these is no ufunc in NumPy or SciPy, and is written out in the package.
WRITTEN_OUT = {"angle", "clip", "imag", "polygamma", "real", "riemann_zeta", "where", "zeta"}
KINDS = [("Unary", ["x"]), ("Binary", ["x1", "x2"]), ("Ternary", ["x1", "x2", "x3"])]
HEADER = '''"""The functions that work element by element. Operands broadcast, and are promoted as in NumPy."""

from ._ufunc import Binary, Ternary, Unary
'''


def docstring(op: Any, parameters: list[str]) -> str:
    """The first paragraph of its docs, in the names of the function's parameters."""
    if op.names == ["positive"]:
        return "`+x`, which is a copy."
    text = " ".join("\n".join(op.docs).split("\n\n")[0].split())
    for theirs, ours in zip(["self", *op.operands], parameters, strict=True):
        text = re.sub(rf"\b{theirs}\b(?=[^`]*`(?:[^`]*`[^`]*`)*[^`]*$)", ours, text)
    return text


def ufunc(op: Any) -> str:
    kind, parameters = KINDS[len(op.operands)]
    lines = textwrap.wrap(docstring(op, parameters), 110, drop_whitespace=False)
    name, *others = op.names
    made = f"{name}: {kind} = {kind}({name!r}, {' '.join(map(repr, lines))})"
    return "\n".join([made, *(f"{other}: {kind} = {name}" for other in others)])


def main() -> None:
    ops = sorted(load_native(sys.argv[1]).ufuncs(), key=lambda op: op.names)
    ops = [op for op in ops if op.names[0] not in WRITTEN_OUT and op.is_special == (sys.argv[2] == "special")]
    print(HEADER)
    print(f"__all__ = {sorted(name for op in ops for name in op.names)}")
    print(*map(ufunc, ops), sep="\n")


if __name__ == "__main__":
    main()
