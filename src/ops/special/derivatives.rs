//! The derivatives of special functions that do not fit in a row. Where a formula would cancel, a series takes its place.

use std::f64::consts::{FRAC_1_SQRT_2, FRAC_2_SQRT_PI};

use super::Gradient::Derivative;
use super::Point;
use crate::error::{Result, ensure};
use crate::modules::{special_gamma, special_incomplete};
use crate::op::{Gives, Kinds, Op};
use crate::prelude::*;
use crate::tensor::promote::apply;

/// The normal density at 0.
pub const PEAK: f64 = 0.5 * FRAC_2_SQRT_PI * FRAC_1_SQRT_2;

static TRIGAMMA: Op = Op { module: Some(&special_gamma), ..Op::new("trigamma", Kinds::FLOAT_VALUED, Gives::Same) };
static GAMMA_DENSITY: Op =
    Op { module: Some(&special_incomplete), ..Op::new("gamma_density", Kinds::FLOAT_VALUED, Gives::Same) };
static BETA_DENSITY: Op = Op { name: "beta_density", ..GAMMA_DENSITY };

/// Refuses every operand of `op` but the one that is `wanted`, since the other derivatives have no closed form.
fn only_by(p: &Point, wanted: usize, op: &str) -> Result<()> {
    let place = ["first", "second", "third"][p.at];
    ensure!(
        p.at == wanted,
        Value,
        "{op} has no gradient by its {place} operand; `stop_gradient` takes it as a constant"
    );
    Ok(())
}

/// `x / y`, and 0 where both are.
fn quotient(x: &Tensor, y: &Tensor) -> Result<Tensor> {
    x.div(x.eq(0).bitwise_and(y.eq(0)).select(1, y))
}

/// The highest power first.
fn polynomial(x: &Tensor, coefficients: &[f64]) -> Result<Tensor> {
    coefficients[2..].iter().fold(x.mul_add(coefficients[0], coefficients[1]), |sum, &next| sum.mul_add(x, next))
}

fn by_precision(x: &Tensor, in_f32: f64, in_f64: f64) -> f64 {
    if x.dtype() == DType::F64 { in_f64 } else { in_f32 }
}

/// Each formula sees 1 where the other is taken, so that its own gradient is finite there.
fn either(
    is_series: &Tensor,
    x: &Tensor,
    series: impl FnOnce(Tensor) -> Result<Tensor>,
    formula: impl FnOnce(Tensor) -> Result<Tensor>,
) -> Result<Tensor> {
    is_series.select(series(is_series.select(x, 1)?), formula(is_series.select(1, x)?))
}

pub fn xlogy(p: &Point) -> Result<Tensor> {
    if p.at == 0 { p.other.log() } else { quotient(p.other, p.x) }.mul(p.g)
}

pub fn xlog1py(p: &Point) -> Result<Tensor> {
    if p.at == 0 { p.other.log1p() } else { quotient(p.other, &p.x.add(1)?) }.mul(p.g)
}

pub fn rel_entr(p: &Point) -> Result<Tensor> {
    if p.at == 0 { p.x.div(p.other).log().add(1) } else { quotient(p.other, p.x).neg() }.mul(p.g)
}

pub fn kl_div(p: &Point) -> Result<Tensor> {
    if p.at == 0 { p.x.div(p.other).log() } else { quotient(p.other, p.x).neg().add(1) }.mul(p.g)
}

pub fn erfcx(&Point { x, y, g, .. }: &Point) -> Result<Tensor> {
    let series = |x: Tensor| {
        let small = x.recip().square()?;
        polynomial(&small, &[13.125, -3.75, 1.5, -1.0]).mul(small).mul(0.5 * FRAC_2_SQRT_PI)
    };
    either(&x.gt(by_precision(x, 8.0, 50.0))?, x, series, |x| x.mul(y).mul_add(2, -FRAC_2_SQRT_PI)).mul(g)
}

/// The normal density over the distribution function.
pub fn log_ndtr_slope(x: &Tensor) -> Result<Tensor> {
    let curvature = Derivative(|&Point { x, y, g, .. }| {
        let series = |x: Tensor| polynomial(&x.recip().square()?, &[74.0, -10.0, 2.0, -1.0]).div(x);
        either(&x.lt(by_precision(x, -12.0, -80.0))?, x, series, |x| x.add(y)).mul(y).mul(g).neg()
    });
    curvature.of_unary(x, |x| x.mul(-FRAC_1_SQRT_2).erfcx().recip().mul(2.0 * PEAK))
}

pub fn exprel(&Point { x, y, g, .. }: &Point) -> Result<Tensor> {
    let term = |power: u32| f64::from(power + 1) / (1..=power + 2).map(f64::from).product::<f64>();
    let terms = Vec::from_iter((0..if x.dtype() == DType::F64 { 11 } else { 6 }).rev().map(term));
    either(&x.abs().lt(0.25)?, x, |x| polynomial(&x, &terms), |x| x.exp().sub(y).div(x)).mul(g)
}

pub fn trigamma(x: &Tensor) -> Result<Tensor> {
    Derivative(|p| p.x.polygamma(2).mul(p.g)).of_unary(x, |x| apply(&TRIGAMMA, [x.into()]))
}

pub fn polygamma(p: &Point) -> Result<Tensor> {
    only_by(p, 0, "polygamma")?;
    p.x.polygamma(p.other.add(1)).mul(p.g)
}

pub fn zeta(p: &Point) -> Result<Tensor> {
    only_by(p, 1, "zeta")?;
    p.other.add(1).zeta(p.x).mul(p.other).mul(p.g).neg()
}

/// `digamma(x) - digamma(x + other)`. Far out, digamma is `log(m) + 1 / (24 m^2)` with `m = x - 1/2`.
pub fn betaln(&Point { x, other, g, .. }: &Point) -> Result<Tensor> {
    let edge = by_precision(x, 30.0, 1000.0);
    let is_far = x.gt(edge).bitwise_and(x.add(other).gt(edge))?;
    let series = |x: Tensor| {
        let (middle, step) = (x.sub(0.5)?, is_far.select(other, 0)?);
        let correction = middle.recip().square().sub(middle.add(&step).recip().square());
        correction.mul(1.0 / 24.0).sub(step.div(middle).log1p())
    };
    either(&is_far, x, series, |x| x.digamma().sub(is_far.select(0, other).add(x).digamma())).mul(g)
}

/// The slope of the logarithm of `base^(shape - 1)`.
fn log_slope(shape: &Tensor, base: &Tensor) -> Result<Tensor> {
    quotient(&shape.sub(1)?, base)
}

pub fn gamma_density(p: &Point, op: &str) -> Result<Tensor> {
    only_by(p, 1, op)?;
    let slope = Derivative(|p| {
        only_by(p, 1, "gammainc")?;
        log_slope(p.other, p.x).sub(1).mul(p.y).mul(p.g)
    });
    slope.of(&[p.other, p.x], |both| apply(&GAMMA_DENSITY, both.iter().map(|&x| x.into()))).mul(p.g)
}

pub fn beta_density(p: &Point) -> Result<Tensor> {
    only_by(p, 2, "betainc")?;
    let slope = Derivative(|p| {
        only_by(p, 2, "betainc")?;
        log_slope(&p.operands[0], p.x).sub(log_slope(&p.operands[1], &p.x.neg().add(1)?)).mul(p.y).mul(p.g)
    });
    slope.of(&Vec::from_iter(p.operands), |all| apply(&BETA_DENSITY, all.iter().map(|&x| x.into()))).mul(p.g)
}

/// `y / x`, where near 0 `y` is `scale(x)` times I1, or J1 with a `sign` of -1.
pub fn bessel_over_x(p: &Point, sign: f64, scale: fn(Tensor) -> Result<Tensor>) -> Result<Tensor> {
    let series =
        |x: Tensor| polynomial(&x.square().mul(sign)?, &[1.0 / 18432.0, 1.0 / 384.0, 0.0625, 0.5]).mul(scale(x));
    either(&p.x.abs().lt(by_precision(p.x, 0.5, 0.0625))?, p.x, series, |x| p.y.div(x))
}

pub fn i0e(p: &Point) -> Result<Tensor> {
    scaled_bessel(p, p.x.i1e(), [525.0 / 2048.0, 45.0 / 256.0, 3.0 / 16.0, 0.5], p.x.sign())
}

pub fn i1e(p: &Point) -> Result<Tensor> {
    let of_unscaled = p.x.i0e().sub(bessel_over_x(p, 1.0, |x| x.abs().neg().exp()));
    scaled_bessel(p, of_unscaled, [-735.0 / 2048.0, -75.0 / 256.0, -9.0 / 16.0, 0.5], p.x.ones_like())
}

/// Far out, the slope is a polynomial in `1 / |x|` over `-sign sqrt(2 pi) |x|^1.5`.
fn scaled_bessel(p: &Point, of_unscaled: Result<Tensor>, far: [f64; 4], sign: Result<Tensor>) -> Result<Tensor> {
    let series = |x: Tensor| {
        let small = x.abs().recip()?;
        polynomial(&small, &far).mul(small.sqrt()).mul(small).mul(sign).mul(-PEAK)
    };
    let formula = |_| of_unscaled.sub(p.x.sign().mul(p.y));
    either(&p.x.abs().gt(by_precision(p.x, 20.0, 1000.0))?, p.x, series, formula).mul(p.g)
}

/// `sign * exp(sign * x) / x`.
pub fn exponential_integral(p: &Point, sign: f64) -> Result<Tensor> {
    p.x.mul(sign).exp().div(p.x).mul(sign).mul(p.g)
}
