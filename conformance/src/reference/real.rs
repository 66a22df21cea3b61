//! Real numbers with some forty bits to spare over the dtype under test.

use std::cell::RefCell;
use std::cmp::Ordering;
use std::ops::{Add, Div, Mul, Neg, Sub};
use std::rc::Rc;

use dashu_float::round::mode::HalfEven;
use dashu_float::{CachedFBig, ConstCache, Context, FBig, Repr};

type Big = CachedFBig<HalfEven, 2>;

const PRECISION: usize = 96;
/// Past this, `exp` is so far outside f64's range that a larger argument changes no result.
const EXP_LIMIT: f64 = 5000.0;

thread_local! {
    static CONSTANTS: Rc<RefCell<ConstCache>> = Rc::new(RefCell::new(ConstCache::new()));
}

/// An op with a `Wide` operand gives a `Wide` result, so one formula serves both f32 and f64.
#[derive(Clone, Copy, Debug)]
pub enum Real {
    /// Enough to check f32 and narrower. Zeros, infinities and NaN are always held so, and follow C99.
    Double(f64),
    /// `significand * 2^exponent`, with an exponent that does not overflow.
    Wide { significand: i128, exponent: isize },
}

/// Defines methods from a `libm` function and its counterpart on big floats.
macro_rules! functions {
    ($evaluate:ident: $($name:ident = $wide:ident),*) => {
        $(pub fn $name(self) -> Self {
            self.$evaluate(libm::$name, Big::$wide)
        })*
    };
}

impl Real {
    pub const ZERO: Self = Self::Double(0.0);
    pub const ONE: Self = Self::Double(1.0);
    pub const NAN: Self = Self::Double(f64::NAN);
    const PI: Self = Self::Wide { significand: 0xc90f_daa2_2168_c234_c4c6_628b, exponent: -94 };
    const LN_2: Self = Self::Wide { significand: 0xb172_17f7_d1cf_79ab_c9e3_b398, exponent: -96 };

    pub fn wide(value: f64) -> Self {
        if value == 0.0 || !value.is_finite() {
            return Self::Double(value);
        }
        let (fraction, exponent) = libm::frexp(value);
        Self::Wide { significand: libm::scalbn(fraction, 53) as i128, exponent: exponent as isize - 53 }
    }

    /// The nearest f64.
    pub fn to_f64(self) -> f64 {
        match self {
            Self::Double(value) => value,
            Self::Wide { significand, exponent } => Repr::<2>::new(significand.into(), exponent).to_f64().value(),
        }
    }

    /// An f64 of the same sign and class, where the nearest would be zero or infinite.
    pub fn rough(self) -> f64 {
        match self {
            Self::Double(value) => value,
            Self::Wide { significand, .. } => {
                self.to_f64().abs().clamp(f64::from_bits(1), f64::MAX).copysign(significand as f64)
            }
        }
    }

    /// `constant`, held as `self` is.
    pub fn like(self, constant: impl Into<Self>) -> Self {
        match (self, constant.into()) {
            (Self::Double(_), constant) => Self::Double(constant.to_f64()),
            (_, Self::Double(constant)) => Self::wide(constant),
            (_, constant) => constant,
        }
    }

    pub fn pi(self) -> Self {
        self.like(Self::PI)
    }

    pub fn ln_2(self) -> Self {
        self.like(Self::LN_2)
    }

    pub fn is_nan(self) -> bool {
        matches!(self, Self::Double(value) if value.is_nan())
    }

    pub fn is_finite(self) -> bool {
        !matches!(self, Self::Double(value) if !value.is_finite())
    }

    pub fn is_zero(self) -> bool {
        matches!(self, Self::Double(0.0))
    }

    pub fn abs(self) -> Self {
        self.copysign(Self::ONE)
    }

    pub fn copysign(self, sign: Self) -> Self {
        if self.rough().is_sign_negative() == sign.rough().is_sign_negative() { self } else { -self }
    }

    /// NaN stays NaN.
    pub fn clamp(self, low: f64, high: f64) -> Self {
        let rough = self.rough();
        if rough < low || rough > high { self.like(rough.clamp(low, high)) } else { self }
    }

    functions!(in_domain: sqrt = sqrt, log = ln, log2 = log2, log10 = log10, log1p = ln_1p, sin = sin, cos = cos,
        tan = tan, asin = asin, acos = acos, atan = atan, asinh = asinh, acosh = acosh, atanh = atanh);
    functions!(exponential: exp = exp, expm1 = exp_m1, sinh = sinh, cosh = cosh, tanh = tanh);

    pub fn atan2(self, x: Self) -> Self {
        self.combine(x, libm::atan2, |y, x| y.atan2(&x))
    }

    pub fn hypot(self, other: Self) -> Self {
        if self.is_finite() && other.is_finite() {
            (self * self + other * other).sqrt()
        } else {
            Self::Double(libm::hypot(self.rough(), other.rough()))
        }
    }

    pub fn pow(self, power: Self) -> Self {
        let rough = Self::Double(libm::pow(self.rough(), power.rough()));
        match (self, power) {
            (Self::Wide { .. }, Self::Wide { .. }) if !rough.is_nan() => {
                (power * self.abs().log()).exp().copysign(rough)
            }
            _ => rough,
        }
    }

    pub fn erf(self) -> Self {
        if matches!(self, Self::Double(_)) || self.abs().rough() > 7.0 {
            return Self::Double(libm::erf(self.rough()));
        }
        // The series of erf(x) exp(x²), whose terms share one sign.
        let (square, mut term, mut sum, mut odd) = (self * self, self, self, 1.0);
        while (term / sum).rough() > 1e-28 {
            odd += 2.0;
            term = term * square * 2.0 / odd;
            sum = sum + term;
        }
        sum * (-square).exp() * 2.0 / self.pi().sqrt()
    }

    fn in_domain(self, double: fn(f64) -> f64, wide: fn(&Big) -> Big) -> Self {
        let rough = double(self.rough());
        match self {
            Self::Wide { .. } if rough.is_finite() => self.big().map_or(Self::NAN, |big| wide(&big).into()),
            _ => Self::Double(rough),
        }
    }

    fn exponential(self, double: fn(f64) -> f64, wide: fn(&Big) -> Big) -> Self {
        match self {
            Self::Double(value) => Self::Double(double(value)),
            _ => self.clamp(-EXP_LIMIT, EXP_LIMIT).big().map_or(Self::NAN, |big| wide(&big).into()),
        }
    }

    fn combine(self, other: Self, double: impl Fn(f64, f64) -> f64, wide: impl Fn(Big, Big) -> Big) -> Self {
        if let (Self::Double(a), Self::Double(b)) = (self, other) {
            return Self::Double(double(a, b));
        }
        match (self.big(), other.big()) {
            (Some(a), Some(b)) => wide(a, b).into(),
            _ => Self::Double(double(self.rough(), other.rough())),
        }
    }

    /// Nothing for a zero, an infinity or NaN.
    fn big(self) -> Option<Big> {
        let Self::Wide { significand, exponent } = Self::PI.like(self) else { return None };
        let big = FBig::from_repr(Repr::new(significand.into(), exponent), Context::new(PRECISION));
        Some(big.into_cached(CONSTANTS.with(Rc::clone)))
    }
}

impl From<Big> for Real {
    fn from(big: Big) -> Self {
        let repr = big.as_fbig().repr();
        match i128::try_from(repr.significand()) {
            Ok(0) => Self::ZERO,
            Ok(significand) => Self::Wide { significand, exponent: repr.exponent() },
            Err(_) => Self::NAN,
        }
    }
}

impl From<f64> for Real {
    fn from(value: f64) -> Self {
        Self::Double(value)
    }
}

impl Neg for Real {
    type Output = Self;

    fn neg(self) -> Self {
        match self {
            Self::Double(value) => Self::Double(-value),
            Self::Wide { significand, exponent } => Self::Wide { significand: -significand, exponent },
        }
    }
}

impl<T: Into<Real>> Add<T> for Real {
    type Output = Self;

    fn add(self, other: T) -> Self {
        match (self, other.into()) {
            (wide @ Self::Wide { .. }, Self::Double(0.0)) | (Self::Double(0.0), wide @ Self::Wide { .. }) => wide,
            (a, b) => a.combine(b, f64::add, Big::add),
        }
    }
}

impl<T: Into<Real>> Sub<T> for Real {
    type Output = Self;

    fn sub(self, other: T) -> Self {
        self.add(-other.into())
    }
}

impl<T: Into<Real>> Mul<T> for Real {
    type Output = Self;

    fn mul(self, other: T) -> Self {
        self.combine(other.into(), f64::mul, Big::mul)
    }
}

impl<T: Into<Real>> Div<T> for Real {
    type Output = Self;

    fn div(self, other: T) -> Self {
        self.combine(other.into(), f64::div, Big::div)
    }
}

impl PartialEq for Real {
    fn eq(&self, other: &Self) -> bool {
        self.partial_cmp(other) == Some(Ordering::Equal)
    }
}

impl PartialOrd for Real {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        match (self, other) {
            (Self::Double(a), Self::Double(b)) => a.partial_cmp(b),
            _ => (*self - *other).rough().partial_cmp(&0.0),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each true value is the sum of two f64, from mpmath at 200 bits.
    #[test]
    fn wide_results_have_bits_to_spare() {
        let x = Real::wide;
        for (got, high, low) in [
            (x(1e300).sin(), -0.8178819121159085, -4.78135837440326e-17),
            (x(700.5).exp(), 1.6721859620674984e304, 1.0957735777569338e288),
            (x(-1e-9).log1p(), -1.0000000005000001e-09, 7.427230737157087e-26),
            (x(2.25).erf(), 0.9985372834133188, 2.6956405885413457e-17),
            (x(-1.5).pow(x(301.0)), -1.0080195979521852e53, 8.062298357423591e36),
            (x(1e200).hypot(x(3e200)), 3.1622776601683794e200, -1.5075257847173458e184),
            (x(1.0).ln_2() * x(1.0).pi(), 2.177586090303602, -4.267865367329195e-17),
        ] {
            let error = ((got - high - low) / high).abs().to_f64();
            assert!(error < 1e-25, "{got:?} is {error:e} from {high:e}");
        }
    }
}
