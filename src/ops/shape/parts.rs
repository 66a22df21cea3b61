//! Views of a part of a tensor, or of several.

use crate::error::{Result, ensure, error, named};
use crate::layout::{Axes, Int, IntList, Layout, PerAxis, Slice, checked_len};
use crate::tensor::Tensor;

/// # Parts
///
/// These are [views](#views) too.
impl Tensor {
    /// A part, chosen as Python's `x[..]` chooses it: by [`s!`](crate::s), or a list of [`Slice`]. Axes that have no
    /// slice stay whole.
    #[doc = example!([1, 2, 3, 4, 5, 6] in [2, 3], "slice(s![-1, ..;2])", i32: [4, 6])]
    /// # Errors
    ///
    /// If there are more slices than axes or two ellipses, a step is 0, or a bare index is out of range.
    #[doc(alias = "indexing")]
    pub fn slice(&self, slices: impl AsRef<[Slice]>) -> Result<Self> {
        named("slice", || self.with_layout(self.layout().slice(slices.as_ref())?).detachable())
    }

    /// The `len` entries of `axis` from `start` on. A negative `start` counts from the end.
    #[doc = example!([1, 2, 3, 4], "narrow(0, -3, 2)", i32: [2, 3])]
    /// # Errors
    ///
    /// If `axis` is out of range, or the entries are: unlike a slice, they are not clamped.
    pub fn narrow(&self, axis: impl Int, start: impl Int, len: usize) -> Result<Self> {
        named("narrow", || {
            let (axis, start, shape) = (self.axis(axis)?, start.widen(), self.shape());
            let size = shape[axis] as i128;
            let first = if start < 0 { start + size } else { start };
            let fits = first >= 0 && first + len as i128 <= size;
            ensure!(fits, Index, "{len} entries from {start} on are out of range for axis {axis} of shape {shape:?}");
            self.part(axis, first as usize, len).detachable()
        })
    }

    /// Consecutive parts along `axis`, as in PyTorch. A list gives the size of each. One number gives the size of all
    /// but the last, which has what is left.
    ///
    /// ```
    /// # use wgtensor::prelude::*;
    /// # let gpu = Device::new()?;
    /// let x = Tensor::arange(&gpu, 0..5, DType::I32)?;
    /// assert_eq!(x.split([1, 4], 0)?[1].to_vec::<i32>()?, [1, 2, 3, 4]);
    /// assert_eq!(x.split(2, 0)?[2].to_vec::<i32>()?, [4]);
    /// # Ok::<(), wgtensor::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If `axis` is out of range, a size is negative, or the parts do not make up the axis.
    pub fn split(&self, sizes: impl IntList, axis: impl Int) -> Result<Vec<Self>> {
        named("split", || {
            let (axis, shape, given) = (self.axis(axis)?, self.shape(), counts("sizes", &sizes)?);
            if let [size] = given[..]
                && !sizes.is_list()
            {
                let ends = size > 0 || shape[axis] == 0;
                ensure!(ends, Shape, "parts of size 0 do not make up axis {axis} of shape {shape:?}");
                return self.even_parts(axis, size, shape[axis].div_ceil(size.max(1)).max(1));
            }
            let fits = given.iter().map(|&size| size as u128).sum::<u128>() == shape[axis] as u128;
            ensure!(fits, Shape, "sizes {:?} do not add up to axis {axis} of shape {shape:?}", &given[..]);
            let mut end = 0;
            list_of(given.len(), |at| {
                end += given[at];
                self.part(axis, end - given[at], given[at])
            })
        })
    }

    /// At most `count` consecutive parts along `axis`, as in PyTorch. Their size is that of the axis over `count`,
    /// rounded up, and the last has what is left.
    ///
    /// ```
    /// # use wgtensor::prelude::*;
    /// # let gpu = Device::new()?;
    /// let halves = Tensor::arange(&gpu, 0..5, DType::I32).chunk(2, 0)?;
    /// assert_eq!([halves[0].to_vec::<i32>()?, halves[1].to_vec()?], [vec![0, 1, 2], vec![3, 4]]);
    /// # Ok::<(), wgtensor::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If `axis` is out of range, or `count` is 0.
    pub fn chunk(&self, count: usize, axis: impl Int) -> Result<Vec<Self>> {
        named("chunk", || {
            let axis = self.axis(axis)?;
            ensure!(count > 0, Value, "axis {axis} of shape {:?} cannot be cut into 0 parts", self.shape());
            let (whole, size) = (self.shape()[axis], self.shape()[axis].div_ceil(count));
            self.even_parts(axis, size, if whole == 0 { count } else { whole.div_ceil(size) })
        })
    }

    /// Each entry of `axis`, without that axis: what [`stack`](Self::stack) would put together again.
    ///
    /// ```
    /// # use wgtensor::prelude::*;
    /// # let gpu = Device::new()?;
    /// let columns = Tensor::arange(&gpu, 0..6, DType::I32).reshape([2, 3]).unstack(-1)?;
    /// assert_eq!((columns.len(), columns[2].to_vec::<i32>()?), (3, vec![2, 5]));
    /// # Ok::<(), wgtensor::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If `axis` is out of range.
    pub fn unstack(&self, axis: impl Int) -> Result<Vec<Self>> {
        named("unstack", || {
            let axis = self.axis(axis)?;
            list_of(self.shape()[axis], |at| self.part(axis, at, 1).without_axes(&[axis]))
        })
    }

    /// The elements whose index along `columns` is `offset` more than that along `rows`. Those two axes go, and the
    /// diagonal is the result's last.
    #[doc = example!([1, 2, 3, 4, 5, 6] in [2, 3], "diagonal(1, -2, -1)", i32: [2, 6])]
    /// # Errors
    ///
    /// If an axis is out of range, or the two are the same.
    pub fn diagonal(&self, offset: impl Int, rows: impl Int, columns: impl Int) -> Result<Self> {
        named("diagonal", || {
            let (axes, offset) = (Axes::from((rows, columns)).resolve(self.shape())?, offset.widen());
            let firsts = [(axes[0], (-offset).max(0)), (axes[1], offset.max(0))];
            let [below, beside] = firsts.map(|(axis, first)| self.shape()[axis] as i128 - first);
            let len = below.min(beside).max(0) as usize;
            let square = firsts.into_iter().fold(self.layout().clone(), |layout, (axis, first)| {
                layout.narrow(axis, if len == 0 { 0 } else { first as usize }, len, 1)
            });
            let others = square.axes().enumerate().filter(|(axis, _)| !axes.contains(axis)).map(|(_, other)| other);
            let diagonal = (len, square.strides()[axes[0]] + square.strides()[axes[1]]);
            self.with_layout(Layout::new(others.chain([diagonal]), square.offset())).detachable()
        })
    }

    /// Every window of `sizes` along `axes`, as NumPy's `sliding_window_view`. Those axes then count the windows, and
    /// new last axes run through each. For a step between windows, [`slice`](Self::slice) the result.
    #[doc = example!([1, 2, 3, 4], "sliding_window(2, 0).sum(-1)", i64: [3, 5, 7])]
    /// # Errors
    ///
    /// If an axis is out of range, there is not one size for each, or a window is larger than its axis.
    #[doc(alias = "sliding_window_view")]
    pub fn sliding_window(&self, sizes: impl IntList, axes: impl Into<Axes>) -> Result<Self> {
        named("sliding_window", || {
            let shape = self.shape();
            let (sizes, axes) = (counts("sizes", &sizes)?, axes.into().resolve_with_repeats(shape)?);
            let (sizes, axes) = (&sizes[..], &axes[..]);
            ensure!(sizes.len() == axes.len(), Shape, "sizes {sizes:?} are not one for each of axes {axes:?}");
            let mut windows: PerAxis<_> = self.layout().axes().collect();
            for (&size, &axis) in sizes.iter().zip(axes) {
                let (len, stride) = windows[axis];
                ensure!(size <= len, Shape, "a window of {size} is larger than axis {axis} of shape {shape:?}");
                windows[axis].0 = len - size + 1;
                windows.push((size, stride));
            }
            let layout = Layout::new(windows, self.layout().offset());
            checked_len(layout.shape())?;
            Ok(self.with_layout(layout))
        })
    }

    /// `narrow`, for entries that are in range.
    pub(crate) fn part(&self, axis: usize, first: usize, len: usize) -> Self {
        self.with_layout(self.layout().narrow(axis, first, len, 1))
    }

    /// The same view, which lets go of a far larger tensor once little else holds that.
    pub(crate) fn detachable(self) -> Result<Self> {
        self.moved_to(self.engine().detachable(self.view.clone())?)
    }

    fn even_parts(&self, axis: usize, size: usize, count: usize) -> Result<Vec<Self>> {
        list_of(count, |at| self.part(axis, at * size, size.min(self.shape()[axis] - at * size)))
    }
}

/// The parameter called `what`, none of whose numbers may be negative.
pub(crate) fn counts(what: &str, list: &impl IntList) -> Result<PerAxis<usize>> {
    let given = list.widen_all();
    let counts = given.iter().map(|&count| usize::try_from(count)).collect::<Result<_, _>>();
    counts.map_err(|_| error!(Value, "one of {what} {:?} is negative or too large", &given[..]))
}

/// An axis of a broadcast or empty tensor can have more entries than the host can list.
fn list_of(count: usize, part: impl FnMut(usize) -> Tensor) -> Result<Vec<Tensor>> {
    let mut parts = Vec::new();
    parts.try_reserve_exact(count).map_err(|_| error!(OutOfMemory, "the host refused a list of {count} tensors"))?;
    for part in (0..count).map(part) {
        parts.push(part.detachable()?);
    }
    Ok(parts)
}
