"""Prints the module of elementwise functions, from the declarations of the crate's ops.

Its argument is the path of the built module, which is loaded alone, since the package may need what this prints.
"""

import importlib.machinery
import re
import sys
import textwrap
from typing import Any

# Each of these has more to it than a call, and is written out in the package.
WRITTEN_OUT = {"add", "multiply", "maximum", "minimum", "angle", "clip", "where"}
HEADER = '''"""The functions that work element by element. Operands broadcast, and are promoted as in NumPy."""

from ._array import Array, ArrayLike
from ._operands import binary, unary
'''


def docstring(op: Any, parameters: list[str]) -> str:
    """The first paragraph of its docs, in the names of the function's parameters."""
    text = " ".join("\n".join(op.docs).split("\n\n")[0].split())
    for theirs, ours in zip(["self", *op.operands], parameters, strict=True):
        text = re.sub(rf"\b{theirs}\b(?=[^`]*`(?:[^`]*`[^`]*`)*[^`]*$)", ours, text)
    lines = textwrap.wrap(text, 108)
    return '"""' + "\n    ".join(lines) + ('"""' if len(lines) == 1 else '\n    """')


def function(op: Any) -> str:
    name, *others = op.names
    call, parameters = ("binary", ["x1", "x2"]) if op.operands else ("unary", ["x"])
    return f"""
def {name}({", ".join(f"{each}: ArrayLike" for each in parameters)}, /) -> Array:
    {docstring(op, parameters)}
    return Array({call}("{op.method}", {", ".join(parameters)}))

{"".join(f"{other} = " for other in others)}{name if others else ""}
"""


def main() -> None:
    loader = importlib.machinery.ExtensionFileLoader("_native", sys.argv[1])
    native = loader.create_module(importlib.machinery.ModuleSpec("_native", loader, origin=sys.argv[1]))
    loader.exec_module(native)
    ops = sorted((op for op in native.declarations() if op.names), key=lambda op: op.names)
    ops = [op for op in ops if op.names[0] not in WRITTEN_OUT]
    print(HEADER)
    print(f"__all__ = {sorted(name for op in ops for name in op.names)}")
    print(*map(function, ops))


if __name__ == "__main__":
    main()
