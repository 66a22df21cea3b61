//! Fourier transforms, composed of one complex transform for each axis.

mod cosine;
mod frequencies;
mod options;
mod transform;

pub use options::{FftNorm, FftOptions};
pub(crate) use transform::Transform;

use crate::error::{Result, composed, ensure};
use crate::op::Kinds;
use crate::tensor::Tensor;

/// Which side of a transform is real. The other then has only the first half of the last transformed axis, since the
/// rest would be its mirror image.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Real {
    Neither,
    Input,
    Output,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Direction {
    Forward,
    Inverse,
}

macro_rules! errors {
    () => {
        "# Errors\n\n[As any transform](Self#fourier-transforms)."
    };
}

/// # Fourier transforms
///
/// These have NumPy's conventions. Each takes its axes, or [`FftOptions`] with lengths and a norm too. They are
/// float-valued, and compute in `c128` for `f64` and `c128`, else in `c64`.
///
/// Any length `n` takes O(n log n) time. The result is within `eps * (2 + log2(n))` of the exact one, relative to
/// its 2-norm. Powers of two are the fastest, then lengths with no prime factor past 13.
///
/// It is an error if an axis is out of range, there is another number of axes or lengths than the transform takes, a
/// length is 0, or a transform of real values is given complex ones.
impl Tensor {
    /// The transform of one axis: entry `k` is the sum of `x[j] exp(-2πi jk / n)`.
    #[doc = example!([1.0_f32, 0.0, -1.0, 0.0], "fft(-1).real()", about [0.0, 2.0, 0.0, 2.0])]
    #[doc = errors!()]
    pub fn fft(&self, options: impl Into<FftOptions>) -> Result<Self> {
        self.fourier("fft", &options.into(), Some(1), Direction::Forward, Real::Neither)
    }

    /// The inverse of [`fft`](Self::fft).
    #[doc = example!([4.0_f32, 0.0, 0.0, 0.0], "ifft(-1).real()", about [1.0, 1.0, 1.0, 1.0])]
    #[doc = errors!()]
    pub fn ifft(&self, options: impl Into<FftOptions>) -> Result<Self> {
        self.fourier("ifft", &options.into(), Some(1), Direction::Inverse, Real::Neither)
    }

    /// The first `n / 2 + 1` entries of the [`fft`](Self::fft) of real values.
    #[doc = example!([1.0_f32, 0.0, -1.0, 0.0], "rfft(-1).real()", about [0.0, 2.0, 0.0])]
    #[doc = errors!()]
    pub fn rfft(&self, options: impl Into<FftOptions>) -> Result<Self> {
        self.fourier("rfft", &options.into(), Some(1), Direction::Forward, Real::Input)
    }

    /// The real inverse of [`rfft`](Self::rfft). By default `m` entries give `2 m - 2`, so an odd length has to be
    /// named.
    #[doc = example!([0.0_f32, 2.0, 0.0], "irfft(-1)", about [1.0, 0.0, -1.0, 0.0])]
    #[doc = errors!()]
    pub fn irfft(&self, options: impl Into<FftOptions>) -> Result<Self> {
        self.fourier("irfft", &options.into(), Some(1), Direction::Inverse, Real::Output)
    }

    /// The real [`fft`](Self::fft) of a Hermitian signal, of which this is the first half. Its length is as for
    /// [`irfft`](Self::irfft).
    #[doc = example!([0.0_f32, 1.0, 0.0], "hfft(-1)", about [2.0, 0.0, -2.0, 0.0])]
    #[doc = errors!()]
    pub fn hfft(&self, options: impl Into<FftOptions>) -> Result<Self> {
        self.fourier("hfft", &options.into(), Some(1), Direction::Forward, Real::Output)
    }

    /// The inverse of [`hfft`](Self::hfft).
    #[doc = example!([2.0_f32, 0.0, -2.0, 0.0], "ihfft(-1).real()", about [0.0, 1.0, 0.0])]
    #[doc = errors!()]
    pub fn ihfft(&self, options: impl Into<FftOptions>) -> Result<Self> {
        self.fourier("ihfft", &options.into(), Some(1), Direction::Inverse, Real::Input)
    }

    /// [`fftn`](Self::fftn) of two axes.
    #[doc = example!([1, 2, 3, 4] in [2, 2], "fft2(..).real()", about [10.0, -2.0, -4.0, 0.0])]
    #[doc = errors!()]
    pub fn fft2(&self, options: impl Into<FftOptions>) -> Result<Self> {
        self.fourier("fft2", &options.into(), Some(2), Direction::Forward, Real::Neither)
    }

    /// [`ifftn`](Self::ifftn) of two axes.
    #[doc = example!([4, 0, 0, 0] in [2, 2], "ifft2(..).real()", about [1.0, 1.0, 1.0, 1.0])]
    #[doc = errors!()]
    pub fn ifft2(&self, options: impl Into<FftOptions>) -> Result<Self> {
        self.fourier("ifft2", &options.into(), Some(2), Direction::Inverse, Real::Neither)
    }

    /// [`rfftn`](Self::rfftn) of two axes.
    #[doc = example!([1, 2, 3, 4] in [2, 2], "rfft2(..).real()", about [10.0, -2.0, -4.0, 0.0])]
    #[doc = errors!()]
    pub fn rfft2(&self, options: impl Into<FftOptions>) -> Result<Self> {
        self.fourier("rfft2", &options.into(), Some(2), Direction::Forward, Real::Input)
    }

    /// [`irfftn`](Self::irfftn) of two axes.
    #[doc = example!([4, 0, 0, 0] in [2, 2], "irfft2(..)", about [1.0, 1.0, 1.0, 1.0])]
    #[doc = errors!()]
    pub fn irfft2(&self, options: impl Into<FftOptions>) -> Result<Self> {
        self.fourier("irfft2", &options.into(), Some(2), Direction::Inverse, Real::Output)
    }

    /// [`hfftn`](Self::hfftn) of two axes.
    #[doc = example!([1, 2, 3, 4] in [2, 2], "hfft2(..)", about [10.0, -2.0, -4.0, 0.0])]
    #[doc = errors!()]
    pub fn hfft2(&self, options: impl Into<FftOptions>) -> Result<Self> {
        self.fourier("hfft2", &options.into(), Some(2), Direction::Forward, Real::Output)
    }

    /// [`ihfftn`](Self::ihfftn) of two axes.
    #[doc = example!([4, 0, 0, 0] in [2, 2], "ihfft2(..).real()", about [1.0, 1.0, 1.0, 1.0])]
    #[doc = errors!()]
    pub fn ihfft2(&self, options: impl Into<FftOptions>) -> Result<Self> {
        self.fourier("ihfft2", &options.into(), Some(2), Direction::Inverse, Real::Input)
    }

    /// [`fft`](Self::fft) along each of some axes.
    #[doc = example!([1, 2, 3, 4] in [2, 2], "fftn(..).real()", about [10.0, -2.0, -4.0, 0.0])]
    #[doc = errors!()]
    pub fn fftn(&self, options: impl Into<FftOptions>) -> Result<Self> {
        self.fourier("fftn", &options.into(), None, Direction::Forward, Real::Neither)
    }

    /// The inverse of [`fftn`](Self::fftn).
    #[doc = example!([4, 0, 0, 0] in [2, 2], "ifftn(..).real()", about [1.0, 1.0, 1.0, 1.0])]
    #[doc = errors!()]
    pub fn ifftn(&self, options: impl Into<FftOptions>) -> Result<Self> {
        self.fourier("ifftn", &options.into(), None, Direction::Inverse, Real::Neither)
    }

    /// [`rfft`](Self::rfft) along the last of some axes, then [`fft`](Self::fft) along the others.
    #[doc = example!([1, 2, 3, 4] in [2, 2], "rfftn(..).real()", about [10.0, -2.0, -4.0, 0.0])]
    #[doc = errors!()]
    pub fn rfftn(&self, options: impl Into<FftOptions>) -> Result<Self> {
        self.fourier("rfftn", &options.into(), None, Direction::Forward, Real::Input)
    }

    /// The real inverse of [`rfftn`](Self::rfftn).
    #[doc = example!([4, 0, 0, 0] in [2, 2], "irfftn(..)", about [1.0, 1.0, 1.0, 1.0])]
    #[doc = errors!()]
    pub fn irfftn(&self, options: impl Into<FftOptions>) -> Result<Self> {
        self.fourier("irfftn", &options.into(), None, Direction::Inverse, Real::Output)
    }

    /// [`fft`](Self::fft) along all but the last of some axes, then [`hfft`](Self::hfft) along that.
    #[doc = example!([1, 2, 3, 4] in [2, 2], "hfftn(..)", about [10.0, -2.0, -4.0, 0.0])]
    #[doc = errors!()]
    pub fn hfftn(&self, options: impl Into<FftOptions>) -> Result<Self> {
        self.fourier("hfftn", &options.into(), None, Direction::Forward, Real::Output)
    }

    /// The inverse of [`hfftn`](Self::hfftn).
    #[doc = example!([4, 0, 0, 0] in [2, 2], "ihfftn(..).real()", about [1.0, 1.0, 1.0, 1.0])]
    #[doc = errors!()]
    pub fn ihfftn(&self, options: impl Into<FftOptions>) -> Result<Self> {
        self.fourier("ihfftn", &options.into(), None, Direction::Inverse, Real::Input)
    }

    /// The transform of `count` axes, or with `None` of any number.
    fn fourier(
        &self,
        name: &'static str,
        options: &FftOptions,
        count: Option<usize>,
        direction: Direction,
        real: Real,
    ) -> Result<Self> {
        composed(name, || self.transformed(name, options, count, direction, real))
    }
}

impl Tensor {
    fn transformed(
        &self,
        name: &'static str,
        options: &FftOptions,
        count: Option<usize>,
        direction: Direction,
        real: Real,
    ) -> Result<Self> {
        let (shape, is_inverse) = (self.shape(), direction == Direction::Inverse);
        let accepts = if real == Real::Input { Kinds::FLOAT_VALUED } else { Kinds::FLOAT_VALUED_AND_COMPLEX };
        let x = self.converted(self.admitted(accepts)?.computed_in())?;
        let (axes, lengths) = (options.resolve(shape, count)?, options.given_lengths()?);
        let mut transforms = Vec::new();
        for (at, &axis) in axes.iter().enumerate() {
            let real = if at + 1 == axes.len() { real } else { Real::Neither };
            let usual =
                if real == Real::Output { shape[axis].saturating_sub(1).saturating_mul(2) } else { shape[axis] };
            let len = lengths.as_ref().map_or(usual, |lengths| lengths[at]);
            ensure!(len > 0, Shape, "a transform of axis {axis} of shape {shape:?} cannot have 0 points");
            let kept = if real == Real::Input { len / 2 + 1 } else { len };
            transforms.push(Transform {
                name,
                axis,
                len,
                kept,
                is_inverse,
                scale: options.norm.scale(len, is_inverse),
            });
        }
        match (real, transforms.split_last()) {
            (Real::Output, Some((last, others))) => others.iter().try_fold(x, |x, each| each.of(&x))?.to_real(*last),
            (Real::Neither, None) => x.converted(x.dtype().complex()),
            _ => {
                ensure!(!axes.is_empty(), Shape, "it takes at least one axis of shape {shape:?}");
                transforms.iter().rev().try_fold(x, |x, each| each.of(&x))
            }
        }
    }

    /// The transform of the Hermitian signal that starts with this half. An entry and its mirror image add up to twice
    /// the real part of the entry's own term, so the rest can be zeros.
    fn to_real(&self, transform: Transform) -> Result<Self> {
        let Transform { axis, len, scale, .. } = transform;
        let half = self.narrow(axis, 0, self.shape()[axis].min(len / 2 + 1))?;
        let entries = Self::indices(&self.device, half.shape()[axis])?;
        let entries = entries.with_layout(entries.layout().repeat_at(1, &vec![1; self.rank() - 1 - axis]));
        // For an odd length, the second of these is past the end.
        let is_own_image = entries.eq(0)?.bitwise_or(entries.eq(len.div_ceil(2).min(half.shape()[axis])))?;
        let weighted = is_own_image.select(half.real()?.mul(0.5), &half)?;
        Transform { scale: 2.0 * scale, ..transform }.of(&weighted)?.real()
    }
}
