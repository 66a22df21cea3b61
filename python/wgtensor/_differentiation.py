"""The function that is being differentiated, as the crate sees it: from a list of arrays to a list of arrays."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from . import _native
from ._native import Array
from ._trees import Tree, filled, operands, tree_leaves, with_arrays

Argnums: TypeAlias = int | Sequence[int]


class Call:
    """A call of `fun` on lists of arrays, which keeps what that returned."""

    def __init__(self, name: str, fun: Callable[..., Any], primals: Sequence[Tree], has_aux: bool) -> None:
        self.name, self.fun, self.has_aux = name, fun, has_aux
        self.inputs = operands(name, tree_leaves(primals))
        self.primals = filled(primals, self.inputs)
        # They are stored first, here where Ctrl-C is heard.
        _native.evaluate(self.inputs)
        self.value: Tree = None
        self.aux: Any = None

    def __call__(self, inputs: list[Array]) -> list[Array]:
        self.value = self.fun(*with_arrays(self.primals, inputs))
        if self.has_aux:
            if not isinstance(self.value, (tuple, list)) or len(self.value) != 2:
                kind = type(self.value).__name__
                raise TypeError(f"{self.name}: with `has_aux` the function has to return a pair, not {kind}")
            self.value, self.aux = self.value
        outputs = operands(self.name, tree_leaves(self.value))
        self.value = filled(self.value, outputs)
        return outputs


class ByArguments:
    """A function, and the arguments by which it is to be differentiated."""

    def __init__(self, name: str, fun: Callable[..., Any], argnums: Argnums, has_aux: bool) -> None:
        self.name, self.fun, self.argnums, self.has_aux = name, fun, argnums, has_aux
        self.chosen = [operator.index(each) for each in (argnums if isinstance(argnums, Sequence) else [argnums])]

    def call(self, args: Sequence[Any], kwargs: dict[str, Any]) -> Call:
        places = [each % len(args) for each in self.chosen if -len(args) <= each < len(args)]
        if len(set(places)) != len(self.chosen):
            raise TypeError(
                f"{self.name}: argnums={self.argnums} does not name distinct ones of {len(args)} positional arguments"
            )

        def of_chosen(*primals: Tree) -> Any:
            return self.fun(*(dict(enumerate(args)) | dict(zip(places, primals, strict=True))).values(), **kwargs)

        return Call(self.name, of_chosen, tuple(args[place] for place in places), self.has_aux)

    def nest(self, call: Call) -> Tree:
        """How a derivative by those arguments is nested."""
        return call.primals if isinstance(self.argnums, Sequence) else call.primals[0]
