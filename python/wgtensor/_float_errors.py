"""NumPy's settings for overflow, division by zero and the like. A GPU keeps no flags for those."""

from __future__ import annotations

from typing import Any

__all__ = ["errstate", "geterr", "seterr"]


def _checked(op: str, **settings: Any) -> dict[str, Any]:
    for event, action in settings.items():
        if action in ("raise", "call", "print", "log"):
            raise ValueError(
                f"{op}: a GPU does not report floating-point errors, so {event}={action!r} would never act; "
                "test results with `isfinite` instead"
            )
    return settings


def geterr() -> dict[str, Any]:
    """NumPy's settings, which apply to work on the host. Work on the GPU never warns."""
    import numpy as np

    return dict(np.geterr())


def seterr(
    all: str | None = None,
    divide: str | None = None,
    over: str | None = None,
    under: str | None = None,
    invalid: str | None = None,
) -> dict[str, Any]:
    """Sets NumPy's settings to "ignore" or "warn", and gives the old ones. Any other action is an error."""
    import numpy as np

    return dict(np.seterr(**_checked("seterr", all=all, divide=divide, over=over, under=under, invalid=invalid)))


def errstate(**settings: Any) -> Any:
    """`seterr` for a `with` block, or for a function that it decorates."""
    import numpy as np

    return np.errstate(**_checked("errstate", **settings))
