"""NumPy's binary files and safetensors."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from types import SimpleNamespace
from typing import Any

from . import _native
from ._arguments import ArrayLike
from ._disk import File, is_path, replacing
from ._dispatch import copied
from ._host import upload
from ._native import Array
from ._tree_files import as_members, from_members, is_tree
from ._trees import Tree

__all__ = ["load", "save", "savez", "savez_compressed"]


class _Attributes(SimpleNamespace):
    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") or name not in self._archive:
            raise AttributeError(name)
        return self._archive[name]


class Archive(Mapping[str, Array]):
    """The arrays of a file by name, with what NumPy's `NpzFile` has beside that."""

    @property
    def files(self) -> list[str]:
        """The names."""
        return list(self)

    @property
    def f(self) -> Any:
        """The arrays as attributes."""
        return _Attributes(_archive=self)

    def close(self) -> None:
        """Closes the file, if it is still open."""

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class LoadedArchive(dict[str, Array], Archive):
    """A dict of all arrays of a file, which is closed."""

    def __missing__(self, name: str) -> Array:
        if isinstance(name, str) and name.endswith(".npy") and name[:-4] in self:
            return self[name[:-4]]
        raise KeyError(name)

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)


class OpenArchive(Archive):
    """The arrays of an open file. Each is read when it is asked for."""

    def __init__(self, members: Any) -> None:
        self._members = members

    def __getitem__(self, name: str) -> Array:
        return upload(self._members[name], None)

    def __contains__(self, name: object) -> bool:
        return name in self._members

    def __iter__(self) -> Iterator[str]:
        yield from self._members

    def __len__(self) -> int:
        return len(self._members)

    def close(self) -> None:
        self._members.close()


def _load_path(path: str, options: dict[str, Any]) -> Any:
    # Python's own error has an `errno` and a `filename`.
    with open(path, "rb") as opened:
        is_zip = opened.read(2) == b"PK"
    try:
        loaded = _native.load(path)
    except TypeError:
        if not is_zip:
            raise
        # Text or objects in one member do not keep the others from loading.
        return _load_with_numpy(path, options)
    return LoadedArchive(loaded) if isinstance(loaded, dict) else loaded


def _load_with_numpy(file: Any, options: dict[str, Any]) -> Any:
    import numpy as np

    loaded = np.load(file, **options)
    return OpenArchive(loaded) if isinstance(loaded, np.lib.npyio.NpzFile) else upload(loaded, None)


def load(
    file: File,
    mmap_mode: str | None = None,
    allow_pickle: bool = False,
    fix_imports: bool = True,
    encoding: str = "ASCII",
    *,
    max_header_size: int = 10000,
) -> Any:
    """The array in a `.npy` file, or a mapping of those in a `.npz` or safetensors file, in the file's order. A nest
    that `save` wrote comes back as it was.

    The contents decide which, whatever the name. A safetensors file has to be given by its path. The mapping has `files`
    and serves in a `with`; for a path to numbers alone it is a dict. Nothing is ever unpickled or mapped: `mmap_mode`
    "r" gives a read-only copy, and "c" an ordinary one.
    """
    if mmap_mode not in (None, "r", "c"):
        raise ValueError(f"load: an array on the GPU cannot write through to a file, as mmap_mode={mmap_mode!r} asks")
    options = {"encoding": encoding, "max_header_size": max_header_size}
    loaded = _load_path(os.fsdecode(file), options) if is_path(file) else _load_with_numpy(file, options)
    if mmap_mode == "r" and type(loaded) is Array:
        loaded.flags.writeable = False
    return from_members(loaded) if isinstance(loaded, Archive) else loaded


class _Member:
    """A value that comes to the host only when NumPy writes it, so that one is there at a time."""

    def __init__(self, op: str, value: Any) -> None:
        self._op, self._value = op, value

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        import numpy as np

        host = np.asanyarray(copied(self._value))
        if host.dtype.name.startswith(("bfloat", "float8")):
            raise TypeError(f"{self._op}: NumPy's files have no {host.dtype}; use safetensors, or cast it")
        return host


def save(file: File, arr: ArrayLike | Tree, allow_pickle: bool = True) -> None:
    """Writes an array to a `.npy` or open file, or a mapping of names to arrays to a `.npz` or `.safetensors` file.

    Those two also take arrays nested in lists, tuples and dicts, and name each by its path, as in `layers.0.w`.
    As in NumPy, `.npy` is added to the name for one array if it is not there. Endings may be in any case. A save to a
    path that fails or is interrupted leaves no file, and an older one as it was.
    """
    if not is_path(file):
        import numpy as np

        if isinstance(arr, Mapping):
            raise ValueError("save: a mapping goes to a path; `savez` writes one to an open file")
        np.save(file, _Member("save", _native.views.operand(arr)))  # type: ignore[call-overload, arg-type, unused-ignore]
        return
    path = os.fsdecode(file)
    lowercase = path.lower()
    names_several = lowercase.endswith((".npz", ".safetensors"))
    if not is_tree(arr) if names_several else isinstance(arr, Mapping):
        raise ValueError(f"save: a mapping goes in a .npz or .safetensors file and one array in .npy, unlike {path!r}")
    if names_several:
        members = as_members(arr)
        _native.save_named(path, list(members), list(members.values()), is_npz=lowercase.endswith(".npz"))
    else:
        _native.save_npy(path if lowercase.endswith(".npy") else path + ".npy", arr)


def _save_archive(op: str, file: File, unnamed: tuple[Any, ...], named: dict[str, Any], allow_pickle: bool) -> None:
    import numpy as np

    if is_path(file):
        file = os.fsdecode(file).removesuffix(".npz") + ".npz"
    members = {name: _Member(op, value) for name, value in named.items()}
    # NumPy 2.1 would store this keyword as an array.
    options = {} if allow_pickle or np.lib.NumpyVersion(np.__version__) < "2.2.0" else {"allow_pickle": False}
    with replacing(file) as target:
        getattr(np, op)(target, *(_Member(op, value) for value in unnamed), **members, **options)


def savez(file: File, *args: ArrayLike, allow_pickle: bool = True, **kwds: ArrayLike) -> None:
    """Writes arrays to a `.npz` or open file, under their keywords or as `arr_0` and so on. A failure leaves no file."""
    _save_archive("savez", file, args, kwds, allow_pickle)


def savez_compressed(file: File, *args: ArrayLike, allow_pickle: bool = True, **kwds: ArrayLike) -> None:
    """`savez`, with each array deflated."""
    _save_archive("savez_compressed", file, args, kwds, allow_pickle)
