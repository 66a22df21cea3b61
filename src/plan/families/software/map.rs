//! Elementwise ops on a CPU.

use super::THREADS;
use crate::kernel::{Strategy, strategy};
use crate::layout::PerAxis;
use crate::plan::budgets::{LIGHT_CODE, UNROLLED_CODE, lanes_within};
use crate::plan::draft::Draft;
use crate::plan::families::map::split_axes;
use crate::plan::window::Window;
use crate::plan::{Expression, Place, Plan, count};

static SOFTWARE: Strategy = strategy!("map/software");

/// Blocks for each thread, over which the cost of starting the thread is spread.
const REPEATS: usize = 128;
/// Threads side by side. A CPU runs one SIMD vector of threads to its end, and prefetches only if they read an unbroken
/// stream.
const ACROSS: usize = 8;
/// Heavier code gains nothing from repeats, and they would add up its loop trips.
const REPEATED_CODE: u32 = UNROLLED_CODE / 2;
const MAX_BLOCK: usize = 64;
/// Rows for each thread of a broadcasting kernel, over which it reads a repeated row just once.
const BROADCAST_ROWS: usize = 4;
const CACHE_LINE_BYTES: usize = 64;
/// The rows of a strip. For f32 they are two cache lines of the transposed operand, which a CPU fetches together.
const STRIP_ROWS: usize = 32;

/// The axes of a tensor as a stack of matrices, and the block that a thread computes.
struct Tiling {
    groups: [PerAxis<usize>; 3],
    block: [usize; 2],
    strips: bool,
}

impl Plan<'_> {
    pub(in crate::plan) fn map_in_software(&mut self, expression: &Expression, target: &Place) {
        let axes: PerAxis<usize> = (0..expression.shape.len()).collect();
        self.in_pieces([expression], target, &axes, &mut |plan, [piece], target| plan.map_piece(piece, target));
    }

    fn map_piece(&mut self, expression: &Expression, target: &Place) {
        let (axes, split) = split_axes(expression, target);
        let (leading, cols) = axes.split_at(split);
        let (code, lanes) = (expression.code(), expression.widened_for_draws(expression.stored_lanes(&axes, target)));
        let repeats = if code <= REPEATED_CODE { REPEATS } else { 1 };
        match self.tiling(expression, target, [leading, cols], lanes, code) {
            Some(tiling) => self.map_tiles(expression, target, &tiling, repeats),
            None => {
                let is_one_row = leading.is_empty() && !cols.is_empty();
                let lanes = if is_one_row { self.device.widened(lanes, code, UNROLLED_CODE) } else { lanes };
                self.map_flat(expression, target, Window { groups: [&[], &[], &axes], block: [1, lanes] }, repeats);
            }
        }
    }

    /// Treats the tensor as one long row, of which a thread computes up to `repeats` blocks.
    fn map_flat(&mut self, x: &Expression, target: &Place, window: Window, repeats: usize) {
        let lanes = window.block[1];
        let blocks = target.layout.len().div_ceil(lanes);
        let repeats = repeats.min(blocks.div_ceil(THREADS));
        ports(Draft::new(self, &SOFTWARE).flag("Flat", true).flag("Strips", false), x, target, window)
            .number("Across", ACROSS)
            .param("span", ACROSS * repeats * lanes)
            .finish(blocks.div_ceil(THREADS * repeats), x.work() * (lanes * repeats) as u64);
    }

    /// Gives each workgroup a patch of blocks, up to `repeats` for each thread.
    fn map_tiles(&mut self, x: &Expression, target: &Place, tiling: &Tiling, repeats: usize) {
        let (shape, [rows, cols]) = (target.layout.shape(), tiling.block);
        let window = Window { groups: tiling.groups.each_ref().map(|axes| &axes[..]), block: tiling.block };
        let [down, across] = [0, 1].map(|side| count(shape, window.groups[side + 1]).div_ceil(window.block[side]));
        let threads = if tiling.strips { ACROSS } else { THREADS };
        // The preferred width, unless another leaves far fewer threads idle at the edges.
        let cost = |width: &usize| {
            (down.div_ceil(threads / width) * across.div_ceil(*width)) as u64
                * (16 + u64::from(width.ilog2().abs_diff(ACROSS.ilog2())))
        };
        let width = (0..=threads.ilog2()).map(|shift| 1_usize << shift).min_by_key(cost).unwrap_or(1);
        let depth = threads / width;
        let strip_steps = if tiling.strips { STRIP_ROWS.div_ceil(depth * rows) } else { 1 };
        let steps_across = (repeats / strip_steps).clamp(1, across.div_ceil(width));
        // A narrow strip makes up for it in height.
        let steps_down = if tiling.strips { (repeats / steps_across).min(down.div_ceil(depth)) } else { 1 };
        let [patches_down, patches_across] = [down.div_ceil(depth * steps_down), across.div_ceil(width * steps_across)];
        let widest = x.inputs.iter().chain([target]).map(|place| place.dtype.size_in_bytes()).max().unwrap_or(1);

        let draft =
            Draft::with_threads(self, &SOFTWARE, threads).flag("Flat", false).touch_flag("Strips", tiling.strips);
        ports(draft, x, target, window)
            .param("span", width * steps_across * cols)
            .param("height", depth * steps_down * rows)
            .param("line", CACHE_LINE_BYTES / widest)
            .param("patch_shift", width.ilog2() as usize)
            .param("patches_down", patches_down)
            .param("patches_across", patches_across)
            .finish(
                count(shape, window.groups[0]) * patches_down * patches_across,
                x.work() * (rows * cols * steps_down * steps_across) as u64,
            );
    }

    /// Two-dimensional blocks, where they beat treating the tensor as one long row.
    fn tiling(
        &self,
        x: &Expression,
        target: &Place,
        [leading, cols]: [&[usize]; 2],
        lanes: usize,
        code: u32,
    ) -> Option<Tiling> {
        let shape = target.layout.shape();
        let last = *cols.last().filter(|_| !leading.is_empty())?;
        let whole_vectors = count(shape, cols).is_multiple_of(lanes);
        let wide = self.device.widened_for_rows(lanes, code.saturating_mul(BROADCAST_ROWS as u32), count(shape, cols));
        let (lanes, widening) = (wide, wide / lanes);
        let transposed_axis = x.inputs.iter().filter(|input| input.slot.is_some()).find_map(|input| {
            let axis = input.layout.fastest_axis().filter(|axis| leading.contains(axis))?;
            (input.layout.strides()[last] != 0 && input.layout.strides()[axis].abs() == 1).then_some(axis)
        });
        // Ragged rows are stored an element at a time, which is cheap only where that is a whole word.
        let stores_words = target.dtype.size_in_bytes() >= 4;
        if let Some(axis) = transposed_axis.filter(|_| whole_vectors || stores_words) {
            let outer: PerAxis<usize> = leading.iter().copied().filter(|&other| other != axis).collect();
            let cols_lanes = lanes.min(8);
            let rows = x.lanes_along(&[axis], target.dtype).min(MAX_BLOCK / cols_lanes);
            let rows = lanes_within(rows, 1, code.saturating_mul(cols_lanes as u32), 2 * UNROLLED_CODE);
            let blocks = shape[axis].div_ceil(rows) * count(shape, cols).div_ceil(cols_lanes);
            let fills_workgroups = outer.is_empty() || blocks >= THREADS / 2;
            return fills_workgroups.then(|| Tiling {
                groups: [outer, PerAxis::from_slice(&[axis]), cols.into()],
                block: [rows, cols_lanes],
                strips: code <= REPEATED_CODE,
            });
        }
        let lanes = if whole_vectors { lanes } else { 1 };
        let worthwhile = whole_vectors || (stores_words && count(shape, cols) >= 8);
        let rows = lanes_within(BROADCAST_ROWS / widening, 1, code.saturating_mul(lanes as u32), LIGHT_CODE);
        worthwhile.then(|| Tiling {
            groups: [PerAxis::new(), leading.into(), cols.into()],
            block: [rows, lanes],
            strips: false,
        })
    }
}

fn ports<'p, 'd>(draft: Draft<'p, 'd>, x: &Expression, target: &Place, window: Window) -> Draft<'p, 'd> {
    draft.block(window.block).reaching(x.places().chain([target])).writes(x, target, window)
}
