//! Products on a GPU that has no f64.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};

use wgtensor::prelude::*;
use wgtensor::{Result, Testing};
use wgtensor_conformance::Level;

use crate::conformance::{assert_passes, chosen};
use crate::support::common::rng;

/// Such a device, and the count of its sliced products.
fn gpu_without_f64() -> (Device, Arc<AtomicUsize>) {
    let count = Arc::new(AtomicUsize::new(0));
    let seen = Arc::clone(&count);
    let observe = move |launch: &str| _ = seen.fetch_add(launch.starts_with("matmul/sliced").into(), Relaxed);
    let testing = Testing { gpu_tuning: Some(true), observe: Some(Arc::new(observe)), ..Testing::default() };
    (Device::builder().baseline(true).testing(testing).build().unwrap(), count)
}

static SHARED: LazyLock<(Device, Arc<AtomicUsize>)> = LazyLock::new(gpu_without_f64);

/// The product of the matrices whose elements `a` and `b` give for a row and a column.
fn product(
    [height, inner, width]: [usize; 3],
    a: impl Fn(usize, usize) -> f64,
    b: impl Fn(usize, usize) -> f64,
) -> Result<Vec<f64>> {
    let (gpu, count) = &*SHARED;
    let before = count.load(Relaxed);
    let a: Vec<f64> = (0..height * inner).map(|at| a(at / inner, at % inner)).collect();
    let b: Vec<f64> = (0..inner * width).map(|at| b(at / width, at % width)).collect();
    let b = Tensor::from_slice(gpu, &b, [inner, width])?;
    let values = Tensor::from_slice(gpu, &a, [height, inner]).matmul(&b).to_vec()?;
    assert!(count.load(Relaxed) > before, "the product was not sliced");
    Ok(values)
}

fn scattered(stream: u64, len: usize, most_power: i32) -> Vec<f64> {
    let mut rng = rng(stream);
    (0..len).map(|_| (rng.f64() - 0.5) / 3.0 * 2_f64.powi(rng.i32(-most_power..=most_power))).collect()
}

#[test]
fn sliced_products_keep_the_bound() {
    let (gpu, count) = gpu_without_f64();
    let cases =
        chosen(Level::Full, &["matmul f64 tiles", "matmul c128 tiles", "quantized f64 tiles", "conv f64 tiles"]);
    assert_passes(&gpu, &cases);
    assert_eq!(count.load(Relaxed), cases.len());
}

#[test]
fn the_identity_changes_no_bit() -> Result<()> {
    for most_power in [0, 6, 1020] {
        let a = scattered(1, 48 * 48, most_power);
        let (at, identity) = (|row, col| a[48 * row + col], |row, col| f64::from(row == col));
        assert_eq!(product([48; 3], at, identity)?, a);
        assert_eq!(product([48; 3], identity, at)?, a);
    }
    Ok(())
}

#[test]
fn whole_numbers_are_exact_from_subnormal_to_huge() -> Result<()> {
    let mut rng = rng(2);
    let a: Vec<i64> = (0..48 * 48).map(|_| rng.i64(-(1 << 30)..1 << 30) >> rng.u32(..30)).collect();
    let b: Vec<i64> = (0..48 * 48).map(|_| rng.i64(-(1 << 16)..1 << 16) >> rng.u32(..16)).collect();
    for scale in [1.0, f64::from_bits(1), 2_f64.powi(970)] {
        let sum = |at: usize| (0..48).map(|k| a[at / 48 * 48 + k] * b[48 * k + at % 48]).sum::<i64>() as f64 * scale;
        let got = product([48; 3], |row, k| a[48 * row + k] as f64 * scale, |k, col| b[48 * k + col] as f64)?;
        assert_eq!(got, (0..48 * 48).map(sum).collect::<Vec<_>>(), "at a scale of {scale:e}");
    }
    Ok(())
}

#[test]
fn a_matrix_times_its_transpose_is_symmetric() -> Result<()> {
    let a = scattered(3, 96 * 48, 4);
    let gram = product([96, 48, 96], |row, k| a[48 * row + k], |k, col| a[48 * col + k])?;
    assert!((0..96 * 96).all(|at| gram[at] == gram[at % 96 * 96 + at / 96]));
    Ok(())
}

#[test]
fn terms_that_cancel_leave_nothing_behind() -> Result<()> {
    let terms = |_, k| [1e300, -1e-300, -1e300, 0.5].get(k / 16).map_or(0.0, |&term| term * f64::from(k % 16 == 0));
    assert_eq!(product([48, 64, 48], terms, |_, _| 3.0)?, [1.5; 48 * 48]);
    assert_eq!(product([48; 3], |_, _| 1e300, |_, _| -1e300)?, [f64::NEG_INFINITY; 48 * 48]);
    Ok(())
}

/// Digits at their largest, over more slabs than one thread takes.
#[test]
fn a_long_sum_does_not_drift() -> Result<()> {
    const INNER: usize = 8208;
    let term = f64::from_bits(0x3fff_eff7_fdff_7fdf);
    let want = term * term * INNER as f64;
    let got = product([36, INNER, 36], |_, _| term, |_, _| term)?;
    assert!(got.iter().all(|sum| (sum - want).abs() <= 2.0 * f64::EPSILON * want), "{} is not {want}", got[0]);
    Ok(())
}
