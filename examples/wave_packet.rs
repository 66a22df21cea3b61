//! Solves Schrödinger's equation by the split-step Fourier method, with the same code in c64 and in c128.
//!
//! `cargo run --release --example wave_packet -- --help`

#[path = "common/png_file.rs"]
mod png_file;

use std::error::Error;
use std::f64::consts::TAU;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use clap::{Parser, value_parser};
use indicatif::{ProgressBar, ProgressStyle};
use png_file::PngFile;
use wgtensor::num_complex::Complex64;
use wgtensor::prelude::*;

/// The side of the periodic box, in units where the mass and the reduced Planck constant are 1.
const WIDTH: f64 = 64.0;
const WAVE_NUMBER: f64 = 5.0;
/// In this time the packet crosses the wall, and stays clear of the box's edge.
const DURATION: f64 = 6.0;

/// Sends a wave packet through two slits, draws it to a PNG, and prints how far its total probability has drifted from 1.
///
/// Each step is unitary, so only rounding changes that probability.
#[derive(Parser)]
struct Options {
    /// The PNG file to write
    #[arg(short, long, default_value = "wave_packet.png")]
    output: PathBuf,
    /// The points along each side of the grid. Any number works, and a power of two is fastest
    #[arg(long, default_value_t = 256, value_parser = value_parser!(u16).range(128..=2048))]
    size: u16,
    /// The steps into which the time is cut
    #[arg(long, default_value_t = 300, value_parser = value_parser!(u32).range(1..))]
    steps: u32,
}

fn main() -> ExitCode {
    if let Err(error) = run(&Options::parse()) {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

fn run(&Options { ref output, size, steps }: &Options) -> Result<(), Box<dyn Error>> {
    let file = PngFile::new(output)?;
    let gpu = Device::new()?;
    eprintln!("Running on {}", gpu.info());
    let problem = Problem::new(&gpu, size.into())?;

    let style = ProgressStyle::with_template("{msg:4} {bar:30} {pos}/{len} {elapsed}")?;
    let solve = |dtype: DType| -> wgtensor::Result<Tensor> {
        let progress = ProgressBar::new(steps.into()).with_style(style.clone()).with_message(dtype.to_string());
        let started = Instant::now();
        let wave = problem.evolve(dtype, steps, &progress)?;
        let drift = probability(&wave).to_scalar::<f64>()? - 1.0;
        progress.finish_and_clear();
        println!("{dtype:4}  the probability drifts by {drift:+.1e} in {steps} steps ({:.1?})", started.elapsed());
        Ok(wave)
    };
    let _ = solve(DType::C64)?;
    let picture = colours(&solve(DType::C128)?, &problem.potential)?;

    file.write(&picture.to_bytes()?, picture.dims()?)?;
    println!("Wrote {}: the wave in c128, with its phase as the hue", output.display());
    Ok(())
}

/// All in double precision.
struct Problem {
    start: Tensor,
    potential: Tensor,
    /// The energy of each entry of the wave's transform.
    kinetic: Tensor,
}

impl Problem {
    fn new(gpu: &Device, size: usize) -> wgtensor::Result<Self> {
        let spacing = WIDTH / size as f64;
        let x = math!(Tensor::arange(gpu, 0..size, DType::F64) * spacing + (spacing - WIDTH) / 2)?;
        let y = x.unsqueeze(1)?;
        let bell = |distance: wgtensor::Result<Tensor>, width: f64| math!((-(distance / width).square()).exp());

        let envelope = math!(bell(&x + 12.0, 5.0) * bell(Ok(y.clone()), 7.0))?;
        let packet = math!(envelope * (x * Complex64::new(0.0, WAVE_NUMBER)).exp()).eval()?;
        let slits = bell(math!((y.abs() - 2.5).square()), 1.0)?;
        let wall = math!(bell(Ok(x), 0.6) * (1 - slits))?;
        let squares = math!(TAU * Tensor::fftfreq(gpu, size, spacing, DType::F64)).square()?;
        Ok(Self {
            start: math!(packet / probability(&packet).sqrt())?,
            potential: math!(2 * WAVE_NUMBER * WAVE_NUMBER * wall)?,
            kinetic: math!((squares + squares.unsqueeze(1)) / 2)?,
        })
    }

    /// Each energy turns the phase where it is a plain factor: the potential in space, the kinetic one in frequency.
    fn evolve(&self, dtype: DType, steps: u32, progress: &ProgressBar) -> wgtensor::Result<Tensor> {
        let step = DURATION / f64::from(steps);
        let turn = |energy: &Tensor, time: f64| math!(energy * Complex64::new(0.0, -time)).exp().cast(dtype).eval();
        let (half_kick, flight) = (turn(&self.potential, step / 2.0)?, turn(&self.kinetic, step)?);
        let mut wave = self.start.cast(dtype).eval()?;
        for _ in 0..steps {
            wave = math!(((wave * half_kick).fft2(..) * flight).ifft2(..) * half_kick).eval()?;
            progress.inc(1);
        }
        Ok(wave)
    }
}

fn probability(wave: &Tensor) -> wgtensor::Result<Tensor> {
    wave.cast(DType::C128).norm_sqr().sum(..)
}

/// Red, green and blue along a new last axis, with the wall in grey.
fn colours(wave: &Tensor, potential: &Tensor) -> wgtensor::Result<Tensor> {
    let relative = |values: Tensor| math!(values / values.max(..)).cast(DType::F32).unsqueeze(-1);
    let wave = wave.cast(DType::C64)?;
    let thirds = math!(Tensor::arange(wave.device(), 0..3, DType::F32) * (TAU / 3))?;
    let hues = math!(0.65 + 0.35 * (wave.angle().unsqueeze(-1) - thirds).cos())?;
    math!(255 * (hues * relative(wave.abs()?).pow(0.7) + 0.6 * relative(potential.clone()))).cast(DType::U8)
}
