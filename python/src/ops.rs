//! The tensor crate's methods, with its own promotion. The build script writes them from their signatures.

use pyo3::prelude::*;
use wgtensor::Tensor;

use crate::arguments::{self, Code, Flag, Ints};
use crate::array::Output;
use crate::errors::exception;
use crate::operands::{self, Input, Term};

/// Each method takes the tensor first, and gives new arrays.
#[pyclass(frozen, name = "ops", module = "wgtensor._native")]
pub struct Ops;

include!(concat!(env!("OUT_DIR"), "/ops.rs"));
