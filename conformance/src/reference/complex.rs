//! Complex numbers by their textbook formulas, which the range and precision of [`Real`] make safe.

use std::cmp::Ordering;
use std::ops::{Add, Div, Mul, Neg, Sub};

use super::Real;

#[derive(Clone, Copy, Debug)]
pub struct Complex {
    pub re: Real,
    pub im: Real,
}

impl Complex {
    pub const ZERO: Self = Self { re: Real::ZERO, im: Real::ZERO };
    pub const ONE: Self = Self { re: Real::ONE, im: Real::ZERO };

    pub fn is_nan(self) -> bool {
        self.re.is_nan() || self.im.is_nan()
    }

    pub fn is_finite(self) -> bool {
        self.re.is_finite() && self.im.is_finite()
    }

    pub fn is_zero(self) -> bool {
        self.re.is_zero() && self.im.is_zero()
    }

    /// By real, then imaginary part; nothing when there is a NaN.
    pub fn order(self, other: Self) -> Option<Ordering> {
        Some(self.re.partial_cmp(&other.re)?.then(self.im.partial_cmp(&other.im)?))
    }

    /// The magnitude, only as precise as an error bound needs it.
    pub fn size(self) -> f64 {
        libm::hypot(self.re.to_f64(), self.im.to_f64())
    }

    pub fn conj(self) -> Self {
        Self { re: self.re, im: -self.im }
    }

    pub fn norm_sqr(self) -> Real {
        self.re * self.re + self.im * self.im
    }

    pub fn angle(self) -> Real {
        self.im.atan2(self.re)
    }

    pub fn scaled_down(self, divisor: Real) -> Self {
        Self { re: self.re / divisor, im: self.im / divisor }
    }

    pub fn sqrt(self) -> Self {
        let larger = ((self.norm_sqr().sqrt() + self.re.abs()) / 2.0).sqrt();
        let smaller = if larger.is_zero() { larger } else { self.im.abs() / (larger * 2.0) };
        let (re, im) = if self.re < Real::ZERO { (smaller, larger) } else { (larger, smaller) };
        Self { re, im: im.copysign(self.im) }
    }

    pub fn exp(self) -> Self {
        let size = self.re.exp();
        Self { re: size * self.im.cos(), im: size * self.im.sin() }
    }

    pub fn log(self) -> Self {
        Self { re: self.norm_sqr().log() / 2.0, im: self.angle() }
    }

    pub fn sinh(self) -> Self {
        Self { re: self.re.sinh() * self.im.cos(), im: self.re.cosh() * self.im.sin() }
    }

    pub fn cosh(self) -> Self {
        Self { re: self.re.cosh() * self.im.cos(), im: self.re.sinh() * self.im.sin() }
    }

    pub fn tanh(self) -> Self {
        // Past 100 the result is within 1e-86 of ±1.
        let re = self.re.clamp(-100.0, 100.0);
        let (sinh, cos) = (re.sinh(), self.im.cos());
        Self { re: sinh * re.cosh(), im: self.im.sin() * cos }.scaled_down(sinh * sinh + cos * cos)
    }

    pub fn sin(self) -> Self {
        -self.times_i().sinh().times_i()
    }

    pub fn cos(self) -> Self {
        self.times_i().cosh()
    }

    pub fn tan(self) -> Self {
        -self.times_i().tanh().times_i()
    }

    pub fn expm1(self) -> Self {
        let half_sine = (self.im / 2.0).sin();
        Self { re: self.re.expm1() * self.im.cos() - half_sine * half_sine * 2.0, im: self.exp().im }
    }

    pub fn log1p(self) -> Self {
        let log = Self { re: self.re + 1.0, im: self.im }.log();
        if self.size() < 0.5 { Self { re: (self.re * 2.0 + self.norm_sqr()).log1p() / 2.0, ..log } } else { log }
    }

    /// `sqrt(1 - self)` and `sqrt(1 + self)`, each on the side of its cut that the sign of a zero picks.
    fn roots_to_the_poles(self) -> [Self; 2] {
        [-self, self].map(|z| Self { re: z.re + 1.0, im: z.im }.sqrt())
    }

    pub fn asin(self) -> Self {
        let [left, right] = self.roots_to_the_poles();
        Self { re: self.re.atan2((left * right).re.abs()), im: (left.conj() * right).im.asinh() }
    }

    pub fn acos(self) -> Self {
        let [left, right] = self.roots_to_the_poles();
        Self { re: left.re.atan2(right.re) * 2.0, im: (right.conj() * left).im.asinh() }
    }

    pub fn acosh(self) -> Self {
        let Self { re: angle, im: height } = self.acos();
        Self { re: height.abs(), im: angle.copysign(self.im) }
    }

    pub fn atanh(self) -> Self {
        (self.log1p() - (-self).log1p()).scaled_down(2.0.into())
    }

    pub fn asinh(self) -> Self {
        -self.times_i().asin().times_i()
    }

    pub fn atan(self) -> Self {
        -self.times_i().atanh().times_i()
    }

    fn times_i(self) -> Self {
        Self { re: -self.im, im: self.re }
    }
}

impl From<Real> for Complex {
    fn from(re: Real) -> Self {
        Self { re, im: Real::ZERO }
    }
}

impl Neg for Complex {
    type Output = Self;

    fn neg(self) -> Self {
        Self { re: -self.re, im: -self.im }
    }
}

impl Add for Complex {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { re: self.re + other.re, im: self.im + other.im }
    }
}

impl Sub for Complex {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.add(-other)
    }
}

impl Mul for Complex {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self { re: self.re * other.re - self.im * other.im, im: self.re * other.im + self.im * other.re }
    }
}

impl Div for Complex {
    type Output = Self;

    fn div(self, other: Self) -> Self {
        self.mul(other.conj()).scaled_down(other.norm_sqr())
    }
}
