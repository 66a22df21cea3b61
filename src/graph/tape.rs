//! How nodes were made, kept while a gradient is being taken of them.
//!
//! A node lets go of its operands once it is stored. A tape does not: each node that follows from one on a tape joins that
//! tape as it is made, on whichever thread. Other nodes pay for a look at their operands, and nothing more.

use std::any::Any;
use std::sync::{Arc, Mutex, Weak};

use smallvec::{SmallVec, smallvec};

use super::node::{Recipe, State};
use super::{Argument, Arguments, Node, View};
use crate::dtype::{DType, Kind};
use crate::kernel::Step;
use crate::primitive::Primitive;
use crate::sync::lock;

/// Records in the order of their making. It ends when its one owner drops it.
#[derive(Default)]
pub struct Tape(Mutex<Vec<Record>>);

/// The tapes that a node is on. Those that have ended are passed over.
pub(super) type Tapes = Box<[Weak<Tape>]>;

#[derive(Clone)]
pub struct Record {
    /// Each is the whole of its node.
    pub results: SmallVec<[View; 1]>,
    pub arguments: Arguments,
    pub origin: Origin,
}

#[derive(Clone)]
pub enum Origin {
    Primitive(Primitive),
    /// An op of many nodes, with whatever tells its gradient.
    Composite(Arc<dyn Any + Send + Sync>),
}

impl Tape {
    /// The same values as a new node on this tape, which is the start of what it records.
    pub fn watch(self: &Arc<Self>, view: &View) -> View {
        let outer = tapes_of([view]);
        let watched = view.stand_in(outer.iter().cloned().chain([Arc::downgrade(self)]).collect());
        let copy = Primitive::Elementwise(Step::cast(view.node.dtype, view.node.dtype));
        let arguments = smallvec![Argument::View(view.clone())];
        record(&outer, Record { results: smallvec![watched.clone()], arguments, origin: Origin::Primitive(copy) });
        watched
    }

    pub fn finish(self: Arc<Self>) -> Vec<Record> {
        std::mem::take(&mut lock(&self.0))
    }

    /// `results` as nodes that follow from `operands` by `rule` alone.
    pub fn joining(operands: &[View], results: &[View], rule: Arc<dyn Any + Send + Sync>) -> SmallVec<[View; 1]> {
        let tapes = tapes_of(operands);
        let results: SmallVec<_> = results.iter().map(|result| result.stand_in(tapes.clone())).collect();
        let arguments = operands.iter().cloned().map(Argument::View).collect();
        record(&tapes, Record { results: results.clone(), arguments, origin: Origin::Composite(rule) });
        results
    }
}

fn tapes_of<'v>(views: impl IntoIterator<Item = &'v View>) -> Tapes {
    let mut tapes: Vec<Weak<Tape>> = Vec::new();
    for tape in views.into_iter().flat_map(|view| view.node.tapes()) {
        if tape.strong_count() > 0 && !tapes.iter().any(|known| known.ptr_eq(tape)) {
            tapes.push(tape.clone());
        }
    }
    tapes.into()
}

fn record(tapes: &[Weak<Tape>], record: Record) {
    tapes.iter().filter_map(Weak::upgrade).for_each(|tape| lock(&tape.0).push(record.clone()));
}

impl Recipe {
    /// Nothing flows through ints and bools.
    pub(super) fn tapes_for(&self, dtype: DType) -> Tapes {
        if dtype.kind() >= Kind::Float { tapes_of(self.views()) } else { Tapes::default() }
    }
}

impl Node {
    /// Tells its tapes how it was made.
    pub(super) fn enter(self: &Arc<Self>) {
        if let Some(State::Lazy(recipe)) = (!self.tapes().is_empty()).then(|| self.state()) {
            // A loop of assignments then stays in place, and the tape keeps none of its earlier states.
            let only_moves =
                recipe.primitive.is_copy() || recipe.primitive.routine().is_some_and(|routine| routine.only_moves());
            let kept = |node: &Arc<Self>| View::of(if only_moves { node.outline() } else { Arc::clone(node) });
            let arguments = recipe.arguments.iter().map(|argument| match argument {
                Argument::View(view) if only_moves => Argument::View(kept(&view.node).with_layout(view.layout.clone())),
                other => other.clone(),
            });
            let origin = Origin::Primitive(recipe.primitive.clone());
            record(self.tapes(), Record { results: smallvec![kept(self)], arguments: arguments.collect(), origin });
        }
    }
}

impl View {
    /// How its node is to be made, unless that is stored.
    pub fn recipe(&self) -> Option<(Primitive, Arguments)> {
        let State::Lazy(recipe) = self.node.state() else { return None };
        Some((recipe.primitive.clone(), recipe.arguments.clone()))
    }

    pub fn is_on_a_tape(&self) -> bool {
        self.node.tapes().iter().any(|tape| tape.strong_count() > 0)
    }

    /// The same values on no tape.
    pub fn detached(&self) -> Self {
        if self.is_on_a_tape() { self.stand_in(Tapes::default()) } else { self.clone() }
    }

    /// The same values as the whole of a new node on `tapes`, which are not told of it. It shares a buffer that it fills.
    fn stand_in(&self, tapes: Tapes) -> Self {
        let (Self { node, layout, .. }, dtype) = (self, self.node.dtype);
        let is_whole = layout.len() == node.len() && layout.distinct().len() == node.len() && !layout.overlaps();
        match node.state() {
            stored @ State::Stored(_) if is_whole => {
                Self::of(Node::on_tapes(stored, dtype, &node.shape, tapes)).with_layout(layout.clone())
            }
            _ => {
                let arguments = smallvec![Argument::View(self.clone().resolved())];
                let copy = Recipe { primitive: Primitive::Elementwise(Step::cast(dtype, dtype)), arguments };
                Self::of(Node::on_tapes(State::Lazy(Arc::new(copy)), dtype, layout.shape(), tapes))
            }
        }
    }
}
