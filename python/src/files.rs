//! The crate's file formats.

use std::path::PathBuf;

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::IntoPyDict;
use wgtensor::binding::{FileContents, PendingSave};
use wgtensor_array::Array;

use crate::array::PyArray;
use crate::device::device;
use crate::operands::{Input, tensors};
use crate::process::{detached, wait};

/// The tensor of a `.npy` file, or a dict of those in a `.npz` or safetensors file.
#[pyfunction]
pub fn load(py: Python<'_>, path: PathBuf) -> PyResult<Py<PyAny>> {
    let device = device(py)?;
    match wait(py, move || FileContents::load(device, &path))? {
        FileContents::Npy(tensor) => PyArray::new(Array::new(tensor)).into_py_any(py),
        FileContents::Npz(named) | FileContents::Safetensors(named) => named
            .into_iter()
            .map(|(name, tensor)| (name, PyArray::new(Array::new(tensor))))
            .into_py_dict(py)?
            .into_py_any(py),
    }
}

/// Writes a `.npy` file.
#[pyfunction]
pub fn save_npy(py: Python<'_>, path: PathBuf, tensor: Input) -> PyResult<()> {
    save(py, path, FileContents::Npy(tensor.0))
}

/// Writes a `.npz` or safetensors file.
#[pyfunction]
pub fn save_named(py: Python<'_>, path: PathBuf, names: Vec<String>, values: Vec<Input>, is_npz: bool) -> PyResult<()> {
    let named = names.into_iter().zip(tensors(values)).collect();
    save(py, path, if is_npz { FileContents::Npz(named) } else { FileContents::Safetensors(named) })
}

/// The worker outlives an interrupted wait, so the file belongs to this thread, and is gone before the exception is seen.
fn save(py: Python<'_>, path: PathBuf, contents: FileContents) -> PyResult<()> {
    let pending = detached(py, || PendingSave::new(path))?;
    wait(py, pending.writing(contents))?;
    py.check_signals()?;
    detached(py, || pending.commit())
}
