//! Writing a file one tensor at a time.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{Seek, SeekFrom, Write};
use std::ops::Range;
#[cfg(not(target_family = "wasm"))]
use std::path::{Path, PathBuf};

use super::header::header_of;
use super::{Entry, Metadata};
use crate::error::{Result, ensure, error};
use crate::formats::causes::io_error;
#[cfg(not(target_family = "wasm"))]
use crate::formats::disk::{Replacement, Sink, at_path};
use crate::formats::named_tensors::check_unique;

/// A file whose tensors are declared first, and then written in any order and in pieces of any size. Native only.
///
/// Nothing is at the path, or an older file stays there, until [`finish`](Self::finish) succeeds. Dropping the writer
/// deletes what it wrote.
///
/// ```
/// # use wgtensor::prelude::*;
/// use wgtensor::safetensors::{Entry, Metadata, Reader, Writer};
///
/// # let gpu = Device::new()?;
/// # let folder = tempfile::tempdir().unwrap();
/// # let path = folder.path().join("table.safetensors");
/// let mut file = Writer::create(&path, [Entry::new("table", [3, 8], DType::F16)?], &Metadata::new())?;
/// for row in 0..3 {
///     file.write("table", &Tensor::full(&gpu, [8], row, DType::F16).to_bytes()?)?;
/// }
/// file.finish()?;
/// assert_eq!(Reader::open(&path)?.entries()[0].shape(), [3, 8]);
/// # Ok::<(), wgtensor::Error>(())
/// ```
#[cfg(not(target_family = "wasm"))]
#[derive(Debug)]
pub struct Writer {
    packer: SafetensorsPacker<Sink>,
    file: Replacement,
    path: PathBuf,
}

#[cfg(not(target_family = "wasm"))]
impl Writer {
    /// Starts a file of these tensors. An entry from a [`Reader`](super::Reader) may be of a dtype that tensors lack.
    ///
    /// # Errors
    ///
    /// If two entries have one name, one is named `__metadata__`, or the file cannot be written.
    pub fn create(
        path: impl AsRef<Path>,
        entries: impl IntoIterator<Item = Entry>,
        metadata: &Metadata,
    ) -> Result<Self> {
        at_path("safetensors::Writer::create", path.as_ref(), |path| {
            let file = Replacement::of(path)?;
            let packer = SafetensorsPacker::new(file.sink(), entries.into_iter().collect(), metadata)?;
            Ok(Self { packer, file, path: path.to_owned() })
        })
    }

    /// Adds the next `bytes` of the tensor `name`, as [`Tensor::to_bytes`](crate::Tensor::to_bytes) gives them.
    ///
    /// # Errors
    ///
    /// If no entry has that name, the bytes are more than it still lacks, or writing fails.
    pub fn write(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        at_path("safetensors::Writer::write", &self.path, |_| self.packer.write(name, bytes))
    }

    /// Puts the file at its path.
    ///
    /// # Errors
    ///
    /// If a tensor still lacks bytes, or writing fails.
    pub fn finish(self) -> Result<()> {
        at_path("safetensors::Writer::finish", &self.path, |_| self.packer.finish().and_then(|_| self.file.commit()))
    }
}

/// Lays a file out, and puts each tensor's bytes in their place.
#[derive(Debug)]
pub(super) struct SafetensorsPacker<W> {
    sink: W,
    /// The part of the file that each tensor has yet to fill.
    unwritten: BTreeMap<String, Range<u64>>,
}

impl<W: Write + Seek> SafetensorsPacker<W> {
    pub fn new(mut sink: W, entries: Vec<Entry>, metadata: &Metadata) -> Result<Self> {
        check_unique(entries.iter().map(Entry::name))?;
        let places = places_of(&entries)?;
        let header = header_of(&entries, &places, metadata)?;
        sink.write_all(&header).map_err(io_error)?;
        let in_file = |place: Range<u64>| header.len() as u64 + place.start..header.len() as u64 + place.end;
        let unwritten = entries.into_iter().zip(places).map(|(entry, place)| (entry.name, in_file(place))).collect();
        Ok(Self { sink, unwritten })
    }

    pub fn write(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        let place = self.unwritten.get_mut(name).ok_or_else(|| error!(Value, "no entry is named {name:?}"))?;
        let (given, room) = (bytes.len() as u64, place.end - place.start);
        ensure!(given <= room, Shape, "tensor {name:?} has room for {room} more bytes, but {given} were given");
        self.sink.seek(SeekFrom::Start(place.start)).and_then(|_| self.sink.write_all(bytes)).map_err(io_error)?;
        place.start += given;
        Ok(())
    }

    pub fn finish(self) -> Result<W> {
        for (name, place) in self.unwritten {
            ensure!(place.is_empty(), Shape, "tensor {name:?} still lacks {} bytes", place.end - place.start);
        }
        Ok(self.sink)
    }
}

/// Where each entry's bytes lie. The widest dtypes come first, so that every tensor is aligned for readers that map the file.
fn places_of(entries: &[Entry]) -> Result<Vec<Range<u64>>> {
    let mut widest_first = Vec::from_iter(entries.iter().enumerate());
    widest_first.sort_by_key(|(_, entry)| Reverse(entry.stored.bitsize()));
    let (mut places, mut start) = (vec![0..0; entries.len()], 0_u64);
    for (index, Entry { name, bytes, .. }) in widest_first {
        let end = start.checked_add(*bytes).filter(|&end| isize::try_from(end).is_ok());
        let end = end.ok_or_else(|| error!(TooLarge, "the size of the file overflows at tensor {name:?}"))?;
        (places[index], start) = (start..end, end);
    }
    Ok(places)
}
