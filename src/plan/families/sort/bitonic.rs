//! Short rows, which a workgroup sorts in its registers and its own memory.

use super::Sort;
use crate::kernel::{Strategy, strategy};
use crate::plan::draft::Draft;
use crate::plan::window::Window;
use crate::plan::{Capabilities, Expression, Place, Plan, count};

static BITONIC: Strategy = Strategy { stays_in_bounds: true, ..strategy!("sort/bitonic", "parts/keys") };

/// The elements that a thread holds.
pub const SLOTS: usize = 16;

/// As many as have room to pass on one word of each of their slots.
pub fn threads(device: &Capabilities) -> usize {
    device.most_threads.min(1 << (device.workgroup_bytes / (4 * SLOTS)).ilog2())
}

impl Plan<'_> {
    pub(super) fn sort_in_workgroups(&mut self, sort: &Sort, x: &Expression, target: &Place, window: Window) {
        let [_, rows, cols] = window.groups.map(|axes| count(&x.shape, axes));
        let (dtype, threads) = (x.program.dtype(), threads(self.device));
        let word_lanes = 4_usize.div_ceil(target.dtype.size_in_bytes());
        let row_shift = cols.max(2).max(word_lanes).next_power_of_two().ilog2() as usize;
        let stages = row_shift * (row_shift + 1) / 2;
        Draft::with_threads(self, &BITONIC, threads)
            .barriers(true)
            .ordering(dtype)
            .name("Gives", sort.gives.name())
            .number("Cols", word_lanes)
            .param("row_shift", row_shift)
            .param("flip", sort.flip())
            .reads("x", x, window)
            .writes(&Expression::product(target.dtype), target, Window { block: [1, word_lanes], ..window })
            .finish(
                rows.div_ceil((threads * SLOTS) >> row_shift),
                (SLOTS * stages * (8 + 2 * dtype.size_in_bytes())) as u64,
            );
    }
}
