//! Activations.

use std::f64::consts::{FRAC_1_SQRT_2, FRAC_2_SQRT_PI};

use super::derivatives::sech;
use crate::error::{Result, composed};
use crate::op::Kinds;

/// Past this, a slope is 0 or 1 in every dtype, and up to it nothing overflows.
const FAR: f64 = 1000.0;
/// The root of 2 / pi, and the factor on the cube in the tanh form of `gelu`.
const DENSITY: f64 = FRAC_2_SQRT_PI * FRAC_1_SQRT_2;
const CUBIC: f64 = 0.044_715;

elementwise! {
    /// # Activations
    ///
    /// All but `relu` are float-valued and within 8 ULP; for the gated ones that is of the result, or of
    /// `min(|x|, 1)` where that is larger.
    impl Tensor {
        /// `maximum(self, 0)`, for ints and floats.
        pub fn relu() {
            dtypes: INTS_AND_FLOATS => Same,
            gradient: Share(|p| p.y.gt(0).select(p.g, 0)),
            example: ([-1, 2], "relu()", i32: [0, 2]),
        }

        /// `1 / (1 + exp(-self))`.
        #[doc(alias("expit"))]
        pub fn sigmoid() {
            dtypes: FLOAT_VALUED => Same,
            gradient: Derivative(|p| p.times_square(&sech(&p.x.mul(0.5)?).mul(0.5)?)),
            scipy: "expit",
            example: ([0, 1], "sigmoid()", about [0.5, 0.7311]),
        }

        /// `log(1 + exp(self))`.
        pub fn softplus() {
            dtypes: FLOAT_VALUED => Same,
            gradient: Derivative(|p| p.x.sigmoid().mul(p.g)),
            example: ([0, 100], "softplus()", about [0.6931, 100.0]),
        }

        /// `self * sigmoid(self)`.
        pub fn silu() {
            dtypes: FLOAT_VALUED => Same,
            gradient: Derivative(|p| silu_slope(p.x).mul(p.g)),
            example: ([-1, 1], "silu()", about [-0.2689, 0.7311]),
        }

        /// GELU in its exact form, with `erf`.
        pub fn gelu() {
            dtypes: FLOAT_VALUED => Same,
            gradient: Derivative(|p| gelu_slope(p.x).mul(p.g)),
            example: ([-1, 1], "gelu()", about [-0.1587, 0.8413]),
        }

        /// GELU in its approximate form, with `tanh`.
        pub fn fast_gelu() {
            dtypes: FLOAT_VALUED => Same,
            gradient: Derivative(|p| fast_gelu_slope(p.x).mul(p.g)),
            example: ([-1, 1], "fast_gelu()", about [-0.1588, 0.8412]),
        }

        /// `self * clamp(self + 3, 0, 6) / 6`.
        pub fn hardswish() {
            dtypes: FLOAT_VALUED => Same,
            gradient: Derivative(|p| p.x.le(-3).select(0, p.x.lt(3).select(p.x.div(3).add(0.5), 1)).mul(p.g)),
            example: ([-3, 1, 4], "hardswish()", about [0.0, 0.6667, 4.0]),
        }
    }
}

impl Tensor {
    /// [`softplus`](Self::softplus) of `beta * self`, over `beta`; and `self` where that product is past `threshold`.
    #[doc = example!([0, 1], "softplus_with(2.0, 1.0)", about [0.3466, 1.0])]
    /// # Errors
    ///
    /// If the tensor is complex; and [as any op](Self#errors).
    pub fn softplus_with(&self, beta: f64, threshold: f64) -> Result<Self> {
        composed("softplus_with", || {
            let dtype = self.admitted(Kinds::FLOAT_VALUED)?;
            let x = self.converted(dtype.computed_in())?;
            let scaled = if beta == 1.0 { x.clone() } else { x.mul(beta)? };
            let smooth = if beta == 1.0 { x.softplus() } else { scaled.softplus().div(beta) };
            scaled.gt(threshold).select(x, smooth).cast(dtype)
        })
    }
}

fn silu_slope(x: &Tensor) -> Result<Tensor> {
    let x = x.clamp(-FAR, FAR)?;
    logistic_slope(&x, &x, x.ones_like())
}

fn fast_gelu_slope(x: &Tensor) -> Result<Tensor> {
    let x = x.clamp(-FAR, FAR)?;
    let term = |factor: f64| x.square().mul(factor * CUBIC).add(1).mul(2.0 * DENSITY);
    logistic_slope(&x, &term(1.0).mul(&x)?, term(3.0))
}

/// That of `x * sigmoid(inner)`.
fn logistic_slope(x: &Tensor, inner: &Tensor, inner_slope: Result<Tensor>) -> Result<Tensor> {
    let gate = inner.sigmoid()?;
    // Only a further gradient needs the digits of what an open gate lacks.
    let rest = if inner.is_traced() { inner.neg().sigmoid() } else { gate.neg().add(1) };
    rest.mul(inner_slope).mul(x).add(1).mul(gate)
}

fn normal_density(square: &Tensor) -> Result<Tensor> {
    square.mul(-0.5).exp().mul(0.5 * DENSITY)
}

/// Far below 0, `1 + erf` cancels. There the gate is the density times Laplace's continued fraction, here in its even form.
fn gelu_slope(x: &Tensor) -> Result<Tensor> {
    let curvature = Derivative(|p| p.x.square().neg().add(2).mul(normal_density(&p.x.square()?)).mul(p.g));
    curvature.of_unary(&x.clamp(-FAR, FAR)?, |x| {
        let (edge, depth) = if x.dtype() == DType::F32 { (-3, 3) } else { (-4, 10) };
        let square = x.square()?;
        let (mut below, mut above) = (square.add(4 * depth - 3)?, square.ones_like()?);
        for k in (0..depth - 1).rev() {
            (below, above) = (square.add(4 * k + 1).mul_add(&below, above.mul(-(2 * k + 1) * (2 * k + 2)))?, below);
        }
        let gate = x.mul(FRAC_1_SQRT_2).erf().mul_add(0.5, 0.5);
        let (is_far, term) = (x.lt(edge)?, normal_density(&square).mul(x)?);
        term.sub(is_far.select(term.mul(above.div(below)), gate.neg()))
    })
}
