//! Stores and reads nodes.

use std::sync::Arc;

use super::budget::Budget;
use super::fuse::Fused;
use super::job::Job;
use super::{Engine, Node, State, View};
use crate::error::Result;
use crate::layout::Layout;
use crate::plan::Place;
use crate::runtime::{Collect, Readback, Storage};
use crate::sync::lock;

impl Engine {
    /// The same values, with the work for them queued. Of a lazy node, only what the view reaches is computed.
    pub fn eval(&self, view: &View) -> Result<View> {
        if let State::Stored(_) = view.node.state() {
            return Ok(view.clone());
        }
        let reached = view.layout.distinct();
        if reached.len() >= view.node.len {
            self.store(&view.node)?;
            return Ok(view.clone());
        }
        let part = self.cast(&view.with_layout(reached), view.node.dtype)?;
        self.store(&part.node)?;
        Ok(part.with_layout(part.layout.broadcast_to(view.layout.shape())?))
    }

    /// The buffer that holds `view`, and where.
    pub fn storage_of(&self, view: &View) -> Result<(Storage, Layout)> {
        let view = self.eval(view)?;
        Ok((self.store(&view.node)?, view.layout))
    }

    /// A buffer that holds the elements of `view` in row-major order, and their bytes in it.
    pub fn contiguous(&self, view: &View) -> Result<(Storage, std::ops::Range<u64>)> {
        let (dtype, shape) = (view.node.dtype, view.layout.shape());
        let bytes = self.capabilities.stored_bytes(dtype, shape)?;
        let copy = if view.layout.is_contiguous() { None } else { Some(self.cast(view, dtype)?) };
        let (storage, layout) = self.storage_of(copy.as_ref().unwrap_or(view))?;
        let start = dtype.bytes_for(layout.offset() as usize);
        Ok((storage, start..start + bytes))
    }

    /// Starts reading the elements of `view` through `collect`.
    pub fn read<T: Send + 'static>(&self, view: &View, collect: Collect<T>) -> Result<Readback<T>> {
        let (storage, bytes) = self.contiguous(view)?;
        self.runtime.read(&storage, bytes, collect)
    }

    /// Queues the kernel that computes `node`, unless that has been done.
    pub(super) fn store(&self, node: &Arc<Node>) -> Result<Storage> {
        if let State::Stored(storage) = node.state() {
            return Ok(storage);
        }
        let (job, target) = self.job_for(node)?;
        let storage = job.run(&target)?;
        // Two threads may get here for one node. Both results are right, and each keeps its own alive.
        let recipe = std::mem::replace(&mut *lock(&node.state), State::Stored(storage.clone()));
        drop(recipe);
        Ok(storage)
    }

    /// The WGSL of the kernels that compute `view` from what is stored.
    #[cfg(feature = "source")]
    pub fn sources(&self, view: &View) -> Result<Vec<String>> {
        let whole = view.layout.is_contiguous() && view.layout.len() == view.node.len;
        let lazy = if whole && matches!(view.node.state(), State::Lazy(..)) {
            view.clone()
        } else {
            self.cast(view, view.node.dtype)?
        };
        let (job, _) = self.job_for(&lazy.node)?;
        job.plan.launches.iter().map(|launch| self.source(launch)).collect()
    }

    /// The work that stores `node`, and where it does.
    fn job_for(&self, node: &Arc<Node>) -> Result<(Job<'_>, Place)> {
        let whole = View { node: Arc::clone(node), layout: Layout::contiguous(&node.shape) };
        self.capabilities.stored_bytes(node.dtype, whole.layout.shape())?;
        let fused = self.fuse_node(&whole, self.budget_for(node))?;
        let mut job = Job::new(self);
        let target = job.plan.add_tensor(node.dtype, &fused.shape)?;
        match factors(&mut job, &fused) {
            Some(([a, b], promoted)) => {
                let epilogue = job.bind(fused);
                job.plan.matmul([&a, &b], promoted, epilogue, &target, |lie| self.trusts_matrix_units(lie))?;
            }
            None => {
                let expression = job.bind(fused);
                job.plan.map(&expression, &target);
            }
        }
        Ok((job, target))
    }

    pub(super) fn budget_for(&self, node: &Node) -> Budget {
        Budget::elementwise(&self.capabilities, self.capabilities.bindings_for(node.dtype.bytes_for(node.len)))
    }
}

/// The operands of the matrix product in `fused`, and that product's dtype.
fn factors(job: &mut Job, fused: &Fused) -> Option<([Place; 2], crate::DType)> {
    let promoted = fused.program.products().next()?;
    let place = |(storage, dtype, layout)| Place { slot: Some(job.slot_of(storage)), dtype, layout };
    Some((fused.factors()?.clone().map(place), promoted))
}
