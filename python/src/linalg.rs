//! The crate's linear algebra.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use wgtensor::{Error, MatrixNorm, Tensor, Triangle};

use crate::errors::{exception, unknown};
use crate::operands::{Value, axes};
use crate::tensor::Handle;

pyo3::create_exception!(
    wgtensor.linalg,
    LinAlgError,
    PyValueError,
    "A matrix is singular, not positive definite, not finite or not square, or its eigenvalues did not converge."
);

/// NumPy counts a shape without the matrices that a function needs as a `LinAlgError` too.
fn refusal(error: Error) -> PyErr {
    let message = error.to_string();
    match ["has no matrix", "are not square"].iter().any(|words| message.ends_with(words)) {
        true => LinAlgError::new_err(message),
        false => exception(error),
    }
}

fn handles(results: wgtensor::Result<Vec<Tensor>>) -> PyResult<Vec<Handle>> {
    Ok(results.map_err(refusal)?.into_iter().map(Handle::new).collect())
}

fn handle(result: wgtensor::Result<Tensor>) -> PyResult<Handle> {
    result.map(Handle::new).map_err(refusal)
}

/// The results of the method `name`.
#[pyfunction]
pub fn factorise(name: &str, a: &Handle) -> PyResult<Vec<Handle>> {
    let a = a.get()?;
    let (one, two, three) = (|x| vec![x], |(x, y)| vec![x, y], |(x, y, z)| vec![x, y, z]);
    handles(match name {
        "cholesky" => a.cholesky().map(one),
        "cholesky_upper" => a.cholesky_upper().map(one),
        "det" => a.det().map(one),
        "eig" => a.eig().map(two),
        "eigh" => a.eigh().map(two),
        "eigvals" => a.eigvals().map(one),
        "eigvalsh" => a.eigvalsh().map(one),
        "inv" => a.inv().map(one),
        "lu" => a.lu().map(three),
        "qr" => a.qr().map(two),
        "qr_complete" => a.qr_complete().map(two),
        "slogdet" => a.slogdet().map(two),
        "svd" => a.svd().map(three),
        "svd_reduced" => a.svd_reduced().map(three),
        "svdvals" => a.svdvals().map(one),
        _ => return Err(unknown(name)),
    })
}

#[pyfunction]
pub fn solve(a: &Handle, b: &Handle) -> PyResult<Handle> {
    handle(a.get()?.solve(b.get()?))
}

#[pyfunction]
pub fn solve_triangular(a: &Handle, b: &Handle, lower: bool, unit_diagonal: bool) -> PyResult<Handle> {
    let triangle = match (lower, unit_diagonal) {
        (true, false) => Triangle::Lower,
        (false, false) => Triangle::Upper,
        (true, true) => Triangle::UnitLower,
        (false, true) => Triangle::UnitUpper,
    };
    handle(a.get()?.solve_triangular(b.get()?, triangle))
}

#[pyfunction]
pub fn lstsq(a: &Handle, b: &Handle, rtol: Option<Value>) -> PyResult<Vec<Handle>> {
    let (a, b) = (a.get()?, b.get()?);
    let fit = rtol.map_or_else(|| a.lstsq(b), |rtol| a.lstsq_with(b, rtol.0));
    handles(fit.map(|fit| vec![fit.solution, fit.residuals, fit.rank, fit.singular_values]))
}

#[pyfunction]
pub fn pinv(a: &Handle, rtol: Option<Value>) -> PyResult<Handle> {
    let a = a.get()?;
    handle(rtol.map_or_else(|| a.pinv(), |rtol| a.pinv_with(rtol.0)))
}

#[pyfunction]
pub fn matrix_rank(a: &Handle, rtol: Option<Value>) -> PyResult<Handle> {
    let a = a.get()?;
    handle(rtol.map_or_else(|| a.matrix_rank(), |rtol| a.matrix_rank_with(rtol.0)))
}

#[pyfunction]
pub fn matrix_power(a: &Handle, exponent: i64) -> PyResult<Handle> {
    handle(a.get()?.matrix_power(exponent))
}

#[pyfunction]
pub fn cross(a: &Handle, b: &Handle, axis: isize) -> PyResult<Handle> {
    handle(a.get()?.cross(b.get()?, axis))
}

#[pyfunction]
pub fn vector_norm(x: &Handle, order: f64, chosen: Option<Vec<isize>>, keepdims: bool) -> PyResult<Handle> {
    handle(x.get()?.vector_norm(order, axes(chosen, keepdims)))
}

#[pyfunction]
pub fn matrix_norm(a: &Handle, order: &str) -> PyResult<Handle> {
    handle(a.get()?.matrix_norm(match order {
        "fro" => MatrixNorm::Frobenius,
        "nuc" => MatrixNorm::Nuclear,
        "1" => MatrixNorm::One,
        "-1" => MatrixNorm::MinusOne,
        "2" => MatrixNorm::Two,
        "-2" => MatrixNorm::MinusTwo,
        "inf" => MatrixNorm::Infinity,
        "-inf" => MatrixNorm::MinusInfinity,
        _ => {
            let choices = "'fro', 'nuc', 1, -1, 2, -2, inf or -inf";
            return Err(PyValueError::new_err(format!("matrix_norm: `ord` is {choices}, not {order}")));
        }
    }))
}
