//! Tiles of queries and keys, in registers and workgroup memory.

use super::{Division, Work};
use crate::dtype::DType;
use crate::error::Result;
use crate::kernel::{Hole, Strategy, strategy};
use crate::plan::draft::Draft;
use crate::plan::{Capabilities, GPU_THREADS, Plan};

pub static TILED: Strategy = Strategy {
    stays_in_bounds: true,
    ..strategy!("attention/tiled", "attention/tiles", "attention/scores", "attention/sums", "parts/team")
};

/// The queries, the keys and the columns of the values in a tile.
pub const SIDE: usize = 64;
/// More would pass the limit on a thread's loop trips.
pub const MOST_KEYS: usize = 512 * SIDE;
/// With fewer queries, reading the keys again for each takes less time than a tile that is mostly empty.
const FEWEST_ROWS: usize = 8;
const ENOUGH_WORKGROUPS: usize = 128;

pub fn suits(device: &Capabilities, work: &Work) -> bool {
    work.attend.computed_in == DType::F32 && work.rows >= FEWEST_ROWS && device.most_threads == GPU_THREADS
}

impl Plan<'_> {
    pub(super) fn attend_in_tiles(&mut self, work: &Work) -> Result<()> {
        let split_len = [64 * SIDE, MOST_KEYS];
        let division =
            Division { strategy: &TILED, threads: GPU_THREADS, rows: SIDE, split_len, enough: ENOUGH_WORKGROUPS };
        self.attend(work, &division, |draft| {
            let draft = in_tiles(draft).flag("Backwards", false).name("Further", "").name("Slopes", "");
            draft.name("Summed", "value").number("Chunks", work.width.div_ceil(SIDE))
        })
    }
}

/// Adds what `attention/tiles.wgsl` needs.
pub fn in_tiles<'p, 'd>(draft: Draft<'p, 'd>) -> Draft<'p, 'd> {
    draft.teams(16, Hole::Leaves { dtype: DType::I32, accumulator: None, len: 4 })
}
