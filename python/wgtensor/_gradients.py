"""Gradients, with JAX's signatures. A tree is an array, `None`, or a list, tuple or dict of trees."""

from __future__ import annotations

import copy
import functools
import operator
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeAlias

from . import _native
from ._native import Array, ops, views

__all__ = ["grad", "stop_gradient", "value_and_grad", "vjp"]

Tree: TypeAlias = Any


def _mapped(function: Callable[[Any], Any], tree: Tree) -> Tree:
    if isinstance(tree, dict):
        mapping = copy.copy(tree)
        mapping.update({key: _mapped(function, each) for key, each in tree.items()})
        return mapping
    if isinstance(tree, (list, tuple)):
        return getattr(tree, "_make", type(tree))(_mapped(function, each) for each in tree)
    return None if tree is None else function(tree)


def _keys(tree: Tree) -> Iterable[Any] | None:
    if isinstance(tree, dict):
        return tree.keys()
    return range(len(tree)) if isinstance(tree, (list, tuple)) else None


def _leaves(name: str, tree: Tree, like: Tree) -> list[Array]:
    """The arrays of `tree`, in the order that `like` has its own in."""
    if (keys := _keys(like)) is not None:
        if _keys(tree) == keys:
            return [leaf for key in keys for leaf in _leaves(name, tree[key], like[key])]
    elif like is None:
        return []
    elif isinstance(tree, (Array, int, float, complex)) or hasattr(tree, "__array__"):
        return [views.operand(tree)]
    elif tree is like:
        raise TypeError(f"{name}: takes arrays in lists, tuples and dicts, not {type(tree).__name__}")
    raise ValueError(f"{name}: the cotangents are nested as {_nesting(tree)!r}, and the results as {like!r}")


def _nesting(tree: Tree) -> Tree:
    return _mapped(lambda _: "*", tree)


def _filled(tree: Tree, arrays: Iterable[Array]) -> Tree:
    remaining = iter(arrays)
    return _mapped(lambda _: next(remaining), tree)


class _Call:
    """A call of `fun` on lists of arrays, which keeps what that returned."""

    def __init__(self, name: str, fun: Callable[..., Any], primals: Sequence[Tree], has_aux: bool) -> None:
        self.name, self.fun, self.primals, self.has_aux = name, fun, primals, has_aux
        self.inputs = _leaves(name, primals, primals)
        # They are stored first, here where Ctrl-C is heard.
        _native.evaluate(self.inputs)
        self.value: Tree = None
        self.aux: Any = None

    def __call__(self, inputs: list[Array]) -> list[Array]:
        alike = (new if old._is_scalar else views.as_array(new) for old, new in zip(self.inputs, inputs, strict=True))
        self.value = self.fun(*_filled(self.primals, alike))
        if self.has_aux:
            if not isinstance(self.value, (tuple, list)) or len(self.value) != 2:
                kind = type(self.value).__name__
                raise TypeError(f"{self.name}: with `has_aux` the function has to return a pair, not {kind}")
            self.value, self.aux = self.value
        outputs = _leaves(self.name, self.value, self.value)
        self.value = _filled(self.value, outputs)
        return outputs

    def of_one_number(self, inputs: list[Array]) -> list[Array]:
        outputs = self(inputs)
        if type(self.value) is not Array or self.value.size != 1:
            given = f"shape {self.value.shape}" if type(self.value) is Array else type(self.value).__name__
            raise TypeError(f"{self.name}: the function has to return one number, not {given}; see `has_aux` and `vjp`")
        return outputs


def _differentiated(
    name: str, fun: Callable[..., Any], argnums: int | Sequence[int], has_aux: bool
) -> Callable[..., tuple[Array, Any, Tree]]:
    """A function that gives the value, the auxiliary result and the gradient."""
    chosen = [operator.index(each) for each in (argnums if isinstance(argnums, Sequence) else [argnums])]

    def run(*args: Any, **kwargs: Any) -> tuple[Array, Any, Tree]:
        places = [each % len(args) for each in chosen if -len(args) <= each < len(args)]
        if len(set(places)) != len(chosen):
            raise TypeError(
                f"{name}: argnums={argnums} does not name distinct ones of {len(args)} positional arguments"
            )

        def of_chosen(*primals: Tree) -> Any:
            return fun(*(dict(enumerate(args)) | dict(zip(places, primals, strict=True))).values(), **kwargs)

        call = _Call(name, of_chosen, tuple(args[place] for place in places), has_aux)
        if not call.inputs:
            call.of_one_number([])
        slopes = _filled(call.primals, _native.grad(name, call.of_one_number, call.inputs) if call.inputs else [])
        return call.value, call.aux, slopes if isinstance(argnums, Sequence) else slopes[0]

    return run


def grad(fun: Callable[..., Any], argnums: int | Sequence[int] = 0, has_aux: bool = False) -> Callable[..., Any]:
    """The function that gives the gradient of `fun` by the arguments `argnums`, nested as they are.

    `fun` returns one real number. With `has_aux` it returns `(number, aux)`, and the result is `(gradient, aux)`.
    """
    run = _differentiated("grad", fun, argnums, has_aux)

    @functools.wraps(fun)
    def gradient(*args: Any, **kwargs: Any) -> Any:
        _, aux, slopes = run(*args, **kwargs)
        return (slopes, aux) if has_aux else slopes

    return gradient


def value_and_grad(
    fun: Callable[..., Any], argnums: int | Sequence[int] = 0, has_aux: bool = False
) -> Callable[..., tuple[Any, Tree]]:
    """As `grad`, but the function gives `(value, gradient)`, or with `has_aux` `((value, aux), gradient)`."""
    run = _differentiated("value_and_grad", fun, argnums, has_aux)

    @functools.wraps(fun)
    def both(*args: Any, **kwargs: Any) -> tuple[Any, Tree]:
        value, aux, slopes = run(*args, **kwargs)
        return (value, aux) if has_aux else value, slopes

    return both


def vjp(fun: Callable[..., Any], *primals: Tree, has_aux: bool = False) -> tuple[Any, ...]:
    """`fun(*primals)`, and a function from cotangents nested as that is to a tuple of gradients, one for each primal.

    With `has_aux`, `fun` returns `(result, aux)`, and `aux` comes third.
    """
    call = _Call("vjp", fun, primals, has_aux)
    pullback = _native.Pullback(call, call.inputs)
    # Only their nesting is kept, since the caller may change the lists.
    results, inputs = _nesting(call.value), _nesting(primals)

    def pull_back(cotangents: Tree, /) -> Tree:
        return _filled(inputs, pullback.apply(_leaves("vjp", cotangents, results)))

    return (call.value, pull_back, call.aux) if has_aux else (call.value, pull_back)


def stop_gradient(x: Tree, /) -> Tree:
    """The same arrays, as constants for every gradient that is being taken."""
    return _filled(x, (ops.stop_gradient(leaf) for leaf in _leaves("stop_gradient", x, x)))
