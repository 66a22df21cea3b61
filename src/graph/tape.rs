//! How nodes were made, kept while a gradient is being taken of them.
//!
//! A node lets go of its operands once it is stored. A tape does not: each node that follows from one on a tape joins that
//! tape as it is made, on whichever thread. Other nodes pay for a look at their operands, and nothing more.

use std::any::Any;
use std::sync::{Arc, Mutex, Weak};

use smallvec::{SmallVec, smallvec};

use super::watchers::Watchers;
use super::{Action, Argument, Arguments, Node, View};
use crate::kernel::Step;
use crate::primitive::Primitive;
use crate::sync::lock;

/// It ends when its one owner drops it.
pub struct Tape {
    pub(super) start: u64,
    recording: Mutex<Recording>,
}

#[derive(Clone, Default)]
pub struct Recording {
    /// In the order of their making.
    pub records: Vec<Record>,
    /// The nodes that have no record, since a later [trace](super::Trace) answers for them.
    pub hidden: Vec<u64>,
}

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
    /// An op of many nodes.
    Composite(AnyRule),
}

/// Whatever tells the gradient of a composite op.
pub type AnyRule = Arc<dyn Any + Send + Sync>;

impl Tape {
    pub fn begin() -> Arc<Self> {
        Arc::new(Self { start: Node::next_serial(), recording: Mutex::default() })
    }

    /// The same values as a new node on this tape, which is the start of what it records.
    pub fn watch(self: &Arc<Self>, view: &View) -> View {
        view.continued(Watchers::of([view]), Some(Arc::downgrade(self)))
    }

    pub fn finish(self: Arc<Self>) -> Recording {
        std::mem::take(&mut lock(&self.recording))
    }

    /// `results` as nodes that follow from `operands` by `rule` alone.
    pub fn joining(operands: &[View], results: &[View], rule: AnyRule) -> SmallVec<[View; 1]> {
        let both = || operands.iter().chain(results);
        let watchers = Watchers { tapes: Watchers::of(operands).tapes, ..Watchers::of(both()) };
        let joined: SmallVec<_> = results.iter().map(|result| result.stand_in(watchers.clone())).collect();
        let all = Vec::from_iter(both().cloned().map(Argument::View));
        watchers.trace(&Action::Join(Arc::clone(&rule)), &all, &joined);
        let arguments = all[..operands.len()].into();
        watchers.tape(&Record { results: joined.clone(), arguments, origin: Origin::Composite(rule) });
        joined
    }

    /// The same values, as constants for the innermost gradient that is being taken of any, but not for those around it.
    pub fn leaving_innermost(views: &[&View]) -> Vec<View> {
        let start = |tape: &Weak<Self>| tape.upgrade().map(|tape| tape.start);
        let innermost = Watchers::of(views.iter().copied()).tapes.iter().filter_map(start).max();
        let left = |view: &&View| {
            let own = Watchers::of([*view]);
            let tapes: Box<[_]> = own.tapes.iter().filter(|tape| start(tape) != innermost).cloned().collect();
            if tapes.is_empty() { view.detached() } else { view.continued(Watchers { tapes, ..own }, None) }
        };
        views.iter().map(left).collect()
    }

    /// Whether `view` is on a tape that none of `others` is on.
    pub fn has_other_source(view: &View, others: &[&View]) -> bool {
        let known = Watchers::of(others.iter().copied()).tapes;
        Watchers::of([view]).tapes.iter().any(|tape| !known.iter().any(|known| known.ptr_eq(tape)))
    }

    pub(super) fn add(&self, record: &Record, is_hidden: bool) {
        let mut recording = lock(&self.recording);
        match is_hidden {
            true => recording.hidden.extend(record.results.iter().map(View::node_id)),
            false => recording.records.push(record.clone()),
        }
    }
}

impl View {
    pub fn is_on_a_tape(&self) -> bool {
        self.node.watchers().is_some_and(|own| own.tapes.iter().any(|tape| tape.strong_count() > 0))
    }

    /// The same values on no tape.
    pub fn detached(&self) -> Self {
        if !self.is_on_a_tape() {
            return self.clone();
        }
        let watchers = Watchers { tapes: Box::default(), ..Watchers::of([self]) };
        let detached = self.stand_in(watchers.clone());
        watchers.trace(&Action::Detach, &[Argument::View(self.clone())], std::slice::from_ref(&detached));
        detached
    }

    /// The same values as a new node, which `watchers` take for a copy, and from which a `new` tape starts.
    pub(super) fn continued(&self, watchers: Watchers, new: Option<Weak<Tape>>) -> Self {
        let tapes = watchers.tapes.iter().cloned().chain(new).collect();
        let results = smallvec![self.stand_in(Watchers { tapes, ..watchers.clone() })];
        let copy = Primitive::Elementwise(Step::cast(self.node.dtype, self.node.dtype));
        let arguments = smallvec![Argument::View(self.clone())];
        let mut record = Record { results, arguments, origin: Origin::Primitive(copy) };
        watchers.trace(&Action::Same, &record.arguments, &record.results);
        watchers.tape(&record);
        record.results.swap_remove(0)
    }
}
