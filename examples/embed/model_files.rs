//! The files of a sentence-transformers model.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Result, anyhow, ensure};
use serde::Deserialize;
use wgtensor::{Device, Tensor, safetensors};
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

impl ModelFiles {
    pub fn find(name: &str) -> Result<Self> {
        let model = Model::named(name)?;
        let config: Config = read_json(&model.required("config.json")?)?;
        let sentence_config = model.optional("sentence_bert_config.json")?.map(|path| read_json(&path)).transpose()?;
        let max_length = sentence_config.map_or(usize::MAX, |config: SentenceConfig| config.max_seq_length);
        let max_length = max_length.min(config.max_position_embeddings);
        ensure!(max_length > 2, "a limit of {max_length} tokens leaves no room for text");

        // As in sentence-transformers, a line keeps its first tokens, and the special ones count towards the limit.
        let (mut tokenizer, truncation) = (model.tokenizer()?, TruncationParams { max_length, ..Default::default() });
        tokenizer.with_truncation(Some(truncation)).map_err(|error| anyhow!(error))?;
        Ok(Self { config, tokenizer, weights: model.required("model.safetensors")? })
    }

    pub fn weights(&self, gpu: &Device) -> Result<BTreeMap<String, Tensor>> {
        Ok(safetensors::load(gpu, &self.weights)?)
    }
}
