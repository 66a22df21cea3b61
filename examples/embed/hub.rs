//! Gets a model's files from Hugging Face, once.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs, io};

use anyhow::{Context, Result, anyhow};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use tempfile::NamedTempFile;

/// A model on the hub.
pub struct Repository {
    name: String,
    endpoint: String,
    home: PathBuf,
}

impl Repository {
    /// Follows `HF_ENDPOINT` and `HF_HOME`, with the defaults of Hugging Face's own client.
    pub fn from_env(name: &str) -> Result<Self> {
        let variable = |name| env::var(name).ok().filter(|value| !value.is_empty());
        let cache = variable("XDG_CACHE_HOME").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".cache")));
        let home = variable("HF_HOME").map(PathBuf::from).or_else(|| Some(cache?.join("huggingface")));
        Ok(Self {
            name: name.to_owned(),
            endpoint: variable("HF_ENDPOINT").unwrap_or_else(|| "https://huggingface.co".to_owned()),
            home: home.context("there is no home folder to download to; set HF_HOME")?,
        })
    }

    /// The file's place on disk, after a download where one is needed. `None` if the hub has no such file.
    pub fn file(&self, name: &str) -> Result<Option<PathBuf>> {
        let model = format!("models--{}", self.name.replace('/', "--"));
        let (theirs, ours) = (self.home.join("hub").join(&model), self.home.join("wgtensor").join(&model));
        // Hugging Face's own client may have it already. Its cache is only read here.
        let snapshot = fs::read_to_string(theirs.join("refs/main")).map(|commit| theirs.join("snapshots").join(commit));
        if let Some(path) = snapshot.iter().chain([&ours]).map(|folder| folder.join(name)).find(|path| path.exists()) {
            return Ok(Some(path));
        }
        let url = format!("{}/{}/resolve/main/{name}", self.endpoint.trim_end_matches('/'), self.name);
        download(&url, &ours, name).with_context(|| format!("cannot download {name} (--model also takes a folder)"))
    }
}

fn download(url: &str, folder: &Path, name: &str) -> Result<Option<PathBuf>> {
    // ureq knows no NO_PROXY, and a plain http endpoint is a local mirror.
    let agent =
        ureq::builder().try_proxy_from_env(url.starts_with("https:")).timeout_read(Duration::from_secs(300)).build();
    let response = match agent.get(url).call() {
        Err(ureq::Error::Status(404, _)) => return Ok(None),
        // Its text has the whole chain of causes, which would otherwise be printed twice.
        response => response.map_err(|error| anyhow!("{error}"))?,
    };
    let len = response.header("content-length").and_then(|len| len.parse().ok());
    let progress = len.map_or_else(ProgressBar::no_length, ProgressBar::new);
    let style = ProgressStyle::with_template("{bar:30} {bytes} of {total_bytes}  {msg}")?;
    let progress = progress.with_style(style).with_message(name.to_owned()).with_finish(ProgressFinish::AndClear);

    // The file gets its name last, so that a broken download is never taken for the model.
    fs::create_dir_all(folder).with_context(|| folder.display().to_string())?;
    let (mut partial, path) = (NamedTempFile::new_in(folder)?, folder.join(name));
    io::copy(&mut progress.wrap_read(response.into_reader()), &mut partial)?;
    partial.persist(&path)?;
    Ok(Some(path))
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader, Write};
    use std::net::TcpListener;
    use std::thread;

    use super::*;

    #[test]
    fn only_a_complete_download_is_kept_and_it_is_not_repeated() {
        let (server, home) = (TcpListener::bind("127.0.0.1:0").unwrap(), tempfile::tempdir().unwrap());
        let endpoint = format!("http://{}/", server.local_addr().unwrap());
        let repository = Repository { name: "owner/model".to_owned(), endpoint, home: home.path().to_owned() };
        let requests = thread::spawn(move || {
            [("404 Not Found", "gone"), ("200 OK", "da"), ("200 OK", "data")].map(|(status, body)| {
                let (mut client, _) = server.accept().unwrap();
                let lines = BufReader::new(&client).lines().map(Result::unwrap);
                let request: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
                write!(client, "HTTP/1.1 {status}\r\nContent-Length: 4\r\n\r\n{body}").unwrap();
                request[0].clone()
            })
        });
        assert_eq!(repository.file("x").unwrap(), None);
        assert!(repository.file("x").unwrap_err().to_string().contains("cannot download x"));
        let path = repository.file("x").unwrap().unwrap();
        assert_eq!(requests.join().unwrap(), ["GET /owner/model/resolve/main/x HTTP/1.1"; 3]);
        assert_eq!(fs::read(&path).unwrap(), b"data");
        assert_eq!(fs::read_dir(path.parent().unwrap()).unwrap().count(), 1);
        assert_eq!(repository.file("x").unwrap(), Some(path));
    }
}
