"""`vmap`, `checkpoint` and `custom_vjp`, with JAX's signatures."""

from __future__ import annotations

import functools
import operator
from collections.abc import Callable, Sequence
from typing import Any

from . import _native
from ._native import Array
from ._trees import Tree, arrays_in, filled, in_places_of, keys_of, nesting, operands, tree_leaves, with_arrays

__all__ = ["checkpoint", "custom_vjp", "vmap"]


def _axes(what: str, given: Tree, tree: Tree) -> list[int | None]:
    each = in_places_of("vmap", f"the {what}", given, tree, lambda part: keys_of(part) is None)
    return [None if axis is None else operator.index(axis) for axis in each]


def vmap(
    fun: Callable[..., Any], in_axes: Tree = 0, out_axes: Tree = 0, *, axis_size: int | None = None
) -> Callable[..., Any]:
    """The function that gives `fun` of each entry of its arguments along `in_axes`, stacked along `out_axes`.

    Each is an axis, `None` for what all examples share, or a nest of those that the arguments' or the results' goes on from.
    Keyword arguments are mapped along axis 0. `axis_size` is the number of examples, where no argument tells it.

    `fun` runs once, on arrays that stand for one example. So it cannot read them, branch on them or index by a mask of them,
    draw random numbers, or write to an array from outside.
    """

    @functools.wraps(fun)
    def mapped(*args: Any, **kwargs: Any) -> Any:
        leaves = tree_leaves((args, kwargs))
        axes = _axes("in_axes", in_axes, args) + _axes("in_axes", 0, kwargs)
        places = [place for place, axis in enumerate(axes) if axis is not None]
        inputs, axes = operands("vmap", (leaves[place] for place in places)), [axes[place] for place in places]
        if axis_size is not None:
            inputs, axes = [*inputs, _native.full("vmap", axis_size, 0, None, "C")], [*axes, 0]
        nest = None

        def of_one(examples: list[Array]) -> tuple[list[Array], list[int | None]]:
            nonlocal nest
            own = dict(enumerate(leaves)) | dict(zip(places, examples, strict=False))
            positional, named = filled((args, kwargs), own.values())
            results = fun(*positional, **named)
            nest = nesting(results)
            return operands("vmap", tree_leaves(results)), _axes("out_axes", out_axes, results)

        results = _native.vmap(of_one, inputs, axes)
        return filled(nest, results)

    return mapped


def checkpoint(
    fun: Callable[..., Any], *, static_argnums: int | Sequence[int] = (), prevent_cse: bool = True
) -> Callable[..., Any]:
    """`fun`, of which a gradient keeps only the inputs, and computes the rest again.

    `fun` runs once for each call. Its ops are then repeated as they were, with the same branches and random draws. Arguments
    that are no arrays are passed as they are, and nothing merges the two runs, so JAX's two options make no difference.
    """

    @functools.wraps(fun)
    def recomputed(*args: Any, **kwargs: Any) -> Any:
        inputs, results = arrays_in((args, kwargs)), None

        def on_trace(given: list[Array]) -> list[Array]:
            nonlocal results
            positional, named = with_arrays((args, kwargs), given)
            results = fun(*positional, **named)
            return arrays_in(results)

        # They are stored first, here where Ctrl-C is heard.
        _native.evaluate([array for array in inputs if array._is_traced])
        outputs = _native.checkpoint(on_trace, inputs)
        return with_arrays(results, outputs)

    return recomputed


class custom_vjp:
    """`fun`, with the gradient that `defvjp` gives it. The arguments `nondiff_argnums` have none."""

    def __init__(self, fun: Callable[..., Any], nondiff_argnums: Sequence[int] = ()) -> None:
        functools.update_wrapper(self, fun, updated=())
        self.fun, self.nondiff_argnums = fun, sorted(map(operator.index, nondiff_argnums))
        self.fwd: Callable[..., Any] | None = None
        self.bwd: Callable[..., Any] | None = None

    def defvjp(self, fwd: Callable[..., Any], bwd: Callable[..., Any]) -> None:
        """Under a gradient, `fwd` is called in place of `fun`, and returns `(result, saved)`.

        `bwd(*nondiff_args, saved, cotangent)` returns a tuple with the gradient by each other argument, or `None` for zeros.
        """
        self.fwd, self.bwd = fwd, bwd

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if not any(array._is_traced for array in arrays_in((args, kwargs))):
            results = self.fun(*args, **kwargs)
            if any(array._is_traced for array in arrays_in(results)):
                raise TypeError(
                    "custom_vjp: what is being differentiated has to be an argument, or in lists, tuples and dicts of them"
                )
            return results
        if self.fwd is None or self.bwd is None:
            raise TypeError("custom_vjp: the function has no gradient until `defvjp` gives it one")
        args = _positional(self.fun, args, kwargs)
        if any(not 0 <= place < len(args) for place in self.nondiff_argnums):
            raise TypeError(f"custom_vjp: nondiff_argnums={self.nondiff_argnums} are not among {len(args)} arguments")
        rule = _Rule(self.fwd, self.bwd, args, self.nondiff_argnums)
        outputs = _native.custom_vjp(rule.forward, rule.backward, arrays_in(rule.primals))
        return filled(rule.results, outputs)


def _positional(fun: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]) -> tuple[Any, ...]:
    """All arguments, defaults too, since the rule gives a gradient for each."""
    import inspect

    if not kwargs and not inspect.isfunction(fun):
        return args
    bound = inspect.signature(fun).bind(*args, **kwargs)
    bound.apply_defaults()
    if named := bound.kwargs.keys() & kwargs.keys():
        raise TypeError(f"custom_vjp: the arguments {sorted(named)} cannot be given by position")
    return bound.args


# Marks where a tree had an array.
_ARRAY = object()


class _Rule:
    """One call of a `custom_vjp`. Arrays pass from `forward` to `backward` through the crate, where a trace finds them."""

    def __init__(
        self, fwd: Callable[..., Any], bwd: Callable[..., Any], args: Sequence[Any], nondiff: Sequence[int]
    ) -> None:
        self.fwd, self.bwd = fwd, bwd
        self.static = {place: args[place] for place in nondiff}
        self.primals: Tree = tuple(arg for place, arg in enumerate(args) if place not in nondiff)
        self.results: Tree = None
        self.saved: Tree = None

    def forward(self, inputs: list[Array]) -> tuple[list[Array], list[Array]]:
        args = list(with_arrays(self.primals, inputs))
        for place, arg in self.static.items():
            args.insert(place, arg)
        both = self.fwd(*args)
        if not isinstance(both, (tuple, list)) or len(both) != 2:
            raise TypeError(f"custom_vjp: `fwd` has to return the result and what to save, not {type(both).__name__}")
        saved = (*self.static.values(), both[1])
        self.results, self.saved, self.primals = nesting(both[0]), _marked(saved), _marked(self.primals)
        return operands("custom_vjp", tree_leaves(both[0])), arrays_in(saved)

    def backward(self, saved: list[Array], cotangents: list[Array]) -> list[Array | None]:
        remaining = iter(saved)
        given = filled(self.saved, (next(remaining) if leaf is _ARRAY else leaf for leaf in tree_leaves(self.saved)))
        slopes = self.bwd(*given, filled(self.results, cotangents))
        each = in_places_of("custom_vjp", "the gradients of `bwd`", slopes, self.primals, lambda part: part is None)
        own = [slope for slope, leaf in zip(each, tree_leaves(self.primals), strict=True) if leaf is _ARRAY]
        return [None if slope is None else operands("custom_vjp", [slope])[0] for slope in own]


def _marked(tree: Tree) -> Tree:
    return filled(tree, (_ARRAY if type(leaf) is Array else leaf for leaf in tree_leaves(tree)))
