//! `searchsorted`.

use crate::dtype::DType;
use crate::error::Result;
use crate::kernel::{Strategy, Weight, strategy};
use crate::layout::PerAxis;
use crate::plan::budgets::{LIGHT_CODE, SHORT_TRIPS, UNROLLED_CODE};
use crate::plan::draft::Draft;
use crate::plan::window::Window;
use crate::plan::{ACCESS_WORK, Call, Capabilities, Family, Plan, Room, Routine, count};

static SEARCH: Strategy = strategy!("search", "parts/bisection", "parts/keys");

/// For each element of its second operand, how many of its first, a sorted vector of that dtype, come before it.
///
/// The first may also have further axes before that, with which the second starts too.
#[derive(Hash)]
pub struct Search {
    pub name: &'static str,
    pub after_ties: bool,
    /// Whether light ops on the sorted vector are computed at each look, since there are few.
    pub fuses_table: bool,
}

/// The room for values that are looked up in a stored vector.
pub(in crate::plan) fn room_beside_table(device: &Capabilities, bindings: usize) -> Room {
    let weight = Weight { code: UNROLLED_CODE, trips: SHORT_TRIPS / 4 };
    Room { weight, bindings: bindings.saturating_sub(device.bindings / 4) }
}

impl Routine for Search {
    fn name(&self) -> &'static str {
        self.name
    }

    fn family(&self) -> Family<'_> {
        Family::Search
    }

    fn operand_room(&self, operand: usize, device: &Capabilities, bindings: usize) -> Option<Room> {
        let table = Room { weight: Weight { code: LIGHT_CODE / 2, trips: 0 }, bindings: device.bindings / 4 };
        if operand == 1 { Some(room_beside_table(device, bindings)) } else { self.fuses_table.then_some(table) }
    }

    fn narrowing_room(&self, _: &Capabilities) -> Option<Weight> {
        Some(Weight { code: UNROLLED_CODE, trips: SHORT_TRIPS })
    }

    fn plan(&self, plan: &mut Plan, Call { operands, epilogue, targets }: Call) -> Result<()> {
        let (sorted, x, target) = (&operands[0].values, &operands[1].values, &targets[0]);
        let axes: PerAxis<usize> = (0..x.shape.len()).collect();
        let window = Window { groups: [&[], &[], &axes], block: [1, 1] };
        let table_axes: PerAxis<usize> = (0..sorted.shape.len()).collect();
        let (rows, cols) = table_axes.split_at(table_axes.len() - 1);
        let (len, entries) = (target.layout.len(), count(&sorted.shape, cols));
        let steps = (entries + 1).ilog2() as usize + 1;
        let (epilogue, threads) = (plan.taking(epilogue, DType::U32), plan.device.threads());
        Draft::new(plan, &SEARCH)
            .ordering(x.program.dtype())
            .param("len", entries)
            .param("values_a_row", len / count(&sorted.shape, rows))
            .param("after_ties", self.after_ties.into())
            .picks("sorted", sorted, Window { groups: [&[], rows, cols], ..window }, len.saturating_mul(steps))
            .reads("x", x, window)
            .writes(&epilogue, target, window)
            .finish(
                len.div_ceil(threads),
                x.work() + epilogue.work() + (sorted.work() + u64::from(2 * ACCESS_WORK)) * steps as u64,
            );
        Ok(())
    }
}
