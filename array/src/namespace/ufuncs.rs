//! A ufunc's call with keywords, and its methods.

use super::prelude::*;
use super::reductions::over;
use crate::Options;

fn options(out: Option<Destination>, mask: Mask, dtype: Option<DType>, casting: Casting) -> Options {
    Options { out: out.map(|out| out.0), mask: mask.0, dtype, casting }
}

functions! { device;
    /// The results go to `out`, and only where `where` is true. They are computed in `dtype`.
    fn call(
        ufunc: Ufunc, operands: Rest<Argument>; out: Option<Destination> = null, r#where: Mask = true,
        dtype: Option<DType> = null, casting: Casting = "same_kind",
    ) -> Array {
        ufunc.call(device, &super::operands(device, &operands.0)?, &options(out, r#where, dtype, casting))
    }

    /// The elements along these axes put together from the left, after `initial`, as far as `where` is true.
    fn reduce(
        ufunc: Ufunc, array: Array, axis: Axis = 0, dtype: Option<DType> = null, out: Option<Destination> = null,
        keepdims: bool = false, initial: Option<Value> = null, r#where: Mask = true,
    ) -> Array {
        ufunc.reduce(&array, &over(axis, dtype, out, keepdims, initial, r#where))
    }

    /// The running results along an axis.
    fn accumulate(
        ufunc: Ufunc, array: Array, axis: isize = 0, dtype: Option<DType> = null, out: Option<Destination> = null,
    ) -> Array {
        ufunc.accumulate(&array, axis, &over(None, dtype, out, false, None, Mask(None)))
    }

    /// The reduction from each of `indices` to the next, or to the end. Where the next is no greater, that entry.
    fn reduceat(
        ufunc: Ufunc, array: Array, indices: Whole, axis: isize = 0, dtype: Option<DType> = null,
    ) -> Later<Array> {
        later(ufunc.reduceat(array, Array::new(indices.0.tensor(device)?), axis, dtype))
    }

    /// Its result for each element of `a` with each of `b`.
    fn outer(
        ufunc: Ufunc, a: Array, b: Array; out: Option<Destination> = null, r#where: Mask = true,
        dtype: Option<DType> = null, casting: Casting = "same_kind",
    ) -> Array {
        ufunc.outer(&a, &b, &options(out, r#where, dtype, casting))
    }
}
