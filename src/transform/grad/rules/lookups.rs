//! The rules of `take`, `gather` and their kin. They give entries, so that a few rows do not cost a whole table.

use super::Backward;
use crate::error::{Result, error};
use crate::layout::{Layout, PerAxis};
use crate::plan::{Family, Gather};
use crate::prelude::*;
use crate::primitive::Primitive;
use crate::transform::grad::cotangents::Entries;

/// The share of the table, if `primitive` is a lookup.
pub fn of(primitive: &Primitive, call: &Backward) -> Result<Option<Entries>> {
    if let &Primitive::Pick(axis) = primitive {
        let positions = call.inputs[1].clone();
        return Ok(Some(Entries { axes: axis..axis + 1, positions, values: call.cotangent(0)? }));
    }
    match primitive.routine().map(|routine| routine.family()) {
        Some(Family::Gather(own)) => gather(own, call).map(Some),
        _ => Ok(None),
    }
}

fn gather(gather: &Gather, call: &Backward) -> Result<Entries> {
    let (table, indices, g, axes) = (&call.inputs[0], &call.inputs[1], call.cotangent(0)?, gather.axes.clone());
    let in_range = |indices: &Tensor| {
        let len = table.shape()[axes.clone()].iter().product();
        indices.checked_below(len, gather.name, |index| error!(Index, "index {index} is out of range"))
    };
    let own: PerAxis<usize> = (0..g.rank()).filter(|&axis| gather.table_axes[axis].is_none()).collect();
    let takes_whole_entries = gather.table_axes.iter().enumerate().all(|(axis, along)| {
        along.is_none_or(|along| indices.layout().strides()[axis] == 0 && table.shape()[along] == g.shape()[axis])
    });
    if takes_whole_entries {
        // A batch of indices has its axis before all of the table's.
        let place = |axis: usize| gather.table_axes[axis].unwrap_or(axes.start);
        let order = (0..table.rank()).flat_map(|along| (0..g.rank()).filter(move |&axis| place(axis) == along));
        let values = g.with_layout(g.layout().pick(order));
        let positions = in_range(&indices.with_layout(indices.layout().pick(own)))?;
        return Ok(Entries { axes, positions, values });
    }
    let whole = Layout::contiguous(table.shape());
    let strides = gather.table_axes.iter().map(|along| along.map_or(0, |along| whole.strides()[along]));
    let firsts =
        Tensor::indices(g.device(), table.len())?.with_layout(Layout::new(g.shape().iter().copied().zip(strides), 0));
    let positions = in_range(indices).mul_add(table.shape()[axes.end..].iter().product::<usize>(), firsts)?;
    Ok(Entries { axes: 0..table.rank(), positions, values: g })
}
