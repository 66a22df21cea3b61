"""`wgtensor.special` against SciPy. The crate's conformance cases have the hard arguments."""

import pickle

import numpy as np
import pytest
import scipy.special
from comparing import NUMPYS, assert_like_numpy, normal

import wgtensor as xp

UFUNCS = [name for name in xp.special.__all__ if isinstance(getattr(xp.special, name), xp.ufunc)]


def assert_like_scipy(call, *arrays, reads=True):
    with np.errstate(all="ignore"):
        theirs = call(scipy.special, *arrays)
    ours = call(xp.special, *map(xp.asarray, arrays))
    for got, want in zip(*(each if isinstance(each, tuple) else [each] for each in (ours, theirs)), strict=True):
        assert isinstance(got, xp.Array)
        assert (got.dtype.name, got.shape) == (want.dtype.name, want.shape)
        if reads:
            np.testing.assert_allclose(np.asarray(got), want, rtol=1e-4, atol=1e-6)


@pytest.mark.parametrize("name", UFUNCS)
def test_each_ufunc_has_scipys_operands_and_dtypes(name):
    ours, theirs = getattr(xp.special, name), getattr(scipy.special, name)
    assert ours.nin == theirs.nin and pickle.loads(pickle.dumps(ours)) is ours
    for dtype in ["int32", "uint64", "float32", "float64"]:
        operands = [np.ones((2,) + (1,) * at, dtype) for at in range(ours.nin)]
        assert_like_scipy(lambda special, *x: getattr(special, name)(*x), *operands, reads=False)
        assert type(theirs(*map(xp.asarray, operands))) is xp.Array
    # No narrow float has the range.
    assert [ours(*[xp.ones(1, dtype)] * ours.nin).dtype for dtype in ["bool", "int8", "float16"]] == [xp.float32] * 3


@pytest.mark.parametrize(
    "call",
    [
        lambda special, x: special.expit(x) + special.erf(x) + special.psi(x),
        lambda special, x: special.gammaincc(x[:1], x),
        lambda special, x: special.betainc(x, x[0], x[:, :1] / 8),
        lambda special, x: special.polygamma(1, x).astype(x.dtype),
        lambda special, x: special.zeta(x + 1, x),
    ],
)
def test_values(call):
    assert_like_scipy(call, np.random.default_rng(0).uniform(0.1, 8, (3, 5)).astype("float32"))


@pytest.mark.parametrize("axis", [None, -1, (2, 0), ()])
def test_softmax_over_any_axes(axis):
    x = normal(2, 3, 4) * 50
    assert_like_scipy(lambda special, x: (special.softmax(x, axis), special.log_softmax(x, axis)), x)


@pytest.mark.parametrize("axis, keepdims", [(None, False), (1, True)])
def test_logsumexp_with_weights_of_any_sign(axis, keepdims):
    a = np.array([[1000, 1001, np.inf], [-np.inf, 3, np.nan], [-np.inf, -np.inf, 0]], "float32")
    b = np.array([[3, -2, 0], [1, 2, 0], [1, 1, 0]], "float32")
    assert_like_scipy(lambda special, a, b: special.logsumexp(a, axis, b, keepdims), a, b)
    assert_like_scipy(lambda special, a, b: special.logsumexp(a, axis, b, keepdims, True)[0], a, b)
    assert_like_scipy(lambda special, a, b: special.logsumexp(a, axis, b, keepdims, True), a[:2], b[:2])
    assert_like_scipy(lambda special, a: special.logsumexp(a, axis, keepdims=keepdims), a[:, :2])


def test_a_weight_of_zero_has_a_gradient():
    a = xp.asarray([0.0, 1.0], "float32")
    slopes = xp.grad(lambda b: xp.special.logsumexp(a, b=b))(xp.asarray([2.0, 0.0], "float32"))
    np.testing.assert_allclose(np.asarray(slopes), [0.5, np.e / 2], rtol=1e-6)


def test_scipys_own_calls_stay_on_the_gpu_unless_they_are_complex():
    x = xp.asarray([2.0, 3.0])
    assert type(scipy.special.zeta(x)) is type(scipy.special.zeta(x, 2)) is xp.Array
    z = np.array([1 + 1j])
    assert scipy.special.erf(xp.asarray(z)) == scipy.special.erf(z)
    with pytest.raises(TypeError, match="erf.*complex128"):
        xp.special.erf(z)


def test_a_gradient_without_a_closed_form_is_an_error():
    with pytest.raises(ValueError, match="gammainc has no gradient by its first operand"):
        xp.grad(lambda a: xp.special.gammainc(a, 1.0))(xp.asarray(2.0))


def test_numpys_i0():
    for dtype in NUMPYS[:-2]:
        assert_like_numpy(lambda module, x: module.i0(x), np.ones(2, dtype), reads=False)
    assert_like_numpy(lambda module, x: module.i0(x), normal(9), rtol=1e-5)
    with pytest.raises(TypeError, match="i0"):
        xp.i0([1j])
