"""`numpy.testing`, whose comparisons here get a copy on the host of each of our arrays."""

import functools
from collections.abc import Callable
from typing import Any

import numpy.testing

from ._dispatch import on_host
from ._dtypes import DType

_COMPARISONS = """assert_allclose assert_almost_equal assert_approx_equal assert_array_almost_equal
assert_array_almost_equal_nulp assert_array_compare assert_array_equal assert_array_less assert_array_max_ulp
assert_equal""".split()

__all__ = list(numpy.testing.__all__)


def _comparing_copies(comparison: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(comparison)
    def compare(*arguments: Any, **keywords: Any) -> Any:
        __tracebackhide__ = True
        # NumPy would take a complex dtype of ours for a complex number, since it has a `dtype`.
        given = tuple(each.dtype if type(each) is DType else each for each in arguments)
        return on_host(comparison, given, keywords)

    return compare


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'wgtensor.testing' has no attribute {name!r}")
    theirs = getattr(numpy.testing, name)
    return _comparing_copies(theirs) if name in _COMPARISONS else theirs
