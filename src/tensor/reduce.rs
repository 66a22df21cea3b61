//! Reductions, scans, softmax and the norms.

use super::Tensor;
use super::promote::Operands;
use crate::dtype::{DType, Kind, Scalar};
use crate::error::{Result, ensure, named};
use crate::layout::{Axes, Int, PerAxis};
use crate::op::{self, Kinds};
use crate::plan::{Cumulative, Reducer, Reduction};

/// What the docs of every reduction end with.
macro_rules! errors {
    ($($further:literal)?) => {
        concat!("# Errors\n\nIf an axis is out of range or named twice, or the op does not accept the dtype." $(, " ", $further)?)
    };
}

/// # Reductions and scans
///
/// `axes` is `..`, one axis or a list, and any of these inside [`keepdims`](crate::keepdims). Narrow floats accumulate
/// in `f32`. The same input on the same device gives the same bits on every run. Elementwise ops beneath them fuse
/// in, and so do those that follow them.
impl Tensor {
    /// The sum, for every dtype. Bool and signed ints give `i64`, unsigned ints `u64`. Floats are within 64 ULP of the
    /// sum of magnitudes, at any length.
    #[doc = example!([1, 2, 3, 4] in [2, 2], "sum(0)", i64: [4, 6])]
    #[doc = errors!()]
    pub fn sum(&self, axes: impl Into<Axes>) -> Result<Self> {
        named("sum", || self.total(Reducer::SUM, &axes.into()))
    }

    /// The product, for every dtype. Bool and signed ints give `i64`, unsigned ints `u64`. A product of floats overflows or
    /// underflows only where its result does.
    #[doc = example!([1, 2, 3, 4] in [2, 2], "prod(..)", i64: [24])]
    #[doc = errors!()]
    pub fn prod(&self, axes: impl Into<Axes>) -> Result<Self> {
        named("prod", || self.total(Reducer::PROD, &axes.into()))
    }

    /// The mean, float-valued or complex. That of nothing is NaN.
    #[doc = example!([1, 2, 3, 4] in [2, 2], "mean(-1)", f32: [1.5, 3.5])]
    #[doc = errors!()]
    pub fn mean(&self, axes: impl Into<Axes>) -> Result<Self> {
        named("mean", || self.statistic(Reducer::MEAN, Kinds("VC"), &axes.into(), 0))
    }

    /// The variance, float-valued: the squared deviations over the count less `correction`, which is NumPy's `ddof`.
    /// It stays accurate when the mean dwarfs the spread, and ints are centred before they become floats.
    #[doc = example!([1, 2, 3], "var(.., 1)", about [1.0])]
    #[doc = errors!()]
    pub fn var(&self, axes: impl Into<Axes>, correction: usize) -> Result<Self> {
        named("var", || self.spread(Reducer::VAR, &axes.into(), correction))
    }

    /// The standard deviation: the root of [`var`](Self::var).
    #[doc = example!([1, 5], "std(.., 0)", about [2.0])]
    #[doc = errors!()]
    pub fn std(&self, axes: impl Into<Axes>, correction: usize) -> Result<Self> {
        named("std", || self.spread(Reducer::STD, &axes.into(), correction))
    }

    /// `log(sum(exp(self)))` without overflow, float-valued.
    #[doc = example!([100, 100], "logsumexp(0)", about [100.6931])]
    #[doc = errors!()]
    pub fn logsumexp(&self, axes: impl Into<Axes>) -> Result<Self> {
        named("logsumexp", || self.statistic(Reducer::LOGSUMEXP, Kinds("V"), &axes.into(), 0))
    }

    /// The largest value, for bool, ints and floats. NaN wins.
    #[doc = example!([1, 9, 3, 4] in [2, 2], "max(1)", i32: [9, 4])]
    #[doc = errors!("An empty axis has no largest value.")]
    pub fn max(&self, axes: impl Into<Axes>) -> Result<Self> {
        named("max", || self.extreme(Reducer::MAX, &axes.into(), self.dtype()))
    }

    /// The smallest value, for bool, ints and floats. NaN wins.
    #[doc = example!([1, 9, 3, 4] in [2, 2], "min(1)", i32: [1, 3])]
    #[doc = errors!("An empty axis has no smallest value.")]
    pub fn min(&self, axes: impl Into<Axes>) -> Result<Self> {
        named("min", || self.extreme(Reducer::MIN, &axes.into(), self.dtype()))
    }

    /// The `i64` index of the first largest value along one axis, or with `..` in the flattened tensor. NaN wins.
    #[doc = example!([1, 9, 9, 4], "argmax(0)", i64: [1])]
    #[doc = errors!("So too if the axis is empty, or several but not all are named.")]
    pub fn argmax(&self, axis: impl Into<Axes>) -> Result<Self> {
        named("argmax", || self.position(Reducer::ARGMAX, &axis.into()))
    }

    /// The `i64` index of the first smallest value along one axis, or with `..` in the flattened tensor. NaN wins.
    #[doc = example!([5, 9, 3, 4] in [2, 2], "argmin(..)", i64: [2])]
    #[doc = errors!("So too if the axis is empty, or several but not all are named.")]
    pub fn argmin(&self, axis: impl Into<Axes>) -> Result<Self> {
        named("argmin", || self.position(Reducer::ARGMIN, &axis.into()))
    }

    /// Whether all values are nonzero, for every dtype.
    #[doc = example!([1, 0, 3, 4] in [2, 2], "all(1)", bool: [false, true])]
    #[doc = errors!()]
    pub fn all(&self, axes: impl Into<Axes>) -> Result<Self> {
        named("all", || {
            self.converted(DType::Bool)?.reduce(Reducer::MIN, &axes.into(), DType::U32, DType::Bool, [0; 2])
        })
    }

    /// Whether any value is nonzero, for every dtype.
    #[doc = example!([0, 0, 0, 4] in [2, 2], "any(1)", bool: [false, true])]
    #[doc = errors!()]
    pub fn any(&self, axes: impl Into<Axes>) -> Result<Self> {
        named("any", || {
            self.converted(DType::Bool)?.reduce(Reducer::MAX, &axes.into(), DType::U32, DType::Bool, [0; 2])
        })
    }

    /// The `i64` number of values that are not zero, for every dtype.
    #[doc = example!([1, 0, 3, 4] in [2, 2], "count_nonzero(1)", i64: [1, 2])]
    #[doc = errors!()]
    pub fn count_nonzero(&self, axes: impl Into<Axes>) -> Result<Self> {
        named("count_nonzero", || {
            self.converted(DType::Bool)?.reduce(Reducer::SUM, &axes.into(), DType::U32, DType::I64, [0; 2])
        })
    }

    /// The `i64` number of bits in which two int tensors of one dtype differ. They broadcast.
    #[doc = example!([0b0111_u8, 0b0001], "hamming_distance(&x.flip(0)?, ..)", i64: [4])]
    #[doc = errors!("So too if the dtypes differ, or the shapes do not broadcast.")]
    pub fn hamming_distance(&self, other: &Self, axes: impl Into<Axes>) -> Result<Self> {
        named("hamming_distance", || {
            let (dtype, other_dtype) = (self.dtype(), other.dtype());
            ensure!(dtype == other_dtype, DType, "the dtypes have to be the same, not {dtype} and {other_dtype}");
            self.admitted(Kinds("I"))?;
            let differing = Operands::new([self.into(), other.into()])?.apply(op::bitwise_xor, 0)?;
            let counts = Operands::new([differing.into()])?.apply(op::count_ones, 0)?;
            counts.reduce(Reducer::SUM, &axes.into(), DType::I64, DType::I64, [0; 2])
        })
    }

    /// The running sum along `axis`, with the dtypes and the bound of [`sum`](Self::sum). It never falls at a value that
    /// is not negative unless an earlier one was, and never moves at a zero.
    #[doc = example!([1, 2, 3], "cumsum(0)", i64: [1, 3, 6])]
    #[doc = errors!()]
    pub fn cumsum(&self, axis: impl Int) -> Result<Self> {
        named("cumsum", || self.scan("cumsum", Reducer::SUM, self.axis(axis)?))
    }

    /// The running product along `axis`, with the dtypes of [`prod`](Self::prod).
    #[doc = example!([1, 2, 3], "cumprod(0)", i64: [1, 2, 6])]
    #[doc = errors!()]
    pub fn cumprod(&self, axis: impl Int) -> Result<Self> {
        named("cumprod", || self.scan("cumprod", Reducer::PROD, self.axis(axis)?))
    }

    /// The largest value so far along `axis`, for every dtype. From a NaN on it is NaN.
    #[doc = example!([1, 3, 2], "cummax(0)", i32: [1, 3, 3])]
    #[doc = errors!()]
    pub fn cummax(&self, axis: impl Int) -> Result<Self> {
        named("cummax", || self.scan_to("cummax", Reducer::MAX, self.axis(axis)?, self.compared_in(), self.dtype()))
    }

    /// The smallest value so far along `axis`, for every dtype. From a NaN on it is NaN.
    #[doc = example!([2, 3, 1], "cummin(0)", i32: [2, 2, 1])]
    #[doc = errors!()]
    pub fn cummin(&self, axis: impl Int) -> Result<Self> {
        named("cummin", || self.scan_to("cummin", Reducer::MIN, self.axis(axis)?, self.compared_in(), self.dtype()))
    }

    /// `exp(self) / sum(exp(self))` along `axis` without overflow, float-valued. `-inf` weighs 0; a row that is all
    /// `-inf`, or holds `+inf`, is NaN.
    #[doc = example!([1000.0, f32::NEG_INFINITY, 1000.0], "softmax(-1)", about [0.5, 0.0, 0.5])]
    #[doc = errors!()]
    pub fn softmax(&self, axis: impl Int) -> Result<Self> {
        named("softmax", || self.normalised(Reducer::SOFTMAX, axis, 0.0))
    }

    /// The logarithm of [`softmax`](Self::softmax), without its underflow.
    #[doc = example!([0, 200], "log_softmax(-1)", about [-200.0, 0.0])]
    #[doc = errors!()]
    pub fn log_softmax(&self, axis: impl Int) -> Result<Self> {
        named("log_softmax", || self.normalised(Reducer::LOG_SOFTMAX, axis, 0.0))
    }

    /// `(self - mean) / sqrt(var + eps)` along `axis`, float-valued. Multiply and add any weights afterwards.
    #[doc = example!([10, 14], "layer_norm(-1, 1e-5)", about [-1.0, 1.0])]
    #[doc = errors!()]
    pub fn layer_norm(&self, axis: impl Int, eps: f64) -> Result<Self> {
        named("layer_norm", || self.centred(&[self.axis(axis)?])?.normalised(Reducer::LAYER_NORM, axis, eps))
    }

    /// `self / sqrt(mean(self²) + eps)` along `axis`, float-valued. Multiply by any weights afterwards.
    #[doc = example!([1, 7], "rms_norm(-1, 1e-5)", about [0.2, 1.4])]
    #[doc = errors!()]
    pub fn rms_norm(&self, axis: impl Int, eps: f64) -> Result<Self> {
        named("rms_norm", || self.normalised(Reducer::RMS_NORM, axis, eps))
    }

    /// The dtype of its sums and products.
    fn total_dtype(&self) -> DType {
        match self.dtype() {
            dtype if dtype.kind() > Kind::Int => dtype,
            dtype if dtype == DType::Bool || dtype.is_signed_int() => DType::I64,
            _ => DType::U64,
        }
    }

    fn total(&self, reducer: Reducer, axes: &Axes) -> Result<Self> {
        self.reduce(reducer, axes, self.total_dtype().computed_in(), self.total_dtype(), [0; 2])
    }

    fn scan(&self, name: &'static str, reducer: Reducer, axis: usize) -> Result<Self> {
        self.scan_to(name, reducer, axis, self.total_dtype().computed_in(), self.total_dtype())
    }

    pub(super) fn scan_to(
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

    fn statistic(&self, reducer: Reducer, accepts: Kinds, axes: &Axes, correction: usize) -> Result<Self> {
        let dtype = self.admitted(accepts)?;
        self.reduce(reducer, axes, dtype.computed_in(), dtype, [correction.try_into().unwrap_or(u32::MAX), 0])
    }

    fn spread(&self, reducer: Reducer, axes: &Axes, correction: usize) -> Result<Self> {
        self.centred(&axes.resolve(self.shape())?)?.statistic(reducer, Kinds("V"), axes, correction)
    }

    fn normalised(&self, reducer: Reducer, axis: impl Int, eps: f64) -> Result<Self> {
        self.normalised_over(reducer, &[self.axis(axis)?], eps)
    }

    pub(super) fn normalised_over(&self, reducer: Reducer, axes: &[usize], eps: f64) -> Result<Self> {
        let dtype = self.admitted(Kinds("V"))?;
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

    fn extreme(&self, reducer: Reducer, axes: &Axes, result: DType) -> Result<Self> {
        self.admitted(Kinds("BIF"))?;
        self.extreme_of_any_kind(reducer, axes, result)
    }

    pub(super) fn extreme_of_any_kind(&self, reducer: Reducer, axes: &Axes, result: DType) -> Result<Self> {
        let shape = self.shape();
        for axis in axes.resolve(shape)? {
            ensure!(shape[axis] != 0, Shape, "axis {axis} of shape {shape:?} is empty");
        }
        self.reduce(reducer, axes, self.compared_in(), result, [0; 2])
    }

    /// The dtype in which its extremes are found.
    pub(super) fn compared_in(&self) -> DType {
        match self.dtype() {
            DType::I8 | DType::I16 => DType::I32,
            DType::Bool | DType::U8 | DType::U16 => DType::U32,
            other => other.computed_in(),
        }
    }

    pub(super) fn reduce(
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
        let reduction = Reduction { reducer, axes: reduced.clone(), len, setting, computed_in, gives: dtype };
        let [result] = self.apply(reduction, [], [(dtype, &kept)])?;
        Ok(if axes.keepdims { result } else { result.without_axes(&reduced) })
    }
}
