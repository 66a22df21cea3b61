//! How far elements are from their neighbours.

use crate::DType;
use crate::error::{Result, composed};
use crate::layout::Int;
use crate::tensor::Tensor;

/// # Differences
impl Tensor {
    /// Each entry of `axis` less the one before it, `order` times over. The axis gets that much shorter, or empty. For
    /// bool it is whether they differ.
    #[doc = example!([1, 4, 9, 16], "diff(1, -1)", i32: [3, 5, 7])]
    /// # Errors
    ///
    /// If `axis` is out of range.
    pub fn diff(&self, order: usize, axis: impl Int) -> Result<Self> {
        composed("diff", || {
            let axis = self.axis(axis)?;
            let size = self.shape()[axis];
            if order >= size || self.is_empty() {
                return Ok(self.part(axis, 0, size.saturating_sub(order)));
            }
            (size - order..size).rev().try_fold(self.clone(), |values, len| {
                let (later, earlier) = (values.part(axis, 1, len), values.part(axis, 0, len));
                if self.dtype() == DType::Bool { later.ne(earlier) } else { later.sub(earlier) }
            })
        })
    }
}
