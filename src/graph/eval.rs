//! Makes lazy nodes, and stores and reads them.

use std::sync::Arc;

use smallvec::{SmallVec, smallvec};

use super::budget::{Budget, Cost};
use super::fuse::Fused;
use super::job::Job;
use super::{Argument, Elementwise, Engine, Node, Recipe, State, View};
use crate::dtype::{Constant, DType};
use crate::error::Result;
use crate::kernel::{Step, Weight};
use crate::layout::{Layout, checked_len};
use crate::plan::{Expression, PADDING, Place};
use crate::runtime::{Readback, Storage};
use crate::sync::lock;

impl Engine {
    pub fn upload(&self, data: &[u8], dtype: DType, shape: &[usize]) -> Result<View> {
        let bytes = self.device.stored_bytes(dtype, shape)?;
        Ok(View::stored(self.runtime.upload(data, bytes.next_multiple_of(PADDING))?, dtype, shape))
    }

    /// `step` on `arguments`, which have `shape`. Nothing runs unless the graph has grown past one kernel.
    pub fn elementwise(&self, step: Step, arguments: SmallVec<[Argument; 2]>, shape: &[usize]) -> Result<View> {
        if checked_len(shape)? == 0 {
            return Ok(View::empty(step.dtype, shape));
        }
        let weight = step.weight(arguments.iter().map(Argument::dtype), self.device.library());
        // This counts a shared node once for each path to it, so it can only be too high.
        let estimate = arguments.iter().fold(Cost::of_step(weight), |cost, argument| match argument {
            Argument::View(view) => cost + view.node.cost(self),
            Argument::Constant(_) => cost,
        });
        let dtype = step.dtype;
        let recipe = Arc::new(Recipe::Elementwise(Elementwise { step, weight, arguments }));
        let view = View::of(State::Lazy(Arc::clone(&recipe), estimate), dtype, shape);
        let budget = self.budget_for(&view.node);
        if !budget.suits(&estimate) {
            let cost = self.fuse_node(&view, budget)?.cost;
            *lock(&view.node.state) = State::Lazy(recipe, cost);
        }
        Ok(view)
    }

    /// `view` in `dtype`, as a node of its own.
    pub fn cast(&self, view: &View, dtype: DType) -> Result<View> {
        self.elementwise(
            Step::cast(view.node.dtype, dtype),
            smallvec![Argument::View(view.clone())],
            view.layout.shape(),
        )
    }

    /// The product of `[batch.., m, k]` and `[batch.., k, n]`, both cast to `dtype`.
    pub fn matmul(&self, [a, b]: [&View; 2], batch: &[usize], dtype: DType) -> Result<View> {
        let last_two = |view: &View| view.layout.shape()[view.layout.rank() - 2..].to_vec();
        let shape = [batch, &last_two(a)[..1], &last_two(b)[1..]].concat();
        if self.device.stored_bytes(dtype, &shape)? == 0 || a.layout.len() == 0 {
            let zero = smallvec![Argument::Constant(Constant::zero(dtype))];
            return self.elementwise(Step::cast(dtype, dtype), zero, &shape);
        }
        let stored = |view: &View| {
            let (storage, layout) = self.storage_of(view)?;
            Result::<_>::Ok((storage, view.node.dtype, layout.broadcast_to(&[batch, &last_two(view)].concat())?))
        };
        let operands = [stored(a)?, stored(b)?];
        let cost = Cost::of_buffer(&operands[0].0, &self.device) + Cost::of_buffer(&operands[1].0, &self.device);
        let recipe = Recipe::Matmul(operands);
        Ok(View::of(State::Lazy(Arc::new(recipe), cost), dtype, &shape))
    }

    /// The same values, with the work for them queued. Of a lazy node, only what the view reaches is computed.
    pub fn eval(&self, view: &View) -> Result<View> {
        let is_part = view.layout.distinct_len() < view.node.len && matches!(view.node.state(), State::Lazy(..));
        if !is_part {
            self.store(&view.node)?;
            return Ok(view.clone());
        }
        let distinct = view.layout.axes().map(|(size, stride)| (if stride == 0 { size.min(1) } else { size }, stride));
        let part = self.cast(&view.with_layout(Layout::new(distinct, view.layout.offset())), view.node.dtype)?;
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
        let bytes = self.device.stored_bytes(dtype, shape)?;
        let copy = if view.layout.is_contiguous() { None } else { Some(self.cast(view, dtype)?) };
        let (storage, layout) = self.storage_of(copy.as_ref().unwrap_or(view))?;
        let start = dtype.bytes_for(layout.offset() as usize);
        Ok((storage, start..start + bytes))
    }

    /// Starts reading the elements of `view` through `convert`.
    pub fn read<T: Send + 'static>(&self, view: &View, convert: fn(&[u8]) -> Result<T>) -> Result<Readback<T>> {
        let (storage, bytes) = self.contiguous(view)?;
        self.runtime.read(&storage, bytes, convert)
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
        Ok(job.plan.launches.iter().map(|launch| launch.source(&self.device)).collect())
    }

    /// The work that stores `node`, and where it does.
    fn job_for(&self, node: &Arc<Node>) -> Result<(Job<'_>, Place)> {
        let whole = View { node: Arc::clone(node), layout: Layout::contiguous(&node.shape) };
        self.device.stored_bytes(node.dtype, whole.layout.shape())?;
        let fused = self.fuse_node(&whole, self.budget_for(node))?;
        let mut job = Job::new(self);
        let target = job.plan.add_tensor(node.dtype, &fused.shape)?;
        match factors(&mut job, &fused) {
            Some([a, b]) => {
                let epilogue = job.bind(fused);
                job.plan.matmul(a, b, epilogue, &target)?;
            }
            None => {
                let expression = job.bind(fused);
                job.plan.map(&expression, &target);
            }
        }
        Ok((job, target))
    }

    fn budget_for(&self, node: &Node) -> Budget {
        Budget::elementwise(&self.device, self.device.bindings_for(node.dtype.bytes_for(node.len)))
    }
}

/// The operands of the matrix product in `fused`, in that product's dtype.
fn factors(job: &mut Job, fused: &Fused) -> Option<[Expression; 2]> {
    let promoted = fused.program.product()?;
    Some(fused.factors()?.clone().map(|(storage, dtype, layout)| {
        let place = Place { slot: Some(job.slot_of(storage)), dtype, layout };
        job.plan.cast(Expression::of(place), promoted)
    }))
}

impl View {
    pub fn stored(storage: Storage, dtype: DType, shape: &[usize]) -> Self {
        Self::of(State::Stored(storage), dtype, shape)
    }

    /// A tensor of no elements, which depends on nothing.
    pub(super) fn empty(dtype: DType, shape: &[usize]) -> Self {
        let arguments = smallvec![Argument::Constant(Constant::zero(dtype))];
        let recipe =
            Recipe::Elementwise(Elementwise { step: Step::cast(dtype, dtype), weight: Weight::default(), arguments });
        Self::of(State::Lazy(Arc::new(recipe), Cost::default()), dtype, shape)
    }
}
