//! Reductions, softmax and the norms.

use super::draft::Draft;
use super::sharing::{Grid, MAX_BLOCKS, SPLITS_IN_TURN, Sharing};
use super::tuning::{LIGHT_CODE, THREAD_TRIPS, UNROLLED_CODE, lanes_within};
use super::window::Window;
use super::{Expression, Place, Plan, Reducer, Slot, count};
use crate::dtype::{DType, Kind};
use crate::kernel::{Family, Weight};
use crate::layout::PerAxis;

/// The most workgroup memory for each thread.
const EXCHANGED_BYTES: usize = 64;
/// Fewer blocks than this round too little to need a second level of chains.
const SHORTEST_CHAIN: usize = 8;

/// A reducer over some axes.
pub struct Reduction<'a> {
    pub reducer: Reducer,
    pub axes: &'a [usize],
    /// The bits of its one parameter, such as a norm's epsilon.
    pub setting: [u32; 2],
}

/// What the passes of one reduction have in common.
struct Passes<'a> {
    reduction: &'a Reduction<'a>,
    x: &'a Expression,
    epilogue: &'a Expression,
    target: &'a Place,
    window: Window<'a>,
    element_work: u64,
}

#[derive(Clone, Copy)]
enum Pass {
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
    /// Reduces `x` and stores the results, passed through `epilogue`, in `target`. The axes of `x` that stay are
    /// numbered alike in `target`.
    ///
    /// Where merges round, their order follows from `as_stored`, which is `x` as it would be once evaluated. So a
    /// tensor gives the same bits while it is lazy and after.
    pub fn reduce(
        &mut self,
        reduction: &Reduction,
        [x, as_stored]: [&Expression; 2],
        epilogue: &Expression,
        target: &Place,
    ) {
        let (reducer, dtype) = (reduction.reducer, x.program.dtype());
        let guide = if reducer.rounds(dtype) { as_stored } else { x };
        let kept: PerAxis<usize> = (0..x.shape.len()).filter(|axis| !reduction.axes.contains(axis)).collect();
        let mut reduced = PerAxis::from_slice(reduction.axes);
        reduced.sort_unstable();
        let layout = guide.main_input().map(|input| &input.layout);
        if let Some(layout) = layout.filter(|_| !reducer.accumulator.indexed) {
            reduced.sort_by_key(|&axis| std::cmp::Reverse(layout.strides()[axis].abs()));
        }
        let rows_adjacent = layout.and_then(|layout| layout.fastest_axis()).is_some_and(|axis| kept.contains(&axis));

        let weigh = |owner: &str, step: &str| self.device.library().weight(&format!("{}_{owner}_{step}", dtype.wgsl()));
        let merge = weigh(reducer.accumulator.name, "merge");
        let per_element = |producer: Weight| {
            let merged = producer + weigh(reducer.accumulator.name, "lift") + merge;
            if reducer.applies { merged + producer + weigh(reducer.name, "apply") } else { merged }
        };
        let element = per_element(guide.weight);
        let accumulator_bytes = reducer.accumulator.fields * dtype.size_in_bytes();
        let stored = if reducer.applies { target.dtype } else { DType::U8 };
        let most_lanes = if reducer.rounds(dtype) { Reducer::producer_copies(dtype) } else { 16 };
        let widening = Reducer::widening(self.device, count(&x.shape, &reduced));
        let widened =
            |lanes: usize, each: Weight| self.device.widened(lanes, each.compiled(), LIGHT_CODE).min(lanes * widening);
        let block = if rows_adjacent {
            // Each further row repeats every merge, and takes workgroup memory.
            let per_row = element + merge + merge + merge + weigh(reducer.name, "finish");
            let rows = guide.lanes_along(&kept, stored).min(most_lanes).min(4).min(EXCHANGED_BYTES / accumulator_bytes);
            let rows = lanes_within(rows, 1, per_row.compiled(), UNROLLED_CODE);
            let wide = widened(rows, per_row);
            [if wide * accumulator_bytes <= EXCHANGED_BYTES { wide } else { rows }, 1]
        } else {
            let cols = guide.lanes_along(&reduced, stored).min(most_lanes);
            [1, widened(lanes_within(cols, 1, element.compiled(), UNROLLED_CODE), element)]
        };
        let window = Window { groups: [&[], &kept, &reduced], block };
        let window = window.or_single_for(guide, reducer.applies.then_some(stored));
        let [block_rows, block_cols] = window.block;

        let (rows, cols) = (count(&x.shape, &kept), count(&x.shape, &reduced));
        let (row_blocks, blocks) = (rows.div_ceil(block_rows), cols.div_ceil(block_cols));
        let blocks_in_time = |producer: Weight| {
            THREAD_TRIPS as usize / (block_rows * block_cols * (per_element(producer) + merge).trips as usize + 4)
        };
        let allowed_for = Weight { trips: x.weight.trips.max(Reducer::long_row_trips(dtype)), ..x.weight };
        let max_blocks = blocks_in_time(allowed_for).clamp(1, MAX_BLOCKS);
        let grid = Grid { row_blocks, blocks, max_blocks, rows_adjacent };
        let split_bytes = rows as u64 * accumulator_bytes as u64;
        let teamless = grid.without_teams(self.device, reducer.applies, split_bytes);
        let sharing = teamless.unwrap_or_else(|| grid.in_teams(self.device));
        // One pass merges in the same order as two, so the choice may depend on the producer's own loops.
        let in_turn = teamless.is_some()
            && reducer.applies
            && row_blocks >= self.device.tuning.enough_threads
            && blocks <= blocks_in_time(x.weight);
        let steps: &[(Pass, Sharing)] = if sharing.splits == 1 {
            &[(Pass::Whole, sharing)]
        } else if in_turn {
            &[(Pass::InTurn, sharing)]
        } else {
            // To apply a row's outcome, each split merges all of the row's partials again, which saves a third pass.
            let partials = Grid { row_blocks, blocks: sharing.splits, max_blocks: MAX_BLOCKS, rows_adjacent: false };
            let last = if reducer.applies { sharing } else { Sharing { splits: 1, ..partials.in_teams(self.device) } };
            let slot = self.add_slot(sharing.splits as u64 * split_bytes);
            &[(Pass::ToPartials(slot), sharing), (Pass::FromPartials { slot, per_row: sharing.splits }, last)]
        };

        let element_work = x.work() + u64::from(per_element(x.weight).code);
        // Rows are shared alike in every piece, so cutting them apart changes no bit.
        let has_many_rows = sharing.splits == 1 || teamless.is_some();
        let cuttable = if has_many_rows && epilogue.inputs.is_empty() { &kept[..] } else { &[] };
        self.in_pieces([x], target, cuttable, &mut |plan, [x], target| {
            let passes = Passes { reduction, x, epilogue, target, window, element_work };
            steps.iter().for_each(|&(pass, sharing)| plan.pass(&passes, pass, sharing));
        });
    }

    fn pass(&mut self, passes: &Passes, pass: Pass, Sharing { team, splits, rows_adjacent }: Sharing) {
        let Passes { reduction, x, window, .. } = *passes;
        let (reducer, dtype, device) = (reduction.reducer, x.program.dtype(), self.device);
        let [rows, cols] = [1, 2].map(|group| count(&x.shape, window.groups[group]));
        let blocks = cols.div_ceil(window.block[1]);
        let blocks_per_split = blocks.div_ceil(splits);
        let merged_blocks = if let Pass::FromPartials { per_row, .. } = pass { per_row } else { blocks_per_split };
        let shortest_chain =
            if matches!(pass, Pass::FromPartials { .. }) && reducer.applies { SPLITS_IN_TURN } else { SHORTEST_CHAIN };
        let in_turn = matches!(pass, Pass::InTurn);
        let share = blocks_per_split.div_ceil(team);
        let [member_spacing, member_span, block_step] =
            if device.tuning.streams && !rows_adjacent { [share, share, 1] } else { [1, blocks_per_split, team] };
        let reads_x = reducer.applies || !matches!(pass, Pass::FromPartials { .. });
        let groups_per_split = rows.div_ceil(window.block[0]).div_ceil(device.tuning.threads / team);
        // A subgroup can exchange scalars and vectors, but no structs.
        let plain_accumulator = reducer.accumulator.fields == 1 && dtype.kind() != Kind::Complex;

        let mut draft = Draft::new(self, Family::Reduce)
            .name("T", dtype.wgsl())
            .name("Op", reducer.name)
            .name("Acc", reducer.accumulator.name)
            .number("Rows", window.block[0])
            .number("Cols", if reads_x { window.block[1] } else { 1 })
            .flag("Applies", reducer.applies)
            .flag("Rounds", reducer.rounds(dtype))
            .flag("Ragged", reads_x && !cols.is_multiple_of(window.block[1]))
            .barrier_flag("Teams", team > 1)
            .flag("Subgroups", team > 1 && device.subgroups && device.tuning.cooperates && plain_accumulator)
            .flag("InTurn", in_turn)
            .flag("ToPartials", matches!(pass, Pass::ToPartials(_)))
            .flag("FromPartials", matches!(pass, Pass::FromPartials { .. }))
            .param("last_row", rows - 1)
            .param("cols", cols)
            .param("blocks", blocks)
            .param("blocks_per_split", blocks_per_split)
            .param("member_spacing", member_spacing)
            .param("member_span", member_span)
            .param("block_step", block_step)
            .param("merged_blocks", merged_blocks)
            .param("chain", merged_blocks.div_ceil(team).isqrt().max(shortest_chain))
            .param("team_shift", team.ilog2() as usize)
            .param("splits", splits)
            .param("groups_per_split", groups_per_split)
            .param("rows_adjacent", rows_adjacent.into())
            .param("setting_low", reduction.setting[0] as usize)
            .param("setting_high", reduction.setting[1] as usize)
            .reaching(x.inputs.iter().chain(&passes.epilogue.inputs).chain([passes.target]));
        if reads_x {
            draft = draft.reads("x", x, window);
        }
        let per_row = Window { groups: [&[], window.groups[1], &[]], block: [window.block[0], 1] };
        let results = if reducer.applies { window } else { per_row };
        let draft = match pass {
            Pass::Whole | Pass::InTurn => draft.writes(passes.epilogue, passes.target, results),
            Pass::ToPartials(slot) => draft.own(slot, true),
            Pass::FromPartials { slot, .. } => draft.own(slot, false).writes(passes.epilogue, passes.target, results),
        };
        let thread_blocks = if reads_x { blocks_per_split } else { merged_blocks }.div_ceil(team).max(1);
        let [side_by_side, turns] = if in_turn { [1, splits] } else { [splits, 1] };
        let thread_elements = turns * thread_blocks * window.block[0] * window.block[1];
        draft.finish(groups_per_split * side_by_side, passes.element_work * thread_elements as u64);
    }
}
