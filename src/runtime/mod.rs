//! Runs work on wgpu: buffers, pipelines, batches and readback.

pub mod adapter;
mod batch;
mod bind;
#[cfg(target_family = "wasm")]
pub mod browser;
#[cfg(feature = "wgpu-31")]
mod copy;
mod download;
mod encode;
mod fault;
mod free_lists;
mod gpu;
#[cfg(not(target_family = "wasm"))]
mod matrix_units;
mod memory;
#[cfg(opengl)]
mod opengl;
mod pipeline;
mod profile;
mod queue;
mod read;
#[cfg(not(target_family = "wasm"))]
pub mod search;
mod self_check;
mod serial;
mod speed;
#[cfg(vulkan)]
pub mod spirv;
mod status;
mod upload;
#[cfg(not(target_family = "wasm"))]
mod worker;

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

pub use batch::{Binding, Dispatch};
pub use fault::Fault;
pub use gpu::Gpu;
pub use memory::Lease;
pub use pipeline::{KernelGuarantees, Pipeline};
pub use profile::Recording;
pub use queue::ARENA_BYTES;
pub use read::{Collect, Readback};
pub use serial::SerialCheck;
pub use status::{Check, Status};
#[cfg(not(target_family = "wasm"))]
pub use worker::Worker;

use crate::error::{ErrorKind, Result};
use batch::Batch;
use free_lists::{Limits, Usage};
use memory::BufferPool;
use queue::Queue;

/// The bytes of a tensor on the device, and what has to succeed for them to be right.
#[derive(Clone)]
pub struct Storage {
    pub buffer: Arc<Lease>,
    pub bytes: u64,
    pub status: Status,
}

/// The whole words that hold `bytes`, which is what wgpu can copy.
pub fn words_around(bytes: &Range<u64>) -> Range<u64> {
    let start = bytes.start / 4 * 4;
    start..if bytes.is_empty() { start } else { bytes.end.next_multiple_of(4) }
}

/// The limits that a runtime keeps to.
pub struct Budgets {
    /// The most bytes of unused buffers that are kept for reuse.
    pub pool_bytes: u64,
    /// The most bytes that are ever held; past it, allocations are refused as a full device would refuse them.
    pub memory_bytes: Option<u64>,
    /// The estimated instructions in one submit, until the GPU is measured.
    pub submit_work: u64,
    pub measures_speed: bool,
}

/// One wgpu device, with the work that is queued on it.
pub struct Runtime {
    queue: Arc<Queue>,
    pool: Arc<BufferPool>,
    batch: Mutex<Batch>,
    in_flight: Mutex<VecDeque<wgpu::SubmissionIndex>>,
    /// Whether so many submits are in flight that the next op has to wait.
    is_ahead: AtomicBool,
    submit_work: AtomicU64,
    /// The work after which the GPU's speed is measured; 0 once it has been, or if it is never to be.
    work_until_measure: AtomicU64,
    /// Made for the first upload that has to wait for its place among the commands.
    #[cfg(target_family = "wasm")]
    waiting_room: std::sync::OnceLock<Option<Lease>>,
    dispatches: AtomicU64,
    bytes_moved: AtomicU64,
}

impl Runtime {
    pub fn new(gpu: Arc<Gpu>, budgets: &Budgets, serial_check: Option<SerialCheck>) -> Result<Self> {
        Ok(Self {
            pool: BufferPool::new(&gpu, Limits { idle: budgets.pool_bytes, total: budgets.memory_bytes }),
            queue: Arc::new(Queue::new(gpu, serial_check)?),
            batch: Mutex::new(Batch::numbered(1)),
            in_flight: Mutex::default(),
            is_ahead: AtomicBool::new(false),
            submit_work: AtomicU64::new(budgets.submit_work),
            work_until_measure: AtomicU64::new(if budgets.measures_speed { speed::LEAST_WORK } else { 0 }),
            #[cfg(target_family = "wasm")]
            waiting_room: std::sync::OnceLock::new(),
            dispatches: AtomicU64::new(0),
            bytes_moved: AtomicU64::new(0),
        })
    }

    pub fn gpu(&self) -> &Gpu {
        &self.queue.gpu
    }

    pub fn dispatches(&self) -> u64 {
        self.dispatches.load(Ordering::Relaxed)
    }

    pub fn submits(&self) -> u64 {
        self.queue.submits()
    }

    /// The bytes that kernels and copies on the device have read and written.
    pub fn bytes_moved(&self) -> u64 {
        self.bytes_moved.load(Ordering::Relaxed)
    }

    /// The bytes of all buffers of tensors and reads, in use or pooled.
    pub fn bytes_allocated(&self) -> u64 {
        self.pool.bytes_allocated()
    }

    /// The bytes that were asked of `allocate`, and are still leased.
    pub fn bytes_live(&self) -> u64 {
        self.pool.bytes_live()
    }

    /// A buffer of at least `bytes` for a kernel to write.
    pub fn allocate(&self, bytes: u64) -> Result<Lease> {
        self.lease(bytes, Usage::Tensor)
    }

    fn lease(&self, bytes: u64, usage: Usage) -> Result<Lease> {
        self.making_room(|| self.pool.lease_or_flush(self.gpu(), bytes, usage, || self.submit()))
    }

    /// Calls `lease`, and if that runs out of memory, once more after freeing all that can be.
    fn making_room(&self, lease: impl Fn() -> Result<Lease>) -> Result<Lease> {
        let gpu = self.gpu();
        gpu.check_alive()?;
        lease().or_else(|error| {
            if error.kind() != ErrorKind::OutOfMemory {
                return Err(error);
            }
            // Memory is given back only once the work that uses it is done, and finished reads refill the pool.
            self.submit();
            gpu.wait(None);
            self.pool.clear();
            self.queue.clear_pool();
            gpu.wait(None);
            lease()
        })
    }
}
