//! Joins a plan to the buffers behind its slots, and queues it.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use smallvec::SmallVec;

use super::fuse::Fused;
use super::{Engine, Node};
use crate::error::{Result, ensure};
use crate::kernel::Role;
use crate::plan::{Expression, Launch, PADDING, Place, Plan, Slot};
use crate::runtime::{Binding, Dispatch, Fault, Lease, Status, Storage};

pub struct Job<'a> {
    engine: &'a Engine,
    pub plan: Plan<'a>,
    /// The slots that are tensors already. The others get a buffer when the job runs.
    ///
    /// In the order of their buffers' addresses, since a `concat` may have any number.
    inputs: SmallVec<[(Slot, Storage); 4]>,
    fused_nodes: Vec<Arc<Node>>,
}

/// A slot that kernels report a fault in, and what turns its bytes into an error.
pub type FaultCheck = (Slot, Box<dyn FnOnce(&[u8]) -> Result<()> + Send>);

impl<'a> Job<'a> {
    pub fn new(engine: &'a Engine) -> Self {
        Self { engine, plan: Plan::new(&engine.capabilities), inputs: SmallVec::new(), fused_nodes: Vec::new() }
    }

    pub fn slot_of(&mut self, storage: Storage) -> Slot {
        let found =
            self.inputs.binary_search_by_key(&Arc::as_ptr(&storage.buffer), |(_, known)| Arc::as_ptr(&known.buffer));
        let at = found.unwrap_or_else(|at| {
            self.inputs.insert(at, (self.plan.add_slot(storage.bytes), storage));
            at
        });
        self.inputs[at].0
    }

    /// `fused` in the plan's terms.
    pub fn bind(&mut self, mut fused: Fused) -> Expression {
        self.fused_nodes.extend(fused.take_nodes());
        let inputs = fused.inputs.into_iter();
        let inputs = inputs.map(|(storage, dtype, layout)| Place {
            slot: storage.map(|storage| self.slot_of(storage)),
            dtype,
            layout,
        });
        Expression {
            inputs: inputs.collect(),
            shape: fused.shape,
            program: fused.program,
            scalars: fused.scalars,
            weight: fused.cost.weight,
            ..Expression::default()
        }
    }

    /// Queues the plan and returns the buffer of `result`.
    pub fn run(self, result: &Place) -> Result<Storage> {
        self.run_checked(result, None)
    }

    /// The same, for a result that is an error if `fault` says so. All that can fail does so before anything is queued.
    pub fn run_checked(mut self, result: &Place, fault: Option<FaultCheck>) -> Result<Storage> {
        let (runtime, mut status) = (&self.engine.runtime, Status::default());
        let mut buffers = SmallVec::<[Arc<Lease>; 8]>::new();
        let fault = fault.map(|(slot, verdict)| (slot, Fault::new(verdict)));
        self.check_partials()?;
        self.inputs.sort_unstable_by_key(|(slot, _)| *slot);
        let mut inputs = self.inputs.iter().peekable();
        for (slot, bytes) in self.plan.slots.iter().enumerate() {
            buffers.push(match inputs.next_if(|(input, _)| *input == slot) {
                Some((_, storage)) => {
                    status.inherit(&storage.status);
                    Arc::clone(&storage.buffer)
                }
                // The runtime holds the fault's words, so any buffer stands in.
                None if fault.as_ref().is_some_and(|(faulty, _)| *faulty == slot) => Arc::clone(&buffers[0]),
                None => {
                    let lease = runtime.allocate(bytes.next_multiple_of(PADDING))?;
                    status.add(&lease.allocation.created);
                    Arc::new(lease)
                }
            });
        }
        let mut dispatches = SmallVec::new();
        for launch in &self.plan.launches {
            self.add_dispatches(launch, &buffers, fault.as_ref(), &mut dispatches, &mut status)?;
        }
        runtime.record(dispatches, &mut status);

        self.fused_nodes.sort_unstable_by_key(Arc::as_ptr);
        self.fused_nodes.dedup_by_key(|node| Arc::as_ptr(node));
        for node in &self.fused_nodes {
            node.times_fused.fetch_add(1, Ordering::Relaxed);
        }
        let slot = result.slot.unwrap_or_default();
        Ok(Storage { buffer: buffers.swap_remove(slot), bytes: self.plan.slots[slot], status })
    }

    fn check_partials(&self) -> Result<()> {
        let limit = self.engine.capabilities.max_partial_bytes();
        for (buffer, &(slot, _)) in
            self.plan.launches.iter().flat_map(|launch| launch.kernel.buffers.iter().zip(&launch.slots))
        {
            let bytes = self.plan.slots[slot];
            let fits = bytes <= limit || !matches!(buffer.role, Role::Own { .. });
            ensure!(fits, Limit, "its partial results take {bytes} bytes, past this device's limit of {limit}");
        }
        Ok(())
    }

    fn add_dispatches(
        &self,
        launch: &Launch,
        buffers: &[Arc<Lease>],
        fault: Option<&(Slot, Fault)>,
        dispatches: &mut SmallVec<[Dispatch; 2]>,
        status: &mut Status,
    ) -> Result<()> {
        let device = &self.engine.capabilities;
        let Some(pipeline) = self.engine.pipeline(launch)? else { return Ok(()) };
        status.add(&pipeline.compiled);
        let mut bindings = SmallVec::new();
        for (slot, bytes) in &launch.slots {
            if let Some((_, fault)) = fault.filter(|(faulty, _)| faulty == slot) {
                bindings.push(Binding::Fault(fault.clone()));
                continue;
            }
            let (allocation, seam) = (&buffers[*slot].allocation, bytes.start + device.binding_bytes);
            bindings.push(Binding::Bytes(Arc::clone(allocation), bytes.start..bytes.end.min(seam)));
            if bytes.end > seam {
                bindings.push(Binding::Bytes(Arc::clone(allocation), seam..bytes.end));
            }
        }
        dispatches.extend(launch.parts(device).map(|part| {
            let (pipeline, bindings) = (Arc::clone(&pipeline), bindings.clone());
            Dispatch {
                pipeline,
                params: part.params,
                bindings,
                grid: part.grid,
                work: part.work,
                bytes_moved: part.bytes_moved,
            }
        }));
        Ok(())
    }
}
