//! Powers of matrices, and the cross product.

use super::Tensor;
use crate::IntoTensor;
use crate::error::{Result, composed, ensure};
use crate::layout::Int;
use crate::op::Kinds;

/// # Powers and cross products
impl Tensor {
    /// The product of `exponent` copies of this matrix, or of its [inverse](Self::inv) if that is negative. Ints stay
    /// ints, and wrap, unless it is.
    #[doc = example!([1, 1, 1, 0] in [2, 2], "matrix_power(10)", i32: [89, 55, 55, 34])]
    /// # Errors
    ///
    /// If the matrices are not square or are bool, or as `inv`.
    pub fn matrix_power(&self, exponent: impl Int) -> Result<Self> {
        composed("matrix_power", || {
            let (side, exponent) = (self.square_shape()?.1, exponent.widen());
            Kinds::NUMBERS.admit(self.dtype(), self.device.default_float())?;
            if exponent == 0 {
                return Self::eye(&self.device, side, self.dtype())?.broadcast_to(self.shape());
            }
            let base = if exponent < 0 { self.inverse("matrix_power")? } else { self.clone() };
            let count = exponent.unsigned_abs();
            (0..count.ilog2()).rev().try_fold(base.clone(), |power, bit| {
                let squared = power.matmul(&power)?;
                if count >> bit & 1 == 1 { squared.matmul(&base) } else { Ok(squared) }
            })
        })
    }

    /// The cross products of the vectors along `axis`, which has size 3 in both tensors. The other axes broadcast.
    #[doc = example!([1, 0, 0], "cross(&x.roll(1, 0)?, -1)", i32: [0, 0, 1])]
    /// # Errors
    ///
    /// If `axis` is out of range or not of size 3, the shapes do not broadcast, or both are bool.
    pub fn cross(&self, other: impl IntoTensor, axis: impl Int) -> Result<Self> {
        let other = &other.into_tensor()?;
        composed("cross", || {
            let [a, b] = [self, other].map(|x| {
                let (own, shape) = (x.axis(axis)?, x.shape());
                ensure!(shape[own] == 3, Shape, "axis {own} of shape {shape:?} does not have size 3");
                x.moveaxis(own, -1)
            });
            let (a, b) = (a?, b?);
            let term = |x: &Self, y: &Self| x.roll(-1, -1)?.mul(y.roll(1, -1));
            let products = term(&a, &b)?.sub(term(&b, &a))?;
            products.moveaxis(-1, products.axis(axis)?)
        })
    }
}
