//! Lazy values: what has been asked for but not computed yet, and when it is.
//!
//! A lazy node never holds more than about one kernel's worth of ops: making one that would, stores part of it first.
//! That bounds the memory of a loop without `eval`, and the depth of every walk over a graph, dropping included.

mod budget;
mod build;
mod conversions;
#[cfg(feature = "wgpu-31")]
mod copy;
mod engine;
mod eval;
mod fuse;
mod job;
mod kernels;
#[cfg(not(target_family = "wasm"))]
mod matrix_units;

use std::sync::atomic::AtomicU32;
use std::sync::{Arc, Mutex};

use smallvec::SmallVec;

pub use engine::Engine;

use crate::dtype::{Constant, DType};
use crate::kernel::{Step, Weight};
use crate::layout::{Layout, PerAxis};
use crate::runtime::Storage;
use crate::sync::lock;
use budget::Cost;

/// Some elements of a node, in some order.
#[derive(Clone)]
pub struct View {
    pub node: Arc<Node>,
    pub layout: Layout,
}

/// A row-major run of elements, stored or not.
pub struct Node {
    pub dtype: DType,
    shape: PerAxis<usize>,
    len: usize,
    state: Mutex<State>,
    /// How many kernels have computed it without storing it.
    times_fused: AtomicU32,
}

#[derive(Clone)]
enum State {
    Stored(Storage),
    /// With at least the cost of fusing all that is lazy beneath it.
    Lazy(Arc<Recipe>, Cost),
}

enum Recipe {
    Elementwise(Elementwise),
    /// Each element is its own index.
    Indices,
    /// Lazy only so that what consumes it can become its epilogue.
    Matmul(Factors),
}

struct Elementwise {
    step: Step,
    weight: Weight,
    /// Each has the node's shape.
    arguments: SmallVec<[Argument; 2]>,
}

/// The operands `[batch.., m, k]` and `[batch.., k, n]` of a node of shape `[batch.., m, n]`.
type Factors = [(Storage, DType, Layout); 2];

/// An operand of an elementwise step.
#[derive(Clone)]
pub enum Argument {
    View(View),
    Constant(Constant),
}

impl Argument {
    pub fn dtype(&self) -> DType {
        match self {
            Self::View(view) => view.node.dtype,
            Self::Constant(constant) => constant.dtype,
        }
    }
}

impl Node {
    fn state(&self) -> State {
        lock(&self.state).clone()
    }

    fn cost(&self, engine: &Engine) -> Cost {
        match &*lock(&self.state) {
            State::Stored(storage) => Cost::of_buffer(storage, &engine.capabilities),
            State::Lazy(_, cost) => *cost,
        }
    }
}

impl View {
    /// All of a new node.
    fn of(state: State, dtype: DType, shape: &[usize]) -> Self {
        let layout = Layout::contiguous(shape);
        let node = Node {
            dtype,
            shape: shape.into(),
            len: layout.len(),
            state: Mutex::new(state),
            times_fused: AtomicU32::new(0),
        };
        Self { node: Arc::new(node), layout }
    }

    /// `0..len` as `u32`.
    pub fn indices(len: usize) -> Self {
        Self::of(State::Lazy(Arc::new(Recipe::Indices), Cost { reads: 1, ..Cost::default() }), DType::U32, &[len])
    }

    pub fn with_layout(&self, layout: Layout) -> Self {
        Self { node: Arc::clone(&self.node), layout }
    }
}
