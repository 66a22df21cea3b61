//! Fits a small transformer to the characters of a text.
//!
//! `cargo run --release --features safetensors --example train -- --help`
//!
//! The model is in train/model.rs, and a step of AdamW in train/trainer.rs.

#[path = "train/corpus.rs"]
mod corpus;
#[path = "train/curve.rs"]
mod curve;
#[path = "train/model.rs"]
mod model;
#[cfg(test)]
#[path = "train/tests.rs"]
mod tests;
#[path = "train/trainer.rs"]
mod trainer;

use std::fs;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::{Parser, value_parser};
use indicatif::{ProgressBar, ProgressStyle};
use model::CONTEXT;
use trainer::Trainer;
use wgtensor::Rng;
use wgtensor::prelude::*;

const STEPS_BETWEEN_LINES: usize = 10;

/// Fits a small transformer to the characters of a text, draws the loss, and prints what the model then writes.
#[derive(Parser)]
#[command(name = "train")]
struct Options {
    /// The text to learn [default: this project's docs]
    text: Option<PathBuf>,
    /// Where the weights and the optimiser's state are saved. If it exists, training goes on from it
    #[arg(long, value_name = "FILE", default_value = "train.safetensors")]
    checkpoint: PathBuf,
    /// The SVG file that the loss is drawn to
    #[arg(long, value_name = "FILE", default_value = "train.svg")]
    curve: PathBuf,
    /// The steps to take in this run
    #[arg(long, default_value_t = 300)]
    steps: usize,
    /// The steps between saves
    #[arg(long, value_name = "STEPS", default_value = "100")]
    save_every: NonZeroUsize,
    /// The passages in each step
    #[arg(long, default_value_t = 16, value_parser = value_parser!(u16).range(1..=1024))]
    batch: u16,
    /// AdamW's step size
    #[arg(long, default_value_t = 0.005)]
    learning_rate: f64,
    /// The characters to write at the end
    #[arg(long, default_value_t = 300)]
    sample: usize,
    /// Picks the first weights, the passages and the sample
    #[arg(long, default_value_t = 0)]
    seed: u32,
}

fn main() -> ExitCode {
    let options = Options::parse();
    match Device::new().map_err(Into::into).and_then(|gpu| run(&gpu, &options)) {
        Ok(sample) => {
            println!("{sample}");
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(gpu: &Device, options: &Options) -> Result<String> {
    let Options { checkpoint, learning_rate, .. } = options;
    ensure!(
        learning_rate.is_finite() && *learning_rate > 0.0,
        "the learning rate has to be above 0, not {learning_rate}"
    );
    let place = |path: &PathBuf| path.canonicalize().unwrap_or_else(|_| path.clone());
    for other in options.text.iter().chain([checkpoint]) {
        ensure!(place(other) != place(&options.curve), "the curve would overwrite {}", other.display());
    }
    let (text, mut rng) = (corpus::read(options.text.as_deref())?, Rng::new(gpu, options.seed));
    let mut trainer = match checkpoint.exists() {
        true => {
            Trainer::load(gpu, checkpoint).with_context(|| format!("cannot go on from {}", checkpoint.display()))?
        }
        false => Trainer::new(corpus::alphabet(&text), &mut rng.spawn())?,
    };
    let tokens = corpus::tokens(&text, &trainer.alphabet).with_context(|| checkpoint.display().to_string())?;
    let tokens = Tensor::from_slice(gpu, &tokens, [tokens.len()])?;
    let passages = tokens.sliding_window(CONTEXT + 1, 0)?;
    let save = |trainer: &Trainer| {
        let curve = curve::svg(&trainer.losses);
        fs::write(&options.curve, curve).with_context(|| format!("cannot write {}", options.curve.display()))?;
        trainer.save(checkpoint)
    };
    // A path that cannot be written shows before any time is spent.
    save(&trainer)?;

    let first = trainer.losses.len();
    eprintln!("{} characters, from step {first}, on {}", tokens.len(), gpu.info());
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len}, {eta} left  {msg}")?;
    let progress = ProgressBar::new(options.steps as u64).with_style(style);
    for step in (first..).take(options.steps) {
        // By the step, so that a run that was resumed sees what an unbroken one does.
        let mut picker = Rng::new(gpu, (step as i128 + 1) << 32 | i128::from(options.seed));
        let starts = picker.integers(0, passages.shape()[0], [options.batch.into()], DType::U32)?;
        let loss = trainer.step(&passages.take(&starts, 0)?, *learning_rate)?;
        ensure!(loss.is_finite(), "the loss is {loss} in step {step}; try a learning rate below {learning_rate}");
        progress.set_message(format!("loss {loss:.3}"));
        progress.inc(1);
        if (step + 1) % options.save_every == 0 {
            save(&trainer)?;
        }
        // These lines stay on the screen, and are all that a log gets of the progress.
        if step == first || (step + 1) % STEPS_BETWEEN_LINES == 0 {
            // The bar is locked while it is suspended.
            let elapsed = progress.elapsed();
            progress.suspend(|| eprintln!("step {}: loss {loss:.3} after {elapsed:.0?}", step + 1));
        }
    }
    progress.finish_and_clear();
    save(&trainer)?;
    eprintln!("Wrote {} and {}", checkpoint.display(), options.curve.display());

    let written = trainer.model.sample(tokens.slice(s![..CONTEXT])?, options.sample, &mut rng)?;
    Ok(written.into_iter().map(|token| trainer.alphabet[token as usize]).collect())
}
