//! Products in software f64, sliced into exact products of f32.

use super::units::Units;
use super::{Product, THIN, tiled};
use crate::dtype::{DType, Kind};
use crate::error::Result;
use crate::kernel::{Strategy, strategy};
use crate::plan::budgets::ENOUGH_THREADS;
use crate::plan::{Capabilities, GPU_THREADS, Plan};

static SLICED: Strategy = Strategy {
    stays_in_bounds: true,
    ..strategy!(
        "matmul/sliced",
        "matmul/wide",
        "matmul/tile",
        "matmul/units",
        "matmul/decoded",
        "conv/unfolded",
        "conv/windows"
    )
};

/// The real rows and columns of a workgroup, and the real inner indices that share an exponent.
const LINES: usize = 32;
const SLAB: usize = 16;
/// A slab that is done term by term takes 80 loop trips, so this many stay within a thread's.
const MOST_SLABS: usize = 512;
/// Slicing is over four times as fast as the other kernels, so it gains while this share of its tiles is in use.
const LEAST_SHARE: f64 = 0.25;
/// With fewer patches, a thin product is better spread over the GPU by the kernel for vectors.
const FEWEST_THIN_PATCHES: usize = 32;
const STAGE_BYTES: usize = 4 * 66 * 32;
const SUMMARY_BYTES: usize = 5 * 64 * 4;

/// The real numbers in an element.
fn parts(dtype: DType) -> usize {
    if dtype.kind() == Kind::Complex { 2 } else { 1 }
}

pub fn suits(device: &Capabilities, product: &Product) -> bool {
    let parts = parts(product.dtype);
    let sides = [(product.height, LINES), (parts * product.width, LINES), (parts * product.inner, SLAB)];
    let share: f64 = sides.iter().map(|&(len, step)| len as f64 / len.next_multiple_of(step) as f64).product();
    let [down, across, slabs] = sides.map(|(len, step)| len.div_ceil(step));
    let is_spread = product.height.min(product.width) > THIN || product.batches * down * across >= FEWEST_THIN_PATCHES;
    // Its splits are shorter than those of the other kernels, which must not make a product too large.
    let splits = slabs.div_ceil(MOST_SLABS) as u64;
    let partial_bytes = splits.saturating_mul(product.dtype.bytes_for(product.target.layout.len()));
    matches!(product.dtype, DType::F64 | DType::C128)
        && !device.hardware_f64
        && share >= LEAST_SHARE
        && is_spread
        && (splits == 1 || partial_bytes <= device.max_tensor_bytes)
}

impl Plan<'_> {
    pub(super) fn multiply_in_slices(&mut self, product: &Product) -> Result<()> {
        let (parts, [a_along_inner, b_along_inner]) = (parts(product.dtype), product.orientation());
        let buffers = ((self.device.workgroup_bytes - SUMMARY_BYTES) / STAGE_BYTES).min(2);
        let units = Units {
            strategy: &SLICED,
            span: [LINES, LINES / parts],
            per_workgroup: 1,
            enough: ENOUGH_THREADS / GPU_THREADS / 2,
            band_cols: tiled::BAND_COLS / 2,
            depth: SLAB / parts,
            team: 1,
            longest_split: MOST_SLABS * SLAB / parts,
            reads: [(product.a.values, [1, 4 / parts]), (product.b.values, [4 / parts, 1])],
            tile: [2, 2 / parts],
        };
        self.in_units(product, &units, |draft| {
            draft
                .barriers(true)
                .number("Spread", 4)
                .number("Parts", parts)
                .number("Buffers", buffers)
                .flag("AAlongInner", a_along_inner)
                .flag("BAlongInner", b_along_inner)
        })
    }
}
