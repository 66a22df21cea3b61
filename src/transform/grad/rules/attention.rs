//! The rule of attention, which computes the scores again and does not keep them.

use super::{Backward, Shares};
use crate::error::Result;
use crate::plan::{Attend, AttendBackwards};
use crate::prelude::*;
use crate::transform::grad::backward::widened;

/// The queries whose scores are there at one time, where no kernel does without.
const BLOCK_ROWS: usize = 128;

pub fn attention(attend: &Attend, call: &Backward) -> Result<Shares> {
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

/// The results of [`AttendBackwards`] on `operands` that its kernels do not take.
pub fn backwards_in_blocks(attend: &Attend, mut inputs: Vec<Tensor>) -> Result<Vec<Tensor>> {
    let (cotangents, outputs) = (vec![Some(inputs.remove(4))], vec![inputs.remove(3)]);
    let (wanted, heads) = ((0..inputs.len()).map(|at| at < 3).collect(), outputs[0].rank() - 2);
    let call = Backward { inputs, outputs, cotangents, wanted, reads: vec![None] };
    let shares = Vec::from_iter(in_blocks(attend, &call)?.into_iter().flatten());
    let padded = shares[1..].iter().map(|share| {
        let [keys, len] = [2, 1].map(|back| share.shape()[share.rank() - back]);
        let widths = [vec![(0, 0); heads + 1], vec![(0, len.next_multiple_of(4) - len)]].concat();
        share.reshape([&call.outputs[0].shape()[..heads], &[keys, len]].concat()).pad(widths, 0)
    });
    Ok(vec![shares[0].clone(), Tensor::concat(&Vec::from_iter(padded), -1)?])
}

fn in_blocks(attend: &Attend, call: &Backward) -> Result<Shares> {
    let [queries, y, g] = call.widened()?;
    let (heads, scale) = (&queries.shape()[..queries.rank() - 2], attend.computed_in.number_in(attend.scale));
    let for_each_head = |x: &Tensor| widened(x).reshape([heads, &x.shape()[x.rank() - 2..]].concat());
    let (keys, values) = (for_each_head(&call.inputs[1])?, for_each_head(&call.inputs[2])?);
    let (rows, mut sums) = (queries.shape()[heads.len()], [keys.zeros_like()?, values.zeros_like()?]);
    let (mut by_queries, mut by_mask) = (Vec::new(), Vec::new());
    let mask_strides = call.inputs.get(3).map_or(&[][..], |mask| mask.layout().strides());
    let repeats = Vec::from_iter((0..mask_strides.len()).filter(|&axis| mask_strides[axis] == 0));
    for first in (0..rows).step_by(BLOCK_ROWS) {
        let count = BLOCK_ROWS.min(rows - first);
        let block = |x: &Tensor| x.narrow(-2, first, count);
        let (queries, g) = (block(&queries)?, block(&g)?);
        let mask = call.inputs.get(3).map(|mask| block(mask)?.converted(attend.computed_in)).transpose()?;
        let mut seen = mask.as_ref().map(|mask| mask.ne(f64::NEG_INFINITY)).transpose()?;
        if attend.is_causal {
            let all = Tensor::ones(y.device(), [count, keys.shape()[heads.len()]], DType::Bool)?;
            seen = Some(seen.unwrap_or(all).tril(first)?);
        }
        let seen = Pairs(seen);

        // Scaled in this order, a product overflows only where its score does.
        let mut scores = match scale.abs() < 1.0 {
            true => seen.products(&queries.mul(scale)?, &keys)?,
            false => seen.products(&queries, &keys).mul(scale)?,
        };
        if let Some(mask) = &mask {
            scores = scores.add(mask)?;
        }
        scores = seen.only(scores, f64::NEG_INFINITY)?;
        let sees_nothing = scores.max(keepdims(-1)).eq(f64::NEG_INFINITY)?;
        let weights = seen.only(sees_nothing.select(0, sees_nothing.select(0, scores).softmax(-1))?, 0.0)?;
        // As in the rule of softmax, the second mean is what the first lost to rounding.
        let centred = |x: Tensor| seen.only(x.sub(x.mul(&weights).sum(keepdims(-1)))?, 0.0);
        let slopes = seen.only(centred(centred(seen.products(&g, &values)?)?)?.mul(&weights)?, 0.0)?;
        let (by_products, by_keys) = (seen.only(slopes.mul(scale)?, 0.0)?, seen.transposed()?);
        sums = [
            by_keys.weighted(&by_products.transpose(-2, -1)?, &queries).add(&sums[0])?,
            by_keys.weighted(&weights.transpose(-2, -1)?, &g).add(&sums[1])?,
        ];
        by_queries.push(seen.weighted(&by_products, &keys)?);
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

/// Which pairs of a row of one matrix and a row of another take part, unless all do.
///
/// In a plain `matmul` the others would let a NaN through, since 0 does not cancel it. The gradients of the two products here
/// are the same two again, so they keep it out at any order.
struct Pairs(Option<Tensor>);

impl Pairs {
    fn transposed(&self) -> Result<Self> {
        self.0.as_ref().map(|seen| seen.transpose(-2, -1)).transpose().map(Self)
    }

    /// `x` at these pairs, and `fill` at the others.
    fn only(&self, x: Tensor, fill: f64) -> Result<Tensor> {
        match &self.0 {
            Some(seen) => seen.select(x, fill),
            None => Ok(x),
        }
    }

    /// `a @ b.T` at these pairs, and 0 at the others.
    fn products(&self, a: &Tensor, b: &Tensor) -> Result<Tensor> {
        let Some(seen) = &self.0 else { return a.matmul(&b.transpose(-2, -1)?) };
        let rule = |call: &Backward| {
            let pairs = Self(Some(call.inputs[2].clone()));
            let g = pairs.only(call.cotangent(0)?, 0.0)?;
            call.each(|at| match at {
                0 => pairs.weighted(&g, &call.inputs[1]),
                _ => pairs.transposed()?.weighted(&g.transpose(-2, -1)?, &call.inputs[0]),
            })
        };
        Tensor::by_rule(&[a, b, seen], rule, |x| x[2].select(x[0].matmul(&x[1].transpose(-2, -1)?), 0))
    }

    /// `weights @ rows` over these pairs, for weights that are 0 at the others. A term whose row is not finite gives NaN.
    fn weighted(&self, weights: &Tensor, rows: &Tensor) -> Result<Tensor> {
        let Some(seen) = &self.0 else { return weights.matmul(rows) };
        let rule = |call: &Backward| {
            let (pairs, g) = (Self(Some(call.inputs[2].clone())), call.cotangent(0)?);
            call.each(|at| match at {
                0 => pairs.products(&g, &call.inputs[1]),
                _ => pairs.transposed()?.weighted(&call.inputs[0].transpose(-2, -1)?, &g),
            })
        };
        Tensor::by_rule(&[weights, rows, seen], rule, |x| {
            let is_finite = x[1].is_finite()?;
            let spoilt_terms = x[2].cast(DType::F32).matmul(&is_finite.logical_not().cast(DType::F32)?)?;
            spoilt_terms.eq(0).select(x[0].matmul(&is_finite.select(x[1], 0)?), f64::NAN)
        })
    }
}
