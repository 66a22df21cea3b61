//! Other ways to see the same elements.

use crate::error::{Result, composed, ensure, error, named};
use crate::layout::{Axes, Int, IntList, Layout, PerAxis, Shape, checked_len, resolve_axis, sizes};
use crate::tensor::Tensor;

/// # Views
///
/// A view copies nothing, and keeps the viewed tensor's memory alive. Only where parts of less than a quarter each are all
/// that is left of a tensor are they copied out, so that it can be freed or updated in place. Negative axes count from the end.
impl Tensor {
    /// The same elements, in row-major order, in another shape. One size may be -1, and is then inferred.
    ///
    /// Where NumPy would have to copy, so does this, though the copy may fuse away.
    #[doc = example!([1, 2, 3, 4], "reshape([-1, 2]).sum(1)", i64: [3, 7])]
    /// # Errors
    ///
    /// If `shape` holds another number of elements, or has a negative size other than one -1.
    pub fn reshape(&self, shape: impl IntList) -> Result<Self> {
        named("reshape", || {
            let shape = self.layout().infer_shape(&shape.widen_all())?;
            if let Some(layout) = self.layout().reshape(&shape) {
                return Ok(self.with_layout(layout));
            }
            Ok(self.copied()?.with_layout(Layout::contiguous(&shape)))
        })
    }

    /// With the axes from `first` to `last`, both included, merged into one by [`reshape`](Self::reshape). A tensor of
    /// rank 0 counts as one of shape `[1]`.
    #[doc = example!([1, 2, 3, 4] in [1, 2, 2], "flatten(0, -1).slice(s![1..3])", i32: [2, 3])]
    /// # Errors
    ///
    /// If an axis is out of range, or `first` comes after `last`.
    pub fn flatten(&self, first: impl Int, last: impl Int) -> Result<Self> {
        composed("flatten", || {
            let shape = if self.rank() == 0 { &[1] } else { self.shape() };
            let resolve = |axis| resolve_axis(axis, shape.len(), self.shape());
            let (first, last) = (resolve(first.widen())?, resolve(last.widen())?);
            ensure!(first <= last, Shape, "axis {first} of shape {shape:?} comes after axis {last}");
            self.reshape([&shape[..first], &[shape[first..=last].iter().product()], &shape[last + 1..]].concat())
        })
    }

    /// The same values, side by side in row-major order: a copy, unless they lie so already and are no part of a tensor
    /// of more than 1 KiB. So the result holds its own elements alone.
    ///
    /// No op needs this. The copy is lazy and may fuse away, so [`eval`](Self::eval) it to keep a layout that many
    /// later ops will read.
    #[doc = example!([1, 2, 3, 4] in [2, 2], "t().contiguous().eval()", i32: [1, 3, 2, 4])]
    /// # Errors
    ///
    /// [As any op](Self#errors).
    #[doc(alias = "ascontiguousarray")]
    pub fn contiguous(&self) -> Result<Self> {
        named("contiguous", || if self.view.is_compact() { Ok(self.clone()) } else { self.copied() })
    }

    /// The axes in another order: axis `i` of the result is axis `axes[i]` of this tensor.
    #[doc = example!([1, 2, 3, 4, 5, 6] in [2, 3], "permute([1, 0])", i32: [1, 4, 2, 5, 3, 6])]
    /// # Errors
    ///
    /// Unless `axes` names each axis once.
    #[doc(alias = "transpose")]
    pub fn permute(&self, axes: impl IntList) -> Result<Self> {
        named("permute", || {
            let (given, shape) = (axes.widen_all(), self.shape());
            ensure!(
                given.len() == shape.len(),
                Shape,
                "axes {:?} do not name every axis of shape {shape:?} once",
                &given[..]
            );
            Ok(self.with_layout(self.layout().pick(Axes::from(axes).resolve(shape)?)))
        })
    }

    /// With two axes swapped.
    #[doc = example!([1, 2, 3, 4] in [2, 2], "transpose(0, -1)", i32: [1, 3, 2, 4])]
    /// # Errors
    ///
    /// If an axis is out of range.
    pub fn transpose(&self, a: impl Int, b: impl Int) -> Result<Self> {
        named("transpose", || {
            let mut axes: PerAxis<_> = (0..self.rank()).collect();
            axes.swap(self.axis(a)?, self.axis(b)?);
            Ok(self.with_layout(self.layout().pick(axes)))
        })
    }

    /// A matrix transposed. A vector or a single number stays as it is.
    #[doc = example!([1, 2, 3, 4] in [2, 2], "t()", i32: [1, 3, 2, 4])]
    /// # Errors
    ///
    /// If the rank is past 2, where NumPy reverses all axes and a batch of matrices needs only two swapped.
    pub fn t(&self) -> Result<Self> {
        named("t", || {
            let shape = self.shape();
            ensure!(shape.len() <= 2, Shape, "shape {shape:?} is no matrix; for a batch, use `mt`");
            Ok(self.with_layout(self.layout().pick((0..shape.len()).rev())))
        })
    }

    /// Each matrix of a batch transposed: the last two axes swapped, as by NumPy's `mT`.
    #[doc = example!([1, 2, 3, 4] in [1, 2, 2], "mt()", i32: [1, 3, 2, 4])]
    /// # Errors
    ///
    /// If the rank is under 2.
    #[doc(alias = "matrix_transpose")]
    pub fn mt(&self) -> Result<Self> {
        named("mt", || {
            ensure!(self.rank() >= 2, Shape, "shape {:?} has no matrices", self.shape());
            self.transpose(-2, -1)
        })
    }

    /// With each axis of `source` moved to its place in `destination`. The others keep their order.
    #[doc = example!([1, 2, 3, 4, 5, 6] in [1, 2, 3], "moveaxis(-1, 0)", i32: [1, 4, 2, 5, 3, 6])]
    /// # Errors
    ///
    /// If an axis is out of range or twice in one list, or the lists differ in length.
    pub fn moveaxis(&self, source: impl IntList, destination: impl IntList) -> Result<Self> {
        named("moveaxis", || {
            let (from, to) =
                (Axes::from(source).resolve(self.shape())?, Axes::from(destination).resolve(self.shape())?);
            ensure!(from.len() == to.len(), Shape, "axes {:?} cannot move to the places {:?}", &from[..], &to[..]);
            let mut moves: PerAxis<_> = to.into_iter().zip(from.iter().copied()).collect();
            moves.sort_unstable();
            let mut order: PerAxis<_> = (0..self.rank()).filter(|axis| !from.contains(axis)).collect();
            moves.into_iter().for_each(|(place, axis)| order.insert(place, axis));
            Ok(self.with_layout(self.layout().pick(order)))
        })
    }

    /// Without the given axes of size 1, or with `..` without all such axes.
    #[doc = example!([1, 2] in [2, 1], "squeeze(-1).add(x.squeeze(..))", i32: [2, 4])]
    /// # Errors
    ///
    /// If an axis is out of range or has another size.
    pub fn squeeze(&self, axes: impl Into<Axes>) -> Result<Self> {
        named("squeeze", || {
            let (axes, shape) = (axes.into(), self.shape());
            let mut dropped = axes.resolve_plain(shape)?;
            dropped.retain(|axis| shape[*axis] == 1 || !axes.is_all());
            for &axis in &dropped {
                ensure!(shape[axis] == 1, Shape, "axis {axis} of shape {shape:?} does not have size 1");
            }
            Ok(self.without_axes(&dropped))
        })
    }

    /// With a new axis of size 1, which is axis `axis` of the result.
    #[doc = example!([1, 2], "unsqueeze(1).mul(&x)", i32: [1, 2, 2, 4])]
    /// # Errors
    ///
    /// If `axis` is out of range, or the rank would exceed 32.
    #[doc(alias = "expand_dims")]
    pub fn unsqueeze(&self, axis: impl Int) -> Result<Self> {
        named("unsqueeze", || self.with_new_axis(axis))
    }

    /// Repeated to fill `shape`, by NumPy's broadcasting rule.
    #[doc = example!([1, 2], "broadcast_to([2, 2])", i32: [1, 2, 1, 2])]
    /// # Errors
    ///
    /// If it does not broadcast to `shape`, or `shape` is past the limits.
    pub fn broadcast_to(&self, shape: impl Shape) -> Result<Self> {
        let shape = &sizes("broadcast_to", shape)?[..];
        named("broadcast_to", || Self::filled(&self.device, shape, self.into(), self.dtype()))
    }

    /// In reverse order along `axes`.
    #[doc = example!([1, 2, 3, 4] in [2, 2], "flip(-1)", i32: [2, 1, 4, 3])]
    /// # Errors
    ///
    /// If an axis is out of range or named twice.
    pub fn flip(&self, axes: impl Into<Axes>) -> Result<Self> {
        named("flip", || {
            let axes = axes.into().resolve_plain(self.shape())?;
            Ok(self.with_layout(axes.into_iter().fold(self.layout().clone(), |layout, axis| {
                let size = self.shape()[axis];
                layout.narrow(axis, size.saturating_sub(1), size, -1)
            })))
        })
    }

    pub(crate) fn axis(&self, axis: impl Int) -> Result<usize> {
        resolve_axis(axis.widen(), self.rank(), self.shape())
    }

    /// `unsqueeze`, for use within another op.
    pub(crate) fn with_new_axis(&self, axis: impl Int) -> Result<Self> {
        let layout = self.layout().repeat_at(resolve_axis(axis.widen(), self.rank() + 1, self.shape())?, &[1]);
        checked_len(layout.shape())?;
        Ok(self.with_layout(layout))
    }

    /// Its elements in the order in which `layout`, which has its shape, has its own in memory.
    pub(crate) fn in_memory_order(&self, layout: &Layout) -> Result<Self> {
        let axes = layout.by_stride(0..layout.rank());
        let backwards: PerAxis<usize> = axes.iter().copied().filter(|&axis| layout.strides()[axis] < 0).collect();
        self.flip(&backwards[..])?.permute(&axes[..])
    }

    /// Drops axes of size 1.
    pub(crate) fn without_axes(&self, axes: &[usize]) -> Self {
        self.with_layout(self.layout().pick((0..self.rank()).filter(|axis| !axes.contains(axis))))
    }
}

impl Layout {
    /// The shape of its length that `wanted` stands for, in which one size may be -1.
    pub fn infer_shape(&self, wanted: &[i128]) -> Result<PerAxis<usize>> {
        let refusal = |why: &str| error!(Shape, "shape {:?} cannot become {wanted:?}: {why}", self.shape());
        let sizes = wanted.iter().map(|&size| usize::try_from(if size == -1 { 1 } else { size }));
        let mut shape = sizes.collect::<Result<PerAxis<_>, _>>().map_err(|_| refusal("a size is out of range"))?;
        let known = shape.iter().fold(1_usize, |len, &size| len.saturating_mul(size));
        let mut open = (0..wanted.len()).filter(|&axis| wanted[axis] == -1);
        match (open.next(), open.next()) {
            (Some(_), Some(_)) => return Err(refusal("only one size can be -1")),
            (Some(axis), None) => {
                shape[axis] =
                    self.len().checked_div(known).ok_or_else(|| refusal("beside a 0, the -1 could be any size"))?;
            }
            _ => {}
        }
        if checked_len(&shape)? != self.len() {
            return Err(refusal(&format!("it has {} elements", self.len())));
        }
        Ok(shape)
    }
}
