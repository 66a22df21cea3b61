//! QR, and the Householder reflections that the eigenvalue problems use too.

use super::Tensor;
use crate::error::{Result, composed};
use crate::plan::families::linalg::{BlockedQr, Condense, Form, Reflect, SmallQr};
use crate::transform::grad::linalg as rules;

/// A unitary Q for each matrix, as a product of reflections.
pub(super) struct Reflections {
    name: &'static str,
    stored: Tensor,
}

impl Reflections {
    /// Q times `x`.
    pub(super) fn times(&self, x: &Tensor) -> Result<Tensor> {
        self.applied(x, false)
    }

    /// The first columns of Q, in this `shape`.
    pub(super) fn formed(&self, shape: [usize; 3]) -> Result<Tensor> {
        self.applied(&self.stored.identities(shape)?, true)
    }

    fn applied(&self, x: &Tensor, is_of_identity: bool) -> Result<Tensor> {
        let x = x.converted(self.stored.dtype())?;
        if self.stored.is_empty() {
            return Ok(x);
        }
        Reflect::check(&x.engine().capabilities, x.dtype(), x.dims()?, 0)?;
        let reflect = Reflect { name: self.name, is_of_identity };
        let [product] = x.apply(reflect, [&self.stored], [(x.dtype(), x.shape())])?;
        Ok(product)
    }
}

/// # Orthogonal factorisations
///
/// Shapes and dtypes work as for [linear systems](#linear-systems). Residuals, and how far a factor is from having
/// orthonormal columns, are within `eps * (16 + 4 n)`, whatever the matrix's rank or scale. A matrix with a NaN or an
/// infinity gives NaN, and leaves the others as they are.
impl Tensor {
    /// `(q, r)` whose product is this matrix: orthonormal columns, and an upper triangle with a real diagonal. The
    /// signs are NumPy's. `q` is no wider than the matrix.
    #[doc = example!([3.0_f32, 4.0] in [2, 1], "qr()?.0", about [-0.6, -0.8])]
    /// # Errors
    ///
    /// If the rank is under 2.
    pub fn qr(&self) -> Result<(Self, Self)> {
        self.with_rule("qr", rules::qr, |x| x.qr_factors(false))
    }

    /// [`qr`](Self::qr) with a square `q`, and so an `r` of the matrix's shape.
    #[doc = example!([3.0_f32, 4.0] in [2, 1], "qr_complete()?.0", about [-0.6, -0.8, -0.8, 0.6])]
    /// # Errors
    ///
    /// As `qr`.
    #[doc(alias = "qr")]
    pub fn qr_complete(&self) -> Result<(Self, Self)> {
        self.with_rule("qr", rules::qr, |x| x.qr_factors(true))
    }

    /// [`qr`](Self::qr) as LAPACK stores it: a matrix with `r` in its upper triangle, and a vector `tau`. `q` is the product
    /// of the reflections `I - tau v v*`, and each column has its `v` under the diagonal, after a 1 that is not stored. It
    /// has no gradient.
    #[doc = example!([3.0_f32, 4.0] in [2, 1], "qr_raw()?.0", about [-5.0, 0.5])]
    /// # Errors
    ///
    /// As `qr`.
    #[doc(alias = "qr")]
    pub fn qr_raw(&self) -> Result<(Self, Self)> {
        composed("qr", || {
            let ((batch, [rows, cols]), a) = (self.matrix_shape()?, self.matrices()?);
            let count = rows.min(cols);
            if a.is_empty() {
                return Ok((a.in_batches(batch)?, Self::zeros(&self.device, [batch, &[count]].concat(), a.dtype())?));
            }
            let (r, Reflections { stored, .. }) = a.triangularised("qr")?;
            let vectors = stored.part(2, 0, rows).transposed()?.pad([(0, 0), (0, 0), (0, cols - count)], 0)?;
            let both = a.indices_along(1)?.gt(a.indices_along(2))?.select(vectors, r)?;
            Ok((both.in_batches(batch)?, stored.part(2, rows, 1).without_axes(&[2]).in_batches(batch)?))
        })
    }

    fn qr_factors(&self, complete: bool) -> Result<(Self, Self)> {
        let (batch, [rows, cols]) = self.matrix_shape()?;
        let (q, r) = self.matrices()?.orthogonalised("qr", if complete { rows } else { rows.min(cols) })?;
        Ok((q.in_batches(batch)?, r.in_batches(batch)?))
    }

    /// Q and R, with `inner` columns and rows.
    pub(super) fn orthogonalised(&self, name: &'static str, inner: usize) -> Result<(Self, Self)> {
        let (dtype, [matrices, rows, cols]) = (self.dtype(), self.dims()?);
        if self.is_empty() {
            return Ok((self.identities([matrices, rows, inner])?, self.part(1, 0, inner)));
        }
        if SmallQr::suits(&self.engine().capabilities, dtype, rows, cols) {
            let results = [(dtype, &[matrices, inner, cols][..]), (dtype, &[matrices, rows, inner])];
            let [r, q] = self.apply(SmallQr { name }, [], results)?;
            return Ok((q, r));
        }
        let (r, q) = self.triangularised(name)?;
        Ok((q.formed([matrices, rows, inner])?, r.part(1, 0, inner)))
    }

    /// R in the shape of these matrices, and Q.
    pub(super) fn triangularised(&self, name: &'static str) -> Result<(Self, Reflections)> {
        let (dtype, shape @ [_, rows, cols]) = (self.dtype(), self.dims()?);
        let reflections = self.reflections_shape(shape, rows.min(cols))?;
        let [r, stored] = self.apply(BlockedQr { name }, [], [(dtype, &shape), (dtype, &reflections)])?;
        Ok((r, Reflections { name, stored }))
    }

    /// These square matrices in a `form` that is not bidiagonal, and the Q that leads there. The largest entry of each
    /// has to be near 1.
    pub(super) fn reduced(&self, name: &'static str, form: Form) -> Result<(Self, Reflections)> {
        let (dtype, shape @ [_, side, _]) = (self.dtype(), self.dims()?);
        let reflections = self.reflections_shape(shape, side - 1)?;
        let [columns, stored] = self.apply(Condense { name, form }, [], [(dtype, &shape), (dtype, &reflections)])?;
        Ok((columns.transposed()?, Reflections { name, stored }))
    }

    /// The same for [`Form::Bidiagonal`]: the diagonal and the one above it, then Q and P.
    pub(super) fn bidiagonalised(&self, name: &'static str) -> Result<([Self; 2], [Reflections; 2])> {
        let (dtype, shape @ [matrices, rows, cols]) = (self.dtype(), self.dims()?);
        let turned = [matrices, cols, rows];
        let shapes = [turned, self.reflections_shape(shape, cols)?, shape, self.reflections_shape(turned, cols - 1)?];
        let results = shapes.each_ref().map(|shape| (dtype, &shape[..]));
        let [columns, left, rows, right] = self.apply(Condense { name, form: Form::Bidiagonal }, [], results)?;
        let bands = [columns.diagonal(0, 1, 2)?, rows.diagonal(1, 1, 2)?];
        Ok((bands, [left, right].map(|stored| Reflections { name, stored })))
    }

    /// That of `count` reflections of the columns of matrices of `shape`, unless those are too large.
    fn reflections_shape(&self, shape: [usize; 3], count: usize) -> Result<[usize; 3]> {
        Reflect::check(&self.engine().capabilities, self.dtype(), shape, count)?;
        Ok([shape[0], count, Reflect::pitch(shape[1])])
    }
}
