//! Searching, sets, counting and quantiles, as far as `ops` lacks them. Each function is the crate's method of that name.

use pyo3::prelude::*;
use wgtensor::{BinRule, Bins, QuantileMethod, Side, Tensor};

use crate::arguments::{Flag, Ints, Named, axes};
use crate::array::{Output, many, one};
use crate::errors::exception;
use crate::operands::{Input, Term, optional, tensors};
use crate::process::wait;

fn two(result: wgtensor::Result<(Tensor, Tensor)>) -> PyResult<(Output, Output)> {
    result.map(|(first, second)| (Output(first), Output(second))).map_err(exception)
}

#[pyfunction]
pub fn searchsorted(x: Input, values: Input, is_right: bool) -> PyResult<Output> {
    one(x.0.searchsorted(&values.0, if is_right { Side::Right } else { Side::Left }))
}

/// Edges, or a number of bins with an optional range.
#[derive(FromPyObject)]
pub enum GivenBins {
    Even(usize, Option<(f64, f64)>),
    Edges(Input),
}

impl From<GivenBins> for Bins {
    fn from(given: GivenBins) -> Self {
        match given {
            GivenBins::Even(count, None) => Self::Even(count),
            GivenBins::Even(count, Some((low, high))) => Self::Within(count, low..=high),
            GivenBins::Edges(edges) => Self::Edges(edges.0),
        }
    }
}

#[pyfunction]
pub fn histogram(x: Input, bins: GivenBins, weights: Option<Input>, density: Flag) -> PyResult<(Output, Output)> {
    two(x.0.histogram_with(bins, optional(&weights), density.0))
}

#[pyfunction]
pub fn histogramdd(
    coordinates: Vec<Input>,
    bins: Vec<GivenBins>,
    weights: Option<Input>,
    density: Flag,
) -> PyResult<(Output, Vec<Output>)> {
    let bins = Vec::from_iter(bins.into_iter().map(Bins::from));
    let found = Tensor::histogramdd(&tensors(coordinates), &bins, optional(&weights), density.0);
    found.map(|(totals, edges)| (Output(totals), edges.into_iter().map(Output).collect())).map_err(exception)
}

#[pyfunction]
pub fn histogram_bin_count(
    py: Python<'_>,
    x: Input,
    rule: Named<BinRule>,
    range: Option<(f64, f64)>,
) -> PyResult<usize> {
    let (x, rule) = (x.0, rule.0);
    wait(py, move || x.histogram_bin_count(rule, range.map(|(low, high)| low..=high)))
}

/// `quantile_with`, or with `skips_nan` `nanquantile_with`, by `weights`.
#[pyfunction]
pub fn weighted_quantile(
    x: Input,
    q: Term,
    chosen: Option<Ints>,
    keepdims: Flag,
    weights: Input,
    skips_nan: bool,
) -> PyResult<Output> {
    let (over, method) = (axes(chosen, keepdims.0), QuantileMethod::Weighted(weights.0));
    one(if skips_nan { x.0.nanquantile_with(q.0, over, method) } else { x.0.quantile_with(q.0, over, method) })
}

/// The values, their first indices, the inverse and the counts.
#[pyfunction]
pub fn unique(py: Python<'_>, x: Input, equal_nan: bool, axis: Option<isize>) -> PyResult<Vec<Output>> {
    let x = x.0;
    let found = wait(py, move || axis.map_or_else(|| x.unique(equal_nan), |axis| x.unique_with(equal_nan, axis)))?;
    many(Ok(vec![found.values, found.first_indices, found.inverse, found.counts]))
}
