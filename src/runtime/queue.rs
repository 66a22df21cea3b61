//! The way onto wgpu's queue, with the buffers that every submit shares.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::encode::Encoding;
use super::free_lists::{Limits, Usage};
use super::memory::BufferPool;
use super::serial::{SerialCheck, Serials};
use super::{Check, Gpu, Lease};
use crate::error::Result;

/// The parameters of all of a batch's dispatches share one buffer of this size, and so do their fault reports.
pub const ARENA_BYTES: usize = 64 << 10;

/// The most bytes of its own buffers that the runtime keeps unused. On native, most are for staging uploads.
const IDLE_BYTES: u64 = if cfg!(target_family = "wasm") { 512 << 10 } else { 4608 << 10 };

/// A long read holds this to fetch its later pieces, so it may outlive the runtime.
pub struct Queue {
    pub gpu: Arc<Gpu>,
    /// The runtime's own buffers, which are few and count against no limit.
    own: Arc<BufferPool>,
    pub parameters: Lease,
    pub reports: Lease,
    /// The distance between two dispatches' places in those two buffers is a multiple of this.
    pub alignment: usize,
    serials: Option<Serials>,
    submits: AtomicU64,
    #[cfg(not(target_family = "wasm"))]
    poller: super::Worker,
}

impl Queue {
    pub fn new(gpu: Arc<Gpu>, serial_check: Option<SerialCheck>) -> Result<Self> {
        let (own, limits) = (BufferPool::new(&gpu, Limits { idle: IDLE_BYTES, total: None }), gpu.device.limits());
        // A browser reports abandoned work itself. Ruling it out here and in `serials` keeps the check out of the wasm.
        let serial_check = serial_check.filter(|_| cfg!(not(target_family = "wasm")));
        let parameters = own.lease(&gpu, ARENA_BYTES as u64, Usage::Parameters)?;
        let alignment = limits.min_uniform_buffer_offset_alignment.max(limits.min_storage_buffer_offset_alignment);
        Ok(Self {
            reports: own.lease(&gpu, ARENA_BYTES as u64, Usage::Reports)?,
            alignment: alignment.max(256) as usize,
            serials: serial_check.map(|check| Serials::new(&gpu, &own, &parameters, check)).transpose()?,
            submits: AtomicU64::new(0),
            #[cfg(not(target_family = "wasm"))]
            poller: super::Worker::default(),
            parameters,
            own,
            gpu,
        })
    }

    /// A buffer for the runtime's own use.
    pub fn lease(&self, bytes: u64, usage: Usage) -> Result<Lease> {
        self.own.lease(&self.gpu, bytes, usage)
    }

    /// Frees those of them that are unused.
    pub fn clear_pool(&self) {
        self.own.clear();
    }

    pub fn serials(&self) -> Option<&Serials> {
        self.serials.as_ref().filter(|_| cfg!(not(target_family = "wasm")))
    }

    pub fn submits(&self) -> u64 {
        self.submits.load(Ordering::Relaxed)
    }

    /// Submits what `encode` adds, and settles `check` with what wgpu makes of that.
    pub fn submit(&self, check: &Check, encode: impl FnOnce(&mut Encoding)) -> Option<wgpu::SubmissionIndex> {
        let _turn = self.gpu.turns.lock();
        self.submits.fetch_add(1, Ordering::Relaxed);
        self.gpu.submitting(check, || {
            let mut encoding = Encoding::new(self);
            encode(&mut encoding);
            encoding.submit()
        })
    }

    /// Sees to it that the callbacks of `submission` run, without blocking. A browser does that itself.
    pub fn poll_until(&self, _submission: Option<wgpu::SubmissionIndex>) {
        #[cfg(not(target_family = "wasm"))]
        {
            let gpu = Arc::clone(&self.gpu);
            self.poller.run(move || gpu.wait(_submission));
        }
    }
}

impl Drop for Queue {
    fn drop(&mut self) {
        // A pending read's callback holds the wgpu device, which would never be freed without a last poll.
        #[cfg(not(target_family = "wasm"))]
        self.poller.stop();
        self.gpu.wait(None);
    }
}
