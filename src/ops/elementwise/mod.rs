//! The elementwise ops. Each is declared once, as a row of `elementwise!` in the file of its group.

#[macro_use]
mod declaration;

mod activations;
mod arithmetic;
mod bitwise;
pub mod cast;
pub mod close;
mod compare;
mod complex;
mod complex_functions;
#[cfg(feature = "custom-op")]
pub mod custom;
mod decimals;
mod derivatives;
mod exponential;
mod floats;
mod gradient;
mod nextafter;
mod pow;
mod rational;
mod rounding;
mod trigonometric;

pub(super) use declaration::Declaration;
#[cfg(feature = "unstable-binding")]
pub use declaration::{NumpyBools, Ufunc};
pub use derivatives::UNCHANGED;
pub use gradient::gradient_of_step;
pub(super) use gradient::{Gradient, Point};

use super::special::{bessel, entropy, erf, gamma};

macro_rules! groups {
    ($($group:ident)*) => {
        /// Each op under its method's name.
        #[allow(unused_imports)]
        #[doc(hidden)]
        pub mod op {
            $(pub use super::$group::op::*;)*
        }

        const DECLARATIONS: &[&[Option<Declaration>]] = &[$($group::DECLARATIONS,)* &[Some(complex::FROM_PARTS)]];

        /// What a binding needs to know of each op.
        #[cfg(feature = "unstable-binding")]
        pub const UFUNCS: &[&[Ufunc]] = &[$($group::UFUNCS),*];
    };
}

groups!(
    activations arithmetic bitwise compare complex exponential floats rational rounding trigonometric
    bessel entropy erf gamma
);
