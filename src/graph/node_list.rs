//! Lists that keep no node alive.

use std::sync::{Arc, Mutex, Weak};

use super::Node;
use crate::sync::lock;

#[derive(Default)]
pub(super) struct NodeList(Mutex<Vec<Weak<Node>>>);

impl NodeList {
    /// Before the list grows, it loses the nodes that it no longer `keeps`.
    pub fn add(&self, node: &Arc<Node>, keeps: fn(&Weak<Node>) -> bool) {
        let mut nodes = lock(&self.0);
        if nodes.len() == nodes.capacity() {
            nodes.retain(keeps);
            let len = nodes.len();
            nodes.reserve(len.max(4));
        }
        nodes.push(Arc::downgrade(node));
    }

    /// Those that are still lazy. It loses the others.
    pub fn lazy(&self) -> Vec<Weak<Node>> {
        let mut nodes = lock(&self.0);
        nodes.retain(is_lazy as fn(&Weak<Node>) -> bool);
        nodes.clone()
    }

    pub fn take(&self) -> impl Iterator<Item = Arc<Node>> {
        let nodes = std::mem::take(&mut *lock(&self.0));
        nodes.into_iter().filter_map(|node| node.upgrade())
    }

    pub fn forget(&self, node: &Weak<Node>) {
        lock(&self.0).retain(|listed| !listed.ptr_eq(node));
    }
}

pub(super) fn is_lazy(node: &Weak<Node>) -> bool {
    node.upgrade().is_some_and(|node| node.depth() > 0)
}
