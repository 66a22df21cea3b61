//! The eigenvalues of any square matrix.

use super::{Scale, Tensor};
use crate::error::{Result, composed};
use crate::keepdims;
use crate::plan::linalg::{Eigenvectors, Form, Schur};
use crate::tensor::gradient::linalg as rules;

/// # Eigenvalues of any square matrix
///
/// Shapes and dtypes work as for [linear systems](#linear-systems).
impl Tensor {
    /// The eigenvalues, in no order, and eigenvectors of length 1 as columns. Both are complex.
    ///
    /// They are exact for a matrix within `eps * (16 + 4 n)` of this one. A real matrix is treated as a complex one, so
    /// its eigenvalues are real, or come in conjugate pairs, only to that accuracy.
    #[doc = example!([2.0_f32, 1.0, 0.0, 3.0] in [2, 2], "eig()?.1.abs()", about [1.0, 0.70711, 0.0, 0.70711])]
    /// # Errors
    ///
    /// If the matrices are not square or have more than 1,024 rows, or, on reading, if one did not converge.
    pub fn eig(&self) -> Result<(Self, Self)> {
        self.with_rule("eig", rules::eig, |x| {
            let (batch, side) = x.square_shape()?;
            let (values, both) = x.schur_form("eig", true)?;
            if both.is_empty() {
                return Ok((values, both.in_batches(batch)?));
            }
            let (triangle, basis) = (both.part(1, 0, side), both.part(1, side, side));
            let [own] = triangle.apply(Eigenvectors { name: "eig" }, [], [(both.dtype(), triangle.shape())])?;
            let vectors = basis.matmul(&own)?;
            let per_length = vectors.norm_sqr()?.sum(keepdims(1))?.rsqrt()?;
            Ok((values, vectors.times_real(&per_length)?.in_batches(batch)?))
        })
    }

    /// The eigenvalues of [`eig`](Self::eig).
    #[doc = example!([0.0_f32, -2.0, 2.0, 0.0] in [2, 2], "eigvals().imag().abs()", about [2.0, 2.0])]
    /// # Errors
    ///
    /// As `eig`.
    pub fn eigvals(&self) -> Result<Self> {
        // Their gradient takes the vectors.
        composed("eigvals", || Ok(if self.is_traced() { self.eig() } else { self.schur_form("eigvals", false) }?.0))
    }

    /// The eigenvalues, and the triangular matrices that are similar to these scaled ones, above their basis if wanted.
    fn schur_form(&self, name: &'static str, with_basis: bool) -> Result<(Self, Self)> {
        let ((batch, side), a) = (self.square_shape()?, self.matrices()?);
        let (dtype, matrices) = (a.dtype().complex(), a.shape()[0]);
        if a.is_empty() {
            return Ok((a.diagonal(0, 1, 2)?.converted(dtype)?.in_batches(batch)?, a.converted(dtype)?));
        }
        let shape = [matrices, if with_basis { 2 * side } else { side }, side];
        Schur::check(&self.engine().capabilities, dtype, shape)?;
        let scale = Scale::or_nan(&a.larger_part()?.max(keepdims([1, 2]))?)?;
        let (mut start, q) = a.times_real(&scale.per_unit)?.reduced(name, Form::Hessenberg)?;
        if with_basis {
            start = Self::concat(&[start, q.times(&a.identities(a.dims()?)?)?], 1)?;
        }
        let [both] = start.converted(dtype)?.apply(Schur { name, batch: batch.to_vec() }, [], [(dtype, &shape)])?;
        let values = both.diagonal(0, 1, 2)?.times_real(&scale.unit.without_axes(&[2]))?;
        Ok((values.in_batches(batch)?, both))
    }
}
