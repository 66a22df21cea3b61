//! `take` and `take_along_axis`.

use super::budgets::stored_lanes;
use super::draft::Draft;
use super::window::Window;
use super::{Expression, Place, Plan, Slot, count};
use crate::dtype::DType;
use crate::kernel::{Strategy, strategy};
use crate::layout::PerAxis;

static GATHER: Strategy = strategy!("gather");

/// Three words: whether an index was out of range, then that index.
const FAULT_BYTES: u64 = 12;

impl Plan<'_> {
    /// Stores `table[indices[at], at]` at each position `at` of `target`. `indices` has the shape of `target`, and
    /// `table` one more axis in front. Returns the slot that reports an index out of range, which must start zeroed.
    pub fn gather(&mut self, table: &Expression, indices: Expression, target: &Place) -> Slot {
        let (threads, shape) = (self.device.threads(), target.layout.shape());
        let signed = indices.program.dtype().is_signed_int();
        let indices = self.cast(indices, if signed { DType::I64 } else { DType::U64 });
        let axes: PerAxis<usize> = (0..shape.len()).collect();
        let shifted: PerAxis<usize> = (1..=shape.len()).collect();
        let split = shape.len().saturating_sub(1);
        let ((rows, cols), (table_rows, table_cols)) = (axes.split_at(split), shifted.split_at(split));

        let one_index_a_row =
            indices.inputs.iter().all(|input| cols.iter().all(|&axis| input.layout.strides()[axis] == 0));
        let lanes = if one_index_a_row && count(shape, cols) > 1 {
            let code = table.code();
            let lanes = stored_lanes(table.lanes_along(table_cols, target.dtype), target.dtype.size_in_bytes(), code);
            self.device.widened_for_rows(lanes, code, count(shape, cols))
        } else {
            1
        };
        let blocks_across = count(shape, cols).div_ceil(lanes);
        let fault = self.add_slot(FAULT_BYTES);
        Draft::new(self, &GATHER)
            .number("Cols", lanes)
            .flag("Signed", signed)
            .param("axis_len", table.shape[0])
            .param("blocks_across", blocks_across)
            .own(fault, true)
            .reads("indices", &indices, Window { groups: [&[], rows, cols], block: [1, 1] })
            .picks(
                "table",
                table,
                Window { groups: [&[0], table_rows, table_cols], block: [1, lanes] },
                target.layout.len(),
            )
            .writes(&Expression::product(target.dtype), target, Window { groups: [&[], rows, cols], block: [1, lanes] })
            .finish(
                (count(shape, rows) * blocks_across).div_ceil(threads),
                indices.work() + table.work() * lanes as u64,
            );
        fault
    }
}
