//! How variables vary together.

use crate::dtype::Kind;
use crate::error::{Result, composed, ensure};
use crate::layout::keepdims;
use crate::op::Kinds;
use crate::ops::reduce::variance::Correction;
use crate::tensor::Tensor;

/// # Covariances
///
/// The tensor is `[batch.., variables, observations]`, and gives `[batch.., variables, variables]`. A vector is one variable,
/// and gives shape `[]`. They are float-valued or complex, and have the bound of [`matmul`](Self::matmul).
impl Tensor {
    /// The covariance of each pair of variables, with a divisor of the count less `correction`.
    #[doc = example!([0, 2, 4, 0] in [2, 2], "cov(1)", f32: [2.0, -4.0, -4.0, 8.0])]
    /// # Errors
    ///
    /// If the rank is 0.
    pub fn cov(&self, correction: impl Correction) -> Result<Self> {
        composed("cov", || self.covariance(correction.number(), None, None))
    }

    /// [`cov`](Self::cov), with a vector of how often each observation was made, and one of how much each is trusted:
    /// NumPy's `fweights` and `aweights`.
    #[doc = example!([1, 3], "cov_with(0, Some(&x), None)", f32: [0.75])]
    /// # Errors
    ///
    /// If the rank is 0, or weights are complex or not one for each observation. Reading the result fails if one is
    /// negative.
    pub fn cov_with(
        &self,
        correction: impl Correction,
        frequencies: Option<&Self>,
        weights: Option<&Self>,
    ) -> Result<Self> {
        composed("cov_with", || self.covariance(correction.number(), frequencies, weights))
    }

    /// Pearson's correlation of each pair of variables, from -1 to 1. It is NaN for one that is constant.
    #[doc = example!([0, 2, 4, 0] in [2, 2], "corrcoef()", about [1.0, -1.0, -1.0, 1.0])]
    /// # Errors
    ///
    /// If the rank is 0.
    pub fn corrcoef(&self) -> Result<Self> {
        composed("corrcoef", || {
            let dtype = self.admitted(Kinds::FLOAT_VALUED_AND_COMPLEX)?;
            let covariances = self.variables()?.converted(self.dtype().computed_in())?.covariance(1.0, None, None)?;
            let deviations = covariances.diagonal(0, -2, -1)?.real()?.sqrt()?;
            let ratios = covariances.div(deviations.unsqueeze(-1))?.div(deviations.unsqueeze(-2))?;
            // Rounding alone takes a ratio past 1, so the clamp is kept from the gradient.
            let clamped = |part: Self| {
                let constant = part.stop_gradient()?;
                part.add(constant.clamp(-1, 1)?.sub(constant))
            };
            let ratios = match dtype.kind() {
                Kind::Complex => Self::complex(clamped(ratios.real()?), clamped(ratios.imag()?))?,
                _ => clamped(ratios)?,
            };
            self.for_each_pair(&ratios.converted(dtype)?)
        })
    }

    fn covariance(&self, correction: f64, frequencies: Option<&Self>, weights: Option<&Self>) -> Result<Self> {
        let (dtype, x) = (self.admitted(Kinds::FLOAT_VALUED_AND_COMPLEX)?, self.variables()?);
        let (last, real) = (x.rank() - 1, dtype.computed_in().part());
        let (count, x) = (x.shape()[last], x.centred(&[last])?.converted(dtype.computed_in())?);
        let checked = |given: &Self| {
            let shape = given.shape();
            ensure!(shape == [count], Shape, "weights of shape {shape:?} are not for {count} observations");
            given.admitted(Kinds::NOT_COMPLEX)?;
            let given = given.converted(real)?;
            given.refused_if(&given.lt(0)?, "cov_with", "a weight is negative")
        };
        let (frequencies, weights) = (frequencies.map(checked).transpose()?, weights.map(checked).transpose()?);
        let combined = match (frequencies, &weights) {
            (Some(frequencies), Some(weights)) => Some(frequencies.mul(weights)?),
            (frequencies, weights) => frequencies.or(weights.clone()),
        };
        let (deviations, weighted, freedom) = match combined {
            None => {
                let deviations = x.sub(x.mean(keepdims(last)))?;
                (
                    deviations.clone(),
                    deviations,
                    Self::filled(&x.device, &[], (count as f64 - correction).into(), real)?,
                )
            }
            Some(combined) => {
                let (deviations, total) = (x.sub(x.weighted_mean(&combined, &keepdims(last))?.0)?, combined.sum(..)?);
                let freedom = match weights {
                    Some(weights) => total.sub(combined.mul(weights)?.sum(..)?.div(&total)?.mul(correction))?,
                    None => total.sub(correction)?,
                };
                (deviations.clone(), deviations.mul(combined)?, freedom)
            }
        };
        let weighted = if dtype.kind() == Kind::Complex { weighted.conj()? } else { weighted };
        self.for_each_pair(&deviations.matmul(weighted.mt())?.div(freedom.maximum(0))?.converted(dtype)?)
    }

    fn variables(&self) -> Result<Self> {
        ensure!(self.rank() > 0, Shape, "shape [] has no axis of observations");
        if self.rank() == 1 { self.with_new_axis(0) } else { Ok(self.clone()) }
    }

    /// The matrices of `variables`, without their axes if this tensor is a vector.
    fn for_each_pair(&self, matrices: &Self) -> Result<Self> {
        if self.rank() == 1 { matrices.squeeze(..) } else { Ok(matrices.clone()) }
    }
}
