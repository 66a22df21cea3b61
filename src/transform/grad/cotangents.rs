//! The gradient by each node, gathered from those by the views of it.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::ops::Range;

use super::Tensor;
use super::backward::widened;
use crate::error::Result;
use crate::graph::Argument;
use crate::keepdims;
use crate::layout::{Layout, PerAxis};
use crate::plan::{Assemble, Family, Reducer};

/// Up to this many parts are checked against each other, so that they can be written side by side.
const MOST_APART: usize = 8;
/// A view that overlaps itself is added as up to this many that do not. Past that, its elements are sorted and scattered.
const MOST_LAYERS: usize = 64;
/// Sorting an element's position costs about as much as adding this many elements that lie side by side.
const SORTING_COST: usize = 32;

/// A share that is 0 but for some entries of some axes.
pub struct Entries {
    pub axes: Range<usize>,
    /// `u32` positions within `axes`, which are in range and may repeat.
    pub positions: Tensor,
    /// With the axes of `positions` in place of `axes`.
    pub values: Tensor,
}

#[derive(Default)]
pub struct Cotangents(HashMap<u64, Sum>);

/// The gradient by one node so far.
#[derive(Default)]
struct Sum {
    /// In the node's shape.
    whole: Option<Tensor>,
    /// Parts that have no element in common, as long as there is nothing else.
    apart: Vec<(Layout, Tensor)>,
    /// Whether entries have been added, so that `whole` has a buffer, which each further part updates in place.
    has_entries: bool,
}

impl Cotangents {
    /// Adds `share`, which has the shape and dtype of the view `of`.
    pub fn add(&mut self, of: &Tensor, mut share: Tensor) -> Result<()> {
        if of.is_empty() {
            return Ok(());
        }
        let (layout, shape) = (of.layout().distinct(), of.view.node.shape());
        let repeats: PerAxis<usize> = (0..of.rank()).filter(|&axis| layout.shape()[axis] != of.shape()[axis]).collect();
        if !repeats.is_empty() {
            share = share.sum(keepdims(&repeats[..]))?;
        }
        if let Some(axis) = layering_axis(&layout) {
            let of = of.with_layout(layout);
            return (0..of.shape()[axis]).try_for_each(|at| self.add(&of.part(axis, at, 1), share.part(axis, at, 1)));
        }
        let (sum, len) = (self.0.entry(of.view.node_id()).or_default(), shape.iter().product::<usize>());
        let is_part = layout.len() < len && !layout.overlaps();
        let is_apart = |(other, _): &(Layout, Tensor)| layout.is_apart_from(other);
        if is_part && sum.whole.is_none() && sum.apart.len() < MOST_APART && sum.apart.iter().all(is_apart) {
            sum.apart.push((layout, share));
            return Ok(());
        }
        // Narrow floats are summed in `f32`, and rounded once they are taken.
        let earlier = sum.take(shape)?.as_ref().map(widened).transpose()?;
        let or_zeros =
            || earlier.clone().map_or_else(|| Tensor::zeros(of.device(), shape, of.dtype().computed_in()), Ok);
        sum.whole = Some(if layout.overlaps() {
            let positions = Tensor::indices(of.device(), len)?.with_layout(layout);
            Entries { axes: 0..1, positions, values: share }.added_to(&or_zeros()?.reshape(len)?)?.reshape(shape)?
        } else if is_part {
            let base = or_zeros()?;
            // A look at an earlier state would keep that one's buffer from being updated.
            let part = if sum.has_entries { base.viewed_as(&layout)? } else { base.seen_as(&layout)? };
            assembled(Some(&base), vec![(layout.clone(), part.add(share)?)], shape)?
        } else {
            let share = share.in_memory_order(&layout)?.reshape(shape)?;
            earlier.map_or(Ok(share.clone()), |earlier| earlier.add(share))?
        });
        Ok(())
    }

    /// Adds a share of the view `of`, for about the cost of its entries.
    pub fn add_entries(&mut self, of: &Tensor, mut entries: Entries) -> Result<()> {
        let (shape, mut seen_as) = (of.view.node.shape(), PerAxis::from_slice(of.shape()));
        if !of.view.is_whole() {
            if entries.values.len().saturating_mul(SORTING_COST) >= of.layout().distinct().len() {
                return self.add(of, entries.added_to(&of.zeros_like()?)?);
            }
            (entries, seen_as) = (entries.in_node_of(of)?, [shape.iter().product()][..].into());
        }
        let sum = self.0.entry(of.view.node_id()).or_default();
        // As in `add`, narrow floats are summed in `f32`. A scatter does so itself, which is enough for the first.
        let wide = of.dtype().computed_in();
        let base = match sum.take(shape)? {
            Some(earlier) if of.engine().capabilities.stored_bytes(wide, shape).is_ok() => widened(&earlier)?,
            Some(earlier) => earlier.converted(of.dtype())?,
            None => Tensor::zeros(of.device(), shape, of.dtype())?,
        };
        sum.whole = Some(entries.added_to(&base.reshape(&seen_as[..])?)?.reshape(shape)?);
        sum.has_entries = true;
        Ok(())
    }

    /// Removes the gradient by the view `of`, which is the whole of its node.
    pub fn take(&mut self, of: &Tensor) -> Result<Option<Tensor>> {
        let sum = self.0.remove(&of.view.node_id()).unwrap_or_default().take(of.view.node.shape())?;
        sum.map(|sum| sum.converted(of.dtype())?.seen_as(of.layout())).transpose()
    }
}

impl Entries {
    fn added_to(self, base: &Tensor) -> Result<Tensor> {
        base.scattered("grad", self.axes, &self.positions, self.values.into(), Some(Reducer::SUM))
    }

    /// These entries of the view `of`, as single elements of its flattened node.
    fn in_node_of(self, of: &Tensor) -> Result<Self> {
        let (layout, Range { start, end }) = (of.layout(), self.axes);
        let others = layout.pick((0..start).chain(end..of.rank())).repeat_at(start, self.positions.shape());
        let mut positions = Tensor::indices(of.device(), of.view.node.shape().iter().product())?.with_layout(others);
        let spread = self.positions.layout().repeat_at(self.positions.rank(), &of.shape()[end..]);
        let mut outer = self.positions.with_layout(spread);
        for axis in (start..end).rev() {
            let size = of.shape()[axis];
            let index = if axis == start { outer.clone() } else { outer.remainder(size)? };
            // Negative strides work by wrapping.
            positions = index.mul_add(layout.strides()[axis] as u32, positions)?;
            outer = outer.floor_div(size)?;
        }
        Ok(Self { axes: 0..1, positions, values: self.values })
    }
}

impl Sum {
    /// Removes all of it, as one tensor.
    fn take(&mut self, shape: &[usize]) -> Result<Option<Tensor>> {
        let Some((_, any)) = self.apart.first() else { return Ok(self.whole.take()) };
        let has_gaps = self.apart.iter().map(|(layout, _)| layout.len()).sum::<usize>() < shape.iter().product();
        let zeros = Tensor::zeros(any.device(), shape, any.dtype())?;
        assembled(has_gaps.then_some(&zeros), std::mem::take(&mut self.apart), shape).map(Some)
    }
}

/// If `layout` overlaps itself only through a few short axes, as the windows of a pool do: one of those.
fn layering_axis(layout: &Layout) -> Option<usize> {
    if !layout.overlaps() {
        return None;
    }
    let (mut axes, mut layer) = (PerAxis::from_iter(0..layout.rank()), layout.clone());
    axes.sort_by_key(|&axis| Reverse(layout.shape()[axis]));
    let mut last = None;
    for (count, &axis) in (1..).zip(&axes) {
        if layer.pick(axes[..count].iter().copied()).overlaps() {
            (layer, last) = (layer.narrow(axis, 0, 1, 1), Some(axis));
        }
    }
    last.filter(|_| layout.len() / layer.len() <= MOST_LAYERS)
}

/// `base`, or a tensor of this `shape` that they fill, with `parts` written to their places.
pub fn assembled(base: Option<&Tensor>, parts: Vec<(Layout, Tensor)>, shape: &[usize]) -> Result<Tensor> {
    let (parts, values): (Vec<_>, Vec<_>) = parts.into_iter().unzip();
    let operands: Vec<&Tensor> = base.into_iter().chain(&values).collect();
    let assemble = Assemble { name: Assemble::GRADIENT, has_base: base.is_some(), parts };
    let [whole] = operands[0].apply(assemble, operands[1..].iter().copied(), [(operands[0].dtype(), shape)])?;
    Ok(whole)
}

impl Tensor {
    /// The view `layout` of these elements as if they were stored in row-major order.
    pub(in crate::transform) fn seen_as(&self, layout: &Layout) -> Result<Self> {
        if layout.is_contiguous() && layout.len() == self.len() {
            return self.reshape(layout.shape());
        }
        // A view of each state that a loop of assignments goes through would keep them all from changing in place.
        let mut whole = self.clone();
        while let Some((parts, operands)) = whole.pending_parts() {
            match parts.iter().rposition(|part| !part.is_apart_from(layout)) {
                None => whole = operands[0].clone(),
                Some(part) if parts[part] == *layout => return Ok(operands[part + 1].clone()),
                Some(_) => break,
            }
        }
        whole.viewed_as(layout)
    }

    /// The same, as a view of this very tensor or its copy.
    fn viewed_as(&self, layout: &Layout) -> Result<Self> {
        if let Some(through) = self.layout().seen_through(layout) {
            return Ok(self.with_layout(through));
        }
        Ok(self.copied()?.with_layout(layout.clone()))
    }

    /// If it is [`assembled`] on a base and still lazy: the places of the parts, and the base and the parts.
    fn pending_parts(&self) -> Option<(Vec<Layout>, Vec<Self>)> {
        let (primitive, arguments) = self.view.recipe()?;
        let Family::Assemble(assemble) = primitive.routine()?.family() else { return None };
        let is_whole = *self.layout() == Layout::contiguous(self.view.node.shape());
        let operands = arguments.into_iter().map(|argument| match argument {
            Argument::View(view) => Some(self.with_view(view)),
            Argument::Constant(_) => None,
        });
        let operands = operands.collect::<Option<_>>()?;
        (is_whole && assemble.name == Assemble::GRADIENT && assemble.has_base)
            .then(|| (assemble.parts.clone(), operands))
    }
}
