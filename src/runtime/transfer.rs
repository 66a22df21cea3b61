//! Moves bytes to and from the device.

use std::ops::Range;
use std::sync::{Arc, Mutex};

use super::memory::{Allocation, Usage};
use super::{Check, Command, Gpu, Lease, Runtime, Status, Storage, words_around};
use crate::error::{Result, error};
use crate::sync::lock;

/// wgpu stages an upload in memory that lives until the next submit is done, and loses the device when that runs out.
const UPLOAD_CHUNK: usize = 16 << 20;
/// What an upload counts for towards a submit, in addition to its size.
const UPLOAD_OVERHEAD: u64 = 1 << 16;

/// Receives the bytes of a download, or refuses them.
type Receiver = Box<dyn FnOnce(&[u8]) -> Result<()> + Send>;

/// Builds the value of a read: from what the earlier pieces gave, the next piece, and the size of all of them together.
/// A piece ends between two elements.
pub type Collect<T> = fn(Option<T>, &[u8], u64) -> Result<T>;

/// A copy of some bytes to the host.
pub struct Download {
    pub(super) source: Arc<Allocation>,
    bytes: Range<u64>,
    /// Taken once the copy is submitted.
    destination: Option<(Lease, Receiver)>,
    done: Check,
}

impl Download {
    /// At least one word, since nothing less can be mapped.
    fn words(&self) -> Range<u64> {
        words_around(&(self.bytes.start..self.bytes.end.max(self.bytes.start + 1)))
    }

    pub(super) fn staging(&self) -> Option<&Arc<Allocation>> {
        self.destination.as_ref().map(|(staging, _)| &staging.allocation)
    }

    pub(super) fn encode(&self, encoder: &mut wgpu::CommandEncoder) {
        if let Some((staging, _)) = &self.destination {
            let words = self.words();
            encoder.copy_buffer_to_buffer(
                &self.source.buffer,
                words.start,
                &staging.allocation.buffer,
                0,
                words.end - words.start,
            );
        }
    }

    /// Asks for the copy to be mapped. The callback owns all that this takes, so nothing is left behind when nobody
    /// waits for it any more.
    ///
    /// The bytes are looked at only by the thread that wants them: wgpu's `destroy` panics while a view of them exists,
    /// so none may exist behind the program's back.
    pub(super) fn start(&mut self, gpu: &Arc<Gpu>) {
        let Some((staging, receiver)) = self.destination.take() else { return };
        let words = self.words();
        let mapped = 0..words.end - words.start;
        let wanted = (self.bytes.start - words.start) as usize..(self.bytes.end - words.start) as usize;
        let (done, buffer) = (self.done.clone(), staging.allocation.buffer.clone());
        let mapping = Mapping { staging, gpu: Arc::clone(gpu) };
        buffer.map_async(wgpu::MapMode::Read, mapped.clone(), move |outcome| {
            done.settle_later(move || match outcome.ok().and_then(|()| mapping.view(mapped)) {
                Some(view) => receiver(&view[wanted]),
                None => Err(error!(DeviceLost, "the device was lost before the result could be read")),
            });
        });
    }
}

/// A staging buffer that has to be unmapped before it returns to the pool.
struct Mapping {
    staging: Lease,
    gpu: Arc<Gpu>,
}

impl Mapping {
    fn view(&self, bytes: Range<u64>) -> Option<wgpu::BufferView> {
        self.staging.allocation.buffer.get_mapped_range(bytes).ok()
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        // This fails if the mapping did, which must not reach the device's own handler.
        self.gpu.checked(&Check::pending(), || self.staging.allocation.buffer.unmap());
    }
}

/// A download on its way.
pub struct Readback<T> {
    received: Arc<Mutex<Option<T>>>,
    status: Status,
    done: Check,
    #[cfg(not(target_family = "wasm"))]
    pub(super) submission: Option<wgpu::SubmissionIndex>,
}

impl<T> Readback<T> {
    /// Needs the device to be polled on native.
    async fn received(self) -> Result<T> {
        let done = self.done.outcome().await;
        // A lost device explains every other failure, but a refused staging buffer only looks like one.
        match (self.status.outcome().await, done) {
            (Err(refusal), Err(loss))
                if refusal.kind() == crate::ErrorKind::Driver && cfg!(not(target_family = "wasm")) =>
            {
                Err(loss)
            }
            (status, done) => status.and(done),
        }?;
        lock(&self.received).take().ok_or_else(|| error!(Driver, "the driver finished a read without delivering it"))
    }
}

impl Runtime {
    /// A buffer that holds `data`, padded to `capacity` bytes.
    pub fn upload(&self, data: &[u8], capacity: u64) -> Result<Storage> {
        let lease = self.allocate(capacity)?;
        let allocation = &lease.allocation;
        // `write_buffer` runs before the commands that are not submitted yet, which would then see the new data.
        if self.is_still_to_be_used(allocation) {
            self.submit();
        }
        let mut status = Status::default();
        status.add(&allocation.created);
        for (chunk, offset) in data.chunks(UPLOAD_CHUNK).zip((0..).step_by(UPLOAD_CHUNK)) {
            let (words, rest) = chunk.split_at(chunk.len() / 4 * 4);
            let mut last_word = [0; 4];
            last_word[..rest.len()].copy_from_slice(rest);
            let written = Check::pending();
            self.gpu.checked(&written, || {
                if !words.is_empty() {
                    self.gpu.queue.write_buffer(&allocation.buffer, offset, words);
                }
                if !rest.is_empty() {
                    self.gpu.queue.write_buffer(&allocation.buffer, offset + words.len() as u64, &last_word);
                }
            });
            written.so_far()?;
            status.add(&written);
            // A chunk always fills a batch, so that no more than a few are ever staged.
            let share = chunk.len() as u64 + UPLOAD_OVERHEAD;
            self.add_work(share * self.batch_work.div_ceil(UPLOAD_CHUNK as u64));
        }
        Ok(Storage { buffer: Arc::new(lease), bytes: data.len() as u64, status })
    }

    /// A command that hands `bytes` of `source` to `receiver`, and the check that the receiver's answer settles.
    pub fn download(
        &self,
        source: &Lease,
        bytes: Range<u64>,
        status: &mut Status,
        receiver: impl FnOnce(&[u8]) -> Result<()> + Send + 'static,
    ) -> Result<(Command, Check)> {
        let done = self.gpu.awaited_check();
        let mut download =
            Download { source: Arc::clone(&source.allocation), bytes, destination: None, done: done.clone() };
        let words = download.words();
        let staging = self
            .lease(words.end - words.start, Usage::Readback)
            .inspect_err(|error| done.settle(Err(error.clone())))?;
        status.add(&staging.allocation.created);
        download.destination = Some((staging, Box::new(receiver)));
        Ok((Command::Download(download), done))
    }

    /// Submits all queued work and starts reading `bytes` of `storage` through `collect`.
    pub fn read<T: Send + 'static>(
        &self,
        storage: &Storage,
        bytes: Range<u64>,
        collect: Collect<T>,
    ) -> Result<Readback<T>> {
        let received = Arc::new(Mutex::new(None));
        let (inbox, mut status) = (Arc::clone(&received), storage.status.clone());
        let receiver =
            move |bytes: &[u8]| collect(None, bytes, bytes.len() as u64).map(|value| *lock(&inbox) = Some(value));
        let (command, done) = self.download(&storage.buffer, bytes, &mut status, receiver)?;
        self.push(command, &mut status);
        let _submission = self.submit();
        Ok(Readback {
            received,
            status,
            done,
            #[cfg(not(target_family = "wasm"))]
            submission: _submission,
        })
    }

    /// An empty read, which ends after all work before it.
    pub fn fence(&self) -> Result<Readback<()>> {
        self.read(&self.upload(&[], 0)?, 0..0, |_, _, _| Ok(()))
    }

    /// Blocks until a read is done.
    #[cfg(not(target_family = "wasm"))]
    pub fn wait_for<T>(&self, readback: Readback<T>) -> Result<T> {
        self.gpu.wait(readback.submission.clone());
        pollster::block_on(readback.received())
    }

    /// A future for a read that completes on any executor.
    pub fn future_of<T>(&self, readback: Result<Readback<T>>) -> impl Future<Output = Result<T>> + use<T> {
        #[cfg(not(target_family = "wasm"))]
        if let Ok(readback) = &readback {
            self.poller.poll_until(&self.gpu, readback.submission.clone());
        }
        async move { readback?.received().await }
    }
}
