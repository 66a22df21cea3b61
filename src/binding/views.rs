//! Reading and writing through a layout over a tensor's elements in row-major order.

use crate::layout::Layout;
use crate::plan::Assemble;
use crate::{Device, Result, Tensor};

/// The view `layout` of `x`, unless no strides can express it. They always can on a [contiguous](Tensor::contiguous) `x`.
pub fn strided(x: &Tensor, layout: &Layout) -> Result<Option<Tensor>> {
    let view = x.layout().seen_through(layout).map(|through| x.with_layout(through));
    // A tape keeps what an op reads, which must not be each state that a loop of writes goes through.
    view.map(|view| if view.is_traced() { view.detachable() } else { Ok(view) }).transpose()
}

/// `part` in a form that lets go of what it is a small part of.
pub fn detached_part(part: Tensor) -> Result<Tensor> {
    part.detachable()
}

/// Where the elements of `view` lie in `source`, if it is a view of that. `source` has to be freshly made.
pub fn layout_within(view: &Tensor, source: &Tensor) -> Option<Layout> {
    let is_within = |view: &crate::graph::View| view.node_id() == source.view.node_id();
    if is_within(&view.view) {
        return Some(view.layout().clone());
    }
    Some(view.view.clone().resolved()).filter(is_within).map(|view| view.layout)
}

/// The `u32` positions among `len` elements that `layout` names.
pub fn positions(device: &Device, len: usize, layout: Layout) -> Result<Tensor> {
    Ok(Tensor::indices(device, len)?.with_layout(layout))
}

/// The elements of `x`, in any shape, with `values` at `layout`. That has their shape, and names no element twice.
pub fn assign(x: &Tensor, layout: &Layout, values: &Tensor) -> Result<Tensor> {
    x.device.check_same(&values.device)?;
    if layout.len() == x.len() {
        return values.in_memory_order(layout)?.contiguous();
    }
    let assemble = Assemble { name: "slice_assign", has_base: true, parts: vec![layout.clone()] };
    let [updated] = x.apply(assemble, [values], [(x.dtype(), x.shape())])?;
    Ok(updated)
}
