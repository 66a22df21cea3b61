//! What Python is told of the elementwise ops, and the one in which the array API standard departs from NumPy.

use pyo3::prelude::*;
use wgtensor::binding::{self, NumpyBools};
use wgtensor::prelude::*;
use wgtensor::{Operand, Result};

/// The declaration of an elementwise op.
#[pyclass(frozen, get_all, module = "wgtensor._native")]
pub struct Declaration {
    method: &'static str,
    names: Vec<&'static str>,
    operands: Vec<&'static str>,
    docs: Vec<&'static str>,
    is_float_valued: bool,
    is_test: bool,
    takes_bools_as_ints: bool,
    keeps_bools: bool,
}

#[pyfunction]
pub fn declarations() -> Vec<Declaration> {
    let described = |ufunc: &binding::Ufunc| Declaration {
        method: ufunc.method(),
        names: ufunc.names.split_whitespace().collect(),
        operands: ufunc.operands.into(),
        docs: ufunc.docs.into(),
        is_float_valued: ufunc.is_float_valued(),
        is_test: ufunc.is_test(),
        takes_bools_as_ints: ufunc.bools != NumpyBools::Alike,
        keeps_bools: ufunc.bools == NumpyBools::Kept,
    };
    binding::ufuncs().map(described).collect()
}

/// With an infinite operand, the standard prefers the plain quotient: infinity over 2 is not NaN, and 1 over minus infinity
/// is not -1.
pub fn floor_divide(x: &Tensor, divisor: Operand) -> Result<Tensor> {
    let floored = x.floor_div(divisor.clone())?;
    if !floored.dtype().is_float() {
        return Ok(floored);
    }
    // The divisor may be a scalar, whose product with 0 tells whether it is finite.
    let is_plain = x.is_inf().bitwise_or(x.zeros_like().mul(divisor.clone()).is_nan());
    is_plain.select(x.div(divisor).stop_gradient(), floored)
}
