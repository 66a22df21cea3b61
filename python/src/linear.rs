//! Weights in blocks.

use pyo3::prelude::*;
use pyo3::types::PyBytes;
use wgtensor::Quantized;

use crate::array::{Output, one};
use crate::device::device;
use crate::errors::exception;
use crate::operands::Input;
use crate::process::{Unforked, detached, wait};

/// Quantised weights.
#[pyclass(frozen, module = "wgtensor._native")]
pub struct Blocks(Unforked<Quantized>);

impl Blocks {
    fn of(weights: Quantized) -> Self {
        Self(Unforked::new(weights))
    }

    pub fn weights(&self) -> PyResult<&Quantized> {
        self.0.get()
    }
}

#[pymethods]
impl Blocks {
    #[staticmethod]
    fn quantize(py: Python<'_>, weights: Input, format: &str) -> PyResult<Self> {
        let (weights, format) = (weights.0, format.parse().map_err(exception)?);
        wait(py, move || Quantized::new(&weights, format)).map(Self::of)
    }

    #[staticmethod]
    fn from_bytes(py: Python<'_>, bytes: &[u8], shape: Vec<usize>, format: &str) -> PyResult<Self> {
        let (device, format) = (device(py)?, format.parse().map_err(exception)?);
        detached(py, || Quantized::from_bytes(device, bytes, shape, format)).map(Self::of)
    }

    #[getter]
    fn shape(&self) -> (usize, usize) {
        self.0.shape().into()
    }

    #[getter]
    fn format(&self) -> String {
        self.0.format().to_string()
    }

    fn to_bytes<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyBytes>> {
        let weights = self.weights()?.clone();
        Ok(PyBytes::new(py, &wait(py, move || weights.to_bytes())?))
    }

    fn dequantize(&self) -> PyResult<Output> {
        one(self.weights()?.dequantize())
    }

    fn take(&self, indices: Input) -> PyResult<Output> {
        one(self.weights()?.take(&indices.0))
    }
}
