//! Powers, the common ones by way of cheaper ops.

use super::Point;
use crate::dtype::{Kind, Scalar};
use crate::error::{Result, composed};
use crate::op::Op;
use crate::prelude::*;
use crate::tensor::operand::Value;
use crate::tensor::promote::Operands;
use crate::transform::grad::range::{is_normal, ratio};

type Formula = fn(Tensor) -> Result<Tensor>;

pub fn power(op: &'static Op, operands: Operands) -> Result<Tensor> {
    let dtype = operands.promoted(0)?;
    match (&operands.values[0], formula(&operands.values[1], dtype)) {
        (Value::Tensor(base), Some(formula)) => {
            composed(op.name, || formula(base.converted(dtype.computed_in())?)?.converted(dtype))
        }
        _ => operands.apply(op),
    }
}

pub fn in_f64(op: &'static Op, mut operands: Operands) -> Result<Tensor> {
    composed(op.name, || {
        for value in &mut operands.values {
            if let Value::Tensor(tensor) = value {
                *tensor = tensor.converted(tensor.dtype().promote(DType::F64)?)?;
            }
        }
        power(&super::op::pow, operands)
    })
}

fn formula(exponent: &Value, dtype: DType) -> Option<Formula> {
    let exponent = match *exponent {
        Value::Scalar(Scalar::Int(int)) => int as f64,
        Value::Scalar(Scalar::Float(real) | Scalar::Complex(real, 0.0)) => real,
        _ => return None,
    };
    Some(match (dtype.kind(), exponent) {
        (_, 2.0) => |x| x.square(),
        (_, 3.0) => |x| x.square()?.mul(x),
        (Kind::Int, -1.0) if dtype.is_signed_int() => |x| x.abs()?.eq(1)?.select(x, 0),
        (Kind::Int, -2.0) if dtype.is_signed_int() => |x| x.abs()?.eq(1)?.converted(x.dtype()),
        (Kind::Int, _) => return None,
        (_, -1.0) => |x| x.recip(),
        // Squaring first would leave the range for some bases whose power is within it.
        (_, -2.0) => |x| x.recip()?.square(),
        // A root keeps the sign of -0 and is NaN at -inf, where a power is that of +0 and +inf.
        (Kind::Float, 0.5) => |x| x.eq(f64::NEG_INFINITY)?.select(f64::INFINITY, x.sqrt()?.add(0)),
        (Kind::Float, -0.5) => |x| x.eq(f64::NEG_INFINITY)?.select(0, x.rsqrt()?.abs()),
        (_, 0.5) => |x| x.sqrt(),
        (_, -0.5) => |x| x.sqrt()?.recip(),
        _ => return None,
    })
}

pub fn derivative(&Point { x, other, y, g, at, .. }: &Point) -> Result<Tensor> {
    if at == 0 {
        return by_base(x, other, y, g);
    }
    other.eq(0).select(0, y).mul(g).mul(other.eq(0).select(1, other).log())
}

/// `x ^ (power - 1)` is taken as `y / x` where it is out of range, or its exponent would round.
fn by_base(x: &Tensor, power: &Tensor, y: &Tensor, g: &Tensor) -> Result<Tensor> {
    let lower = power.sub(1)?;
    let is_unfit = is_normal(&y.div(x)?).logical_not().bitwise_or(lower.add(1).ne(power));
    let divides = is_unfit.bitwise_and(is_normal(x)).bitwise_and(is_normal(y))?;
    let exponent = divides.select(power, power.eq(0).bitwise_and(x.eq(0)).select(1, lower))?;
    ratio(g, &x.pow(exponent)?, &divides.select(x, 1)?).mul(power)
}
