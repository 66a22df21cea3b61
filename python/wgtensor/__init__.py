"""NumPy's answers on every GPU: a namespace of the Python array API standard.

>>> import wgtensor as xp
>>> print(xp.sum(xp.arange(4) / 2))
3.0
"""

from math import e, inf, nan, pi

# `_array` comes first, since the modules that it imports refer back to it.
from ._array import Array

# isort: off
# fmt: off
from . import _native, _ufuncs, fft, linalg, nn, random
from ._creation import (
    arange, array, asarray, ascontiguousarray, astype, diag, empty, empty_like, eye, from_dlpack, full, full_like,
    linspace, meshgrid, ones, ones_like, tril, triu, zeros, zeros_like,
)
from ._device import Device
from ._dtypes import (
    DType, bfloat16, bool_, complex128, complex64, float16, float32, float64, float8_e4m3fn, float8_e4m3fnuz,
    float8_e5m2, int16, int32, int64, int8, uint16, uint32, uint64, uint8,
)
from ._elementwise import allclose, angle, clip, isclose, positive, where
from ._files import load, save
from ._gradients import grad, stop_gradient, value_and_grad, vjp
from ._inspection import __array_namespace_info__, can_cast, finfo, iinfo, isdtype, result_type
from ._manipulation import (
    array_split, broadcast_arrays, broadcast_shapes, broadcast_to, concat, concatenate, diagonal, expand_dims, flip,
    matrix_transpose, moveaxis, pad, permute_dims, ravel, repeat, reshape, roll, sliding_window_view, split,
    squeeze, stack, swapaxes, take, take_along_axis, tile, transpose, unstack,
)
from ._products import dot, einsum, kron, outer, tensordot, trace, vecdot
from ._reductions import (
    all, any, argmax, argmin, cumprod, cumsum, cumulative_prod, cumulative_sum, diff, matmul, max, mean, min, prod,
    std, sum, var,
)
from ._running import Profile, Stats, eval, profile, stats, synchronize
from ._scattering import add, index_add, maximum, minimum, multiply, put_along_axis
from ._sorting import (
    argsort, isin, nonzero, searchsorted, sort, top_k, unique, unique_all, unique_counts, unique_inverse,
    unique_values,
)
from ._statistics import (
    bincount, count_nonzero, cummax, cummin, histogram, interp, median, nanmax, nanmean, nanmin, nansum, quantile,
)
from ._ufuncs import *

__all__ = [  # noqa: RUF022
    "Array", "DType", "Device", "Profile", "Stats", "__array_namespace_info__", "add", "all", "allclose", "angle",
    "any", "arange", "argmax", "argmin", "argsort", "array", "array_split", "asarray", "ascontiguousarray", "astype",
    "bfloat16", "bincount", "bool", "bool_", "broadcast_arrays", "broadcast_shapes", "broadcast_to", "can_cast",
    "clip", "complex128", "complex64", "concat", "concatenate", "count_nonzero", "cummax", "cummin", "cumprod",
    "cumsum", "cumulative_prod", "cumulative_sum", "diag", "diagonal", "diff", "dot", "e", "einsum", "empty",
    "empty_like", "eval", "expand_dims", "eye", "fft", "finfo", "flip", "float16", "float32", "float64",
    "float8_e4m3fn", "float8_e4m3fnuz", "float8_e5m2", "from_dlpack", "full", "full_like", "grad", "histogram",
    "iinfo", "index_add", "inf", "int16", "int32", "int64", "int8", "interp", "isclose", "isdtype", "isin", "kron",
    "linalg", "linspace", "load", "matmul", "matrix_transpose", "max", "maximum", "mean", "median", "meshgrid",
    "min", "minimum", "moveaxis", "multiply", "nan", "nanmax", "nanmean", "nanmin", "nansum", "ndarray", "newaxis",
    "nn", "nonzero", "ones", "ones_like", "outer", "pad", "permute_dims", "pi", "positive", "prod", "profile",
    "put_along_axis", "quantile", "random", "ravel", "repeat", "reshape", "result_type", "roll", "save",
    "searchsorted", "sliding_window_view", "sort", "split", "squeeze", "stack", "stats", "std", "stop_gradient",
    "sum", "swapaxes", "synchronize", "take", "take_along_axis", "tensordot", "tile", "top_k", "trace", "transpose",
    "tril", "triu", "uint16", "uint32", "uint64", "uint8", "unique", "unique_all", "unique_counts", "unique_inverse",
    "unique_values", "unstack", "value_and_grad", "var", "vecdot", "vjp", "where", "zeros", "zeros_like",
]
__all__ += _ufuncs.__all__
# fmt: on

__version__ = _native.VERSION
__array_api_version__ = "2025.12"
bool = bool_
ndarray = Array
newaxis = None


def _publish(name: str) -> None:
    """Makes `dir`, `repr` and pickles show a module's public names only, so that private modules stay free to change."""
    import sys

    module = sys.modules[name]
    vars(module)["__dir__"] = lambda: {*module.__all__, *(each for each in vars(module) if each.startswith("__"))}
    for member in map(vars(module).get, module.__all__):
        if not isinstance(member, DType) and getattr(member, "__module__", "").startswith(f"{__name__}._"):
            member.__module__ = name


for _name in (__name__, fft.__name__, linalg.__name__, nn.__name__, random.__name__):
    _publish(_name)
