//! The parts of a formula that have no tensor in them.

use std::ops::{self, Deref};

use num_complex::Complex64;

use crate::dtype::{Element, Scalar};
use crate::error::{Result, error};
use crate::tensor::Operand;
use crate::tensor::operand::Value;

/// A number of any Rust type, so that all of them mix. Ints stay exact for as long as 128 bits hold them.
#[derive(Clone, Debug)]
pub struct Number {
    scalar: Result<Scalar>,
    /// NaN where it is no real number.
    real: f64,
}

impl Number {
    fn new(scalar: Result<Scalar>) -> Self {
        let real = match scalar {
            Ok(Scalar::Bool(flag)) => flag.into(),
            Ok(Scalar::Int(int)) => int as f64,
            Ok(Scalar::Float(float)) => float,
            _ => f64::NAN,
        };
        Self { scalar, real }
    }

    fn int(&self) -> Option<i128> {
        match self.scalar {
            Ok(Scalar::Bool(flag)) => Some(flag.into()),
            Ok(Scalar::Int(int)) => Some(int),
            _ => None,
        }
    }

    fn complex(&self) -> Option<Complex64> {
        if let Ok(Scalar::Complex(re, im)) = self.scalar { Some(Complex64::new(re, im)) } else { None }
    }

    /// The result of the first of these rules that has one.
    fn combined(
        &self,
        other: &Self,
        symbol: &str,
        int: fn(i128, i128) -> Option<i128>,
        real: Option<fn(f64, f64) -> f64>,
        complex: Option<fn(Complex64, Complex64) -> Complex64>,
    ) -> Self {
        let exact = self.int().zip(other.int()).and_then(|(a, b)| int(a, b));
        let scalar = match (exact, self.complex(), other.complex()) {
            (Some(int), ..) => Some(Scalar::Int(int)),
            (_, None, None) => real.map(|rule| Scalar::Float(rule(self.real, other.real))),
            (_, a, b) => complex
                .map(|rule| rule(a.unwrap_or(self.real.into()), b.unwrap_or(other.real.into())))
                .map(|z| Scalar::Complex(z.re, z.im)),
        };
        Self::new(self.scalar.clone().and_then(|a| {
            let b = other.scalar.clone()?;
            match (a, b, scalar) {
                (Scalar::Bool(_), Scalar::Bool(_), Some(Scalar::Int(int @ 0..=1))) => Ok(Scalar::Bool(int == 1)),
                _ => scalar.ok_or_else(|| error!(Value, "{a} {symbol} {b} is not defined").during("math!")),
            }
        }))
    }
}

/// This gives it the methods of a float.
impl Deref for Number {
    type Target = f64;

    fn deref(&self) -> &f64 {
        &self.real
    }
}

impl From<Number> for Operand {
    fn from(number: Number) -> Self {
        Self(number.scalar.map(Value::Scalar))
    }
}

/// Makes a number a term. A literal has no type yet where its method is looked up, so all numbers share this trait.
pub trait NumberTerm {
    /// It, in the type that formulas compute it in.
    fn term_of_formula(&self) -> Number;
}

impl<T: Element> NumberTerm for T {
    fn term_of_formula(&self) -> Number {
        Number::new(Ok(self.element_scalar()))
    }
}

impl NumberTerm for Number {
    fn term_of_formula(&self) -> Number {
        self.clone()
    }
}

macro_rules! other_ints {
    ($($type:ty),*) => {$(
        impl NumberTerm for $type {
            fn term_of_formula(&self) -> Number {
                Number::new(Ok(Scalar::Int(*self as i128)))
            }
        }
    )*};
}

other_ints!(isize, usize);

macro_rules! operators {
    ($($trait:ident $method:ident $symbol:literal: $int:expr, $real:expr, $complex:expr;)*) => {$(
        impl ops::$trait for Number {
            type Output = Self;

            fn $method(self, right: Self) -> Self {
                self.combined(&right, $symbol, $int, $real, $complex)
            }
        }
    )*};
}

operators! {
    Add add "+": i128::checked_add, Some(ops::Add::add), Some(ops::Add::add);
    Sub sub "-": i128::checked_sub, Some(ops::Sub::sub), Some(ops::Sub::sub);
    Mul mul "*": i128::checked_mul, Some(ops::Mul::mul), Some(ops::Mul::mul);
    Div div "/": |_, _| None, Some(ops::Div::div), Some(ops::Div::div);
    Rem rem "%": int_remainder, Some(real_remainder), None;
    BitAnd bitand "&": |a, b| Some(a & b), None, None;
    BitOr bitor "|": |a, b| Some(a | b), None, None;
    BitXor bitxor "^": |a, b| Some(a ^ b), None, None;
    Shl shl "<<": shifted_left, None, None;
    Shr shr ">>": shifted_right, None, None;
}

fn int_remainder(a: i128, b: i128) -> Option<i128> {
    a.checked_rem(b).map(|rest| if rest != 0 && (rest < 0) != (b < 0) { rest + b } else { rest })
}

fn real_remainder(a: f64, b: f64) -> f64 {
    let rest = a % b;
    if rest != 0.0 && (rest < 0.0) != (b < 0.0) { rest + b } else { rest }
}

fn shifted_left(a: i128, by: i128) -> Option<i128> {
    a.checked_mul(2_i128.checked_pow(by.try_into().ok()?)?)
}

fn shifted_right(a: i128, by: i128) -> Option<i128> {
    a.checked_shr(by.min(127).try_into().ok()?)
}

impl ops::Neg for Number {
    type Output = Self;

    fn neg(self) -> Self {
        self.combined(&self, "-", |a, _| a.checked_neg(), Some(|a, _| -a), Some(|a, _| -a))
    }
}

impl ops::Not for Number {
    type Output = Self;

    fn not(self) -> Self {
        let ones = if let Ok(Scalar::Bool(_)) = self.scalar { Scalar::Bool(true) } else { Scalar::Int(-1) };
        self ^ Self::new(Ok(ones))
    }
}
