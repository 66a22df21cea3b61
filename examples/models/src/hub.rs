//! Gets a model's files from Hugging Face, into the cache that its other clients use.

use std::env;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use hf_hub::progress::{DownloadEvent, ProgressEvent, ProgressHandler};
use hf_hub::{HFClientSync, HFError, HFRepositorySync, RepoTypeModel};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// A model on the hub.
pub struct Repository {
    model: HFRepositorySync<RepoTypeModel>,
    is_offline: bool,
}

impl Repository {
    /// hf-hub follows `HF_ENDPOINT`, `HF_HOME` and `HF_TOKEN`, and leaves `HF_HUB_OFFLINE` to its caller.
    pub fn from_env(owner: &str, name: &str) -> Result<Self> {
        let is_set = |value: String| ["1", "on", "yes", "true"].contains(&value.to_lowercase().as_str());
        let client = HFClientSync::new().context("cannot set up a client for Hugging Face")?;
        Ok(Self { model: client.model(owner, name), is_offline: env::var("HF_HUB_OFFLINE").is_ok_and(is_set) })
    }

    /// The file's place on disk, after a download where one is needed. `None` if the hub has no such file.
    pub fn file(&self, name: &str) -> Result<Option<PathBuf>> {
        let request = || self.model.download_file().filename(name);
        // Left to itself, hf-hub asks the hub for a newer file at every run.
        let found = match request().local_files_only(true).send() {
            Err(HFError::LocalEntryNotFound { .. }) if !self.is_offline => request().progress(Bar::new(name)?).send(),
            cached => cached,
        };
        match found {
            Ok(path) => Ok(Some(path)),
            Err(HFError::EntryNotFound { .. }) => Ok(None),
            Err(HFError::LocalEntryNotFound { .. }) => {
                Err(anyhow!("{name} is not in the cache, and HF_HUB_OFFLINE forbids a download"))
            }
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
mod tests {
    use std::io::{BufRead, BufReader, Write};
    use std::net::TcpListener;
    use std::{fs, thread};

    use hf_hub::HFClient;

    use super::*;

    #[test]
    fn only_a_complete_download_is_kept_and_it_is_not_repeated() {
        let (server, cache) = (TcpListener::bind("127.0.0.1:0").unwrap(), tempfile::tempdir().unwrap());
        let client = HFClient::builder().endpoint(format!("http://{}/", server.local_addr().unwrap()));
        let client = client.token("made-up").cache_dir(cache.path()).build_sync().unwrap();
        let [online, offline] =
            [false, true].map(|is_offline| Repository { model: client.model("a", "b"), is_offline });
        let exchanges = [
            ("HEAD /a/b/resolve/main/absent ", "404 Not Found", ""),
            ("HEAD /a/b/resolve/main/x ", "200 OK", ""),
            ("GET /a/b/resolve/main/x ", "200 OK", "da"),
            ("HEAD /a/b/resolve/main/x ", "503 Service Unavailable", ""),
            ("HEAD /a/b/resolve/main/x ", "200 OK", ""),
            ("GET /a/b/resolve/main/x ", "200 OK", "data"),
        ];
        let hub = thread::spawn(move || {
            for (expected, status, body) in exchanges {
                let (mut client, _) = server.accept().unwrap();
                let lines = BufReader::new(&client).lines().map(Result::unwrap);
                let request: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
                assert!(request[0].starts_with(expected), "{request:?}");
                let about = format!("ETag: \"1\"\r\nX-Repo-Commit: {:040}\r\nContent-Length: 4", 7);
                write!(client, "HTTP/1.1 {status}\r\n{about}\r\nConnection: close\r\n\r\n{body}").unwrap();
            }
        });
        assert!(offline.file("x").unwrap_err().to_string().contains("HF_HUB_OFFLINE"));
        assert_eq!(online.file("absent").unwrap(), None);
        assert!(online.file("x").unwrap_err().to_string().contains("cannot download x"));
        let path = online.file("x").unwrap().unwrap();
        hub.join().unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"data");
        for repository in [online, offline] {
            assert_eq!((repository.file("x").unwrap(), repository.file("absent").unwrap()), (Some(path.clone()), None));
        }
    }
}
