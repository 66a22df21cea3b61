"""NumPy's answers on every GPU: its arrays and functions, and a namespace of the Python array API standard.

>>> import wgtensor as xp
>>> print(xp.sum(xp.arange(4) / 2))
3.0
"""

from math import e, inf, nan, pi

from . import (
    _absent,
    _calculus,
    _choosing,
    _creation,
    _custom_op,
    _device,
    _dtypes,
    _elementwise,
    _files,
    _float_errors,
    _functional,
    _gradients,
    _grids,
    _histograms,
    _index_arrays,
    _inspection,
    _joining,
    _logic,
    _manipulation,
    _mathematics,
    _memory,
    _methods,
    _nan,
    _native,
    _padding,
    _parsing,
    _polynomials,
    _printing,
    _products,
    _publishing,
    _ranges,
    _rearranging,
    _reductions,
    _running,
    _scalar_types,
    _scattering,
    _sets,
    _sorting,
    _statistics,
    _transformations,
    _trees,
    _ufunc,
    _ufuncs,
    fft,
    lib,
    linalg,
    nn,
    random,
    special,
)
from ._calculus import *
from ._choosing import *
from ._creation import *
from ._custom_op import *
from ._device import *
from ._dtypes import *
from ._elementwise import *
from ._files import *
from ._float_errors import *
from ._functional import *
from ._gradients import *
from ._grids import *
from ._histograms import *
from ._index_arrays import *
from ._inspection import *
from ._joining import *
from ._logic import *
from ._manipulation import *
from ._mathematics import *
from ._memory import *
from ._nan import *
from ._native import Array
from ._padding import *
from ._parsing import *
from ._polynomials import *
from ._printing import *
from ._products import *
from ._ranges import *
from ._rearranging import *
from ._reductions import *
from ._running import *
from ._scalar_types import *
from ._scattering import *
from ._sets import *
from ._sorting import *
from ._statistics import *
from ._transformations import *
from ._trees import *
from ._ufunc import *
from ._ufuncs import *

__all__ = [
    "Array",
    "bool",
    "dtype",
    "e",
    "euler_gamma",
    "fft",
    "inf",
    "lib",
    "linalg",
    "nan",
    "ndarray",
    "newaxis",
    "nn",
    "pi",
    "random",
    "special",
]
__all__ += _calculus.__all__
__all__ += _choosing.__all__
__all__ += _creation.__all__
__all__ += _custom_op.__all__
__all__ += _device.__all__
__all__ += _dtypes.__all__
__all__ += _elementwise.__all__
__all__ += _files.__all__
__all__ += _float_errors.__all__
__all__ += _functional.__all__
__all__ += _gradients.__all__
__all__ += _grids.__all__
__all__ += _histograms.__all__
__all__ += _index_arrays.__all__
__all__ += _inspection.__all__
__all__ += _joining.__all__
__all__ += _logic.__all__
__all__ += _manipulation.__all__
__all__ += _mathematics.__all__
__all__ += _memory.__all__
__all__ += _nan.__all__
__all__ += _padding.__all__
__all__ += _parsing.__all__
__all__ += _polynomials.__all__
__all__ += _printing.__all__
__all__ += _products.__all__
__all__ += _ranges.__all__
__all__ += _rearranging.__all__
__all__ += _reductions.__all__
__all__ += _running.__all__
__all__ += _scalar_types.__all__
__all__ += _scattering.__all__
__all__ += _sets.__all__
__all__ += _sorting.__all__
__all__ += _statistics.__all__
__all__ += _transformations.__all__
__all__ += _trees.__all__
__all__ += _ufunc.__all__
__all__ += _ufuncs.__all__

__version__ = _native.VERSION
__array_api_version__ = "2025.12"
bool = bool_
dtype = DType
euler_gamma = 0.5772156649015329
ndarray = Array
newaxis = None

__getattr__ = _absent.find

_methods.complete_array()
_publishing.publish(__name__)
