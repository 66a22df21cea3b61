//! The array: a layout over a shared base.

use std::sync::Arc;

use wgtensor::binding::{self, Layout, renamed};
use wgtensor::{DType, Device, Result, Tensor};

use crate::base::Base;
use crate::error::Sizes;
use crate::lens::{divided, repeats};
use crate::value::cast;
use crate::{Casting, Value};

/// An array, a view of one, or a scalar. A clone is another view of the same elements.
///
/// It holds no tensor of its own, so however many views are alive, a write happens in place.
#[derive(Clone)]
pub struct Array {
    pub(crate) base: Arc<Base>,
    /// In bytes, over the base's elements in row-major order.
    pub(crate) layout: Arc<Layout>,
    pub(crate) dtype: DType,
    pub(crate) is_writeable: bool,
    pub(crate) is_scalar: bool,
}

impl Array {
    /// An array with a base of its own.
    pub fn new(tensor: Tensor) -> Self {
        let dtype = tensor.dtype();
        let layout = Arc::new(Layout::with_step(tensor.shape(), dtype.size_in_bytes() as i64));
        Self { base: Arc::new(Base::new(tensor)), layout, dtype, is_writeable: true, is_scalar: false }
    }

    /// The same for the result of an op, which is a scalar if it has no axes.
    ///
    /// A scalar is a value: it has no views, and an operator such as `+=` gives a new one.
    pub fn result(tensor: Tensor) -> Self {
        Self { is_scalar: tensor.rank() == 0, ..Self::new(tensor) }
    }

    /// The size of each axis.
    pub fn shape(&self) -> &[usize] {
        self.layout.shape()
    }

    /// The number of axes.
    pub fn rank(&self) -> usize {
        self.layout.rank()
    }

    /// The number of elements.
    pub fn size(&self) -> usize {
        self.layout.len()
    }

    /// The type of its elements.
    pub fn dtype(&self) -> DType {
        self.dtype
    }

    /// The device that it lives on.
    pub fn device(&self) -> &Device {
        &self.base.device
    }

    /// Whether it is a [scalar](Self::result).
    pub fn is_scalar(&self) -> bool {
        self.is_scalar
    }

    /// Whether a gradient is being taken of it.
    pub fn is_traced(&self) -> bool {
        self.dtype.kind() >= wgtensor::Kind::Float && Tensor::is_being_differentiated(&self.base.current().0)
    }

    /// Whether it stands for the examples of a `vmap`, and so cannot be read.
    pub fn is_placeholder(&self) -> bool {
        binding::is_placeholder(&self.base.current().0)
    }

    /// Whether it can be written to.
    pub fn is_writeable(&self) -> bool {
        self.is_writeable
    }

    /// Allows or forbids writes through this array, and the views that are made of it from now on.
    pub fn set_writeable(&mut self, is_writeable: bool) -> Result<()> {
        ensure!(
            !(is_writeable && repeats(&self.layout)),
            Value,
            "a view that repeats elements cannot be made writeable"
        );
        self.is_writeable = is_writeable;
        Ok(())
    }

    /// Whether the two are views of one base.
    pub fn has_base_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.base, &other.base)
    }

    /// Whether both have the same elements of one base, in the same order.
    pub fn is_same_view(&self, other: &Self) -> bool {
        self.has_base_of(other) && self.dtype == other.dtype && self.layout == other.layout
    }

    /// Whether it is all of its base, in that order.
    fn is_whole(&self) -> bool {
        self.dtype == self.base.dtype && self.size() == self.base.len && self.is_row_major()
    }

    /// Its values as they are now. Later writes leave them alone.
    pub fn tensor(&self) -> Result<Tensor> {
        self.base.catch_up()?;
        if self.is_whole() {
            let (tensor, _) = self.base.current();
            if tensor.shape() == self.shape() {
                return Ok(tensor);
            }
        }
        match self.in_elements() {
            Some(layout) => self.base.strided(&layout),
            None => self.seen_in(&self.base.current().0),
        }
    }

    /// Its layout in the elements of its base, if those are its own.
    pub(crate) fn in_elements(&self) -> Option<Layout> {
        divided(&self.layout, self.dtype.size_in_bytes()).filter(|_| self.dtype == self.base.dtype)
    }

    /// An ordinary array of a scalar, and any other array itself.
    pub fn as_array(&self) -> Result<Self> {
        Ok(if self.is_scalar { Self::new(self.tensor()?) } else { self.clone() })
    }

    /// The scalar that an array without axes holds now.
    pub(crate) fn element(&self) -> Result<Self> {
        Ok(Self::result(binding::detached_part(self.tensor()?)?))
    }

    /// Plans the arrays together by `eval_all`, and has each keep the stored form of its values.
    pub fn evaluate(arrays: Vec<Self>) -> Result<()> {
        let mut versions = Vec::new();
        let lazy = arrays.iter().map(|array| {
            let (whole, version) = array.base.current();
            let is_all = array.size() == array.base.len && array.dtype == array.base.dtype;
            versions.push(is_all.then_some(version));
            if is_all { Ok(whole) } else { array.tensor() }
        });
        let stored = Tensor::eval_all(lazy.collect::<Result<Vec<_>>>()?)?;
        for ((array, version), tensor) in arrays.iter().zip(versions).zip(stored) {
            if let Some(version) = version {
                array.base.refresh(version, tensor);
            }
        }
        Ok(())
    }

    pub(crate) fn check_writeable(&self) -> Result<()> {
        ensure!(self.is_writeable, Value, "the destination, of shape {}, is read-only", Sizes(self.shape()));
        Ok(())
    }

    /// Writes `values` where `mask` is true. Both broadcast to this array's shape.
    pub(crate) fn write(&self, values: Tensor, mask: Option<&Tensor>) -> Result<()> {
        self.check_writeable()?;
        let values = cast(values, self.dtype)?.broadcast_to(self.shape())?;
        let mask = mask.map(|mask| mask.broadcast_to(self.shape())).transpose()?;
        self.base.update(|base| match &mask {
            Some(mask) => self.written_in(base, &mask.select(&values, self.seen_in(base))?),
            None => self.written_in(base, &values),
        })
    }

    /// Takes the result of a call that has it as its `out`. That has to have its shape.
    pub fn store(&self, op: &str, result: &Array, casting: Casting) -> Result<()> {
        renamed(op, || {
            let (given, own) = (Sizes(result.shape()), Sizes(self.shape()));
            ensure!(given.0 == own.0, Shape, "the result has shape {given}, and `out` {own}");
            self.store_where(result.tensor()?, None, casting)
        })
    }

    pub(crate) fn store_where(&self, result: Tensor, mask: Option<&Tensor>, casting: Casting) -> Result<()> {
        ensure!(!self.is_scalar, DType, "`out` has to be an array, not a scalar");
        casting.check("the result", result.dtype(), self.dtype)?;
        self.write(result, mask)
    }

    /// NumPy's `copyto`.
    pub fn copy_from(&self, source: &Value, mask: Option<&Array>, casting: Casting) -> Result<()> {
        renamed("copyto", || {
            let from = source.strong_dtype().unwrap_or_else(|| Value::common_dtype([source, &self.clone().into()]));
            ensure!(!self.is_scalar, DType, "the destination has to be an array, not a scalar");
            casting.check("the source", from, self.dtype)?;
            let values = fitted(source.cast(self.device(), self.dtype)?, self.shape())?;
            self.write(values, mask.map(Self::as_mask).transpose()?.as_ref())
        })
    }

    pub(crate) fn as_mask(&self) -> Result<Tensor> {
        cast(self.tensor()?, DType::Bool)
    }
}

/// `values` as they are written to a part of this `shape`. They may have more axes, as long as those have size 1.
pub fn fitted(values: Tensor, shape: &[usize]) -> Result<Tensor> {
    let spare =
        values.shape()[..values.rank().saturating_sub(shape.len())].iter().take_while(|&&size| size == 1).count();
    if spare == 0 { values } else { values.reshape(&values.shape()[spare..])? }.broadcast_to(shape)
}
