"""`einsum` and the other products take NumPy's arguments."""

import numpy as np
import pytest
from comparing import NUMPYS, Program, assert_like_numpy, counting

import wgtensor as xp

PRODUCTS: list[Program] = [
    lambda m, x: (m.einsum("...j,...j", x, x[0]), m.einsum("ijj->ji", x), m.einsum("bij,bkj", x, x, optimize=True)),
    lambda m, x: (m.einsum(x, [30, 1, ...]), m.einsum(x, [0, 1, 2], x[0], [2, 51], [51, 0, 1])),
    lambda m, x: (m.tensordot(x, x[0]), m.tensordot(x, x, (0, 0)), m.tensordot(x, x, axes=([2, 0], [1, 0]))),
    lambda m, x: (m.dot(x, x), x.dot(x[0, 0]), m.dot(2, x), m.vecdot(x, x[0]), m.vecdot(x, x, axis=0)),
    lambda m, x: (m.outer(x, [1, 2]), m.kron(x[0], x), m.trace(x), x.trace(1, 2, 1, "int8")),
]


@pytest.mark.parametrize("program", PRODUCTS)
def test_values(program: Program) -> None:
    assert_like_numpy(program, counting(2, 3, 3))


@pytest.mark.parametrize("name", ["dot", "vecdot", "outer", "kron", "tensordot", "einsum"])
def test_dtypes(name: str) -> None:
    formula = ["ij,jk"] if name == "einsum" else []
    for left in NUMPYS:
        for right in NUMPYS:
            a, b = np.ones((2, 2), left), np.ones((2, 2), right)
            assert_like_numpy(lambda m, a, b: (getattr(m, name)(*formula, a, b), m.trace(a)), a, b, reads=False)


def test_einsum_computes_in_the_dtype_asked_for() -> None:
    assert_like_numpy(lambda m, x: m.einsum("i,i", x, x, dtype="int32"), np.array([100, 100], np.int8))


MISTAKES: list[tuple[str, Program]] = [
    ("label j has size 3", lambda m, x: m.einsum("ij,jk", x, x)),
    ("no label", lambda m, x: m.einsum("i1", x)),
    ("not 52", lambda m, x: m.einsum(x, [0, 52])),
    ("give a formula", lambda m, x: m.einsum()),
    ("tensordot: axes", lambda m, x: m.tensordot(x, x, 1)),
    ("^dot: the last axis", lambda m, x: m.dot(x, x)),
    ("3 and 2 elements", lambda m, x: m.vecdot(x, x.T)),
    ("trace: axis 1", lambda m, x: m.trace(x[0])),
]


@pytest.mark.parametrize(("message", "program"), MISTAKES)
def test_mistakes(message: str, program: Program) -> None:
    with pytest.raises(ValueError):
        program(np, np.ones((2, 3)))
    with pytest.raises(ValueError, match=message):
        program(xp, xp.ones((2, 3)))
