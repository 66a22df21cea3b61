//! The one ordered list of commands, and its way to the queue.
//!
//! Commands are plain data until the batch is submitted. Only then are they encoded, inside the submitting thread's
//! error scope, since wgpu's scopes do not reach across threads. The list is not locked meanwhile: wgpu runs callbacks
//! inside a submit, and they may queue more.

use std::ops::Range;
use std::sync::atomic::Ordering;
use std::sync::{Arc, MutexGuard};

use smallvec::SmallVec;

use super::bind::BindGroups;
use super::encode::Encoding;
use super::memory::Allocation;
use super::profile::Recording;
use super::{ARENA_BYTES, Check, Fault, Pipeline, Runtime, Status, fault};
use crate::sync::lock;

/// More submits than this in flight make their author wait, which bounds the memory that they hold.
const MAX_IN_FLIGHT: usize = 4;

/// What is behind a storage binding.
#[derive(Clone)]
pub enum Binding {
    Bytes(Arc<Allocation>, Range<u64>),
    Fault(Fault),
}

pub struct Dispatch {
    pub pipeline: Arc<Pipeline>,
    pub params: Vec<u32>,
    pub bindings: SmallVec<[Binding; 4]>,
    pub grid: [u32; 2],
    /// Estimated instructions.
    pub work: u64,
    /// Read and written, counted from the shapes.
    pub bytes_moved: u64,
}

impl Dispatch {
    fn allocations(&self) -> impl Iterator<Item = &Allocation> {
        self.bindings.iter().filter_map(|binding| match binding {
            Binding::Bytes(allocation, _) => Some(&**allocation),
            Binding::Fault(_) => None,
        })
    }

    fn faults(&self) -> impl Iterator<Item = &Fault> {
        self.bindings.iter().filter_map(|binding| match binding {
            Binding::Bytes(..) => None,
            Binding::Fault(fault) => Some(fault),
        })
    }

    /// Whether a browser has refused its kernel or one of its buffers. The status of its outputs says so already.
    pub(super) fn is_refused(&self) -> bool {
        cfg!(target_family = "wasm")
            && (self.pipeline.compiled.has_failed() || self.allocations().any(|held| held.created.has_failed()))
    }
}

// Nearly all commands are dispatches, which a box would only slow.
#[allow(clippy::large_enum_variant)]
enum Command {
    Dispatch(Dispatch),
    /// Copies these words of the batch's uploads to the start of a buffer.
    Upload(Range<u64>, Arc<Allocation>),
}

/// The commands of the next submit.
pub struct Batch {
    /// Counts from 1.
    number: u64,
    commands: Vec<Command>,
    /// Settled by the submit. A browser drops a whole submit over one bad command, and says so only here.
    check: Check,
    work: u64,
    parameter_bytes: usize,
    /// In the order of their bindings, each with the check that its report settles.
    faults: Vec<(Fault, Check)>,
    uploads: Vec<u8>,
    /// Where the uploads wait on the device.
    waiting_room: Option<Arc<Allocation>>,
    /// The profile that is being taken. It passes from batch to batch.
    pub recording: Option<Arc<Recording>>,
}

impl Batch {
    pub fn numbered(number: u64) -> Self {
        Self {
            number,
            commands: Vec::new(),
            check: Check::pending(),
            work: 0,
            parameter_bytes: 0,
            faults: Vec::new(),
            uploads: Vec::new(),
            waiting_room: None,
            recording: None,
        }
    }

    fn successor(&self) -> Self {
        let commands = Vec::with_capacity(self.commands.len());
        Self { commands, recording: self.recording.clone(), ..Self::numbered(self.number + 1) }
    }

    fn encode(&mut self, encoding: &mut Encoding, groups: &BindGroups) {
        if !self.faults.is_empty() {
            fault::clear_reports(encoding, self.faults.len());
        }
        let waiting_room = self.waiting_room.as_ref().filter(|room| !room.created.has_failed());
        if let Some(room) = waiting_room {
            encoding.queue.gpu.queue.write_buffer(&room.buffer, 0, &self.uploads);
        }
        let mut profiled = Vec::new();
        for command in &self.commands {
            match command {
                Command::Dispatch(dispatch) => {
                    if let Some(recording) = self.recording.as_ref().filter(|_| !dispatch.is_refused()) {
                        recording.time_next(encoding, profiled.len());
                        profiled.push(dispatch);
                    }
                    encoding.dispatch(dispatch, groups);
                }
                Command::Upload(words, target) => {
                    let Some(room) = waiting_room.filter(|_| !target.created.has_failed()) else { continue };
                    let len = words.end - words.start;
                    encoding.copies().copy_buffer_to_buffer(&room.buffer, words.start, &target.buffer, 0, len);
                }
            }
        }
        if let Some(recording) = &self.recording {
            recording.add(encoding, &profiled);
        }
        if !self.faults.is_empty() {
            fault::fetch_reports(encoding, std::mem::take(&mut self.faults));
        }
    }
}

impl Runtime {
    /// Queues `dispatches`, and adds to `status` what their outputs then depend on.
    pub fn record(&self, dispatches: impl IntoIterator<Item = Dispatch>, status: &mut Status) {
        for dispatch in dispatches {
            self.dispatches.fetch_add(1, Ordering::Relaxed);
            self.bytes_moved.fetch_add(dispatch.bytes_moved, Ordering::Relaxed);
            self.record_uncounted(dispatch, status);
        }
    }

    pub(super) fn record_uncounted(&self, dispatch: Dispatch, status: &mut Status) {
        let alignment = self.queue.alignment;
        let faults: Vec<_> = dispatch.faults().map(|fault| (fault.clone(), self.gpu().awaited_check())).collect();
        faults.iter().for_each(|(_, check)| status.add(check));
        let parameter_bytes = (4 * dispatch.params.len()).next_multiple_of(alignment);
        let goes_alone = dispatch.allocations().any(Allocation::is_doubtful);

        let mut batch = self.batch_where(|batch| {
            // One place among the reports stays free, which leaves their download room for a serial number.
            let report_bytes = (batch.faults.len() + faults.len() + 1) * alignment;
            !goes_alone && (batch.parameter_bytes + parameter_bytes).max(report_bytes) <= ARENA_BYTES
        });
        dispatch.allocations().for_each(|held| held.last_batch.store(batch.number, Ordering::Release));
        batch.parameter_bytes += parameter_bytes;
        batch.faults.extend(faults);
        let work = if goes_alone { u64::MAX } else { dispatch.work };
        batch.commands.push(Command::Dispatch(dispatch));
        self.leave(batch, work, Some(status));
    }

    /// Queues a copy of `data` to `target`, which takes its place among the commands by way of `room`.
    pub(super) fn record_upload(
        &self,
        data: &[u8],
        room: &Arc<Allocation>,
        target: &Arc<Allocation>,
        work: u64,
        status: &mut Status,
    ) {
        status.add(&room.created);
        let len = data.len().next_multiple_of(4);
        let mut batch = self.batch_where(|batch| (batch.uploads.len() + len) as u64 <= room.buffer.size());
        let start = batch.uploads.len();
        batch.uploads.extend_from_slice(data);
        batch.uploads.resize(start + len, 0);
        batch.waiting_room.get_or_insert_with(|| Arc::clone(room));
        target.last_batch.store(batch.number, Ordering::Release);
        batch.commands.push(Command::Upload(start as u64..(start + len) as u64, Arc::clone(target)));
        self.leave(batch, work, Some(status));
    }

    /// Counts work that reached the queue by another way, such as an upload, towards the next submit.
    pub(super) fn add_work(&self, work: u64) {
        self.leave(lock(&self.batch), work, None);
    }

    /// The open batch, once it is empty or `has_room`.
    fn batch_where(&self, has_room: impl Fn(&Batch) -> bool) -> MutexGuard<'_, Batch> {
        loop {
            let batch = lock(&self.batch);
            if batch.commands.is_empty() || has_room(&batch) {
                return batch;
            }
            drop(batch);
            self.submit();
        }
    }

    /// Lets go of a batch that has gained `work`, and submits it if that fills it. `status` comes to depend on it.
    fn leave(&self, mut batch: MutexGuard<'_, Batch>, work: u64, status: Option<&mut Status>) {
        batch.work = batch.work.saturating_add(work);
        let is_full = batch.work >= self.batch_work;
        // Adding to a status may run verdicts, which is not for inside a lock.
        let unknown = status.filter(|status| !status.has(&batch.check)).map(|status| (status, batch.check.clone()));
        drop(batch);
        if let Some((status, check)) = unknown {
            status.add(&check);
        }
        if is_full {
            self.submit();
        }
        if self.is_ahead.load(Ordering::Relaxed) {
            self.throttle();
        }
    }

    /// Whether a command that is not submitted yet uses `allocation`.
    pub(super) fn is_still_to_be_used(&self, allocation: &Allocation) -> bool {
        allocation.last_batch.load(Ordering::Acquire) > self.submitted.load(Ordering::Acquire)
    }

    /// Hands all queued work to the device.
    pub fn submit(&self) {
        // Another thread may be in the middle of submitting this one's work.
        let _turn = self.gpu().turns.take();
        let open = lock(&self.batch);
        let is_empty = open.commands.is_empty() && open.work == 0;
        drop(open);
        if !is_empty {
            self.submit_with(|_| ());
        }
    }

    /// Submits all queued work, followed by the download that `tail` adds. Returns the batch's check.
    pub(super) fn submit_with(&self, tail: impl FnOnce(&mut Encoding)) -> (Check, Option<wgpu::SubmissionIndex>) {
        let _turn = self.gpu().turns.take();
        let mut open = lock(&self.batch);
        let next = open.successor();
        let mut batch = std::mem::replace(&mut *open, next);
        drop(open);
        let check = batch.check.clone();
        let index = self.queue.submit(&check, |encoding| {
            batch.encode(encoding, self.pool.bind_groups());
            tail(encoding);
        });
        self.submitted.fetch_max(batch.number, Ordering::Release);
        drop(batch);
        let mut in_flight = lock(&self.in_flight);
        in_flight.extend(index.clone());
        // Not every caller goes on to wait. Waiting for a later submit covers those that are forgotten.
        let excess = in_flight.len().saturating_sub(2 * MAX_IN_FLIGHT);
        in_flight.drain(..excess);
        self.is_ahead.store(in_flight.len() > MAX_IN_FLIGHT, Ordering::Relaxed);
        (check, index)
    }

    fn throttle(&self) {
        let mut in_flight = lock(&self.in_flight);
        let excess = in_flight.len().saturating_sub(MAX_IN_FLIGHT);
        let awaited = in_flight.drain(..excess).next_back();
        self.is_ahead.store(false, Ordering::Relaxed);
        drop(in_flight);
        if awaited.is_some() {
            self.gpu().wait(awaited);
        }
    }
}
