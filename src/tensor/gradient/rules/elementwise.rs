//! The rules of elementwise ops.

use std::f64::consts::{FRAC_1_SQRT_2, FRAC_2_SQRT_PI, LN_2, LOG2_E, LOG10_E};

use num_complex::Complex64;

use super::{Call, Shares, conjugated, missing, over};
use crate::dtype::Kind;
use crate::error::Result;
use crate::kernel::{Function, Step};
use crate::prelude::*;
use crate::tensor::gradient::backward::widened;

/// Past this, an activation's slope is 0 or 1 in every dtype, and up to it nothing overflows.
const FAR: f64 = 1000.0;

pub fn of_step(step: &Step, call: &Call) -> Result<Shares> {
    match step.function {
        Function::Cast => call.each(|_| call.cotangent(0)),
        Function::SaturatingCast => {
            call.each(|_| call.inputs[0].cast(step.dtype).is_finite().select(call.cotangent(0), 0))
        }
        Function::Bitcast if step.computed_in == step.dtype => call.each(|_| call.cotangent(0)),
        Function::Op(op) => of_op(op.name, call),
        ref other => Err(missing(other.name())),
    }
}

/// Also of an op that is composed of others.
pub fn of_op(name: &str, call: &Call) -> Result<Shares> {
    let is_real_sign = name == "sign" && call.outputs[0].dtype().is_float();
    if is_real_sign || matches!(name, "floor" | "ceil" | "trunc" | "round" | "floor_div") {
        return Ok(Shares::new());
    }
    let [_, y, g] = call.widened()?;
    // An operand may be of a lower kind than the result, or of another width.
    let as_result = |x: &Tensor| match x.dtype().kind() {
        Kind::Complex => Ok(x.clone()),
        _ if name == "select" => widened(x),
        _ => x.converted(if name == "complex" { y.dtype().part() } else { y.dtype() }),
    };
    let operands = call.inputs.iter().map(as_result).collect::<Result<Vec<_>>>()?;
    call.each(|at| share(name, &operands, at, &y, &g))
}

/// What the op `name` with the result `y` passes of `g` to its operand `at`.
fn share(name: &str, operands: &[Tensor], at: usize, y: &Tensor, g: &Tensor) -> Result<Tensor> {
    let (x, other) = (&operands[at], &operands[if operands.len() > 1 && at == 0 { 1 } else { 0 }]);
    match (name, at) {
        ("add", _) | ("sub" | "remainder" | "fmod" | "nextafter", 0) | ("mul_add", 2) | ("real", _) => Ok(g.clone()),
        ("sub" | "neg", _) => g.neg(),
        ("remainder" | "fmod", _) => y.sub(other).div(x).round().mul(g),
        ("nextafter", _) | ("copysign", 1) => g.zeros_like(),
        ("copysign", _) => g.mul(x.sign()).mul(y.sign()),
        ("select", 1) => other.select(g, 0),
        ("select", _) => other.select(0, g),
        ("maximum" | "minimum" | "fmax" | "fmin", _) => x.nan_eq(y).select(other.nan_eq(y).select(g.mul(0.5), g), 0),
        ("clamp", 0) => x.eq(y).select(g, 0),
        ("clamp", 1) => other.lt(x).bitwise_and(x.le(&operands[2])).select(g, 0),
        ("clamp", _) => other.gt(x).bitwise_or(operands[1].gt(x)).select(g, 0),
        ("relu", _) => y.gt(0).select(g, 0),
        ("abs", _) if x.dtype().is_float() => g.mul(x.sign()),
        ("abs" | "hypot", _) => over(x, y).mul(g),
        ("atan2", _) => {
            let radius = x.hypot(other)?;
            over(&over(other, &radius)?, &radius).mul(if at == 0 { g.clone() } else { g.neg()? })
        }
        ("sign", _) => over(&g.sub(y.conj().mul(g).real().mul(y))?, &x.abs()?),
        ("conj", _) => g.conj(),
        ("imag", _) => Tensor::complex(0, g),
        ("complex", 0) => g.real(),
        ("complex", _) => g.imag(),
        ("norm_sqr", _) => x.mul(g.mul(2)),
        ("angle", _) => over(g, &x.conj()?).mul(Complex64::I),
        _ => g.mul(conjugated(&derivative(name, x, other, at, y)?)),
    }
}

/// Of the result `y` by the operand `x`, for the ops that have one in the complex plane too, or take only real numbers.
fn derivative(name: &str, x: &Tensor, other: &Tensor, at: usize, y: &Tensor) -> Result<Tensor> {
    let one_less = |x: &Tensor| x.neg().add(1);
    match (name, at) {
        ("mul" | "mul_add", _) => Ok(other.clone()),
        ("div", 0) => other.recip(),
        ("div", _) => y.div(x).neg(),
        ("pow", 0) => other.mul(x.pow(other.eq(0).bitwise_and(x.eq(0)).select(1, other.sub(1)))),
        ("pow", _) => other.eq(0).select(0, y).mul(other.eq(0).select(1, other).log()),
        ("logaddexp", _) => x.eq(other).bitwise_and(x.is_inf()).select(0, x.sub(other)).sigmoid(),
        ("square", _) => x.mul(2),
        ("recip", _) => y.square().neg(),
        ("sqrt", _) => y.recip().mul(0.5),
        ("rsqrt", _) => y.div(x).mul(-0.5),
        ("exp", _) => Ok(y.clone()),
        ("exp2", _) => y.mul(LN_2),
        ("expm1", _) => x.exp(),
        ("log", _) => x.recip(),
        ("log2", _) => x.recip().mul(LOG2_E),
        ("log10", _) => x.recip().mul(LOG10_E),
        ("log1p", _) => x.add(1).recip(),
        ("sin", _) => x.cos(),
        ("cos", _) => x.sin().neg(),
        ("tan", _) => y.square().add(1),
        ("sinh", _) => x.cosh(),
        ("cosh", _) => x.sinh(),
        ("tanh", _) => one_less(y).mul(y.add(1)),
        ("asin", _) => one_less(x).mul(x.add(1)).sqrt().recip(),
        ("acos", _) => one_less(x).mul(x.add(1)).sqrt().recip().neg(),
        ("atan", _) => x.square().add(1).recip(),
        ("asinh", _) if x.dtype().is_float() => x.hypot(1).recip(),
        ("asinh", _) => x.square().add(1).sqrt().recip(),
        ("acosh", _) => x.sub(1).sqrt().mul(x.add(1).sqrt()).recip(),
        ("atanh", _) => one_less(x).mul(x.add(1)).recip(),
        ("erf", _) => x.square().neg().exp().mul(FRAC_2_SQRT_PI),
        ("sigmoid", _) => one_less(y).mul(y),
        ("softplus", _) => x.sigmoid(),
        ("hardswish", _) => x.le(-3).select(0, x.lt(3).select(x.div(3).add(0.5), 1)),
        ("silu" | "gelu" | "fast_gelu", _) => gated(name, &x.clamp(-FAR, FAR)?),
        _ => Err(missing(name)),
    }
}

/// The slope of an activation that is `x` times a gate.
fn gated(name: &str, x: &Tensor) -> Result<Tensor> {
    /// The root of 2 / pi, and the factor on the cube in the tanh form.
    const DENSITY: f64 = FRAC_2_SQRT_PI * FRAC_1_SQRT_2;
    const CUBIC: f64 = 0.044_715;

    let logistic = |inner: Tensor, slope: Result<Tensor>| {
        let gate = inner.sigmoid()?;
        gate.neg().add(1).mul(slope).mul(x).add(1).mul(gate)
    };
    match name {
        "silu" => logistic(x.clone(), x.ones_like()),
        "gelu" => x.square().mul(-0.5).exp().mul(x).mul(DENSITY).add(x.mul(FRAC_1_SQRT_2).erf()).add(1).mul(0.5),
        _ => {
            let term = |factor: f64| x.square().mul(factor * CUBIC).add(1).mul(2.0 * DENSITY);
            logistic(term(1.0).mul(x)?, term(3.0))
        }
    }
}
