"""Statistics, sorting, sets and calculus against NumPy, on calls that are drawn at random.

A call gives NumPy's dtypes, shapes and values, or its kind of error. `WGTENSOR_TEST_LEVEL=full` draws many more.
"""

import os
import warnings
import zlib

import numpy as np
import pytest
from comparing import NUMPYS, assert_like_numpy, normal

import wgtensor as xp

SEED = int(os.environ.get("WGTENSOR_TEST_SEED", "0"))
IS_FULL = os.environ.get("WGTENSOR_TEST_LEVEL") == "full"
# Each dtype and layout compiles kernels of its own, so few calls are read. The others are checked for their form alone.
READ, UNREAD = (30, 200) if IS_FULL else (1, 30)
REAL = [name for name in NUMPYS if "complex" not in name]
# NumPy's differences of these wrap, or are logical.
SIGNED = [name for name in NUMPYS if name[0] not in "ub"]
METHODS = """linear lower higher nearest midpoint inverted_cdf averaged_inverted_cdf closest_observation hazen weibull
interpolated_inverted_cdf median_unbiased normal_unbiased""".split()
RULES = ["auto", "fd", "scott", "sqrt", "rice", "sturges", "doane", "stone"]


class Draw:
    def __init__(self, name, trial):
        self.rng = np.random.default_rng([SEED, zlib.crc32(name.encode()), trial])
        # The first call is an ordinary one, so that even a single one has values to compare.
        self.is_plain = trial == 0

    def one(self, *choices):
        return choices[self.rng.integers(len(choices))]

    def seldom(self, odd, usual):
        return odd if self.rng.random() < 0.08 and not self.is_plain else usual

    def shape(self, rank=None):
        rank = self.seldom(0, self.one(1, 2, 2, 3)) if rank is None else rank
        return tuple(self.seldom(self.one(0, 1), self.one(3, 4, 5, 8)) for _ in range(rank))

    def array(self, shape=None, dtypes=NUMPYS, odd=(np.nan,), low=-9):
        """Small numbers with ties, and in half of the calls some of `odd`."""
        shape, dtype = self.shape() if shape is None else shape, np.dtype(self.one(*dtypes))
        dtype = np.dtype("float32") if self.is_plain and "float32" in dtypes else dtype
        low, high = (0, 2) if dtype.kind == "b" else (0 if dtype.kind == "u" else low, 10)
        x = np.array(self.rng.integers(low, high, shape), dtype)
        if dtype.kind == "c":
            x += 1j * self.rng.integers(-1, 2, shape)
        if dtype.kind in "fc":
            x /= 4
            if odd and self.one(True, False):
                x[self.rng.random(shape) < 0.2] = self.one(*odd)
        return x

    def axis(self, x):
        return self.seldom(x.ndim + 1, int(self.rng.integers(-x.ndim, x.ndim)) if x.ndim else 1)

    def axes(self, x):
        several = tuple(self.rng.permutation(x.ndim)[: self.one(1, 2, 3)].tolist())
        return self.one(None, self.axis(x), self.axis(x), several)

    def weights(self, x, axis, dtypes=REAL):
        fits = axis is not None and all(-x.ndim <= each < x.ndim for each in np.ravel(axis))
        shape = self.one(x.shape, tuple(x.shape[each] for each in np.ravel(axis).tolist())) if fits else x.shape
        return self.array(self.seldom((7,), shape), dtypes, (), self.seldom(-1, 1))

    def rising(self, size, dtypes=("int64", "float32", "float64")):
        return (np.cumsum(self.rng.integers(1, 4, size)) - 4).astype(self.one(*dtypes))


def reduction(d, **more):
    x = d.array()
    return [x], {"axis": d.axes(x), "keepdims": d.one(False, True), **more}


def masked(d, **more):
    (x,), keywords = reduction(d, **more)
    return [x], keywords | d.one({}, {"where": d.array(x.shape[-1:], ["bool"])})


def along(d, *more, **keywords):
    x = d.array()
    return [x, *more], {"axis": d.one(None, d.axis(x), d.axis(x)), **keywords}


def quantiles(d, whole, skips_nan=False):
    x = d.array(dtypes=d.seldom(NUMPYS, REAL))
    axis, method = d.axes(x), d.seldom("best", d.one(*METHODS))
    most = 9 if x.dtype == bool else d.seldom(12, 9)
    shares = d.rng.integers(0, most, d.one((), (3,), (2,) if skips_nan else (2, 2))) * (whole / 8)
    q = d.one(shares, shares.tolist(), shares.tolist(), shares.astype("float32"))
    # NumPy spreads weights over one axis alone, and not where it skips NaN.
    spread = axis if isinstance(axis, int) and not skips_nan else None
    weighted = {"weights": d.weights(x, spread), "method": d.seldom("lower", "inverted_cdf")}
    return [x, q], {"axis": axis, "method": method, "keepdims": d.one(False, True), **d.one({}, {}, weighted)}


def averages(d):
    (x,), keywords = reduction(d, returned=d.one(False, True))
    return [x], {"weights": d.one(None, d.weights(x, keywords["axis"]), d.weights(x, keywords["axis"])), **keywords}


def covariances(d):
    x, rowvar = d.array(d.shape(d.seldom(3, d.one(1, 2, 2))), odd=()), d.one(True, False)
    return [x, d.one(None, d.array(x.shape, odd=())), rowvar], d.one({}, {}, {"dtype": "complex64"})


def weighted_covariances(d):
    (x, y, rowvar), keywords = covariances(d)
    size = d.seldom(2, x.shape[-1 if rowvar else 0])
    weights = {name: d.rng.integers(d.seldom(-1, 1), 4, size) for name in ("fweights", "aweights") if d.one(0, 1)}
    return [x, y, rowvar, d.one(False, True), d.one(None, 0, d.seldom(0.5, 1))], keywords | weights


def vectors(d):
    a, v = (d.array(d.shape(d.seldom(2, 1)), odd=()) for _ in range(2))
    if {a.dtype.kind, v.dtype.kind} == {"f"}:
        a = d.array(a.shape, [a.dtype.name], (np.nan, np.inf))
    return [a, v, d.seldom("all", d.one("full", "same", "valid"))], {}


def binned(d, **keywords):
    x = d.array(dtypes=REAL, odd=d.seldom((np.nan, np.inf), ()))
    bins = d.one(d.seldom(0, 4), d.rising(d.one(2, 5))[:: d.seldom(-1, 1)], d.one(*RULES), d.seldom("some", 8))
    weights = d.one(None, None, d.array(d.seldom((7,), x.shape), ["int64", "float32", "complex128"], ()))
    return [x, bins, d.one(None, d.seldom((1, 0), (-2, 6)))], {"weights": weights, **keywords}


def cells(d, rank):
    sample = d.array((d.seldom(0, 20), rank), ["int16", "float32", "float64"], d.seldom((np.nan,), ()))
    bins = d.one(d.seldom(0, 2), [d.one(4, d.rising(3)) for _ in range(d.seldom(4, rank))])
    ranges = d.one(None, [d.one(None, (-2, 6)) for _ in range(rank)])
    return sample, {"bins": bins, "range": ranges, "density": d.one(False, True), "weights": d.one(None, d.rising(20))}


def in_a_plane(d):
    sample, keywords = cells(d, 2)
    return list(sample.T), keywords


def in_space(d):
    sample, keywords = cells(d, d.one(1, 3))
    return [d.one(sample, list(sample.T))], keywords


def interpolation(d):
    size = d.seldom(0, 4)
    keywords = d.one({}, {"left": -1, "right": 7.5}, {"period": d.seldom(0, d.one(13, -13.5))})
    return [d.array(dtypes=REAL), d.rising(size), d.array((d.seldom(3, size),), odd=())], keywords


def pair(d, **keywords):
    odd = d.one((), (np.nan,))
    return [d.array(odd=odd), d.array(odd=odd)], keywords


def keys(d):
    first = d.array()
    others = [d.array(d.seldom((7,), first.shape)) for _ in range(d.one(0, 1, 2))]
    return [d.one([first, *others], np.stack([first, first * first]))], {"axis": d.axis(first)}


def with_zeros(d):
    x = d.array(odd=())
    return [x * (x.real > 1), d.seldom("x", d.one("fb", "F", "b")), d.axes(x)], {}


def slopes(d):
    x = d.array(dtypes=d.seldom(NUMPYS, SIGNED))
    axis = d.axes(x)
    sizes = [x.shape[each % x.ndim] for each in (range(x.ndim) if axis is None else np.ravel(axis)) if x.ndim]
    spacings = d.one([], [0.5], [d.one(2, d.rising(d.seldom(9, max(size, 2)))) for size in sizes])
    return [x, *spacings], {"axis": axis, "edge_order": d.seldom(3 if sizes else 1, d.one(1, 2))}


def areas(d):
    y = d.array(d.shape(d.one(1, 2, 3)), SIGNED)
    axis = d.axis(y) % y.ndim
    spacing = d.one({}, {"dx": 0.5}, {"x": d.rising(d.seldom(7, y.shape[axis]))}, {"x": d.array(y.shape, SIGNED)})
    return [y], {"axis": axis, **spacing}


def phases(d):
    x = d.array(dtypes=[name for name in SIGNED if "complex" not in name])
    return [x * 3, d.one(None, None, 5)], {"axis": d.axis(x), **d.one({}, {"period": d.one(4, 5, 2.5)})}


# These wait for the device, so they are always read.
WAITING = {
    "argwhere": lambda d: ([d.array()], {}),
    "average": averages,
    "bincount": lambda d: ([d.array((6,), REAL, (), d.seldom(-3, 0)), d.one(None, d.rising(6)), d.one(0, 12)], {}),
    "cov": weighted_covariances,
    "digitize": lambda d: ([d.array(), d.seldom([1, 3, 2], d.rising(4)[:: d.one(1, -1)]), d.one(False, True)], {}),
    "flatnonzero": lambda d: ([d.array()], {}),
    "histogram": lambda d: binned(d, density=d.one(False, True)),
    "histogram2d": in_a_plane,
    "histogram_bin_edges": binned,
    "histogramdd": in_space,
    "intersect1d": lambda d: pair(d, return_indices=d.one(False, True)),
    "nanargmax": lambda d: along(d, keepdims=d.one(False, True)),
    "nanargmin": along,
    "nanpercentile": lambda d: quantiles(d, 100, True),
    "nanquantile": lambda d: quantiles(d, 1, True),
    "percentile": lambda d: quantiles(d, 100),
    "quantile": lambda d: quantiles(d, 1),
    "setdiff1d": pair,
    "setxor1d": pair,
    "trim_zeros": with_zeros,
    "union1d": pair,
    "unique": lambda d: along(d, True, True, True, equal_nan=d.one(False, True)),
}
LAZY = {
    "argsort": lambda d: along(d, kind=d.seldom("best", "stable")),
    "convolve": vectors,
    "corrcoef": covariances,
    "correlate": vectors,
    "count_nonzero": reduction,
    "ediff1d": lambda d: ([d.array(), d.one(None, d.array()), d.one(None, 3)], {}),
    "gradient": slopes,
    "interp": interpolation,
    "isin": lambda d: pair(d, invert=d.one(False, True), kind=d.seldom("tree", None)),
    "lexsort": keys,
    "median": reduction,
    "nancumprod": lambda d: along(d, dtype="complex128"),
    "nancumsum": along,
    "nanmax": lambda d: d.one(reduction(d), masked(d, initial=1)),
    "nanmean": lambda d: masked(d, dtype=d.one(None, "complex128")),
    "nanmedian": reduction,
    "nanmin": lambda d: d.one(reduction(d), masked(d, initial=1)),
    "nanprod": lambda d: masked(d, dtype="complex128"),
    "nanstd": lambda d: masked(d, ddof=d.one(0, 1)),
    "nansum": lambda d: masked(d, initial=1),
    "nanvar": lambda d: masked(d, ddof=d.one(0, 1, 2.5)),
    "ptp": reduction,
    "searchsorted": lambda d: ([np.sort(d.array((6,))), d.array(), d.seldom("up", d.one("left", "right"))], {}),
    "sort": lambda d: along(d, order=d.seldom("field", None)),
    "sort_complex": lambda d: ([d.array()], {}),
    "trapezoid": areas,
    "unwrap": phases,
}
KINDS = (ZeroDivisionError, TypeError, ValueError, IndexError, RuntimeError)


def uploaded(given):
    if isinstance(given, (list, tuple)):
        return type(given)(map(uploaded, given))
    return xp.asarray(given) if isinstance(given, np.ndarray) else given


def assert_alike(got, want, tolerance):
    if isinstance(want, (list, tuple)):
        assert len(got) == len(want)
        for parts in zip(got, want, strict=True):
            assert_alike(*parts, tolerance)
        return
    want = np.asarray(want)
    assert (got.dtype.name, got.shape) == (want.dtype.name, want.shape), (got.dtype, got.shape, want.dtype, want.shape)
    if tolerance is not None and want.dtype.kind in "fc":
        bound = max(tolerance, 20 * float(np.finfo(want.dtype).eps))
        np.testing.assert_allclose(np.asarray(got), want, rtol=bound, atol=bound)
    elif tolerance is not None:
        np.testing.assert_array_equal(np.asarray(got), want)


def check(name, trial, reads):
    arguments, keywords = (WAITING | LAZY)[name](Draw(name, trial))
    print(f"call {trial} of {name}:", arguments, keywords)
    ours = lambda: getattr(xp, name)(*uploaded(arguments), **{key: uploaded(each) for key, each in keywords.items()})
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            want = getattr(np, name)(*arguments, **keywords)
    except KINDS as error:
        with pytest.raises(tuple(kind for kind in KINDS if isinstance(error, kind))):
            ours()
        return
    floats = [each.dtype for each in arguments if isinstance(each, np.ndarray) and each.dtype.kind in "fc"]
    assert_alike(ours(), want, max([1e-13, *(20 * float(np.finfo(each).eps) for each in floats)]) if reads else None)


@pytest.mark.parametrize("name", WAITING | LAZY)
def test_random_calls(name):
    for trial in range(READ + UNREAD * (name in LAZY)):
        check(name, trial, trial < READ)


@pytest.mark.parametrize("method", METHODS)
def test_each_method_of_quantile(method):
    shares = [0, 0.1, 0.25, 0.3, 0.35, 0.5, 0.99, 1]
    assert_like_numpy(lambda m, x: m.quantile(x, shares, method=method), normal(10, dtype="float64"), rtol=1e-13)


@pytest.mark.parametrize("rule", RULES)
def test_each_rule_for_bins(rule):
    assert_like_numpy(lambda m, x: m.histogram_bin_edges(x, rule), np.abs(normal(1000)))


@pytest.mark.parametrize("size, kth", [(9, [2, -2]), (9000, [1, 70]), (9000, -3)])
def test_partitions(size, kth):
    x = np.round(normal(size, 2), 1)
    x[5] = np.nan
    parted = xp.asarray(x)
    parted.partition(kth, axis=0)
    for got in (np.asarray(parted), np.take_along_axis(x, np.asarray(xp.argpartition(x, kth, 0)), 0)):
        pieces = np.split(got, [at % size + step for at in np.ravel(kth) for step in (0, 1)])
        np.testing.assert_array_equal(np.concatenate([np.sort(piece, 0) for piece in pieces]), np.sort(x, 0))


def test_bad_values_are_refused_at_the_call():
    x = xp.asarray(np.float32([1, np.nan, 0]))
    for kind, call in [
        (ValueError, lambda: xp.nanargmax(x[1:2])),
        (ValueError, lambda: xp.histogram(x)),
        (ValueError, lambda: xp.percentile(x, [5, 101])),
        (ValueError, lambda: xp.partition(x, 3)),
        (ValueError, lambda: xp.partition(x, True)),
        (TypeError, lambda: xp.partition(x, 1.0)),
        (IndexError, lambda: xp.quantile(x[:0], 0.5)),
        (ZeroDivisionError, lambda: xp.average(x[:2], weights=[1, -1])),
    ]:
        with pytest.raises(kind):
            call()


def test_text_is_a_key():
    names, numbers = ["b", "ab", "a", "é", "ab"], [0, 2, 0, 0, 1]
    assert xp.lexsort((numbers, names)).tolist() == np.lexsort((numbers, names)).tolist()


def test_an_input_that_may_be_overwritten_keeps_its_values():
    x = xp.asarray([[3, 1, 2], [9, 8, 7]])
    assert xp.median(x, 1, overwrite_input=True).tolist() == [2, 8]
    assert x.tolist() == [[1, 2, 3], [7, 8, 9]]


def test_trimming_gives_a_view():
    x = xp.asarray([0, 1, 0, 2, 0])
    xp.trim_zeros(x)[0] = 7
    assert x.tolist() == [0, 7, 0, 2, 0]
    assert xp.trim_zeros([0, 1, 0], "b") == [0, 1]
