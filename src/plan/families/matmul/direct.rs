//! A thread for each tile, straight from the operands' buffers.

use super::Product;
use super::units::{MAX_SPLIT, Units};
use crate::error::Result;
use crate::kernel::{Strategy, strategy};
use crate::plan::Plan;
use crate::plan::budgets::{KERNEL_CODE, UNROLLED_CODE};

static DIRECT: Strategy = strategy!(
    "matmul/direct",
    "matmul/unstaged",
    "matmul/tile",
    "matmul/units",
    "matmul/decoded",
    "conv/unfolded",
    "conv/windows"
);

/// The rows, columns and inner indices of a thread's step: `largest`, or as much of it as compiles quickly.
pub fn tile_within(largest: [usize; 3], step_code: u32) -> [usize; 3] {
    let limits = [[8, 8, 8], [4, 4, 4], [4, 4, 2], [2, 4, 2], [2, 2, 2], [2, 2, 1], [1, 2, 1]];
    let fits = |&[rows, cols, depth]: &[usize; 3]| {
        // Each result also takes an add outside of the inner loop, which weighs about half a step.
        let code = (rows * cols * (2 * depth + 1) / 2) as u32 * step_code;
        code <= if depth == 1 { KERNEL_CODE / 2 } else { UNROLLED_CODE }
    };
    let mut tiles = limits.into_iter().map(|limit| [0, 1, 2].map(|side| largest[side].min(limit[side])));
    tiles.find(fits).unwrap_or([1; 3])
}

impl Plan<'_> {
    pub(in crate::plan) fn multiply_directly(
        &mut self,
        product: &Product,
        largest_tile: [usize; 3],
        band_cols: usize,
        enough_threads: usize,
    ) -> Result<()> {
        let [rows, cols, depth] = tile_within(largest_tile, product.step_code(self));
        let units = Units {
            strategy: &DIRECT,
            span: [rows, cols],
            per_workgroup: self.device.threads(),
            enough: enough_threads,
            band_cols,
            depth,
            team: 1,
            longest_split: MAX_SPLIT,
            reads: [(product.a.values, [rows, depth]), (product.b.values, [depth, cols])],
            tile: [rows, cols],
        };
        self.in_units(product, &units, |draft| {
            draft.number("Spread", 4).flag("Ragged", !product.inner.is_multiple_of(depth))
        })
    }
}
