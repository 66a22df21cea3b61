//! A function whose values are computed again for its gradient, from its trace.

use super::grad::{Backward, Pullback, Shares, any_rule};
use super::replay::{Batched, Program};
use super::trace::{Purpose, Tracing};
use crate::error::{Result, named};
use crate::tensor::argument::{AsTensor, listed};
use crate::tensor::{Params, Tensor};

/// What `f` gives for `inputs`: a tensor or other [`Params`]. A gradient keeps only the inputs and what `f` captures, and
/// computes the rest again.
///
/// `f` itself runs once, and may do all that it may for [`grad`](crate::grad). The second time, its ops are repeated as they
/// were, with the same branches and random draws.
///
/// ```
/// # use wgtensor::prelude::*;
/// # let gpu = Device::new()?;
/// let stretch = |u: &[Tensor]| (0..10).try_fold(u[0].clone(), |u, _| u.sin());
/// let run = |u: &[Tensor]| (0..10).try_fold(u[0].clone(), |u, _| wgtensor::checkpoint(stretch, &[u])).sum(..);
/// let start = Tensor::zeros(&gpu, 2, DType::F32)?;
/// assert_eq!(wgtensor::grad(run, &[start])?[0].to_vec::<f32>()?, [1.0, 1.0]);
/// # Ok::<(), wgtensor::Error>(())
/// ```
///
/// # Errors
///
/// Those of `f`. A gradient fails if it depends on a tensor that `f` made and did not return.
#[doc(alias = "remat")]
pub fn checkpoint<Y: Params>(f: impl FnOnce(&[Tensor]) -> Result<Y>, inputs: &[impl AsTensor]) -> Result<Y> {
    let inputs = listed(inputs)?;
    // A lazy input would keep what it is made of.
    let kept = inputs.iter().filter(|input| input.is_traced()).map(|&input| input.clone());
    drop(Tensor::eval_all(Vec::from_iter(kept)).map_err(|error| error.renamed("checkpoint"))?);
    recomputed(f, &inputs)
}

fn recomputed<Y: Params>(f: impl FnOnce(&[Tensor]) -> Result<Y>, inputs: &[&Tensor]) -> Result<Y> {
    let tracing = Tracing::begin("checkpoint", Purpose::Recomputing);
    let inputs = named("checkpoint", || inputs.iter().map(|input| tracing.follow(input)).collect::<Result<Vec<_>>>())?;
    let mut results = f(&inputs)?;
    named("checkpoint", || join(tracing, results.tensors_mut()))?;
    Ok(results)
}

/// Has `outputs` follow from what the trace captured, by a rule that replays it.
fn join(tracing: Tracing, mut outputs: Vec<&mut Tensor>) -> Result<()> {
    outputs.retain(|output| tracing.has(output) && output.is_traced());
    let (program, captured) = tracing.finish(&outputs)?;
    let computed = outputs.iter().map(|output| (*output).clone()).collect();
    let joined = Tensor::joined_by(&captured, any_rule(move |call| shares(&program, call)), computed);
    outputs.into_iter().zip(joined).for_each(|(output, joined)| *output = joined);
    Ok(())
}

fn shares(program: &Program, call: &Backward) -> Result<Shares> {
    let gradients = |given: &[Tensor]| {
        let (captured, cotangents) = given.split_at(call.inputs.len());
        let again = |wanted: &[Tensor]| {
            let mut wanted = wanted.iter();
            let each =
                captured.iter().zip(&call.wanted).filter_map(|(own, &is)| if is { wanted.next() } else { Some(own) });
            let outputs = program.replay(&[], &Vec::from_iter(each.cloned()))?.into_iter().zip(&call.cotangents);
            Ok(outputs.filter(|(_, by)| by.is_some()).map(|(Batched { tensor, .. }, _)| tensor).collect())
        };
        let wanted = captured.iter().zip(&call.wanted).filter(|(_, is)| **is).map(|(own, _)| own.clone());
        Pullback::of(again, &Vec::from_iter(wanted))?.run(cotangents)
    };
    let given = Vec::from_iter(call.inputs.iter().chain(call.cotangents.iter().flatten()));
    // A gradient around this one keeps as little.
    let gradients = match given.iter().any(|tensor| tensor.is_traced()) {
        true => recomputed(gradients, &given)?,
        false => gradients(&Vec::from_iter(given.into_iter().cloned()))?,
    };
    let mut gradients = gradients.into_iter();
    Ok(call.wanted.iter().map(|wanted| wanted.then(|| gradients.next()).flatten()).collect())
}
