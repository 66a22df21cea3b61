//! Notices work that the GPU abandoned, on Metal, where wgpu takes a failed command buffer for a finished one.
//!
//! wgpu gives a submit's writes, each compute pass and each run of copies a command buffer of their own. So a pass's
//! serial number goes through all three: it is written with the submit, announced by a copy before the pass, and made the
//! latest by a kernel at the pass's end, if it follows the latest. One failure stops the count for good. Each download
//! brings the latest number along, and compares it with the one that is due.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use super::free_lists::Usage;
use super::memory::BufferPool;
use super::{Check, Gpu, Lease, Pipeline, bind};
use crate::error::Result;

/// A batch has at most one pass for each of its 256 dispatches, and one more.
const MOST_PASSES: u64 = 512;

/// Asks for serial numbers to be checked.
#[derive(Clone, Copy)]
pub struct SerialCheck {
    /// For tests: the number of a pass to leave out.
    #[cfg(feature = "unstable-testing")]
    pub abandoned_pass: Option<u32>,
}

pub struct Serials {
    /// The kernel's `serials`.
    state: Lease,
    /// The numbers of the next submit's passes.
    numbers: Lease,
    pipeline: Pipeline,
    group: wgpu::BindGroup,
    /// The number of the last pass that was submitted. It changes only during a thread's turn.
    last: AtomicU32,
    #[cfg_attr(not(feature = "unstable-testing"), expect(dead_code))]
    check: SerialCheck,
}

impl Serials {
    pub fn new(gpu: &Gpu, pool: &Arc<BufferPool>, parameters: &Lease, check: SerialCheck) -> Result<Self> {
        let pipeline = Pipeline::compile(
            gpu,
            "wgtensor serial",
            include_str!("serial.wgsl"),
            &[true],
            crate::runtime::KernelGuarantees::default(),
        )?;
        let (state, bound) = (pool.lease(gpu, 8, Usage::Reports)?, Check::pending());
        let bindings = [(&*parameters.allocation, 0..16), (&*state.allocation, 0..8)];
        let group = gpu.checked(&bound, || bind::create(gpu, &pipeline, &bindings));
        bound.so_far()?;
        let numbers = pool.lease(gpu, 4 * MOST_PASSES, Usage::Uploads)?;
        Ok(Self { state, numbers, pipeline, group, last: AtomicU32::new(0), check })
    }

    /// The number of the next submit's `pass`, counted from 1.
    pub fn of_pass(&self, pass: u32) -> u32 {
        self.last.load(Ordering::Relaxed).wrapping_add(pass)
    }

    #[cfg(feature = "unstable-testing")]
    pub fn abandons(&self, pass: u32) -> bool {
        self.check.abandoned_pass == Some(self.of_pass(pass))
    }

    pub fn announce(&self, encoder: &mut wgpu::CommandEncoder, earlier_passes: u32) {
        let [numbers, state] = [&self.numbers, &self.state].map(|lease| &lease.allocation.buffer);
        encoder.copy_buffer_to_buffer(numbers, 4 * u64::from(earlier_passes), state, 4, 4);
    }

    pub fn stamp(&self, pass: &mut wgpu::ComputePass) {
        pass.set_pipeline(&self.pipeline.pipeline);
        pass.set_bind_group(0, &self.group, &[0]);
        pass.dispatch_workgroups(1, 1, 1);
    }

    /// Copies the latest number to the start of `staging`.
    pub fn copy_latest(&self, encoder: &mut wgpu::CommandEncoder, staging: &wgpu::Buffer) {
        encoder.copy_buffer_to_buffer(&self.state.allocation.buffer, 0, staging, 0, 4);
    }

    /// Gives out the numbers for a `submit` of `passes`. One that wgpu refuses uses none up.
    pub fn numbering<T>(&self, gpu: &Gpu, passes: u32, submit: impl FnOnce() -> Option<T>) -> Option<T> {
        let numbers: Vec<_> = (1..=passes).map(|pass| self.of_pass(pass)).collect();
        gpu.queue.write_buffer(&self.numbers.allocation.buffer, 0, bytemuck::cast_slice(&numbers));
        // Counted beforehand, since a callback inside the submit may submit more.
        self.last.fetch_add(passes, Ordering::Relaxed);
        let index = submit();
        if index.is_none() {
            self.last.fetch_sub(passes, Ordering::Relaxed);
        }
        index
    }
}
