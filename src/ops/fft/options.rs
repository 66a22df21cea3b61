//! What a transform is told beside its tensor.

use crate::error::{Result, ensure};
use crate::layout::{Axes, PerAxis, Shape};

/// Which direction of a transform is divided by the number of its points, under NumPy's names.
///
/// ```
/// # use wgtensor::{FftNorm, FftOptions, prelude::*};
/// # let gpu = Device::new()?;
/// let ones = Tensor::ones(&gpu, [4], DType::F32)?;
/// let spectrum = ones.rfft(FftOptions::default().norm(FftNorm::Ortho))?;
/// assert_eq!(spectrum.abs().to_vec::<f32>()?, [2.0, 0.0, 0.0]);
/// # Ok::<(), wgtensor::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FftNorm {
    /// The inverse one.
    #[default]
    Backward,
    /// Both, by the square root, so that they keep the 2-norm.
    Ortho,
    /// The forward one.
    Forward,
}

impl FftNorm {
    pub(super) fn scale(self, len: usize, is_inverse: bool) -> f64 {
        match self {
            Self::Ortho => (len as f64).sqrt().recip(),
            _ if is_inverse == (self == Self::Backward) => (len as f64).recip(),
            _ => 1.0,
        }
    }
}

/// The axes, lengths and norm of a [Fourier transform](crate::Tensor#fourier-transforms). Anything that converts to
/// [`Axes`] converts to this too.
///
/// ```
/// # use wgtensor::{FftOptions, prelude::*};
/// # let gpu = Device::new()?;
/// let x = Tensor::ones(&gpu, [5, 3], DType::F32)?;
/// let half = x.rfft(0)?;
/// assert_eq!(half.shape(), [3, 3]);
/// assert_eq!(half.irfft(FftOptions::default().axes(0).lengths(5)).shape()?, [5, 3]);
/// # Ok::<(), wgtensor::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
#[must_use]
pub struct FftOptions {
    axes: Option<Axes>,
    lengths: Option<Result<PerAxis<usize>>>,
    pub(super) norm: FftNorm,
}

impl FftOptions {
    /// The axes to transform. By default they are the last one for `fft` and its kin, and the last two for `fft2`. For
    /// `fftn` they are all, or as many of the last as there are lengths.
    pub fn axes(self, axes: impl Into<Axes>) -> Self {
        Self { axes: Some(axes.into()), ..self }
    }

    /// The number of points along each of the axes, NumPy's `n` or `s`. The input is cut, or padded with zeros, to fit.
    pub fn lengths(self, lengths: impl Shape) -> Self {
        Self { lengths: Some(lengths.sizes()), ..self }
    }

    /// How the result is scaled.
    pub fn norm(self, norm: FftNorm) -> Self {
        Self { norm, ..self }
    }

    pub(super) fn given_lengths(&self) -> Result<Option<PerAxis<usize>>> {
        self.lengths.clone().transpose()
    }

    /// The axes of `shape` for a transform that takes `count` of them, or with `None` any number.
    pub(super) fn resolve(&self, shape: &[usize], count: Option<usize>) -> Result<PerAxis<usize>> {
        let lengths = self.given_lengths()?;
        let given = lengths.as_ref().map(PerAxis::len);
        let last = || Axes::from(Vec::from_iter(-(count.or(given).unwrap_or(shape.len()) as isize)..0));
        let axes = self.axes.clone().unwrap_or_else(last).resolve_with_repeats(shape)?;
        let (found, count) = (&axes[..], count.unwrap_or(axes.len()));
        ensure!(found.len() == count, Shape, "it transforms {count} of the axes of shape {shape:?}, not {found:?}");
        let lengths = lengths.as_deref().unwrap_or_default();
        ensure!(given.is_none_or(|given| given == count), Shape, "axes {found:?} cannot have the lengths {lengths:?}");
        Ok(axes)
    }
}

impl<T: Into<Axes>> From<T> for FftOptions {
    fn from(axes: T) -> Self {
        Self::default().axes(axes)
    }
}
