//! The functions that combine the entries of axes.

use wgtensor::binding::Op;

use super::prelude::*;
use crate::{Reduction, moments};

pub(super) type Out = Option<Destination>;

pub(super) fn over(
    axes: Axis,
    dtype: Option<DType>,
    out: Out,
    keepdims: bool,
    initial: Option<Value>,
    mask: Mask,
) -> Reduction {
    Reduction { axes, keepdims, dtype, out: out.map(|out| out.0), initial, mask: mask.0 }
}

pub(super) fn reduce(ufunc: &'static Op, x: &Array, options: &Reduction) -> Result<Array> {
    Ufunc::of(ufunc)?.reduce(x, options)
}

/// The running results of `ufunc`, after its identity if `has_initial`.
fn running(
    ufunc: &'static Op,
    x: &Array,
    axis: Option<isize>,
    dtype: Option<DType>,
    out: Out,
    has_initial: bool,
) -> Result<Array> {
    Ufunc::of(ufunc)?.cumulative(x, axis, has_initial, &over(None, dtype, out, false, None, Mask(None)))
}

fn flat(x: Array, axis: Option<isize>) -> Result<Array> {
    if axis.is_none() { x.tensor().reshape(-1).map(Array::new) } else { Ok(x) }
}

/// A scalar has no axes, but NumPy lets it be reduced over a first or last one.
pub(super) fn loosely(x: &Tensor, axis: Axis, keepdims: bool) -> wgtensor::Axes {
    axes(axis.filter(|axis| x.rank() > 0 || !matches!(axis[..], [0 | -1])), keepdims)
}

pub(super) fn lessened(ddof: f64, correction: f64) -> Result<f64> {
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
        initial: Option<Value> = null, r#where: Mask = true,
    ) -> Array {
        reduce(&op::add, &a, &over(axis, dtype, out, keepdims, initial, r#where))
    }

    /// The product over these axes, or over all. Without a `dtype`, bools and ints give 64 bits.
    fn prod(
        a: Array, axis: Axis = null, dtype: Option<DType> = null, out: Out = null, keepdims: bool = false,
        initial: Option<Value> = null, r#where: Mask = true,
    ) -> Array {
        reduce(&op::mul, &a, &over(axis, dtype, out, keepdims, initial, r#where))
    }

    /// The largest value over these axes, or over all. NaN wins.
    #[alias(amax)]
    fn max(
        a: Array, axis: Axis = null, out: Out = null, keepdims: bool = false, initial: Option<Value> = null,
        r#where: Mask = true,
    ) -> Array {
        reduce(&op::maximum, &a, &over(axis, None, out, keepdims, initial, r#where))
    }

    /// The smallest value over these axes, or over all. NaN wins.
    #[alias(amin)]
    fn min(
        a: Array, axis: Axis = null, out: Out = null, keepdims: bool = false, initial: Option<Value> = null,
        r#where: Mask = true,
    ) -> Array {
        reduce(&op::minimum, &a, &over(axis, None, out, keepdims, initial, r#where))
    }

    /// Whether every element is nonzero, over these axes or over all.
    fn all(
        a: Array, axis: Axis = null, out: Out = null, keepdims: bool = false; r#where: Mask = true,
    ) -> Array {
        reduce(&op::logical_and, &a, &over(axis, None, out, keepdims, None, r#where))
    }

    /// Whether some element is nonzero, over these axes or over all.
    fn any(
        a: Array, axis: Axis = null, out: Out = null, keepdims: bool = false; r#where: Mask = true,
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
        a.count_nonzero(loosely(&a, axis, keepdims))
    }

    /// The mean over these axes, or over all. That of no elements is NaN.
    fn mean(
        a: Array, axis: Axis = null, dtype: Option<DType> = null, out: Out = null, keepdims: bool = false;
        r#where: Mask = true,
    ) -> Array {
        crate::mean(&a, &over(axis, dtype, out, keepdims, None, r#where))
    }

    /// The variance, about `mean` if that is given, with a divisor of the count less `ddof` (or `correction`).
    fn var(
        a: Array, axis: Axis = null, dtype: Option<DType> = null, out: Out = null, ddof: f64 = 0,
        keepdims: bool = false; r#where: Mask = true, mean: Option<Array> = null, correction: f64 = 0,
    ) -> Array {
        moments::var(&a, &over(axis, dtype, out, keepdims, None, r#where), lessened(ddof, correction)?, mean.as_ref())
    }

    /// The square root of `var`.
    fn std(
        a: Array, axis: Axis = null, dtype: Option<DType> = null, out: Out = null, ddof: f64 = 0,
        keepdims: bool = false; r#where: Mask = true, mean: Option<Array> = null, correction: f64 = 0,
    ) -> Array {
        moments::std(&a, &over(axis, dtype, out, keepdims, None, r#where), lessened(ddof, correction)?, mean.as_ref())
    }

    /// The running sums along an axis, or of the flattened array.
    fn cumsum(a: Array, axis: Option<isize> = null, dtype: Option<DType> = null, out: Out = null) -> Array {
        running(&op::add, &flat(a, axis)?, axis, dtype, out, false)
    }

    /// The running products along an axis, or of the flattened array.
    fn cumprod(a: Array, axis: Option<isize> = null, dtype: Option<DType> = null, out: Out = null) -> Array {
        running(&op::mul, &flat(a, axis)?, axis, dtype, out, false)
    }

    /// The running sums along an axis, after a 0 if `include_initial` is true.
    fn cumulative_sum(
        x: Array; axis: Option<isize> = null, dtype: Option<DType> = null, out: Out = null, include_initial: bool = false,
    ) -> Array {
        running(&op::add, &x, axis, dtype, out, include_initial)
    }

    /// The running products along an axis, after a 1 if `include_initial` is true.
    fn cumulative_prod(
        x: Array; axis: Option<isize> = null, dtype: Option<DType> = null, out: Out = null, include_initial: bool = false,
    ) -> Array {
        running(&op::mul, &x, axis, dtype, out, include_initial)
    }

    /// The largest value so far along an axis.
    fn cummax(x: Tensor, axis: isize = 0) -> Tensor {
        x.cummax(axis)
    }

    /// The smallest value so far along an axis.
    fn cummin(x: Tensor, axis: isize = 0) -> Tensor {
        x.cummin(axis)
    }
}
