"""The keywords and methods of ufuncs, and the keywords of reductions."""

import numpy as np
import pytest
from comparing import NUMPYS, assert_like_numpy, counting, normal

import wgtensor as xp

CALLS = [
    "m.add(a, b[0], o)",
    "m.exp(a, out=o, where=b > 0)",
    "m.less(a, 0, out=(o,))",
    "m.multiply(a, 2, dtype='i4', casting='unsafe')",
    "m.subtract(a.T, a, out=a)",
    "m.divmod(a, 0.5, out=(o, None))[1]",
    "m.subtract.outer(a[0], b[1])",
    "m.sum(a, 0, out=o[0])",
    "a.sum(where=b > 0, initial=3)",
    "m.max(a, 1, where=b > 0, initial=-1, keepdims=True)",
    "m.mean(a, 0, where=b > b.min(0))",
    "m.std(a, where=b > b.min(), ddof=1)",
    "m.var(a, 1, mean=b[:, :1])",
    "m.cumsum(a, 1, out=o)",
    "m.matmul(a, b, out=o)",
    "m.clip(a, a_min=0, a_max=None, out=o)",
    "m.concatenate([a[:1], b[1:]], out=o)",
    "m.copyto(o, a[0], where=b > 0) or o",
    "m.hypot.reduce(a, None)",
    "m.divide.reduce(a, 1, where=b > 0, initial=2)",
    "m.subtract.reduce(a)",
    "m.subtract.accumulate(a, 1)",
    "m.fmax.accumulate(a)",
    "m.arctan2.accumulate(a)",
    "m.logical_xor.reduce(a > 0, 1)",
    "m.add.reduceat(a, [0, 2, 1], axis=1)",
    "m.divide.reduceat(a.ravel(), [0, 4, 4, 1])",
    "a == None",
    "a != 'text'",
]


@pytest.mark.parametrize("call", CALLS)
def test_keywords_and_methods(call):
    a, b, o = normal(3, 3, 3)
    assert_like_numpy(lambda m, a, b, o: (eval(call), a, o), a, b, o, rtol=1e-4)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("subtract", 2),
        ("bitwise_xor", [1, 2, 4, 8, 16]),
        ("left_shift", [1, 0, 2, 1, 1]),
        ("multiply", 1.5),
        ("negative", None),
    ],
)
def test_at_applies_every_occurrence_in_turn(name, values):
    def program(m, x):
        getattr(m, name).at(x[::-1], (m.asarray([1, 0, 1, 1, 0]), -1), *[values] * (values is not None))
        return x

    assert_like_numpy(program, counting(2, 3) + 3)


@pytest.mark.parametrize(
    "name", ["add", "multiply", "maximum", "logical_or", "bitwise_and", "subtract", "divide", "equal"]
)
@pytest.mark.parametrize("method", ["reduce", "accumulate"])
def test_the_dtypes_of_reductions(name, method):
    def program(m, x):
        return getattr(getattr(m, name), method)(x)

    for dtype in NUMPYS:
        host = np.ones((3, 2), dtype)
        try:
            program(np, host)
        except TypeError:
            with pytest.raises(TypeError):
                program(xp, xp.asarray(host))
        else:
            assert_like_numpy(program, host, reads=False)


def test_identities():
    names = ["add", "multiply", "bitwise_and", "logical_and", "logaddexp", "hypot"]
    dtypes = ["f4", "i1", "u1", "f4", "f4", "f4"]
    assert_like_numpy(lambda m: [getattr(m, name).reduce(m.zeros(0, dtype)) for name, dtype in zip(names, dtypes)])


def test_ints_keep_numpys_rules():
    assert_like_numpy(lambda m, x: (m.reciprocal(x), x ** abs(x)), np.array([1, -1, 2, -3], "i2"))
    with pytest.raises(ValueError, match="negative power -2"):
        (2 ** xp.asarray([1, -2])).tolist()


@pytest.mark.parametrize(
    ("error", "call"),
    [
        (TypeError, "m.add(x, 0.5, out=x)"),
        (TypeError, "m.add(x, x, dtype='f4', casting='safe')"),
        (TypeError, "m.sqrt(x, dtype='i8')"),
        (ValueError, "m.add(x, x, out=x[0])"),
        (ValueError, "m.add(x, x, casting='some')"),
        (ValueError, "m.sum(x, 0, out=x)"),
        (ValueError, "m.max(x, where=x > 0)"),
        (ValueError, "m.subtract.reduce(x, (0, 1))"),
        (ValueError, "m.subtract.reduce(x[:0])"),
        (ValueError, "m.negative.reduce(x)"),
        (IndexError, "m.add.reduceat(x, [0, 5])"),
    ],
)
def test_mistakes_change_nothing(error, call):
    for m in (np, xp):
        x = m.ones((2, 3), "i8")
        with pytest.raises(error):
            eval(call)
        assert x.tolist() == [[1] * 3] * 2


def test_what_where_leaves_out_gets_no_gradient():
    def logs(x):
        return xp.log(x, out=xp.zeros_like(x), where=x > 0).sum()

    assert xp.grad(logs)(xp.asarray([0, 1, 2], "f4")).tolist() == [0, 1, 0.5]
