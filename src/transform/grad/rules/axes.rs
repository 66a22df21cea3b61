//! The rules of reductions, softmax, the norms and scans.

use super::{Backward, Shares, factors, missing};
use crate::error::Result;
use crate::plan::{Cumulative, Reduce, Reducer};
use crate::prelude::*;

/// No two probabilities of a row are above this, however they round.
const DOMINANT: f64 = 0.75;

pub fn reduction(reduction: &Reduce, call: &Backward) -> Result<Shares> {
    let ([x, y, g], axes) = (call.widened()?, || keepdims(&reduction.axes[..]));
    let len = reduction.len as f64;
    let freedom = (len - f64::from(reduction.setting[0])).max(0.0);
    call.each(|_| match reduction.reducer {
        Reducer::SUM => Ok(g.clone()),
        // A quotient would be heavy enough to be stored before it is broadcast.
        Reducer::MEAN => g.mul(len.recip()),
        Reducer::PROD => factors::prod(&x, &g, &reduction.axes),
        Reducer::MAX | Reducer::MIN => {
            let is_extreme = x.nan_eq(&y)?;
            is_extreme.select(g.div(is_extreme.count_nonzero(axes())), 0)
        }
        Reducer::VAR => deviations(&x, &reduction.axes).mul(&g).mul(2.0 / freedom),
        Reducer::STD => {
            // Equal values have no standard scores, and these selections keep their NaN from any gradient.
            let is_flat = y.eq(0)?;
            let x = if x.is_traced() { is_flat.select(0, &x)? } else { x.clone() };
            let scores = x.normalised_over(Reducer::LAYER_NORM, &reduction.axes, 0.0);
            is_flat.select(0, scores).mul(g.mul((len * freedom).sqrt().recip()))
        }
        // The result has rounded away the digits that `x - y` would need.
        Reducer::LOGSUMEXP => {
            let is_void = y.eq(f64::NEG_INFINITY)?;
            let largest = if x.dtype() == DType::F64 { f64::MAX } else { f32::MAX.into() };
            let logits = is_void.select(0, x.eq(f64::INFINITY).select(largest, &x))?;
            logits.normalised_over(Reducer::SOFTMAX, &reduction.axes, 0.0).mul(is_void.select(0, &g))
        }
        Reducer::SOFTMAX => {
            // Where one element has nearly all the weight, the first mean rounds to its `g`. The second is what that lost.
            let centred = |g: &Tensor| g.sub(g.mul(&y).sum(axes()));
            centred(&centred(&g)?).mul(&y)
        }
        Reducer::LOG_SOFTMAX => {
            let y = unrounded(reduction, call, &x, &y)?;
            let is_dominant = y.gt(DOMINANT.ln())?;
            let sums = Tensor::complex(&g, is_dominant.select(0, &g)).sum(axes())?;
            let own = is_dominant.select(y.expm1().neg().mul(&g), &g);
            own.sub(y.exp().mul(is_dominant.select(sums.imag(), sums.real())))
        }
        Reducer::LAYER_NORM | Reducer::RMS_NORM => norm(reduction, &x, &unrounded(reduction, call, &x, &y)?, &g),
        other => Err(missing(other.name)),
    })
}

/// Of the maxima over the last axes of windows, which have lost those. The first of equals gets it all.
pub fn pooled_maxima(call: &Backward) -> Result<Shares> {
    let [windows, y, g] = call.widened()?;
    let (within, ones) = (Vec::from_iter(y.rank()..windows.rank()), vec![1; windows.rank() - y.rank()]);
    let window = &windows.shape()[y.rank()..];
    let places = Tensor::indices(y.device(), window.iter().product())?.reshape(window)?;
    let [y, g] = [&y, &g].map(|x| x.reshape([x.shape(), &ones].concat()));
    let first = windows.nan_eq(y).select(&places, u32::MAX).min(keepdims(within))?;
    call.each(|_| places.eq(&first).select(&g, 0))
}

/// `x` less its mean. The second mean is what rounding took from the first.
fn deviations(x: &Tensor, axes: &[usize]) -> Result<Tensor> {
    let centred = |x: &Tensor| x.sub(x.mean(keepdims(axes)));
    centred(&centred(x)?)
}

/// The result `y` of an op that applies to each element, computed again if it was rounded to a narrow float.
fn unrounded(reduction: &Reduce, call: &Backward, x: &Tensor, y: &Tensor) -> Result<Tensor> {
    if call.outputs[0].dtype() == y.dtype() {
        return Ok(y.clone());
    }
    x.reduce(reduction.reducer, &keepdims(&reduction.axes[..]), x.dtype(), x.dtype(), reduction.setting)
}

fn norm(reduction: &Reduce, x: &Tensor, y: &Tensor, g: &Tensor) -> Result<Tensor> {
    let (axes, is_centred) = (|| keepdims(&reduction.axes[..]), reduction.reducer == Reducer::LAYER_NORM);
    // What follows in one kernel, which has no gradient itself.
    if x.dtype() == DType::F32 && !x.is_traced() && !g.is_traced() {
        let reducer = if is_centred { Reducer::LAYER_NORM_GRADIENT } else { Reducer::RMS_NORM_GRADIENT };
        return Tensor::complex(x, g)?.reduce(reducer, &axes(), DType::C64, DType::C64, reduction.setting).real();
    }
    let centred = if is_centred { deviations(g, &reduction.axes)? } else { g.clone() };
    let eps = x.dtype().number_in(reduction.setting);
    centred.sub(y.mul(centred.mul(y).mean(axes()))).div(spread(reduction, x, eps))
}

/// What a norm divides by. Its steps have a kink where the values are equal, which it has not.
fn spread(reduction: &Reduce, x: &Tensor, eps: f64) -> Result<Tensor> {
    let (reducer, axes, len) = (reduction.reducer, reduction.axes.clone(), reduction.len as f64);
    let rule = move |call: &Backward| {
        call.each(|_| call.inputs[0].normalised_over(reducer, &axes, eps).mul(call.cotangent(0)).mul(len.recip()))
    };
    Tensor::by_rule(&[x], rule, |x| {
        let axes = keepdims(&reduction.axes[..]);
        match reducer {
            Reducer::LAYER_NORM => x[0].std(axes, 0),
            _ => x[0].mul(len.sqrt().recip()).vector_norm(2.0, axes),
        }
        .hypot(eps.sqrt())
    })
}

pub fn scan(scan: &Cumulative, call: &Backward) -> Result<Shares> {
    let ([x, y, g], axis) = (call.widened()?, scan.axis);
    call.each(|_| match scan.reducer {
        Reducer::SUM => g.flip(axis).cumsum(axis).flip(axis),
        Reducer::PROD => factors::cumprod(&x, &y, &g, axis),
        _ => {
            let sources = x.nan_eq(&y).select(x.indices_along(axis), 0).cummax(axis)?;
            x.zeros_like()?.put_along("grad", &sources, axis, (&g).into(), Some(Reducer::SUM))
        }
    })
}

/// The rule of `cross_entropy` for each sample, of its logits, class and whether it is ignored. It is one kernel, where the
/// rules of the loss's steps would pass over the logits five times.
pub fn surprisal(call: &Backward) -> Result<Shares> {
    let [logits, chosen, is_ignored] = [0, 1, 2].map(|at| &call.inputs[at]);
    call.each(|_| {
        let is_chosen = logits.indices_along(logits.rank() - 1).eq(chosen.unsqueeze(-1));
        let is_ignored = is_ignored.unsqueeze(-1)?;
        let logs = if logits.is_traced() { is_ignored.select(0, logits)? } else { logits.clone() }.log_softmax(-1)?;
        // A probability near 1 has lost the digits of its distance from that, and its logarithm has not.
        let slopes = is_chosen.select(logs.expm1(), logs.exp()).mul(call.cotangent(0).unsqueeze(-1));
        is_ignored.select(0, slopes)
    })
}
