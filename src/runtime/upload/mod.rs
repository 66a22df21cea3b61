//! Moves bytes to the device.
//!
//! An upload runs ahead of its batch's commands, so that it ends no compute pass. Only where those still use the
//! recycled buffer that it fills does it take its place among them.

#[cfg(target_family = "wasm")]
mod browser;
#[cfg(not(target_family = "wasm"))]
mod native;

use std::sync::Arc;

#[cfg(target_family = "wasm")]
pub use browser::{Upload, Uploads};
#[cfg(not(target_family = "wasm"))]
pub use native::{Upload, Uploads};

use super::{Runtime, Status, Storage};
use crate::error::Result;

/// Staging memory lives until its submit is done, so a batch is full with this many bytes of uploads. On native, the
/// pool keeps that much for the next batch.
pub const BATCH_UPLOAD_BYTES: usize = if cfg!(target_family = "wasm") { 16 << 20 } else { 4 << 20 };
/// What an upload counts for towards that, in addition to its size.
const UPLOAD_OVERHEAD: usize = BATCH_UPLOAD_BYTES / 256;

impl Runtime {
    /// A buffer that holds `data`, padded to `capacity` bytes.
    pub fn upload(&self, data: &[u8], capacity: u64) -> Result<Storage> {
        let (lease, mut status) = (self.allocate(capacity)?, Status::default());
        status.add(&lease.allocation.created);
        self.write(data, &lease.allocation, &mut status)?;
        Ok(Storage { buffer: Arc::new(lease), bytes: data.len() as u64, status })
    }
}

/// The whole words of `data`, and the bytes after them as a word that is filled up with zeros.
fn in_words(data: &[u8]) -> (&[u8], Option<[u8; 4]>) {
    let (words, rest) = data.split_at(data.len() / 4 * 4);
    (words, (!rest.is_empty()).then(|| std::array::from_fn(|at| rest.get(at).copied().unwrap_or(0))))
}
