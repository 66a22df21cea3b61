//! Finds the small lazy results that are all that holds a large node. Running them frees it, or lets an update have it.

use std::sync::{Arc, Weak};

use super::Node;
use super::backlog::FRESH_BYTES;
use super::node::State;
use super::snapshot::{Snapshot, SnapshotNode};

/// A result is small if its source is more than this many times larger.
const SMALL_SHARE: u64 = 4;
/// What even the smallest result takes, as a buffer.
const LEAST_BYTES: u64 = 256;
/// A search on the way to a run gives up after this many nodes more than the run has.
pub(super) const FEW_NODES: usize = 64;

impl Node {
    /// Whether a result of `bytes` is small beside it.
    pub(super) fn dwarfs(&self, bytes: u64) -> bool {
        bytes.max(LEAST_BYTES) * SMALL_SHARE < self.bytes
    }
}

impl Snapshot {
    /// The small results and copies of parts through which alone the program still reaches `source`, if they take at
    /// most two thirds of its memory. Large users that are in this snapshot do not count.
    pub fn small_readers(&self, source: Arc<Node>, most_nodes: usize) -> Option<Vec<Arc<Node>>> {
        let (mut room, mut readers) = (source.bytes / 3 * 2, Vec::new());
        // In the order of their creation, so a node's users come after it.
        let (mut found, mut next) = (vec![source], 0);
        while let Some(node) = found.get(next) {
            let is_entry = self.entry_of(node).is_some();
            if found[0].dwarfs(node.bytes) || node.bytes < found[0].bytes && node.is_copy() {
                room = room.checked_sub(node.bytes.max(LEAST_BYTES))?;
                readers.push(Arc::clone(node));
            } else if next == 0 || !is_entry {
                let holders = Arc::strong_count(node) - 1 - usize::from(is_entry);
                let users = (holders + next <= most_nodes).then(|| node.users.lazy())?;
                if holders > users.len() {
                    return None;
                }
                for user in users.iter().filter_map(Weak::upgrade) {
                    let place = found.partition_point(|other| other.serial < user.serial);
                    if found.get(place).is_none_or(|other| other.serial != user.serial) {
                        found.insert(place, user);
                    }
                }
            }
            next += 1;
        }
        Some(readers)
    }

    /// The small results to store in this run. Left lazy, they would make an update copy its base, or keep many of the
    /// run's large results alive at once.
    pub fn readers_to_store(&self) -> Vec<Arc<Node>> {
        let stays = |entry: &SnapshotNode| entry.needed_until == u64::MAX && matches!(entry.state, State::Lazy(_));
        let staying: u64 =
            self.entries.iter().flatten().filter(|entry| stays(entry)).map(|entry| entry.node.bytes).sum();
        let mut readers = Vec::new();
        let mut free = |source: &Arc<Node>, after: u64| {
            if !source.dwarfs(0) {
                return;
            }
            for reader in self.small_readers(Arc::clone(source), FEW_NODES + self.entries.len()).unwrap_or_default() {
                if self.entry_of(&reader).is_none_or(|entry| entry.needed_until > after && reader.fuses()) {
                    readers.push(reader);
                }
            }
        };
        for entry in self.entries.iter().flatten() {
            let State::Lazy(recipe) = &entry.state else { continue };
            if let Some(base) = recipe.base().filter(|base| !base.fuses()) {
                free(base, entry.node.serial);
            }
            if staying >= FRESH_BYTES && stays(entry) {
                free(&entry.node, u64::MAX - 1);
            }
        }
        readers
    }
}
