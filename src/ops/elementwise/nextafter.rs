//! Steps from a float to its neighbour, by counting in its bits.

use super::Gradient;
use crate::error::{Result, composed};
use crate::op::Op;
use crate::prelude::*;
use crate::tensor::promote::Operands;

pub const GRADIENT: Gradient = Gradient::Share(|p| if p.at == 0 { Ok(p.g.clone()) } else { p.g.zeros_like() });

pub fn stepped(op: &'static Op, operands: Operands) -> Result<Tensor> {
    composed(op.name, || {
        let dtype = op.accepts.admit(operands.promoted(0)?, operands.device.default_float())?;
        let rounded =
            |at: usize| Tensor::filled(&operands.device, &operands.shape, operands.values[at].clone().into(), dtype);
        GRADIENT.of(&[&rounded(0)?, &rounded(1)?], |both| towards(both[0], both[1]))
    })
}

fn towards(start: &Tensor, target: &Tensor) -> Result<Tensor> {
    let dtype = start.dtype();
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
