//! Rows that lie side by side in memory, so that neighbouring threads take neighbouring rows.

use super::Rows;
use super::passes::Sharing;
use super::rows::{FEW_BLOCKS, LINE_THREADS};
use crate::kernel::{Strategy, strategy};
use crate::plan::budgets::{ENOUGH_THREADS, SHORT_AXIS, UNROLLED_CODE, lanes_within};
use crate::plan::{GPU_THREADS, Plan};

static COLUMNS: Strategy = strategy!("reduce/columns", "reduce/totals", "reduce/block", "parts/team");

/// Fewer elements than this take no longer than the second pass that splits would need.
const SPLIT_ELEMENTS: usize = 1 << 20;

impl Plan<'_> {
    pub(super) fn reduce_columns(&mut self, rows: &Rows) {
        let exchanged = self.device.workgroup_bytes / GPU_THREADS / rows.accumulator_bytes();
        let lanes = rows.guide.lanes_along(&rows.kept, rows.stored).min(8).min(1 << exchanged.max(1).ilog2());
        let lanes = lanes_within(lanes, 1, rows.row_weight(self).compiled(), 2 * UNROLLED_CODE);
        let is_light = rows.dtype.size_in_bytes() == 4;
        let block = [lanes, if rows.reducer.accumulator.takes_blocks() && is_light { (16 / lanes).min(4) } else { 1 }];

        let [row_count, cols] = rows.sizes();
        let (row_blocks, blocks) = (row_count.div_ceil(block[0]), cols.div_ceil(block[1]));
        let needed = blocks.div_ceil(rows.max_blocks(self, block)).max(1);
        let wanted = ENOUGH_THREADS.div_ceil(row_blocks).min(blocks / FEW_BLOCKS).max(needed);
        let team = wanted.next_power_of_two().min(GPU_THREADS / LINE_THREADS.min(row_blocks.next_power_of_two()));
        let is_worth_splits = cols > SHORT_AXIS || row_count * cols >= SPLIT_ELEMENTS;
        let room = self.device.max_partial_bytes() / (row_count as u64 * rows.accumulator_bytes() as u64);
        let useful = if is_worth_splits { (wanted.div_ceil(team) as u64).min(room) as usize } else { 1 };
        let splits = useful.max(needed.div_ceil(team));
        self.in_splits(rows, Sharing { strategy: &COLUMNS, block, team, splits, has_teams: true, across_rows: true });
    }
}
