//! Sorting, sets, counting and scattering. Each function is the crate's method of that name.

use pyo3::prelude::*;
use wgtensor::{Bins, Side, Tensor};

use crate::errors::exception;
use crate::operands::{Value, axes};
use crate::process::wait;
use crate::tensor::{Handle, many, one, tensors};

fn two(result: wgtensor::Result<(Tensor, Tensor)>) -> PyResult<(Handle, Handle)> {
    result.map(|(first, second)| (Handle::new(first), Handle::new(second))).map_err(exception)
}

#[pyfunction]
pub fn sort(name: &str, x: &Handle, axis: isize, descending: bool) -> PyResult<Handle> {
    by_name!(x.name(axis => impl Int, descending => bool))
}

/// `top_k` or `bottom_k`.
#[pyfunction]
pub fn first_k(x: &Handle, k: usize, axis: isize, largest: bool) -> PyResult<(Handle, Handle)> {
    two(if largest { x.get()?.top_k(k, axis) } else { x.get()?.bottom_k(k, axis) })
}

#[pyfunction]
pub fn quantile(x: &Handle, q: Value, chosen: Option<Vec<isize>>, keepdims: bool) -> PyResult<Handle> {
    one(x.get()?.quantile(q.0, axes(chosen, keepdims)))
}

#[pyfunction]
pub fn searchsorted(x: &Handle, values: &Handle, is_right: bool) -> PyResult<Handle> {
    one(x.get()?.searchsorted(values.get()?, if is_right { Side::Right } else { Side::Left }))
}

#[pyfunction]
pub fn isin(x: &Handle, set: &Handle) -> PyResult<Handle> {
    one(x.get()?.isin(set.get()?))
}

#[pyfunction]
pub fn interp(x: &Handle, points: &Handle, values: &Handle) -> PyResult<Handle> {
    one(x.get()?.interp(points.get()?, values.get()?))
}

/// `bins` are edges, or a number.
#[pyfunction]
#[pyo3(signature = (x, bins: "Tensor | int", range, weights))]
pub fn histogram(
    x: &Handle,
    bins: &Bound<'_, PyAny>,
    range: Option<(f64, f64)>,
    weights: Option<&Handle>,
) -> PyResult<(Handle, Handle)> {
    let bins = match (bins.cast::<Handle>(), range) {
        (Ok(edges), _) => edges.get().get()?.into(),
        (_, Some((low, high))) => Bins::Within(bins.extract()?, low..=high),
        (_, None) => Bins::Even(bins.extract()?),
    };
    two(x.get()?.histogram(bins, weights.map(Handle::get).transpose()?))
}

#[pyfunction]
pub fn bincount(py: Python<'_>, x: &Handle, weights: Option<&Handle>, min_len: usize) -> PyResult<Handle> {
    let (x, weights) = (x.get()?.clone(), weights.map(Handle::get).transpose()?.cloned());
    wait(py, move || x.bincount(weights.as_ref(), min_len)).map(Handle::new)
}

#[pyfunction]
pub fn nonzero(py: Python<'_>, x: &Handle) -> PyResult<Vec<Handle>> {
    let x = x.get()?.clone();
    many(Ok(wait(py, move || x.nonzero())?))
}

#[pyfunction]
pub fn mask_select(py: Python<'_>, x: &Handle, mask: &Handle) -> PyResult<Handle> {
    let (x, mask) = (x.get()?.clone(), mask.get()?.clone());
    wait(py, move || x.mask_select(&mask)).map(Handle::new)
}

/// The values, their first indices, the inverse and the counts.
#[pyfunction]
pub fn unique(py: Python<'_>, x: &Handle, equal_nan: bool) -> PyResult<Vec<Handle>> {
    let x = x.get()?.clone();
    let found = wait(py, move || x.unique(equal_nan))?;
    many(Ok(vec![found.values, found.first_indices, found.inverse, found.counts]))
}

#[pyfunction]
pub fn repeat_by(py: Python<'_>, x: &Handle, counts: &Handle, axis: isize) -> PyResult<Handle> {
    let (x, counts) = (x.get()?.clone(), counts.get()?.clone());
    wait(py, move || x.repeat_by(&counts, axis)).map(Handle::new)
}

#[pyfunction]
pub fn gather(x: &Handle, indices: Vec<Bound<'_, Handle>>) -> PyResult<Handle> {
    one(x.get()?.gather(&tensors(&indices)?))
}

#[pyfunction]
pub fn scatter(name: &str, x: &Handle, indices: Vec<Bound<'_, Handle>>, values: Value) -> PyResult<Handle> {
    by_name!(x.name(&tensors(&indices)? => &[impl Borrow<Tensor>], values.0 => impl Into<Operand>))
}

#[pyfunction]
pub fn scatter_along(name: &str, x: &Handle, indices: &Handle, values: Value, axis: isize) -> PyResult<Handle> {
    by_name!(x.name(indices.get()? => impl IntoTensor, values.0 => impl Into<Operand>, axis => impl Int))
}
