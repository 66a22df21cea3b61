"""The `TypeError`s after which NumPy may take a call over."""


class Unsupported(TypeError):
    """An operand is of a type or dtype that the GPU lacks."""


class Foreign(Unsupported):
    """An operand means more than its values, as a masked array does, or an array on the host is to be written to."""
