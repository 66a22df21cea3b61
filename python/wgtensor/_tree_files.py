"""A tree in a file: an array for each leaf, named by its path, and one of JSON's bytes that tells how they are nested."""

from __future__ import annotations

from collections import namedtuple
from collections.abc import Mapping
from typing import Any

from ._host import upload
from ._native import Array
from ._trees import Tree

NESTING = "__wgtensor_nesting__"
FORMAT = 1


def is_tree(given: Any, of_scalars: bool = True) -> bool:
    """A list of numbers is one array. So is a list of our scalars, unless `of_scalars`."""
    if not isinstance(given, (list, tuple)):
        return given is None or isinstance(given, Mapping)
    counts = of_scalars or isinstance(given, tuple)
    return any(
        is_tree(part, of_scalars) or getattr(part, "ndim", 0) or (counts and type(part) is Array) for part in given
    )


def as_members(tree: Tree) -> Mapping[str, Any]:
    """A mapping of names to arrays is its own."""
    import json

    import numpy as np

    if isinstance(tree, Mapping) and not any(
        type(key) is int or is_tree(own, of_scalars=False) for key, own in tree.items()
    ):
        return tree
    members: dict[str, Any] = {NESTING: None}

    def described(part: Tree, path: tuple[Any, ...]) -> Any:
        if isinstance(part, Mapping):
            if odd := [key for key in part if type(key) not in (str, int)]:
                raise TypeError(f"save: a key has to be a str or an int, not {odd[0]!r}")
            return {"dict": [[key, described(branch, (*path, key))] for key, branch in part.items()]}
        fields = getattr(part, "_fields", None)
        if isinstance(part, (list, tuple)) and (is_tree(part) or fields or not part):
            branches = [
                described(branch, (*path, key)) for key, branch in zip(fields or range(len(part)), part, strict=True)
            ]
            named = {"name": type(part).__name__, "fields": fields} if fields else {}
            return {"list" if isinstance(part, list) else "tuple": branches, **named}
        if part is None:
            return None
        if (name := ".".join(map(str, path))) in members:
            raise ValueError(f"save: two arrays would be called {name!r}")
        members[name] = part
        return name

    text = json.dumps({"format": FORMAT, "tree": described(tree, ())})
    return members | {NESTING: upload(np.frombuffer(text.encode(), np.uint8), None)}


def from_members(members: Mapping[str, Any]) -> Tree:
    """The tree that was saved as these, or else themselves."""
    import json

    def built(part: Any) -> Tree:
        if part is None or isinstance(part, str):
            return None if part is None else members[part]
        if "dict" in part:
            return {key: built(branch) for key, branch in part["dict"]}
        if "list" in part:
            return list(map(built, part["list"]))
        branches = tuple(map(built, part["tuple"]))
        return namedtuple(part["name"], part["fields"], rename=True)(*branches) if "name" in part else branches

    if NESTING not in members:
        return members
    try:
        saved = json.loads(members[NESTING].tobytes())
        if saved["format"] == FORMAT:
            return built(saved["tree"])
    except (KeyError, TypeError, ValueError) as error:
        raise ValueError(f"load: the file's {NESTING} does not describe its arrays") from error
    raise ValueError(f"load: the file's nesting has format {saved['format']}, which needs a later release")
