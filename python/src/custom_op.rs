//! Elementwise ops of a user's WGSL.

use pyo3::prelude::*;
use wgtensor::Tensor;

use crate::array::{Output, one};
use crate::errors::exception;
use crate::operands::{Input, Term, tensors};
use crate::process::interrupted_by;
use crate::transformations::arrays;

#[pyclass(frozen, module = "wgtensor._native")]
pub struct CustomOp(wgtensor::CustomOp);

#[pymethods]
impl CustomOp {
    #[new]
    #[pyo3(signature = (name, wgsl, rule))]
    fn new(name: &str, wgsl: &str, rule: Option<Py<PyAny>>) -> PyResult<Self> {
        let op = wgtensor::CustomOp::new(name, wgsl).map_err(exception)?;
        let Some(rule) = rule else { return Ok(Self(op)) };
        Ok(Self(op.with_gradient(move |operands: &[Tensor], result, gradient| {
            let given = (arrays(operands), Output(result.clone()), Output(gradient.clone()));
            Python::attach(|py| rule.call1(py, given)?.extract::<Vec<Input>>(py)).map(tensors).map_err(interrupted_by)
        })))
    }

    fn apply(&self, operands: Vec<Term>) -> PyResult<Output> {
        one(self.0.apply(Vec::from_iter(operands.into_iter().map(|operand| operand.0))))
    }
}
