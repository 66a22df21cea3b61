//! Running sums, products and extremes.

use crate::dtype::DType;
use crate::error::{Result, named};
use crate::layout::Int;
use crate::plan::{Cumulative, Reducer};
use crate::tensor::Tensor;

/// # Scans
///
/// They accumulate and fuse as [reductions](#reductions) do.
impl Tensor {
    /// The running sum along `axis`, with the dtypes and the bound of [`sum`](Self::sum). It never falls at a value that
    /// is not negative unless an earlier one was, and never moves at a zero.
    #[doc = example!([1, 2, 3], "cumsum(0)", i64: [1, 3, 6])]
    #[doc = axis_errors!()]
    pub fn cumsum(&self, axis: impl Int) -> Result<Self> {
        named("cumsum", || self.scan("cumsum", Reducer::SUM, self.axis(axis)?))
    }

    /// The running product along `axis`, with the dtypes of [`prod`](Self::prod).
    #[doc = example!([1, 2, 3], "cumprod(0)", i64: [1, 2, 6])]
    #[doc = axis_errors!()]
    pub fn cumprod(&self, axis: impl Int) -> Result<Self> {
        named("cumprod", || self.scan("cumprod", Reducer::PROD, self.axis(axis)?))
    }

    /// The largest value so far along `axis`, for every dtype. From a NaN on it is NaN.
    #[doc = example!([1, 3, 2], "cummax(0)", i32: [1, 3, 3])]
    #[doc = axis_errors!()]
    pub fn cummax(&self, axis: impl Int) -> Result<Self> {
        named("cummax", || self.scan_to("cummax", Reducer::MAX, self.axis(axis)?, self.compared_in(), self.dtype()))
    }

    /// The smallest value so far along `axis`, for every dtype. From a NaN on it is NaN.
    #[doc = example!([2, 3, 1], "cummin(0)", i32: [2, 2, 1])]
    #[doc = axis_errors!()]
    pub fn cummin(&self, axis: impl Int) -> Result<Self> {
        named("cummin", || self.scan_to("cummin", Reducer::MIN, self.axis(axis)?, self.compared_in(), self.dtype()))
    }

    fn scan(&self, name: &'static str, reducer: Reducer, axis: usize) -> Result<Self> {
        self.scan_to(name, reducer, axis, self.total_dtype().computed_in(), self.total_dtype())
    }

    pub(crate) fn scan_to(
        &self,
        name: &'static str,
        reducer: Reducer,
        axis: usize,
        computed_in: DType,
        dtype: DType,
    ) -> Result<Self> {
        let cumulative = Cumulative { name, reducer, axis, len: self.shape()[axis], computed_in };
        let [running] = self.apply(cumulative, [], [(dtype, self.shape())])?;
        Ok(running)
    }
}
