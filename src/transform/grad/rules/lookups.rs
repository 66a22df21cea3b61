//! The rules of `take`, `gather` and their kin. They give entries, so that a few rows do not cost a whole table.

use super::Backward;
use crate::error::{Result, error};
use crate::layout::PerAxis;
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
        let positions = in_range(&indices.with_layout(indices.layout().pick(own)))?;
        return Ok(Entries { axes, positions, values: g });
    }
    // The one picked axis may be missing from the result.
    let [indices, values] =
        [in_range(indices)?, g].map(|x| if own.is_empty() { x.unsqueeze(axes.start) } else { Ok(x) });
    Ok(Entries { axes: 0..table.rank(), positions: table.positions_along(&indices?, axes.start)?, values: values? })
}
