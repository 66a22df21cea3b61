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

mod reader;
mod sink;
mod writer;

use std::io::Cursor;
#[cfg(not(target_family = "wasm"))]
use std::{
    io::{Seek, Write},
    path::Path,
};

pub use reader::Reader;
use writer::NpzPacker;
use zip::result::ZipError;

use super::causes::read_error;
use super::named_tensors::{owned, write_all_async};
#[cfg(not(target_family = "wasm"))]
use super::{disk, named_tensors::write_all};
use crate::error::{Error, Result, error, named};
use crate::tensor::AsTensor;
use crate::{Device, NamedTensors, Tensor};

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

/// Every array in the file at `path`, by name and in the file's order. Native only.
///
/// # Errors
///
/// If the file cannot be read, and as [`from_bytes`].
#[cfg(not(target_family = "wasm"))]
pub fn load(device: &Device, path: impl AsRef<Path>) -> Result<NamedTensors> {
    disk::at_path("npz::load", path.as_ref(), |path| Reader::parse(disk::open(path)?)?.load_all(device))
}

/// Every array in the bytes of a file, by name and in the file's order. [`Reader`] loads only some.
///
/// # Errors
///
/// If the file is damaged or truncated, or an array is packed with another method than deflate, has a dtype that
/// tensors lack or does not fit the device.
pub fn from_bytes(device: &Device, bytes: &[u8]) -> Result<NamedTensors> {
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
    tensors: impl IntoIterator<Item = (impl AsRef<str>, impl AsTensor)>,
    compression: Compression,
) -> Result<()> {
    let tensors = owned(tensors)?;
    disk::at_path("npz::save", path.as_ref(), |path| disk::replace(path, |sink| write(sink, &tensors, compression)))
}

/// The bytes of a file that holds named tensors. Native only.
///
/// # Errors
///
/// If two tensors have one name, or a tensor is bf16 or f8 or cannot be read.
#[cfg(not(target_family = "wasm"))]
pub fn to_bytes(
    tensors: impl IntoIterator<Item = (impl AsRef<str>, impl AsTensor)>,
    compression: Compression,
) -> Result<Vec<u8>> {
    let tensors = owned(tensors)?;
    named("npz::to_bytes", || Ok(write(Cursor::new(Vec::new()), &tensors, compression)?.into_inner()))
}

/// `to_bytes` without blocking, on every target. The reads start with this call.
///
/// # Errors
///
/// As its blocking twin.
pub fn to_bytes_async(
    tensors: impl IntoIterator<Item = (impl AsRef<str>, impl AsTensor)>,
    compression: Compression,
) -> impl Future<Output = Result<Vec<u8>>> + 'static {
    start_to_bytes(owned(tensors), compression)
}

fn start_to_bytes(
    tensors: Result<Vec<(String, Tensor)>>,
    compression: Compression,
) -> impl Future<Output = Result<Vec<u8>>> + use<> {
    let started = tensors.and_then(|tensors| {
        let packer = NpzPacker::new(Cursor::new(Vec::new()), &tensors, compression)?;
        Ok(write_all_async(packer, &tensors, NpzPacker::write))
    });
    let bytes = async { Ok(started?.await?.finish()?.into_inner()) };
    async { bytes.await.map_err(|error: Error| error.during("npz::to_bytes_async")) }
}

#[cfg(not(target_family = "wasm"))]
pub(super) fn write<W: Write + Seek>(sink: W, tensors: &[(String, Tensor)], compression: Compression) -> Result<W> {
    write_all(NpzPacker::new(sink, tensors, compression)?, tensors, NpzPacker::write)?.finish()
}

fn zip_error(error: ZipError) -> Error {
    match error {
        ZipError::Io(error) => read_error(error),
        ZipError::InvalidArchive(why) => error!(Format, "the archive is truncated or damaged: {why}"),
        other => error!(Format, "{other}"),
    }
}
