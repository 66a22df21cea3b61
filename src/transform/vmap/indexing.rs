//! The batch rules of ops with indices. Where those differ between examples, each gets its own stretch of one long axis.

use std::sync::Arc;

use super::Batch;
use crate::error::Result;
use crate::plan::{Count, Gather, Scatter, Search};
use crate::prelude::*;

/// An index that scatters and counts leave out.
const NOWHERE: u32 = u32::MAX;

pub fn gather(gather: &Gather, batch: &Batch) -> Result<Vec<Tensor>> {
    let table = &batch.operands[0];
    let shift = usize::from(table.is_mapped);
    let own = gather.table_axes.iter().map(|axis| axis.map(|axis| axis + shift));
    let gather = Gather {
        axes: gather.axes.start + shift..gather.axes.end + shift,
        table_axes: [table.is_mapped.then_some(0)].into_iter().chain(own).collect(),
        refusal: Arc::clone(&gather.refusal),
        ..*gather
    };
    batch.apply(Arc::new(gather), &[table.tensor.clone(), batch.operand(1)])
}

pub fn pick(axis: usize, batch: &Batch) -> Result<Tensor> {
    let (table, rows) = (&batch.operands[0], &batch.operands[1].tensor);
    if !batch.operands[1].is_mapped {
        return table.tensor.take_in_range(rows, axis + 1);
    }
    let (table, rows) = match table.is_mapped {
        true => (table.tensor.moveaxis(0, axis).flatten(axis, axis + 1)?, in_stretches(rows, table.shape()[axis])?),
        false => (table.tensor.clone(), rows.clone()),
    };
    let mut shape = batch.results[0].1.to_vec();
    shape.insert(axis, batch.size);
    table.take_in_range(&rows.flatten(0, 1)?, axis).reshape(shape).moveaxis(axis, 0)
}

/// Each example's `u32` indices, moved on by `len` for each example before it.
fn in_stretches(indices: &Tensor, len: usize) -> Result<Tensor> {
    indices.indices_along(0).mul_add(len, indices)
}

pub fn scatter(scatter: &Scatter, batch: &Batch) -> Result<Tensor> {
    let (&Scatter { name, ref axes, reducer, ref guard, longest_run }, entries) = (scatter, &batch.operands[1].tensor);
    let (base, values) = (batch.operand(0), batch.operand(2));
    if !batch.operands[1].is_mapped {
        let scatter = Scatter { axes: axes.start + 1..axes.end + 1, guard: guard.clone(), ..*scatter };
        return Ok(batch.apply(Arc::new(scatter), &[base, entries.clone(), values])?.swap_remove(0));
    }
    let (count, len) = (batch.results[0].1[axes.clone()].iter().product(), entries.shape()[1]);
    let destinations = entries.converted(DType::U32)?;
    // A guard holds back all the writes of an example whose last destination is out of range.
    let deciding = if guard.is_on() && len > 0 { destinations.part(1, len - 1, 1) } else { destinations.clone() };
    let mut joint = deciding.lt(count).select(in_stretches(&destinations, count), NOWHERE)?;
    if entries.dtype() == DType::U64 {
        let places = in_stretches(&entries.shift_right(32).cast(DType::U32)?, len);
        joint = places.cast(DType::U64).shift_left(32).bitwise_or(joint)?;
    }
    let (base, values) = (base.moveaxis(0, axes.start)?, values.moveaxis(0, axes.start)?);
    let scatter =
        Scatter { longest_run: longest_run.min(len), ..Scatter::new(name, axes.start..axes.end + 1, reducer) };
    let [updated] = base.apply(scatter, [&joint.flatten(0, 1)?, &values], [(base.dtype(), base.shape())])?;
    updated.moveaxis(axes.start, 0)
}

pub fn count(&Count { name }: &Count, batch: &Batch) -> Result<Tensor> {
    let (bins, x) = (batch.results[0].1[0], batch.operand(1));
    let numbers = match batch.operands.get(2) {
        None => x,
        Some(edges) => {
            let passed = |first: usize, len: usize, after_ties: bool| {
                let (edges, search) =
                    (edges.tensor.narrow(-1, first, len)?, Search { name, after_ties, fuses_table: false });
                edges.apply(search, [&x], [(DType::U32, x.shape())]).map(|[ranks]| ranks)
            };
            // Before the first edge, the number wraps to that of no bin.
            passed(bins, 1, false).eq(0).select(passed(0, bins, true).sub(1), NOWHERE)?
        }
    };
    let (joint, base) =
        (numbers.lt(bins).select(in_stretches(&numbers, bins), NOWHERE)?, batch.operand(0).flatten(0, 1)?);
    let [counts] = base.apply(Count { name }, [&joint], [(DType::U32, base.shape())])?;
    counts.reshape(batch.shape(0))
}
