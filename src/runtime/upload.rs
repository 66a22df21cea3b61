//! Moves bytes to the device.

use std::sync::Arc;

use super::memory::Allocation;
use super::shelves::Usage;
use super::{Check, Runtime, Status, Storage};
use crate::error::Result;

/// wgpu stages an upload in memory that lives until the next submit is done, and loses the device when that runs out.
const UPLOAD_CHUNK: usize = 16 << 20;
/// What an upload counts for towards a submit, in addition to its size.
const UPLOAD_OVERHEAD: u64 = 1 << 16;
/// The size of the buffer in which a batch's uploads wait for their place among its commands.
const WAITING_BYTES: u64 = 4 << 20;

impl Runtime {
    /// A buffer that holds `data`, padded to `capacity` bytes.
    pub fn upload(&self, data: &[u8], capacity: u64) -> Result<Storage> {
        let (lease, mut status) = (self.allocate(capacity)?, Status::default());
        let target = &lease.allocation;
        status.add(&target.created);
        // `write_buffer` runs before the commands that are not submitted yet, which would then see the new data.
        if data.is_empty() || !self.is_still_to_be_used(target) {
            self.write(data, target, &mut status)?;
        } else if let Some(waiting_room) = self.waiting_room_for(data) {
            self.record_upload(data, waiting_room, target, self.upload_work(data), &mut status);
        } else {
            self.submit();
            self.write(data, target, &mut status)?;
        }
        Ok(Storage { buffer: Arc::new(lease), bytes: data.len() as u64, status })
    }

    /// The buffer for uploads to wait in, unless `data` is so large that a submit costs little beside it.
    fn waiting_room_for(&self, data: &[u8]) -> Option<&Arc<Allocation>> {
        let size = WAITING_BYTES.min(self.pool.largest_buffer);
        if data.len() as u64 > size / 2 {
            return None;
        }
        if self.waiting_room.get().is_none() {
            // Not made inside the cell's lock, where it could wait for the turn of a thread that waits for the cell.
            let _ = self.waiting_room.set(self.queue.lease(size, Usage::Uploads).ok()?);
        }
        self.waiting_room.get().map(|lease| &lease.allocation).filter(|room| !room.created.has_failed())
    }

    fn write(&self, data: &[u8], target: &Allocation, status: &mut Status) -> Result<()> {
        let gpu = self.gpu();
        for (chunk, offset) in data.chunks(UPLOAD_CHUNK).zip((0..).step_by(UPLOAD_CHUNK)) {
            let (words, rest) = chunk.split_at(chunk.len() / 4 * 4);
            let mut last_word = [0; 4];
            last_word[..rest.len()].copy_from_slice(rest);
            let written = Check::pending();
            gpu.checked(&written, || {
                if !words.is_empty() {
                    gpu.queue.write_buffer(&target.buffer, offset, words);
                }
                if !rest.is_empty() {
                    gpu.queue.write_buffer(&target.buffer, offset + words.len() as u64, &last_word);
                }
            });
            written.so_far()?;
            status.add(&written);
            self.add_work(self.upload_work(chunk));
        }
        Ok(())
    }

    /// A chunk always fills a batch, so that no more than a few are ever staged.
    fn upload_work(&self, data: &[u8]) -> u64 {
        (data.len() as u64 + UPLOAD_OVERHEAD) * self.batch_work.div_ceil(UPLOAD_CHUNK as u64)
    }
}
