//! Simulates one planetary system in f32 and in f64, with the same code, and prints how far each drifts in energy.
//!
//! `cargo run --release --example nbody -- --help`

use std::error::Error;
use std::io::{Write, stdout};
use std::process::ExitCode;

use clap::{Parser, value_parser};
use wgtensor::Result;
use wgtensor::prelude::*;

/// In units where the star's mass, the innermost orbit's radius and the gravitational constant are 1.
const TIME_STEP: f64 = 0.01;
const MASS_OF_ALL_PLANETS: f64 = 1e-4;
/// Added to squared distances. It keeps close passes gentle, and a body's pull on itself at zero.
const SOFTENING: f64 = 1e-3;
const REPORTS: u32 = 10;

/// Simulates a star and its planets in f32 and in f64, and prints each run's relative drift in energy.
///
/// The true energy is constant, and the integrator's own error is far below f32's rounding, so the f32 column shows
/// what that rounding costs. The last column shows that the device's memory does not grow with the steps.
#[derive(Parser)]
struct Options {
    /// The number of bodies, the star included
    #[arg(long, default_value_t = 16, value_parser = value_parser!(u16).range(2..=2048))]
    bodies: u16,
    /// The number of time steps. The innermost planet goes round in 628
    #[arg(long, default_value_t = 2000, value_parser = value_parser!(u32).range(1..))]
    steps: u32,
}

fn main() -> ExitCode {
    if let Err(error) = run(&Options::parse()) {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

fn run(options: &Options) -> Result<(), Box<dyn Error>> {
    let gpu = Device::new()?;
    eprintln!("Running {} bodies on {}", options.bodies, gpu.info());
    let start = System::planetary(&gpu, options.bodies.into())?;
    let mut systems = [start.cast(DType::F32)?, start];
    let first_energies = [systems[0].energy()?, systems[1].energy()?];

    writeln!(stdout(), "{:>8} {:>12} {:>12} {:>15}", "step", "f32 drift", "f64 drift", "device memory")?;
    for step in 1..=options.steps {
        systems.iter_mut().try_for_each(System::step)?;
        if step % options.steps.div_ceil(REPORTS) == 0 || step == options.steps {
            let drift = |run: usize| systems[run].energy().map(|energy| (energy / first_energies[run] - 1.0).abs());
            let (single, double, kib) = (drift(0)?, drift(1)?, gpu.stats().bytes_allocated / 1024);
            writeln!(stdout(), "{step:>8} {single:>12.1e} {double:>12.1e} {kib:>11} KiB")?;
        }
    }
    Ok(())
}

/// Masses of shape `[n, 1]`, and positions and velocities of shape `[n, 3]`.
struct System {
    masses: Tensor,
    positions: Tensor,
    velocities: Tensor,
}

impl System {
    /// A star at rest, and planets spread over circular orbits with radii from 1 to 3, each tilted a little more.
    fn planetary(gpu: &Device, bodies: usize) -> Result<Self> {
        let planets = bodies - 1;
        let (mut masses, mut positions, mut velocities) = (vec![1.0], vec![0.0; 3], vec![0.0; 3]);
        for planet in 0..planets {
            let outwards = planet as f64 / planets as f64;
            let (radius, (sin, cos)) = (1.0 + 2.0 * outwards, (2.4 * planet as f64).sin_cos());
            let (rise, level) = (0.3 * outwards).sin_cos();
            masses.push(MASS_OF_ALL_PLANETS / planets as f64);
            positions.extend([cos, sin, 0.0].map(|part| part * radius));
            velocities.extend([-sin * level, cos * level, rise].map(|part| part / radius.sqrt()));
        }
        Ok(Self {
            masses: Tensor::from_slice(gpu, &masses, [bodies, 1])?,
            positions: Tensor::from_slice(gpu, &positions, [bodies, 3])?,
            velocities: Tensor::from_slice(gpu, &velocities, [bodies, 3])?,
        })
    }

    fn cast(&self, dtype: DType) -> Result<Self> {
        Ok(Self {
            masses: self.masses.cast(dtype).eval()?,
            positions: self.positions.cast(dtype).eval()?,
            velocities: self.velocities.cast(dtype).eval()?,
        })
    }

    /// Yoshida's fourth-order step: three leapfrog steps, the middle one backwards.
    fn step(&mut self) -> Result<()> {
        let outer = TIME_STEP / (2.0 - 2_f64.cbrt());
        for time in [outer, TIME_STEP - 2.0 * outer, outer] {
            self.positions = math!(self.positions + time / 2.0 * self.velocities).eval()?;
            self.velocities = math!(self.velocities + time * self.accelerations()).eval()?;
            self.positions = math!(self.positions + time / 2.0 * self.velocities)?;
        }
        Ok(())
    }

    /// From each body to each other: the vectors, `[n, n, 3]`, and their softened squared lengths, `[n, n, 1]`.
    fn separations(&self) -> Result<(Tensor, Tensor)> {
        let vectors = (&self.positions - self.positions.unsqueeze(1))?;
        let squares = math!(vectors.square().sum(keepdims(-1)) + SOFTENING)?;
        Ok((vectors, squares))
    }

    fn accelerations(&self) -> Result<Tensor> {
        let (vectors, squares) = self.separations()?;
        let pulls = math!(self.masses / (squares.sqrt() * squares)).eval()?;
        (vectors * pulls).sum(1)
    }

    /// Measured in f64 whatever the system's dtype, so that the measuring adds no error of its own.
    fn energy(&self) -> Result<f64> {
        let system = self.cast(DType::F64)?;
        let (masses, [bodies, _]) = (&system.masses, system.masses.dims()?);
        let same_body = Tensor::eye(masses.device(), bodies, DType::Bool).unsqueeze(-1)?;
        let pairs = same_body.select(0, math!(masses * masses.unsqueeze(1) / system.separations()?.1.sqrt()));
        // Each pair was counted twice.
        math!(((masses * system.velocities.square()).sum(..) - pairs.sum(..)) / 2).to_scalar()
    }
}
