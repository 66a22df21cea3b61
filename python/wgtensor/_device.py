"""The process's one device."""

import atexit
import os
import sys

from . import _native


class Device:
    """The GPU. It opens when the first array is made; `WGPU_ADAPTER_NAME` and `WGPU_BACKEND` choose it."""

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


@atexit.register
def _spare_an_interrupted_program_the_wait() -> None:
    # After an uncaught KeyboardInterrupt, Python ends itself by that signal, which runs none of the driver's code.
    was_interrupted = getattr(sys, "last_type", None) is KeyboardInterrupt
    if was_interrupted and os.name == "posix" and not hasattr(sys, "ps1"):
        _native.skip_wait_at_exit()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_native.after_fork)
