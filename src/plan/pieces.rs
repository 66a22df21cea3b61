//! Cuts work on tensors that are larger than a binding into pieces that are not.

use std::ops::Range;

use super::{Expression, PADDING, Place, Plan, Slot};
use crate::layout::Layout;

/// A tensor takes at most two bindings, so a third of it fits one however it is aligned.
const PIECES: usize = 3;

impl Plan<'_> {
    /// `x` and `target` cut alike along `axis`, or nothing where they are best left whole.
    pub(super) fn pieces(&self, x: &Expression, target: &Place, axis: usize) -> Option<Vec<(Expression, Place)>> {
        let places = x.inputs.iter().chain([target]);
        let fits = |slot: Slot| {
            self.device.bindings_for(self.slots[slot]) == 1 || self.stretch(slot, places.clone()).is_some()
        };
        if !self.device.tuning.pays_for_branches || places.clone().filter_map(|place| place.slot).all(fits) {
            return None;
        }
        let size = x.shape[axis];
        // Pieces of a long axis start on whole vectors.
        let step = size.div_ceil(PIECES).next_multiple_of(if size >= 1024 { PADDING as usize } else { 1 });
        let piece = |first: usize| {
            let cut = |layout: &Layout| layout.narrow(axis, first, step.min(size - first), 1);
            (x.clone().viewed(cut), Place { layout: cut(&target.layout), ..*target })
        };
        Some((0..size).step_by(step).map(piece).collect())
    }

    /// One binding's worth of `slot` that holds all of `places` in it, if the slot is larger and there is one.
    pub(super) fn stretch<'p>(&self, slot: Slot, places: impl Iterator<Item = &'p Place>) -> Option<Range<u64>> {
        let (bytes, limit) = (self.slots[slot].next_multiple_of(PADDING), self.device.binding_bytes);
        if bytes <= limit {
            return None;
        }
        let (lowest, highest) = places
            .filter(|place| place.slot == Some(slot) && place.layout.len() > 0)
            .map(|place| {
                (place.dtype.bytes_for(place.layout.reach().start), place.dtype.bytes_for(place.layout.reach().end))
            })
            .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
        let stretch = lowest - lowest % self.device.binding_alignment..highest.next_multiple_of(PADDING);
        (stretch.end - stretch.start <= limit).then_some(stretch)
    }
}
