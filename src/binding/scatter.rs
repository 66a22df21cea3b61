//! Scatters that lose nothing to an index that is out of range.

use std::sync::Arc;

use crate::error::Guard;
use crate::layout::PerAxis;
use crate::plan::families::scatter::Guarded;
use crate::plan::{Gather, Reducer, Scatter};
use crate::{DType, Result, Tensor};

/// A write that does nothing if one of its indices is out of range. That is an error at the first read of its result, or of
/// anything made of that, and at no later one.
#[derive(Default)]
pub struct GuardedWrite(Arc<Guard>);

impl GuardedWrite {
    /// Ints into an axis of `size`, as `u32` from its start. One that is out of range becomes `size`.
    pub fn checked(&self, indices: &Tensor, size: usize) -> Result<Tensor> {
        let (guard, is_signed) = (Arc::clone(&self.0), indices.dtype().is_signed_int());
        let refusal = move |index| {
            let refusal =
                format_args!("index {index} is out of range for an axis of size {size}, so nothing was written");
            super::error(crate::ErrorKind::Index, refusal).guarding(&guard)
        };
        let table_axes = PerAxis::from_elem(None, indices.rank());
        let gather =
            Gather { name: "scatter", axes: 0..1, table_axes, is_signed, has_spare: true, refusal: Arc::new(refusal) };
        let [checked] =
            Tensor::indices(indices.device(), size + 1)?.apply(gather, [indices], [(DType::U32, indices.shape())])?;
        Ok(checked)
    }
}

/// What a scatter makes of an element and its values.
#[derive(Clone, Copy, Debug)]
pub enum Combine {
    /// The last value.
    Replace,
    /// Their sum.
    Add,
    /// Their product.
    Multiply,
    /// The largest.
    Maximum,
    /// The smallest.
    Minimum,
}

/// `x` with `values` sent to these `u32` positions of its first axis. With a `guard`, one may be just past the end.
pub fn scatter(
    x: &Tensor,
    positions: &Tensor,
    values: &Tensor,
    combine: Combine,
    guard: Option<&GuardedWrite>,
) -> Result<Tensor> {
    let (name, reducer) = match combine {
        Combine::Replace => ("scatter", None),
        Combine::Add => ("scatter_add", Some(Reducer::SUM)),
        Combine::Multiply => ("scatter_mul", Some(Reducer::PROD)),
        Combine::Maximum => ("scatter_max", Some(Reducer::MAX)),
        Combine::Minimum => ("scatter_min", Some(Reducer::MIN)),
    };
    let guard = Guarded(guard.map(|write| Arc::clone(&write.0)));
    x.scattered_by(Scatter { guard, ..Scatter::new(name, 0..1, reducer) }, positions, values.into())
}
