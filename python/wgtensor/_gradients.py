"""Derivatives, with JAX's signatures."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import Any

from . import _native
from ._differentiation import Argnums, ByArguments, Call
from ._native import Array, ops
from ._trees import Tree, filled, in_places_of, nesting, operands, tree_leaves, tree_map

__all__ = ["grad", "hessian", "jacfwd", "jacobian", "jacrev", "jvp", "stop_gradient", "value_and_grad", "vjp"]


def _gradient(by: ByArguments, call: Call) -> Tree:
    def of_one_number(inputs: list[Array]) -> list[Array]:
        outputs = call(inputs)
        if type(call.value) is not Array or call.value.size != 1:
            given = f"shape {call.value.shape}" if type(call.value) is Array else type(call.value).__name__
            raise TypeError(f"{by.name}: the function has to return one number, not {given}; see `has_aux` and `vjp`")
        return outputs

    if not call.inputs:
        of_one_number([])
    return filled(by.nest(call), _native.grad(by.name, of_one_number, call.inputs) if call.inputs else [])


def grad(fun: Callable[..., Any], argnums: Argnums = 0, has_aux: bool = False) -> Callable[..., Any]:
    """The function that gives the gradient of `fun` by the arguments `argnums`, nested as they are.

    `fun` returns one real number. With `has_aux` it returns `(number, aux)`, and the result is `(gradient, aux)`.
    """
    by = ByArguments("grad", fun, argnums, has_aux)

    @functools.wraps(fun)
    def gradient(*args: Any, **kwargs: Any) -> Any:
        slopes = _gradient(by, call := by.call(args, kwargs))
        return (slopes, call.aux) if has_aux else slopes

    return gradient


def value_and_grad(
    fun: Callable[..., Any], argnums: Argnums = 0, has_aux: bool = False
) -> Callable[..., tuple[Any, Tree]]:
    """As `grad`, but the function gives `(value, gradient)`, or with `has_aux` `((value, aux), gradient)`."""
    by = ByArguments("value_and_grad", fun, argnums, has_aux)

    @functools.wraps(fun)
    def both(*args: Any, **kwargs: Any) -> tuple[Any, Tree]:
        slopes = _gradient(by, call := by.call(args, kwargs))
        return (call.value, call.aux) if has_aux else call.value, slopes

    return both


def vjp(fun: Callable[..., Any], *primals: Tree, has_aux: bool = False) -> tuple[Any, ...]:
    """`fun(*primals)`, and a function from cotangents nested as that is to a tuple of gradients, one for each primal.

    With `has_aux`, `fun` returns `(result, aux)`, and `aux` comes third.
    """
    call = Call("vjp", fun, primals, has_aux)
    pullback = _native.Pullback(call, call.inputs)
    # Only their nesting is kept, since the caller may change the lists.
    results, inputs = nesting(call.value), nesting(primals)

    def pull_back(cotangents: Tree, /) -> Tree:
        return filled(
            inputs, pullback.apply(operands("vjp", in_places_of("vjp", "the cotangents", cotangents, results)))
        )

    return (call.value, pull_back, call.aux) if has_aux else (call.value, pull_back)


def jvp(
    fun: Callable[..., Any], primals: Sequence[Tree], tangents: Sequence[Tree], has_aux: bool = False
) -> tuple[Any, ...]:
    """`fun(*primals)`, and how fast that changes as the primals move along `tangents`, which are nested as they are.

    With `has_aux`, `fun` returns `(result, aux)`, and `aux` comes third.
    """
    for given in (primals, tangents):
        if not isinstance(given, (tuple, list)):
            raise TypeError(f"jvp: the primals and tangents are each a tuple of arguments, not {type(given).__name__}")
    directions = operands("jvp", in_places_of("jvp", "the tangents", tangents, primals))
    call = Call("jvp", fun, primals, has_aux)
    changes = _native.jvp(call, call.inputs, directions)
    return (call.value, filled(call.value, changes), *([call.aux] if has_aux else []))


def _holomorphic_blocks(call: Call) -> list[Array]:
    """Such a derivative is that along the real axis, and the conjugate of the real part's gradient."""

    def complex_only(what: str, arrays: list[Array]) -> list[Array]:
        for array in arrays:
            if array.dtype.kind != "c":
                raise TypeError(f"{call.name}: with `holomorphic`, the {what} have to be complex, not {array.dtype}")
        return arrays

    inputs = complex_only("inputs", call.inputs)
    if call.name == "jacrev":
        slopes = _native.blocks("jacrev", lambda z: [y.real for y in complex_only("results", call(z))], inputs)
        return [ops.conj(slope) for slope in slopes]

    def moved(steps: list[Array]) -> list[Array]:
        return complex_only("results", call([z + step for z, step in zip(inputs, steps, strict=True)]))

    return _native.blocks("jacfwd", moved, [ops.zeros_like(z.real) for z in inputs])


def _derivative(by: ByArguments, order: int, holomorphic: bool) -> Callable[..., Any]:
    @functools.wraps(by.fun)
    def derivative(*args: Any, **kwargs: Any) -> Any:
        call = by.call(args, kwargs)
        blocks = _holomorphic_blocks(call) if holomorphic else _native.blocks(by.name, call, call.inputs)
        nest = call.value
        for _ in range(order):
            nest = tree_map(lambda _: by.nest(call), nest)
        return (filled(nest, blocks), call.aux) if by.has_aux else filled(nest, blocks)

    return derivative


def jacrev(
    fun: Callable[..., Any], argnums: Argnums = 0, has_aux: bool = False, holomorphic: bool = False
) -> Callable[..., Any]:
    """The function that gives the Jacobian of `fun` in one batched backward pass, which suits few results.

    In the place of each result is a nest like the arguments `argnums`. A block has the axes of its result, then those of its
    argument. Results have to be real, unless `holomorphic` promises a complex derivative. `has_aux` is as for `grad`.
    """
    return _derivative(ByArguments("jacrev", fun, argnums, has_aux), 1, holomorphic)


def jacobian(
    fun: Callable[..., Any], argnums: Argnums = 0, has_aux: bool = False, holomorphic: bool = False
) -> Callable[..., Any]:
    """Another name for `jacrev`."""
    return jacrev(fun, argnums, has_aux, holomorphic)


def jacfwd(
    fun: Callable[..., Any], argnums: Argnums = 0, has_aux: bool = False, holomorphic: bool = False
) -> Callable[..., Any]:
    """As `jacrev`, in one batched forward pass, which suits few inputs. Those have to be real unless `holomorphic`."""
    return _derivative(ByArguments("jacfwd", fun, argnums, has_aux), 1, holomorphic)


def hessian(
    fun: Callable[..., Any], argnums: Argnums = 0, has_aux: bool = False, holomorphic: bool = False
) -> Callable[..., Any]:
    """The function that gives the second derivatives of `fun`: the Jacobian of its Jacobian, nested as that would be."""
    if holomorphic:
        return jacrev(jacrev(fun, argnums, has_aux, True), argnums, has_aux, True)
    return _derivative(ByArguments("hessian", fun, argnums, has_aux), 2, False)


def stop_gradient(x: Tree, /) -> Tree:
    """The same arrays, as constants for every gradient that is being taken."""
    return filled(x, map(ops.stop_gradient, operands("stop_gradient", tree_leaves(x))))
