"""The methods of `Array` that are not native. Those that are functions of the namespace too are those very functions."""

from __future__ import annotations

import math
import operator
from types import GenericAlias
from typing import Any

from . import (
    _absent,
    _choosing,
    _creation,
    _elementwise,
    _manipulation,
    _mathematics,
    _parsing,
    _products,
    _reductions,
    _scattering,
    _sorting,
    _ufuncs,
)
from ._arguments import ArrayLike, Ints, Out, sizes
from ._device import DEVICE, Device, check_device
from ._dtypes import DTypeLike
from ._host import download
from ._memory import Flags, Flat
from ._native import Array, views
from ._operators import Operators
from ._protocols import Protocols
from ._rules import rules


def _number(x: Array, attribute: str, kinds: str) -> Any:
    """Python's number of the same value, for an attribute that only scalars of some kinds have."""
    if not x._is_scalar or x.dtype.kind not in kinds:
        raise AttributeError(f"an array of {x.dtype} and shape {x.shape} has no attribute {attribute!r}")
    return x.item()


class Methods(Operators, Protocols):
    """A part of `Array`, which is the type of every `self` here."""

    # Dask asks the chunk with the highest for its functions. NumPy's have 0.
    __array_priority__ = 1.0

    all = _reductions.all
    any = _reductions.any
    argmax = _reductions.argmax
    argmin = _reductions.argmin
    argpartition = _sorting.argpartition
    argsort = _sorting.argsort
    clip = _elementwise.clip
    cumprod = _reductions.cumprod
    cumsum = _reductions.cumsum
    diagonal = _manipulation.diagonal
    dot = _products.dot
    max = _reductions.max
    mean = _reductions.mean
    min = _reductions.min
    nonzero = _sorting.nonzero
    prod = _reductions.prod
    put = _scattering.put
    ravel = _manipulation.ravel
    repeat = _manipulation.repeat
    round = _mathematics.round
    searchsorted = _sorting.searchsorted
    squeeze = _manipulation.squeeze
    std = _reductions.std
    sum = _reductions.sum
    swapaxes = _manipulation.swapaxes
    take = _manipulation.take
    tofile = _parsing.tofile
    trace = _products.trace
    var = _reductions.var

    byteswap, ctypes, data = map(_absent.attribute, ("byteswap", "ctypes", "data"))
    dump, getfield, setfield = map(_absent.attribute, ("dump", "getfield", "setfield"))

    @classmethod
    def __class_getitem__(cls, parameters: Any) -> GenericAlias:
        return GenericAlias(cls, parameters)

    @property
    def device(self) -> Device:
        """The GPU."""
        return DEVICE

    @property
    def T(self: Any) -> Array:
        """A view with the axes in reverse order."""
        return views.transposed(self)

    @property
    def mT(self: Any) -> Array:
        """A view with the last two axes swapped."""
        return rules.matrix_transpose(self)

    @property
    def real(self: Any) -> Array:
        """A view of the real parts."""
        return views.real(self)

    @real.setter
    def real(self: Any, value: ArrayLike) -> None:
        self.real[...] = value

    @property
    def imag(self: Any) -> Array:
        """A view of the imaginary parts."""
        return views.imag(self)

    @imag.setter
    def imag(self: Any, value: ArrayLike) -> None:
        if self.dtype.kind != "c":
            raise TypeError(f"an array of {self.dtype} has no imaginary parts to set")
        self.imag[...] = value

    @property
    def flat(self: Any) -> Flat:
        """The elements in row-major order, to go through, read or assign to."""
        return Flat(self)

    @flat.setter
    def flat(self: Any, value: ArrayLike) -> None:
        Flat(self)[...] = value

    @property
    def flags(self: Any) -> Flags:
        """How the elements lie, and whether they can be written to."""
        return Flags(self)

    @property
    def as_integer_ratio(self: Any) -> Any:
        """Gives a float scalar as a fraction of two ints."""
        return _number(self, "as_integer_ratio", "f").as_integer_ratio

    @property
    def bit_count(self: Any) -> Any:
        """Counts the ones in the magnitude of an int scalar."""
        return _number(self, "bit_count", "iu").bit_count

    @property
    def denominator(self: Any) -> Any:
        """1, for an int scalar."""
        return _number(self, "denominator", "iu").denominator

    @property
    def hex(self: Any) -> Any:
        """Gives a float scalar in hexadecimal."""
        return _number(self, "hex", "f").hex

    @property
    def is_integer(self: Any) -> Any:
        """Says whether a real scalar is a whole number."""
        return float(_number(self, "is_integer", "iuf")).is_integer

    @property
    def numerator(self: Any) -> Any:
        """The value of an int scalar."""
        return _number(self, "numerator", "iu").numerator

    def setflags(self: Any, write: bool | None = None, align: bool | None = None, uic: bool | None = None) -> None:
        """Sets `flags.writeable`. Elements are always aligned, whatever `align` says, and never written back."""
        if uic:
            raise ValueError("setflags: `uic` cannot be set")
        if write is not None:
            self.flags.writeable = write

    def to_device(self: Any, device: Device, /, *, stream: None = None) -> Array:
        """The array itself, since there is one device. `numpy.asarray` brings it to the host."""
        check_device(device)
        if stream is not None:
            raise ValueError("to_device: there are no streams")
        return views.operand(self)

    def tolist(self: Any) -> Any:
        """The elements as nested lists of Python scalars."""
        return download(self, "tolist").tolist()

    def tobytes(self: Any, order: str = "C") -> bytes:
        """The elements in this order."""
        return download(self.ravel(order)).tobytes()

    def item(self: Any, *index: Any) -> Any:
        """An element as a Python scalar: the only one, that at a flat index, or that at an index for each axis."""
        index = index[0] if len(index) == 1 and isinstance(index[0], tuple) else index
        if index:
            return (self.flat[index[0]] if len(index) == 1 else self[index]).item()
        if self.size != 1:
            raise ValueError(f"an array of shape {self.shape} has {self.size} elements, not one")
        return download(self, "item").item()

    def copy(self: Any, order: str = "C") -> Array:
        """An array that shares nothing with this one. It holds its own elements alone."""
        return views.converted(self, None, order, "no")

    def astype(
        self: Any, dtype: DTypeLike, order: str = "K", casting: str = "unsafe", subok: bool = True, copy: bool = True
    ) -> Array:
        """A copy in `dtype`. Unless `copy`, it is the array itself if that has the dtype and the order already."""
        if not copy:
            return rules.astype(self, dtype, order, casting, False)
        return views.converted(self, dtype, order, casting)

    def view(self: Any, dtype: DTypeLike | None = None, type: type | None = None) -> Array:
        """The same bytes as `dtype`. If that has another size, so does the last axis."""
        dtype, type = (None, Array) if dtype is Array else (dtype, type)
        if type not in (None, Array):
            raise TypeError(f"view: an array on the GPU cannot be seen as a {type.__name__}")
        return views.view(self, self.dtype if dtype is None else dtype)

    def reshape(self: Any, shape: Ints, /, *sizes: int, order: str = "C", copy: bool | None = None) -> Array:
        """As `wgtensor.reshape`. The sizes may also be separate arguments."""
        return _manipulation.reshape(self, (shape, *sizes) if sizes else shape, order, copy=copy)  # type: ignore[arg-type]

    def transpose(self: Any, axes: Ints | None = None, /, *further: int) -> Array:
        """As `wgtensor.transpose`. The axes may also be separate arguments."""
        return _manipulation.transpose(self, (axes, *further) if further else axes)  # type: ignore[arg-type]

    def flatten(self: Any, order: str = "C") -> Array:
        """A copy of `wgtensor.ravel`."""
        return views.ravel(self, order, True)

    def choose(self: Any, choices: Any, /, *further: ArrayLike, out: Out | None = None, mode: str = "raise") -> Array:
        """As `wgtensor.choose`. The choices may also be separate arguments."""
        return _choosing.choose(self, (choices, *further) if further else choices, out, mode)

    def compress(self: Any, condition: ArrayLike, axis: int | None = None, out: Out | None = None) -> Array:
        """As `wgtensor.compress`."""
        return _choosing.compress(condition, self, axis, out)

    def dumps(self) -> bytes:
        """Its pickle."""
        import pickle

        return pickle.dumps(self)

    def resize(self: Any, new_shape: Ints | None = None, /, *further: int, refcheck: bool = True) -> None:
        """Gives this array a new shape, cutting its elements short as they lie or adding zeros after them.

        If the size changes, views that were taken earlier keep the old elements.
        """
        if new_shape is None or self._is_scalar:
            return
        shape = sizes("resize", (new_shape, *further) if further else new_shape)  # type: ignore[arg-type]
        size, order = math.prod(shape), "C" if self._is_row_major else "F"
        if not self.flags.forc or (size != self.size and self.base is not None):
            raise ValueError("resize: this array is a view of another's elements; use `wgtensor.resize`")
        if size == self.size and order == "C":
            self.shape = shape
            return
        elements = self.ravel(order)
        if size != self.size:
            elements = _manipulation.concat([elements[:size], _creation.zeros(max(size - self.size, 0), self.dtype)])
        self._become(elements.reshape(shape, order=order))

    def fill(self: Any, value: ArrayLike) -> None:
        """Assigns `value` to every element. A scalar stays as it is."""
        views.as_array(self)[...] = value

    def sort(
        self: Any,
        axis: int = -1,
        kind: str | None = None,
        order: None = None,
        *,
        stable: bool | None = None,
        descending: bool | None = None,
    ) -> None:
        """Sorts this array, as `wgtensor.sort` does a copy."""
        self[...] = _sorting.sort(self, operator.index(axis), kind, order, stable=stable, descending=descending)

    def partition(self: Any, kth: Ints, /, axis: int = -1, kind: str = "introselect", order: None = None) -> None:
        """Partitions this array, as `wgtensor.partition` does a copy."""
        self[...] = _sorting.partition(self, kth, operator.index(axis), kind, order)

    def conj(self: Any) -> Array:
        """As `wgtensor.conj`. An array of real numbers gives itself."""
        return _ufuncs.conj(self) if self.dtype.kind == "c" else views.operand(self)

    conjugate = conj


def complete_array() -> None:
    """Gives the native class these members. It cannot inherit them, since they call functions that make arrays."""
    for part in (Protocols, Operators, Methods):
        for name, member in vars(part).items():
            is_protocol = callable(member) or isinstance(member, (classmethod, float))
            if not name.startswith("__") or (is_protocol and not name.startswith("__annotat")):
                setattr(Array, name, member)
