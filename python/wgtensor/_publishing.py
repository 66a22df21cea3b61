"""The last step of the import, which gives the public modules their face."""

import sys
from collections.abc import Callable
from types import FunctionType, ModuleType
from typing import Any

from ._dispatch import leaving_foreign_types
from ._dtypes import DType


def publish(name: str) -> None:
    """Makes `dir`, `repr` and pickles show only the public names of a module and its own, so that the rest can change."""
    module = sys.modules[name]
    members: dict[str, Any] = vars(module)
    members["__dir__"] = lambda: {*module.__all__, *(each for each in members if each.startswith("__"))}
    wrapped: dict[object, Callable[..., Any]] = {}
    for own in module.__all__:
        member = members.get(own)
        if isinstance(member, ModuleType):
            publish(member.__name__)
            continue
        if isinstance(member, FunctionType):
            if member not in wrapped:
                wrapped[member] = leaving_foreign_types(member, name, member.__name__)
            member = members[own] = wrapped[member]
        if not isinstance(member, DType) and getattr(member, "__module__", "").startswith("wgtensor._"):
            member.__module__ = name
