//! No software driver has matrix units, so WGSL stands in for their built-ins. That checks the kernel around them, and
//! that units which are wrong are not used.

use std::sync::{Arc, Mutex};

use wgtensor::{Device, Testing};
use wgtensor_conformance::Level;

use crate::common::level_or;
use crate::conformance::{assert_passes, chosen};
use crate::kernels::Kernel;

/// A left or right matrix is only its place in a stage. A sum is spread over 8 lanes of a subgroup.
const STAND_IN: &str = "
struct Operand { at: u32, across: u32, down: u32 }
struct Sums { own: array<f32, SIZE * SIZE / 8> }
var<private> own_lane: u32;
fn by_rows(at: u32, line: u32) -> Operand { return Operand(at, 1u, line); }
fn by_columns(at: u32, line: u32) -> Operand { return Operand(at, line, 1u); }
fn multiply_add(a: Operand, b: Operand, start: Sums) -> Sums {
    var sum = start;
    for (var number = 0u; number < SIZE * SIZE / 8 + opaque_zero; number++) {
        let item = number * 8u + own_lane % 8u;
        for (var k = 0u; k < SIZE + opaque_zero; k++) {
            sum.own[number] += widened(stage_a[a.at + item / SIZE * a.down + k * a.across])
                * widened(stage_b[b.at + k * b.down + item % SIZE * b.across]);
        }
    }
    return sum;
}
fn plus(a: Sums, b: Sums) -> Sums {
    var sum = a;
    for (var number = 0u; number < SIZE * SIZE / 8 + opaque_zero; number++) { sum.own[number] += b.own[number]; }
    return sum;
}
fn store_by_rows(sum: Sums, at: u32, line: u32) {
    for (var number = 0u; number < SIZE * SIZE / 8 + opaque_zero; number++) {
        let item = number * 8u + own_lane % 8u;
        results[at + item / SIZE * line + item % SIZE] = sum.own[number];
    }
}
fn widened(half: f16) -> f32 { return select(f32(half), 0.0, FLUSHES && abs(f32(half)) < 0x1p-14f); }";

fn without_units(source: &str, size: usize, flushes: bool) -> String {
    // As it is, the kernel has to be valid, and translate for both back ends that have the feature.
    let kernel = Kernel::parse(source);
    let spv = naga::back::spv::Options { lang_version: (1, 6), ..Default::default() };
    naga::back::spv::write_vec(&kernel.module, &kernel.info, &spv, None).unwrap();
    if size == 8 {
        let msl = naga::back::msl::Options { lang_version: (2, 3), ..Default::default() };
        naga::back::msl::write_string(&kernel.module, &kernel.info, &msl, &Default::default()).unwrap();
    }

    let kept = source.lines().filter(|line| !line.contains("cooperative") && !line.contains("coop_mat"));
    let lines = kept.map(|line| match line.trim().split_once(" + chain_") {
        Some((total, chain)) => {
            format!("{}, chain_{});\n", total.replace("= ", "= plus("), chain.trim_end_matches(';'))
        }
        None => format!("{line}\n"),
    });
    let replacements = [
        ("coopLoadT<Left>(&stage_a[at]", "by_rows(at"),
        ("coopLoadT<Right>(&stage_b[at]", "by_rows(at"),
        ("coopLoad<Left>(&stage_a[at]", "by_columns(at"),
        ("coopLoad<Right>(&stage_b[at]", "by_columns(at"),
        ("coopMultiplyAdd", "multiply_add"),
        ("coopStoreT", "store_by_rows"),
        ("&results[at]", "at"),
        ("let unit = unit_at(group);", "own_lane = lane; let unit = unit_at(group);"),
        ("number_thread(invocation);", "own_lane = invocation.lane; number_thread(invocation);"),
    ];
    let text = replacements.iter().fold(lines.collect(), |text: String, (built_in, own)| text.replace(built_in, own));
    text + &STAND_IN.replace("SIZE", &size.to_string()).replace("FLUSHES", &flushes.to_string())
}

/// How many launches of the cases that match `filters` used the units, once all have passed.
fn launches_on_units(size: usize, flushes: bool, filters: &[&str]) -> usize {
    let launches = Arc::new(Mutex::new(0));
    let counted = Arc::clone(&launches);
    let rewrite = move |source: &str| match source.contains("coop_mat") {
        true => without_units(source, size, flushes),
        false => source.to_owned(),
    };
    let observe = move |launch: &str| *counted.lock().unwrap() += usize::from(launch.contains("/matrix_units "));
    let (rewrite, observe) = (Some(Arc::new(rewrite) as _), Some(Arc::new(observe) as _));
    let testing = Testing { rewrite, observe, matrix_size: Some(size), gpu_tuning: Some(true), ..Testing::default() };
    let gpu = Device::builder().baseline(false).testing(testing).build().unwrap();
    // One at a time, so that each check of the units runs once.
    chosen(Level::Full, filters).chunks(1).for_each(|case| assert_passes(&gpu, case));
    *launches.lock().unwrap()
}

#[test]
fn units_that_pass_their_check_are_used() {
    // A check for each way in which the operands lie, and then the cases.
    assert_eq!(
        launches_on_units(16, false, &["matmul f16 ragged tiles", "matmul f16 batches tiles", "matmul f16 epilogue"]),
        2 + 4
    );
    assert_eq!(launches_on_units(8, false, &["matmul f16 views"]), 1 + 1);
    // A convolution in each order of its inner axis. With the stand-in, those take a minute to compile.
    if level_or(Level::Broad) == Level::Full {
        assert_eq!(launches_on_units(16, false, &["conv f16 tiles"]), 2 + 2);
    }
}

/// The cases have few keys, or the stand-in's loops would pass lavapipe's limit on trips.
#[test]
fn attention_uses_them_for_both_of_its_products() {
    assert_eq!(launches_on_units(16, false, &["attention f16 tiles"]), 2 + 2);
    assert_eq!(launches_on_units(8, false, &["attention f16 tiles causal"]), 2 + 1);
}

#[test]
fn units_that_flush_subnormals_are_not_used() {
    assert_eq!(launches_on_units(16, true, &["matmul f16 aligned tiles", "matmul f16 epilogue"]), 1);
}
