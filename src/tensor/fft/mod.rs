//! Fourier transforms, composed of one complex transform for each axis.

mod frequencies;
mod options;
mod transform;

pub use options::{FftNorm, FftOptions};
pub(super) use transform::Transform;

use super::Tensor;
use crate::error::{Result, composed, ensure};
use crate::op::Kinds;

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

/// Methods that each transform some number of axes, or with `None` any number.
macro_rules! transforms {
    ($(#[$section:meta])* impl Tensor {
        $($(#[$doc:meta])* fn $name:ident($count:expr, $direction:ident, $real:ident) { $($example:tt)* })*
    }) => {
        $(#[$section])*
        impl $crate::Tensor {$(
            $(#[$doc])*
            #[doc = example!($($example)*)]
            #[doc = "# Errors\n\n[As any transform](Self#fourier-transforms)."]
            pub fn $name(&self, options: impl Into<FftOptions>) -> Result<Self> {
                let name = stringify!($name);
                composed(name, || self.transformed(name, &options.into(), $count, Direction::$direction, Real::$real))
            }
        )*}
    };
}

transforms! {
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
        fn fft(Some(1), Forward, Neither) { [1.0_f32, 0.0, -1.0, 0.0], "fft(-1).real()", about [0.0, 2.0, 0.0, 2.0] }
        /// The inverse of [`fft`](Self::fft).
        fn ifft(Some(1), Inverse, Neither) { [4.0_f32, 0.0, 0.0, 0.0], "ifft(-1).real()", about [1.0, 1.0, 1.0, 1.0] }
        /// The first `n / 2 + 1` entries of the [`fft`](Self::fft) of real values.
        fn rfft(Some(1), Forward, Input) { [1.0_f32, 0.0, -1.0, 0.0], "rfft(-1).real()", about [0.0, 2.0, 0.0] }
        /// The real inverse of [`rfft`](Self::rfft). By default `m` entries give `2 m - 2`, so an odd length has to be
        /// named.
        fn irfft(Some(1), Inverse, Output) { [0.0_f32, 2.0, 0.0], "irfft(-1)", about [1.0, 0.0, -1.0, 0.0] }
        /// The real [`fft`](Self::fft) of a Hermitian signal, of which this is the first half. Its length is as for
        /// [`irfft`](Self::irfft).
        fn hfft(Some(1), Forward, Output) { [0.0_f32, 1.0, 0.0], "hfft(-1)", about [2.0, 0.0, -2.0, 0.0] }
        /// The inverse of [`hfft`](Self::hfft).
        fn ihfft(Some(1), Inverse, Input) { [2.0_f32, 0.0, -2.0, 0.0], "ihfft(-1).real()", about [0.0, 1.0, 0.0] }

        /// [`fftn`](Self::fftn) of two axes.
        fn fft2(Some(2), Forward, Neither) { [1, 2, 3, 4] in [2, 2], "fft2(..).real()", about [10.0, -2.0, -4.0, 0.0] }
        /// [`ifftn`](Self::ifftn) of two axes.
        fn ifft2(Some(2), Inverse, Neither) { [4, 0, 0, 0] in [2, 2], "ifft2(..).real()", about [1.0, 1.0, 1.0, 1.0] }
        /// [`rfftn`](Self::rfftn) of two axes.
        fn rfft2(Some(2), Forward, Input) { [1, 2, 3, 4] in [2, 2], "rfft2(..).real()", about [10.0, -2.0, -4.0, 0.0] }
        /// [`irfftn`](Self::irfftn) of two axes.
        fn irfft2(Some(2), Inverse, Output) { [4, 0, 0, 0] in [2, 2], "irfft2(..)", about [1.0, 1.0, 1.0, 1.0] }
        /// [`hfftn`](Self::hfftn) of two axes.
        fn hfft2(Some(2), Forward, Output) { [1, 2, 3, 4] in [2, 2], "hfft2(..)", about [10.0, -2.0, -4.0, 0.0] }
        /// [`ihfftn`](Self::ihfftn) of two axes.
        fn ihfft2(Some(2), Inverse, Input) { [4, 0, 0, 0] in [2, 2], "ihfft2(..).real()", about [1.0, 1.0, 1.0, 1.0] }

        /// [`fft`](Self::fft) along each of some axes.
        fn fftn(None, Forward, Neither) { [1, 2, 3, 4] in [2, 2], "fftn(..).real()", about [10.0, -2.0, -4.0, 0.0] }
        /// The inverse of [`fftn`](Self::fftn).
        fn ifftn(None, Inverse, Neither) { [4, 0, 0, 0] in [2, 2], "ifftn(..).real()", about [1.0, 1.0, 1.0, 1.0] }
        /// [`rfft`](Self::rfft) along the last of some axes, then [`fft`](Self::fft) along the others.
        fn rfftn(None, Forward, Input) { [1, 2, 3, 4] in [2, 2], "rfftn(..).real()", about [10.0, -2.0, -4.0, 0.0] }
        /// The real inverse of [`rfftn`](Self::rfftn).
        fn irfftn(None, Inverse, Output) { [4, 0, 0, 0] in [2, 2], "irfftn(..)", about [1.0, 1.0, 1.0, 1.0] }
        /// [`fft`](Self::fft) along all but the last of some axes, then [`hfft`](Self::hfft) along that.
        fn hfftn(None, Forward, Output) { [1, 2, 3, 4] in [2, 2], "hfftn(..)", about [10.0, -2.0, -4.0, 0.0] }
        /// The inverse of [`hfftn`](Self::hfftn).
        fn ihfftn(None, Inverse, Input) { [4, 0, 0, 0] in [2, 2], "ihfftn(..).real()", about [1.0, 1.0, 1.0, 1.0] }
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
        let x = self.converted(self.admitted(Kinds(if real == Real::Input { "V" } else { "VC" }))?.computed_in())?;
        let axes = options.resolve(shape, count)?;
        let mut transforms = Vec::new();
        for (at, &axis) in axes.iter().enumerate() {
            let real = if at + 1 == axes.len() { real } else { Real::Neither };
            let usual =
                if real == Real::Output { shape[axis].saturating_sub(1).saturating_mul(2) } else { shape[axis] };
            let len = options.lengths.as_ref().map_or(usual, |lengths| lengths[at]);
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
