//! Products with quantised weights.

use super::matmul::{Factor, FactorSource, Product, QuantizedBlocks, THIN};
use crate::dtype::DType;
use crate::error::{Result, ensure};
use crate::kernel::{Hole, Strategy, Weight, strategy};
use crate::layout::{Layout, PerAxis};
use crate::plan::budgets::{ENOUGH_THREADS, SHORT_TRIPS, THREAD_TRIPS, UNROLLED_CODE};
use crate::plan::draft::Draft;
use crate::plan::window::Window;
use crate::plan::{Call, Capabilities, Expression, Family, Place, Plan, Routine, Tuning, count};

static QUANTIZED: Strategy = strategy!("quantized", "parts/team");

/// The fewest threads of a GPU that read neighbouring blocks together.
const FEWEST_ABREAST: usize = 8;
/// The most blocks that one thread sums.
const MOST_BLOCKS: usize = THREAD_TRIPS as usize / 128;

/// Its first operand `[.., inner]` times the transpose of the weights whose codes and scales are the other two. Those are
/// whole tensors, of bytes `[width, blocks, 4 * bits]` and of `f16` `[width, blocks]`.
#[derive(Hash)]
pub struct QuantizedProduct {
    pub bits: usize,
    pub computed_in: DType,
}

impl Routine for QuantizedProduct {
    fn name(&self) -> &'static str {
        "linear"
    }

    fn family(&self) -> Family<'_> {
        Family::QuantizedProduct(self)
    }

    fn epilogue_room(&self, _: &Capabilities) -> Option<Weight> {
        Some(Weight { code: UNROLLED_CODE / 2, trips: SHORT_TRIPS })
    }

    fn plan(&self, plan: &mut Plan, Call { operands, epilogue, targets }: Call) -> Result<()> {
        let (x, scales) = (plan.cast(operands[0].values.clone(), self.computed_in), operands[2].values.clone());
        let (width, blocks, target) = (scales.shape[0], scales.shape[1], &targets[0]);
        let words = Layout::contiguous(&[width, blocks * self.bits]);
        let codes = Expression::of(Place { slot: operands[1].values.inputs[0].slot, dtype: DType::U32, layout: words });
        let axes: PerAxis<usize> = (0..x.shape.len()).collect();
        let (outer, last) = axes.split_at(axes.len() - 1);
        let (height, epilogue) = (count(&x.shape, outer), plan.taking(epilogue, self.computed_in));

        // With many rows the arithmetic counts, not the reading of the weights.
        if height.min(width) > THIN {
            let weights = QuantizedBlocks { bits: self.bits, codes: &codes, scales: &plan.cast(scales, DType::F32) };
            let product = Product {
                dtype: self.computed_in,
                a: Factor { place: &x.inputs[0], values: &x, inner_axes: last, source: FactorSource::Matrices },
                b: Factor {
                    place: &codes.inputs[0],
                    values: &codes,
                    inner_axes: &[],
                    source: FactorSource::Blocks(&weights),
                },
                epilogue: &epilogue,
                target,
                groups: [&[], outer, last],
                batches: 1,
                height,
                width,
                inner: x.shape[last[0]],
            };
            return plan.multiply(&product);
        }

        let (threads, is_light) = (plan.device.threads(), self.computed_in == DType::F32);
        ensure!(
            blocks <= MOST_BLOCKS * threads,
            Limit,
            "a row of {blocks} blocks is past the limit of {}",
            MOST_BLOCKS * threads
        );
        let (rows, cols) = (if is_light && height > 1 { 4 } else { 1 }, if is_light { 4 } else { 1 });
        let (row_blocks, col_blocks) = (height.div_ceil(rows), width.div_ceil(cols));
        let useful = match plan.device.tuning {
            Tuning::Gpu => (ENOUGH_THREADS / (row_blocks * col_blocks)).max(FEWEST_ABREAST).min(blocks),
            Tuning::Software => 1,
        };
        let team = useful.max(blocks.div_ceil(MOST_BLOCKS)).next_power_of_two().min(threads);
        let step = plan.weigh(self.computed_in, &["accumulate"]).code as usize;
        let scales = plan.cast(scales, self.computed_in);
        let of_weights = |cols_of_block| Window { groups: [&[], &[0], &[1]], block: [cols, cols_of_block] };
        Draft::new(plan, &QUANTIZED)
            .barriers(true)
            .computing_in(self.computed_in)
            .block([rows, cols])
            .number("Bits", self.bits)
            .number("Unrolled", if is_light && rows == 1 { 8 } else { 1 })
            .teams(team, Hole::Leaves { dtype: self.computed_in, accumulator: None, len: cols })
            .param("row_blocks", row_blocks)
            .reads("x", &x, Window { groups: [&[], outer, last], block: [rows, 4] })
            .reads("codes", &codes, of_weights(self.bits))
            .reads("scales", &scales, of_weights(1))
            .writes(&epilogue, target, Window { groups: [&[], outer, last], block: [1, cols] })
            .finish(
                row_blocks * col_blocks.div_ceil(threads / team),
                (blocks.div_ceil(team) * 32 * cols * (2 + rows * step)) as u64,
            );
        Ok(())
    }
}
