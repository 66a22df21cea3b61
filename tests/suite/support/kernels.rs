//! The WGSL of the kernels, gathered without compiling them.

use std::collections::{BTreeSet, HashSet};
use std::sync::{Arc, LazyLock, Mutex};

use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{Function, Module};
use wgtensor::{Conversions, DType, Device, Narrowing, Result, Tensor, Testing, Widening};
use wgtensor_conformance::{Level, cases};

use super::common::level_or;
use crate::conformance::chosen;

pub struct Kernel {
    pub source: String,
    pub module: Module,
    pub info: ModuleInfo,
}

impl Kernel {
    /// Panics unless `source` is valid.
    pub fn parse(source: &str) -> Self {
        let module =
            naga::front::wgsl::parse_str(source).unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
        Self { source: source.to_owned(), info: validate(&module, source), module }
    }

    /// The entry points last.
    pub fn functions(&self) -> impl Iterator<Item = (&Function, &naga::valid::FunctionInfo)> {
        let called = self.module.functions.iter().map(|(handle, function)| (function, &self.info[handle]));
        let entries = self.module.entry_points.iter().enumerate();
        called.chain(entries.map(|(at, entry)| (&entry.function, self.info.get_entry_point(at))))
    }
}

pub fn validate(module: &Module, source: &str) -> ModuleInfo {
    let mut validator = Validator::new(ValidationFlags::all(), Capabilities::all());
    validator.validate(module).unwrap_or_else(|error| panic!("{error:?} in\n{source}"))
}

/// The kernels of the broad cases at WebGPU's defaults, which is what a browser compiles.
static OF_CASES: LazyLock<BTreeSet<String>> = LazyLock::new(|| {
    let cases = cases(level_or(Level::Broad).max(Level::Broad));
    gather(true, false, None, |gpu| cases.iter().try_for_each(|case| case.queue_kernels(gpu)))
});

/// Those, the broad cases of each strategy for GPUs, and each family in each dtype: with and without optional features, in both tunings, and with each conversion.
pub fn all() -> &'static [Kernel] {
    static ALL: LazyLock<Vec<Kernel>> = LazyLock::new(|| {
        let mut sources = OF_CASES.clone();
        let families = ["layout", "reduction", "rows", "matmul"];
        let tuned = chosen(Level::Broad, &families);
        sources.extend(gather(false, true, None, |gpu| tuned.iter().try_for_each(|case| case.queue_kernels(gpu))));
        for (baseline, gpu_tuning) in [(true, false), (true, true), (false, true)] {
            sources.extend(gather(baseline, gpu_tuning, None, |gpu| {
                DType::ALL.iter().try_for_each(|&d| each_family(gpu, d))
            }));
        }
        for (widening, narrowing) in [(Widening::Unpack, Narrowing::Pack), (Widening::UnpackAndSign, Narrowing::Cast)] {
            let narrow = |gpu: &Device| [DType::F16, DType::F8E4M3].iter().try_for_each(|&d| each_family(gpu, d));
            sources.extend(gather(true, true, Some(Conversions { widening, narrowing }), narrow));
        }
        sources.iter().map(|source| Kernel::parse(source)).collect()
    });
    &ALL
}

fn gather(
    baseline: bool,
    gpu_tuning: bool,
    conversions: Option<Conversions>,
    work: impl FnOnce(&Device) -> Result<()>,
) -> BTreeSet<String> {
    let sources = Arc::new(Mutex::new(BTreeSet::new()));
    let seen = Arc::clone(&sources);
    let record = move |source: &str| {
        seen.lock().unwrap().insert(source.to_owned());
        source.to_owned()
    };
    let testing = Testing {
        rewrite: Some(Arc::new(record)),
        gpu_tuning: Some(gpu_tuning),
        dry_run: true,
        conversions,
        ..Testing::default()
    };
    work(&Device::builder().baseline(baseline).testing(testing).build().unwrap()).unwrap();
    sources.lock().unwrap().clone()
}

fn each_family(gpu: &Device, dtype: DType) -> Result<()> {
    let x = Tensor::from_bytes(gpu, &vec![0; 256 * 256 * dtype.size_in_bytes()], [256, 256], dtype)?;
    let indices = Tensor::from_slice(gpu, &[0_i32, 1], [2])?;
    let mut results = vec![x.mul(x.transpose(0, 1)?)?, x.sum(1)?, x.cumsum(1)?, x.take(&indices, 0)?];
    results.extend([x.sort(1, false)?, x.index_add(&indices, 1, 0)?]);
    results.extend((dtype != DType::Bool).then(|| x.matmul(&x)).transpose()?);
    results.extend(dtype.is_float().then(|| x.softmax(1)).transpose()?);
    results.iter().try_for_each(|result| result.eval().map(drop))
}

#[test]
fn the_broad_cases_reach_every_function_of_the_library() {
    let lines = OF_CASES.iter().flat_map(|source| source.lines());
    let reached: HashSet<&str> = lines.filter_map(|line| line.strip_prefix("fn ")?.split('(').next()).collect();
    let mut unreached = Testing::library_functions();
    unreached.retain(|name| !reached.contains(name.as_str()));
    unreached.sort();
    assert!(unreached.is_empty(), "no case calls {unreached:?}");
}
