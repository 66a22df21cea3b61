//! Gradients of Python functions from a list of arrays to a list of arrays. The function gets bases of its own.

use pyo3::prelude::*;
use wgtensor::Tensor;
use wgtensor::binding::unobserved;

use crate::array::{Output, many};
use crate::errors::exception;
use crate::operands::{Input, tensors};
use crate::process::Unforked;

/// Gives `pass` a Rust function that calls `function`, and raises what that raised, whatever `pass` made of it.
fn calling<T>(
    function: &Bound<'_, PyAny>,
    pass: impl FnOnce(&mut dyn FnMut(&[Tensor]) -> Vec<Tensor>) -> wgtensor::Result<T>,
) -> PyResult<T> {
    let mut raised = None;
    let result = pass(&mut |inputs| {
        let arrays = Vec::from_iter(inputs.iter().cloned().map(Output));
        // As in JAX, a function may use an array that is also one of its arguments, and ignore that argument.
        let results = unobserved(|| function.call1((arrays,))).and_then(|results| results.extract().map(tensors));
        results.unwrap_or_else(|exception| {
            raised = Some(exception);
            inputs.to_vec()
        })
    });
    raised.map_or_else(|| result.map_err(exception), Err)
}

/// The gradients of the one tensor that `function` lists, by at least one input. Errors bear the name `op`.
#[pyfunction]
pub fn grad(op: &str, function: &Bound<'_, PyAny>, inputs: Vec<Input>) -> PyResult<Vec<Output>> {
    let inputs = tensors(inputs);
    let slopes = calling(function, |f| {
        let first = |inputs: &[Tensor]| Ok(f(inputs).swap_remove(0));
        if op == "grad" { wgtensor::grad(first, &inputs) } else { Ok(wgtensor::value_and_grad(first, &inputs)?.1) }
    })?;
    many(Ok(slopes))
}

#[pyclass(frozen, module = "wgtensor._native")]
pub struct Pullback(Unforked<wgtensor::Pullback>);

#[pymethods]
impl Pullback {
    #[new]
    fn new(function: &Bound<'_, PyAny>, inputs: Vec<Input>) -> PyResult<Self> {
        let inputs = tensors(inputs);
        Ok(Self(Unforked::new(calling(function, |f| wgtensor::vjp(|inputs| Ok(f(inputs)), &inputs))?.1)))
    }

    fn apply(&self, cotangents: Vec<Input>) -> PyResult<Vec<Output>> {
        many(self.0.get()?.apply(tensors(cotangents)))
    }
}
