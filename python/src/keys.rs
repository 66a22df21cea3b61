//! What Python has between square brackets.

use pyo3::exceptions::PyOverflowError;
use pyo3::inspect::PyStaticExpr;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyEllipsis, PyInt, PySlice, PyTuple};
use pyo3::{intern, type_hint_identifier};
use wgtensor::Slice;
use wgtensor_array::Index;

use crate::array::PyArray;
use crate::operands::Source;

pub struct Key(pub Vec<Index>);

impl FromPyObject<'_, '_> for Key {
    type Error = PyErr;

    const INPUT_TYPE: PyStaticExpr = type_hint_identifier!("builtins", "object");

    fn extract(key: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        match key.cast::<PyTuple>() {
            Ok(parts) => parts.iter().map(|part| index(&part)).collect::<PyResult<_>>().map(Self),
            Err(_) => Ok(Self(vec![index(&key)?])),
        }
    }
}

pub fn index(part: &Bound<'_, PyAny>) -> PyResult<Index> {
    static ON_HOST: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let py = part.py();
    Ok(if part.is_exact_instance_of::<PyInt>() {
        Index::Int(saturated(part)?)
    } else if part.is_instance_of::<PySlice>() {
        let bound = |name| {
            let bound = part.getattr(name)?;
            if bound.is_none() { Ok(None) } else { saturated(&bound).map(Some) }
        };
        let step = bound(intern!(py, "step"))?.unwrap_or(1);
        Index::Range(Slice::new(bound(intern!(py, "start"))?, bound(intern!(py, "stop"))?, step))
    } else if part.is_none() {
        Index::NewAxis
    } else if part.is_instance_of::<PyEllipsis>() {
        Index::Ellipsis
    } else if let Ok(array) = part.cast_exact::<PyArray>() {
        Index::Array(array.try_borrow()?.get()?.clone())
    } else {
        let converted = ON_HOST.import(py, "wgtensor._host", "index")?.call1((part,))?;
        match converted.cast::<PyTuple>() {
            Ok(bounded) => {
                let (indices, least, greatest): (Source, _, _) = bounded.extract()?;
                Index::Bounded(indices.array, least, greatest)
            }
            Err(_) => index(&converted)?,
        }
    })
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
