//! What follows from the singular values that are large enough to count.

use super::Tensor;
use crate::dtype::{DType, Kind, Scalar};
use crate::error::{Result, composed, ensure, error};
use crate::layout::broadcast_shapes;
use crate::tensor::operand::Value;
use crate::transform::grad::linalg as rules;
use crate::{IntoTensor, Operand, keepdims};

/// What [`Tensor::lstsq`] finds.
///
/// ```
/// # use wgtensor::prelude::*;
/// # let gpu = Device::new()?;
/// let a = Tensor::ones(&gpu, [4, 1], DType::F32)?;
/// let fit = a.lstsq(&Tensor::from_slice(&gpu, &[1.0_f32, 1.0, 3.0, 3.0], [4])?)?;
/// assert_eq!((fit.solution.to_vec::<f32>()?, fit.residuals.to_vec::<f32>()?), (vec![2.0], vec![4.0]));
/// # Ok::<(), wgtensor::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LeastSquares {
    /// The shortest `x` for which `a x - b` is shortest.
    pub solution: Tensor,
    /// The squared length of each column of `a x - b`.
    pub residuals: Tensor,
    /// The number of singular values that count.
    pub rank: Tensor,
    /// As [`Tensor::svdvals`] of `a`.
    pub singular_values: Tensor,
}

/// # Rank and least squares
///
/// A singular value counts as zero if it is at most `rtol` times the largest. By default `rtol` is `eps` times the
/// matrix's longer side. For `lstsq` in 32 bits, that factor is at most 64 and four times the shorter side. The `_with`
/// forms take a number, or a tensor that broadcasts with the batches, and it is an error if that is complex.
impl Tensor {
    /// The number of singular values that count, as `i64`.
    #[doc = example!([1.0_f32, 2.0, 2.0, 4.0] in [2, 2], "matrix_rank()", i64: [1])]
    /// # Errors
    ///
    /// If the tensor's rank is under 2, or, on reading, a matrix is not finite.
    pub fn matrix_rank(&self) -> Result<Self> {
        self.matrix_rank_with(self.usual_rtol(self.dtype()))
    }

    /// [`matrix_rank`](Self::matrix_rank) for a given `rtol`.
    #[doc = example!([1.0_f32, 0.0, 0.0, 0.01] in [2, 2], "matrix_rank_with(0.1)", i64: [1])]
    /// # Errors
    ///
    /// As `matrix_rank`, and if `rtol` does not fit.
    pub fn matrix_rank_with(&self, rtol: impl Into<Operand>) -> Result<Self> {
        let rtol = rtol.into();
        rtol.check("matrix_rank")?;
        composed("matrix_rank", || {
            let s = self.stop_gradient()?.singular_values("matrix_rank")?;
            count_above("matrix_rank", &s, &self.cutoff(&s, rtol)?)
        })
    }

    /// The Moore-Penrose pseudo-inverse.
    #[doc = example!([1.0_f32, 1.0] in [1, 2], "pinv()", about [0.5, 0.5])]
    /// # Errors
    ///
    /// If the tensor's rank is under 2.
    pub fn pinv(&self) -> Result<Self> {
        self.pinv_with(self.usual_rtol(self.dtype()))
    }

    /// [`pinv`](Self::pinv) for a given `rtol`.
    #[doc = example!([2.0_f32, 0.0, 0.0, 0.01] in [2, 2], "pinv_with(0.1)", about [0.5, 0.0, 0.0, 0.0])]
    /// # Errors
    ///
    /// As `pinv`, and if `rtol` does not fit.
    pub fn pinv_with(&self, rtol: impl Into<Operand>) -> Result<Self> {
        let rtol = rtol.into();
        rtol.check("pinv")?;
        // With very many rows in 32 bits, even the default drops more than noise.
        let noise = self.usual_rtol(self.dtype()).min(1e-4);
        let truncates = !matches!(rtol.0, Ok(Value::Scalar(Scalar::Float(rtol))) if rtol <= noise);
        let rule = move |call: &_| rules::pinv(truncates, call);
        self.with_rule("pinv", rule, |x| {
            let (u, s, vh) = x.singular_system("pinv", false)?;
            let weighted = u.times_real(&inverted(&s, &x.cutoff(&s, rtol)?)?.unsqueeze(-2)?)?;
            vh.transposed()?.matmul(&weighted.transposed()?)?.conjugated()
        })
    }

    /// The least-squares solution for the right-hand sides `b`, which are as in [`solve`](Self::solve).
    #[doc = example!([1.0_f32, 1.0] in [2, 1], "lstsq(&Tensor::arange(&gpu, 2..4, DType::F32)?)?.solution", about [2.5])]
    /// # Errors
    ///
    /// If the tensor's rank is under 2, or `b` does not fit.
    pub fn lstsq(&self, b: impl IntoTensor) -> Result<LeastSquares> {
        let b = &b.into_tensor()?;
        let dtype = composed("lstsq", || self.dtype().promote(b.dtype()))?;
        // NumPy fits in f64. With the usual `rtol` of f32, many rows would drop columns that are far above its noise.
        let shorter = self.matrix_shape().map_or(0, |(_, [rows, cols])| rows.min(cols));
        let most = (64.0 + 4.0 * shorter as f64) * f64::from(f32::EPSILON);
        self.lstsq_with(b, self.usual_rtol(dtype).min(most))
    }

    /// [`lstsq`](Self::lstsq) for a given `rtol`.
    #[doc = example!([2.0_f32, 0.0, 0.0, 0.01] in [2, 2], "lstsq_with(&x, 0.1)?.solution", about [1.0, 0.0, 0.0, 0.0])]
    /// # Errors
    ///
    /// As `lstsq`, and if `rtol` does not fit.
    pub fn lstsq_with(&self, b: impl IntoTensor, rtol: impl Into<Operand>) -> Result<LeastSquares> {
        let b = &b.into_tensor()?;
        let rtol = rtol.into();
        rtol.check("lstsq")?;
        composed("lstsq", || {
            let (columns, _) = self.right_sides(b)?;
            let a = self.converted(if self.is_complex() { columns.dtype() } else { columns.dtype().part() })?;
            let (u, s, vh) = a.singular_system("lstsq", false)?;
            let cutoff = a.cutoff(&s, rtol.clone())?;
            // The singular vectors have no gradient where values repeat, but the pseudo-inverse has.
            let x = if a.is_traced() {
                a.pinv_with(rtol)?.matmul(&columns)?
            } else {
                let along_u = u.conjugated()?.transposed()?.matmul(&columns)?;
                vh.conjugated()?.transposed()?.matmul(&along_u.times_real(&inverted(&s, &cutoff)?.unsqueeze(-1)?)?)?
            };
            Ok(LeastSquares {
                residuals: a.matmul(&x)?.sub(&columns)?.squared_size()?.sum(-2)?,
                solution: if b.rank() == 1 { x.squeeze(-1)? } else { x },
                rank: count_above("lstsq", &s, &cutoff)?,
                singular_values: s,
            })
        })
    }

    /// The default for these matrices, once they are cast to `dtype`.
    fn usual_rtol(&self, dtype: DType) -> f64 {
        let is_single = dtype.float_valued(self.device.default_float()).part() == DType::F32;
        let side = self.matrix_shape().map_or(0, |(_, [rows, cols])| rows.max(cols));
        side as f64 * if is_single { f32::EPSILON.into() } else { f64::EPSILON }
    }

    /// The largest value that counts as zero, beside the singular values `s` of these matrices.
    fn cutoff(&self, s: &Self, rtol: Operand) -> Result<Self> {
        let (shape, (batch, [rows, cols])) = (self.shape(), self.matrix_shape()?);
        let rtol = match &rtol.0 {
            Ok(Value::Tensor(rtol)) => rtol.clone(),
            _ => Self::filled(&self.device, &[], rtol, s.dtype())?,
        };
        ensure!(rtol.dtype().kind() != Kind::Complex, DType, "`rtol` has to be real, not {}", rtol.dtype());
        let fits = broadcast_shapes(batch, rtol.shape()).is_ok();
        ensure!(fits, Shape, "an `rtol` of shape {:?} does not fit the batches of shape {shape:?}", rtol.shape());
        let largest = if rows.min(cols) == 0 { s.sum(keepdims(-1))? } else { s.narrow(-1, 0, 1)? };
        largest.mul(rtol.converted(s.dtype())?.unsqueeze(-1))?.maximum(0)
    }
}

/// How many of `s` count. An int has no NaN, so a matrix that is not finite is an error.
fn count_above(name: &'static str, s: &Tensor, cutoff: &Tensor) -> Result<Tensor> {
    let is_bad = cutoff.squeeze(-1)?.is_finite()?.logical_not()?;
    s.gt(cutoff)?.sum(-1)?.unless(&is_bad, name, |_| error!(LinAlg, "a matrix, or its `rtol`, is not finite"))
}

/// `1 / s`, and 0 for what does not count. A NaN stays.
fn inverted(s: &Tensor, cutoff: &Tensor) -> Result<Tensor> {
    s.le(cutoff)?.select(0, s.recip())
}
