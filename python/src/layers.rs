//! The layers of neural networks. Each function is the crate's method of that name.

use pyo3::prelude::*;
use wgtensor::Rope;

use crate::tensor::{Handle, one};

#[pyfunction]
pub fn rope(x: &Handle, positions: &Handle, base: f64, interleaved: bool) -> PyResult<Handle> {
    one(x.get()?.rope(positions.get()?, Rope::default().base(base).interleaved(interleaved)))
}
