//! Estimates of how many bins a histogram needs.

use std::f64::consts::PI;
use std::ops::RangeInclusive;
use std::str::FromStr;

use super::histogram::check_range;
use crate::dtype::{DType, Kind};
use crate::error::{Error, Result, ensure};
use crate::op::Kinds;
use crate::ops::order::search::Side;
use crate::tensor::Tensor;
#[cfg(not(target_family = "wasm"))]
use crate::tensor::data_dependent::after_count;
use crate::tensor::data_dependent::after_count_async;

/// Stone's rule tries up to this many bins, or the root of the count.
const FEWEST_TRIALS: usize = 100;

/// How [`Tensor::histogram_bin_count`] chooses the width of a bin for `n` values. These are NumPy's rules, and parse from its
/// names.
///
/// ```
/// assert_eq!("fd".parse::<wgtensor::BinRule>()?, wgtensor::BinRule::FreedmanDiaconis);
/// # Ok::<(), wgtensor::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BinRule {
    /// That of `FreedmanDiaconis`, but at least half that of `Sqrt`, and at most that of `Sturges`.
    Auto,
    /// Twice the distance between the quartiles, over `cbrt(n)`.
    FreedmanDiaconis,
    /// About 3.5 standard deviations over `cbrt(n)`.
    Scott,
    /// The values span `sqrt(n)` bins.
    Sqrt,
    /// They span `2 cbrt(n)` bins.
    Rice,
    /// They span `log2(n) + 1` bins.
    Sturges,
    /// They span more than that, the more skewed they are.
    Doane,
    /// The one with the least error by cross-validation.
    Stone,
}

impl FromStr for BinRule {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let rules = [
            ("auto", Self::Auto),
            ("fd", Self::FreedmanDiaconis),
            ("scott", Self::Scott),
            ("sqrt", Self::Sqrt),
            ("rice", Self::Rice),
            ("sturges", Self::Sturges),
            ("doane", Self::Doane),
            ("stone", Self::Stone),
        ];
        super::choice("rule for bins", &rules, name)
    }
}

/// # Choosing bins
impl Tensor {
    /// How many even bins a [`histogram`](Self::histogram) of the values, or of those within `range`, should have. A bin of ints
    /// is at least 1 wide.
    ///
    /// This waits for that count.
    ///
    /// ```
    /// # use wgtensor::prelude::*;
    /// # let gpu = Device::new()?;
    /// let x = Tensor::arange(&gpu, 0..9, DType::F32)?;
    /// let (counts, _) = x.histogram(x.histogram_bin_count(BinRule::Sqrt, None)?, None)?;
    /// assert_eq!(counts.to_vec::<i64>()?, [3, 3, 3]);
    /// # Ok::<(), wgtensor::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// For complex values, or if the range, which by default is theirs, falls or is not finite.
    #[cfg(not(target_family = "wasm"))]
    pub fn histogram_bin_count(&self, rule: BinRule, range: Option<RangeInclusive<f64>>) -> Result<usize> {
        after_count("histogram_bin_count", self.start_bin_count(rule, range))
    }

    #[doc = twin!("histogram_bin_count")]
    pub fn histogram_bin_count_async(
        &self,
        rule: BinRule,
        range: Option<RangeInclusive<f64>>,
    ) -> impl Future<Output = Result<usize>> + use<> {
        after_count_async("histogram_bin_count_async", self.start_bin_count(rule, range))
    }

    fn start_bin_count(
        &self,
        rule: BinRule,
        range: Option<RangeInclusive<f64>>,
    ) -> Result<(Self, impl FnOnce(i64) -> Result<usize> + use<>)> {
        self.admitted(Kinds::NOT_COMPLEX)?;
        let range = range.map(RangeInclusive::into_inner);
        range.map(|(low, high)| check_range(low, high)).transpose()?;
        let count = if self.is_empty() {
            Self::filled(&self.device, &[], 1.into(), DType::I64)?
        } else {
            let sample = Sample::new(self, range)?;
            let width = sample.width(rule)?;
            let is_int = self.dtype().kind() < Kind::Float;
            let bins = sample.high.sub(&sample.low)?.div(if is_int { width.maximum(1)? } else { width.clone() })?;
            let count = width.gt(0)?.select(bins.ceil(), 1)?.converted(DType::I64)?.maximum(1)?;
            if range.is_some() { count } else { sample.values.is_finite()?.all(..)?.select(count, 0)? }
        };
        Ok((count, |count: i64| {
            ensure!(count > 0, Value, "the range of the values is not finite");
            Ok(usize::try_from(count).unwrap_or(usize::MAX))
        }))
    }
}

/// The values that a rule looks at. A width often divides their span exactly, so each is rounded where NumPy rounds it.
struct Sample {
    /// A vector in the dtype of the edges, with NaN for what is outside the range.
    values: Tensor,
    /// The number of the others, as `f64`.
    count: Tensor,
    is_whole: bool,
    /// From the least of them to the greatest.
    span: Tensor,
    low: Tensor,
    high: Tensor,
}

impl Sample {
    fn new(x: &Tensor, range: Option<(f64, f64)>) -> Result<Self> {
        let mut values = x.stop_gradient()?.converted(x.edge_dtype())?.reshape(x.len())?;
        let number = |value: f64| Tensor::filled(x.device(), &[], value.into(), DType::F64);
        let (low, high, count) = match range {
            None => (values.min(..)?, values.max(..)?, number(x.len() as f64)?),
            Some((low, high)) => {
                let is_within = values.ge(low)?.bitwise_and(values.le(high))?;
                values = is_within.select(values, f64::NAN)?;
                (number(low)?, number(high)?, is_within.count_nonzero(..)?.converted(DType::F64)?)
            }
        };
        let span = values.nanmax(..)?.sub(values.nanmin(..))?;
        Ok(Self { values, count, is_whole: range.is_none(), span, low, high })
    }

    /// `count` to a power. Of a cube, only the host's rounding gives the root that NumPy gets.
    fn count_to(&self, power: f64) -> Result<Tensor> {
        if self.is_whole { self.count.full_like((self.values.len() as f64).powf(power)) } else { self.count.pow(power) }
    }

    fn width(&self, rule: BinRule) -> Result<Tensor> {
        let Self { values, count, span, .. } = self;
        match rule {
            BinRule::Auto => {
                let least = self.width(BinRule::Sqrt)?.mul(0.5)?;
                self.width(BinRule::FreedmanDiaconis)?.maximum(least)?.minimum(self.width(BinRule::Sturges))
            }
            BinRule::FreedmanDiaconis => {
                let quartiles = values.nanquantile(Tensor::linspace(values.device(), 0.25, 0.75, 2, DType::F64), ..)?;
                quartiles.diff(1, 0)?.squeeze(0)?.mul(self.count_to(-1.0 / 3.0))?.mul(2)
            }
            BinRule::Scott => values.nanstd(.., 0)?.mul(self.count_to(-1.0 / 3.0))?.mul((24.0 * PI.sqrt()).cbrt()),
            BinRule::Sqrt => span.div(count.sqrt()),
            BinRule::Rice => span.div(self.count_to(1.0 / 3.0)?.mul(2)?.converted(span.dtype())),
            BinRule::Sturges => span.div(count.log2()?.add(1)),
            BinRule::Doane => {
                let scores = values.sub(values.nanmean(..))?.div(values.nanstd(.., 0))?;
                let skew = scores.square()?.mul(scores)?.nanmean(..)?.abs()?;
                let usual = count.sub(2)?.mul(6)?.div(count.add(1)?.mul(count.add(3)))?.sqrt()?;
                let bins = count.log2()?.add(1)?.add(skew.div(usual)?.add(1)?.log2())?;
                count.gt(2)?.select(span.div(bins), 0)
            }
            BinRule::Stone => span.div(self.best_trial()?.converted(span.dtype())),
        }
    }

    /// The number of bins whose histogram has the least estimated error. One search finds the counts of all trials: a row each.
    fn best_trial(&self) -> Result<Tensor> {
        let Self { values, count, low, high, .. } = self;
        let most = FEWEST_TRIALS.max(values.len().isqrt());
        let steps = Tensor::indices(values.device(), most + 1)?;
        let trials = steps.part(0, 1, most);
        let bins = trials.unsqueeze(1)?;
        let edges = steps.mul(high.sub(low)?.div(&bins))?.add(low)?.converted(values.dtype())?;
        let before = values.sort(0, false)?.ranks_of("histogram_bin_count", &edges, Side::Left, DType::U32)?;
        let shares = steps.lt(bins)?.select(before, count)?.diff(1, 1)?.div(count)?;
        let errors = shares.square()?.sum(1)?.mul(count.add(1))?.neg()?.add(2)?.mul(&trials)?;
        let is_tried = trials.le(count.sqrt()?.maximum(FEWEST_TRIALS))?;
        is_tried.select(errors, f64::INFINITY)?.argmin(0)?.add(1)
    }
}
