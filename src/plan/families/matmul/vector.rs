//! A few rows times a large matrix, which is read once in whichever way it lies.

use super::Product;
use super::direct::tile_within;
use super::units::{MAX_SPLIT, Units};
use crate::error::Result;
use crate::kernel::{Hole, Strategy, strategy};
use crate::plan::budgets::ENOUGH_THREADS;
use crate::plan::{GPU_THREADS, Plan};

static VECTOR: Strategy = strategy!(
    "matmul/vector",
    "matmul/unstaged",
    "matmul/tile",
    "matmul/units",
    "conv/unfolded",
    "conv/windows",
    "parts/team"
);

/// The most results of one thread. It holds each twice, and loads for as many again.
const MOST_RESULTS: usize = 32;
/// A thread with fewer steps than this spends more on its team than on its own.
const FEW_STEPS: usize = 4;
/// The fewest threads that read neighbouring memory together.
const FEWEST_ABREAST: usize = 4;

impl Plan<'_> {
    pub(super) fn multiply_vectors(&mut self, product: &Product) -> Result<()> {
        let along_inner = product.orientation()[1] || product.width == 1;
        let lanes = (16 / product.b.place.dtype.size_in_bytes()).min(8);
        let (cols, depth) = if along_inner { (4, lanes) } else { (lanes, 4) };
        let exchanged = 32 / product.dtype.size_in_bytes();
        let cols = if product.width == 1 { 1 } else { cols.min(exchanged) };
        let rows = match product.height {
            1 => 1,
            2..=4 => 4,
            _ => 8,
        };
        let most_rows = MOST_RESULTS * 4 / product.dtype.size_in_bytes() / cols;
        let [rows, cols, depth] = tile_within([rows.min(most_rows), cols, depth], product.step_code(self));

        let (col_blocks, steps) = (product.width.div_ceil(cols), product.inner.div_ceil(depth));
        let tiles = product.batches * product.height.div_ceil(rows) * col_blocks;
        let useful = ENOUGH_THREADS.div_ceil(tiles).min(steps / FEW_STEPS);
        // Where the matrix is narrow, the threads that have no columns join the teams of those that have.
        let idle = (GPU_THREADS / col_blocks.next_power_of_two()).min(steps);
        let (fewest, most) = match along_inner {
            true => (steps.min(2 * FEWEST_ABREAST), GPU_THREADS),
            false => (1, GPU_THREADS / FEWEST_ABREAST.min(col_blocks.next_power_of_two())),
        };
        let team = useful.max(idle).clamp(fewest, most).next_power_of_two();
        let units = Units {
            strategy: &VECTOR,
            span: [rows, GPU_THREADS / team * cols],
            per_workgroup: 1,
            enough: ENOUGH_THREADS / GPU_THREADS,
            band_cols: 1,
            depth,
            team,
            longest_split: MAX_SPLIT,
            reads: [(product.a.values, [rows, depth]), (product.b.values, [depth, cols])],
            tile: [rows, cols],
        };
        self.in_units(product, &units, |draft| {
            draft
                .barriers(true)
                .teams(team, Hole::Leaves { dtype: product.dtype, accumulator: None, len: cols })
                .number("Spread", 4)
                .flag("AlongInner", along_inner)
                .flag("Ragged", !product.inner.is_multiple_of(depth))
        })
    }
}
