//! The rules of reductions, softmax, the norms and scans.

use super::{Call, Shares, conjugated, missing, over};
use crate::error::Result;
use crate::plan::{Cumulative, Reducer, Reduction};
use crate::prelude::*;

pub fn reduction(reduction: &Reduction, call: &Call) -> Result<Shares> {
    let ([x, y, g], axes) = (call.widened()?, || keepdims(&reduction.axes[..]));
    let (len, correction) = (reduction.len as f64, f64::from(reduction.setting[0]));
    let deviations = || x.sub(x.mean(axes())).div((len - correction).max(0.0));
    call.each(|_| match reduction.reducer {
        Reducer::SUM => Ok(g.clone()),
        // A quotient would be heavy enough to be stored before it is broadcast.
        Reducer::MEAN => g.mul(len.recip()),
        Reducer::PROD => g.mul(conjugated(&product_of_others(&x, &reduction.axes)?)),
        Reducer::MAX | Reducer::MIN => {
            let is_extreme = x.nan_eq(&y)?;
            is_extreme.select(g.div(is_extreme.count_nonzero(axes())), 0)
        }
        Reducer::VAR => deviations().mul(g.mul(2)),
        Reducer::STD => deviations().mul(over(&g, &y)),
        Reducer::LOGSUMEXP => x.eq(f64::NEG_INFINITY).select(f64::NEG_INFINITY, x.sub(&y)).exp().mul(&g),
        Reducer::SOFTMAX => g.sub(g.mul(&y).sum(axes())).mul(&y),
        Reducer::LOG_SOFTMAX => g.sub(y.exp().mul(g.sum(axes()))),
        Reducer::LAYER_NORM | Reducer::RMS_NORM => norm(reduction, &x, &y, &g),
        other => Err(missing(other.name)),
    })
}

/// Of the maxima over the last axes of windows, which have lost those. The first of equals gets it all.
pub fn pooled_maxima(call: &Call) -> Result<Shares> {
    let [windows, y, g] = call.widened()?;
    let (within, ones) = (Vec::from_iter(y.rank()..windows.rank()), vec![1; windows.rank() - y.rank()]);
    let window = &windows.shape()[y.rank()..];
    let places = Tensor::indices(y.device(), window.iter().product())?.reshape(window)?;
    let [y, g] = [&y, &g].map(|x| x.reshape([x.shape(), &ones].concat()));
    let first = windows.nan_eq(y).select(&places, u32::MAX).min(keepdims(within))?;
    call.each(|_| places.eq(&first).select(&g, 0))
}

/// For each factor, the product of the others along `axes`, also where some are 0.
fn product_of_others(x: &Tensor, axes: &[usize]) -> Result<Tensor> {
    if !x.is_traced() {
        let is_zero = x.eq(0)?;
        let (nonzero, other_zeros) = (is_zero.select(1, x)?, is_zero.sum(keepdims(axes)).sub(is_zero));
        return other_zeros.eq(0).select(nonzero.prod(keepdims(axes)).div(nonzero), 0);
    }
    // A further gradient needs the zeros too, so this multiplies what is before each factor by what is after it.
    let (mut factors, mut others) = (x.clone(), x.ones_like()?);
    for &axis in axes {
        let before = |x: &Tensor| delayed(&x.cumprod(axis)?, axis, 1, 1);
        others = others.mul(before(&factors)).mul(before(&factors.flip(axis)?).flip(axis))?;
        factors = factors.prod(keepdims(axis))?;
    }
    Ok(others)
}

/// `x` moved `steps` along an axis, with `fill` moving in.
fn delayed(x: &Tensor, axis: usize, steps: usize, fill: i32) -> Result<Tensor> {
    x.preceded_by(steps, fill, axis).narrow(axis, 0, x.shape()[axis])
}

fn norm(reduction: &Reduction, x: &Tensor, y: &Tensor, g: &Tensor) -> Result<Tensor> {
    let (axes, is_centred) = (|| keepdims(&reduction.axes[..]), reduction.reducer == Reducer::LAYER_NORM);
    // What follows in one kernel, which has no gradient itself.
    if x.dtype() == DType::F32 && !x.is_traced() && !g.is_traced() {
        let reducer = if is_centred { Reducer::LAYER_NORM_GRADIENT } else { Reducer::RMS_NORM_GRADIENT };
        return Tensor::complex(x, g)?.reduce(reducer, &axes(), DType::C64, DType::C64, reduction.setting).real();
    }
    let squares = if is_centred { x.var(axes(), 0) } else { x.square().mean(axes()) };
    let centred = if is_centred { g.sub(g.mean(axes()))? } else { g.clone() };
    centred.sub(y.mul(g.mul(y).mean(axes()))).mul(squares.add(x.dtype().number_in(reduction.setting)).rsqrt())
}

pub fn scan(scan: &Cumulative, call: &Call) -> Result<Shares> {
    let ([x, y, g], axis) = (call.widened()?, scan.axis);
    let from_the_end = |terms: Result<Tensor>| terms.flip(axis).cumsum(axis).flip(axis);
    call.each(|_| match scan.reducer {
        Reducer::SUM => from_the_end(Ok(g.clone())),
        // A further gradient needs the zeros too. Each sum is `g` plus the next sum times the next `x`, which doubling solves.
        Reducer::PROD if x.is_traced() => {
            let (mut sums, mut factors) = (g.flip(axis)?, delayed(&conjugated(&x).flip(axis)?, axis, 1, 0)?);
            for steps in (0..).map(|power| 1 << power).take_while(|&steps| steps < x.shape()[axis]) {
                sums = factors.mul_add(delayed(&sums, axis, steps, 0), sums)?;
                factors = factors.mul(delayed(&factors, axis, steps, 0))?;
            }
            sums.flip(axis).mul(delayed(&conjugated(&y)?, axis, 1, 1))
        }
        Reducer::PROD => {
            // Only the first 0 has products that are without a 0 once it is left out.
            let is_zero = x.eq(0)?;
            let is_first = is_zero.bitwise_and(is_zero.cumsum(axis).eq(1))?;
            let at_first = from_the_end(conjugated(&is_first.select(1, &x).cumprod(axis)?).mul(&g));
            is_first.select(at_first, over(&from_the_end(conjugated(&y).mul(&g))?, &conjugated(&x)?))
        }
        _ => {
            let sources = x.nan_eq(&y).select(x.indices_along(axis), 0).cummax(axis)?;
            x.zeros_like()?.put_along("grad", &sources, axis, (&g).into(), Some(Reducer::SUM))
        }
    })
}

/// The rule of `cross_entropy` for each sample, of its logits, class and whether it is ignored. It is one kernel, where the
/// rules of the loss's steps would pass over the logits five times.
pub fn surprisal(call: &Call) -> Result<Shares> {
    let [logits, chosen, is_ignored] = [0, 1, 2].map(|at| &call.inputs[at]);
    call.each(|_| {
        let is_chosen = logits.indices_along(logits.rank() - 1).eq(chosen.unsqueeze(-1));
        let slopes = logits.softmax(-1).sub(is_chosen).mul(call.cotangent(0).unsqueeze(-1));
        is_ignored.unsqueeze(-1).select(0, slopes)
    })
}
