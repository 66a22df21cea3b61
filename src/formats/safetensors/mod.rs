//! `.safetensors` files, in which models are published. With the feature `safetensors`.
//!
//! The format has every dtype but c128. The functions here take whole files. [`Reader`] gives the metadata, and with
//! `Writer` it goes through a file of any size in little memory.
//!
//! ```
//! use wgtensor::safetensors::{self, Metadata};
//! use wgtensor::{DType, Device, Tensor};
//!
//! # let gpu = Device::new()?;
//! # let folder = tempfile::tempdir().unwrap();
//! # let path = folder.path().join("model.safetensors");
//! let (weight, bias) = (Tensor::eye(&gpu, 4, DType::BF16)?, Tensor::zeros(&gpu, [4], DType::F32)?);
//! safetensors::save(&path, [("weight", &weight), ("bias", &bias)], &Metadata::new())?;
//!
//! let model = safetensors::load(&gpu, &path)?;
//! assert_eq!((model["weight"].dtype(), model["bias"].shape()), (DType::BF16, &[4][..]));
//!
//! let bytes = pollster::block_on(safetensors::to_bytes_async(&model, &Metadata::new()))?; // as on the web
//! assert_eq!(safetensors::from_bytes(&gpu, &bytes)?.len(), 2);
//! # Ok::<(), wgtensor::Error>(())
//! ```

mod entry;
mod header;
mod reader;
mod writer;

use std::collections::BTreeMap;
use std::io::{Cursor, Seek, Write};
#[cfg(not(target_family = "wasm"))]
use std::path::Path;

pub use entry::Entry;
pub use reader::Reader;
use writer::SafetensorsPacker;
#[cfg(not(target_family = "wasm"))]
pub use writer::Writer;

use super::named_tensors::{owned, write_all_async};
#[cfg(not(target_family = "wasm"))]
use super::{disk, named_tensors::write_all};
use crate::error::{Error, Result, named};
use crate::tensor::AsTensor;
use crate::{Device, NamedTensors, Tensor};

/// The free text in a file's header.
pub type Metadata = BTreeMap<String, String>;

/// Every tensor in the file at `path`, by name and in the file's order. Native only.
///
/// # Errors
///
/// If the file cannot be read, and as [`from_bytes`].
#[cfg(not(target_family = "wasm"))]
pub fn load(device: &Device, path: impl AsRef<Path>) -> Result<NamedTensors> {
    disk::at_path("safetensors::load", path.as_ref(), |path| Reader::parse(disk::open(path)?)?.load_all(device))
}

/// Every tensor in the bytes of a file, by name and in the file's order.
///
/// # Errors
///
/// If the file is damaged or truncated, holds a name twice, or a tensor has a dtype that this crate lacks or does not
/// fit the device.
pub fn from_bytes(device: &Device, bytes: &[u8]) -> Result<NamedTensors> {
    named("safetensors::from_bytes", || Reader::parse(Cursor::new(bytes))?.load_all(device))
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
    metadata: &Metadata,
) -> Result<()> {
    let tensors = owned(tensors)?;
    disk::at_path("safetensors::save", path.as_ref(), |path| {
        disk::replace(path, |sink| write(sink, &tensors, metadata))
    })
}

/// The bytes of a file that holds named tensors. Native only.
///
/// # Errors
///
/// If two tensors have one name, one is named `__metadata__`, or one is c128 or cannot be read.
#[cfg(not(target_family = "wasm"))]
pub fn to_bytes(
    tensors: impl IntoIterator<Item = (impl AsRef<str>, impl AsTensor)>,
    metadata: &Metadata,
) -> Result<Vec<u8>> {
    let tensors = owned(tensors)?;
    named("safetensors::to_bytes", || Ok(write(Cursor::new(Vec::new()), &tensors, metadata)?.into_inner()))
}

/// `to_bytes` without blocking, on every target. The reads start with this call.
///
/// # Errors
///
/// As its blocking twin.
pub fn to_bytes_async(
    tensors: impl IntoIterator<Item = (impl AsRef<str>, impl AsTensor)>,
    metadata: &Metadata,
) -> impl Future<Output = Result<Vec<u8>>> + 'static {
    start_to_bytes(owned(tensors), metadata)
}

fn start_to_bytes(
    tensors: Result<Vec<(String, Tensor)>>,
    metadata: &Metadata,
) -> impl Future<Output = Result<Vec<u8>>> + use<> {
    let started = tensors.and_then(|tensors| {
        let packer = packer_for(Cursor::new(Vec::new()), &tensors, metadata)?;
        Ok(write_all_async(packer, &tensors, SafetensorsPacker::write))
    });
    let bytes = async { Ok(started?.await?.finish()?.into_inner()) };
    async { bytes.await.map_err(|error: Error| error.during("safetensors::to_bytes_async")) }
}

#[cfg(not(target_family = "wasm"))]
pub(super) fn write<W: Write + Seek>(sink: W, tensors: &[(String, Tensor)], metadata: &Metadata) -> Result<W> {
    write_all(packer_for(sink, tensors, metadata)?, tensors, SafetensorsPacker::write)?.finish()
}

fn packer_for<W: Write + Seek>(
    sink: W,
    tensors: &[(String, Tensor)],
    metadata: &Metadata,
) -> Result<SafetensorsPacker<W>> {
    let entries = tensors.iter().map(|(name, tensor)| Entry::checked(name.clone(), tensor.shape(), tensor.dtype()));
    SafetensorsPacker::new(sink, entries.collect::<Result<_>>()?, metadata)
}
