//! Runs work on wgpu: buffers, pipelines, batches and readback.

pub mod adapter;
mod batch;
#[cfg(feature = "wgpu-31")]
mod copy;
mod encode;
mod fault;
mod gpu;
mod memory;
mod pipeline;
#[cfg(not(target_family = "wasm"))]
mod poller;
mod status;
mod transfer;

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::atomic::AtomicU64;
use std::sync::{Arc, Mutex};

pub use batch::{Binding, Dispatch};
pub use encode::ARENA_BYTES;
pub use fault::Fault;
pub use gpu::Gpu;
pub use memory::Lease;
pub use pipeline::Pipeline;
pub use status::{Check, Status};
pub use transfer::{Collect, Readback};

use crate::error::{ErrorKind, Result};
use batch::{Batch, Command};
use encode::Arena;
use memory::{Pool, Usage};
use transfer::Download;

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
    pub memory_bytes: u64,
    /// The estimated instructions at which a batch is submitted without being asked for.
    pub batch_work: u64,
}

/// One wgpu device, with the work that is queued on it.
pub struct Runtime {
    gpu: Arc<Gpu>,
    pool: Arc<Pool>,
    arena: Arena,
    batch: Mutex<Batch>,
    /// The number of the last batch that has reached the queue.
    submitted: AtomicU64,
    in_flight: Mutex<VecDeque<wgpu::SubmissionIndex>>,
    batch_work: u64,
    dispatches: AtomicU64,
    #[cfg(not(target_family = "wasm"))]
    poller: poller::Poller,
}

impl Runtime {
    pub fn new(gpu: Arc<Gpu>, budgets: &Budgets) -> Result<Self> {
        Ok(Self {
            pool: Arc::new(Pool::new(&gpu, budgets)),
            arena: Arena::new(&gpu)?,
            batch: Mutex::new(Batch::numbered(1)),
            submitted: AtomicU64::new(0),
            in_flight: Mutex::default(),
            dispatches: AtomicU64::new(0),
            batch_work: budgets.batch_work,
            #[cfg(not(target_family = "wasm"))]
            poller: poller::Poller::default(),
            gpu,
        })
    }

    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    pub fn dispatches(&self) -> u64 {
        self.dispatches.load(std::sync::atomic::Ordering::Relaxed)
    }

    /// The bytes of all buffers, in use or pooled.
    pub fn bytes_allocated(&self) -> u64 {
        self.pool.bytes_allocated()
    }

    /// A buffer of at least `bytes` for a kernel to write.
    pub fn allocate(&self, bytes: u64) -> Result<Lease> {
        self.lease(bytes, Usage::Tensor)
    }

    fn lease(&self, bytes: u64, usage: Usage) -> Result<Lease> {
        self.gpu.check_alive()?;
        self.pool.lease(&self.gpu, bytes, usage).or_else(|error| {
            if error.kind() != ErrorKind::OutOfMemory {
                return Err(error);
            }
            // Memory is given back only once the work that uses it is done, and finished reads refill the pool.
            self.submit();
            self.gpu.wait(None);
            self.pool.clear();
            self.gpu.wait(None);
            self.pool.lease(&self.gpu, bytes, usage)
        })
    }
}

impl Drop for Runtime {
    fn drop(&mut self) {
        // A pending read's callback holds the wgpu device, which would never be freed without a last poll.
        #[cfg(not(target_family = "wasm"))]
        self.poller.stop();
        self.gpu.wait(None);
    }
}
