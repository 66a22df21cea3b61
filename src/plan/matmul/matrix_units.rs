//! f16 products on a GPU's matrix units.

use super::units::{MAX_SPLIT, Units};
use super::{Product, tiled};
use crate::dtype::DType;
use crate::error::Result;
use crate::kernel::{Strategy, strategy};
use crate::plan::budgets::ENOUGH_THREADS;
use crate::plan::{Capabilities, Expression, GPU_THREADS, Plan};

pub const MATRIX_DIRECTIVES: &str =
    "enable f16;\nenable wgpu_cooperative_matrix;\ndiagnostic(off, derivative_uniformity);\n";

static MATRIX_UNITS: Strategy = Strategy {
    directives: MATRIX_DIRECTIVES,
    stays_in_bounds: true,
    ..strategy!("matmul/matrix_units", "matmul/units", "conv/unfolded", "conv/windows")
};

/// Two stages of 128 x 40 halves, and eight matrices of results.
const WORKGROUP_BYTES: usize = 2 * 128 * 40 * 2 + 8 * 16 * 16 * 4;
const DEPTH: usize = 32;

/// The side of the matrices that `product` could be computed in.
pub fn size(device: &Capabilities, product: &Product) -> Option<usize> {
    let is_f16 = [product.a, product.b].iter().all(|operand| operand.place.dtype == DType::F16);
    device.matrix_size.filter(|_| is_f16 && device.workgroup_bytes >= WORKGROUP_BYTES)
}

impl Plan<'_> {
    pub(super) fn multiply_on_matrix_units(&mut self, product: &Product, size: usize) -> Result<()> {
        let [a_along_inner, b_along_inner] = product.orientation();
        let [a, b] = [product.a, product.b].map(|operand| Expression::of(operand.place.clone()));
        let eight = |along_cols: bool| if along_cols { [1, 8] } else { [8, 1] };
        let units = Units {
            strategy: &MATRIX_UNITS,
            span: [128; 2],
            per_workgroup: 1,
            enough: ENOUGH_THREADS / GPU_THREADS / 4,
            band_cols: tiled::BAND_COLS,
            depth: DEPTH,
            team: 1,
            longest_split: MAX_SPLIT,
            reads: [(&a, eight(a_along_inner)), (&b, eight(!b_along_inner))],
            tile: [8; 2],
        };
        self.in_units(product, &units, |draft| {
            draft
                .barriers(true)
                .number("Size", size)
                .flag("AAlongInner", a_along_inner)
                .flag("BAlongInner", b_along_inner)
                .flag("Ragged", !product.inner.is_multiple_of(8))
        })
    }
}
