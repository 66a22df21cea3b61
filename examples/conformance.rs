//! Checks this machine's GPU against a CPU reference, and prints a Markdown report to paste into a bug report.
//!
//! `cargo run --release --example conformance -- --help`

use std::error::Error;
use std::io::{Write, stdout};
use std::process::ExitCode;

use clap::Parser;
use indicatif::{ProgressBar, ProgressStyle};
use wgtensor::Device;
use wgtensor_conformance::{Level, cases, run_on_all_cores};

/// Checks every op and dtype on this machine's GPU against a CPU reference.
///
/// Prints a Markdown report. The exit status is 1 if a case fails, and 2 if none could run.
/// WGPU_BACKEND and WGPU_ADAPTER_NAME choose the adapter.
#[derive(Parser)]
struct Options {
    /// Run only the cases that have every word of one of these in their name, such as `matmul` or "op f64 sin"
    filters: Vec<String>,
    /// How much to check: sample, broad or full
    #[arg(long, default_value = "full")]
    level: Level,
    /// Use no optional feature, so that f64 and the like are emulated
    #[arg(long)]
    baseline: bool,
    /// Picks the random operands
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Print the names of the cases, and run none
    #[arg(long)]
    list: bool,
}

fn main() -> ExitCode {
    run(&Options::parse()).unwrap_or_else(|error| {
        eprintln!("error: {error}");
        ExitCode::from(2)
    })
}

fn run(options: &Options) -> Result<ExitCode, Box<dyn Error>> {
    let mut cases = cases(options.level);
    cases.retain(|case| options.filters.is_empty() || options.filters.iter().any(|filter| case.matches(filter)));
    if cases.is_empty() {
        return Err(format!("no case matches {:?}; --list prints their names", options.filters).into());
    }
    if options.list {
        cases.iter().try_for_each(|case| writeln!(stdout(), "{}", case.name()))?;
        return Ok(ExitCode::SUCCESS);
    }

    let gpu = if options.baseline { Device::builder().baseline(true).build()? } else { Device::new()? };
    eprintln!("Running {} cases on {}", cases.len(), gpu.info());
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len} {elapsed} {wide_msg}")?;
    let progress = ProgressBar::new(cases.len() as u64).with_style(style);
    let mut report = run_on_all_cores(&gpu, &cases, options.seed, |outcome| {
        if !outcome.failures.is_empty() {
            progress.suspend(|| eprintln!("FAILED {}", outcome.name));
        }
        progress.set_message(outcome.name.clone());
        progress.inc(1);
    });
    progress.finish_and_clear();
    report.set_selection(options.level, &options.filters);
    write!(stdout(), "{report}")?;
    Ok(if report.failures().is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
