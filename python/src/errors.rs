//! The exception that NumPy would raise for each of the crate's errors.

use pyo3::exceptions::{
    PyIndexError, PyMemoryError, PyOSError, PyOverflowError, PyRuntimeError, PyTypeError, PyValueError,
};
use pyo3::prelude::*;
use wgtensor::{Error, ErrorKind};

use crate::process::take_interruption;

pyo3::import_exception!(numpy.exceptions, AxisError);

pub fn exception(error: Error) -> PyErr {
    if let Some(interruption) = take_interruption() {
        return interruption;
    }
    let message = error.to_string();
    // NumPy tells apart some errors that share a kind. tests/test_errors.py notices if their wording changes.
    match error.kind() {
        ErrorKind::Shape if message.contains("is out of range for shape") => AxisError::new_err(message),
        ErrorKind::Value if message.contains("does not fit") => PyOverflowError::new_err(message),
        ErrorKind::Limit if message.contains(" bytes") || message.contains(" elements, past") => {
            PyMemoryError::new_err(message)
        }
        ErrorKind::Shape | ErrorKind::Value | ErrorKind::Limit | ErrorKind::Format => PyValueError::new_err(message),
        ErrorKind::DType => PyTypeError::new_err(message),
        ErrorKind::Index => PyIndexError::new_err(message),
        ErrorKind::LinAlg => crate::linalg::LinAlgError::new_err(message),
        ErrorKind::OutOfMemory => PyMemoryError::new_err(message),
        ErrorKind::Io => PyOSError::new_err(message),
        _ => PyRuntimeError::new_err(message),
    }
}

pub fn unknown(name: &str) -> PyErr {
    PyValueError::new_err(format!("there is no op or mode {name:?} of this form"))
}
