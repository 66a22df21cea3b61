//! Counts that are shared out among categories.

use super::draw::Draw;
use super::parameter::{PROBABILITY, Parameter};
use super::{Operand, Rng};
use crate::DType::{F64, I64};
use crate::IntoTensor;
use crate::error::{Result, ensure};
use crate::layout::Shape;
use crate::plan::families::random::{BINOMIAL, HYPERGEOMETRIC};
use crate::prelude::*;

impl Rng {
    /// How often each category comes in `n` trials, as `i64` along a new last axis after `shape`. The last axis of `pvals`
    /// has their probabilities. As in NumPy, the last category takes what the others leave of 1.
    ///
    /// Its dispatches grow with the logarithm of the number of categories, and its time does not depend on `n`.
    #[doc = law_example!("multinomial(60, Tensor::full(&gpu, [6], 1.0 / 6.0, DType::F64), [10_000]).slice(s![.., 5])", mean "10.0")]
    ///
    /// So too if there is no category, or, on reading, those before the last sum to more than 1.
    pub fn multinomial(&mut self, n: impl Into<Operand>, pvals: impl IntoTensor, shape: impl Shape) -> Result<Tensor> {
        let (n, pvals) = (n.into(), pvals.into_tensor()?);
        n.check("multinomial")?;
        self.computing_in("multinomial", [], shape, F64, |draw, []| {
            let (shape, len) = draw.shape_of_vectors("`pvals`", &pvals)?;
            ensure!(len > 0, Value, "`pvals` of shape {:?} has no category", pvals.shape());
            // NumPy's tolerance, or what rounding to the dtype explains.
            let tolerance = match pvals.dtype() {
                DType::F32 => 1e-5,
                narrow if narrow.is_float() && narrow != F64 => 1e-2,
                _ => 1e-12,
            };
            let n = draw.count("`n`", n)?;
            let chances = draw.in_shape(&shape).real(("`pvals`", PROBABILITY, pvals.into()))?;
            let (others, last) =
                (chances.without_gradient()?.narrow(-1, 0, len - 1)?, chances.values.narrow(-1, len - 1, 1)?);
            let rest = others.sum(keepdims(-1)).neg().add(1)?;
            // A last probability that fits has more digits than the rest, and may be exactly 0.
            let last = rest.sub(&last).abs().le(tolerance).select(&last, rest.maximum(0))?;
            let weights = Parameter::<f64>::derived(chances.name, Tensor::concat(&[others, last], -1)?);
            let weights =
                weights.unless_any(draw.op, &rest.lt(-tolerance)?, "`pvals` before the last sum to more than 1")?;
            draw.share_out(&n.values, &weights.values)
        })
    }

    /// How many items of each kind are among `nsample` that are taken without replacement, as `i64` along a new last axis
    /// after `shape`. The last axis of `colors` has the number of items of each kind.
    ///
    /// Its dispatches grow with the logarithm of the number of kinds, and its time does not depend on `nsample`.
    #[doc = law_example!("multivariate_hypergeometric(Tensor::from_slice(&gpu, &[16, 8, 4], [3]), 7, [10_000]).slice(s![.., 0])", mean "4.0")]
    ///
    /// So too, on reading, if there are fewer than `nsample` items, or more than 9.2e18.
    pub fn multivariate_hypergeometric(
        &mut self,
        colors: impl IntoTensor,
        nsample: impl Into<Operand>,
        shape: impl Shape,
    ) -> Result<Tensor> {
        let (colors, taken) = (colors.into_tensor()?, nsample.into());
        taken.check("multivariate_hypergeometric")?;
        self.computing_in("multivariate_hypergeometric", [], shape, F64, |draw, []| {
            let (shape, _) = draw.shape_of_vectors("`colors`", &colors)?;
            let (taken, colors) =
                (draw.count("`nsample`", taken)?, draw.in_shape(&shape).count("`colors`", colors.into())?);
            // A sum that wraps is far from the sum of floats.
            let (total, rough_total) = (colors.values.sum(-1)?, colors.values.converted(F64).sum(-1)?);
            let is_bad = total.lt(&taken.values).bitwise_or(rough_total.gt(1e19))?;
            let taken =
                taken.unless_any(draw.op, &is_bad, "`colors` has to sum to at least `nsample`, and below 2^63")?;
            draw.share_out(&taken.values, &colors.values)
        })
    }
}

impl Draw<'_> {
    /// Shares `totals` out along the last axis of `weights`: `f64` chances, or `i64` numbers of items to take from.
    ///
    /// The categories are merged in pairs, and the count of each pair is then split by one draw.
    fn share_out(&mut self, totals: &Tensor, weights: &Tensor) -> Result<Tensor> {
        let len = weights.shape()[weights.rank() - 1];
        if len <= 1 {
            return totals.unsqueeze(-1).broadcast_to([self.shape, &[len]].concat());
        }
        let (pairs, seconds) = (len.div_ceil(2), len / 2);
        let (first, mut second) = (weights.narrow(-1, 0, pairs)?, weights.narrow(-1, pairs, seconds)?);
        if seconds < pairs {
            second = Tensor::concat(&[second, weights.narrow(-1, 0, 1).zeros_like()?], -1)?;
        }
        let merged = self.share_out(totals, &first.add(&second)?)?;
        // Operands of one layout let every level share a pipeline.
        let spread = |values: &Tensor| Result::Ok((values.broadcast_to(merged.shape()).contiguous()?, false));
        let operands = [spread(&first)?, spread(&second)?, spread(&merged)?];
        let sampler = if weights.dtype() == I64 { &HYPERGEOMETRIC } else { &BINOMIAL };
        let firsts = self.stream.sample(self.op, sampler, &operands, merged.shape(), I64)?;
        let rest = merged.sub(&firsts).narrow(-1, 0, seconds)?;
        Tensor::concat(&[firsts, rest], -1)
    }
}
