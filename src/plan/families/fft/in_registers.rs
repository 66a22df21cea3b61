//! Powers of two, 16 elements to a thread.

use super::FftPass;
use crate::dtype::DType;
use crate::kernel::{Strategy, strategy};
use crate::plan::draft::Draft;
use crate::plan::{Capabilities, Plan};

static IN_REGISTERS: Strategy = strategy!("fft/in_registers", "fft/pass");

/// The elements that a thread holds.
const HELD: usize = 16;
/// Enough for a pass of two whole stages.
const FEW_THREADS: usize = 16;

pub fn suits(len: usize) -> bool {
    len.is_power_of_two() && len >= HELD
}

/// The elements that a workgroup holds. Each takes one word of its memory.
pub fn capacity(device: &Capabilities) -> usize {
    let threads = if device.wants_small_workgroups() { FEW_THREADS } else { device.most_threads };
    (HELD * threads).min(1 << (device.workgroup_bytes / 4).ilog2())
}

impl Plan<'_> {
    pub(super) fn transform_in_registers(&mut self, pass: &FftPass) {
        let (dtype, capacity, steps) = (pass.whole.dtype, capacity(self.device), pass.len.ilog2() as usize);
        let (threads, rows) = (capacity / HELD, capacity / pass.len);
        let is_unrolled = dtype == DType::C64 || self.device.hardware_f64;
        let work = pass.element_work(self, [steps.div_ceil(8), steps.div_ceil(2), steps]) * HELD as u64;
        pass.describe(Draft::with_threads(self, &IN_REGISTERS, threads))
            .number("ThreadsShift", threads.ilog2() as usize)
            .number("Words", dtype.size_in_bytes() / 4)
            .flag("Unrolled", is_unrolled)
            .param("rows_shift", rows.ilog2() as usize)
            .finish(pass.rows.div_ceil(rows), work);
    }
}
