//! Reads an archive, one array at a time.

use std::collections::BTreeMap;
use std::hash::RandomState;
use std::io::{Read, Seek, SeekFrom};
#[cfg(not(target_family = "wasm"))]
use std::{fs::File, path::Path};

use indexmap::IndexMap;
use zip::{CompressionMethod, SUPPORTED_COMPRESSION_METHODS, ZipArchive};

use super::{SUFFIX, zip_error};
use crate::error::{Result, ensure, error, named};
use crate::formats::causes::{about_tensor, io_error, read_error};
#[cfg(not(target_family = "wasm"))]
use crate::formats::disk;
use crate::formats::npy;
use crate::formats::parts::read_part;
use crate::formats::signatures::{FileFormat, Signature};
use crate::{Device, NamedTensors, Tensor};

/// An archive whose arrays are loaded one at a time. The [module](super) has an example.
#[derive(Debug)]
pub struct Reader<R> {
    archive: ZipArchive<R>,
    /// Each array's place in the archive.
    members: IndexMap<String, usize, RandomState>,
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

    /// The arrays' names in the file's order, without `.npy`.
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

    pub(in crate::formats) fn parse(mut source: R) -> Result<Self> {
        check_archive(&mut source)?;
        let archive = ZipArchive::new(source).map_err(zip_error)?;
        let files = archive.file_names().zip(0..).map(|(name, index)| Ok((name.map_err(zip_error)?, index)));
        let mut members = IndexMap::default();
        // In sorted order, `x` comes before `x.npy` and so has the first claim to its name.
        for (file, index) in files.collect::<Result<BTreeMap<_, _>>>()? {
            if !file.ends_with('/') && !is_from_finder(&file) {
                let name = file.strip_suffix(SUFFIX).filter(|name| !members.contains_key(*name));
                members.insert(name.unwrap_or(&file).to_owned(), index);
            }
        }
        members.sort_by_cached_key(|_, &index| index);
        Ok(Self { archive, members })
    }

    pub(in crate::formats) fn load_all(self, device: &Device) -> Result<NamedTensors> {
        let Self { mut archive, members } = self;
        let load = |(name, index): (String, _)| read_member(&mut archive, device, &name, index).map(|x| (name, x));
        members.into_iter().map(load).collect()
    }
}

/// What macOS adds to a folder, and to its archive.
fn is_from_finder(file: &str) -> bool {
    let name = file.rsplit('/').next().unwrap_or(file);
    name == ".DS_Store" || (file.starts_with("__MACOSX/") && name.starts_with("._"))
}

/// Checks that `source` is an archive in which the directory and each member's own header agree on its name, which no
/// checksum covers. zip's check of this also refuses a repeated name, which NumPy allows.
fn check_archive(source: &mut (impl Read + Seek)) -> Result<()> {
    let (archive, mut record, prefix) = match ZipArchive::new(&mut *source) {
        Ok(archive) => (archive.metadata(), archive.central_directory_start(), archive.offset()),
        Err(error) => {
            source.rewind().map_err(io_error)?;
            let signature = Signature::read(source)?;
            let is_zip = signature.format() == Some(FileFormat::Npz);
            return Err(if is_zip { zip_error(error) } else { signature.mismatch(FileFormat::Npz) });
        }
    };
    let places = (0..archive.len()).map(|at| archive.entry(at).map(|e| (e.central_header_start(), e.header_start())));
    let places: BTreeMap<u64, u64> = places.collect::<Result<_, _>>().map_err(zip_error)?;
    // Of records with one name, `archive` knows only the last, so the directory itself is walked.
    while places.last_key_value().is_some_and(|(&last, _)| record <= last) {
        let (header, listed) = header_and_name(source, record, 46, 28)?;
        let field = |at: usize| u64::from(u16::from_le_bytes([header[at], header[at + 1]]));
        let short_place = Some(field(42) | field(44) << 16).filter(|&place| place != u64::from(u32::MAX));
        let place = places.get(&record).copied().or(short_place.map(|place| prefix + place));
        record += 46 + field(28) + field(30) + field(32);
        let Some(place) = place else { continue };
        let own = header_and_name(source, place, 30, 26)?.1;
        ensure!(
            listed == own,
            Format,
            "the file is damaged: a member is named {:?} in the archive's directory, but {:?} in its own header",
            String::from_utf8_lossy(&listed),
            String::from_iter(String::from_utf8_lossy(&own).chars().take(200))
        );
    }
    Ok(())
}

/// The name that follows the `len` bytes of the header at `start`, which has the name's length at `field`.
fn header_and_name(source: &mut (impl Read + Seek), start: u64, len: u64, field: usize) -> Result<(Vec<u8>, Vec<u8>)> {
    source.seek(SeekFrom::Start(start)).map_err(|_| error!(Format, "the file is damaged: it has no byte {start}"))?;
    let header = read_part(&mut *source, "a member's header", len)?;
    let name = read_part(source, "a member's name", u16::from_le_bytes([header[field], header[field + 1]]).into())?;
    Ok((header, name))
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
