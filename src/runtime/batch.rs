//! The one ordered list of commands, and its way to the queue.
//!
//! Commands are plain data until the batch is submitted. Only then are they encoded, inside the submitting thread's
//! error scope, since wgpu's scopes do not reach across threads. The list is not locked meanwhile: wgpu runs callbacks
//! inside a submit, and they may queue more.

use std::ops::Range;
use std::sync::atomic::Ordering;
use std::sync::{Arc, MutexGuard};

use smallvec::SmallVec;

use super::fault::REPORT_BYTES;
use super::memory::Allocation;
use super::{ARENA_BYTES, Check, Download, Fault, Pipeline, Runtime, Status};
use crate::sync::lock;

/// More submits than this in flight make their author wait, which bounds the memory that they hold.
const MAX_IN_FLIGHT: usize = 4;
/// An allocation of this size may well be refused.
const DOUBTFUL_BYTES: u64 = 16 << 20;

/// What is behind a storage binding.
#[derive(Clone)]
pub enum Binding {
    Bytes(Arc<Allocation>, Range<u64>),
    Fault(Fault),
}

impl Binding {
    pub(super) fn bytes(&self) -> Option<(&Arc<Allocation>, &Range<u64>)> {
        match self {
            Self::Bytes(allocation, bytes) => Some((allocation, bytes)),
            Self::Fault(_) => None,
        }
    }
}

pub struct Dispatch {
    pub pipeline: Arc<Pipeline>,
    pub params: Vec<u32>,
    pub bindings: SmallVec<[Binding; 4]>,
    pub grid: [u32; 2],
    /// Estimated instructions.
    pub work: u64,
    /// Read and written, counted from the shapes.
    #[allow(dead_code)]
    pub bytes_moved: u64,
}

pub enum Command {
    Dispatch(Dispatch),
    Clear(Arc<Allocation>),
    Download(Download),
}

impl Command {
    fn allocations(&self) -> impl Iterator<Item = &Arc<Allocation>> {
        let (bound, other) = match self {
            Self::Dispatch(dispatch) => (&dispatch.bindings[..], [None, None]),
            Self::Clear(allocation) => (&[][..], [Some(allocation), None]),
            Self::Download(download) => (&[][..], [Some(&download.source), download.staging()]),
        };
        bound.iter().filter_map(Binding::bytes).map(|(allocation, _)| allocation).chain(other.into_iter().flatten())
    }

    /// Whether a browser may yet refuse one of its buffers, and with that the whole batch. It then goes alone.
    fn is_doubtful(&self) -> bool {
        self.allocations().any(|held| held.created.is_pending() && held.buffer.size() >= DOUBTFUL_BYTES)
    }

    /// Whether a browser has refused its kernel or one of its buffers. The status of its outputs says so already.
    pub(super) fn is_refused(&self) -> bool {
        matches!(self, Self::Dispatch(dispatch) if dispatch.pipeline.compiled.so_far().is_err())
            || self.allocations().any(|held| held.created.so_far().is_err())
    }
}

/// The commands of the next submit.
pub struct Batch {
    /// Counts from 1.
    number: u64,
    commands: Vec<Command>,
    /// Settled by the submit. A browser drops a whole submit over one bad command, and says so only here.
    check: Check,
    work: u64,
    arena_used: usize,
}

impl Batch {
    pub fn numbered(number: u64) -> Self {
        Self { number, commands: Vec::new(), check: Check::pending(), work: 0, arena_used: 0 }
    }
}

impl Runtime {
    /// Queues `dispatches`, and adds to `status` what their outputs then depend on.
    pub fn record(&self, dispatches: impl IntoIterator<Item = Dispatch>, status: &mut Status) {
        for mut dispatch in dispatches {
            let mut report = None;
            for binding in &mut dispatch.bindings {
                let Binding::Fault(fault) = binding.clone() else { continue };
                let prepared = self.allocate(REPORT_BYTES).and_then(|words| {
                    Ok((self.download(&words, 0..REPORT_BYTES, status, move |report| fault.judge(report))?, words))
                });
                match prepared {
                    Ok(((download, checked), words)) => {
                        status.add(&checked);
                        self.record_commands([Command::Clear(Arc::clone(&words.allocation))], status);
                        *binding = Binding::Bytes(Arc::clone(&words.allocation), 0..REPORT_BYTES);
                        report = Some((download, words));
                    }
                    Err(error) => {
                        let refused = Check::pending();
                        refused.settle(Err(error));
                        return status.add(&refused);
                    }
                }
            }
            let (download, _words) = report.unzip();
            self.record_commands([Command::Dispatch(dispatch)].into_iter().chain(download), status);
            self.dispatches.fetch_add(1, Ordering::Relaxed);
        }
    }

    fn record_commands(&self, commands: impl IntoIterator<Item = Command>, status: &mut Status) {
        for command in commands {
            let doubtful = command.is_doubtful();
            if self.push(command, status) >= self.batch_work || doubtful {
                self.submit();
            }
            self.throttle();
        }
    }

    /// Adds `command` to a batch with room for it. Returns that batch's work.
    pub(super) fn push(&self, command: Command, status: &mut Status) -> u64 {
        let (bytes, work) = match &command {
            Command::Dispatch(Dispatch { params, work, .. }) => {
                ((4 * params.len()).next_multiple_of(self.arena.alignment), *work)
            }
            _ => (0, 0),
        };
        let mut batch = self.batch_with_room(if command.is_doubtful() { usize::MAX } else { bytes });
        command.allocations().for_each(|allocation| allocation.last_batch.store(batch.number, Ordering::Release));
        batch.commands.push(command);
        batch.arena_used += bytes;
        batch.work = batch.work.saturating_add(work);
        let (check, work) = (batch.check.clone(), batch.work);
        drop(batch);
        status.add(&check);
        work
    }

    fn batch_with_room(&self, bytes: usize) -> MutexGuard<'_, Batch> {
        loop {
            let batch = lock(&self.batch);
            if batch.commands.is_empty() || batch.arena_used.saturating_add(bytes) <= ARENA_BYTES {
                return batch;
            }
            drop(batch);
            self.submit();
        }
    }

    /// Counts work that reached the queue by another way, such as an upload, towards the next submit.
    pub(super) fn add_work(&self, work: u64) {
        let mut batch = lock(&self.batch);
        batch.work = batch.work.saturating_add(work);
        let is_full = batch.work >= self.batch_work;
        drop(batch);
        if is_full {
            self.submit();
        }
        self.throttle();
    }

    /// Whether a command that is not submitted yet uses `allocation`.
    pub(super) fn is_still_to_be_used(&self, allocation: &Allocation) -> bool {
        allocation.last_batch.load(Ordering::Acquire) > self.submitted.load(Ordering::Acquire)
    }

    /// Hands all queued commands to the device.
    pub fn submit(&self) -> Option<wgpu::SubmissionIndex> {
        let (gpu, _turn) = (&self.gpu, self.gpu.turns.take());
        let mut open = lock(&self.batch);
        let next = Batch::numbered(open.number + 1);
        let Batch { number, mut commands, check, .. } = std::mem::replace(&mut *open, next);
        drop(open);
        let index = gpu.submitting(&check, || {
            let index = gpu.queue.submit([self.arena.encode(gpu, &commands)]);
            for command in &mut commands {
                if let Command::Download(download) = command {
                    download.start(gpu);
                }
            }
            index
        });
        self.submitted.fetch_max(number, Ordering::Release);
        let mut in_flight = lock(&self.in_flight);
        in_flight.extend(index.clone());
        // Not every caller goes on to wait. Waiting for a later submit covers those that are forgotten.
        let excess = in_flight.len().saturating_sub(2 * MAX_IN_FLIGHT);
        in_flight.drain(..excess);
        index
    }

    fn throttle(&self) {
        let mut in_flight = lock(&self.in_flight);
        let excess = in_flight.len().saturating_sub(MAX_IN_FLIGHT);
        let awaited = in_flight.drain(..excess).next_back();
        drop(in_flight);
        if awaited.is_some() {
            self.gpu.wait(awaited);
        }
    }
}
