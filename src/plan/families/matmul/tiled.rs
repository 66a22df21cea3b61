//! Register tiles, fed from workgroup memory.

use super::Product;
use super::units::{MAX_SPLIT, Units};
use crate::dtype::{DType, Kind};
use crate::error::Result;
use crate::kernel::{Strategy, strategy};
use crate::plan::budgets::ENOUGH_THREADS;
use crate::plan::{GPU_THREADS, Plan};

static TILED: Strategy = Strategy {
    stays_in_bounds: true,
    ..strategy!("matmul/tiled", "matmul/tile", "matmul/units", "matmul/decoded", "conv/unfolded", "conv/windows")
};

/// A workgroup is this many threads wide and high.
const SIDE: usize = 16;
const _: () = assert!(GPU_THREADS == SIDE * SIDE, "matmul/tiled.wgsl is written for this shape");
/// With a heavier step than this, as software f64 has, loads count for nothing.
const HEAVIEST_STEP: u32 = 64;
/// The patches of 128 x 128 that keep a GPU's arithmetic busy.
const ENOUGH_LARGE_PATCHES: usize = 128;
/// The columns whose part of `b` a GPU's cache holds while the rows go by.
pub const BAND_COLS: usize = 1024;

pub fn suits(plan: &Plan, product: &Product) -> bool {
    product.dtype.size_in_bytes() <= 8 && product.step_code(plan) <= HEAVIEST_STEP
}

impl Plan<'_> {
    pub(super) fn multiply_in_tiles(&mut self, product: &Product) -> Result<()> {
        let (size, [a_along_inner, b_along_inner]) = (product.dtype.size_in_bytes(), product.orientation());
        let large_patches = product.batches * (product.height / (8 * SIDE)) * (product.width / (8 * SIDE));
        let (side, depth) = match size {
            4 if large_patches >= ENOUGH_LARGE_PATCHES && !self.device.has_few_registers => (8, 8),
            4 => (4, 16),
            _ => (4, 8),
        };
        let stage_bytes = 2 * depth * (4 * side + 1) * 4 * size;
        let buffers = (self.device.workgroup_bytes / stage_bytes).min(2);
        let carry = match product.dtype {
            dtype if dtype.kind() == Kind::Int => "Nothing",
            DType::F32 if side == 8 => "Packed",
            _ => "Whole",
        };
        let units = Units {
            strategy: &TILED,
            span: [side * SIDE; 2],
            per_workgroup: 1,
            enough: ENOUGH_THREADS / GPU_THREADS / 2,
            band_cols: BAND_COLS,
            depth,
            team: 1,
            longest_split: MAX_SPLIT,
            reads: [(product.a.values, [4, 1]), (product.b.values, [1, 4])],
            tile: [side; 2],
        };
        self.in_units(product, &units, |draft| {
            draft
                .barriers(true)
                .number("Spread", 4 * SIDE)
                .number("Buffers", buffers)
                .number("Unrolled", if size == 4 { depth } else { 1 })
                .name("Carry", carry)
                .flag("AAlongInner", a_along_inner)
                .flag("BAlongInner", b_along_inner)
        })
    }
}
