//! Searching, sets and counting, as far as `ops` lacks them. Each function is the crate's method of that name.

use pyo3::prelude::*;
use wgtensor::{Bins, Side, Tensor};

use crate::array::{Output, PyArray, many, one};
use crate::device::read;
use crate::errors::exception;
use crate::operands::{Input, optional};

fn two(result: wgtensor::Result<(Tensor, Tensor)>) -> PyResult<(Output, Output)> {
    result.map(|(first, second)| (Output(first), Output(second))).map_err(exception)
}

#[pyfunction]
pub fn searchsorted(x: Input, values: Input, is_right: bool) -> PyResult<Output> {
    one(x.0.searchsorted(&values.0, if is_right { Side::Right } else { Side::Left }))
}

/// `bins` are edges, or a number.
#[pyfunction]
#[pyo3(signature = (x, bins: "Array | int", range, weights))]
pub fn histogram(
    x: Input,
    bins: &Bound<'_, PyAny>,
    range: Option<(f64, f64)>,
    weights: Option<Input>,
) -> PyResult<(Output, Output)> {
    let bins = match (bins.is_instance_of::<PyArray>(), range) {
        (true, _) => (&bins.extract::<Input>()?.0).into(),
        (_, Some((low, high))) => Bins::Within(bins.extract()?, low..=high),
        (_, None) => Bins::Even(bins.extract()?),
    };
    two(x.0.histogram(bins, optional(&weights)))
}

/// The values, their first indices, the inverse and the counts.
#[pyfunction]
pub fn unique(py: Python<'_>, x: Input, equal_nan: bool) -> PyResult<Vec<Output>> {
    let x = x.0;
    let found = read(py, move || x.unique(equal_nan))?;
    many(Ok(vec![found.values, found.first_indices, found.inverse, found.counts]))
}
