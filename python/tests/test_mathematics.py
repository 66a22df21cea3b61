"""Ufuncs, ranges, margins, polynomials, products and linear algebra against NumPy, on seeded arguments that are often wrong."""

import pickle
import random
import warnings

import numpy as np
import pytest
from comparing import NUMPYS, assert_like_numpy, normal

import wgtensor as xp

KINDS = (np.exceptions.AxisError, np.linalg.LinAlgError, TypeError, ValueError, IndexError)
SHAPES = [(), (0,), (1,), (3,), (4,), (0, 3), (2, 0), (1, 1), (2, 3), (3, 3), (4, 2), (2, 3, 3), (0, 2, 2), (2, 2, 4)]
ROWS = [(), (1,), (3,), (2, 3)]
VECTORS = [(1,), (2,), (3,), (5,)]


class Draws(random.Random):
    def array(self, shapes=SHAPES, dtypes=NUMPYS):
        shape, dtype = self.choice(shapes), self.choice(dtypes)
        real, imag = np.random.default_rng(self.getrandbits(32)).uniform(1, 9, (2, *shape))
        return np.asarray(real + 1j * imag if "complex" in dtype else real).astype(dtype)

    def of(self, *choices):
        return self.choice(choices)

    def axis(self):
        return self.of(-3, -2, -1, -1, 0, 0, 1, 2)

    def flag(self):
        return self.of(False, True)

    def order(self):
        return self.of(None, None, 0, 1, -1, 2, -2, 3, np.inf, -np.inf, "fro", "nuc")

    def pairs(self, *values):
        a, b, c, d = self.choices(values, k=4)
        return self.of(a, a, (a, b), ((a, b),), ((a, b), (c, d)), ((a,), (b,)))

    def margins(self, shapes=SHAPES, dtypes=NUMPYS):
        mode, keywords = self.of(
            *[(mode, {}) for mode in ("edge", "wrap", "maximum", "mean", "other")],
            ("edge", {"end_values": 1}),
            ("constant", {"constant_values": self.pairs(0, 1, 7)}),
            ("linear_ramp", {"end_values": self.pairs(0, 1, 20)}),
            (self.of("reflect", "symmetric"), {"reflect_type": self.of("even", "odd", "odd")}),
            (self.of("maximum", "minimum", "mean", "median"), {"stat_length": self.pairs(1, 2, 9)}),
        )
        return [
            self.array(shapes, dtypes),
            self.of(self.pairs(0, 1, 2, 7), self.pairs(1, 5), 2, -1, 1.0),
            mode,
        ], keywords


def unary(d):
    return [d.array()], {}


def binary(d):
    return [d.array([(0, 1, 3), *ROWS]), d.of(d.array(ROWS), d.array(ROWS), 2, 1.5)], {}


def arrays(d):
    return [d.array(), d.array()], {}


def polynomials(d):
    return [d.array(VECTORS, NUMPYS[1:]), d.array(VECTORS, NUMPYS[1:])], {}


def spaced(d):
    ends = [d.of(2, 7.5, 1 + 2j, d.array(SHAPES[:5]), d.array(SHAPES[:9])) for _ in range(2)]
    return ends, {"num": d.of(-1, 0, 1, 2, 5), "endpoint": d.flag(), "axis": d.of(0, 0, -1, 1)}


MATRICES = ["int16", "float32", "float64", "complex64"]
CALLS = {
    **dict.fromkeys("bitwise_count deg2rad degrees fabs frexp modf rint spacing sinc nan_to_num".split(), unary),
    **dict.fromkeys("isposinf isneginf iscomplex isreal real_if_close fix".split(), unary),
    **dict.fromkeys("float_power gcd lcm heaviside logaddexp2".split(), binary),
    **dict.fromkeys("inner vdot matvec vecmat".split(), arrays),
    **dict.fromkeys("polyadd polysub polymul".split(), polynomials),
    "polydiv": lambda d: ([d.array(VECTORS, ["int16", "float64"]), d.array(VECTORS, ["int16", "float64"])], {}),
    **dict.fromkeys("linspace logspace".split(), spaced),
    "geomspace": lambda d: ([d.of(0, -2, 3.5), d.of(7, -9, 2j), d.of(0, 1, 5), d.flag()], {}),
    **dict.fromkeys("bartlett blackman hamming hanning".split(), lambda d: ([d.of(-1, 0, 1, 2, 7, 8.0)], {})),
    "kaiser": lambda d: ([d.of(0, 1, 2, 7), d.of(0, -2, 14.0)], {}),
    "ldexp": lambda d: ([d.of(3, 0.5, d.array(ROWS), d.array(ROWS)), d.of(3, 0.5, d.array(ROWS, NUMPYS[:8]))], {}),
    "round": lambda d: ([d.array(), d.of(0, 1, 2, -1, 0.5)], {}),
    "angle": lambda d: ([d.array(dtypes=NUMPYS[1:]), d.flag()], {}),
    "packbits": lambda d: ([d.array(), d.of(None, 0, -1), d.of("big", "little", "other")], {}),
    "unpackbits": lambda d: (
        [
            d.array(SHAPES[2:5] + SHAPES[7:12], ["uint8"] * 5 + ["int8"]),
            d.of(None, 0, -1),
            d.of(None, 0, 5, 40, -3, -99),
        ],
        {},
    ),
    "pad": Draws.margins,
    "vander": lambda d: ([d.array(SHAPES[:7]), d.of(None, 0, 1, 3, -1), d.flag()], {}),
    "poly": lambda d: ([d.array([(2, 3), *VECTORS], MATRICES)], {}),
    "polyval": lambda d: ([d.array(SHAPES[:9]), d.array()], {}),
    "polyder": lambda d: ([d.array([(0,), *VECTORS]), d.of(-1, 0, 1, 2, 6)], {}),
    "polyint": lambda d: ([d.array(VECTORS), d.of(-1, 0, 1, 3), d.of(None, 2, [1, 2], [1j, 2, 3])], {}),
    "cross": lambda d: (
        [d.array([(3,), (3, 3), (4, 3), (1, 3, 3)]), d.array([(3,), (3, 3), (4,)]), d.axis(), d.of(0, -1), d.of(0, -1)],
        {},
    ),
    "vecdot": lambda d: ([d.array(), d.array([(3,), (3, 3)])], {"axis": d.of(0, -1), "keepdims": d.flag()}),
    "linalg.norm": lambda d: (
        [d.array(dtypes=MATRICES), d.order(), d.of(None, d.axis(), (d.axis(), d.axis())), d.flag()],
        {},
    ),
    "linalg.cond": lambda d: ([d.array(dtypes=MATRICES), d.of(None, 1, -1, -2, np.inf, "fro", "nuc")], {}),
    "linalg.multi_dot": lambda d: (
        [[d.array([(3,), (3, 3), (3, 3), (3, 3), (2, 3)], ["bool", *MATRICES]) for _ in range(d.of(1, 2, 3, 4))]],
        {},
    ),
    "linalg.matrix_power": lambda d: ([d.array(), d.of(0, 1, 2)], {}),
    "linalg.matrix_rank": lambda d: ([d.array(SHAPES[7:12], ["float32"]), d.of(None, 2.5), d.flag()], {}),
    "linalg.pinv": lambda d: ([d.array(SHAPES[7:12], MATRICES), d.of(1e-6, 0.3), d.flag()], {}),
    "linalg.qr": lambda d: ([d.array(dtypes=MATRICES), d.of("r", "raw", "economic", "complete", "other")], {}),
    "linalg.svd": lambda d: ([d.array(dtypes=MATRICES), d.flag(), False, d.flag()], {}),
    "linalg.tensorinv": lambda d: ([d.array([(2, 2, 4), (4, 2, 2), (3, 3)], MATRICES), d.of(0, 1, 2)], {}),
    "linalg.tensorsolve": lambda d: (
        [d.array([(2, 2, 4), (4, 2, 2)], MATRICES), d.array([(4,), (2, 2)], MATRICES), d.of(None, (0, 1))],
        {},
    ),
}


def call(m, name, arguments, keywords):
    def moved(each):
        return list(map(moved, each)) if type(each) is list else m.asarray(each) if type(each) is np.ndarray else each

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            function = getattr(m.linalg, name[7:]) if "." in name else getattr(m, name)
            results = function(*map(moved, arguments), **keywords)
        except KINDS as error:
            return error
    return list(results) if isinstance(results, tuple) else [results]


def compare(name, arguments, keywords, reads):
    """Says whether the call gave any elements."""
    ours, theirs = (call(m, name, arguments, keywords) for m in (xp, np))
    context = f"{name} of {arguments!r} and {keywords}: {ours if isinstance(ours, Exception) else 'results'}"
    if isinstance(theirs, Exception):
        assert isinstance(ours, next(kind for kind in KINDS if isinstance(theirs, kind))), f"{context}, not {theirs!r}"
        return False
    reads = reads and theirs[0].dtype != "complex128"
    assert not isinstance(ours, Exception), context
    for got, want in zip(ours, theirs, strict=True):
        assert (got.dtype.name, got.shape) == (want.dtype.name, want.shape), context
        if reads:
            tolerance = {"e": 2e-2, "f": 1e-3, "d": 1e-5}.get(want.dtype.char.lower(), 0)
            np.testing.assert_allclose(np.asarray(got), want, tolerance, tolerance, err_msg=context)
    return reads and theirs[0].size > 1


@pytest.mark.parametrize("name", CALLS)
def test_a_function_is_like_numpys(name):
    """Reading compiles kernels, so it reads only the first result that has several elements and is not `complex128`."""
    draws, has_read = Draws(name), False
    waits = name in "poly polydiv polymul real_if_close".split() or "rank" in name or "tensor" in name
    for _ in range(8 if waits else 150):
        has_read |= compare(name, *CALLS[name](draws), reads=not has_read)


def test_margins_have_numpys_values():
    draws = Draws(0)
    results = (compare("pad", *draws.margins([(4,), (2, 3)], ["int32"]), reads=True) for _ in range(24))
    assert sum(results) > 6
    assert xp.pad(xp.ones((1, 2, 3)), {-1: (1, 2), 0: 1}).shape == (3, 2, 6)
    assert xp.pad(xp.ones((2, 3)).T, 1).flags.f_contiguous

    def count_axes(vector, widths, axis, keywords):
        vector[: widths[0]] = axis + keywords["start"]

    assert_like_numpy(lambda m, x: m.pad(x, (1, 0), count_axes, start=5), normal(2, 2))


def test_ufuncs_take_their_options():
    x = np.array([12, -18, 30], "int32")
    assert_like_numpy(lambda m, x: (m.gcd.reduce(x), m.lcm.accumulate(m.abs(x)), m.ldexp(1.5, x)), x)
    assert_like_numpy(lambda m, x: m.frexp(x, out=(m.zeros(3), m.zeros(3, "int64")), where=x > 0), x)
    assert_like_numpy(lambda m, x: (x.round(-1), m.linspace(x, 50, 3, retstep=True)[1]), x)
    floats = xp.asarray([np.nan, -np.inf])
    assert xp.nan_to_num(floats, copy=False, nan=2) is floats
    assert floats.tolist() == [2, np.finfo(float).min]


def test_products_and_transforms_take_axes_and_out():
    a, b = normal(3, 2, 4), normal(4, 2, 3)
    assert_like_numpy(lambda m, a, b: m.matmul(a, b, axes=[(0, 2), (0, 2), (2, 0)]), a, b, rtol=1e-5)
    assert_like_numpy(lambda m, a: m.fft.fft(a=a, out=m.zeros(a.shape, "complex64")), a, rtol=1e-4)
    with pytest.raises(ValueError, match="fft"):
        xp.fft.fft(a, out=xp.zeros(3, "complex64"))


def test_a_fit_has_numpys_diagnostics():
    x, y, weights = np.arange(6.0), normal(6, 2, dtype="float64"), np.arange(1.0, 7.0)
    assert_like_numpy(lambda m, x, y, w: m.polyfit(x, y, 2, w=w, cov=True), x, y, weights, rtol=1e-9)
    assert_like_numpy(lambda m, x, y: m.polyfit(x, y, 2, full=True)[1:4:2], x, y, rtol=1e-9)
    with pytest.warns(np.exceptions.RankWarning):
        xp.polyfit(xp.ones(6), y, 2)
    with pytest.raises(TypeError, match=r"polyfit: shapes \[6\] and \[5, 2\]"):
        xp.polyfit(x, y[1:], 2)


def test_poly1d():
    def program(m):
        p, q = m.poly1d([0, 1.0, -3, 2, 0]), m.poly1d([2.0, 1], variable="t")
        q[3] = 4
        results = [p + q, 1 - p, p * q, p**2, *(p / q), p / 2, p(q), p.deriv(), p.integ(2, [1, 2])]
        return [p.roots, p(0.5), p[1], p[9], *(each.coeffs for each in results)]

    assert_like_numpy(program, rtol=1e-12)
    p = xp.poly1d([1, 2], variable="t")
    assert (str(p), repr(p), len(p)) == (" \n1 t + 2", "poly1d([1, 2])", 1)
    assert pickle.loads(pickle.dumps(p)) == p != p + 1


def test_the_functions_of_scipy():
    turn = xp.linalg.expm([[0, 1], [-1, 0]])
    np.testing.assert_allclose(turn, [[np.cos(1), np.sin(1)], [-np.sin(1), np.cos(1)]], rtol=1e-14)
    x, angles = normal(4), np.pi / 4 * np.outer(np.arange(4), np.arange(4) + 0.5)
    sums = 2 * np.cos(angles) @ x
    np.testing.assert_allclose(xp.fft.dct(x), sums, atol=1e-5)
    np.testing.assert_allclose(xp.fft.dct(x, orthogonalize=True), sums * [0.5**0.5, 1, 1, 1], atol=1e-5)
    np.testing.assert_allclose(
        xp.fft.idct(sums.astype("float32") / 8**0.5, norm="ortho", orthogonalize=False), x, atol=1e-5
    )
