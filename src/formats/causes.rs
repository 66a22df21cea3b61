//! Names the cause of an error in a file, and the file or tensor that it is about.

use std::fmt::Display;
use std::io;

use crate::error::{Error, Result, error};

/// Runs `body`, whose errors then say which file or tensor they are about.
pub(super) fn about<T>(subject: impl Display, body: impl FnOnce() -> Result<T>) -> Result<T> {
    body().map_err(|error| error.about(subject))
}

pub(super) fn about_tensor<T>(name: &str, body: impl FnOnce() -> Result<T>) -> Result<T> {
    about(format_args!("tensor {name:?}"), body)
}

/// A failure of the system, or a path that it refuses.
pub(super) fn io_error(error: io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::OutOfMemory => error!(OutOfMemory, "the host refused the memory for it"),
        _ => Error::of_system(error),
    }
}

/// Tells bad bytes, which decompressors report as I/O errors too, from a failure of the system.
pub(super) fn read_error(error: io::Error) -> Error {
    use io::ErrorKind::{InvalidData, InvalidInput, UnexpectedEof, Unsupported};
    match error.kind() {
        UnexpectedEof => error!(Format, "the file is truncated: {error}"),
        InvalidData | InvalidInput if error.raw_os_error().is_none() => error!(Format, "the file is damaged: {error}"),
        Unsupported if error.raw_os_error().is_none() => error!(Format, "{error}"),
        _ => io_error(error),
    }
}
