"""The signatures of JAX. The rules themselves are tested in the crate."""

from collections import namedtuple

import numpy as np
import pytest

import wgtensor as xp

Point = namedtuple("Point", "x y")


def test_gradients_are_nested_as_their_arguments() -> None:
    tree = {"point": Point(xp.asarray(2.0), 3.0), "unused": [xp.ones(2, dtype=xp.float16), None]}
    slopes = xp.grad(lambda tree: tree["point"].x * tree["point"].y)(tree)
    assert (float(slopes["point"].x), float(slopes["point"].y), slopes["unused"][1]) == (3, 2, None)
    assert (slopes["unused"][0].dtype, slopes["unused"][0].tolist()) == (xp.float16, [0, 0])
    assert xp.grad(lambda _: xp.ones(()))([]) == []


def test_argnums_and_aux() -> None:
    def f(a, name, b, *, scale):  # type: ignore[no-untyped-def]
        return a * xp.stop_gradient(a) * b * scale, name

    (value, aux), (by_b, by_a) = xp.value_and_grad(f, argnums=(-1, 0), has_aux=True)(2.0, "text", 5.0, scale=10)
    assert (float(value), aux, float(by_b), float(by_a)) == (200, "text", 40, 100)
    assert float(xp.grad(xp.grad(lambda x: x * x * x))(2.0)) == 12


def test_vjp_matches_cotangents_by_key() -> None:
    results, pull_back, aux = xp.vjp(lambda x, y: ({"product": x * y, "x": x}, 7), 2.0, 3.0, has_aux=True)
    assert (float(results["product"]), aux) == (6, 7)
    assert [float(each) for each in pull_back({"x": 10.0, "product": 1.0})] == [13, 2]
    with pytest.raises(ValueError, match=r"vjp: the cotangents are nested as \['\*', '\*'\]"):
        pull_back([1.0, 1.0])


def test_assignment_within_the_function_leaves_the_argument() -> None:
    def f(x: xp.Array) -> xp.Array:
        x[0] = x[1] * 3
        return x.sum()

    x = xp.ones(2)
    assert (xp.grad(f)(x).tolist(), x.tolist()) == ([0, 4], [1, 1])


def test_arrays_in_lists_and_ends_of_linspace_keep_their_gradient() -> None:
    def f(x: xp.Array) -> xp.Array:
        return xp.array([[x[0], 0], (1, x[1])]).sum() + xp.sum([x, x]) + xp.linspace(x[0], 3, 3).sum()  # type: ignore[arg-type]

    assert xp.grad(f)(xp.ones(2)).tolist() == [4.5, 3]


def test_clip_passes_the_gradient_at_its_only_bound() -> None:
    x = xp.asarray([-1.0, 0, 1], dtype=xp.float8_e4m3fn)
    value, pull_back = xp.vjp(lambda x: xp.clip(x, 0) + 2 * xp.clip(x, max=0), x)
    assert (value.tolist(), pull_back(xp.ones_like(x))[0].tolist()) == ([-2, 0, 1], [2, 3, 1])


def test_the_bounds_of_arange_keep_their_gradient() -> None:
    assert xp.grad(lambda x: xp.arange(x[0], x[1], x[2]).sum())(xp.asarray([1.0, 2.9, 0.5])).tolist() == [4, 0, 6]


@pytest.mark.parametrize(
    "convert", [np.asarray, np.frompyfunc(abs, 1, 1), np.from_dlpack, float, complex, lambda x: np.array([x, x])]
)
def test_a_conversion_that_would_lose_a_gradient_is_refused(convert) -> None:  # type: ignore[no-untyped-def]
    with pytest.raises(TypeError, match=r"`stop_gradient`.*`item`"):
        xp.grad(lambda x: x * convert(x * 2).real.max())(1.0)
    value, slope = xp.value_and_grad(lambda x: x * complex(np.sum(convert(xp.stop_gradient(x)))).real)(1.0)
    assert float(slope) == float(value) > 0


def test_an_array_that_is_being_differentiated_can_be_read() -> None:
    def f(x: xp.Array) -> xp.Array:
        assert (x.item(), x.tolist(), f"{x:.1f}", str(x), int(x)) == (2, 2, "2.0", str(xp.asarray(2.0)), 2)
        return x * x if x else x

    assert float(xp.grad(f)(2.0)) == 4


def test_a_gradient_through_tied_vectors_raises_when_it_is_read() -> None:
    slopes = xp.grad(lambda a: xp.linalg.eigh(a)[1][0, 1])(xp.eye(2, dtype=xp.float32))
    with pytest.raises(xp.linalg.LinAlgError, match="eigh: there is no gradient"):
        slopes.tolist()


def test_errors() -> None:
    with pytest.raises(ZeroDivisionError):
        xp.grad(lambda x: 1 // 0)(xp.ones(2))
    for words, call in {
        "input 0 is int64": lambda: xp.grad(xp.sum)(xp.arange(2)),
        r"one number, not shape \(2,\)": lambda: xp.grad(xp.exp)(xp.ones(2)),
        "value_and_grad: the function has to give a real float": lambda: xp.value_and_grad(xp.sum)(1j),
        "not str": lambda: xp.grad(xp.sum)({"name": "text"}),
        "argnums=1": lambda: xp.grad(xp.sum, 1)(1.0),
        "has to return a pair": lambda: xp.grad(xp.sum, has_aux=True)(1.0),
    }.items():
        with pytest.raises(TypeError, match=words):
            call()  # type: ignore[no-untyped-call]
