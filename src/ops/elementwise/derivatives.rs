//! The gradients that do not fit in a row of the table, and the functions that derivatives are made of.

use std::f64::consts::PI;

use super::Gradient::{self, ComplexShare, Derivative, Share};
use super::Point;
use crate::error::Result;
use crate::prelude::*;
use crate::transform::grad::range::ratio;
use crate::transform::grad::{conjugated, over};

pub const UNCHANGED: Gradient = Share(unchanged);

/// Of `z / abs(z)`.
pub const DIRECTION: Gradient =
    ComplexShare(|p| Tensor::complex(0, over(&p.y.conj().mul(p.g).imag()?, &p.x.abs()?)).mul(p.y));

pub fn unchanged(p: &Point) -> Result<Tensor> {
    Ok(p.g.clone())
}

pub fn product(p: &Point) -> Result<Tensor> {
    p.g.mul(conjugated(p.other))
}

pub fn remainder(p: &Point) -> Result<Tensor> {
    if p.at == 0 { unchanged(p) } else { p.y.sub(p.other).div(p.x).round().mul(p.g) }
}

pub fn magnitude(p: &Point) -> Result<Tensor> {
    if p.is_real() { p.g.mul(p.x.sign()) } else { DIRECTION.of_unary(p.x, |z| over(z, &p.y.stop_gradient()?)).mul(p.g) }
}

/// Operands that tie share it equally.
pub fn extreme(&Point { x, other, y, g, .. }: &Point) -> Result<Tensor> {
    x.nan_eq(y).select(other.nan_eq(y).select(g.mul(0.5), g), 0)
}

/// At a bound, the value gets it all.
pub fn clamped(&Point { operands, x, at, other, y, g }: &Point) -> Result<Tensor> {
    let is_taken = match at {
        0 => x.eq(y),
        1 => other.lt(x).bitwise_and(x.le(&operands[2])),
        _ => other.gt(x).bitwise_or(operands[1].gt(x)),
    };
    is_taken.select(g, 0)
}

/// Of `atan2`.
pub fn turning(&Point { x, at, other, g, .. }: &Point) -> Result<Tensor> {
    let radius = x.hypot(other)?;
    let turning = ratio(g, &cosine(other, x, &radius)?, &radius.eq(0).select(1, &radius)?)?;
    if at == 0 { Ok(turning) } else { turning.neg() }
}

/// Of `y = sinc(x)`. Near 0, where the two terms of the quotient rule cancel, it is a series.
pub fn sinc_slope(x: &Tensor, y: &Tensor) -> Result<Tensor> {
    let is_near = x.abs().lt(0.25)?;
    let angle = is_near.select(x, 0).mul(PI)?;
    let squared = angle.square()?;
    let series = (1..9)
        .rev()
        .try_fold(x.ones_like()?, |sum, k| sum.mul(&squared).mul(-1.0 / f64::from(2 * k * (2 * k + 3))).add(1));
    let far = is_near.select(1, x)?;
    is_near.select(series.mul(angle).mul(-PI / 3.0), far.mul(PI).cos().sub(y).div(far))
}

// Each of these has a gradient of its own, since those of its steps would cancel.

/// `x` over the `radius` that it has with `other`, and 0 at the origin.
pub fn cosine(x: &Tensor, other: &Tensor, radius: &Tensor) -> Result<Tensor> {
    let gradient = Share(|&Point { operands, at, y, g, .. }| {
        let radius = operands[0].hypot(&operands[1])?;
        let sine = cosine(&operands[1], &operands[0], &radius)?;
        over(&sine, &radius).mul(g).mul(if at == 0 { sine } else { y.neg()? })
    });
    gradient.of(&[x, other], |both| over(both[0], &radius.stop_gradient()?))
}

pub fn sech(x: &Tensor) -> Result<Tensor> {
    Derivative(|p| p.g.mul(p.y).mul(p.x.tanh()).neg()).of_unary(x, |x| x.cosh().recip())
}

pub fn one_less_square(x: &Tensor) -> Result<Tensor> {
    Derivative(|p| p.g.mul(p.x).mul(-2)).of_unary(x, |x| x.neg().add(1).mul(x.add(1)))
}

pub fn cos_of_asin(x: &Tensor) -> Result<Tensor> {
    if x.dtype().is_float() {
        return one_less_square(x).sqrt();
    }
    Derivative(|p| p.x.div(p.y).mul(p.g).neg()).of_unary(x, |x| shifted_root(&x.neg()?, 1).mul(shifted_root(x, 1)))
}

pub fn cosh_of_asinh(x: &Tensor) -> Result<Tensor> {
    if x.dtype().is_float() { x.hypot(1) } else { cos_of_asin(&times_i(x)?) }
}

pub fn sinh_of_acosh(x: &Tensor) -> Result<Tensor> {
    Derivative(|p| p.x.div(p.y).mul(p.g)).of_unary(x, |x| shifted_root(x, -1).mul(shifted_root(x, 1)))
}

/// This and the next keep the sign of a zero, which picks the side of a branch cut.
fn shifted_root(x: &Tensor, shift: i32) -> Result<Tensor> {
    if x.dtype().is_float() { x.add(shift) } else { Tensor::complex(x.real().add(shift), x.imag()) }.sqrt()
}

pub fn times_i(z: &Tensor) -> Result<Tensor> {
    Tensor::complex(z.imag().neg(), z.real())
}
