//! Stores and reads views.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use super::readers::FEW_NODES;
use super::snapshot::Snapshot;
use super::{Engine, Node, View};
use crate::error::{Result, error};
use crate::runtime::{Collect, Readback, Storage};

/// Computing all of a node this small takes no longer than computing a part.
const SMALL_BYTES: u64 = 64 << 10;
/// A part is copied out of a lazy node only if it is this many times smaller.
const SMALL_SHARE: usize = 4;

impl Engine {
    /// The same values, with the work for all of them planned together and queued.
    pub fn eval<'v>(&self, views: impl IntoIterator<Item = &'v View>) -> Result<Vec<View>> {
        let (mut results, mut nodes) = (Vec::new(), Vec::new());
        for view in views {
            let source = view.in_source().map(|source| source.node);
            let frees_source =
                source.is_some_and(|source| Snapshot::default().small_readers(source, FEW_NODES).is_some());
            let stored = if frees_source { view.clone() } else { self.storable(view)? };
            nodes.push(Arc::clone(&stored.node));
            results.push(if view.node.is_part { view.clone() } else { stored });
        }
        self.store_all(nodes.iter())?;
        Ok(results)
    }

    /// `view`, or a lazy copy of what it reaches where that is little of a lazy node. Either's node fits the device.
    pub(super) fn storable(&self, view: &View) -> Result<View> {
        let whole = view.clone().resolved();
        let (node, device) = (&whole.node, &self.capabilities);
        let is_most = || node.bytes <= SMALL_BYTES || whole.layout.distinct().len() >= node.len() / SMALL_SHARE;
        if node.bytes <= device.max_tensor_bytes && (!node.fuses() || is_most()) || whole.is_placeholder() {
            return Ok(whole);
        }
        if !node.fuses() {
            return device.stored_bytes(node.dtype, node.shape()).map(|_| whole.clone());
        }
        device.stored_bytes(node.dtype, whole.layout.distinct().shape())?;
        Ok(if view.node.is_part { view.clone() } else { whole.compacted(false) })
    }

    fn store_all<'n>(&self, nodes: impl Iterator<Item = &'n Arc<Node>> + Clone) -> Result<()> {
        if !nodes.clone().any(|node| node.is_lazy()) {
            return Ok(());
        }
        let mut snapshot = Snapshot::beneath(nodes.clone().cloned());
        nodes.for_each(|node| snapshot.want(node));
        self.run(snapshot)
    }

    /// Queues the work for all of `node`, unless that has been done.
    pub(super) fn store(&self, node: &Arc<Node>) -> Result<Storage> {
        self.store_all([node].into_iter())?;
        node.storage().ok_or_else(|| error!(Driver, "a schedule left its result lazy"))
    }

    /// A buffer that holds the elements of `view` in row-major order, and their bytes in it.
    pub fn contiguous(&self, view: &View) -> Result<(Storage, Range<u64>)> {
        view.check_has_values()?;
        let dtype = view.node.dtype;
        let bytes = self.capabilities.stored_bytes(dtype, view.layout.shape())?;
        // Where a part is contiguous in its source, it is so in its copy too.
        let view = if view.clone().resolved().layout.is_contiguous() { self.storable(view)? } else { view.copied() };
        let start = dtype.bytes_for(view.layout.offset() as usize);
        Ok((self.store(&view.node)?, start..start + bytes))
    }

    /// Starts reading the elements of `view`, which `collect` gathers.
    pub fn read<T: Send + 'static>(&self, view: &View, collect: Collect<T>) -> Result<Readback<T>> {
        let (storage, bytes) = self.contiguous(view)?;
        self.reads.fetch_add(1, Ordering::Relaxed);
        self.runtime.read(&storage, bytes, collect)
    }

    /// The WGSL of the kernels that compute `view` from what is stored.
    #[cfg(feature = "source")]
    pub fn sources(&self, view: &View) -> Result<Vec<String>> {
        view.check_has_values()?;
        let lazy = if view.is_whole() && view.node.is_lazy() { view.clone() } else { view.copied() };
        let steps = Snapshot::beneath([lazy.node]).with_graph(|graph| self.schedule(graph)).0?;
        steps.iter().flat_map(|step| &step.launches).map(|launch| self.source(launch)).collect()
    }
}
