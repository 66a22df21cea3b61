//! Reads tensors. A long read comes in pieces, so that it needs no staging buffer of its own size.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use super::download::PendingDownload;
use super::free_lists::Usage;
use super::memory::{Allocation, BufferPool};
use super::queue::Queue;
use super::{Check, Gpu, Lease, Runtime, Status, Storage};
use crate::error::{ErrorKind, Result, error};
use crate::sync::lock;

const PIECE_BYTES: u64 = 4 << 20;
const LARGEST_PIECE: u64 = 64 << 20;
/// Pieces meet at multiples of this, and so between two elements.
const LARGEST_ELEMENT: u64 = 16;

/// Builds the value of a read: from what the earlier pieces gave, the next piece, and the size of all of them together.
/// A piece ends between two elements.
pub type Collect<T> = fn(Option<T>, &[u8], u64) -> Result<T>;

/// A read on its way.
pub struct Readback<T> {
    /// At most two: the device copies one while the host takes the other.
    pieces: VecDeque<ReadPiece>,
    rest: Option<UnsubmittedRead>,
    total_bytes: u64,
    collect: Collect<T>,
    status: Status,
}

struct ReadPiece {
    arrival: PendingDownload,
    submission: Option<wgpu::SubmissionIndex>,
}

/// The part of a long read that has not been submitted.
struct UnsubmittedRead {
    queue: Arc<Queue>,
    pool: Arc<BufferPool>,
    /// Holding the lease keeps the buffer from being written meanwhile.
    source: Arc<Lease>,
    bytes: Range<u64>,
    piece_bytes: u64,
}

impl UnsubmittedRead {
    fn next_bytes(&self) -> Range<u64> {
        first_piece(&self.bytes, self.piece_bytes)
    }

    /// A piece is submitted alone, since a browser that refuses its buffer drops the whole submit.
    fn submit_next(&mut self, staging: Lease, status: &mut Status) -> ReadPiece {
        let (bytes, submitted) = (self.next_bytes(), Check::pending());
        self.bytes.start = bytes.end;
        status.add(&staging.allocation.created);
        let (source, (arrival, receiver)) = (&self.source.allocation.buffer, PendingDownload::new(&self.queue.gpu));
        let submission = self.queue.submit(&submitted, |encoding| encoding.download(source, bytes, staging, receiver));
        status.add(&submitted);
        ReadPiece { arrival, submission }
    }
}

fn first_piece(bytes: &Range<u64>, piece_bytes: u64) -> Range<u64> {
    bytes.start..bytes.end.min((bytes.start + piece_bytes) / LARGEST_ELEMENT * LARGEST_ELEMENT)
}

/// The size of the staging buffers for a read of `total_bytes`.
///
/// A round trip to a browser's GPU is slow, and in Firefox waits for a timer. So there a read takes as few as the bound
/// on memory allows: two pieces are a third of it and 8 MiB.
fn staging_size(pool: &BufferPool, total_bytes: u64) -> u64 {
    let more = if cfg!(target_family = "wasm") && !pool.is_tight() { total_bytes / 6 } else { 0 };
    (PIECE_BYTES + more).min(LARGEST_PIECE).min(pool.largest_buffer)
}

impl<T> Readback<T> {
    /// With `blocking`, it polls that device itself. Otherwise the pieces that are on their way have to be polled for.
    async fn received(self, blocking: Option<&Gpu>) -> Result<T> {
        let Self { mut pieces, mut rest, total_bytes, collect, mut status } = self;
        let mut value = None;
        while let Some(ReadPiece { arrival, submission }) = pieces.pop_front() {
            if let Some(gpu) = blocking {
                gpu.wait(submission);
            }
            let download = arrival.wait().await;
            let grown = download.and_then(|download| download.look(|bytes| collect(value.take(), bytes, total_bytes)));
            value = Some(explained(grown, status.outcome().await)?);

            rest.take_if(|rest| rest.bytes.is_empty());
            if let Some(rest) = &mut rest {
                let (queue, bytes) = (Arc::clone(&rest.queue), rest.next_bytes());
                let staging = rest.pool.lease(&queue.gpu, queue.staging_bytes(&bytes), Usage::Readback)?;
                let piece = rest.submit_next(staging, &mut status);
                if blocking.is_none() {
                    queue.poll_until(piece.submission.clone());
                }
                pieces.push_back(piece);
            }
        }
        value.ok_or_else(|| error!(Driver, "the driver finished a read without delivering it"))
    }
}

/// What was read, or the failure that best explains why it is wrong or missing.
fn explained<T>(read: Result<T>, status: Result<()>) -> Result<T> {
    match (status, read) {
        // A lost device explains a refused submit, but in a browser a refused staging buffer only looks like one.
        (Err(refusal), Err(loss)) if refusal.kind() == ErrorKind::Driver && cfg!(not(target_family = "wasm")) => {
            Err(loss)
        }
        (status, read) => status.and(read),
    }
}

impl Runtime {
    /// Submits all queued work and starts reading `bytes` of `storage` through `collect`.
    pub fn read<T: Send + 'static>(
        &self,
        storage: &Storage,
        bytes: Range<u64>,
        collect: Collect<T>,
    ) -> Result<Readback<T>> {
        let (source, mut status) = (&storage.buffer.allocation, storage.status.clone());
        let total_bytes = bytes.end - bytes.start;
        let piece_bytes = staging_size(&self.pool, total_bytes) - self.queue.download_overhead();
        let first = first_piece(&bytes, piece_bytes);
        let staging = self.lease(self.queue.staging_bytes(&first), Usage::Readback)?;
        source.created.so_far()?;
        if first == bytes && !source.is_doubtful() {
            let pieces = [self.submit_with_download(source, bytes, staging, &mut status)].into();
            return Ok(Readback { pieces, rest: None, total_bytes, collect, status });
        }
        self.submit();
        self.expect_idle();
        let (queue, pool, source) = (Arc::clone(&self.queue), Arc::clone(&self.pool), Arc::clone(&storage.buffer));
        let mut rest = UnsubmittedRead { queue, pool, source, bytes, piece_bytes };
        let mut pieces = VecDeque::from([rest.submit_next(staging, &mut status)]);
        if !rest.bytes.is_empty() {
            // One staging buffer is enough where there is no room for two.
            let staging = self.pool.lease(self.gpu(), self.queue.staging_bytes(&rest.next_bytes()), Usage::Readback);
            pieces.extend(staging.map(|staging| rest.submit_next(staging, &mut status)));
        }
        Ok(Readback { pieces, rest: Some(rest), total_bytes, collect, status })
    }

    /// An empty read, which ends after all work before it. Unlike a poll, it notices a lost device on every backend.
    pub fn fence(&self) -> Result<Readback<()>> {
        self.gpu().check_alive()?;
        let (staging, mut status) =
            (self.queue.lease(self.queue.staging_bytes(&(0..0)), Usage::Readback)?, Status::default());
        let pieces = [self.submit_with_download(&self.queue.reports.allocation, 0..0, staging, &mut status)].into();
        Ok(Readback { pieces, rest: None, total_bytes: 0, collect: |_, _, _| Ok(()), status })
    }

    fn submit_with_download(
        &self,
        source: &Allocation,
        bytes: Range<u64>,
        staging: Lease,
        status: &mut Status,
    ) -> ReadPiece {
        status.add(&staging.allocation.created);
        let (arrival, receiver) = PendingDownload::new(self.gpu());
        let (submitted, submission) =
            self.submit_with(|encoding| encoding.download(&source.buffer, bytes, staging, receiver));
        status.add(&submitted);
        self.expect_idle();
        ReadPiece { arrival, submission }
    }

    /// A program waits for its read, so what it queues next finds the device idle.
    fn expect_idle(&self) {
        lock(&self.batch).commands_before = 0;
    }

    /// Blocks until a read is done.
    #[cfg(not(target_family = "wasm"))]
    pub fn wait_for<T>(&self, readback: Readback<T>) -> Result<T> {
        pollster::block_on(readback.received(Some(self.gpu())))
    }

    /// A future for a read that completes on any executor.
    pub fn future_of<T>(&self, readback: Result<Readback<T>>) -> impl Future<Output = Result<T>> + use<T> {
        for piece in readback.iter().flat_map(|readback| &readback.pieces) {
            self.queue.poll_until(piece.submission.clone());
        }
        async move { readback?.received(None).await }
    }
}
