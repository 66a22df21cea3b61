"""NumPy's files and safetensors."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any

from . import _native
from ._array import Array, ArrayLike
from ._operands import tensor_of


def load(file: str | os.PathLike[str]) -> Any:
    """The array in a `.npy` file, or a dict of those in a `.npz` or safetensors file. The contents decide which."""
    with open(file, "rb") as opened:
        start = opened.read(6)
    if start == b"\x93NUMPY":
        return Array(_native.load_npy(file))
    named = _native.load_named(file, is_npz=start.startswith((b"PK\x03\x04", b"PK\x05\x06")))
    return {name: Array(tensor) for name, tensor in named.items()}


def save(file: str | os.PathLike[str], arr: ArrayLike | Mapping[str, ArrayLike]) -> None:
    """Writes an array to a `.npy` file, or a mapping of names to arrays to a `.npz` or `.safetensors` file.

    As in NumPy, `.npy` is added to the name for one array if it is not there.
    """
    path = os.fspath(file)
    names_several = path.endswith((".npz", ".safetensors"))
    if isinstance(arr, Mapping) != names_several:
        raise ValueError(f"save: a mapping goes in a .npz or .safetensors file and one array in .npy, unlike {path!r}")
    if isinstance(arr, Mapping):
        _native.save_named(path, list(arr), [tensor_of(each) for each in arr.values()], is_npz=path.endswith(".npz"))
    else:
        _native.save_npy(path.removesuffix(".npy") + ".npy", tensor_of(arr))
