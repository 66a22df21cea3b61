//! The object that stands for each of the package's functions.

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

use crate::errors::{Foreign, Unmappable};

/// Calls a function, and where that meets a foreign type or reads a placeholder, `fallback(refusal, arguments, keywords)`.
///
/// A wrapper in Python would cost each call as much as a small op does.
#[pyclass(frozen, dict, weakref, module = "wgtensor._native")]
pub struct Function {
    function: Py<PyAny>,
    fallback: Py<PyAny>,
}

#[pymethods]
impl Function {
    #[new]
    fn new(function: Py<PyAny>, fallback: Py<PyAny>) -> Self {
        Self { function, fallback }
    }

    #[pyo3(signature = (*_arguments, **_keywords))]
    fn __call__(&self, _arguments: &Bound<'_, PyTuple>, _keywords: Option<&Bound<'_, PyDict>>) -> PyResult<Py<PyAny>> {
        let py = _arguments.py();
        self.function.call(py, _arguments, _keywords).or_else(|error| {
            match error.is_instance_of::<Foreign>(py) || error.is_instance_of::<Unmappable>(py) {
                true => self.fallback.call1(py, (error.into_value(py), _arguments, _keywords)),
                false => Err(error),
            }
        })
    }

    /// With this, `help` takes it for a function. Like NumPy's, it does not bind to an instance.
    fn __get__(this: Py<Self>, _instance: &Bound<'_, PyAny>, _owner: Option<&Bound<'_, PyAny>>) -> Py<Self> {
        this
    }

    fn __reduce__(&self, py: Python<'_>) -> PyResult<String> {
        self.function.getattr(py, "__name__")?.extract(py)
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        Ok(format!("<function {}>", self.__reduce__(py)?))
    }
}
