//! Reading a file one tensor at a time.

use std::collections::HashMap;
use std::io::{Read, Seek, SeekFrom};
#[cfg(not(target_family = "wasm"))]
use std::{fs::File, path::Path};

use super::header::SafetensorsHeader;
use super::{Entry, Metadata};
use crate::error::{Result, error, named};
use crate::formats::causes::{about_tensor, io_error};
#[cfg(not(target_family = "wasm"))]
use crate::formats::disk;
use crate::formats::parts::read_checked_part;
use crate::formats::signatures::{FileFormat, Signature};
use crate::{Device, NamedTensors, Tensor};

/// A file whose header has been read and checked against its length, and whose tensors are read on demand.
///
/// ```
/// # use wgtensor::prelude::*;
/// use wgtensor::safetensors::{self, Metadata, Reader};
///
/// # let gpu = Device::new()?;
/// let metadata = Metadata::from([("step".into(), "900".into())]);
/// let bytes = safetensors::to_bytes([("w", Tensor::ones(&gpu, [2], DType::F32)?)], &metadata)?;
///
/// let mut file = Reader::new(std::io::Cursor::new(bytes))?;
/// assert_eq!((&file.metadata()["step"][..], file.entries()[0].name()), ("900", "w"));
/// assert_eq!(file.load(&gpu, "w").to_vec::<f32>()?, [1.0, 1.0]);
/// assert_eq!(std::io::Read::bytes(file.bytes("w")?).count(), 8);
/// # Ok::<(), wgtensor::Error>(())
/// ```
#[derive(Debug)]
pub struct Reader<R> {
    source: R,
    metadata: Metadata,
    entries: Vec<Entry>,
    /// Each name's index in `entries`, and where its bytes start.
    places: HashMap<String, (usize, u64)>,
}

#[cfg(not(target_family = "wasm"))]
impl Reader<File> {
    /// Reads the header of the file at `path`. Native only.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, or is damaged or truncated.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        disk::at_path("safetensors::Reader::open", path.as_ref(), |path| Self::parse(disk::open(path)?))
    }
}

impl<R: Read + Seek> Reader<R> {
    /// Reads the header of `source`, such as a [`Cursor`](std::io::Cursor) over bytes.
    ///
    /// # Errors
    ///
    /// If `source` cannot be read, or is damaged or truncated.
    pub fn new(source: R) -> Result<Self> {
        named("safetensors::Reader::new", || Self::parse(source))
    }

    /// The header's free text. It is empty where the file has none.
    pub fn metadata(&self) -> &Metadata {
        &self.metadata
    }

    /// Every tensor, in the order of the header.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// The tensor of that name, if there is one.
    pub fn entry(&self, name: &str) -> Option<&Entry> {
        self.places.get(name).map(|&(index, _)| &self.entries[index])
    }

    /// One tensor.
    ///
    /// # Errors
    ///
    /// If there is none of that name, tensors lack its dtype, it does not fit the device, or reading fails.
    pub fn load(&mut self, device: &Device, name: &str) -> Result<Tensor> {
        named("safetensors::Reader::load", || self.read_tensor(device, name))
    }

    /// The bytes of one tensor of any dtype and size, to be read in pieces: little-endian and in row-major order.
    ///
    /// # Errors
    ///
    /// If there is no tensor of that name, or seeking fails.
    pub fn bytes(&mut self, name: &str) -> Result<impl Read + use<'_, R>> {
        let (entry, source) = self.seek(name).map_err(|error| error.during("safetensors::Reader::bytes"))?;
        Ok(source.take(entry.size_in_bytes()))
    }

    pub(in crate::formats) fn parse(mut source: R) -> Result<Self> {
        let len = source.seek(SeekFrom::End(0)).map_err(io_error)?;
        source.rewind().map_err(io_error)?;
        let signature = Signature::read(&mut source)?;
        if signature.format() != Some(FileFormat::Safetensors) {
            return Err(signature.mismatch(FileFormat::Safetensors));
        }
        source.rewind().map_err(io_error)?;
        let SafetensorsHeader { metadata, tensors } = SafetensorsHeader::read(&mut source, len)?;
        let places = tensors.iter().enumerate().map(|(index, (entry, start))| (entry.name.clone(), (index, *start)));
        let places = places.collect();
        let entries = tensors.into_iter().map(|(entry, _)| entry).collect();
        Ok(Self { source, metadata, entries, places })
    }

    pub(in crate::formats) fn load_all(mut self, device: &Device) -> Result<NamedTensors> {
        let names: Vec<_> = self.entries.iter().map(|entry| entry.name.clone()).collect();
        names.into_iter().map(|name| self.read_tensor(device, &name).map(|tensor| (name, tensor))).collect()
    }

    fn read_tensor(&mut self, device: &Device, name: &str) -> Result<Tensor> {
        let (entry, source) = self.seek(name)?;
        about_tensor(name, || {
            let dtype = entry.dtype().ok_or_else(|| error!(DType, "a tensor cannot have dtype {}", entry.stored))?;
            let len = device.engine().capabilities.stored_bytes(dtype, &entry.shape)?;
            Tensor::uploaded(device, &read_checked_part(source, "the tensor", len)?, &entry.shape, dtype)
        })
    }

    fn seek(&mut self, name: &str) -> Result<(&Entry, &mut R)> {
        let &(index, start) = self.places.get(name).ok_or_else(|| error!(Value, "the file has no tensor {name:?}"))?;
        self.source.seek(SeekFrom::Start(start)).map_err(io_error)?;
        Ok((&self.entries[index], &mut self.source))
    }
}
