//! The crate's file formats.

use std::collections::BTreeMap;
use std::path::PathBuf;

use pyo3::prelude::*;
use wgtensor::{npy, npz, safetensors};

use crate::device::device;
use crate::process::wait;
use crate::tensor::{Handle, tensors};

/// The tensor of a `.npy` file.
#[pyfunction]
pub fn load_npy(py: Python<'_>, path: PathBuf) -> PyResult<Handle> {
    let device = device(py)?;
    wait(py, || npy::load(device, path)).map(Handle::new)
}

/// Writes a `.npy` file.
#[pyfunction]
pub fn save_npy(py: Python<'_>, path: PathBuf, tensor: &Handle) -> PyResult<()> {
    let tensor = tensor.get()?.clone();
    wait(py, move || npy::save(path, &tensor))
}

/// The tensors of a `.npz` or safetensors file.
#[pyfunction]
pub fn load_named(py: Python<'_>, path: PathBuf, is_npz: bool) -> PyResult<BTreeMap<String, Handle>> {
    let device = device(py)?;
    let named = wait(py, move || if is_npz { npz::load(device, path) } else { safetensors::load(device, path) })?;
    Ok(named.into_iter().map(|(name, tensor)| (name, Handle::new(tensor))).collect())
}

/// Writes a `.npz` or safetensors file.
#[pyfunction]
pub fn save_named(
    py: Python<'_>,
    path: PathBuf,
    names: Vec<String>,
    values: Vec<Bound<'_, Handle>>,
    is_npz: bool,
) -> PyResult<()> {
    let named = names.into_iter().zip(tensors(&values)?);
    wait(py, move || match is_npz {
        true => npz::save(path, named, npz::Compression::None),
        false => safetensors::save(path, named, &Default::default()),
    })
}
