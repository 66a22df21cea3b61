//! The eigenvalues of any square matrix.

use super::Tensor;
use super::balance::Balanced;
use crate::error::{Result, composed};
use crate::plan::families::linalg::{Eigenvectors, Form, Schur};
use crate::transform::grad::linalg as rules;
use crate::{Operand, keepdims};

/// The reduction drops entries whose squares are near underflow, which a graded matrix needs. So it gets a matrix whose largest
/// entry has this exponent. The squares of a side of 1,024 still sum to less than the largest `f32`.
const HEADROOM: i32 = 48;

/// # Eigenvalues of any square matrix
///
/// Shapes and dtypes work as for [linear systems](#linear-systems).
impl Tensor {
    /// The eigenvalues, in no order, and eigenvectors of length 1 as columns. Both are complex.
    ///
    /// The matrix is first permuted to be block triangular, and the rows and columns of each block are scaled to similar
    /// lengths. So the eigenvalues of a triangular matrix are its diagonal. The others are exact for a block within
    /// `eps * (16 + 4 n)` of the scaled one. Those of a real matrix are exactly real, or exact conjugates, unless they are
    /// ill-conditioned; and the largest entry of each of its vectors is real.
    #[doc = example!([2.0_f32, 1.0, 0.0, 3.0] in [2, 2], "eig()?.1.abs()", about [1.0, 0.70711, 0.0, 0.70711])]
    /// # Errors
    ///
    /// If the matrices are not square or have more than 1,024 rows, or, on reading, if one did not converge.
    pub fn eig(&self) -> Result<(Self, Self)> {
        self.with_rule("eig", rules::eig, |x| {
            let (values, vectors) = x.eigensystem("eig", true)?;
            Ok((values, vectors.in_batches(x.square_shape()?.0)?))
        })
    }

    /// The eigenvalues of [`eig`](Self::eig).
    #[doc = example!([0.0_f32, -2.0, 2.0, 0.0] in [2, 2], "eigvals().imag().abs()", about [2.0, 2.0])]
    /// # Errors
    ///
    /// As `eig`.
    pub fn eigvals(&self) -> Result<Self> {
        // Their gradient takes the vectors.
        composed("eigvals", || Ok(if self.is_traced() { self.eig() } else { self.eigensystem("eigvals", false) }?.0))
    }

    /// The eigenvalues and, only if they are wanted, the vectors as `[matrices, side, side]`.
    fn eigensystem(&self, name: &'static str, with_vectors: bool) -> Result<(Self, Self)> {
        let ((batch, side), a) = (self.square_shape()?, self.matrices()?);
        let (dtype, matrices) = (a.dtype().complex(), a.shape()[0]);
        if a.is_empty() {
            return Ok((a.diagonal(0, 1, 2)?.converted(dtype)?.in_batches(batch)?, a.converted(dtype)?));
        }
        let shape = [matrices, if with_vectors { 2 * side } else { side }, side];
        Schur::check(&self.engine().capabilities, dtype, shape)?;
        // A matrix that is not finite is worked on as zeros, and its results are multiplied by NaN.
        let is_finite = a.is_finite()?.all(keepdims([1, 2]))?;
        let one_or_nan = is_finite.select(Self::ones(&a.device, [1], dtype.part()), f64::NAN)?;
        let balanced = Balanced::new(name, &is_finite.select(&a, 0)?)?;

        let (raised, q) = balanced.blocks(HEADROOM)?.reduced(name, Form::Hessenberg)?;
        let mut start =
            raised.times_real(&Self::full(&a.device, [1], 1.0 / (1_u64 << HEADROOM) as f64, dtype.part())?)?;
        if with_vectors {
            start = Self::concat(&[q.times(&a.identities(a.dims()?)?)?, start], 1)?;
        }
        let [both] = start.converted(dtype)?.apply(Schur { name, batch: batch.to_vec() }, [], [(dtype, &shape)])?;
        let (basis, triangle) = (both.part(1, 0, side), both.part(1, shape[1] - side, side));
        let mut values = balanced.values(&triangle)?.times_real(&one_or_nan.without_axes(&[2]))?;
        // A real matrix has been treated as a complex one. So short a move keeps the bound.
        if a.dtype().is_float() {
            let slack = values.abs()?.max(keepdims(1))?.mul(dtype.eps().unwrap_or(0.0) * (4 + side) as f64)?;
            values = values.in_conjugate_pairs(slack.into())?;
        }
        let values = values.in_batches(batch)?;
        if !with_vectors {
            return Ok((values, both));
        }
        let balanced = balanced.with_bounded_couplings(name)?;
        let [own] =
            balanced.schur_form(&triangle, &basis)?.apply(Eigenvectors { name }, [], [(dtype, triangle.shape())])?;
        let mut vectors = balanced.vectors(&basis.matmul(&own)?)?;
        if a.dtype().is_float() {
            let largest = vectors.take_along_axis(vectors.abs()?.argmax(keepdims(1))?, 1)?;
            vectors = vectors.mul(largest.conj()?.div(largest.abs())?)?;
        }
        Ok((values, vectors.times_real(&one_or_nan)?))
    }

    /// The eigenvalues of a real matrix, along the last axis, are mirror images only within their error. Each moves halfway to
    /// the image that is nearest, which may be its own, if that choice is mutual and the image within `slack`.
    pub(crate) fn in_conjugate_pairs(&self, slack: Operand) -> Result<Self> {
        let images = self.conj()?;
        let nearest = self.unsqueeze(-1)?.sub(images.unsqueeze(-2))?.abs()?.argmin(-1)?;
        let is_mutual = nearest.take_along_axis(&nearest, -1)?.eq(self.indices_along(self.rank() - 1))?;
        let image = images.take_along_axis(&nearest, -1)?;
        let moves = is_mutual.bitwise_and(image.ne(self))?.bitwise_and(image.sub(self)?.abs()?.le(slack))?;
        moves.select(self.mul(0.5)?.add(image.mul(0.5)), self)
    }
}
