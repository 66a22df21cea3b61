#!/usr/bin/env python3
"""Writes the files in tests/data with NumPy and Python's safetensors, for the tests to load.

Needs `pip install numpy ml_dtypes safetensors`. Unless its name says otherwise, an array is `counting`.
"""

import zipfile
from pathlib import Path
from typing import Any

import ml_dtypes
import numpy as np
from numpy.typing import DTypeLike, NDArray
from safetensors.numpy import save_file

FOLDER = Path(__file__).resolve().parent.parent / "tests" / "data"

IN_BOTH_FORMATS: dict[str, DTypeLike] = {
    "bool": np.bool_,
    "i8": np.int8,
    "i16": np.int16,
    "i32": np.int32,
    "i64": np.int64,
    "u8": np.uint8,
    "u16": np.uint16,
    "u32": np.uint32,
    "u64": np.uint64,
    "f16": np.float16,
    "f32": np.float32,
    "f64": np.float64,
    "c64": np.complex64,
}
IN_NPY = IN_BOTH_FORMATS | {"c128": np.complex128}
IN_SAFETENSORS = IN_BOTH_FORMATS | {
    "bf16": ml_dtypes.bfloat16,
    "f8e4m3": ml_dtypes.float8_e4m3fn,
    "f8e4m3fnuz": ml_dtypes.float8_e4m3fnuz,
    "f8e5m2": ml_dtypes.float8_e5m2,
}


def counting(dtype: DTypeLike, shape: tuple[int, ...] = (2, 3)) -> NDArray[Any]:
    """0, 1, 2 and so on in row-major order. A complex element n is n + 2ni."""
    values = np.arange(np.prod(shape)).reshape(shape)
    return np.asarray(values * (1 + 2j) if np.dtype(dtype).kind == "c" else values, dtype=dtype)


def write_archive(name: str, members: list[tuple[str, NDArray[Any], int]]) -> None:
    """An archive of arrays, each with its name and its way of packing, as `numpy.savez` would not write it."""
    with zipfile.ZipFile(FOLDER / name, "w") as archive:
        for member, array, method in members:
            info = zipfile.ZipInfo(member)
            info.compress_type = method
            with archive.open(info, "w") as file:
                np.lib.format.write_array(file, array)


def write_odd_archives() -> None:
    methods = {"bzip2": zipfile.ZIP_BZIP2, "LZMA": zipfile.ZIP_LZMA, "deflate": zipfile.ZIP_DEFLATED}
    write_archive("packed.npz", [(f"{name}.npy", counting(np.int32), method) for name, method in methods.items()])
    names = ["x.npy", "x.npy", "y", "y.npy", "z.npy", "z"]
    write_archive("repeated.npz", [(name, np.array(n, np.int32), zipfile.ZIP_STORED) for n, name in enumerate(names)])


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    write_odd_archives()
    odd_shapes: dict[str, Any] = {"scalar": np.array(2.5, np.float32), "empty": np.zeros((2, 0, 3), np.int16)}

    arrays: dict[str, Any] = {name: counting(dtype) for name, dtype in IN_NPY.items()}
    np.savez(FOLDER / "stored.npz", **arrays, **odd_shapes)
    swapped: dict[str, Any] = {name: x.astype(x.dtype.newbyteorder(">")) for name, x in arrays.items()}
    np.savez_compressed(FOLDER / "big_endian_compressed.npz", **swapped, **odd_shapes)
    np.savez_compressed(
        FOLDER / "foreign.npz",
        i32=counting(np.int32),
        text=np.array(["a", "bc"]),
        objects=np.array([None, 1]),
        dates=np.array(["2000-01-01"], "datetime64[D]"),
        records=np.zeros(2, [("a", "<i4"), ("b", "<f4", (2,))]),
        bfloat16=counting(ml_dtypes.bfloat16),
    )
    np.save(FOLDER / "fortran.npy", np.asfortranarray(counting(np.int16, (2, 3, 4))))
    with (FOLDER / "version_3.npy").open("wb") as file:
        np.lib.format.write_array(file, counting(np.float32), version=(3, 0))

    tensors = {name: counting(dtype) for name, dtype in IN_SAFETENSORS.items()}
    save_file(tensors | odd_shapes, FOLDER / "dtypes.safetensors", metadata={"author": "Zoë"})
    model = {
        "weight": counting(np.float32),
        "half": counting(np.float16),
        "steps": counting(np.int64),
        "scales": np.array([0.5, 1, 2], ml_dtypes.float8_e8m0fnu),
    }
    save_file(model, FOLDER / "model.safetensors", metadata={"format": "pt"})


if __name__ == "__main__":
    main()
