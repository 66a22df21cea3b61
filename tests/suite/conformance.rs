//! Every op against the CPU reference.

use wgtensor::{Device, Testing, Tuning};
use wgtensor_conformance::{Case, Level, cases, run_on_all_cores};

use crate::support::common::{gpu, gpu_with, level_or, seed};

/// The cases of `level` that match any of `filters`.
pub fn chosen(level: Level, filters: &[&str]) -> Vec<Case> {
    let chosen: Vec<Case> = cases(level).into_iter().filter(|case| filters.iter().any(|f| case.matches(f))).collect();
    assert!(!chosen.is_empty(), "no case matches {filters:?}");
    chosen
}

pub fn failures(gpu: &Device, cases: &[Case]) -> Vec<String> {
    run_on_all_cores(gpu, cases, seed(), |_| ()).failures()
}

pub fn assert_passes(gpu: &Device, cases: &[Case]) {
    let failures = failures(gpu, cases);
    assert!(failures.is_empty(), "on {}, with seed {}:\n{}", gpu.info(), seed(), failures.join("\n"));
}

#[test]
fn the_device_conforms() {
    // The next test runs every case on this adapter, and an op in a dtype is the same WGSL in both tunings.
    let is_software = gpu().info().tuning == Tuning::Software;
    let cases_at = |in_software| cases(level_or(if is_software { in_software } else { Level::Full })).into_iter();
    let is_per_op = |case: &Case| ["op", "cast", "promotion"].iter().any(|word| case.matches(word));
    let per_op = cases_at(Level::Sample).filter(is_per_op);
    let others = cases_at(Level::Broad).filter(|case| !is_per_op(case));
    assert_passes(gpu(), &per_op.chain(others).collect::<Vec<_>>());
}

/// Software adapters otherwise never run the kernels that are shaped for GPUs.
#[test]
fn the_tuning_for_gpus_conforms() {
    let gpu = gpu_with(Testing { gpu_tuning: Some(true), ..Testing::default() });
    assert_passes(&gpu, &cases(level_or(Level::Full)));
}
