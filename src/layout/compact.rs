//! Copies of a view that hold each of its elements once, in the order in which they lie in memory.

use super::{Layout, PerAxis};

impl Layout {
    /// `axes` from the longest stride to the shortest. Those with equal ones keep their order.
    pub fn by_stride(&self, axes: impl IntoIterator<Item = usize>) -> PerAxis<usize> {
        // By insertion: there are few, and each use of the library's stable sort adds 6 KB to a wasm program.
        let mut sorted = PerAxis::<usize>::new();
        for axis in axes {
            let place = sorted.partition_point(|&other| self.strides[other].abs() >= self.strides[axis].abs());
            sorted.insert(place, axis);
        }
        sorted
    }

    /// The axes along which it moves, from the longest stride to the shortest.
    fn moving_axes(&self) -> PerAxis<usize> {
        let moves = |&axis: &usize| self.strides[axis] != 0 || self.shape[axis] == 0;
        self.by_stride((0..self.rank()).filter(moves))
    }

    /// Whether its axes interleave, so that it may reach an element twice other than by broadcasting.
    pub fn overlaps(&self) -> bool {
        let mut extent = 0;
        self.moving_axes().into_iter().rev().any(|axis| {
            let (stride, within) = (self.strides[axis].abs(), extent);
            extent += stride * (self.shape[axis] as i64 - 1);
            stride <= within
        })
    }

    /// Whether it certainly has no element in common with `other`. Neither may overlap itself.
    pub fn is_apart_from(&self, other: &Self) -> bool {
        let (own, theirs, shift) = (self.reach(), other.reach(), other.offset - self.offset);
        let is_shifted_copy = shift != 0 && (&self.shape, &self.strides) == (&other.shape, &other.strides);
        own.end <= theirs.start
            || theirs.end <= own.start
            || is_shifted_copy && !Self::new(self.axes().chain([(2, shift)]), 0).overlaps()
    }

    /// Its elements without repeats, from the lowest to the highest.
    pub fn in_memory_order(&self) -> Self {
        let axes = self.moving_axes().into_iter().map(|axis| (self.shape[axis], self.strides[axis].abs()));
        Self::new(axes, if self.is_empty() { 0 } else { self.reach().start as i64 })
    }

    /// The same view of a row-major copy of [`in_memory_order`](Self::in_memory_order).
    pub fn compacted(&self) -> Self {
        let (mut strides, mut offset, mut step) = (PerAxis::from_elem(0, self.rank()), 0, 1);
        for axis in self.moving_axes().into_iter().rev() {
            let size = self.shape[axis] as i64;
            strides[axis] = step * self.strides[axis].signum();
            offset += if strides[axis] < 0 { step * (size - 1) } else { 0 };
            step *= size;
        }
        Self::new(self.shape.iter().copied().zip(strides), offset)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_compact_copy_keeps_the_order_of_the_strides_and_their_signs() {
        let view = Layout::contiguous(&[10, 20]).narrow(0, 8, 3, -2).narrow(1, 5, 4, 1).pick([1, 0]).repeat_at(1, &[7]);
        assert_eq!(view.in_memory_order(), Layout::new([(3, 40), (4, 1)], 85));
        assert_eq!(view.compacted(), Layout::new([(4, 1), (7, 0), (3, -4)], 8));
        assert!(!view.overlaps() && Layout::new([(5, 2), (3, 1)], 0).overlaps());
    }
}
