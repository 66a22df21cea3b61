//! f16 products on a GPU's matrix units.

use super::units::{MAX_SPLIT, Units};
use super::{FactorSource, Orientation, Product, tiled};
use crate::dtype::DType;
use crate::error::Result;
use crate::kernel::{Strategy, strategy};
use crate::plan::budgets::ENOUGH_THREADS;
use crate::plan::{Expression, GPU_THREADS, Plan};

pub const MATRIX_DIRECTIVES: &str =
    "enable f16;\nenable wgpu_cooperative_matrix;\ndiagnostic(off, derivative_uniformity);\n";

static MATRIX_UNITS: Strategy = Strategy {
    directives: MATRIX_DIRECTIVES,
    stays_in_bounds: true,
    ..strategy!("matmul/matrix_units", "matmul/units", "conv/unfolded", "conv/windows")
};

const DEPTH: usize = 32;

/// A kernel for matrix units. Each is used only once it has passed a check of its own on the device.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnitKernel {
    Matmul(Orientation),
    Convolution(Orientation),
    Attention,
}

/// A routine that takes the matrix units unchecked, so as to check them.
#[cfg(not(target_family = "wasm"))]
#[derive(Hash)]
pub struct OnUnits<R>(pub R);

#[cfg(not(target_family = "wasm"))]
impl<R: crate::plan::Routine + std::hash::Hash + 'static> crate::plan::Routine for OnUnits<R> {
    fn name(&self) -> &'static str {
        self.0.name()
    }

    fn family(&self) -> crate::plan::Family<'_> {
        self.0.family()
    }

    fn plan(&self, plan: &mut Plan, call: crate::plan::Call) -> Result<()> {
        plan.trusts_matrix_units = &|_| true;
        self.0.plan(plan, call)
    }
}

/// The side of the matrices that `product` can be computed in.
pub fn size(plan: &Plan, product: &Product) -> Option<usize> {
    let kernel = match product.b.source {
        FactorSource::Matrices => UnitKernel::Matmul,
        FactorSource::Windows(_) => UnitKernel::Convolution,
        FactorSource::Blocks(_) => return None,
    };
    let is_f16 = [product.a, product.b].iter().all(|operand| operand.place.dtype == DType::F16);
    plan.device.matrix_size.filter(|_| is_f16 && (plan.trusts_matrix_units)(kernel(product.orientation())))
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
