//! The windows that taper a signal before its Fourier transform.

use std::f64::consts::PI;

use crate::error::{Result, composed, ensure};
use crate::prelude::*;

/// The shape of a [`Tensor::window`], as a function of `t` from -1 to 1.
///
/// ```
/// # use wgtensor::{Window, prelude::*};
/// # let gpu = Device::new()?;
/// assert_eq!(Tensor::window(&gpu, Window::Bartlett, 5, DType::F32).to_vec::<f32>()?, [0.0, 0.5, 1.0, 0.5, 0.0]);
/// # Ok::<(), wgtensor::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Window {
    /// `1 - |t|`.
    Bartlett,
    /// `0.42 + 0.5 cos(πt) + 0.08 cos(2πt)`.
    Blackman,
    /// `0.54 + 0.46 cos(πt)`.
    Hamming,
    /// `0.5 + 0.5 cos(πt)`, NumPy's `hanning`.
    Hann,
    /// `i0(β sqrt(1 - t²)) / i0(β)` for this β, with the Bessel function [`i0`](Tensor::i0).
    Kaiser(f64),
}

impl Tensor {
    /// A symmetric window of `len` points, computed in `f64`. That of one point is 1. For a periodic window, drop the
    /// last point of a longer one.
    ///
    /// ```
    /// # use wgtensor::{Window, prelude::*};
    /// # let gpu = Device::new()?;
    /// assert_eq!(Tensor::window(&gpu, Window::Hann, 3, DType::F32).to_vec::<f32>()?, [0.0, 1.0, 0.0]);
    /// # Ok::<(), wgtensor::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If `len` is past the limits, or `dtype` is no real float.
    #[doc(alias = "bartlett", alias = "blackman", alias = "hamming", alias = "hanning", alias = "kaiser")]
    pub fn window(device: &Device, window: Window, len: usize, dtype: DType) -> Result<Self> {
        composed("window", || {
            ensure!(dtype.is_float(), DType, "a window is of real floats, not {dtype}");
            if len < 2 {
                return Self::ones(device, len, dtype);
            }
            let steps = (len - 1) as f64;
            let t = Self::indices(device, len).cast(DType::F64).mul(2).sub(steps).abs().div(steps)?;
            let cosine = |turns: f64| t.mul(turns * PI).cos();
            match window {
                Window::Bartlett => t.neg().add(1),
                Window::Blackman => cosine(1.0).mul(0.5).add(0.42).add(cosine(2.0).mul(0.08)),
                Window::Hamming => cosine(1.0).mul(0.46).add(0.54),
                Window::Hann => cosine(1.0).mul(0.5).add(0.5),
                Window::Kaiser(beta) => kaiser(&t, beta.abs()),
            }
            .cast(dtype)
        })
    }
}

/// By the scaled Bessel function, since the plain one overflows for a large `beta`.
fn kaiser(t: &Tensor, beta: f64) -> Result<Tensor> {
    let x = t.square().neg().add(1).sqrt().mul(beta)?;
    x.i0e().div(Tensor::full(t.device(), (), beta, t.dtype()).i0e()).mul(x.sub(beta).exp())
}
