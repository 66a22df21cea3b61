//! The reductions that pass over NaN.

use super::prelude::*;
use super::reductions::{Out, cumprod, cumsum, lessened, loosely, over, prod, reduce, sum};
use crate::{Reduction, moments};

fn is_exact(dtype: DType) -> bool {
    dtype.kind() < Kind::Float
}

fn with_nan_as(x: Array, value: i128) -> Result<Array> {
    if is_exact(x.dtype()) {
        return Ok(x);
    }
    let values = x.tensor()?;
    values.is_nan().select(value, &values).map(Array::new)
}

/// The same reduction, of the numbers in `x` alone.
fn of_numbers(x: &Array, options: Reduction) -> Result<Reduction> {
    if is_exact(x.dtype()) {
        return Ok(options);
    }
    for given in options.dtype.into_iter().chain(options.out.as_ref().map(Array::dtype)) {
        ensure!(!is_exact(given), DType, "the result for {} has to be float or complex, not {given}", x.dtype());
    }
    let is_number = x.tensor().is_nan().logical_not()?;
    let mask = options.mask.iter().try_fold(is_number, |is_number, mask| is_number.bitwise_and(mask.tensor()))?;
    Ok(Reduction { mask: Some(Array::new(mask)), ..options })
}

/// `nanvar`, or with `is_root` `nanstd`.
fn spread(x: &Array, options: Reduction, correction: f64, mean: Option<Array>, is_root: bool) -> Result<Array> {
    let of_all = if is_root { moments::std } else { moments::var };
    if is_exact(x.dtype()) {
        return of_all(x, &options, correction, mean.as_ref());
    }
    let is_plain = options.dtype.is_none() && options.mask.is_none() && mean.is_none() && x.rank() > 0;
    let mut options = of_numbers(x, options)?;
    let (out, chosen) = (options.out.take(), axes(options.axes.clone(), options.keepdims));
    let result = Array::result(match options.mask.as_ref().filter(|_| !is_plain) {
        None if is_root => x.tensor().nanstd(chosen, correction),
        None => x.tensor().nanvar(chosen, correction),
        Some(mask) => {
            let (result, mask) = (of_all(x, &options, correction, mean.as_ref())?, mask.tensor()?);
            let count = mask.count_nonzero(loosely(&mask, options.axes, options.keepdims));
            count.gt(correction).select(result.tensor(), f64::NAN)
        }
    }?);
    let Some(out) = out else { return Ok(result) };
    out.store("out", &result, Casting::SameKind).map(|()| out)
}

functions! { device;
    /// `sum`, with NaN taken as 0.
    fn nansum(
        a: Array, axis: Axis = null, dtype: Option<DType> = null, out: Out = null, keepdims: bool = false,
        initial: Option<Value> = null, r#where: Mask = true,
    ) -> Array {
        sum(device, with_nan_as(a, 0)?, axis, dtype, out, keepdims, initial, r#where)
    }

    /// `prod`, with NaN taken as 1.
    fn nanprod(
        a: Array, axis: Axis = null, dtype: Option<DType> = null, out: Out = null, keepdims: bool = false,
        initial: Option<Value> = null, r#where: Mask = true,
    ) -> Array {
        prod(device, with_nan_as(a, 1)?, axis, dtype, out, keepdims, initial, r#where)
    }

    /// `cumsum`, with NaN taken as 0.
    fn nancumsum(a: Array, axis: Option<isize> = null, dtype: Option<DType> = null, out: Out = null) -> Array {
        cumsum(device, with_nan_as(a, 0)?, axis, dtype, out)
    }

    /// `cumprod`, with NaN taken as 1.
    fn nancumprod(a: Array, axis: Option<isize> = null, dtype: Option<DType> = null, out: Out = null) -> Array {
        cumprod(device, with_nan_as(a, 1)?, axis, dtype, out)
    }

    /// The largest of the values that are not NaN.
    fn nanmax(
        a: Array, axis: Axis = null, out: Out = null, keepdims: bool = false, initial: Option<Value> = null,
        r#where: Mask = true,
    ) -> Array {
        reduce(&op::fmax, &a, &over(axis, None, out, keepdims, initial, r#where))
    }

    /// The smallest of the values that are not NaN.
    fn nanmin(
        a: Array, axis: Axis = null, out: Out = null, keepdims: bool = false, initial: Option<Value> = null,
        r#where: Mask = true,
    ) -> Array {
        reduce(&op::fmin, &a, &over(axis, None, out, keepdims, initial, r#where))
    }

    /// `argmax` of the values that are not NaN. Nothing but NaN is an error when the result is read.
    fn nanargmax(a: Tensor, axis: Option<isize> = null; keepdims: bool = false) -> Tensor {
        a.nanargmax(loosely(&a, axis.map(|axis| vec![axis]), keepdims))
    }

    /// `argmin` of the values that are not NaN. Nothing but NaN is an error when the result is read.
    fn nanargmin(a: Tensor, axis: Option<isize> = null; keepdims: bool = false) -> Tensor {
        a.nanargmin(loosely(&a, axis.map(|axis| vec![axis]), keepdims))
    }

    /// The mean of the values that are not NaN.
    fn nanmean(
        a: Array, axis: Axis = null, dtype: Option<DType> = null, out: Out = null, keepdims: bool = false;
        r#where: Mask = true,
    ) -> Array {
        moments::mean(&a, &of_numbers(&a, over(axis, dtype, out, keepdims, None, r#where))?)
    }

    /// The `var` of the values that are not NaN, and NaN where there are no more than `ddof`.
    fn nanvar(
        a: Array, axis: Axis = null, dtype: Option<DType> = null, out: Out = null, ddof: f64 = 0,
        keepdims: bool = false; r#where: Mask = true, mean: Option<Array> = null, correction: f64 = 0,
    ) -> Array {
        spread(&a, over(axis, dtype, out, keepdims, None, r#where), lessened(ddof, correction)?, mean, false)
    }

    /// The square root of `nanvar`.
    fn nanstd(
        a: Array, axis: Axis = null, dtype: Option<DType> = null, out: Out = null, ddof: f64 = 0,
        keepdims: bool = false; r#where: Mask = true, mean: Option<Array> = null, correction: f64 = 0,
    ) -> Array {
        spread(&a, over(axis, dtype, out, keepdims, None, r#where), lessened(ddof, correction)?, mean, true)
    }
}
