//! Softmax and the norms of rows that a team holds in its registers.

use super::Rows;
use crate::dtype::DType;
use crate::kernel::{Hole, Strategy, strategy};
use crate::plan::budgets::SHORT_AXIS;
use crate::plan::draft::Draft;
use crate::plan::{GPU_THREADS, Plan};

static IN_REGISTERS: Strategy = strategy!("reduce/in_registers", "parts/team");

/// The elements that a thread holds. For longer rows it holds twice as many.
const HELD: usize = SHORT_AXIS / GPU_THREADS;
/// From this many tiny rows on, a kernel that holds fewer is worth its compile.
const MANY_ROWS: usize = 1 << 12;

/// f64 is bound by its arithmetic, of which so many copies would take seconds to compile.
pub fn suits(rows: &Rows) -> bool {
    rows.reducer.applies && rows.dtype == DType::F32 && rows.sizes()[1] <= 2 * SHORT_AXIS
}

impl Plan<'_> {
    pub(super) fn reduce_in_registers(&mut self, rows: &Rows) {
        let [row_count, cols] = rows.sizes();
        let lanes = rows.guide.lanes_along(&rows.reduced, rows.stored).min(8);
        let held = match cols {
            _ if cols > SHORT_AXIS => 2 * HELD,
            _ if cols <= lanes && row_count >= MANY_ROWS => lanes,
            _ => HELD,
        };
        let (team, window) = (cols.div_ceil(held).next_power_of_two(), rows.window([1, lanes]));
        let element_work =
            rows.x.work() + rows.epilogue.work() + u64::from(rows.element_weight(self, rows.x.weight).code);
        rows.describe(Draft::new(self, &IN_REGISTERS))
            .barriers(true)
            .teams(team, Hole::Leaves { dtype: rows.dtype, accumulator: None, len: 1 })
            .number("Cols", lanes)
            .number("Blocks", held / lanes)
            .flag("Ragged", rows.are_few || !cols.is_multiple_of(lanes))
            .reads("x", rows.x, window)
            .writes(rows.epilogue, rows.target, window)
            .finish(row_count.div_ceil(GPU_THREADS / team), element_work * held as u64);
    }
}
