"""NumPy's functions on our arrays, and ours on other libraries' types."""

import numpy as np
import pytest
from comparing import counting

import wgtensor as xp

HOST = counting(2, 2, dtype="float32") + 1


@pytest.mark.parametrize(
    "call",
    [
        "np.sin(x)",
        "h - x",
        "h @ x",
        "np.add.reduce(x)",
        "np.concatenate([x, h])",
        "np.linalg.inv(x)",
        "np.sum(a=x, axis=0)",
    ],
)
def test_numpys_functions_stay_on_the_gpu(call):
    got = eval(call, {"np": np, "h": HOST, "x": xp.asarray(HOST)})
    assert type(got) is xp.Array
    np.testing.assert_allclose(got.tolist(), eval(call, {"np": np, "h": HOST, "x": HOST}), rtol=1e-5)


def test_gradients_flow_through_them():
    assert xp.grad(lambda x: np.sum(np.sin(x)))(xp.zeros(1)).tolist() == [1]


def test_they_write_to_ours_and_to_their_own():
    x, host = xp.asarray(HOST), HOST.copy()
    np.negative(x, out=x)
    np.add.at(x, [0], 1)
    host += x
    np.copyto(host[0], x[1])
    xp.multiply(host, x[0, 1], out=host)
    assert (type(host), x.tolist(), host.tolist()) == (np.ndarray, [[0, -1], [-3, -4]], [[3, 4], [0, 0]])


def test_what_we_lack_runs_on_a_copy_that_refuses_writes():
    x = xp.asarray(HOST)
    assert np.where(x > 2, "big", "small").tolist() == [["small", "small"], ["big", "big"]]
    assert np.lib.scimath.sqrt(-x)[1, 1] == 2j
    assert np.where(x > 2, x, None).tolist() == [[None, None], [3, 4]]
    assert sorted(np.random.default_rng(0).permutation(x[0])) == [1, 2]
    with pytest.raises(TypeError, match="cannot write"):
        np.frompyfunc(abs, 1, 1).at(x, [0])


def test_a_mask_is_never_dropped():
    masked, x = np.ma.array([1.0, 100], mask=[0, 1]), xp.ones(2)
    assert xp.mean(masked) == xp.sum(masked) == 1
    for result in (xp.log10(masked), x + masked, masked + x, np.add(x, masked), xp.clip(masked, x, 5)):
        assert result.mask.tolist() == [False, True]
    for refused in (lambda: x.dot(masked), lambda: xp.nn.relu(masked)):
        with pytest.raises(TypeError, match=r"MaskedArray .* `asarray`"):
            refused()
    assert xp.asarray(masked).tolist() == [1, 100]


class Labelled:
    """An array with a label, as a pandas column has an index."""

    def __init__(self, values):
        self.values = values

    def __array__(self, dtype=None, copy=None):
        return np.asarray(self.values, dtype)

    def __array_ufunc__(self, ufunc, method, *inputs, **keywords):
        return Labelled(getattr(ufunc, method)(*(getattr(each, "values", each) for each in inputs), **keywords))

    def __radd__(self, other):
        return np.add(other, self)


def test_a_type_with_its_own_ufuncs_keeps_the_call():
    x, column = xp.ones(2), Labelled(np.array([1.0, 10]))
    assert [type(each) for each in (xp.log10(column), x + column, xp.add(x, column))] == [Labelled] * 3
    x[Labelled(np.array([False, True]))] = Labelled(np.array([5.0]))
    view = x[:]
    x += np.ma.array([1.0, 1])
    assert view.tolist() == [2, 6]
