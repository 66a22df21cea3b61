//! Pooling: reductions of windows.

use super::conv::{LONGEST, for_each_axis};
use super::resize::resample::Filter;
use crate::error::{Result, composed, ensure};
use crate::layout::{IntList, Layout, PerAxis, checked_len};
use crate::op::Kinds;
use crate::prelude::*;
use crate::transform::grad::pooled_maxima;

/// A larger window is reduced one axis at a time, so that the work grows with its sides and not with its area.
const SMALL_WINDOW: usize = 16;

/// The options of [`Tensor::max_pool2d`] and its kin. A list has one number for each spatial axis, or one for all.
///
/// ```
/// let options = wgtensor::Pool::default().stride(2).padding(1).ceil_mode(true);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pool {
    stride: Option<PerAxis<i128>>,
    padding: PerAxis<i128>,
    dilation: PerAxis<i128>,
    ceil_mode: bool,
    count_include_pad: bool,
}

impl Default for Pool {
    fn default() -> Self {
        let all = |value| PerAxis::from_elem(value, 1);
        Self { stride: None, padding: all(0), dilation: all(1), ceil_mode: false, count_include_pad: true }
    }
}

impl Pool {
    /// The step from one window to the next: by default the window's size.
    #[must_use]
    pub fn stride(self, stride: impl IntList) -> Self {
        Self { stride: Some(stride.widen_all()), ..self }
    }

    /// How far windows reach past each end of an axis: at most half a window, and by default not at all.
    #[must_use]
    pub fn padding(self, padding: impl IntList) -> Self {
        Self { padding: padding.widen_all(), ..self }
    }

    /// For a maximum, the step from one element of a window to the next: 1 by default.
    #[must_use]
    pub fn dilation(self, dilation: impl IntList) -> Self {
        Self { dilation: dilation.widen_all(), ..self }
    }

    /// Whether a last window that does not fit is kept, if it starts before the padding at the end.
    #[must_use]
    pub fn ceil_mode(self, ceil_mode: bool) -> Self {
        Self { ceil_mode, ..self }
    }

    /// Whether an average counts the padding as zeros, as it does by default.
    #[must_use]
    pub fn count_include_pad(self, count_include_pad: bool) -> Self {
        Self { count_include_pad, ..self }
    }

    /// The windows along each of the last `spatial` axes of `shape`.
    fn slides(&self, shape: &[usize], spatial: usize, kernel: &[i128]) -> Result<Vec<AxisWindows>> {
        let first = first_spatial_axis(shape, spatial)?;
        let list = |what, given, least| for_each_axis(what, given, spatial, least);
        let (taps, strides) =
            (list("kernel size", kernel, 1)?, list("stride", self.stride.as_deref().unwrap_or(kernel), 1)?);
        let (paddings, dilations) = (list("padding", &self.padding, 0)?, list("dilation", &self.dilation, 1)?);
        let slide = |at: usize| {
            let (axis, taps, stride, padding, dilation) =
                (first + at, taps[at], strides[at], paddings[at], dilations[at]);
            ensure!(padding <= taps / 2, Value, "padding {padding} is more than half of kernel size {taps}");
            let [size, step, before] = [shape[axis], stride, padding].map(|number| number as i128);
            let window = dilation as i128 * (taps as i128 - 1) + 1;
            let room = size + 2 * before - window + if self.ceil_mode { step - 1 } else { 0 };
            ensure!(
                room >= 0,
                Shape,
                "a window of {window} is larger than axis {axis} of shape {shape:?} with its padding"
            );
            let last = (room / step).min((size + before - 1) / step);
            let longest = (last * step + window).max(size + 2 * before);
            ensure!(longest <= LONGEST as i128, Limit, "a padded size of {longest} is past the limit of {LONGEST}");
            Ok(AxisWindows { axis, size: shape[axis], taps, stride, padding, dilation, results: last as usize + 1 })
        };
        (0..spatial).map(slide).collect()
    }
}

/// Checks that `shape` is `[images, channels, spatial..]`, with or without its first axis.
fn first_spatial_axis(shape: &[usize], spatial: usize) -> Result<usize> {
    let first = shape.len().saturating_sub(spatial);
    let fits = (1..=2).contains(&first) && !shape[first..].contains(&0);
    ensure!(fits, Shape, "shape {shape:?} is not one or two axes and then {spatial} that are not empty");
    Ok(first)
}

/// The windows along one axis.
struct AxisWindows {
    axis: usize,
    size: usize,
    taps: usize,
    stride: usize,
    padding: usize,
    dilation: usize,
    results: usize,
}

impl AxisWindows {
    /// How far the windows reach before the axis and after it.
    fn overhang(&self) -> (usize, usize) {
        let end = (self.results - 1) * self.stride + (self.taps - 1) * self.dilation + 1;
        (self.padding, end.saturating_sub(self.padding + self.size))
    }

    /// What each window's sum is divided by, along its own axis of a tensor like `x`.
    fn counts(&self, x: &Tensor, includes_padding: bool) -> Result<Tensor> {
        let (low, high) = match includes_padding {
            true => (0, self.size + 2 * self.padding),
            false => (self.padding, self.padding + self.size),
        };
        let starts = Tensor::indices(x.device(), self.results)?.mul(self.stride)?;
        let counts = starts.add(self.taps).minimum(high).sub(starts.maximum(low))?.converted(x.dtype())?;
        Ok(counts.with_layout(counts.layout().repeat_at(1, &x.shape()[self.axis + 1..])))
    }
}

/// # Pooling
///
/// The tensor is `[images, channels, spatial..]`, with or without its first axis, in any layout. `kernel` has a window's
/// size along each spatial axis, or one for all. A maximum keeps the tensor's dtype. An average is float-valued, and rounds
/// narrow floats once.
impl Tensor {
    /// The maximum of each window along the last axis. NaN wins, and padding never does.
    #[doc = example!([1, 5, 2, 3] in [1, 4], "max_pool1d(2, Pool::default())", i32: [5, 3])]
    /// # Errors
    ///
    /// If the tensor is complex or has another rank, a window is larger than the padded input, or an option is out of
    /// range. So too if the windows have more than 2³¹ elements in all.
    pub fn max_pool1d(&self, kernel: impl IntList, options: Pool) -> Result<Self> {
        composed("max_pool1d", || self.maxima(&options.slides(self.shape(), 1, &kernel.widen_all())?))
    }

    /// The same along the last two axes.
    #[doc = example!([1, 5, 2, 3] in [1, 2, 2], "max_pool2d([2, 1], Pool::default())", i32: [2, 5])]
    /// # Errors
    ///
    /// As [`max_pool1d`](Self::max_pool1d).
    pub fn max_pool2d(&self, kernel: impl IntList, options: Pool) -> Result<Self> {
        composed("max_pool2d", || self.maxima(&options.slides(self.shape(), 2, &kernel.widen_all())?))
    }

    /// The average of each window along the last axis.
    #[doc = example!([1, 5, 2, 3] in [1, 4], "avg_pool1d(2, Pool::default().padding(1))", f32: [0.5, 3.5, 1.5])]
    /// # Errors
    ///
    /// As [`max_pool1d`](Self::max_pool1d), and if there is a dilation.
    pub fn avg_pool1d(&self, kernel: impl IntList, options: Pool) -> Result<Self> {
        composed("avg_pool1d", || self.averages(1, &kernel.widen_all(), &options))
    }

    /// The same along the last two axes.
    #[doc = example!([1, 5, 2, 3] in [1, 2, 2], "avg_pool2d(2, Pool::default())", f32: [2.75])]
    /// # Errors
    ///
    /// As [`avg_pool1d`](Self::avg_pool1d).
    pub fn avg_pool2d(&self, kernel: impl IntList, options: Pool) -> Result<Self> {
        composed("avg_pool2d", || self.averages(2, &kernel.widen_all(), &options))
    }

    /// Averages that bring the last two axes to `size`. Of `n` results from `len` elements, number `i` covers those from
    /// `i * len / n` to `(i + 1) * len / n`, rounded outwards.
    #[doc = example!([1, 5, 2] in [1, 1, 3], "adaptive_avg_pool2d([1, 2])", f32: [3.0, 3.5])]
    /// # Errors
    ///
    /// If the tensor is complex, has another rank or no rows or columns, or a size is negative.
    pub fn adaptive_avg_pool2d(&self, size: impl IntList) -> Result<Self> {
        composed("adaptive_avg_pool2d", || {
            let (dtype, first) = (self.admitted(Kinds::FLOAT_VALUED)?, first_spatial_axis(self.shape(), 2)?);
            let sizes = for_each_axis("size", &size.widen_all(), 2, 0)?;
            let axes = || self.shape()[first..].iter().zip(&sizes);
            if axes().all(|(len, &size)| len.is_multiple_of(size)) {
                let split = axes().flat_map(|(len, &size)| [size, len / size]);
                let shape: Vec<_> = self.shape()[..first].iter().copied().chain(split).collect();
                return self.reshape(shape).mean([-3, -1]);
            }
            self.resampled(&sizes, dtype, |_| Filter::Mean)
        })
    }

    fn maxima(&self, slides: &[AxisWindows]) -> Result<Self> {
        let dtype = self.admitted(Kinds::NOT_COMPLEX)?;
        // Cast to an int, minus infinity is the least. Two of the narrow floats lack it.
        let least = if dtype == DType::Bool { 0.0 } else { f64::NEG_INFINITY };
        let padded_in = if matches!(dtype, DType::F8E4M3 | DType::F8E4M3Fnuz) { DType::F16 } else { dtype };
        self.converted(padded_in)?.pooled(slides, least, maxima_of).cast(dtype)
    }

    fn averages(&self, spatial: usize, kernel: &[i128], options: &Pool) -> Result<Self> {
        let (dtype, slides) = (self.admitted(Kinds::FLOAT_VALUED)?, options.slides(self.shape(), spatial, kernel)?);
        let dilation = &options.dilation[..];
        ensure!(dilation.iter().all(|&step| step == 1), Value, "an average cannot have dilation {dilation:?}");
        let sums = self.pooled(&slides, 0.0, |windows, axes| windows.cast(dtype.computed_in()).sum(axes))?;
        let counts = |slide: &AxisWindows| slide.counts(&sums, options.count_include_pad);
        sums.div(slides[1..].iter().fold(counts(&slides[0]), |all, slide| all.mul(counts(slide)))).cast(dtype)
    }

    /// `reduce` of each window, with `padding` beyond the ends. Windows that overlap are a view of a stored padded copy.
    fn pooled(
        &self,
        slides: &[AxisWindows],
        padding: f64,
        reduce: impl Fn(&Self, &[usize]) -> Result<Self>,
    ) -> Result<Self> {
        let area = slides.iter().fold(1_usize, |area, slide| area.saturating_mul(slide.taps));
        let is_small = area <= SMALL_WINDOW && self.len().saturating_mul(area) <= LONGEST;
        slides.rchunks(if is_small { slides.len() } else { 1 }).try_fold(self.clone(), |x, slides| {
            let mut widths = vec![(0, 0); x.rank()];
            slides.iter().for_each(|slide| widths[slide.axis] = slide.overhang());
            let padded = x.pad(widths, padding)?;
            let mut axes: PerAxis<_> = padded.layout().axes().collect();
            for slide in slides {
                let stride = axes[slide.axis].1;
                axes[slide.axis] = (slide.results, stride * slide.stride as i64);
                axes.push((slide.taps, stride * slide.dilation as i64));
            }
            let (windows, within) = (Layout::new(axes, padded.layout().offset()), x.rank()..x.rank() + slides.len());
            checked_len(windows.shape())?;
            reduce(&padded.with_layout(windows), &within.collect::<Vec<_>>())
        })
    }
}

/// Their gradient goes to the first of equal elements, as in PyTorch, where that of `max` is shared.
fn maxima_of(windows: &Tensor, axes: &[usize]) -> Result<Tensor> {
    Tensor::by_rule(&[windows], pooled_maxima, |windows| windows[0].max(axes))
}
