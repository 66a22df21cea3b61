//! Software drivers accept modules and commands that a GPU's may crash on, so Khronos's validators judge them.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;
use std::sync::{Arc, Mutex};
use std::{fs, io};

use naga::back::spv;
use naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy};
use wgtensor::prelude::*;
use wgtensor::{ErrorKind, Quantized, QuantizedFormat, Result, Side, Testing};
use wgtensor_conformance::{Level, cases};

use super::strategies::kernel_files;
use crate::conformance::assert_passes;
use crate::support::common::gpu_with;
use crate::support::kernels::{self, Kernel};
use crate::support::vulkan_tools::{installed, under_the_layer};

/// Makes a stored tensor of a shape, in the dtype that is being tried.
type Make<'a> = &'a dyn Fn(&[usize]) -> Result<Tensor>;

/// Together these take every strategy, in whichever dtypes it has.
const WORKS: &[fn(Make) -> Result<Tensor>] = &[
    |x| x(&[256, 256])?.mul(x(&[256, 256])?),
    |x| x(&[256, 256])?.mul(x(&[256, 256])?.t()),
    |x| x(&[256, 256])?.sum(0),
    |x| x(&[256, 256])?.sum(1),
    |x| x(&[256, 256])?.softmax(1),
    |x| x(&[2, 9000])?.cumsum(1),
    |x| x(&[9000, 64])?.cumsum(0),
    |x| x(&[256, 256])?.cumsum(0),
    |x| x(&[256, 256])?.matmul(&x(&[256, 256])?),
    |x| x(&[256, 255])?.t().matmul(&x(&[255, 256])?.t()?),
    |x| x(&[2, 256])?.matmul(&x(&[256, 256])?),
    |x| x(&[1024, 4, 4])?.matmul(&x(&[1024, 4, 4])?),
    |x| x(&[1, 8, 16, 16])?.conv2d(&x(&[40, 8, 3, 3])?, None, Conv::default()),
    |x| x(&[1, 3, 16, 16])?.conv2d(&x(&[40, 3, 3, 3])?, None, Conv::default()),
    |x| x(&[1, 8, 16, 16])?.conv2d(&x(&[8, 1, 3, 3])?, None, Conv::default().groups(8)),
    |x| attended(&x(&[64, 22])?, &x(&[64, 22])?),
    |x| attended(&x(&[8, 128])?, &x(&[8200, 128])?),
    |x| attended(&x(&[1, 8])?, &x(&[1024, 8])?),
    |x| Ok(wgtensor::vjp(|x: &[Tensor]| attended(&x[0], &x[0]), &[x(&[64, 8])?])?.1.apply(x(&[64, 8])?)?.remove(0)),
    |x| x(&[1, 64])?.linear(&Quantized::new(&x(&[8, 64])?, QuantizedFormat::Q4_0)?),
    |x| x(&[256, 64])?.linear(&Quantized::new(&x(&[256, 64])?, QuantizedFormat::Q8_0)?),
    |x| x(&[64, 8])?.take(&x(&[8])?.cast(DType::I32)?, 0),
    |x| x(&[64, 8])?.index_add(&x(&[600])?.cast(DType::I32)?, 1, 0),
    |x| x(&[256])?.sort(0, false),
    |x| x(&[9000])?.sort(0, false),
    |x| x(&[64])?.searchsorted(&x(&[64])?, Side::Left),
    |x| Ok(x(&[64])?.histogram(&x(&[9])?, None)?.0),
    |x| x(&[64])?.fft(-1),
    |x| x(&[60])?.fft(-1),
    |x| x(&[8, 8])?.inv(),
    |x| x(&[300, 300])?.inv(),
    |x| x(&[300, 300])?.cholesky(),
    |x| Ok(x(&[4100, 19])?.lu()?.1),
    |x| Ok(x(&[1100, 5])?.qr()?.0),
    |x| Ok(x(&[8, 8])?.qr()?.0),
    |x| Ok(x(&[8, 8])?.eigh()?.1),
    |x| Ok(x(&[8, 8])?.svd()?.0),
    |x| Ok(x(&[100, 100])?.svd()?.0),
    |x| Ok(x(&[100, 100])?.eigh()?.1),
    |x| Ok(x(&[8, 8])?.eig()?.1),
    |x| drawn(&x(&[8])?, |rng, x| rng.standard_gamma(x, 8, x.dtype())),
    |x| drawn(&x(&[8])?, |rng, x| rng.vonmises(0, x, 8, x.dtype())),
    |x| drawn(&x(&[8])?, |rng, x| rng.zipf(x, 8)),
    |x| drawn(&x(&[8])?, |rng, x| rng.poisson(x, 8)),
];

fn drawn(parameter: &Tensor, draw: fn(&mut wgtensor::Rng, &Tensor) -> Result<Tensor>) -> Result<Tensor> {
    draw(&mut wgtensor::Rng::new(parameter.device(), 0), parameter)
}

fn attended(queries: &Tensor, keys: &Tensor) -> Result<Tensor> {
    let mask = keys.slice(s![.., 0])?.is_finite()?;
    queries.scaled_dot_product_attention(keys, keys, Attention::default().mask(&mask))
}

/// The WGSL that [`WORKS`] make in these `dtypes`, and the strategies that they take.
fn planned(dtypes: &[DType], baseline: bool, testing: Testing) -> [BTreeSet<String>; 2] {
    let found = Arc::new(Mutex::new([BTreeSet::new(), BTreeSet::new()]));
    let (sources, strategies) = (Arc::clone(&found), Arc::clone(&found));
    let rewrite = move |source: &str| {
        sources.lock().unwrap()[0].insert(source.to_owned());
        String::new()
    };
    let observe = move |launch: &str| strategies.lock().unwrap()[1].extend(launch.split(' ').next().map(Into::into));
    let (rewrite, observe) = (Some(Arc::new(rewrite) as _), Some(Arc::new(observe) as _));
    let testing = Testing { rewrite, observe, dry_run: true, ..testing };
    let gpu = Device::builder().baseline(baseline).testing(testing).build().unwrap();
    for (&dtype, work) in dtypes.iter().flat_map(|dtype| WORKS.iter().map(move |work| (dtype, work))) {
        let zeros = |shape: &[usize]| vec![0; shape.iter().product::<usize>() * dtype.size_in_bytes()];
        if let Err(error) = work(&|shape| Tensor::from_bytes(&gpu, &zeros(shape), shape, dtype)).and_then(|y| y.eval())
        {
            assert_eq!(error.kind(), ErrorKind::DType, "{error}");
        }
    }
    found.lock().unwrap().clone()
}

fn tuned(gpu_tuning: bool) -> Testing {
    Testing { gpu_tuning: Some(gpu_tuning), ..Testing::default() }
}

/// The module that wgpu-hal hands to a driver of Vulkan 1.3 without `robustBufferAccess2`, which takes the most code.
fn as_wgpu_writes(kernel: &Kernel) -> Vec<u32> {
    let policy = BoundsCheckPolicy::Restrict;
    let options = spv::Options {
        lang_version: (1, 6),
        flags: spv::WriterFlags::LABEL_VARYINGS | spv::WriterFlags::FORCE_POINT_SIZE,
        bounds_check_policies: BoundsCheckPolicies { index: policy, buffer: policy, ..Default::default() },
        zero_initialize_workgroup_memory: spv::ZeroInitializeWorkgroupMemoryMode::None,
        force_loop_bounding: false,
        ..Default::default()
    };
    let shader_stage = naga::ShaderStage::Compute;
    let (stage, constants) = (Some((shader_stage, "main")), Default::default());
    let (module, info) =
        naga::back::pipeline_constants::process_overrides(&kernel.module, &kernel.info, stage, &constants).unwrap();
    let entry = spv::PipelineOptions { shader_stage, entry_point: "main".into() };
    spv::write_vec(&module, &info, &options, Some(&entry)).unwrap()
}

/// spirv-val stops at its first finding, which in any module of naga's would be the stray layouts.
fn with_lawful_layouts(kernel: &Kernel) -> Vec<u32> {
    Testing::with_layouts_only_in_buffers(&as_wgpu_writes(kernel))
}

/// What spirv-val finds in the `modules`. Each stays in the folder `name` beside its WGSL, to be looked at.
fn findings<'a>(name: &str, modules: impl Iterator<Item = (&'a str, Vec<u32>)>) -> io::Result<Option<String>> {
    let (validator, folder) = (installed("bin/spirv-val"), Path::new(env!("CARGO_TARGET_TMPDIR")).join(name));
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    fs::create_dir_all(&folder)?;
    for (number, (source, words)) in modules.enumerate() {
        fs::write(folder.join(format!("{number}.wgsl")), source)?;
        fs::write(folder.join(format!("{number}.spv")), bytemuck::cast_slice(&words))?;
    }
    let output = Command::new(validator).args(["--target-env", "vulkan1.3"]).arg(&folder).output()?;
    Ok((!output.status.success()).then(|| String::from_utf8_lossy(&output.stderr).into_owned()))
}

fn assert_valid<'a>(name: &str, modules: impl Iterator<Item = (&'a str, Vec<u32>)>) {
    if let Some(findings) = findings(name, modules).unwrap() {
        panic!("{findings}");
    }
}

#[test]
fn every_strategy_is_valid_in_every_dtype() {
    let [mut sources, mut taken] = planned(DType::ALL, false, tuned(true));
    // Without features f64 is emulated, and teams have no subgroups.
    for (baseline, gpu_tuning) in [(true, true), (false, false)] {
        let [more, strategies] =
            planned(&[DType::F16, DType::F32, DType::C128, DType::F64], baseline, tuned(gpu_tuning));
        sources.extend(more);
        taken.extend(strategies);
    }
    let mut untaken = kernel_files();
    untaken.retain(|name| !taken.contains(name) && !name.ends_with("/matrix_units"));
    assert!(untaken.is_empty(), "add a row to WORKS that takes {untaken:?}");
    assert_valid("strategies", sources.iter().map(|source| (&source[..], with_lawful_layouts(&Kernel::parse(source)))));
}

#[test]
fn the_kernels_of_the_cases_are_valid() {
    assert_valid("cases", kernels::all().iter().map(|kernel| (&kernel.source[..], with_lawful_layouts(kernel))));
}

#[test]
fn the_modules_for_matrix_units_are_valid_as_the_driver_gets_them() {
    let mut sources = BTreeSet::new();
    for (size, widest_subgroup) in [(8, Some(64)), (16, Some(32))] {
        let [all, taken] =
            planned(&[DType::F16], false, Testing { matrix_size: Some(size), widest_subgroup, ..tuned(true) });
        assert!(kernel_files().iter().all(|name| taken.contains(name) || !name.ends_with("/matrix_units")));
        sources.extend(all.into_iter().filter(|source| source.contains("coop_mat")));
    }
    assert_valid("units", sources.iter().map(|source| (&source[..], Testing::spirv_for_matrix_units(source).unwrap())));
}

/// naga takes an alias of an array for another type than the same array spelled out.
#[test]
fn the_validator_finds_what_naga_lets_through() {
    let source = "alias Pair = array<u32, 2>;
        var<workgroup> shared_word: u32;
        fn first(pair: Pair) -> u32 { return pair[0]; }
        @compute @workgroup_size(1) fn main() { shared_word = first(array<u32, 2>(shared_word, 1u)); }";
    let found = findings("invalid", [(source, with_lawful_layouts(&Kernel::parse(source)))].into_iter()).unwrap();
    assert!(found.is_some_and(|found| found.contains("OpFunctionCall")));
}

#[test]
fn a_sample_of_the_cases_passes_the_validation_layer() {
    under_the_layer(|| {
        let (mut sample, mut families) = (cases(Level::Sample), BTreeSet::new());
        sample.retain(|case| families.insert(case.name().split(' ').next().map(str::to_owned)));
        assert_passes(&gpu_with(tuned(true)), &sample);
    });
}
