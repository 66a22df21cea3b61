//! NumPy's `.npy` files, which hold one array each. With the feature `npy`.
//!
//! Files of either byte order and of C or Fortran order load, however their writer spelled the header. The format has no
//! bf16 and no f8.
//!
//! ```
//! use wgtensor::prelude::*;
//! use wgtensor::npy;
//!
//! # let gpu = Device::new()?;
//! # let folder = tempfile::tempdir().unwrap();
//! # let path = folder.path().join("x.npy");
//! npy::save(&path, Tensor::arange(&gpu, 0..3, DType::I32))?;
//! assert_eq!(npy::load(&gpu, &path).to_vec::<i32>()?, [0, 1, 2]);
//!
//! let bytes = pollster::block_on(npy::to_bytes_async(&Tensor::eye(&gpu, 2, DType::F16)?))?; // as on the web
//! assert_eq!(npy::from_bytes(&gpu, &bytes)?.shape(), [2, 2]);
//! # Ok::<(), wgtensor::Error>(())
//! ```

mod descr;
mod header;
mod literal;

use std::io::Read;
#[cfg(not(target_family = "wasm"))]
use std::{io::Write, path::Path};

use header::NpyHeader;
pub(super) use header::header_of;

use super::parts::{check_room, read_part};
#[cfg(not(target_family = "wasm"))]
use super::{causes::io_error, disk};
use crate::error::{Error, Result, named};
use crate::sync::BoxedFuture;
use crate::{Device, IntoTensor, Tensor};

/// The array in the file at `path`. Native only.
///
/// # Errors
///
/// If the file cannot be read, and as [`from_bytes`].
#[cfg(not(target_family = "wasm"))]
pub fn load(device: &Device, path: impl AsRef<Path>) -> Result<Tensor> {
    disk::at_path("npy::load", path.as_ref(), |path| read_file(device, path))
}

/// The array in the bytes of a file.
///
/// # Errors
///
/// If the file is damaged or truncated, tensors lack its dtype, or the array does not fit the device.
pub fn from_bytes(device: &Device, bytes: &[u8]) -> Result<Tensor> {
    named("npy::from_bytes", || read(device, bytes, bytes.len() as u64))
}

/// Writes `tensor` to `path`. A file that is there stays as it is until the new one is complete. Native only.
///
/// # Errors
///
/// If the file cannot be written, and as [`to_bytes`].
#[cfg(not(target_family = "wasm"))]
pub fn save(path: impl AsRef<Path>, tensor: impl IntoTensor) -> Result<()> {
    let tensor = &tensor.into_tensor()?;
    disk::at_path("npy::save", path.as_ref(), |path| disk::replace(path, |sink| write(sink, tensor)))
}

/// The bytes of a file that holds `tensor`. Native only.
///
/// # Errors
///
/// If the tensor is bf16 or f8, or cannot be read.
#[cfg(not(target_family = "wasm"))]
pub fn to_bytes(tensor: impl IntoTensor) -> Result<Vec<u8>> {
    let tensor = &tensor.into_tensor()?;
    named("npy::to_bytes", || Ok([header_of(tensor)?, tensor.wait_for(Tensor::collect_bytes)?].concat()))
}

/// `to_bytes` without blocking, on every target. The read starts with this call.
///
/// # Errors
///
/// As its blocking twin.
pub fn to_bytes_async(tensor: impl IntoTensor) -> BoxedFuture<Result<Vec<u8>>> {
    let started =
        tensor.into_tensor().and_then(|tensor| Ok((header_of(&tensor)?, tensor.future_of(Tensor::collect_bytes))));
    let bytes = async {
        let (header, read) = started?;
        Ok([header, read.await?].concat())
    };
    Box::pin(async { bytes.await.map_err(|error: Error| error.during("npy::to_bytes_async")) })
}

#[cfg(not(target_family = "wasm"))]
pub(super) fn write<W: Write>(mut sink: W, tensor: &Tensor) -> Result<W> {
    let parts = [header_of(tensor)?, tensor.wait_for(Tensor::collect_bytes)?];
    parts.iter().try_for_each(|part| sink.write_all(part)).map_err(io_error)?;
    Ok(sink)
}

#[cfg(not(target_family = "wasm"))]
pub(super) fn read_file(device: &Device, path: &Path) -> Result<Tensor> {
    let file = disk::open(path)?;
    read(device, &file, file.metadata().map_err(io_error)?.len())
}

/// Reads one array from a source of at most `len` bytes, and leaves what follows it, as NumPy does.
pub(super) fn read(device: &Device, mut source: impl Read, len: u64) -> Result<Tensor> {
    let NpyHeader { dtype, mut shape, big_endian, fortran_order, len: header_len } = NpyHeader::read(&mut source)?;
    let claimed = shape.iter().fold(dtype.bytes_for(1), |bytes, &size| bytes.saturating_mul(size as u64));
    let part = format_args!("{dtype} {shape:?}");
    check_room(part, claimed, len.saturating_sub(header_len))?;
    let mut bytes = read_part(source, part, device.engine().capabilities.stored_bytes(dtype, &shape)?)?;
    if big_endian {
        bytes.chunks_exact_mut(dtype.part().size_in_bytes()).for_each(<[u8]>::reverse);
    }
    if !fortran_order {
        return Tensor::uploaded(device, &bytes, &shape, dtype);
    }
    shape.reverse();
    let reversed_axes: Vec<_> = (0..shape.len()).rev().collect();
    Tensor::uploaded(device, &bytes, &shape, dtype)?.permute(&reversed_axes[..])
}
