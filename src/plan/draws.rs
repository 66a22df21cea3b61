//! Lets the elements of a thread share their blocks of Philox, which are most of what a draw costs.

use super::Expression;
use super::budgets::{KERNEL_CODE, lanes_within};
use super::window::Window;

/// With more copies of Philox than this in a port, a loop around one compiles faster.
const MOST_COPIES: usize = 2;

impl Expression {
    /// `lanes`, or as many more as use up a block of each draw.
    pub(super) fn widened_for_draws(&self, lanes: usize) -> usize {
        let wanted = self.program.draws().map(|draw| draw.law.per_block()).fold(lanes, usize::max);
        lanes_within(wanted, lanes, self.code(), KERNEL_CODE)
    }

    /// For each draw, how many elements in a row of a block in `window` are sure to lie in one block of Philox.
    pub(super) fn drawn_together(&self, window: Window) -> Vec<usize> {
        let side = usize::from(window.block[1] > 1);
        let together = self.program.draws().map(|draw| {
            let (indices, width) = (&self.inputs[draw.input], window.block[side].min(draw.law.per_block()));
            let runs = window.runs(&indices.layout);
            let own = &runs[side + 1];
            let is_unbroken =
                own.last().is_some_and(|run| run.stride == 1 && (own.len() == 1 || run.size.is_multiple_of(width)));
            // Only the run's own stride of 1 may be misaligned.
            let steps = runs.iter().flatten().map(|run| run.stride).chain([indices.layout.offset()]);
            let is_aligned = width.is_power_of_two() && steps.filter(|step| step % width as i64 != 0).count() == 1;
            let is_compact = window.block[0] * window.block[1] <= MOST_COPIES * width;
            if indices.slot.is_none() && is_unbroken && is_aligned && is_compact { width } else { 1 }
        });
        together.collect()
    }
}
