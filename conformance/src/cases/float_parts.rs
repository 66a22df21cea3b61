//! The ops that take a float apart or scale it, which are exact for subnormals too.

use fastrand::Rng;
use wgtensor::DType::{self, BF16, F16, F32, F64, I32};
use wgtensor::{Result, Tensor};

use super::level;
use crate::case::Case;
use crate::probe::{Probe, pack};
use crate::reference::{Array, Element, Want};
use crate::samples;

pub fn cases() -> Vec<Case> {
    let family = |dtype: DType| {
        let probes =
            [Op::Ldexp, Op::Mantissa, Op::Fraction, Op::Spacing, Op::Exponent].map(|op| FloatPart { op, dtype });
        pack(&format!("op {dtype}"), level(dtype == F32, dtype == F64), probes)
    };
    [F16, BF16, F32, F64].into_iter().flat_map(family).collect()
}

#[derive(Clone, Copy, PartialEq)]
enum Op {
    Ldexp,
    Mantissa,
    Exponent,
    Fraction,
    Spacing,
}

struct FloatPart {
    op: Op,
    dtype: DType,
}

impl Probe for FloatPart {
    fn name(&self) -> String {
        ["ldexp", "frexp.0", "frexp.1", "modf", "spacing"][self.op as usize].into()
    }

    fn output(&self) -> DType {
        if self.op == Op::Exponent { I32 } else { self.dtype }
    }

    fn cost(&self) -> u32 {
        4
    }

    fn operands(&self, rng: &mut Rng) -> Vec<Array> {
        let mut operands = samples::operands(rng, self.dtype, 1);
        if self.op == Op::Ldexp {
            // Many results lie among the subnormals, where they are rounded.
            let lowest = Element { bits: 1, dtype: self.dtype }.parts()[0].log2() as i32;
            let exponent = |x: &Element| match rng.u8(..4) {
                0 => rng.i32(..),
                1 => rng.i32(2 * lowest..-2 * lowest),
                _ => lowest - libm::frexp(x.parts()[0]).1 + rng.i32(-2..30),
            };
            let exponents = operands[0].elements.iter().map(exponent).map(|int| Element::from_int(I32, int.into()));
            operands.push(Array::vector(I32, exponents.collect::<Vec<_>>()));
        }
        operands
    }

    fn call(&self, operands: &[Tensor]) -> Result<Tensor> {
        match self.op {
            Op::Ldexp => operands[0].ldexp(&operands[1]),
            Op::Mantissa => Ok(operands[0].frexp()?.0),
            Op::Exponent => Ok(operands[0].frexp()?.1),
            Op::Fraction => Ok(operands[0].modf()?.0),
            Op::Spacing => operands[0].spacing(),
        }
    }

    fn want(&self, operands: &[Element], _: bool) -> Want {
        let (x, bits) = (operands[0].parts()[0], operands[0].bits);
        let value = match self.op {
            Op::Ldexp => libm::ldexp(x, operands[1].int() as i32),
            Op::Mantissa => libm::frexp(x).0,
            Op::Exponent => libm::frexp(x).1.into(),
            Op::Fraction => libm::modf(x).0,
            Op::Spacing if !x.is_finite() => f64::NAN,
            Op::Spacing => {
                let next = match x {
                    0.0 => 1,
                    ..0.0 if self.dtype == F16 => bits - 1,
                    _ => bits + 1,
                };
                Element { bits: next, ..operands[0] }.parts()[0] - x
            }
        };
        Want::exactly(Element::from_float(self.output(), value))
    }
}
