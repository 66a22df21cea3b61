//! Cumulative sums and products.

use super::draft::Draft;
use super::tuning::{THREAD_TRIPS, UNROLLED_CODE, lanes_within};
use super::window::Window;
use super::{Expression, Place, Plan, count};
use crate::error::Result;
use crate::kernel::Family;
use crate::layout::PerAxis;
use crate::op::Op;

/// Elements that are combined one after another before the outcome joins those before.
const CHAIN: usize = 16;
const SHORT_SEGMENT: usize = 4 * CHAIN;
const LONG_SEGMENT: usize = 16 * CHAIN;

impl Plan<'_> {
    /// Stores the running `op` of `x` along `axis` in `target`.
    pub fn scan(&mut self, op: &'static Op, x: &Expression, axis: usize, target: &Place) -> Result<()> {
        let (tuning, dtype) = (self.device.tuning, x.program.dtype());
        let kept: PerAxis<usize> = (0..x.shape.len()).filter(|&other| other != axis).collect();
        let fastest_axis = x.main_input().and_then(|input| input.layout.fastest_axis());
        let rows_adjacent = fastest_axis.is_some_and(|fastest| fastest != axis);
        let combine = self.device.library().weight(&format!("{}_{}", dtype.wgsl(), op.name));
        let element = x.weight + combine + combine;
        let along = if rows_adjacent { &kept[..] } else { &[axis] };
        let lanes = x.lanes_along(along, target.dtype).max(4 / target.dtype.size_in_bytes()).min(4);
        let lanes = lanes_within(lanes, 1, element.compiled(), UNROLLED_CODE);
        let window =
            Window { groups: [&[], &kept, &[axis]], block: if rows_adjacent { [lanes, 1] } else { [1, lanes] } };
        let window = window.or_single_for(x, Some(target.dtype));
        let per_segment = Window { block: [window.block[0], 1], ..window };

        let cols = x.shape[axis];
        // Segments decide the order of roundings, so their length depends on the shape and not on the layout.
        let long_segments = count(&x.shape, &kept) * (cols / LONG_SEGMENT);
        let long_is_busy = cols <= LONG_SEGMENT || long_segments >= 2 * tuning.enough_threads;
        let long_ends = LONG_SEGMENT * lanes * (element.trips as usize + 1) <= THREAD_TRIPS as usize;
        let segment_len = if long_is_busy && long_ends { LONG_SEGMENT } else { SHORT_SEGMENT };
        let segments = cols.div_ceil(segment_len);

        let work = (x.work() + u64::from(element.code)) * (segment_len.min(cols) * window.block[0]) as u64;
        let pass = |plan: &mut Self, x: &Expression, carries: Option<&Expression>, target: &Place, totals: bool| {
            let row_blocks = count(&x.shape, &kept).div_ceil(window.block[0]);
            let epilogue = plan.cast(Expression::product(dtype), target.dtype);
            let mut draft = Draft::new(plan, Family::Scan)
                .name("T", dtype.wgsl())
                .name("Op", op.name)
                .number("Rows", window.block[0])
                .number("Cols", window.block[1])
                .flag("Totals", totals)
                .flag("Carried", carries.is_some())
                .param("row_blocks", row_blocks)
                .param("segments", segments)
                .param("segment_len", segment_len)
                .param("chain", CHAIN)
                .param("rows_adjacent", rows_adjacent.into())
                .reaching(x.inputs.iter().chain(carries.iter().flat_map(|carries| &carries.inputs)).chain([target]))
                .reads("x", x, window);
            if let Some(carries) = carries {
                draft = draft.reads("carry", carries, per_segment);
            }
            let draft = draft.writes(&epilogue, target, if totals { per_segment } else { window });
            draft.finish((row_blocks * segments).div_ceil(tuning.threads), work);
        };
        if segments == 1 {
            self.in_pieces([x], target, &kept, &mut |plan, [x], target| pass(plan, x, None, target, false));
            return Ok(());
        }
        let mut shape = x.shape.clone();
        shape[axis] = segments;
        let (totals, carries) = (self.add_tensor(dtype, &shape)?, self.add_tensor(dtype, &shape)?);
        self.in_pieces([x], &totals, &kept, &mut |plan, [x], totals| pass(plan, x, None, totals, true));
        self.scan(op, &Expression::of(totals), axis, &carries)?;
        self.in_pieces([x, &Expression::of(carries)], target, &kept, &mut |plan, [x, carries], target| {
            pass(plan, x, Some(carries), target, false);
        });
        Ok(())
    }
}
