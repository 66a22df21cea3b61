//! Python's slices.

use std::ops::{Bound, Range, RangeBounds, RangeFrom, RangeFull, RangeInclusive, RangeTo, RangeToInclusive};

use super::{Int, Layout, PerAxis};
use crate::error::{Result, ensure};

/// What [`Tensor::slice`](crate::Tensor::slice) takes of one axis: a range with a step, or one index.
///
/// Write slices with [`s!`](crate::s), or build them at run time from ranges, indices and [`Slice::new`].
///
/// ```
/// # use wgtensor::{DType, Device, Slice, Tensor};
/// # let gpu = Device::new()?;
/// let x = Tensor::arange(&gpu, 0..12, DType::I32)?.reshape([2, 6])?;
/// let slices = vec![Slice::from(-1), Slice::new(None, Some(1), -2)]; // x[-1, :1:-2]
/// assert_eq!(x.slice(&slices)?.to_vec::<i32>()?, [11, 9]);
/// # Ok::<(), wgtensor::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slice {
    extent: Extent,
    step: i128,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Extent {
    Index(i128),
    Range { start: Bound<i128>, end: Bound<i128> },
}

/// Slices as Python writes them, with `..` for `:` and `;` before a step.
///
/// Negative bounds count from the end, and bounds past an end are clamped. A bare index drops its axis. With a
/// negative step the range runs from its first bound *down* to its second, as in Python and unlike in ndarray.
///
/// ```
/// # use wgtensor::{DType, Device, Tensor, s};
/// # let gpu = Device::new()?;
/// let x = Tensor::arange(&gpu, 0..12, DType::I32)?.reshape([2, 6])?;
/// assert_eq!(x.slice(s![.., 1..-1;2])?.to_vec::<i32>()?, [1, 3, 7, 9]); // x[:, 1:-1:2]
/// assert_eq!(x.slice(s![0, 4..1;-1])?.to_vec::<i32>()?, [4, 3, 2]); // x[0, 4:1:-1]
/// # Ok::<(), wgtensor::Error>(())
/// ```
#[macro_export]
macro_rules! s {
    ($($extent:expr $(; $step:expr)?),* $(,)?) => {
        &[$({
            #[allow(clippy::reversed_empty_ranges)]
            let slice = $crate::Slice::from($extent);
            slice$(.with_step($step))?
        }),*] as &[$crate::Slice]
    };
}

impl Slice {
    /// Python's `start:end:step`. A step of 0 is an error when the slice is used.
    pub fn new(start: Option<isize>, end: Option<isize>, step: isize) -> Self {
        let start = start.map_or(Bound::Unbounded, Bound::Included);
        Self::range((start, end.map_or(Bound::Unbounded, Bound::Excluded))).with_step(step)
    }

    /// For `s!` alone.
    #[doc(hidden)]
    #[must_use]
    pub fn with_step(self, step: impl Int) -> Self {
        Self { step: step.widen(), ..self }
    }

    fn range<T: Int>(range: impl RangeBounds<T>) -> Self {
        let [start, end] = [range.start_bound(), range.end_bound()].map(|bound| bound.map(|at| at.widen()));
        Self { extent: Extent::Range { start, end }, step: 1 }
    }
}

impl<T: Int> From<T> for Slice {
    fn from(index: T) -> Self {
        Self { extent: Extent::Index(index.widen()), step: 1 }
    }
}

impl From<RangeFull> for Slice {
    fn from(range: RangeFull) -> Self {
        Self::range::<isize>(range)
    }
}

macro_rules! ranges {
    ($($range:ident)*) => {$(
        impl<T: Int> From<$range<T>> for Slice {
            fn from(range: $range<T>) -> Self {
                Self::range(range)
            }
        }
    )*};
}

ranges!(Range RangeFrom RangeTo RangeInclusive RangeToInclusive);

impl Layout {
    pub fn slice(&self, slices: &[Slice]) -> Result<Self> {
        let shape = self.shape();
        ensure!(slices.len() <= shape.len(), Shape, "{} slices are too many for shape {shape:?}", slices.len());
        let mut layout = self.clone();
        let mut kept: PerAxis<usize> = (0..shape.len()).collect();
        for (axis, &Slice { extent, step }) in slices.iter().enumerate() {
            ensure!(step != 0, Value, "the step for axis {axis} of shape {shape:?} is 0");
            let size = shape[axis] as i128;
            let (first, len) = match extent {
                Extent::Range { start, end } => resolve_range(start, end, step, size),
                Extent::Index(index) => {
                    ensure!(step == 1, Value, "index {index} for axis {axis} cannot have the step {step}");
                    let in_range = (-size..size).contains(&index);
                    ensure!(in_range, Index, "index {index} is out of range for axis {axis} of shape {shape:?}");
                    kept.retain(|kept| *kept != axis);
                    (index.rem_euclid(size), 1)
                }
            };
            layout = layout.narrow(axis, first.max(0) as usize, len as usize, if len > 1 { step as i64 } else { 1 });
        }
        Ok(layout.pick(kept))
    }
}

/// The first index that a range takes of an axis, and how many it takes.
fn resolve_range(start: Bound<i128>, end: Bound<i128>, step: i128, size: i128) -> (i128, i128) {
    let from_end = |index: i128| if index < 0 { index + size } else { index };
    let (lowest, highest) = if step > 0 { (0, size) } else { (-1, size - 1) };
    let first = match start {
        Bound::Included(index) => from_end(index),
        _ => -step.signum() * size,
    };
    let stop = match end {
        Bound::Included(index) => from_end(index) + step.signum(),
        Bound::Excluded(index) => from_end(index),
        Bound::Unbounded => step.signum() * size,
    };
    let (first, stop) = (first.clamp(lowest, highest), stop.clamp(lowest, highest));
    (first, ((stop - first + step - step.signum()) / step).max(0))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn taken(slices: &[Slice]) -> Vec<i64> {
        let layout = Layout::contiguous(&[5]).slice(slices).unwrap();
        (0..layout.len() as i64).map(|at| layout.offset() + at * layout.strides()[0]).collect()
    }

    #[test]
    fn ranges_mean_what_they_do_in_python() {
        assert_eq!(taken(s![..;-1]), [4, 3, 2, 1, 0]);
        assert_eq!(taken(s![-2..99]), [3, 4]);
        assert_eq!(taken(s![3..0;-2]), [3, 1]);
        assert_eq!(taken(s![3..=0;-3]), [3, 0]);
        assert_eq!(taken(s![3..=-1]), [3, 4]);
        assert_eq!(taken(s![4..2]), [0; 0]);
        assert_eq!(taken(s![-99..;-1]), [0; 0]);
        assert_eq!(taken(s![usize::MAX..;isize::MIN]), [4]);
    }
}
