//! The nodes beneath some others at one moment, whatever other threads do to them afterwards.

use std::cmp::Ordering as Order;
use std::collections::BinaryHeap;
use std::hash::{Hash, Hasher};
use std::sync::atomic::Ordering;
use std::sync::{Arc, Weak};

use super::node::State;
use super::{Argument, Node};
use crate::dtype::Constant;
use crate::schedule::{Edge, Id, StoreRequest, Vertex, VertexSource};

/// In the order of their creation. An entry is taken out after its last use, which frees what nothing else holds.
#[derive(Default)]
pub(super) struct Snapshot {
    pub entries: Vec<Option<SnapshotNode>>,
}

pub(super) struct SnapshotNode {
    pub node: Arc<Node>,
    pub state: State,
    wish: StoreRequest,
    is_held: bool,
    is_top: bool,
    /// The serial of the last node whose kernel would compute it if all ops fused, or `u64::MAX` if it outlives the run.
    pub needed_until: u64,
}

/// A reference to a node that is still to be visited, and until when a recipe needs it, or 0 for a top.
struct Unvisited(Arc<Node>, u64);

/// What a snapshot was asked for.
pub(super) type SnapshotTargets = Vec<(Weak<Node>, StoreRequest)>;

impl Snapshot {
    /// `tops` and all that is lazy beneath them, with the stored nodes that those read. A top that no other uses is stored.
    pub fn beneath(tops: impl IntoIterator<Item = Arc<Node>>) -> Self {
        Self::of(tops.into_iter().map(|node| Unvisited(node, 0)).collect())
    }

    fn of(tops: Vec<Unvisited>) -> Self {
        // The newest first, so that all references to a node come up together, and no set of visited nodes is needed.
        let mut unvisited = BinaryHeap::from(tops);
        let mut entries = Vec::with_capacity(8);
        while let Some(Unvisited(node, mut needed_until)) = unvisited.pop() {
            let (mut uses, mut is_top) = (usize::from(needed_until > 0), needed_until == 0);
            while unvisited.peek().is_some_and(|next| Arc::ptr_eq(&next.0, &node)) {
                let until = unvisited.pop().map_or(0, |next| next.1);
                (uses, is_top, needed_until) =
                    (uses + usize::from(until > 0), is_top || until == 0, needed_until.max(until));
            }
            let (state, is_held) = (node.state(), Arc::strong_count(&node) > uses + 1);
            needed_until = if is_held { u64::MAX } else { needed_until };
            if let State::Lazy(recipe) = &state {
                let until = if recipe.primitive.fuses() && !is_top { needed_until } else { node.serial };
                unvisited.extend(recipe.views().map(|view| Unvisited(Arc::clone(&view.node), until)));
            }
            entries.push(Some(SnapshotNode {
                node,
                state,
                wish: StoreRequest::Nothing,
                is_held,
                is_top,
                needed_until,
            }));
        }
        entries.reverse();
        Self { entries }
    }

    pub fn into_goals(self) -> SnapshotTargets {
        let asked = self.entries.iter().flatten().filter(|entry| entry.is_top || entry.wish != StoreRequest::Nothing);
        asked.map(|entry| (Arc::downgrade(&entry.node), entry.wish)).collect()
    }

    /// A new snapshot for those `goals` that are still alive. Of two wishes for a node, the first that is any holds.
    pub fn for_goals(goals: &[(Weak<Node>, StoreRequest)]) -> Self {
        let mut snapshot = Self::beneath(goals.iter().filter_map(|(node, _)| node.upgrade()));
        for (node, wish) in goals {
            let Some(id) = node.upgrade().map(|node| snapshot.id_of(&node)) else { continue };
            if let Some(entry @ SnapshotNode { wish: StoreRequest::Nothing, .. }) = &mut snapshot.entries[id] {
                entry.wish = *wish;
            }
        }
        snapshot
    }

    fn id_of(&self, node: &Node) -> Id {
        self.entries.partition_point(|entry| entry.as_ref().is_some_and(|entry| entry.node.serial < node.serial))
    }

    pub fn entry_of(&self, node: &Node) -> Option<&SnapshotNode> {
        self.entries.get(self.id_of(node))?.as_ref().filter(|entry| entry.node.serial == node.serial)
    }

    /// Has `node` stored even if another uses it.
    pub fn want(&mut self, node: &Node) {
        let id = self.id_of(node);
        self.entries[id].iter_mut().for_each(|entry| entry.wish = StoreRequest::Store);
    }

    pub fn defer(&mut self, is_deferred: impl Fn(&Node) -> bool) {
        self.entries
            .iter_mut()
            .flatten()
            .filter(|entry| is_deferred(&entry.node))
            .for_each(|entry| entry.wish = StoreRequest::Defer);
    }

    /// Corrects each node's depth, which stays too high when something beneath it is stored. Returns the greatest.
    pub fn measure_depths(&self) -> u32 {
        let measure = |entry: &SnapshotNode| {
            let State::Lazy(recipe) = &entry.state else { return 0 };
            let depth = recipe.depth();
            entry.node.depth.fetch_min(depth, Ordering::Relaxed);
            depth
        };
        self.entries.iter().flatten().map(measure).max().unwrap_or(0)
    }

    /// Calls `look` with what the scheduler sees of it, and gives the values of its scalars too.
    pub fn with_graph<T>(&self, look: impl FnOnce(&[Vertex]) -> T) -> (T, Vec<Constant>) {
        let (mut edges, mut scalars) = (Vec::new(), Vec::new());
        for entry in self.entries.iter().flatten() {
            let State::Lazy(recipe) = &entry.state else { continue };
            edges.extend(recipe.arguments.iter().map(|argument| match argument {
                Argument::View(view) => Edge::View(self.id_of(&view.node), &view.layout),
                Argument::Constant(constant) => {
                    scalars.push(*constant);
                    Edge::Scalar(scalars.len() - 1, constant.dtype)
                }
            }));
        }
        let mut rest = &edges[..];
        let vertices = self.entries.iter().flatten().map(|SnapshotNode { node, state, wish, is_held, .. }| {
            let source = match state {
                State::Stored(results) => VertexSource::Stored { bytes: results[0].bytes },
                State::Lazy(recipe) => {
                    VertexSource::Lazy(&recipe.primitive, rest.split_off(..recipe.arguments.len()).unwrap_or_default())
                }
            };
            Vertex {
                dtype: node.dtype,
                shape: &node.shape,
                siblings: node.siblings(),
                times_fused: if let VertexSource::Lazy(..) = source {
                    node.times_fused.load(Ordering::Relaxed)
                } else {
                    0
                },
                source,
                wish: *wish,
                is_held: *is_held,
                is_carried: node.is_carried.load(Ordering::Relaxed),
            }
        });
        (look(&vertices.collect::<Vec<_>>()), scalars)
    }
}

/// Every byte that hashing a graph would see, so that two graphs with one key are the same.
pub(super) fn key_of(graph: &[Vertex]) -> Vec<u8> {
    struct Recorder(Vec<u8>);

    impl Hasher for Recorder {
        fn write(&mut self, bytes: &[u8]) {
            self.0.extend_from_slice(bytes);
        }

        fn finish(&self) -> u64 {
            0
        }
    }

    let mut recorder = Recorder(Vec::with_capacity(256 * graph.len()));
    graph.hash(&mut recorder);
    recorder.0
}

impl Ord for Unvisited {
    fn cmp(&self, other: &Self) -> Order {
        self.0.serial.cmp(&other.0.serial)
    }
}

impl PartialOrd for Unvisited {
    fn partial_cmp(&self, other: &Self) -> Option<Order> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Unvisited {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Unvisited {}
