//! Rows that lie unbroken in memory, each walked in tiles by a team of neighbouring threads.

use super::Scan;
use crate::dtype::Kind;
use crate::kernel::{Hole, Strategy, strategy};
use crate::plan::budgets::{ENOUGH_THREADS, UNROLLED_CODE, lanes_within};
use crate::plan::{GPU_THREADS, Plan};

static ROWS: Strategy = strategy!("scan/rows", "scan/carries", "parts/team");

/// A team of this size is one subgroup on most GPUs, and then needs no barrier.
const SMALL_TEAM: usize = 32;
/// Sixteen of the kernel's chains.
const MOST_TILES: usize = 256;
/// A segment of fewer tiles is not worth two more passes.
const FEW_TILES: usize = 8;

impl Plan<'_> {
    pub(super) fn scan_along_rows(&mut self, scan: &Scan) {
        let ([rows, cols], element) = (scan.sizes(), scan.element_weight(self));
        // The lanes decide the order of roundings, which an epilogue must not change. Ints have none.
        let stored = if scan.dtype.kind() == Kind::Int { scan.target.dtype } else { scan.gives };
        let lanes = scan.as_stored.lanes_along(scan.axis, stored).min(8);
        let lanes = lanes_within(lanes, 1, element.compiled(), UNROLLED_CODE / 2);
        let blocks = cols.div_ceil(lanes);
        let useful = ENOUGH_THREADS.div_ceil(rows).max(blocks.div_ceil(MOST_TILES));
        let team = useful.clamp(SMALL_TEAM, GPU_THREADS).min(blocks).next_power_of_two();
        let row_tiles = blocks.div_ceil(team);
        // A second read of every element pays only where most of the GPU would be idle.
        let useful = if 4 * rows * team <= ENOUGH_THREADS { ENOUGH_THREADS / (rows * team) } else { 1 };
        let tiles = row_tiles.div_ceil(useful).clamp(FEW_TILES.min(row_tiles), MOST_TILES);
        let segments = row_tiles.div_ceil(tiles);
        let work =
            (scan.x.work() + u64::from(scan.epilogue.code()) + 4 * u64::from(element.code)) * (tiles * lanes) as u64;
        let leaves = Hole::Leaves { dtype: scan.dtype, accumulator: Some(scan.reducer.accumulator.name()), len: 1 };
        self.in_segments(scan, segments, |plan, pass| {
            scan.draft(plan, &ROWS, pass, [1, lanes], segments)
                .barriers(true)
                .teams(team, leaves)
                .param("tiles", tiles)
                .finish((rows * segments).div_ceil(GPU_THREADS / team), work);
        });
    }
}
