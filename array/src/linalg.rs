//! What NumPy's linear algebra has beyond the tensor crate's.

use wgtensor::binding::{axis_of, renamed};
use wgtensor::prelude::*;
use wgtensor::{Operand, Result};

use crate::error::Sizes;
use crate::promotion::{floating, part_of, promote};
use crate::value::cast;

fn is_square(x: &Tensor) -> bool {
    matches!(x.shape(), [.., rows, columns] if rows == columns)
}

/// The matrices, or if they are said to be Hermitian, those that their lower triangles stand for.
pub fn hermitian_of(x: Tensor, is_hermitian: bool) -> Result<Tensor> {
    let x = floating(x)?;
    if !is_hermitian {
        return Ok(x);
    }
    ensure!(
        is_square(&x),
        LinAlg,
        "the matrices of shape {} are not square, so they cannot be Hermitian",
        Sizes(x.shape())
    );
    let below = x.tril(-1)?;
    below.add(below.mt().conj()).add(x.real().triu(0).tril(0))
}

/// Matrices whose lower triangles stand for the Hermitian matrices in the lower or upper triangle of `x`.
pub fn lower_of(x: Tensor, is_upper: bool) -> Result<Tensor> {
    let x = floating(x)?;
    // Any other shape is refused later, and has to be named as it was given.
    if is_upper && is_square(&x) { x.mt().conj() } else { Ok(x) }
}

/// The triangle that SciPy's `lower` and `unit_diagonal` name.
pub fn triangle(is_lower: bool, has_unit_diagonal: bool) -> Triangle {
    match (is_lower, has_unit_diagonal) {
        (true, false) => Triangle::Lower,
        (false, false) => Triangle::Upper,
        (true, true) => Triangle::UnitLower,
        (false, true) => Triangle::UnitUpper,
    }
}

/// In 32 bits, the default cutoff would drop the singular values of an ordinary fit, such as one over years.
fn doubled(dtype: DType) -> DType {
    promote(dtype, DType::F64)
}

/// The solution, residuals, rank and singular values. A negative `rcond` stands for the precision.
///
/// NumPy also empties the residuals where the rank is short, which would have to be read.
pub fn lstsq(a: Tensor, b: Tensor, rcond: Option<f64>) -> Result<[Tensor; 4]> {
    let (a, b) = (floating(a)?, floating(b)?);
    let (dtype, is_wide) = (promote(a.dtype(), b.dtype()), matches!(a.shape(), [rows, columns] if rows <= columns));
    let computed = if rcond.is_some_and(|rcond| rcond >= 0.0) { dtype } else { doubled(dtype) };
    let (a, b, real) = (cast(a, computed)?, cast(b, computed)?, part_of(dtype).unwrap_or(dtype));
    let fit = match rcond {
        Some(rcond) => a.lstsq_with(b, if rcond < 0.0 { f64::EPSILON / 2.0 } else { rcond }),
        None => a.lstsq(b),
    }?;
    let residuals = if is_wide { fit.residuals.slice(s![..., ..0])? } else { fit.residuals };
    Ok([
        cast(fit.solution, dtype)?,
        cast(residuals, real)?,
        fit.rank.cast(DType::I32)?,
        cast(fit.singular_values, real)?,
    ])
}

/// The pseudo-inverse of floats. Without `rtol` it is computed in 64 bits.
pub fn pinv(x: Tensor, rtol: Option<Operand>) -> Result<Tensor> {
    let dtype = x.dtype();
    match rtol {
        Some(rtol) => x.pinv_with(rtol),
        None => cast(cast(x, doubled(dtype)).pinv()?, dtype),
    }
}

pub fn vector_order(order: Option<&str>) -> Result<f64> {
    let order = order.unwrap_or("2");
    order.parse().map_err(|_| error!(Value, "'{order}' is no order for vectors"))
}

/// The norm of vectors along one axis, or of matrices over two. With neither `order` nor `axes`, the 2-norm of all elements.
pub fn norm(x: Tensor, order: Option<&str>, axes: Option<Vec<isize>>, keeps_axes: bool) -> Result<Tensor> {
    let (x, is_whole) = (floating(x)?, axes.is_none() && order.is_none());
    let (axes, are_vectors) = renamed("norm", || {
        let axes: Vec<usize> = match axes {
            Some(axes) => axes.iter().map(|&axis| axis_of(x.shape(), axis)).collect::<Result<_>>()?,
            None => (0..x.rank()).collect(),
        };
        let are_vectors = axes.len() == 1 || is_whole;
        let fits = are_vectors || matches!(axes[..], [rows, columns] if rows != columns);
        ensure!(fits, Value, "axes {} of shape {} are neither one axis nor two", Sizes(&axes), Sizes(x.shape()));
        Ok((axes, are_vectors))
    })?;
    if are_vectors {
        let order = vector_order(order)?;
        return if keeps_axes { x.vector_norm(order, keepdims(axes)) } else { x.vector_norm(order, axes) };
    }
    let order = renamed("matrix_norm", || order.unwrap_or("fro").parse())?;
    let norms = x.moveaxis(&axes, [-2, -1]).matrix_norm(order)?;
    let kept = (0..x.rank()).map(|axis| if axes.contains(&axis) { 1 } else { x.shape()[axis] });
    if keeps_axes { norms.reshape(Vec::from_iter(kept)) } else { Ok(norms) }
}
