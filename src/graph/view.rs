//! Some elements of a node, in some order.

use std::sync::{Arc, OnceLock};

use smallvec::smallvec;

use super::node::{Recipe, State};
use super::{Argument, Arguments, Node};
use crate::dtype::{Constant, DType};
use crate::kernel::Step;
use crate::layout::Layout;
use crate::primitive::Primitive;
use crate::runtime::Storage;

#[derive(Clone)]
pub struct View {
    pub node: Arc<Node>,
    pub layout: Layout,
    /// For a part of a lazy node: a copy of just those elements, once `eval` has made one. Views of the same elements
    /// share it.
    pub(super) part: Option<Arc<OnceLock<Arc<Node>>>>,
}

impl View {
    pub(super) fn of(node: Arc<Node>) -> Self {
        Self { layout: Layout::contiguous(&node.shape), node, part: None }
    }

    /// A node that is not counted towards the size of its graph, since it adds at most one level to it.
    pub(super) fn lazy(primitive: Primitive, arguments: Arguments, dtype: DType, shape: &[usize]) -> Self {
        Self::of(Node::new(State::Lazy(Arc::new(Recipe { primitive, arguments })), dtype, shape, Box::default()))
    }

    pub fn stored(storage: Storage, dtype: DType, shape: &[usize]) -> Self {
        Self::of(Node::new(State::Stored([storage].into()), dtype, shape, Box::default()))
    }

    /// `0..len` as `u32`.
    pub fn indices(len: usize) -> Self {
        Self::lazy(Primitive::Indices, Arguments::new(), DType::U32, &[len])
    }

    /// `value` everywhere in `shape`, which has to be within the limits.
    pub fn constant(value: Constant, shape: &[usize]) -> Self {
        let copy = Primitive::Elementwise(Step::cast(value.dtype, value.dtype));
        Self::lazy(copy, smallvec![Argument::Constant(value)], value.dtype, shape)
    }

    /// What tells its node from every other.
    pub fn node_id(&self) -> u64 {
        self.node.serial
    }

    /// Another view of some or all of its elements.
    pub fn with_layout(&self, layout: Layout) -> Self {
        let reached = || layout.distinct().len();
        let part = match &self.part {
            _ if self.node.depth() == 0 && self.part.is_none() => None,
            Some(part) if reached() == self.layout.distinct().len() => Some(Arc::clone(part)),
            None if layout.len() == self.layout.len() && layout.shape() == self.layout.shape() => None,
            _ => (reached() < self.node.len() && !layout.overlaps() && self.node.fuses()).then(Arc::default),
        };
        Self { node: Arc::clone(&self.node), layout, part }
    }

    /// The same values, from its stored part if it has one.
    pub(super) fn resolved(self) -> Self {
        match self.part.as_ref().and_then(|part| part.get()) {
            Some(node) => Self { node: Arc::clone(node), layout: self.layout.compacted(), part: None },
            None => Self { part: None, ..self },
        }
    }

    /// The same values in a lazy node of their own, in row-major order.
    pub(super) fn copied(&self) -> Self {
        let dtype = self.node.dtype;
        let argument = Argument::View(self.clone().resolved());
        Self::lazy(Primitive::Elementwise(Step::cast(dtype, dtype)), smallvec![argument], dtype, self.layout.shape())
    }

    /// The same, but with no repeats and with its axes in their order in memory, on which the order of a sum depends.
    pub(super) fn compacted(&self) -> Self {
        let elements = Self { node: Arc::clone(&self.node), layout: self.layout.in_memory_order(), part: None };
        Self { layout: self.layout.compacted(), ..elements.copied() }
    }
}
