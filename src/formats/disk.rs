//! Opening files, and replacing them all at once or not at all.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};

use tempfile::{NamedTempFile, TempPath};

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

/// Saves what `write` writes, or nothing.
pub(super) fn replace(path: &Path, write: impl FnOnce(Sink) -> Result<Sink>) -> Result<()> {
    let file = Replacement::of(path)?;
    write(file.sink())?;
    file.commit()
}

/// A file that is written beside its destination, and deleted if it is dropped before [`commit`](Self::commit).
#[derive(Debug)]
pub(super) struct Replacement {
    file: Arc<File>,
    /// Where the system allows, the file has none until it is complete, so that even a killed process leaves nothing.
    name: Option<TempPath>,
    destination: PathBuf,
}

impl Replacement {
    /// As writing in place would, this follows a symbolic link, and keeps an existing file's permissions.
    pub fn of(path: &Path) -> Result<Self> {
        Self::with(path, unnamed::create)
    }

    fn with(path: &Path, create_unnamed: fn(&Path) -> Option<File>) -> Result<Self> {
        let destination = follow_links(path)?;
        let existing = fs::metadata(&destination).ok();
        if let Some(existing) = &existing {
            check_regular(existing)?;
            ensure!(!existing.permissions().readonly(), Io, "it is read-only");
        }
        let (file, name) = match create_unnamed(folder_of(&destination)) {
            Some(file) => (file, None),
            None => {
                // Left to itself, tempfile would make the file private to its owner.
                let create = |path: &Path| OpenOptions::new().write(true).create_new(true).open(path);
                let (file, name) = part_beside(&destination, create)?.into_parts();
                (file, Some(name))
            }
        };
        if let Some(existing) = existing {
            file.set_permissions(existing.permissions()).map_err(io_error)?;
        }
        Ok(Self { file: Arc::new(file), name, destination })
    }

    pub fn sink(&self) -> Sink {
        Sink(Arc::downgrade(&self.file))
    }

    pub fn commit(self) -> Result<()> {
        // Otherwise a power cut could keep the rename and lose the data.
        self.sink().sync()?;
        let name = match self.name {
            Some(name) => name,
            // A link cannot replace a file, but a rename can.
            None => part_beside(&self.destination, |path| unnamed::link(&self.file, path))?.into_temp_path(),
        };
        name.persist(self.destination).map_err(|refusal| io_error(refusal.error))
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

fn part_beside<F>(destination: &Path, create: impl FnMut(&Path) -> io::Result<F>) -> Result<NamedTempFile<F>> {
    tempfile::Builder::new()
        .prefix(".wgtensor-")
        .suffix(".part")
        .make_in(folder_of(destination), create)
        .map_err(io_error)
}

#[cfg(target_os = "linux")]
mod unnamed {
    use std::fs::{self, File};
    use std::io;
    use std::os::fd::AsRawFd;
    use std::path::Path;

    use rustix::fs::{AtFlags, CWD, Mode, OFlags, linkat, open};

    /// `None` where the file system has no such files, or there is no /proc to link one from.
    pub fn create(folder: &Path) -> Option<File> {
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        let file = File::from(open(folder, flags, Mode::from_raw_mode(0o666)).ok()?);
        fs::metadata(in_proc(&file)).ok().map(|_| file)
    }

    pub fn link(file: &File, path: &Path) -> io::Result<()> {
        Ok(linkat(CWD, in_proc(file), CWD, path, AtFlags::SYMLINK_FOLLOW)?)
    }

    fn in_proc(file: &File) -> String {
        format!("/proc/self/fd/{}", file.as_raw_fd())
    }
}

#[cfg(not(target_os = "linux"))]
mod unnamed {
    use std::fs::File;
    use std::io;
    use std::path::Path;

    pub fn create(_: &Path) -> Option<File> {
        None
    }

    pub fn link(_: &File, _: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}

/// Writes to a [`Replacement`] from any thread, and fails once that is gone.
#[derive(Debug)]
pub(super) struct Sink(Weak<File>);

impl Sink {
    pub fn sync(&self) -> Result<()> {
        self.file().and_then(|file| file.sync_all()).map_err(io_error)
    }

    fn file(&self) -> io::Result<Arc<File>> {
        self.0.upgrade().ok_or_else(|| io::Error::other("the save was given up"))
    }
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        /// A save that is given up stops within this many bytes.
        const MOST_BYTES: usize = 16 << 20;
        self.file()?.write(&bytes[..bytes.len().min(MOST_BYTES)])
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file()?.flush()
    }
}

impl Seek for Sink {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.file()?.seek(position)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn where_a_file_needs_a_name_it_goes_with_its_owner() {
        let folder = tempfile::tempdir().unwrap();
        let (path, files) = (folder.path().join("x"), || fs::read_dir(&folder).unwrap().count());
        let [kept, dropped] = [(); 2].map(|()| Replacement::with(&path, |_| None).unwrap());
        let mut sink = dropped.sink();
        sink.write_all(b"dropped").unwrap();
        kept.sink().write_all(b"kept").unwrap();
        assert_eq!(files(), 2);
        drop(dropped);
        assert!(files() == 1 && sink.write_all(b"late").is_err());
        kept.commit().unwrap();
        assert_eq!((fs::read(&path).unwrap(), files()), (b"kept".to_vec(), 1));
    }
}
