//! Cosine transforms, each as one Fourier transform between two products.

use std::f64::consts::{FRAC_1_SQRT_2, PI};

use super::Transform;
use crate::error::{Result, composed, ensure};
use crate::layout::checked_len;
use crate::op::Kinds;
use crate::prelude::*;

/// # Cosine transforms
///
/// These have SciPy's conventions, and take one axis or [`FftOptions`] as [`fft`](Self::fft) does. They are float-valued,
/// and give `f32` for a narrower float. With [`FftNorm::Ortho`] the entries at the ends are weighted so that the transform
/// is orthogonal.
///
/// | `kind` | Entry `k` is twice the sum of `x[j]` times |
/// |---|---|
/// | 1 | `cos(π j k / (n - 1))`, and half that for the first and last `j` |
/// | 2 | `cos(π (j + ½) k / n)`. This is the usual one |
/// | 3 | `cos(π j (k + ½) / n)`, and half that for the first `j` |
/// | 4 | `cos(π (j + ½) (k + ½) / n)` |
impl Tensor {
    /// The discrete cosine transform of one axis.
    #[doc = example!([1.0_f32, 1.0, 1.0], "dct(2, -1)", about [6.0, 0.0, 0.0])]
    /// # Errors
    ///
    /// As `fft`, and if `kind` is not from 1 to 4, or is 1 for a single point.
    pub fn dct(&self, kind: usize, options: impl Into<FftOptions>) -> Result<Self> {
        self.cosine_transform("dct", kind, &options.into(), false)
    }

    /// The inverse of [`dct`](Self::dct) of the same `kind`.
    #[doc = example!([6.0_f32, 0.0, 0.0], "idct(2, -1)", about [1.0, 1.0, 1.0])]
    /// # Errors
    ///
    /// As `dct`.
    pub fn idct(&self, kind: usize, options: impl Into<FftOptions>) -> Result<Self> {
        self.cosine_transform("idct", kind, &options.into(), true)
    }

    fn cosine_transform(
        &self,
        name: &'static str,
        kind: usize,
        options: &FftOptions,
        is_inverse: bool,
    ) -> Result<Self> {
        composed(name, || {
            ensure!((1..=4).contains(&kind), Value, "the type is 1, 2, 3 or 4, not {kind}");
            let (shape, dtype) = (self.shape(), self.admitted(Kinds::FLOAT_VALUED_AND_COMPLEX)?.computed_in());
            let axis = options.resolve(shape, Some(1))?[0];
            let len = checked_len(&[options.given_lengths()?.map_or(shape[axis], |lengths| lengths[0])])?;
            let intervals = len.saturating_sub((kind == 1).into());
            ensure!(
                intervals > 0,
                Shape,
                "a transform of type {kind} of axis {axis} of shape {shape:?} cannot have {len} points"
            );
            let mut widths = vec![(0, 0); shape.len()];
            widths[axis].1 = len.saturating_sub(shape[axis]);
            let x = self.part(axis, 0, len.min(shape[axis])).converted(dtype).pad(widths, 0)?;
            if x.is_empty() {
                return Ok(x);
            }
            let points = if kind == 1 { intervals.saturating_mul(2) } else { len };
            let scale = 2.0 * options.norm.scale(intervals.saturating_mul(2), is_inverse);
            let fourier = Transform { name, axis, len: points, kept: len, is_inverse: false, scale };
            let kind = if is_inverse && matches!(kind, 2 | 3) { 5 - kind } else { kind };
            x.each_part(|x| of_reals(x, kind, fourier, options.norm == FftNorm::Ortho))
        })
    }
}

/// Kinds 2 to 4 follow Makhoul: with the even entries first and the odd ones after them in reverse, the angles are those of a
/// Fourier transform of the same length, but for a phase.
fn of_reals(x: &Tensor, kind: usize, fourier: Transform, is_orthogonal: bool) -> Result<Tensor> {
    let (axis, len) = (fourier.axis, fourier.kept);
    let indices = x.indices_along(axis)?;
    let is_end = indices.eq(0).bitwise_or(indices.eq(if kind == 1 { len - 1 } else { 0 }))?;
    let at_ends = |x: &Tensor, weight: f64| is_end.select(x.mul(weight), x);
    let (weight_in, weight_out) = if is_orthogonal { (FRAC_1_SQRT_2, FRAC_1_SQRT_2) } else { (0.5, 1.0) };
    // `exp(-πi (index + offset) / half_turn)`.
    let phase = |offset: f64, half_turn: f64| {
        let angle = indices.cast(x.dtype()).add(offset).mul(-PI / half_turn)?;
        Tensor::complex(angle.cos(), angle.sin())
    };
    let (n, positions) = (len as f64, Tensor::indices(x.device(), len)?);
    let reordered = || {
        let doubled = positions.mul(2)?;
        x.take_in_range(&doubled.minimum(doubled.neg().add(2 * len as u64 - 1))?, axis)
    };
    match kind {
        1 => at_ends(&fourier.of(&at_ends(x, weight_in)?).real()?, weight_out),
        2 => at_ends(&fourier.of(&reordered()?).mul(phase(0.0, 2.0 * n)).real()?, weight_out),
        3 => {
            let halves = positions.shift_right(1)?;
            let sources = positions.bitwise_and(1).eq(0).select(&halves, halves.neg().add(len - 1))?;
            fourier.of(&at_ends(x, weight_in).mul(phase(0.0, 2.0 * n))?).real()?.take_in_range(&sources, axis)
        }
        _ => {
            let (entries, is_even) = (reordered()?, indices.lt(len.div_ceil(2)));
            fourier.of(&is_even.select(&entries, entries.neg()).mul(phase(0.0, n))?).mul(phase(0.5, 2.0 * n)).real()
        }
    }
}
