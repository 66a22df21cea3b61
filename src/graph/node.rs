//! A node: a run of elements that is stored, or the recipe for one.

use std::sync::atomic::{AtomicBool, AtomicU8, AtomicU32, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};

use smallvec::SmallVec;

use super::View;
use super::node_list::{NodeList, is_lazy};
use super::watchers::Watchers;
use crate::dtype::{Constant, DType, Kind};
use crate::layout::PerAxis;
use crate::primitive::Primitive;
use crate::runtime::Storage;
use crate::sync::lock;

/// A row-major run of elements, stored or not.
pub struct Node {
    pub dtype: DType,
    pub(super) shape: PerAxis<usize>,
    /// What all its results take once they are stored.
    pub(super) bytes: u64,
    /// Rises with the time of creation, so operands have lower ones than what uses them.
    pub(super) serial: u64,
    state: Mutex<State>,
    /// At least the longest path of lazy nodes from this one down.
    pub(super) depth: AtomicU32,
    /// How many schedules have computed it without storing it.
    pub(super) times_fused: AtomicU8,
    /// Whether it was stored because a loop carries it from turn to turn.
    pub(super) is_carried: AtomicBool,
    /// Whether it is the copy behind a [detachable](super::Engine::detachable) view.
    pub(super) is_part: bool,
    /// Whether it is an update, which may take over another's buffer.
    pub(super) is_update: bool,
    /// The serial of the latest update that may take over its buffer.
    pub(super) updated_by: AtomicU64,
    /// Unless it is tiny: each lazy node that reads it, once for each such operand.
    pub(super) users: NodeList,
    /// Whether the backlog has it among the nodes that small results may keep alive.
    pub(super) is_listed: AtomicBool,
    extras: Option<Box<NodeExtras>>,
}

/// What few nodes have. It is kept apart, so that the others are the smaller for it.
struct NodeExtras {
    siblings: Siblings,
    watchers: Watchers,
}

static CREATED: AtomicU64 = AtomicU64::new(0);

/// The further results of a routine that has several.
type Siblings = Box<[(DType, PerAxis<usize>)]>;

#[derive(Clone)]
pub(super) enum State {
    /// A buffer for each of its results.
    Stored(Arc<[Storage]>),
    Lazy(Arc<Recipe>),
}

impl State {
    /// That of a node without values, of which nothing may be computed.
    pub fn unknown() -> Self {
        Self::Stored(Arc::new([]))
    }
}

pub(super) struct Recipe {
    pub primitive: Primitive,
    pub arguments: Arguments,
}

pub type Arguments = SmallVec<[Argument; 2]>;

#[derive(Clone)]
pub enum Argument {
    View(View),
    Constant(Constant),
}

impl Recipe {
    pub fn views(&self) -> impl Iterator<Item = &View> {
        self.arguments.iter().filter_map(Argument::view)
    }

    /// The node whose buffer it may take over.
    pub fn base(&self) -> Option<&Arc<Node>> {
        self.primitive.routine().filter(|routine| routine.updates())?;
        self.views().next().filter(|base| base.layout.len() == base.node.len()).map(|base| &base.node)
    }

    /// That of a node with this recipe, from those of its operands.
    pub fn depth(&self) -> u32 {
        1 + self.views().map(|view| view.node.depth()).max().unwrap_or(0)
    }
}

impl Argument {
    pub fn view(&self) -> Option<&View> {
        if let Self::View(view) = self { Some(view) } else { None }
    }
}

impl Node {
    pub(super) fn new(recipe: Recipe, dtype: DType, shape: &[usize], siblings: Siblings, is_part: bool) -> Arc<Self> {
        let (mut watchers, is_update) = (Watchers::of(recipe.views()), recipe.base().is_some());
        // No gradient flows through ints and bools.
        if dtype.kind() < Kind::Float {
            watchers.tapes = Box::default();
        }
        let recipe = Arc::new(recipe);
        let watched = (!watchers.is_empty()).then(|| Arc::clone(&recipe));
        let state = if watchers.without_values().is_some() { State::unknown() } else { State::Lazy(recipe) };
        let node =
            Self { is_part, is_update, ..Self::plain(state, dtype, shape).with_extras(siblings, watchers) }.linked();
        watched.iter().for_each(|recipe| node.enter(recipe));
        node
    }

    /// A node of `watchers`, which are not told of it.
    pub(super) fn watched(state: State, dtype: DType, shape: &[usize], watchers: Watchers) -> Arc<Self> {
        Self::plain(state, dtype, shape).with_extras(Siblings::default(), watchers).linked()
    }

    /// A number that is above those of all nodes so far.
    pub(super) fn next_serial() -> u64 {
        CREATED.fetch_add(1, Ordering::Relaxed)
    }

    /// The next such number, which this call leaves unused.
    #[cfg(feature = "unstable-binding")]
    pub fn moment() -> u64 {
        CREATED.load(Ordering::Relaxed)
    }

    /// Tells its operands of it.
    fn linked(mut self) -> Arc<Self> {
        // A tiny op would feel a lock, or another count of references.
        let recipe = match self.state.get_mut() {
            Ok(State::Lazy(recipe)) if recipe.views().any(|view| view.node.dwarfs(0)) => Some(Arc::clone(recipe)),
            _ => None,
        };
        let node = Arc::new(self);
        if let Some(recipe) = recipe {
            recipe.base().iter().for_each(|base| base.updated_by.store(node.serial, Ordering::Relaxed));
            recipe.views().filter(|view| view.node.dwarfs(0)).for_each(|view| view.node.users.add(&node, is_lazy));
        }
        node
    }

    /// What a tape needs to know of it where no rule reads its values.
    pub(super) fn outline(&self) -> Arc<Self> {
        Arc::new(Self { serial: self.serial, ..Self::plain(State::unknown(), self.dtype, &self.shape) })
    }

    fn plain(state: State, dtype: DType, shape: &[usize]) -> Self {
        let depth = if let State::Lazy(recipe) = &state { recipe.depth() } else { 0 };
        Self {
            dtype,
            shape: PerAxis::from_slice(shape),
            bytes: dtype.bytes_for(shape.iter().product()),
            serial: Self::next_serial(),
            state: Mutex::new(state),
            depth: depth.into(),
            times_fused: 0.into(),
            is_carried: false.into(),
            is_part: false,
            is_update: false,
            updated_by: 0.into(),
            users: NodeList::default(),
            is_listed: false.into(),
            extras: None,
        }
    }

    fn with_extras(self, siblings: Siblings, watchers: Watchers) -> Self {
        let has_any = !siblings.is_empty() || !watchers.is_empty();
        let bytes =
            siblings.iter().fold(self.bytes, |sum, (dtype, shape)| sum + dtype.bytes_for(shape.iter().product()));
        Self { bytes, extras: has_any.then(|| Box::new(NodeExtras { siblings, watchers })), ..self }
    }

    pub(super) fn siblings(&self) -> &[(DType, PerAxis<usize>)] {
        self.extras.as_ref().map_or(&[], |extras| &extras.siblings)
    }

    pub(super) fn watchers(&self) -> Option<&Watchers> {
        self.extras.as_ref().map(|extras| &extras.watchers)
    }

    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    pub(super) fn len(&self) -> usize {
        self.shape.iter().product()
    }

    pub(super) fn depth(&self) -> u32 {
        self.depth.load(Ordering::Relaxed)
    }

    pub(super) fn state(&self) -> State {
        lock(&self.state).clone()
    }

    pub(super) fn storage(&self) -> Option<Storage> {
        if let State::Stored(results) = &*lock(&self.state) { results.first().cloned() } else { None }
    }

    pub(super) fn is_lazy(&self) -> bool {
        matches!(*lock(&self.state), State::Lazy(_))
    }

    /// Whether it is lazy, and some of its elements can be computed without the rest.
    pub(super) fn fuses(&self) -> bool {
        matches!(&*lock(&self.state), State::Lazy(recipe) if recipe.primitive.fuses())
    }

    /// Whether it is lazy, and only copies its operand.
    pub(super) fn is_copy(&self) -> bool {
        matches!(&*lock(&self.state), State::Lazy(recipe) if recipe.primitive.is_copy())
    }

    /// Whether it is a lazy routine that `synchronize` finishes.
    pub(super) fn is_awaited(&self) -> bool {
        matches!(self.state(), State::Lazy(recipe) if recipe.primitive.routine().is_some_and(|own| own.is_awaited()))
    }

    /// Keeps other threads from its recipe while the guard lives, unless a snapshot other than the caller's has it already.
    pub(super) fn claim(&self) -> Option<MutexGuard<'_, State>> {
        Some(lock(&self.state))
            .filter(|state| matches!(&**state, State::Lazy(recipe) if Arc::strong_count(recipe) == 2))
    }

    /// Lets go of its recipe. Two threads may do so for one node: both results are right, and each keeps its own alive.
    pub(super) fn store(&self, results: Arc<[Storage]>) {
        let recipe = std::mem::replace(&mut *lock(&self.state), State::Stored(results));
        self.depth.store(0, Ordering::Relaxed);
        drop(recipe);
    }
}
