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
from . import _native, fft, linalg, nn, random
from ._creation import (
    arange, array, asarray, ascontiguousarray, astype, diag, empty, empty_like, eye, from_dlpack, full, full_like,
    linspace, meshgrid, ones, ones_like, tril, triu, zeros, zeros_like,
)
from ._device import Device
from ._dtypes import (
    DType, bfloat16, bool_, complex128, complex64, float16, float32, float64, float8_e4m3fn, float8_e4m3fnuz,
    float8_e5m2, int16, int32, int64, int8, uint16, uint32, uint64, uint8,
)
from ._elementwise import (
    abs, absolute, acos, acosh, allclose, angle, arccos, arccosh, arcsin, arcsinh, arctan, arctan2, arctanh, asin,
    asinh, atan, atan2, atanh, bitwise_and, bitwise_invert, bitwise_left_shift, bitwise_not, bitwise_or,
    bitwise_right_shift, bitwise_xor, ceil, clip, conj, conjugate, copysign, cos, cosh, divide, equal, exp, exp2,
    expm1, floor, floor_divide, fmax, fmin, fmod, greater, greater_equal, hypot, imag, invert, isclose, isfinite,
    isinf, isnan, left_shift, less, less_equal, log, log10, log1p, log2, logaddexp, logical_and, logical_not,
    logical_or, logical_xor, mod, negative, nextafter, not_equal, positive, pow, power, real, reciprocal, remainder,
    right_shift, round, sign, signbit, sin, sinh, sqrt, square, subtract, tan, tanh, true_divide, trunc, where,
)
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

__all__ = [  # noqa: RUF022
    "Array", "DType", "Device", "Profile", "Stats", "__array_namespace_info__", "abs", "absolute", "acos", "acosh",
    "add", "all", "allclose", "angle", "any", "arange", "arccos", "arccosh", "arcsin", "arcsinh", "arctan",
    "arctan2", "arctanh", "argmax", "argmin", "argsort", "array", "array_split", "asarray", "ascontiguousarray",
    "asin", "asinh", "astype", "atan", "atan2", "atanh", "bfloat16", "bincount", "bitwise_and", "bitwise_invert",
    "bitwise_left_shift", "bitwise_not", "bitwise_or", "bitwise_right_shift", "bitwise_xor", "bool", "bool_",
    "broadcast_arrays", "broadcast_shapes", "broadcast_to", "can_cast", "ceil", "clip", "complex128", "complex64",
    "concat", "concatenate", "conj", "conjugate", "copysign", "cos", "cosh", "count_nonzero", "cummax", "cummin",
    "cumprod", "cumsum", "cumulative_prod", "cumulative_sum", "diag", "diagonal", "diff", "divide", "dot", "e",
    "einsum", "empty", "empty_like", "equal", "eval", "exp", "exp2", "expand_dims", "expm1", "eye", "fft", "finfo",
    "flip", "float16", "float32", "float64", "float8_e4m3fn", "float8_e4m3fnuz", "float8_e5m2", "floor",
    "floor_divide", "fmax", "fmin", "fmod", "from_dlpack", "full", "full_like", "grad", "greater", "greater_equal",
    "histogram", "hypot", "iinfo", "imag", "index_add", "inf", "int16", "int32", "int64", "int8", "interp",
    "invert", "isclose", "isdtype", "isfinite", "isin", "isinf", "isnan", "kron", "left_shift", "less",
    "less_equal", "linalg", "linspace", "load", "log", "log10", "log1p", "log2", "logaddexp", "logical_and",
    "logical_not", "logical_or", "logical_xor", "matmul", "matrix_transpose", "max", "maximum", "mean", "median",
    "meshgrid", "min", "minimum", "mod", "moveaxis", "multiply", "nan", "nanmax", "nanmean", "nanmin", "nansum",
    "ndarray", "negative", "newaxis", "nextafter", "nn", "nonzero", "not_equal", "ones", "ones_like", "outer", "pad",
    "permute_dims", "pi", "positive", "pow", "power", "prod", "profile", "put_along_axis", "quantile", "random",
    "ravel", "real", "reciprocal", "remainder", "repeat", "reshape", "result_type", "right_shift", "roll", "round",
    "save", "searchsorted", "sign", "signbit", "sin", "sinh", "sliding_window_view", "sort", "split", "sqrt",
    "square", "squeeze", "stack", "stats", "std", "stop_gradient", "subtract", "sum", "swapaxes", "synchronize",
    "take", "take_along_axis", "tan", "tanh", "tensordot", "tile", "top_k", "trace", "transpose", "tril", "triu",
    "true_divide", "trunc", "uint16", "uint32", "uint64", "uint8", "unique", "unique_all", "unique_counts",
    "unique_inverse", "unique_values", "unstack", "value_and_grad", "var", "vecdot", "vjp", "where", "zeros",
    "zeros_like",
]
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
