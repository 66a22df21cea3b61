//! Buffers and their pool. A fresh buffer costs a pass that zeroes it, so buffers are reused.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use super::bind::BindGroups;
use super::free_lists::{FreeLists, Limits, Request, Usage};
use super::{Check, Gpu};
use crate::error::{ErrorKind, Result, error};
use crate::sync::lock;

/// An allocation of this size may well be refused.
const DOUBTFUL_BYTES: u64 = 16 << 20;

/// A wgpu buffer. Recorded commands hold it, so it lives until its last submit.
pub struct Allocation {
    pub buffer: wgpu::Buffer,
    /// The web reports a refused allocation only later.
    pub created: Check,
    /// No other allocation ever has it.
    pub(super) id: u64,
    /// The number of the last batch that has a command on it.
    pub(super) last_batch: AtomicU64,
    size: u64,
    account: Arc<PoolAccount>,
}

/// What a pool's allocations have to leave when they are freed, which may be after the pool is.
#[derive(Default)]
struct PoolAccount {
    bytes: AtomicU64,
    bind_groups: BindGroups,
}

impl Allocation {
    /// Whether a browser may yet refuse it, and with it every batch that uses it.
    pub(super) fn is_doubtful(&self) -> bool {
        self.size >= DOUBTFUL_BYTES && self.created.is_pending()
    }
}

impl Drop for Allocation {
    fn drop(&mut self) {
        if *self.last_batch.get_mut() != 0 {
            self.account.bind_groups.forget(self.id);
        }
        self.account.bytes.fetch_sub(self.size, Ordering::Relaxed);
        // A browser would hold the memory until its garbage collector runs.
        if cfg!(target_family = "wasm") {
            self.buffer.destroy();
        }
    }
}

/// The sole right to write an allocation. Dropping it returns the allocation to the pool, where later commands may
/// take it at once, since commands run in order.
///
/// Whatever is to read a tensor's buffer by a command that is not queued yet holds its `Arc<Lease>`. So the only holder of
/// one may have it overwritten.
pub struct Lease {
    pub allocation: Arc<Allocation>,
    request: Request,
    pool: Arc<BufferPool>,
}

impl Drop for Lease {
    fn drop(&mut self) {
        let allocation = Arc::clone(&self.allocation);
        let evicted = lock(&self.pool.free_lists).put_back(&self.request, allocation.size, allocation);
        drop(evicted);
        // Emptying the pool gives the next attempt room.
        if self.allocation.created.has_failed() {
            self.pool.was_refused.store(true, Ordering::Relaxed);
            self.pool.clear();
        }
    }
}

/// Buffers are never freed while the free lists are locked, since that calls the driver.
pub struct BufferPool {
    free_lists: Mutex<FreeLists<Arc<Allocation>>>,
    memory_limit: Option<u64>,
    /// Whether a browser has refused one of its buffers.
    was_refused: AtomicBool,
    pub largest_buffer: u64,
    account: Arc<PoolAccount>,
}

impl BufferPool {
    pub fn new(gpu: &Gpu, limits: Limits) -> Arc<Self> {
        Arc::new(Self {
            free_lists: Mutex::new(FreeLists::new(limits)),
            memory_limit: limits.total,
            was_refused: AtomicBool::new(false),
            largest_buffer: gpu.device.limits().max_buffer_size / 4 * 4,
            account: Arc::default(),
        })
    }

    pub fn bytes_allocated(&self) -> u64 {
        self.account.bytes.load(Ordering::Relaxed)
    }

    pub fn bytes_live(&self) -> u64 {
        lock(&self.free_lists).live_bytes()
    }

    /// Whether memory is limited, or has run out before.
    pub fn is_tight(&self) -> bool {
        self.memory_limit.is_some() || self.was_refused.load(Ordering::Relaxed)
    }

    pub fn bind_groups(&self) -> &BindGroups {
        &self.account.bind_groups
    }

    pub fn clear(&self) {
        let evicted = lock(&self.free_lists).clear();
        drop(evicted);
    }

    /// A buffer of at least `bytes`.
    pub fn lease(self: &Arc<Self>, gpu: &Gpu, bytes: u64, usage: Usage) -> Result<Lease> {
        self.lease_or_flush(gpu, bytes, usage, || ())
    }

    /// The same. It calls `flush` where a new buffer has no room beside those that only queued commands still hold.
    pub fn lease_or_flush(
        self: &Arc<Self>,
        gpu: &Gpu,
        bytes: u64,
        usage: Usage,
        flush: impl FnOnce(),
    ) -> Result<Lease> {
        let request = Request::new(usage, bytes, self.largest_buffer);
        let lease_of = |allocation| Lease { allocation, request, pool: Arc::clone(self) };
        let pooled = lock(&self.free_lists).take(&request);
        // A browser may have refused it after it was returned.
        if let Some(lease) = pooled.map(lease_of).filter(|lease| !lease.allocation.created.has_failed()) {
            return Ok(lease);
        }
        let mut free_lists = lock(&self.free_lists);
        let evicted = free_lists.make_room(&request);
        let room = free_lists.budget(&request).saturating_sub(request.size).max(free_lists.held_bytes());
        drop(free_lists);
        drop(evicted);
        if self.bytes_allocated() > room {
            flush();
        }
        let allocation = self.create(gpu, usage, request.size)?;
        lock(&self.free_lists).note_lent(&request, request.size);
        Ok(lease_of(Arc::new(allocation)))
    }

    fn create(&self, gpu: &Gpu, usage: Usage, size: u64) -> Result<Allocation> {
        use wgpu::BufferUsages as Uses;
        static CREATED: AtomicU64 = AtomicU64::new(0);
        let held = self.reserve(size)?;
        let (label, uses) = match usage {
            Usage::Tensor => ("wgtensor tensor", Uses::STORAGE | Uses::COPY_SRC | Uses::COPY_DST),
            Usage::Readback => ("wgtensor readback", Uses::MAP_READ | Uses::COPY_DST),
            Usage::Parameters => ("wgtensor parameters", Uses::UNIFORM | Uses::COPY_DST),
            Usage::Uploads => ("wgtensor uploads", Uses::COPY_SRC | Uses::COPY_DST),
            Usage::Staging => ("wgtensor staging", Uses::MAP_WRITE | Uses::COPY_SRC),
            Usage::Reports => ("wgtensor reports", Uses::STORAGE | Uses::COPY_SRC | Uses::COPY_DST),
            Usage::Timestamps => ("wgtensor timestamps", Uses::QUERY_RESOLVE | Uses::COPY_SRC),
        };
        let descriptor = wgpu::BufferDescriptor { label: Some(label), size, usage: uses, mapped_at_creation: false };
        let created = Check::pending();
        let allocation = Allocation {
            buffer: gpu.checked(&created, || gpu.device.create_buffer(&descriptor)),
            created,
            id: CREATED.fetch_add(1, Ordering::Relaxed),
            last_batch: AtomicU64::new(0),
            size,
            account: Arc::clone(&self.account),
        };
        allocation.created.so_far().map_err(|error| match error.kind() {
            ErrorKind::OutOfMemory => error!(OutOfMemory, "{error}: it refused {size} bytes with {held} in use"),
            _ => error,
        })?;
        Ok(allocation)
    }

    /// Counts `size` more bytes as allocated, and returns how many were before.
    fn reserve(&self, size: u64) -> Result<u64> {
        let limit = self.memory_limit.unwrap_or(u64::MAX);
        let more = |held: u64| held.checked_add(size).filter(|&total| total <= limit);
        self.account.bytes.try_update(Ordering::Relaxed, Ordering::Relaxed, more).map_err(|held| {
            error!(
                OutOfMemory,
                "the device is out of memory: {size} bytes with {held} in use would pass its memory limit of {limit}"
            )
        })
    }
}
