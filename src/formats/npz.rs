//! NumPy's `.npz` files: zip archives of named [`.npy`](super::npy) arrays, compressed or not. With the feature `npy`.
//!
//! ```
//! use wgtensor::{DType, Device, Tensor, npz};
//!
//! # let gpu = Device::new()?;
//! # let folder = tempfile::tempdir().unwrap();
//! # let path = folder.path().join("data.npz");
//! let (x, y) = (Tensor::eye(&gpu, 2, DType::F32)?, Tensor::arange(&gpu, 0..2, DType::U8)?);
//! npz::save(&path, [("x", &x), ("y", &y)], npz::Compression::Deflate)?;
//! assert_eq!(npz::load(&gpu, &path)?["y"].to_vec::<u8>()?, [0, 1]);
//! assert_eq!(npz::Reader::open(&path)?.load(&gpu, "x")?.shape(), [2, 2]); // reads no other array
//!
//! let bytes = pollster::block_on(npz::to_bytes_async([("x", &x)], npz::Compression::None))?; // as on the web
//! assert_eq!(npz::from_bytes(&gpu, &bytes)?.len(), 1);
//! assert!(npz::Reader::new(std::io::Cursor::new(bytes))?.names().eq(["x"]));
//! # Ok::<(), wgtensor::Error>(())
//! ```

use std::borrow::Borrow;
use std::collections::{BTreeMap, HashMap};
use std::io::{Cursor, Read, Seek, Write};
#[cfg(not(target_family = "wasm"))]
use std::{fs::File, path::Path};

use zip::result::ZipError;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use super::npy;
use super::stream::{about_tensor, check_unique, io_error, owned, write_all_async};
#[cfg(not(target_family = "wasm"))]
use super::{disk, stream::write_all};
use crate::error::{Error, Result, ensure, error, named};
use crate::{Device, Tensor};

const SUFFIX: &str = ".npy";

/// How an archive stores its arrays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Compression {
    /// As they are, like `numpy.savez`.
    None,
    /// Compressed, like `numpy.savez_compressed`.
    Deflate,
}

/// Every array in the file at `path`, by name. Native only.
///
/// # Errors
///
/// If the file cannot be read, and as [`from_bytes`].
#[cfg(not(target_family = "wasm"))]
pub fn load(device: &Device, path: impl AsRef<Path>) -> Result<BTreeMap<String, Tensor>> {
    disk::at_path("npz::load", path.as_ref(), |path| Reader::parse(disk::open(path)?)?.load_all(device))
}

/// Every array in the bytes of a file, by name. [`Reader`] loads only some.
///
/// # Errors
///
/// If the file is damaged or truncated, or an array has a dtype that tensors lack or does not fit the device.
pub fn from_bytes(device: &Device, bytes: &[u8]) -> Result<BTreeMap<String, Tensor>> {
    named("npz::from_bytes", || Reader::parse(Cursor::new(bytes))?.load_all(device))
}

/// Writes named tensors to `path`. A file that is there stays as it is until the new one is complete. Native only.
///
/// # Errors
///
/// If the file cannot be written, and as [`to_bytes`].
#[cfg(not(target_family = "wasm"))]
pub fn save(
    path: impl AsRef<Path>,
    tensors: impl IntoIterator<Item = (impl AsRef<str>, impl Borrow<Tensor>)>,
    compression: Compression,
) -> Result<()> {
    disk::at_path("npz::save", path.as_ref(), |path| {
        write(disk::Replacement::of(path)?, &owned(tensors), compression)?.commit()
    })
}

/// The bytes of a file that holds named tensors. Native only.
///
/// # Errors
///
/// If two tensors have one name, or a tensor is bf16 or f8 or cannot be read.
#[cfg(not(target_family = "wasm"))]
pub fn to_bytes(
    tensors: impl IntoIterator<Item = (impl AsRef<str>, impl Borrow<Tensor>)>,
    compression: Compression,
) -> Result<Vec<u8>> {
    named("npz::to_bytes", || Ok(write(Cursor::new(Vec::new()), &owned(tensors), compression)?.into_inner()))
}

/// `to_bytes` without blocking, on every target. The reads start with this call.
///
/// # Errors
///
/// As its blocking twin.
pub fn to_bytes_async(
    tensors: impl IntoIterator<Item = (impl AsRef<str>, impl Borrow<Tensor>)>,
    compression: Compression,
) -> impl Future<Output = Result<Vec<u8>>> + 'static {
    let tensors = owned(tensors);
    let started = Packer::new(Cursor::new(Vec::new()), &tensors, compression)
        .map(|packer| write_all_async(packer, &tensors, Packer::write));
    let bytes = async { Ok(started?.await?.finish()?.into_inner()) };
    async { bytes.await.map_err(|error: Error| error.during("npz::to_bytes_async")) }
}

/// An archive whose arrays are loaded one at a time. The [module](self) has an example.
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
    /// Reads the list of arrays in `source`, such as a [`Cursor`] over bytes.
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

    fn parse(source: R) -> Result<Self> {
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

    fn load_all(self, device: &Device) -> Result<BTreeMap<String, Tensor>> {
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

/// An archive that is being written.
struct Packer<W: Write + Seek> {
    archive: ZipWriter<W>,
    options: SimpleFileOptions,
    headers: HashMap<String, Vec<u8>>,
}

impl<W: Write + Seek> Packer<W> {
    fn new(sink: W, tensors: &[(String, Tensor)], compression: Compression) -> Result<Self> {
        check_unique(tensors.iter().map(|(name, _)| name.as_str()))?;
        let mut headers = HashMap::new();
        for (name, tensor) in tensors {
            let fits = name.len() + SUFFIX.len() <= u16::MAX.into();
            ensure!(fits, Value, "a name of {} bytes is too long for a zip archive", name.len());
            headers.insert(name.clone(), about_tensor(name, || npy::header_of(tensor))?);
        }
        let method = match compression {
            Compression::None => CompressionMethod::Stored,
            Compression::Deflate => CompressionMethod::Deflated,
        };
        // NumPy too gives every member 64-bit sizes.
        let options = SimpleFileOptions::default().compression_method(method).large_file(true);
        Ok(Self { archive: ZipWriter::new(sink), options, headers })
    }

    fn write(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        self.archive.start_file(format!("{name}{SUFFIX}"), self.options).map_err(zip_error)?;
        [&self.headers[name], bytes].iter().try_for_each(|part| self.archive.write_all(part)).map_err(io_error)
    }

    fn finish(self) -> Result<W> {
        self.archive.finish().map_err(zip_error)
    }
}

#[cfg(not(target_family = "wasm"))]
fn write<W: Write + Seek>(sink: W, tensors: &[(String, Tensor)], compression: Compression) -> Result<W> {
    write_all(Packer::new(sink, tensors, compression)?, tensors, Packer::write)?.finish()
}

fn zip_error(error: ZipError) -> Error {
    match error {
        ZipError::Io(error) => io_error(error),
        ZipError::InvalidArchive(why) => error!(Format, "this is not an .npz file, or it is truncated: {why}"),
        other => error!(Format, "{other}"),
    }
}
