//! Gets a model's files from Hugging Face, into the cache that its other clients use.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use hf_hub::progress::{DownloadEvent, ProgressEvent, ProgressHandler};
use hf_hub::{HFClientSync, HFError, HFRepositorySync, RepoTypeModel};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// A small file that every model has.
const CONFIG: &str = "config.json";
const BRANCH: &str = "main";

/// One commit of a model on the hub: the cache's, or else the latest.
pub struct Repository {
    hub: Hub,
    commit: String,
    /// The commit's folder in the cache.
    snapshot: PathBuf,
}

impl Repository {
    /// hf-hub follows `HF_ENDPOINT`, `HF_HOME` and `HF_TOKEN`, and leaves `HF_HUB_OFFLINE` to its caller.
    pub fn from_env(owner: &str, name: &str) -> Result<Self> {
        let is_set = |value: String| ["1", "on", "yes", "true"].contains(&value.to_lowercase().as_str());
        let client = HFClientSync::new().context("cannot set up a client for Hugging Face")?;
        Self::pin(Hub { model: client.model(owner, name), is_offline: env::var("HF_HUB_OFFLINE").is_ok_and(is_set) })
    }

    fn pin(hub: Hub) -> Result<Self> {
        let config = hub.file(BRANCH, CONFIG)?;
        let config = config.with_context(|| format!("{} has no {CONFIG}", hub.model.repo_path()))?;
        let snapshot = config.parent().unwrap_or(&config).to_owned();
        let commit = snapshot.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Self { hub, commit, snapshot })
    }

    /// The file's place on disk, after a download where one is needed. `None` if the commit has no such file.
    pub fn file(&self, name: &str) -> Result<Option<PathBuf>> {
        let path = self.hub.file(&self.commit, name)?;
        match &path {
            // A mirror may answer with its latest commit, whichever was asked for.
            Some(path) => self.check_commit(path.starts_with(&self.snapshot), name)?,
            None => self.confirm_absence(name)?,
        }
        Ok(path)
    }

    /// The hub leaves a mark in the cache for a file that a commit lacks. Without one, it may be the commit that is missing.
    fn confirm_absence(&self, name: &str) -> Result<()> {
        let marks = self.snapshot.ancestors().nth(2).unwrap_or(Path::new("")).join(".no_exist");
        let mark = marks.join(&self.commit).join(name);
        if !mark.exists() {
            let config = self.hub.download(&self.commit, CONFIG, true)?;
            self.check_commit(config.is_some_and(|path| path.starts_with(&self.snapshot)), name)?;
            // The mark only spares later runs the network, so a cache that refuses it is no failure.
            let _ = fs::create_dir_all(mark.parent().unwrap_or(&marks)).and_then(|()| fs::write(&mark, ""));
        }
        Ok(())
    }

    fn check_commit(&self, is_served: bool, name: &str) -> Result<()> {
        if !is_served {
            // This moves the cache on to the latest commit.
            self.hub.download(BRANCH, CONFIG, true)?;
        }
        let commit = &self.commit;
        ensure!(
            is_served,
            "cannot download {name}: the hub no longer has commit {commit}; run again to get the latest"
        );
        Ok(())
    }
}

struct Hub {
    model: HFRepositorySync<RepoTypeModel>,
    is_offline: bool,
}

impl Hub {
    /// Left to itself, hf-hub asks the hub for a newer file at every run.
    fn file(&self, revision: &str, name: &str) -> Result<Option<PathBuf>> {
        match self.model.download_file().revision(revision).filename(name).local_files_only(true).send() {
            Ok(path) => Ok(Some(path)),
            Err(HFError::EntryNotFound { .. }) => Ok(None),
            Err(HFError::LocalEntryNotFound { .. }) => self.download(revision, name, false),
            Err(error) => Err(error).context(format!("cannot read {name} from the cache")),
        }
    }

    fn download(&self, revision: &str, name: &str, ignores_cache: bool) -> Result<Option<PathBuf>> {
        ensure!(!self.is_offline, "{name} of {revision} is not in the cache, and HF_HUB_OFFLINE forbids a download");
        let request = self.model.download_file().revision(revision).filename(name).force_download(ignores_cache);
        match request.progress(Bar::new(name)?).send() {
            Ok(path) => Ok(Some(path)),
            Err(HFError::EntryNotFound { .. }) => Ok(None),
            Err(error) => Err(error).context(format!("cannot download {name} (--model also takes a folder)")),
        }
    }
}

struct Bar(ProgressBar);

impl Bar {
    fn new(name: &str) -> Result<Self> {
        let style = ProgressStyle::with_template("{bar:30} {bytes} of {total_bytes}  {msg}")?;
        let bar = ProgressBar::no_length().with_style(style).with_message(name.to_owned());
        Ok(Self(bar.with_finish(ProgressFinish::AndClear)))
    }
}

impl ProgressHandler for Bar {
    fn on_progress(&self, event: &ProgressEvent) {
        let ProgressEvent::Download(event) = event else { return };
        match event {
            DownloadEvent::Start { total_bytes, .. } => self.0.set_length(*total_bytes),
            DownloadEvent::Progress { files } => {
                files.iter().for_each(|file| self.0.set_position(file.bytes_completed))
            }
            DownloadEvent::AggregateProgress { bytes_completed, .. } => self.0.set_position(*bytes_completed),
            DownloadEvent::Complete => self.0.finish_and_clear(),
        }
    }
}

#[cfg(test)]
mod tests;
