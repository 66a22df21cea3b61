//! The complex forms of the functions that have no WGSL for those, composed of other ops.

use std::f64::consts::{LN_2, LOG2_E, LOG10_E, PI};

use crate::error::Result;
use crate::prelude::*;

/// Beside 1, the square of anything smaller is lost even in `f64`, while its own square is still a normal `f32`.
const TINY: f64 = 1e-18;

fn each_part(z: &Tensor, function: impl Fn(&Tensor) -> Result<Tensor>) -> Result<Tensor> {
    Tensor::complex(function(&z.real()?), function(&z.imag()?))
}

/// `i * conj(z)`, which turns an odd circular function into its hyperbolic twin, and back.
fn swapped(z: &Tensor) -> Result<Tensor> {
    Tensor::complex(z.imag(), z.real())
}

/// Some `f32` ops take a subnormal for zero and others do not. Where the two would meet, all have to see a zero.
fn flushed(part: Tensor) -> Result<Tensor> {
    if part.dtype() == DType::F32 { part.abs().lt(f32::MIN_POSITIVE).select(part.mul(0), &part) } else { Ok(part) }
}

pub fn sign(z: &Tensor) -> Result<Tensor> {
    let (x, y) = (flushed(z.real()?)?, flushed(z.imag()?)?);
    // Dividing by the larger part first keeps the magnitude in range, and gives an infinite part a direction.
    let larger = x.abs().maximum(y.abs())?;
    let scaled = |part: &Tensor, other: &Tensor| part.abs().gt(other.abs()).select(part.sign(), part.div(&larger));
    let (x, y) = (scaled(&x, &y)?, scaled(&y, &x)?);
    let size = x.mul_add(&x, y.square()).sqrt()?;
    larger.eq(0).select(0, Tensor::complex(x.div(&size), y.div(&size)))
}

pub fn round(z: &Tensor) -> Result<Tensor> {
    each_part(z, Tensor::round)
}

/// The angle `y log 2` is kept as the sum of two `f64`, since an error in it is not relative to it.
pub fn exp2(z: &Tensor) -> Result<Tensor> {
    /// The leading 26 digits of log 2, the next 27, and what `f64` lacks of it.
    const HEAD: f64 = f64::from_bits(LN_2.to_bits() & !((1 << 27) - 1));
    const TAIL: f64 = LN_2 - HEAD;
    const LOST: f64 = 2.319_046_813_846_299_6e-17;

    let (x, y) = (z.real().cast(DType::F64)?, z.imag().cast(DType::F64)?);
    let angle = y.mul(LN_2)?;
    let y_head = y.bitcast(DType::U64).bitwise_and(u64::MAX << 27).bitcast(DType::F64)?;
    let y_tail = y.sub(&y_head)?;
    let rest = y_head.mul(HEAD).sub(&angle).add(y_head.mul(TAIL)).add(y_tail.mul(HEAD)).add(y_tail.mul(TAIL));
    let turned = |angle: Result<Tensor>| Tensor::complex(0, angle).exp();
    let direction = turned(Ok(angle)).mul(turned(rest.add(y.mul(LOST))));
    // In two steps, because a part may be in range where the magnitude is not.
    let root = x.mul(0.5).exp2()?;
    let power = each_part(&direction?, |part| part.mul(&root).mul(&root)).cast(z.dtype());
    let special = each_part(z, |part| part.mul(LN_2)).exp();
    let on_axis = Tensor::complex(z.real().exp2(), z.imag());
    y.eq(0).select(on_axis, z.is_finite().bitwise_and(root.is_finite()).select(power, special))
}

pub fn log2(z: &Tensor) -> Result<Tensor> {
    each_part(&z.log()?, |part| part.mul(LOG2_E))
}

pub fn log10(z: &Tensor) -> Result<Tensor> {
    each_part(&z.log()?, |part| part.mul(LOG10_E))
}

pub fn expm1(z: &Tensor) -> Result<Tensor> {
    let (x, exp) = (z.real()?, z.exp()?);
    let versine = z.imag().mul(0.5).sin().square().mul(2)?;
    let is_near_one = x.abs().lt(1).bitwise_and(versine.lt(0.5))?;
    let growth = x.expm1()?;
    // Adding 0 makes the result at -0 the +0 that the standard lists.
    let near_one = growth.sub(versine.mul(growth.add(1))).add(0);
    Tensor::complex(is_near_one.select(near_one, exp.real().sub(1)), exp.imag())
}

pub fn log1p(z: &Tensor) -> Result<Tensor> {
    let (x, y) = (z.real()?, z.imag()?);
    let log = Tensor::complex(x.add(1), &y).log()?;
    let near_zero = x.mul_add(x.add(2), y.square()).log1p().mul(0.5);
    Tensor::complex(x.abs().maximum(y.abs()).lt(0.5).select(near_zero, log.real()), log.imag())
}

/// What the inverse sine and cosine share: `asin(z)` is `atan2(sine, cosine) ± i height`.
struct InverseSineParts {
    sine: Tensor,
    cosine: Tensor,
    height: Tensor,
}

impl InverseSineParts {
    /// Kahan's products of `sqrt(1 - z)` and `sqrt(1 + z)`, in the first quadrant, where no term cancels.
    fn of(z: &Tensor) -> Result<Self> {
        let larger = z.real().abs().maximum(z.imag().abs())?;
        // Far out, a quarter of z has the same angle and a height that is less by log 4, and nothing overflows.
        let is_huge = larger.gt(1.0 / TINY)?;
        let shrunk = |part: Tensor| is_huge.select(part.mul(0.25), part);
        let (sine, y) = (shrunk(z.real()?)?, shrunk(z.imag().abs()?)?);
        let x = sine.abs()?;
        let (left, right) = (Tensor::complex(x.neg().add(1), &y).sqrt()?, Tensor::complex(x.add(1), &y).sqrt()?);
        let [a, b, c, d] = [left.real()?, left.imag()?, right.real()?, right.imag()?];
        let height = a.mul_add(&d, b.mul(&c)).asinh()?;
        let height = is_huge.select(height.add(2.0 * LN_2), larger.lt(TINY).select(&y, &height));
        let is_infinite = z.is_inf()?;
        Ok(Self {
            cosine: x.eq(0).select(1, is_infinite.select(&y, a.mul_add(&c, b.mul(&d))))?,
            height: is_infinite.select(f64::INFINITY, height)?,
            sine,
        })
    }
}

pub fn asin(z: &Tensor) -> Result<Tensor> {
    let InverseSineParts { sine, cosine, height } = InverseSineParts::of(z)?;
    Tensor::complex(sine.atan2(cosine), height.copysign(z.imag()))
}

pub fn acos(z: &Tensor) -> Result<Tensor> {
    let InverseSineParts { sine, cosine, height } = InverseSineParts::of(z)?;
    Tensor::complex(cosine.atan2(sine), height.copysign(z.imag().neg()))
}

pub fn atan(z: &Tensor) -> Result<Tensor> {
    swapped(&atanh(&swapped(z)?)?)
}

pub fn asinh(z: &Tensor) -> Result<Tensor> {
    swapped(&asin(&swapped(z)?)?)
}

pub fn acosh(z: &Tensor) -> Result<Tensor> {
    let InverseSineParts { sine, cosine, height } = InverseSineParts::of(z)?;
    Tensor::complex(height, cosine.atan2(sine).copysign(z.imag()))
}

pub fn atanh(z: &Tensor) -> Result<Tensor> {
    let (x, y) = (z.real().abs()?, flushed(z.imag().abs()?)?);
    let gap = x.neg().add(1)?;
    let to_pole = gap.hypot(&y)?;
    let beside_pole = to_pole.log().neg().add(LN_2).mul(0.5);
    let elsewhere = x.div(&to_pole).div(&to_pole).mul(4).log1p().mul(0.25);
    let re = x.eq(0).bitwise_or(z.is_inf()).select(0, to_pole.lt(TINY).select(beside_pole, elsewhere));
    let angle = y.is_inf().select(PI, y.atan2(gap.mul(x.add(1)).sub(y.square()).mul(0.5)));
    Tensor::complex(re.copysign(z.real()), angle.mul(0.5).copysign(z.imag()))
}
