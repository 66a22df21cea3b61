//! The crate's transformations, of Python functions from a list of arrays to a list of arrays. Those get bases of their own.

use std::cell::Cell;

use pyo3::prelude::*;
use wgtensor::binding::unobserved;
use wgtensor::{BatchAxes, Tensor};

use crate::array::{Output, many};
use crate::errors::exception;
use crate::operands::{Input, tensors};
use crate::process::{Unforked, interrupted_by};

pub fn arrays(tensors: &[Tensor]) -> Vec<Output> {
    tensors.iter().cloned().map(Output).collect()
}

/// What `function` returns for `inputs`. Its exception passes through the crate.
fn called<'py, T: FromPyObjectOwned<'py>>(function: &Bound<'py, PyAny>, inputs: &[Tensor]) -> wgtensor::Result<T> {
    // As in JAX, a function may use an array that is also one of its arguments, and ignore that argument.
    let returned = unobserved(|| function.call1((arrays(inputs),)));
    returned.and_then(|returned| returned.extract().map_err(Into::into)).map_err(interrupted_by)
}

fn calling(function: &Bound<'_, PyAny>) -> impl FnOnce(&[Tensor]) -> wgtensor::Result<Vec<Tensor>> {
    |inputs| called(function, inputs).map(tensors)
}

/// The gradients of the one tensor that `function` lists, by at least one input. Errors bear the name `op`.
#[pyfunction]
pub fn grad(op: &str, function: &Bound<'_, PyAny>, inputs: Vec<Input>) -> PyResult<Vec<Output>> {
    let (inputs, first) = (tensors(inputs), |inputs: &[Tensor]| Ok(calling(function)(inputs)?.swap_remove(0)));
    many(if op == "grad" {
        wgtensor::grad(first, &inputs)
    } else {
        wgtensor::value_and_grad(first, &inputs).map(|both| both.1)
    })
}

#[pyclass(frozen, module = "wgtensor._native")]
pub struct Pullback(Unforked<wgtensor::Pullback>);

#[pymethods]
impl Pullback {
    #[new]
    fn new(function: &Bound<'_, PyAny>, inputs: Vec<Input>) -> PyResult<Self> {
        Ok(Self(Unforked::new(wgtensor::vjp(calling(function), &tensors(inputs)).map_err(exception)?.1)))
    }

    fn apply(&self, cotangents: Vec<Input>) -> PyResult<Vec<Output>> {
        many(self.0.get()?.apply(tensors(cotangents)))
    }
}

/// The tangents of the results.
#[pyfunction]
pub fn jvp(function: &Bound<'_, PyAny>, inputs: Vec<Input>, tangents: Vec<Input>) -> PyResult<Vec<Output>> {
    many(wgtensor::jvp(calling(function), &tensors(inputs), &tensors(tangents)).map(|(_, tangents)| tangents))
}

/// The blocks of `jacfwd`, `jacrev` or `hessian`.
#[pyfunction]
pub fn blocks(name: &str, function: &Bound<'_, PyAny>, inputs: Vec<Input>) -> PyResult<Vec<Output>> {
    let (function, inputs) = (calling(function), tensors(inputs));
    many(match name {
        "jacfwd" => wgtensor::jacfwd(function, &inputs),
        "jacrev" => wgtensor::jacrev(function, &inputs),
        _ => wgtensor::hessian(function, &inputs),
    })
}

/// The axes of a function's results, which are known once it has run. That is when `vmap` converts them.
#[derive(Default)]
struct ResultAxes(Cell<Vec<Option<isize>>>);

impl From<&ResultAxes> for BatchAxes {
    fn from(axes: &ResultAxes) -> Self {
        axes.0.take().into()
    }
}

/// `function` gives its results, and an axis for each.
#[pyfunction]
pub fn vmap(function: &Bound<'_, PyAny>, inputs: Vec<Input>, in_axes: Vec<Option<isize>>) -> PyResult<Vec<Output>> {
    let out_axes = ResultAxes::default();
    let function = |inputs: &[Tensor]| {
        let (results, axes) = called(function, inputs)?;
        out_axes.0.set(axes);
        Ok(tensors(results))
    };
    many(wgtensor::vmap(function, &tensors(inputs), in_axes, &out_axes))
}

#[pyfunction]
pub fn checkpoint(function: &Bound<'_, PyAny>, inputs: Vec<Input>) -> PyResult<Vec<Output>> {
    many(wgtensor::checkpoint(calling(function), &tensors(inputs)))
}

/// `forward` gives its results and what to save. `backward` takes that and the cotangents.
#[pyfunction]
pub fn custom_vjp(forward: &Bound<'_, PyAny>, backward: Py<PyAny>, inputs: Vec<Input>) -> PyResult<Vec<Output>> {
    let forward =
        |inputs: &[Tensor]| called(forward, inputs).map(|(results, saved)| (tensors(results), tensors(saved)));
    let backward = move |saved: &[Tensor], cotangents: &[Tensor]| {
        let shares = Python::attach(|py| backward.call1(py, (arrays(saved), arrays(cotangents)))?.extract(py));
        let shares: Vec<Option<Input>> = shares.map_err(interrupted_by)?;
        Ok(shares.into_iter().map(|share| share.map(|share| share.0)).collect())
    };
    many(wgtensor::custom_vjp(forward, backward, &tensors(inputs)))
}
