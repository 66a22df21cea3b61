"""Arguments in their less usual forms, and which objects come back."""

from collections import deque
from enum import IntEnum

import numpy as np
import pytest
from comparing import Program, assert_like_numpy, counting

import wgtensor as xp

ACCEPTED: list[Program] = [
    lambda m, x: m.concatenate([x.astype("float16"), 0.1], axis=None, out=m.zeros(7)),
    lambda m, x: m.concatenate([x.astype("int8"), 300], axis=None, out=m.zeros(7, int)),
    lambda m, x: m.pad(x, deque([1, 2]), constant_values=np.array([7.0, 8.0])),
    lambda m, x: m.pad(x, {0: 1}, lambda vector, *_: None),
    lambda m, x: m.histogram(x, 2, (m.asarray(0.0), np.array(4.0))),
    lambda m, x: m.histogram(x, 2, deque([0, 4])),
    lambda m, x: m.arange(IntEnum("Count", "ONE TWO").TWO),
    lambda m, x: m.trapezoid(x, x, None),
    lambda m, x: m.random.default_rng(0).integers([5], [5], size=0),
]


@pytest.mark.parametrize("program", ACCEPTED)
def test_what_numpy_accepts(program: Program) -> None:
    assert_like_numpy(program, counting(2, 3))


REFUSED: list[tuple[type[Exception], str, Program]] = [
    (ValueError, "^pad: NaN", lambda x: xp.pad(x, 1, constant_values=np.array([1, np.nan]))),
    (ValueError, "^pad: NaN", lambda x: xp.pad(x, 1, constant_values=np.float64("nan"))),
    (TypeError, "^pad: `constant_values`", lambda x: xp.pad(x, 1, constant_values=None)),
    (ValueError, r"^pad: .*\[4000, 4000\]", lambda x: xp.pad(x, 1, constant_values=xp.zeros((4000, 4000), "int8"))),
    (ValueError, "^pad: ", lambda x: xp.pad(x, 1, constant_values=[[[1]]])),
    (ValueError, "^histogram2d: ", lambda x: xp.histogram2d(x, x, [[], [0, 1]])),
    (TypeError, "^histogram: .*complex", lambda x: xp.histogram(x, 2, (0, 4j))),
    (IndexError, "^extract: ", lambda x: xp.extract([0, 0, 0, 1], x)),
    (TypeError, "^var: `ddof`.*stop_gradient", lambda x: xp.grad(lambda t: xp.var(x, ddof=t))(1.0)),
]


@pytest.mark.parametrize(("error", "message", "program"), REFUSED)
def test_what_is_refused(error: type[Exception], message: str, program: Program) -> None:
    with pytest.raises(error, match=message):
        program(xp.arange(3))


def test_an_argument_that_needs_no_change_comes_back_itself() -> None:
    x = xp.arange(3.0)
    view = x[:]
    first, second = xp.broadcast_arrays(x, view)
    assert first is x and second is view
    assert xp.polyder(x, 0) is x and xp.polyint(x, 0) is x


def test_views_of_one_upload_name_it_as_their_base() -> None:
    first, second = xp.split(np.arange(4.0), 2)
    assert first.base is second.base and first.base.shape == (4,)
