//! Fourier transforms. `float64`, `complex128` and ints are computed in `complex128`, and all else in `complex64`.

use super::prelude::*;

choices! { FftNorm { "backward" => FftNorm::Backward, "ortho" => FftNorm::Ortho, "forward" => FftNorm::Forward } }

type Norm = Option<FftNorm>;
type Lengths = Option<Vec<isize>>;
type Transform = fn(&Tensor, FftOptions) -> Result<Tensor>;

fn along(len: Option<usize>, axis: isize, norm: Norm) -> FftOptions {
    let options = FftOptions::from(axis).norm(norm.unwrap_or(FftNorm::Backward));
    len.into_iter().fold(options, FftOptions::lengths)
}

fn over(x: &Tensor, lengths: Lengths, axes: Axis, norm: Norm, transform: Transform) -> Result<Tensor> {
    let options =
        axes.clone().map_or_else(FftOptions::default, FftOptions::from).norm(norm.unwrap_or(FftNorm::Backward));
    let Some(lengths) = lengths else { return transform(x, options) };
    let places = axes.unwrap_or_else(|| (-(lengths.len() as isize)..0).collect());
    ensure!(places.len() == lengths.len(), Value, "{} lengths are not for {} axes", lengths.len(), places.len());
    let len = |(&len, &axis): (&isize, &isize)| match len {
        -1 => Ok(x.shape()[axis_of(x.shape(), axis)?]),
        _ => usize::try_from(len).map_err(|_| error!(Value, "a length cannot be {len}")),
    };
    transform(x, options.lengths(lengths.iter().zip(&places).map(len).collect::<Result<Vec<_>>>()?))
}

/// NumPy gives halves for halves where the result is real.
fn real_like(x: &Tensor, result: Result<Tensor>) -> Result<Tensor> {
    if x.dtype() == DType::F16 { result.cast(DType::F16) } else { result }
}

/// The tensor crate weights the ends for its orthogonal norm alone, so for other weights this scales another norm.
fn cosines(
    kind: usize,
    axis: isize,
    norm: Norm,
    has_weights: Option<bool>,
    direction: f64,
    transform: &dyn Fn(Norm) -> Result<Tensor>,
) -> Result<Tensor> {
    let power = |norm| match norm {
        Some(FftNorm::Ortho) => 0.5,
        Some(FftNorm::Forward) => 1.0,
        _ => 0.0,
    };
    let Some(has_weights) = has_weights.filter(|&wish| wish != (norm == Some(FftNorm::Ortho))) else {
        return transform(norm);
    };
    let used = has_weights.then_some(FftNorm::Ortho);
    let result = transform(used)?;
    let period = 2.0 * (result.shape()[axis_of(result.shape(), axis)?] as f64 - f64::from(kind == 1));
    result.mul(period.powf(direction * (power(used) - power(norm))))
}

functions! { device;
    /// The discrete Fourier transform of an axis, which is first cut or padded with zeros to `n` points.
    fn fft(a: Tensor, n: Option<usize> = null, axis: isize = -1, norm: Norm = null) -> Tensor {
        a.fft(along(n, axis, norm))
    }

    /// The inverse of `fft`.
    fn ifft(a: Tensor, n: Option<usize> = null, axis: isize = -1, norm: Norm = null) -> Tensor {
        a.ifft(along(n, axis, norm))
    }

    /// The first half of the `fft` of real values, and one entry more.
    fn rfft(a: Tensor, n: Option<usize> = null, axis: isize = -1, norm: Norm = null) -> Tensor {
        a.rfft(along(n, axis, norm))
    }

    /// The real inverse of `rfft`, of `n` points: by default `2 * m - 2` for `m` entries.
    fn irfft(a: Tensor, n: Option<usize> = null, axis: isize = -1, norm: Norm = null) -> Tensor {
        real_like(&a, a.irfft(along(n, axis, norm)))
    }

    /// The real `fft`, of `n` points, of the Hermitian signal whose first half is `a`.
    fn hfft(a: Tensor, n: Option<usize> = null, axis: isize = -1, norm: Norm = null) -> Tensor {
        real_like(&a, a.hfft(along(n, axis, norm)))
    }

    /// The inverse of `hfft`.
    fn ihfft(a: Tensor, n: Option<usize> = null, axis: isize = -1, norm: Norm = null) -> Tensor {
        a.ihfft(along(n, axis, norm))
    }

    /// `fft` along each of `axes`, with the lengths `s`. By default they are all, or as many last ones as `s` has.
    fn fftn(a: Tensor, s: Lengths = null, axes: Axis = null, norm: Norm = null) -> Tensor {
        over(&a, s, axes, norm, |x, options| x.fftn(options))
    }

    /// The inverse of `fftn`.
    fn ifftn(a: Tensor, s: Lengths = null, axes: Axis = null, norm: Norm = null) -> Tensor {
        over(&a, s, axes, norm, |x, options| x.ifftn(options))
    }

    /// `rfft` along the last of `axes`, then `fft` along the others.
    fn rfftn(a: Tensor, s: Lengths = null, axes: Axis = null, norm: Norm = null) -> Tensor {
        over(&a, s, axes, norm, |x, options| x.rfftn(options))
    }

    /// The real inverse of `rfftn`.
    fn irfftn(a: Tensor, s: Lengths = null, axes: Axis = null, norm: Norm = null) -> Tensor {
        over(&a, s, axes, norm, |x, options| x.irfftn(options))
    }

    /// `fft` along all but the last of `axes`, then `hfft` along that.
    fn hfftn(a: Tensor, s: Lengths = null, axes: Axis = null, norm: Norm = null) -> Tensor {
        over(&a, s, axes, norm, |x, options| x.hfftn(options))
    }

    /// The inverse of `hfftn`.
    fn ihfftn(a: Tensor, s: Lengths = null, axes: Axis = null, norm: Norm = null) -> Tensor {
        over(&a, s, axes, norm, |x, options| x.ihfftn(options))
    }

    /// `fftn`, by default of the last two axes.
    fn fft2(a: Tensor, s: Lengths = null, axes: Axis = [-2, -1], norm: Norm = null) -> Tensor {
        fftn(device, a, s, axes, norm)
    }

    /// `ifftn`, by default of the last two axes.
    fn ifft2(a: Tensor, s: Lengths = null, axes: Axis = [-2, -1], norm: Norm = null) -> Tensor {
        ifftn(device, a, s, axes, norm)
    }

    /// `rfftn`, by default of the last two axes.
    fn rfft2(a: Tensor, s: Lengths = null, axes: Axis = [-2, -1], norm: Norm = null) -> Tensor {
        rfftn(device, a, s, axes, norm)
    }

    /// `irfftn`, by default of the last two axes.
    fn irfft2(a: Tensor, s: Lengths = null, axes: Axis = [-2, -1], norm: Norm = null) -> Tensor {
        irfftn(device, a, s, axes, norm)
    }

    /// `hfftn`, by default of the last two axes.
    fn hfft2(a: Tensor, s: Lengths = null, axes: Axis = [-2, -1], norm: Norm = null) -> Tensor {
        hfftn(device, a, s, axes, norm)
    }

    /// `ihfftn`, by default of the last two axes.
    fn ihfft2(a: Tensor, s: Lengths = null, axes: Axis = [-2, -1], norm: Norm = null) -> Tensor {
        ihfftn(device, a, s, axes, norm)
    }

    /// The discrete cosine transform of a `type` from 1 to 4, as in SciPy. `orthogonalize`, which is the default for
    /// "ortho", weights the ends so that the transform's rows are orthogonal.
    fn dct(
        x: Tensor, r#type: usize = 2, n: Option<usize> = null, axis: isize = -1, norm: Norm = null;
        orthogonalize: Option<bool> = null,
    ) -> Tensor {
        cosines(r#type, axis, norm, orthogonalize, 1.0, &|norm| x.dct(r#type, along(n, axis, norm)))
    }

    /// The inverse of `dct` with the same arguments.
    fn idct(
        x: Tensor, r#type: usize = 2, n: Option<usize> = null, axis: isize = -1, norm: Norm = null;
        orthogonalize: Option<bool> = null,
    ) -> Tensor {
        cosines(r#type, axis, norm, orthogonalize, -1.0, &|norm| x.idct(r#type, along(n, axis, norm)))
    }

    /// The frequency of each entry of the `fft` of `n` samples that are `d` apart.
    fn fftfreq(n: usize, d: f64 = 1; dtype: DType = "float64") -> Tensor {
        Tensor::fftfreq(device, n, d, dtype)
    }

    /// The frequency of each entry of the `rfft` of `n` samples that are `d` apart.
    fn rfftfreq(n: usize, d: f64 = 1; dtype: DType = "float64") -> Tensor {
        Tensor::rfftfreq(device, n, d, dtype)
    }

    /// `x` with the frequency 0 moved to the middle of each of `axes`, by default of all.
    fn fftshift(x: Tensor, axes: Axis = null) -> Tensor {
        x.fftshift(super::prelude::axes(axes, false))
    }

    /// The inverse of `fftshift`.
    fn ifftshift(x: Tensor, axes: Axis = null) -> Tensor {
        x.ifftshift(super::prelude::axes(axes, false))
    }
}
