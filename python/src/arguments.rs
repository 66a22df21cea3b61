//! Python's dtypes, ints and flags as the crate's arguments.

use std::str::FromStr;

use pyo3::exceptions::PyValueError;
use pyo3::inspect::PyStaticExpr;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyInt, PyList, PyRange, PyTuple};
use pyo3::{intern, type_hint_identifier};
use wgtensor::{Axes, DType, keepdims};
use wgtensor_array::Order;

use crate::errors::exception;

/// A dtype. The package has an object for each, which knows its place in `DType::ALL`.
#[derive(Clone, Copy)]
pub struct Code(pub DType);

impl FromPyObject<'_, '_> for Code {
    type Error = PyErr;

    const INPUT_TYPE: PyStaticExpr = type_hint_identifier!("wgtensor._dtypes", "DTypeLike");

    fn extract(given: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        static AS_DTYPE: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
        let (py, code) = (given.py(), intern!(given.py(), "_code"));
        let code = match given.getattr_opt(code)? {
            Some(code) => code,
            None => AS_DTYPE.import(py, "wgtensor._dtypes", "as_dtype")?.call1((given,))?.getattr(code)?,
        };
        let dtype = DType::ALL.get(code.extract::<usize>()?);
        dtype.copied().map(Self).ok_or_else(|| PyValueError::new_err("no dtype has this code"))
    }
}

impl<'py> IntoPyObject<'py> for Code {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    const OUTPUT_TYPE: PyStaticExpr = type_hint_identifier!("wgtensor._dtypes", "DType");

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        static BY_CODE: PyOnceLock<Py<PyList>> = PyOnceLock::new();
        BY_CODE.import(py, "wgtensor._dtypes", "BY_CODE")?.get_item(self.0 as usize)
    }
}

/// Whether it stands for several values, where one may be given too.
pub fn is_list(given: &Bound<'_, PyAny>) -> PyResult<bool> {
    let has_axes = || given.getattr_opt(intern!(given.py(), "ndim"))?.map_or(Ok(false), |rank| rank.is_truthy());
    let is_plain =
        given.is_instance_of::<PyTuple>() || given.is_instance_of::<PyList>() || given.is_instance_of::<PyRange>();
    Ok(is_plain || !given.is_instance_of::<PyInt>() && has_axes()?)
}

/// One int or several.
pub struct Ints(pub Vec<isize>);

impl FromPyObject<'_, '_> for Ints {
    type Error = PyErr;

    const INPUT_TYPE: PyStaticExpr = type_hint_identifier!("wgtensor._arguments", "Ints");

    fn extract(given: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        if is_list(&given)? {
            return given.try_iter()?.map(|int| int?.extract()).collect::<PyResult<_>>().map(Self);
        }
        Ok(Self(vec![given.extract()?]))
    }
}

/// Anything that is true or false.
pub struct Flag(pub bool);

impl FromPyObject<'_, '_> for Flag {
    type Error = PyErr;

    const INPUT_TYPE: PyStaticExpr = type_hint_identifier!("builtins", "object");

    fn extract(given: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        given.is_truthy().map(Self)
    }
}

/// A mode, by its name.
pub struct Named<T>(pub T);

impl<T: FromStr<Err = wgtensor::Error>> FromPyObject<'_, '_> for Named<T> {
    type Error = PyErr;

    const INPUT_TYPE: PyStaticExpr = type_hint_identifier!("builtins", "str");

    fn extract(given: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        given.extract::<&str>()?.parse().map(Self).map_err(exception)
    }
}

/// An `order`, for which `None` is the one with this letter.
pub struct OrderOr<const DEFAULT: char>(pub Order);

impl<const DEFAULT: char> FromPyObject<'_, '_> for OrderOr<DEFAULT> {
    type Error = PyErr;

    const INPUT_TYPE: PyStaticExpr = <Option<String> as FromPyObject>::INPUT_TYPE;

    fn extract(given: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let order = if given.is_none() { DEFAULT.to_string().parse() } else { given.extract::<&str>()?.parse() };
        order.map(Self).map_err(exception)
    }
}

/// The axes in `chosen`, or all of them.
pub fn axes(chosen: Option<Ints>, keeps: bool) -> Axes {
    let axes = chosen.map_or_else(|| Axes::from(..), |chosen| chosen.0.into());
    if keeps { keepdims(axes) } else { axes }
}

pub fn count(op: &str, parameter: &str, given: isize) -> PyResult<usize> {
    let op = wgtensor::binding::op_name(op);
    given.try_into().map_err(|_| PyValueError::new_err(format!("{op}: `{parameter}` cannot be {given}")))
}

pub fn sizes(op: &str, shape: Ints) -> PyResult<Vec<usize>> {
    let refusal = |size| PyValueError::new_err(format!("{}: a size cannot be {size}", wgtensor::binding::op_name(op)));
    shape.0.into_iter().map(|size| size.try_into().map_err(|_| refusal(size))).collect()
}
