"""Who takes a call in which NumPy's functions meet our arrays, or our functions meet another library's."""

from __future__ import annotations

import contextlib
import functools
import importlib
import sys
from collections.abc import Callable, Collection
from typing import TYPE_CHECKING, Any

from ._dtypes import DType
from ._errors import Foreign, Unmappable, Unsupported
from ._host import is_foreign
from ._native import Array, Function

if TYPE_CHECKING:
    import numpy as np

# Ours for each of the modules that NumPy's and SciPy's functions call theirs.
_MODULES = {
    "numpy": "wgtensor",
    "numpy.fft": "wgtensor.fft",
    "numpy.linalg": "wgtensor.linalg",
    "numpy.lib.stride_tricks": "wgtensor.lib.stride_tricks",
    "scipy.special": "wgtensor.special",
}


def _ours(module: str, name: str) -> Any:
    own = sys.modules.get(_MODULES.get(module, ""))
    return getattr(own, name) if own is not None and name in own.__all__ else None


def copied(given: Any) -> Any:
    """With a read-only copy on the host for each of our arrays, so that a write to one is an error."""
    if type(given) is Array:
        return given.__array__()[()] if given._is_scalar else given.__array__()
    if type(given) in (list, tuple):
        return type(given)(map(copied, given))
    return {name: copied(each) for name, each in given.items()} if type(given) is dict else given


def on_host(function: Callable[..., Any], arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
    return function(*copied(arguments), **copied(keywords))


def leaving_foreign_types(function: Callable[..., Any], module: str, name: str) -> Callable[..., Any]:
    """`function`, but for a pandas object or a masked array it is NumPy's of that name, which asks their types."""
    theirs = next((theirs for theirs, ours in _MODULES.items() if ours == module and theirs.startswith("numpy")), None)
    if theirs is None:
        return function

    def fallback(refusal: Foreign | Unmappable, arguments: tuple[Any, ...], keywords: dict[str, Any] | None) -> Any:
        if isinstance(refusal, Unmappable):
            # Unless it was the caller's own function that read.
            if not any(map(callable, arguments)):
                refusal.args = (name, *refusal.args[1:])
            raise refusal
        if (numpys := getattr(importlib.import_module(theirs), name, None)) is None:
            raise refusal
        return on_host(numpys, arguments, keywords or {})

    return functools.update_wrapper(Function(function, fallback), function)


def array_function(
    function: Callable[..., Any], types: Collection[type], arguments: tuple[Any, ...], keywords: dict[str, Any]
) -> Any:
    import numpy as np

    if not all(kind is Array or issubclass(kind, np.ndarray) for kind in types):
        return NotImplemented
    # Dask's `argmax` does without records where they are refused, and so stays on the GPU.
    if function is np.empty_like and np.dtype(keywords.get("dtype")).names:
        return NotImplemented
    theirs = getattr(function, "_implementation", function)
    if (ours := _ours(function.__module__, function.__name__)) is None:
        return on_host(theirs, arguments, keywords)
    given = {name: each for name, each in keywords.items() if each is not vars(np)["_NoValue"]}
    result = _either(ours, theirs, arguments, given)
    return result.dtype if type(result) is DType else result


def _either(
    ours: Callable[..., Any], theirs: Callable[..., Any], arguments: tuple[Any, ...], keywords: dict[str, Any]
) -> Any:
    """Our function's result, or NumPy's if only that takes these arguments."""
    try:
        return getattr(ours, "__wrapped__", ours)(*arguments, **keywords)
    except Unsupported:
        pass
    except (TypeError, ValueError) as refusal:
        from numpy.linalg import LinAlgError

        if not isinstance(refusal, LinAlgError):
            with contextlib.suppress(TypeError, ValueError):
                return on_host(theirs, arguments, keywords)
        raise
    return on_host(theirs, arguments, keywords)


def array_ufunc(ufunc: np.ufunc, method: str, inputs: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
    import numpy as np

    name, written = ufunc.__name__, inputs[:1] if method == "at" else keywords.get("out", ())
    others = [each for each in (*inputs, *written) if is_foreign(each)]
    for other in others:
        # Dask and xarray apply it to our arrays as they are.
        if (result := other.__array_ufunc__(ufunc, method, *inputs, **keywords)) is not NotImplemented:
            return result
    module = next((each for each in _MODULES if getattr(sys.modules.get(each), name, None) is ufunc), "")
    ours = _ours(module, name)
    if name in ("_zeta", "_riemann_zeta") and method == "__call__":
        # SciPy's `zeta` is a function that calls one of these.
        module, ours = "scipy.special", _ours("scipy.special", "zeta")
    ours = ours if method == "__call__" else getattr(ours, method, None)

    def theirs(*operands: Any, **options: Any) -> Any:
        if Array in map(type, written):
            # `at` would write even to a read-only array.
            raise TypeError(f"{name}: with these operands it runs on the host, and cannot write to an array on the GPU")
        return getattr(ufunc, method)(*operands, **options)

    if ours is None or others or any(isinstance(each, np.ndarray) for each in written):
        return on_host(theirs, inputs, keywords)
    return _either(ours, theirs, inputs, keywords)
