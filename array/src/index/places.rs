//! Where in a base the elements lie that ints pick from a view.

use wgtensor::Result;
use wgtensor::binding::{self, Combine, Layout};
use wgtensor::prelude::*;

use super::Selection;
use crate::Array;
use crate::array::fitted;
use crate::checks::Witness;
use crate::value::cast;

/// The rows of a table that a key names. The table is the base, or where the view has another dtype, the view's values.
pub(crate) struct Places {
    /// With the indexed axes first.
    pub view: Array,
    is_in_base: bool,
    /// The number of rows, and the shape of each.
    table: Vec<usize>,
    /// As `u32`, in the shape of the ints and then of the axes that are not within a row.
    pub rows: Tensor,
    /// The shape of what the key reads, and the axes of the ints in that.
    shape: Vec<usize>,
    joint: std::ops::Range<usize>,
    pub witnesses: Vec<Witness>,
}

impl Places {
    /// With `by_rows`, trailing axes that lie side by side stay together, so that far fewer positions have to be sorted.
    pub fn new(selection: &Selection, by_rows: bool) -> Result<Self> {
        let (view, joint, indexed) = (selection.moved(), selection.joint_shape()?, selection.axes.len());
        let in_base = view.in_elements();
        let (is_in_base, len) = (in_base.is_some(), if in_base.is_some() { view.base.len } else { view.size() });
        let layout = in_base.unwrap_or_else(|| Layout::contiguous(view.shape()));
        let (sizes, strides, rank) = (layout.shape(), layout.strides(), layout.rank());

        let row_len = |split: usize| sizes[split..].iter().product::<usize>();
        let makes_rows = |&split: &usize| {
            let (row, step) = (layout.pick(split..rank), row_len(split) as i64);
            let mut starts = strides[..split].iter().copied().chain([layout.offset(), len as i64]);
            by_rows && step > 0 && row.is_contiguous() && starts.all(|start| start % step == 0)
        };
        let split = (indexed..rank).find(makes_rows).unwrap_or(rank);
        let step = row_len(split) as i64;
        let table = [&[len / step as usize], &sizes[split..]].concat();

        let between = (indexed..split).map(|axis| (sizes[axis], strides[axis] / step));
        let starts = Layout::new(between, layout.offset() / step);
        let mut rows =
            (split > indexed).then(|| binding::positions(view.device(), table[0], starts.clone())).transpose()?;
        let mut witnesses = Vec::new();
        for (axis, pick) in selection.picks.iter().enumerate() {
            let (size, given) = (sizes[axis] as i64, &pick.indices);
            let indices = if given.dtype() == DType::U64 {
                given.saturating_cast(DType::I64)
            } else {
                cast(given.clone(), DType::I64)
            }?;
            if !pick.is_in_range {
                let outside = indices.lt(-size).bitwise_or(indices.ge(size)).select(&indices, 0)?;
                let index = if outside.len() == 1 {
                    outside.reshape(())
                } else {
                    outside.cast(DType::U64).max(..).cast(DType::I64)
                };
                witnesses.push(Witness { index: index?, size: size.into() });
            }
            let spread = [indices.shape(), &vec![1; split - indexed]].concat();
            let from_start = indices.lt(0).select(indices.add(size), &indices).cast(DType::U32).reshape(spread);
            // Negative strides work by wrapping.
            let stride = (strides[axis] / step) as u32;
            rows = Some(match rows {
                Some(rows) => from_start.mul_add(stride, rows)?,
                None => from_start.mul_add(stride, starts.offset() as u32)?,
            });
        }
        let rows = rows.ok_or_else(|| error!(Index, "there are no indices"))?;
        let (before, after) = sizes[indexed..].split_at(selection.place);
        let (shape, joint) = ([before, &joint, after].concat(), before.len()..before.len() + joint.len());
        Ok(Self { is_in_base, table, rows, shape, joint, witnesses, view: view.clone() })
    }

    /// `values`, broadcast to what the key reads, with their axes as those of `rows`.
    pub fn arranged(&self, values: Tensor) -> Result<Tensor> {
        fitted(values, &self.shape)?.moveaxis(Vec::from_iter(self.joint.clone()), Vec::from_iter(0..self.joint.len()))
    }

    pub fn is_empty(&self) -> bool {
        self.shape.contains(&0)
    }

    pub fn row_count(&self) -> usize {
        self.table[0]
    }

    /// `table` with `values` sent to some of the `rows`, unless one of the ints is out of range.
    pub fn scatter(&self, table: &Tensor, rows: &Tensor, values: &Tensor, combine: Combine) -> Result<Tensor> {
        let unless_failed = |rows: Tensor, witness: &Witness| witness.index.eq(0).select(rows, u32::MAX);
        binding::scatter(table, &self.witnesses.iter().try_fold(rows.clone(), unless_failed)?, values, combine)
    }

    /// `base` with the table that `change` makes of the present one.
    pub fn changed(&self, base: &Tensor, change: impl FnOnce(Tensor) -> Result<Tensor>) -> Result<Tensor> {
        if self.is_in_base {
            return change(base.reshape(&self.table)?);
        }
        let table = change(self.view.seen_in(base)?.reshape(&self.table)?)?;
        self.view.written_in(base, &table.reshape(self.view.shape())?)
    }
}
