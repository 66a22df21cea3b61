//! Rows that lie unbroken in memory, each read by a team of neighbouring threads.

use super::Rows;
use super::passes::Sharing;
use crate::kernel::{Strategy, strategy};
use crate::plan::budgets::{ENOUGH_THREADS, SHORT_AXIS, UNROLLED_CODE, lanes_within};
use crate::plan::{GPU_THREADS, Plan};

static ROWS: Strategy = strategy!("reduce/rows", "reduce/totals", "reduce/block", "parts/team");

/// This many threads read a whole cache line together.
pub const LINE_THREADS: usize = 8;
/// A thread with fewer blocks than this spends more on its team than on its own.
pub const FEW_BLOCKS: usize = 8;

impl Plan<'_> {
    pub(super) fn reduce_along_rows(&mut self, rows: &Rows) {
        let most_lanes = if rows.reducer.rounds(rows.dtype) { 8 } else { 16 };
        let lanes = rows.guide.lanes_along(&rows.reduced, rows.stored).min(most_lanes);
        let block = [1, lanes_within(lanes, 1, rows.element_weight(self, rows.guide.weight).compiled(), UNROLLED_CODE)];
        let [row_count, cols] = rows.sizes();
        let blocks = cols.div_ceil(block[1]);
        let useful = ENOUGH_THREADS.div_ceil(row_count).max(32).min(blocks / FEW_BLOCKS);
        let needed = blocks.div_ceil(rows.max_blocks(self, block)).max(blocks.clamp(1, LINE_THREADS));
        let team = useful.max(needed).next_power_of_two().min(GPU_THREADS);
        let splits = if cols <= SHORT_AXIS { needed } else { useful.max(needed) }.div_ceil(team);
        self.in_splits(rows, Sharing { strategy: &ROWS, block, team, splits, has_teams: true, across_rows: false });
    }

    /// Launches `sharing`, and where it leaves partials, a team for each row's.
    pub(super) fn in_splits(&mut self, rows: &Rows, sharing: Sharing) {
        let team = sharing.splits.div_ceil(4).next_power_of_two().min(GPU_THREADS);
        let merging = Sharing { strategy: &ROWS, block: [1, 1], team, splits: 1, has_teams: true, across_rows: false };
        for (pass, sharing) in self.passes(rows, sharing, merging) {
            self.pass(rows, pass, sharing);
        }
    }
}
