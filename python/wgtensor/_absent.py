"""The names that are looked up when first asked for, and why some of NumPy's are missing."""

from __future__ import annotations

import importlib
from typing import Any, NoReturn

_REASONS = {
    "arrays on the GPU hold only bools and numbers, not text, objects or records": (
        "ScalarType bytes_ char character flexible fromregex object_ rec recarray record str_ strings void"
    ),
    "arrays on the GPU hold no dates or times": (
        "busday_count busday_offset busdaycalendar datetime64 datetime_as_string datetime_data is_busday isnat "
        "timedelta64"
    ),
    "the widest float on the GPU is float64": "clongdouble complex256 float128 longdouble",
    "use arrays of two axes, `@` and `block`": "asmatrix bmat matrix",
    "use `where`, or the functions that skip NaN": "ma",
    "use `polyfit`, `polyval` and their kin": "polynomial",
    "it would give objects; use `vectorize`": "frompyfunc",
    "it visits elements one at a time; use `ndindex`, `flat` or `broadcast_arrays`": (
        "broadcast flatiter nditer nested_iters"
    ),
    "`einsum` always finds a cheap order itself": "einsum_path",
    "a GPU does not report floating-point errors": "geterrcall seterrcall",
    "it is about the host's memory, where `numpy.asarray` makes a copy": (
        "byteswap ctypes ctypeslib data getfield little_endian memmap setfield"
    ),
    "use `save`, or `pickle.dump`": "dump",
    "it is about NumPy's own build, types or workings; ask `numpy`": (
        "core dtypes f2py get_include getbufsize info mintypecode sctypeDict setbufsize show_config show_runtime test "
        "typecodes typename"
    ),
}
_WHY = {name: reason for reason, names in _REASONS.items() for name in names.split()}


def find(name: str) -> Any:
    """The package's `__getattr__`. What it finds needs NumPy, which takes longer to import than all of ours."""
    if name in ("emath", "exceptions", "testing", "typing"):
        return importlib.import_module(f"wgtensor.{name}")
    if name in ("True_", "False_"):
        # Ours would open the device, and be lost with it.
        return getattr(importlib.import_module("numpy"), name)
    raise AttributeError(f"module 'wgtensor' has no attribute {name!r}" + (f": {_WHY[name]}" if name in _WHY else ""))


def attribute(name: str) -> Any:
    """One that NumPy's arrays have, and ours explain."""

    def refuse(*_: object) -> NoReturn:
        raise AttributeError(f"an array of wgtensor has no attribute {name!r}: {_WHY[name]}")

    return property(refuse, refuse, doc=f"Missing: {_WHY[name]}.")
