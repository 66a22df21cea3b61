//! Tensors whose elements are those of another, continued past its ends or repeated.

use super::parts::counts;
use crate::error::{Result, composed, ensure, error};
use crate::layout::{Axes, Int, IntList, Layout, PerAxis, broadcast_shapes, checked_len, too_many_elements};
use crate::tensor::{Operand, Tensor};
use crate::transform::grad::Backward;

/// What [`Tensor::pad`] puts beyond the ends. The examples pad `1 2 3` by two on each side.
///
/// ```
/// # use wgtensor::prelude::*;
/// # let gpu = Device::new()?;
/// let x = Tensor::from_slice(&gpu, &[1, 2, 3], [3])?;
/// assert_eq!(x.pad([(2, 2)], Pad::Reflect).to_vec::<i32>()?, [3, 2, 1, 2, 3, 2, 1]);
/// assert_eq!(x.pad([(0, 1)], x.max(..)).to_vec::<i32>()?, [1, 2, 3, 3]);
/// # Ok::<(), wgtensor::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Pad {
    /// One value, [cast](Tensor::cast) to the tensor's dtype: `0 0 1 2 3 0 0`. Any [`Operand`] converts to this.
    Constant(Operand),
    /// The element at that end: `1 1 1 2 3 3 3`. PyTorch calls it `replicate`.
    Edge,
    /// The mirror image about that element: `3 2 1 2 3 2 1`.
    Reflect,
    /// The mirror image about the end itself: `2 1 1 2 3 3 2`.
    Symmetric,
    /// The elements from the other end: `2 3 1 2 3 1 2`. PyTorch calls it `circular`.
    Wrap,
    /// `Reflect`, also mirrored about the value at that end, so that the slope goes on: `-1 0 1 2 3 4 5`.
    OddReflect,
    /// The same for `Symmetric`: `0 1 1 2 3 3 4`.
    OddSymmetric,
    /// Even steps to this value, as [`linspace`](Tensor::linspace) takes them. For 9: `9 5 1 2 3 6 9`.
    LinearRamp(Operand),
    /// The largest of this many entries from that end, or of all if there are fewer. For 2: `2 2 1 2 3 3 3`.
    Maximum(usize),
    /// The smallest of those.
    Minimum(usize),
    /// Their mean, which for ints is rounded to the nearest.
    Mean(usize),
    /// Their median, rounded in the same way.
    Median(usize),
}

impl<T: Into<Operand>> From<T> for Pad {
    fn from(value: T) -> Self {
        Self::Constant(value.into())
    }
}

/// # Padding and repeating
///
/// These take every dtype, and keep every bit of the elements that they copy.
impl Tensor {
    /// With entries added before and after each axis. `widths` has a pair `(before, after)` for each axis, or one for
    /// all, and a width may exceed its axis. `mode` is a constant, or another [`Pad`]. The axes are padded in
    /// order, so a corner is computed from the margins of the earlier axis.
    #[doc = example!([1, 2], "pad([(1, 2)], 0)", i32: [0, 1, 2, 0, 0])]
    /// # Errors
    ///
    /// If there is another number of pairs, the constant cannot be cast, or another mode is to extend an empty axis.
    pub fn pad(&self, widths: impl AsRef<[(usize, usize)]>, mode: impl Into<Pad>) -> Result<Self> {
        self.pad_with(widths.as_ref(), mode.into())
    }

    fn pad_with(&self, widths: &[(usize, usize)], mode: Pad) -> Result<Self> {
        if let Pad::Constant(value) | Pad::LinearRamp(value) = &mode {
            value.check("pad")?;
        }
        composed("pad", || {
            let stretches = self.padded_axes(widths, &mode)?;
            let shape: PerAxis<_> = stretches.iter().map(|stretch| stretch.len).collect();
            let constant = if let Pad::Constant(value) = &mode { value.clone() } else { 0.into() };
            let constant = Self::filled(&self.device, &shape, constant, self.dtype())?;
            if self.is_empty() {
                return Ok(constant);
            }
            if !matches!(mode, Pad::Constant(_)) || constant.is_traced() {
                return self.padded(&stretches, &mode, &constant);
            }
            // The gradient is a view, where that of the steps would be a scatter for each axis.
            let inside: PerAxis<_> = stretches.iter().map(|stretch| (stretch.before, stretch.size)).collect();
            let cut = move |g: Self| (0..).zip(&inside).fold(g, |g, (axis, &(first, len))| g.part(axis, first, len));
            let rule = move |call: &Backward| call.each(|_| call.cotangent(0).map(&cut));
            Self::by_rule(&[self], rule, |x| x[0].padded(&stretches, &mode, &constant))
        })
    }

    /// With the entries of `axes` moved up by `shifts`, those that pass the end coming round to the start. There is a
    /// shift for each axis, or one for all. With `..`, the elements move along the flattened tensor, as in NumPy.
    #[doc = example!([1, 2, 3, 4], "roll(1, 0)", i32: [4, 1, 2, 3])]
    /// # Errors
    ///
    /// If an axis is out of range, or the two lists do not broadcast.
    pub fn roll(&self, shifts: impl IntList, axes: impl Into<Axes>) -> Result<Self> {
        composed("roll", || {
            let (shifts, axes) = (shifts.widen_all(), axes.into());
            let chosen = axes.resolve_with_repeats(self.shape())?;
            if axes.is_all() {
                return self.reshape(self.len())?.rolled(&shifts, &[0])?.reshape(self.shape());
            }
            self.rolled(&shifts, &chosen)
        })
    }

    /// The whole tensor, `counts` times along each axis. The shorter of `counts` and the shape gets leading ones.
    #[doc = example!([1, 2], "tile(2)", i32: [1, 2, 1, 2])]
    /// # Errors
    ///
    /// If a count is negative, or the result is past the limits.
    pub fn tile(&self, counts: impl IntList) -> Result<Self> {
        composed("tile", || {
            let mut counts = self::counts("counts", &counts)?;
            counts.insert_many(0, std::iter::repeat_n(1, self.rank().saturating_sub(counts.len())));
            let layout = self.layout().repeat_at(0, &vec![1; counts.len() - self.rank()]);
            self.merged(counts.iter().zip(layout.axes()).map(|(&count, axis)| [(count, 0), axis]))
        })
    }

    /// Each entry of `axis`, `count` times in a row. PyTorch calls it `repeat_interleave`. A tensor of rank 0 counts as
    /// one of shape `[1]`.
    #[doc = example!([1, 2], "repeat(2, 0)", i32: [1, 1, 2, 2])]
    /// # Errors
    ///
    /// If `axis` is out of range, or the result is past the limits.
    pub fn repeat(&self, count: usize, axis: impl Int) -> Result<Self> {
        composed("repeat", || {
            let entries = if self.rank() == 0 { self.with_new_axis(0)? } else { self.clone() };
            let (repeated, axes) = (entries.axis(axis)?, entries.layout().axes().enumerate());
            self.merged(axes.map(|(at, axis)| [axis, (if at == repeated { count } else { 1 }, 0)]))
        })
    }

    /// The view that has these sizes and strides, with each pair of axes merged into one.
    fn merged(&self, pairs: impl Iterator<Item = [(usize, i64); 2]>) -> Result<Self> {
        let pairs: PerAxis<_> = pairs.collect();
        let size = |&[(a, _), (b, _)]: &[(usize, i64); 2]| {
            a.checked_mul(b).ok_or_else(|| too_many_elements(format_args!("a size of {a} times {b}")))
        };
        let shape = pairs.iter().map(size).collect::<Result<PerAxis<_>>>()?;
        if checked_len(&shape)? == 0 {
            return Self::filled(&self.device, &shape, 0.into(), self.dtype());
        }
        // Without its axes of size 1, a view of at most 2^31 elements is within the limit on rank.
        let axes = pairs.into_iter().flatten().filter(|&(size, _)| size != 1);
        self.with_layout(Layout::new(axes, self.layout().offset())).reshape(&shape[..])
    }

    fn padded_axes(&self, widths: &[(usize, usize)], mode: &Pad) -> Result<PerAxis<PaddedAxis>> {
        let shape = self.shape();
        let fits = widths.len() == 1 || widths.len() == shape.len();
        ensure!(fits, Shape, "widths {widths:?} are neither one pair nor one for each axis of shape {shape:?}");
        let stretch = |(axis, (&size, &(before, after))): (usize, (&usize, &(usize, usize)))| {
            let len = size.checked_add(before).and_then(|len| len.checked_add(after));
            let len = len.ok_or_else(|| too_many_elements(format_args!("a size of {before} + {size} + {after}")))?;
            let has_source = size > 0 || len == 0 || matches!(mode, Pad::Constant(_));
            ensure!(has_source, Shape, "axis {axis} of shape {shape:?} is empty, so only a constant can extend it");
            Ok(PaddedAxis { size, before, len })
        };
        shape.iter().zip(widths.iter().cycle()).enumerate().map(stretch).collect()
    }

    fn rolled(&self, shifts: &[i128], axes: &[usize]) -> Result<Self> {
        let moves = broadcast_shapes(&[shifts.len()], &[axes.len()])
            .map_err(|_| error!(Shape, "shifts {shifts:?} and axes {axes:?} do not broadcast"))?[0];
        let mut totals = PerAxis::from_elem(0, self.rank());
        shifts.iter().cycle().zip(axes.iter().cycle()).take(moves).for_each(|(shift, &axis)| totals[axis] += shift);
        if self.is_empty() {
            return Ok(self.clone());
        }
        let along = |rolled: Self, (axis, &size): (usize, &usize)| match totals[axis].rem_euclid(size as i128) as usize
        {
            0 => Ok(rolled),
            before => rolled.stretched(axis, &PaddedAxis { size, before, len: size }, &Pad::Wrap),
        };
        // The gradient is rolled back, which fuses, where that of the steps would be a scatter for each axis.
        let back: PerAxis<_> = totals.iter().map(|total| -total).collect();
        let rule =
            move |call: &Backward| call.each(|_| call.cotangent(0)?.rolled(&back, &Vec::from_iter(0..back.len())));
        Self::by_rule(&[self], rule, |x| self.shape().iter().enumerate().try_fold(x[0].clone(), along))
    }

    /// With `count` entries of `value` before those of `axis`.
    pub(crate) fn preceded_by(&self, count: usize, value: i32, axis: usize) -> Result<Self> {
        self.pad(Vec::from_iter((0..self.rank()).map(|each| (if each == axis { count } else { 0 }, 0))), value)
    }

    /// `constant` has the result's shape.
    fn padded(&self, stretches: &[PaddedAxis], mode: &Pad, constant: &Self) -> Result<Self> {
        let (mut padded, mut is_inside) = (self.clone(), None);
        for (axis, stretch) in stretches.iter().enumerate().filter(|(_, stretch)| stretch.len != stretch.size) {
            padded = padded.stretched(axis, stretch, mode)?;
            if let Pad::Constant(_) = mode {
                let here = stretch.offsets(self)?.lt(stretch.size)?;
                let here = here.with_layout(here.layout().repeat_at(1, &constant.shape()[axis + 1..]));
                is_inside = Some(if let Some(earlier) = is_inside { here.bitwise_and(earlier)? } else { here });
            }
        }
        is_inside.map_or(Ok(padded.clone()), |is_inside: Self| is_inside.select(padded, constant))
    }

    fn stretched(&self, axis: usize, stretch: &PaddedAxis, mode: &Pad) -> Result<Self> {
        let &PaddedAxis { size, before, len } = stretch;
        let widths = [before, len.saturating_sub(size + before)];
        let copied = |mode| match size {
            1 => Ok(self.with_layout(self.layout().narrow(axis, 0, len, 0))),
            _ => self.take_in_range(&stretch.sources(self, mode)?, axis),
        };
        match mode {
            Pad::LinearRamp(end) => self.between_ramps(axis, widths, end),
            Pad::Maximum(count) => self.between_statistics(axis, widths, *count, |x, axis| x.max(axis)),
            Pad::Minimum(count) => self.between_statistics(axis, widths, *count, |x, axis| x.min(axis)),
            Pad::Mean(count) => self.between_averages(axis, widths, *count, |x, axis| x.mean(axis)),
            Pad::Median(count) => self.between_averages(axis, widths, *count, |x, axis| x.median(axis)),
            Pad::OddReflect if size > 1 => self.oddly_mirrored(&copied(&Pad::Reflect)?, axis, widths, size - 1),
            Pad::OddSymmetric if size > 1 => self.oddly_mirrored(&copied(&Pad::Symmetric)?, axis, widths, size),
            _ => copied(mode),
        }
    }
}

/// `len` positions along an axis of `size` entries, the first of them `before` its start. None of the three is past
/// 2^31 once the result is known not to be empty.
struct PaddedAxis {
    size: usize,
    before: usize,
    len: usize,
}

impl PaddedAxis {
    /// How far each position is from the start of the axis, as a `u32` that has wrapped where it is negative. So of
    /// several candidates for an index, the least is one that is not negative.
    fn offsets(&self, tensor: &Tensor) -> Result<Tensor> {
        Tensor::indices(tensor.device(), self.len)?.sub(self.before)
    }

    /// The entry that each position shows. Division is slow, so it is kept for positions more than a period away.
    fn sources(&self, tensor: &Tensor, mode: &Pad) -> Result<Tensor> {
        let (&Self { size, before, len }, offsets) = (self, self.offsets(tensor)?);
        let is_near = before < size && (len - before).saturating_sub(size) < size;
        let mirrored = |distances: Tensor, period: usize, sum_of_twins: usize| {
            let phases = if is_near { distances } else { distances.remainder(period)? };
            phases.minimum(phases.neg()?.add(sum_of_twins))
        };
        let positions = Tensor::indices(tensor.device(), len)?;
        match mode {
            Pad::Reflect => mirrored(offsets.minimum(offsets.neg())?, 2 * size - 2, 2 * size - 2),
            Pad::Symmetric => mirrored(offsets.minimum(offsets.bitwise_not())?, 2 * size, 2 * size - 1),
            Pad::Wrap if is_near => offsets.minimum(offsets.add(size))?.minimum(offsets.sub(size)),
            Pad::Wrap => positions.add(size - before % size)?.remainder(size),
            _ => positions.clamp(before, before + size - 1)?.sub(before),
        }
    }
}
