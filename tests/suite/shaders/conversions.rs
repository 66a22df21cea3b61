//! Kernels convert `f16` with the hardware's instructions only where those are right.

use std::sync::{Arc, Mutex};

use half::f16;
use wgtensor::{DType, Device, Tensor, Testing};
use wgtensor_conformance::Level;

use crate::conformance::{assert_passes, chosen};

const UNPACK: &str = "unpack2x16float(";
const PACK: &str = " pack2x16float(";
const CAST: &str = " f16(";

/// A built-in, what a faulty driver has in its place, and that function's WGSL.
type Fault = (&'static str, &'static str, &'static str);

const FLUSHING_UNPACK: Fault = (
    UNPACK,
    "flushing_unpack(",
    "fn flushing_unpack(x: u32) -> vec2<f32> { return unpack2x16float(select(x, x & 0x8000u, (x & 0x7c00u) == 0u)); }",
);
const UNSIGNED_NAN_UNPACK: Fault = (
    UNPACK,
    "unsigned_unpack(",
    "fn unsigned_unpack(x: u32) -> vec2<f32> { return unpack2x16float(select(x, 0x7fffu, (x & 0x7fffu) > 0x7c00u)); }",
);
const TRUNCATING_PACK: Fault = (
    PACK,
    " truncating_pack(",
    "fn truncating_pack(x: vec2<f32>) -> u32 { return F16_encoded(bitcast<f32>(bitcast<u32>(x.x) & 0xffffe000u)); }",
);
const TIES_AWAY_PACK: Fault = (
    PACK,
    " ties_away_pack(",
    "fn ties_away_pack(x: vec2<f32>) -> u32 {
        return F16_encoded(bitcast<f32>(bitcast<u32>(x.x) | u32(F32_is_finite(x.x))));
    }",
);
const SATURATING_CAST: Fault = (
    CAST,
    " saturating(",
    "fn saturating(x: f32) -> f16 { return f16(select(x, 65504.0, bitcast<u32>(x) == 0x47800000u)); }",
);

/// A device with the tuning for GPUs and these faults, and the WGSL that it has compiled.
fn device_with(faults: &'static [Fault], baseline: bool) -> (Device, Arc<Mutex<Vec<String>>>) {
    let compiled = Arc::new(Mutex::new(Vec::new()));
    let seen = Arc::clone(&compiled);
    let rewrite = move |source: &str| {
        seen.lock().unwrap().push(source.to_owned());
        faults.iter().fold(source.to_owned(), |source, (built_in, faulty, function)| {
            let is_used = source.contains(built_in);
            if is_used { source.replace(built_in, faulty) + function } else { source }
        })
    };
    let testing = Testing { rewrite: Some(Arc::new(rewrite)), gpu_tuning: Some(true), ..Testing::default() };
    (Device::builder().baseline(baseline).testing(testing).build().unwrap(), compiled)
}

fn halves(gpu: &Device, values: &[f16]) -> Tensor {
    Tensor::from_slice(gpu, values, [values.len()]).unwrap()
}

/// Checks sums that each fault would spoil, and returns which of the three conversions their kernel has.
fn conversions_in_use(faults: &'static [Fault]) -> [bool; 3] {
    let (gpu, compiled) = device_with(faults, false);
    let a = [0x0001, 0x3c00, 0x3c01, 0x7800, 0xfe00].map(f16::from_bits);
    let b = [0x0002, 0x1000, 0x1000, 0x7800, 0x0000].map(f16::from_bits);
    let sums = halves(&gpu, &a).add(halves(&gpu, &b)).unwrap().to_vec::<f16>().unwrap();
    assert_eq!(sums[..4], [0x0003, 0x3c00, 0x3c02, 0x7c00].map(f16::from_bits));
    assert!(sums[4].is_nan());
    let kernel = compiled.lock().unwrap().pop().unwrap();
    assert_eq!(halves(&gpu, &a).signbit().unwrap().to_vec::<bool>().unwrap(), [false, false, false, false, true]);
    [UNPACK, PACK, CAST].map(|conversion| kernel.contains(conversion))
}

/// Its conversions are known to be right, and it has the type `f16`.
fn is_lavapipe() -> bool {
    let info = crate::support::common::gpu().info();
    info.name.contains("llvmpipe") && info.backend == "vulkan"
}

#[test]
fn right_conversions_are_used() {
    let in_use = conversions_in_use(&[]);
    assert!(in_use == [true, true, false] || !is_lavapipe(), "{in_use:?}");
    assert_passes(
        &device_with(&[], false).0,
        &chosen(Level::Sample, &["op f16", "op f8e4m3", "op f8e4m3fnuz", "op f8e5m2"]),
    );
}

#[test]
fn each_direction_is_refused_alone() {
    let [unpacks, packs, _] = conversions_in_use(&[FLUSHING_UNPACK]);
    assert!(!unpacks && (packs || !is_lavapipe()));
    let [unpacks, packs, casts] = conversions_in_use(&[TRUNCATING_PACK]);
    assert!(!packs && ((unpacks && casts) || !is_lavapipe()));
}

#[test]
fn conversions_that_are_wrong_only_at_ties_or_on_overflow_are_refused() {
    let [_, packs, casts] = conversions_in_use(&[TIES_AWAY_PACK, SATURATING_CAST]);
    assert!(!packs && !casts);
}

#[test]
fn a_nan_gets_its_sign_back() {
    let [unpacks, ..] = conversions_in_use(&[UNSIGNED_NAN_UNPACK]);
    assert!(unpacks || !is_lavapipe());
}

#[test]
fn a_check_that_the_driver_refuses_spoils_nothing() {
    assert_eq!(conversions_in_use(&[(UNPACK, "no_such_function(", "")]), [false; 3]);
}

#[test]
fn the_check_runs_once_for_the_first_half_and_is_not_counted() {
    let (gpu, compiled) = device_with(&[], false);
    let checks = || compiled.lock().unwrap().iter().filter(|source| source.contains("fn narrows_right")).count();
    let x = Tensor::from_slice(&gpu, &[1.0_f32, 2.0], [2]).unwrap();
    _ = x.cast(DType::BF16).unwrap().eval().unwrap();
    assert_eq!(checks(), 0);

    let half = x.cast(DType::F16).unwrap().eval().unwrap();
    let checks_at_first = checks();
    _ = half.cast(DType::F32).unwrap().eval().unwrap();
    assert!(checks_at_first > 0 && checks() == checks_at_first);
    assert_eq!((gpu.stats().pipelines, gpu.stats().dispatches), (3, 3));
}

#[test]
fn baseline_mode_converts_on_the_bits() {
    let (gpu, compiled) = device_with(&[], true);
    _ = halves(&gpu, &[f16::ONE]).neg().unwrap().eval().unwrap();
    let compiled = compiled.lock().unwrap();
    assert!(compiled.len() == 1 && [UNPACK, PACK, CAST].iter().all(|conversion| !compiled[0].contains(conversion)));
}
