//! Elementwise ops.

mod flat;
mod transposed;

use crate::layout::PerAxis;
use crate::plan::{Expression, Place, Plan, Tuning};

impl Plan<'_> {
    /// Stores `expression` in `target`, which has its shape.
    pub fn map(&mut self, expression: &Expression, target: &Place) {
        if target.layout.is_empty() {
            return;
        }
        if self.device.tuning == Tuning::Software {
            return self.map_in_software(expression, target);
        }
        let (axes, split) = split_axes(expression, target);
        let (leading, cols) = axes.split_at(split);
        match transposed::axis(expression, leading, cols) {
            Some(axis) => self.map_transposed(expression, target, leading, axis, cols),
            None => self.map_as_one_row(expression, target, &axes),
        }
    }
}

/// The axes that are longer than 1, and where the last of them begin that every operand walks with one stride.
pub(in crate::plan) fn split_axes(expression: &Expression, target: &Place) -> (PerAxis<usize>, usize) {
    let shape = target.layout.shape();
    let axes: PerAxis<usize> = (0..shape.len()).filter(|&axis| shape[axis] != 1).collect();
    let one_stride = |from: &usize| {
        let mut places = expression.inputs.iter().chain([target]);
        places.all(|place| place.layout.runs(axes[*from..].iter().copied()).len() <= 1)
    };
    let split = (0..axes.len()).find(one_stride).unwrap_or(0);
    (axes, split)
}
