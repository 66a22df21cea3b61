//! Powers, the common ones by way of cheaper ops.

use crate::dtype::{Kind, Scalar};
use crate::error::{Result, composed, named};
use crate::tensor::operand::Value;
use crate::tensor::promote::Operands;
use crate::{DType, Operand, Tensor, op};

type Formula = fn(Tensor) -> Result<Tensor>;

impl Tensor {
    /// `self` to the power `exponent`, for ints, floats (within 4 ULP, with C99's special cases) and complex.
    ///
    /// An int to a negative power gives 0, unless it is 1 or -1. A complex `a^b` is within 8 ULP of its magnitude
    /// times `1 + |b| (1 + |log a|)`. A scalar exponent of 2, 3, 0.5, -0.5, -1 or -2 costs only the products, root or
    /// reciprocal that it stands for.
    #[doc = example!([2, -3], "pow(3)", i32: [8, -27])]
    /// # Errors
    ///
    /// If both are bool, or they do not broadcast; and [as any op](Self#errors).
    pub fn pow(&self, exponent: impl Into<Operand>) -> Result<Self> {
        named("pow", || {
            let operands = Operands::new([self.into(), exponent.into()])?;
            let dtype = operands.promoted(0)?;
            match formula(&operands.values[1], dtype) {
                Some(formula) => composed("pow", || formula(self.converted(dtype.computed_in())?)?.converted(dtype)),
                None => operands.apply(op::pow, 0),
            }
        })
    }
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
