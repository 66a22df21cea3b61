//! The form in which an elementwise op is declared.

use super::Gradient;
use crate::Tensor;
use crate::dtype::Kind;
use crate::error::{Result, composed};
use crate::op::Op;
use crate::tensor::operand::Value;
use crate::tensor::promote::Operands;

/// Unless an op has a module, its gradient is no part of the `Op`, so that a program links it only if it takes gradients.
pub struct Declaration {
    pub op: &'static Op,
    pub gradient: Gradient,
}

/// An op as NumPy's users know it.
#[cfg(feature = "unstable-binding")]
#[derive(Debug)]
pub struct Ufunc {
    /// What tells it from the others.
    pub op: &'static Op,
    /// Its method, given as many further operands as that takes.
    pub call: fn(&Tensor, &mut dyn FnMut() -> crate::Operand) -> Result<Tensor>,
    /// NumPy's or SciPy's names for it, with spaces between them. There are none if both lack it.
    pub names: &'static str,
    /// Whether those are in `scipy.special`.
    pub is_special: bool,
    /// The names of its operands after the first.
    pub operands: &'static [&'static str],
    /// The lines of its documentation.
    pub docs: &'static [&'static str],
    /// What NumPy does with bools.
    pub bools: NumpyBools,
}

/// What NumPy does with bools, which an op of the crate may refuse.
#[cfg(feature = "unstable-binding")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NumpyBools {
    /// As the crate does.
    Alike,
    /// It computes in `i8`.
    AsInts,
    /// It computes in `i8`, and gives bools.
    Kept,
}

#[cfg(feature = "unstable-binding")]
impl Ufunc {
    /// Whether it casts bool and ints to a float.
    pub fn is_float_valued(&self) -> bool {
        self.op.accepts.is_float_valued
    }

    /// Whether it asks only whether its operands are of some class, such as zero or NaN.
    pub fn is_test(&self) -> bool {
        self.op.gives == crate::op::Gives::Bool
    }

    /// Whether it compares its operands.
    pub fn is_comparison(&self) -> bool {
        self.op.gives == crate::op::Gives::Comparison
    }
}

macro_rules! if_given {
    ([] $given:expr, $otherwise:expr) => {
        $otherwise
    };
    ([$field:tt] $given:expr, $otherwise:expr) => {
        $given
    };
}

macro_rules! first_of {
    ($first:expr $(, $other:expr)*) => {
        $first
    };
}

/// Declares a group of ops. A row makes the method, which calls the WGSL function of its name, and all that follows from it.
///
/// | Field | Says |
/// |---|---|
/// | `dtypes` | the `Kinds` that it accepts, and what it `Gives` |
/// | `gradient` | its `Gradient` |
/// | `module` | the one of [`crate::modules`] that has its WGSL; optional, as are all but the last |
/// | `has_short_form` | that it has one for `f16` |
/// | `complex` | the function that composes it of other ops for complex numbers |
/// | `composed` | the function that takes the op and its operands, where it is more than the WGSL function |
/// | `formula` | a closure that makes it of other ops, from its operands in the dtype that they are computed in |
/// | `numpy`, `numpy_bools` | its names in the Python package, and its `NumpyBools` |
/// | `scipy` | in place of `numpy`, its names in the package's module `special` |
/// | `example` | the arguments of `example!` |
macro_rules! elementwise {
    ($(#[$section:meta])* impl Tensor {$(
        $(#[doc = $doc:literal])*
        $(#[doc(alias($alias:literal))])?
        pub fn $name:ident($($operand:ident),*) {
            dtypes: $accepts:ident => $gives:ident,
            gradient: $gradient:expr,
            $(module: $module:ident,)?
            $(has_short_form: $has_short_form:literal,)?
            $(complex: $complex:path,)?
            $(composed: $composed:path,)?
            $(formula: $formula:expr,)?
            $(numpy: $numpy:literal,)?
            $(numpy_bools: $bools:ident,)?
            $(scipy: $scipy:literal,)?
            example: ($($example:tt)*),
        }
    )*}) => {
        #[allow(unused_imports)]
        use {super::Gradient::*, $crate::prelude::*};

        // Spelled as the method and the WGSL function are, so that one search finds all three.
        #[allow(non_upper_case_globals, missing_docs)]
        pub mod op {
            use $crate::op::{Gives, Kinds, Op, OwnRule};

            $(pub static $name: Op = Op {
                has_short_form: first_of!($($has_short_form,)? false),
                module: first_of!($(Some(&$crate::modules::$module),)? None),
                own_rule: OwnRule(if_given!([$($module)?] Some(&super::Gradients::$name), None)),
                ..Op::new(stringify!($name), Kinds::$accepts, Gives::$gives)
            };)*
        }

        struct Gradients;

        #[allow(non_upper_case_globals)]
        impl Gradients {
            $(const $name: super::Gradient = $gradient;)*
        }

        pub const DECLARATIONS: &[Option<super::Declaration>] =
            &[$(if_given!([$($module)?] None, Some(super::Declaration { op: &op::$name, gradient: Gradients::$name }))),*];

        #[cfg(feature = "unstable-binding")]
        pub const UFUNCS: &[super::Ufunc] = &[$(super::Ufunc {
            op: &op::$name,
            call: |x, _next| x.$name($({ let $operand = _next(); $operand }),*),
            names: first_of!($($numpy,)? $($scipy,)? ""),
            is_special: first_of!($(Some($scipy),)? None::<&str>).is_some(),
            operands: &[$(stringify!($operand)),*],
            docs: &[$($doc),*],
            bools: first_of!($(super::NumpyBools::$bools,)? super::NumpyBools::Alike),
        }),*];

        $(#[$section])*
        impl Tensor {$(
            $(#[doc = $doc])*
            $(#[doc(alias = $alias)])?
            #[doc = example!($($example)*)]
            #[doc = "# Errors\n\nIf the op does not accept the operands' dtypes, or they do not broadcast; and [as any op](Self#errors)."]
            pub fn $name(&self, $($operand: impl Into<$crate::Operand>),*) -> $crate::Result<Self> {
                $crate::tensor::promote::apply_by(
                    &op::$name,
                    [self.into(), $($operand.into()),*],
                    first_of!(
                        $($composed,)?
                        $(|op, operands| super::declaration::by_formula(op, &operands, $formula, Gradients::$name),)?
                        $(|op, operands| super::declaration::real_or_complex(op, operands, $complex, Gradients::$name),)?
                        |op, operands| operands.apply(op)
                    ),
                )
            }
        )*}
    };
}

/// The WGSL function for real numbers, and `formula` for complex ones.
pub fn real_or_complex(
    op: &'static Op,
    operands: Operands,
    formula: fn(&Tensor) -> Result<Tensor>,
    gradient: Gradient,
) -> Result<Tensor> {
    match &operands.values[..] {
        // A branch of the formula that is not taken may have no finite slope.
        [Value::Tensor(z)] if z.dtype().kind() == Kind::Complex => composed(op.name, || gradient.of_unary(z, formula)),
        _ => operands.apply(op),
    }
}

/// An op that has no WGSL function of its own. Narrow floats are rounded once, at the end.
pub fn by_formula(
    op: &'static Op,
    operands: &Operands,
    formula: fn(&[&Tensor]) -> Result<Tensor>,
    gradient: Gradient,
) -> Result<Tensor> {
    composed(op.name, || {
        let dtype = op.accepts.admit(operands.promoted(0)?, operands.device.default_float())?;
        let widened = |value: &Value| {
            let value = match value {
                Value::Tensor(tensor) => tensor.converted(dtype).into(),
                Value::Scalar(_) => value.clone().into(),
            };
            Tensor::filled(&operands.device, &operands.shape, value, dtype.computed_in())
        };
        let inputs = operands.values.iter().map(widened).collect::<Result<Vec<_>>>()?;
        gradient.of(&Vec::from_iter(&inputs), formula)?.converted(op.gives.dtype(dtype))
    })
}
