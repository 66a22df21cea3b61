//! Polynomials, as vectors of coefficients from the highest power down.

mod evaluation;
mod roots;

use crate::error::{Result, composed, ensure};
use crate::op::Kinds;
use crate::prelude::*;
use crate::{IntoTensor, LeastSquares, Operand};

/// How many coefficients of a quotient one triangular system gives.
const QUOTIENT_BLOCK: usize = 512;

/// # Polynomials
///
/// As in NumPy's `polyval`, a polynomial is a vector of coefficients from the highest power down.
impl Tensor {
    /// The derivative, which has one coefficient fewer.
    #[doc = example!([1, 5, 7], "polyder()", i32: [2, 5])]
    /// # Errors
    ///
    /// If this is no vector, or is bool.
    pub fn polyder(&self) -> Result<Self> {
        composed("polyder", || {
            self.admitted(Kinds::NUMBERS)?;
            let higher = self.part(0, 0, self.terms()?.saturating_sub(1));
            higher.mul(higher.countdown()).cast(self.dtype())
        })
    }

    /// The antiderivative that is `constant` at 0. It is float-valued.
    #[doc = example!([2, 5], "polyint(7)", f32: [1.0, 5.0, 7.0])]
    /// # Errors
    ///
    /// If this is no vector, or `constant` is not one value.
    pub fn polyint(&self, constant: impl Into<Operand>) -> Result<Self> {
        self.antiderivative(constant.into())
    }

    /// The quotient and the remainder of long division, float-valued. The remainder has one coefficient fewer than
    /// `divisor`, leading zeros included. If this polynomial is the shorter, the two are `[0]` and itself.
    #[doc = example!([1.0_f32, 3.0, 5.0], "polydiv(x.slice(s![..2]))?.0", f32: [1.0, 0.0])]
    /// # Errors
    ///
    /// If either is no vector or is empty, or they are floats narrower than `f32`.
    pub fn polydiv(&self, divisor: impl IntoTensor) -> Result<(Self, Self)> {
        let divisor = &divisor.into_tensor()?;
        composed("polydiv", || self.long_division(divisor))
    }

    /// The Vandermonde matrix of a vector: a row for each element, with its powers from `columns - 1` down to 0, or up
    /// if `increasing`. The dtype is that of [`cumprod`](Self::cumprod).
    #[doc = example!([2, 3], "vander(3, false)", i64: [4, 2, 1, 9, 3, 1])]
    /// # Errors
    ///
    /// If this is no vector, or the result is past the limits.
    pub fn vander(&self, columns: usize, increasing: bool) -> Result<Self> {
        composed("vander", || {
            let factors = self.unsqueeze(-1).broadcast_to([self.terms()?, columns])?;
            let powers = factors.indices_along(1).eq(0).select(true, factors).cumprod(1);
            if increasing { powers } else { powers.flip(1) }
        })
    }

    /// The polynomial of `degree` that comes closest to `values` at these points, in the sense of least squares. A matrix of
    /// `values` gives a polynomial in each column. `weights` multiply the residuals before they are squared.
    ///
    /// The columns of the Vandermonde matrix are first scaled to length 1, and the rank, the singular values and `rtol` are
    /// those of [`lstsq`](Self::lstsq) for that matrix.
    #[doc = example!([0.0_f32, 1.0, 2.0], "polyfit(x.mul(3).add(1), 1, None, None)?.solution", about [3.0, 1.0])]
    /// # Errors
    ///
    /// If there are no points, or `values` or `weights` are not one for each; and as `lstsq`.
    pub fn polyfit(
        &self,
        values: impl IntoTensor,
        degree: usize,
        weights: Option<&Self>,
        rtol: Option<f64>,
    ) -> Result<LeastSquares> {
        let values = &values.into_tensor()?;
        composed("polyfit", || self.fitted(values, degree, weights, rtol))
    }

    fn terms(&self) -> Result<usize> {
        ensure!(self.rank() == 1, Shape, "shape {:?} is no vector", self.shape());
        Ok(self.len())
    }

    /// From its length down to 1, in the real dtype that it is computed in.
    fn countdown(&self) -> Result<Self> {
        Self::indices(&self.device, self.len()).neg().add(self.len()).cast(self.dtype().part().computed_in())
    }

    fn antiderivative(&self, constant: Operand) -> Result<Self> {
        constant.check("polyint")?;
        composed("polyint", || {
            self.terms()?;
            let p = self.cast(self.admitted(Kinds::FLOAT_VALUED_AND_COMPLEX)?)?;
            let constant = Self::zeros(&self.device, 1, p.dtype()).add(constant).broadcast_to(1)?;
            Self::concat(&[p.each_part(|part| part.div(p.countdown())).cast(p.dtype())?, constant], 0)
        })
    }

    fn long_division(&self, divisor: &Self) -> Result<(Self, Self)> {
        let (len, width) = (self.terms()?, divisor.terms()?);
        ensure!(len.min(width) > 0, Shape, "shapes [{len}] and [{width}] do not both have a coefficient");
        self.device.check_same(&divisor.device)?;
        let dtype = self.dtype().promote(divisor.dtype())?.float_valued(self.device.default_float());
        let (dividend, divisor) = (self.converted(dtype)?, divisor.converted(dtype)?);
        if len < width {
            return Ok((Self::zeros(&self.device, 1, dtype)?, dividend));
        }
        // A leading 0 is no error, as it would be in a system, but gives what dividing by it does.
        let is_regular = divisor.part(0, 0, 1).ne(0)?;
        let divisor = divisor.indices_along(0).ne(0).bitwise_or(&is_regular).select(&divisor, 1)?;

        let (count, mut parts, mut rest) = (len - width + 1, Vec::new(), dividend.part(0, 0, width - 1));
        for first in (0..count).step_by(QUOTIENT_BLOCK) {
            let side = QUOTIENT_BLOCK.min(count - first);
            let current = Self::concat(&[rest, dividend.part(0, first + width - 1, side)], 0)?;
            // Column `j` is the divisor, `j` rows down.
            let shifted = divisor.pad([(side - 1, side - 1)], 0).sliding_window(side, 0).flip(1)?;
            let part = shifted.part(0, 0, side).solve_triangular(current.part(0, 0, side), Triangle::Lower)?;
            rest = current.part(0, side, width - 1).sub(shifted.part(0, side, width - 1).mul(&part).sum(1))?;
            parts.push(part);
        }
        Ok((Self::concat(&parts, 0)?.each_part(|part| part.div(&is_regular))?, is_regular.select(rest, f64::NAN)?))
    }

    fn fitted(&self, values: &Self, degree: usize, weights: Option<&Self>, rtol: Option<f64>) -> Result<LeastSquares> {
        let (count, shape) = (self.terms()?, values.shape());
        ensure!(count > 0, Shape, "there are no points");
        let fits = matches!(shape, [rows] | [rows, _] if *rows == count);
        ensure!(fits, Shape, "values of shape {shape:?} are not a vector or columns for {count} points");
        let dtype = self.dtype().promote(values.dtype().part())?.float_valued(self.device.default_float());
        let (mut powers, mut values) = (self.converted(dtype).vander(degree.saturating_add(1), false)?, values.clone());
        let by_row = |vector: &Self| if shape.len() == 2 { vector.unsqueeze(1) } else { Ok(vector.clone()) };
        if let Some(weights) = weights {
            ensure!(
                weights.shape() == [count],
                Shape,
                "weights of shape {:?} do not fit {count} points",
                weights.shape()
            );
            (powers, values) = (
                powers.mul(weights.unsqueeze(1))?,
                values.converted(values.dtype().promote(dtype)?).mul(by_row(weights))?,
            );
        }
        let lengths = powers.vector_norm(2.0, 0)?;
        let lengths = lengths.eq(0).select(1, lengths)?;
        let scaled = powers.div(&lengths)?;
        let fit = if let Some(rtol) = rtol { scaled.lstsq_with(values, rtol) } else { scaled.lstsq(values) }?;
        Ok(LeastSquares { solution: fit.solution.div(by_row(&lengths))?, ..fit })
    }
}
