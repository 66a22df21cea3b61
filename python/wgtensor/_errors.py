"""The `TypeError`s after which NumPy may take a call over, and the error for a read within `vmap`."""


class Unsupported(TypeError):
    """An operand is of a type or dtype that the GPU lacks."""


class Foreign(Unsupported):
    """An operand means more than its values, as a masked array does, or an array on the host is to be written to."""


class Unmappable(ValueError):
    """Its arguments are the call that read a placeholder, and what to write instead."""

    def __str__(self) -> str:
        return ": ".join(self.args)
