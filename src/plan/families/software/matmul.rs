//! Matrix products on a CPU.

use smallvec::smallvec;

use super::ENOUGH_THREADS;
use crate::error::Result;
use crate::kernel::{Function, ProgramValue, Step};
use crate::op;
use crate::plan::budgets::{FEW_ROWS, SHORT_AXIS};
use crate::plan::families::matmul::{FactorSource, Product};
use crate::plan::families::reduce::Rows;
use crate::plan::{Plan, Reduce};

/// The columns that are finished before the next are begun, so that the cache holds those of the right-hand side.
const BAND_COLS: usize = 64;
/// A thread here does the work of many, so this many times fewer than usual keep a CPU busy.
const THREAD_WORTH: usize = 8;

impl Plan<'_> {
    pub(in crate::plan) fn multiply_in_software(&mut self, product: &Product) -> Result<()> {
        let side = product.height.min(product.width);
        if side == 1 && matches!(product.b.source, FactorSource::Matrices) {
            self.sum_of_products(product);
            return Ok(());
        }
        let largest = if product.dtype.size_in_bytes() == 4 && side >= 32 { [8, 8, 4] } else { [4, 4, 4] };
        self.multiply_directly(product, largest, BAND_COLS, ENOUGH_THREADS / THREAD_WORTH)
    }

    /// A product with one row or column has nothing to reuse in a tile. It is a sum over `[batch.., m, n, k]` with the
    /// multiplication fused in, which the reduction kernel reads at full speed in either orientation.
    fn sum_of_products(&mut self, product: &Product) {
        let (dtype, shape) = (product.dtype, product.target.layout.shape());
        let (m, n) = (shape.len() - 2, shape.len() - 1);
        let mut terms = product.a.values.clone().viewed(|a| a.repeat_at(n, &shape[n..]));
        let b = product.b.values.clone().viewed(|b| b.pick((0..m).chain([n, m])).repeat_at(m, &shape[m..n]));
        let operands = smallvec![terms.program.values.len() - 1, terms.append(&b)];
        let multiply = Step { function: Function::Op(op::MUL), computed_in: dtype, dtype };
        terms.weight = terms.weight + multiply.weight([dtype; 2].into_iter(), self.device.library());
        terms.program.push(ProgramValue::Step(multiply, operands));

        let rows = Rows::new(&Reduce::of_last_axis(&terms), [&terms; 2], product.epilogue, product.target);
        // In decoding, either of the matrix's sides may be growing.
        let is_short = product.width.max(product.inner) <= SHORT_AXIS;
        self.reduce(&Rows { are_few: is_short && product.batches * product.height <= FEW_ROWS, ..rows });
    }
}
