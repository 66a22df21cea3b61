//! Resizing signals, images and volumes.

pub mod resample;

use super::conv::{LONGEST, for_each_axis};
use super::resize::resample::Filter;
use crate::error::{Result, composed, ensure, error};
use crate::layout::{IntList, PerAxis};
use crate::op::Kinds;
use crate::prelude::*;

/// How [`Tensor::interpolate`] finds a value between elements.
///
/// ```
/// # use wgtensor::{Interpolate, Interpolation};
/// let options = Interpolate::default().size([224, 224]).mode(Interpolation::Cubic);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Interpolation {
    /// The element in which a result starts.
    #[default]
    Nearest,
    /// The element in which the middle of a result lies.
    NearestExact,
    /// Along each axis a line through two elements: PyTorch's `linear`, `bilinear` and `trilinear`.
    Linear,
    /// Along each axis a cubic through four elements: PyTorch's `bicubic`.
    Cubic,
}

/// The options of [`Tensor::interpolate`], with either a size or a scale factor. A list has one number for each spatial
/// axis, or one for all.
///
/// ```
/// # use wgtensor::{Interpolate, Interpolation};
/// let options = Interpolate::default().scale_factor(0.5).mode(Interpolation::Linear).antialias(true);
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Interpolate {
    size: Option<PerAxis<i128>>,
    scale_factor: Option<Vec<f64>>,
    mode: Interpolation,
    align_corners: bool,
    antialias: bool,
    recompute_scale_factor: bool,
}

impl Interpolate {
    /// The sizes of the result's spatial axes.
    #[must_use]
    pub fn size(self, size: impl IntList) -> Self {
        Self { size: Some(size.widen_all()), ..self }
    }

    /// What the sizes are multiplied by, before they are rounded down.
    #[must_use]
    pub fn scale_factor(self, factor: f64) -> Self {
        self.scale_factors([factor])
    }

    /// A [scale factor](Self::scale_factor) for each spatial axis.
    #[must_use]
    pub fn scale_factors(self, factors: impl AsRef<[f64]>) -> Self {
        Self { scale_factor: Some(factors.as_ref().to_vec()), ..self }
    }

    /// [`Interpolation::Nearest`] by default.
    #[must_use]
    pub fn mode(self, mode: Interpolation) -> Self {
        Self { mode, ..self }
    }

    /// Whether the middles of the first and last elements stay in place. By default their outer edges do.
    #[must_use]
    pub fn align_corners(self, align_corners: bool) -> Self {
        Self { align_corners, ..self }
    }

    /// Whether shrinking averages over all that a result covers, as Pillow does.
    #[must_use]
    pub fn antialias(self, antialias: bool) -> Self {
        Self { antialias, ..self }
    }

    /// Whether positions follow from the rounded sizes. By default they follow from the scale factor itself.
    #[must_use]
    pub fn recompute_scale_factor(self, recompute_scale_factor: bool) -> Self {
        Self { recompute_scale_factor, ..self }
    }

    /// The factor for one axis, if there are any.
    fn factor(&self, axis: usize) -> Option<f64> {
        self.scale_factor.as_ref().and_then(|factors| factors.iter().copied().cycle().nth(axis))
    }

    fn sizes(&self, lens: &[usize]) -> Result<PerAxis<usize>> {
        match (&self.size, &self.scale_factor) {
            (Some(size), None) => for_each_axis("size", size, lens.len(), 1),
            (None, Some(factors)) => {
                let scaled = lens.iter().zip(factors.iter().cycle()).map(|(&len, factor)| len as f64 * factor);
                let fits = [1, lens.len()].contains(&factors.len())
                    && scaled.clone().all(|size| (1.0..=LONGEST as f64).contains(&size));
                ensure!(
                    fits,
                    Value,
                    "scale factor {factors:?} does not bring each of {lens:?} to a size from 1 to {LONGEST}"
                );
                Ok(scaled.map(|size| size as usize).collect())
            }
            _ => Err(error!(Value, "it takes either a size or a scale factor")),
        }
    }

    fn filter(&self, axis: usize, len: usize, size: usize) -> Filter {
        let scale = match self.factor(axis).filter(|_| !self.recompute_scale_factor) {
            _ if self.align_corners && size == 1 => 0.0,
            _ if self.align_corners => (len - 1) as f64 / (size - 1) as f64,
            Some(factor) => 1.0 / factor,
            None => len as f64 / size as f64,
        };
        let taps = if self.mode == Interpolation::Cubic { 4 } else { 2 };
        match self.mode {
            Interpolation::Nearest => Filter::Nearest { scale, shift: 0.0 },
            Interpolation::NearestExact => Filter::Nearest { scale, shift: 0.5 },
            _ if self.antialias => Filter::Antialiased { taps, scale },
            _ => Filter::Curve { taps, scale, shift: if self.align_corners { 0.0 } else { 0.5 * scale - 0.5 } },
        }
    }
}

/// # Resizing
impl Tensor {
    /// `[images, channels, spatial..]` with other sizes along its spatial axes, as PyTorch's `interpolate` gives it.
    ///
    /// The nearest modes take every dtype and keep every bit. The others are float-valued, and round narrow floats once.
    /// An element whose weight is 0 does not reach the result, even if it is NaN.
    #[doc = example!([0, 4] in [1, 1, 2], "interpolate(Interpolate::default().size(4).mode(Interpolation::Linear))", f32: [0.0, 1.0, 3.0, 4.0])]
    /// # Errors
    ///
    /// If there is no spatial axis or an empty one, a size is below 1, or a nearest mode is to align corners or antialias.
    pub fn interpolate(&self, options: Interpolate) -> Result<Self> {
        composed("interpolate", || {
            let (shape, mode) = (self.shape(), options.mode);
            let lens = shape.get(2..).filter(|lens| !lens.is_empty() && !lens.contains(&0));
            let lens =
                lens.ok_or_else(|| error!(Shape, "shape {shape:?} is not two axes and then some that are not empty"))?;
            let is_nearest = matches!(mode, Interpolation::Nearest | Interpolation::NearestExact);
            let needs_curve = options.align_corners || options.antialias;
            ensure!(!(is_nearest && needs_curve), Value, "a nearest mode can neither align corners nor antialias");
            let (dtype, sizes) =
                (if is_nearest { self.dtype() } else { self.admitted(Kinds::FLOAT_VALUED)? }, options.sizes(lens)?);
            self.resampled(&sizes, dtype, |axis| options.filter(axis, lens[axis], sizes[axis]))
        })
    }
}
