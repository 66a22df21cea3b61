//! The tapes and traces that a node is on, and what they are told of it.

use std::sync::{Arc, Weak};

use smallvec::smallvec;

use super::node::{Recipe, State};
use super::{Action, Argument, Node, Origin, Record, Tape, Trace, View};
use crate::kernel::Step;
use crate::primitive::Primitive;

#[derive(Clone, Default)]
pub(super) struct Watchers {
    /// Those that have ended are passed over.
    pub tapes: Box<[Weak<Tape>]>,
    /// From the oldest on. Only that may lack values: what it stands for meets the older ones when it is replayed.
    pub traces: Box<[Arc<Trace>]>,
}

impl Watchers {
    /// Those of a node that follows from `views`.
    pub fn of<'v>(views: impl IntoIterator<Item = &'v View>) -> Self {
        views.into_iter().filter_map(|view| view.node.watchers()).fold(Self::default(), Self::with)
    }

    fn with(self, others: &Self) -> Self {
        let (mut tapes, mut traces) = (self.tapes.into_vec(), self.traces.into_vec());
        for tape in &others.tapes {
            if tape.strong_count() > 0 && !tapes.iter().any(|known| known.ptr_eq(tape)) {
                tapes.push(tape.clone());
            }
        }
        // What follows from a placeholder is one, also after its trace has ended.
        for trace in others.traces.iter().filter(|trace| !trace.has_values || trace.is_open()) {
            let place = traces.iter().take_while(|known| known.start < trace.start).count();
            if traces.get(place).is_none_or(|known| known.start != trace.start) {
                traces.insert(place, Arc::clone(trace));
            }
        }
        while traces.iter().skip(1).any(|trace| !trace.has_values) {
            traces.remove(0);
        }
        Self { tapes: tapes.into(), traces: traces.into() }
    }

    pub fn is_empty(&self) -> bool {
        self.tapes.is_empty() && self.traces.is_empty()
    }

    pub fn without_values(&self) -> Option<&Trace> {
        self.traces.first().map(|trace| &**trace).filter(|trace| !trace.has_values)
    }

    /// Tells the tapes of `record`.
    pub fn tape(&self, record: &Record) {
        for tape in self.tapes.iter().filter_map(Weak::upgrade) {
            tape.add(record, self.traces.last().is_some_and(|trace| trace.start > tape.start));
        }
    }

    /// Tells the traces that `action` on `arguments` has `made` these nodes.
    pub fn trace(&self, action: &Action, arguments: &[Argument], made: &[View]) {
        for (at, trace) in self.traces.iter().enumerate() {
            (trace.add)(trace, action, arguments, made, at + 1 < self.traces.len());
        }
    }
}

impl Node {
    /// Tells its watchers how it was made.
    pub(super) fn enter(self: &Arc<Self>, recipe: &Recipe) {
        let (Some(watchers), Recipe { primitive, arguments }) = (self.watchers(), recipe) else { return };
        let action = if self.is_part { Action::Same } else { Action::Primitive(primitive.clone()) };
        watchers.trace(&action, arguments, &[View::of(Arc::clone(self))]);
        if watchers.tapes.is_empty() {
            return;
        }
        // A loop of assignments then stays in place, and the tape keeps none of its earlier states.
        let only_moves = primitive.is_copy() || primitive.routine().is_some_and(|routine| routine.only_moves());
        let kept = |node: &Arc<Self>| View::of(if only_moves { node.outline() } else { Arc::clone(node) });
        let arguments = arguments.iter().map(|argument| match argument {
            Argument::View(view) if only_moves => Argument::View(kept(&view.node).with_layout(view.layout.clone())),
            other => other.clone(),
        });
        let origin = Origin::Primitive(primitive.clone());
        watchers.tape(&Record { results: smallvec![kept(self)], arguments: arguments.collect(), origin });
    }
}

impl View {
    /// The same values as the whole of a new node of `watchers`, which are not told of it. It shares a buffer that it fills.
    pub(super) fn stand_in(&self, watchers: Watchers) -> Self {
        let (Self { node, layout }, dtype) = (self, self.node.dtype);
        let is_whole = layout.len() == node.len() && layout.distinct().len() == node.len() && !layout.overlaps();
        let state = match node.state() {
            _ if watchers.without_values().is_some() => State::unknown(),
            // A trace knows the node only by the view's shape.
            stored @ State::Stored(_) if is_whole && watchers.traces.is_empty() => {
                return Self::of(Node::watched(stored, dtype, &node.shape, watchers)).with_layout(layout.clone());
            }
            stored @ State::Stored(_) if is_whole && layout.is_contiguous() => stored,
            _ => {
                let arguments = smallvec![Argument::View(self.clone().resolved())];
                State::Lazy(Arc::new(Recipe { primitive: Primitive::Elementwise(Step::cast(dtype, dtype)), arguments }))
            }
        };
        Self::of(Node::watched(state, dtype, layout.shape(), watchers))
    }
}
