"""Result dtypes are NumPy's. Ops are lazy, so most of this compiles no kernel."""

import numpy as np
import pytest
from comparing import NUMPYS, Program, assert_like_numpy

import wgtensor as xp

UNARY = """abs acos acosh asin asinh atan atanh bitwise_invert ceil conj cos cosh exp expm1 floor isfinite isinf isnan log
log10 log1p log2 logical_not negative positive real sign signbit sin sinh sqrt square tan tanh trunc sum prod mean all any
cumsum cumprod""".split()
BINARY = """add atan2 bitwise_and bitwise_left_shift bitwise_or bitwise_right_shift bitwise_xor copysign divide equal
floor_divide fmax fmin fmod greater greater_equal hypot less less_equal logaddexp logical_and logical_or logical_xor
maximum minimum multiply nextafter not_equal pow remainder subtract""".split()


def assert_same_dtype_or_refusal(program: Program, *dtypes: str) -> None:
    arrays = [np.ones(2, dtype) for dtype in dtypes]
    try:
        with np.errstate(all="ignore"):
            program(np, *arrays)
    except TypeError:
        with pytest.raises(TypeError):
            program(xp, *map(xp.asarray, arrays))
    else:
        assert_like_numpy(program, *arrays, reads=False)


@pytest.mark.parametrize("name", UNARY)
def test_functions_of_one_array(name: str) -> None:
    for dtype in NUMPYS:
        assert_same_dtype_or_refusal(lambda m, x: getattr(m, name)(x), dtype)


@pytest.mark.parametrize("name", BINARY)
def test_functions_of_two_arrays(name: str) -> None:
    for left in NUMPYS:
        for right in NUMPYS:
            assert_same_dtype_or_refusal(lambda m, a, b: getattr(m, name)(a, b), left, right)


@pytest.mark.parametrize("scalar", [True, 2, 0.5, 2j, np.float64(2), np.int16(2)], ids=repr)
@pytest.mark.parametrize("name", ["add", "subtract", "divide", "pow", "remainder", "atan2", "less", "bitwise_or"])
def test_scalars_on_either_side(name: str, scalar: complex) -> None:
    for dtype in NUMPYS:
        assert_same_dtype_or_refusal(lambda m, x: getattr(m, name)(x, scalar), dtype)
        assert_same_dtype_or_refusal(lambda m, x: getattr(m, name)(scalar, x), dtype)


def test_joining_choosing_and_multiplying() -> None:
    for left in NUMPYS:
        for right in NUMPYS:
            assert xp.result_type(left, right) == np.result_type(left, right)
            assert xp.can_cast(left, right) == np.can_cast(left, right)
            assert_same_dtype_or_refusal(lambda m, a, b: (m.concat([a, b]), m.where(a, a, b), a @ b), left, right)


def test_narrow_floats() -> None:
    assert xp.result_type(xp.bfloat16, xp.float16) is xp.float32
    assert xp.result_type(xp.float8_e5m2, xp.float8_e4m3fn) is xp.float16
    assert xp.result_type(xp.bfloat16, xp.uint8, 0.5) is xp.bfloat16
    assert xp.result_type(xp.bfloat16, xp.int64) is xp.float64
    assert_like_numpy(lambda _, x: (1e6 / x, x * 0.1, x + 2049), np.array([1024, 3], np.float16))


def test_ints_compare_exactly() -> None:
    signed, unsigned = np.array([-1, 2**62 + 1, 5]), np.array([2**64 - 1, 2**62, 5], np.uint64)
    assert_like_numpy(lambda _, a, b: (a == b, a < b, b <= a), signed, unsigned)
    assert_like_numpy(lambda _, x: (x < 300, x == -1, 10**50 > x), np.array([0, 255], np.uint8))
