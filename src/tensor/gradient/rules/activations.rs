//! The slopes of the activations that are `x` times a gate.

use std::f64::consts::{FRAC_1_SQRT_2, FRAC_2_SQRT_PI};

use crate::error::Result;
use crate::prelude::*;

/// Past this, a slope is 0 or 1 in every dtype, and up to it nothing overflows.
const FAR: f64 = 1000.0;
/// The root of 2 / pi, and the factor on the cube in the tanh form of `gelu`.
const DENSITY: f64 = FRAC_2_SQRT_PI * FRAC_1_SQRT_2;
const CUBIC: f64 = 0.044_715;

pub fn slope(name: &str, x: &Tensor) -> Result<Tensor> {
    let x = &x.clamp(-FAR, FAR)?;
    let logistic = |inner: Tensor, slope: Result<Tensor>| {
        let gate = inner.sigmoid()?;
        // Only a further gradient needs the digits of what an open gate lacks.
        let rest = if inner.is_traced() { inner.neg().sigmoid() } else { gate.neg().add(1) };
        rest.mul(slope).mul(x).add(1).mul(gate)
    };
    match name {
        "silu" => logistic(x.clone(), x.ones_like()),
        "gelu" => Tensor::like_op("gelu_slope", &[x], |x| gelu_slope(x[0])),
        _ => {
            let term = |factor: f64| x.square().mul(factor * CUBIC).add(1).mul(2.0 * DENSITY);
            logistic(term(1.0).mul(x)?, term(3.0))
        }
    }
}

pub fn gelu_curvature(x: &Tensor) -> Result<Tensor> {
    x.square().neg().add(2).mul(normal_density(&x.square()?))
}

fn normal_density(square: &Tensor) -> Result<Tensor> {
    square.mul(-0.5).exp().mul(0.5 * DENSITY)
}

/// Far below 0, `1 + erf` cancels. There the gate is the density times Laplace's continued fraction, here in its even form.
fn gelu_slope(x: &Tensor) -> Result<Tensor> {
    let (edge, depth) = if x.dtype() == DType::F32 { (-3, 3) } else { (-4, 10) };
    let square = x.square()?;
    let (mut below, mut above) = (square.add(4 * depth - 3)?, square.ones_like()?);
    for k in (0..depth - 1).rev() {
        (below, above) = (square.add(4 * k + 1).mul_add(&below, above.mul(-(2 * k + 1) * (2 * k + 2)))?, below);
    }
    let gate = x.mul(FRAC_1_SQRT_2).erf().mul_add(0.5, 0.5);
    let (is_far, term) = (x.lt(edge)?, normal_density(&square).mul(x)?);
    term.sub(is_far.select(term.mul(above.div(below)), gate.neg()))
}
