"""Trees: `None`, or a list, tuple or dict of trees. Anything else is a leaf."""

from __future__ import annotations

import copy
from collections import OrderedDict
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeAlias

from ._native import Array, views

__all__ = ["tree_leaves", "tree_map"]

Tree: TypeAlias = Any
IsLeaf: TypeAlias = Callable[[Any], bool] | None


def keys_of(tree: Tree) -> Sequence[Any] | None:
    """Those of its branches. A dict's are sorted, as in JAX, so that the order of their insertion makes no difference."""
    if isinstance(tree, dict):
        try:
            return list(tree) if isinstance(tree, OrderedDict) else sorted(tree)
        except TypeError:
            return sorted(tree, key=repr)
    return range(len(tree)) if isinstance(tree, (list, tuple)) else None


def branches_alike(tree: Tree, other: Tree) -> bool:
    if isinstance(tree, dict):
        return isinstance(other, dict) and tree.keys() == other.keys()
    return isinstance(other, (list, tuple)) and len(tree) == len(other)


def tree_leaves(tree: Tree, is_leaf: IsLeaf = None) -> list[Any]:
    """The leaves of nested lists, tuples and dicts, a dict's by their sorted keys. `None` has none.

    `is_leaf` may declare further parts to be leaves.
    """
    if is_leaf is not None and is_leaf(tree):
        return [tree]
    if (keys := keys_of(tree)) is None:
        return [] if tree is None else [tree]
    return [leaf for key in keys for leaf in tree_leaves(tree[key], is_leaf)]


def tree_map(f: Callable[..., Any], tree: Tree, *rest: Tree, is_leaf: IsLeaf = None) -> Tree:
    """`tree` with each leaf replaced by `f` of it and of what the `rest` have in its place, in the order of `tree_leaves`."""
    if is_leaf is not None and is_leaf(tree):
        return f(tree, *rest)
    if (keys := keys_of(tree)) is None:
        return None if tree is None else f(tree, *rest)
    for other in rest:
        if not branches_alike(tree, other):
            raise ValueError(f"tree_map: the nests {nesting(tree)!r} and {nesting(other)!r} differ")
    branches = [tree_map(f, tree[key], *(other[key] for other in rest), is_leaf=is_leaf) for key in keys]
    if not isinstance(tree, dict):
        return getattr(tree, "_make", type(tree))(branches)
    mapping = copy.copy(tree)
    for key, branch in zip(keys, branches, strict=True):
        mapping[key] = branch
    return mapping


def nesting(tree: Tree) -> Tree:
    return tree_map(lambda _: "*", tree)


def filled(tree: Tree, leaves: Iterable[Any]) -> Tree:
    remaining = iter(leaves)
    return tree_map(lambda _: next(remaining), tree)


def in_places_of(
    name: str, what: str, given: Tree, tree: Tree, shared: Callable[[Any], bool] = lambda _: False
) -> list[Any]:
    """What `given` has in the place of each leaf of `tree`. A part that is `shared` stands for a whole branch."""
    if shared(given):
        return [given] * len(tree_leaves(tree))
    if (keys := keys_of(tree)) is not None:
        if branches_alike(tree, given):
            return [each for key in keys for each in in_places_of(name, what, given[key], tree[key], shared)]
    elif tree is None:
        return []
    elif given is not None and keys_of(given) is None:
        return [given]
    raise ValueError(f"{name}: {what} are nested as {nesting(given)!r}, where {nesting(tree)!r} is wanted")


def operands(name: str, leaves: Iterable[Any]) -> list[Array]:
    """Arrays of all, which may be numbers and NumPy's arrays too."""
    found = list(leaves)
    for leaf in found:
        if not isinstance(leaf, (Array, int, float, complex)) and not hasattr(leaf, "__array__"):
            raise TypeError(f"{name}: takes arrays in lists, tuples and dicts, not {type(leaf).__name__}")
    return [views.operand(leaf) for leaf in found]


def arrays_in(tree: Tree) -> list[Array]:
    return [leaf for leaf in tree_leaves(tree) if type(leaf) is Array]


def with_arrays(tree: Tree, arrays: Iterable[Array]) -> Tree:
    """`tree` with these in place of `arrays_in` it. One without axes is a scalar only where that was one."""
    remaining = iter(arrays)

    def replaced(old: Any) -> Any:
        if type(old) is not Array:
            return old
        return next(remaining) if old._is_scalar else views.as_array(next(remaining))

    return tree_map(replaced, tree)
