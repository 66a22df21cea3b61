//! Tiles of queries and keys, in registers and workgroup memory.

use super::{Division, Work};
use crate::dtype::DType;
use crate::error::Result;
use crate::kernel::{Hole, Strategy, strategy};
use crate::plan::{Capabilities, GPU_THREADS, Plan};

static TILED: Strategy = Strategy {
    stays_in_bounds: true,
    ..strategy!("attention/tiled", "attention/scores", "attention/sums", "parts/team")
};

/// The queries, the keys and the columns of the values in a tile.
const SIDE: usize = 64;
/// With fewer queries, reading the keys again for each takes less time than a tile that is mostly empty.
const FEWEST_ROWS: usize = 8;
const ENOUGH_WORKGROUPS: usize = 128;

pub fn suits(device: &Capabilities, work: &Work) -> bool {
    work.attend.computed_in == DType::F32 && work.rows >= FEWEST_ROWS && device.most_threads == GPU_THREADS
}

impl Plan<'_> {
    pub(super) fn attend_in_tiles(&mut self, work: &Work) -> Result<()> {
        let split_len = [64 * SIDE, 512 * SIDE];
        let division =
            Division { strategy: &TILED, threads: GPU_THREADS, rows: SIDE, split_len, enough: ENOUGH_WORKGROUPS };
        self.attend(work, &division, |draft| {
            let leaves = Hole::Leaves { dtype: DType::I32, accumulator: None, len: 4 };
            draft.teams(16, leaves).number("Chunks", work.width.div_ceil(SIDE))
        })
    }
}
