//! Converts the float tensors of a safetensors model to another dtype, or blends two models.
//!
//! ```sh
//! cargo run --release --features safetensors --example checkpoint -- model.safetensors --to bf16 -o small.safetensors
//! ```
//!
//! Tensors go through the device in pieces, so memory use does not depend on the size of the model or of a tensor.

#[cfg(test)]
#[path = "checkpoint/tests.rs"]
mod tests;

use std::fs::File;
use std::io::Read;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use wgtensor::prelude::*;
use wgtensor::safetensors::{Entry, Reader, Writer};

/// The elements in one piece: 32 MiB of f64, which every device can hold.
const PIECE_LEN: usize = 4 << 20;

/// Converts the float tensors of a safetensors model to another dtype, or blends two models.
///
/// The other tensors and the metadata are copied from IN. OUT is written only if everything succeeds, and may be IN.
#[derive(Debug, Parser)]
#[command(name = "checkpoint")]
struct Options {
    /// The model to read
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// The model to write
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// f64, f32, f16, bf16, f8e4m3, f8e4m3fnuz or f8e5m2 [default with --merge: each tensor's dtype in IN]
    #[arg(long, value_name = "DTYPE", value_parser = float_dtype, required_unless_present = "merge")]
    to: Option<DType>,
    /// A model of the same tensors to blend in: OUT = (1 - ALPHA) * IN + ALPHA * OTHER
    #[arg(long, value_name = "OTHER")]
    merge: Option<PathBuf>,
    /// The share of OTHER, from 0 to 1
    #[arg(long, default_value_t = 0.5, value_parser = share, requires = "merge", allow_negative_numbers = true)]
    alpha: f64,
}

fn float_dtype(name: &str) -> Result<DType, String> {
    name.parse().ok().filter(|dtype: &DType| dtype.is_float()).ok_or_else(|| {
        let floats: Vec<_> = DType::ALL.iter().filter(|dtype| dtype.is_float()).map(DType::to_string).collect();
        format!("the float dtypes are {}", floats.join(", "))
    })
}

fn share(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|share| (0.0..=1.0).contains(share)).ok_or("it has to be a number from 0 to 1")
}

#[derive(Debug, Default, PartialEq)]
struct Report {
    converted: usize,
    copied: usize,
}

fn main() -> ExitCode {
    let options = Options::parse();
    match Device::new().map_err(Into::into).and_then(|gpu| run(&gpu, &options, PIECE_LEN)) {
        Ok(Report { converted, copied }) => {
            println!("wrote {}: {converted} tensors converted, {copied} copied", options.output.display());
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(gpu: &Device, options: &Options, piece_len: usize) -> Result<Report> {
    let mut input = Reader::open(&options.input)?;
    let mut other = options.merge.as_ref().map(Reader::open).transpose()?;
    if let (Some(other), Some(path)) = (&other, &options.merge) {
        check_match(&input, other)
            .with_context(|| format!("cannot merge {} with {}", options.input.display(), path.display()))?;
    }
    let entries = input.entries().to_vec();
    let converted = entries.iter().map(|entry| match float_dtype_of(entry).and(options.to) {
        Some(dtype) => Entry::new(entry.name(), entry.shape(), dtype),
        None => Ok(entry.clone()),
    });
    let output = Writer::create(&options.output, converted.collect::<Result<Vec<_>, _>>()?, input.metadata())?;
    let progress = ProgressBar::new(entries.iter().map(Entry::size_in_bytes).sum())
        .with_style(ProgressStyle::with_template("{bar:30} {bytes} of {total_bytes}, {eta} left  {wide_msg}")?)
        .with_finish(ProgressFinish::AndClear);

    let mut job = Job { gpu, options, piece_len, output, progress, report: Report::default() };
    for entry in &entries {
        job.progress.set_message(entry.name().to_owned());
        match float_dtype_of(entry) {
            Some(dtype) => job.convert(entry, dtype, &mut input, other.as_mut()),
            None => job.copy(entry, &mut input),
        }
        .with_context(|| format!("tensor {:?}", entry.name()))?;
    }
    // Windows may refuse to replace a file that is open, and OUT may be one of these.
    drop((input, other));
    job.output.finish()?;
    Ok(job.report)
}

fn float_dtype_of(entry: &Entry) -> Option<DType> {
    entry.dtype().filter(|dtype| dtype.is_float())
}

fn check_match(first: &Reader<File>, second: &Reader<File>) -> Result<()> {
    for entry in second.entries() {
        ensure!(first.entry(entry.name()).is_some(), "only the second has a tensor {:?}", entry.name());
    }
    for a in first.entries() {
        let name = a.name();
        let b = second.entry(name).with_context(|| format!("only the first has a tensor {name:?}"))?;
        ensure!(a.shape() == b.shape(), "tensor {name:?} has shapes {:?} and {:?}", a.shape(), b.shape());
        let both_or_neither = float_dtype_of(a).is_some() == float_dtype_of(b).is_some();
        ensure!(both_or_neither, "tensor {name:?} is of a float dtype in only one of them");
    }
    Ok(())
}

struct Job<'a> {
    gpu: &'a Device,
    options: &'a Options,
    piece_len: usize,
    output: Writer,
    progress: ProgressBar,
    report: Report,
}

impl Job<'_> {
    fn copy(&mut self, entry: &Entry, input: &mut Reader<File>) -> Result<()> {
        let mut source = input.bytes(entry.name())?;
        for len in self.pieces(entry.size_in_bytes()) {
            self.output.write(entry.name(), &read_piece(&mut source, len)?)?;
            self.progress.inc(len as u64);
        }
        self.report.copied += 1;
        Ok(())
    }

    fn convert(
        &mut self,
        entry: &Entry,
        dtype: DType,
        input: &mut Reader<File>,
        other: Option<&mut Reader<File>>,
    ) -> Result<()> {
        let (name, target) = (entry.name(), self.options.to.unwrap_or(dtype));
        let other_dtype = other.as_ref().and_then(|other| other.entry(name)?.dtype());
        let mut source = input.bytes(name)?;
        let mut other_source = other.map(|other| other.bytes(name)).transpose()?.zip(other_dtype);
        for len in self.pieces(entry.size_in_bytes() / dtype.size_in_bytes() as u64) {
            let mut values = self.upload(&mut source, len, dtype)?;
            if let Some((source, dtype)) = &mut other_source {
                values = blend(&values, &self.upload(source, len, *dtype)?, self.options.alpha, target)?;
            }
            let result = values.cast(target).eval()?;
            let overflows = values.is_finite().logical_and(result.is_finite().logical_not()).any(..)?;
            ensure!(
                !overflows.to_scalar::<bool>()?,
                "it has values that are too large for {target}; choose a wider dtype"
            );
            self.output.write(name, &result.to_bytes()?)?;
            self.progress.inc((len * dtype.size_in_bytes()) as u64);
        }
        self.report.converted += 1;
        Ok(())
    }

    /// The lengths of the pieces that make up `total`.
    fn pieces(&self, total: u64) -> impl Iterator<Item = usize> + use<> {
        let piece_len = self.piece_len;
        (0..total).step_by(piece_len).map(move |start| (total - start).min(piece_len as u64) as usize)
    }

    fn upload(&self, source: impl Read, len: usize, dtype: DType) -> Result<Tensor> {
        Ok(Tensor::from_bytes(self.gpu, &read_piece(source, len * dtype.size_in_bytes())?, [len], dtype)?)
    }
}

fn read_piece(mut source: impl Read, len: usize) -> Result<Vec<u8>> {
    let mut bytes = vec![0; len];
    source.read_exact(&mut bytes).context("cannot read it")?;
    Ok(bytes)
}

/// `(1 - alpha) * a + alpha * b`, in a dtype wide enough that the cast to `target` is the only coarse rounding.
fn blend(a: &Tensor, b: &Tensor, alpha: f64, target: DType) -> wgtensor::Result<Tensor> {
    let wide = if [a.dtype(), b.dtype(), target].contains(&DType::F64) { DType::F64 } else { DType::F32 };
    let (a, b) = (a.cast(wide)?, b.cast(wide)?);
    // What both models share stays exactly as it is: frozen weights, and the infinities of a mask.
    a.eq(&b).select(&a, a.bilinear(&b, 1.0 - alpha, alpha))
}
