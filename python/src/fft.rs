//! The crate's Fourier transforms and windows, by name.

use pyo3::prelude::*;
use wgtensor::binding::renamed;
use wgtensor::{DType, FftNorm, FftOptions, Tensor, Window};

use crate::array::{Output, one};
use crate::device::device;
use crate::errors::unknown;
use crate::operands::Input;

fn options(name: &str, chosen: Option<Vec<isize>>, lengths: Option<Vec<usize>>, norm: &str) -> PyResult<FftOptions> {
    let norm = match norm {
        "backward" => FftNorm::Backward,
        "ortho" => FftNorm::Ortho,
        "forward" => FftNorm::Forward,
        _ => return Err(unknown(name, "norm", norm)),
    };
    let options = chosen.map_or_else(FftOptions::default, FftOptions::from).norm(norm);
    Ok(lengths.into_iter().fold(options, FftOptions::lengths))
}

/// One of the transforms. Without `chosen` or `lengths`, it has its defaults.
#[pyfunction]
pub fn fft_transform(
    name: &str,
    x: Input,
    chosen: Option<Vec<isize>>,
    lengths: Option<Vec<usize>>,
    norm: &str,
) -> PyResult<Output> {
    let options = options(name, chosen, lengths, norm)?;
    one(
        by_name!(x.0, name, (options): fft ifft rfft irfft hfft ihfft fft2 ifft2 rfft2 irfft2 hfft2 ihfft2 fftn ifftn rfftn irfftn hfftn ihfftn),
    )
}

#[pyfunction]
pub fn cosine_transform(name: &str, x: Input, kind: usize, axis: isize, len: usize, norm: &str) -> PyResult<Output> {
    let options = options(name, Some(vec![axis]), Some(vec![len]), norm)?;
    one(by_name!(x.0, name, (kind, options): dct idct))
}

#[pyfunction]
pub fn window(py: Python<'_>, name: &str, len: usize, beta: f64) -> PyResult<Output> {
    let window = match name {
        "bartlett" => Window::Bartlett,
        "blackman" => Window::Blackman,
        "hamming" => Window::Hamming,
        "hanning" => Window::Hann,
        "kaiser" => Window::Kaiser(beta),
        _ => return Err(unknown("window", "name", name)),
    };
    let device = device(py)?;
    one(renamed(name, || Tensor::window(device, window, len, DType::F64)))
}
