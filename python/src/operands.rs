//! Python's values as the crate's arguments.

use pyo3::exceptions::{PyOverflowError, PyTypeError, PyValueError};
use pyo3::inspect::PyStaticExpr;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyComplex, PyEllipsis, PyFloat, PyInt, PySlice};
use pyo3::{PyTypeInfo, type_hint_identifier, type_hint_union};
use wgtensor::num_complex::Complex64;
use wgtensor::{Axes, DType, Operand, Slice, keepdims};

use crate::tensor::Handle;

/// A dtype, which Python gives as its place in `DType::ALL`.
pub struct Code(pub DType);

impl FromPyObject<'_, '_> for Code {
    type Error = PyErr;

    const INPUT_TYPE: PyStaticExpr = PyInt::TYPE_HINT;

    fn extract(code: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let dtype = DType::ALL.get(code.extract::<usize>()?);
        dtype.copied().map(Self).ok_or_else(|| PyValueError::new_err("no dtype has this code"))
    }
}

/// A tensor, or a Python bool, int, float or complex.
pub struct Value(pub Operand);

impl FromPyObject<'_, '_> for Value {
    type Error = PyErr;

    const INPUT_TYPE: PyStaticExpr = type_hint_union!(Handle::TYPE_HINT, PyComplex::TYPE_HINT);

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        Ok(Self(if value.is_exact_instance_of::<Handle>() {
            value.cast::<Handle>()?.get().get()?.into()
        } else if value.is_instance_of::<PyBool>() {
            value.is_truthy()?.into()
        } else if value.is_instance_of::<PyInt>() {
            value.extract::<i64>().map(i128::from).or_else(|_| value.extract())?.into()
        } else if value.is_instance_of::<PyFloat>() {
            value.extract::<f64>()?.into()
        } else if let Ok(complex) = value.cast::<PyComplex>() {
            Complex64::new(complex.real(), complex.imag()).into()
        } else {
            return Err(PyTypeError::new_err(format!("{} is no array or number", value.get_type().name()?)));
        }))
    }
}

/// An int, a slice, `None` or `...`.
pub struct Subscript(Slice);

impl FromPyObject<'_, '_> for Subscript {
    type Error = PyErr;

    const INPUT_TYPE: PyStaticExpr = type_hint_union!(
        <Option<isize> as FromPyObject>::INPUT_TYPE,
        PySlice::TYPE_HINT,
        type_hint_identifier!("types", "EllipsisType")
    );

    fn extract(key: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        Ok(Self(if key.is_instance_of::<PySlice>() {
            let part = |name| {
                let part = key.getattr(name)?;
                if part.is_none() { Ok(None) } else { saturated(&part).map(Some) }
            };
            let py = key.py();
            let step = part(pyo3::intern!(py, "step"))?.unwrap_or(1);
            Slice::new(part(pyo3::intern!(py, "start"))?, part(pyo3::intern!(py, "stop"))?, step)
        } else if key.is_none() {
            Slice::NEW_AXIS
        } else if key.is_instance_of::<PyEllipsis>() {
            Slice::ELLIPSIS
        } else {
            saturated(&key)?.into()
        }))
    }
}

/// An int past `isize` is as far out of range as the last one within it.
fn saturated(int: &Bound<'_, PyAny>) -> PyResult<isize> {
    match int.extract::<isize>() {
        Err(error) if error.is_instance_of::<PyOverflowError>(int.py()) => {
            Ok(if int.lt(0)? { isize::MIN } else { isize::MAX })
        }
        fitting => fitting,
    }
}

pub fn slices(key: Vec<Subscript>) -> Vec<Slice> {
    key.into_iter().map(|subscript| subscript.0).collect()
}

/// The axes in `chosen`, or all of them.
pub fn axes(chosen: Option<Vec<isize>>, keeps: bool) -> Axes {
    let axes = chosen.map_or_else(|| Axes::from(..), Axes::from);
    if keeps { keepdims(axes) } else { axes }
}
