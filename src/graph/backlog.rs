//! The work that a program has left lazy, and its evaluation unasked where it would otherwise grow without bound.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Weak};

use super::node_list::{NodeList, is_lazy};
use super::snapshot::Snapshot;
use super::{Engine, Node};
use crate::error::{Result, error};

/// A graph this deep is evaluated unasked. That bounds the memory of a loop without `eval`, and the stack in dropping one.
const MOST_DEPTH: u32 = 256;
/// Its levels from this one up stay lazy, so that the program's temporaries do not change how it is cut into kernels.
const DEFERRED_DEPTH: u32 = 192;
/// Each time that this many more bytes are live, the work that may be all that keeps them alive is queued.
pub(super) const FRESH_BYTES: u64 = 8 << 20;

/// The evaluation that a new node sets off. It compiles kernels, and waits while the queue is full.
pub struct Evaluation {
    node: Arc<Node>,
    has_grown: bool,
}

pub type Delegate = fn(Evaluation) -> Option<Result<()>>;

#[derive(Default)]
pub(super) struct Backlog {
    routines: NodeList,
    /// The nodes of `DEFERRED_DEPTH` or more. They lead to all of a loop's variables, which are planned together.
    deep: NodeList,
    /// The nodes that are not tiny and have lazy users, which may come to be all that holds them.
    read: NodeList,
    /// The bytes that have been stored since the last look at those that are live, and the fewest live since catching up.
    fresh_bytes: AtomicU64,
    fewest_live: AtomicU64,
}

impl Backlog {
    pub fn note_stored(&self, bytes: u64) {
        self.fresh_bytes.fetch_add(bytes, Ordering::Relaxed);
    }

    pub fn note_read(&self, node: &Arc<Node>) {
        if node.dwarfs(0) && !node.is_listed.swap(true, Ordering::Relaxed) {
            self.read.add(node, |node| node.strong_count() > 0);
        }
    }

    /// The small results that are all that holds a stored node.
    fn last_readers(&self) -> Vec<Weak<Node>> {
        let mut readers = Vec::new();
        for node in self.read.take() {
            node.is_listed.store(false, Ordering::Relaxed);
            if node.users.lazy().is_empty() {
                continue;
            }
            self.note_read(&node);
            if node.depth() == 0 {
                let found = Snapshot::default().small_readers(node, usize::MAX);
                readers.extend(found.iter().flatten().map(Arc::downgrade));
            }
        }
        readers
    }

    fn note_if_deep(&self, node: &Arc<Node>) {
        if node.depth() >= DEFERRED_DEPTH {
            self.deep.add(node, is_lazy);
        }
    }
}

impl Engine {
    /// Notes a new node, and evaluates what has grown too deep or too large.
    pub(super) fn admit(&self, node: &Arc<Node>, is_routine: bool) -> Result<()> {
        if node.awaits().is_some() {
            return Ok(());
        }
        let has_grown = self.has_grown();
        if has_grown || node.depth() >= MOST_DEPTH {
            let evaluation = Evaluation { node: Arc::clone(node), has_grown };
            match self.delegate {
                Some(delegate) => delegate(evaluation).ok_or_else(|| error!(Driver, "a wait was interrupted"))??,
                None => self.evaluate_backlog(evaluation)?,
            }
        } else {
            self.backlog.note_if_deep(node);
        }
        // One that is too large to store waits for its epilogue.
        if is_routine && node.dtype.bytes_for(node.len()) <= self.capabilities.max_tensor_bytes {
            self.backlog.routines.add(node, is_lazy);
        }
        Ok(())
    }

    pub fn evaluate_backlog(&self, Evaluation { node, has_grown }: Evaluation) -> Result<()> {
        if has_grown {
            self.catch_up(Some(&node));
        }
        if node.depth() >= MOST_DEPTH {
            // What fails may belong to another tensor, and is reported when that is read.
            self.shorten(&node, self.backlog.deep.take()).or_else(|_| self.shorten(&node, std::iter::empty()))?;
        } else {
            self.backlog.note_if_deep(&node);
        }
        Ok(())
    }

    /// Queues the lower levels of `node` and `others`, if any is as deep as `node` seems.
    fn shorten(&self, node: &Arc<Node>, others: impl Iterator<Item = Arc<Node>>) -> Result<()> {
        let others = others.filter(|other| other.depth() >= DEFERRED_DEPTH);
        let mut snapshot = Snapshot::beneath(others.chain([Arc::clone(node)]));
        snapshot.defer(|node| node.depth() >= DEFERRED_DEPTH);
        if snapshot.measure_depths() >= MOST_DEPTH {
            return self.run(snapshot);
        }
        snapshot.entries.iter().flatten().for_each(|entry| self.backlog.note_if_deep(&entry.node));
        Ok(())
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
    /// `synchronize` finishes. Then it queues the small results that are all that holds a large one.
    pub fn catch_up(&self, newest: Option<&Arc<Node>>) {
        // They stay listed while they are queued, so that another thread's `synchronize` does not pass them.
        let mut routines = self.backlog.routines.lazy();
        routines.retain(|node| newest.is_some() || node.upgrade().is_some_and(|node| node.is_awaited()));
        self.run_each(&routines, newest);
        self.run_each(&self.backlog.last_readers(), None);
        self.backlog.fewest_live.store(self.runtime.bytes_live(), Ordering::Relaxed);
    }

    fn run_each(&self, nodes: &[Weak<Node>], newest: Option<&Arc<Node>>) {
        let run = |nodes: &[Weak<Node>], newest: Option<&Arc<Node>>| {
            let due = nodes.iter().filter_map(Weak::upgrade).filter(|node| node.is_lazy());
            let mut snapshot = Snapshot::beneath(due.chain(newest.cloned()));
            // A routine is stored anyway, unless an epilogue is in its place.
            nodes.iter().filter_map(Weak::upgrade).filter(|node| node.fuses()).for_each(|node| snapshot.want(&node));
            snapshot.defer(|node| newest.is_some_and(|newest| newest.serial == node.serial));
            snapshot.entries.is_empty() || self.run(snapshot).is_ok()
        };
        if !run(nodes, newest) {
            // One that fails must not hold up the others. It fails again when it is read, which is where to report that.
            for node in nodes.chunks(1).filter(|node| !run(node, None)) {
                self.backlog.routines.forget(&node[0]);
            }
        }
    }
}
