//! Errors, which are the tensor crate's.

use std::fmt;

macro_rules! error {
    ($kind:ident, $($message:tt)*) => {
        wgtensor::binding::error(wgtensor::ErrorKind::$kind, format_args!($($message)*))
    };
}

macro_rules! ensure {
    ($condition:expr, $kind:ident, $($message:tt)*) => {
        let holds: bool = $condition;
        if !holds {
            return Err(error!($kind, $($message)*));
        }
    };
}

/// A shape, written as the tensor crate's messages have it.
pub struct Sizes<'a>(pub &'a [usize]);

impl fmt::Display for Sizes<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.0).finish()
    }
}
