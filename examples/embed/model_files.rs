//! The files of a sentence-transformers model.

use std::path::PathBuf;

use anyhow::{Result, anyhow, ensure};
use serde::Deserialize;
use serde_json::{Map, Value};
use wgtensor::{Device, NamedTensors, safetensors};
use wgtensor_models::tokenizers::TruncationParams;
use wgtensor_models::{Model, Tokenizer, read_json};

use crate::bert::Config;

pub struct ModelFiles {
    pub config: Config,
    pub tokenizer: Tokenizer,
    weights: PathBuf,
}

/// What sentence-transformers adds to a model.
#[derive(Deserialize)]
struct SentenceConfig {
    max_seq_length: usize,
}

/// Any other pooling would give other vectors than the model's own.
fn check_pooling(model: &Model) -> Result<()> {
    let Some(path) = model.optional("1_Pooling/config.json")? else { return Ok(()) };
    for (key, value) in read_json::<Map<String, Value>>(&path)? {
        let is_other = match key.strip_prefix("pooling_mode") {
            Some("") => value != "mean",
            Some(mode) => value == true && !mode.starts_with("_mean"),
            None => false,
        };
        ensure!(!is_other, "the model has \"{key}\": {value}, but only mean pooling is computed here");
    }
    Ok(())
}

impl ModelFiles {
    pub fn find(name: &str) -> Result<Self> {
        let model = Model::named(name)?;
        let config: Config = read_json(&model.required("config.json")?)?;
        check_pooling(&model)?;
        let sentence_config = model.optional("sentence_bert_config.json")?.map(|path| read_json(&path)).transpose()?;
        let max_length = sentence_config.map_or(usize::MAX, |config: SentenceConfig| config.max_seq_length);
        let max_length = max_length.min(config.max_position_embeddings);
        ensure!(max_length > 2, "a limit of {max_length} tokens leaves no room for text");

        // As in sentence-transformers, a line keeps its first tokens, and the special ones count towards the limit.
        let (mut tokenizer, truncation) = (model.tokenizer()?, TruncationParams { max_length, ..Default::default() });
        tokenizer.with_truncation(Some(truncation)).map_err(|error| anyhow!(error))?;
        Ok(Self { config, tokenizer, weights: model.required("model.safetensors")? })
    }

    pub fn weights(&self, gpu: &Device) -> Result<NamedTensors> {
        Ok(safetensors::load(gpu, &self.weights)?)
    }
}
