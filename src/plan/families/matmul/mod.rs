//! Matrix products.

mod decoded;
mod direct;
mod matrix_units;
mod sliced;
mod tiled;
mod units;
mod vector;

pub(in crate::plan) use decoded::QuantizedBlocks;
pub(in crate::plan) use matrix_units::MATRIX_DIRECTIVES;
#[cfg(not(target_family = "wasm"))]
pub use matrix_units::OnUnits;
pub use matrix_units::UnitKernel;

use super::conv::Windows;
use crate::dtype::{DType, Kind};
use crate::error::Result;
use crate::kernel::Weight;
use crate::layout::PerAxis;
use crate::plan::budgets::{ENOUGH_THREADS, SHORT_TRIPS, UNROLLED_CODE};
use crate::plan::{Call, Capabilities, Expression, Family, Place, Plan, Routine, Tuning, count};

/// Up to this many rows, a product is bound by reading its other operand.
pub(in crate::plan) const THIN: usize = 32;
/// From this many rows on, a thread for each of a product's tiny matrices or short rows keeps a GPU busy.
const MANY_ROWS: usize = 1 << 10;

/// For `a` and for `b`, whether it lies along the inner axis in memory.
pub type Orientation = [bool; 2];

/// The product of `[batch.., m, k]` and `[batch.., k, n]`, whose batches broadcast.
#[derive(Hash)]
pub struct Matmul {
    /// What both operands are cast to.
    pub promoted: DType,
}

/// A product as batches of matrices, each side of which stands for some axes.
#[derive(Clone, Copy)]
pub(in crate::plan) struct Product<'a> {
    /// What its terms are summed in.
    pub dtype: DType,
    pub a: Factor<'a>,
    pub b: Factor<'a>,
    pub epilogue: &'a Expression,
    pub target: &'a Place,
    /// The axes of the result's batches, rows and columns.
    pub groups: [&'a [usize]; 3],
    pub batches: usize,
    pub height: usize,
    pub width: usize,
    pub inner: usize,
}

#[derive(Clone, Copy)]
pub(in crate::plan) struct Factor<'a> {
    pub place: &'a Place,
    /// Its elements, cast for summing.
    pub values: &'a Expression,
    pub inner_axes: &'a [usize],
    pub source: FactorSource<'a>,
}

/// What an operand's matrices are made from. Only for the first kind does its place have their axes.
#[derive(Clone, Copy)]
pub(in crate::plan) enum FactorSource<'a> {
    Matrices,
    /// A convolution's input, whose windows are the lines.
    Windows(&'a Windows<'a>),
    /// Quantised weights, whose rows are the columns of `b`.
    Blocks(&'a QuantizedBlocks<'a>),
}

impl Routine for Matmul {
    fn name(&self) -> &'static str {
        "matmul"
    }

    fn family(&self) -> Family<'_> {
        Family::Matmul(self)
    }

    fn epilogue_room(&self, _: &Capabilities) -> Option<Weight> {
        Some(Weight { code: UNROLLED_CODE, trips: SHORT_TRIPS })
    }

    fn is_awaited(&self) -> bool {
        false
    }

    fn plan(&self, plan: &mut Plan, Call { operands, epilogue, targets }: Call) -> Result<()> {
        let shape = targets[0].layout.shape();
        let in_each_batch = |operand: usize| {
            let place = &operands[operand].values.inputs[0];
            let matrix = &place.layout.shape()[place.layout.rank() - 2..];
            Result::<_>::Ok(Place {
                layout: place.layout.broadcast_to(&[&shape[..shape.len() - 2], matrix].concat())?,
                ..*place
            })
        };
        plan.matmul(self, [&in_each_batch(0)?, &in_each_batch(1)?], epilogue, &targets[0])
    }
}

impl Plan<'_> {
    /// Stores `epilogue` of `a` times `b` in `target`. `a` is `[batch.., m, k]` and `b` is `[batch.., k, n]`.
    pub(in crate::plan) fn matmul(
        &mut self,
        matmul: &Matmul,
        [a, b]: [&Place; 2],
        epilogue: Expression,
        target: &Place,
    ) -> Result<()> {
        let dtype = accumulated_in(matmul.promoted);
        let values = [a, b].map(|place| self.cast(self.cast(Expression::of(place.clone()), matmul.promoted), dtype));
        let epilogue = self.taking(epilogue, dtype);

        let shape = target.layout.shape();
        let (m, n) = (shape.len() - 2, shape.len() - 1);
        // Where every batch has the same right-hand matrix, the batches are simply more rows.
        let shares_b = b.layout.strides()[..m].iter().all(|&stride| stride == 0);
        let axes: PerAxis<usize> = (0..=m).collect();
        let (batch, rows) = axes.split_at(if shares_b { 0 } else { m });
        let (batches, height, width, inner) = (count(shape, batch), count(shape, rows), shape[n], a.layout.shape()[n]);
        let product = Product {
            dtype,
            a: Factor { place: a, values: &values[0], inner_axes: &[n], source: FactorSource::Matrices },
            b: Factor { place: b, values: &values[1], inner_axes: &[m], source: FactorSource::Matrices },
            epilogue: &epilogue,
            target,
            groups: [batch, rows, &[n]],
            batches,
            height,
            width,
            inner,
        };
        self.multiply(&product)
    }

    /// Picks the strategy for `product`.
    pub(in crate::plan) fn multiply(&mut self, product: &Product) -> Result<()> {
        let Product { batches, height, width, inner, .. } = *product;
        if self.device.tuning == Tuning::Software {
            self.multiply_in_software(product)
        } else if inner.max(width) <= THIN && batches * height >= MANY_ROWS {
            self.multiply_directly(product, [if width <= 4 { 1 } else { 4 }, 4, 4], width, 0)
        } else if sliced::suits(self.device, product) {
            self.multiply_in_slices(product)
        } else if height <= THIN {
            self.multiply_vectors(product)
        } else if width <= THIN {
            self.multiply_vectors(&product.transposed())
        } else if let Some(size) = matrix_units::size(self, product) {
            self.multiply_on_matrix_units(product, size)
        } else if tiled::suits(self, product) {
            self.multiply_in_tiles(product)
        } else {
            self.multiply_directly(product, [4, 4, 4], width, ENOUGH_THREADS / 8)
        }
    }
}

/// The dtype in which products of `dtype` are summed. Ints wrap, so unsigned words serve for every sign and width.
fn accumulated_in(dtype: DType) -> DType {
    match (dtype.kind(), dtype.size_in_bytes()) {
        (Kind::Int, 8) => DType::U64,
        (Kind::Int, _) => DType::U32,
        _ => dtype.computed_in(),
    }
}

impl Product<'_> {
    /// The same results as `b` transposed times `a` transposed.
    fn transposed(&self) -> Self {
        let [batch, rows, cols] = self.groups;
        Self { a: self.b, b: self.a, groups: [batch, cols, rows], height: self.width, width: self.height, ..*self }
    }

    fn orientation(&self) -> Orientation {
        [self.a, self.b].map(|operand| match operand.source {
            FactorSource::Windows(windows) => windows.are_by_channels(),
            FactorSource::Blocks(_) => true,
            FactorSource::Matrices => {
                operand.place.layout.fastest_axis().is_some_and(|axis| operand.inner_axes.contains(&axis))
            }
        })
    }

    /// The code of one multiplication and addition.
    fn step_code(&self, plan: &Plan) -> u32 {
        plan.weigh(self.dtype, &["accumulate"]).code
    }
}
