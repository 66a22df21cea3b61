//! Cuts a graph into steps, knowing every node's uses. It sees no buffer and no value, so its result can be cached.
//!
//! | File | Decides |
//! |---|---|
//! | `storing.rs` | which nodes are stored, and which are computed inside the kernels that use them |
//! | `trace.rs` | the program of one kernel, within its `budget.rs` |
//! | `epilogues.rs` | which elementwise kernels a routine applies to its result |
//! | `merging.rs` | which of the others become one kernel with several results |
//! | `lowering.rs` | each step's launches, the last use of each node, and which buffers are updated in place |

mod budget;
mod epilogues;
mod lowering;
mod merging;
mod storing;
mod trace;

use smallvec::SmallVec;

use crate::dtype::DType;
use crate::error::Result;
use crate::kernel::{Step, Weight};
use crate::layout::{Layout, PerAxis};
use crate::plan::{Capabilities, Launch, Slot, UnitKernel};
use crate::primitive::Primitive;
use trace::Fused;

/// A node's position in its graph. Operands come before what uses them.
pub type Id = usize;

/// All that the scheduler knows of a node.
#[derive(Hash)]
pub struct Vertex<'a> {
    pub dtype: DType,
    pub shape: &'a [usize],
    /// The further results of a routine that has several.
    pub siblings: &'a [(DType, PerAxis<usize>)],
    pub source: VertexSource<'a>,
    pub wish: StoreRequest,
    /// Whether anything outside of the graph can still ask for it.
    pub is_held: bool,
    /// How many earlier schedules computed it without storing it.
    pub times_fused: u8,
    /// Whether it was stored because a loop carries it from turn to turn.
    pub is_carried: bool,
}

#[derive(Hash)]
pub enum VertexSource<'a> {
    Stored { bytes: u64 },
    Lazy(&'a Primitive, &'a [Edge<'a>]),
}

#[derive(Clone, Copy, Hash)]
pub enum Edge<'a> {
    View(Id, &'a Layout),
    /// By its position among all the graph's scalars, whose values are given when a schedule is run.
    Scalar(usize, DType),
}

/// What the caller wants of a node.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum StoreRequest {
    Nothing,
    Store,
    /// Leave it lazy, since more of its uses are about to be known.
    Defer,
}

/// What scheduling asks of a device.
pub struct Context<'a> {
    pub device: &'a Capabilities,
    /// What an op costs on operands of these dtypes.
    pub weigh: &'a dyn Fn(&Step, SmallVec<[DType; 3]>) -> Weight,
    pub trusts_matrix_units: &'a dyn Fn(UnitKernel) -> bool,
}

/// Launches that store some nodes.
pub struct Stage {
    /// The name of the routine that it runs, if any.
    pub routine: Option<&'static str>,
    pub launches: Vec<Launch>,
    pub slots: Vec<(SlotContent, u64)>,
    pub stores: SmallVec<[Store; 1]>,
    pub donation: Option<Donation>,
    /// The nodes that it computes and does not store.
    pub fuses: Vec<Id>,
    /// Those of `stores` that a loop carries from turn to turn.
    pub carries: Vec<Id>,
    /// The nodes that no later step needs.
    pub releases: Vec<Id>,
}

/// A node that a step stores.
pub struct Store {
    pub id: Id,
    /// One for each of its results.
    pub slots: SmallVec<[Slot; 1]>,
    /// The stored nodes whose failures it shares. What the step reads only for another node is not among them.
    pub sources: Vec<Id>,
}

/// What a slot is when its step begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SlotContent {
    /// A node's result of this number.
    Input(Id, usize),
    Fresh,
    /// Where this node's routine reports a fault.
    Fault(Id),
}

/// A step's first launches only copy the donor to the target. If nothing else holds the donor's buffer when the step
/// runs, that becomes the target's, and they are left out.
#[derive(Clone, Copy)]
pub struct Donation {
    pub donor: Id,
    pub target: Slot,
    pub launches: usize,
}

/// The steps that store the nodes which `graph` wishes for, in the order in which the program made those.
pub fn schedule(graph: &[Vertex], context: &Context) -> Result<Vec<Stage>> {
    let mut scheduler = Scheduler::new(graph, context);
    scheduler.cut_to_budgets()?;
    scheduler.store_what_is_shared();
    let mut kernels = scheduler.trace_kernels()?;
    scheduler.merge_epilogues(&mut kernels);
    scheduler.merge_siblings(&mut kernels);
    scheduler.merge_second_results(&mut kernels);
    scheduler.lower(kernels)
}

struct Scheduler<'a> {
    graph: &'a [Vertex<'a>],
    context: &'a Context<'a>,
    /// Whether each node has a buffer by the time that its users run.
    is_stored: Vec<bool>,
    is_carried: Vec<bool>,
    /// For each node that is stored, the one whose kernel is meant to store it too; mostly itself.
    stored_with: Vec<Id>,
    /// At least what computing each lazy node takes, with all that is fused into it.
    costs: Vec<budget::Cost>,
}

/// The work of one step, before it is planned.
struct Fusion {
    /// The nodes that it stores. The first is the result of `body`, and the others are its side results.
    outputs: SmallVec<[Id; 1]>,
    /// Where in its node each output's elements go, in the shape of `body`.
    targets: SmallVec<[Layout; 1]>,
    /// A routine and its operands. `body` is then its epilogue.
    routine: Option<(Id, Vec<Fused>)>,
    body: Fused,
}

impl Fusion {
    fn expressions(&self) -> impl Iterator<Item = &Fused> {
        self.routine.iter().flat_map(|(_, operands)| operands).chain([&self.body])
    }

    /// The stored nodes that it needs, some more than once.
    fn reads(&self) -> impl Iterator<Item = Id> {
        self.expressions().flat_map(Fused::reads)
    }
}

impl<'a> Vertex<'a> {
    fn len(&self) -> usize {
        self.shape.iter().product()
    }

    fn bytes(&self) -> u64 {
        if let VertexSource::Stored { bytes } = self.source { bytes } else { self.dtype.bytes_for(self.len()) }
    }

    fn primitive(&self) -> Option<&'a Primitive> {
        if let VertexSource::Lazy(primitive, _) = self.source { Some(primitive) } else { None }
    }

    fn fuses(&self) -> bool {
        self.primitive().is_some_and(Primitive::fuses)
    }

    fn edges(&self) -> &'a [Edge<'a>] {
        if let VertexSource::Lazy(_, edges) = self.source { edges } else { &[] }
    }

    fn views(&self) -> impl Iterator<Item = (Id, &'a Layout)> {
        self.edges()
            .iter()
            .filter_map(|edge| if let Edge::View(id, layout) = *edge { Some((id, layout)) } else { None })
    }
}

#[cfg(test)]
mod tests;
