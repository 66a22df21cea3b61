//! The few kinds of op that a graph is made of. Every other is composed of these.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use crate::kernel::Step;
use crate::plan::Routine;

#[derive(Clone)]
pub enum Primitive {
    /// On operands that have the node's shape.
    Elementwise(Step),
    /// Each element is its own index, as `u32`.
    Indices,
    /// The entries of this axis of the first operand that the second names: a row of `u32` that are all in range.
    Pick(usize),
    Routine(Arc<dyn Routine>),
    /// One of the results of its operand, a routine that has several.
    Sibling(usize),
}

impl Primitive {
    /// Whether another kernel can compute it on the way, element by element.
    pub fn fuses(&self) -> bool {
        matches!(self, Self::Elementwise(_) | Self::Indices | Self::Pick(_))
    }

    pub fn is_copy(&self) -> bool {
        matches!(self, Self::Elementwise(step) if *step == Step::cast(step.dtype, step.dtype))
    }

    pub fn routine(&self) -> Option<&Arc<dyn Routine>> {
        if let Self::Routine(routine) = self { Some(routine) } else { None }
    }
}

impl Hash for Primitive {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Elementwise(step) => (0_u8, step).hash(state),
            Self::Indices => 1_u8.hash(state),
            Self::Pick(axis) => (2_u8, axis).hash(state),
            Self::Sibling(number) => (3_u8, number).hash(state),
            Self::Routine(routine) => {
                4_u8.hash(state);
                routine.fingerprint(state);
            }
        }
    }
}
