//! Forward mode transposes each rule, which gives a derivative only for a rule that is linear in its gradients.

use super::grad::{Backward, Pullback, Shares, conjugated, widened};
use super::jvp::arbitrary_like;
use super::trace::{Purpose, Tracing, is_transposing};
use crate::error::{Error, Result, error};
use crate::prelude::*;

/// Two sums that only rounding parts are closer than this, in any dtype.
const TOLERANCE: f64 = 0.05;

/// What a user's `rule` for the op `name` gives for `cotangents`, and where it is `wanted`. In forward mode it has to be linear.
pub(crate) fn linear_shares(
    name: &'static str,
    rule: &dyn Fn(&[Tensor]) -> Result<Shares>,
    cotangents: &[Tensor],
    wanted: &[bool],
) -> Result<Shares> {
    if !is_transposing() {
        return rule(cotangents);
    }
    let is_off = differs_from_its_transpose(name, &|cotangents| Ok(only(wanted, rule(cotangents)?)), cotangents)?;
    // Whatever the rule does with a cotangent, the transpose adds zeros to it that carry the outcome.
    let carry = move |call: &Backward| {
        let zero = call.inputs[1].zeros_like()?.unless(&call.inputs[1], name, move |_| refusal(name))?;
        call.each(|at| if at == 0 { call.cotangent(0) } else { zero.cast(DType::F32) })
    };
    let checked = |share: Tensor| {
        let inputs = Vec::from_iter([&share, &is_off].into_iter().chain(cotangents));
        Tensor::by_rule(&inputs, carry, |inputs| Ok(inputs[0].clone()))
    };
    rule(cotangents)?.into_iter().map(|share| share.map(checked).transpose()).collect()
}

fn only(wanted: &[bool], shares: Shares) -> Vec<Tensor> {
    shares.into_iter().zip(wanted).filter_map(|(share, &wanted)| share.filter(|_| wanted)).collect()
}

fn refusal(name: &str) -> Error {
    error!(Value, "the rule of a {name} is not linear in its gradients, so it has no forward mode; use `jacrev`")
}

/// A rule whose derivative depends on the gradients is refused at once. Others, such as one that rounds them, show in a bool.
fn differs_from_its_transpose(
    name: &'static str,
    rule: &dyn Fn(&[Tensor]) -> Result<Vec<Tensor>>,
    like: &[Tensor],
) -> Result<Tensor> {
    let given = like.iter().map(arbitrary_like).collect::<Result<Vec<_>>>()?;
    let shares = rule(&given)?;
    let signs = shares.iter().map(|share| share.stop_gradient().sign()).collect::<Result<Vec<_>>>()?;

    let mut tracing = Tracing::begin("jvp", Purpose::Transposing);
    let placeholders = Vec::from_iter(given.iter().map(|own| tracing.placeholder(own, own.shape())));
    let slopes =
        Pullback::of(rule, &placeholders).and_then(|pullback| pullback.run(&signs)).map_err(|_| refusal(name))?;
    if slopes.iter().any(|slope| tracing.has(slope)) {
        return Err(refusal(name));
    }
    let dot = |a: &[Tensor], b: &[Tensor]| {
        let zero = Tensor::zeros(like[0].device(), (), DType::F32)?;
        a.iter().zip(b).try_fold(zero, |sum, (a, b)| sum.add(conjugated(&widened(a)?).mul(b).real().sum(..)))
    };
    let (forward, transposed) = (dot(&signs, &shares)?, dot(&slopes, &given)?);
    forward.sub(&transposed).abs().gt(forward.abs().add(transposed.abs()).mul(TOLERANCE))
}
