//! The values of a polynomial.
//!
//! Horner's rule takes a step for each coefficient, which at few points would leave the GPU idle. A long polynomial is then
//! dealt into lanes, each a polynomial in a power of `x`, and the lanes are joined by halves as in Estrin's scheme.

use crate::IntoTensor;
use crate::dtype::Kind;
use crate::error::{Result, composed, ensure};
use crate::layout::{broadcast_shapes, checked_len};
use crate::prelude::*;
use crate::transform::grad::range::size;

/// Up to this many coefficients, Horner's rule alone takes no more kernels.
const SHORT: usize = 64;
/// Lanes are added until a step has this many elements.
const ENOUGH_ELEMENTS: usize = 1 << 20;

impl Tensor {
    /// The value of this [polynomial](Self#polynomials) at each of the points `x`, in their promoted dtype. If it has
    /// more axes than the first, they broadcast with `x`. As in NumPy, an infinite point gives NaN.
    #[doc = example!([1, 0, 2], "polyval(&x)", i32: [3, 2, 6])]
    /// # Errors
    ///
    /// If the rank is 0, or the shapes do not broadcast.
    pub fn polyval(&self, x: impl IntoTensor) -> Result<Self> {
        let x = &x.into_tensor()?;
        composed("polyval", || self.evaluated_at(x))
    }

    fn evaluated_at(&self, x: &Self) -> Result<Self> {
        ensure!(self.rank() > 0, Shape, "shape [] has no coefficients");
        self.device.check_same(&x.device)?;
        let (len, dtype) = (self.shape()[0], self.dtype().promote(x.dtype())?);
        let shape = broadcast_shapes(&self.shape()[1..], x.shape())?;
        let (points, zeros) = (checked_len(&shape)?, Self::zeros(&self.device, &shape[..], dtype.computed_in())?);
        if len == 0 || points == 0 {
            return zeros.cast(dtype);
        }
        let levels = if len <= SHORT { 0 } else { len.min(ENOUGH_ELEMENTS / points).max(1).ilog2() as usize };
        let mut powers = vec![Power { mantissa: x.converted(dtype.computed_in())?, exponent: None }];
        for level in 0..levels {
            powers.push(powers[level].squared()?);
        }
        let p = self.beside(dtype);
        let (lanes, p) = (1 << levels, p.with_layout(p.layout().repeat_at(1, &vec![1; shape.len() + 1 - p.rank()])));
        let p = p.preceded_by(len.next_multiple_of(lanes) - len, 0, 0)?;
        let mut sums = zeros;
        for first in (0..len).step_by(lanes) {
            sums = powers[levels].times(&sums).add(p.part(0, first, lanes))?;
        }
        for level in (0..levels).rev() {
            let half = 1 << level;
            sums = powers[level].times(&sums.part(0, 0, half)).add(sums.part(0, half, half))?;
        }
        sums.without_axes(&[0]).cast(dtype)
    }
}

/// A power of the points. That of floats has its binary exponent apart, since it may be out of range where no term is.
struct Power {
    mantissa: Tensor,
    exponent: Option<Tensor>,
}

impl Power {
    fn squared(&self) -> Result<Self> {
        if self.mantissa.dtype().kind() < Kind::Float {
            return Ok(Self { mantissa: self.mantissa.mul(&self.mantissa)?, exponent: None });
        }
        let shift = size(&self.mantissa).frexp()?.1;
        let mantissa = self.mantissa.each_part(|part| part.ldexp(shift.neg())).square()?;
        let exponent = self.exponent.as_ref().map_or(Ok(shift.clone()), |exponent| exponent.add(&shift));
        Ok(Self { mantissa, exponent: Some(exponent.mul(2).clamp(i16::MIN, i16::MAX)?) })
    }

    fn times(&self, factor: &Tensor) -> Result<Tensor> {
        let product = factor.mul(&self.mantissa)?;
        let Some(exponent) = &self.exponent else { return Ok(product) };
        product.each_part(|part| part.ldexp(exponent))
    }
}
