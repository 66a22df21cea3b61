//! A workgroup for each query: for few of them, and for f64.

use super::{AttentionCall, WorkDivision};
use crate::error::Result;
use crate::kernel::{Hole, Strategy, strategy};
use crate::plan::budgets::ENOUGH_THREADS;
use crate::plan::{GPU_THREADS, Plan};

static SINGLE: Strategy = strategy!("attention/single", "attention/scores", "attention/sums", "parts/team");

/// Up to twice this many keys, decoding takes one dispatch.
const FEWEST_KEYS: usize = 256;
const MOST_TILES: usize = 128;

impl Plan<'_> {
    pub(super) fn attend_singly(&mut self, work: &AttentionCall) -> Result<()> {
        let threads = self.device.threads();
        let (split_len, enough) = ([FEWEST_KEYS, MOST_TILES * threads], ENOUGH_THREADS / GPU_THREADS);
        let leaves = Hole::Leaves { dtype: work.attend.computed_in, accumulator: None, len: 4 };
        self.attend(work, &WorkDivision { strategy: &SINGLE, threads, rows: 1, split_len, enough }, |draft| {
            draft
                .teams(threads, leaves)
                .param("quad_shift", work.width.div_ceil(4).next_power_of_two().ilog2() as usize)
        })
    }
}
