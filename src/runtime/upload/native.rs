//! Uploads through staging buffers of our own. `write_buffer` loses the device when it cannot get one.
//!
//! A staging buffer is mapped at all times but from its batch's submit until the GPU is done with it. Then it returns to
//! the pool.

use std::ops::Range;

use super::{UPLOAD_OVERHEAD, in_words};
use crate::error::{Error, Result, error};
use crate::runtime::encode::Encoding;
use crate::runtime::free_lists::Usage;
use crate::runtime::memory::Allocation;
use crate::runtime::{Check, Lease, Runtime, Status};
use crate::sync::lock;

/// wgpu zeroes a new staging buffer. One of this size is still in the cache when it is filled.
const PIECE_BYTES: usize = 1 << 20;
/// Small uploads share a buffer.
const SMALLEST_STAGING: u64 = 64 << 10;

/// A batch's staging buffers, and the copies from them that come before its commands.
#[derive(Default)]
pub struct Uploads {
    staging: Vec<Lease>,
    /// The bytes of the last one that are still free.
    free: Range<u64>,
    ahead: Vec<Upload>,
}

/// Copies some words of a staging buffer to an offset in another.
pub struct Upload {
    source: wgpu::Buffer,
    words: Range<u64>,
    target: wgpu::Buffer,
    offset: u64,
}

impl Uploads {
    /// Does what has to come before the batch's commands.
    pub fn begin(&mut self, encoding: &mut Encoding) {
        for lease in self.staging.drain(..) {
            let buffer = lease.allocation.buffer.clone();
            buffer.unmap();
            encoding.copies().map_buffer_on_submit(&buffer, wgpu::MapMode::Write, .., move |_| drop(lease));
        }
        self.ahead.iter().for_each(|upload| self.encode(upload, encoding));
    }

    pub fn encode(&self, Upload { source, words, target, offset }: &Upload, encoding: &mut Encoding) {
        encoding.copies().copy_buffer_to_buffer(source, words.start, target, *offset, words.end - words.start);
    }

    fn has_room_for(&self, len: u64) -> bool {
        self.free.start + len <= self.free.end
    }

    fn add_staging(&mut self, lease: Lease) {
        self.free = 0..lease.allocation.buffer.size();
        self.staging.push(lease);
    }

    /// Writes `data` to the last staging buffer, which has room for it.
    fn stage(&mut self, data: &[u8], target: &wgpu::Buffer, offset: u64) -> Result<Upload> {
        let source = self.staging.last().ok_or_else(lost)?.allocation.buffer.clone();
        let words = self.free.start..self.free.start + data.len().next_multiple_of(4) as u64;
        let (mut view, (whole, last_word)) =
            (source.get_mapped_range_mut(words.clone()).map_err(|_| lost())?, in_words(data));
        view.slice(..whole.len()).copy_from_slice(whole);
        if let Some(word) = last_word {
            view.slice(whole.len()..).copy_from_slice(&word);
        }
        self.free.start = words.end.next_multiple_of(wgpu::MAP_ALIGNMENT);
        Ok(Upload { source, words, target: target.clone(), offset })
    }
}

fn lost() -> Error {
    error!(DeviceLost, "the device was lost before the data could be uploaded")
}

impl Runtime {
    pub(super) fn write(&self, data: &[u8], target: &Allocation, status: &mut Status) -> Result<()> {
        for (piece, offset) in data.chunks(PIECE_BYTES).zip((0..).step_by(PIECE_BYTES)) {
            let (len, mut batch) = (piece.len().next_multiple_of(4) as u64, lock(&self.batch));
            if !batch.uploads.has_room_for(len) {
                // Getting a buffer runs callbacks, which may queue work.
                drop(batch);
                let staging = self.mapped_staging(len.max(SMALLEST_STAGING))?;
                batch = lock(&self.batch);
                batch.uploads.add_staging(staging);
            }
            let upload = batch.uploads.stage(piece, &target.buffer, offset)?;
            match batch.uses(target) {
                true => batch.push_upload(upload),
                false => batch.uploads.ahead.push(upload),
            }
            batch.upload_bytes += piece.len() + UPLOAD_OVERHEAD;
            self.leave(batch, Some(status));
        }
        Ok(())
    }

    fn mapped_staging(&self, bytes: u64) -> Result<Lease> {
        let lease = self.making_room(|| self.queue.lease(bytes, Usage::Staging))?;
        let (gpu, buffer) = (self.gpu(), &lease.allocation.buffer);
        // A new one is not made mapped: on OpenGL, mapping a buffer that was refused loses the device.
        if buffer.get_mapped_range_mut(..).is_err() {
            gpu.checked(&Check::pending(), || buffer.map_async(wgpu::MapMode::Write, .., |_| ()));
            gpu.poll();
        }
        Ok(lease)
    }
}
