//! The functions that combine the entries of axes.

use wgtensor::binding::Op;

use super::prelude::*;
use super::shapes::along;
use crate::Reduction;

type Out = Option<Destination>;

pub(super) fn over(
    axes: Axis,
    dtype: Option<DType>,
    out: Out,
    keepdims: bool,
    initial: Option<Value>,
    mask: Option<Array>,
) -> Reduction {
    Reduction { axes, keepdims, dtype, out: out.map(|out| out.0), initial, mask }
}

fn reduce(ufunc: &'static Op, x: &Array, options: &Reduction) -> Result<Array> {
    Ufunc::of(ufunc)?.reduce(x, options)
}

fn running(
    ufunc: &'static Op,
    x: Array,
    axis: Option<isize>,
    dtype: Option<DType>,
    has_initial: bool,
) -> Result<Array> {
    Ufunc::of(ufunc)?.cumulative(&x, axis, has_initial, &over(None, dtype, None, false, None, None))
}

fn flat(x: Tensor, axis: Option<isize>) -> Result<Array> {
    Ok(Array::new(along(x, axis)?.0))
}

fn with_nan_as(x: Tensor, value: i128) -> Result<Array> {
    let is_float = x.dtype().kind() >= Kind::Float;
    Ok(Array::new(if is_float { x.is_nan().select(value, &x)? } else { x }))
}

fn lessened(ddof: f64, correction: f64) -> Result<f64> {
    ensure!(ddof == 0.0 || correction == 0.0, Value, "`ddof` is another name for `correction`, so give only one");
    Ok(ddof + correction)
}

fn one(axis: Option<isize>, keepdims: bool) -> wgtensor::Axes {
    axes(axis.map(|axis| vec![axis]), keepdims)
}

functions! { device;
    /// The sum over these axes, or over all. Without a `dtype`, bools and ints give 64 bits.
    fn sum(
        a: Array, axis: Axis = null, dtype: Option<DType> = null, out: Out = null, keepdims: bool = false,
        initial: Option<Value> = null, r#where: Option<Array> = null,
    ) -> Array {
        reduce(&op::add, &a, &over(axis, dtype, out, keepdims, initial, r#where))
    }

    /// The product over these axes, or over all. Without a `dtype`, bools and ints give 64 bits.
    fn prod(
        a: Array, axis: Axis = null, dtype: Option<DType> = null, out: Out = null, keepdims: bool = false,
        initial: Option<Value> = null, r#where: Option<Array> = null,
    ) -> Array {
        reduce(&op::mul, &a, &over(axis, dtype, out, keepdims, initial, r#where))
    }

    /// The largest value over these axes, or over all. NaN wins.
    #[alias(amax)]
    fn max(
        a: Array, axis: Axis = null, out: Out = null, keepdims: bool = false, initial: Option<Value> = null,
        r#where: Option<Array> = null,
    ) -> Array {
        reduce(&op::maximum, &a, &over(axis, None, out, keepdims, initial, r#where))
    }

    /// The smallest value over these axes, or over all. NaN wins.
    #[alias(amin)]
    fn min(
        a: Array, axis: Axis = null, out: Out = null, keepdims: bool = false, initial: Option<Value> = null,
        r#where: Option<Array> = null,
    ) -> Array {
        reduce(&op::minimum, &a, &over(axis, None, out, keepdims, initial, r#where))
    }

    /// Whether every element is nonzero, over these axes or over all.
    fn all(
        a: Array, axis: Axis = null, out: Out = null, keepdims: bool = false; r#where: Option<Array> = null,
    ) -> Array {
        reduce(&op::logical_and, &a, &over(axis, None, out, keepdims, None, r#where))
    }

    /// Whether some element is nonzero, over these axes or over all.
    fn any(
        a: Array, axis: Axis = null, out: Out = null, keepdims: bool = false; r#where: Option<Array> = null,
    ) -> Array {
        reduce(&op::logical_or, &a, &over(axis, None, out, keepdims, None, r#where))
    }

    /// The first index of the largest value along an axis, or in the flattened array.
    fn argmax(a: Tensor, axis: Option<isize> = null; keepdims: bool = false) -> Tensor {
        a.argmax(one(axis, keepdims))
    }

    /// The first index of the smallest value along an axis, or in the flattened array.
    fn argmin(a: Tensor, axis: Option<isize> = null; keepdims: bool = false) -> Tensor {
        a.argmin(one(axis, keepdims))
    }

    /// The number of elements that are not zero, over these axes or over all.
    fn count_nonzero(a: Tensor, axis: Axis = null; keepdims: bool = false) -> Tensor {
        a.count_nonzero(axes(axis, keepdims))
    }

    /// The mean over these axes, or over all. That of no elements is NaN.
    fn mean(
        a: Array, axis: Axis = null, dtype: Option<DType> = null, out: Out = null, keepdims: bool = false;
        r#where: Option<Array> = null,
    ) -> Array {
        crate::mean(&a, &over(axis, dtype, out, keepdims, None, r#where))
    }

    /// The variance, about `mean` if that is given, with a divisor of the count less `ddof` (or `correction`).
    fn var(
        a: Array, axis: Axis = null, dtype: Option<DType> = null, out: Out = null, ddof: f64 = 0,
        keepdims: bool = false; r#where: Option<Array> = null, mean: Option<Array> = null, correction: f64 = 0,
    ) -> Array {
        crate::var(&a, &over(axis, dtype, out, keepdims, None, r#where), lessened(ddof, correction)?, mean.as_ref())
    }

    /// The square root of `var`.
    fn std(
        a: Array, axis: Axis = null, dtype: Option<DType> = null, out: Out = null, ddof: f64 = 0,
        keepdims: bool = false; r#where: Option<Array> = null, mean: Option<Array> = null, correction: f64 = 0,
    ) -> Array {
        crate::std(&a, &over(axis, dtype, out, keepdims, None, r#where), lessened(ddof, correction)?, mean.as_ref())
    }

    /// The running sums along an axis, or of the flattened array.
    fn cumsum(a: Tensor, axis: Option<isize> = null, dtype: Option<DType> = null) -> Array {
        running(&op::add, flat(a, axis)?, axis, dtype, false)
    }

    /// The running products along an axis, or of the flattened array.
    fn cumprod(a: Tensor, axis: Option<isize> = null, dtype: Option<DType> = null) -> Array {
        running(&op::mul, flat(a, axis)?, axis, dtype, false)
    }

    /// The running sums along an axis, after a 0 if `include_initial` is true.
    fn cumulative_sum(
        x: Array; axis: Option<isize> = null, dtype: Option<DType> = null, include_initial: bool = false,
    ) -> Array {
        running(&op::add, x, axis, dtype, include_initial)
    }

    /// The running products along an axis, after a 1 if `include_initial` is true.
    fn cumulative_prod(
        x: Array; axis: Option<isize> = null, dtype: Option<DType> = null, include_initial: bool = false,
    ) -> Array {
        running(&op::mul, x, axis, dtype, include_initial)
    }

    /// The largest value so far along an axis.
    fn cummax(x: Tensor, axis: isize = 0) -> Tensor {
        x.cummax(axis)
    }

    /// The smallest value so far along an axis.
    fn cummin(x: Tensor, axis: isize = 0) -> Tensor {
        x.cummin(axis)
    }

    /// `sum`, with NaN taken as 0.
    fn nansum(
        a: Tensor, axis: Axis = null, dtype: Option<DType> = null, out: Out = null, keepdims: bool = false,
    ) -> Array {
        sum(device, with_nan_as(a, 0)?, axis, dtype, out, keepdims, None, None)
    }

    /// `prod`, with NaN taken as 1.
    fn nanprod(
        a: Tensor, axis: Axis = null, dtype: Option<DType> = null, out: Out = null, keepdims: bool = false,
    ) -> Array {
        prod(device, with_nan_as(a, 1)?, axis, dtype, out, keepdims, None, None)
    }

    /// `cumsum`, with NaN taken as 0.
    fn nancumsum(a: Tensor, axis: Option<isize> = null, dtype: Option<DType> = null) -> Array {
        cumsum(device, with_nan_as(a, 0)?.tensor()?, axis, dtype)
    }

    /// `cumprod`, with NaN taken as 1.
    fn nancumprod(a: Tensor, axis: Option<isize> = null, dtype: Option<DType> = null) -> Array {
        cumprod(device, with_nan_as(a, 1)?.tensor()?, axis, dtype)
    }

    /// The largest of the values that are not NaN.
    fn nanmax(a: Array, axis: Axis = null, out: Out = null, keepdims: bool = false) -> Array {
        reduce(&op::fmax, &a, &over(axis, None, out, keepdims, None, None))
    }

    /// The smallest of the values that are not NaN.
    fn nanmin(a: Array, axis: Axis = null, out: Out = null, keepdims: bool = false) -> Array {
        reduce(&op::fmin, &a, &over(axis, None, out, keepdims, None, None))
    }

    /// `argmax` of the values that are not NaN. Nothing but NaN is an error when the result is read.
    fn nanargmax(a: Tensor, axis: Option<isize> = null; keepdims: bool = false) -> Tensor {
        a.nanargmax(one(axis, keepdims))
    }

    /// `argmin` of the values that are not NaN. Nothing but NaN is an error when the result is read.
    fn nanargmin(a: Tensor, axis: Option<isize> = null; keepdims: bool = false) -> Tensor {
        a.nanargmin(one(axis, keepdims))
    }

    /// The mean of the values that are not NaN.
    fn nanmean(a: Tensor, axis: Axis = null; keepdims: bool = false) -> Tensor {
        a.nanmean(axes(axis, keepdims))
    }

    /// The `var` of the values that are not NaN.
    fn nanvar(a: Tensor, axis: Axis = null; ddof: f64 = 0, keepdims: bool = false, correction: f64 = 0) -> Tensor {
        a.nanvar(axes(axis, keepdims), lessened(ddof, correction)?)
    }

    /// The square root of `nanvar`.
    fn nanstd(a: Tensor, axis: Axis = null; ddof: f64 = 0, keepdims: bool = false, correction: f64 = 0) -> Tensor {
        a.nanstd(axes(axis, keepdims), lessened(ddof, correction)?)
    }
}
