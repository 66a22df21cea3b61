//! Moves bytes between NumPy's memory and the device. The stable ABI of Python 3.10 has no buffer protocol, so both
//! ways go through `__array_interface__`.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use wgtensor::Tensor;
use wgtensor::binding::is_placeholder;
use wgtensor_array::Array;

use crate::arguments::Code;
use crate::array::PyArray;
use crate::device::device;
use crate::errors::{Unmappable, exception};
use crate::operands::Input;
use crate::process::{detached, wait};

/// An array of the bytes of a contiguous NumPy vector of `uint8`, which are read where they lie. Its axes lie in `order`,
/// from the slowest to the fastest.
#[pyfunction]
pub fn upload(bytes: &Bound<'_, PyAny>, shape: Vec<usize>, dtype: Code, order: Vec<usize>) -> PyResult<PyArray> {
    let (py, interface) = (bytes.py(), bytes.getattr("__array_interface__")?);
    if !interface.get_item("strides")?.is_none() || interface.get_item("typestr")?.ne("|u1")? {
        return Err(PyValueError::new_err("upload: the bytes have to be a contiguous vector of uint8"));
    }
    let (len,): (usize,) = interface.get_item("shape")?.extract()?;
    let (address, _is_read_only): (usize, bool) = interface.get_item("data")?.extract()?;
    // SAFETY: the interface promises `len` bytes at this address while `bytes` lives, which is past this call. As with
    // NumPy's own functions, a program must not write to an array while another thread passes it here.
    let bytes = if len == 0 { &[] } else { unsafe { std::slice::from_raw_parts(address as *const u8, len) } };
    let device = device(py)?;
    let lying = Vec::from_iter(order.iter().filter_map(|&axis| shape.get(axis).copied()));
    let stored = detached(py, || Tensor::from_bytes(device, bytes, lying, dtype.0))?;
    let values = stored.moveaxis(Vec::from_iter(0..order.len()), &order);
    values.and_then(|values| Array::lying(values, &order)).map(PyArray::new).map_err(exception)
}

/// An array's elements in row-major order. `op` is the call that reads them.
#[pyfunction]
#[pyo3(signature = (x, op = "asarray"))]
pub fn download(py: Python<'_>, x: Input, op: &str) -> PyResult<HostBytes> {
    // Any other failure has the name of its cause.
    if is_placeholder(&x.0) {
        return x
            .0
            .to_bytes()
            .map(HostBytes)
            .map_err(|error| Unmappable::new_err((op.to_owned(), error.numpy_message().to_owned())));
    }
    wait(py, move || x.0.to_bytes()).map(HostBytes)
}

/// Bytes that NumPy takes over without a copy, and may write to.
#[pyclass(module = "wgtensor._native")]
pub struct HostBytes(Vec<u8>);

#[pymethods]
impl HostBytes {
    #[getter(__array_interface__)]
    fn array_interface<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let interface = PyDict::new(py);
        interface.set_item("version", 3)?;
        interface.set_item("typestr", "|u1")?;
        interface.set_item("shape", (self.0.len(),))?;
        interface.set_item("data", (self.0.as_mut_ptr() as usize, false))?;
        Ok(interface)
    }
}
