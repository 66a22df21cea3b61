//! A factor of a contraction, and its product with another.

use std::cmp::Reverse;

use super::labels::{Label, Labels};
use crate::error::Result;
use crate::layout::{Layout, PerAxis};
use crate::{DType, Tensor};

/// A tensor with a label of its own for each axis, none of which has size 1.
pub struct Labelled {
    tensor: Tensor,
    labels: PerAxis<Label>,
}

impl Labelled {
    /// Axes that share a label become their diagonal. Those of size 1 go, which is how they broadcast.
    pub fn new(tensor: &Tensor, labels: &[Label]) -> Self {
        let (mut distinct, mut axes) = (PerAxis::new(), PerAxis::<(usize, i64)>::new());
        for (&label, (size, stride)) in labels.iter().zip(tensor.layout().axes()).filter(|(_, axis)| axis.0 != 1) {
            if let Some(at) = distinct.iter().position(|&other| other == label) {
                axes[at].1 += stride;
            } else {
                distinct.push(label);
                axes.push((size, stride));
            }
        }
        Self { tensor: tensor.with_layout(Layout::new(axes, tensor.layout().offset())), labels: distinct }
    }

    pub fn labels(&self) -> Labels {
        Labels::of(&self.labels)
    }

    /// A view with an axis for each of `labels`, among which are all of its own. The others have size 1.
    pub fn arranged(&self, labels: &[Label]) -> Tensor {
        let axes = labels.iter().map(|&label| self.axis(label));
        self.tensor.with_layout(Layout::new(axes, self.tensor.layout().offset()))
    }

    /// Summed over all labels that are not `needed`. Narrow floats give `f32`.
    pub fn summed(self, needed: Labels) -> Result<Self> {
        let axes: Vec<usize> = (0..self.labels.len()).filter(|&axis| !needed.has(self.labels[axis])).collect();
        if axes.is_empty() {
            return Ok(self);
        }
        let tensor = match self.tensor.dtype() {
            DType::Bool => self.tensor.any(axes)?,
            dtype => self.tensor.converted(dtype.computed_in())?.sum(axes)?.converted(dtype.computed_in())?,
        };
        Ok(Self { tensor, labels: self.labels.into_iter().filter(|&label| needed.has(label)).collect() })
    }

    /// The product, summed over the common labels that are not `needed`, as every other label is. It is of `dtype` or of
    /// the type that this is computed in.
    pub fn times(&self, other: &Self, needed: Labels, dtype: DType) -> Result<Self> {
        let (own, others) = (self.labels(), other.labels());
        let (larger, smaller) = if self.tensor.len() < other.tensor.len() { (other, self) } else { (self, other) };
        let inner = larger.in_memory_order((own & others).without(needed));
        // Without a sum, or where no element is used twice, elementwise ops do no more work, and they fuse.
        if inner.is_empty() || own == others {
            let mut labels = larger.in_memory_order(larger.labels());
            labels.insert_from_slice(0, &smaller.in_memory_order(smaller.labels().without(larger.labels())));
            let (left, right) = (self.arranged(&labels), other.arranged(&labels));
            return Self { tensor: left.converted(dtype.computed_in())?.mul(right)?, labels }.summed(needed);
        }

        let batch = larger.in_memory_order(own & others & needed);
        let (rows, columns) = (self.in_memory_order(own.without(others)), other.in_memory_order(others.without(own)));
        // One matrix on the right makes all batches on the left its rows, so those need no copy to merge them.
        let (apart, merged) = rows.split_at(if batch.is_empty() { rows.len().saturating_sub(1) } else { 0 });
        let batch = [&batch[..], apart].concat();
        let (left, right) = (self.matrices(&batch, merged, &inner)?, other.matrices(&batch, &inner, &columns)?);
        let product = match dtype {
            DType::Bool => left.converted(DType::U8)?.matmul_as(&right, dtype)?,
            _ if dtype.is_float() => left.matmul_as(&right, dtype)?,
            _ => left.matmul(&right)?,
        };
        let labels: PerAxis<Label> = [&batch[..], merged, &columns].concat().into();
        let shape: Vec<usize> = labels.iter().map(|&label| self.axis(label).0.max(other.axis(label).0)).collect();
        Ok(Self { tensor: product.reshape(shape)?, labels })
    }

    /// The size and stride of a label's axis, which if it has none are those of a new one.
    fn axis(&self, label: Label) -> (usize, i64) {
        let mut axes = self.labels.iter().zip(self.tensor.layout().axes());
        axes.find(|&(&other, _)| other == label).map_or((1, 0), |(_, axis)| axis)
    }

    /// Some of its labels, in the order in which their axes merge without a copy, if any does.
    fn in_memory_order(&self, chosen: Labels) -> PerAxis<Label> {
        let mut labels: PerAxis<Label> = self.labels.iter().copied().filter(|&label| chosen.has(label)).collect();
        labels.sort_by_key(|&label| Reverse(self.axis(label).1.abs()));
        labels
    }

    fn matrices(&self, batch: &[Label], rows: &[Label], columns: &[Label]) -> Result<Tensor> {
        let size = |label: &Label| self.axis(*label).0;
        let sides = [rows, columns].map(|labels| labels.iter().map(size).product());
        let shape: Vec<usize> = batch.iter().map(size).chain(sides).collect();
        self.arranged(&[batch, rows, columns].concat()).reshape(shape)
    }
}
