//! Writing elements by index.

use std::ops::Range;

use crate::IntoTensor;
use crate::dtype::{DType, Kind};
use crate::error::{Result, composed, ensure};
use crate::layout::Int;
use crate::plan::{Reducer, Scatter, Sort, Sorted};
use crate::tensor::argument::{AsTensor, listed};
use crate::tensor::operand::Value;
use crate::tensor::{Operand, Tensor};

macro_rules! errors {
    () => {
        "# Errors\n\nAs [`gather`](Self::gather), and if `values` do not broadcast to what that gives, or cannot be cast."
    };
}

/// # Scattering
///
/// Each of these gives a copy in which the elements that the indices name are changed by `values`, broadcast and
/// [cast](Self::cast) to fit. They take every dtype, and give the same bits on every run, however often an index occurs.
///
/// Those that combine an element with its values refuse floats for a tensor of ints or bools, where a factor of 0.5 would
/// be 0. For `scatter_max` and `scatter_min`, a tensor of other ints [saturates](Self::saturating_cast).
///
/// Indices are as for [indexing](Self#indexing): one that is out of range spoils the result and no other tensor. As in
/// [`slice_assign`](Self::slice_assign), a tensor that nothing else holds is updated in its own buffer.
impl Tensor {
    /// NumPy's `x[i, j] = values`. Of several values for one element, the last stays.
    #[doc = example!([2, 0, 2], "scatter(&[&x], x.cumsum(0)?.neg())", i32: [-2, 0, -4])]
    #[doc = errors!()]
    #[doc(alias = "assignment")]
    pub fn scatter(&self, indices: &[impl AsTensor], values: impl Into<Operand>) -> Result<Self> {
        self.scattered_at("scatter", &listed(indices)?, values.into(), None)
    }

    /// NumPy's `add.at`: every value is added, with the bound of [`sum`](Self::sum).
    #[doc = example!([2, 0, 2], "scatter_add(&[&x], 10)", i32: [12, 0, 22])]
    #[doc = errors!()]
    #[doc(alias = "add.at")]
    pub fn scatter_add(&self, indices: &[impl AsTensor], values: impl Into<Operand>) -> Result<Self> {
        self.scattered_at("scatter_add", &listed(indices)?, values.into(), Some(Reducer::SUM))
    }

    /// NumPy's `multiply.at`: every value is a factor, as in [`prod`](Self::prod).
    #[doc = example!([2, 0, 2], "scatter_mul(&[&x], 10)", i32: [20, 0, 200])]
    #[doc = errors!()]
    #[doc(alias = "multiply.at")]
    pub fn scatter_mul(&self, indices: &[impl AsTensor], values: impl Into<Operand>) -> Result<Self> {
        self.scattered_at("scatter_mul", &listed(indices)?, values.into(), Some(Reducer::PROD))
    }

    /// NumPy's `maximum.at`: the largest of an element and its values. NaN wins.
    #[doc = example!([1, 0, 1], "scatter_max(&[&x], 5)", i32: [5, 5, 1])]
    #[doc = errors!()]
    #[doc(alias = "maximum.at")]
    pub fn scatter_max(&self, indices: &[impl AsTensor], values: impl Into<Operand>) -> Result<Self> {
        self.scattered_at("scatter_max", &listed(indices)?, values.into(), Some(Reducer::MAX))
    }

    /// NumPy's `minimum.at`: the smallest of an element and its values. NaN wins.
    #[doc = example!([1, 0, 1], "scatter_min(&[&x], -5)", i32: [-5, -5, 1])]
    #[doc = errors!()]
    #[doc(alias = "minimum.at")]
    pub fn scatter_min(&self, indices: &[impl AsTensor], values: impl Into<Operand>) -> Result<Self> {
        self.scattered_at("scatter_min", &listed(indices)?, values.into(), Some(Reducer::MIN))
    }

    fn scattered_at(
        &self,
        name: &'static str,
        indices: &[&Self],
        values: Operand,
        reducer: Option<Reducer>,
    ) -> Result<Self> {
        values.check(name)?;
        composed(name, || self.scattered(name, 0..indices.len(), &self.positions(name, indices)?, values, reducer))
    }

    /// With `values` in the places that [`take_along_axis`](Self::take_along_axis) would read. Of several for one element,
    /// the last stays.
    #[doc = example!([1, 9, 8, 2] in [2, 2], "put_along_axis(&x.argmax(keepdims(1))?, 0, 1)", i32: [1, 0, 0, 2])]
    /// # Errors
    ///
    /// As `take_along_axis`, and if `values` do not broadcast to what that gives, or cannot be cast.
    pub fn put_along_axis(&self, indices: impl IntoTensor, values: impl Into<Operand>, axis: impl Int) -> Result<Self> {
        let indices = &indices.into_tensor()?;
        let (name, values) = ("put_along_axis", values.into());
        values.check(name)?;
        composed(name, || {
            let axis = self.axis(axis)?;
            self.shape_along_axis(indices, axis)?;
            self.put_along(name, &self.checked(name, indices, axis)?, axis, values, None)
        })
    }

    /// With `values` added to the entries of `axis` that [`take`](Self::take) would read, as in
    /// [`scatter_add`](Self::scatter_add).
    #[doc = example!([1, 2, 3, 4] in [2, 2], "index_add(&Tensor::zeros(&gpu, [2], DType::I32)?, &x, 0)", i32: [5, 8, 3, 4])]
    /// # Errors
    ///
    /// As `take`, and if `values` do not broadcast to what that gives, or cannot be cast.
    pub fn index_add(&self, indices: impl IntoTensor, values: impl Into<Operand>, axis: impl Int) -> Result<Self> {
        let indices = &indices.into_tensor()?;
        let (name, values) = ("index_add", values.into());
        values.check(name)?;
        composed(name, || {
            let axis = self.axis(axis)?;
            self.scattered(name, axis..axis + 1, &self.checked(name, indices, axis)?, values, Some(Reducer::SUM))
        })
    }

    /// With `values` sent along `axis` to these `u32` indices, which are in range and have this tensor's rank.
    pub(crate) fn put_along(
        &self,
        name: &'static str,
        indices: &Self,
        axis: usize,
        values: Operand,
        reducer: Option<Reducer>,
    ) -> Result<Self> {
        self.scattered(name, 0..self.rank(), &self.positions_along(indices, axis)?, values, reducer)
    }

    /// The flat positions that such indices name.
    pub(crate) fn positions_along(&self, indices: &Self, axis: usize) -> Result<Self> {
        let each =
            (0..self.rank()).map(|other| if other == axis { Ok(indices.clone()) } else { self.indices_along(other) });
        self.flattened_indices(each)
    }

    /// With `values` sent to these `u32` positions within `axes`, which are in range.
    pub(crate) fn scattered(
        &self,
        name: &'static str,
        axes: Range<usize>,
        positions: &Self,
        values: Operand,
        reducer: Option<Reducer>,
    ) -> Result<Self> {
        self.scattered_by(Scatter::new(name, axes, reducer), positions, values)
    }

    /// The same for a scatter that may have a guard, and then positions just past the end.
    pub(crate) fn scattered_by(&self, scatter: Scatter, positions: &Self, values: Operand) -> Result<Self> {
        let (dtype, shape, &Scatter { name, ref axes, reducer, .. }) = (self.dtype(), self.shape(), &scatter);
        let spread = [&shape[..axes.start], positions.shape(), &shape[axes.end..]].concat();
        let values = match reducer {
            Some(reducer) => self.assigned(&spread, terms(values, reducer, dtype)?, dtype.computed_in())?,
            None => self.assigned(&spread, values, dtype)?,
        };
        let merged_in = match reducer {
            None => dtype,
            Some(Reducer::MAX | Reducer::MIN) => self.compared_in(),
            Some(_) if dtype.kind() > Kind::Int => dtype.computed_in(),
            // Ints wrap, so any width that is no less gives the same bits.
            Some(Reducer::SUM) if dtype.size_in_bytes() <= 4 => DType::U32,
            Some(_) => DType::I64,
        };
        let mut entries = positions.reshape(positions.len())?;
        if entries.len() > 1 {
            let last =
                shape[axes.clone()].iter().product::<usize>().saturating_sub(usize::from(!scatter.guard.is_on()));
            let key_bytes = (last.max(1).ilog2() as usize / 8 + 1).min(4);
            entries = entries.sorted_along(0, Sort { name, gives: Sorted::Pairs, is_descending: false, key_bytes })?;
        }
        let [updated] = self.apply(scatter, [&entries, &values.converted(merged_in)?], [(dtype, shape)])?;
        Ok(updated)
    }

    /// The same for `entries` as [`Scatter`] takes them.
    pub(crate) fn placed(
        &self,
        name: &'static str,
        axes: Range<usize>,
        entries: &Self,
        values: &Self,
        reducer: Option<Reducer>,
    ) -> Result<Self> {
        let [updated] =
            self.apply(Scatter::new(name, axes, reducer), [entries, values], [(self.dtype(), self.shape())])?;
        Ok(updated)
    }
}

/// `values` in a form whose cast to `dtype` does not change what `reducer` makes of them.
fn terms(values: Operand, reducer: Reducer, dtype: DType) -> Result<Operand> {
    let value = values.0?;
    let kind = match &value {
        Value::Scalar(scalar) => scalar.kind(),
        Value::Tensor(tensor) => tensor.dtype().kind(),
    };
    ensure!(kind != Kind::Float || dtype.kind() > Kind::Int, DType, "floats cannot be combined with {dtype}; cast one");
    Ok(match (value, reducer) {
        (Value::Tensor(ints), Reducer::MAX | Reducer::MIN) if dtype.kind() == Kind::Int && ints.dtype() != dtype => {
            ints.saturated(dtype).into()
        }
        (value, _) => Operand(Ok(value)),
    })
}
