//! The order of an array's elements in its base, and the copies and reshapes that depend on it.

use std::str::FromStr;

use wgtensor::binding::renamed;
use wgtensor::{DType, Error, Result, Tensor};

use crate::error::Sizes;
use crate::value::cast;
use crate::{Array, Casting};

/// NumPy's `order`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// Row-major.
    C,
    /// Column-major.
    F,
    /// Column-major if the array lies only so, and else row-major.
    A,
    /// As the array lies.
    K,
}

impl FromStr for Order {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Ok(match name {
            "C" | "c" => Self::C,
            "F" | "f" => Self::F,
            "A" | "a" => Self::A,
            "K" | "k" => Self::K,
            _ => return Err(error!(Value, "`order` is 'C', 'F', 'A' or 'K', not '{name}'")),
        })
    }
}

impl Array {
    /// Whether its elements lie side by side, with these axes from the fastest to the slowest.
    fn is_dense(&self, axes: impl Iterator<Item = usize>) -> bool {
        let mut step = self.dtype.size_in_bytes() as i64;
        let mut sizes_and_strides = axes.map(|axis| (self.shape()[axis] as i64, self.layout.strides()[axis]));
        let follows = |(size, stride)| {
            let wanted = step;
            step *= size;
            size == 1 || stride == wanted
        };
        self.layout.is_empty() || sizes_and_strides.all(follows)
    }

    /// Whether its elements lie side by side in row-major order.
    pub fn is_row_major(&self) -> bool {
        self.is_dense((0..self.rank()).rev())
    }

    /// Whether they do in column-major order.
    pub fn is_column_major(&self) -> bool {
        self.is_dense(0..self.rank())
    }

    /// The bytes from one element to the next along each axis.
    pub fn strides(&self) -> Vec<i64> {
        let (mut strides, mut step) = (self.layout.strides().to_vec(), self.dtype.size_in_bytes() as i64);
        // A layout keeps none for an axis of size 1.
        for axis in self.axes_in(Order::A).into_iter().rev().filter(|_| self.size() > 0) {
            if self.shape()[axis] == 1 {
                strides[axis] = step;
            }
            step = strides[axis] * self.shape()[axis] as i64;
        }
        strides
    }

    /// Its axes from the slowest to the fastest.
    fn axes_in(&self, order: Order) -> Vec<usize> {
        let axes = 0..self.rank();
        match order {
            Order::F => axes.rev().collect(),
            _ if order == Order::C || self.is_row_major() => axes.collect(),
            _ if self.is_column_major() => axes.rev().collect(),
            Order::K => self.layout.by_stride(axes).to_vec(),
            _ => axes.collect(),
        }
    }

    /// A new array of `values`, whose axes lie in this order from the slowest to the fastest.
    pub fn lying(values: Tensor, axes: &[usize]) -> Result<Self> {
        if axes.is_sorted() {
            return Ok(Self::new(values.contiguous()?));
        }
        let stored = Self::new(values.permute(axes)?.contiguous()?);
        let places = (0..axes.len()).filter_map(|axis| axes.iter().position(|&other| other == axis));
        Ok(Self { layout: stored.layout.pick(places).into(), ..stored })
    }

    /// A new array of `values` that lies in `order`, which may be that of this one.
    pub fn like(&self, values: Tensor, order: Order) -> Result<Self> {
        let rank = values.rank();
        let axes = match order {
            _ if rank == self.rank() => self.axes_in(order),
            Order::F => (0..rank).rev().collect(),
            _ => Vec::new(),
        };
        Self::lying(values, &axes)
    }

    /// A copy in `dtype`. It holds its own elements alone.
    pub fn converted(&self, dtype: DType, order: Order, casting: Casting) -> Result<Self> {
        renamed("astype", || {
            casting.check("the array", self.dtype, dtype)?;
            let values = cast(self.tensor()?, dtype)?;
            let axes = if order != Order::F && self.is_row_major() { Vec::new() } else { self.axes_in(order) };
            Ok(Self { is_scalar: self.is_scalar, ..Self::lying(values, &axes)? })
        })
    }

    /// The same elements, read and placed in `order`, in another shape. It is a view where it can be, unless `copy` says.
    pub fn reshape(&self, shape: &[isize], order: Order, copy: Option<bool>) -> Result<Self> {
        renamed("reshape", || {
            ensure!(order != Order::K, Value, "`order` cannot be 'K'");
            let shape = &self.layout.infer_shape(&Vec::from_iter(shape.iter().map(|&size| size as i128)))?;
            let is_reversed = order != Order::C && !self.axes_in(order).is_sorted();
            if is_reversed || order == Order::F {
                let reversed: Vec<usize> = shape.iter().rev().copied().collect();
                return self.transposed()?.in_shape(&reversed, copy)?.transposed();
            }
            self.in_shape(shape, copy)
        })
    }

    fn in_shape(&self, shape: &[usize], copy: Option<bool>) -> Result<Self> {
        if let Some(layout) = self.layout.reshape(shape).filter(|_| copy != Some(true)) {
            return self.with_layout(layout);
        }
        let (own, new) = (Sizes(self.shape()), Sizes(shape));
        ensure!(copy != Some(false), Value, "with these strides, shape {own} cannot become {new} without a copy");
        Ok(Self::new(self.tensor()?.reshape(shape)?.contiguous()?))
    }

    /// Its elements along one axis. It is a view if they lie side by side in `order`, and `copy` is false.
    pub fn ravel(&self, order: Order, copy: bool) -> Result<Self> {
        let ordered = self.with_layout(self.layout.pick(self.axes_in(order)))?;
        ordered.in_shape(&[self.size()], Some(copy || !ordered.is_row_major()))
    }
}
