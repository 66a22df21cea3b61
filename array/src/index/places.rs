//! Where in a base the elements lie that ints pick from a view.

use wgtensor::Result;
use wgtensor::binding::{self, Combine, GuardedWrite, Layout};
use wgtensor::prelude::*;

use super::Selection;
use crate::Array;
use crate::array::fitted;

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
    /// With it, a row just past the end stands for ints that are out of range.
    guard: Option<GuardedWrite>,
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
        let guard = selection.picks.iter().any(|pick| !pick.is_in_range).then(GuardedWrite::default);
        // Then the ints are the rows already, and no kernel has to map them.
        let is_direct = split == 1 && sizes[0] == table[0] && (strides[0] == step || sizes[0] == 1);
        let mut failures = Vec::new();
        for (axis, pick) in selection.picks.iter().enumerate() {
            let (size, given) = (sizes[axis], &pick.indices);
            let spread = [given.shape(), &vec![1; split - indexed]].concat();
            let from_start = match guard.as_ref().filter(|_| !pick.is_in_range) {
                Some(guard) => {
                    let checked = guard.checked(given, size).reshape(spread)?;
                    failures.extend((!is_direct).then(|| checked.eq(size)).transpose()?);
                    checked
                }
                None => {
                    let wrapped = given.cast(DType::U32)?;
                    given.lt(0).select(wrapped.add(size), &wrapped).reshape(spread)?
                }
            };
            // Negative strides work by wrapping.
            let stride = (strides[axis] / step) as u32;
            rows = Some(match rows {
                Some(rows) => from_start.mul_add(stride, rows)?,
                None if is_direct => from_start,
                None => from_start.mul_add(stride, starts.offset() as u32)?,
            });
        }
        let rows = rows.ok_or_else(|| error!(Index, "there are no indices"))?;
        let rows = failures.iter().try_fold(rows, |rows, has_failed| has_failed.select(table[0], rows))?;
        let (before, after) = sizes[indexed..].split_at(selection.place);
        let (shape, joint) = ([before, &joint, after].concat(), before.len()..before.len() + joint.len());
        Ok(Self { is_in_base, table, rows, shape, joint, guard, view: view.clone() })
    }

    /// `values`, broadcast to what the key reads, with their axes as those of `rows`.
    pub fn arranged(&self, values: Tensor) -> Result<Tensor> {
        fitted(values, &self.shape)?.moveaxis(Vec::from_iter(self.joint.clone()), Vec::from_iter(0..self.joint.len()))
    }

    pub fn is_empty(&self) -> bool {
        self.shape.contains(&0)
    }

    /// `table` with `values` sent to some of the `rows`, unless one of the ints is out of range.
    pub fn scatter(&self, table: &Tensor, rows: &Tensor, values: &Tensor, combine: Combine) -> Result<Tensor> {
        binding::scatter(table, rows, values, combine, self.guard.as_ref())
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
