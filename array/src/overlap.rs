//! Whether two views have a byte in common.

use std::collections::BTreeMap;

use crate::Array;
use crate::lens::reach;

impl Array {
    /// Whether the stretches of memory that the two reach overlap.
    pub fn may_share_memory(&self, other: &Self) -> bool {
        let [own, theirs] = [self, other].map(|array| reach(&array.layout, array.dtype.size_in_bytes()));
        self.has_base_of(other) && self.size() > 0 && other.size() > 0 && own.0 < theirs.1 && theirs.0 < own.1
    }

    /// Whether they have a byte in common.
    pub fn shares_memory(&self, other: &Self) -> bool {
        if !self.may_share_memory(other) {
            return false;
        }
        // Walking up from the first byte of one and down from the last of the other, the steps have to add up to the gap.
        let [own, theirs] = [self, other].map(|array| reach(&array.layout, array.dtype.size_in_bytes()));
        let mut steps = BTreeMap::<i64, i64>::new();
        for array in [self, other] {
            for (size, stride) in array.layout.axes().chain([(array.dtype.size_in_bytes(), 1)]) {
                *steps.entry(stride.abs()).or_default() += size as i64 - 1;
            }
        }
        steps.remove(&0);
        adds_up(&Vec::from_iter(steps), theirs.1 - 1 - own.0)
    }
}

/// Whether `total` is a sum of these rising lengths, each taken at most its number of times.
fn adds_up(steps: &[(i64, i64)], total: i64) -> bool {
    let Some((&(length, most), shorter)) = steps.split_last() else { return total == 0 };
    let room: i64 = shorter.iter().map(|(length, most)| length * most).sum();
    let fewest = (total - room + length - 1).div_euclid(length).max(0);
    (fewest..=most.min(total / length)).any(|times| adds_up(shorter, total - times * length))
}
