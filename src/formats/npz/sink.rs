//! Keeps I/O errors from zip's writer, which tries to finish an archive when it is dropped and prints why it could not.

use std::io::{self, Seek, SeekFrom, Write};
use std::sync::{Arc, OnceLock};

use crate::error::Error;
use crate::formats::causes::io_error;

/// A sink that never fails. It notes the first error in `failure`, and from then on only counts bytes.
pub(super) struct QuietSink<W> {
    pub inner: W,
    failure: Arc<OnceLock<Error>>,
    position: u64,
    len: u64,
}

impl<W> QuietSink<W> {
    /// `inner` has to be empty.
    pub fn new(inner: W, failure: Arc<OnceLock<Error>>) -> Self {
        Self { inner, failure, position: 0, len: 0 }
    }

    fn attempt<T>(&mut self, step: impl FnOnce(&mut W) -> io::Result<T>) {
        if self.failure.get().is_none()
            && let Err(error) = step(&mut self.inner)
        {
            self.failure.get_or_init(|| io_error(error));
        }
    }
}

impl<W: Write> Write for QuietSink<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.attempt(|inner| inner.write_all(bytes));
        self.position += bytes.len() as u64;
        self.len = self.len.max(self.position);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.attempt(W::flush);
        Ok(())
    }
}

impl<W: Seek> Seek for QuietSink<W> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.attempt(|inner| inner.seek(to));
        self.position = match to {
            SeekFrom::Start(position) => position,
            SeekFrom::Current(offset) => self.position.saturating_add_signed(offset),
            SeekFrom::End(offset) => self.len.saturating_add_signed(offset),
        };
        Ok(self.position)
    }
}
