//! NumPy's functions, each declared once with its parameters, defaults and result.
//!
//! A binding hands a [`Function`] its host's values as [`Argument`]s, and derives its own signatures and types from the
//! declaration. Nothing here blocks: a result whose shape depends on values comes [`Later`], and a bad value on the device
//! is an error when the result is read.

/// Declares functions. Parameters after a `;` are given only by name, and a default is written as in JSON. Each body has
/// the device under the name that comes first.
macro_rules! functions {
    ($device:ident; $(
        $(#[doc = $doc:literal])*
        $(#[alias($($alias:ident),+)])?
        fn $name:ident(
            $($positional:ident: $type:ty $(= $default:expr)?),*
            $(; $($keyword:ident: $keyword_type:ty = $keyword_default:expr),+)? $(,)?
        ) -> $output:ty $body:block
    )*) => {
        $(
            #[allow(non_snake_case, clippy::too_many_arguments)]
            pub fn $name(
                #[allow(unused_variables)] $device: &wgtensor::Device,
                $($positional: $type,)*
                $($($keyword: $keyword_type,)+)?
            ) -> wgtensor::Result<$output> $body
        )*

        pub const FUNCTIONS: &[$crate::namespace::Function] = &[$($crate::namespace::Function {
            names: concat!(stringify!($name) $($(, " ", stringify!($alias))+)?),
            docs: concat!($($doc),*),
            positional: &[$(parameter!($positional: $type $(= $default)?)),*],
            keywords: &[$($(parameter!($keyword: $keyword_type = $keyword_default)),+)?],
            output: <$output as $crate::namespace::Output>::TYPE,
            body: |given| {
                let device = given.device;
                let result = $name(device, $(given.next::<$type>()?,)* $($(given.next::<$keyword_type>()?,)+)?);
                result.map($crate::namespace::Output::returned)
            },
        }),*];
    };
}

macro_rules! parameter {
    ($name:ident: $type:ty $(= $default:expr)?) => {
        $crate::namespace::Parameter {
            name: stringify!($name),
            of_type: &<$type as $crate::namespace::Input>::TYPE,
            default: concat!("" $(, stringify!($default))?),
        }
    };
}

#[macro_use]
mod inputs;
#[macro_use]
mod outputs;

mod argument;
mod calculus;
mod creation;
mod distributions;
mod dtypes;
mod elementwise;
mod fft;
mod histograms;
mod joining;
mod keys;
mod linalg;
mod lists;
mod nan;
mod nn;
mod padding;
mod products;
mod random;
mod reductions;
mod shapes;
mod sorting;
mod special;
mod statistics;
mod tensors;
mod ufuncs;

pub use argument::{Argument, Stream, operands};
pub use dtypes::is_of_kind;
use inputs::Input;
pub use inputs::Type;
pub use joining::Outside;
pub use keys::{assignment, at, at_once};
use outputs::Output;
pub use outputs::{Later, Returned};
pub use shapes::common_shape;
use wgtensor::binding::renamed;
use wgtensor::{Device, Result};

/// What the files of functions have in common.
mod prelude {
    pub use wgtensor::binding::{axis_of, op};
    pub use wgtensor::prelude::*;
    pub use wgtensor::{Kind, Operand, Result};

    pub use super::argument::{Argument, operands};
    pub use super::inputs::{Arrays, Axis, Destination, Either, Mask, Rest, Whole, axes};
    pub use super::outputs::{Kept, Later, Truth, later};
    pub(crate) use crate::error::Sizes;
    pub(crate) use crate::promotion::{doubled, floating};
    pub(crate) use crate::value::cast;
    pub use crate::{Array, Casting, Number, Order, Ufunc, Value, alike, promote};
}

/// Each module's name and functions. The top level has no name, and `ndarray` has what only arrays have as members. In
/// `random` and `ufunc`, the first parameter is the generator or the ufunc that a function is a method of.
pub const MODULES: &[(&str, &[Function])] = &[
    ("", creation::FUNCTIONS),
    ("", shapes::FUNCTIONS),
    ("", joining::FUNCTIONS),
    ("", elementwise::FUNCTIONS),
    ("", reductions::FUNCTIONS),
    ("", nan::FUNCTIONS),
    ("", padding::FUNCTIONS),
    ("", histograms::FUNCTIONS),
    ("", sorting::FUNCTIONS),
    ("", statistics::FUNCTIONS),
    ("", calculus::FUNCTIONS),
    ("", products::FUNCTIONS),
    ("", dtypes::FUNCTIONS),
    ("", tensors::FUNCTIONS),
    ("fft", fft::FUNCTIONS),
    ("linalg", linalg::FUNCTIONS),
    ("ndarray", keys::FUNCTIONS),
    ("nn", nn::FUNCTIONS),
    ("random", random::FUNCTIONS),
    ("random", distributions::FUNCTIONS),
    ("special", special::FUNCTIONS),
    ("ufunc", ufuncs::FUNCTIONS),
];

/// A function's declaration.
pub struct Function {
    names: &'static str,
    /// What it gives, in one paragraph.
    pub docs: &'static str,
    /// The parameters that may be given by place or by name.
    pub positional: &'static [Parameter],
    /// Those that are given only by name.
    pub keywords: &'static [Parameter],
    /// The type of its result.
    pub output: Type,
    body: fn(&mut Given) -> Result<Returned>,
}

/// One of a function's parameters.
pub struct Parameter {
    name: &'static str,
    /// What it takes.
    pub of_type: &'static Type,
    /// Its default in JSON, or nothing if it has to be given.
    pub default: &'static str,
}

impl Parameter {
    /// Its name in NumPy.
    pub fn name(&self) -> &'static str {
        self.name.trim_start_matches("r#")
    }
}

impl Function {
    /// Its names in NumPy and the array API standard.
    pub fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.names.trim_start_matches("r#").split(' ')
    }

    /// Its parameters, the keywords last.
    pub fn parameters(&self) -> impl Iterator<Item = &'static Parameter> + use<> {
        self.positional.iter().chain(self.keywords)
    }

    /// Calls it with an argument for each parameter, the keywords last.
    pub fn call(&'static self, device: &Device, arguments: &[Argument]) -> Result<Returned> {
        let result = (self.body)(&mut Given { function: self, device, arguments, taken: 0 });
        result.or_else(|error| renamed(self.names().next().unwrap_or_default(), || Err(error)))
    }
}

/// The arguments of one call.
struct Given<'a> {
    function: &'static Function,
    device: &'a Device,
    arguments: &'a [Argument],
    taken: usize,
}

impl Given<'_> {
    #[inline(never)]
    fn next<T: Input>(&mut self) -> Result<T> {
        let given = self.arguments.get(self.taken).unwrap_or(&Argument::None);
        self.taken += 1;
        T::convert(given, self.device)?.ok_or_else(|| self.refusal(given))
    }

    fn refusal(&self, given: &Argument) -> wgtensor::Error {
        match self.function.parameters().nth(self.taken - 1) {
            Some(parameter) => error!(Value, "`{}` has to be {}, not {given}", parameter.name(), parameter.of_type),
            None => error!(Value, "it does not take {given}"),
        }
    }
}
