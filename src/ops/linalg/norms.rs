//! Norms of vectors and matrices.

use std::str::FromStr;

use super::{Scale, Tensor};
use crate::error::{Error, Result, composed, ensure, error};
use crate::transform::grad::linalg as rules;
use crate::{Axes, keepdims};

/// A choice for [`Tensor::matrix_norm`]. Each is named for NumPy's `ord`.
///
/// ```
/// # use wgtensor::{MatrixNorm, prelude::*};
/// # let gpu = Device::new()?;
/// let x = Tensor::from_slice(&gpu, &[1.0_f32, -2.0, 3.0, 4.0], [2, 2])?;
/// assert_eq!(x.matrix_norm(MatrixNorm::Infinity).to_scalar::<f32>()?, 7.0);
/// # Ok::<(), wgtensor::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MatrixNorm {
    /// The root of the sum of all squares.
    #[default]
    Frobenius,
    /// The sum of the singular values.
    Nuclear,
    /// The largest sum of magnitudes in a column.
    One,
    /// The smallest such sum.
    MinusOne,
    /// The largest singular value.
    Two,
    /// The smallest singular value.
    MinusTwo,
    /// The largest sum of magnitudes in a row.
    Infinity,
    /// The smallest such sum.
    MinusInfinity,
}

/// From NumPy's `ord`: `fro`, `nuc`, or `1`, `2` or `inf` with either sign.
impl FromStr for MatrixNorm {
    type Err = Error;

    fn from_str(order: &str) -> Result<Self> {
        Ok(match order {
            "fro" | "f" => Self::Frobenius,
            "nuc" => Self::Nuclear,
            "1" => Self::One,
            "-1" => Self::MinusOne,
            "2" => Self::Two,
            "-2" => Self::MinusTwo,
            "inf" => Self::Infinity,
            "-inf" => Self::MinusInfinity,
            _ => {
                return Err(error!(
                    Value,
                    "the order of a matrix norm is fro, nuc, 1, -1, 2, -2, inf or -inf, not {order}"
                ));
            }
        })
    }
}

/// # Norms
///
/// They are real, and overflow or vanish only where their value does. Bool and ints are cast as for a float-valued op.
impl Tensor {
    /// `sum(abs(x) ^ order) ^ (1 / order)` over `axes`. An `order` of 0 counts what is not zero, and an infinite one
    /// gives the largest or smallest magnitude.
    #[doc = example!([3e30_f32, -4e30], "vector_norm(2.0, ..).div(1e30)", about [5.0])]
    /// # Errors
    ///
    /// If an axis is out of range or named twice, `order` is NaN, or it is `-inf` and there are no elements.
    pub fn vector_norm(&self, order: f64, axes: impl Into<Axes>) -> Result<Self> {
        composed("vector_norm", || {
            ensure!(!order.is_nan(), Value, "the order cannot be NaN");
            self.measured(|x| x.norm(order, axes.into()))
        })
    }

    /// A norm of each matrix in the last two axes.
    #[doc = example!([3.0_f32, 0.0, 0.0, -4.0] in [2, 2], "matrix_norm(wgtensor::MatrixNorm::Nuclear)", f32: [7.0])]
    /// # Errors
    ///
    /// If the rank is under 2, or it asks for the smallest of no values.
    pub fn matrix_norm(&self, norm: MatrixNorm) -> Result<Self> {
        use MatrixNorm::*;
        composed("matrix_norm", || {
            self.matrix_shape()?;
            self.measured(|x| {
                let sizes = match norm {
                    Frobenius => return x.norm(2.0, [-2, -1].into()),
                    Nuclear | Two | MinusTwo => x.singular_values("matrix_norm")?,
                    One | MinusOne => x.abs()?.sum(-2)?,
                    Infinity | MinusInfinity => x.abs()?.sum(-1)?,
                };
                match norm {
                    Nuclear => sizes.sum(-1),
                    MinusOne | MinusTwo | MinusInfinity => {
                        let has_any = sizes.shape().last() != Some(&0);
                        ensure!(has_any, Shape, "the matrices of shape {:?} are empty", x.shape());
                        sizes.min(-1)
                    }
                    _ => sizes.norm(f64::INFINITY, (-1).into()),
                }
            })
        })
    }

    /// The condition number of each matrix: its `norm` times that of its inverse, and infinity if it is singular. With
    /// the two norms that are singular values, the matrices need not be square.
    #[doc = example!([4.0_f32, 0.0, 0.0, -0.5] in [2, 2], "cond(MatrixNorm::Two)", f32: [8.0])]
    /// # Errors
    ///
    /// If the rank is under 2, or the matrices are empty, or have to be square and are not.
    pub fn cond(&self, norm: MatrixNorm) -> Result<Self> {
        composed("cond", || {
            let (_, [rows, cols]) = self.matrix_shape()?;
            ensure!(rows.min(cols) > 0, Shape, "the matrices of shape {:?} are empty", self.shape());
            let ratio = if matches!(norm, MatrixNorm::Two | MatrixNorm::MinusTwo) {
                let values = self.singular_values("cond")?;
                let (largest, smallest) = (values.narrow(-1, 0, 1)?, values.narrow(-1, -1, 1)?);
                if norm == MatrixNorm::Two { largest.div(smallest) } else { smallest.div(largest) }?.squeeze(-1)?
            } else {
                let identity = Self::eye(&self.device, self.square_shape()?.1, self.factored_in(self.dtype())?);
                self.matrix_norm(norm)?.mul(self.solve_with_status(identity)?.0.matrix_norm(norm))?
            };
            let is_singular = ratio.is_nan()?.bitwise_and(self.is_nan()?.any([-2, -1])?.logical_not())?;
            is_singular.select(f64::INFINITY, ratio)
        })
    }

    /// `measure` of this tensor in the dtype that it is computed in, rounded once to the norm's.
    fn measured(&self, measure: impl FnOnce(Self) -> Result<Self>) -> Result<Self> {
        let dtype = self.dtype().float_valued(self.device.default_float());
        measure(self.converted(dtype.computed_in())?)?.converted(dtype.part())
    }

    fn norm(&self, order: f64, axes: Axes) -> Result<Self> {
        let reduced = axes.resolve(self.shape())?;
        let (is_empty, kept) = (reduced.iter().any(|&axis| self.shape()[axis] == 0), keepdims(&reduced[..]));
        let norms = match order {
            f64::NEG_INFINITY => self.abs()?.min(kept)?,
            _ if is_empty => self.abs()?.sum(kept)?.full_like(if order < 0.0 { f64::INFINITY } else { 0.0 })?,
            f64::INFINITY => self.abs()?.max(kept)?,
            0.0 => self.ne(0)?.sum(kept)?.converted(self.dtype().part())?,
            1.0 => self.abs()?.sum(kept)?,
            _ => Self::by_rule(&[self], move |call| rules::norm(order, call), |x| x[0].root_of_powers(order, kept))?,
        };
        Ok(if axes.keepdims { norms } else { norms.without_axes(&reduced) })
    }

    fn root_of_powers(&self, order: f64, kept: Axes) -> Result<Self> {
        if order == 2.0 {
            let scale = Scale::of(&self.larger_part()?.max(kept.clone())?)?;
            return self.times_real(&scale.per_unit)?.squared_size()?.sum(kept)?.sqrt()?.mul(scale.unit);
        }
        let sizes = self.abs()?;
        // Such powers are all in range. Scaling would lose the terms that are far from the extreme, which still count.
        if order.abs() < 0.5 {
            return sizes.pow(order)?.sum(kept)?.pow(order.recip());
        }
        // With the largest term exactly 1, no order is too high.
        let extreme = if order > 0.0 { sizes.max(kept.clone()) } else { sizes.min(kept.clone()) }?;
        // That rules out 0, infinity, and a subnormal that division takes for 0.
        let unit = extreme.div(&extreme)?.is_finite()?.select(&extreme, 1)?;
        sizes.div(&unit)?.pow(order)?.sum(kept)?.pow(order.recip())?.mul(unit)
    }

    pub(super) fn squared_size(&self) -> Result<Self> {
        if self.is_complex() { self.norm_sqr() } else { self.square() }
    }
}
