//! The templates that kernels are written from, and the values of their variables.

use std::fmt;
use std::hash::{Hash, Hasher};

use super::Library;
use crate::dtype::DType;
use crate::text::Joined;

/// One way of running a family of ops: a file under `shaders/kernels/`, with those that it shares with others.
pub struct Strategy {
    /// The file's path there, such as `matmul/tiled`.
    pub name: &'static str,
    pub template: &'static str,
    /// The lines that WGSL wants before any declaration.
    pub directives: &'static str,
    /// Whether it keeps every index within its array, so that naga need not clamp them.
    pub stays_in_bounds: bool,
}

/// The [`Strategy`] of the file `name`, which also uses the files `parts`.
macro_rules! strategy {
    ($name:literal $(, $part:literal)*) => {
        $crate::kernel::Strategy {
            name: $name,
            template: concat!($crate::kernel::strategy!(@text $name) $(, $crate::kernel::strategy!(@text $part))*),
            directives: "",
            stays_in_bounds: false,
        }
    };
    (@text $name:literal) => {
        include_str!(concat!(env!("OUT_DIR"), "/kernels/", $name, ".wgsl"))
    };
}

pub(crate) use strategy;

impl PartialEq for Strategy {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Strategy {}

impl Hash for Strategy {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

impl fmt::Debug for Strategy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

/// The value of a template variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Hole {
    Flag(bool),
    Number(usize),
    Type(DType),
    /// A part of the names of some functions in the library.
    Name(&'static str),
    /// A list of one or two types, each after its number.
    Types(DType, Option<DType>),
    /// The paths to the scalars and vectors in an array of `len` values of `dtype`, or of their `accumulator`.
    Leaves {
        dtype: DType,
        accumulator: Option<&'static str>,
        len: usize,
    },
}

impl Hole {
    pub fn text(self, library: &Library) -> String {
        match self {
            Self::Flag(flag) => flag.to_string(),
            Self::Number(number) => number.to_string(),
            Self::Type(dtype) => dtype.wgsl().into(),
            Self::Name(name) => name.into(),
            Self::Types(first, None) => format!("0 {}", first.wgsl()),
            Self::Types(first, Some(second)) => format!("0 {}, 1 {}", first.wgsl(), second.wgsl()),
            Self::Leaves { dtype, accumulator, len } => {
                let own =
                    library.leaves(&accumulator.map_or(dtype.wgsl().into(), |name| format!("{}_{name}", dtype.wgsl())));
                let all = (0..len).flat_map(|at| own.iter().map(move |leaf| format!("[{at}]{leaf}")));
                all.collect::<Vec<_>>().joined(", ")
            }
        }
    }
}
