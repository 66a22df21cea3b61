//! The kernels for matrix units, on a lavapipe that emulates units for matrices of 8 x 8, and under the validation layer.
//!
//! Each takes it 10 to 60 s to compile, so below the level `full` these tests make do with few.

use std::sync::{Arc, Mutex};

use wgtensor::Testing;
use wgtensor::prelude::*;
use wgtensor_conformance::{Level, Report};

use crate::conformance::{assert_passes, chosen};
use crate::nn::attention::assert_hidden_keys_change_nothing;
use crate::support::common::level_or;
use crate::support::kernels::Kernel;
use crate::support::vulkan_tools::under_the_layer;

/// A device whose kernels for the units are rewritten, and the count of their launches.
fn with_units(size: usize, rewrite: impl Fn(&str) -> String + Send + Sync + 'static) -> (Device, impl Fn() -> usize) {
    let launches = Arc::new(Mutex::new(0));
    let counted = Arc::clone(&launches);
    // The opaque step keeps lavapipe from unrolling its emulation, which would take several times as long to compile.
    let rewrite = move |source: &str| match source.contains("coop_mat") {
        true => rewrite(source).replace("inner += ", "inner += params.zero + "),
        false => source.to_owned(),
    };
    let observe = move |launch: &str| *counted.lock().unwrap() += usize::from(launch.contains("/matrix_units "));
    let (rewrite, observe) = (Some(Arc::new(rewrite) as _), Some(Arc::new(observe) as _));
    let (matrix_size, widest_subgroup) = (Some(size), (size == 16).then_some(32));
    let testing =
        Testing { rewrite, observe, matrix_size, widest_subgroup, gpu_tuning: Some(true), ..Testing::default() };
    let gpu = Device::builder().baseline(false).matrix_units(true).testing(testing).build().unwrap();
    (gpu, move || *launches.lock().unwrap())
}

/// One at a time, so that each check of the units runs once.
fn assert_each_passes(gpu: &Device, filters: &[&str]) {
    chosen(Level::Full, filters).chunks(1).for_each(|case| assert_passes(gpu, case));
}

/// Metal has units of this size too, and no operator for their matrices.
fn translated_for_metal(source: &str) -> String {
    let kernel = Kernel::parse(source);
    let msl = naga::back::msl::Options { lang_version: (2, 3), ..Default::default() };
    naga::back::msl::write_string(&kernel.module, &kernel.info, &msl, &Default::default()).unwrap();
    for (function, info) in kernel.functions() {
        for (handle, expression) in function.expressions.iter() {
            let is_matrix =
                matches!(info[handle].ty.inner_with(&kernel.module.types), naga::TypeInner::CooperativeMatrix { .. });
            assert!(!is_matrix || !matches!(expression, naga::Expression::Binary { .. }), "{source}");
        }
    }
    source.to_owned()
}

fn is_full() -> bool {
    level_or(Level::Broad) == Level::Full
}

fn is_planned_on_units(gpu: &Device) -> bool {
    let ones = Tensor::ones(gpu, [64, 64], DType::F16).eval().unwrap();
    ones.matmul(&ones).source().unwrap().contains("coop_mat")
}

#[test]
fn each_kernel_is_used_once_it_has_passed_its_own_check() {
    under_the_layer(|| {
        let (gpu, launches) = with_units(8, translated_for_metal);
        let units = &gpu.info().matrix_units;
        assert_eq!((units.in_use(), &*units.to_string()), (false, "not needed yet"));
        assert_hidden_keys_change_nothing(&gpu, DType::F16, [70, 70], DType::Bool, 0);
        assert_eq!((units.in_use(), &*units.to_string()), (true, "in use for attention"));
        assert!(launches() > 1);
        // Planning an op runs the check, which is itself a test of the kernel.
        let ones = |shape: &[usize]| Tensor::ones(&gpu, shape, DType::F16).eval().unwrap();
        let convolved = ones(&[1, 3, 8, 8]).conv2d(ones(&[40, 3, 3, 3]), None, Conv::default());
        assert!(is_planned_on_units(&gpu) && convolved.source().unwrap().contains("coop_mat"), "{units}");
        let report = Report::new(&gpu, 0).to_string();
        let verdict = "Matrix units: in use for matmul; in use for convolution; in use for attention\n";
        assert!(report.contains(verdict), "{report}");
        if is_full() {
            assert_each_passes(&gpu, &["attention f16", "matmul f16 tiles", "matmul f16 transposed", "conv f16 tiles"]);
            assert!(!units.to_string().contains("failed"), "{units}");
        }
    });
}

/// As on a GPU: matrices of 16 x 16, which four of the real ones stand in for, and only so many `subgroups`.
fn as_on_a_gpu(source: &str, subgroups: u32) -> String {
    let mut text = source.replace("coop_mat16x16", "coop_mat8x8");
    let quarters =
        |each: &dyn Fn(usize, usize) -> String| [(0, 0), (0, 1), (1, 0), (1, 1)].map(|(r, c)| each(r, c)).concat();
    for role in ["Left", "Right", "Sums"] {
        text = text.replace(&format!("alias {role} "), &format!("alias Small{role} "));
        text += &format!("struct {role} {{ {} }}\n", quarters(&|r, c| format!("m{r}{c}: Small{role},")));
        for (load, stage) in [("coopLoad", "a"), ("coopLoad", "b"), ("coopLoadT", "a"), ("coopLoadT", "b")] {
            let (call, name) = (format!("{load}<{role}>(&stage_{stage}[at]"), format!("{load}_{role}_{stage}"));
            let quarter = |r: usize, c: usize| {
                let (lines, along) = if load == "coopLoadT" { (r, c) } else { (c, r) };
                format!("{load}<Small{role}>(&stage_{stage}[at + {}u * line + {}u], line),", 8 * lines, 8 * along)
            };
            if text.contains(&call) {
                text = text.replace(&call, &format!("{name}(at"));
                text +=
                    &format!("fn {name}(at: u32, line: u32) -> {role} {{ return {role}({}); }}\n", quarters(&quarter));
            }
        }
    }
    let numbered =
        format!("let subgroups = {subgroups}u; let subgroup = select(1024u, real, real < subgroups); let group =");
    let replacements = [
        ("coopMultiplyAdd", "multiply_add"),
        ("coopStoreT", "store"),
        ("&results[at]", "at"),
        ("    @builtin(num_subgroups) subgroups: u32,\n", ""),
        ("subgroup: u32", "real: u32"),
        ("let group =", &numbered),
    ];
    let sums =
        quarters(&|r, c| format!("coopMultiplyAdd(a.m{r}1, b.m1{c}, coopMultiplyAdd(a.m{r}0, b.m0{c}, c.m{r}{c})),"));
    // naga panics on operands that are computed within the call, unless its last is a literal.
    let stores = quarters(&|r, c| {
        format!(
            "{{ let m = c.m{r}{c}; let to = at + {}u * line + {}u; coopStoreT(m, &results[to], line); }}",
            8 * r,
            8 * c
        )
    });
    replacements.iter().fold(text, |text, (built_in, own)| text.replace(built_in, own))
        + &format!("fn multiply_add(a: Left, b: Right, c: Sums) -> Sums {{ return Sums({sums}); }}\n")
        + &format!("fn store(c: Sums, at: u32, line: u32) {{ {stores} }}\n")
}

#[test]
fn larger_matrices_and_wider_subgroups_give_the_same() {
    under_the_layer(|| {
        // For products subgroups of 64 threads, which take two rounds, and for attention those of 32.
        let (gpu, _) = with_units(16, |source| as_on_a_gpu(source, if source.contains("fetch_a") { 4 } else { 8 }));
        let units = &gpu.info().matrix_units;
        assert!(is_planned_on_units(&gpu), "{units}");
        if is_full() {
            let ones = Tensor::ones(&gpu, [64, 64], DType::F16).eval().unwrap();
            let attended = ones.scaled_dot_product_attention(&ones, &ones, Attention::default());
            assert!(attended.source().unwrap().contains("coop_mat"), "{units}");
        }
    });
}

#[test]
fn a_check_allows_a_few_ulp_but_no_flush_and_no_race() {
    let flushed = "fn flushed(words: u32) -> vec2<f16> {
        let kept = select(0u, 0xffffu, (words & 0x7c00u) != 0u) | select(0u, 0xffff0000u, (words & 0x7c000000u) != 0u);
        return bitcast<vec2<f16>>(words & kept);
    }";
    under_the_layer(|| {
        let faults = [
            ("workgroupBarrier();\n            next_a0", "next_a0", false),
            ("bitcast<vec2<f16>>(words[", "flushed(words[", false),
            ("return vec4(results[at]", "return 0x1.000008p0f * vec4(results[at]", true),
        ];
        for (from, to, passes) in faults.into_iter().take(if is_full() { 3 } else { 1 }) {
            let (gpu, launches) = with_units(8, move |source| {
                assert!(source.contains(from));
                source.replace(from, to) + flushed
            });
            let units = &gpu.info().matrix_units;
            assert_eq!((is_planned_on_units(&gpu), units.in_use(), launches()), (passes, passes, 1), "{units}");
            assert_eq!(units.to_string().contains("matmul, which failed its check: it gave"), !passes, "{units}");
        }
    });
}

#[test]
fn a_device_says_why_they_are_off() {
    under_the_layer(|| {
        let tuned = |gpu_tuning| {
            Device::builder().baseline(false).testing(Testing { gpu_tuning: Some(gpu_tuning), ..Testing::default() })
        };
        for (builder, reason) in [
            (tuned(true), "only emulates"),
            (tuned(true).matrix_units(false), "turned off"),
            (tuned(true).matrix_units(true).baseline(true), "baseline"),
            (tuned(false).matrix_units(true), "software"),
        ] {
            let gpu = builder.build().unwrap();
            assert!(
                !gpu.wgpu_device().features().contains(wgpu::Features::EXPERIMENTAL_COOPERATIVE_MATRIX)
                    || reason == "software"
            );
            assert!(gpu.info().matrix_units.to_string().contains(reason), "{}", gpu.info().matrix_units);
        }
    });
}
