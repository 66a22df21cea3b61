//! Rotary position embeddings.

use std::f64::consts::TAU;

use crate::IntoTensor;
use crate::dtype::Kind;
use crate::error::{Result, composed, ensure};
use crate::op::Kinds;
use crate::prelude::*;
use crate::transform::grad::Backward;

/// The options of [`Tensor::rope`].
///
/// ```
/// let options = wgtensor::Rope::default().base(100_000.0).interleaved(true);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rope {
    base: f64,
    interleaved: bool,
}

impl Default for Rope {
    fn default() -> Self {
        Self { base: 10_000.0, interleaved: false }
    }
}

impl Rope {
    /// Pair `i` of `n` turns by `base^(-i / n)` radians for each position. It is 10,000 by default.
    #[must_use]
    pub fn base(self, base: f64) -> Self {
        Self { base, ..self }
    }

    /// Whether a pair is two neighbours. By default it is an element from each half of the axis.
    #[must_use]
    pub fn interleaved(self, interleaved: bool) -> Self {
        Self { interleaved, ..self }
    }

    /// The turns for each position of each of `len` elements: backwards for the first of a pair.
    fn rates(self, len: usize) -> impl Iterator<Item = f64> {
        let pairs = len / 2;
        (0..len).map(move |at| {
            let (pair, member) = if self.interleaved { (at / 2, at % 2) } else { (at % pairs, at / pairs) };
            self.base.powf(-(pair as f64) / pairs as f64) / if member == 0 { -TAU } else { TAU }
        })
    }
}

/// # Position embeddings
impl Tensor {
    /// Rotary position embedding: each pair of the last axis, as a point in the plane, is turned by an angle that grows
    /// with its position. `positions` are ints or floats, and broadcast to the other axes, so a vector runs along axis -2.
    ///
    /// It is float-valued, rounds once, and fuses as an elementwise op does. Whole turns are taken off an angle before it
    /// is rounded to `f32`, so position 1,000,000 is as accurate as position 1.
    #[doc = example!([1, 0, 1, 0] in [2, 2], "rope(&Tensor::arange(&gpu, 0..2, DType::I32)?, Rope::default())", about [1.0, 0.0, 0.5403, 0.8415])]
    /// # Errors
    ///
    /// If either is complex, the last axis is odd, `positions` do not broadcast, or the base is not positive and finite.
    pub fn rope(&self, positions: impl IntoTensor, options: Rope) -> Result<Self> {
        let positions = &positions.into_tensor()?;
        composed("rope", || {
            self.device.check_same(&positions.device)?;
            let (dtype, shape, base) = (self.admitted(Kinds::FLOAT_VALUED)?, self.shape(), options.base);
            positions.admitted(Kinds::INTS_AND_FLOATS)?;
            ensure!(base.is_finite() && base > 0.0, Value, "the base has to be positive and finite, not {base}");
            let (len, rows) = shape.split_last().map_or((1, shape), |(len, rows)| (*len, rows));
            ensure!(len.is_multiple_of(2), Shape, "shape {shape:?} does not end in an axis of pairs");
            let (fits, given) = (positions.layout().broadcast_to(rows).is_ok(), positions.shape());
            ensure!(fits, Shape, "positions of shape {given:?} do not broadcast to the rows of shape {shape:?}");
            if self.is_empty() {
                return self.converted(dtype);
            }
            let angles = positions.beside(dtype).unsqueeze(-1)?.angles(options, len, dtype.computed_in())?;
            self.rotated(&angles, options.interleaved).cast(dtype)
        })
    }

    /// Each pair turned by its `angles`. The gradient is turned back by them, unless they have one too.
    fn rotated(&self, angles: &Self, interleaved: bool) -> Result<Self> {
        let (last, len) = (self.rank() - 1, self.shape()[self.rank() - 1]);
        let turned = |x: &Self| {
            let partners = match interleaved {
                true => x.take_in_range(&Self::indices(&x.device, len)?.bitwise_xor(1)?, last)?,
                false => x.roll(len / 2, last)?,
            };
            angles.cos().mul(x).add(angles.sin().mul(partners))
        };
        if angles.is_traced() {
            return turned(self);
        }
        let back =
            move |call: &Backward| call.each(|_| call.cotangent(0)?.rotated(&call.inputs[1].neg()?, interleaved));
        Self::by_rule(&[self, angles], back, |inputs| turned(inputs[0]))
    }

    /// For these positions, the angles of `len` elements, within half a turn of 0.
    fn angles(&self, options: Rope, len: usize, dtype: DType) -> Result<Self> {
        /// A whole turn in the high word of a fixed-point angle.
        const TURN: f64 = (1_u64 << 32) as f64;

        self.engine().capabilities.stored_bytes(DType::F64, &[len])?;
        // In 64-bit fixed point whole turns wrap away, at a small part of the cost of software f64.
        let is_fixed = self.dtype().kind() == Kind::Int && dtype == DType::F32;
        let bits = |rate: f64| if is_fixed { (rate.fract() * TURN * TURN) as i128 as u64 } else { rate.to_bits() };
        let wide = if is_fixed { DType::I64 } else { DType::F64 };
        let rates = self.with_view(self.engine().table(options.rates(len).map(bits).collect(), wide)?);
        let turns = self.converted(wide)?.mul(rates)?;
        match is_fixed {
            true => turns.shift_right(32).cast(DType::I32).cast(dtype).mul(TAU / TURN),
            false => turns.sub(turns.round()).cast(dtype).mul(TAU),
        }
    }
}
