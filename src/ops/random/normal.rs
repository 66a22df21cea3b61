//! The normal law, and those that are made of it.

use std::f64::consts::{PI, TAU};

use super::parameter::{ANY, NOT_NEGATIVE, POSITIVE, unless_any};
use super::{Operand, Rng};
use crate::IntoTensor;
use crate::error::{Result, ensure};
use crate::layout::Shape;
use crate::plan::families::random::VON_MISES;
use crate::prelude::*;

/// How [`Rng::multivariate_normal`] factors its covariance. The default is `Eigh { tolerance: 1e-8 }`, as in NumPy.
#[doc = draw_example!(
    "let (mean, cov) = (Tensor::zeros(&gpu, [3], DType::F32)?, Tensor::eye(&gpu, 3, DType::F32)?);",
    "let points = rng.multivariate_normal(&mean, &cov, wgtensor::Factoring::Cholesky, [5], DType::F32)?;",
    "assert_eq!(points.shape(), [5, 3]);"
)]
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Factoring {
    /// By its eigenvectors, so that it may be singular.
    Eigh {
        /// How far it may be from symmetric and positive semidefinite, beyond its rounding: this much times 1 more than
        /// an element's magnitude. With infinity it is not checked, and an eigenvalue's sign is dropped.
        tolerance: f64,
    },
    /// By [`cholesky`](Tensor::cholesky), which is faster, and has a gradient also where eigenvalues repeat.
    Cholesky,
}

impl Default for Factoring {
    fn default() -> Self {
        Self::Eigh { tolerance: 1e-8 }
    }
}

impl Rng {
    /// Normal floats of mean 0 and standard deviation 1. They are finite: within 6.7 of 0, or 9.5 in `f64`.
    #[doc = law_example!("standard_normal([10_000], DType::F32).square()", mean "1.0")]
    pub fn standard_normal(&mut self, shape: impl Shape, dtype: DType) -> Result<Tensor> {
        self.floats("standard_normal", [], shape, dtype, |draw, []| draw.normal())
    }

    /// `mean + std * standard_normal`, for a `std` that is not negative.
    #[doc = law_example!("normal(170, 8, [10_000], DType::F32)", mean "170.0")]
    pub fn normal(
        &mut self,
        mean: impl Into<Operand>,
        std: impl Into<Operand>,
        shape: impl Shape,
        dtype: DType,
    ) -> Result<Tensor> {
        self.placed("normal", [mean.into(), std.into()], shape, dtype, |draw| draw.normal())
    }

    /// The exponentials of [`normal`](Self::normal) floats.
    #[doc = law_example!("lognormal(1, 0.5, [10_000], DType::F32).log()", mean "1.0")]
    pub fn lognormal(
        &mut self,
        mean: impl Into<Operand>,
        sigma: impl Into<Operand>,
        shape: impl Shape,
        dtype: DType,
    ) -> Result<Tensor> {
        let given = [("`mean`", ANY, mean.into()), ("`sigma`", NOT_NEGATIVE, sigma.into())];
        self.floats("lognormal", given, shape, dtype, |draw, [mean, sigma]| {
            draw.normal().mul_add(&sigma.values, &mean.values).exp()
        })
    }

    /// Inverse Gaussian floats, whose variance is `mean³ / scale`. Both are above 0.
    #[doc = law_example!("wald(2, 3, [10_000], DType::F32)", mean "2.0")]
    pub fn wald(
        &mut self,
        mean: impl Into<Operand>,
        scale: impl Into<Operand>,
        shape: impl Shape,
        dtype: DType,
    ) -> Result<Tensor> {
        let given = [("`mean`", POSITIVE, mean.into()), ("`scale`", POSITIVE, scale.into())];
        self.floats("wald", given, shape, dtype, |draw, [mean, scale]| {
            // Michael, Schucany and Haas (1976) choose between two roots. The lesser is in a form that does not cancel.
            let rate = mean.map(f64::recip, |mean| math!(1 / mean))?.values;
            let (mean, scale) = (mean.without_gradient()?, scale.without_gradient()?);
            let excess = draw.normal().square().mul(0.5).div(scale)?;
            let inverse = math!(rate + excess + excess.sqrt() * (excess + 2 * rate).sqrt())?;
            let (ratio, chance) = (mean.mul(&inverse)?, draw.open()?);
            math!(chance * (1 + ratio)).lt(1).select(mean.mul(&ratio), math!(1 / inverse))
        })
    }

    /// Angles from -π to π whose density is in proportion to `exp(kappa cos(x - mu))`, for a `kappa` that is not negative.
    #[doc = law_example!("vonmises(1, 50, [10_000], DType::F32)", mean "1.0")]
    pub fn vonmises(
        &mut self,
        mu: impl Into<Operand>,
        kappa: impl Into<Operand>,
        shape: impl Shape,
        dtype: DType,
    ) -> Result<Tensor> {
        let given = [("`mu`", ANY, mu.into()), ("`kappa`", NOT_NEGATIVE, kappa.into())];
        self.floats("vonmises", given, shape, dtype, |draw, [mu, kappa]| {
            let centre = mu.map(|mu| mu % TAU, |mu| mu.fmod(TAU))?.values;
            let angles = draw.by_rejection(&VON_MISES, &[kappa], &[], draw.float).atan().mul_add(2, centre)?;
            angles.sub(angles.mul(TAU.recip()).round().mul(TAU)).clamp(-PI, PI)
        })
    }

    /// Normal vectors, along a new last axis after `shape`. The last axis of `mean` is theirs, and `cov` is one matrix.
    #[doc = draw_example!(
        "let mean = Tensor::zeros(&gpu, [2], DType::F32)?;",
        "let cov = Tensor::from_slice(&gpu, &[4.0_f32, 3.0, 3.0, 4.0], [2, 2])?;",
        "let points = rng.multivariate_normal(&mean, &cov, Default::default(), [10_000], DType::F32)?;",
        "assert!((points.prod(-1).mean(..).to_scalar::<f32>()? - 3.0).abs() < 0.3);"
    )]
    /// # Errors
    ///
    /// If `cov` is not square and of the vectors' length, or, on reading, is not what `factoring` takes; and
    /// [as any draw](Self#errors).
    pub fn multivariate_normal(
        &mut self,
        mean: impl IntoTensor,
        cov: impl IntoTensor,
        factoring: Factoring,
        shape: impl Shape,
        dtype: DType,
    ) -> Result<Tensor> {
        let (mean, cov) = (mean.into_tensor()?, cov.into_tensor()?);
        self.floats("multivariate_normal", [], shape, dtype, |draw, []| {
            let (shape, len) = draw.shape_of_vectors("`mean`", &mean)?;
            let given = cov.shape();
            ensure!(given == [len, len], Shape, "`mean` has shape {:?}, but `cov` has shape {given:?}", mean.shape());
            let is_rough = draw.float == DType::F32 || cov.dtype().is_float() && cov.dtype() != DType::F64;
            let cov = draw.in_shape(&[len, len]).real(("`cov`", ANY, (&cov).into()))?.values;
            let mut draw = draw.in_shape(&shape);
            let (mean, standard) = (draw.real(("`mean`", ANY, mean.into()))?.values, draw.normal()?);
            let factor = match factoring {
                _ if len == 0 => return Ok(standard),
                Factoring::Cholesky => cov.cholesky()?,
                Factoring::Eigh { tolerance } => {
                    spectral_factor(&cov, tolerance, if is_rough { f32::EPSILON.into() } else { f64::EPSILON })?
                }
            };
            standard.matmul(factor.t()).add(mean)
        })
    }
}

/// A matrix that times its transpose is `cov`, whose elements were rounded to `epsilon`.
fn spectral_factor(cov: &Tensor, tolerance: f64, epsilon: f64) -> Result<Tensor> {
    let (values, vectors) = cov.eigh()?;
    let factor = vectors.mul(values.abs().sqrt())?;
    if tolerance == f64::INFINITY {
        return Ok(factor);
    }
    let rounding = values.abs().max(..).mul(epsilon * (32 + 4 * values.len()) as f64)?;
    let is_close = factor.matmul(factor.t()).sub(cov).abs().le(cov.abs().add(1).mul(tolerance).add(rounding))?;
    let refusal = "`cov` is not symmetric and positive semidefinite".into();
    unless_any("multivariate_normal", &factor, &is_close.logical_not()?, refusal)
}
