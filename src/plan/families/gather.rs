//! `take`, `take_along_axis` and `gather`.

use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;

use crate::dtype::DType;
use crate::error::{Error, Result};
use crate::kernel::{Strategy, Weight, strategy};
use crate::layout::{Layout, PerAxis};
use crate::plan::budgets::{SHORT_TRIPS, UNROLLED_CODE, stored_lanes};
use crate::plan::draft::Draft;
use crate::plan::window::Window;
use crate::plan::{Call, Capabilities, Expression, Family, Place, Plan, Room, Routine, count};

static GATHER: Strategy = strategy!("gather");

/// Picks from some axes of its first operand, taken as one, by its second, which has the result's shape.
pub struct Gather {
    pub name: &'static str,
    pub axes: Range<usize>,
    /// For each axis of the result, the table's that runs along with it.
    pub table_axes: PerAxis<Option<usize>>,
    pub is_signed: bool,
    /// Whether the last entry is no part of the axis, but what an index that is out of range picks.
    pub has_spare: bool,
    /// The error for an index that is out of range.
    pub refusal: Arc<dyn Fn(i128) -> Error + Send + Sync>,
}

impl Hash for Gather {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.name, &self.axes, &self.table_axes, self.has_spare).hash(state);
    }
}

impl Routine for Gather {
    fn name(&self) -> &'static str {
        self.name
    }

    fn family(&self) -> Family<'_> {
        Family::Gather(self)
    }

    /// The indices get a quarter of the bindings, which is enough for one tensor of any size. One holds the fault.
    fn operand_room(&self, operand: usize, device: &Capabilities, bindings: usize) -> Option<Room> {
        let bindings =
            if operand == 0 { bindings.saturating_sub(1 + device.bindings / 4) } else { device.bindings / 4 };
        Some(Room { weight: Weight { code: 2 * UNROLLED_CODE, trips: SHORT_TRIPS }, bindings })
    }

    fn narrowing_room(&self, _: &Capabilities) -> Option<Weight> {
        Some(Weight { code: UNROLLED_CODE, trips: SHORT_TRIPS })
    }

    fn plan(&self, plan: &mut Plan, Call { operands, epilogue, targets }: Call) -> Result<()> {
        let spread = |table: &Layout| {
            let strides = self.table_axes.iter().map(|axis| axis.map_or(0, |axis| table.strides()[axis]));
            let along = targets[0].layout.shape().iter().copied().zip(strides);
            Layout::new(table.axes().take(self.axes.end).skip(self.axes.start).chain(along), table.offset())
        };
        plan.gather(
            &operands[0].values.clone().viewed(spread),
            operands[1].values.clone(),
            &epilogue,
            &targets[0],
            self.has_spare,
        );
        Ok(())
    }

    fn explain_fault(&self, [_, low, high]: [u32; 3]) -> Result<()> {
        let index = u64::from(high) << 32 | u64::from(low);
        Err((self.refusal)(if self.is_signed { index.cast_signed().into() } else { index.into() }).during(self.name))
    }
}

impl Plan<'_> {
    /// Stores `table[indices[at], at]` at each position `at` of `target`. `table` has the picked axes in front.
    fn gather(
        &mut self,
        table: &Expression,
        indices: Expression,
        epilogue: &Expression,
        target: &Place,
        has_spare: bool,
    ) {
        let (threads, shape) = (self.device.threads(), target.layout.shape());
        let signed = indices.program.dtype().is_signed_int();
        let indices = self.cast(indices, if signed { DType::I64 } else { DType::U64 });
        let axes: PerAxis<usize> = (0..shape.len()).collect();
        let table_axes: PerAxis<usize> = (0..table.shape.len()).collect();
        let (picked, shifted) = table_axes.split_at(table.shape.len() - shape.len());
        let split = shape.len().saturating_sub(1);
        let ((rows, cols), (table_rows, table_cols)) = (axes.split_at(split), shifted.split_at(split));

        let one_index_a_row =
            indices.inputs.iter().all(|input| cols.iter().all(|&axis| input.layout.strides()[axis] == 0));
        let lanes = if one_index_a_row && count(shape, cols) > 1 {
            let code = table.code() + epilogue.code();
            let lanes = stored_lanes(table.lanes_along(table_cols, target.dtype), target.dtype.size_in_bytes(), code);
            self.device.widened_for_rows(lanes, code, count(shape, cols))
        } else {
            1
        };
        let blocks_across = count(shape, cols).div_ceil(lanes);
        let (fault, axis_len) = (self.add_fault(), count(&table.shape, picked) - usize::from(has_spare));
        Draft::new(self, &GATHER)
            .number("Cols", lanes)
            .flag("Signed", signed)
            .param("axis_len", axis_len)
            .param("stand_in", if has_spare { axis_len } else { 0 })
            .param("blocks_across", blocks_across)
            .own(fault, true)
            .reads("indices", &indices, Window { groups: [&[], rows, cols], block: [1, 1] })
            .picks(
                "table",
                table,
                Window { groups: [picked, table_rows, table_cols], block: [1, lanes] },
                target.layout.len(),
            )
            .writes(epilogue, target, Window { groups: [&[], rows, cols], block: [1, lanes] })
            .finish(
                (count(shape, rows) * blocks_across).div_ceil(threads),
                indices.work() + (table.work() + u64::from(epilogue.code())) * lanes as u64,
            );
    }
}
