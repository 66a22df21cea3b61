//! Buffers and their pool. A fresh buffer costs a pass that zeroes it, so buffers are reused.

use std::collections::{HashMap, VecDeque};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use super::{Budgets, Check, Gpu};
use crate::error::{ErrorKind, Result, error};
use crate::sync::lock;

const SMALLEST_BUFFER: u64 = 256;
/// What even a tiny pooled buffer counts for, which bounds their number and the host memory behind them.
const SMALLEST_CHARGE: u64 = 16 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Usage {
    Tensor,
    Readback,
}

/// A wgpu buffer. Recorded commands hold it, so it lives until its last submit.
pub struct Allocation {
    pub buffer: wgpu::Buffer,
    /// The web reports a refused allocation only later.
    pub created: Check,
    /// The number of the last batch that has a command on it.
    pub last_batch: AtomicU64,
    usage: Usage,
    bytes_allocated: Arc<AtomicU64>,
}

impl Drop for Allocation {
    fn drop(&mut self) {
        self.bytes_allocated.fetch_sub(self.buffer.size(), Ordering::Relaxed);
        // A browser would hold the memory until its garbage collector runs.
        if cfg!(target_family = "wasm") {
            self.buffer.destroy();
        }
    }
}

/// The sole right to write an allocation. Dropping it returns the allocation to the pool, where later commands may
/// take it at once, since commands run in order.
pub struct Lease {
    pub allocation: Arc<Allocation>,
    pool: Arc<Pool>,
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.pool.give_back(Arc::clone(&self.allocation));
    }
}

pub struct Pool {
    idle: Mutex<Idle>,
    idle_limit: u64,
    memory_limit: u64,
    largest_buffer: u64,
    bytes_allocated: Arc<AtomicU64>,
}

#[derive(Default)]
struct Idle {
    /// For each usage and size, its buffers from oldest to newest.
    shelves: HashMap<(Usage, u64), VecDeque<Shelved>>,
    charge: u64,
    returns: u64,
}

struct Shelved {
    allocation: Arc<Allocation>,
    returned_at: u64,
}

impl Pool {
    pub fn new(gpu: &Gpu, budgets: &Budgets) -> Self {
        Self {
            idle: Mutex::default(),
            idle_limit: budgets.pool_bytes,
            memory_limit: budgets.memory_bytes,
            largest_buffer: gpu.device.limits().max_buffer_size / 4 * 4,
            bytes_allocated: Arc::default(),
        }
    }

    pub fn bytes_allocated(&self) -> u64 {
        self.bytes_allocated.load(Ordering::Relaxed)
    }

    pub fn clear(&self) {
        drop(std::mem::take(&mut *lock(&self.idle)));
    }

    pub fn lease(self: &Arc<Self>, gpu: &Gpu, bytes: u64, usage: Usage) -> Result<Lease> {
        // Eight sizes to each doubling: similar tensors share buffers, and at most an eighth is wasted.
        let step = (bytes.next_power_of_two() / 16).max(SMALLEST_BUFFER);
        let size = bytes.max(1).next_multiple_of(step).min(self.largest_buffer);
        let allocation = match self.take(usage, size) {
            Some(allocation) => allocation,
            None => Arc::new(self.create(gpu, usage, size)?),
        };
        Ok(Lease { allocation, pool: Arc::clone(self) })
    }

    fn take(&self, usage: Usage, size: u64) -> Option<Arc<Allocation>> {
        let mut idle = lock(&self.idle);
        let allocation = idle.shelves.get_mut(&(usage, size))?.pop_back()?.allocation;
        idle.charge -= size.max(SMALLEST_CHARGE);
        if allocation.created.so_far().is_err() {
            // The browser refused it after it was returned. Emptying the pool gives the next attempt room.
            *idle = Idle::default();
            return None;
        }
        Some(allocation)
    }

    fn create(&self, gpu: &Gpu, usage: Usage, size: u64) -> Result<Allocation> {
        use wgpu::BufferUsages as Uses;
        let held = self.bytes_allocated();
        let refusal = || error!(OutOfMemory, "the device is out of memory: it refused {size} bytes with {held} in use");
        if held + size > self.memory_limit {
            return Err(refusal());
        }
        let (label, uses) = match usage {
            Usage::Tensor => ("wgtensor tensor", Uses::STORAGE | Uses::COPY_SRC | Uses::COPY_DST),
            Usage::Readback => ("wgtensor readback", Uses::MAP_READ | Uses::COPY_DST),
        };
        let descriptor = wgpu::BufferDescriptor { label: Some(label), size, usage: uses, mapped_at_creation: false };
        let created = Check::pending();
        let buffer = gpu.checked(&created, || gpu.device.create_buffer(&descriptor));
        created.so_far().map_err(|error| if error.kind() == ErrorKind::OutOfMemory { refusal() } else { error })?;
        self.bytes_allocated.fetch_add(size, Ordering::Relaxed);
        let bytes_allocated = Arc::clone(&self.bytes_allocated);
        Ok(Allocation { buffer, created, last_batch: AtomicU64::new(0), usage, bytes_allocated })
    }

    fn give_back(&self, allocation: Arc<Allocation>) {
        if allocation.created.so_far().is_err() {
            return self.clear();
        }
        let size = allocation.buffer.size();
        if size.max(SMALLEST_CHARGE) > self.idle_limit {
            return;
        }
        let mut idle = lock(&self.idle);
        idle.charge += size.max(SMALLEST_CHARGE);
        idle.returns += 1;
        let returned_at = idle.returns;
        idle.shelves.entry((allocation.usage, size)).or_default().push_back(Shelved { allocation, returned_at });
        while idle.charge > self.idle_limit {
            let oldest =
                idle.shelves.values_mut().min_by_key(|shelf| shelf.front().map_or(u64::MAX, |first| first.returned_at));
            let Some(evicted) = oldest.and_then(VecDeque::pop_front) else { break };
            idle.charge -= evicted.allocation.buffer.size().max(SMALLEST_CHARGE);
        }
    }
}
