//! The special values of the complex functions: C99's Annex G, as the array API standard lists it.
//!
//! Each function is written for the upper half plane, and for the right half too where it is odd or even.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, LN_2, LN_10, PI};

const INFINITY: f64 = f64::INFINITY;
const NAN: f64 = f64::NAN;

/// A result whose zeros, infinities and NaNs are exact.
#[derive(Clone, Copy, Debug)]
pub struct Special {
    pub parts: [f64; 2],
    /// Whether each part may have either sign.
    pub open_signs: [bool; 2],
}

/// Gives nothing for the operands that a function's formula covers.
pub type Specials = fn([f64; 2]) -> Option<Special>;

impl Special {
    fn new(re: f64, im: f64) -> Self {
        Self { parts: [re, im], open_signs: [false; 2] }
    }

    fn any_sign_of(mut self, part: usize) -> Self {
        self.open_signs[part] = true;
        self
    }

    /// Negates one part where `operand` is negative. The sign of a NaN says nothing.
    fn mirrored(mut self, part: usize, operand: f64) -> Self {
        self.parts[part] *= 1.0_f64.copysign(operand);
        self.open_signs[part] |= operand.is_nan();
        self
    }
}

const RE: usize = 0;
const IM: usize = 1;

/// Extends `upper` by f(conj z) = conj f(z), at zero and where a part is not finite.
fn conjugate([a, b]: [f64; 2], upper: impl Fn(f64, f64) -> Special) -> Option<Special> {
    let is_special = !a.is_finite() || !b.is_finite() || (a == 0.0 && b == 0.0);
    is_special.then(|| upper(a, b.abs()).mirrored(IM, b))
}

/// Zero or infinity in the direction `angle`.
fn turned(size: f64, angle: f64) -> Special {
    Special::new(size.copysign(libm::cos(angle)), size.copysign(libm::sin(angle)))
}

pub fn abs([a, b]: [f64; 2]) -> Option<Special> {
    let size = if a.is_infinite() || b.is_infinite() { INFINITY } else { NAN };
    (!a.is_finite() || !b.is_finite()).then(|| Special::new(size, 0.0))
}

pub fn angle([a, b]: [f64; 2]) -> Option<Special> {
    (!a.is_finite() || !b.is_finite()).then(|| Special::new(libm::atan2(b, a), 0.0))
}

pub fn sqrt(z: [f64; 2]) -> Option<Special> {
    conjugate(z, |a, b| match (a, b) {
        (0.0, 0.0) => Special::new(0.0, 0.0),
        (_, INFINITY) => Special::new(INFINITY, INFINITY),
        (INFINITY, _) => Special::new(INFINITY, 0.0 * b),
        (f64::NEG_INFINITY, _) => Special::new(0.0 * b, INFINITY),
        _ => Special::new(NAN, NAN),
    })
}

pub fn log(z: [f64; 2]) -> Option<Special> {
    conjugate(z, |a, b| match (a, b) {
        (0.0, 0.0) => Special::new(-INFINITY, if a.is_sign_negative() { PI } else { 0.0 }),
        _ if !a.is_infinite() && !b.is_infinite() => Special::new(NAN, NAN),
        _ if a.is_nan() || b.is_nan() => Special::new(INFINITY, NAN),
        (INFINITY, INFINITY) => Special::new(INFINITY, FRAC_PI_4),
        (f64::NEG_INFINITY, INFINITY) => Special::new(INFINITY, 3.0 * FRAC_PI_4),
        (_, INFINITY) => Special::new(INFINITY, FRAC_PI_2),
        _ => Special::new(INFINITY, if a < 0.0 { PI } else { 0.0 }),
    })
}

pub fn exp(z: [f64; 2]) -> Option<Special> {
    conjugate(z, |a, b| match (a, b) {
        (_, 0.0) => Special::new(libm::exp(a), 0.0),
        _ if a.is_infinite() && b.is_finite() => turned(libm::exp(a), b),
        (INFINITY, _) => Special::new(INFINITY, NAN).any_sign_of(RE),
        (f64::NEG_INFINITY, _) => Special::new(0.0, 0.0).any_sign_of(RE).any_sign_of(IM),
        _ => Special::new(NAN, NAN),
    })
}

pub fn sinh(z: [f64; 2]) -> Option<Special> {
    let right = |a: f64, b: f64| match (a, b) {
        (_, 0.0) => Special::new(a, 0.0),
        (INFINITY, _) if b.is_finite() => turned(INFINITY, b),
        (0.0 | INFINITY, _) => Special::new(a, NAN).any_sign_of(RE),
        _ => Special::new(NAN, NAN),
    };
    conjugate(z, |a, b| right(a.abs(), b).mirrored(RE, a))
}

pub fn cosh(z: [f64; 2]) -> Option<Special> {
    let right = |a: f64, b: f64| match (a, b) {
        (_, 0.0) => Special::new(libm::cosh(a), 0.0),
        (0.0, _) => Special::new(NAN, 0.0).any_sign_of(IM),
        (INFINITY, INFINITY) => Special::new(INFINITY, NAN).any_sign_of(RE),
        (INFINITY, _) if b.is_finite() => turned(INFINITY, b),
        (INFINITY, _) => Special::new(INFINITY, NAN),
        _ => Special::new(NAN, NAN),
    };
    conjugate(z, |a, b| right(a.abs(), b).mirrored(IM, a))
}

pub fn tanh(z: [f64; 2]) -> Option<Special> {
    let right = |a: f64, b: f64| match (a, b) {
        (INFINITY, _) if b.is_finite() => Special::new(1.0, 0.0),
        (INFINITY, _) => Special::new(1.0, 0.0).any_sign_of(IM),
        (_, 0.0) => Special::new(a, 0.0),
        (0.0, _) => Special::new(0.0, NAN),
        _ => Special::new(NAN, NAN),
    };
    conjugate(z, |a, b| right(a.abs(), b).mirrored(RE, a))
}

pub fn cos([a, b]: [f64; 2]) -> Option<Special> {
    cosh([-b, a])
}

pub fn sin(z: [f64; 2]) -> Option<Special> {
    circular(z, sinh)
}

pub fn tan(z: [f64; 2]) -> Option<Special> {
    circular(z, tanh)
}

/// -i f(i z).
fn circular([a, b]: [f64; 2], hyperbolic: Specials) -> Option<Special> {
    let Special { parts: [re, im], open_signs } = hyperbolic([-b, a])?;
    Some(Special { parts: [im, -re], open_signs: [open_signs[IM], open_signs[RE]] })
}

pub fn sign([a, b]: [f64; 2]) -> Option<Special> {
    let direction = |part: f64| if part.is_infinite() { part.signum() } else { 0.0_f64.copysign(part) };
    match (a.abs(), b.abs()) {
        (0.0, 0.0) => Some(Special::new(0.0, 0.0)),
        (INFINITY, INFINITY) => Some(Special::new(NAN, NAN)),
        _ if a.is_nan() || b.is_nan() => Some(Special::new(NAN, NAN)),
        (INFINITY, _) | (_, INFINITY) => Some(Special::new(direction(a), direction(b))),
        _ => None,
    }
}

pub fn expm1(z: [f64; 2]) -> Option<Special> {
    exp(z).map(|special @ Special { parts: [re, im], .. }| Special { parts: [re - 1.0, im], ..special })
}

pub fn log1p([a, b]: [f64; 2]) -> Option<Special> {
    log([a + 1.0, b])
}

pub fn log2(z: [f64; 2]) -> Option<Special> {
    log(z).map(|special| Special { parts: special.parts.map(|part| part / LN_2), ..special })
}

pub fn log10(z: [f64; 2]) -> Option<Special> {
    log(z).map(|special| Special { parts: special.parts.map(|part| part / LN_10), ..special })
}

pub fn acos(z: [f64; 2]) -> Option<Special> {
    conjugate(z, |a, b| match (a, b) {
        (0.0, 0.0) => Special::new(FRAC_PI_2, -0.0),
        _ if a.is_infinite() || b.is_infinite() => Special::new(libm::atan2(b, a), -INFINITY),
        (0.0, _) => Special::new(FRAC_PI_2, NAN),
        _ => Special::new(NAN, NAN),
    })
}

pub fn acosh(z: [f64; 2]) -> Option<Special> {
    let [angle, height] = acos(z)?.parts;
    Some(Special::new(height.abs(), angle).mirrored(IM, z[IM]))
}

pub fn asinh(z: [f64; 2]) -> Option<Special> {
    let right = |a: f64, b: f64| match (a, b) {
        (_, 0.0) => Special::new(a, 0.0),
        (INFINITY, _) | (_, INFINITY) => Special::new(INFINITY, libm::atan2(b, a)),
        _ => Special::new(NAN, NAN),
    };
    conjugate(z, |a, b| right(a.abs(), b).mirrored(RE, a))
}

pub fn atanh(z: [f64; 2]) -> Option<Special> {
    if z.map(f64::abs) == [1.0, 0.0] {
        return Some(Special::new(INFINITY.copysign(z[RE]), z[IM]));
    }
    let right = |a: f64, b: f64| match (a, b) {
        (0.0, 0.0) => Special::new(0.0, 0.0),
        (0.0 | INFINITY, _) if b.is_nan() => Special::new(0.0, NAN),
        (INFINITY, _) | (_, INFINITY) => Special::new(0.0, FRAC_PI_2),
        _ => Special::new(NAN, NAN),
    };
    conjugate(z, |a, b| right(a.abs(), b).mirrored(RE, a))
}

pub fn asin(z: [f64; 2]) -> Option<Special> {
    circular(z, asinh)
}

pub fn atan(z: [f64; 2]) -> Option<Special> {
    circular(z, atanh)
}
