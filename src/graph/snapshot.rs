//! The nodes beneath some others at one moment, whatever other threads do to them afterwards.

use std::cmp::Ordering as Order;
use std::collections::BinaryHeap;
use std::hash::{Hash, Hasher};
use std::sync::Arc;
use std::sync::atomic::Ordering;

use super::node::State;
use super::{Argument, Node};
use crate::dtype::Constant;
use crate::schedule::{Edge, Id, Source, Vertex, Wish};

/// In the order of their creation. An entry is taken out after its last use, which frees what nothing else holds.
pub(super) struct Snapshot {
    pub entries: Vec<Option<Entry>>,
}

pub(super) struct Entry {
    pub node: Arc<Node>,
    pub state: State,
    wish: Wish,
    is_held: bool,
}

/// A reference to a node that is still to be visited, and whether it stands for one from a recipe.
struct Unvisited(Arc<Node>, bool);

impl Snapshot {
    /// `tops` and all that is lazy beneath them, with the stored nodes that those read. A top that no other uses is stored.
    pub fn beneath(tops: impl IntoIterator<Item = Arc<Node>>) -> Self {
        // The newest first, so that all references to a node come up together, and no set of visited nodes is needed.
        let mut unvisited: BinaryHeap<_> = tops.into_iter().map(|node| Unvisited(node, false)).collect();
        let mut entries = Vec::with_capacity(8);
        while let Some(Unvisited(node, is_use)) = unvisited.pop() {
            let mut uses = usize::from(is_use);
            while unvisited.peek().is_some_and(|next| Arc::ptr_eq(&next.0, &node)) {
                uses += unvisited.pop().map_or(0, |next| usize::from(next.1));
            }
            let state = node.state();
            if let State::Lazy(recipe) = &state {
                unvisited.extend(recipe.views().map(|view| Unvisited(Arc::clone(&view.node), true)));
            }
            entries.push(Some(Entry {
                is_held: Arc::strong_count(&node) > uses + 1,
                node,
                state,
                wish: Wish::Nothing,
            }));
        }
        entries.reverse();
        Self { entries }
    }

    fn id_of(&self, node: &Node) -> Id {
        self.entries.partition_point(|entry| entry.as_ref().is_some_and(|entry| entry.node.serial < node.serial))
    }

    /// Has `node` stored even if another uses it.
    pub fn want(&mut self, node: &Node) {
        let id = self.id_of(node);
        self.entries[id].iter_mut().for_each(|entry| entry.wish = Wish::Store);
    }

    pub fn defer(&mut self, is_deferred: impl Fn(&Node) -> bool) {
        self.entries
            .iter_mut()
            .flatten()
            .filter(|entry| is_deferred(&entry.node))
            .for_each(|entry| entry.wish = Wish::Defer);
    }

    /// Corrects each node's depth, which stays too high when something beneath it is stored. Returns the greatest.
    pub fn measure_depths(&self) -> u32 {
        let measure = |entry: &Entry| {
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
        let vertices = self.entries.iter().flatten().map(|Entry { node, state, wish, is_held }| {
            let source = match state {
                State::Stored(results) => Source::Stored { bytes: results[0].bytes },
                State::Lazy(recipe) => {
                    Source::Lazy(&recipe.primitive, rest.split_off(..recipe.arguments.len()).unwrap_or_default())
                }
            };
            Vertex {
                dtype: node.dtype,
                shape: &node.shape,
                siblings: node.siblings(),
                times_fused: if let Source::Lazy(..) = source { node.times_fused.load(Ordering::Relaxed) } else { 0 },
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
