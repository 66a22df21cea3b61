"""The parameters and sizes of draws. What is on the host is checked at the call, as NumPy does it."""

from __future__ import annotations

import itertools
import math
import warnings
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeAlias

from .. import _native
from .._arguments import ArrayLike, Ints, ints, sizes
from .._dtypes import DTypeLike, as_dtype
from .._host import _holds_arrays
from .._manipulation import broadcast_shapes
from .._native import Array, views

if TYPE_CHECKING:
    from numpy.typing import NDArray

# An array, or without a size, one of Python's numbers.
Drawn: TypeAlias = Any

_NUMBERS = (bool, int, float, complex)
# More elements than this are left to the check on the GPU.
_MOST_PROBED = 1 << 20


def parameter(value: ArrayLike) -> Any:
    """A Python number, a NumPy array if it has axes and is on the host, or else an `Array`."""
    if type(value) is Array or type(value) in _NUMBERS:
        return value
    if isinstance(value, (list, tuple)) and _holds_arrays(value):
        return views.operand(value)
    import numpy as np

    array = np.asarray(value)
    return array if array.ndim else array.item()


def whole(value: ArrayLike) -> Any:
    """The same for a count or a bound. As in NumPy, Python's floats are cut to ints."""
    given = parameter(value)
    if type(given) is float:
        return int(given)
    if isinstance(value, (list, tuple)) and is_on_host(given) and given.dtype.kind == "f":
        import numpy as np

        return np.array(value, np.int64)
    return given


def is_on_host(given: Any) -> bool:
    """Whether a `parameter` is a NumPy array."""
    return type(given) is not Array and hasattr(given, "ndim")


def refuse_if(op: str, given: Any, is_bad: Callable[[NDArray[Any]], Any], refusal: str) -> None:
    """Raises for a `parameter` on the host with an element that `is_bad`."""
    if is_on_host(given) and given.dtype.kind in "biuf" and is_bad(given).any():
        raise ValueError(f"{op}: {refusal}, not {given}")


def shape_of(given: Any) -> tuple[int, ...]:
    return getattr(given, "shape", ())


def size_for(op: str, size: Ints | None, dtype: DTypeLike, out: Array | None) -> Ints | None:
    """The size of a draw that may go to `out`. That is checked first, so that a refusal leaves the generator as it was."""
    if out is None:
        return size
    if type(out) is not Array:
        raise TypeError(f"{op}: `out` has to be an array of wgtensor, not {type(out).__name__}")
    if out.dtype != as_dtype(dtype):
        raise TypeError(f"{op}: `out` has to be of {as_dtype(dtype).name}, not {out.dtype.name}")
    if size is not None and sizes(op, size) != out.shape:
        raise ValueError(f"{op}: `size` is {size}, but `out` has shape {out.shape}")
    if not out._is_writeable:
        raise ValueError(f"{op}: `out` is read-only")
    return out.shape


def draw(
    rng: _native.Rng,
    law: Callable[..., Array],
    given: list[Any],
    size: Ints | None,
    *others: object,
    gives_numbers: bool = True,
) -> Drawn:
    """A draw of the rule `law` for elementwise `parameter`s."""
    if any(map(is_on_host, given)) and not any(type(each) is Array for each in given):
        # Some laws check nothing for an empty draw.
        probed = 0 if size is not None and 0 in ints(size) else ()
        for numbers in _extremes([each for each in given if each is not None]):
            law(_native.Rng(0, 0, 0), *numbers, *given[len(numbers) :], probed, *others)
    drawn = law(rng, *given, size, *others)
    # As in NumPy, one value is a number of Python's, which does not widen what it meets.
    return drawn.item() if gives_numbers and size is None and not drawn.ndim and not drawn._is_traced else drawn


def _extremes(given: list[Any]) -> list[tuple[Any, ...]]:
    """The parameters of the elements at which one of them, or the difference of two, is least or greatest.

    If any element is bad, one of these almost always is. So the crate's checks of numbers serve for arrays too.
    """
    import numpy as np

    try:
        shape = broadcast_shapes(*map(shape_of, given))
    except ValueError:
        # The draw itself refuses them, by its name.
        return []
    arrays = [np.broadcast_to(each, shape) for each in given]
    if not 0 < math.prod(shape) <= _MOST_PROBED or any(array.dtype.kind not in "biuf" for array in arrays):
        return []
    with np.errstate(all="ignore"):
        gaps = [np.subtract(a, b, dtype=np.float64) for a, b in itertools.combinations(arrays, 2)]
    places = {int(place) for key in arrays + gaps for place in (key.argmin(), key.argmax())}
    return [tuple(array.flat[place].item() for array in arrays) for place in sorted(places)]


def covariance_tolerance(cov: Any, check_valid: str, tol: float) -> float:
    """The tolerance of the check on the GPU, which is infinite if `cov` could be checked here."""
    if check_valid not in ("warn", "raise", "ignore"):
        raise ValueError(f"multivariate_normal: `check_valid` is 'warn', 'raise' or 'ignore', not {check_valid!r}")
    if check_valid == "ignore":
        return math.inf
    if not is_on_host(cov) or cov.dtype.kind not in "biuf" or cov.shape != (len(cov), len(cov)):
        return tol
    if not _is_semidefinite(cov, tol):
        complaint = "multivariate_normal: covariance is not symmetric positive-semidefinite"
        if check_valid == "raise":
            raise ValueError(complaint)
        warnings.warn(complaint, RuntimeWarning, stacklevel=3)
    return math.inf


def _is_semidefinite(cov: NDArray[Any], tol: float) -> bool:
    import numpy as np

    wide = cov.astype(np.float64)
    if not np.isfinite(wide).all():
        return False
    epsilon = np.finfo(cov.dtype if cov.dtype.kind == "f" else np.float64).eps
    slack = tol + (float(epsilon) * len(cov)) * np.abs(wide).max(initial=np.finfo(np.float64).tiny)
    try:
        np.linalg.cholesky(wide + slack * np.eye(len(cov)))
    except np.linalg.LinAlgError:
        return False
    return bool(np.allclose(wide, wide.T, rtol=tol, atol=slack))
