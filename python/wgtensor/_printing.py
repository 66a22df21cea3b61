"""Arrays as text. NumPy writes it, so its print options are ours."""

from __future__ import annotations

import operator
from contextlib import AbstractContextManager
from typing import Any, SupportsIndex

from ._arguments import ArrayLike
from ._dispatch import copied
from ._host import download
from ._native import Array, ops, views

# fmt: off
__all__ = [
    "array2string", "array_repr", "array_str", "base_repr", "binary_repr", "format_float_positional",
    "format_float_scientific", "get_printoptions", "printoptions", "set_printoptions",
]
# fmt: on


def as_printed(x: Array, threshold: float | None = None, edgeitems: int | None = None) -> Any:
    """One of NumPy's arrays or scalars that prints as `x` would. Of a large one, only the corners that show are read."""
    import numpy as np

    options = np.get_printoptions()
    edge = options["edgeitems"] if edgeitems is None else edgeitems
    if x.size <= (options["threshold"] if threshold is None else threshold) or edge < 1:
        return download(x)[()] if x._is_scalar else download(x)
    shown = [np.r_[:edge, size - edge : size] if size > 2 * edge else np.arange(size) for size in x.shape]
    corners = x
    for axis, places in enumerate(shown):
        corners = corners if len(places) == x.shape[axis] else ops.take(corners, places, axis)
    # Pages that are never touched take no memory.
    host = np.zeros(x.shape, x.dtype.dtype)
    host[np.ix_(*shown)] = download(corners)
    return host


def array2string(a: ArrayLike, *arguments: Any, **options: Any) -> str:
    """The elements as text, with NumPy's options."""
    import numpy as np

    host = as_printed(views.operand(a), options.get("threshold"), options.get("edgeitems"))
    return np.array2string(np.asarray(host), *arguments, **options)


def array_repr(arr: ArrayLike, *arguments: Any, **options: Any) -> str:
    """`repr(arr)`, with NumPy's options."""
    import numpy as np

    return np.array_repr(np.asarray(as_printed(views.operand(arr))), *arguments, **options)


def array_str(a: ArrayLike, *arguments: Any, **options: Any) -> str:
    """`str(a)`, with NumPy's options."""
    import numpy as np

    return np.array_str(np.asarray(as_printed(views.operand(a))), *arguments, **options)


def format_float_positional(x: float | Array, *arguments: Any, **options: Any) -> str:
    """A float without an exponent, with NumPy's options."""
    import numpy as np

    return np.format_float_positional(copied(x), *arguments, **options)


def format_float_scientific(x: float | Array, *arguments: Any, **options: Any) -> str:
    """A float with an exponent, with NumPy's options."""
    import numpy as np

    return np.format_float_scientific(copied(x), *arguments, **options)


def binary_repr(num: SupportsIndex, width: int | None = None) -> str:
    """An int in base 2. With a `width`, a negative one is in two's complement."""
    import numpy as np

    return np.binary_repr(operator.index(num), width)


def base_repr(number: SupportsIndex, base: int = 2, padding: int = 0) -> str:
    """An int in a base from 2 to 36, after `padding` zeros."""
    import numpy as np

    return np.base_repr(operator.index(number), operator.index(base), padding)


def get_printoptions() -> dict[str, Any]:
    """NumPy's print options."""
    import numpy as np

    return dict(np.get_printoptions())


def set_printoptions(*arguments: Any, **options: Any) -> None:
    """Sets NumPy's print options."""
    import numpy as np

    np.set_printoptions(*arguments, **options)


def printoptions(*arguments: Any, **options: Any) -> AbstractContextManager[Any]:
    """Sets NumPy's print options for a `with` block."""
    import numpy as np

    return np.printoptions(*arguments, **options)
