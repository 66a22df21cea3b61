//! The rules of `prod`, `cumprod` and `scatter_mul`. Whatever a further gradient passes through divides by no factor, so it
//! holds at zeros.

use super::range::{log_size, smallest_normal, times_power};
use super::{conjugated, over};
use crate::error::Result;
use crate::plan::Reducer;
use crate::prelude::*;

/// `x` moved `steps` along an axis, with `fill` moving in.
fn delayed(x: &Tensor, axis: usize, steps: usize, fill: i32) -> Result<Tensor> {
    x.preceded_by(steps, fill, axis).narrow(axis, 0, x.shape()[axis])
}

fn powers_of_two_below(end: usize) -> impl Iterator<Item = usize> {
    (0..).map(|power| 1 << power).take_while(move |&steps| steps < end)
}

/// `x` as mantissas and exponents, such that each run of mantissas along `axis` has a product near 1, zeros aside.
fn balanced(x: &Tensor, axis: usize) -> Result<[Tensor; 2]> {
    let logs = log_size(x)?;
    let levels = logs.is_finite().select(&logs, 0).cumsum(axis).round()?;
    let exponents = levels.sub(delayed(&levels, axis, 1, 0))?;
    Ok([times_power(x, &exponents.neg()?)?, exponents])
}

/// For each factor, `g` times the product of the others along `axes`.
pub fn prod(x: &Tensor, g: &Tensor, axes: &[usize]) -> Result<Tensor> {
    let first = Vec::from_iter(0..axes.len());
    let (moved, len) = (x.moveaxis(axes, &first[..])?, axes.iter().map(|&axis| x.shape()[axis]).product::<usize>());
    let [factors, exponents] = balanced(&conjugated(&moved).reshape([len, x.len() / len])?, 0)?;
    let before = |x: &Tensor| delayed(&x.cumprod(0)?, 0, 1, 1);
    let others = before(&factors).mul(before(&factors.flip(0)?).flip(0));
    let [others, exponents] = [others, exponents.sum(keepdims(0)).sub(exponents)]
        .map(|each| each.reshape(moved.shape()).moveaxis(&first[..], axes));
    times_power(&others.mul(g)?, &exponents?)
}

/// The same for the `factors` along the second of three axes that share one of `keys`. These are below `count`, and none
/// is there more than `most` times.
pub fn grouped(factors: &Tensor, g: &Tensor, keys: &Tensor, count: usize, most: usize) -> Result<Tensor> {
    let ([outer, _, inner], order) = (factors.dims()?, keys.argsort(0, false).cast(DType::U32)?);
    let keys = keys.take_in_range(&order, 0)?;
    let [factors, exponents] = balanced(&conjugated(factors)?.take_in_range(&order, 1)?, 1)?;
    let before = |factors: &Tensor, keys: &Tensor| {
        let earlier = |x: &Tensor, steps: usize| {
            keys.eq(delayed(keys, 0, steps, 0)).unsqueeze(1).select(delayed(x, 1, steps, 1), 1)
        };
        powers_of_two_below(most - 1).try_fold(earlier(factors, 1)?, |run, steps| run.mul(earlier(&run, steps)))
    };
    let others = before(&factors, &keys).mul(before(&factors.flip(1)?, &keys.flip(0)?).flip(1))?;
    let totals = Tensor::zeros(g.device(), [outer, count, inner], DType::F32)?;
    let totals = totals.scattered("grad", 1..2, &keys, (&exponents).into(), Some(Reducer::SUM))?;
    let shares = others.mul(g.take_in_range(&order, 1))?;
    let shares = times_power(&shares, &totals.take_in_range(&keys, 1).sub(exponents)?)?;
    shares.take_in_range(&order.argsort(0, false).cast(DType::U32)?, 1)
}

pub fn cumprod(x: &Tensor, y: &Tensor, g: &Tensor, axis: usize) -> Result<Tensor> {
    let (x, y) = (conjugated(x)?, conjugated(y)?);
    if x.is_traced() || g.is_traced() {
        // Each sum is `g` plus the next sum times the next `x`, which doubling solves.
        let (mut sums, mut factors) = (g.flip(axis)?, delayed(&x.flip(axis)?, axis, 1, 0)?);
        for steps in powers_of_two_below(x.shape()[axis]) {
            sums = factors.mul_add(delayed(&sums, axis, steps, 0), sums)?;
            factors = factors.mul(delayed(&factors, axis, steps, 0))?;
        }
        return sums.flip(axis).mul(delayed(&y, axis, 1, 1));
    }
    // A product that has overflowed adds nothing unless it is used.
    let from_the_end = |products: Result<Tensor>| g.eq(0).select(0, products.mul(g)).flip(axis).cumsum(axis).flip(axis);
    // Only the first 0 has products that are without a 0 once it is left out.
    let is_zero = x.eq(0)?;
    let is_first = is_zero.bitwise_and(is_zero.cumsum(axis).eq(1))?;
    let at_first = from_the_end(is_first.select(1, &x).cumprod(axis));
    // A sum may be out of range by as much as the factor that divides it. A scan rounds only its results to the range, so
    // one more factor before the others brings it back.
    let scaled = |scale: f64| {
        let start = x.narrow(axis, 0, 1).full_like(scale)?;
        from_the_end(Tensor::concat(&[&start, &x], axis).cumprod(axis).narrow(axis, 1, x.shape()[axis]))
    };
    let (least, sums) = (smallest_normal(x.dtype()), from_the_end(Ok(y))?);
    let raised = scaled(least.recip())?;
    let is_low = sums.abs().lt(least.sqrt()).bitwise_and(raised.is_finite())?;
    let quotients = over(&is_low.select(raised, sums.is_finite().select(&sums, scaled(least)))?, &x)?;
    let quotients = sums.is_finite().select(&quotients, quotients.mul(least.recip()))?;
    is_first.select(at_first, is_low.select(quotients.mul(least), &quotients))
}
