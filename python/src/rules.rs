//! The array crate's functions that are no more than their arguments' conversion away from the package's.

use pyo3::prelude::*;
use wgtensor::binding::renamed;
use wgtensor_array::Array;

use crate::arguments::{Code, Flag, Ints};
use crate::array::{Output, PyArray, many, one};
use crate::errors::exception;
use crate::operands::{Input, Source};

/// Each is the array crate's function of that name.
#[pyclass(frozen, name = "rules", module = "wgtensor._native")]
pub struct Rules;

fn views(op: &str, x: &Source, cut: impl FnOnce(&Array) -> wgtensor::Result<Vec<Array>>) -> PyResult<Vec<PyArray>> {
    let parts = renamed(op, || cut(&x.array)).map_err(exception)?;
    parts.into_iter().map(|part| PyArray::derived(&x.object, part)).collect()
}

#[pymethods]
impl Rules {
    #[staticmethod]
    fn diag(x: Source, offset: isize) -> PyResult<PyArray> {
        x.derive(|x| wgtensor_array::diag(x, offset))
    }

    #[staticmethod]
    fn expand_dims(x: Source, axes: Ints) -> PyResult<PyArray> {
        x.derive(|x| wgtensor_array::expand_dims(x, &axes.0))
    }

    #[staticmethod]
    fn cut(op: &str, x: Source, cuts: Ints, axis: isize) -> PyResult<Vec<PyArray>> {
        views(op, &x, |x| wgtensor_array::cut(x, &cuts.0, axis))
    }

    #[staticmethod]
    fn sections(op: &str, x: Source, count: isize, axis: isize, is_even: bool) -> PyResult<Vec<PyArray>> {
        views(op, &x, |x| wgtensor_array::sections(x, count, axis, is_even))
    }

    #[staticmethod]
    fn diff(x: Source, order: usize, axis: isize, before: Option<Input>, after: Option<Input>) -> PyResult<PyArray> {
        x.derive(|x| wgtensor_array::diff(x, order, axis, before.map(|x| x.0), after.map(|x| x.0)))
    }

    #[staticmethod]
    fn dot(op: &str, a: Input, b: Input, from_end: usize) -> PyResult<Output> {
        one(renamed(op, || wgtensor_array::dot(a.0, b.0, from_end)))
    }

    #[staticmethod]
    fn average(x: Input, weights: Input, axes: Option<Ints>, keepdims: Flag) -> PyResult<Vec<Output>> {
        let both = wgtensor_array::average(x.0, weights.0, axes.map(|axes| axes.0), keepdims.0);
        many(both.map(|(mean, total)| vec![mean, total]))
    }

    #[staticmethod]
    fn variables(op: &str, x: Input, y: Option<Input>, are_rows: Flag, dtype: Option<Code>) -> PyResult<Output> {
        one(renamed(op, || wgtensor_array::variables(x.0, y.map(|y| y.0), are_rows.0, dtype.map(|dtype| dtype.0))))
    }

    #[staticmethod]
    fn interp(
        x: Input,
        points: Input,
        values: Input,
        before: Option<Input>,
        after: Option<Input>,
        period: Option<f64>,
    ) -> PyResult<Output> {
        one(wgtensor_array::interp(x.0, points.0, values.0, [before, after].map(|x| x.map(|x| x.0)), period))
    }

    #[staticmethod]
    fn softmax(x: Input, axes: Option<Ints>, is_log: bool) -> PyResult<Output> {
        one(wgtensor_array::softmax(&x.0, axes.map(|axes| axes.0), is_log))
    }

    #[staticmethod]
    fn biased(product: Input, bias: Input) -> PyResult<Output> {
        one(wgtensor_array::biased(product.0, bias.0))
    }

    #[staticmethod]
    fn hermitian_of(x: Input, is_hermitian: Flag) -> PyResult<Output> {
        one(wgtensor_array::linalg::hermitian_of(x.0, is_hermitian.0))
    }

    #[staticmethod]
    fn lower_of(x: Input, is_upper: bool) -> PyResult<Output> {
        one(wgtensor_array::linalg::lower_of(x.0, is_upper))
    }

    #[staticmethod]
    fn norm(x: Input, order: Option<&str>, axes: Option<Ints>, keepdims: Flag) -> PyResult<Output> {
        one(wgtensor_array::linalg::norm(x.0, order, axes.map(|axes| axes.0), keepdims.0))
    }
}
