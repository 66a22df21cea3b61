//! Draws a deep zoom into the Mandelbrot set twice, with the same code: in c64 on the left and c128 on the right.
//!
//! `cargo run --release --example mandelbrot -- --help`

#[path = "common/png_file.rs"]
mod png_file;

use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, value_parser};
use indicatif::{ProgressBar, ProgressStyle};
use png_file::PngFile;
use wgtensor::prelude::*;

/// A point has escaped once its squared magnitude is this large. A large bound makes the shading smooth.
const ESCAPED: f64 = 256.0;
const DIVIDER_PIXELS: usize = 4;

/// Draws a deep zoom into the Mandelbrot set to a PNG: in c64 on the left, and in c128 on the right.
///
/// At the default span, dozens of neighbouring pixels share one c64 value, so the left half falls into blocks.
#[derive(Parser)]
#[command(allow_negative_numbers = true)]
struct Options {
    /// The PNG file to write
    #[arg(short, long, default_value = "mandelbrot.png")]
    output: PathBuf,
    /// The width and height of each half, in pixels
    #[arg(long, default_value_t = 384, value_parser = value_parser!(u16).range(2..=4096))]
    size: u16,
    /// The real part of the centre
    #[arg(long, default_value_t = -0.775_683_77, value_parser = finite)]
    re: f64,
    /// The imaginary part of the centre
    #[arg(long, default_value_t = 0.136_467_37, value_parser = finite)]
    im: f64,
    /// The width of the view in the complex plane
    #[arg(long, default_value = "1.5e-6", value_parser = positive)]
    span: f64,
    /// A point that has not escaped after this many steps is drawn black
    #[arg(long, default_value_t = 500, value_parser = value_parser!(u32).range(1..))]
    iterations: u32,
}

fn finite(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|number: &f64| number.is_finite()).ok_or("expected a finite number")
}

fn positive(text: &str) -> Result<f64, &'static str> {
    finite(text).ok().filter(|&number| number > 0.0).ok_or("expected a number above 0")
}

fn main() -> ExitCode {
    if let Err(error) = run(&Options::parse()) {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

fn run(options: &Options) -> Result<(), Box<dyn Error>> {
    let Options { output, span, iterations, .. } = options;
    let file = PngFile::new(output)?;
    let gpu = Device::new()?;
    eprintln!("Running on {}", gpu.info());

    let size = options.size.into();
    let offsets = Tensor::linspace(&gpu, -span / 2.0, span / 2.0, size, DType::F64)?;
    let points = Tensor::complex(options.re + &offsets, options.im - offsets.unsqueeze(1)?)?;
    let style = ProgressStyle::with_template("{msg:4} {bar:30} {pos}/{len} {elapsed}")?;
    let half = |dtype: DType| {
        let progress = ProgressBar::new((*iterations).into()).with_style(style.clone()).with_message(dtype.to_string());
        let times = escape_times(&points.cast(dtype).eval()?, *iterations, &progress)?;
        progress.finish_and_clear();
        colours(&times)
    };
    let divider = Tensor::full(&gpu, [size, DIVIDER_PIXELS, 3], u8::MAX, DType::U8)?;
    let picture = Tensor::concat(&[half(DType::C64)?, divider, half(DType::C128)?], 1)?;

    file.write(&picture.to_bytes()?, picture.dims()?)?;
    println!("Wrote {}: c64 on the left, c128 on the right", output.display());
    Ok(())
}

/// How many steps of `z = z² + c` each point takes to escape, with a fraction for how far it overshot. NaN if it stays.
fn escape_times(c: &Tensor, iterations: u32, progress: &ProgressBar) -> wgtensor::Result<Tensor> {
    let mut z = c.clone();
    let mut steps = Tensor::zeros(c.device(), c.shape(), DType::U32)?;
    for _ in 0..iterations {
        let inside = z.norm_sqr().lt(ESCAPED).eval()?;
        z = inside.select(z.square() + c, &z).eval()?;
        steps = (steps + inside)?;
        progress.inc(1);
    }
    let reached = z.norm_sqr().cast(DType::F32)?;
    reached.ge(ESCAPED).select(steps - reached.log2().log2(), f32::NAN)
}

/// Red, green and blue along a new last axis: three waves, out of step, over the escape time.
fn colours(times: &Tensor) -> wgtensor::Result<Tensor> {
    let phases = Tensor::from_slice(times.device(), &[0.0_f32, 0.6, 1.2], [3])?;
    let waves = times.unsqueeze(-1).mul_add(0.06, phases).cos()?;
    waves.mul_add(127.5, 127.5).cast(DType::U8) // NaN becomes 0
}
