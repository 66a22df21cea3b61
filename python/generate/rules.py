"""Prints a module with the type of each of the array crate's declared functions that the package calls.

Its argument is the path of the built module.
"""

import re
import sys
from pathlib import Path

from loading import load_native

HEADER = '''"""The array crate's functions, which hold NumPy's rules. Each takes all its parameters, in their order."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, SupportsIndex

from . import _native

if TYPE_CHECKING:
    from ._arguments import ArrayLike, Ints, Out
    from ._dtypes import DTypeLike
    from ._native import Array, Blocks, Rng

_ALL = _native.rules()
'''


def main() -> None:
    package = Path(__file__).parent.parent / "wgtensor"
    source = "".join(path.read_text() for path in package.rglob("*.py"))
    called = set(re.findall(r"\b(?:([a-z]+)_)?rules\.(\w+)", source))
    rules = load_native(sys.argv[1]).rules()
    print(HEADER)
    for module in sorted({module for module, _ in called}):
        print(f"class {module}{'_' * bool(module)}rules:")
        for key in sorted(f"{module}.{name}" for own, name in called if own == module):
            print(f"    {rules[key].name}: {rules[key].hint} = _ALL[{key!r}]")


if __name__ == "__main__":
    main()
