//! The crate's linear algebra.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use wgtensor::{Error, ErrorKind, MatrixNorm, Tensor, Triangle};

use crate::errors::{exception, message, unknown};
use crate::operands::{Value, axes};
use crate::tensor::{Handle, many, one};

pyo3::create_exception!(
    wgtensor.linalg,
    LinAlgError,
    PyValueError,
    "A matrix is singular, not positive definite, not finite or not square, or its eigenvalues did not converge."
);

/// NumPy counts a shape without the matrices that a function needs as a `LinAlgError` too.
fn refusal(error: Error, has_its_matrices: bool) -> PyErr {
    match error.kind() {
        ErrorKind::Shape if !has_its_matrices => LinAlgError::new_err(message(&error)),
        _ => exception(error),
    }
}

/// The result of a function that needs `a` to be matrices.
fn of_matrices(a: &Tensor, result: wgtensor::Result<Tensor>) -> PyResult<Handle> {
    result.map(Handle::new).map_err(|error| refusal(error, a.rank() >= 2))
}

/// The same for one that needs them square.
fn of_squares(a: &Tensor, result: wgtensor::Result<Tensor>) -> PyResult<Handle> {
    result.map(Handle::new).map_err(|error| refusal(error, matches!(a.shape(), [.., rows, cols] if rows == cols)))
}

/// The results of the method `name`, which takes no argument.
#[pyfunction]
pub fn factorise(name: &str, a: &Handle) -> PyResult<Vec<Handle>> {
    let a = a.get()?;
    let results = wgtensor::method_by_name!(a.name() as list).ok_or_else(|| unknown(name))?;
    many(Ok(results.map_err(|error| refusal(error, false))?))
}

#[pyfunction]
pub fn solve(a: &Handle, b: &Handle) -> PyResult<Handle> {
    of_squares(a.get()?, a.get()?.solve(b.get()?))
}

#[pyfunction]
pub fn solve_triangular(a: &Handle, b: &Handle, lower: bool, unit_diagonal: bool) -> PyResult<Handle> {
    let triangle = match (lower, unit_diagonal) {
        (true, false) => Triangle::Lower,
        (false, false) => Triangle::Upper,
        (true, true) => Triangle::UnitLower,
        (false, true) => Triangle::UnitUpper,
    };
    of_squares(a.get()?, a.get()?.solve_triangular(b.get()?, triangle))
}

#[pyfunction]
pub fn lstsq(a: &Handle, b: &Handle, rtol: Option<Value>) -> PyResult<Vec<Handle>> {
    let (a, b) = (a.get()?, b.get()?);
    let fit = rtol.map_or_else(|| a.lstsq(b), |rtol| a.lstsq_with(b, rtol.0));
    let fit = fit.map_err(|error| refusal(error, a.rank() >= 2))?;
    many(Ok(vec![fit.solution, fit.residuals, fit.rank, fit.singular_values]))
}

#[pyfunction]
pub fn pinv(a: &Handle, rtol: Option<Value>) -> PyResult<Handle> {
    let a = a.get()?;
    of_matrices(a, rtol.map_or_else(|| a.pinv(), |rtol| a.pinv_with(rtol.0)))
}

#[pyfunction]
pub fn matrix_rank(a: &Handle, rtol: Option<Value>) -> PyResult<Handle> {
    let a = a.get()?;
    of_matrices(a, rtol.map_or_else(|| a.matrix_rank(), |rtol| a.matrix_rank_with(rtol.0)))
}

#[pyfunction]
pub fn matrix_power(a: &Handle, exponent: i64) -> PyResult<Handle> {
    of_squares(a.get()?, a.get()?.matrix_power(exponent))
}

#[pyfunction]
pub fn cross(a: &Handle, b: &Handle, axis: isize) -> PyResult<Handle> {
    one(a.get()?.cross(b.get()?, axis))
}

#[pyfunction]
pub fn vector_norm(x: &Handle, order: f64, chosen: Option<Vec<isize>>, keepdims: bool) -> PyResult<Handle> {
    one(x.get()?.vector_norm(order, axes(chosen, keepdims)))
}

#[pyfunction]
pub fn matrix_norm(a: &Handle, order: &str) -> PyResult<Handle> {
    of_matrices(
        a.get()?,
        a.get()?.matrix_norm(match order {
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
        }),
    )
}
