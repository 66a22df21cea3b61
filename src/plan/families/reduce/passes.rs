//! The launches of the strategies that loop along their rows, as `reduce/totals.wgsl` describes them.

use super::Rows;
use crate::kernel::{Hole, Strategy};
use crate::plan::draft::Draft;
use crate::plan::window::Window;
use crate::plan::{Plan, Slot};

/// Fewer blocks than this round too little to need a second level of chains.
const SHORTEST_CHAIN: usize = 8;
/// The most splits that one thread does in turn. A second pass merges as many in one chain, and so gets the same bits.
pub const SPLITS_IN_TURN: usize = 24;

/// A row is cut into splits, and a team of threads shares each.
#[derive(Clone, Copy)]
pub struct Sharing {
    pub strategy: &'static Strategy,
    pub block: [usize; 2],
    pub team: usize,
    pub splits: usize,
    /// Whether the kernel is one that has teams, however small.
    pub has_teams: bool,
    /// Whether neighbouring threads take neighbouring rows.
    pub across_rows: bool,
}

#[derive(Clone, Copy)]
pub enum Pass {
    /// Each row is one split.
    Whole,
    /// One thread does all the splits of a row.
    InTurn,
    ToPartials(Slot),
    FromPartials {
        slot: Slot,
        per_row: usize,
    },
}

impl Plan<'_> {
    /// The passes of a reduction that is shared so. `merging` shares the partials of a reducer that does not apply them.
    pub(in crate::plan) fn passes(&mut self, rows: &Rows, sharing: Sharing, merging: Sharing) -> Vec<(Pass, Sharing)> {
        if sharing.splits == 1 {
            return vec![(Pass::Whole, sharing)];
        }
        // To apply a row's outcome, each split merges all of the row's partials again, which saves a third pass.
        let last = if rows.reducer.applies { sharing } else { merging };
        let slot = self.add_slot(sharing.splits as u64 * rows.sizes()[0] as u64 * rows.accumulator_bytes() as u64);
        vec![(Pass::ToPartials(slot), sharing), (Pass::FromPartials { slot, per_row: sharing.splits }, last)]
    }

    pub(in crate::plan) fn pass(&mut self, rows: &Rows, pass: Pass, sharing: Sharing) {
        let Sharing { strategy, block, team, splits, has_teams, across_rows } = sharing;
        let (reducer, [row_count, cols]) = (rows.reducer, rows.sizes());
        let (from_partials, in_turn) = (matches!(pass, Pass::FromPartials { .. }), matches!(pass, Pass::InTurn));
        let blocks = cols.div_ceil(block[1]);
        let blocks_per_split = blocks.div_ceil(splits);
        let merged_blocks = if let Pass::FromPartials { per_row, .. } = pass { per_row } else { blocks_per_split };
        let shortest_chain = if from_partials && reducer.applies { SPLITS_IN_TURN } else { SHORTEST_CHAIN };
        let reads_x = reducer.applies || !from_partials;
        let groups_per_split = row_count.div_ceil(block[0]).div_ceil(self.device.threads() / team);
        let element_work =
            rows.x.work() + rows.epilogue.work() + u64::from(rows.element_weight(self, rows.x.weight).code);
        // Across rows each column is a load of its own, so one kernel serves every length as well.
        let is_ragged = rows.are_few || (across_rows && block[1] > 1) || !cols.is_multiple_of(block[1]);
        let accumulator = Some(reducer.accumulator.name());

        let mut draft = rows
            .describe(Draft::new(self, strategy))
            .block([block[0], if reads_x { block[1] } else { 1 }])
            .teams(team, Hole::Leaves { dtype: rows.dtype, accumulator, len: block[0] })
            .barriers(has_teams)
            .flag("Teams", has_teams)
            .flag("Applies", reducer.applies)
            .flag("Chained", reducer.adds_floats(rows.dtype))
            .flag("Ragged", reads_x && is_ragged)
            .flag("InTurn", in_turn)
            .flag("ToPartials", matches!(pass, Pass::ToPartials(_)))
            .flag("FromPartials", from_partials)
            .param("blocks", blocks)
            .param("blocks_per_split", blocks_per_split)
            .param("merged_blocks", merged_blocks)
            .param("chain", merged_blocks.div_ceil(team).isqrt().max(shortest_chain))
            .param("splits", splits)
            .param("groups_per_split", groups_per_split)
            .param("rows_adjacent", across_rows.into());
        if reads_x {
            draft = draft.reads("x", rows.x, rows.window(block));
        }
        let per_row = Window { groups: [&[], &rows.kept, &[]], block: [block[0], 1] };
        let results = if reducer.applies { rows.window(block) } else { per_row };
        let draft = match pass {
            Pass::Whole | Pass::InTurn => draft.writes(rows.epilogue, rows.target, results),
            Pass::ToPartials(slot) => draft.own(slot, true),
            Pass::FromPartials { slot, .. } => draft.own(slot, false).writes(rows.epilogue, rows.target, results),
        };
        let thread_blocks = if reads_x { blocks_per_split } else { merged_blocks }.div_ceil(team).max(1);
        let [side_by_side, turns] = if in_turn { [1, splits] } else { [splits, 1] };
        draft.finish(
            groups_per_split * side_by_side,
            element_work * (turns * thread_blocks * block[0] * block[1]) as u64,
        );
    }
}
