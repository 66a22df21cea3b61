//! Answers a prompt with a language model of the Llama family.
//!
//! ```sh
//! cargo run --release -p wgtensor-generate -- "Why is the sky blue?"
//! cargo run --release -p wgtensor-generate -- "Once upon a time" --raw --weights q8_0 --temperature 0
//! ```
//!
//! The model itself is in generate/llama.rs.

#[path = "generate/checkpoint.rs"]
mod checkpoint;
#[path = "generate/config.rs"]
mod config;
#[path = "generate/llama.rs"]
mod llama;
#[path = "generate/prompt.rs"]
mod prompt;
#[cfg(test)]
#[path = "generate/tests.rs"]
mod tests;

use std::io::{self, Write};
use std::num::NonZero;
use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Result, anyhow, ensure};
use checkpoint::{Checkpoint, Precision};
use clap::Parser;
use config::Config;
use llama::Llama;
use wgtensor::Rng;
use wgtensor::prelude::*;
use wgtensor_models::Model;

/// Answers a prompt with a language model. The speed goes to standard error.
#[derive(Parser)]
#[command(name = "generate")]
struct Options {
    /// What to ask
    #[arg(default_value = "Why is the sky blue?")]
    prompt: String,
    /// A model of the Llama family: a folder, or a name on Hugging Face (its HF_* variables apply)
    #[arg(long, value_name = "DIR|NAME", default_value = "HuggingFaceTB/SmolLM2-135M-Instruct")]
    model: String,
    /// How the weights are held. Activations are f32
    #[arg(long, default_value = "bf16")]
    weights: Precision,
    /// The most tokens to write
    #[arg(long, default_value = "128")]
    tokens: NonZero<usize>,
    /// Higher is more varied, and 0 always takes the likeliest token
    #[arg(long, default_value_t = 0.5)]
    temperature: f64,
    /// Draw from so many of the likeliest tokens
    #[arg(long, default_value = "50")]
    top_k: NonZero<usize>,
    /// Picks the draws
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Continue the prompt as it is, and not as a turn of a chat
    #[arg(long)]
    raw: bool,
}

fn main() -> ExitCode {
    match run(&Options::parse(), &mut io::stdout().lock()) {
        // A reader such as `head` has seen enough.
        Err(error) if error.downcast_ref().map(io::Error::kind) == Some(io::ErrorKind::BrokenPipe) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
        Ok(()) => ExitCode::SUCCESS,
    }
}

fn run(options: &Options, out: &mut impl Write) -> Result<()> {
    let temperature = options.temperature;
    ensure!((0.0..f64::INFINITY).contains(&temperature), "the temperature has to be 0 or more, not {temperature}");
    let model = Model::named(&options.model)?;
    let (config, tokenizer) = (Config::of(&model)?, model.tokenizer()?);
    let prompt = prompt::token_ids(&model, &tokenizer, &options.prompt, options.raw)?;
    let (given, limit) = (prompt.len(), config.max_position_embeddings);
    ensure!(given < limit, "the prompt has {given} tokens, which leaves none of the model's {limit} for an answer");
    let most = options.tokens.get().min(limit - given);

    let gpu = Device::new()?;
    eprintln!("{} in {} on {}", options.model, options.weights, gpu.info());
    let mut llama = Llama::new(&config, &mut Checkpoint::open(&gpu, &model, options.weights)?, given + most)?;
    let (mut rng, mut text) = (Rng::new(&gpu, options.seed), tokenizer.decode_stream(true));
    let mut tokens = Tensor::from_slice(&gpu, &prompt, [given])?;
    gpu.synchronize()?;

    let mut moments = vec![(Instant::now(), gpu.stats())];
    for _ in 0..most {
        tokens = draw(&llama.logits_after(&tokens)?, options, &mut rng)?;
        let token = tokens.to_scalar::<i64>()?.try_into()?;
        moments.push((Instant::now(), gpu.stats()));
        if config.ends_at(token) {
            break;
        }
        write!(out, "{}", text.step(token).map_err(|error| anyhow!(error))?.unwrap_or_default())?;
        out.flush()?;
    }
    writeln!(out)?;

    eprintln!("{given} tokens of the prompt in {:.2} s", (moments[1].0 - moments[0].0).as_secs_f64());
    // The first token after the prompt's compiles the kernels for decoding.
    if let [_, _, (start, before), .., (end, after)] = &moments[..] {
        let count = (moments.len() - 3) as f64;
        eprintln!(
            "{:.1} tokens a second, each of {:.0} dispatches and {:.0} MB; {} kernels compiled on the way",
            count / (*end - *start).as_secs_f64(),
            (after.dispatches - before.dispatches) as f64 / count,
            (after.bytes_moved - before.bytes_moved) as f64 / count / 1e6,
            after.pipelines - before.pipelines,
        );
    }
    Ok(())
}

/// One token, chosen on the GPU.
fn draw(logits: &Tensor, options: &Options, rng: &mut Rng) -> wgtensor::Result<Tensor> {
    if options.temperature == 0.0 {
        return logits.argmax(keepdims(0));
    }
    let (best, tokens) = logits.top_k(options.top_k.get().min(logits.len()), 0)?;
    // From the first, so that no temperature makes it overflow.
    let odds = math!((best - best.slice(s![0])) / options.temperature.max(1e-30))?;
    tokens.take(&rng.categorical(&odds, 0).unsqueeze(0)?, 0)
}
