//! The crate's Fourier transforms, by name.

use pyo3::prelude::*;
use wgtensor::{FftNorm, FftOptions, Tensor};

use crate::device::device;
use crate::errors::{exception, unknown};
use crate::operands::{Code, axes};
use crate::tensor::Handle;

/// One of the transforms. Without `chosen` or `lengths`, it has its defaults.
#[pyfunction]
pub fn fft_transform(
    name: &str,
    x: &Handle,
    chosen: Option<Vec<isize>>,
    lengths: Option<Vec<usize>>,
    norm: &str,
) -> PyResult<Handle> {
    let norm = match norm {
        "backward" => FftNorm::Backward,
        "ortho" => FftNorm::Ortho,
        "forward" => FftNorm::Forward,
        _ => return Err(unknown(norm)),
    };
    let options = chosen.map_or_else(FftOptions::default, FftOptions::from).norm(norm);
    let options = lengths.into_iter().fold(options, FftOptions::lengths);
    by_name!(x.name(options => impl Into<FftOptions>))
}

/// `fftfreq`, or `rfftfreq`.
#[pyfunction]
pub fn fft_frequencies(py: Python<'_>, is_real: bool, length: usize, spacing: f64, dtype: Code) -> PyResult<Handle> {
    let function = if is_real { Tensor::rfftfreq } else { Tensor::fftfreq };
    function(device(py)?, length, spacing, dtype.0).map(Handle::new).map_err(exception)
}

/// `fftshift`, or `ifftshift`.
#[pyfunction]
pub fn fft_shift(is_inverse: bool, x: &Handle, chosen: Option<Vec<isize>>) -> PyResult<Handle> {
    let (x, axes) = (x.get()?, axes(chosen, false));
    if is_inverse { x.ifftshift(axes) } else { x.fftshift(axes) }.map(Handle::new).map_err(exception)
}
