//! What follows from the singular values that are large enough to count.

use super::Tensor;
use crate::dtype::{DType, Kind};
use crate::error::{Result, composed, ensure};
use crate::layout::broadcast_shapes;
use crate::tensor::gradient::linalg as rules;
use crate::tensor::operand::Value;
use crate::{Operand, keepdims};

/// What [`Tensor::lstsq`] finds.
///
/// ```
/// # use wgtensor::prelude::*;
/// # let gpu = Device::new()?;
/// let a = Tensor::ones(&gpu, [4, 1], DType::F32)?;
/// let fit = a.lstsq(&Tensor::from_slice(&gpu, &[1.0_f32, 1.0, 3.0, 3.0], [4])?, None)?;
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
    /// As [`Tensor::matrix_rank`] of `a`.
    pub rank: Tensor,
    /// As [`Tensor::svdvals`] of `a`.
    pub singular_values: Tensor,
}

/// # Rank and least squares
///
/// A singular value counts as zero if it is at most `rtol` times the largest. `rtol` is a number, or a tensor that
/// broadcasts to the batches. With `None` it is `eps` times the matrix's longer side.
impl Tensor {
    /// The number of singular values that count, as `i64`.
    #[doc = example!([1.0_f32, 0.0, 0.0, 0.01] in [2, 2], "matrix_rank(Some(0.1.into()))", i64: [1])]
    /// # Errors
    ///
    /// If the rank is under 2, or `rtol` is complex or does not fit the batches.
    pub fn matrix_rank(&self, rtol: Option<Operand>) -> Result<Self> {
        rtol.iter().try_for_each(|rtol| rtol.check("matrix_rank"))?;
        composed("matrix_rank", || {
            let (_, s, _) = self.singular_system("matrix_rank", false)?;
            s.gt(self.cutoff(&s, rtol))?.sum(-1)
        })
    }

    /// The Moore-Penrose pseudo-inverse.
    #[doc = example!([1.0_f32, 1.0] in [1, 2], "pinv(None)", about [0.5, 0.5])]
    /// # Errors
    ///
    /// As [`matrix_rank`](Self::matrix_rank).
    pub fn pinv(&self, rtol: Option<Operand>) -> Result<Self> {
        rtol.iter().try_for_each(|rtol| rtol.check("pinv"))?;
        self.with_rule("pinv", rules::pinv, |x| {
            let (u, s, vh) = x.singular_system("pinv", false)?;
            let weighted = u.times_real(&inverted(&s, &x.cutoff(&s, rtol)?)?.unsqueeze(-2)?)?;
            vh.transposed()?.matmul(&weighted.transposed()?)?.conjugated()
        })
    }

    /// The least-squares solution for the right-hand sides `b`, which are as in [`solve`](Self::solve).
    #[doc = example!([1.0_f32, 1.0] in [2, 1], "lstsq(&Tensor::arange(&gpu, 2..4, DType::F32)?, None)?.solution", about [2.5])]
    /// # Errors
    ///
    /// As [`matrix_rank`](Self::matrix_rank), and if `b` does not fit.
    pub fn lstsq(&self, b: &Self, rtol: Option<Operand>) -> Result<LeastSquares> {
        rtol.iter().try_for_each(|rtol| rtol.check("lstsq"))?;
        composed("lstsq", || {
            let (columns, _) = self.right_sides(b)?;
            let a = self.converted(if self.is_complex() { columns.dtype() } else { columns.dtype().part() })?;
            let (u, s, vh) = a.singular_system("lstsq", false)?;
            let cutoff = a.cutoff(&s, rtol.clone())?;
            let along_u = u.conjugated()?.transposed()?.matmul(&columns)?;
            let x =
                vh.conjugated()?.transposed()?.matmul(&along_u.times_real(&inverted(&s, &cutoff)?.unsqueeze(-1)?)?)?;
            // The singular vectors have no gradient where values repeat, but the pseudoinverse has.
            let x = if a.is_traced() { a.pinv(rtol)?.matmul(&columns)? } else { x };
            Ok(LeastSquares {
                residuals: a.matmul(&x)?.sub(&columns)?.squared_size()?.sum(-2)?,
                solution: if b.rank() == 1 { x.squeeze(-1)? } else { x },
                rank: s.gt(cutoff)?.sum(-1)?,
                singular_values: s,
            })
        })
    }

    /// The largest value that counts as zero, beside the singular values `s` of these matrices.
    fn cutoff(&self, s: &Self, rtol: Option<Operand>) -> Result<Self> {
        let (batch, [rows, cols]) = self.matrix_shape()?;
        let eps = if s.dtype() == DType::F32 { f32::EPSILON.into() } else { f64::EPSILON };
        let rtol = rtol.unwrap_or_else(|| (eps * rows.max(cols) as f64).into());
        let rtol = match &rtol.0 {
            Ok(Value::Tensor(rtol)) => rtol.clone(),
            _ => Self::filled(&self.device, &[], rtol, s.dtype())?,
        };
        ensure!(rtol.dtype().kind() != Kind::Complex, DType, "`rtol` has to be real, not {}", rtol.dtype());
        let fits = broadcast_shapes(batch, rtol.shape()).is_ok();
        ensure!(
            fits,
            Shape,
            "an `rtol` of shape {:?} does not fit the batches of shape {:?}",
            rtol.shape(),
            self.shape()
        );
        let largest = if rows.min(cols) == 0 { s.sum(keepdims(-1))? } else { s.narrow(-1, 0, 1)? };
        largest.mul(rtol.converted(s.dtype())?.unsqueeze(-1))
    }
}

/// `1 / s`, and 0 for what does not count. A NaN stays.
fn inverted(s: &Tensor, cutoff: &Tensor) -> Result<Tensor> {
    s.le(cutoff.maximum(0))?.select(0, s.recip())
}
