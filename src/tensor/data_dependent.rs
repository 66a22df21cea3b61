//! The form of the ops whose shape depends on the values.

use super::Tensor;
use crate::error::{Result, composed};

/// Runs `op`, whose `start` returns the one `i64` that has to be read, and what makes the result of it.
#[cfg(not(target_family = "wasm"))]
pub fn after_count<T, F: FnOnce(i64) -> Result<T>>(op: &'static str, start: Result<(Tensor, F)>) -> Result<T> {
    let (count, finish) = composed(op, || start)?;
    let count = count.wait_for(Tensor::collect_scalar).map_err(|error| error.during(op))?;
    composed(op, || finish(count))
}

/// The same without blocking. The count is asked for with this call.
pub fn after_count_async<T, F: FnOnce(i64) -> Result<T>>(
    op: &'static str,
    start: Result<(Tensor, F)>,
) -> impl Future<Output = Result<T>> {
    let started = composed(op, || start).map(|(count, finish)| (count.future_of(Tensor::collect_scalar), finish));
    async move {
        let (count, finish) = started?;
        let count = count.await.map_err(|error| error.during(op))?;
        composed(op, || finish(count))
    }
}
