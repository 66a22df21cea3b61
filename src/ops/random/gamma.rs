//! The gamma law, and those that are sums and ratios of its draws.

use super::draw::Draw;
use super::parameter::{NOT_NEGATIVE, POSITIVE, Parameter};
use super::{Operand, Rng};
use crate::IntoTensor;
use crate::error::Result;
use crate::layout::Shape;
use crate::plan::families::random::GAMMA;
use crate::prelude::*;

/// From this shape on, a gamma draw over its mean is 1 in every float.
const SHARP: f64 = 1e36;

/// Gamma draws, as `base * exp(-wait / k)`. For a small shape `k` that underflows, while the ratio of two need not.
pub struct Gamma {
    base: Tensor,
    k: Tensor,
    /// It is 0 where `k` is at least 1, and absent if that is known to be everywhere.
    wait: Option<Tensor>,
}

impl Gamma {
    pub fn values(&self) -> Result<Tensor> {
        self.wait.as_ref().map_or(Ok(self.base.clone()), |wait| wait.div(&self.k).neg().exp().mul(&self.base))
    }

    /// These and `other` over a common factor, so that they do not both underflow.
    fn beside(&self, other: &Self) -> Result<[Tensor; 2]> {
        let (Some(wait), Some(other_wait)) = (&self.wait, &other.wait) else {
            return Ok([self.values()?, other.values()?]);
        };
        let least = self.k.minimum(&other.k).minimum(1)?;
        let gap = wait.mul(least.div(&self.k)).sub(other_wait.mul(least.div(&other.k))).div(least)?;
        let (is_smaller, factor) = (gap.gt(0)?, gap.abs().neg().exp()?);
        Ok([is_smaller.select(&factor, 1).mul(&self.base)?, is_smaller.select(1, &factor).mul(&other.base)?])
    }
}

impl Draw<'_> {
    pub fn gamma(&mut self, k: &Parameter) -> Result<Gamma> {
        let (base, wait) = (self.by_rejection(&GAMMA, &[k], &[], self.float)?, self.exponential()?);
        let wait = match k.number {
            Some(k) => (k < 1.0).then_some(wait),
            None => Some(k.values.lt(1).select(wait, 0)?),
        };
        // A tensor may hold -0.
        Ok(Gamma { base, k: k.values.abs()?, wait })
    }

    /// Half of a chi-squared draw. Its shape is at most `most`, and never one that arithmetic may take for 0.
    fn half_chisquare(&mut self, df: &Parameter, most: f64) -> Result<Gamma> {
        let least = if self.float == DType::F32 { f32::MIN_POSITIVE.into() } else { f64::MIN_POSITIVE };
        self.gamma(&df.map(|df| (df / 2.0).clamp(least, most), |df| df.mul(0.5).clamp(least, most))?)
    }

    /// What a noncentrality adds to a chi-squared draw: two degrees of freedom for each event of a Poisson process of rate
    /// 1/2 until `nonc`. The first event leaves two of them with the rest of `nonc`, which is a sum of two squares.
    fn noncentral_part(&mut self, nonc: &Parameter) -> Result<Tensor> {
        let rest = nonc.without_gradient()?.sub(self.stream.waits(self.shape, self.float).mul(2))?;
        rest.le(0).select(0, self.normal().add(rest.sqrt()).square().add(self.normal().square()))
    }

    /// A draw of F, and the gamma draws of its denominator.
    fn f(&mut self, dfnum: &Parameter, dfden: &Parameter) -> Result<(Tensor, Gamma)> {
        let (above, below) = (self.half_chisquare(dfnum, SHARP)?, self.half_chisquare(dfden, SHARP)?);
        let [x, y] = above.beside(&below)?;
        Ok((x.div(&above.k).div(y.div(&below.k))?, below))
    }
}

impl Rng {
    /// Floats whose density is in proportion to `x^(k - 1) exp(-x)`, for a shape `k` that is not negative.
    #[doc = law_example!("standard_gamma(0.5, [10_000], DType::F32)", mean "0.5")]
    pub fn standard_gamma(&mut self, k: impl Into<Operand>, shape: impl Shape, dtype: DType) -> Result<Tensor> {
        let given = [("the shape parameter", NOT_NEGATIVE, k.into())];
        self.floats("standard_gamma", given, shape, dtype, |draw, [k]| draw.gamma(k)?.values())
    }

    /// `scale * standard_gamma(k)`, for a `scale` that is not negative.
    #[doc = law_example!("gamma(3, 2, [10_000], DType::F32)", mean "6.0")]
    pub fn gamma(
        &mut self,
        k: impl Into<Operand>,
        scale: impl Into<Operand>,
        shape: impl Shape,
        dtype: DType,
    ) -> Result<Tensor> {
        let given = [("the shape parameter", NOT_NEGATIVE, k.into()), ("the scale", NOT_NEGATIVE, scale.into())];
        self.floats("gamma", given, shape, dtype, |draw, [k, scale]| draw.gamma(k)?.values().mul(&scale.values))
    }

    /// Floats from 0 to 1 whose density is in proportion to `x^(a - 1) (1 - x)^(b - 1)`, for `a` and `b` above 0.
    #[doc = law_example!("beta(1, 3, [10_000], DType::F32)", mean "0.25")]
    pub fn beta(
        &mut self,
        a: impl Into<Operand>,
        b: impl Into<Operand>,
        shape: impl Shape,
        dtype: DType,
    ) -> Result<Tensor> {
        self.floats("beta", [("`a`", POSITIVE, a.into()), ("`b`", POSITIVE, b.into())], shape, dtype, |draw, [a, b]| {
            let [x, y] = draw.gamma(a)?.beside(&draw.gamma(b)?)?;
            math!(x / (x + y))
        })
    }

    /// Sums of the squares of `df` standard normal floats, for any `df` above 0.
    #[doc = law_example!("chisquare(3, [10_000], DType::F32)", mean "3.0")]
    pub fn chisquare(&mut self, df: impl Into<Operand>, shape: impl Shape, dtype: DType) -> Result<Tensor> {
        self.floats("chisquare", [("`df`", POSITIVE, df.into())], shape, dtype, |draw, [df]| {
            draw.half_chisquare(df, f64::INFINITY)?.values().mul(2)
        })
    }

    /// [`chisquare`](Self::chisquare) of normal floats whose means' squares sum to `nonc`, which is not negative.
    #[doc = law_example!("noncentral_chisquare(3, 4, [10_000], DType::F32)", mean "7.0")]
    pub fn noncentral_chisquare(
        &mut self,
        df: impl Into<Operand>,
        nonc: impl Into<Operand>,
        shape: impl Shape,
        dtype: DType,
    ) -> Result<Tensor> {
        let given = [("`df`", POSITIVE, df.into()), ("`nonc`", NOT_NEGATIVE, nonc.into())];
        self.floats("noncentral_chisquare", given, shape, dtype, |draw, [df, nonc]| {
            draw.half_chisquare(df, f64::INFINITY)?.values().mul(2).add(draw.noncentral_part(nonc))
        })
    }

    /// `chisquare(dfnum) / dfnum` over `chisquare(dfden) / dfden`.
    #[doc = law_example!("f(5, 12, [10_000], DType::F32)", mean "1.2")]
    pub fn f(
        &mut self,
        dfnum: impl Into<Operand>,
        dfden: impl Into<Operand>,
        shape: impl Shape,
        dtype: DType,
    ) -> Result<Tensor> {
        let given = [("`dfnum`", POSITIVE, dfnum.into()), ("`dfden`", POSITIVE, dfden.into())];
        self.floats("f", given, shape, dtype, |draw, [dfnum, dfden]| Ok(draw.f(dfnum, dfden)?.0))
    }

    /// [`f`](Self::f) with a [`noncentral_chisquare`](Self::noncentral_chisquare) above.
    #[doc = law_example!("noncentral_f(5, 12, 5, [10_000], DType::F32)", mean "2.4")]
    pub fn noncentral_f(
        &mut self,
        dfnum: impl Into<Operand>,
        dfden: impl Into<Operand>,
        nonc: impl Into<Operand>,
        shape: impl Shape,
        dtype: DType,
    ) -> Result<Tensor> {
        let given = [
            ("`dfnum`", POSITIVE, dfnum.into()),
            ("`dfden`", POSITIVE, dfden.into()),
            ("`nonc`", NOT_NEGATIVE, nonc.into()),
        ];
        self.floats("noncentral_f", given, shape, dtype, |draw, [dfnum, dfden, nonc]| {
            let (central, below) = draw.f(dfnum, dfden)?;
            let more = draw.noncentral_part(nonc).div(&dfnum.values)?;
            central.add(more.eq(0).select(0, more.div(below.values().div(&below.k))))
        })
    }

    /// Student's t with `df` degrees of freedom, for any `df` above 0.
    #[doc = law_example!("standard_t(10, [10_000], DType::F32).square()", mean "1.25")]
    pub fn standard_t(&mut self, df: impl Into<Operand>, shape: impl Shape, dtype: DType) -> Result<Tensor> {
        self.floats("standard_t", [("`df`", POSITIVE, df.into())], shape, dtype, |draw, [df]| {
            let Gamma { base, k, wait } = draw.half_chisquare(df, SHARP)?;
            let plain = draw.normal().mul(k.div(base).sqrt())?;
            let Some(wait) = wait else { return Ok(plain) };
            // `plain` may have underflowed.
            let factor = wait.div(&df.values).exp()?;
            factor.is_inf().select(factor.copysign(&plain), plain.mul(&factor))
        })
    }

    /// Vectors of shares that sum to 1, along a new last axis after `shape`. Their means are in proportion to the last axis
    /// of `alpha`, which is not negative. A share whose `alpha` is 0 is 0.
    #[doc = law_example!("dirichlet(Tensor::from_slice(&gpu, &[1, 2, 5], [3]), [10_000], DType::F32).slice(s![.., 1])", mean "0.25")]
    pub fn dirichlet(&mut self, alpha: impl IntoTensor, shape: impl Shape, dtype: DType) -> Result<Tensor> {
        let alpha = alpha.into_tensor()?;
        self.floats("dirichlet", [], shape, dtype, |draw, []| {
            let (shape, len) = draw.shape_of_vectors("`alpha`", &alpha)?;
            let mut draw = draw.in_shape(&shape);
            let alpha = draw.real(("`alpha`", NOT_NEGATIVE, alpha.into()))?;
            let Gamma { base, k, wait } = draw.gamma(&alpha)?;
            let Some(wait) = wait.filter(|_| len > 0) else { return Ok(base) };
            // The exponents are in units that keep the least of them finite.
            let unit = k.max(keepdims(-1)).minimum(1)?;
            let exponents = wait.div(k.div(&unit))?;
            let parts = exponents.min(keepdims(-1)).sub(&exponents).div(unit).exp().mul(base)?;
            k.eq(0).select(0, parts.div(parts.sum(keepdims(-1))))
        })
    }
}
