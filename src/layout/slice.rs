//! Python's slices.

use std::ops::{Bound, Range, RangeBounds, RangeFrom, RangeFull, RangeInclusive, RangeTo, RangeToInclusive};

use super::{Int, Layout, PerAxis, checked_len};
use crate::error::{Result, ensure};

/// What [`Tensor::slice`](crate::Tensor::slice) takes of one axis: a range with a step, or one index. It may also be an
/// ellipsis or a new axis.
///
/// Write slices with [`s!`](crate::s), or build them at run time from ranges, indices, [`Slice::new`] and the two
/// constants.
///
/// ```
/// # use wgtensor::prelude::*;
/// # let gpu = Device::new()?;
/// let x = Tensor::arange(&gpu, 0..12, DType::I32).reshape([2, 6])?;
/// let slices = vec![Slice::from(-1), Slice::new(None, Some(1), -2)]; // x[-1, :1:-2]
/// assert_eq!(x.slice(&slices).to_vec::<i32>()?, [11, 9]);
/// assert_eq!(x.slice([Slice::ELLIPSIS, Slice::NEW_AXIS])?.shape(), [2, 6, 1]);
/// # Ok::<(), wgtensor::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slice {
    extent: Extent,
    step: i128,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Extent {
    Ellipsis,
    NewAxis,
    Index(i128),
    Range { start: Bound<i128>, end: Bound<i128> },
}

/// Slices as Python writes them, with `..` for `:` and `;` before a step.
///
/// Negative bounds count from the end, and bounds past an end are clamped. A bare index drops its axis. With a
/// negative step the range runs from its first bound *down* to its second, as in Python and unlike in ndarray.
/// `...` stands for the axes that the other slices leave, and `None` adds one of size 1.
///
/// ```
/// # use wgtensor::prelude::*;
/// # let gpu = Device::new()?;
/// let x = Tensor::arange(&gpu, 0..12, DType::I32).reshape([2, 6])?;
/// assert_eq!(x.slice(s![.., 1..-1;2]).to_vec::<i32>()?, [1, 3, 7, 9]); // x[:, 1:-1:2]
/// assert_eq!(x.slice(s![0, 4..1;-1]).to_vec::<i32>()?, [4, 3, 2]); // x[0, 4:1:-1]
/// assert_eq!(x.slice(s![None, ..., 0])?.shape(), [1, 2]); // x[None, ..., 0]
/// # Ok::<(), wgtensor::Error>(())
/// ```
#[macro_export]
macro_rules! s {
    (@[$($done:expr,)*]) => {
        &[$($done),*] as &[$crate::Slice]
    };
    (@[$($done:expr,)*] ... $(, $($rest:tt)*)?) => {
        $crate::s!(@[$($done,)* $crate::Slice::ELLIPSIS,] $($($rest)*)?)
    };
    (@[$($done:expr,)*] None $(, $($rest:tt)*)?) => {
        $crate::s!(@[$($done,)* $crate::Slice::NEW_AXIS,] $($($rest)*)?)
    };
    (@[$($done:expr,)*] $extent:expr $(; $step:expr)? $(, $($rest:tt)*)?) => {
        $crate::s!(@[$($done,)* {
            #[allow(clippy::reversed_empty_ranges)]
            let slice = $crate::Slice::from($extent);
            slice$(.with_step($step))?
        },] $($($rest)*)?)
    };
    (@[$($done:expr,)*] $($rest:tt)*) => {
        ::core::compile_error!("write `..` for Python's `:`, and `;` before a step, as in `s![.., 1..-1;2, ..., None]`")
    };
    ($(,)?) => {
        $crate::s!(@[])
    };
    ($($slices:tt)*) => {
        $crate::s!(@[] $($slices)*)
    };
}

impl Slice {
    /// Python's `...`: whole axes, as many as the other slices leave.
    pub const ELLIPSIS: Self = Self { extent: Extent::Ellipsis, step: 1 };

    /// Python's `None`: a new axis of size 1.
    pub const NEW_AXIS: Self = Self { extent: Extent::NewAxis, step: 1 };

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
        let count = |extent| slices.iter().filter(|slice| slice.extent == extent).count();
        let ellipses = count(Extent::Ellipsis);
        let sliced = slices.len() - ellipses - count(Extent::NewAxis);
        ensure!(ellipses <= 1, Value, "there can be one ellipsis, not {ellipses}");
        ensure!(sliced <= shape.len(), Shape, "{sliced} slices are too many for shape {shape:?}");
        let (mut axes, mut offset, mut axis) = (PerAxis::new(), self.offset(), 0);
        for &Slice { extent, step } in slices {
            ensure!(step != 0, Value, "the step for axis {axis} of shape {shape:?} is 0");
            let first = match extent {
                Extent::NewAxis => {
                    axes.push((1, 0));
                    continue;
                }
                Extent::Ellipsis => {
                    axes.extend(self.axes().skip(axis).take(shape.len() - sliced));
                    axis += shape.len() - sliced;
                    continue;
                }
                Extent::Range { start, end } => {
                    let (first, len) = resolve_range(start, end, step, shape[axis] as i128);
                    axes.push((len as usize, if len > 1 { self.strides()[axis] * step as i64 } else { 0 }));
                    first
                }
                Extent::Index(index) => {
                    let size = shape[axis] as i128;
                    ensure!(step == 1, Value, "index {index} for axis {axis} cannot have the step {step}");
                    let in_range = (-size..size).contains(&index);
                    ensure!(in_range, Index, "index {index} is out of range for axis {axis} of shape {shape:?}");
                    index.rem_euclid(size)
                }
            };
            offset += first as i64 * self.strides()[axis];
            axis += 1;
        }
        let layout = Self::new(axes.into_iter().chain(self.axes().skip(axis)), offset);
        checked_len(layout.shape())?;
        Ok(layout)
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
