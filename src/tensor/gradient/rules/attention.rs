//! The rule of attention, which computes the scores again and does not keep them.

use super::{Call, Shares};
use crate::error::Result;
use crate::plan::{Attend, AttendBackwards};
use crate::prelude::*;
use crate::tensor::gradient::backward::widened;

/// The queries whose scores are there at one time, where no kernel does without.
const BLOCK_ROWS: usize = 128;

pub fn attention(attend: &Attend, call: &Call) -> Result<Shares> {
    let (inputs, y, g) = (&call.inputs, &call.outputs[0], call.cotangent(0)?);
    let operands = || inputs[..3].iter().chain([y, &g]).chain(inputs.get(3));
    let backwards = AttendBackwards(*attend);
    let shapes = [0, 1, 2].map(|at| inputs[at].shape());
    // The kernels have no gradient themselves, and give none for a mask.
    if operands().any(Tensor::is_traced)
        || call.wanted.get(3) == Some(&true)
        || !backwards.suits(&y.engine().capabilities, shapes)
    {
        return in_blocks(attend, call);
    }
    let results = AttendBackwards::result_shapes(shapes);
    let [queries, both] =
        inputs[0].apply(backwards, operands().skip(1), results.each_ref().map(|shape| (DType::F32, &shape[..])))?;
    let [depth, width] = [0, 2].map(|at| shapes[at][shapes[at].len() - 1]);
    call.each(|at| match at {
        0 => Ok(queries.clone()),
        1 => both.narrow(-1, 0, depth).reshape(shapes[1]),
        _ => both.narrow(-1, depth.next_multiple_of(4), width).reshape(shapes[2]),
    })
}

fn in_blocks(attend: &Attend, call: &Call) -> Result<Shares> {
    let [queries, y, g] = call.widened()?;
    let (heads, scale) = (&queries.shape()[..queries.rank() - 2], attend.computed_in.number_in(attend.scale));
    let for_each_head = |x: &Tensor| widened(x).reshape([heads, &x.shape()[x.rank() - 2..]].concat());
    let (keys, values) = (for_each_head(&call.inputs[1])?, for_each_head(&call.inputs[2])?);
    let (rows, mut sums) = (queries.shape()[heads.len()], [keys.zeros_like()?, values.zeros_like()?]);
    let (mut by_queries, mut by_mask) = (Vec::new(), Vec::new());
    let mask_strides = call.inputs.get(3).map_or(&[][..], |mask| mask.layout().strides());
    let repeats = Vec::from_iter((0..mask_strides.len()).filter(|&axis| mask_strides[axis] == 0));
    for first in (0..rows).step_by(BLOCK_ROWS) {
        let block = |x: &Tensor| x.narrow(-2, first, BLOCK_ROWS.min(rows - first));
        let (queries, g) = (block(&queries)?, block(&g)?);
        let mut scores = queries.matmul(&keys.transpose(-2, -1)?).mul(scale)?;
        if let Some(mask) = call.inputs.get(3) {
            scores = scores.add(block(mask))?;
        }
        if attend.is_causal {
            scores = scores
                .indices_along(heads.len() + 1)
                .le(scores.indices_along(heads.len()).add(first))
                .select(&scores, f64::NEG_INFINITY)?;
        }
        let sees_nothing = scores.max(keepdims(-1)).eq(f64::NEG_INFINITY)?;
        let weights = sees_nothing.select(0, sees_nothing.select(0, scores).softmax(-1))?;
        let slopes = g.matmul(&values.transpose(-2, -1)?).sub(g.mul(block(&y)).sum(keepdims(-1))).mul(&weights)?;
        sums = [
            slopes.transpose(-2, -1).matmul(&queries).mul(scale).add(&sums[0])?,
            weights.transpose(-2, -1).matmul(&g).add(&sums[1])?,
        ];
        by_queries.push(slopes.matmul(&keys).mul(scale)?);
        if call.wanted.get(3) == Some(&true) {
            by_mask.push(slopes.sum(keepdims(&repeats[..]))?);
        }
    }
    call.each(|at| match at {
        0 => Tensor::concat(&by_queries, -2),
        1 | 2 => sums[at - 1].reshape(call.inputs[at].shape()),
        // It is summed over the mask's repeats already, so each gets its part of that.
        _ => {
            let count = repeats.iter().map(|&axis| call.inputs[3].shape()[axis] as f64).product::<f64>();
            Tensor::concat(&by_mask, -2).sum(keepdims(&repeats[..])).div(count)
        }
    })
}
