//! Runs a function on a trace: placeholders in, a program out.

use std::cell::Cell;
use std::sync::Arc;

use super::replay::{Batched, Program};
use crate::error::{Error, Result, error};
use crate::graph::Trace;
use crate::tensor::{Params, Tensor};

/// The innermost function that this thread is running on placeholders.
#[derive(Clone, Copy)]
struct Scope {
    name: &'static str,
    #[cfg(feature = "unstable-binding")]
    start: u64,
    /// Whether it, or one around it, is a pullback that is being transposed.
    is_transposing: bool,
}

thread_local! {
    static SCOPE: Cell<Option<Scope>> = const { Cell::new(None) };
}

/// Why a function is traced.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Batching,
    Transposing,
    /// The only one for which it runs on values, and so can do all that it could otherwise.
    Recomputing,
}

/// A trace, until it is finished or dropped.
pub(super) struct Tracing {
    trace: Arc<Trace>,
    placeholders: Vec<u64>,
    outer: Option<Scope>,
}

impl Tracing {
    pub fn begin(name: &'static str, purpose: Purpose) -> Self {
        let (trace, outer) = (Trace::begin(name, purpose == Purpose::Recomputing), SCOPE.get());
        if !trace.has_values {
            SCOPE.set(Some(Scope {
                name,
                #[cfg(feature = "unstable-binding")]
                start: trace.start,
                is_transposing: purpose == Purpose::Transposing || is_transposing(),
            }));
        }
        Self { trace, placeholders: Vec::new(), outer }
    }

    /// The program's next input, with the dtype of `like`.
    pub fn placeholder(&mut self, like: &Tensor, shape: &[usize]) -> Tensor {
        let view = self.trace.placeholder(&like.view, shape);
        self.placeholders.push(view.node_id());
        like.with_view(view)
    }

    /// The same values, from which on the trace records.
    pub fn follow(&self, x: &Tensor) -> Result<Tensor> {
        x.moved_to(self.trace.follow(&x.view))
    }

    pub fn has(&self, x: &Tensor) -> bool {
        self.trace.has(&x.view)
    }

    /// The program that makes `outputs`, which are on the trace, and the tensors from outside that it reads.
    pub fn finish(mut self, outputs: &[&mut Tensor]) -> Result<(Program, Vec<Tensor>)> {
        let gives_leak = outputs.iter().any(|output| output.view.has_leaked());
        let views = outputs.iter().map(|output| &output.view);
        let (program, captured) = Program::new(self.trace.finish(), std::mem::take(&mut self.placeholders), views);
        if gives_leak || program.reads_leak() {
            return Err(leak());
        }
        Ok((program, captured.into_iter().map(|view| outputs[0].with_view(view)).collect()))
    }
}

impl Drop for Tracing {
    fn drop(&mut self) {
        self.trace.finish();
        SCOPE.set(self.outer);
    }
}

/// Runs `f` on a placeholder for each of `inputs`, and then what its results need on the inputs themselves.
///
/// Beside them, it gives for each of their tensors whether that now starts with the axis of the batch.
pub(super) fn staged<Y: Params>(
    name: &'static str,
    purpose: Purpose,
    inputs: &[Batched],
    f: impl FnOnce(&[Tensor]) -> Result<Y>,
) -> Result<(Y, Vec<bool>)> {
    let mut tracing = Tracing::begin(name, purpose);
    let placeholders = Vec::from_iter(inputs.iter().map(|input| tracing.placeholder(&input.tensor, input.shape())));
    let mut results = f(&placeholders)?;
    let are_mapped =
        replace_placeholders(tracing, inputs, results.tensors_mut()).map_err(|error| error.during(name))?;
    Ok((results, are_mapped))
}

fn replace_placeholders(tracing: Tracing, inputs: &[Batched], all: Vec<&mut Tensor>) -> Result<Vec<bool>> {
    let mut are_mapped = vec![false; all.len()];
    let (flags, own): (Vec<_>, Vec<_>) = are_mapped.iter_mut().zip(all).filter(|(_, x)| tracing.has(x)).unzip();
    let (program, captured) = tracing.finish(&own)?;
    for ((is_mapped, result), value) in flags.into_iter().zip(own).zip(program.replay(inputs, &captured)?) {
        (*is_mapped, *result) = (value.is_mapped, value.tensor);
    }
    Ok(are_mapped)
}

/// The error for a gradient that would end unseen, at a value that no tape has a record of.
pub(super) fn leak() -> Error {
    error!(
        Value,
        "a gradient would pass through a value that the function of a checkpoint or vmap made, but that is none of its \
         results; return it as one"
    )
}

pub(super) fn is_transposing() -> bool {
    SCOPE.get().is_some_and(|scope| scope.is_transposing)
}

/// Refuses a random draw by a function that runs once for all examples.
pub(crate) fn check_draw() -> Result<()> {
    let Some(Scope { name, .. }) = SCOPE.get() else { return Ok(()) };
    Err(error!(
        Value,
        "a random draw within {name} would be the same for every example; draw for all outside, and pass that in"
    ))
}

/// Refuses a write by such a function to an array that it did not make. That was `made` at this moment.
#[cfg(feature = "unstable-binding")]
pub fn check_write(made: u64) -> Result<()> {
    let Some(Scope { name, .. }) = SCOPE.get().filter(|scope| made <= scope.start) else { return Ok(()) };
    Err(error!(
        Value,
        "all examples of {name} would write to one array from outside; write to a copy of it, and return that"
    ))
}
