"""NumPy's files and safetensors."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any

from . import _native
from ._arguments import ArrayLike

__all__ = ["load", "save"]


def load(file: str | os.PathLike[str]) -> Any:
    """The array in a `.npy` file, or a dict of those in a `.npz` or safetensors file, in the file's order.

    The contents decide which, whatever the name.
    """
    path = os.fsdecode(file)
    # Python's own error has an `errno` and a `filename`.
    open(path, "rb").close()
    return _native.load(path)


def save(file: str | os.PathLike[str], arr: ArrayLike | Mapping[str, ArrayLike]) -> None:
    """Writes an array to a `.npy` file, or a mapping of names to arrays to a `.npz` or `.safetensors` file.

    As in NumPy, `.npy` is added to the name for one array if it is not there. Endings may be in any case. A save
    that fails or is interrupted leaves no file, and an older one as it was.
    """
    path = os.fsdecode(file)
    lowercase = path.lower()
    names_several = lowercase.endswith((".npz", ".safetensors"))
    if isinstance(arr, Mapping) != names_several:
        raise ValueError(f"save: a mapping goes in a .npz or .safetensors file and one array in .npy, unlike {path!r}")
    if isinstance(arr, Mapping):
        _native.save_named(path, list(arr), list(arr.values()), is_npz=lowercase.endswith(".npz"))
    else:
        _native.save_npy(path if lowercase.endswith(".npy") else path + ".npy", arr)
