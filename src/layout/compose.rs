//! Pushes a view through an elementwise op onto its operands, which is what lets views fuse.

use super::{Layout, PerAxis, Run};

impl Layout {
    /// Where `view` lands, if it indexes this layout's elements in row-major order.
    ///
    /// `None` when no strides express that, as for the flattening of a broadcast.
    pub fn seen_through(&self, view: &Layout) -> Option<Layout> {
        let runs = self.runs(0..self.rank());
        if let [Run { stride: scale, .. }] = runs[..] {
            let axes = view.axes().map(|(size, stride)| (size, stride * scale));
            return Some(Layout::new(axes, self.offset + view.offset * scale));
        }
        // Write the view's offset and strides as coordinates of `runs`. Strides carry over as long as no
        // coordinate leaves its range anywhere in the view, since then no step carries into the next run.
        let locate = |coordinates: &[i64]| coordinates.iter().zip(&runs).map(|(at, run)| at * run.stride).sum::<i64>();
        let origin = coordinates(view.offset, &runs);
        let (mut lowest, mut highest) = (origin.clone(), origin.clone());
        let mut axes = PerAxis::new();
        for (size, stride) in view.axes() {
            let mut step = coordinates(view.offset + stride, &runs);
            for (run, step) in step.iter_mut().enumerate() {
                *step -= origin[run];
                let bound = if *step < 0 { &mut lowest[run] } else { &mut highest[run] };
                *bound += *step * (size as i64 - 1);
            }
            axes.push((size, locate(&step)));
        }
        let stays_in_range = (0..runs.len()).all(|run| lowest[run] >= 0 && highest[run] < runs[run].size as i64);
        stays_in_range.then(|| Layout::new(axes, self.offset + locate(&origin)))
    }
}

fn coordinates(mut index: i64, runs: &[Run]) -> PerAxis<i64> {
    let mut coordinates = PerAxis::from_elem(0, runs.len());
    for (coordinate, run) in coordinates.iter_mut().zip(runs).rev() {
        *coordinate = index % run.size as i64;
        index /= run.size as i64;
    }
    coordinates
}

#[cfg(test)]
mod tests {
    use super::*;

    fn positions(layout: &Layout) -> Vec<i64> {
        layout.axes().fold(vec![layout.offset], |outer, (size, stride)| {
            outer.iter().flat_map(|start| (0..size as i64).map(move |at| start + at * stride)).collect()
        })
    }

    #[test]
    fn permutations_slices_and_flips_pass_through_a_broadcast() {
        let operand = Layout::contiguous(&[4, 1, 6]).broadcast_to(&[4, 5, 6]).unwrap();
        let whole = Layout::contiguous(&[4, 5, 6]);
        let split = whole.reshape(&[2, 2, 5, 3, 2]).unwrap();
        for view in [whole.pick([2, 0, 1]), whole.narrow(2, 5, 3, -2).narrow(0, 1, 2, 1), split.pick([4, 1, 2])] {
            let expected: Vec<_> = positions(&view).iter().map(|&at| positions(&operand)[at as usize]).collect();
            assert_eq!(positions(&operand.seen_through(&view).unwrap()), expected);
        }
        assert_eq!(operand.seen_through(&Layout::contiguous(&[120])), None);
    }
}
