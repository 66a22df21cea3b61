//! One copy to the host, through one staging buffer.
//!
//! The bytes are looked at only by a thread that wants them: wgpu's `destroy` panics while a view of them exists, so none
//! may exist behind the program's back.

use std::ops::Range;
use std::sync::{Arc, Mutex};

use super::queue::Queue;
use super::{Check, Gpu, Lease, words_around};
use crate::error::{Error, Result, error};
use crate::sync::lock;

/// What a serial number takes at the start of a staging buffer, which keeps every element after it aligned.
const SERIAL_BYTES: u64 = 16;

/// Takes over a download in wgpu's callback, so nothing is left behind when nobody waits for it any more.
pub trait Receiver: FnOnce(Download) + wgpu::WasmNotSend + 'static {}

impl<T: FnOnce(Download) + wgpu::WasmNotSend + 'static> Receiver for T {}

/// A staging buffer that has to be unmapped before it returns to the pool.
pub struct Download {
    staging: Lease,
    gpu: Arc<Gpu>,
    /// Where in it the bytes are that were asked for.
    wanted: Range<u64>,
    mapped_bytes: u64,
    is_mapped: bool,
    /// The serial number that has to come with them.
    serial: Option<u32>,
}

/// At least one word, since nothing less can be mapped.
fn words_for(bytes: &Range<u64>) -> Range<u64> {
    words_around(&(bytes.start..bytes.end.max(bytes.start + 1)))
}

impl Queue {
    /// The bytes of a staging buffer that precede a download's.
    pub fn download_overhead(&self) -> u64 {
        if self.serials().is_some() { SERIAL_BYTES } else { 0 }
    }

    /// The size of a staging buffer for `bytes`.
    pub fn staging_bytes(&self, bytes: &Range<u64>) -> u64 {
        let words = words_for(bytes);
        self.download_overhead() + words.end - words.start
    }
}

impl Download {
    pub fn encode(
        queue: &Queue,
        encoder: &mut wgpu::CommandEncoder,
        source: &wgpu::Buffer,
        bytes: Range<u64>,
        staging: Lease,
        serial: Option<u32>,
    ) -> Self {
        let (words, start) = (words_for(&bytes), queue.download_overhead());
        encoder.copy_buffer_to_buffer(source, words.start, &staging.allocation.buffer, start, words.end - words.start);
        let wanted = start + bytes.start - words.start..start + bytes.end - words.start;
        Self {
            staging,
            gpu: Arc::clone(&queue.gpu),
            wanted,
            mapped_bytes: queue.staging_bytes(&bytes),
            is_mapped: false,
            serial,
        }
    }

    /// Asks for the submitted copy to be mapped. A failure shows when the bytes are looked at.
    pub fn map(mut self, receiver: Box<dyn Receiver>) {
        let buffer = self.staging.allocation.buffer.clone();
        buffer.map_async(wgpu::MapMode::Read, 0..self.mapped_bytes, move |outcome| {
            self.is_mapped = outcome.is_ok();
            receiver(self);
        });
    }

    pub fn look<T>(&self, look: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
        let view = || self.staging.allocation.buffer.get_mapped_range(0..self.mapped_bytes).ok();
        let view = self.is_mapped.then(view).flatten().ok_or_else(lost)?;
        if self.serial.is_some_and(|serial| view[..4] != serial.to_le_bytes()) {
            drop(view);
            // There is no telling which buffers that work was to write.
            return Err(self.gpu.lose("the GPU abandoned some work, as it does on a timeout or a lack of memory"));
        }
        look(&view[self.wanted.start as usize..self.wanted.end as usize])
    }
}

impl Drop for Download {
    fn drop(&mut self) {
        // This fails if the mapping did, which must not reach the device's own handler.
        self.gpu.checked(&Check::pending(), || self.staging.allocation.buffer.unmap());
    }
}

fn lost() -> Error {
    error!(DeviceLost, "the device was lost before the result could be read")
}

/// Where a download can be awaited. That needs the device to be polled on native.
pub struct PendingDownload {
    download: Arc<Mutex<Option<Download>>>,
    arrived: Check,
}

impl PendingDownload {
    pub fn new(gpu: &Gpu) -> (Self, impl Receiver) {
        let arrival = Self { download: Arc::default(), arrived: gpu.awaited_check() };
        let (place, arrived) = (Arc::clone(&arrival.download), arrival.arrived.clone());
        let receiver = move |download| {
            *lock(&place) = Some(download);
            arrived.settle(Ok(()));
        };
        (arrival, receiver)
    }

    pub fn is_pending(&self) -> bool {
        self.arrived.is_pending()
    }

    /// The download, once it is no longer pending.
    pub fn take(self) -> Result<Download> {
        self.arrived.so_far()?;
        lock(&self.download).take().ok_or_else(lost)
    }

    pub async fn wait(self) -> Result<Download> {
        self.arrived.outcome().await?;
        self.take()
    }
}
