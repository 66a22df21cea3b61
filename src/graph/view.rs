//! Some elements of a node, in some order.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use smallvec::smallvec;

use super::node::{Recipe, State};
use super::watchers::Watchers;
use super::{Argument, Arguments, Engine, Node};
use crate::dtype::{Constant, DType};
use crate::error::Result;
use crate::kernel::Step;
use crate::layout::Layout;
use crate::primitive::Primitive;
use crate::runtime::Storage;

#[derive(Clone)]
pub struct View {
    pub node: Arc<Node>,
    pub layout: Layout,
}

impl View {
    pub(super) fn of(node: Arc<Node>) -> Self {
        Self { layout: Layout::contiguous(&node.shape), node }
    }

    /// A node that is not counted towards the size of its graph, since it adds at most one level to it.
    pub(super) fn lazy(primitive: Primitive, arguments: Arguments, dtype: DType, shape: &[usize]) -> Self {
        Self::of(Node::new(Recipe { primitive, arguments }, dtype, shape, Box::default(), false))
    }

    pub fn stored(storage: Storage, dtype: DType, shape: &[usize]) -> Self {
        Self::of(Node::watched(State::Stored([storage].into()), dtype, shape, Watchers::default()))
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

    /// How its node is to be made, unless that is stored.
    pub fn recipe(&self) -> Option<(Primitive, Arguments)> {
        let State::Lazy(recipe) = self.node.state() else { return None };
        Some((recipe.primitive.clone(), recipe.arguments.clone()))
    }

    /// Whether it is all of its buffer, in row-major order.
    pub fn is_whole(&self) -> bool {
        self.layout.is_contiguous() && self.layout.len() == self.node.len() && self.in_source().is_none()
    }

    /// Whether it is in row-major order, and holds no memory to speak of beside its own.
    pub fn is_compact(&self) -> bool {
        self.is_whole() || self.layout.is_contiguous() && !self.node.is_part && !self.node.dwarfs(0)
    }

    /// Another view of some or all of its elements.
    pub fn with_layout(&self, layout: Layout) -> Self {
        Self { node: Arc::clone(&self.node), layout }
    }

    /// The same values. Those of a [detachable](Engine::detachable) view are in its source, until its copy is made or due.
    pub fn resolved(self) -> Self {
        self.in_source().unwrap_or(self)
    }

    pub(super) fn in_source(&self) -> Option<Self> {
        let State::Lazy(recipe) = self.node.is_part.then(|| self.node.state())? else { return None };
        let source = recipe.views().next()?;
        // What reads the source after an update would keep that from happening in place. The copy comes before it.
        let is_replaced = source.node.updated_by.load(Ordering::Relaxed) > self.node.serial;
        // A tape keeps what an op reads, which must not be each state that a loop of updates goes through.
        if is_replaced || source.node.is_update && source.is_on_a_tape() {
            return None;
        }
        Some(source.with_layout(source.layout.seen_through(&self.layout)?))
    }

    /// Whether its elements lie in a buffer in row-major order, so that a read needs no kernel.
    #[cfg(not(target_family = "wasm"))]
    pub fn is_readable(&self) -> bool {
        let view = self.clone().resolved();
        view.layout.is_contiguous() && !view.node.is_lazy()
    }

    /// The same values in a lazy node of their own, in row-major order.
    pub(super) fn copied(&self) -> Self {
        self.clone().resolved().copy(false)
    }

    /// The same, but with no repeats and with its axes in their order in memory, on which the order of a sum depends.
    pub(super) fn compacted(&self, is_part: bool) -> Self {
        Self { layout: self.layout.compacted(), ..self.with_layout(self.layout.in_memory_order()).copy(is_part) }
    }

    fn copy(self, is_part: bool) -> Self {
        let (dtype, layout) = (self.node.dtype, self.layout.clone());
        let primitive = Primitive::Elementwise(Step::cast(dtype, dtype));
        let recipe = Recipe { primitive, arguments: smallvec![Argument::View(self)] };
        Self::of(Node::new(recipe, dtype, layout.shape(), Box::default(), is_part))
    }
}

impl Engine {
    /// `view` in a form that can let go of its node, if it is a small part of that.
    ///
    /// That is a view of a lazy copy of the part. Ops and reads look through the copy, so it is made only where that
    /// frees the source or lets an update happen in place, or the source is lazy and need not be computed whole.
    pub fn detachable(&self, view: View) -> Result<View> {
        if !view.node.dwarfs(0) || view.layout.is_empty() {
            return Ok(view);
        }
        let source = view.clone().resolved();
        let (node, layout) = (&source.node, &source.layout);
        let is_small = node.dwarfs(node.dtype.bytes_for(layout.distinct().len()));
        if !is_small || layout.overlaps() {
            return Ok(view);
        }
        let part = source.compacted(true);
        self.backlog.note_read(node);
        self.admit(&part.node, false)?;
        Ok(part)
    }
}
