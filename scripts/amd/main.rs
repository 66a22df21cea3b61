//! Prints what AMD's compiler makes of the GPU kernels. `scripts/amd-stats` sets up its drivers and runs it.

mod compiler;
mod loops;
mod works;

use std::collections::HashSet;
use std::io::{Write, stdout};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::{Arc, Mutex};
use std::{fs, mem};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use wgtensor::{Conversions, Device, Narrowing, Testing, Widening};
use wgtensor_conformance::{Level, cases};

use crate::compiler::{Compiler, Usage};
use crate::works::{Target, works};

/// Compiles wgtensor's GPU kernels for RDNA2 with Mesa's RADV, which needs no GPU, and prints a Markdown table.
///
/// The counts are one thread's, for all its elements, with each loop counted once. The exit status is 1 if a kernel
/// spills or misses its target, and 2 on an error.
#[derive(Parser)]
#[command(name = "amd-stats", bin_name = "scripts/amd-stats")]
struct Options {
    /// Show only what has every word of one of these in its name, such as `softmax` or "f16 exp"
    filters: Vec<String>,
    /// Compile the kernels of the conformance cases instead, and show those that spill: sample, broad or full
    #[arg(long, value_name = "LEVEL", num_args = 0..=1, require_equals = true, default_missing_value = "full")]
    spills: Option<Level>,
    /// Plan as in baseline mode, with no optional feature
    #[arg(long)]
    baseline: bool,
    /// Write the WGSL and the machine code of each kernel that is shown to this folder
    #[arg(long, value_name = "FOLDER")]
    wgsl: Option<PathBuf>,
}

/// What an AMD GPU's check of its conversions should find, going by the machine code. RADV compiles `pack2x16float` to
/// `v_cvt_pkrtz_f16_f32`, which rounds toward zero, and a cast to `v_cvt_f16_f32`, which rounds to nearest.
const CONVERSIONS: Conversions = Conversions { widening: Widening::Unpack, narrowing: Narrowing::Cast };

const ASSUMED: &str = "Kernels are planned with the tuning for GPUs, within lavapipe's features and limits, and \
                       compiled without bounds checks. Outside baseline mode, the GPU is assumed to pass the check \
                       of `unpack2x16float` and of the cast to `f16`, and to fail that of `pack2x16float`.";

fn main() -> ExitCode {
    run(&Options::parse()).unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::from(2)
    })
}

fn run(options: &Options) -> Result<ExitCode> {
    let compiler = Compiler::open().context("opening AMD's compiler, which scripts/amd-stats sets up")?;
    let mut table = Table { options, has_begun: false, misses: 0 };
    let compiled = match options.spills {
        Some(level) => show_spills(level, &compiler, &mut table)?,
        None => show_works(&compiler, &mut table)?,
    };
    ensure!(compiled > 0, "no kernel matches {:?}", options.filters);
    writeln!(
        stdout(),
        "\nOf {compiled} kernels, {} spill or miss a target. {}. {ASSUMED}",
        table.misses,
        compiler.name
    )?;
    Ok(if table.misses == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Returns how many kernels it compiled.
fn show_works(compiler: &Compiler, table: &mut Table) -> Result<usize> {
    let mut compiled = 0;
    for work in works().iter().filter(|work| table.options.selects(&work.name)) {
        // A device of its own, as one that has seen a kernel does not write it again.
        let planner = Planner::open(table.options.baseline || work.is_in_software())?;
        let sources = planner.new_kernels(|gpu| work.queue(gpu)).context(work.name.clone())?;
        for (name, source) in numbered(&work.name, &sources) {
            table.add(&name, source, &compiler.compile(source).context(name.clone())?, work.target)?;
        }
        compiled += sources.len();
    }
    Ok(compiled)
}

/// Returns how many kernels it compiled.
fn show_spills(level: Level, compiler: &Compiler, table: &mut Table) -> Result<usize> {
    let (planner, mut seen) = (Planner::open(table.options.baseline)?, HashSet::new());
    for case in cases(level).iter().filter(|case| table.options.selects(case.name())) {
        let sources = planner.new_kernels(|gpu| case.queue_kernels(gpu)).context(case.name().to_owned())?;
        for (name, source) in numbered(case.name(), &sources).filter(|(_, source)| seen.insert(source.to_string())) {
            let usage = compiler.compile(source).context(name.clone())?;
            if usage.spills() {
                table.add(&name, source, &usage, None)?;
            }
        }
    }
    Ok(seen.len())
}

fn numbered<'a>(name: &'a str, sources: &'a [String]) -> impl Iterator<Item = (String, &'a str)> {
    (1..).zip(sources).map(move |(number, source)| match sources.len() {
        1 => (name.to_owned(), source.as_str()),
        count => (format!("{name}, {number} of {count}"), source.as_str()),
    })
}

impl Options {
    fn selects(&self, name: &str) -> bool {
        let has_word = |wanted: &str| name.split(' ').any(|word| word == wanted);
        self.filters.is_empty() || self.filters.iter().any(|filter| filter.split_whitespace().all(has_word))
    }
}

/// A device that writes kernels and runs none. wgpu cannot open a GPU that is not there, so lavapipe stands in.
struct Planner {
    gpu: Device,
    sources: Arc<Mutex<Vec<String>>>,
}

impl Planner {
    fn open(baseline: bool) -> Result<Self> {
        let sources = Arc::new(Mutex::new(Vec::new()));
        let written = Arc::clone(&sources);
        let rewrite = Arc::new(move |source: &str| {
            written.lock().expect("nothing panics with the lock held").push(source.to_owned());
            source.to_owned()
        });
        let conversions = (!baseline).then_some(CONVERSIONS);
        let testing = Testing {
            rewrite: Some(rewrite),
            gpu_tuning: Some(true),
            dry_run: true,
            conversions,
            ..Testing::default()
        };
        let gpu = Device::builder().adapter_name("llvmpipe").baseline(baseline).testing(testing).build()?;
        Ok(Self { gpu, sources })
    }

    /// The WGSL of the kernels that `queue` is the first to need.
    fn new_kernels(&self, queue: impl FnOnce(&Device) -> wgtensor::Result<()>) -> Result<Vec<String>> {
        queue(&self.gpu)?;
        Ok(mem::take(&mut self.sources.lock().expect("nothing panics with the lock held")))
    }
}

struct Table<'a> {
    options: &'a Options,
    has_begun: bool,
    misses: usize,
}

impl Table<'_> {
    fn add(&mut self, name: &str, source: &str, usage: &Usage, target: Option<Target>) -> Result<()> {
        let mut out = stdout();
        if !mem::replace(&mut self.has_begun, true) {
            let figures = "Registers | Spilled | Scratch bytes | Workgroup bytes | Subgroups per SIMD | Instructions";
            writeln!(out, "| Kernel | {figures} | Target |\n|---|--:|--:|--:|--:|--:|--:|---|")?;
        }
        let is_missed = target.is_some_and(|target| !target.is_met_by(usage));
        self.misses += usize::from(is_missed || usage.spills());
        let verdict = match target {
            _ if usage.spills() => "**missed**: no spill".to_owned(),
            Some(target) if is_missed => format!("**missed**: {}", target.describe(usage)),
            Some(target) => format!("met: {}", target.describe(usage)),
            None => String::new(),
        };
        let Usage { registers, spilled, scratch_bytes, workgroup_bytes, subgroups, instructions, assembly } = usage;
        let memory = format!("{registers} | {spilled} | {scratch_bytes} | {workgroup_bytes}");
        writeln!(out, "| {name} | {memory} | {subgroups} | {instructions} | {verdict} |")?;

        if let Some(folder) = &self.options.wgsl {
            let words = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
            let path = folder.join(words.collect::<Vec<_>>().join("_") + ".wgsl");
            let written = fs::create_dir_all(folder).and_then(|()| fs::write(&path, source));
            let written = written.and_then(|()| fs::write(path.with_extension("s"), assembly));
            written.with_context(|| format!("writing {}", path.display()))?;
        }
        Ok(())
    }
}
