"""Loads the built module alone, since the package may need what a generator prints."""

import importlib.machinery
from typing import Any


def load_native(path: str) -> Any:
    loader = importlib.machinery.ExtensionFileLoader("_native", path)
    native = loader.create_module(importlib.machinery.ModuleSpec("_native", loader, origin=path))
    loader.exec_module(native)
    return native
