//! Reductions that pass over NaN.

use num_complex::Complex;

use super::variance::Correction;
use crate::dtype::Kind;
use crate::error::{Result, composed};
use crate::layout::{Axes, Int, keepdims};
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

    /// [`prod`](Self::prod), with NaN taken as 1.
    #[doc = example!([2.0, f32::NAN, 3.0], "nanprod(..)", f32: [6.0])]
    /// # Errors
    ///
    /// As `prod`.
    pub fn nanprod(&self, axes: impl Into<Axes>) -> Result<Self> {
        composed("nanprod", || self.with_nan_as(1.into())?.prod(axes))
    }

    /// [`cumsum`](Self::cumsum), with NaN taken as 0.
    #[doc = example!([2.0, f32::NAN, 3.0], "nancumsum(0)", f32: [2.0, 2.0, 5.0])]
    /// # Errors
    ///
    /// As `cumsum`.
    pub fn nancumsum(&self, axis: impl Int) -> Result<Self> {
        composed("nancumsum", || self.with_nan_as(0.into())?.cumsum(axis))
    }

    /// [`cumprod`](Self::cumprod), with NaN taken as 1.
    #[doc = example!([2.0, f32::NAN, 3.0], "nancumprod(0)", f32: [2.0, 2.0, 6.0])]
    /// # Errors
    ///
    /// As `cumprod`.
    pub fn nancumprod(&self, axis: impl Int) -> Result<Self> {
        composed("nancumprod", || self.with_nan_as(1.into())?.cumprod(axis))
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

    /// The [variance](Self::var) of the values that are not NaN, and NaN where there are no more than `correction`.
    #[doc = example!([1.0, f32::NAN, 5.0], "nanvar(.., 1)", f32: [8.0])]
    /// # Errors
    ///
    /// As `var`.
    pub fn nanvar(&self, axes: impl Into<Axes>, correction: impl Correction) -> Result<Self> {
        composed("nanvar", || self.spread_of_numbers(Reducer::VAR, &axes.into(), correction.number()))
    }

    /// The root of [`nanvar`](Self::nanvar).
    #[doc = example!([1.0, f32::NAN, 5.0], "nanstd(.., 0)", about [2.0])]
    /// # Errors
    ///
    /// As `std`.
    pub fn nanstd(&self, axes: impl Into<Axes>, correction: impl Correction) -> Result<Self> {
        composed("nanstd", || self.spread_of_numbers(Reducer::STD, &axes.into(), correction.number()))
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

    /// [`argmax`](Self::argmax), with NaN taken as `-inf`.
    #[doc = example!([1.0, f32::NAN, 3.0], "nanargmax(..)", i64: [2])]
    /// # Errors
    ///
    /// As `argmax`. Reading the result fails where there is nothing but NaN.
    pub fn nanargmax(&self, axis: impl Into<Axes>) -> Result<Self> {
        self.position_of_number("nanargmax", Reducer::ARGMAX, &axis.into(), f64::NEG_INFINITY)
    }

    /// [`argmin`](Self::argmin), with NaN taken as `inf`.
    #[doc = example!([f32::NAN, 1.0, 3.0], "nanargmin(..)", i64: [1])]
    /// # Errors
    ///
    /// As `argmin`. Reading the result fails where there is nothing but NaN.
    pub fn nanargmin(&self, axis: impl Into<Axes>) -> Result<Self> {
        self.position_of_number("nanargmin", Reducer::ARGMIN, &axis.into(), f64::INFINITY)
    }

    fn position_of_number(&self, name: &'static str, reducer: Reducer, axes: &Axes, loser: f64) -> Result<Self> {
        composed(name, || {
            if self.dtype().kind() < Kind::Float {
                return self.position(reducer, axes);
            }
            let found =
                self.converted(self.dtype().computed_in())?.with_nan_as(loser.into())?.position(reducer, axes)?;
            found.refused_if(&self.is_nan()?.all(axes.clone())?, name, "a slice has nothing but NaN")
        })
    }

    /// The mean stands in for each NaN, and adds nothing to the squared deviations.
    fn spread_of_numbers(&self, reducer: Reducer, axes: &Axes, correction: f64) -> Result<Self> {
        let dtype = self.dtype();
        if dtype.kind() < Kind::Float {
            return self.spread(reducer, axes, correction);
        }
        let len: f64 = axes.resolve(self.shape())?.iter().map(|&axis| self.shape()[axis] as f64).product();
        let x = self.converted(dtype.computed_in())?;
        let spread = x.with_nan_as(x.nanmean(keepdims(axes.clone())).into())?.spread(reducer, axes, 0.0)?;
        let count = self.is_nan()?.logical_not()?.count_nonzero(axes.clone())?;
        let freedom = count.converted(spread.dtype())?.sub(correction)?;
        let factor = freedom.gt(0)?.select(freedom.full_like(len)?.div(&freedom), f64::NAN)?;
        spread.mul(if reducer == Reducer::STD { factor.sqrt()? } else { factor })?.converted(dtype.part())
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
