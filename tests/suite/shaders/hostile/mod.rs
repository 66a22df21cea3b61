//! Stands in for real GPUs. Software drivers divide exactly and hardly contract, so they hide a missing fix-up.

mod ir;
mod rewrite;

use std::sync::Arc;

use half::f16;
use wgtensor::{Device, Result, Tensor, Testing};
use wgtensor_conformance::{Level, cases};

use self::rewrite::make_hostile;
use crate::conformance::{assert_passes, chosen};
use crate::support::common::{gpu_with, level_or, rng};

/// A hostile device, with the kernels for GPUs. They have `replacement`, a WGSL function, in place of the library's of that name.
fn hostile_gpu(replacement: Option<&'static str>) -> Device {
    let rewrite = move |source: &str| match replacement.and_then(|function| function.split_once('(')) {
        Some((head, rest)) => {
            make_hostile(&format!("{}\n{head}({rest}", source.replace(&format!("{head}("), "fn replaced(")))
        }
        None => make_hostile(source),
    };
    gpu_with(Testing { rewrite: Some(Arc::new(rewrite)), gpu_tuning: Some(true), ..Testing::default() })
}

fn random_floats(stream: u64) -> Vec<f32> {
    let mut rng = rng(stream);
    (0..1000).map(|_| 0.5 + 9.0 * rng.f32()).collect()
}

/// `op` of three vectors of ordinary numbers, as the device has it and as `reference` has it.
fn results(gpu: &Device, op: fn([Tensor; 3]) -> Result<Tensor>, reference: fn(f32, f32, f32) -> f32) -> [Vec<f32>; 2] {
    let [a, b, c] = [1, 2, 3].map(random_floats);
    let tensors = [&a, &b, &c].map(|values| Tensor::from_slice(gpu, values, [values.len()]).unwrap());
    [op(tensors).unwrap().to_vec().unwrap(), (0..a.len()).map(|at| reference(a[at], b[at], c[at])).collect()]
}

/// The op is exact on a hostile device, until `replacement` takes the library's precaution away.
fn assert_needs_precaution(
    replacement: &'static str,
    op: fn([Tensor; 3]) -> Result<Tensor>,
    exact: fn(f32, f32, f32) -> f32,
) {
    let wrong = |gpu: Device| {
        let [got, want] = results(&gpu, op, exact);
        got.iter().zip(want).filter(|(got, want)| *got != want).count()
    };
    assert_eq!(wrong(hostile_gpu(None)), 0);
    assert!(wrong(hostile_gpu(Some(replacement))) > 100, "`{replacement}` goes unnoticed");
}

const NO_BARRIER: &str = "fn F32_barrier(value: f32) -> f32 { return value; }";

#[test]
fn a_hostile_device_conforms() {
    let level = level_or(Level::Sample);
    // Kernels on ints have floats only in these ops, and the rewrite leaves the rest as they are.
    let with_floats = ["f32", "c64", "f64", "c128", "f16", "bf16", "cast", "floor_div", "remainder", "fmod"];
    assert_passes(&hostile_gpu(None), &if level == Level::Full { cases(level) } else { chosen(level, &with_floats) });
}

#[test]
fn division_fails_without_its_fix_up() {
    assert_needs_precaution("fn F32_div(a: f32, b: f32) -> f32 { return a / b; }", |[a, b, _]| a / b, |a, b, _| a / b);
}

#[test]
fn sqrt_fails_without_its_fix_up() {
    assert_needs_precaution("fn F32_sqrt(x: f32) -> f32 { return sqrt(x); }", |[a, ..]| a.sqrt(), |a, _, _| a.sqrt());
}

/// A quotient of halves can lie just over 2 ULP of `f32` from a tie, or where it is subnormal on one.
#[test]
fn halves_divide_exactly_for_every_pair_of_significands() {
    let gpu = hostile_gpu(None);
    let binade = |first: u16| (first..first + 1024).map(f16::from_bits).collect::<Vec<_>>();
    let (dividends, divisors) = ([binade(0x3c00), binade(0)].concat(), binade(0x4000));
    let column = Tensor::from_slice(&gpu, &dividends, [dividends.len(), 1]).unwrap();
    let got = column.div(Tensor::from_slice(&gpu, &divisors, [divisors.len()])).unwrap().to_vec::<f16>().unwrap();
    let pairs = dividends.iter().flat_map(|a| divisors.iter().map(move |b| (a, b)));
    assert_eq!(pairs.zip(got).find(|((a, b), got)| f16::from_f32(a.to_f32() / b.to_f32()) != *got), None);
}

#[test]
fn fusion_fails_without_the_barrier() {
    assert_needs_precaution(NO_BARRIER, |[a, b, c]| a * b - c, |a, b, c| a * b - c);
}

#[test]
fn contraction_rounds_once() {
    let [got, want] = results(&hostile_gpu(Some(NO_BARRIER)), |[a, b, c]| a * b - c, |a, b, c| a.mul_add(b, -c));
    assert_eq!(got, want);
}

#[test]
fn subnormals_are_flushed() {
    let x = Tensor::from_slice(&hostile_gpu(None), &[1e-40_f32, 2e-38, 1.0], [3]).unwrap();
    let scales = Tensor::from_slice(x.device(), &[1e10_f32, 0.25, 0.25], [3]).unwrap();
    assert_eq!(x.mul(scales).unwrap().to_vec::<f32>().unwrap(), [0.0, 0.0, 0.25]);
}
