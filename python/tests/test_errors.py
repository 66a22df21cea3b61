"""Bad input raises what NumPy does, with a message that names the values."""

import numpy as np
import pytest
from comparing import ALL, Program
from numpy.exceptions import AxisError

import wgtensor as xp

LIKE_NUMPY: list[tuple[type[Exception], str, Program]] = [
    (ValueError, r"add: shapes \[2, 3\] and \[4\]", lambda m, x: x + m.ones(4)),
    (ValueError, "reshape", lambda m, x: x.reshape(4)),
    (ValueError, "cannot be -1", lambda m, x: m.zeros(-1)),
    (ValueError, "step", lambda m, x: x[::0]),
    (ValueError, "ambiguous", lambda m, x: bool(x)),
    (ValueError, "inhomogeneous", lambda m, x: m.asarray([[1], [2, 3]])),
    (ValueError, "negative power", lambda m, x: m.arange(3) ** -1),
    (ValueError, "negative power", lambda m, x: x ** np.int8(-1)),
    (ValueError, "matrix_transpose", lambda m, x: x[0].mT),
    (ValueError, "both", lambda m, x: m.where(x, x)),
    (ValueError, "^arange: ", lambda m, x: m.arange(m.inf)),
    (ValueError, "NaN", lambda m, x: x.astype(int).__setitem__(0, np.float64("nan"))),
    (ValueError, "NaN", lambda m, x: m.pad(x.astype(int), 1, constant_values=m.nan)),
    (ValueError, "empty", lambda m, x: x[:0].max()),
    (ValueError, "equal parts", lambda m, x: m.split(x, 2, 1)),
    (ValueError, 'pad: .* "ramp"', lambda m, x: m.pad(x, 1, "ramp")),
    (ValueError, "one width or two", lambda m, x: m.pad(x, (1, 2, 3))),
    (ValueError, "do not broadcast", lambda m, x: m.broadcast_arrays(x, x.T)),
    (ValueError, "shape", lambda m, x: x[0].__iadd__(x)),
    (ValueError, "NaN", lambda m, x: x.__setitem__(0, m.nan)),
    (ValueError, "NaN", lambda m, x: m.asarray(m.nan, "int32")),
    (MemoryError, "past the limit", lambda m, x: m.ones((1 << 28, 1 << 28))),
    (ValueError, "rank of 70", lambda m, x: m.ones([1] * 70)),
    (AxisError, "sum: axis 2", lambda m, x: m.sum(x, axis=2)),
    (AxisError, "axis 3", lambda m, x: m.expand_dims(x, 3)),
    (IndexError, "index 2", lambda m, x: x[2]),
    (IndexError, "index -4", lambda m, x: x[:, [-4]]),
    (IndexError, "index 5", lambda m, x: np.asarray(x[m.asarray([5])])),
    (IndexError, "out of range", lambda m, x: x[10**30]),
    (IndexError, r"too many indices for shape \[2, 3\]: 3", lambda m, x: x[0, 0, 0]),
    (IndexError, "ellipsis", lambda m, x: x[..., ...]),
    (IndexError, "not 1.5", lambda m, x: x[1.5]),
    (TypeError, "left_shift: not defined for float64", lambda m, x: (x / 2) << 1),
    (TypeError, "divide: the result is float64", lambda m, x: x.__itruediv__(2)),
    (TypeError, "unsupported operand", lambda m, x: x + None),
    (TypeError, r"shape \(2, 3\)", lambda m, x: float(x)),
    (TypeError, "matmul: .* cannot become uint8", lambda m, x: m.matmul(x / 2, x.T, dtype="uint8")),
    (TypeError, "cannot become int8", lambda m, x: m.einsum("ij,ij", x, x, dtype="int8")),
    (TypeError, "integer", lambda m, x: x.argmax((0, 1))),
    (TypeError, "integer", lambda m, x: x.sort(None)),
    (IndexError, "not an array of float64", lambda m, x: x[x / 2]),
    (OverflowError, "300", lambda m, x: x.__setitem__(0, [1, 2, 300])),
    (TypeError, "no length", lambda m, x: list(m.asarray(1))),
    (TypeError, "integer", lambda m, x: m.zeros(2.5)),
    (OverflowError, "add: 300 does not fit uint8,", lambda m, x: x + 300),
    (OverflowError, "assignment: -1 does not fit uint8", lambda m, x: x.__setitem__(0, -1)),
    (OverflowError, "300", lambda m, x: m.asarray([300], "uint8")),
    (OverflowError, "too (big|large)", lambda m, x: x + 10**50),
]


@pytest.mark.parametrize(("error", "message", "program"), LIKE_NUMPY)
def test_numpys_exception(error: type[Exception], message: str, program: Program) -> None:
    with pytest.raises(error):
        program(np, np.ones((2, 3), np.uint8))
    with pytest.raises(error, match=message):
        program(xp, xp.ones((2, 3), xp.uint8))


OUR_OWN: list[tuple[type[Exception], str, Program]] = [
    (MemoryError, "bytes", lambda x: np.asarray(xp.ones(1 << 31, xp.complex128))),
    (TypeError, "no dtype", lambda x: xp.zeros(2, str)),
    (TypeError, "the dtype <U4 cannot", lambda x: xp.asarray(["text"])),
    (TypeError, "the dtype object cannot", lambda x: xp.asarray(np.array([1], object))),
    (TypeError, "a generator cannot", lambda x: xp.sum(row for row in x)),  # type: ignore[arg-type]
    (TypeError, "cannot write", lambda x: np.add(x, np.array([1], object), out=x)),
    (TypeError, "float33", lambda x: xp.DType("float33")),
    (TypeError, "imaginary", lambda x: (x * 1j).astype(xp.float32)),
    (TypeError, "buffer", lambda x: xp.ndarray(1, buffer=bytes(8))),  # type: ignore[call-arg]
    (TypeError, "eval", lambda x: xp.eval(x.shape[0])),
    (OverflowError, "does not fit", lambda x: xp.asarray([1 << 70])),
    (OverflowError, "299 does not fit", lambda x: xp.arange(300, dtype=xp.uint8)),
    (ValueError, "no device", lambda x: x.to_device("cuda")),
    (ValueError, "copy", lambda x: xp.asarray([1], copy=False)),
    (ValueError, "does not end in", lambda x: xp.nn.layer_norm(x, (2,))),
    (IndexError, "mask of shape", lambda x: x[[True] * 7]),
    (IndexError, "do not broadcast", lambda x: x[[0, 0], [1, 1, 1]]),
    (IndexError, "index 9", lambda x: x.__setitem__([9], 1)),
    (TypeError, "must be array", lambda x: xp.add.at([1], [0], 1)),  # type: ignore[arg-type]
    (ValueError, "searchsorted", lambda x: xp.searchsorted(x[0], 1, side="middle")),  # type: ignore[arg-type]
    (ValueError, "top_k", lambda x: xp.top_k(x, 99)),
    (ValueError, f"^reshape: {2**63} ", lambda x: x.reshape(2**63)),
    (ValueError, f"^tile: `reps` cannot be {2**64},", lambda x: xp.tile(x, 2**64)),
    (ValueError, "^diag: a size", lambda x: xp.diag(x[0], 2**63)),
    (ValueError, "^matrix_power: ", lambda x: xp.linalg.matrix_power(x[:, :2], 2**63)),
    (ValueError, "^max_pool1d: ", lambda x: xp.nn.max_pool1d(x, 2, 2**63)),
]


@pytest.mark.parametrize(("error", "message", "program"), OUR_OWN)
def test_what_only_we_refuse(error: type[Exception], message: str, program: Program) -> None:
    with pytest.raises(error, match=message):
        program(xp.ones((2, 3)))


@pytest.mark.parametrize("name", ALL)
def test_messages_name_dtypes_as_numpy_does(name: str) -> None:
    x = xp.ones(1, name)
    with pytest.raises(ValueError, match=rf"^view: {name}\b"):
        x[0].view("complex128" if x.itemsize < 16 else "int8")


@pytest.mark.parametrize("k", [2**63, -(2**63) - 1, 10**40, np.uint64(2**64 - 2)])
def test_an_offset_of_any_size_is_no_error(k: int) -> None:
    host = np.arange(1, 7).reshape(2, 3)
    x, none = xp.asarray(host), np.zeros((2, 3)).tolist()
    assert xp.eye(2, 3, k=k).tolist() == none
    assert [xp.tril(x, k).tolist(), xp.triu(x, k).tolist()][:: 1 if k > 0 else -1] == [host.tolist(), none]
    assert (xp.diagonal(x, k).shape, xp.diag(x, k).shape, xp.trace(x, k).item()) == ((0,), (0,), 0)
    assert xp.roll(x, k, 1).tolist() == np.roll(host, int(k) % 3, 1).tolist()
