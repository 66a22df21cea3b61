//! Shapes, strides and the views between them. Nothing here touches data.

mod axes;
mod compact;
mod compose;
mod ints;
mod shape;
mod slice;

use smallvec::SmallVec;

pub(crate) use axes::resolve_axis;
pub use axes::{Axes, keepdims};
pub use ints::{Int, IntList};
pub use shape::Shape;
pub(crate) use shape::sizes;
pub use slice::Slice;

use crate::error::{Result, ensure, error};

const MAX_RANK: usize = 32;
/// Kernels index with `u32`, and need the top bit as headroom.
const MAX_ELEMENTS: u64 = 1 << 31;

/// One value for each axis.
pub(crate) type PerAxis<T> = SmallVec<[T; 4]>;

/// Where each element of a view lies among the elements of what it views.
///
/// An axis of size 1 has stride 0, as has every axis of an empty layout, so equal views compare equal.
#[derive(Debug, PartialEq, Eq, Hash)]
#[doc(hidden)]
pub struct Layout {
    shape: PerAxis<usize>,
    strides: PerAxis<i64>,
    offset: i64,
}

// Every op clones several. `SmallVec`'s own `clone` goes element by element, which a tiny op feels.
impl Clone for Layout {
    fn clone(&self) -> Self {
        Self {
            shape: PerAxis::from_slice(&self.shape),
            strides: PerAxis::from_slice(&self.strides),
            offset: self.offset,
        }
    }
}

/// A stretch of axes that is walked with one stride.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Run {
    /// How many steps it has.
    pub size: usize,
    /// How far each goes.
    pub stride: i64,
}

/// The number of elements in `shape`, which has to be within the limits of a tensor.
pub(crate) fn checked_len(shape: &[usize]) -> Result<usize> {
    ensure!(shape.len() <= MAX_RANK, Limit, "a rank of {} is past the limit of {MAX_RANK}", shape.len());
    let product = shape.iter().filter(|&&size| size != 0).try_fold(1_usize, |len, &size| len.checked_mul(size));
    let product = product.filter(|&len| i64::try_from(len).is_ok());
    let product = product.ok_or_else(|| too_many_elements(format_args!("the size of shape {shape:?}")))?;
    let len = if shape.contains(&0) { 0 } else { product };
    ensure!(
        len as u64 <= MAX_ELEMENTS,
        TooLarge,
        "shape {shape:?} has {len} elements, past the limit of {MAX_ELEMENTS} (2^31)"
    );
    Ok(len)
}

/// The error for a count of elements that no `usize` holds.
pub(crate) fn too_many_elements(what: std::fmt::Arguments) -> crate::Error {
    error!(TooLarge, "{what} overflows; the limit is {MAX_ELEMENTS} elements (2^31)")
}

/// The shape that `a` and `b` broadcast to.
pub fn broadcast_shapes(a: &[usize], b: &[usize]) -> Result<PerAxis<usize>> {
    let (long, short) = if a.len() < b.len() { (b, a) } else { (a, b) };
    let mut shape = PerAxis::from_slice(long);
    for (size, &other) in shape.iter_mut().rev().zip(short.iter().rev()) {
        ensure!(*size == other || *size == 1 || other == 1, Shape, "shapes {a:?} and {b:?} do not broadcast");
        if *size == 1 {
            *size = other;
        }
    }
    Ok(shape)
}

impl Layout {
    /// Row-major, for a shape that passed [`checked_len`].
    pub fn contiguous(shape: &[usize]) -> Self {
        Self::with_step(shape, 1)
    }

    /// The same for elements that are `step` apart.
    pub fn with_step(shape: &[usize], mut step: i64) -> Self {
        let mut strides = PerAxis::from_elem(0, shape.len());
        if !shape.contains(&0) {
            for (stride, &size) in strides.iter_mut().zip(shape).rev().filter(|(_, size)| **size != 1) {
                (*stride, step) = (step, step * size as i64);
            }
        }
        Self { shape: PerAxis::from_slice(shape), strides, offset: 0 }
    }

    /// From each axis's size and stride.
    pub fn new(axes: impl IntoIterator<Item = (usize, i64)>, offset: i64) -> Self {
        let axes = axes.into_iter().map(|(size, stride)| (size, if size == 1 { 0 } else { stride }));
        let (shape, strides) = axes.unzip();
        let mut layout = Self { shape, strides, offset };
        if layout.shape.contains(&0) {
            layout.strides.fill(0);
            layout.offset = 0;
        }
        layout
    }

    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    pub fn strides(&self) -> &[i64] {
        &self.strides
    }

    pub fn offset(&self) -> i64 {
        self.offset
    }

    pub fn rank(&self) -> usize {
        self.shape.len()
    }

    pub fn len(&self) -> usize {
        self.shape.iter().product()
    }

    pub fn is_empty(&self) -> bool {
        self.shape.contains(&0)
    }

    /// The same elements without broadcast repeats.
    pub fn distinct(&self) -> Self {
        Self::new(self.axes().map(|(size, stride)| (if stride == 0 { size.min(1) } else { size }, stride)), self.offset)
    }

    /// The stretch of its buffer from the lowest element that it reaches to the highest. It must not be empty.
    pub fn reach(&self) -> std::ops::Range<usize> {
        let spans = || self.axes().map(|(size, stride)| (size as i64 - 1) * stride);
        let [lowest, highest] =
            [i64::min, i64::max].map(|side| self.offset + spans().map(|span| side(span, 0)).sum::<i64>());
        lowest as usize..highest as usize + 1
    }

    /// Each axis's size and stride.
    pub fn axes(&self) -> impl Iterator<Item = (usize, i64)> {
        self.shape.iter().copied().zip(self.strides.iter().copied())
    }

    /// Whether its elements lie side by side in row-major order, at any offset.
    pub fn is_contiguous(&self) -> bool {
        self.is_empty() || matches!(self.runs(0..self.rank())[..], [] | [Run { stride: 1, .. }])
    }

    /// The axis along which it moves least, if it moves at all. Of two alike it is the later.
    pub fn fastest_axis(&self) -> Option<usize> {
        (0..self.rank()).rev().filter(|&axis| self.strides[axis] != 0).min_by_key(|&axis| self.strides[axis].abs())
    }

    /// The given axes, outermost first, with neighbours merged wherever one stride walks both.
    pub fn runs(&self, axes: impl IntoIterator<Item = usize>) -> PerAxis<Run> {
        let mut runs = PerAxis::<Run>::new();
        for axis in axes.into_iter().filter(|&axis| self.shape[axis] != 1) {
            let (size, stride) = (self.shape[axis], self.strides[axis]);
            match runs.last_mut() {
                Some(outer) if outer.stride == stride * size as i64 => *outer = Run { size: outer.size * size, stride },
                _ => runs.push(Run { size, stride }),
            }
        }
        runs
    }

    /// The given axes in the given order. Any other axis stays at index 0.
    pub fn pick(&self, axes: impl IntoIterator<Item = usize>) -> Self {
        Self::new(axes.into_iter().map(|axis| (self.shape[axis], self.strides[axis])), self.offset)
    }

    /// With new axes of the given sizes before `axis`, along which it repeats.
    pub fn repeat_at(&self, axis: usize, sizes: &[usize]) -> Self {
        let new = sizes.iter().map(|&size| (size, 0));
        Self::new(self.axes().take(axis).chain(new).chain(self.axes().skip(axis)), self.offset)
    }

    /// The same view of each of `count` runs of `len` elements, along a new first axis.
    pub fn stacked(&self, count: usize, len: usize) -> Self {
        Self::new([(count, len as i64)].into_iter().chain(self.axes()), self.offset)
    }

    /// With `len` elements of `axis`, from index `first` in steps of `step`.
    pub fn narrow(&self, axis: usize, first: usize, len: usize, step: i64) -> Self {
        let axes = self.axes().enumerate().map(|(at, old)| if at == axis { (len, old.1 * step) } else { old });
        Self::new(axes, self.offset + first as i64 * self.strides[axis])
    }

    pub fn broadcast_to(&self, shape: &[usize]) -> Result<Self> {
        if self.shape() == shape {
            return Ok(self.clone());
        }
        let fits = broadcast_shapes(&self.shape, shape).is_ok_and(|both| both[..] == *shape);
        ensure!(fits, Shape, "shape {:?} does not broadcast to {shape:?}", self.shape());
        let strides = std::iter::repeat_n(0, shape.len() - self.rank()).chain(self.strides.iter().copied());
        Ok(Self::new(shape.iter().copied().zip(strides), self.offset))
    }

    /// The same elements in a shape of the same length, unless no strides can express that.
    pub fn reshape(&self, shape: &[usize]) -> Option<Self> {
        let mut strides = PerAxis::from_elem(0, shape.len());
        if !self.is_empty() {
            let mut runs = self.runs(0..self.rank());
            for (axis, &size) in shape.iter().enumerate().rev().filter(|(_, size)| **size != 1) {
                let run = runs.pop().filter(|run| run.size.is_multiple_of(size))?;
                strides[axis] = run.stride;
                if run.size != size {
                    runs.push(Run { size: run.size / size, stride: run.stride * size as i64 });
                }
            }
        }
        Some(Self::new(shape.iter().copied().zip(strides), self.offset))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reshape_copies_only_where_numpy_must() {
        let transposed = Layout::contiguous(&[6, 4]).pick([1, 0]);
        assert_eq!(transposed.reshape(&[4, 1, 2, 3]).unwrap().strides(), [1, 0, 12, 4]);
        assert_eq!(transposed.reshape(&[24]), None);
    }

    #[test]
    fn limits_name_what_was_asked_for() {
        assert_eq!(checked_len(&[1 << 31]).unwrap(), 1 << 31);
        assert!(checked_len(&[(1 << 31) + 1]).unwrap_err().to_string().contains("2147483649"));
        assert!(checked_len(&[0, usize::MAX, 2]).is_err());
        assert!(checked_len(&[1; 33]).unwrap_err().to_string().contains("33"));
    }
}
