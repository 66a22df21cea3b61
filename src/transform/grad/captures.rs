//! Finds a function that uses a captured input in place of its argument, and so would get a gradient of 0.

use std::collections::HashMap;

use super::Pullback;
use crate::error::{Result, ensure};
use crate::graph::{Argument, Use, View};
use crate::layout::Layout;

impl Pullback {
    /// `given` has each input as the caller has it, and as ops saw it before the function ran. `uses` are the function's.
    pub(super) fn refuse_captures(&self, given: &[[Use; 2]], uses: &[Use]) -> Result<()> {
        let results = Vec::from_iter(self.outputs.iter().map(|output| output.view.clone().resolved()));
        // The tape also has what other threads did.
        let recorded = self.recording.records.iter().flat_map(|record| &record.arguments).filter_map(Argument::view);
        let views = recorded.chain(&results).chain(self.outputs.iter().map(|output| &output.view));
        let mut layouts: HashMap<u64, Vec<&Layout>> = HashMap::new();
        let all =
            views.map(|view| (view.node_id(), &view.layout)).chain(uses.iter().map(|(node, layout)| (*node, layout)));
        all.for_each(|(node, layout)| layouts.entry(node).or_default().push(layout));

        // The rest of an input's node may be used as a constant, as may a view that has the input and more.
        let is_used =
            |(node, part): &Use| layouts.get(node).is_some_and(|used| used.iter().any(|view| covers(part, view)));
        for (position, (original, argument)) in given.iter().zip(&self.inputs).enumerate() {
            ensure!(
                layouts.contains_key(&argument.view.node_id()) || !original.iter().any(is_used),
                Value,
                "the function ignores its argument {position} and uses the tensor that was given for it, whose gradient would be 0"
            );
        }
        Ok(())
    }
}

/// The forms in which an op may use `view`.
pub(super) fn forms(view: &View) -> [Use; 2] {
    [view.clone(), view.clone().resolved()].map(|view| (view.node_id(), view.layout))
}

/// Whether `view` is certainly within `part`, as are all views that ops make of it.
fn covers(part: &Layout, view: &Layout) -> bool {
    if part.is_empty() || view.is_empty() {
        return false;
    }
    let (part, view) = (part.in_memory_order(), view.in_memory_order());
    // The sizes and strides of `part`, innermost first. Axes that leave no gap between them are one.
    let mut runs: Vec<(i64, i64)> = Vec::new();
    for (size, stride) in Vec::from_iter(part.axes().filter(|&(size, _)| size > 1)).into_iter().rev() {
        match runs.last_mut() {
            Some((len, step)) if stride % *step == 0 && stride <= *len * *step => {
                *len += (size as i64 - 1) * (stride / *step)
            }
            _ => runs.push((size as i64, stride)),
        }
    }
    let coordinates = |position: i64| {
        let mut left = position - part.offset();
        let each = |&(_, step): &(i64, i64)| {
            let at = left / step;
            left %= step;
            at
        };
        let outermost_first = Vec::from_iter(runs.iter().rev().map(each));
        (left == 0).then_some(outermost_first)
    };
    let Some(origin) = coordinates(view.offset()) else { return false };
    let (mut lowest, mut highest) = (origin.clone(), origin.clone());
    for (size, stride) in view.axes().filter(|&(size, _)| size > 1) {
        let Some(next) = coordinates(view.offset() + stride) else { return false };
        for (run, step) in next.iter().zip(&origin).map(|(next, first)| next - first).enumerate() {
            let bound = if step < 0 { &mut lowest[run] } else { &mut highest[run] };
            *bound += step * (size as i64 - 1);
        }
    }
    runs.iter().rev().enumerate().all(|(run, &(len, _))| lowest[run] >= 0 && highest[run] < len) || part == view
}
