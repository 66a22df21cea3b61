//! Files for the Python package: a load of any format, and a save that can be given up while another thread writes it.

use std::path::{Path, PathBuf};

use super::contents::{FileContents, format_of};
use super::disk::{self, Replacement};
use super::signatures::FileFormat;
use super::{npy, npz, safetensors};
use crate::Device;
use crate::error::Result;

impl FileContents {
    /// Loads a file of the format that its first bytes show.
    pub fn load(device: &Device, path: &Path) -> Result<Self> {
        disk::at_path("load", path, |path| match format_of(disk::open(path)?)? {
            FileFormat::Npy => npy::read_file(device, path).map(Self::Npy),
            FileFormat::Npz => npz::Reader::parse(disk::open(path)?)?.load_all(device).map(Self::Npz),
            FileFormat::Safetensors => {
                safetensors::Reader::parse(disk::open(path)?)?.load_all(device).map(Self::Safetensors)
            }
        })
    }
}

/// A save that only [`commit`](Self::commit) completes. Dropping it deletes what was written and fails further writes.
#[derive(Debug)]
pub struct PendingSave {
    file: Replacement,
    path: PathBuf,
}

impl PendingSave {
    /// Starts an empty file for `path`.
    pub fn new(path: PathBuf) -> Result<Self> {
        Ok(Self { file: disk::at_path("save", &path, Replacement::of)?, path })
    }

    /// The slow part, for any thread to do: computing `contents`, and writing them through to the disk.
    pub fn writing(&self, contents: FileContents) -> impl FnOnce() -> Result<()> + use<> {
        let (sink, path) = (self.file.sink(), self.path.clone());
        move || {
            disk::at_path("save", &path, |_| {
                let sink = match contents {
                    FileContents::Npy(tensor) => npy::write(sink, &tensor),
                    FileContents::Npz(named) => npz::write(sink, &Vec::from_iter(named), npz::Compression::None),
                    FileContents::Safetensors(named) => {
                        safetensors::write(sink, &Vec::from_iter(named), &safetensors::Metadata::new())
                    }
                };
                sink?.sync()
            })
        }
    }

    /// Puts the file at its path.
    pub fn commit(self) -> Result<()> {
        disk::at_path("save", &self.path, |_| self.file.commit())
    }
}
