//! The rules of elementwise ops.

use std::f64::consts::{FRAC_2_SQRT_PI, LN_2, LOG2_E, LOG10_E};

use num_complex::Complex64;

use super::range::{is_normal, ratio};
use super::{Call, Shares, activations, conjugated, missing, over};
use crate::dtype::Kind;
use crate::error::Result;
use crate::kernel::{Function, Step};
use crate::prelude::*;
use crate::tensor::gradient::backward::widened;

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

/// Also of an op that is composed of others, and of the functions below that exist for their rules.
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
        ("abs", _) => Tensor::like_op("sign", &[x], |x| over(x[0], &y.stop_gradient()?)).mul(g),
        ("hypot", _) => cosine(x, other, y).mul(g),
        ("atan2", _) => {
            let radius = x.hypot(other)?;
            let turning = ratio(g, &cosine(other, x, &radius)?, &radius.eq(0).select(1, &radius)?)?;
            if at == 0 { Ok(turning) } else { turning.neg() }
        }
        ("cosine", _) => {
            let radius = operands[0].hypot(&operands[1])?;
            let sine = cosine(&operands[1], &operands[0], &radius)?;
            over(&sine, &radius).mul(g).mul(if at == 0 { sine } else { y.neg()? })
        }
        ("sign", _) => Tensor::complex(0, over(&y.conj().mul(g).imag()?, &x.abs()?)).mul(y),
        ("conj", _) => g.conj(),
        ("imag", _) => Tensor::complex(0, g),
        ("complex", 0) => g.real(),
        ("complex", _) => g.imag(),
        ("norm_sqr", _) => x.mul(g).mul(2),
        ("angle", _) => over(g, &x.conj()?).mul(Complex64::I),
        ("mul" | "mul_add", _) => g.mul(conjugated(other)),
        _ => conjugated(&times_derivative(name, x, other, at, y, &conjugated(g)?)?),
    }
}

/// `g` times the derivative of the result `y` by the operand `x`, for the ops that have one in the complex plane too, or
/// take only real numbers. `g` comes in first, since the derivative alone may be out of range.
fn times_derivative(name: &str, x: &Tensor, other: &Tensor, at: usize, y: &Tensor, g: &Tensor) -> Result<Tensor> {
    let is_real = x.dtype().is_float();
    let over_square = |root: Tensor| g.div(&root).div(&root);
    let times_square = |root: &Tensor| g.mul(root).mul(root);
    match (name, at) {
        ("div", 0) => g.div(other),
        ("div", _) => ratio(g, y, x).neg(),
        ("pow", 0) => by_base(x, other, y, g),
        ("pow", _) => other.eq(0).select(0, y).mul(g).mul(other.eq(0).select(1, other).log()),
        ("logaddexp", _) => x.eq(other).bitwise_and(x.is_inf()).select(0, x.sub(other)).sigmoid().mul(g),
        ("square", _) => g.mul(x).mul(2),
        ("recip", _) => times_square(y).neg(),
        ("sqrt", _) => g.div(y).mul(0.5),
        ("rsqrt", _) => g.mul(y).mul(-0.5).div(x),
        ("exp", _) => g.mul(y),
        ("exp2", _) => g.mul(y).mul(LN_2),
        ("expm1", _) => x.exp().mul(g),
        ("log", _) => g.div(x),
        ("log2", _) => g.div(x).mul(LOG2_E),
        ("log10", _) => g.div(x).mul(LOG10_E),
        ("log1p", _) => g.div(x.add(1)),
        ("sin", _) => x.cos().mul(g),
        ("cos", _) => x.sin().neg().mul(g),
        ("tan", _) if is_real => y.square().add(1).mul(g),
        ("tan", _) => times_square(&sech(&times_i(x)?)?),
        ("sinh", _) => x.cosh().mul(g),
        ("cosh", _) => x.sinh().mul(g),
        ("tanh", _) => times_square(&sech(x)?),
        ("sech", _) => g.mul(y).mul(x.tanh()).neg(),
        ("asin", _) => g.div(cos_of_asin(x)),
        ("acos", _) => g.div(cos_of_asin(x)).neg(),
        ("atan", _) => over_square(cosh_of_asinh(x)?),
        ("asinh", _) => g.div(cosh_of_asinh(x)),
        ("acosh", _) => g.div(sinh_of_acosh(x)),
        ("atanh", _) if is_real => g.div(one_less_square(x)),
        ("atanh", _) => over_square(cos_of_asin(x)?),
        ("one_less_square", _) => g.mul(x).mul(-2),
        ("cos_of_asin", _) => x.div(y).mul(g).neg(),
        ("sinh_of_acosh", _) => x.div(y).mul(g),
        ("erf", _) => x.square().neg().exp().mul(FRAC_2_SQRT_PI).mul(g),
        ("sigmoid", _) => times_square(&sech(&x.mul(0.5)?).mul(0.5)?),
        ("softplus", _) => x.sigmoid().mul(g),
        ("hardswish", _) => x.le(-3).select(0, x.lt(3).select(x.div(3).add(0.5), 1)).mul(g),
        ("silu" | "gelu" | "fast_gelu", _) => activations::slope(name, x).mul(g),
        ("gelu_slope", _) => activations::gelu_curvature(x).mul(g),
        _ => Err(missing(name)),
    }
}

/// `x ^ (power - 1)` is taken as `y / x` where it is out of range, or its exponent would round.
fn by_base(x: &Tensor, power: &Tensor, y: &Tensor, g: &Tensor) -> Result<Tensor> {
    let lower = power.sub(1)?;
    let is_unfit = is_normal(&y.div(x)?).logical_not().bitwise_or(lower.add(1).ne(power));
    let divides = is_unfit.bitwise_and(is_normal(x)).bitwise_and(is_normal(y))?;
    let exponent = divides.select(power, power.eq(0).bitwise_and(x.eq(0)).select(1, lower))?;
    ratio(g, &x.pow(exponent)?, &divides.select(x, 1)?).mul(power)
}

// Each of these has a rule of its own, since the gradients of its steps would cancel.

/// `x` over the `radius` that it has with `other`, and 0 at the origin.
fn cosine(x: &Tensor, other: &Tensor, radius: &Tensor) -> Result<Tensor> {
    Tensor::like_op("cosine", &[x, other], |both| over(both[0], &radius.stop_gradient()?))
}

fn sech(x: &Tensor) -> Result<Tensor> {
    Tensor::like_op("sech", &[x], |x| x[0].cosh().recip())
}

fn one_less_square(x: &Tensor) -> Result<Tensor> {
    Tensor::like_op("one_less_square", &[x], |x| x[0].neg().add(1).mul(x[0].add(1)))
}

fn cos_of_asin(x: &Tensor) -> Result<Tensor> {
    if x.dtype().is_float() {
        return one_less_square(x).sqrt();
    }
    Tensor::like_op("cos_of_asin", &[x], |x| shifted_root(&x[0].neg()?, 1).mul(shifted_root(x[0], 1)))
}

fn cosh_of_asinh(x: &Tensor) -> Result<Tensor> {
    if x.dtype().is_float() { x.hypot(1) } else { cos_of_asin(&times_i(x)?) }
}

fn sinh_of_acosh(x: &Tensor) -> Result<Tensor> {
    Tensor::like_op("sinh_of_acosh", &[x], |x| shifted_root(x[0], -1).mul(shifted_root(x[0], 1)))
}

/// This and the next keep the sign of a zero, which picks the side of a branch cut.
fn shifted_root(x: &Tensor, shift: i32) -> Result<Tensor> {
    if x.dtype().is_float() { x.add(shift) } else { Tensor::complex(x.real().add(shift), x.imag()) }.sqrt()
}

fn times_i(z: &Tensor) -> Result<Tensor> {
    Tensor::complex(z.imag().neg(), z.real())
}
