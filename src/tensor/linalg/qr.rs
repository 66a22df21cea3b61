//! QR, and the Householder reflections that the eigenvalue problems use too.

use super::Tensor;
use crate::error::Result;
use crate::plan::linalg::{Form, Job, Reduce, Reflect, SmallQr, Triangle};
use crate::tensor::gradient::linalg as rules;
use crate::{DType, s};

/// The columns that are reduced at a time. This many reflections are applied together, through `matmul`.
const PANEL: usize = 128;

impl Tensor {
    /// Software f64 is bound by its arithmetic, so the kernels for panels would only add seconds to its first call.
    fn gains_by_panels(&self) -> bool {
        self.dtype().part() == DType::F32 || self.engine().capabilities.hardware_f64
    }
}

/// A unitary Q for each matrix, as the product of the reflections that a [`Reduce`] found.
pub(super) struct Reflections {
    name: &'static str,
    stored: Tensor,
}

impl Reflections {
    /// Q times `x`.
    pub(super) fn times(&self, x: &Tensor) -> Result<Tensor> {
        let x = x.converted(self.stored.dtype())?;
        match self.stored.shape()[1] {
            0 => Ok(x),
            PANEL.. if x.gains_by_panels() => self.multiply(&x, false),
            _ => {
                Reduce::check(&x.engine().capabilities, x.dtype(), x.dims()?)?;
                let [product] = x.apply(Reflect { name: self.name }, [&self.stored], [(x.dtype(), x.shape())])?;
                Ok(product)
            }
        }
    }

    /// Q, or its adjoint, times `x`. Q is `I - V inv(S) V*`, where S is the upper triangle of `V* V` with `1 / tau` on
    /// its diagonal.
    fn multiply(&self, x: &Tensor, is_adjoint: bool) -> Result<Tensor> {
        let ([_, count, _], len) = (self.stored.dims()?, x.shape()[1]);
        let (rows, tau) = (self.stored.part(2, 0, len).contiguous()?, self.stored.part(2, len, 1));
        let (v, adjoint) = (rows.transposed()?, rows.conjugated()?);
        let diagonal = if is_adjoint { tau.conjugated()? } else { tau }.recip()?;
        let s = Tensor::eye(&x.device, count, DType::Bool)?.select(diagonal, adjoint.matmul(&v))?;
        let triangle = Job::Triangular(if is_adjoint { Triangle::Lower } else { Triangle::Upper });
        x.sub(v.matmul(&s.solved(self.name, triangle, &adjoint.matmul(x)?)?))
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
    pub fn qr_complete(&self) -> Result<(Self, Self)> {
        self.with_rule("qr", rules::qr, |x| x.qr_factors(true))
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

        let (mut rest, mut panels) = (self.clone(), Vec::new());
        let mut r = Self::zeros(&self.device, [matrices, inner, cols], dtype)?;
        while self.gains_by_panels() && rest.shape()[1].min(rest.shape()[2]) > PANEL {
            let (first, [_, height, width]) = (PANEL * panels.len(), rest.dims()?);
            let (own, reflections) = rest.part(2, 0, PANEL).reduced(name, Form::Triangular)?;
            let others = reflections.multiply(&rest.part(2, PANEL, width - PANEL), true)?;
            let finished = Self::concat(&[own.part(1, 0, PANEL), others.part(1, 0, PANEL)], 2)?;
            r = r.slice_assign(s![.., first..first + PANEL, first..], finished)?;
            rest = others.part(1, PANEL, height - PANEL);
            panels.push(reflections);
        }
        let (first, (own, reflections)) = (PANEL * panels.len(), rest.reduced(name, Form::Triangular)?);
        let finished = own.part(1, 0, inner - first);
        let r = if first == 0 { finished } else { r.slice_assign(s![.., first.., first..], finished)? };

        // From the last panel back, since each leaves the rows and columns before it as they are in the identity.
        let mut q = reflections.times(&self.identities([matrices, rows - first, inner - first])?)?;
        for reflections in panels.into_iter().rev() {
            q = reflections.times(&q.within_identities(PANEL, [q.shape()[1] + PANEL, q.shape()[2] + PANEL])?)?;
        }
        Ok((q, r))
    }

    /// These matrices in a `form` that is not bidiagonal, and the Q that leads there.
    pub(super) fn reduced(&self, name: &'static str, form: Form) -> Result<(Self, Reflections)> {
        let (dtype, shape @ [matrices, rows, cols]) = (self.dtype(), self.dims()?);
        Reduce::check(&self.engine().capabilities, dtype, shape)?;
        let count = if form == Form::Triangular { rows.min(cols) } else { rows - 1 };
        let [reduced, stored] =
            self.apply(Reduce { name, form }, [], [(dtype, &shape), (dtype, &[matrices, count, rows + 1])])?;
        Ok((reduced, Reflections { name, stored }))
    }

    /// The same for [`Form::Bidiagonal`], with Q and P.
    pub(super) fn bidiagonalised(&self, name: &'static str) -> Result<(Self, [Reflections; 2])> {
        let (dtype, shape @ [matrices, rows, cols]) = (self.dtype(), self.dims()?);
        Reduce::check(&self.engine().capabilities, dtype, shape)?;
        let shapes = [shape, [matrices, cols, rows + 1], [matrices, cols - 1, cols + 1]];
        let results = shapes.each_ref().map(|shape| (dtype, &shape[..]));
        let [reduced, left, right] = self.apply(Reduce { name, form: Form::Bidiagonal }, [], results)?;
        Ok((reduced, [left, right].map(|stored| Reflections { name, stored })))
    }
}
