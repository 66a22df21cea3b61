//! Cuts work on tensors that are larger than a binding into pieces that are not. A software driver pays for the
//! branch between a tensor's two bindings even where no thread takes it.

use crate::layout::{Layout, PerAxis};
use crate::plan::{Expression, PADDING, Place, Plan, Slot};

/// A tensor takes at most two bindings, so a third of it fits one however it is aligned.
const PIECES: usize = 3;
/// Enough for an operand and a transposed one. Each further axis would triple the dispatches.
const MOST_CUT_AXES: usize = 2;
/// The shortest axis that is cut, other than the result's outermost. Smaller pieces would break up its vectors.
const SHORTEST_INNER_AXIS: usize = 128;

impl Plan<'_> {
    /// Plans `work` on `operands` and `target`: whole, or cut alike along some of `axes`.
    pub(super) fn in_pieces<const N: usize>(
        &mut self,
        operands: [&Expression; N],
        target: &Place,
        axes: &[usize],
        work: &mut impl FnMut(&mut Self, [&Expression; N], &Place),
    ) {
        self.cut(operands, target, axes, MOST_CUT_AXES, work);
    }

    fn cut<const N: usize>(
        &mut self,
        operands: [&Expression; N],
        target: &Place,
        axes: &[usize],
        cuts_left: usize,
        work: &mut impl FnMut(&mut Self, [&Expression; N], &Place),
    ) {
        let Some(axis) = (cuts_left > 0).then(|| self.axis_to_cut(&operands, target, axes)).flatten() else {
            return work(self, operands, target);
        };
        let others: PerAxis<usize> = axes.iter().copied().filter(|&other| other != axis).collect();
        let size = operands[0].shape[axis];
        // Pieces start on whole vectors, as far as they stay well under half of the axis.
        let step = size.div_ceil(PIECES).next_multiple_of(1 << (size / 16).clamp(1, PADDING as usize).ilog2());
        for first in (0..size).step_by(step) {
            let narrow = |layout: &Layout| layout.narrow(axis, first, step.min(size - first), 1);
            let target = Place { layout: narrow(&target.layout), ..*target };
            self.cut(operands.map(|x| x.clone().viewed(narrow)).each_ref(), &target, &others, cuts_left - 1, work);
        }
    }

    /// The outermost axis in memory of a tensor that would take two bindings, if it is one of `axes` and worth cutting.
    fn axis_to_cut(&self, operands: &[&Expression], target: &Place, axes: &[usize]) -> Option<usize> {
        let (x, places) = (operands[0], [target].into_iter().chain(operands.iter().flat_map(|x| x.places())));
        let is_table = |place: &Place| operands.iter().flat_map(|x| &x.tables).any(|table| table.slot == place.slot);
        let is_segmented =
            |slot: Slot| self.device.bindings_for(self.slots[slot]) > 1 && self.stretch(slot, places.clone()).is_none();
        let is_outermost = |axis: usize| x.shape[..axis].iter().all(|&size| size == 1);
        let may_cut =
            |&axis: &usize| axes.contains(&axis) && (x.shape[axis] >= SHORTEST_INNER_AXIS || is_outermost(axis));
        places.clone().filter(|place| place.slot.is_some_and(is_segmented) && !is_table(place)).find_map(
            |Place { layout, .. }| {
                let long = (0..layout.shape().len()).filter(|&axis| layout.shape()[axis] > 1);
                long.max_by_key(|&axis| layout.strides()[axis].abs()).filter(may_cut)
            },
        )
    }
}
