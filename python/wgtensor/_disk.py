"""What the functions for files share."""

from __future__ import annotations

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any, TypeAlias, TypeGuard

Path: TypeAlias = "str | bytes | os.PathLike[str] | os.PathLike[bytes]"
File: TypeAlias = "Path | IO[Any]"


def is_path(file: object) -> TypeGuard[Path]:
    return isinstance(file, (str, bytes, os.PathLike))


@contextmanager
def replacing(file: File) -> Iterator[Any]:
    """Where NumPy is to write: an open file itself, or for a path a new file that takes its place once it is whole."""
    import shutil
    import tempfile

    if not is_path(file):
        yield file
        return
    path = os.fsdecode(file)
    target, exists = os.path.realpath(path), os.path.exists(path)
    if exists and (not os.path.isfile(target) or os.path.abspath(path).startswith("/dev/std")):
        # A pipe or a terminal cannot be replaced.
        yield path
        return
    if exists and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), path)
    try:
        # In a folder of its own the file can have its name, by whose ending NumPy compresses text.
        folder = tempfile.TemporaryDirectory(".part", ".wgtensor-", os.path.dirname(target))
    except OSError as error:
        raise type(error)(error.errno, error.strerror, path) from None
    with folder:
        new = os.path.join(folder.name, os.path.basename(path))
        yield new
        with open(new, "rb+") as written:
            os.fsync(written.fileno())
        if exists:
            shutil.copymode(target, new)
        os.replace(new, target)
