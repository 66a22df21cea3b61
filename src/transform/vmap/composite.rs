//! The batch rule of an op that has one gradient for all its steps: that gradient, mapped.

use std::sync::Arc;

use super::{Batch, over_batch};
use crate::error::Result;
use crate::graph::AnyRule;
use crate::tensor::Tensor;
use crate::transform::grad::{Backward, Shares, any_rule, fitted};
use crate::transform::replay::Batched;

/// The last operands of `batch`, with the gradient that `rule` gives for each example by the others.
pub fn composite(rule: &AnyRule, batch: &Batch) -> Vec<Tensor> {
    let (inputs, outputs) = batch.operands.split_at(batch.operands.len() - batch.results.len());
    let (rule, are_mapped) = (Arc::clone(rule), Vec::from_iter(inputs.iter().map(|input| input.is_mapped)));
    Tensor::joined_by(
        &Vec::from_iter(inputs.iter().map(|input| input.tensor.clone())),
        any_rule(move |call| shares(&rule, &are_mapped, call)),
        outputs.iter().map(|output| output.for_each(batch.size)).collect(),
    )
}

fn shares(rule: &AnyRule, are_mapped: &[bool], call: &Backward) -> Result<Shares> {
    let inputs = call.inputs.iter().cloned().zip(are_mapped).map(|(tensor, &is_mapped)| Batched { tensor, is_mapped });
    let of_outputs = call.outputs.iter().chain(call.cotangents.iter().chain(&call.reads).flatten());
    let all = Vec::from_iter(inputs.chain(of_outputs.cloned().map(Batched::mapped)));
    let (mut shares, are_mapped) = over_batch("vmap", &all, |all| {
        let mut all = all.iter().cloned();
        let [inputs, outputs] = [&call.inputs, &call.outputs].map(|like| all.by_ref().take(like.len()).collect());
        let [cotangents, reads] = [&call.cotangents, &call.reads]
            .map(|like| like.iter().map(|given| given.as_ref().and_then(|_| all.next())).collect());
        let one = Backward { inputs, outputs, cotangents, reads, wanted: call.wanted.clone() };
        let each = one.shares_by(rule)?.into_iter().zip(one.inputs.iter().zip(&one.wanted));
        each.map(|(share, (input, &wanted))| share.filter(|_| wanted).map(|share| fitted(share, input)).transpose())
            .collect::<Result<Shares>>()
    })?;
    // The pass sums the share of an input that the examples share.
    for (share, is_mapped) in shares.iter_mut().flatten().zip(are_mapped) {
        *share = Batched { tensor: share.clone(), is_mapped }.for_each(call.outputs[0].shape()[0]);
    }
    Ok(shares)
}
