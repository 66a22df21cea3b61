//! Means and spreads, with NumPy's `dtype`, `out` and `where`.

use wgtensor::binding::renamed;
use wgtensor::prelude::*;
use wgtensor::{Kind, Result};

use crate::promotion::{part_of, promote};
use crate::value::cast;
use crate::{Array, Reduction};

/// The values of `x` as the options have them computed.
fn terms(x: &Array, options: &Reduction) -> Result<Tensor> {
    match (options.dtype, &options.out) {
        (Some(dtype), _) if dtype.kind() >= x.dtype().kind() || x.dtype().is_float() => cast(x.tensor()?, dtype),
        (None, Some(out)) if out.dtype().kind() >= Kind::Float => cast(x.tensor()?, promote(x.dtype(), out.dtype())),
        _ => x.tensor(),
    }
}

/// Ints as `f64`, and narrow floats as `f32`, and the dtype that their mean has.
fn widened(x: &Tensor) -> Result<(Tensor, DType)> {
    let dtype = if x.dtype().kind() < Kind::Float { DType::F64 } else { x.dtype() };
    Ok((cast(x.clone(), promote(dtype, DType::F32))?, dtype))
}

/// The mean of the elements that count. That of none is NaN.
pub fn mean(x: &Array, options: &Reduction) -> Result<Array> {
    let result = renamed("mean", || {
        let (values, axes) = (terms(x, options)?, options.axes_of(x.shape()));
        let mean = match options.mask_for(x.shape())? {
            None => values.mean(axes)?,
            Some(mask) => {
                let (wide, dtype) = widened(&values)?;
                cast(mask.select(wide, 0).sum(axes.clone()).div(mask.count_nonzero(axes))?, dtype)?
            }
        };
        options.dtype.map_or(Ok(mean.clone()), |dtype| cast(mean, dtype))
    })?;
    options.deliver("mean", result)
}

/// The mean square of the distances from their mean, or from `centre`, with the count less `correction` as its divisor.
pub fn var(x: &Array, options: &Reduction, correction: f64, centre: Option<&Array>) -> Result<Array> {
    options.deliver("var", renamed("var", || spread(x, options, correction, centre, false))?)
}

/// The square root of [`var`].
pub fn std(x: &Array, options: &Reduction, correction: f64, centre: Option<&Array>) -> Result<Array> {
    options.deliver("std", renamed("std", || spread(x, options, correction, centre, true))?)
}

fn spread(x: &Array, options: &Reduction, correction: f64, centre: Option<&Array>, is_root: bool) -> Result<Tensor> {
    let (values, axes, mask) = (terms(x, options)?, options.axes_of(x.shape()), options.mask_for(x.shape())?);
    let spread = if mask.is_none() && centre.is_none() {
        if is_root { values.std(axes, correction) } else { values.var(axes, correction) }?
    } else {
        let (wide, dtype) = widened(&values)?;
        let mask = mask.map_or_else(|| Tensor::ones(x.device(), x.shape(), DType::Bool), Ok)?;
        let own = || mask.select(&wide, 0).sum(keepdims(axes.clone())).div(mask.count_nonzero(keepdims(axes.clone())));
        let centre = centre.map_or_else(own, |centre| cast(centre.tensor()?, wide.dtype()));
        let squares = mask.select(wide.sub(centre), 0).abs().square().sum(axes.clone())?;
        let var = squares.div(mask.count_nonzero(axes).cast(squares.dtype()).sub(correction).maximum(0))?;
        cast(if is_root { var.sqrt()? } else { var }, part_of(dtype).unwrap_or(dtype))?
    };
    options.dtype.map_or(Ok(spread.clone()), |dtype| cast(spread, dtype))
}
