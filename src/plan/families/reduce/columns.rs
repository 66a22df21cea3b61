//! Rows that lie side by side in memory, so that neighbouring threads take neighbouring rows.

use super::Rows;
use super::passes::Sharing;
use super::rows::{FEW_BLOCKS, LINE_THREADS};
use crate::kernel::{Strategy, strategy};
use crate::plan::budgets::{ENOUGH_THREADS, SHORT_AXIS, UNROLLED_CODE, lanes_within};
use crate::plan::{GPU_THREADS, Plan};

static COLUMNS: Strategy = strategy!("reduce/columns", "reduce/totals", "reduce/block", "parts/team");

/// The workgroups that keep a large GPU's memory busy, where each thread has one load in flight.
const ENOUGH_GROUPS: usize = 1024;
/// This many threads read a sector of a cache line, the least that a GPU fetches.
const SECTOR_THREADS: usize = 2;

impl Plan<'_> {
    pub(super) fn reduce_columns(&mut self, rows: &Rows) {
        let exchanged = self.device.workgroup_bytes / GPU_THREADS / rows.accumulator_bytes();
        let lanes = rows.guide.lanes_along(&rows.kept, rows.stored).min(8).min(1 << exchanged.max(1).ilog2());
        let lanes = lanes_within(lanes, 1, rows.row_weight(self).compiled(), 2 * UNROLLED_CODE);
        let [row_count, cols] = rows.sizes();
        // A short axis gets no splits. To keep as many loads in flight, a thread takes two columns at once, and a workgroup
        // less than a line of the rows.
        let is_short = cols <= SHORT_AXIS;
        let depth = match rows.dtype.size_in_bytes() {
            4 if rows.reducer.accumulator.takes_blocks() => (16 / lanes).min(4),
            4 if is_short => (8 / lanes).min(2),
            _ => 1,
        };
        let block = [lanes, depth];

        let (row_blocks, blocks) = (row_count.div_ceil(block[0]), cols.div_ceil(block[1]));
        let needed = blocks.div_ceil(rows.max_blocks(self, block)).max(1);
        let wanted = ENOUGH_THREADS.div_ceil(row_blocks).min(blocks / FEW_BLOCKS).max(needed);
        let narrowest = if is_short { SECTOR_THREADS } else { LINE_THREADS };
        let across = (row_blocks * depth / ENOUGH_GROUPS).clamp(narrowest, LINE_THREADS);
        let team = wanted.next_power_of_two().min(GPU_THREADS / across.min(row_blocks).next_power_of_two());
        let room = self.device.max_partial_bytes() / (row_count as u64 * rows.accumulator_bytes() as u64);
        let useful = if is_short { 1 } else { (wanted.div_ceil(team) as u64).min(room) as usize };
        let splits = useful.max(needed.div_ceil(team));
        self.in_splits(rows, Sharing { strategy: &COLUMNS, block, team, splits, has_teams: true, across_rows: true });
    }
}
