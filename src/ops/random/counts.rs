//! The discrete laws.

use super::draw::Draw;
use super::parameter::{Domain, NOT_NEGATIVE, POSITIVE, PROBABILITY, Parameter};
use super::{Operand, Rng};
use crate::DType::{F32, F64, I64};
use crate::error::{Result, ensure};
use crate::layout::Shape;
use crate::plan::families::random::{BINOMIAL, HYPERGEOMETRIC, POISSON, ZIPF};
use crate::prelude::*;
use crate::tensor::operand::Value;

/// NumPy's limit, which is ten standard deviations short of the largest `i64`.
const LARGEST_MEAN: f64 = 9.223_372_006_484_771e18;
const MEAN: Domain = Domain { most: LARGEST_MEAN, wording: "from 0 to 9.2e18", ..PROBABILITY };
const CHANCE: Domain = Domain { least: POSITIVE.least, wording: "above 0 and at most 1", ..PROBABILITY };

impl Rng {
    /// Bools that are true with probability `p`: never for 0, and always for 1. `p` counts to 2⁻³¹ and the digits of
    /// `f32`, or where it is a tensor of `f64` to 2⁻⁶³ and its own.
    #[doc = law_example!("bernoulli(0.9, [10_000])", mean "0.9")]
    pub fn bernoulli(&mut self, p: impl Into<Operand>, shape: impl Shape) -> Result<Tensor> {
        let p = p.into();
        let float = if matches!(&p.0, Ok(Value::Tensor(p)) if p.dtype() == F64) { F64 } else { F32 };
        self.computing_in("bernoulli", [("`p`", PROBABILITY, p)], shape, float, |draw, [p]| draw.open().lt(&p.values))
    }

    /// The `i64` numbers of events that come independently, `lam` of them on average. That is from 0 to 9.2e18.
    #[doc = law_example!("poisson(3.5, [10_000])", mean "3.5")]
    pub fn poisson(&mut self, lam: impl Into<Operand>, shape: impl Shape) -> Result<Tensor> {
        self.computing_in("poisson", [("`lam`", MEAN, lam.into())], shape, F64, |draw, [lam]| {
            draw.by_rejection(&POISSON, &[lam], &[], I64)
        })
    }

    /// The `i64` numbers of successes in `n` trials of probability `p`. `n` is an int that is not negative.
    #[doc = law_example!("binomial(20, 0.25, [10_000])", mean "5.0")]
    pub fn binomial(&mut self, n: impl Into<Operand>, p: impl Into<Operand>, shape: impl Shape) -> Result<Tensor> {
        let n = n.into();
        n.check("binomial")?;
        self.computing_in("binomial", [("`p`", PROBABILITY, p.into())], shape, F64, |draw, [p]| {
            let (n, q) = (draw.count("`n`", n)?, p.map(|p| 1.0 - p, |p| math!(1 - p))?);
            draw.by_rejection(&BINOMIAL, &[p, &q], &[&n], I64)
        })
    }

    /// The `i64` numbers of failures before `n` successes of probability `p`. Both are above 0, and `n` may be any real.
    #[doc = law_example!("negative_binomial(5, 0.25, [10_000])", mean "15.0")]
    ///
    /// So too if the mean, with ten standard deviations, is past 9.2e18.
    pub fn negative_binomial(
        &mut self,
        n: impl Into<Operand>,
        p: impl Into<Operand>,
        shape: impl Shape,
    ) -> Result<Tensor> {
        const RULE: &str = "`n` is too large or `p` too small for the draws to be ints";
        let given = [("`n`", Domain { admits_nan: false, ..POSITIVE }, n.into()), ("`p`", CHANCE, p.into())];
        self.computing_in("negative_binomial", given, shape, F64, |draw, [n, p]| {
            let mut odds = p.map(|p| (1.0 - p) / p, |p| math!((1 - p) / p))?;
            let reach = n.map(|n| n + 10.0 * n.sqrt(), |n| math!(n + 10 * n.sqrt()))?;
            if let (Some(n), Some(p), Some(odds), Some(reach)) = (n.number, p.number, odds.number, reach.number) {
                let fits = odds * reach <= LARGEST_MEAN;
                ensure!(fits, Value, "{RULE}: they are {n:?} and {p:?}");
            } else {
                let is_bad = odds.values.mul(&reach.values).le(LARGEST_MEAN).logical_not()?;
                odds = odds.unless_any(draw.op, &is_bad, RULE)?;
            }
            let means = draw.gamma(n)?.values().mul(odds.values).minimum(LARGEST_MEAN)?;
            draw.by_rejection(&POISSON, &[&Parameter::derived(p.name, means)], &[], I64)
        })
    }

    /// The `i64` numbers of good items among `nsample` that are taken from `ngood` good and `nbad` bad ones. All three are
    /// ints that are not negative, and `nsample` is at most the sum of the others.
    #[doc = law_example!("hypergeometric(30, 20, 10, [10_000])", mean "6.0")]
    pub fn hypergeometric(
        &mut self,
        ngood: impl Into<Operand>,
        nbad: impl Into<Operand>,
        nsample: impl Into<Operand>,
        shape: impl Shape,
    ) -> Result<Tensor> {
        const RULE: &str = "`nsample` has to be at most `ngood + nbad`";
        let (good, bad, taken) = (ngood.into(), nbad.into(), nsample.into());
        [&good, &bad, &taken].into_iter().try_for_each(|count| count.check("hypergeometric"))?;
        self.computing_in("hypergeometric", [], shape, F64, |draw, []| {
            let (good, bad) = (draw.count("`ngood`", good)?, draw.count("`nbad`", bad)?);
            let mut taken = draw.count("`nsample`", taken)?;
            if let (Some(good), Some(bad), Some(taken)) = (good.number, bad.number, taken.number) {
                ensure!(taken - good <= bad, Value, "{RULE}, but {taken} is more than {good} + {bad}");
            } else {
                let is_bad = taken.values.sub(&good.values).gt(&bad.values)?;
                taken = taken.unless_any(draw.op, &is_bad, RULE)?;
            }
            draw.by_rejection(&HYPERGEOMETRIC, &[], &[&good, &bad, &taken], I64)
        })
    }

    /// The `i64` numbers of trials up to and with the first success, whose probability `p` is above 0. They stop at the
    /// largest `i64`.
    #[doc = law_example!("geometric(0.2, [10_000])", mean "5.0")]
    pub fn geometric(&mut self, p: impl Into<Operand>, shape: impl Shape) -> Result<Tensor> {
        self.computing_in("geometric", [("`p`", CHANCE, p.into())], shape, F64, |draw, [p]| {
            p.without_gradient()?;
            draw.geometric(&log_of_complement(p)?)
        })
    }

    /// Positive `i64` whose probability is in proportion to `p^k / k`, for a `p` from 0 to below 1.
    #[doc = law_example!("logseries(0.5, [10_000])", mean "1.0 / std::f32::consts::LN_2")]
    pub fn logseries(&mut self, p: impl Into<Operand>, shape: impl Shape) -> Result<Tensor> {
        let domain = Domain { most: 1_f64.next_down(), wording: "from 0 to below 1", ..PROBABILITY };
        self.computing_in("logseries", [("`p`", domain, p.into())], shape, F64, |draw, [p]| {
            p.without_gradient()?;
            // It is geometric, with a chance whose logarithm is uniform (Kemp, 1981).
            let chances = draw.open().mul(log_of_complement(p)).exp()?;
            draw.geometric(&chances.neg().log1p()?)
        })
    }

    /// Positive `i64` whose probability is in proportion to `k^-a`, for an `a` above 1. As in NumPy, the law is cut off at
    /// the largest `i64`.
    #[doc = law_example!("zipf(2, [10_000]).eq(1)", mean "6.0 / std::f32::consts::PI.powi(2)")]
    pub fn zipf(&mut self, a: impl Into<Operand>, shape: impl Shape) -> Result<Tensor> {
        let domain = Domain { least: 1_f64.next_up(), admits_nan: false, wording: "above 1", ..NOT_NEGATIVE };
        self.computing_in("zipf", [("`a`", domain, a.into())], shape, F64, |draw, [a]| {
            draw.by_rejection(&ZIPF, &[a], &[], I64)
        })
    }
}

fn log_of_complement(p: &Parameter) -> Result<Tensor> {
    Ok(p.map(|p| (-p).ln_1p(), |p| p.neg().log1p())?.values)
}

impl Draw<'_> {
    /// The trials until one succeeds, given the logarithm of the probability that one fails.
    fn geometric(&mut self, log_of_failure: &Tensor) -> Result<Tensor> {
        self.open().log().div(log_of_failure).abs().ceil()?.converted(I64).maximum(1)
    }
}
