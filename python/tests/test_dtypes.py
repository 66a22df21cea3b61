"""Dtypes as objects, their families, and the names that are missing or looked up late."""

import copy
import itertools
import pickle
import typing

import numpy as np
import pytest
from comparing import NUMPYS

import wgtensor as xp

FAMILIES = "generic number integer signedinteger unsignedinteger inexact floating complexfloating".split()
ALIASES = (
    "byte short intc int_ intp long longlong ubyte ushort uintc uint uintp ulong half single double cdouble".split()
)


def test_families_hold_what_numpys_do():
    for part, whole in itertools.product([*FAMILIES, *NUMPYS], repeat=2):
        want = np.issubdtype(getattr(np, part), getattr(np, whole))
        for first, second in itertools.product((np, xp), repeat=2):
            assert xp.issubdtype(getattr(first, part), getattr(second, whole)) == want, (part, whole)
        if part in NUMPYS:
            assert issubclass(getattr(xp, part), getattr(xp, whole)) == want
            for scalar in (getattr(xp, part)(1), getattr(np, part)(1)):
                assert isinstance(scalar, getattr(xp, whole)) == want
            assert not isinstance(xp.ones((), part), getattr(xp, whole))
    for given, family in itertools.product((int, float, bool, complex, "U3", ">i2", object), FAMILIES):
        assert xp.issubdtype(given, getattr(xp, family)) == np.issubdtype(given, getattr(np, family))
    assert xp.issubdtype(xp.bfloat16, xp.floating)
    assert not isinstance(1.0, xp.floating)


@pytest.mark.parametrize("name", NUMPYS + ALIASES)
def test_a_dtype_describes_itself_as_numpys_does(name):
    ours, theirs = getattr(xp, name), np.dtype(getattr(np, name))
    assert ours is xp.dtype(theirs.str) is xp.dtype(theirs.char) is ours.base is copy.deepcopy(ours)
    assert ours is pickle.loads(pickle.dumps(ours))
    assert isinstance(ours, xp.dtype) and isinstance(ours, np.dtype)
    for attribute in "name kind itemsize str byteorder isnative shape names descr hasobject".split():
        assert getattr(ours, attribute) == getattr(theirs, attribute)
    assert np.dtype(ours.char) == theirs
    assert (ours < xp.float32, ours >= xp.int16) == (theirs < np.float32, theirs >= np.int16)
    if ours.kind in "fc":
        for attribute in "bits eps epsneg max tiny precision resolution nmant nexp minexp maxexp machep".split():
            assert getattr(xp.finfo(ours), attribute) == getattr(np.finfo(theirs), attribute)


def test_the_other_byte_order_reads_bytes_and_makes_no_array():
    big = xp.dtype("i2").newbyteorder(">")
    assert xp.frombuffer(b"\x01\x02", big).tolist() == [258]
    with pytest.raises(TypeError, match="byte order"):
        xp.ones(2).astype(big).tobytes()


def test_scalars_have_the_methods_of_numbers():
    assert (xp.float32(2).is_integer(), xp.float64(2.5).is_integer(), xp.int8(3).is_integer()) == (True, False, True)
    assert (xp.float32(0.75).as_integer_ratio(), xp.int8(-7).bit_count(), xp.int8(-7).numerator) == ((3, 4), 3, -7)
    assert complex(xp.complex64(1, 2)) == 1 + 2j
    assert not hasattr(xp.ones(2), "is_integer")


def test_numbers_as_text():
    assert (xp.binary_repr(xp.int8(-3), 4), xp.base_repr(xp.uint8(255), 16, 1)) == ("1101", "0FF")
    assert xp.format_float_positional(xp.float32(0.1)) == "0.1"
    assert xp.format_float_scientific(xp.float16(0.3), exp_digits=1) == "3.e-1"


def test_floating_point_errors_can_be_ignored_but_not_raised():
    before = xp.geterr()
    with xp.errstate(divide="ignore"):
        assert xp.geterr() == before | {"divide": "ignore"}
    assert xp.seterr(**xp.seterr(all="ignore"))["over"] == "ignore"
    for action in ("raise", "call", "log", "print"):
        for function in (xp.seterr, xp.errstate):
            with pytest.raises(ValueError, match="does not report"):
                function(invalid=action)
    assert xp.geterr() == before


def test_a_missing_name_says_why():
    for owner, name, reason in ((xp, "longdouble", "widest"), (xp, "matrix", "@"), (xp.ones(1), "ctypes", "host")):
        with pytest.raises(AttributeError, match=reason):
            getattr(owner, name)
    assert not hasattr(xp, "no_such_name")


def test_numpys_helper_modules():
    from wgtensor.testing import assert_array_equal
    from wgtensor.typing import ArrayLike, NDArray

    assert_array_equal(xp.ones(2), np.ones(2), strict=True)
    xp.testing.assert_equal(xp.ones(1, "D").dtype, xp.complex128)
    with pytest.raises(AssertionError):
        xp.testing.assert_allclose(xp.ones(2), [1, 2])
    with xp.testing.assert_raises(xp.exceptions.AxisError):
        xp.rollaxis(xp.ones(2), 1)
    assert typing.get_origin(NDArray[xp.float32]) is typing.get_origin(NDArray[xp.floating[typing.Any]]) is xp.ndarray
    assert xp.ndarray in typing.get_args(ArrayLike | None)
    assert typing.get_args(xp.float32 | None) == (xp.float32, type(None))
    assert xp.True_ and not xp.False_
    assert xp.euler_gamma == np.euler_gamma
    for name, x in (("sqrt", [4, 1]), ("sqrt", [-4, 1]), ("log", [-1, 2]), ("arccos", [2, 0])):
        got, want = (getattr(ns.emath, name)(ns.array(x, "float32")) for ns in (xp, np))
        xp.testing.assert_allclose(got, want, rtol=1e-6, strict=True)
