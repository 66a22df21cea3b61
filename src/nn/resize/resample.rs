//! Resizing, one axis at a time. Which elements make a result, and with what weights, follows from the sizes alone.

use std::ops::Range;

use crate::error::Result;
use crate::layout::checked_len;
use crate::prelude::*;

/// Up to this many taps are summed by elementwise ops, which fuse.
const FEW_TAPS: usize = 4;
/// Up to this size, `f32` tells every position from the next.
const EXACT_IN_F32: usize = 1 << 22;

/// How results are made of the elements along an axis. A `scale` is the distance between two results, in elements.
#[derive(Clone, Copy)]
pub(crate) enum Filter {
    /// The element at `scale * (result + shift)`, rounded down.
    Nearest { scale: f64, shift: f64 },
    /// A line through 2 `taps` or a cubic through 4, at `scale * result + shift`. The ends are repeated.
    Curve { taps: usize, scale: f64, shift: f64 },
    /// The same curves as a filter that is as wide as `scale`, and is cut off at the ends.
    Antialiased { taps: usize, scale: f64 },
    /// The mean of all elements that a result overlaps.
    Mean,
}

impl Filter {
    /// A scale factor near 1 may leave the size as it is. PyTorch then copies with a line, and with antialiasing.
    fn acts_at_same_size(self) -> bool {
        matches!(self, Self::Nearest { scale, .. } | Self::Curve { taps: 4, scale, .. } if scale != 1.0)
    }

    /// The positions, which may lie beyond the ends, that make result number `at` of `size` from `len` elements.
    fn reach(self, at: usize, len: usize, size: usize) -> Range<i64> {
        let result = at as f64;
        match self {
            Self::Nearest { scale, shift } => {
                // PyTorch rounds so, which decides the element where the product is close to a whole number.
                let rounded = f64::from((result + shift) as f32 * scale as f32);
                let position = if len.max(size) <= EXACT_IN_F32 { rounded } else { (result + shift) * scale } as i64;
                position..position + 1
            }
            Self::Curve { taps, scale, shift } => {
                let first = (scale * result + shift).floor() as i64 + 1 - taps as i64 / 2;
                first..first + taps as i64
            }
            Self::Antialiased { taps, scale } => {
                let (middle, radius) = (scale * (result + 0.5) + 0.5, (taps / 2) as f64 * scale.max(1.0));
                ((middle - radius) as i64).max(0)..((middle + radius) as i64).min(len as i64)
            }
            Self::Mean => {
                let [at, len, size] = [at, len, size].map(|number| number as u64);
                (at * len / size) as i64..((at + 1) * len).div_ceil(size) as i64
            }
        }
    }

    /// The weight of the element at `position` in result number `at`, before the weights are brought to a sum of 1.
    fn weight(self, at: usize, position: i64) -> f64 {
        let (result, position) = (at as f64, position as f64);
        match self {
            Self::Nearest { .. } | Self::Mean => 1.0,
            Self::Curve { taps, scale, shift } => curve(taps, -0.75, position - (scale * result + shift)),
            Self::Antialiased { taps, scale } => {
                curve(taps, -0.5, (position + 0.5 - scale * (result + 0.5)) / scale.max(1.0))
            }
        }
    }
}

/// A triangle for 2 `taps`, and otherwise Keys's cubic, which has this `slope` at 1.
fn curve(taps: usize, slope: f64, offset: f64) -> f64 {
    match offset.abs() {
        x if taps == 2 => (1.0 - x).max(0.0),
        x @ ..1.0 => ((slope + 2.0) * x - (slope + 3.0)) * x * x + 1.0,
        x @ ..2.0 => (((x - 5.0) * x + 8.0) * x - 4.0) * slope,
        _ => 0.0,
    }
}

impl Tensor {
    /// With its last axes, none of them empty, brought to `sizes`, each by the `filter` for its number among them.
    pub(crate) fn resampled(&self, sizes: &[usize], dtype: DType, filter: impl Fn(usize) -> Filter) -> Result<Self> {
        let first = self.rank() - sizes.len();
        let shape = [&self.shape()[..first], sizes].concat();
        if checked_len(&shape)? == 0 {
            return Self::filled(&self.device, &shape, 0.into(), dtype);
        }
        let changes = |&at: &usize| sizes[at] != self.shape()[first + at] || filter(at).acts_at_same_size();
        let mut order: Vec<usize> = (0..sizes.len()).rev().filter(changes).collect();
        // Axes that shrink go first, so that nothing in between is larger than both ends.
        order.sort_by_key(|&at| sizes[at] > self.shape()[first + at]);
        let along = |x: Self, at: usize| x.resampled_along(first + at, sizes[at], filter(at), dtype.computed_in());
        order.into_iter().try_fold(self.clone(), along)?.converted(dtype)
    }

    fn resampled_along(&self, axis: usize, size: usize, filter: Filter, dtype: DType) -> Result<Self> {
        let (len, limits) = (self.shape()[axis], &self.engine().capabilities);
        limits.stored_bytes(DType::U32, &[size])?;
        let reach = |at: usize| filter.reach(at, len, size);
        let taps = (0..size).map(reach).fold(1, |most, reach| most.max(reach.end - reach.start)) as usize;
        limits.stored_bytes(dtype, &[size, taps])?;

        let sources = (0..size).flat_map(|at| (reach(at).start..).take(taps));
        let sources: Vec<u32> = sources.map(|position| position.clamp(0, len as i64 - 1) as u32).collect();
        let sources = Self::from_slice(&self.device, &sources, [size, taps])?;
        if let Filter::Nearest { .. } = filter {
            return self.take_in_range(&sources.reshape(size)?, axis);
        }

        let mut weights = vec![0.0; size * taps];
        for (at, row) in weights.chunks_mut(taps).enumerate() {
            row.iter_mut().zip(reach(at)).for_each(|(weight, position)| *weight = filter.weight(at, position));
            let total: f64 = row.iter().sum();
            row.iter_mut().filter(|_| total != 0.0).for_each(|weight| *weight /= total);
        }
        let weights = match dtype {
            DType::F64 => Self::from_slice(&self.device, &weights, [size, taps]),
            _ => Self::from_slice(&self.device, &Vec::from_iter(weights.iter().map(|&w| w as f32)), [size, taps]),
        }?;

        let (before, after) = (&self.shape()[..axis], &self.shape()[axis + 1..]);
        let terms = |sources: &Self, weights: &Self| {
            let elements =
                self.take_in_range(&sources.reshape(-1)?, axis).reshape([before, sources.shape(), after].concat());
            let weights = weights.with_layout(weights.layout().repeat_at(weights.rank(), &vec![1; after.len()]));
            // Short rows are filled up with zeros, which must not make a NaN of an infinity.
            weights.eq(0).select(0, elements.cast(dtype).mul(&weights))
        };
        if taps > FEW_TAPS {
            return terms(&sources, &weights).sum(axis + 1);
        }
        let tap = |tap: usize| terms(&sources.slice(s![.., tap])?, &weights.slice(s![.., tap])?);
        (1..taps).fold(tap(0), |sum, next| sum.add(tap(next)))
    }
}
