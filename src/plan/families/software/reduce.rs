//! Reductions on a CPU. How its threads share the rows decides the order of the merges.

use super::{ENOUGH_THREADS, THREADS, widening};
use crate::kernel::{Strategy, Weight, strategy};
use crate::plan::budgets::{LIGHT_CODE, SHORT_AXIS, UNROLLED_CODE, lanes_within};
use crate::plan::families::reduce::passes::{Pass, SPLITS_IN_TURN, Sharing};
use crate::plan::families::reduce::{MAX_BLOCKS, Rows};
use crate::plan::{Plan, Reducer};

static SOFTWARE: Strategy = strategy!("reduce/software", "reduce/totals", "reduce/block", "parts/team");

/// The most workgroup memory for each thread.
const EXCHANGED_BYTES: usize = 64;
/// A thread with fewer blocks than this is not worth a second pass.
const FEW_BLOCKS: usize = 16;

impl Plan<'_> {
    pub(in crate::plan) fn reduce_in_software(&mut self, rows: &Rows) {
        let ([row_count, cols], applies, block) = (rows.sizes(), rows.reducer.applies, self.software_block(rows));
        let (row_blocks, blocks) = (row_count.div_ceil(block[0]), cols.div_ceil(block[1]));
        let max_blocks = rows.max_blocks(self, block);
        let threads = threads_for_each_row(row_blocks, blocks, max_blocks);
        let in_team = |threads: usize| Sharing {
            strategy: &SOFTWARE,
            block,
            team: threads.next_power_of_two().min(THREADS),
            splits: threads.div_ceil(THREADS),
            has_teams: threads > 1 || rows.are_few,
            across_rows: rows.are_adjacent,
        };

        // Many long rows gain from a thread for each split. A team slows the loop that applies a row's outcome by a
        // fifth, and misses the cache if it reads across rows.
        let many_and_long = row_blocks >= THREADS && blocks > max_blocks && !rows.are_few;
        let keeps_busy = applies && row_blocks >= ENOUGH_THREADS;
        // One pass merges in the same order as two, so that choice may depend on the producer's own loops.
        let in_turn = keeps_busy && blocks <= rows.blocks_in_time(self, block, rows.x.weight);
        let gains =
            if applies { threads <= SPLITS_IN_TURN && (keeps_busy || cols > SHORT_AXIS) } else { rows.are_adjacent };
        let fits = (threads * rows.accumulator_bytes()) as u64 * row_count as u64 <= self.device.max_partial_bytes();
        let is_teamless = many_and_long && gains && fits;
        let sharing = match is_teamless {
            true => Sharing { splits: threads, ..in_team(1) },
            false => in_team(if cols <= SHORT_AXIS {
                threads.min(THREADS).max(blocks.div_ceil(max_blocks))
            } else {
                threads
            }),
        };
        let merging = in_team(threads_for_each_row(row_blocks, sharing.splits, MAX_BLOCKS));
        let passes = match is_teamless && in_turn {
            true => vec![(Pass::InTurn, sharing)],
            false => self.passes(rows, sharing, Sharing { splits: 1, across_rows: false, ..merging }),
        };

        // Rows are shared alike in every piece, so cutting them apart changes no bit.
        let has_many_rows = sharing.splits == 1 || is_teamless;
        let cuttable = if has_many_rows && rows.epilogue.places().next().is_none() { &rows.kept[..] } else { &[] };
        self.in_pieces([rows.x], rows.target, cuttable, &mut |plan, [x], target| {
            let piece = Rows { x, target, kept: rows.kept.clone(), reduced: rows.reduced.clone(), ..*rows };
            passes.iter().for_each(|&(pass, sharing)| plan.pass(&piece, pass, sharing));
        });
    }

    fn software_block(&self, rows: &Rows) -> [usize; 2] {
        let most_lanes = if rows.reducer.rounds(rows.dtype) { Reducer::producer_copies(rows.dtype) } else { 16 };
        let widening = if rows.are_few { 1 } else { widening(self.device, rows.sizes()[1]) };
        let widened =
            |lanes: usize, each: Weight| self.device.widened(lanes, each.compiled(), LIGHT_CODE).min(lanes * widening);
        if rows.are_adjacent {
            let (per_row, room) = (rows.row_weight(self), 1 << (EXCHANGED_BYTES / rows.accumulator_bytes()).ilog2());
            let lanes = rows.guide.lanes_along(&rows.kept, rows.stored).min(most_lanes).min(4).min(room);
            [widened(lanes_within(lanes, 1, per_row.compiled(), UNROLLED_CODE), per_row).min(room), 1]
        } else {
            let element = rows.element_weight(self, rows.guide.weight);
            let lanes = rows.guide.lanes_along(&rows.reduced, rows.stored).min(most_lanes);
            [1, widened(lanes_within(lanes, 1, element.compiled(), UNROLLED_CODE), element)]
        }
    }
}

/// As many as a row needs, or more if they help to keep the device busy.
fn threads_for_each_row(row_blocks: usize, blocks: usize, max_blocks: usize) -> usize {
    let useful = ENOUGH_THREADS.div_ceil(row_blocks).min(blocks / FEW_BLOCKS);
    blocks.div_ceil(max_blocks).max(useful).max(1)
}
