use std::io::{BufRead, BufReader, Write};
use std::net::{SocketAddr, TcpListener};
use std::thread::{self, JoinHandle};

use hf_hub::HFClient;
use tempfile::TempDir;

use super::*;

/// A request's method, commit (0 for the branch) and file, and its answer's status, commit (0 for none) and body.
type Exchange = (&'static str, u8, &'static str, u16, u8, &'static str);

const CONFIG_OF_1: [Exchange; 2] = [("HEAD", 0, CONFIG, 200, 1, ""), ("GET", 0, CONFIG, 200, 1, "conf")];

/// A hub that expects exactly these requests, and an empty cache.
struct Mock {
    address: SocketAddr,
    cache: TempDir,
    server: JoinHandle<()>,
}

impl Mock {
    fn new(exchanges: &[Exchange]) -> Self {
        let (listener, exchanges) = (TcpListener::bind("127.0.0.1:0").unwrap(), [&CONFIG_OF_1, exchanges].concat());
        let address = listener.local_addr().unwrap();
        let server = thread::spawn(move || {
            for (method, asked, file, status, commit, body) in exchanges {
                let (mut client, _) = listener.accept().unwrap();
                let lines = BufReader::new(&client).lines().map(Result::unwrap);
                let request: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
                let revision = if asked == 0 { BRANCH.to_owned() } else { format!("{asked:040}") };
                assert!(request[0].starts_with(&format!("{method} /a/b/resolve/{revision}/{file} ")), "{request:?}");
                let about = format!("ETag: \"{file}{commit}\"\r\nX-Repo-Commit: {commit:040}\r\n");
                let about = if commit == 0 { "" } else { &about };
                write!(client, "HTTP/1.1 {status} -\r\n{about}Content-Length: 4\r\nConnection: close\r\n\r\n{body}")
                    .unwrap();
            }
        });
        Self { address, cache: tempfile::tempdir().unwrap(), server }
    }

    fn pin(&self, is_offline: bool) -> Result<Repository> {
        let client = HFClient::builder().endpoint(format!("http://{}/", self.address));
        let client = client.token("made-up").cache_dir(self.cache.path()).build_sync()?;
        Repository::pin(Hub { model: client.model("a", "b"), is_offline })
    }

    fn finish(self) {
        self.server.join().unwrap();
    }
}

#[track_caller]
fn assert_fails<T>(result: Result<T>, words: &str) {
    let error = result.err().unwrap().to_string();
    assert!(error.contains(words), "{error}");
}

#[test]
fn only_a_complete_download_is_kept_and_it_is_not_repeated() {
    let mock = Mock::new(&[
        ("HEAD", 1, "absent", 404, 1, ""),
        ("HEAD", 1, "x", 200, 1, ""),
        ("GET", 1, "x", 200, 1, "da"),
        ("HEAD", 1, "x", 503, 1, ""),
        ("HEAD", 1, "x", 200, 1, ""),
        ("GET", 1, "x", 200, 1, "data"),
    ]);
    assert_fails(mock.pin(true), "HF_HUB_OFFLINE");
    let online = mock.pin(false).unwrap();
    assert_fails(mock.pin(true).unwrap().file("x"), "HF_HUB_OFFLINE");
    assert_eq!(online.file("absent").unwrap(), None);
    assert_fails(online.file("x"), "cannot download x");
    let path = online.file("x").unwrap().unwrap();
    assert_eq!(fs::read(&path).unwrap(), b"data");
    let later_runs = [false, true].map(|is_offline| mock.pin(is_offline).unwrap());
    // Another client moves the cache's branch on, in the middle of these runs.
    fs::write(mock.cache.path().join("models--a--b/refs/main"), format!("{:040}", 2)).unwrap();
    for repository in later_runs {
        assert_eq!((repository.file("x").unwrap(), repository.file("absent").unwrap()), (Some(path.clone()), None));
    }
    mock.finish();
}

#[test]
fn a_file_that_a_mirror_lacks_is_absent_offline_too() {
    let mock =
        Mock::new(&[("HEAD", 1, "x", 404, 0, ""), ("HEAD", 1, CONFIG, 200, 1, ""), ("GET", 1, CONFIG, 200, 1, "conf")]);
    for is_offline in [false, false, true] {
        assert_eq!(mock.pin(is_offline).unwrap().file("x").unwrap(), None);
    }
    mock.finish();
}

#[test]
fn a_commit_that_is_gone_is_not_filled_up_from_the_next() {
    let refused = [("HEAD", 1, "x", 404, 0, ""), ("HEAD", 1, CONFIG, 404, 0, "")];
    let substituted = [("HEAD", 1, "x", 200, 2, ""), ("GET", 1, "x", 200, 2, "data")];
    for answers in [refused, substituted] {
        let mock =
            Mock::new(&[answers, [("HEAD", 0, CONFIG, 200, 2, ""), ("GET", 0, CONFIG, 200, 2, "next")]].concat());
        assert_fails(mock.pin(false).unwrap().file("x"), "run again");
        assert_eq!(fs::read(mock.pin(false).unwrap().file(CONFIG).unwrap().unwrap()).unwrap(), b"next");
        mock.finish();
    }
}
