//! How far elements are from their neighbours, or from another tensor's.

use super::operand::Value;
use super::promote::Operands;
use super::{Operand, Tensor};
use crate::DType;
use crate::dtype::Kind;
use crate::error::{Result, composed, named};
use crate::layout::Int;

/// # Differences
impl Tensor {
    /// Each entry of `axis` less the one before it, `order` times over. The axis gets that much shorter, or empty. For
    /// bool it is whether they differ.
    #[doc = example!([1, 4, 9, 16], "diff(1, -1)", i32: [3, 5, 7])]
    /// # Errors
    ///
    /// If `axis` is out of range.
    pub fn diff(&self, order: usize, axis: impl Int) -> Result<Self> {
        composed("diff", || {
            let axis = self.axis(axis)?;
            let size = self.shape()[axis];
            if order >= size || self.is_empty() {
                return Ok(self.part(axis, 0, size.saturating_sub(order)));
            }
            (size - order..size).rev().try_fold(self.clone(), |values, len| {
                let (later, earlier) = (values.part(axis, 1, len), values.part(axis, 0, len));
                if self.dtype() == DType::Bool { later.ne(earlier) } else { later.sub(earlier) }
            })
        })
    }

    /// Whether `|self - other| <= atol + rtol * |other|`, for every dtype. NumPy's defaults are an `rtol` of `1e-5` and
    /// an `atol` of `1e-8`.
    ///
    /// An infinity is close only to itself, and NaN to nothing: for NumPy's `equal_nan`, use
    /// [`nan_close`](Self::nan_close). Where neither is a float or complex tensor, they are compared as `f64`.
    #[doc = example!([1.0_f32, 1.1], "is_close(1.001, 1e-2, 0.0)", bool: [true, false])]
    /// # Errors
    ///
    /// If they do not broadcast.
    pub fn is_close(&self, other: impl Into<Operand>, rtol: f64, atol: f64) -> Result<Self> {
        let operands = named("is_close", || Operands::new([self.into(), other.into()]))?;
        composed("is_close", || {
            let dtype = match &operands.values[1] {
                _ if self.dtype().kind() > Kind::Int => operands.promoted(0)?,
                Value::Tensor(other) if other.dtype().kind() > Kind::Int => other.dtype(),
                Value::Tensor(_) => DType::F64,
                Value::Scalar(other) => DType::F64.promote_scalar(other.kind(), DType::F64),
            };
            let wide = |at: usize| {
                let value = Operand(Ok(operands.values[at].clone()));
                Self::filled(&self.device, &operands.shape, value, dtype)?.converted(dtype.computed_in())
            };
            let (a, b) = (wide(0)?, wide(1)?);
            let is_within = a.sub(&b)?.abs()?.le(b.abs()?.mul_add(rtol, atol))?;
            is_within.bitwise_and(b.is_finite())?.bitwise_or(a.eq(b))
        })
    }
}
