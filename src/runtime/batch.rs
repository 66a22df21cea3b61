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
use super::upload::{BATCH_UPLOAD_BYTES, Upload, Uploads};
use super::{ARENA_BYTES, Check, Fault, Pipeline, Runtime, Status, fault};
use crate::sync::lock;

/// More submits than this in flight make their author wait, which bounds the memory that they hold.
const MAX_IN_FLIGHT: usize = 4;

/// A batch is full with this share of what a submit may hold: enough to dwarf the cost of one, and little enough that
/// the device starts while the host goes on.
const BATCH_SHARE: u64 = 256;
/// After a read the device is idle, so batches start at this many commands and double from there.
const FIRST_COMMANDS: usize = 16;
/// Less work is not worth an early submit.
const EARLY_WORK: u64 = 1 << 23;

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
    Upload(Upload),
}

/// The commands of the next submit.
pub struct Batch {
    /// Counts from 1.
    pub(super) number: u64,
    commands: Vec<Command>,
    /// How many commands have been submitted since the last read.
    pub(super) commands_before: usize,
    /// Settled by the submit. A browser drops a whole submit over one bad command, and says so only here.
    check: Check,
    work: u64,
    parameter_bytes: usize,
    /// In the order of their bindings, each with the check that its report settles.
    faults: Vec<(Fault, Check)>,
    pub(super) uploads: Uploads,
    pub(super) upload_bytes: usize,
    /// The profile that is being taken. It passes from batch to batch.
    pub recording: Option<Arc<Recording>>,
}

impl Batch {
    pub fn numbered(number: u64) -> Self {
        Self {
            number,
            commands: Vec::new(),
            commands_before: 0,
            check: Check::pending(),
            work: 0,
            parameter_bytes: 0,
            faults: Vec::new(),
            uploads: Uploads::default(),
            upload_bytes: 0,
            recording: None,
        }
    }

    fn successor(&self) -> Self {
        let commands = Vec::with_capacity(self.commands.len());
        let commands_before = self.commands_before.saturating_add(self.commands.len());
        Self { commands, commands_before, recording: self.recording.clone(), ..Self::numbered(self.number + 1) }
    }

    /// Whether one of its commands uses `allocation`.
    pub(super) fn uses(&self, allocation: &Allocation) -> bool {
        allocation.last_batch.load(Ordering::Acquire) == self.number
    }

    pub(super) fn push_upload(&mut self, upload: Upload) {
        self.commands.push(Command::Upload(upload));
    }

    /// Whether to submit it unasked. That does not depend on how far the device has got, so a program's count of submits
    /// is the same in every run.
    fn is_due(&self, submit_work: u64) -> bool {
        self.work >= submit_work / BATCH_SHARE
            || self.upload_bytes >= BATCH_UPLOAD_BYTES
            || (self.work >= EARLY_WORK && self.commands.len() >= self.commands_before.max(FIRST_COMMANDS))
    }

    fn encode(&mut self, encoding: &mut Encoding, groups: &BindGroups) {
        if !self.faults.is_empty() {
            fault::clear_reports(encoding, self.faults.len());
        }
        self.uploads.begin(encoding);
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
                Command::Upload(upload) => self.uploads.encode(upload, encoding),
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
        batch.work = batch.work.saturating_add(if goes_alone { u64::MAX } else { dispatch.work });
        batch.commands.push(Command::Dispatch(dispatch));
        self.leave(batch, Some(status));
    }

    /// The open batch, once it is empty or `has_room`.
    pub(super) fn batch_where(&self, has_room: impl Fn(&Batch) -> bool) -> MutexGuard<'_, Batch> {
        loop {
            let batch = lock(&self.batch);
            if batch.commands.is_empty() || has_room(&batch) {
                return batch;
            }
            drop(batch);
            self.submit();
        }
    }

    /// Lets go of a batch that has grown, and submits it if it is due. `status` comes to depend on it.
    pub(super) fn leave(&self, batch: MutexGuard<'_, Batch>, status: Option<&mut Status>) {
        let is_due = batch.is_due(self.submit_work());
        // Adding to a status may run verdicts, which is not for inside a lock.
        let unknown = status.filter(|status| !status.has(&batch.check)).map(|status| (status, batch.check.clone()));
        drop(batch);
        if let Some((status, check)) = unknown {
            status.add(&check);
        }
        if is_due {
            self.submit();
        }
        if self.is_ahead.load(Ordering::Relaxed) {
            self.throttle();
        }
    }

    /// Hands all queued work to the device.
    pub fn submit(&self) {
        // Another thread may be in the middle of submitting this one's work.
        let _turn = self.gpu().turns.lock();
        let open = lock(&self.batch);
        let is_empty = open.commands.is_empty() && open.upload_bytes == 0;
        drop(open);
        if !is_empty {
            self.submit_with(|_| ());
        }
    }

    /// Submits all queued work, followed by the download that `tail` adds. Returns the batch's check.
    pub(super) fn submit_with(&self, tail: impl FnOnce(&mut Encoding)) -> (Check, Option<wgpu::SubmissionIndex>) {
        let _turn = self.gpu().turns.lock();
        let mut open = lock(&self.batch);
        let next = open.successor();
        let mut batch = std::mem::replace(&mut *open, next);
        drop(open);
        let check = batch.check.clone();
        let index = self.queue.submit(&check, |encoding| {
            batch.encode(encoding, self.pool.bind_groups());
            tail(encoding);
        });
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
