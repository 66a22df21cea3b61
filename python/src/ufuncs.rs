//! The array crate's ufuncs and reductions.

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use wgtensor_array::{Casting, Number, Options, Reduction, Ufunc, Value};

use crate::arguments::{Code, Flag, Ints, Named};
use crate::array::PyArray;
use crate::device::{device, finish};
use crate::errors::exception;
use crate::keys::Key;
use crate::operands::{Destination, Given, Mask, Source, delivered, destination, values};

/// The work of one of the package's ufuncs.
#[pyclass(frozen, name = "Ufunc", module = "wgtensor._native")]
pub struct PyUfunc(Ufunc);

#[pyfunction]
pub fn ufuncs() -> Vec<PyUfunc> {
    Ufunc::all().map(PyUfunc).collect()
}

/// A call's `out`, `where`, `dtype` and `casting`.
type Keywords<'py> = (Option<Destination<'py>>, Mask, Option<Code>, Named<Casting>);

fn options((out, mask, dtype, casting): Keywords<'_>) -> (Options, Option<Destination<'_>>) {
    (Options { out: destination(&out), mask: mask.0, dtype: dtype.map(|dtype| dtype.0), casting: casting.0 }, out)
}

/// A reduction's `axis`, `dtype`, `out`, `keepdims` and `where`.
type Over<'py> = (Option<Ints>, Option<Code>, Option<Destination<'py>>, Flag, Mask);

fn reduction((axes, dtype, out, keepdims, mask): Over<'_>) -> (Reduction, Option<Destination<'_>>) {
    let (axes, dtype) = (axes.map(|axes| axes.0), dtype.map(|dtype| dtype.0));
    (Reduction { axes, keepdims: keepdims.0, dtype, out: destination(&out), initial: None, mask: mask.0 }, out)
}

impl PyUfunc {
    fn plainly(&self, py: Python<'_>, operands: &[Value]) -> PyResult<PyArray> {
        self.0.plainly(device(py)?, operands).map(PyArray::new).map_err(exception)
    }
}

#[pymethods]
impl PyUfunc {
    #[getter]
    fn names(&self) -> Vec<&'static str> {
        self.0.names().collect()
    }

    #[getter]
    fn is_special(&self) -> bool {
        self.0.declared().is_special
    }

    /// The names that `docs` give to its operands after the first.
    #[getter]
    fn operands(&self) -> Vec<&'static str> {
        self.0.declared().operands.into()
    }

    #[getter]
    fn docs(&self) -> Vec<&'static str> {
        self.0.declared().docs.into()
    }

    #[getter]
    fn identity(&self, py: Python<'_>) -> PyResult<Py<PyAny>> {
        match self.0.identity() {
            Some(Number::Int(int)) => int.into_py_any(py),
            Some(Number::Float(float)) => float.into_py_any(py),
            _ => Ok(py.None()),
        }
    }

    fn unary(&self, py: Python<'_>, x: Given) -> PyResult<PyArray> {
        self.plainly(py, &[x.0])
    }

    fn binary(&self, py: Python<'_>, a: Given, b: Given) -> PyResult<PyArray> {
        self.plainly(py, &[a.0, b.0])
    }

    fn call<'py>(
        &self,
        py: Python<'py>,
        operands: Vec<Given>,
        keywords: Keywords<'py>,
    ) -> PyResult<Bound<'py, PyArray>> {
        let (options, out) = options(keywords);
        delivered(py, self.0.call(device(py)?, &values(operands), &options), out)
    }

    fn in_place<'py>(&self, py: Python<'py>, target: Source<'py>, other: Given) -> PyResult<Bound<'py, PyArray>> {
        let new = self.0.in_place(&target.array, other.0).map_err(exception)?;
        new.map_or(Ok(target.object), |scalar| Bound::new(py, PyArray::new(scalar)))
    }

    fn outer<'py>(
        &self,
        py: Python<'py>,
        a: Source,
        b: Source,
        keywords: Keywords<'py>,
    ) -> PyResult<Bound<'py, PyArray>> {
        let (options, out) = options(keywords);
        delivered(py, self.0.outer(&a.array, &b.array, &options), out)
    }

    fn reduce<'py>(&self, x: Source<'py>, over: Over<'py>, initial: Option<Given>) -> PyResult<Bound<'py, PyArray>> {
        let (options, out) = reduction(over);
        let options = Reduction { initial: initial.map(|initial| initial.0), ..options };
        delivered(x.object.py(), self.0.reduce(&x.array, &options), out)
    }

    fn accumulate<'py>(
        &self,
        x: Source<'py>,
        axis: isize,
        dtype: Option<Code>,
        out: Option<Destination<'py>>,
    ) -> PyResult<Bound<'py, PyArray>> {
        let (options, out) = reduction((None, dtype, out, Flag(false), Mask(None)));
        delivered(x.object.py(), self.0.accumulate(&x.array, axis, &options), out)
    }

    fn reduceat(
        &self,
        py: Python<'_>,
        x: Source,
        indices: Source,
        axis: isize,
        dtype: Option<Code>,
    ) -> PyResult<PyArray> {
        finish(py, self.0.reduceat(x.array, indices.array, axis, dtype.map(|dtype| dtype.0))).map(PyArray::new)
    }

    fn at(&self, py: Python<'_>, x: Destination, key: Key, value: Option<Given>) -> PyResult<()> {
        finish(py, self.0.at(x.0.array, key.0, value.map(|value| value.0)))?.apply().map_err(exception)
    }
}

#[pyfunction]
pub fn mean<'py>(x: Source<'py>, over: Over<'py>) -> PyResult<Bound<'py, PyArray>> {
    let (options, out) = reduction(over);
    delivered(x.object.py(), wgtensor_array::mean(&x.array, &options), out)
}
