//! The exception that NumPy would raise for each of the crate's errors, in NumPy's names for dtypes and ops.

use std::io;

use pyo3::exceptions::{PyIndexError, PyMemoryError, PyOverflowError, PyRuntimeError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use wgtensor::{DType, Error, ErrorKind};

use crate::process::take_interruption;

pyo3::import_exception!(numpy.exceptions, AxisError);

pub fn exception(error: Error) -> PyErr {
    if let Some(interruption) = take_interruption() {
        return interruption;
    }
    let text = error.to_string();
    let message = reworded(&text);
    // NumPy tells apart some errors that share a kind. tests/test_errors.py notices if their wording changes.
    match error.kind() {
        ErrorKind::Shape if text.contains("is out of range for shape") => AxisError::new_err(message),
        ErrorKind::Value if text.contains("does not fit") => PyOverflowError::new_err(message),
        ErrorKind::Limit if text.contains(" bytes") || text.contains(" elements, past") => {
            PyMemoryError::new_err(message)
        }
        ErrorKind::Shape | ErrorKind::Value | ErrorKind::Limit => PyValueError::new_err(message),
        ErrorKind::DType => PyTypeError::new_err(message),
        ErrorKind::Index => PyIndexError::new_err(message),
        ErrorKind::LinAlg => crate::linalg::LinAlgError::new_err(message),
        ErrorKind::OutOfMemory => PyMemoryError::new_err(message),
        // These quote files and drivers, whose words have to stay as they are.
        ErrorKind::Format => PyValueError::new_err(text),
        ErrorKind::Io => io::Error::new(io_kind(&text).unwrap_or(io::ErrorKind::Other), text).into(),
        _ => PyRuntimeError::new_err(text),
    }
}

/// What picks the subclass of `OSError`.
fn io_kind(text: &str) -> Option<io::ErrorKind> {
    let (_, number) = text.strip_suffix(')')?.rsplit_once("(os error ")?;
    Some(io::Error::from_raw_os_error(number.parse().ok()?).kind())
}

/// The crate's names would mislead: to NumPy, `u8` and `f16` count bytes.
fn reworded(text: &str) -> String {
    let text = text.split_once(": ").map_or_else(|| text.to_owned(), |(op, rest)| format!("{}: {rest}", op_name(op)));
    let words = text.split(' ').map(|word| {
        let bare = word.trim_end_matches([',', ':', ';']);
        bare.parse().map_or_else(|_| word.to_owned(), |dtype| dtype_name(dtype) + &word[bare.len()..])
    });
    words.collect::<Vec<_>>().join(" ")
}

fn op_name(op: &str) -> &str {
    match op {
        "sub" => "subtract",
        "mul" => "multiply",
        "div" => "divide",
        "neg" => "negative",
        "bitwise_not" => "invert",
        "shift_left" => "left_shift",
        "shift_right" => "right_shift",
        "standard_sign" => "sign",
        "select" => "where",
        "cast" => "astype",
        "bitcast" => "view",
        "from_bytes" => "asarray",
        "shifted_eye" => "eye",
        "permute" => "transpose",
        "slice" => "indexing",
        "slice_assign" => "assignment",
        "sliding_window" => "sliding_window_view",
        "fast_gelu" => "gelu",
        "Quantized::new" => "quantize",
        "Quantized::from_bytes" => "frombytes",
        _ => ["_by", "_with", "_with_initial"].iter().find_map(|variant| op.strip_suffix(variant)).unwrap_or(op),
    }
}

/// Its name in NumPy, or in ml_dtypes.
pub fn dtype_name(dtype: DType) -> String {
    let name = dtype.to_string();
    let (long, rest) = match name.split_at(1) {
        ("f", "8e4m3") => ("float8_", "e4m3fn"),
        ("f", rest) if rest.starts_with('8') => ("float8_", &rest[1..]),
        ("b", "f16") => ("bfloat", "16"),
        ("i", bits) => ("int", bits),
        ("u", bits) => ("uint", bits),
        ("f", bits) => ("float", bits),
        ("c", bits) => ("complex", bits),
        whole => whole,
    };
    [long, rest].concat()
}

pub fn unknown(name: &str) -> PyErr {
    PyValueError::new_err(format!("there is no op or mode {name:?} of this form"))
}
