"""Writes js/tests/numpy.json: each call of js/tests/cases.txt in JavaScript, with what NumPy gives for it.

Run it with NumPy, SciPy and ml_dtypes installed.
"""

import ast
import json
import re
from pathlib import Path
from typing import Any

import ml_dtypes  # noqa: F401 - importing it teaches NumPy its dtypes
import numpy as np
from numpy.typing import NDArray
from scipy import fft, linalg, signal, special

FOLDER = Path(__file__).resolve().parent.parent / "js" / "tests"

INPUTS: dict[str, NDArray[Any]] = {
    "a": np.array([[1.25, -2, 0], [3.5, 0.75, -1]], np.float32),
    "m": np.array([[4, 1, 0.5], [1, 3, -1], [0.5, -1, 2]], np.float32),
    "v": np.array([0.5, -1.25, 2], np.float32),
    "p": np.array([0.25, 1, 2], np.float32),
    "gaps": np.array([np.nan, 1.5, np.inf], np.float32),
    "c": np.array([1 + 2j, -0.5j, 3], np.complex64),
    "n": np.array([3, -1, 3], np.int32),
    "i8": np.array([100, -1, 7], np.int8),
    "u8": np.array([200, 1, 9], np.uint8),
    "u64": np.array([2**64 - 1, 0, 5], np.uint64),
    "flags": np.array([True, False, True]),
}

DTYPES = (
    "bool int8 int16 int32 int64 uint8 uint16 uint32 uint64 float8_e4m3fn float8_e4m3fnuz float8_e5m2 float16 bfloat16 "
    "float32 float64 complex64 complex128"
).split()


def fast_gelu(x: NDArray[Any]) -> Any:
    return x * special.expit(2 * (2 / np.pi) ** 0.5 * (x + 0.044715 * x**3))


def normalized(x: NDArray[Any]) -> Any:
    return (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + 1e-5)


def camel_case(name: str) -> str:
    return re.sub(r"_([a-z\d])", lambda match: match[1].upper(), name)


def key_part(node: ast.expr) -> str:
    is_text = isinstance(node, ast.Slice) or (isinstance(node, ast.Constant) and node.value is ...)
    return json.dumps(ast.unparse(node)) if is_text else awaited(node)


def awaited(node: ast.expr) -> str:
    is_later = isinstance(node, ast.Call) and ast.unparse(node.func) == "np.nonzero"
    return ("await " if is_later else "") + javascript(node)


def javascript(node: ast.expr) -> str:
    match node:
        case ast.Call(function, arguments, keywords):
            options = ", ".join(f"{camel_case(each.arg or '')}: {javascript(each.value)}" for each in keywords)
            given = [*map(awaited, arguments), *([f"{{ {options} }}"] if options else [])]
            return f"{javascript(function)}({', '.join(given)})"
        case ast.Attribute(value, name):
            return f"{javascript(value)}.{camel_case(name)}"
        case ast.Subscript(value, key):
            return f"{javascript(value)}.get({', '.join(map(key_part, key.elts if isinstance(key, ast.Tuple) else [key]))})"
        case ast.List(items) | ast.Tuple(items):
            return f"[{', '.join(map(javascript, items))}]"
        case ast.Constant(constant):
            return json.dumps(constant)
    return ast.unparse(node)


def described(result: Any) -> Any:
    """An array as its dtype, its shape, and its elements as one text, in which JavaScript finds every value."""
    if isinstance(result, (tuple, list)):
        return list(map(described, result))
    if isinstance(result, np.dtype):
        return result.name
    if not isinstance(result, (np.ndarray, np.generic)):
        return result
    flat = np.ravel(result)
    numbers = flat.view(flat.real.dtype) if flat.dtype.kind == "c" else flat.view("u1") if flat.dtype == bool else flat
    text = " ".join(
        str(each) if each.dtype.kind in "iu" or each.itemsize > 2 else repr(float(each)) for each in numbers
    )
    return {"dtype": result.dtype.name, "shape": result.shape, "data": text.replace("inf", "Infinity")}


def case(family: str, line: str) -> list[Any]:
    ours, _, theirs = line.removeprefix("~ ").partition(" == ")
    modules = {"np": np, "fft": fft, "linalg": linalg, "signal": signal, "special": special}
    result = eval(theirs or ours, {**modules, **INPUTS, "fast_gelu": fast_gelu, "normalized": normalized})
    return [family, javascript(ast.parse(ours, mode="eval").body), line.startswith("~"), described(result)]


def dtype_cases() -> list[list[Any]]:
    """In each dtype: numbers that are rounded or cut to it, and a product that wraps or rounds."""
    cases = []
    for name in DTYPES:
        made = f"np.array([0, 1, 3.3, 13], {name!r})"
        cases += [case("dtypes", made), case("dtypes", f"np.multiply({made}, {made})")]
    return cases


def ufunc_cases() -> list[list[Any]]:
    """Each of NumPy's elementwise functions with one result, on floats if it takes them."""
    cases = []
    for name, ufunc in sorted(vars(np).items()):
        if isinstance(ufunc, np.ufunc) and ufunc.nout == 1 and not ufunc.signature and name != "isnat":
            takes_floats = any(types.startswith("f") for types in ufunc.types) or name == "float_power"
            operands = ["p", "n" if name == "ldexp" else "v"] if takes_floats else ["u8", "np.flip(u8)"]
            cases.append(case("ufuncs", f"~ np.{name}({', '.join(operands[: ufunc.nin])})"))
    return cases


def main() -> None:
    np.seterr(all="ignore")
    cases, family = dtype_cases() + ufunc_cases(), ""
    for line in (FOLDER / "cases.txt").read_text().splitlines():
        if line.startswith("## "):
            family = line[3:]
        elif line and not line.startswith("#"):
            cases.append(case(family, line))
    inputs = json.dumps({name: described(value) for name, value in INPUTS.items()})
    rows = ",\n".join(map(json.dumps, cases))
    (FOLDER / "numpy.json").write_text(f'{{"inputs": {inputs},\n"cases": [\n{rows}\n]}}\n')


if __name__ == "__main__":
    main()
