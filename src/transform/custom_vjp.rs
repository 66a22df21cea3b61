//! A function with a gradient of the user's.

use super::grad::{Backward, Shares, any_rule};
use super::linearity::linear_shares;
use crate::dtype::Kind;
use crate::error::{Result, ensure, named};
use crate::graph::Tape;
use crate::tensor::argument::{AsTensor, listed};
use crate::tensor::{Params, Tensor};

/// What `forward` gives for `inputs`, with `backward` as its gradient.
///
/// `forward` gives its result, a tensor or other [`Params`], and the tensors that `backward` needs. That gets those, and the
/// gradient by each tensor of the result. It gives the gradient by each input, or `None` for zeros.
///
/// ```
/// # use wgtensor::prelude::*;
/// # let gpu = Device::new()?;
/// // It rounds, but lets the gradient through between -2 and 2.
/// let rounded = |x: &[Tensor]| {
///     let forward = |x: &[Tensor]| Ok((x[0].round()?, vec![x[0].abs().lt(2)?]));
///     wgtensor::custom_vjp(forward, |saved, by| Ok(vec![Some(saved[0].select(&by[0], 0)?)]), x)
/// };
/// let x = Tensor::from_slice(&gpu, &[0.4_f32, 2.5], [2])?;
/// assert_eq!(wgtensor::grad(|x| rounded(x).mul(3).sum(..), &[x])?[0].to_vec::<f32>()?, [3.0, 0.0]);
/// # Ok::<(), wgtensor::Error>(())
/// ```
///
/// # Errors
///
/// Those of `forward`, and if that captures a tensor that is being differentiated. A gradient fails with `backward`, and if
/// that does not give the inputs' shapes. In forward mode it also fails unless `backward` is linear in the gradients.
pub fn custom_vjp<Y: Params>(
    forward: impl FnOnce(&[Tensor]) -> Result<(Y, Vec<Tensor>)>,
    backward: impl Fn(&[Tensor], &[Tensor]) -> Result<Vec<Option<Tensor>>> + Send + Sync + 'static,
    inputs: &[impl AsTensor],
) -> Result<Y> {
    let inputs = Vec::from_iter(listed(inputs)?.into_iter().cloned());
    let given = for_forward(&inputs);
    let (mut results, saved) = forward(&given)?;
    named("custom_vjp", || join(inputs, &given, saved, results.tensors_mut(), Box::new(backward)))?;
    Ok(results)
}

type UserRule = Box<dyn Fn(&[Tensor], &[Tensor]) -> Result<Shares> + Send + Sync>;

/// The gradient that the rule serves does not watch `forward`. One around it does, since it differentiates the rule.
fn for_forward(inputs: &[Tensor]) -> Vec<Tensor> {
    let views = Tape::leaving_innermost(&Vec::from_iter(inputs.iter().map(|input| &input.view)));
    inputs.iter().zip(views).map(|(input, view)| input.with_view(view)).collect()
}

fn join(
    inputs: Vec<Tensor>,
    given: &[Tensor],
    saved: Vec<Tensor>,
    outputs: Vec<&mut Tensor>,
    rule: UserRule,
) -> Result<()> {
    let given = Vec::from_iter(given.iter().map(|input| &input.view));
    ensure!(
        !outputs.iter().any(|output| Tape::has_other_source(&output.view, &given)),
        Value,
        "the function captures a value that is being differentiated, for which its rule has no gradient; pass that as an input"
    );
    if !inputs.iter().any(Tensor::is_traced) {
        return Ok(());
    }
    let (count, computed) = (inputs.len(), outputs.iter().map(|output| (*output).clone()).collect());
    // The saved tensors are operands, so that a trace finds them.
    let joined =
        Tensor::joined_by(&[inputs, saved].concat(), any_rule(move |call| shares(&rule, count, call)), computed);
    for (output, joined) in outputs.into_iter().zip(joined).filter(|(output, _)| output.dtype().kind() >= Kind::Float) {
        *output = joined;
    }
    Ok(())
}

fn shares(rule: &UserRule, count: usize, call: &Backward) -> Result<Shares> {
    let (inputs, saved) = call.inputs.split_at(count);
    let cotangents = (0..call.outputs.len()).map(|output| call.cotangent(output)).collect::<Result<Vec<_>>>()?;
    let checked = |cotangents: &[Tensor]| fitting(rule(saved, cotangents)?, inputs, &call.wanted);
    linear_shares("custom_vjp", &checked, &cotangents, &call.wanted)
}

fn fitting(shares: Shares, inputs: &[Tensor], wanted: &[bool]) -> Result<Shares> {
    let count = inputs.len();
    ensure!(
        shares.len() == count,
        Value,
        "the rule of a custom_vjp gave {} gradients for {count} inputs",
        shares.len()
    );
    for (position, (share, input)) in shares.iter().zip(inputs).enumerate() {
        let Some(share) = share.as_ref().filter(|_| wanted[position]) else { continue };
        let (given, own) = (share.shape(), input.shape());
        input.device.check_same(&share.device)?;
        ensure!(
            given == own,
            Shape,
            "the rule of a custom_vjp gave shape {given:?} for input {position}, of shape {own:?}"
        );
    }
    Ok(shares)
}
