//! Finds and reads the files of a model, in a folder or on Hugging Face.

mod hub;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use hub::Repository;
use serde::de::DeserializeOwned;
pub use tokenizers::{self, Tokenizer};

/// Where a model's files are.
pub struct Model {
    name: String,
    /// With `None`, the name is that of a folder.
    repository: Option<Repository>,
}

impl Model {
    /// The model in a folder, or else of this name on Hugging Face.
    pub fn named(name: &str) -> Result<Self> {
        if Path::new(name).is_dir() {
            return Ok(Self { name: name.to_owned(), repository: None });
        }
        let parts = name.split_once('/').filter(|(_, model)| !name.starts_with(['.', '/']) && !model.contains('/'));
        let (owner, model) =
            parts.with_context(|| format!("{name} is neither a folder nor a name of the form OWNER/MODEL"))?;
        Ok(Self { name: name.to_owned(), repository: Some(Repository::from_env(owner, model)?) })
    }

    /// A file's place on disk, or `None` if the model has no such file.
    pub fn optional(&self, file: &str) -> Result<Option<PathBuf>> {
        match &self.repository {
            Some(repository) => repository.file(file),
            None => Ok(Some(Path::new(&self.name).join(file)).filter(|path| path.exists())),
        }
    }

    /// A file's place on disk.
    pub fn required(&self, file: &str) -> Result<PathBuf> {
        self.optional(file)?.with_context(|| format!("{} has no {file}", self.name))
    }

    /// Its tokenizer, without the padding and the truncation that the file may ask for.
    pub fn tokenizer(&self) -> Result<Tokenizer> {
        let path = self.required("tokenizer.json")?;
        let failure = |error| anyhow!("{}: {error}", path.display());
        let mut tokenizer = Tokenizer::from_file(&path).map_err(failure)?;
        tokenizer.with_padding(None).with_truncation(None).map_err(failure)?;
        Ok(tokenizer)
    }
}

/// The contents of a JSON file.
pub fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let context = || path.display().to_string();
    let text = fs::read_to_string(path).with_context(context)?;
    // Some editors on Windows start a file with a byte order mark.
    serde_json::from_str(text.trim_start_matches('\u{feff}')).with_context(context)
}
