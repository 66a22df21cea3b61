//! The one ordered list of commands, and its way to the queue.
//!
//! Commands are plain data until the batch is submitted. Only then are they encoded, inside the submitting thread's
//! error scope, since wgpu's scopes do not reach across threads.

use std::collections::VecDeque;
use std::num::NonZeroU64;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use smallvec::SmallVec;

use super::memory::Allocation;
use super::{Check, Download, Gpu, Pipeline, Runtime, Status};
use crate::error::Result;
use crate::sync::lock;

/// The parameters of all of a batch's dispatches share one uniform buffer of this size.
const ARENA_BYTES: usize = 64 << 10;
/// More submits than this in flight make their author wait, which bounds the memory that they hold.
const MAX_IN_FLIGHT: usize = 4;
/// An allocation of this size may well be refused.
const DOUBTFUL_BYTES: u64 = 16 << 20;

pub struct Dispatch {
    pub pipeline: Arc<Pipeline>,
    pub params: Vec<u32>,
    /// The bytes behind each storage binding.
    pub bindings: SmallVec<[(Arc<Allocation>, Range<u64>); 4]>,
    pub grid: [u32; 2],
    /// Estimated instructions.
    pub work: u64,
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
        bound.iter().map(|(allocation, _)| allocation).chain(other.into_iter().flatten())
    }

    /// Whether a browser may yet refuse one of its buffers, and with that the whole batch. It then goes alone.
    fn is_doubtful(&self) -> bool {
        self.allocations().any(|held| held.created.is_pending() && held.buffer.size() >= DOUBTFUL_BYTES)
    }

    /// Whether a browser has refused its kernel or one of its buffers. The status of its outputs says so already.
    fn is_refused(&self) -> bool {
        matches!(self, Self::Dispatch(dispatch) if dispatch.pipeline.compiled.so_far().is_err())
            || self.allocations().any(|held| held.created.so_far().is_err())
    }
}

pub struct Batch {
    commands: Vec<Command>,
    /// Settled by the submit. A browser drops a whole submit over one bad command, and says so only here.
    check: Check,
    work: u64,
    arena: wgpu::Buffer,
    arena_alignment: usize,
    arena_used: usize,
    in_flight: VecDeque<wgpu::SubmissionIndex>,
}

impl Batch {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let descriptor = wgpu::BufferDescriptor {
            label: Some("wgtensor parameters"),
            size: ARENA_BYTES as u64,
            usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        };
        let created = Check::pending();
        let arena = gpu.checked(&created, || gpu.device.create_buffer(&descriptor));
        created.so_far()?;
        Ok(Self {
            commands: Vec::new(),
            check: Check::pending(),
            work: 0,
            arena,
            arena_alignment: gpu.device.limits().min_uniform_buffer_offset_alignment.max(256) as usize,
            arena_used: 0,
            in_flight: VecDeque::new(),
        })
    }

    fn push(&mut self, gpu: &Gpu, command: Command, status: &mut Status) {
        if command.is_doubtful() && !self.commands.is_empty() {
            self.submit(gpu);
        }
        if let Command::Dispatch(dispatch) = &command {
            let bytes = (4 * dispatch.params.len()).next_multiple_of(self.arena_alignment);
            if self.arena_used + bytes > ARENA_BYTES {
                self.submit(gpu);
            }
            self.arena_used += bytes;
            self.work = self.work.saturating_add(dispatch.work);
        }
        command.allocations().for_each(|allocation| allocation.in_open_batch.store(true, Ordering::Release));
        self.commands.push(command);
        status.add(&self.check);
    }

    fn submit(&mut self, gpu: &Gpu) -> Option<wgpu::SubmissionIndex> {
        let check = std::mem::replace(&mut self.check, Check::pending());
        let mut commands = std::mem::take(&mut self.commands);
        (self.work, self.arena_used) = (0, 0);
        let index = gpu.checked(&check, || {
            let index = gpu.queue.submit([self.encode(gpu, &commands)]);
            for command in &mut commands {
                command.allocations().for_each(|allocation| allocation.in_open_batch.store(false, Ordering::Release));
                if let Command::Download(download) = command {
                    download.start(gpu);
                }
            }
            index
        });
        self.in_flight.extend(index.clone());
        index
    }

    fn encode(&self, gpu: &Gpu, commands: &[Command]) -> wgpu::CommandBuffer {
        let label = Some("wgtensor batch");
        let mut encoder = gpu.device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label });
        let (mut params, mut pass) = (Vec::<u8>::new(), None);
        for command in commands.iter().filter(|command| !command.is_refused()) {
            match command {
                Command::Dispatch(dispatch) => {
                    let start = params.len().next_multiple_of(self.arena_alignment);
                    params.resize(start, 0);
                    params.extend_from_slice(bytemuck::cast_slice(&dispatch.params));
                    let group = self.bind(gpu, dispatch, start as u64..params.len().next_multiple_of(16) as u64);
                    let descriptor = wgpu::ComputePassDescriptor { label, timestamp_writes: None };
                    let pass = pass.get_or_insert_with(|| encoder.begin_compute_pass(&descriptor).forget_lifetime());
                    pass.set_pipeline(&dispatch.pipeline.pipeline);
                    pass.set_bind_group(0, &group, &[]);
                    pass.dispatch_workgroups(dispatch.grid[0], dispatch.grid[1], 1);
                }
                Command::Clear(allocation) => {
                    pass = None;
                    encoder.clear_buffer(&allocation.buffer, 0, None);
                }
                Command::Download(download) => {
                    pass = None;
                    download.encode(&mut encoder);
                }
            }
        }
        drop(pass);
        if !params.is_empty() {
            // This lands after the previous submit and before this one, so one arena serves every batch.
            gpu.queue.write_buffer(&self.arena, 0, &params);
        }
        encoder.finish()
    }

    fn bind(&self, gpu: &Gpu, dispatch: &Dispatch, params: Range<u64>) -> wgpu::BindGroup {
        let storage = dispatch.bindings.iter().map(|(allocation, bytes)| (&allocation.buffer, bytes));
        let entries: SmallVec<[_; 9]> = (0..)
            .zip([(&self.arena, &params)].into_iter().chain(storage))
            .map(|(binding, (buffer, bytes))| {
                let bound =
                    wgpu::BufferBinding { buffer, offset: bytes.start, size: NonZeroU64::new(bytes.end - bytes.start) };
                wgpu::BindGroupEntry { binding, resource: wgpu::BindingResource::Buffer(bound) }
            })
            .collect();
        gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &dispatch.pipeline.layout,
            entries: &entries,
        })
    }
}

impl Runtime {
    /// Queues `commands`, and adds to `status` what their outputs then depend on.
    pub fn record(&self, commands: impl IntoIterator<Item = Command>, status: &mut Status) {
        for command in commands {
            let doubtful = command.is_doubtful();
            let mut batch = lock(&self.batch);
            batch.push(&self.gpu, command, status);
            if doubtful || batch.work >= self.batch_work {
                batch.submit(&self.gpu);
            }
            self.throttle(batch);
        }
    }

    /// Counts work that reached the queue by another way, such as an upload, towards the next submit.
    pub(super) fn add_work(&self, work: u64) {
        let mut batch = lock(&self.batch);
        batch.work = batch.work.saturating_add(work);
        if batch.work >= self.batch_work {
            batch.submit(&self.gpu);
        }
        self.throttle(batch);
    }

    /// Hands all queued commands to the device.
    pub fn submit(&self) {
        lock(&self.batch).submit(&self.gpu);
    }

    /// Hands all queued commands to the device, with `last` at their end.
    pub(super) fn submit_with(&self, last: Command, status: &mut Status) -> Option<wgpu::SubmissionIndex> {
        let mut batch = lock(&self.batch);
        batch.push(&self.gpu, last, status);
        let index = batch.submit(&self.gpu);
        // A read never waits here. Waiting for a later submit covers those that are forgotten.
        let excess = batch.in_flight.len().saturating_sub(2 * MAX_IN_FLIGHT);
        batch.in_flight.drain(..excess);
        index
    }

    fn throttle(&self, mut batch: std::sync::MutexGuard<'_, Batch>) {
        let excess = batch.in_flight.len().saturating_sub(MAX_IN_FLIGHT);
        let awaited = batch.in_flight.drain(..excess).next_back();
        drop(batch);
        if awaited.is_some() {
            self.gpu.wait(awaited);
        }
    }
}
