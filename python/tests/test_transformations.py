"""What Python adds to the crate's transformations: nests, arrays that can be written to, callbacks and exceptions."""

import pickle
from collections import namedtuple

import numpy as np
import pytest
import scipy.special
from comparing import normal

import wgtensor as xp

Pair = namedtuple("Pair", "w b")


def close(got, want):
    np.testing.assert_allclose(np.asarray(got), want, rtol=1e-4, atol=1e-5)
    assert got.shape == np.shape(want)


def written(np_, x, at):
    y = np_.zeros((3, 3), x.dtype)
    y[1:, ::-1] += x[:2]
    y[at[0]] = x[at[1]]
    y[0, at[2]] += 1
    y[x > 0.5] = 2
    np_.add.at(y, (at, at[::-1]), x[0])
    row = y[at[1]]
    y[at[0]] += 1
    row[at[2]] *= 3
    y[:, at[1]][1:] = row[:2]
    x *= 2
    return y.T + x


PROGRAMS = [
    written,
    lambda np_, x, at: np_.choose(at, x) + np_.unravel_index(at + 4, (3, 3))[1],
    lambda np_, x, at: np_.average(x, 0, at + 1) + np_.searchsorted(x[0], x[1], sorter=np_.argsort(x[0])),
    lambda np_, x, at: np_.where(np_.allclose(x, x.T) | np_.array_equal(at, [0, 1, 2]), x, -x),
    lambda np_, x, at: np_.linalg.inv(x @ x.T + np_.eye(3, dtype="f4")) + np_.histogram(x, 3)[0],
]


@pytest.mark.parametrize("program", PROGRAMS)
def test_vmap_gives_what_numpy_does_in_a_loop(program):
    x, at = normal(3, 3, 3), np.array([[0, 1, 2], [2, 2, 0], [1, 0, 1]])
    batch = xp.asarray(x)
    got = xp.vmap(lambda x, at: program(xp, x, at))(batch, at)
    close(got, [program(np, one.copy(), own) for one, own in zip(x, at, strict=True)])
    close(batch, x)


def test_axes_are_nested_as_arguments_and_results_are():
    x, w = normal(2, 3), normal(3)

    def f(given, name, *, scale):
        return {name: given["x"] * scale + given["p"].w.sum(), "same": (given["p"].b, None)}

    arguments = {"x": xp.asarray(x), "p": Pair(xp.asarray(w), 2.0)}
    got = xp.vmap(f, ({"p": None, "x": -1}, None), {"y": 1, "same": None})(arguments, "y", scale=xp.asarray(w))
    close(got["y"], x * w + w.sum())
    assert (got["same"][0].item(), got["same"][1]) == (2, None)
    assert xp.vmap(lambda: 1, axis_size=2)().tolist() == [1, 1]
    with pytest.raises(ValueError, match="vmap: the in_axes are nested as"):
        xp.vmap(xp.add, (0,))(x, x)


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (lambda x, _: x if x[0] > 0 else -x, "bool: .* vmap .*`where`"),
        (lambda x, _: float(x[0]), "float: .* vmap"),
        (lambda x, _: np.asarray(x), "asarray: .* vmap"),
        (lambda x, _: xp.unique(x), "unique: .* shape"),
        (lambda x, _: x + xp.random.normal(size=3), "normal: a random draw .* outside"),
        (lambda x, _: x + xp.random.default_rng(0).integers(3), "integers: a random draw"),
        (lambda x, outside: xp.add(outside, x, out=outside), "add: .* from outside"),
        (lambda _, outside: outside[1:].fill(1), "from outside"),
        (lambda x, outside: outside[None][x.argmax()].fill(0), "from outside"),
        (lambda x, _: xp.roll(x, x.argmax()), "roll: .* vmap"),
    ],
)
def test_vmap_refuses_what_has_no_answer_for_all(body, words):
    outside = xp.zeros(3)
    with pytest.raises(ValueError, match=words):
        xp.vmap(lambda x: body(x, outside))(xp.ones((2, 3)))
    outside += 1
    assert outside.tolist() == [1, 1, 1]


def test_a_bad_example_raises_at_the_read():
    def cleared(at):
        y = xp.ones(2)
        y[at] = 0
        return y

    got = xp.vmap(cleared)(xp.asarray([[0, 2], [1, 1]]))
    with pytest.raises(IndexError, match="index 2"):
        got.tolist()
    assert got.tolist() == [[1, 1], [1, 0]]
    with pytest.raises(ValueError, match="choose"):
        xp.vmap(lambda at: xp.choose(at, [1, 2]))(xp.asarray([0, -1])).tolist()


def test_a_placeholder_prints_and_exceptions_pass():
    def failing(x):
        raise KeyError(f"{x}")

    for transformed in (xp.vmap(failing), xp.checkpoint(failing), xp.jacfwd(failing), xp.hessian(failing)):
        with pytest.raises(KeyError, match=r"mapped array of shape \(\)|\[1\.\]"):
            transformed(xp.ones(1))
    assert xp.random.default_rng(0).random(2).shape == (2,)


def test_jacobians_nest_results_around_arguments():
    def f(p, x):
        return {"y": p.w * x, "s": p.b * x.sum()}, "aux"

    p, x = Pair(xp.asarray([1.0, 2.0]), 3.0), xp.asarray([4.0, 5.0])
    for jacobian in (xp.jacfwd, xp.jacrev, xp.jacobian):
        got, aux = jacobian(f, (0, 1), has_aux=True)(p, x)
        assert aux == "aux"
        assert xp.tree_map(xp.Array.tolist, got) == {
            "y": (Pair([[4, 0], [0, 5]], [0, 0]), [[1, 0], [0, 2]]),
            "s": (Pair([0, 0], 9), [3, 3]),
        }
    got = xp.hessian(lambda p: p["a"] ** 2 * p["b"].sum())({"a": 3.0, "b": x})
    assert xp.tree_map(xp.Array.tolist, got) == {"a": {"a": 18, "b": [6, 6]}, "b": {"a": [6, 6], "b": [[0, 0], [0, 0]]}}
    value, change = xp.jvp(lambda p: [p["a"] * p["b"]], ({"a": 2.0, "b": x},), ({"b": x, "a": 1.0},))
    assert (value[0].tolist(), change[0].tolist()) == ([8, 10], [12, 15])


def test_holomorphic_derivatives():
    z = xp.asarray([1 + 2j], dtype="complex64")
    for jacobian in (xp.jacfwd, xp.jacrev):
        close(jacobian(lambda z: z * z * z, holomorphic=True)(z), [[3 * (1 + 2j) ** 2]])
    close(xp.hessian(lambda z: (z * z * z).sum(), holomorphic=True)(z), [[6 + 12j]])
    with pytest.raises(TypeError, match="holomorphic"):
        xp.jacrev(abs, holomorphic=True)(z)


def test_a_custom_rule_may_run_on_the_host():
    @xp.custom_vjp
    def airy(x, scale=2.0):
        return xp.asarray(scipy.special.airy(np.asarray(x))[0]) * scale

    def forward(x, scale):
        return airy(x, scale), {"x": x, "scale": scale}

    def backward(saved, by):
        return np.asarray(by) * saved["scale"] * scipy.special.airy(np.asarray(saved["x"]))[1], None

    x = normal(3, dtype="float64")
    with pytest.raises(TypeError, match="defvjp"):
        xp.grad(lambda x: airy(x).sum())(x)
    airy.defvjp(forward, backward)
    close(xp.grad(lambda x: airy(x=x).sum())(x), 2 * scipy.special.airy(x)[1])
    airy.defvjp(forward, lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        xp.grad(lambda x: airy(x).sum())(x)


def test_a_custom_rule_has_static_arguments_and_nests():
    scaled = xp.custom_vjp(lambda f, by, x: f(x) * by, nondiff_argnums=(0, 1))
    scaled.defvjp(lambda f, by, x: (f(x) * by, x), lambda _, by, x, slope: (3 * x * x * by * slope,))
    x, by = xp.asarray([1.0, 2.0]), xp.asarray([1.0, 10.0])

    def total(x):
        return xp.vmap(lambda by, x: scaled(xp.round, by, x))(by, x).sum()

    assert xp.grad(total)(x).tolist() == [3, 120]
    assert xp.hessian(total)(x).tolist() == [[6, 0], [0, 120]]
    assert xp.jacfwd(total)(x).tolist() == [3, 120]
    with pytest.raises(TypeError, match="has to be an argument"):
        xp.grad(lambda w: scaled(lambda x: x * w, 1, 2.0))(1.0)


def test_checkpoint_passes_on_what_is_no_array():
    def f(p, steps, mode):
        for _ in range(steps):
            p = {"u": p["u"] * xp.random.default_rng(1).random(2)[p["u"].argmax()]}
        return p, mode

    def loss(u, f):
        p, mode = f({"u": u}, 2, mode="fast")
        assert mode == "fast"
        return p["u"].sum()

    u = xp.asarray([1.0, 2.0])
    assert xp.grad(loss)(u, xp.checkpoint(f)).tolist() == xp.grad(loss)(u, f).tolist()


def test_trees():
    tree = {"b": [1, None, Pair(2, 3)], "a": 0}
    assert xp.tree_leaves(tree) == [0, 1, 2, 3]
    assert xp.tree_leaves(tree, lambda part: isinstance(part, Pair)) == [0, 1, (2, 3)]
    doubled = xp.tree_map(lambda a, b: a + b, tree, dict(reversed(tree.items())))
    assert list(doubled.items()) == [("b", [2, None, Pair(4, 6)]), ("a", 0)]
    with pytest.raises(ValueError, match="tree_map"):
        xp.tree_map(max, [1, 2], [1])
    x, before = xp.ones(2).cumsum(), xp.stats().dispatches
    xp.eval({"x": [x], "step": 3})
    assert xp.stats().dispatches > before


@pytest.mark.parametrize("ending", ["npz", "safetensors"])
def test_a_nest_is_saved_and_loaded(ending, tmp_path):
    path, x = tmp_path / f"nest.{ending}", xp.arange(2)
    xp.save(path, [{"w": x, 1: (x[0], x[1]), "e": []}, Pair(x * 2, None), 7])
    got = xp.load(path)
    assert xp.tree_map(xp.Array.tolist, got) == [{"w": [0, 1], 1: (0, 1), "e": []}, ([0, 2], None), 7]
    assert got[1].w.dtype == x.dtype
    xp.save(path, {"losses": [x[0], x[1]], "a.b": [1, 2]})
    assert {name: own.tolist() for name, own in xp.load(path).items()} == {"losses": [0, 1], "a.b": [1, 2]}
    xp.save(path, {0: x})
    assert xp.load(path)[0].tolist() == [0, 1]
    with pytest.raises(ValueError, match=r"two arrays would be called 'a\.b'"):
        xp.save(path, {"a.b": x, "a": {"b": x}})


def test_a_nest_of_format_1_opens(tmp_path):
    def loaded(text):
        np.savez(tmp_path / "nest.npz", x=[1], __wgtensor_nesting__=np.frombuffer(text, np.uint8))
        return xp.load(tmp_path / "nest.npz")

    got = loaded(
        b'{"format": 1, "tree": {"dict": [[0, {"tuple": [{"list": ["x"]}, null], "name": "P", "fields": ["a", "b"]}]]}}'
    )
    assert (got[0].a[0].tolist(), got[0].b) == ([1], None)
    for text, words in [(b'{"format": 2}', "later release"), (b'{"format": 1, "tree": "y"}', "does not describe")]:
        with pytest.raises(ValueError, match=words):
            loaded(text)


def slopes_of_cube(operands, _, by):
    return [3 * operands[0] ** 2 * by]


def test_custom_op():
    cube = xp.custom_op("cube", "fn cube(x: f32) -> f32 { return x * x * x; }", slopes_of_cube)
    x = xp.asarray([1, 2], dtype="float32")
    assert pickle.loads(pickle.dumps(cube))(x).tolist() == [1, 8]
    assert xp.vmap(xp.grad(cube))(x).tolist() == xp.grad(lambda x: xp.vmap(cube)(x).sum())(x).tolist() == [3, 12]
    with pytest.raises(TypeError, match="cube: operand 1 is float64, but its parameter is float32; `astype`"):
        cube(xp.ones(1))
    with pytest.raises(ValueError, match=r"(?s)custom_op: .*oops.*f:2:12"):
        xp.custom_op("f", "fn f(a: f32) -> f32 {\n    return oops;\n}")
