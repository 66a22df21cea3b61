//! Which nodes are stored. Every other is computed inside the kernels that use it.

use std::cmp::min_by_key;

use smallvec::{SmallVec, smallvec};

use super::budget::{Cost, MOST_STEPS};
use super::trace::Fused;
use super::{Context, Fusion, Id, Scheduler, StoreRequest, Vertex};
use crate::error::Result;
use crate::kernel::{Program, ProgramValue};
use crate::layout::Layout;
use crate::plan::{Room, Routine};
use crate::primitive::Primitive;

/// A shared node is stored once this much effort for each element would go into computing it again.
const RECOMPUTE_EFFORT: u64 = 48;
/// A node that is broadcast is stored if it weighs more than a GPU hides behind its loads...
const BROADCAST_CODE: u32 = 32;
/// ...and repeating it takes more instructions than another dispatch.
const BROADCAST_WORK: u64 = 1 << 26;

/// The nodes that have one node as an operand, in order.
type Users = SmallVec<[Id; 2]>;

/// How the kernels above a node use it.
#[derive(Clone, Copy, Default)]
struct Demand<'a> {
    /// The first kernel that was seen to compute it, or `None` for several, and under what view, or `None` for the whole
    /// node however it is broadcast.
    first: Option<(Option<Id>, Option<&'a Layout>)>,
    is_shared: bool,
    /// The distinct elements that all uses reach together, and the most elements in one use.
    reached: u64,
    widest: u64,
    /// The most times that one of its users was fused before.
    user_times_fused: u8,
}

impl<'a> Scheduler<'a> {
    pub(super) fn new(graph: &'a [Vertex<'a>], context: &'a Context<'a>) -> Self {
        let mut is_used = vec![false; graph.len()];
        let mut is_stored: Vec<_> =
            graph.iter().map(|vertex| !vertex.fuses() || vertex.wish == StoreRequest::Store).collect();
        // A routine that is too large to store, or what follows from one. The first node that fits is its epilogue.
        let mut needs_narrowing = is_used.clone();
        for (user, vertex) in graph.iter().enumerate() {
            let routine = vertex.primitive().and_then(Primitive::routine);
            let follows = routine.is_some() || vertex.views().any(|(id, _)| needs_narrowing[id]);
            needs_narrowing[user] = follows && vertex.bytes() > context.device.max_tensor_bytes;
            is_stored[user] |= follows && !needs_narrowing[user];
            for (operand, (id, _)) in vertex.views().enumerate() {
                is_used[id] = true;
                is_stored[id] |=
                    routine.is_some_and(|routine| routine.operand_room(operand, context.device, 0).is_none());
            }
        }
        // A deferred node at the top stands for the kernel that will use it, which is planned but not run.
        (0..graph.len()).for_each(|id| is_stored[id] |= !is_used[id]);
        Self {
            graph,
            context,
            is_stored,
            is_carried: vec![false; graph.len()],
            stored_with: (0..graph.len()).collect(),
            costs: vec![Cost::default(); graph.len()],
        }
    }

    /// The room in the elementwise kernel that stores `outputs`.
    pub(super) fn room_for(&self, outputs: &[Id]) -> Room {
        let device = self.context.device;
        let taken: usize = outputs.iter().map(|&id| device.bindings_for(self.graph[id].bytes())).sum();
        Room::elementwise(device.bindings.saturating_sub(taken))
    }

    /// Goes up the graph, and cuts wherever an expression outgrows one kernel. A loop's chain is so cut alike however much
    /// of it has been run already.
    pub(super) fn cut_to_budgets(&mut self) -> Result<()> {
        let graph = self.graph;
        // Whether a node's kernel would compute again what only this graph still holds, or read what a loop carries.
        let mut repeats_history = vec![false; graph.len()];
        let mut users = vec![Users::new(); graph.len()];
        for (id, vertex) in graph.iter().enumerate() {
            vertex.views().for_each(|(operand, _)| users[operand].push(id));
        }
        for (id, vertex) in graph.iter().enumerate().filter(|(_, vertex)| vertex.fuses()) {
            self.costs[id] = self.estimate(id);
            let room = self.room_for(&[id]);
            if !self.costs[id].suits(room) {
                self.cut(id, room, &users)?;
            }

            repeats_history[id] = vertex.views().any(|(operand, _)| {
                let earlier = &graph[operand];
                let was_fused = earlier.times_fused > 0 && self.costs[operand].buffers > 0 || repeats_history[operand];
                let is_history = if self.is_stored[operand] { earlier.is_carried } else { was_fused };
                is_history && !earlier.is_held && earlier.len() == vertex.len()
            });
            // Such as an optimiser's moments, which nothing asks for. Left lazy, they would grow with every turn.
            if repeats_history[id]
                && vertex.is_held
                && vertex.times_fused == 0
                && !self.is_stored[id]
                && self.can_store(id)
            {
                (self.is_stored[id], self.is_carried[id]) = (true, true);
            }
        }
        Ok(())
    }

    /// This counts a shared node once for each path to it, so it can only be too high.
    fn estimate(&self, id: Id) -> Cost {
        self.graph[id].views().fold(self.own_cost(id), |cost, (operand, _)| match self.is_stored[operand] {
            true => cost + Cost::of_buffer(self.graph[operand].bytes(), self.context.device),
            false => cost + self.costs[operand],
        })
    }

    /// Fits the kernel of `id` into `room`, and corrects the costs of what is left in it, which choose the next cut.
    fn cut(&mut self, id: Id, room: Room, users: &[Users]) -> Result<()> {
        let mut fused = self.fit(id, None, room)?;
        if !fused.cuts.is_empty() {
            fused.cuts.iter().for_each(|&cut| self.store_state_at(cut, users));
            fused = self.fit(id, None, room)?;
            fused.computes.sort_unstable();
            for &left in &fused.computes {
                self.costs[left] = min_by_key(self.estimate(left), self.costs[left], |cost| cost.steps);
            }
        }
        self.costs[id] = fused.cost;
        Ok(())
    }

    /// Stores what later nodes need of all that the kernel of `cut` computes, and of all that was made from that before
    /// `cut`. A loop's variables so start afresh at one turn, and each stretch of it is the same kernels.
    fn store_state_at(&mut self, cut: Id, users: &[Users]) {
        let len = self.graph[cut].len();
        let may_grow = |id: Id| !self.is_stored[id] && self.costs[id].buffers > 0 && self.graph[id].len() <= len;
        let mut history = self.beneath(cut, may_grow);
        history.retain(|&id| may_grow(id));
        let mut next = 0;
        while let Some(&id) = history.get(next).filter(|_| history.len() < MOST_STEPS as usize) {
            for &user in users[id].iter().take(MOST_STEPS as usize).filter(|&&user| user < cut && may_grow(user)) {
                history.extend((!history.contains(&user)).then_some(user));
            }
            next += 1;
        }
        for id in history {
            if users[id].last() > Some(&cut) && self.costs[id].steps > 1 && self.can_store(id) {
                (self.is_stored[id], self.stored_with[id]) = (true, if self.graph[id].len() == len { cut } else { id });
            }
        }
    }

    /// Goes down the graph, and stores what is cheaper stored than computed again for each use.
    pub(super) fn store_what_is_shared(&mut self) {
        let graph = self.graph;
        let mut follows_routine = vec![false; graph.len()];
        for (id, vertex) in graph.iter().enumerate() {
            follows_routine[id] = match vertex.primitive().and_then(Primitive::routine) {
                Some(routine) => routine.epilogue_room(self.context.device).is_some(),
                None => vertex.views().any(|(operand, _)| {
                    let reaches = !graph[operand].fuses() || !self.is_stored[operand];
                    follows_routine[operand] && reaches && graph[operand].len() == vertex.len()
                }),
            };
        }

        let mut demands = vec![Demand::default(); graph.len()];
        for (id, vertex) in graph.iter().enumerate().rev() {
            let demand = demands[id];
            if !self.is_stored[id] && self.can_store(id) {
                // As an epilogue it is stored in place of the routine's own result, for nothing.
                self.is_stored[id] = (demand.is_shared && follows_routine[id]) || self.is_cheaper_stored(id, &demand);
            }
            let kernel = if self.is_stored[id] {
                Some(self.stored_with[id])
            } else {
                demand.first.and_then(|(kernel, _)| kernel)
            };
            let kernel = kernel.filter(|_| self.is_stored[id] || !demand.is_shared);
            for (operand, layout) in vertex.views() {
                let demand = &mut demands[operand];
                let distinct = layout.distinct();
                let view = (!distinct.is_contiguous() || distinct.len() != graph[operand].len()).then_some(layout);
                let is_new = demand.first != Some((kernel, view));
                demand.is_shared |= is_new && demand.first.is_some();
                demand.reached += if is_new { distinct.len() as u64 } else { 0 };
                demand.widest = demand.widest.max(layout.len() as u64);
                demand.user_times_fused = demand.user_times_fused.max(vertex.times_fused);
                demand.first.get_or_insert((kernel, view));
            }
        }
    }

    fn is_cheaper_stored(&self, id: Id, demand: &Demand) -> bool {
        let (len, cost) = (self.graph[id].len() as u64, self.costs[id]);
        // Counting only the times beyond its users' keeps a chain from being stored link by link.
        let earlier_uses = u64::from(self.graph[id].times_fused.saturating_sub(demand.user_times_fused));
        let repeated = demand.reached.saturating_sub(len) + demand.reached * earlier_uses;
        let is_recomputed = len > 0 && repeated.saturating_mul(cost.effort().into()) >= len * RECOMPUTE_EFFORT;
        let is_broadcast = demand.widest / 2 >= len
            && cost.weight.code >= BROADCAST_CODE
            && demand.widest * u64::from(cost.weight.code) >= BROADCAST_WORK;
        is_recomputed || is_broadcast
    }

    /// A kernel for each node that is yet to be stored. Going down, since a kernel may have more nodes beneath it stored.
    pub(super) fn trace_kernels(&mut self) -> Result<Vec<Option<Fusion>>> {
        let mut kernels: Vec<Option<Fusion>> = self.graph.iter().map(|_| None).collect();
        for (id, vertex) in self.graph.iter().enumerate().rev() {
            let Some(primitive) = vertex.primitive().filter(|_| self.is_stored[id]) else { continue };
            let result = || Fused { program: Program::of(ProgramValue::Product(vertex.dtype)), ..Fused::default() };
            let (routine, body) = match primitive {
                Primitive::Routine(routine) => {
                    let operands = self.trace_operands(id, &**routine).map_err(|error| error.during(routine.name()))?;
                    (Some((id, operands)), result())
                }
                Primitive::Sibling(_) => {
                    (None, Fused { awaits: vertex.views().map(|(all, _)| all).collect(), ..result() })
                }
                _ => (None, self.fit(id, None, self.room_for(&[id]))?),
            };
            let targets = smallvec![Layout::contiguous(vertex.shape)];
            kernels[id] = Some(Fusion { outputs: smallvec![id], targets, routine, body });
        }
        Ok(kernels)
    }

    /// The node whose buffer `id` may take over.
    pub(super) fn updated_base(&self, id: Id) -> Option<Id> {
        self.graph[id].primitive()?.routine().filter(|routine| routine.updates())?;
        self.graph[id].views().next().map(|(base, _)| base).filter(|&base| !self.graph[base].is_held)
    }

    fn trace_operands(&mut self, id: Id, routine: &dyn Routine) -> Result<Vec<Fused>> {
        let (vertex, device) = (&self.graph[id], self.context.device);
        let siblings = vertex.siblings.iter().map(|(dtype, shape)| dtype.bytes_for(shape.iter().product()));
        let taken: usize = siblings.map(|bytes| device.bindings_for(bytes)).sum();
        let free = self.room_for(&[id]).bindings.saturating_sub(taken);
        let base = self.updated_base(id);
        let trace = |(operand, (id, layout)): (usize, (Id, &Layout))| {
            let room = routine.operand_room(operand, device, free).unwrap_or(Room::elementwise(free));
            let fused = self.fit(id, Some(layout), room)?;
            // An update can happen in its base's buffer only once the new values have been read from there.
            let reads_base = operand > 0 && fused.reads().any(|read| Some(read) == base);
            if reads_base && !self.is_stored[id] && self.can_store(id) {
                self.is_stored[id] = true;
                return self.fit(id, Some(layout), room);
            }
            Ok(fused)
        };
        vertex.views().enumerate().map(trace).collect()
    }
}
