//! Reads an archive, one array at a time.

use std::collections::BTreeMap;
use std::io::{Read, Seek};
#[cfg(not(target_family = "wasm"))]
use std::{fs::File, path::Path};

use zip::ZipArchive;

use super::{SUFFIX, zip_error};
use crate::error::{Result, ensure, error, named};
use crate::formats::causes::{about_tensor, io_error};
#[cfg(not(target_family = "wasm"))]
use crate::formats::disk;
use crate::formats::npy;
use crate::{Device, Tensor};

/// An archive whose arrays are loaded one at a time. The [module](super) has an example.
#[derive(Debug)]
pub struct Reader<R> {
    archive: ZipArchive<R>,
    /// Each array's place in the archive.
    members: BTreeMap<String, usize>,
}

#[cfg(not(target_family = "wasm"))]
impl Reader<File> {
    /// Reads the list of arrays in the file at `path`. Native only.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, or is no whole zip archive.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        disk::at_path("npz::Reader::open", path.as_ref(), |path| Self::parse(disk::open(path)?))
    }
}

impl<R: Read + Seek> Reader<R> {
    /// Reads the list of arrays in `source`, such as a [`Cursor`](std::io::Cursor) over bytes.
    ///
    /// # Errors
    ///
    /// If `source` cannot be read, or is no whole zip archive.
    pub fn new(source: R) -> Result<Self> {
        named("npz::Reader::new", || Self::parse(source))
    }

    /// The arrays' names in sorted order, without `.npy`.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.members.keys().map(String::as_str)
    }

    /// One array.
    ///
    /// # Errors
    ///
    /// If there is none of that name, it is damaged, tensors lack its dtype, or it does not fit the device.
    pub fn load(&mut self, device: &Device, name: &str) -> Result<Tensor> {
        named("npz::Reader::load", || {
            let index = self.members.get(name).ok_or_else(|| error!(Value, "the file has no tensor {name:?}"))?;
            read_member(&mut self.archive, device, name, *index)
        })
    }

    pub(super) fn parse(source: R) -> Result<Self> {
        let archive = ZipArchive::new(source).map_err(zip_error)?;
        let mut members = BTreeMap::new();
        for (index, name) in archive.file_names().enumerate() {
            let name = name.map_err(zip_error)?;
            if !name.ends_with('/') {
                members.insert(name.strip_suffix(SUFFIX).unwrap_or(&name).to_owned(), index);
            }
        }
        Ok(Self { archive, members })
    }

    pub(super) fn load_all(self, device: &Device) -> Result<BTreeMap<String, Tensor>> {
        let Self { mut archive, members } = self;
        let load = |(name, index): (String, _)| read_member(&mut archive, device, &name, index).map(|x| (name, x));
        members.into_iter().map(load).collect()
    }
}

fn read_member(
    archive: &mut ZipArchive<impl Read + Seek>,
    device: &Device,
    name: &str,
    index: usize,
) -> Result<Tensor> {
    about_tensor(name, || {
        let mut member = archive.by_index(index).map_err(zip_error)?;
        let claimed = member.size();
        let tensor = npy::read(device, &mut member, claimed)?;
        // Only a read at the end compares the checksum.
        let excess = member.read(&mut [0]).map_err(io_error)?;
        ensure!(excess == 0, Format, "the file is damaged: more follows the array than its header describes");
        Ok(tensor)
    })
}
