//! The batch rules of products. An operand that the examples share is read once where that can be.

use std::sync::Arc;

use super::Batch;
use crate::error::Result;
use crate::nn::quantized::Quantized;
use crate::plan::{AttendBackwards, QuantizedProduct, Routine};
use crate::prelude::*;
use crate::transform::grad::attention_backwards_in_blocks;

pub fn matmul(matmul: &Arc<dyn Routine>, batch: &Batch) -> Result<Tensor> {
    let mut shape = batch.shape(0);
    let [a, b] = [0, 1].map(|at| match &batch.operands[at] {
        own if own.is_mapped => {
            let missing = vec![1; shape.len() - own.tensor.rank()];
            own.tensor.with_layout(own.tensor.layout().repeat_at(1, &missing))
        }
        own => own.tensor.clone(),
    });
    let (rows, cols) = (shape.len() - 2, shape.len() - 1);
    if a.rank() > 2 || shape[cols] >= shape[rows] {
        return Ok(batch.apply(Arc::clone(matmul), &[a, b])?.swap_remove(0));
    }
    // With the shared matrix on the right, the examples are more rows of one product.
    shape.swap(rows, cols);
    batch.apply_as(Arc::clone(matmul), &[b.mt()?, a.mt()?], &[shape])?[0].mt()
}

/// The examples are more images, more filters, or if they share neither more groups.
pub fn convolution(convolution: &Arc<dyn Routine>, batch: &Batch) -> Result<Tensor> {
    let (input, weights) = (&batch.operands[0], &batch.operands[1]);
    let merged = |x: &Tensor, axis: usize| x.moveaxis(0, axis).flatten(axis, axis + 1);
    let (operands, axis) = match (input.is_mapped, weights.is_mapped) {
        (true, true) => ([merged(&input.tensor, 1)?, merged(&weights.tensor, 0)?], 1),
        (true, false) => ([merged(&input.tensor, 0)?, weights.tensor.clone()], 0),
        (false, _) => ([input.tensor.clone(), merged(&weights.tensor, 1)?], 2),
    };
    let (mut joint, mut apart) = (batch.results[0].1.to_vec(), batch.results[0].1.to_vec());
    joint[axis] = joint[axis].saturating_mul(batch.size);
    apart.insert(axis, batch.size);
    batch.apply_as(Arc::clone(convolution), &operands, &[joint])?[0].reshape(apart).moveaxis(axis, 0)
}

pub fn quantized(product: &QuantizedProduct, batch: &Batch) -> Result<Vec<Tensor>> {
    let [_, codes, scales] = [0, 1, 2].map(|at| &batch.operands[at]);
    if !codes.is_mapped && !scales.is_mapped {
        let operands = [batch.operand(0), codes.tensor.clone(), scales.tensor.clone()];
        return batch.apply(Arc::new(QuantizedProduct { ..*product }), &operands);
    }
    // The kernels know one matrix only.
    let all = Quantized::of(product, &batch.operand(1).flatten(0, 1)?, &batch.operand(2).flatten(0, 1)?);
    let ((dtype, shape), inner) = (batch.results[0], all.shape()[1]);
    let (&width, rows) = (scales.shape().first().unwrap_or(&0), shape[..shape.len() - 1].iter().product());
    let weights = all.dequantize().reshape([batch.size, width, inner]).mt()?;
    let x = batch.operand(0).reshape([batch.size, rows, inner])?.converted(product.computed_in);
    Ok(vec![x.matmul(&weights).cast(dtype).reshape(batch.shape(0))?])
}

pub fn attention_backwards(backwards: &AttendBackwards, batch: &Batch) -> Result<Vec<Tensor>> {
    let operands = batch.all_operands();
    match backwards.suits(&operands[0].engine().capabilities, [0, 1, 2].map(|at| operands[at].shape())) {
        true => batch.apply(Arc::new(AttendBackwards(backwards.0)), &operands),
        false => attention_backwards_in_blocks(&backwards.0, operands),
    }
}
