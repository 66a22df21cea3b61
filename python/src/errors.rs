//! The exception that NumPy would raise for each of the crate's errors, in NumPy's names for dtypes and ops.

use std::error::Error as _;
use std::io;

use pyo3::exceptions::{PyIndexError, PyMemoryError, PyOverflowError, PyRuntimeError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use wgtensor::binding::op_name;
use wgtensor::{Error, ErrorKind};

use crate::process::take_interruption;

pyo3::import_exception!(numpy.exceptions, AxisError);
pyo3::import_exception!(numpy.linalg, LinAlgError);
pyo3::import_exception!(wgtensor._errors, Foreign);
pyo3::import_exception!(wgtensor._errors, Unmappable);

pub fn exception(error: Error) -> PyErr {
    if let Some(interruption) = take_interruption() {
        return interruption;
    }
    let message = message(&error);
    match error.kind() {
        ErrorKind::Axis => AxisError::new_err(message),
        ErrorKind::Overflow => PyOverflowError::new_err(message),
        ErrorKind::TooLarge | ErrorKind::OutOfMemory => PyMemoryError::new_err(message),
        ErrorKind::Shape | ErrorKind::Value | ErrorKind::Limit | ErrorKind::Format | ErrorKind::Shader => {
            PyValueError::new_err(message)
        }
        ErrorKind::DType => PyTypeError::new_err(message),
        ErrorKind::Index => PyIndexError::new_err(message),
        ErrorKind::LinAlg => LinAlgError::new_err(message),
        ErrorKind::Io => {
            // Its kind picks the subclass of `OSError`.
            let cause = error.source().and_then(|source| source.downcast_ref::<io::Error>());
            io::Error::new(cause.map_or(io::ErrorKind::Other, io::Error::kind), message).into()
        }
        _ => PyRuntimeError::new_err(message),
    }
}

pub fn message(error: &Error) -> String {
    let text = error.numpy_message();
    error.op().map_or_else(|| text.to_owned(), |op| format!("{}: {text}", op_name(op)))
}
