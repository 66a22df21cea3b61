"""The programs in examples/python."""

import re
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
from scipy.optimize import least_squares

import wgtensor as xp

EXAMPLES = Path(__file__).parents[2] / "examples" / "python"


def cavity_on(library):
    source = (EXAMPLES / "cavity.py").read_text(encoding="utf-8")
    assert source.count("wgtensor") == 1
    names = {"__name__": "cavity"}
    exec(source.replace("import wgtensor as np", f"import {library} as np"), names)  # noqa: S102
    return names


def test_the_cavity_runs_on_both_with_one_line_changed(tmp_path):
    ours = cavity_on("wgtensor")
    got, want = (names["solve"](12, 20, 60, "float32") for names in (ours, cavity_on("numpy")))
    assert [(type(each), each.dtype) for each in got] == [(xp.Array, each.dtype) for each in want]
    np.testing.assert_allclose([np.asarray(each) for each in got], want, atol=5e-5)
    ours["draw"](*got, "A test", tmp_path / "flow.png")
    assert (tmp_path / "flow.png").read_bytes().startswith(b"\x89PNG")


def test_the_cavity_has_the_known_back_flow():
    # At a Reynolds number of 100 it peaks on the centre line at about a fifth of the lid's speed, just below the middle.
    u, _ = cavity_on("numpy")["solve"](25, 100, 3000, "float64")
    assert -0.23 < u[:, 12].min() < -0.19
    assert u[:, 12].argmin() == 11


def test_two_workers_keep_their_blocks_on_their_devices():
    command = [sys.executable, EXAMPLES / "dask_cluster.py", "--size=48", "--block=12"]
    result = subprocess.run(command, capture_output=True, text=True, timeout=280, check=False)
    assert result.returncode == 0, result.stderr
    *held, total = result.stdout.splitlines()
    places = [re.fullmatch(r"worker (\d): (\d+) of <class 'wgtensor.Array'> on Device\(.+\)", line) for line in held]
    assert [place and place[1] for place in places] == ["0", "1"], held
    # Those of both matrices, and copies that the other worker needed.
    assert sum(int(place[2]) for place in places) >= 2 * 16
    assert total == "sum of squares: 48.00"


def test_the_ode_fit_finds_what_scipy_finds():
    ours = runpy.run_path(str(EXAMPLES / "fit_ode.py"))
    values, errors, costs = map(np.asarray, ours["fit"](4, 10))
    source = (EXAMPLES / "fit_ode.py").read_text(encoding="utf-8")
    theirs = {"__name__": "fit_ode"}
    exec(source.replace("import wgtensor as xp", "import numpy as xp"), theirs)  # noqa: S102
    want = least_squares(theirs["misfit"], np.log(values) + 0.01, xtol=1e-12)
    np.testing.assert_allclose(values, np.exp(want.x), rtol=1e-3)
    np.testing.assert_allclose(np.nanmin(costs), want.cost, rtol=1e-5)
    # SciPy's Jacobian leaves out the model's curvature, which the Hessian has.
    spread = np.sqrt(np.diag(np.linalg.inv(want.jac.T @ want.jac)) * 2 * want.cost / (42 - 6))
    np.testing.assert_allclose(errors / values, spread, rtol=0.15)
