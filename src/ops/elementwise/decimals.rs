//! Rounding to a decimal place.

use crate::dtype::Kind;
use crate::error::{Result, composed};
use crate::layout::Int;
use crate::op::Kinds;
use crate::prelude::*;

impl Tensor {
    /// [`round`](Self::round) to a multiple of 10 to the power `-decimals`.
    ///
    /// Ints are rounded exactly, and wrap. As in NumPy, a float is scaled, rounded and scaled back in its dtype, so one
    /// within a rounding error of a tie may go either way. One that is too large to scale up stays as it is.
    #[doc = example!([1.234_f32, -0.056], "round_to(2)", f32: [1.23, -0.06])]
    /// # Errors
    ///
    /// If the dtype is bool.
    #[doc(alias = "round", alias = "around")]
    pub fn round_to(&self, decimals: impl Int) -> Result<Self> {
        self.rounded_to(decimals.widen())
    }

    fn rounded_to(&self, decimals: i128) -> Result<Self> {
        composed("round_to", || {
            // No float has digits further out.
            let places = decimals.unsigned_abs().min(400) as u32;
            match self.admitted(Kinds::NUMBERS)?.kind() {
                _ if decimals == 0 => self.round(),
                Kind::Int if decimals > 0 => Ok(self.clone()),
                Kind::Int => 10_u64.checked_pow(places).map_or_else(|| self.zeros_like(), |unit| multiple(self, unit)),
                _ => self.stop_gradient()?.each_part(|x| {
                    let factor = (0..places).fold(1.0, |power, _| power * 10.0);
                    let scaled = if decimals > 0 { x.mul(factor) } else { x.div(factor) }.round()?;
                    let rounded = if decimals > 0 { scaled.div(factor) } else { scaled.mul(factor) };
                    scaled.is_finite().select(scaled.eq(0).select(&scaled, rounded), x)
                }),
            }
        })
    }
}

/// The multiple of an even `unit` that is nearest to each int, and of two such the even one.
fn multiple(ints: &Tensor, unit: u64) -> Result<Tensor> {
    let (bits, is_negative) = (ints.cast(DType::U64)?, ints.lt(0)?);
    let magnitude = is_negative.select(bits.neg(), &bits)?;
    let units = magnitude.floor_div(unit)?;
    let is_up = magnitude.sub(units.mul(unit)).add(units.bitwise_and(1)).gt(unit / 2);
    let rounded = units.add(is_up).mul(unit)?;
    is_negative.select(rounded.neg(), &rounded).cast(ints.dtype())
}
