//! Reductions along axes.

pub mod calculus;
pub mod centre;
pub mod differences;
pub mod nan;
pub mod scan;
pub mod variance;

use super::elementwise::op;
use crate::IntoTensor;
use crate::dtype::{DType, Kind, Scalar};
use crate::error::{Result, ensure, named};
use crate::layout::{Axes, Int, PerAxis};
use crate::op::Kinds;
use crate::plan::{Reduce, Reducer};
use crate::tensor::Tensor;
use crate::tensor::promote::Operands;

/// # Reductions
///
/// `axes` is `..`, one axis or a list, and any of these inside [`keepdims`](crate::keepdims). Narrow floats accumulate
/// in `f32`. The same input on the same device gives the same bits on every run. Elementwise ops beneath them fuse
/// in, and so do those that follow them.
impl Tensor {
    /// The sum, for every dtype. Bool and signed ints give `i64`, unsigned ints `u64`. Floats are within 64 ULP of the
    /// sum of magnitudes, at any length.
    #[doc = example!([1, 2, 3, 4] in [2, 2], "sum(0)", i64: [4, 6])]
    #[doc = axis_errors!()]
    pub fn sum(&self, axes: impl Into<Axes>) -> Result<Self> {
        named("sum", || self.total(Reducer::SUM, &axes.into()))
    }

    /// The product, for every dtype. Bool and signed ints give `i64`, unsigned ints `u64`. A product of floats overflows or
    /// underflows only where its result does.
    #[doc = example!([1, 2, 3, 4] in [2, 2], "prod(..)", i64: [24])]
    #[doc = axis_errors!()]
    pub fn prod(&self, axes: impl Into<Axes>) -> Result<Self> {
        named("prod", || self.total(Reducer::PROD, &axes.into()))
    }

    /// The mean, float-valued or complex. That of nothing is NaN.
    #[doc = example!([1, 2, 3, 4] in [2, 2], "mean(-1)", f32: [1.5, 3.5])]
    #[doc = axis_errors!()]
    pub fn mean(&self, axes: impl Into<Axes>) -> Result<Self> {
        named("mean", || self.statistic(Reducer::MEAN, Kinds::FLOAT_VALUED_AND_COMPLEX, &axes.into(), 0))
    }

    /// `log(sum(exp(self)))` without overflow, float-valued.
    #[doc = example!([100, 100], "logsumexp(0)", about [100.6931])]
    #[doc = axis_errors!()]
    pub fn logsumexp(&self, axes: impl Into<Axes>) -> Result<Self> {
        named("logsumexp", || self.statistic(Reducer::LOGSUMEXP, Kinds::FLOAT_VALUED, &axes.into(), 0))
    }

    /// The largest value, for every dtype, in the order of [`maximum`](Self::maximum). NaN wins.
    #[doc = example!([1, 9, 3, 4] in [2, 2], "max(1)", i32: [9, 4])]
    #[doc = axis_errors!("An empty axis has no largest value.")]
    pub fn max(&self, axes: impl Into<Axes>) -> Result<Self> {
        named("max", || self.extreme(Reducer::MAX, &axes.into(), self.dtype()))
    }

    /// The smallest value, for every dtype, in the order of [`maximum`](Self::maximum). NaN wins.
    #[doc = example!([1, 9, 3, 4] in [2, 2], "min(1)", i32: [1, 3])]
    #[doc = axis_errors!("An empty axis has no smallest value.")]
    pub fn min(&self, axes: impl Into<Axes>) -> Result<Self> {
        named("min", || self.extreme(Reducer::MIN, &axes.into(), self.dtype()))
    }

    /// The `i64` index of the first largest value along one axis, or with `..` in the flattened tensor. NaN wins.
    #[doc = example!([1, 9, 9, 4], "argmax(0)", i64: [1])]
    #[doc = axis_errors!("So too if the axis is empty, or several but not all are named.")]
    pub fn argmax(&self, axis: impl Into<Axes>) -> Result<Self> {
        named("argmax", || self.position(Reducer::ARGMAX, &axis.into()))
    }

    /// The `i64` index of the first smallest value along one axis, or with `..` in the flattened tensor. NaN wins.
    #[doc = example!([5, 9, 3, 4] in [2, 2], "argmin(..)", i64: [2])]
    #[doc = axis_errors!("So too if the axis is empty, or several but not all are named.")]
    pub fn argmin(&self, axis: impl Into<Axes>) -> Result<Self> {
        named("argmin", || self.position(Reducer::ARGMIN, &axis.into()))
    }

    /// Whether all values are nonzero, for every dtype.
    #[doc = example!([1, 0, 3, 4] in [2, 2], "all(1)", bool: [false, true])]
    #[doc = axis_errors!()]
    pub fn all(&self, axes: impl Into<Axes>) -> Result<Self> {
        named("all", || {
            self.converted(DType::Bool)?.reduce(Reducer::MIN, &axes.into(), DType::U32, DType::Bool, [0; 2])
        })
    }

    /// Whether any value is nonzero, for every dtype.
    #[doc = example!([0, 0, 0, 4] in [2, 2], "any(1)", bool: [false, true])]
    #[doc = axis_errors!()]
    pub fn any(&self, axes: impl Into<Axes>) -> Result<Self> {
        named("any", || {
            self.converted(DType::Bool)?.reduce(Reducer::MAX, &axes.into(), DType::U32, DType::Bool, [0; 2])
        })
    }

    /// The `i64` number of values that are not zero, for every dtype.
    #[doc = example!([1, 0, 3, 4] in [2, 2], "count_nonzero(1)", i64: [1, 2])]
    #[doc = axis_errors!()]
    pub fn count_nonzero(&self, axes: impl Into<Axes>) -> Result<Self> {
        named("count_nonzero", || {
            self.converted(DType::Bool)?.reduce(Reducer::SUM, &axes.into(), DType::U32, DType::I64, [0; 2])
        })
    }

    /// The `i64` number of bits in which two int tensors of one dtype differ. They broadcast.
    #[doc = example!([0b0111_u8, 0b0001], "hamming_distance(&x.flip(0)?, ..)", i64: [4])]
    #[doc = axis_errors!("So too if the dtypes differ, or the shapes do not broadcast.")]
    pub fn hamming_distance(&self, other: impl IntoTensor, axes: impl Into<Axes>) -> Result<Self> {
        let other = &other.into_tensor()?;
        named("hamming_distance", || {
            let (dtype, other_dtype) = (self.dtype(), other.dtype());
            ensure!(dtype == other_dtype, DType, "the dtypes have to be the same, not {dtype} and {other_dtype}");
            self.admitted(Kinds::INTS)?;
            let differing = Operands::new([self.into(), other.into()])?.apply(&op::bitwise_xor)?;
            let counts = Operands::new([differing.into()])?.apply(&op::count_ones)?;
            counts.reduce(Reducer::SUM, &axes.into(), DType::I64, DType::I64, [0; 2])
        })
    }

    /// The dtype of its sums and products.
    pub(crate) fn total_dtype(&self) -> DType {
        match self.dtype() {
            dtype if dtype.kind() > Kind::Int => dtype,
            dtype if dtype == DType::Bool || dtype.is_signed_int() => DType::I64,
            _ => DType::U64,
        }
    }

    fn total(&self, reducer: Reducer, axes: &Axes) -> Result<Self> {
        self.reduce(reducer, axes, self.total_dtype().computed_in(), self.total_dtype(), [0; 2])
    }

    pub(crate) fn statistic(&self, reducer: Reducer, accepts: Kinds, axes: &Axes, correction: usize) -> Result<Self> {
        let dtype = self.admitted(accepts)?;
        self.reduce(reducer, axes, dtype.computed_in(), dtype, [correction.try_into().unwrap_or(u32::MAX), 0])
    }

    pub(crate) fn normalised(&self, reducer: Reducer, axis: impl Int, eps: f64) -> Result<Self> {
        self.normalised_over(reducer, &[self.axis(axis)?], eps)
    }

    pub(crate) fn normalised_over(&self, reducer: Reducer, axes: &[usize], eps: f64) -> Result<Self> {
        let dtype = self.admitted(Kinds::FLOAT_VALUED)?;
        let mut eps = Scalar::Float(eps).to(dtype.computed_in())?.words();
        let setting = [eps.next(), eps.next()].map(Option::unwrap_or_default);
        self.reduce(reducer, &crate::keepdims(axes), dtype.computed_in(), dtype, setting)
    }

    fn position(&self, reducer: Reducer, axes: &Axes) -> Result<Self> {
        let (named, shape) = (axes.resolve(self.shape())?, self.shape());
        let one_or_all = named.len() == 1 || named.len() == shape.len();
        ensure!(one_or_all, Shape, "takes one axis or all, not axes {:?} of shape {shape:?}", &named[..]);
        self.extreme(reducer, axes, DType::I64)
    }

    pub(crate) fn extreme(&self, reducer: Reducer, axes: &Axes, result: DType) -> Result<Self> {
        let shape = self.shape();
        for axis in axes.resolve(shape)? {
            ensure!(shape[axis] != 0, Shape, "axis {axis} of shape {shape:?} is empty");
        }
        self.reduce(reducer, axes, self.compared_in(), result, [0; 2])
    }

    /// The dtype in which its extremes are found.
    pub(crate) fn compared_in(&self) -> DType {
        match self.dtype() {
            DType::I8 | DType::I16 => DType::I32,
            DType::Bool | DType::U8 | DType::U16 => DType::U32,
            other => other.computed_in(),
        }
    }

    pub(crate) fn reduce(
        &self,
        reducer: Reducer,
        axes: &Axes,
        computed_in: DType,
        dtype: DType,
        setting: [u32; 2],
    ) -> Result<Self> {
        let reduced = axes.resolve(self.shape())?;
        let stays = |axis: usize| reducer.applies || !reduced.contains(&axis);
        let kept: PerAxis<usize> =
            (0..).zip(self.shape()).map(|(axis, &size)| if stays(axis) { size } else { 1 }).collect();
        // So that a refusal names the shape that was asked for.
        let asked = (0..).zip(&kept).filter(|&(axis, _)| axes.keepdims || stays(axis)).map(|(_, &size)| size);
        self.engine().capabilities.narrowest_bytes(dtype, &asked.collect::<PerAxis<_>>())?;
        let len = reduced.iter().map(|&axis| self.shape()[axis]).product();
        let reduction = Reduce { reducer, axes: reduced.clone(), len, setting, computed_in, gives: dtype };
        let [result] = self.apply(reduction, [], [(dtype, &kept)])?;
        Ok(if axes.keepdims { result } else { result.without_axes(&reduced) })
    }
}
