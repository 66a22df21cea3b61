//! Elementwise kernels.

use super::draft::Draft;
use super::tuning::{UNROLLED_CODE, lanes_within, stored_lanes};
use super::window::Window;
use super::{Expression, Place, Plan, count};
use crate::kernel::Family;
use crate::layout::PerAxis;

/// The code weight of loading, unpacking and finding one element.
const ACCESS_CODE: u32 = 4;
/// Only up to this code weight does a thread gain from doing several rows.
const LIGHT_CODE: u32 = 512;
const MAX_BLOCK: usize = 64;
/// Rows for each thread of a broadcasting kernel, over which it reads a repeated row just once.
const BROADCAST_ROWS: usize = 4;

/// The axes of a tensor as a stack of matrices, and the block that a thread computes.
struct Tiling {
    groups: [PerAxis<usize>; 3],
    block: [usize; 2],
    /// The most threads side by side.
    across: usize,
    /// The most blocks for each thread.
    repeats: usize,
}

impl Plan<'_> {
    /// Stores `expression` in `target`, which has its shape.
    pub fn map(&mut self, expression: &Expression, target: &Place) {
        let (tuning, shape) = (self.device.tuning, target.layout.shape());
        if target.layout.len() == 0 {
            return;
        }
        let axes: PerAxis<usize> = (0..shape.len()).filter(|&axis| shape[axis] != 1).collect();
        let code = expression.weight.compiled() + ACCESS_CODE * expression.inputs.len() as u32;
        let lanes = match axes.is_empty() {
            true => 1,
            false => stored_lanes(expression.lanes_along(&axes, target.dtype), target.dtype.size_in_bytes(), code),
        };
        // The last axes, as far as every operand walks them with one stride.
        let one_stride = |from: &usize| {
            let mut places = expression.inputs.iter().chain([target]);
            places.all(|place| place.layout.runs(axes[*from..].iter().copied()).len() <= 1)
        };
        let (leading, cols) = axes.split_at((0..axes.len()).find(one_stride).unwrap_or(0));
        let tiling = self.tiling(expression, target, [leading, cols], lanes, code);

        let window = match &tiling {
            Some(Tiling { groups, block, .. }) => {
                Window { groups: groups.each_ref().map(|axes| &axes[..]), block: *block }
            }
            None => Window { groups: [&[], &[], &axes], block: [1, lanes] },
        };
        let [down, across] = [0, 1].map(|side| count(shape, window.groups[side + 1]).div_ceil(window.block[side]));
        // Heavy code gains nothing from repeats, and they would add up its loop trips.
        let repeats = |wanted: usize, width: usize| {
            if code <= UNROLLED_CODE / 2 { wanted.min(across.div_ceil(width)) } else { 1 }
        };
        let block_work = expression.work() * (window.block[0] * window.block[1]) as u64;
        let draft = Draft::new(self, Family::Map)
            .flag("Flat", tiling.is_none())
            .number("Rows", window.block[0])
            .number("Cols", window.block[1])
            .reads("x", expression, window)
            .writes(&Expression::product(target.dtype), target, window);
        let Some(tiling) = &tiling else {
            let repeats = repeats(tuning.repeats, tuning.threads);
            let draft = draft.number("Across", tuning.across).param("span", tuning.across * repeats * lanes);
            return draft.finish(across.div_ceil(tuning.threads * repeats), block_work * repeats as u64);
        };

        let patches = |width: usize| [down.div_ceil(tuning.threads / width), across.div_ceil(width)];
        let widths = (0..=tuning.threads.ilog2()).map(|shift| 1_usize << shift);
        // The preferred width, unless another leaves far fewer threads idle at the edges.
        let cost = |width: &usize| {
            patches(*width).iter().product::<usize>() as u64
                * (16 + u64::from(width.ilog2().abs_diff(tiling.across.ilog2())))
        };
        let width = widths.min_by_key(cost).unwrap_or(1);
        let repeats = repeats(tiling.repeats, width);
        let [patches_down, patches_across] = [patches(width)[0], across.div_ceil(width * repeats)];
        draft
            .param("span", width * repeats * window.block[1])
            .param("patch_shift", width.ilog2() as usize)
            .param("patches_down", patches_down)
            .param("patches_across", patches_across)
            .finish(count(shape, window.groups[0]) * patches_down * patches_across, block_work * repeats as u64);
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
        let (tuning, shape) = (self.device.tuning, target.layout.shape());
        let last = *cols.last().filter(|_| !leading.is_empty())?;
        let whole_vectors = count(shape, cols).is_multiple_of(lanes);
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
            let fills_workgroups = outer.is_empty() || blocks >= tuning.threads / 2;
            return fills_workgroups.then(|| Tiling {
                groups: [outer, PerAxis::from_slice(&[axis]), cols.into()],
                block: [rows, cols_lanes],
                across: tuning.transposed_across,
                repeats: tuning.transposed_repeats,
            });
        }
        let lanes = if whole_vectors { lanes } else { 1 };
        let worthwhile = whole_vectors || (stores_words && count(shape, cols) >= tuning.coalesced.max(8));
        let rows = lanes_within(BROADCAST_ROWS, 1, code.saturating_mul(lanes as u32), LIGHT_CODE);
        worthwhile.then(|| Tiling {
            groups: [PerAxis::new(), leading.into(), cols.into()],
            block: [rows, lanes],
            across: tuning.across,
            repeats: tuning.repeats,
        })
    }
}
