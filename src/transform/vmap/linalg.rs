//! The batch rules of factorisations, which take many matrices anyway. Those that the examples share are factored once.

use std::sync::Arc;

use super::Batch;
use crate::error::Result;
use crate::plan::Routine;
use crate::plan::families::linalg::{Elimination, Reflect, Schur, check_bindable};
use crate::prelude::*;
use crate::transform::replay::Batched;

/// For a routine whose operands and results all start with an axis of matrices.
pub fn matrices(routine: Arc<dyn Routine>, batch: &Batch) -> Result<Vec<Tensor>> {
    let device = &batch.operands[0].tensor.engine().capabilities;
    (0..batch.results.len()).try_for_each(|at| check_bindable(device, batch.results[at].0, &batch.shape(at)))?;
    as_more_matrices(routine, batch)
}

fn as_more_matrices(routine: Arc<dyn Routine>, batch: &Batch) -> Result<Vec<Tensor>> {
    let operands = batch.all_operands().iter().map(|operand| operand.flatten(0, 1)).collect::<Result<Vec<_>>>()?;
    let joint = |(_, shape): &(_, &[usize])| [&[shape[0].saturating_mul(batch.size)], &shape[1..]].concat();
    let results = batch.apply_as(routine, &operands, &Vec::from_iter(batch.results.iter().map(joint)))?;
    results.iter().enumerate().map(|(at, result)| result.reshape(batch.shape(at))).collect()
}

/// For a routine that treats each column of the operand `at` by itself, and gives its first result in that one's shape.
fn as_more_columns(routine: Arc<dyn Routine>, batch: &Batch, at: usize) -> Result<Vec<Tensor>> {
    let mut operands = Vec::from_iter(batch.operands.iter().map(|operand| operand.tensor.clone()));
    let apart = operands[at].moveaxis(0, 2)?;
    operands[at] = apart.flatten(2, 3)?;
    let mut shapes = Vec::from_iter(batch.results.iter().map(|(_, shape)| shape.to_vec()));
    shapes[0] = operands[at].shape().to_vec();
    let results = batch.apply_as(routine, &operands, &shapes)?;
    let further = results[1..].iter().map(|shared| Ok(Batched::shared(shared.clone()).for_each(batch.size)));
    [results[0].reshape(apart.shape()).moveaxis(2, 0)].into_iter().chain(further).collect()
}

pub fn elimination(own: &Elimination, batch: &Batch) -> Result<Vec<Tensor>> {
    let a = &batch.operands[0];
    let ([size, matrices, rows, cols], dtype) = (batch.operand(0).dims()?, a.tensor.dtype());
    let (device, width) = (&a.tensor.engine().capabilities, batch.operands.get(1).map_or(0, |b| b.shape()[2]));
    if !a.is_mapped && !Elimination::is_small(device, dtype, rows, cols + width) {
        own.check(device, dtype, [matrices, rows, cols], width.saturating_mul(size))?;
        return as_more_columns(Arc::new(Elimination { batch: own.batch.clone(), ..*own }), batch, 1);
    }
    own.check(device, dtype, [matrices.saturating_mul(size), rows, cols], width)?;
    as_more_matrices(Arc::new(Elimination { batch: [&[size], &own.batch[..]].concat(), ..*own }), batch)
}

pub fn reflect(own: &Reflect, batch: &Batch) -> Result<Vec<Tensor>> {
    if batch.operands[1].is_mapped {
        return matrices(Arc::new(Reflect { ..*own }), batch);
    }
    let x = &batch.operands[0].tensor;
    check_bindable(&x.engine().capabilities, x.dtype(), x.shape())?;
    as_more_columns(Arc::new(Reflect { is_of_identity: false, ..*own }), batch, 0)
}

pub fn schur(own: &Schur, batch: &Batch) -> Result<Vec<Tensor>> {
    matrices(Arc::new(Schur { batch: [&[batch.size], &own.batch[..]].concat(), ..*own }), batch)
}
