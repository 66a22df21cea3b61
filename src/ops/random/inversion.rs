//! Continuous laws whose draws are a formula of a uniform one, so that they fuse and have gradients.

use std::f64::consts::FRAC_PI_2;

use super::parameter::{ANY, NOT_NEGATIVE, POSITIVE};
use super::{Operand, Rng};
use crate::error::{Result, ensure};
use crate::layout::Shape;
use crate::prelude::*;

impl Rng {
    /// Exponential floats of mean 1. They are at most 23, or 45 in `f64`.
    #[doc = law_example!("standard_exponential([10_000], DType::F32)", mean "1.0")]
    pub fn standard_exponential(&mut self, shape: impl Shape, dtype: DType) -> Result<Tensor> {
        self.floats("standard_exponential", [], shape, dtype, |draw, []| draw.exponential())
    }

    /// `scale * standard_exponential`, for a `scale` that is not negative.
    #[doc = law_example!("exponential(3, [10_000], DType::F32)", mean "3.0")]
    pub fn exponential(&mut self, scale: impl Into<Operand>, shape: impl Shape, dtype: DType) -> Result<Tensor> {
        let given = [("the scale", NOT_NEGATIVE, scale.into())];
        self.floats("exponential", given, shape, dtype, |draw, [scale]| draw.exponential().mul(&scale.values))
    }

    /// Floats of density `exp(-|z|) / 2` in `z = (x - loc) / scale`, for a `scale` that is not negative.
    #[doc = law_example!("laplace(5, 2, [10_000], DType::F32)", mean "5.0")]
    pub fn laplace(
        &mut self,
        loc: impl Into<Operand>,
        scale: impl Into<Operand>,
        shape: impl Shape,
        dtype: DType,
    ) -> Result<Tensor> {
        self.placed("laplace", [loc.into(), scale.into()], shape, dtype, |draw| {
            let magnitudes = draw.exponential()?;
            draw.signed(&magnitudes)
        })
    }

    /// Floats that are below `x` with probability `sigmoid((x - loc) / scale)`, for a `scale` that is not negative.
    #[doc = law_example!("logistic(5, 2, [10_000], DType::F32)", mean "5.0")]
    pub fn logistic(
        &mut self,
        loc: impl Into<Operand>,
        scale: impl Into<Operand>,
        shape: impl Shape,
        dtype: DType,
    ) -> Result<Tensor> {
        self.placed("logistic", [loc.into(), scale.into()], shape, dtype, |draw| {
            let tail = draw.open()?;
            draw.signed(&math!((2 - tail) / tail).log()?)
        })
    }

    /// Floats that are below `x` with probability `exp(-exp((loc - x) / scale))`, for a `scale` that is not negative.
    #[doc = law_example!("gumbel(5, 2, [10_000], DType::F32)", mean "5.0 + 2.0 * 0.5772")]
    pub fn gumbel(
        &mut self,
        loc: impl Into<Operand>,
        scale: impl Into<Operand>,
        shape: impl Shape,
        dtype: DType,
    ) -> Result<Tensor> {
        self.placed("gumbel", [loc.into(), scale.into()], shape, dtype, |draw| {
            draw.stream.waits(draw.shape, draw.float).log().neg()
        })
    }

    /// Floats of density `1 / (π (1 + x²))`.
    #[doc = law_example!("standard_cauchy([10_000], DType::F32).abs().lt(1)", mean "0.5")]
    pub fn standard_cauchy(&mut self, shape: impl Shape, dtype: DType) -> Result<Tensor> {
        self.floats("standard_cauchy", [], shape, dtype, |draw, []| {
            let tangents = draw.open().mul(FRAC_PI_2).tan()?;
            draw.signed(&math!(1 / tangents)?)
        })
    }

    /// The lengths of vectors of two normal floats, whose standard deviation `scale` is not negative.
    #[doc = law_example!("rayleigh(2, [10_000], DType::F32).square()", mean "8.0")]
    pub fn rayleigh(&mut self, scale: impl Into<Operand>, shape: impl Shape, dtype: DType) -> Result<Tensor> {
        let given = [("the scale", NOT_NEGATIVE, scale.into())];
        self.floats("rayleigh", given, shape, dtype, |draw, [scale]| {
            draw.exponential().mul(2).sqrt().mul(&scale.values)
        })
    }

    /// Floats that are above `x` with probability `exp(-x^a)`, for an `a` that is not negative. For 0 they are 0.
    #[doc = law_example!("weibull(0.5, [10_000], DType::F32)", mean "2.0")]
    pub fn weibull(&mut self, a: impl Into<Operand>, shape: impl Shape, dtype: DType) -> Result<Tensor> {
        self.floats("weibull", [("`a`", NOT_NEGATIVE, a.into())], shape, dtype, |draw, [a]| {
            a.values.eq(0).select(0, draw.exponential().log().div(&a.values).exp())
        })
    }

    /// Floats that are above `x` with probability `(1 + x)^-a`, for an `a` above 0: Lomax's form of Pareto's law.
    #[doc = law_example!("pareto(5, [10_000], DType::F32)", mean "0.25")]
    pub fn pareto(&mut self, a: impl Into<Operand>, shape: impl Shape, dtype: DType) -> Result<Tensor> {
        let given = [("`a`", POSITIVE, a.into())];
        self.floats("pareto", given, shape, dtype, |draw, [a]| draw.exponential().div(&a.values).expm1())
    }

    /// Floats from 0 to 1 that are below `x` with probability `x^a`, for an `a` above 0.
    #[doc = law_example!("power(3, [10_000], DType::F32)", mean "0.75")]
    pub fn power(&mut self, a: impl Into<Operand>, shape: impl Shape, dtype: DType) -> Result<Tensor> {
        let given = [("`a`", POSITIVE, a.into())];
        self.floats("power", given, shape, dtype, |draw, [a]| draw.open().log().div(&a.values).exp())
    }

    /// Floats whose density rises evenly from `left` to `mode`, and falls evenly to `right`. These are in that order,
    /// and only `mode` may equal another.
    #[doc = law_example!("triangular(1, 2, 6, [10_000], DType::F32)", mean "3.0")]
    pub fn triangular(
        &mut self,
        left: impl Into<Operand>,
        mode: impl Into<Operand>,
        right: impl Into<Operand>,
        shape: impl Shape,
        dtype: DType,
    ) -> Result<Tensor> {
        const RULE: &str = "it takes left <= mode <= right and left < right";
        let given = [("`left`", ANY, left.into()), ("`mode`", ANY, mode.into()), ("`right`", ANY, right.into())];
        self.floats("triangular", given, shape, dtype, |draw, [left, mode, right]| {
            let (low, high, mut peak) = (&left.values, &right.values, mode.clone());
            if let (Some(left), Some(mode), Some(right)) = (left.number, mode.number, right.number) {
                let is_bad = left > mode || mode > right || left == right;
                ensure!(!is_bad, Value, "{RULE}, not {left:?}, {mode:?} and {right:?}");
            } else {
                let is_bad = low.gt(&mode.values).bitwise_or(high.lt(&mode.values)).bitwise_or(low.eq(high))?;
                peak = peak.unless_any(draw.op, &is_bad, RULE)?;
            }
            // By halves, since the whole span may overflow.
            let (peak, share) = (&peak.values, draw.open()?);
            let half_span = math!(high * 0.5 - low * 0.5)?;
            let rising = math!((peak * 0.5 - low * 0.5) / half_span)?;
            let is_rising = share.le(&rising)?;
            let reach =
                is_rising.select(math!(share * rising), math!((1 - share) * (1 - rising))).sqrt().mul(half_span)?;
            is_rising.select(math!(low + reach + reach), math!(high - reach - reach)).clamp(low, high)
        })
    }
}
