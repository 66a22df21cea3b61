"""The process's one device."""

import atexit
import os
import sys

from . import _native

__all__ = ["Adapter", "Device", "adapters", "configure"]


class Device:
    """The GPU. It opens when the first array is made, unless `configure` has opened it."""

    __slots__ = ()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Device)

    def __hash__(self) -> int:
        return 0

    def __repr__(self) -> str:
        return f"Device({_native.device_name()})"


DEVICE = Device()


def check_device(device: Device | None) -> None:
    if device is not None and not isinstance(device, Device):
        raise ValueError(f"{device!r} is no device; the only one is the `device` of any array")


class Adapter(str):
    """The name of a GPU or a software driver, with its place in `adapters()`, its graphics API and its kind."""

    name: str
    number: int
    backend: str
    is_software: bool

    def __repr__(self) -> str:
        return f"Adapter({self.number}, {self.name!r}, {self.backend!r})"


def adapters() -> list[Adapter]:
    """Every adapter, from the best to the worst. A GPU is listed once for each graphics API that reaches it."""
    found = []
    for number, (name, backend, is_software) in enumerate(_native.adapters()):
        found.append(adapter := Adapter(name))
        adapter.name, adapter.number, adapter.backend, adapter.is_software = name, number, backend, is_software
    return found


def configure(
    adapter: str | int | None = None,
    *,
    memory_limit: int | None = None,
    pool_limit: int | None = None,
    low_power: bool | None = None,
    baseline: bool | None = None,
    matrix_units: bool | None = None,
) -> None:
    """Opens the device. Call it before the first array, or to go on after the device was lost.

    `adapter` is one of `adapters()`, its index, or a part of its name. `memory_limit` and `pool_limit` are the most bytes
    that are held in all, and for reuse. `low_power` prefers an integrated GPU, `baseline` asks only for what every
    browser has, and `matrix_units` allows or forbids those. What is set here wins over the environment.
    """
    for name, number in (("adapter", adapter), ("memory_limit", memory_limit), ("pool_limit", pool_limit)):
        if isinstance(number, int) and not 0 <= number < 1 << 63:
            raise ValueError(f"configure: `{name}` cannot be {number}")
    chosen = adapter.number if isinstance(adapter, Adapter) else adapter
    _native.configure(chosen, low_power, baseline, matrix_units, pool_limit, memory_limit)


@atexit.register
def _spare_an_interrupted_program_the_wait() -> None:
    # After an uncaught KeyboardInterrupt, Python ends itself by that signal, which runs none of the driver's code.
    was_interrupted = getattr(sys, "last_type", None) is KeyboardInterrupt
    if was_interrupted and os.name == "posix" and not hasattr(sys, "ps1"):
        _native.skip_wait_at_exit()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_native.after_fork)
