//! Tiles of queries and keys, in registers and workgroup memory.

use super::{AttentionCall, WorkDivision};
use crate::dtype::DType;
use crate::error::Result;
use crate::kernel::{Hole, Strategy, strategy};
use crate::plan::draft::Draft;
use crate::plan::families::matmul::MATRIX_DIRECTIVES;
use crate::plan::{Capabilities, GPU_THREADS, Plan, UnitKernel};

pub static TILED: Strategy = Strategy {
    stays_in_bounds: true,
    ..strategy!(
        "attention/tiled",
        "attention/queries",
        "attention/products",
        "attention/spoilt",
        "attention/tiles",
        "attention/scores",
        "attention/sums",
        "parts/team"
    )
};
static MATRIX_UNITS: Strategy = Strategy {
    directives: MATRIX_DIRECTIVES,
    stays_in_bounds: true,
    ..strategy!("attention/matrix_units", "attention/queries", "attention/spoilt", "attention/scores", "attention/sums")
};

/// The queries, the keys and the columns of the values in a tile.
pub const SIDE: usize = 64;
/// More would pass the limit on a thread's loop trips.
pub const MOST_KEYS: usize = 512 * SIDE;
/// With fewer queries, reading the keys again for each takes less time than a tile that is mostly empty.
const FEWEST_ROWS: usize = 8;
const ENOUGH_WORKGROUPS: usize = 128;

pub fn suits(device: &Capabilities, work: &AttentionCall) -> bool {
    work.attend.computed_in == DType::F32 && work.rows >= FEWEST_ROWS && device.most_threads == GPU_THREADS
}

impl Plan<'_> {
    pub(super) fn attend_in_tiles(&mut self, work: &AttentionCall) -> Result<()> {
        // Wide values take twice the loop trips for each key.
        let split_len = [64 * SIDE, if work.width > 2 * SIDE { MOST_KEYS / 2 } else { MOST_KEYS }];
        let size = self.matrix_size_for(work);
        let blocks = self.device.widest_subgroup.div_ceil(16).min(4);
        let strategy = if size.is_some() { &MATRIX_UNITS } else { &TILED };
        let division =
            WorkDivision { strategy, threads: GPU_THREADS, rows: SIDE, split_len, enough: ENOUGH_WORKGROUPS };
        self.attend(work, &division, |draft| {
            let draft = draft.number("Chunks", work.width.div_ceil(SIDE));
            match size {
                Some(size) => {
                    draft.number("Size", size).number("Blocks", blocks).number("Steps", work.depth.div_ceil(16).max(1))
                }
                None => in_tiles(draft)
                    .flag("Backwards", false)
                    .name("Further", "")
                    .name("Slopes", "")
                    .name("Summed", "value"),
            }
        })
    }

    fn matrix_size_for(&self, work: &AttentionCall) -> Option<usize> {
        let is_f16 =
            work.inputs[..3].iter().all(|input| matches!(&input.inputs[..], [place] if place.dtype == DType::F16));
        self.device.matrix_size.filter(|_| is_f16 && (self.trusts_matrix_units)(UnitKernel::Attention))
    }
}

/// Adds what `attention/tiles.wgsl` needs.
pub fn in_tiles<'p, 'd>(draft: Draft<'p, 'd>) -> Draft<'p, 'd> {
    draft.teams(16, Hole::Leaves { dtype: DType::I32, accumulator: None, len: 4 })
}
