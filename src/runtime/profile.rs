//! Counts and times the dispatches of each kernel.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex};

use super::download::{Download, PendingDownload};
use super::encode::Encoding;
use super::free_lists::Usage;
use super::{ARENA_BYTES, Check, Dispatch, Lease, Runtime};
use crate::error::{Error, Result, ensure};
use crate::sync::lock;

/// Two for each dispatch of a batch, whose parameters take at least 256 bytes.
const TIMESTAMPS: u32 = 2 * (ARENA_BYTES / 256) as u32;

/// What the kernels of one label did.
#[derive(Default)]
pub struct Totals {
    pub calls: u64,
    pub bytes_moved: u64,
    pub nanoseconds: Option<f64>,
}

/// A profile that is being taken.
pub struct Recording {
    timer: Option<Timer>,
    tally: Mutex<ProfileState>,
}

struct Timer {
    queries: wgpu::QuerySet,
    resolved: Lease,
}

#[derive(Default)]
struct ProfileState {
    totals: HashMap<Arc<str>, Totals>,
    /// The timestamps that are on their way, batch by batch, with the labels of their dispatches.
    awaited: VecDeque<(PendingDownload, Vec<Arc<str>>)>,
    nanoseconds_a_tick: f64,
    failure: Option<Error>,
}

impl Recording {
    /// Gives a batch's dispatch a pass of its own, since only passes can be timed on every backend.
    pub(super) fn time_next(&self, encoding: &mut Encoding, earlier_dispatches: usize) {
        let Some(Timer { queries, .. }) = &self.timer else { return };
        let first = 2 * earlier_dispatches as u32;
        encoding.begin_pass(Some(wgpu::ComputePassTimestampWrites {
            query_set: queries,
            beginning_of_pass_write_index: Some(first),
            end_of_pass_write_index: Some(first + 1),
        }));
    }

    /// Counts a batch's `dispatches`, which have been encoded, and fetches their timestamps.
    pub(super) fn add(&self, encoding: &mut Encoding, dispatches: &[&Dispatch]) {
        let mut tally = lock(&self.tally);
        while let Some((arrival, labels)) = tally.awaited.pop_front_if(|(arrival, _)| !arrival.is_pending()) {
            tally.add_times(arrival.take(), &labels);
        }
        for dispatch in dispatches {
            let totals = tally.totals.entry(Arc::clone(&dispatch.pipeline.label)).or_default();
            totals.calls += 1;
            totals.bytes_moved += dispatch.bytes_moved;
        }
        let Some(Timer { queries, resolved }) = self.timer.as_ref().filter(|_| !dispatches.is_empty()) else { return };
        let (queue, resolved, count) = (encoding.queue, &resolved.allocation.buffer, 2 * dispatches.len() as u32);
        match queue.lease(queue.staging_bytes(&(0..resolved.size())), Usage::Readback) {
            Ok(staging) => {
                let (arrival, receiver) = PendingDownload::new(&queue.gpu);
                encoding.copies().resolve_query_set(queries, 0..count, resolved, 0);
                encoding.download(resolved, 0..8 * u64::from(count), staging, receiver);
                let labels = dispatches.iter().map(|dispatch| Arc::clone(&dispatch.pipeline.label));
                tally.awaited.push_back((arrival, labels.collect()));
            }
            Err(error) => tally.failure = Some(error),
        }
    }

    /// The totals of each label. It has to have been stopped, and on native the device has to be polled.
    pub async fn totals(&self) -> Result<HashMap<Arc<str>, Totals>> {
        let mut tally = std::mem::take(&mut *lock(&self.tally));
        while let Some((arrival, labels)) = tally.awaited.pop_front() {
            let download = arrival.wait().await;
            tally.add_times(download, &labels);
        }
        tally.failure.map_or(Ok(tally.totals), Err)
    }
}

impl ProfileState {
    fn add_times(&mut self, download: Result<Download>, labels: &[Arc<str>]) {
        let add = |timestamps: &[u8]| {
            for (label, pair) in labels.iter().zip(timestamps.chunks_exact(16)) {
                let [start, end] = bytemuck::pod_read_unaligned::<[u64; 2]>(pair);
                let total = self.totals.entry(Arc::clone(label)).or_default().nanoseconds.get_or_insert(0.0);
                // A GPU's clock may be reset at any time.
                *total += end.saturating_sub(start) as f64 * self.nanoseconds_a_tick;
            }
            Ok(())
        };
        if let Err(error) = download.and_then(|download| download.look(add)) {
            self.failure = Some(error);
        }
    }
}

impl Runtime {
    /// Submits what is queued, and records all dispatches after that.
    pub fn start_recording(&self) -> Result<Arc<Recording>> {
        let gpu = self.gpu();
        gpu.check_alive()?;
        let timer =
            gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY).then(|| self.timer()).transpose()?;
        let tally =
            ProfileState { nanoseconds_a_tick: gpu.queue.get_timestamp_period().into(), ..ProfileState::default() };
        let recording = Arc::new(Recording { timer, tally: Mutex::new(tally) });
        self.submit();
        let mut batch = lock(&self.batch);
        ensure!(batch.recording.is_none(), Value, "this device is being profiled already, and profiles do not nest");
        batch.recording = Some(Arc::clone(&recording));
        drop(batch);
        Ok(recording)
    }

    /// Submits what is queued, and records nothing after that.
    pub fn stop_recording(&self) {
        let _turn = self.gpu().turns.lock();
        self.submit();
        let stopped = lock(&self.batch).recording.take();
        drop(stopped);
    }

    fn timer(&self) -> Result<Timer> {
        let (gpu, created, label) = (self.gpu(), Check::pending(), Some("wgtensor timestamps"));
        let descriptor = wgpu::QuerySetDescriptor { label, ty: wgpu::QueryType::Timestamp, count: TIMESTAMPS };
        let queries = gpu.checked(&created, || gpu.device.create_query_set(&descriptor));
        created.so_far()?;
        Ok(Timer { queries, resolved: self.queue.lease(8 * u64::from(TIMESTAMPS), Usage::Timestamps)? })
    }
}
