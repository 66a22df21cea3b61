//! Makes nodes, and evaluates the graphs that would otherwise grow without bound.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, Weak};

use smallvec::smallvec;

use super::node::{Recipe, State};
use super::snapshot::Snapshot;
use super::{Argument, Arguments, Engine, Node, View};
use crate::dtype::DType;
use crate::error::Result;
use crate::kernel::Step;
use crate::layout::checked_len;
use crate::plan::{PADDING, Routine};
use crate::primitive::Primitive;
use crate::sync::lock;

/// A graph this deep is evaluated unasked. That bounds the memory of a loop without `eval`, and the stack in dropping one.
const MOST_DEPTH: u32 = 256;
/// Its top levels stay lazy, so that the program's temporaries do not change how it is cut into kernels.
const DEFERRED_DEPTH: u32 = 64;
/// Each time that this many more bytes are live, the work that may be all that keeps them alive is queued.
const FRESH_BYTES: u64 = 8 << 20;

/// The work that a program has left lazy.
#[derive(Default)]
pub(super) struct Backlog {
    routines: Mutex<Vec<Weak<Node>>>,
    /// The bytes that have been stored since the last look at those that are live, and the fewest live since catching up.
    fresh_bytes: AtomicU64,
    fewest_live: AtomicU64,
}

impl Backlog {
    fn add(&self, node: &Arc<Node>) {
        let mut routines = lock(&self.routines);
        if routines.len() == routines.capacity() {
            routines.retain(is_pending);
            let len = routines.len();
            routines.reserve(len.max(16));
        }
        routines.push(Arc::downgrade(node));
    }

    /// They stay listed while they are queued, so that another thread's `synchronize` does not pass them.
    fn pending(&self) -> Vec<Weak<Node>> {
        let mut routines = lock(&self.routines);
        routines.retain(is_pending);
        routines.clone()
    }

    fn forget(&self, node: &Weak<Node>) {
        lock(&self.routines).retain(|listed| !listed.ptr_eq(node));
    }

    pub fn note_stored(&self, bytes: u64) {
        self.fresh_bytes.fetch_add(bytes, Ordering::Relaxed);
    }
}

fn is_pending(node: &Weak<Node>) -> bool {
    node.upgrade().is_some_and(|node| node.depth() > 0)
}

impl Engine {
    pub fn upload(&self, data: &[u8], dtype: DType, shape: &[usize]) -> Result<View> {
        let bytes = self.capabilities.stored_bytes(dtype, shape)?;
        self.backlog.note_stored(bytes);
        Ok(View::stored(self.runtime.upload(data, bytes.next_multiple_of(PADDING))?, dtype, shape))
    }

    /// `step` on `arguments`, which have `shape`.
    pub fn elementwise(&self, step: Step, arguments: Arguments, shape: &[usize]) -> Result<View> {
        let dtype = step.dtype;
        self.apply(Primitive::Elementwise(step), arguments, &[(dtype, shape)])
    }

    /// `view` in `dtype`, as a node of its own.
    pub fn cast(&self, view: &View, dtype: DType) -> Result<View> {
        self.elementwise(
            Step::cast(view.node.dtype, dtype),
            smallvec![Argument::View(view.clone())],
            view.layout.shape(),
        )
    }

    /// The `results` of `routine` on `operands`.
    pub fn call<'v, const N: usize>(
        &self,
        routine: impl Routine + 'static,
        operands: impl IntoIterator<Item = &'v View>,
        results: [(DType, &[usize]); N],
    ) -> Result<[View; N]> {
        results.iter().try_for_each(|(dtype, shape)| self.capabilities.stored_bytes(*dtype, shape).map(drop))?;
        let (mut arguments, mut base) = (Arguments::new(), None);
        for (operand, view) in operands.into_iter().enumerate() {
            let mut view = view.clone().resolved();
            if routine.operand_room(operand, &self.capabilities, 0).is_none() {
                view = self.storable(view)?;
            } else if view.node.dtype.bytes_for(view.node.len()) > self.capabilities.max_tensor_bytes {
                // Such a node offers no place to cut an expression that is too heavy to fuse, but its part may.
                view = self.storable(view.clone()).unwrap_or(view);
            }
            // An update in place must not read what it is overwriting.
            let base = *base.get_or_insert(Arc::as_ptr(&view.node));
            let is_base = routine.updates() && operand > 0 && Arc::as_ptr(&view.node) == base;
            arguments.push(Argument::View(if is_base { view.compacted() } else { view }));
        }
        let all = self.apply(Primitive::Routine(Arc::new(routine)), arguments, &results)?;
        Ok(std::array::from_fn(|number| match (N, results[number]) {
            (1, _) => all.clone(),
            (_, (dtype, shape)) => {
                View::lazy(Primitive::Sibling(number), smallvec![Argument::View(all.clone())], dtype, shape)
            }
        }))
    }

    /// The node of `primitive` on `arguments`, as a view of the first of its `results`. Every op ends here.
    pub fn apply(&self, primitive: Primitive, arguments: Arguments, results: &[(DType, &[usize])]) -> Result<View> {
        let ((dtype, shape), siblings) = (results[0], &results[1..]);
        checked_len(shape)?;
        let resolved =
            |argument| if let Argument::View(view) = argument { Argument::View(view.resolved()) } else { argument };
        let is_routine = primitive.routine().is_some();
        let recipe = Recipe { primitive, arguments: arguments.into_iter().map(resolved).collect() };
        let siblings = siblings.iter().map(|&(dtype, shape)| (dtype, shape.into())).collect();
        let node = Node::new(State::Lazy(Arc::new(recipe)), dtype, shape, siblings);

        if self.has_grown() {
            self.catch_up(Some(&node));
        }
        if node.depth() >= MOST_DEPTH {
            let mut snapshot = Snapshot::beneath([Arc::clone(&node)]);
            if snapshot.measure_depths() >= MOST_DEPTH {
                snapshot.defer(|node| node.depth() > MOST_DEPTH - DEFERRED_DEPTH);
                self.run(snapshot)?;
            }
        }
        if is_routine {
            self.backlog.add(&node);
        }
        Ok(View::of(node))
    }

    fn has_grown(&self) -> bool {
        if self.backlog.fresh_bytes.load(Ordering::Relaxed) < FRESH_BYTES / 2 {
            return false;
        }
        self.backlog.fresh_bytes.store(0, Ordering::Relaxed);
        let live = self.runtime.bytes_live();
        live >= self.backlog.fewest_live.fetch_min(live, Ordering::Relaxed) + FRESH_BYTES
    }

    /// Queues every routine, and all that `newest` needs but its own kernel. With `None`, only the routines that
    /// `synchronize` finishes.
    pub fn catch_up(&self, newest: Option<&Arc<Node>>) {
        let routines = self.backlog.pending();
        let due =
            |node: &Weak<Node>| node.upgrade().filter(|node| node.is_lazy() && (newest.is_some() || node.is_awaited()));
        let mut snapshot = Snapshot::beneath(routines.iter().filter_map(due).chain(newest.cloned()));
        snapshot.defer(|node| newest.is_some_and(|newest| newest.serial == node.serial));
        if self.run(snapshot).is_err() {
            // One that fails must not hold up the others. It fails again when it is read, which is where to report that.
            for node in &routines {
                if due(node).is_some_and(|node| self.run(Snapshot::beneath([node])).is_err()) {
                    self.backlog.forget(node);
                }
            }
        }
        self.backlog.fewest_live.store(self.runtime.bytes_live(), Ordering::Relaxed);
    }
}
