//! Copies between tensors and a caller's buffers.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use super::{Check, Runtime, Status, Storage};
use crate::error::{ErrorKind, Result, error};

/// Some whole words of a buffer, and the offset that they are copied to.
pub type CopyRange<'a> = (&'a wgpu::Buffer, Range<u64>, u64);

impl Runtime {
    /// A new buffer of `capacity` bytes that starts with `words` of `source`.
    pub fn copy_in(&self, source: &wgpu::Buffer, words: Range<u64>, capacity: u64) -> Result<Storage> {
        let (lease, mut status, bytes) = (self.allocate(capacity)?, Status::default(), words.end - words.start);
        status.add(&lease.allocation.created);
        self.copy_alone(&[(source, words, 0)], &lease.allocation.buffer, &mut status)?;
        Ok(Storage { buffer: Arc::new(lease), bytes, status })
    }

    /// Waits for what kernels have yet to report to `status`, such as of the indices of a recent `take`.
    ///
    /// Not for its other checks: one may be of the submit that is running the caller as a callback.
    #[cfg(not(target_family = "wasm"))]
    pub fn wait_for_reports(&self, status: &Status) -> Result<()> {
        let reports = self.gpu().awaited_by(status);
        if !reports.is_empty() {
            self.submit();
            self.gpu().wait(None);
        }
        reports.iter().try_for_each(|report| pollster::block_on(report.outcome()))
    }

    /// Submits all queued work and then the copies, unless `status` is known to have failed by then.
    ///
    /// They get a submit of their own, since a caller's unusable buffer spoils the whole submit that it is in.
    pub fn copy_alone(&self, stretches: &[CopyRange], target: &wgpu::Buffer, status: &mut Status) -> Result<()> {
        self.submit();
        status.so_far()?;
        let copied = Check::pending();
        self.queue.submit(&copied, |encoding| {
            for (source, words, offset) in stretches {
                encoding.copies().copy_buffer_to_buffer(source, words.start, target, *offset, words.end - words.start);
            }
        });
        self.gpu().check_alive()?;
        status.add(&copied);
        copied.so_far().map_err(|error| match error.kind() {
            ErrorKind::Driver => error!(Value, "the buffer is mapped, destroyed or of another device, so {error}"),
            _ => error,
        })?;
        let bytes: u64 = stretches.iter().map(|(_, words, _)| words.end - words.start).sum();
        self.bytes_moved.fetch_add(2 * bytes, Ordering::Relaxed);
        Ok(())
    }
}
