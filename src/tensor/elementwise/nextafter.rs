//! Steps from a float to its neighbour, by counting in its bits.

use crate::error::{Result, composed, named};
use crate::op::Kinds;
use crate::prelude::*;
use crate::tensor::Operand;
use crate::tensor::promote::Operands;

impl Tensor {
    /// The neighbour of `self` in the direction of `target`, or `target` where they are equal. It is float-valued and
    /// exact, and steps through the subnormals. Narrow floats step in their own dtype, to which a scalar is rounded.
    #[doc = example!([1.0_f32, 0.0], "nextafter(2.0)", f32: [1.0_f32.next_up(), f32::from_bits(1)])]
    /// # Errors
    ///
    /// If either is complex, or they do not broadcast; and [as any op](Self#errors).
    pub fn nextafter(&self, target: impl Into<Operand>) -> Result<Self> {
        let operands = named("nextafter", || Operands::new([self.into(), target.into()]))?;
        composed("nextafter", || {
            let dtype = Kinds("V").admit(operands.promoted(0)?, self.device.default_float())?;
            let rounded = |at: usize| {
                Self::filled(&self.device, &operands.shape, Operand(Ok(operands.values[at].clone())), dtype)
            };
            Self::like_op("nextafter", &[&rounded(0)?, &rounded(1)?], |both| both[0].stepped_towards(both[1]))
        })
    }

    fn stepped_towards(&self, target: &Self) -> Result<Self> {
        let (start, dtype) = (self, self.dtype());
        let (unsigned, sign_bit) = match dtype.size_in_bytes() {
            1 => (DType::U8, 1_u64 << 7),
            2 => (DType::U16, 1 << 15),
            4 => (DType::U32, 1 << 31),
            _ => (DType::U64, 1 << 63),
        };
        let bits = start.bitcast(unsigned)?;
        let mut inwards = bits.sub(1)?;
        if dtype == DType::F8E4M3Fnuz {
            // Where the other formats have -0, this one has its NaN.
            inwards = inwards.eq(sign_bit).select(0, &inwards)?;
        }
        let from_zero = target.bitcast(unsigned).bitwise_and(sign_bit).bitwise_or(1);
        let is_outwards = target.gt(start).eq(start.gt(0));
        let stepped = start.eq(0).select(from_zero, is_outwards.select(bits.add(1), inwards)).bitcast(dtype);
        let is_apart = start.lt(target).bitwise_or(start.gt(target));
        is_apart.select(stepped, start.is_nan().select(start, target))
    }
}
