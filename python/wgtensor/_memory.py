"""What an array says of its place in memory."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from . import _native
from ._arguments import ArrayLike
from ._native import Array, ops, views

if TYPE_CHECKING:
    from numpy.typing import NDArray

__all__ = ["may_share_memory", "shares_memory"]

_SHORT_FLAGS = {"C": "c_contiguous", "F": "f_contiguous", "W": "writeable", "O": "owndata", "A": "aligned"}
_FLAGS = ("c_contiguous", "f_contiguous", "owndata", "writeable", "aligned", "writebackifcopy")


def shares_memory(a: ArrayLike, b: ArrayLike, /, max_work: int | None = None) -> bool:
    """Whether a write to one array can change the other."""
    return views.shares_memory(a, b, max_work != 0)


def may_share_memory(a: ArrayLike, b: ArrayLike, /, max_work: int | None = None) -> bool:
    """Whether the stretches of memory that two arrays reach overlap."""
    # NumPy asks this of `numpy.asarray(x)` and `x`, to learn whether it has to copy before it writes.
    return _is_download(a) or _is_download(b) or views.shares_memory(a, b, bool(max_work))


def _is_download(given: Any) -> bool:
    while type(given) is not Array and getattr(given, "base", None) is not None:
        given = given.base
    return type(given) is _native.HostBytes


class Flags:
    """`x.flags`. Each is an attribute, and in capitals a key. Only `writeable` can be set."""

    __slots__ = ("_array",)
    aligned = True
    writebackifcopy = False

    def __init__(self, array: Array) -> None:
        self._array = array

    @property
    def c_contiguous(self) -> bool:
        """Whether the elements lie side by side in row-major order."""
        return self._array._is_row_major

    @property
    def f_contiguous(self) -> bool:
        """Whether they do in column-major order."""
        return self._array._is_column_major

    contiguous, fortran = c_contiguous, f_contiguous

    @property
    def forc(self) -> bool:
        """Whether they do in either."""
        return self.c_contiguous or self.f_contiguous

    @property
    def fnc(self) -> bool:
        """Whether they do in column-major order alone."""
        return self.f_contiguous and not self.c_contiguous

    @property
    def owndata(self) -> bool:
        """Whether the array is no view."""
        return self._array.base is None

    @property
    def writeable(self) -> bool:
        """Whether it can be written to."""
        return self._array._is_writeable

    @writeable.setter
    def writeable(self, value: bool) -> None:
        if value and self._array.base is not None and not self._array.base._is_writeable:
            raise ValueError("a view of a read-only array cannot be made writeable")
        self._array._set_writeable(bool(value))

    def __getitem__(self, key: str) -> bool:
        if not key.isupper() or not hasattr(self, name := _SHORT_FLAGS.get(key, key.lower())):
            raise KeyError(key)
        return bool(getattr(self, name))

    def __setitem__(self, key: str, value: bool) -> None:
        if key not in ("W", "WRITEABLE"):
            raise KeyError(key)
        self.writeable = value

    def __repr__(self) -> str:
        return "".join(f"  {name.upper()} : {getattr(self, name)}\n" for name in _FLAGS)


class Flat:
    """`x.flat`: the elements in row-major order, to go through, read or assign to."""

    def __init__(self, base: Array) -> None:
        self.base, self.index = base, 0

    def __len__(self) -> int:
        return self.base.size

    def __iter__(self) -> Iterator[Array]:
        return self

    def __next__(self) -> Array:
        if self.index >= len(self):
            raise StopIteration
        self.index += 1
        return self[self.index - 1]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return self.copy().__array__(dtype, copy)

    def __eq__(self, other: object) -> Any:
        return self.copy() == other

    def __ne__(self, other: object) -> Any:
        return self.copy() != other

    def __lt__(self, other: ArrayLike) -> Array:
        return self.copy() < other

    def __le__(self, other: ArrayLike) -> Array:
        return self.copy() <= other

    def __gt__(self, other: ArrayLike) -> Array:
        return self.copy() > other

    def __ge__(self, other: ArrayLike) -> Array:
        return self.copy() >= other

    @property
    def coords(self) -> tuple[int, ...]:
        """The index of the next element in each axis."""
        return tuple(self._unravelled(self.index))

    def copy(self) -> Array:
        """The elements as a new vector."""
        return views.ravel(self.base, "C", True)

    def _unravelled(self, places: Any) -> list[Any]:
        """Each axis's indices. A place that is out of range is so in the first."""
        indices = []
        for size in self.base.shape[:0:-1]:
            places, index = divmod(places, max(size, 1))
            indices.append(index)
        return [places, *indices[::-1]]

    def _located(self, key: Any) -> tuple[Array, Any]:
        """A view of the array, and the key to the same elements of that."""
        if self.base._is_row_major or self.base.ndim == 1:
            return self.base.reshape(-1), key
        if type(key) is tuple and len(key) == 1:
            (key,) = key
        if key is ... or type(key) is slice:
            key = ops.arange_by(*(slice(None) if key is ... else key).indices(len(self)), "int64")
        elif type(key) is not int:
            key = views.operand(key)
            if key.dtype.kind == "b":
                return self.base, key.reshape(self.base.shape)
            key = key.astype("int64", casting="same_kind" if key.size else "unsafe")
        return self.base, tuple(self._unravelled(key))

    def __getitem__(self, key: Any) -> Array:
        array, located = self._located(key)
        return array[located].copy()

    def __setitem__(self, key: Any, value: ArrayLike) -> None:
        array, located = self._located(key)
        values = _native.element("assignment", value, array.dtype).reshape(-1)
        if values.size == 1:
            array[located] = values[0]
        elif values.size:
            # Too few values are repeated, and too many cut short.
            like = array[located]
            array[located] = ops.tile(values, -(-like.size // values.size))[: like.size].reshape(like.shape)
