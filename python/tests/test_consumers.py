"""What other libraries ask of our arrays beyond the standard, in the forms in which they ask it."""

from typing import Any

import numpy as np
import pandas as pd
from comparing import assert_like_numpy, counting
from matplotlib.figure import Figure

import wgtensor as xp


def test_functions_that_they_look_for_by_name_take_numpys_keywords() -> None:
    def program(ns: Any, x: Any, order: Any) -> Any:
        ns.put_along_axis(x, order, values=x.copy(), axis=-1)
        return x, ns.median(x, axis=None, keepdims=True), ns.bincount(order, weights=None, minlength=5)

    assert_like_numpy(program, counting(3, dtype="float32"), np.array([2, 0, 1]))


def test_diag_and_view() -> None:
    def program(ns: Any, x: Any) -> Any:
        return ns.diag(x), ns.diag(x, -2), ns.diag(ns.diag(x, k=1), 1), x.view(float), x.view("int64")

    assert_like_numpy(program, counting(3, dtype="float64") + 1)


def test_a_dtype_finds_its_name_as_a_key() -> None:
    names = {dtype: name for name, dtype in xp.__array_namespace_info__().dtypes().items()}
    assert names[xp.zeros(2, dtype=bool).dtype] == "bool"
    assert names[xp.finfo(xp.complex64).dtype] == "float32"


def test_numpy_can_import_by_dlpack_onto_the_host() -> None:
    assert np.from_dlpack(xp.asarray(counting(3)), device="cpu").tolist() == [0, 1, 2]


def test_numpys_assertions_take_our_dtypes() -> None:
    for other in (xp.complex64, np.complex64, np.dtype("c8")):
        np.testing.assert_equal(xp.ones(1, "c8").dtype, other)


def test_pandas_takes_columns_and_masks_and_keeps_its_index() -> None:
    x = xp.asarray([10.0, -1, 1], "f4")
    table = pd.DataFrame({"x": x})
    table.loc[np.isfinite(x) & (x < 0), "x"] = x[0] * 10
    assert table[x < 5]["x"].tolist() == [100, 1]
    logs = xp.log10(table["x"].sort_values())
    assert (logs.index.tolist(), logs.tolist()) == ([2, 0, 1], np.log10(np.float32([1, 10, 100])).tolist())


def test_matplotlib_finds_the_columns_of_a_matrix() -> None:
    heights, _, _ = Figure().subplots().hist(xp.asarray(counting(4, 2)), bins=2)
    assert np.asarray(heights).tolist() == [[2, 2], [2, 2]]
