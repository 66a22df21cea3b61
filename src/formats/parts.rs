//! Reads the parts of a file without trusting a claimed size.

use std::fmt::Display;
use std::io::Read;

use super::causes::read_error;
use crate::error::{Result, ensure};

/// Refuses a `part` of a file that needs more bytes than are left.
pub(super) fn check_room(part: impl Display, needed: u64, left: u64) -> Result<()> {
    ensure!(needed <= left, Format, "the file is truncated: {part} takes {needed} bytes, but {left} are left");
    Ok(())
}

/// The next `len` bytes. Memory grows as they arrive, since a compressed stream can claim any length.
pub(super) fn read_part(source: impl Read, part: impl Display, len: u64) -> Result<Vec<u8>> {
    read_into(Vec::new(), source, part, len)
}

/// [`read_part`] where the file is known to be long enough. Growing takes up to twice the memory, which the web lacks.
#[cfg(feature = "safetensors")]
pub(super) fn read_checked_part(source: impl Read, part: impl Display, len: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(len.try_into().unwrap_or(usize::MAX)).map_err(|refusal| read_error(refusal.into()))?;
    read_into(bytes, source, part, len)
}

fn read_into(mut bytes: Vec<u8>, source: impl Read, part: impl Display, len: u64) -> Result<Vec<u8>> {
    source.take(len).read_to_end(&mut bytes).map_err(read_error)?;
    check_room(part, len, bytes.len() as u64)?;
    Ok(bytes)
}
