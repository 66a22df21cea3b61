//! Ranks the lines of a text file against a query, with sentence embeddings from a real BERT model.
//!
//! ```sh
//! cargo run --release -p wgtensor-embed -- "a pet taking a nap"
//! cargo run --release -p wgtensor-embed -- "refund policy" --file notes.txt --dtype f16
//! ```
//!
//! The model itself is in embed/bert.rs.

#[path = "embed/bert.rs"]
mod bert;
#[path = "embed/lines.rs"]
mod lines;
#[path = "embed/model_files.rs"]
mod model_files;

use std::io::{self, Write};
use std::num::NonZero;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Result, anyhow, ensure};
use bert::Bert;
use clap::Parser;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use model_files::ModelFiles;
use wgtensor::{DType, Device, Tensor};
use wgtensor_models::Tokenizer;

const SENTENCES: [&str; 8] = [
    "The dog is asleep on the sofa.",
    "A kitten dozes in a patch of sunlight.",
    "The central bank raised its rates again.",
    "Shares fell sharply after the earnings report.",
    "Simmer the onions until they turn golden.",
    "This bread needs an hour in a hot oven.",
    "A graphics card runs thousands of threads in parallel.",
    "The night train to Vienna leaves from platform nine.",
];

/// Ranks lines of text against a query by their meaning. Dispatches and time per batch go to standard error.
#[derive(Parser)]
#[command(name = "embed")]
struct Options {
    /// What to look for
    #[arg(default_value = "a pet taking a nap")]
    query: String,
    /// A text file whose lines are ranked [default: built-in sentences]
    #[arg(short, long)]
    file: Option<PathBuf>,
    /// A BERT model with mean pooling: a folder, or a name on Hugging Face (its HF_* variables apply)
    #[arg(long, value_name = "DIR|NAME", default_value = "sentence-transformers/all-MiniLM-L6-v2")]
    model: String,
    /// The dtype of the weights and activations
    #[arg(long, default_value = "f32")]
    #[arg(value_parser = PossibleValuesParser::new(["f32", "f16", "bf16"]).try_map(|name| name.parse::<DType>()))]
    dtype: DType,
    /// Rank by the Hamming distance between sign bits, in place of the cosine
    #[arg(long)]
    binary: bool,
    /// How many of the best lines to print
    #[arg(long, default_value_t = 10)]
    top: usize,
    /// The most lines in one batch
    #[arg(long, default_value = "32")]
    batch: NonZero<usize>,
    /// Rank nothing, and print each line's text, token ids and embedding as a line of JSON
    #[arg(long, conflicts_with_all = ["query", "binary", "top"])]
    embeddings: bool,
}

fn main() -> ExitCode {
    match run(&Options::parse()) {
        // A reader such as `head` has seen enough.
        Err(error) if error.downcast_ref().map(io::Error::kind) == Some(io::ErrorKind::BrokenPipe) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
        Ok(()) => ExitCode::SUCCESS,
    }
}

fn run(options: &Options) -> Result<()> {
    ensure!(!options.query.trim().is_empty(), "the query is empty");
    let lines = match &options.file {
        Some(path) => lines::read(path)?,
        None => SENTENCES.map(String::from).into(),
    };
    let gpu = Device::new()?;
    eprintln!("{} in {} on {}", options.model, options.dtype, gpu.info());
    let files = ModelFiles::find(&options.model)?;
    let bert = Bert::new(&gpu, &files.config, &files.weights(&gpu)?, options.dtype)?;
    let ids = lines.iter().map(|line| token_ids(&files.tokenizer, line)).collect::<Result<Vec<_>>>()?;
    let mut out = io::stdout().lock();

    if options.embeddings {
        let embeddings = in_batches(&gpu, &ids, options.batch, |batch| Ok(bert.embed(batch)?))?.to_vec::<f32>()?;
        for ((text, ids), embedding) in lines.iter().zip(&ids).zip(embeddings.chunks(embeddings.len() / lines.len())) {
            writeln!(out, "{}", serde_json::json!({ "text": text, "ids": ids, "embedding": embedding }))?;
        }
        return Ok(());
    }

    let query = bert.embed(&[&token_ids(&files.tokenizer, options.query.trim())?])?;
    let query = if options.binary { sign_bits(&query)? } else { query.squeeze(0)?.eval()? };
    gpu.synchronize()?;
    let scores = in_batches(&gpu, &ids, options.batch, |batch| {
        let embeddings = bert.embed(batch)?;
        let scores = match options.binary {
            true => sign_bits(&embeddings)?.hamming_distance(&query, -1)?.cast(DType::F32)?,
            false => embeddings.matmul(&query)?,
        };
        Ok(scores)
    })?;
    let count = options.top.min(lines.len());
    let (best, places) = if options.binary { scores.bottom_k(count, 0)? } else { scores.top_k(count, 0)? };
    let decimals = if options.binary { 0 } else { 4 };
    for (score, place) in best.to_vec::<f32>()?.into_iter().zip(places.to_vec::<i64>()?) {
        writeln!(out, "{score:7.decimals$}  {}", lines[place as usize])?;
    }
    Ok(())
}

fn token_ids(tokenizer: &Tokenizer, text: &str) -> Result<Vec<u32>> {
    Ok(tokenizer.encode_fast(text, true).map_err(|error| anyhow!(error))?.get_ids().to_vec())
}

/// The row that `compute` gives for each line, in the lines' order. Lines of like length share a batch, which saves padding.
fn in_batches(
    gpu: &Device,
    ids: &[Vec<u32>],
    batch_size: NonZero<usize>,
    compute: impl Fn(&[&[u32]]) -> Result<Tensor>,
) -> Result<Tensor> {
    let mut order: Vec<_> = (0..ids.len()).collect();
    order.sort_by_key(|&line| ids[line].len());
    let (batches, mut results) = (order.chunks(batch_size.get()), Vec::new());
    let count = batches.len();
    for (number, lines) in (1..).zip(batches) {
        let batch: Vec<_> = lines.iter().map(|&line| &ids[line][..]).collect();
        let (before, start) = (gpu.stats(), Instant::now());
        results.push(compute(&batch)?.eval()?);
        gpu.synchronize()?;
        let (after, millis) = (gpu.stats(), start.elapsed().as_millis());
        eprintln!(
            "batch {number} of {count}: {} lines of up to {} tokens, {} dispatches, {} kernels compiled, {millis} ms",
            batch.len(),
            batch[batch.len() - 1].len(),
            after.dispatches - before.dispatches,
            after.pipelines - before.pipelines,
        );
    }
    let order: Vec<_> = order.iter().map(|&line| line as u64).collect();
    let places = Tensor::from_slice(gpu, &order, [order.len()])?.argsort(0, false)?;
    Ok(Tensor::concat(&results, 0)?.take(&places, 0)?)
}

/// Whether each component is positive, packed 32 to a word: a 32nd of the size of the f32 embeddings.
fn sign_bits(embeddings: &Tensor) -> wgtensor::Result<Tensor> {
    let [rows, _] = embeddings.dims()?;
    let bits = embeddings.reshape((rows, -1, 32))?.gt(0.0)?.cast(DType::U32)?;
    (bits << Tensor::arange(embeddings.device(), 0..32, DType::U32))?.sum(-1)?.cast(DType::U32)?.eval()
}
