//! NumPy's, SciPy's and PyTorch's dtypes and argument forms around some ops of the tensor crate.

use wgtensor::binding::{axis_of, op, renamed};
use wgtensor::prelude::*;
use wgtensor::{Axes, Kind, Result};

use crate::Ufunc;
use crate::error::Sizes;
use crate::promotion::{promote, result_type};
use crate::value::cast;

/// The sum of products over the last axis of `a` and that of `b` which is `from_end`, or its only one. Scalars multiply.
pub fn dot(a: Tensor, b: Tensor, from_end: usize) -> Result<Tensor> {
    let (dtype, axis) = (promote(a.dtype(), b.dtype()), b.rank().saturating_sub(from_end));
    let (a, b) = (cast(a, dtype)?, cast(b, dtype)?);
    let (Some(own), Some(other)) = (a.shape().last(), b.shape().get(axis)) else { return a.mul(b) };
    let (left, right) = (Sizes(a.shape()), Sizes(b.shape()));
    ensure!(own == other, Shape, "the last axis of shape {left} does not fit axis {axis} of shape {right}");
    a.tensordot(&b, -1, axis)
}

/// The mean by `weights`, and their sum.
pub fn average(x: Tensor, weights: Tensor, axes: Option<Vec<isize>>, keeps_axes: bool) -> Result<(Tensor, Tensor)> {
    renamed("average", || {
        let (own, given) = (Sizes(x.shape()), Sizes(weights.shape()));
        ensure!(axes.is_some() || own.0 == given.0, DType, "weights of shape {given} need an `axis` of shape {own}");
        let least = if x.dtype().kind() < Kind::Float { DType::F64 } else { x.dtype() };
        let dtype = result_type([x.dtype(), weights.dtype(), least], Kind::Bool);
        let axes = axes.map_or_else(|| Axes::from(..), Axes::from);
        cast(x, dtype)?.average(cast(weights, dtype), if keeps_axes { keepdims(axes) } else { axes })
    })
}

/// A matrix with a row for each variable of `first` and `second`, in which they are rows or else columns.
pub fn variables(first: Tensor, second: Option<Tensor>, are_rows: bool, dtype: Option<DType>) -> Result<Tensor> {
    let parts = Vec::from_iter([first].into_iter().chain(second));
    let dtype = dtype.unwrap_or_else(|| result_type(parts.iter().map(Tensor::dtype).chain([DType::F64]), Kind::Bool));
    ensure!(dtype.kind() >= Kind::Float, DType, "`dtype` has to be float or complex, not {dtype}");
    let rows = |(at, part): (usize, &Tensor)| match *part.shape() {
        [_, _, _, ..] => Err(error!(Value, "the observations have at most 2 axes, not shape {}", Sizes(part.shape()))),
        [len, _] if !are_rows && (at == 0 || len != 1) => cast(part.mt()?, dtype),
        [_, _] => cast(part.clone(), dtype),
        _ => cast(part.reshape([1, part.len()])?, dtype),
    };
    let mut rows = parts.iter().enumerate().map(rows).collect::<Result<Vec<_>>>()?;
    match rows.len() {
        _ if rows[0].shape()[0] == 0 => Tensor::zeros(rows[0].device(), [0, 1], DType::F64),
        1 => Ok(rows.remove(0)),
        _ => Tensor::concat(&rows, 0),
    }
}

/// At `x`, the function that is straight between `values` at `points`, in 64 bits. `beyond` has what it is before and after.
pub fn interp(
    x: Tensor,
    points: Tensor,
    values: Tensor,
    beyond: [Option<Tensor>; 2],
    period: Option<f64>,
) -> Result<Tensor> {
    renamed("interp", || {
        let [x, points, values] = [x, points, values].map(|each| cast(each.clone(), promote(each.dtype(), DType::F64)));
        let (x, points, values) = (x?, points?, values?);
        if x.is_empty() && points.shape() == [0] && values.shape() == [0] {
            return x.cast(values.dtype());
        }
        if let Some(period) = period {
            return x.interp_with(points, values, period);
        }
        let mut result = x.interp(&points, &values)?;
        let [before, after] = beyond;
        if let Some(before) = before {
            result = x.lt(points.slice(s![0])).select(cast(before, values.dtype()), result)?;
        }
        if let Some(after) = after {
            result = x.gt(points.slice(s![-1])).select(cast(after, values.dtype()), result)?;
        }
        Ok(result)
    })
}

/// SciPy's `softmax` or its logarithm, over several axes at once or over all.
pub fn softmax(x: &Tensor, axes: Option<Vec<isize>>, is_log: bool) -> Result<Tensor> {
    renamed(if is_log { "log_softmax" } else { "softmax" }, || {
        let along = |x: &Tensor, axis: usize| if is_log { x.log_softmax(axis) } else { x.softmax(axis) };
        let axes: Vec<usize> = match axes {
            Some(axes) => axes.iter().map(|&axis| axis_of(x.shape(), axis)).collect::<Result<_>>()?,
            None => (0..x.rank()).collect(),
        };
        if let [axis] = axes[..] {
            return along(x, axis);
        }
        let first = Vec::from_iter(0..axes.len());
        let moved = x.moveaxis(&axes, &first)?;
        let (chosen, others) = moved.shape().split_at(axes.len());
        let columns = moved.reshape([&[chosen.iter().product()], others].concat())?;
        along(&columns, 0).reshape(moved.shape()).moveaxis(first, axes)
    })
}

/// The product of a linear layer plus its bias. As in a convolution, the bias does not change a float dtype.
pub fn biased(product: Tensor, bias: Tensor) -> Result<Tensor> {
    renamed("linear", || {
        let (own, given) = (Sizes(product.shape()), Sizes(bias.shape()));
        let fits = bias.broadcast_to(own.0).is_ok();
        ensure!(fits, Shape, "a bias of shape {given} does not broadcast to the result's {own}");
        let bias = if product.dtype().is_float() { cast(bias, product.dtype())? } else { bias };
        Ufunc::of(&op::add)?.apply(&product.device().clone(), &[product.into(), bias.into()])
    })
}
