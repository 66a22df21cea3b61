//! The text to learn, however an editor saved it, as numbers.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::model::CONTEXT;

/// The text at `path`, or else the project's docs.
pub fn read(path: Option<&Path>) -> Result<String> {
    let Some(path) = path else {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs");
        let entries = fs::read_dir(folder).context("the project's docs are not here, so name a text")?;
        let paths = entries.map(|entry| Ok(entry?.path())).collect::<Result<BTreeSet<_>>>()?;
        return paths
            .iter()
            .filter(|path| path.extension() == Some("md".as_ref()))
            .map(|path| read(Some(path)))
            .collect();
    };
    fs::read(path).map_err(Into::into).and_then(|bytes| decode(&bytes)).with_context(|| path.display().to_string())
}

fn decode(bytes: &[u8]) -> Result<String> {
    // This drops a byte order mark, and follows one that says UTF-16.
    let (text, encoding, malformed) = encoding_rs::UTF_8.decode(bytes);
    ensure!(!malformed && !text.contains('\0'), "this is not {} text; save it as UTF-8", encoding.name());
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let len = text.chars().count();
    ensure!(len > CONTEXT, "it has {len} characters, and training takes more than {CONTEXT}");
    Ok(text)
}

pub fn alphabet(text: &str) -> Vec<char> {
    BTreeSet::from_iter(text.chars()).into_iter().collect()
}

/// Each character's place in `alphabet`, which is sorted.
pub fn tokens(text: &str, alphabet: &[char]) -> Result<Vec<u32>> {
    let token = |letter: char| {
        let place = alphabet.binary_search(&letter).ok().and_then(|place| place.try_into().ok());
        place.with_context(|| format!("this model has never seen the text's {letter:?}; name another checkpoint"))
    };
    text.chars().map(token).collect()
}
