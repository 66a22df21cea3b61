//! What the transforms promise beyond the accuracy that the conformance cases check: dispatches, dtypes and errors.

use std::f64::consts::TAU;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use num_complex::Complex32;
use wgtensor::DType::{BF16, C64, C128, F32, F64, I8, I32};
use wgtensor::prelude::*;
use wgtensor::{ErrorKind, FftOptions, Result, Testing};

use crate::support::borrowed::{gpu_within, small_limits};
use crate::support::common::{fresh_gpu, gpu};
use crate::support::literals::{assert_holds, assert_near, assert_refused, vector};

fn lengths(lengths: &[usize]) -> FftOptions {
    FftOptions::default().lengths(lengths)
}

#[test]
fn dispatches_at_the_default_limits() -> Result<()> {
    let launches = Arc::new(AtomicUsize::new(0));
    let seen = Arc::clone(&launches);
    let observe = move |event: &str| {
        seen.fetch_add((event != "schedule").into(), Relaxed);
    };
    let testing = Testing { observe: Some(Arc::new(observe)), dry_run: true, ..Testing::default() };
    let gpu = Device::builder().baseline(true).testing(testing).build()?;
    for (shape, most) in [([4096, 4096], 1), ([1, 1 << 22], 2), ([1, 1 << 24], 3), ([7, 1000], 1), ([1, 1_000_003], 7)]
    {
        _ = Tensor::ones(&gpu, shape, C64).mul(2).ifft(-1).norm_sqr().eval()?;
        assert_eq!(launches.swap(0, Relaxed), most, "{shape:?}");
    }
    Ok(())
}

#[test]
fn new_lengths_and_directions_reuse_pipelines() -> Result<()> {
    let gpu = fresh_gpu();
    for len in [16, 1024, 1 << 13, 6, 1000, 15_000] {
        _ = Tensor::from_bytes(&gpu, &vec![0; 3 * len * 8], [3, len], C64).fft(-1).ifft(-1).eval()?;
    }
    assert_eq!(gpu.stats().pipelines, 2);
    Ok(())
}

/// An impulse at `at` has the transform `exp(-2πi k at / len)`.
#[test]
fn three_passes_fit_the_least_limits() -> Result<()> {
    let limits = wgpu::Limits {
        max_compute_invocations_per_workgroup: 64,
        max_compute_workgroup_storage_size: 8 << 10,
        ..wgpu::Limits::downlevel_defaults()
    };
    let gpu = gpu_within(limits, Testing::default());
    for (len, at) in [(1 << 19, 345_679), (4 * 3 * 5 * 7 * 11 * 13, 54_321)] {
        let impulse = Tensor::arange(&gpu, 0..len, I32).eq(at).cast(C64).eval()?;
        for (k, got) in impulse.fft(0).to_vec::<Complex32>()?.into_iter().enumerate() {
            let angle = -TAU * (k * at % len) as f64 / len as f64;
            assert!((got - Complex32::new(angle.cos() as f32, angle.sin() as f32)).norm() < 3e-6, "{len}: {k}");
        }
    }
    Ok(())
}

#[test]
fn dtypes_and_shapes() -> Result<()> {
    for (dtype, complex, real) in [(I8, C64, F32), (BF16, C64, F32), (F64, C128, F64)] {
        let x = Tensor::zeros(gpu(), [2, 5, 7], dtype)?;
        let kind = |result: Result<Tensor>| result.map(|tensor| (tensor.dtype(), tensor.shape().to_vec()));
        assert_eq!(kind(x.fftn(..))?, (complex, vec![2, 5, 7]));
        assert_eq!(kind(x.fftn([]))?, (complex, vec![2, 5, 7]));
        assert_eq!(kind(x.rfft2([2, 1]))?, (complex, vec![2, 3, 7]));
        assert_eq!(kind(x.ihfftn(lengths(&[3, 20])))?, (complex, vec![2, 3, 11]));
        assert_eq!(kind(x.irfft2(FftOptions::default()))?, (real, vec![2, 5, 12]));
        assert_eq!(kind(x.hfft(lengths(&[1])))?, (real, vec![2, 5, 1]));
    }
    Ok(())
}

#[test]
fn empty_tensors_and_special_values() -> Result<()> {
    let empty = Tensor::zeros(gpu(), [0, 17], F32)?;
    assert!(empty.rfft(1).to_bytes()?.is_empty());
    assert_holds(empty.narrow(1, 0, 1).irfft(lengths(&[3]).axes(0)), [0.0_f32; 3]);
    // The imaginary parts of the entries that are their own images are ignored, whatever they are.
    let half = Tensor::complex(vector([4.0_f32, 0.0, 0.0]), vector([f32::NAN, 0.0, f32::INFINITY]));
    assert_near(half.irfft(0), [1.0; 4]);
    let rows = vector([1.0, f32::NAN, 1.0, 1.0, 1.0, 1.0]).reshape([2, 3]);
    assert_holds(rows.fft(1).eval().is_nan(), [true, true, true, false, false, false]);
    Ok(())
}

#[test]
fn any_length_is_taken_or_refused() {
    let gpu = gpu_within(small_limits(), Testing { dry_run: true, ..Testing::default() });
    let sizes = [0, 1, 17, (1 << 31) - 1, 1 << 31, isize::MAX as usize];
    for [rows, cols, len] in sizes.map(|rows| sizes.map(|cols| sizes.map(|len| [rows, cols, len]))).concat().concat() {
        let x = Tensor::ones(&gpu, [rows, cols], F32);
        let results = [x.fft(lengths(&[len])), x.irfft(lengths(&[len])), x.rfft2(..), x.irfft2(..), x.fftshift(..)];
        for error in results.iter().filter_map(|result| result.eval().err()) {
            assert!(
                matches!(error.kind(), ErrorKind::Shape | ErrorKind::Limit | ErrorKind::TooLarge),
                "{rows}, {cols}, {len}: {error}"
            );
        }
    }
}

#[test]
fn frequencies_and_shifts() {
    assert_holds(Tensor::fftfreq(gpu(), 5, 0.1, F64), [0.0, 2.0, 4.0, -4.0, -2.0]);
    let x = vector([0, 1, 2, 3, 4, 5]).reshape([2, 3]);
    assert_holds(x.fftshift(..), [5, 3, 4, 2, 0, 1]);
    assert_holds(x.ifftshift(1), [1, 2, 0, 4, 5, 3]);
    assert_holds(x.slice(s![1, 1]).fftshift(..), [4]);
}

#[test]
fn mistakes_name_the_transform() -> Result<()> {
    let x = Tensor::zeros(gpu(), [2, 1], F32)?;
    assert_refused(x.fft(2), ErrorKind::Axis, &["fft: ", "axis 2", "[2, 1]"]);
    assert_refused(x.ifft(..), ErrorKind::Shape, &["ifft: ", "[0, 1]"]);
    assert_refused(x.irfft(1), ErrorKind::Shape, &["irfft: ", "0 points"]);
    assert_refused(x.fft2(lengths(&[4])), ErrorKind::Shape, &["fft2: ", "[4]"]);
    assert_refused(x.fftn(lengths(&[4, 4, 4])), ErrorKind::Axis, &["fftn: ", "axis -3"]);
    assert_refused(x.rfftn([]), ErrorKind::Shape, &["rfftn: ", "one axis"]);
    assert_refused(x.cast(C64).rfft(0), ErrorKind::DType, &["rfft: ", "c64"]);
    assert_refused(x.fft(lengths(&[usize::MAX])), ErrorKind::TooLarge, &["fft: "]);
    assert_refused(x.irfft(lengths(&[usize::MAX])), ErrorKind::TooLarge, &["irfft: "]);
    assert_refused(Tensor::fftfreq(gpu(), 4, 0.0, F32), ErrorKind::Value, &["fftfreq: ", "0.0"]);
    assert_refused(Tensor::rfftfreq(gpu(), 4, 1.0, I32), ErrorKind::DType, &["rfftfreq: ", "i32"]);
    Ok(())
}
