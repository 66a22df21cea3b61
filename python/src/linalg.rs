//! The crate's linear algebra.

use pyo3::prelude::*;
use wgtensor::{Error, ErrorKind, LeastSquares, Tensor};
use wgtensor_array::linalg;

use crate::array::{Output, many};
use crate::errors::{exception, message};
use crate::operands::{Input, Term, optional};

pyo3::import_exception!(numpy.linalg, LinAlgError);

/// NumPy counts a shape without the matrices that a function needs as a `LinAlgError` too.
fn refusal(error: Error, has_its_matrices: bool) -> PyErr {
    match error.kind() {
        ErrorKind::Shape if !has_its_matrices => LinAlgError::new_err(message(&error)),
        _ => exception(error),
    }
}

/// The result of a function that needs `a` to be matrices.
fn of_matrices(a: &Tensor, result: wgtensor::Result<Tensor>) -> PyResult<Output> {
    result.map(Output).map_err(|error| refusal(error, a.rank() >= 2))
}

/// The same for one that needs them square.
fn of_squares(a: &Tensor, result: wgtensor::Result<Tensor>) -> PyResult<Output> {
    result.map(Output).map_err(|error| refusal(error, matches!(a.shape(), [.., rows, cols] if rows == cols)))
}

#[pyfunction]
pub fn solve(a: Input, b: Input) -> PyResult<Output> {
    of_squares(&a.0, a.0.solve(&b.0))
}

#[pyfunction]
pub fn solve_triangular(a: Input, b: Input, lower: bool, unit_diagonal: bool) -> PyResult<Output> {
    of_squares(&a.0, a.0.solve_triangular(&b.0, linalg::triangle(lower, unit_diagonal)))
}

#[pyfunction]
pub fn lstsq(a: Input, b: Input, rcond: Option<f64>) -> PyResult<Vec<Output>> {
    let has_its_matrices = a.0.rank() >= 2;
    Ok(linalg::lstsq(a.0, b.0, rcond).map_err(|error| refusal(error, has_its_matrices))?.map(Output).into())
}

fn parts(fit: LeastSquares) -> PyResult<Vec<Output>> {
    many(Ok(vec![fit.solution, fit.residuals, fit.rank, fit.singular_values]))
}

#[pyfunction]
pub fn pinv(a: Input, rtol: Option<Term>) -> PyResult<Output> {
    of_matrices(&a.0, linalg::pinv(a.0.clone(), rtol.map(|rtol| rtol.0)))
}

#[pyfunction]
pub fn matrix_rank(a: Input, rtol: Option<Term>) -> PyResult<Output> {
    let a = &a.0;
    of_matrices(a, rtol.map_or_else(|| a.matrix_rank(), |rtol| a.matrix_rank_with(rtol.0)))
}

#[pyfunction]
pub fn matrix_power(a: Input, exponent: i64) -> PyResult<Output> {
    of_squares(&a.0, a.0.matrix_power(exponent))
}

#[pyfunction]
pub fn polyfit(x: Input, y: Input, degree: usize, weights: Option<Input>, rtol: f64) -> PyResult<Vec<Output>> {
    parts(x.0.polyfit(&y.0, degree, optional(&weights), Some(rtol)).map_err(exception)?)
}
