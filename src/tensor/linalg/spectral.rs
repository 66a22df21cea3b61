//! Hermitian eigenvalues, and singular values.
//!
//! Small matrices take Jacobi's method. Larger ones are reflected to a real tridiagonal matrix, whose eigenvectors are
//! then reflected back.

use super::{Scale, Tensor};
use crate::error::{Result, composed};
use crate::keepdims;
use crate::plan::linalg::{Form, Jacobi, Tridiagonal};
use crate::tensor::gradient::linalg as rules;

/// # Hermitian eigenvalues, and singular values
///
/// Shapes, dtypes and bounds are those of the [orthogonal factorisations](#orthogonal-factorisations). The sign or
/// phase of a vector may differ from NumPy's.
impl Tensor {
    /// The eigenvalues of this Hermitian matrix, which are real and rise, and its orthonormal eigenvectors as columns.
    /// Only the lower triangle is used.
    #[doc = example!([2.0_f32, 1.0, 1.0, 2.0] in [2, 2], "eigh()?.0", about [1.0, 3.0])]
    /// # Errors
    ///
    /// If the matrices are not square.
    pub fn eigh(&self) -> Result<(Self, Self)> {
        composed("eigh", || self.hermitian_eigensystem("eigh"))
    }

    /// The eigenvalues of [`eigh`](Self::eigh).
    #[doc = example!([2.0_f32, 1.0, 1.0, 2.0] in [2, 2], "eigvalsh()", about [1.0, 3.0])]
    /// # Errors
    ///
    /// If the matrices are not square.
    pub fn eigvalsh(&self) -> Result<Self> {
        composed("eigvalsh", || Ok(self.hermitian_eigensystem("eigvalsh")?.0))
    }

    /// `(u, s, vh)`: two unitary matrices, and the singular values, which are real and fall. As in NumPy, `u` and `vh`
    /// are square. For a matrix that is not, [`svd_reduced`](Self::svd_reduced) is cheaper and usually enough.
    #[doc = example!([0.0_f32, 2.0, -3.0, 0.0] in [2, 2], "svd()?.1", f32: [3.0, 2.0])]
    /// # Errors
    ///
    /// If the rank is under 2.
    pub fn svd(&self) -> Result<(Self, Self, Self)> {
        composed("svd", || self.singular_system("svd", true))
    }

    /// [`svd`](Self::svd) with one column of `u` and one row of `vh` for each singular value. This matrix is `u`, with
    /// its columns scaled by `s`, times `vh`.
    #[doc = example!([3.0_f32, 4.0] in [2, 1], "svd_reduced()?.0.abs()", about [0.6, 0.8])]
    /// # Errors
    ///
    /// As `svd`.
    pub fn svd_reduced(&self) -> Result<(Self, Self, Self)> {
        composed("svd", || self.singular_system("svd", false))
    }

    /// The singular values of [`svd`](Self::svd).
    #[doc = example!([0.0_f32, 2.0, -3.0, 0.0] in [2, 2], "svdvals()", f32: [3.0, 2.0])]
    /// # Errors
    ///
    /// If the rank is under 2.
    pub fn svdvals(&self) -> Result<Self> {
        composed("svdvals", || Ok(self.singular_system("svdvals", false)?.1))
    }

    fn hermitian_eigensystem(&self, name: &'static str) -> Result<(Self, Self)> {
        Self::by_rule(&[self], rules::eigh, |x| x[0].diagonalised(name))
    }

    fn diagonalised(&self, name: &'static str) -> Result<(Self, Self)> {
        let ((batch, side), a) = (self.square_shape()?, self.matrices()?);
        let (dtype, matrices, device) = (a.dtype(), a.shape()[0], &self.engine().capabilities);
        let jacobi = Jacobi { name, is_hermitian: true, rows: side, cols: side, left_cols: side };
        let [values, vectors] = if a.is_empty() {
            [Self::zeros(&self.device, [matrices, side], dtype.part())?, a]
        } else if jacobi.suits(device, dtype) {
            a.apply(jacobi, [], [(dtype.part(), &[matrices, side]), (dtype, a.shape())])?
        } else {
            Tridiagonal::check(device, dtype.part(), matrices, side)?;
            let (reduced, q) = a.mirrored()?.reduced(name, Form::Tridiagonal)?;
            let (values, vectors) = tridiagonal_eigensystem(name, &reduced.band(0)?, &reduced.band(-1)?)?;
            [values, q.times(&vectors.transposed()?)?]
        };
        Ok((values.in_batches(batch)?, vectors.in_batches(batch)?))
    }

    /// U, S and Vh. Where only the values are used, the last steps of the vectors are dropped while they are lazy.
    pub(super) fn singular_system(&self, name: &'static str, full_matrices: bool) -> Result<(Self, Self, Self)> {
        Self::by_rule(&[self], rules::svd, |x| x[0].decomposed(name, full_matrices))
    }

    fn decomposed(&self, name: &'static str, full_matrices: bool) -> Result<(Self, Self, Self)> {
        let ((batch, [rows, cols]), a) = (self.matrix_shape()?, self.matrices()?);
        let [s, vh, u] = if rows < cols {
            let [s, vh, u] = a.transposed()?.tall_singular_system(name, full_matrices)?;
            [s, u.transposed()?, vh.transposed()?]
        } else {
            a.tall_singular_system(name, full_matrices)?
        };
        Ok((u.in_batches(batch)?, s.in_batches(batch)?, vh.in_batches(batch)?))
    }

    /// S, Vh and U.
    fn tall_singular_system(&self, name: &'static str, full_matrices: bool) -> Result<[Self; 3]> {
        let (dtype, [matrices, rows, cols], device) = (self.dtype(), self.dims()?, &self.engine().capabilities);
        let left_cols = if full_matrices { rows } else { cols };
        let (right, left) = ([matrices, cols, cols], [matrices, rows, left_cols]);
        if self.is_empty() {
            let s = Self::zeros(&self.device, [matrices, cols], dtype.part())?;
            return Ok([s, self.identities(right)?, self.identities(left)?]);
        }
        let jacobi = Jacobi { name, is_hermitian: false, rows, cols, left_cols };
        if jacobi.suits(device, dtype) {
            return self.apply(jacobi, [], [(dtype.part(), &[matrices, cols]), (dtype, &right), (dtype, &left)]);
        }
        Tridiagonal::check(device, dtype.part(), matrices, 2 * cols)?;
        let (reduced, [q, p]) = self.bidiagonalised(name)?;
        let [s, v, u] = bidiagonal_singular_system(name, &reduced.band(0)?, &reduced.band(1)?)?;
        Ok([s, p.times(&v)?.transposed()?, q.times(&u.within_identities(0, [rows, left_cols])?)?])
    }

    /// The Hermitian matrices that have these lower triangles.
    fn mirrored(&self) -> Result<Self> {
        let cols = Self::indices(&self.device, self.shape()[2])?;
        let rows = cols.unsqueeze(1)?;
        let others = rows.eq(&cols)?.select(self.real_part(), self.transposed()?.conjugated())?;
        rows.gt(&cols)?.select(self, others)
    }

    /// A real diagonal of matrices that are not wide, with a 0 after it if it is one short.
    fn band(&self, offset: i32) -> Result<Self> {
        let diagonal = self.diagonal(offset, 1, 2)?.real_part()?;
        if offset == 0 { Ok(diagonal) } else { diagonal.pad([(0, 0), (0, 1)], 0) }
    }
}

/// The rising eigenvalues, and the eigenvectors as rows.
fn tridiagonal_eigensystem(name: &'static str, diagonal: &Tensor, beside: &Tensor) -> Result<(Tensor, Tensor)> {
    let (dtype, [matrices, side]) = (diagonal.dtype(), diagonal.dims()?);
    let bands = Tensor::stack(&[diagonal, beside], 1)?;
    let scale = Scale::or_nan(&bands.abs()?.max(keepdims([1, 2]))?)?;
    let results = [(dtype, &[matrices, 1, side][..]), (dtype, &[matrices, side, Tridiagonal::pitch(side)])];
    let [values, vectors] = bands.mul(scale.per_unit)?.apply(Tridiagonal { name }, [], results)?;
    Ok((values.mul(scale.unit)?.without_axes(&[1]), vectors.part(2, 0, side)))
}

/// S, V and U, by Golub and Kahan's tridiagonal matrix. That has zeros on its diagonal, and the two bands interleaved
/// beside it. Its eigenvalues are the singular values and their negatives, and its vectors interleave those of V and U.
fn bidiagonal_singular_system(name: &'static str, diagonal: &Tensor, above: &Tensor) -> Result<[Tensor; 3]> {
    let [matrices, side] = diagonal.dims()?;
    let beside = Tensor::stack(&[diagonal, above], 2)?.reshape([matrices, 2 * side])?;
    let (values, vectors) = tridiagonal_eigensystem(name, &beside.zeros_like()?, &beside)?;
    let falling = |x: Tensor| x.part(1, side, side).flip(1);
    let halves = falling(vectors)?.reshape([matrices, side, side, 2])?.permute([3, 0, 2, 1])?;
    // A value near 0 is near its negative too. Their vectors mix, which leaves the halves short of orthogonal. QR mends
    // each vector by those of the larger values, so the product changes by no more than a rounding error.
    let (q, r) = halves.reshape([2 * matrices, side, side])?.orthogonalised(name, side)?;
    let mended = r.diagonal(0, 1, 2)?.unsqueeze(1)?.lt(0)?.select(q.neg(), &q)?;
    Ok([falling(values)?.maximum(0)?, mended.part(0, 0, matrices), mended.part(0, matrices, matrices)])
}
