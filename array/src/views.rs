//! Other ways to see the same elements.

use wgtensor::binding::{self, Layout, renamed};
use wgtensor::{DType, Result, Tensor};

use crate::Array;
use crate::error::Sizes;
use crate::lens::{reach, repeats};
use crate::promotion::part_of;

impl Array {
    /// Another view of its base, or for a scalar, of a copy.
    pub(crate) fn with_layout(&self, layout: Layout) -> Result<Self> {
        let base = if self.is_scalar { Self::new(self.tensor()?).base } else { self.base.clone() };
        let is_scalar = self.is_scalar && layout.rank() == 0;
        Ok(Self { base, layout: layout.into(), dtype: self.dtype, is_writeable: self.is_writeable, is_scalar })
    }

    /// What `op` gives for its values: a view where that is one for tensors, and else a new array.
    ///
    /// The view is read-only if it repeats elements.
    pub fn through(&self, op: impl Fn(&Tensor) -> Result<Tensor>) -> Result<Self> {
        // The tensor crate's own checks and arithmetic of strides run on a stand-in, which takes no memory.
        let stand_in = Tensor::zeros(self.device(), self.shape(), self.dtype)?;
        let within = binding::layout_within(&op(&stand_in)?, &stand_in);
        let Some(within) = within else { return Ok(Self::result(op(&self.tensor()?)?)) };
        let layout = self.layout.seen_through(&within).ok_or_else(|| error!(Driver, "a view has no strides"))?;
        let mut view = self.with_layout(layout)?;
        view.is_writeable &= !repeats(&within);
        Ok(view)
    }

    /// `einsum` of it alone, which is a view if it sums over no label.
    pub fn einsum(&self, formula: &str) -> Result<Self> {
        let op = |x: &Tensor| Tensor::einsum(formula, &[x]);
        let (inputs, output) =
            formula.split_once("->").map_or((formula, None), |(inputs, output)| (inputs, Some(output)));
        let is_kept = |label| output.map_or(inputs.matches(label).count() == 1, |output| output.contains(label));
        if inputs.chars().filter(char::is_ascii_alphabetic).all(is_kept) {
            return self.through(op);
        }
        Ok(Self::result(op(&self.tensor()?)?.contiguous()?))
    }

    /// The same view, which cannot be written to.
    #[must_use]
    pub fn read_only(self) -> Self {
        Self { is_writeable: false, ..self }
    }

    /// With its axes in reverse order.
    pub fn transposed(&self) -> Result<Self> {
        self.with_layout(self.layout.pick((0..self.rank()).rev()))
    }

    /// The real parts.
    pub fn real(&self) -> Result<Self> {
        Ok(self.part(0)?.unwrap_or_else(|| self.clone()))
    }

    /// The imaginary parts. Those of real numbers are read-only.
    pub fn imag(&self) -> Result<Self> {
        let zeros = || Ok(Self { is_scalar: self.is_scalar, ..Self::new(self.tensor()?.zeros_like()?).read_only() });
        self.part(1)?.map_or_else(zeros, Ok)
    }

    fn part(&self, place: i64) -> Result<Option<Self>> {
        let Some(dtype) = part_of(self.dtype) else { return Ok(None) };
        let offset = self.layout.offset() + place * dtype.size_in_bytes() as i64;
        self.retyped(Layout::new(self.layout.axes(), offset), dtype).map(Some)
    }

    fn retyped(&self, layout: Layout, dtype: DType) -> Result<Self> {
        let view = Self { dtype, ..self.with_layout(layout)? };
        if view.is_scalar { view.element() } else { Ok(view) }
    }

    /// The same bytes as `dtype`. If that has another size, so does the last axis.
    pub fn view(&self, dtype: DType) -> Result<Self> {
        renamed("view", || {
            let (own, shape) = (self.dtype, Sizes(self.shape()));
            let (old, new) = (own.size_in_bytes(), dtype.size_in_bytes());
            let mut axes: Vec<_> = self.layout.axes().collect();
            match axes.last_mut() {
                _ if old == new => {}
                Some((size, stride)) => {
                    let is_dense = *size == 1 || *stride == old as i64 || self.layout.is_empty();
                    ensure!(is_dense, Value, "{own} can be seen as {dtype} only where the last axis is contiguous");
                    let fits = (*size * old).is_multiple_of(new);
                    ensure!(fits, Value, "{own} in the last axis of shape {shape} makes no whole number of {dtype}");
                    (*size, *stride) = (*size * old / new, new as i64);
                }
                None => {
                    return Err(error!(Value, "{own} without axes cannot be seen as {dtype}, which has another size"));
                }
            }
            self.retyped(Layout::new(axes, self.layout.offset()), dtype)
        })
    }

    /// The view from its first element on with these strides in bytes, which has to stay within its base. It is read-only
    /// if it repeats elements.
    pub fn as_strided(&self, shape: &[usize], strides: &[i64]) -> Result<Self> {
        renamed("as_strided", || {
            let (sizes, itemsize) = (Sizes(shape), self.dtype.size_in_bytes());
            ensure!(shape.len() == strides.len(), Value, "{} strides do not fit shape {sizes}", strides.len());
            _ = Tensor::zeros(self.device(), shape, self.dtype)?;
            let bytes = self.base.len as i64 * self.base.dtype.size_in_bytes() as i64;
            let axes = || shape.iter().copied().zip(strides.iter().copied());
            let is_near = |(size, stride): (usize, i64)| (size as i128 - 1) * i128::from(stride).abs() <= bytes.into();
            let layout = Layout::new(axes(), self.layout.offset());
            let is_within = |(first, end)| first >= 0 && end <= bytes;
            let fits = layout.is_empty() || axes().all(is_near) && is_within(reach(&layout, itemsize));
            ensure!(fits, Value, "shape {sizes} with these strides reaches outside the {bytes} bytes of its base");
            let bytes = Layout::new(layout.axes().chain([(itemsize, 1)]), 0);
            let mut view = self.with_layout(layout)?;
            view.is_writeable &= !repeats(&bytes);
            Ok(view)
        })
    }
}
