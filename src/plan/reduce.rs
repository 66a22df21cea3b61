//! Reductions, softmax and the norms.

use super::draft::Draft;
use super::tuning::{THREAD_TRIPS, UNROLLED_CODE, lanes_within};
use super::window::Window;
use super::{Expression, Place, Plan, Reducer, Slot, count};
use crate::dtype::{DType, Kind};
use crate::kernel::{Family, Weight};
use crate::layout::PerAxis;

/// The most blocks that one thread merges. In two levels of chains, that keeps a sum within about 12 ULP.
const MAX_BLOCKS: usize = 512;
/// A thread with fewer blocks than this is not worth a second pass.
const FEW_BLOCKS: usize = 16;
/// The most workgroup memory for each thread.
const EXCHANGED_BYTES: usize = 64;

/// A reducer over some axes.
pub struct Reduction<'a> {
    pub reducer: Reducer,
    pub axes: &'a [usize],
    /// The bits of its one parameter, such as a norm's epsilon.
    pub setting: [u32; 2],
}

/// How the threads of one pass share the rows.
#[derive(Clone, Copy)]
struct Sharing {
    team: usize,
    splits: usize,
    /// Whether neighbouring rows, not columns, are neighbours in memory.
    rows_adjacent: bool,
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
    Whole,
    ToPartials(Slot),
    FromPartials { slot: Slot, per_row: usize },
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
        let widened = |lanes: usize, each: Weight| self.device.widened(lanes, each.compiled()).min(lanes * widening);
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
        let allowed_for = Weight { trips: x.weight.trips.max(Reducer::long_row_trips(dtype)), ..x.weight };
        let block_trips = block_rows * block_cols * (per_element(allowed_for) + merge).trips as usize + 4;
        let max_blocks = (THREAD_TRIPS as usize / block_trips).clamp(1, MAX_BLOCKS);
        let sharing = self.share(row_blocks, blocks, max_blocks, rows_adjacent);

        let element_work = x.work() + u64::from(per_element(x.weight).code);
        let passes = Passes { reduction, x, epilogue, target, window, element_work };
        if sharing.splits == 1 {
            // Rows are shared alike in every piece, so cutting them apart changes no bit.
            let outermost = kept.iter().find(|&&axis| x.shape[axis] != 1).filter(|_| epilogue.inputs.is_empty());
            return match outermost.and_then(|&axis| self.pieces(x, target, axis)) {
                Some(pieces) => {
                    pieces
                        .iter()
                        .for_each(|(x, target)| self.pass(&Passes { x, target, ..passes }, Pass::Whole, sharing));
                }
                None => self.pass(&passes, Pass::Whole, sharing),
            };
        }
        let slot = self.add_slot(rows as u64 * (sharing.splits * accumulator_bytes) as u64);
        self.pass(&passes, Pass::ToPartials(slot), sharing);
        // To apply a row's outcome, each split merges all of the row's partials again, which saves a third pass.
        let last = if reducer.applies {
            sharing
        } else {
            Sharing { splits: 1, ..self.share(row_blocks, sharing.splits, MAX_BLOCKS, false) }
        };
        self.pass(&passes, Pass::FromPartials { slot, per_row: sharing.splits }, last);
    }

    /// Many short rows get a thread each, longer or fewer ones a team, and a few long ones several teams.
    fn share(&self, row_blocks: usize, blocks: usize, max_blocks: usize, rows_adjacent: bool) -> Sharing {
        let tuning = self.device.tuning;
        let needed = blocks.div_ceil(max_blocks);
        let useful = tuning.enough_threads.div_ceil(row_blocks).min(blocks / FEW_BLOCKS);
        let (smallest_team, largest_team) = match rows_adjacent {
            true => (1, tuning.threads / tuning.coalesced.min(row_blocks.next_power_of_two())),
            false => (tuning.coalesced.min(blocks), tuning.threads),
        };
        let threads = needed.max(useful).max(smallest_team).max(1);
        let team = threads.next_power_of_two().min(largest_team);
        Sharing { team, splits: threads.div_ceil(team), rows_adjacent }
    }

    fn pass(&mut self, passes: &Passes, pass: Pass, Sharing { team, splits, rows_adjacent }: Sharing) {
        let Passes { reduction, x, window, .. } = *passes;
        let (reducer, dtype, device) = (reduction.reducer, x.program.dtype(), self.device);
        let [rows, cols] = [1, 2].map(|group| count(&x.shape, window.groups[group]));
        let blocks = cols.div_ceil(window.block[1]);
        let blocks_per_split = blocks.div_ceil(splits);
        let merged_blocks = if let Pass::FromPartials { per_row, .. } = pass { per_row } else { blocks_per_split };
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
            .flag("ToPartials", matches!(pass, Pass::ToPartials(_)))
            .flag("FromPartials", matches!(pass, Pass::FromPartials { .. }))
            .param("last_row", rows - 1)
            .param("cols", cols)
            .param("blocks", blocks)
            .param("blocks_per_split", blocks_per_split)
            .param("merged_blocks", merged_blocks)
            .param("chain", merged_blocks.div_ceil(team).isqrt().max(8))
            .param("team_shift", team.ilog2() as usize)
            .param("splits", splits)
            .param("groups_per_split", groups_per_split)
            .param("rows_adjacent", rows_adjacent.into())
            .param("setting_low", reduction.setting[0] as usize)
            .param("setting_high", reduction.setting[1] as usize);
        if matches!(pass, Pass::Whole) {
            draft = draft.reaching(x.inputs.iter().chain(&passes.epilogue.inputs).chain([passes.target]));
        }
        if reads_x {
            draft = draft.reads("x", x, window);
        }
        let per_row = Window { groups: [&[], window.groups[1], &[]], block: [window.block[0], 1] };
        let results = if reducer.applies { window } else { per_row };
        let draft = match pass {
            Pass::Whole => draft.writes(passes.epilogue, passes.target, results),
            Pass::ToPartials(slot) => draft.own(slot, true),
            Pass::FromPartials { slot, .. } => draft.own(slot, false).writes(passes.epilogue, passes.target, results),
        };
        let thread_blocks = if reads_x { blocks_per_split } else { merged_blocks }.div_ceil(team).max(1);
        draft.finish(
            groups_per_split * splits,
            passes.element_work * (thread_blocks * window.block[0] * window.block[1]) as u64,
        );
    }
}
