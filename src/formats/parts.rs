//! Reads the parts of a file without trusting a claimed size.

use std::fmt::Display;
use std::io::Read;

use super::causes::io_error;
use crate::error::{Result, ensure};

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
