//! The table of batch rules. Each gives a routine's results for all examples, along a new first axis.

use std::sync::Arc;

use super::{indexing, linalg, products};
use crate::dtype::DType;
use crate::error::{Result, error};
use crate::plan::{Assemble, Cumulative, Family, Fourier, Reduce, Routine};
use crate::tensor::Tensor;
use crate::transform::replay::{Batched, applied};

/// One step of a trace, of whose operands at least one is mapped.
pub struct Batch<'a> {
    pub size: usize,
    pub operands: &'a [Batched],
    /// Those of one example.
    pub results: &'a [(DType, &'a [usize])],
}

impl Batch<'_> {
    /// An operand with the axis of the batch, along which a shared one repeats.
    pub fn operand(&self, at: usize) -> Tensor {
        self.operands[at].for_each(self.size)
    }

    pub fn all_operands(&self) -> Vec<Tensor> {
        self.operands.iter().map(|operand| operand.for_each(self.size)).collect()
    }

    /// That of a result for all examples.
    pub fn shape(&self, result: usize) -> Vec<usize> {
        [&[self.size], self.results[result].1].concat()
    }

    /// The results of `routine` on `operands`, if it gives them with the axis of the batch.
    pub fn apply(&self, routine: Arc<dyn Routine>, operands: &[Tensor]) -> Result<Vec<Tensor>> {
        self.apply_as(routine, operands, &Vec::from_iter((0..self.results.len()).map(|result| self.shape(result))))
    }

    /// The same for a routine that gives them in these `shapes`.
    pub fn apply_as(
        &self,
        routine: Arc<dyn Routine>,
        operands: &[Tensor],
        shapes: &[Vec<usize>],
    ) -> Result<Vec<Tensor>> {
        let results = self.results.iter().zip(shapes).map(|((dtype, _), shape)| (*dtype, &shape[..]));
        applied(routine, operands, &Vec::from_iter(results))
    }

    pub fn zeros(&self) -> Result<Vec<Tensor>> {
        let device = self.operands[0].tensor.device();
        (0..self.results.len()).map(|at| Tensor::zeros(device, self.shape(at), self.results[at].0)).collect()
    }
}

pub fn routine(routine: &Arc<dyn Routine>, batch: &Batch) -> Result<Vec<Tensor>> {
    let on_all = |routine: Arc<dyn Routine>| batch.apply(routine, &batch.all_operands());
    match routine.family() {
        Family::Attend(_) | Family::Search | Family::Sort(_) => on_all(Arc::clone(routine)),
        Family::Assemble(own) => {
            let len = batch.results[0].1.iter().product();
            let parts = own.parts.iter().map(|part| part.stacked(batch.size, len)).collect();
            on_all(Arc::new(Assemble { parts, ..*own }))
        }
        Family::Cumulative(own) => on_all(Arc::new(Cumulative { axis: own.axis + 1, ..*own })),
        Family::Fourier(own) => {
            on_all(Arc::new(Fourier { axis: own.axis + 1, bytes: own.bytes.saturating_mul(batch.size as u64), ..*own }))
        }
        Family::Reduce(own) => {
            on_all(Arc::new(Reduce { axes: own.axes.iter().map(|axis| axis + 1).collect(), ..*own }))
        }
        Family::Count(own) => Ok(vec![indexing::count(own, batch)?]),
        Family::Gather(own) => indexing::gather(own, batch),
        Family::Scatter(own) => Ok(vec![indexing::scatter(own, batch)?]),
        Family::AttendBackwards(own) => products::attention_backwards(own, batch),
        Family::Convolution(_) => Ok(vec![products::convolution(routine, batch)?]),
        Family::Matmul(_) => Ok(vec![products::matmul(routine, batch)?]),
        Family::QuantizedProduct(own) => products::quantized(own, batch),
        Family::Elimination(own) => linalg::elimination(own, batch),
        Family::Matrices => linalg::matrices(Arc::clone(routine), batch),
        Family::Reflect(own) => linalg::reflect(own, batch),
        Family::Schur(own) => linalg::schur(own, batch),
        Family::Rejection => Err(error!(Value, "a random draw cannot be mapped; draw for all examples at once")),
    }
}
