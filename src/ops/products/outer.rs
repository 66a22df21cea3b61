//! Products of each element with each, and the sum of a diagonal.

use crate::IntoTensor;
use crate::error::{Result, composed};
use crate::layout::{Int, Layout, PerAxis, checked_len, too_many_elements};
use crate::tensor::Tensor;

/// # Outer products and traces
impl Tensor {
    /// The matrix of each element of this tensor [times](Self::mul) each of `other`. Both are flattened first.
    #[doc = example!([1, 2], "outer(&x.add(2)?)", i32: [3, 4, 6, 8])]
    /// # Errors
    ///
    /// If the result is past the limits; and [as any op](Self#errors).
    pub fn outer(&self, other: impl IntoTensor) -> Result<Self> {
        let other = &other.into_tensor()?;
        composed("outer", || self.reshape([self.len(), 1])?.mul(other.reshape(other.len())))
    }

    /// The Kronecker product: for each element of this tensor, a block of that [times](Self::mul) `other`. The tensor of
    /// lower rank gets leading axes of size 1.
    #[doc = example!([1, 2], "kron(&x.add(2)?)", i32: [3, 4, 6, 8])]
    /// # Errors
    ///
    /// If the result is past the limits; and [as any op](Self#errors).
    pub fn kron(&self, other: impl IntoTensor) -> Result<Self> {
        let other = &other.into_tensor()?;
        composed("kron", || {
            let rank = self.rank().max(other.rank());
            let [blocks, within] = [self, other].map(|each| each.layout().repeat_at(0, &vec![1; rank - each.rank()]));
            let sizes = blocks.shape().iter().zip(within.shape()).map(|(count, &size)| count.checked_mul(size));
            let shape = sizes.collect::<Option<PerAxis<_>>>().ok_or_else(|| {
                too_many_elements(format_args!("the product of shapes {:?} and {:?}", self.shape(), other.shape()))
            })?;
            if checked_len(&shape)? == 0 {
                self.device.check_same(&other.device)?;
                return Self::filled(&self.device, &shape, 0.into(), self.dtype().promote(other.dtype())?);
            }
            // Each axis becomes two, with a stride for either factor. Without those of size 1, the rank is within the limit.
            let halves = blocks.axes().zip(within.axes()).flat_map(|(a, b)| [(a.0, [a.1, 0]), (b.0, [0, b.1])]);
            let halves: Vec<_> = halves.filter(|&(size, _)| size != 1).collect();
            let spread = |factor: &Self, side: usize| {
                let axes = halves.iter().map(|&(size, strides)| (size, strides[side]));
                factor.with_layout(Layout::new(axes, factor.layout().offset()))
            };
            spread(self, 0).mul(spread(other, 1))?.reshape(&shape[..])
        })
    }

    /// The [`sum`](Self::sum) of a [`diagonal`](Self::diagonal), for each matrix in the axes `rows` and `columns`.
    #[doc = example!([1, 2, 3, 4] in [2, 2], "trace(0, -2, -1)", i64: [5])]
    /// # Errors
    ///
    /// If an axis is out of range, or the two are the same.
    pub fn trace(&self, offset: impl Int, rows: impl Int, columns: impl Int) -> Result<Self> {
        composed("trace", || self.diagonal(offset, rows, columns)?.sum(-1))
    }
}
