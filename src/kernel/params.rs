//! Names for the words of a kernel's parameter block.

use std::fmt;

use super::Group;

/// One `u32` that a kernel gets at run time. Planner and generator both name it through this type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    /// Read by a template, under this name.
    Named(&'static str),
    /// The last index of a port's rows or columns.
    Last {
        port: &'static str,
        group: Group,
    },
    Scalar {
        port: &'static str,
        scalar: usize,
        word: usize,
    },
    Offset {
        port: &'static str,
        access: usize,
    },
    Size {
        port: &'static str,
        access: usize,
        group: Group,
        run: usize,
    },
    Stride {
        port: &'static str,
        access: usize,
        group: Group,
        run: usize,
    },
}

impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Named(name) => f.write_str(name),
            Self::Last { port, group } => write!(f, "{port}_last_{group}"),
            Self::Scalar { port, scalar, word } => write!(f, "{port}_scalar{scalar}_word{word}"),
            Self::Offset { port, access } => write!(f, "{port}{access}_offset"),
            Self::Size { port, access, group, run } => write!(f, "{port}{access}_{group}_size{run}"),
            Self::Stride { port, access, group, run } => write!(f, "{port}{access}_{group}_stride{run}"),
        }
    }
}
