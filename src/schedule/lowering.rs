//! Plans each kernel's launches, and finds each node's last use.

use std::collections::HashMap;

use smallvec::SmallVec;

use super::trace::Fused;
use super::{Donation, Fusion, Id, Scheduler, SlotContent, Stage, Store, StoreRequest};
use crate::dtype::DType;
use crate::error::{Error, Result};
use crate::layout::Layout;
use crate::plan::{Call, Expression, Input, Place, Plan, Slot};
use crate::primitive::Primitive;

/// A plan, and the nodes behind its slots.
struct Lowering<'s, 'a> {
    scheduler: &'s Scheduler<'a>,
    plan: Plan<'a>,
    inputs: HashMap<Id, Slot, crate::hash::Hashing>,
}

impl Scheduler<'_> {
    pub(super) fn lower(&self, kernels: Vec<Option<Fusion>>) -> Result<Vec<Stage>> {
        let mut is_deferred: Vec<_> = self.graph.iter().map(|vertex| vertex.wish == StoreRequest::Defer).collect();
        let (mut steps, mut last_uses) = (Vec::new(), vec![None; self.graph.len()]);
        for kernel in kernels.into_iter().flatten() {
            let computed = kernel.expressions().flat_map(|expression| &expression.computes);
            let own = computed.chain(&kernel.outputs).chain(kernel.routine.as_ref().map(|(id, _)| id)).copied();
            let touched: Vec<Id> = own.chain(kernel.reads()).collect();
            if touched.iter().any(|&id| is_deferred[id]) {
                kernel.outputs.iter().for_each(|&id| is_deferred[id] = true);
                continue;
            }
            touched.into_iter().for_each(|id| last_uses[id] = Some(steps.len()));
            steps.push(self.step(kernel)?);
        }
        for (id, last_use) in last_uses.into_iter().enumerate() {
            last_use.into_iter().for_each(|step| steps[step].releases.push(id));
        }
        for step in &mut steps {
            step.donation = step.donation.filter(|donation| step.releases.contains(&donation.donor));
        }
        Ok(steps)
    }

    fn step(&self, mut kernel: Fusion) -> Result<Stage> {
        let mut fuses: Vec<Id> = kernel.expressions().flat_map(|expression| &expression.computes).copied().collect();
        fuses.sort_unstable();
        fuses.dedup();
        fuses.retain(|id| !kernel.outputs.contains(id));
        let carries = kernel.outputs.iter().copied().filter(|&id| self.is_carried[id]).collect();
        let store = |&id| Store { id, slots: SmallVec::new(), sources: self.sources(&kernel, id) };
        let stores = kernel.outputs.iter().map(store).collect();
        let (launches, slots, releases) = (Vec::new(), Vec::new(), Vec::new());
        let routine = kernel.routine.as_ref().and_then(|(id, _)| Some(self.graph[*id].primitive()?.routine()?.name()));
        let mut step = Stage { routine, launches, slots, stores, donation: None, fuses, carries, releases };

        if let (Some(Primitive::Sibling(number)), &[all]) =
            (self.graph[kernel.outputs[0]].primitive(), &step.stores[0].sources[..])
        {
            step.slots.push((SlotContent::Input(all, *number), self.graph[kernel.outputs[0]].bytes()));
            step.stores[0].slots.push(0);
            return Ok(step);
        }

        let mut lowering =
            Lowering { scheduler: self, plan: Plan::new(self.context.device), inputs: HashMap::default() };
        lowering.plan.trusts_matrix_units = self.context.trusts_matrix_units;
        let mut targets = Vec::new();
        for (store, layout) in step.stores.iter_mut().zip(kernel.targets) {
            let place = lowering.plan.add_tensor(self.graph[store.id].dtype, self.graph[store.id].shape);
            let place = place.map_err(|error| routine.into_iter().fold(error, Error::during))?;
            store.slots.extend(place.slot);
            targets.push(Place { layout, ..place });
        }
        let body = Expression { side_targets: targets.split_off(1), ..lowering.expression(kernel.body) };
        let routine = kernel.routine.take();
        let faulty = routine.as_ref().map(|(id, _)| *id);
        match routine {
            None => lowering.plan.map(&body, &targets[0]),
            Some((id, operands)) => {
                for (dtype, shape) in self.graph[id].siblings {
                    targets.push(lowering.plan.add_tensor(*dtype, shape)?);
                    step.stores[0].slots.extend(targets.last().and_then(|target| target.slot));
                }
                step.donation = lowering.call(id, operands, body, targets)?;
            }
        }

        step.slots = lowering.plan.slots.iter().map(|&bytes| (SlotContent::Fresh, bytes)).collect();
        lowering.inputs.into_iter().for_each(|(id, slot)| step.slots[slot].0 = SlotContent::Input(id, 0));
        lowering.plan.fault.zip(faulty).into_iter().for_each(|(slot, id)| step.slots[slot].0 = SlotContent::Fault(id));
        Ok(Stage { launches: lowering.plan.launches, ..step })
    }

    /// Those of the nodes that `kernel` reads on which its `output` depends.
    fn sources(&self, kernel: &Fusion, output: Id) -> Vec<Id> {
        let mut reads: Vec<Id> = kernel.reads().collect();
        reads.sort_unstable();
        reads.dedup();
        if kernel.outputs.len() > 1 {
            let computed = kernel.expressions().flat_map(|expression| &expression.computes);
            let own: Vec<Id> = computed.chain(kernel.routine.as_ref().map(|(id, _)| id)).copied().collect();
            let beneath = self.beneath(output, |id| own.contains(&id));
            reads.retain(|read| beneath.contains(read));
        }
        reads
    }
}

impl Lowering<'_, '_> {
    /// Plans the routine `id`.
    fn call(
        &mut self,
        id: Id,
        operands: Vec<Fused>,
        epilogue: Expression,
        targets: Vec<Place>,
    ) -> Result<Option<Donation>> {
        let graph = self.scheduler.graph;
        let Some(routine) = graph[id].primitive().and_then(Primitive::routine) else { return Ok(None) };
        if targets.iter().all(|target| target.layout.is_empty()) {
            return Ok(None);
        }
        let donor = graph[id].views().next().filter(|&(base, layout)| {
            let is_whole = layout.is_contiguous() && layout.len() == graph[base].len();
            let is_read_again = operands.iter().skip(1).flat_map(Fused::reads).any(|read| read == base);
            let is_wanted = graph[base].is_held || graph[base].wish == StoreRequest::Store;
            routine.updates() && operands[0].computes.is_empty() && is_whole && !is_read_again && !is_wanted
        });
        let target = targets[0].slot;
        let operands = operands.into_iter().zip(graph[id].views()).map(|(fused, (operand, layout))| Input {
            values: self.expression(fused),
            // This is never bound, so any slot stands in for the one that it may not have.
            as_stored: Expression::of(Place { slot: target, dtype: graph[operand].dtype, layout: layout.clone() }),
        });
        let call = Call { operands: operands.collect(), epilogue, targets };
        let planned = routine.plan(&mut self.plan, call).and_then(|()| self.plan.check_bindings());
        planned.map_err(|error| error.during(routine.name()))?;
        Ok(donor.zip(target).map(|((donor, _), target)| Donation {
            donor,
            target,
            launches: self.plan.copying_launches,
        }))
    }

    fn expression(&mut self, fused: Fused) -> Expression {
        let graph = self.scheduler.graph;
        let mut place = |id: Option<Id>, layout: Layout| Place {
            slot: id.map(|id| *self.inputs.entry(id).or_insert_with(|| self.plan.add_slot(graph[id].bytes()))),
            dtype: id.map_or(DType::U32, |id| graph[id].dtype),
            layout,
        };
        Expression {
            inputs: fused.inputs.into_iter().map(|(id, layout)| place(id, layout)).collect(),
            tables: fused.tables.into_iter().map(|id| place(Some(id), Layout::contiguous(graph[id].shape))).collect(),
            shape: fused.shape,
            program: fused.program,
            scalars: fused.scalars,
            side_targets: Vec::new(),
            weight: fused.cost.weight,
        }
    }
}
