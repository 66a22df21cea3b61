//! Gathers what is not stored beneath some views into one kernel's program. Views are pushed down to the operands.

use smallvec::{SmallVec, smallvec};

use super::budget::{Cost, MOST_STEPS};
use super::{Edge, Id, Scheduler, VertexSource};
use crate::dtype::{Constant, DType};
use crate::error::{Result, ensure, error};
use crate::kernel::{Function, Program, ProgramValue, Step, Weight};
use crate::layout::{Layout, PerAxis};
use crate::op;
use crate::plan::{Room, Uniform};
use crate::primitive::Primitive;

/// An expression that one kernel can compute.
#[derive(Default)]
pub struct Fused {
    pub shape: PerAxis<usize>,
    pub program: Program,
    /// What each input of the program reads. Indices have no node.
    pub inputs: Vec<(Option<Id>, Layout)>,
    /// What each of its lookups reads.
    pub tables: Vec<Id>,
    pub scalars: Vec<Uniform>,
    pub cost: Cost,
    /// The lazy nodes that it computes, some more than once.
    pub computes: Vec<Id>,
    /// The stored nodes beneath it of which it reads no element.
    pub awaits: Vec<Id>,
    /// The nodes that were stored to keep it within its budget.
    pub cuts: Vec<Id>,
}

impl Fused {
    pub fn reads(&self) -> impl Iterator<Item = Id> {
        self.inputs.iter().filter_map(|(id, _)| *id).chain(self.tables.iter().chain(&self.awaits).copied())
    }
}

pub enum TraceFailure {
    /// No strides express a view of this node on its operands, so it has to be stored.
    Store(Id),
    TooLong,
}

/// The values that index the axes which a layout has beyond the kernel's own, one for each `Pick` above it.
type PickIndices = SmallVec<[usize; 2]>;

struct Tracer<'s, 'a> {
    scheduler: &'s Scheduler<'a>,
    /// The nodes that the kernel stores, and so computes itself.
    outputs: &'s [Id],
    fused: Fused,
    /// Each node under each view, with the position of its value.
    visited: Vec<(Id, Layout, PickIndices, usize)>,
}

impl Scheduler<'_> {
    /// The program whose result is the first of `outputs`, which have one shape. The others are its side results.
    pub(super) fn trace_outputs(&self, outputs: &[Id]) -> Result<Fused, TraceFailure> {
        let whole = Layout::contiguous(self.graph[outputs[0]].shape);
        let mut tracer = Tracer::new(self, outputs, &whole);
        let positions = outputs.iter().rev().map(|&id| tracer.visit_root(id, &whole)).collect::<Result<Vec<_>, _>>()?;
        tracer.fused.program.side_results = positions.into_iter().rev().skip(1).collect();
        Ok(tracer.fused)
    }

    /// `view` of a node within `room`, or with `None` the whole node for the kernel that stores it. Marks nodes beneath
    /// as stored until that fits.
    pub(super) fn fit(&mut self, id: Id, view: Option<&Layout>, room: Room) -> Result<Fused> {
        let (whole, outputs) = (Layout::contiguous(self.graph[id].shape), [id]);
        let (layout, outputs) = view.map_or((&whole, &outputs[..]), |layout| (layout, &[]));
        let mut made = Vec::new();
        // Each round stores one more node, so this ends.
        loop {
            let mut tracer = Tracer::new(self, outputs, layout);
            let (traced, fused) = (tracer.visit_root(id, layout), tracer.fused);
            let relief = |id: &Id| self.costs[*id].effort().saturating_add(self.costs[*id].steps);
            let cuts = fused.computes.iter().copied().filter(|id| !outputs.contains(id) && self.can_store(*id));
            let cut = match (traced, cuts.rev().max_by_key(relief)) {
                (Err(TraceFailure::Store(id)), _) => id,
                (Ok(_), _) if fused.cost.suits(room) => return Ok(Fused { cuts: made, ..fused }),
                (_, Some(id)) => *made.push_mut(id),
                (Ok(_), None) if fused.cost.can_run(room) => return Ok(Fused { cuts: made, ..fused }),
                (_, None) => return self.refuse(&fused, room),
            };
            self.context.device.stored_bytes(self.graph[cut].dtype, self.graph[cut].shape)?;
            self.is_stored[cut] = true;
        }
    }

    fn refuse(&self, Fused { shape, cost, .. }: &Fused, room: Room) -> Result<Fused> {
        let (steps, needed, left) = (cost.steps, cost.bindings as usize, room.bindings);
        ensure!(
            steps > 1 || needed <= left,
            Limit,
            "the operands of one op take {needed} storage bindings, past this device's limit of {left}"
        );
        Err(error!(
            TooLarge,
            "an expression of shape {:?} with {steps} steps and {needed} bindings is too much for one kernel, and its \
             intermediates are past this device's limit of {} bytes for a stored tensor",
            &shape[..],
            self.context.device.max_tensor_bytes
        ))
    }

    /// `top` and its operands, and theirs wherever it `passes` through a node. For no more nodes than one kernel computes.
    pub(super) fn beneath(&self, top: Id, passes: impl Fn(Id) -> bool) -> Vec<Id> {
        let (mut found, mut next) = (vec![top], 0);
        while let Some(&id) = found.get(next) {
            for (operand, _) in self.graph[id].views().filter(|_| id == top || passes(id)) {
                found.extend((!found.contains(&operand)).then_some(operand));
            }
            next += 1;
        }
        found
    }

    pub(super) fn can_store(&self, id: Id) -> bool {
        self.graph[id].bytes() <= self.context.device.max_tensor_bytes
    }

    /// What the lazy node `id` takes itself.
    pub(super) fn own_cost(&self, id: Id) -> Cost {
        match &self.graph[id].source {
            VertexSource::Lazy(Primitive::Elementwise(step), edges) => {
                let dtypes = edges.iter().map(|edge| match *edge {
                    Edge::View(id, _) => self.graph[id].dtype,
                    Edge::Scalar(_, dtype) => dtype,
                });
                Cost::of_step((self.context.weigh)(step, dtypes.collect()))
            }
            VertexSource::Lazy(Primitive::Pick(_), _) => Cost::of_step(Weight { code: 2, trips: 0 }),
            _ => Cost::READ,
        }
    }
}

impl<'s, 'a> Tracer<'s, 'a> {
    fn new(scheduler: &'s Scheduler<'a>, outputs: &'s [Id], layout: &Layout) -> Self {
        Self {
            scheduler,
            outputs,
            fused: Fused { shape: layout.shape().into(), ..Fused::default() },
            visited: Vec::new(),
        }
    }

    fn visit_root(&mut self, id: Id, layout: &Layout) -> Result<usize, TraceFailure> {
        if !layout.is_empty() {
            return self.visit(id, layout.clone(), &PickIndices::new());
        }
        let (graph, mut unvisited) = (self.scheduler.graph, vec![id]);
        while let Some(id) = unvisited.pop() {
            if self.scheduler.is_stored[id] && !self.outputs.contains(&id) {
                self.fused.awaits.push(id);
            } else if graph[id].len() == 0 && !self.fused.computes.contains(&id) {
                // It takes no code, but a chain of empty nodes has to be cut like any other.
                self.fused.cost = self.fused.cost + Cost::of_step(Weight::default());
                self.fused.computes.push(id);
                unvisited.extend(graph[id].views().map(|(operand, _)| operand));
            }
        }
        Ok(self.scalar(Uniform::Fixed(Constant::zero(graph[id].dtype))))
    }

    /// Adds the node `id` under `layout` to the program. This recurses at most `MOST_STEPS` deep.
    fn visit(&mut self, id: Id, layout: Layout, picks: &PickIndices) -> Result<usize, TraceFailure> {
        let seen = self.visited.iter().find(|(seen, seen_as, by, _)| *seen == id && *seen_as == layout && by == picks);
        if let Some((.., position)) = seen {
            return Ok(*position);
        }
        let vertex = &self.scheduler.graph[id];
        let is_whole = picks.is_empty() && layout.shape() == vertex.shape && layout.is_contiguous();
        let is_output = self.outputs.contains(&id);
        let position = match &vertex.source {
            _ if is_output && !is_whole => return Err(TraceFailure::Store(id)),
            VertexSource::Lazy(primitive, edges) if is_output || !self.scheduler.is_stored[id] => {
                self.fused.computes.push(id);
                let through = |own: &Layout| if is_whole { Some(own.clone()) } else { own.seen_through(&layout) };
                let through = |own: &Layout| through(own).ok_or(TraceFailure::Store(id));
                if !matches!(primitive, Primitive::Indices) {
                    self.fused.cost = self.fused.cost + self.scheduler.own_cost(id);
                }
                match (primitive, &edges[..]) {
                    _ if self.fused.cost.steps > MOST_STEPS => return Err(TraceFailure::TooLong),
                    (Primitive::Elementwise(step), _) => {
                        let operands = edges.iter().map(|edge| match *edge {
                            Edge::Scalar(number, dtype) => Ok(self.scalar(Uniform::Given(number, dtype))),
                            Edge::View(operand, own) => self.visit(operand, through(own)?, picks),
                        });
                        let operands = operands.collect::<Result<_, _>>()?;
                        self.fused.program.push(ProgramValue::Step(step.clone(), operands))
                    }
                    (Primitive::Pick(axis), &[Edge::View(table, entries), Edge::View(indices, row)]) => {
                        let spread = row.repeat_at(1, &vertex.shape[*axis + 1..]).repeat_at(0, &vertex.shape[..*axis]);
                        let index = self.visit(indices, through(&spread)?, picks)?;
                        let others = through(&entries.narrow(*axis, 0, vertex.shape[*axis], 0))?;
                        let picked = Layout::new(others.axes().chain(entries.axes().nth(*axis)), others.offset());
                        self.visit(table, picked, &picks.iter().copied().chain([index]).collect())?
                    }
                    _ => self.read(None, &layout, picks),
                }
            }
            _ => self.read(Some(id), &layout, picks),
        };
        self.visited.push((id, layout, picks.clone(), position));
        Ok(position)
    }

    /// An element of a stored node, or with `None` its index.
    fn read(&mut self, id: Option<Id>, layout: &Layout, picks: &PickIndices) -> usize {
        let (graph, device) = (self.scheduler.graph, self.scheduler.context.device);
        let new = id.filter(|&id| !self.fused.reads().any(|read| read == id));
        self.fused.cost = self.fused.cost + new.map_or(Cost::READ, |id| Cost::of_buffer(graph[id].bytes(), device));

        let rank = layout.rank() - picks.len();
        let mut moving = picks.iter().zip(&layout.strides()[rank..]).filter(|(_, stride)| **stride != 0).peekable();
        let direct = id.filter(|_| moving.peek().is_none());
        self.fused.inputs.push((direct, layout.pick(0..rank)));
        let mut position =
            self.fused.program.push(ProgramValue::Input(direct.map_or(DType::U32, |id| graph[id].dtype)));
        for (&index, &stride) in moving {
            // Negative strides work by wrapping.
            let stride = self.scalar(Uniform::Fixed(Constant::word(stride as u32)));
            position = self.fused.program.push(ProgramValue::Step(MUL_ADD_WORDS, smallvec![index, stride, position]));
        }
        let Some(table) = id.filter(|_| direct.is_none()) else { return position };
        self.fused.tables.push(table);
        self.fused.program.push(ProgramValue::Lookup(graph[table].dtype, position))
    }

    fn scalar(&mut self, scalar: Uniform) -> usize {
        self.fused.scalars.push(scalar);
        self.fused.program.push(ProgramValue::Scalar(scalar.dtype()))
    }
}

const MUL_ADD_WORDS: Step = Step { function: Function::Op(op::MUL_ADD), computed_in: DType::U32, dtype: DType::U32 };
