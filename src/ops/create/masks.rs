//! Ops that compare an element's position with something.

use crate::DType;
use crate::dtype::Kind;
use crate::error::{Result, composed, ensure, error};
use crate::layout::{Int, checked_len};
use crate::tensor::Tensor;

/// # Triangles and classes
impl Tensor {
    /// With zeros above the diagonal `offset`, in each matrix of the last two axes. The main diagonal is 0, and those
    /// above it are positive. As in NumPy, a vector is each row of a square matrix.
    #[doc = example!([1, 2, 3, 4] in [2, 2], "tril(0)", i32: [1, 0, 3, 4])]
    /// # Errors
    ///
    /// If the rank is 0.
    pub fn tril(&self, offset: impl Int) -> Result<Self> {
        composed("tril", || self.triangle(offset.widen(), |columns, diagonal| columns.le(diagonal)))
    }

    /// With zeros below the diagonal `offset`, and otherwise as [`tril`](Self::tril).
    #[doc = example!([1, 2, 3, 4] in [2, 2], "triu(1)", i32: [0, 2, 0, 0])]
    /// # Errors
    ///
    /// If the rank is 0.
    pub fn triu(&self, offset: impl Int) -> Result<Self> {
        composed("triu", || self.triangle(offset.widen(), |columns, diagonal| columns.ge(diagonal)))
    }

    /// For each int, a new last axis of `classes` entries that is 1 at that index and 0 elsewhere. The result is `i64`,
    /// and a [`cast`](Self::cast) of it fuses away.
    ///
    /// An int that is negative, or `classes` or more, makes reading the result an error, as in [`take`](Self::take).
    #[doc = example!([2, 0], "one_hot(3)", i64: [0, 0, 1, 1, 0, 0])]
    /// # Errors
    ///
    /// If this tensor is not of ints, or the result is past the limits.
    pub fn one_hot(&self, classes: usize) -> Result<Self> {
        composed("one_hot", || {
            ensure!(self.dtype().kind() == Kind::Int, DType, "classes have to be ints, not {}", self.dtype());
            checked_len(&[self.shape(), &[classes]].concat())?;
            ensure!(classes > 0 || self.is_empty(), Index, "there are 0 classes for shape {:?}", self.shape());
            // As `u64`, a negative int is out of range, and does not count from the end.
            let is_signed = self.dtype().is_signed_int();
            let checked = self.converted(DType::U64)?.checked_below(classes, "one_hot", move |class| {
                let class = if is_signed { i128::from(class as i64) } else { class };
                error!(Index, "class {class} is out of range for {classes} classes")
            })?;
            checked.unsqueeze(-1)?.eq(Self::indices(&self.device, classes))?.converted(DType::I64)
        })
    }

    pub(crate) fn triangle(&self, offset: i128, keeps: fn(Self, Self) -> Result<Self>) -> Result<Self> {
        ensure!(self.rank() > 0, Shape, "shape [] has no matrix");
        let matrices = if self.rank() == 1 { self.broadcast_to([self.len(); 2])? } else { self.clone() };
        if matrices.is_empty() {
            return Ok(matrices);
        }
        // Each side gets the part of the offset that is positive there, so that neither leaves a `u32`.
        let shifted = |axis: usize, shift: i128| {
            Self::indices(&self.device, matrices.shape()[axis])?.add(shift.clamp(0, 1 << 31))
        };
        let (columns, diagonal) = (shifted(matrices.rank() - 1, -offset)?, shifted(matrices.rank() - 2, offset)?);
        keeps(columns, diagonal.unsqueeze(1)?)?.select(&matrices, matrices.zeros_like())
    }
}
