//! Reads an archive, one array at a time.

use std::collections::BTreeMap;
use std::io::{Read, Seek};
#[cfg(not(target_family = "wasm"))]
use std::{fs::File, path::Path};

use zip::{CompressionMethod, SUPPORTED_COMPRESSION_METHODS, ZipArchive};

use super::{SUFFIX, zip_error};
use crate::error::{Result, ensure, error, named};
use crate::formats::causes::{about_tensor, read_error};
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
    ///
    /// As in NumPy, the last of two members of one name counts, and `x.npy` keeps its ending beside a member `x`.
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
        let files = archive.file_names().zip(0..).map(|(name, index)| Ok((name.map_err(zip_error)?, index)));
        let mut members = BTreeMap::new();
        // In sorted order, `x` comes before `x.npy` and so has the first claim to its name.
        for (file, index) in files.collect::<Result<BTreeMap<_, _>>>()? {
            if !file.ends_with('/') {
                let name = file.strip_suffix(SUFFIX).filter(|name| !members.contains_key(*name));
                members.insert(name.unwrap_or(&file).to_owned(), index);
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
        check_packing(member.compression())?;
        let claimed = member.size();
        let tensor = npy::read(device, &mut member, claimed)?;
        // Only a read at the end compares the checksum.
        let excess = member.read(&mut [0]).map_err(read_error)?;
        ensure!(excess == 0, Format, "the file is damaged: more follows the array than its header describes");
        Ok(tensor)
    })
}

fn check_packing(method: CompressionMethod) -> Result<()> {
    let name = match method {
        _ if SUPPORTED_COMPRESSION_METHODS.contains(&method) => return Ok(()),
        CompressionMethod::BZIP2 => "bzip2",
        CompressionMethod::LZMA => "LZMA",
        CompressionMethod::XZ => "XZ",
        CompressionMethod::ZSTD => "Zstandard",
        CompressionMethod::DEFLATE64 => "Deflate64",
        _ => "a rare method",
    };
    Err(error!(
        Format,
        "it is packed with {name}, but only deflate can be unpacked; zip the arrays again with that, or in Python run \
         `np.savez_compressed(\"new.npz\", **np.load(\"old.npz\"))`"
    ))
}
