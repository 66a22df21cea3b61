//! The crate's Fourier transforms, by name.

use pyo3::prelude::*;
use wgtensor::{FftNorm, FftOptions};

use crate::array::{Output, one};
use crate::errors::unknown;
use crate::operands::Input;

/// One of the transforms. Without `chosen` or `lengths`, it has its defaults.
#[pyfunction]
pub fn fft_transform(
    name: &str,
    x: Input,
    chosen: Option<Vec<isize>>,
    lengths: Option<Vec<usize>>,
    norm: &str,
) -> PyResult<Output> {
    let norm = match norm {
        "backward" => FftNorm::Backward,
        "ortho" => FftNorm::Ortho,
        "forward" => FftNorm::Forward,
        _ => return Err(unknown(name, "norm", norm)),
    };
    let options = chosen.map_or_else(FftOptions::default, FftOptions::from).norm(norm);
    let options = lengths.into_iter().fold(options, FftOptions::lengths);
    one(
        by_name!(x.0, name, (options): fft ifft rfft irfft hfft ihfft fft2 ifft2 rfft2 irfft2 hfft2 ihfft2 fftn ifftn rfftn irfftn hfftn ihfftn),
    )
}
