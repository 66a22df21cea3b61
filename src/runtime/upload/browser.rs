//! Uploads by `writeBuffer`, for which a browser keeps staging memory of its own.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use super::{BATCH_UPLOAD_BYTES, UPLOAD_OVERHEAD, in_words};
use crate::error::Result;
use crate::runtime::encode::Encoding;
use crate::runtime::free_lists::Usage;
use crate::runtime::memory::Allocation;
use crate::runtime::{Check, Runtime, Status};
use crate::sync::lock;

/// The size of the buffer in which a batch's uploads wait for their place among its commands.
const WAITING_BYTES: u64 = 4 << 20;

/// The bytes of a batch's uploads that take a place among its commands.
#[derive(Default)]
pub struct Uploads {
    bytes: Vec<u8>,
    /// Where they wait on the device.
    waiting_room: Option<Arc<Allocation>>,
}

/// Copies some words of those to the start of a buffer.
pub struct Upload {
    words: Range<u64>,
    target: Arc<Allocation>,
}

impl Uploads {
    /// Does what has to come before the batch's commands.
    pub fn begin(&mut self, encoding: &mut Encoding) {
        self.waiting_room.take_if(|room| room.created.has_failed());
        if let Some(room) = &self.waiting_room {
            encoding.queue.gpu.queue.write_buffer(&room.buffer, 0, &self.bytes);
        }
    }

    pub fn encode(&self, Upload { words, target }: &Upload, encoding: &mut Encoding) {
        if let Some(room) = self.waiting_room.as_ref().filter(|_| !target.created.has_failed()) {
            encoding.copies().copy_buffer_to_buffer(
                &room.buffer,
                words.start,
                &target.buffer,
                0,
                words.end - words.start,
            );
        }
    }
}

impl Runtime {
    pub(super) fn write(&self, data: &[u8], target: &Arc<Allocation>, status: &mut Status) -> Result<()> {
        // `writeBuffer` runs before the commands that are not submitted yet, which would then see the new data.
        if !data.is_empty() && lock(&self.batch).uses(target) {
            if let Some(room) = self.waiting_room_for(data) {
                self.write_in_order(data, room, target, status);
                return Ok(());
            }
            self.submit();
        }
        let gpu = self.gpu();
        for (chunk, offset) in data.chunks(BATCH_UPLOAD_BYTES).zip((0..).step_by(BATCH_UPLOAD_BYTES)) {
            let ((words, last_word), written) = (in_words(chunk), Check::pending());
            gpu.checked(&written, || {
                gpu.queue.write_buffer(&target.buffer, offset, words);
                if let Some(word) = last_word {
                    gpu.queue.write_buffer(&target.buffer, offset + words.len() as u64, &word);
                }
            });
            status.add(&written);
            let mut batch = lock(&self.batch);
            batch.upload_bytes += chunk.len() + UPLOAD_OVERHEAD;
            self.leave(batch, None);
        }
        Ok(())
    }

    /// The buffer for uploads to wait in, unless `data` is so large that a submit costs little beside it.
    fn waiting_room_for(&self, data: &[u8]) -> Option<&Arc<Allocation>> {
        let size = WAITING_BYTES.min(self.pool.largest_buffer);
        if data.len() as u64 > size / 2 {
            return None;
        }
        let room = self.waiting_room.get_or_init(|| self.queue.lease(size, Usage::Uploads).ok());
        room.as_ref().map(|lease| &lease.allocation).filter(|room| !room.created.has_failed())
    }

    fn write_in_order(&self, data: &[u8], room: &Arc<Allocation>, target: &Arc<Allocation>, status: &mut Status) {
        status.add(&room.created);
        let len = data.len().next_multiple_of(4);
        let mut batch = self.batch_where(|batch| (batch.uploads.bytes.len() + len) as u64 <= room.buffer.size());
        let Uploads { bytes, waiting_room } = &mut batch.uploads;
        let start = bytes.len();
        bytes.extend_from_slice(data);
        bytes.resize(start + len, 0);
        waiting_room.get_or_insert_with(|| Arc::clone(room));
        target.last_batch.store(batch.number, Ordering::Release);
        batch.push_upload(Upload { words: start as u64..(start + len) as u64, target: Arc::clone(target) });
        batch.upload_bytes += len + UPLOAD_OVERHEAD;
        self.leave(batch, Some(status));
    }
}
