//! Finds and reads a model's files, in a folder or on Hugging Face.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use tokenizers::{Tokenizer, TruncationParams};
use wgtensor::{Device, Tensor, safetensors};

use crate::bert::Config;
use crate::hub::Repository;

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
    pub fn find(model: &str) -> Result<Self> {
        let source = Source::of(model)?;
        let required = |name| source.file(name)?.with_context(|| format!("{model} has no {name}"));
        let config: Config = read_json(&required("config.json")?)?;
        let sentence_config = source.file("sentence_bert_config.json")?.map(|path| read_json(&path)).transpose()?;
        let max_tokens = sentence_config.map_or(usize::MAX, |config: SentenceConfig| config.max_seq_length);
        let tokenizer = read_tokenizer(&required("tokenizer.json")?, max_tokens.min(config.max_position_embeddings))?;
        Ok(Self { config, tokenizer, weights: required("model.safetensors")? })
    }

    pub fn weights(&self, gpu: &Device) -> Result<BTreeMap<String, Tensor>> {
        Ok(safetensors::load(gpu, &self.weights)?)
    }
}

enum Source {
    Folder(PathBuf),
    Hub(Repository),
}

impl Source {
    fn of(model: &str) -> Result<Self> {
        if Path::new(model).is_dir() {
            return Ok(Self::Folder(model.into()));
        }
        let parts = model.split_once('/').filter(|(_, name)| !model.starts_with(['.', '/']) && !name.contains('/'));
        let (owner, name) =
            parts.with_context(|| format!("{model} is neither a folder nor a name of the form OWNER/MODEL"))?;
        Ok(Self::Hub(Repository::from_env(owner, name)?))
    }

    /// `None` if the model has no such file.
    fn file(&self, name: &str) -> Result<Option<PathBuf>> {
        match self {
            Self::Folder(folder) => Ok(Some(folder.join(name)).filter(|path| path.exists())),
            Self::Hub(repository) => repository.file(name),
        }
    }
}

fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let context = || path.display().to_string();
    serde_json::from_slice(&fs::read(path).with_context(context)?).with_context(context)
}

/// As in sentence-transformers, a line keeps its first tokens, and the special ones count towards `max_tokens`. The
/// file's own length and padding are overridden there too.
fn read_tokenizer(path: &Path, max_tokens: usize) -> Result<Tokenizer> {
    ensure!(max_tokens > 2, "a limit of {max_tokens} tokens leaves no room for text");
    let failure = |error| anyhow!("{}: {error}", path.display());
    let mut tokenizer = Tokenizer::from_file(path).map_err(failure)?;
    let truncation = TruncationParams { max_length: max_tokens, ..TruncationParams::default() };
    tokenizer.with_padding(None).with_truncation(Some(truncation)).map_err(failure)?;
    Ok(tokenizer)
}
