"""Arrays from text, raw bytes and iterators, and back. NumPy does the work on the host, so the options are its own."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from ._arguments import ArrayLike, check_like
from ._disk import File, replacing
from ._dispatch import on_host
from ._dtypes import DTypeLike
from ._host import is_foreign, upload
from ._native import Array

__all__ = ["frombuffer", "fromfile", "fromiter", "fromstring", "genfromtxt", "loadtxt", "savetxt"]


def _made_by(name: str, like: Any, *arguments: Any, **options: Any) -> Any:
    import numpy as np

    check_like(like)
    made = on_host(getattr(np, name), arguments, options)
    if isinstance(made, list):
        # The columns of a table, each in its own dtype.
        return [each if is_foreign(each) else upload(each, None) for each in made]
    return made if is_foreign(made) else upload(made, None)


def loadtxt(fname: File | Iterable[str], dtype: Any = float, *arguments: Any, like: Any = None, **options: Any) -> Any:
    """The table of numbers in a text file, or in lines of text."""
    return _made_by("loadtxt", like, fname, dtype, *arguments, **options)


def genfromtxt(
    fname: File | Iterable[str], dtype: Any = float, *arguments: Any, like: Any = None, **options: Any
) -> Any:
    """As `loadtxt`, for a table in which values may be missing."""
    return _made_by("genfromtxt", like, fname, dtype, *arguments, **options)


def savetxt(fname: File, X: ArrayLike, *arguments: Any, **options: Any) -> None:
    """Writes a vector or a matrix as text. A save to a path that fails leaves no file."""
    import numpy as np

    with replacing(fname) as target:
        on_host(np.savetxt, (target, X, *arguments), options)


def fromfile(
    file: File, dtype: DTypeLike = float, count: int = -1, sep: str = "", offset: int = 0, *, like: Any = None
) -> Array:
    """A vector of the raw bytes in a file, or with `sep` of its numbers as text."""
    return _made_by("fromfile", like, file, dtype, count, sep, offset)  # type: ignore[no-any-return]


def tofile(self: Any, fid: File, /, sep: str = "", format: str = "%s") -> None:
    """Writes the elements in row-major order as raw bytes, or with `sep` as text."""
    with replacing(fid) as target:
        self.__array__().tofile(target, sep, format)


def fromstring(string: str | bytes, dtype: DTypeLike = float, count: int = -1, *, sep: str, like: Any = None) -> Array:
    """A vector of the numbers in a text, between which stands `sep`."""
    return _made_by("fromstring", like, string, dtype, count, sep=sep)  # type: ignore[no-any-return]


def frombuffer(buffer: Any, dtype: DTypeLike = float, count: int = -1, offset: int = 0, *, like: Any = None) -> Array:
    """A vector of a buffer's bytes as they are now. It is read-only, since a write would not reach the buffer."""
    x: Array = _made_by("frombuffer", like, buffer, dtype, count, offset)
    x.flags.writeable = False
    return x


def fromiter(iter: Iterable[Any], dtype: DTypeLike, count: int = -1, *, like: Any = None) -> Array:
    """A vector of what an iterator gives, or of the first `count` of that."""
    return _made_by("fromiter", like, iter, dtype, count)  # type: ignore[no-any-return]
