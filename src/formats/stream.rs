//! What the file formats share: reading without trusting a claimed size, and naming the cause of an error.

use std::borrow::Borrow;
use std::collections::HashSet;
use std::fmt::Display;
use std::io::{self, Read};

use crate::Tensor;
use crate::error::{Error, Result, ensure, error};

/// Runs `body`, whose errors then say which file or tensor they are about.
pub(super) fn about<T>(subject: impl Display, body: impl FnOnce() -> Result<T>) -> Result<T> {
    body().map_err(|error| Error::new(error.kind(), format!("{subject}: {error}")))
}

pub(super) fn about_tensor<T>(name: &str, body: impl FnOnce() -> Result<T>) -> Result<T> {
    about(format_args!("tensor {name:?}"), body)
}

/// Tells bad bytes, which parsers and decompressors report as I/O errors too, from a failure of the system.
pub(super) fn io_error(error: io::Error) -> Error {
    use io::ErrorKind::{InvalidData, InvalidInput, OutOfMemory, UnexpectedEof, Unsupported};
    match error.kind() {
        UnexpectedEof => error!(Format, "the file is truncated: {error}"),
        InvalidData | InvalidInput if error.raw_os_error().is_none() => error!(Format, "the file is damaged: {error}"),
        Unsupported if error.raw_os_error().is_none() => error!(Format, "{error}"),
        OutOfMemory => error!(OutOfMemory, "the host refused the memory for it"),
        _ => error!(Io, "{error}"),
    }
}

/// Refuses a `part` of a file that needs more bytes than are left.
pub(super) fn check_room(part: impl Display, needed: u64, left: u64) -> Result<()> {
    ensure!(needed <= left, Format, "the file is truncated: {part} takes {needed} bytes, but {left} are left");
    Ok(())
}

/// The next `len` bytes. Memory grows as they arrive, since a compressed stream can claim any length.
pub(super) fn read_part(source: impl Read, part: impl Display, len: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(len).read_to_end(&mut bytes).map_err(io_error)?;
    check_room(part, len, bytes.len() as u64)?;
    Ok(bytes)
}

pub(super) fn check_unique<'a>(names: impl IntoIterator<Item = &'a str>) -> Result<()> {
    let mut seen = HashSet::new();
    for name in names {
        ensure!(seen.insert(name), Value, "two tensors are named {name:?}");
    }
    Ok(())
}

/// A caller's tensors, in a form that borrows nothing.
pub(super) fn owned(
    tensors: impl IntoIterator<Item = (impl AsRef<str>, impl Borrow<Tensor>)>,
) -> Vec<(String, Tensor)> {
    tensors.into_iter().map(|(name, tensor)| (name.as_ref().to_owned(), tensor.borrow().clone())).collect()
}

/// Starts reading every tensor. The future hands each one's name and bytes to `write`, in order, and gives `file` back.
pub(super) fn write_all_async<F>(
    mut file: F,
    tensors: &[(String, Tensor)],
    write: fn(&mut F, &str, &[u8]) -> Result<()>,
) -> impl Future<Output = Result<F>> + use<F> {
    let reads: Vec<_> =
        tensors.iter().map(|(name, tensor)| (name.clone(), tensor.future_of(Tensor::read_bytes))).collect();
    async move {
        for (name, read) in reads {
            let bytes = read.await;
            write(&mut file, &name, &about_tensor(&name, || bytes)?)?;
        }
        Ok(file)
    }
}

/// [`write_all_async`], blocking, and holding one tensor's bytes at a time.
#[cfg(not(target_family = "wasm"))]
pub(super) fn write_all<F>(
    mut file: F,
    tensors: &[(String, Tensor)],
    write: fn(&mut F, &str, &[u8]) -> Result<()>,
) -> Result<F> {
    for (name, tensor) in tensors {
        write(&mut file, name, &about_tensor(name, || tensor.wait_for(Tensor::read_bytes))?)?;
    }
    Ok(file)
}
