//! Opening files, and replacing them all at once or not at all.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::causes::{about, io_error};
use crate::error::{Result, ensure, error, named};

/// Runs the body of the public call `op`, whose errors then start with that name and the path.
pub(super) fn at_path<T>(op: &'static str, path: &Path, body: impl FnOnce(&Path) -> Result<T>) -> Result<T> {
    named(op, || {
        ensure!(!path.as_os_str().is_empty(), Io, "the path is empty");
        about(path.display(), || body(path))
    })
}

pub(super) fn open(path: &Path) -> Result<File> {
    check_regular(&fs::metadata(path).map_err(io_error)?)?;
    File::open(path).map_err(io_error)
}

/// A pipe has no length to check a header against, and a rename would replace a device instead of writing to it.
fn check_regular(metadata: &fs::Metadata) -> Result<()> {
    ensure!(!metadata.is_dir(), Io, "it is a directory, not a file");
    ensure!(metadata.is_file(), Io, "it is not a regular file");
    Ok(())
}

/// Where writing to `path` lands. Unlike `fs::canonicalize`, this takes a link to a file that does not exist yet.
fn follow_links(path: &Path) -> Result<PathBuf> {
    /// Linux's own limit.
    const MOST_LINKS: usize = 40;
    let mut path = std::path::absolute(path).map_err(io_error)?;
    for _ in 0..=MOST_LINKS {
        let Ok(target) = fs::read_link(&path) else { return Ok(path) };
        path.pop();
        path.push(target);
    }
    Err(error!(Io, "it leads through more than {MOST_LINKS} symbolic links"))
}

/// A file that is written beside its destination, and deleted if it is dropped before [`commit`](Self::commit).
#[derive(Debug)]
pub(super) struct Replacement {
    file: NamedTempFile,
    destination: PathBuf,
}

impl Replacement {
    /// As writing in place would, this follows a symbolic link, and keeps an existing file's permissions.
    pub fn of(path: &Path) -> Result<Self> {
        let destination = follow_links(path)?;
        let existing = fs::metadata(&destination).ok();
        if let Some(existing) = &existing {
            check_regular(existing)?;
            ensure!(!existing.permissions().readonly(), Io, "it is read-only");
        }
        // Left to itself, tempfile would make the file private to its owner.
        let create = |path: &Path| OpenOptions::new().write(true).create_new(true).open(path);
        let folder = destination.parent().unwrap_or(&destination);
        let file = tempfile::Builder::new().prefix(".wgtensor-").suffix(".part").make_in(folder, create);
        let file = file.map_err(io_error)?;
        if let Some(existing) = existing {
            file.as_file().set_permissions(existing.permissions()).map_err(io_error)?;
        }
        Ok(Self { file, destination })
    }

    pub fn commit(self) -> Result<()> {
        // Otherwise a power cut could keep the rename and lose the data.
        self.file.as_file().sync_all().map_err(io_error)?;
        self.file.persist(self.destination).map(drop).map_err(|refusal| io_error(refusal.error))
    }
}

impl Write for Replacement {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.as_file().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.as_file().flush()
    }
}

impl Seek for Replacement {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.file.as_file().seek(position)
    }
}
