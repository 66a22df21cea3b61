//! The counts of `bincount` and `histogram`.

use super::search::room_beside_table;
use crate::error::Result;
use crate::kernel::{Strategy, strategy};
use crate::layout::PerAxis;
use crate::plan::budgets::{ENOUGH_THREADS, UNROLLED_CODE, lanes_within};
use crate::plan::draft::Draft;
use crate::plan::window::Window;
use crate::plan::{Call, Capabilities, Family, Plan, Room, Routine};

static COUNT: Strategy = strategy!("count");
static COUNT_BETWEEN_EDGES: Strategy = strategy!("count", "parts/bisection", "parts/keys");

/// The words in which a workgroup counts: half of its memory on most GPUs, so that several run at once.
const SLOTS: usize = 2048;
/// One for each bank of that memory.
const MOST_COPIES: usize = 32;
/// Fewer tiles would not pay for adding up a workgroup's counts, and more could pass the limit on loop trips.
const TILES: [usize; 2] = [16, 128];

/// Adds to its first operand, a vector of `u32`, the number of elements of its second in each bin. Those are the numbers
/// of bins as `u32`, or values between the edges that a third operand has. What lies in no bin is left out.
#[derive(Hash)]
pub struct Count {
    pub name: &'static str,
}

impl Routine for Count {
    fn name(&self) -> &'static str {
        self.name
    }

    fn family(&self) -> Family<'_> {
        Family::Count(self)
    }

    fn operand_room(&self, operand: usize, device: &Capabilities, bindings: usize) -> Option<Room> {
        (operand < 2).then(|| room_beside_table(device, bindings))
    }

    fn updates(&self) -> bool {
        true
    }

    fn plan(&self, plan: &mut Plan, Call { operands, targets, .. }: Call) -> Result<()> {
        let (x, edges, target) = (&operands[1].values, operands.get(2), &targets[0]);
        plan.start_from(&operands[0].values, target);
        let (len, bins, threads) = (x.shape.iter().product::<usize>(), target.layout.len(), plan.device.most_threads);
        let Some(counts) = target.slot.filter(|_| len > 0) else { return Ok(()) };

        // The order makes no difference to a count, so it is that of memory.
        let mut axes: PerAxis<usize> = (0..x.shape.len()).collect();
        if let Some(input) = x.main_input() {
            axes = input.layout.by_stride(axes);
        }
        let dtype = x.program.dtype();
        let lanes = lanes_within(x.lanes_along(&axes, dtype).min(4), 1, x.code(), UNROLLED_CODE);
        let tiles = len.div_ceil(lanes * ENOUGH_THREADS).clamp(TILES[0], TILES[1]);
        let draft = Draft::with_threads(plan, if edges.is_some() { &COUNT_BETWEEN_EDGES } else { &COUNT }, threads)
            .barriers(true)
            .ordering(dtype)
            .number("Cols", lanes)
            .number("Slots", if bins <= SLOTS { SLOTS } else { 0 })
            .flag("Edges", edges.is_some())
            .param("bins", bins)
            .param("copies", 1 << (SLOTS / bins).clamp(1, MOST_COPIES).ilog2())
            .param("trips", tiles)
            .own(counts, true)
            .reads("x", x, Window { groups: [&[], &[], &axes], block: [1, lanes] });
        let window = Window { groups: [&[], &[], &[0]], block: [1, 1] };
        let draft = edges.into_iter().fold(draft, |draft, edges| draft.reads("sorted", &edges.values, window));
        draft.finish(len.div_ceil(tiles * lanes * threads), (x.work() + 64) * (tiles * lanes) as u64);
        Ok(())
    }
}
