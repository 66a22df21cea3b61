//! Reductions that pass over NaN.

use num_complex::Complex;

use crate::dtype::Kind;
use crate::error::{Result, composed};
use crate::layout::Axes;
use crate::plan::Reducer;
use crate::tensor::{Operand, Tensor};

/// # Reductions without NaN
///
/// These take every dtype, and have the errors of the [reductions](Self#reductions) that they are named for.
impl Tensor {
    /// [`sum`](Self::sum), with NaN taken as 0.
    #[doc = example!([1.0, f32::NAN, 3.0], "nansum(..)", f32: [4.0])]
    /// # Errors
    ///
    /// As `sum`.
    pub fn nansum(&self, axes: impl Into<Axes>) -> Result<Self> {
        composed("nansum", || self.with_nan_as(0.into())?.sum(axes))
    }

    /// The [`mean`](Self::mean) of the values that are not NaN, and NaN where there are none.
    #[doc = example!([1.0, f32::NAN, 3.0], "nanmean(..)", f32: [2.0])]
    /// # Errors
    ///
    /// As `mean`.
    pub fn nanmean(&self, axes: impl Into<Axes>) -> Result<Self> {
        composed("nanmean", || {
            let (axes, dtype) = (axes.into(), self.dtype());
            if dtype.kind() < Kind::Float {
                return self.mean(axes);
            }
            let count = self.is_nan()?.logical_not()?.count_nonzero(axes.clone())?;
            self.converted(dtype.computed_in())?.nansum(axes)?.div(count)?.converted(dtype)
        })
    }

    /// The largest value that is not NaN, and NaN where there is none.
    #[doc = example!([1.0, f32::NAN, 3.0], "nanmax(..)", f32: [3.0])]
    /// # Errors
    ///
    /// If an axis is out of range, named twice or empty.
    pub fn nanmax(&self, axes: impl Into<Axes>) -> Result<Self> {
        composed("nanmax", || self.extreme_number(Reducer::MAX, &axes.into(), f64::NEG_INFINITY))
    }

    /// The smallest value that is not NaN, and NaN where there is none.
    #[doc = example!([1.0, f32::NAN, 3.0], "nanmin(..)", f32: [1.0])]
    /// # Errors
    ///
    /// If an axis is out of range, named twice or empty.
    pub fn nanmin(&self, axes: impl Into<Axes>) -> Result<Self> {
        composed("nanmin", || self.extreme_number(Reducer::MIN, &axes.into(), f64::INFINITY))
    }

    fn with_nan_as(&self, value: Operand) -> Result<Self> {
        if self.dtype().kind() < Kind::Float { Ok(self.clone()) } else { self.is_nan()?.select(value, self) }
    }

    /// `loser` is the value that no other loses to.
    fn extreme_number(&self, reducer: Reducer, axes: &Axes, loser: f64) -> Result<Self> {
        let dtype = self.dtype();
        let loser = match dtype.kind() {
            Kind::Complex => Complex::new(loser, loser).into(),
            Kind::Float => loser.into(),
            _ => return self.extreme(reducer, axes, dtype),
        };
        // Some narrow floats have no infinity.
        let numbers = self.converted(dtype.computed_in())?.with_nan_as(loser)?;
        self.is_nan()?.all(axes.clone())?.select(f64::NAN, numbers.extreme(reducer, axes, dtype))
    }
}
