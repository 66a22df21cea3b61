"""NumPy's names for annotations. An `Array` has no parameter for its dtype, so that of `NDArray` is only a note."""

from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

from ._dtypes import DType
from ._native import Array

__all__ = ["ArrayLike", "DTypeLike", "NDArray"]

_Element = TypeVar("_Element")

if TYPE_CHECKING:
    from typing_extensions import TypeAliasType

    from ._arguments import ArrayLike
    from ._dtypes import DTypeLike

    NDArray = TypeAliasType("NDArray", Array, type_params=(_Element,))
else:
    import numpy.typing

    ArrayLike: TypeAlias = Array | numpy.typing.ArrayLike
    DTypeLike: TypeAlias = DType | numpy.typing.DTypeLike
    NDArray = Array[Any, _Element]
