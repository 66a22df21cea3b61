//! Filters that see one channel: a thread for a few neighbouring results.

use super::ConvPart;
use crate::kernel::{Strategy, strategy};
use crate::plan::budgets::{UNROLLED_CODE, lanes_within, stored_lanes};
use crate::plan::draft::Draft;
use crate::plan::window::Window;
use crate::plan::{Expression, Plan, count};

static DEPTHWISE: Strategy = strategy!("conv/depthwise", "conv/windows");

/// With more filters than this on a channel, a matrix product shares its loads between them.
const MOST_FILTERS: usize = 4;
/// Longer filters need the splits of a matrix product.
const MOST_TAPS: usize = 4096;
/// The most taps that are unrolled.
const MOST_SPAN: usize = 7;

/// It also takes results that no tap reaches, which are sums of nothing.
pub fn suits(part: &ConvPart) -> bool {
    let is_depthwise = part.windows.channels() == 1 && part.target.layout.shape()[1] <= MOST_FILTERS;
    part.inner() == 0 || (is_depthwise && part.inner() <= MOST_TAPS)
}

impl Plan<'_> {
    pub(super) fn convolve_depthwise(&mut self, part: &ConvPart) {
        let (dtype, shape, inner) = (part.dtype, part.target.layout.shape(), part.inner());
        let (along, last) = (part.windows.sweeps[part.windows.sweeps.len() - 1], shape.len() - 1);
        let step_code = self.weigh(dtype, &["accumulate"]).code;
        let lanes = lanes_within(4, 1, 4 * step_code, UNROLLED_CODE);
        let cols = stored_lanes(lanes, part.target.dtype.size_in_bytes(), part.epilogue.weight.compiled());

        let overlap = along.spacing == 1 && along.step <= 2 && inner > 0;
        let fits = |span: usize| along.taps.is_multiple_of(span) && (span * lanes) as u32 * step_code <= UNROLLED_CODE;
        let span = (2..=MOST_SPAN).rfind(|&span| overlap && fits(span)).unwrap_or(1);
        let (step, apart) = if span > 1 { (along.step, 1) } else { (1, along.step) };

        let [x, weights] =
            [part.windows.table(), part.weights.clone()].map(|place| self.cast(Expression::of(place), dtype));
        let epilogue = self.taking(part.epilogue.clone(), dtype);
        let axes: Vec<usize> = (0..=last).collect();
        let (filters, lines) = axes[..last].split_at(part.row_axes().end);
        let blocks_across = shape[last].div_ceil(cols);
        let groups = (count(shape, &axes[..last]) * blocks_across).div_ceil(self.device.threads());
        part.windows
            .describe(Draft::new(self, &DEPTHWISE), &x, 1)
            .computing_in(dtype)
            .number("Cols", cols)
            .number("Span", span)
            .number("Step", step)
            .param("apart", apart)
            .param("inner", inner)
            .param("chain_steps", inner.isqrt().div_ceil(span))
            .param("filters", count(shape, filters))
            .param("group_filters", count(shape, &filters[1..]))
            .param("blocks_across", blocks_across)
            .reads("weights", &weights, Window { groups: [&[], filters, &part.inner_axes()], block: [1, 1] })
            .writes(&epilogue, part.target, Window { groups: [filters, lines, &[last]], block: [1, cols] })
            .finish(groups, cols as u64 * (inner as u64 * (x.work() + u64::from(step_code)) + epilogue.work()));
    }
}
