//! The result as one long row, 16 bytes to a thread.

use crate::kernel::{Strategy, strategy};
use crate::plan::draft::Draft;
use crate::plan::window::Window;
use crate::plan::{Expression, GPU_THREADS, Place, Plan};

static FLAT: Strategy = strategy!("map/flat");

impl Plan<'_> {
    pub(super) fn map_as_one_row(&mut self, x: &Expression, target: &Place, axes: &[usize]) {
        let lanes = x.widened_for_draws(x.stored_lanes(axes, target));
        Draft::new(self, &FLAT)
            .number("Cols", lanes)
            .reaching(x.places().chain([target]))
            .writes(x, target, Window { groups: [&[], &[], axes], block: [1, lanes] })
            .finish(target.layout.len().div_ceil(lanes * GPU_THREADS), x.work() * lanes as u64);
    }
}
