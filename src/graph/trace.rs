//! What a function did, kept so that it can be done again: over a batch, or for a gradient.
//!
//! As with a tape, each node that follows from one on a trace joins it. But a trace takes every dtype, and keeps no value that
//! it can make again. On one without values the nodes are placeholders, which have only a dtype and a shape, and never run.

use std::sync::{Arc, Mutex};

use smallvec::SmallVec;

use super::node::State;
use super::watchers::Watchers;
use super::{AnyRule, Argument, Node, View};
use crate::dtype::{Constant, DType};
use crate::error::{Result, Spelled, ensure, error};
use crate::layout::{Layout, PerAxis};
use crate::primitive::Primitive;
use crate::sync::lock;

pub struct Trace {
    /// The transformation that it serves.
    name: &'static str,
    pub start: u64,
    pub has_values: bool,
    /// `None` once it has ended.
    log: Mutex<Option<TraceLog>>,
    /// A pointer, so that only a program that traces links the code.
    pub(super) add: fn(&Self, &Action, &[Argument], &[View], bool),
}

#[derive(Default)]
pub struct TraceLog {
    /// In the order of their making.
    pub steps: Vec<TraceStep>,
    /// One for each time that a step read a node from outside the trace.
    pub captured: Vec<View>,
}

pub struct TraceStep {
    pub action: Action,
    pub arguments: Vec<Source>,
    /// The nodes that it made. That of a routine holds all of its results.
    pub nodes: SmallVec<[u64; 1]>,
    pub results: Vec<(DType, PerAxis<usize>)>,
    /// Whether a later trace has it too, and answers for its gradient.
    pub is_nested: bool,
    /// Whether a gradient would pass from it to a value that [has leaked](View::has_leaked) from such a trace.
    pub reads_leak: bool,
}

#[derive(Clone)]
pub enum Action {
    Primitive(Primitive),
    /// Gives its argument.
    Same,
    /// Gives it as a constant for gradients.
    Detach,
    /// Gives its last arguments, with the rule of a composite op of the others.
    Join(AnyRule),
}

/// An argument of a step.
pub enum Source {
    /// A view of the node with this id.
    Own(u64, Layout),
    /// A view of the captured tensor at this position.
    Captured(usize, Layout),
    Constant(Constant),
}

impl Trace {
    pub fn begin(name: &'static str, has_values: bool) -> Arc<Self> {
        let log = Mutex::new(Some(TraceLog::default()));
        Arc::new(Self { name, start: Node::next_serial(), has_values, log, add: Self::add_step })
    }

    /// A placeholder of this `shape`, with the dtype of `like`, and on its tapes so that ops prepare for their gradients.
    pub fn placeholder(self: &Arc<Self>, like: &View, shape: &[usize]) -> View {
        let watchers = Watchers { traces: [Arc::clone(self)].into(), ..Watchers::of([like]) };
        View::of(Node::watched(State::unknown(), like.node.dtype, shape, watchers))
    }

    /// The same values as a new node on this trace, which has captured `view`.
    pub fn follow(self: &Arc<Self>, view: &View) -> View {
        let own = Watchers::of([view]);
        view.continued(Watchers { traces: own.traces.iter().chain([self]).cloned().collect(), ..own }, None)
    }

    pub fn has(&self, view: &View) -> bool {
        view.node.watchers().is_some_and(|own| own.traces.iter().any(|trace| trace.start == self.start))
    }

    /// Ends it. Later calls give nothing.
    pub fn finish(&self) -> TraceLog {
        lock(&self.log).take().unwrap_or_default()
    }

    pub(super) fn is_open(&self) -> bool {
        lock(&self.log).is_some()
    }

    fn add_step(&self, action: &Action, arguments: &[Argument], made: &[View], is_nested: bool) {
        let differentiated = match action {
            Action::Join(_) => &arguments[..arguments.len() - made.len()],
            _ if made[0].is_on_a_tape() => arguments,
            _ => &[],
        };
        let reads_leak =
            differentiated.iter().filter_map(Argument::view).any(|view| self.has(view) && view.has_leaked());
        let Some(TraceLog { steps, captured }) = &mut *lock(&self.log) else { return };
        let source = |argument: &Argument| match argument {
            Argument::Constant(value) => Source::Constant(*value),
            Argument::View(view) if self.has(view) => Source::Own(view.node_id(), view.layout.clone()),
            Argument::View(view) => {
                let distinct = view.layout.distinct();
                let repeated = Layout::contiguous(distinct.shape());
                let axes = view.layout.shape().iter().copied().zip(repeated.strides().iter().copied());
                captured.push(view.with_layout(distinct));
                Source::Captured(captured.len() - 1, Layout::new(axes, 0))
            }
        };
        let results = made.iter().flat_map(|View { node, .. }| {
            [(node.dtype, node.shape.clone())].into_iter().chain(node.siblings().iter().cloned())
        });
        steps.push(TraceStep {
            action: action.clone(),
            arguments: arguments.iter().map(source).collect(),
            nodes: made.iter().map(View::node_id).collect(),
            results: results.collect(),
            is_nested,
            reads_leak,
        });
    }
}

impl Node {
    /// The trace whose placeholder it is.
    pub(super) fn awaits(&self) -> Option<&Trace> {
        self.watchers()?.without_values()
    }
}

impl View {
    pub fn is_placeholder(&self) -> bool {
        self.node.awaits().is_some()
    }

    /// Whether it is being differentiated, though the trace that had to answer for that has ended.
    pub fn has_leaked(&self) -> bool {
        let has_ended = |trace: &Arc<Trace>| trace.has_values && !trace.is_open();
        self.is_on_a_tape() && self.node.watchers().is_some_and(|own| own.traces.iter().any(has_ended))
    }

    pub(super) fn check_has_values(&self) -> Result<()> {
        let Some(trace) = self.node.awaits() else { return Ok(()) };
        let (name, select) = (trace.name, Spelled("select", "where"));
        ensure!(trace.is_open(), Value, "this was made within {name}, and has values only if that function returns it");
        Err(error!(
            Value,
            "values that differ between the examples of {name} cannot be read, nor decide a branch or a shape; \
             compute all, and choose with `{select}`"
        ))
    }
}
