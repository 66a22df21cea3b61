"""Our arrays as Dask's chunks and xarray's data."""

import dask
import dask.array as da
import numpy as np
import pytest
import xarray as xr
from comparing import normal

import wgtensor as xp

CHUNKED = {
    "reductions": lambda d: d.std(1) + d.max() + da.nansum(d, 1),
    "argmax": lambda d: d.argmax(1),
    "slices": lambda d: d[1:7:2, ::-1][[2, 0]],
    "rechunk": lambda d: d.rechunk((3, 6)).cumsum(0),
    "map_overlap": lambda d: d.map_overlap(lambda block: block - np.roll(block, 1, 0), depth=1, boundary="reflect"),
    "tensordot": lambda d: da.tensordot(np.exp(d), d, (0, 0)),
    "where": lambda d: da.where(d > 0, d, 0),
}
LABELLED = {
    "anomaly": lambda a: (a - a.mean("t")).isel(s=[0, 3]),
    "groupby": lambda a: a.groupby("kind").mean(),
    "rolling": lambda a: a.rolling(t=3, center=True).max(),
    "where": lambda a: a.where(a > 0).shift(t=1).fillna(2),
}


def assert_stayed_on_the_gpu(compute, want):
    before = xp.stats().reads
    got = compute()
    assert (type(got), got.dtype, xp.stats().reads) == (xp.Array, want.dtype, before)
    np.testing.assert_allclose(np.asarray(got), want, rtol=1e-5, atol=1e-5)


@pytest.mark.parametrize("name", CHUNKED)
def test_dask(name):
    host = normal(8, 6)
    theirs, ours = (
        CHUNKED[name](da.from_array(x, (4, 3), asarray=False, name=False)) for x in (host, xp.asarray(host))
    )
    with dask.config.set(scheduler="threads", num_workers=2):
        assert_stayed_on_the_gpu(ours.compute, theirs.compute())


@pytest.mark.parametrize("name", LABELLED)
def test_xarray(name):
    def program(x):
        return LABELLED[name](xr.DataArray(x, {"kind": ("t", [0, 1, 1, 0, 2, 2, 0, 1])}, ("t", "s"))).data

    host = normal(8, 6)
    assert_stayed_on_the_gpu(lambda: program(xp.asarray(host)), program(host))
