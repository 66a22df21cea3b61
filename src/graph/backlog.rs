//! The work that a program has left lazy, and its evaluation unasked where it would otherwise grow without bound.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, Weak};

use super::snapshot::Snapshot;
use super::{Engine, Node};
use crate::error::{Result, error};
use crate::sync::lock;

/// A graph this deep is evaluated unasked. That bounds the memory of a loop without `eval`, and the stack in dropping one.
const MOST_DEPTH: u32 = 256;
/// Its levels from this one up stay lazy, so that the program's temporaries do not change how it is cut into kernels.
const DEFERRED_DEPTH: u32 = 192;
/// Each time that this many more bytes are live, the work that may be all that keeps them alive is queued.
const FRESH_BYTES: u64 = 8 << 20;

/// The evaluation that a new node sets off. It compiles kernels, and waits while the queue is full.
pub struct Chore {
    node: Arc<Node>,
    has_grown: bool,
}

pub type Delegate = fn(Chore) -> Option<Result<()>>;

#[derive(Default)]
pub(super) struct Backlog {
    routines: LazyNodes,
    /// The nodes of `DEFERRED_DEPTH` or more. They lead to all of a loop's variables, which are planned together.
    deep: LazyNodes,
    /// The bytes that have been stored since the last look at those that are live, and the fewest live since catching up.
    fresh_bytes: AtomicU64,
    fewest_live: AtomicU64,
}

impl Backlog {
    pub fn note_stored(&self, bytes: u64) {
        self.fresh_bytes.fetch_add(bytes, Ordering::Relaxed);
    }

    fn note_if_deep(&self, node: &Arc<Node>) {
        if node.depth() >= DEFERRED_DEPTH {
            self.deep.add(node);
        }
    }
}

/// A list that keeps no node alive, and loses those that are dropped or stored.
#[derive(Default)]
struct LazyNodes(Mutex<Vec<Weak<Node>>>);

impl LazyNodes {
    fn add(&self, node: &Arc<Node>) {
        let mut nodes = lock(&self.0);
        if nodes.len() == nodes.capacity() {
            nodes.retain(is_lazy);
            let len = nodes.len();
            nodes.reserve(len.max(16));
        }
        nodes.push(Arc::downgrade(node));
    }

    fn list(&self) -> Vec<Weak<Node>> {
        let mut nodes = lock(&self.0);
        nodes.retain(is_lazy);
        nodes.clone()
    }

    fn take(&self) -> impl Iterator<Item = Arc<Node>> {
        let nodes = std::mem::take(&mut *lock(&self.0));
        nodes.into_iter().filter_map(|node| node.upgrade())
    }

    fn forget(&self, node: &Weak<Node>) {
        lock(&self.0).retain(|listed| !listed.ptr_eq(node));
    }
}

fn is_lazy(node: &Weak<Node>) -> bool {
    node.upgrade().is_some_and(|node| node.depth() > 0)
}

impl Engine {
    /// Notes a new node, and evaluates what has grown too deep or too large.
    pub(super) fn admit(&self, node: &Arc<Node>, is_routine: bool) -> Result<()> {
        let has_grown = self.has_grown();
        if has_grown || node.depth() >= MOST_DEPTH {
            let chore = Chore { node: Arc::clone(node), has_grown };
            match self.delegate {
                Some(delegate) => delegate(chore).ok_or_else(|| error!(Driver, "a wait was interrupted"))??,
                None => self.do_chore(chore)?,
            }
        } else {
            self.backlog.note_if_deep(node);
        }
        if is_routine {
            self.backlog.routines.add(node);
        }
        Ok(())
    }

    pub fn do_chore(&self, Chore { node, has_grown }: Chore) -> Result<()> {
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
    /// `synchronize` finishes.
    pub fn catch_up(&self, newest: Option<&Arc<Node>>) {
        // They stay listed while they are queued, so that another thread's `synchronize` does not pass them.
        let routines = self.backlog.routines.list();
        let due =
            |node: &Weak<Node>| node.upgrade().filter(|node| node.is_lazy() && (newest.is_some() || node.is_awaited()));
        let mut snapshot = Snapshot::beneath(routines.iter().filter_map(due).chain(newest.cloned()));
        snapshot.defer(|node| newest.is_some_and(|newest| newest.serial == node.serial));
        if self.run(snapshot).is_err() {
            // One that fails must not hold up the others. It fails again when it is read, which is where to report that.
            for node in &routines {
                if due(node).is_some_and(|node| self.run(Snapshot::beneath([node])).is_err()) {
                    self.backlog.routines.forget(node);
                }
            }
        }
        self.backlog.fewest_live.store(self.runtime.bytes_live(), Ordering::Relaxed);
    }
}
