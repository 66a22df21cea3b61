//! Formulas that are written as maths.

mod number;

use number::Number;
use std::ops::{self, Deref};

use super::promote::apply;
use super::{Operand, Tensor};
use crate::error::Result;
use crate::ops::elementwise::op;

/// A formula of tensors and numbers, as one `Result<Tensor>`.
///
/// Within it, every operator works between any two of tensors, results and numbers, and no name is moved or needs a `&`.
/// The first error is the result. Among numbers too, `/` is true division and `%` has the sign of the divisor.
///
/// ```
/// # use wgtensor::prelude::*;
/// # let gpu = Device::new()?;
/// let x = Tensor::from_slice(&gpu, &[1.0_f32, 4.0], 2)?;
/// let beta = 0.75_f32;
/// let y = math!((x * 2.0 + 1.0) / (x - x.sqrt() + 1) - (1.0 - beta) * (x * x).sqrt())?;
/// assert_eq!(y.to_vec::<f32>()?, [2.75, 2.0]);
/// # Ok::<(), wgtensor::Error>(())
/// ```
///
/// The operators are `+ - * / % & | ^ << >>`, unary `-` and `!`. The arguments of a call are ordinary Rust, where `math!` can
/// stand again. A method of real numbers in parentheses is that of an `f64`.
#[macro_export]
macro_rules! math {
    ($($formula:tt)+) => {{
        #[allow(unused_imports)]
        use $crate::formula::terms::*;
        $crate::formula::Term::finish($crate::math_terms!([] [] $($formula)+))
    }};
}

/// Wraps what stands between the operators of a formula. It keeps the part that is done, and the operand under way.
#[doc(hidden)]
#[macro_export]
macro_rules! math_terms {
    ([$($done:tt)*] [] - $($rest:tt)+) => { $crate::math_terms!([$($done)* -] [] $($rest)+) };
    ([$($done:tt)*] [] ! $($rest:tt)+) => { $crate::math_terms!([$($done)* !] [] $($rest)+) };
    ($done:tt [] & $($rest:tt)+) => { $crate::math_terms!($done [] $($rest)+) };
    ($done:tt [] ($($inner:tt)+) $($rest:tt)*) => {
        $crate::math_terms!($done [$crate::math_terms!([] [] $($inner)+)] $($rest)*)
    };
    ($done:tt [] $first:tt $($rest:tt)*) => { $crate::math_terms!($done [$first] $($rest)*) };
    ([$($done:tt)*] [$($operand:tt)+]) => { $($done)* (&($($operand)+)).term_of_formula() };
    (@then $operator:tt [$($done:tt)*] [$($operand:tt)+] $($rest:tt)+) => {
        $crate::math_terms!([$($done)* (&($($operand)+)).term_of_formula() $operator] [] $($rest)+)
    };
    ($done:tt $operand:tt + $($rest:tt)+) => { $crate::math_terms!(@then + $done $operand $($rest)+) };
    ($done:tt $operand:tt - $($rest:tt)+) => { $crate::math_terms!(@then - $done $operand $($rest)+) };
    ($done:tt $operand:tt * $($rest:tt)+) => { $crate::math_terms!(@then * $done $operand $($rest)+) };
    ($done:tt $operand:tt / $($rest:tt)+) => { $crate::math_terms!(@then / $done $operand $($rest)+) };
    ($done:tt $operand:tt % $($rest:tt)+) => { $crate::math_terms!(@then % $done $operand $($rest)+) };
    ($done:tt $operand:tt & $($rest:tt)+) => { $crate::math_terms!(@then & $done $operand $($rest)+) };
    ($done:tt $operand:tt | $($rest:tt)+) => { $crate::math_terms!(@then | $done $operand $($rest)+) };
    ($done:tt $operand:tt ^ $($rest:tt)+) => { $crate::math_terms!(@then ^ $done $operand $($rest)+) };
    ($done:tt $operand:tt << $($rest:tt)+) => { $crate::math_terms!(@then << $done $operand $($rest)+) };
    ($done:tt $operand:tt >> $($rest:tt)+) => { $crate::math_terms!(@then >> $done $operand $($rest)+) };
    // A call is taken whole, so that a long formula stays within the limit on a macro's depth.
    ($done:tt [$($operand:tt)+] . $name:ident ($($arguments:tt)*) $($rest:tt)*) => {
        $crate::math_terms!($done [$($operand)+ . $name ($($arguments)*)] $($rest)*)
    };
    ($done:tt [$($operand:tt)+] $next:tt $($rest:tt)*) => { $crate::math_terms!($done [$($operand)+ $next] $($rest)*) };
}

/// A tensor or an error, in a type of this crate, which the orphan rule lets have operators.
#[derive(Clone, Debug)]
pub struct Term(Result<Tensor>);

impl Term {
    /// The value of the formula.
    pub fn finish(self) -> Result<Tensor> {
        self.0
    }
}

/// This gives it the prelude's methods.
impl Deref for Term {
    type Target = Result<Tensor>;

    fn deref(&self) -> &Result<Tensor> {
        &self.0
    }
}

impl From<Term> for Operand {
    fn from(term: Term) -> Self {
        term.0.into()
    }
}

/// Makes an operand a term.
pub trait TensorTerm {
    /// It, in the type that formulas compute it in.
    fn term_of_formula(&self) -> Term;
}

impl TensorTerm for Tensor {
    fn term_of_formula(&self) -> Term {
        Term(Ok(self.clone()))
    }
}

impl TensorTerm for Result<Tensor> {
    fn term_of_formula(&self) -> Term {
        Term(self.clone())
    }
}

/// The traits of the terms, in scope but with no names that could hide a user's.
pub mod terms {
    pub use super::TensorTerm as _;
    pub use super::number::NumberTerm as _;
    pub use crate::prelude::TensorResult as _;
}

macro_rules! operators {
    ($($trait:ident $method:ident $op:ident,)*) => {$(
        impl<T: Into<Operand>> ops::$trait<T> for Term {
            type Output = Self;

            fn $method(self, right: T) -> Self {
                Self(apply(&op::$op, [self.into(), right.into()]))
            }
        }

        impl ops::$trait<Term> for Number {
            type Output = Term;

            fn $method(self, right: Term) -> Term {
                Term(apply(&op::$op, [self.into(), right.into()]))
            }
        }
    )*};
}

with_binary_operators!(operators);

impl ops::Neg for Term {
    type Output = Self;

    fn neg(self) -> Self {
        Self(apply(&op::neg, [self.into()]))
    }
}

impl ops::Not for Term {
    type Output = Self;

    fn not(self) -> Self {
        Self(apply(&op::bitwise_not, [self.into()]))
    }
}
