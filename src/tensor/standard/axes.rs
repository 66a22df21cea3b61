//! Spreads with any correction, and scans that start before the first element.

use crate::dtype::Kind;
use crate::error::{Result, composed};
use crate::layout::{Axes, Int};
use crate::prelude::*;

/// # More forms of reductions and scans
impl Tensor {
    /// [`var`](Self::var) with any `correction`, also a fraction or a negative number.
    #[doc = example!([1, 2, 3], "var_with(.., 0.5)", about [0.8])]
    /// # Errors
    ///
    /// As `var`.
    pub fn var_with(&self, axes: impl Into<Axes>, correction: f64) -> Result<Self> {
        composed("var_with", || self.corrected(Self::var, axes.into(), correction, |factor| factor))
    }

    /// The root of [`var_with`](Self::var_with).
    #[doc = example!([1, 5], "std_with(.., 1.5)", about [4.0])]
    /// # Errors
    ///
    /// As [`std`](Self::std).
    pub fn std_with(&self, axes: impl Into<Axes>, correction: f64) -> Result<Self> {
        composed("std_with", || self.corrected(Self::std, axes.into(), correction, f64::sqrt))
    }

    /// [`cumsum`](Self::cumsum) after a 0, so that `axis` grows by one.
    #[doc = example!([1, 2, 3], "cumsum_with_initial(0)", i64: [0, 1, 3, 6])]
    /// # Errors
    ///
    /// As `cumsum`.
    pub fn cumsum_with_initial(&self, axis: impl Int) -> Result<Self> {
        composed("cumsum_with_initial", || self.after_initial(Self::cumsum, 0, self.axis(axis)?))
    }

    /// [`cumprod`](Self::cumprod) after a 1, so that `axis` grows by one.
    #[doc = example!([2, 3], "cumprod_with_initial(0)", i64: [1, 2, 6])]
    /// # Errors
    ///
    /// As `cumprod`.
    pub fn cumprod_with_initial(&self, axis: impl Int) -> Result<Self> {
        composed("cumprod_with_initial", || self.after_initial(Self::cumprod, 1, self.axis(axis)?))
    }

    fn after_initial(&self, scan: fn(&Self, usize) -> Result<Self>, initial: i32, axis: usize) -> Result<Self> {
        // Ints are padded first, so that a narrowing cast is still the scan's epilogue. Floats would round otherwise.
        match self.dtype().kind() {
            Kind::Bool => scan(&self.cast(DType::I8)?.preceded_by(1, initial, axis)?, axis),
            Kind::Int => scan(&self.preceded_by(1, initial, axis)?, axis),
            _ => scan(self, axis)?.preceded_by(1, initial, axis),
        }
    }

    /// The kernels take whole corrections. Any other is a factor on the uncorrected variance.
    fn corrected(
        &self,
        spread: fn(&Self, Axes, usize) -> Result<Self>,
        axes: Axes,
        correction: f64,
        of_variance: fn(f64) -> f64,
    ) -> Result<Self> {
        if correction >= 0.0 && correction.fract() == 0.0 {
            return spread(self, axes, correction as usize);
        }
        let count: f64 = axes.resolve(self.shape())?.iter().map(|&axis| self.shape()[axis] as f64).product();
        let factor = if correction >= count { f64::INFINITY } else { count / (count - correction) };
        let wide = self.converted(self.dtype().computed_in())?;
        spread(&wide, axes, 0).mul(of_variance(factor)).cast(self.dtype().float_valued(self.device.default_float()))
    }
}
