//! Makes nodes.

use std::sync::Arc;

use smallvec::smallvec;

use super::node::Recipe;
use super::snapshot::Snapshot;
use super::{Argument, Arguments, Engine, Node, View};
use crate::dtype::DType;
use crate::error::Result;
use crate::kernel::Step;
use crate::layout::checked_len;
use crate::plan::{PADDING, Routine};
use crate::primitive::Primitive;

impl Engine {
    pub fn upload(&self, data: &[u8], dtype: DType, shape: &[usize]) -> Result<View> {
        let bytes = self.capabilities.stored_bytes(dtype, shape)?;
        self.backlog.note_stored(bytes);
        Ok(View::stored(self.runtime.upload(data, bytes.next_multiple_of(PADDING))?, dtype, shape))
    }

    /// `step` on `arguments`, which have `shape`.
    pub fn elementwise(&self, step: Step, mut arguments: Arguments, shape: &[usize]) -> Result<View> {
        resolve(&mut arguments);
        let (dtype, device) = (step.dtype, &self.capabilities);
        let views = arguments.iter().filter_map(Argument::view);
        let bindings: usize = views.map(|view| device.bindings_for(view.node.bytes)).sum();
        let view = self.add_node(Primitive::Elementwise(step), arguments, &[(dtype, shape)])?;
        // An op with more operands than one kernel binds is refused now. Only planning tells, since lazy ones may share.
        if bindings >= device.bindings && !view.is_placeholder() {
            let mut snapshot = Snapshot::beneath([Arc::clone(&view.node)]);
            snapshot.defer(|node| node.serial == view.node.serial);
            snapshot.with_graph(|graph| self.schedule(graph)).0?;
        }
        Ok(view)
    }

    /// The `results` of `routine` on `operands`.
    pub fn call<'v, const N: usize>(
        &self,
        routine: impl Routine + 'static,
        operands: impl IntoIterator<Item = &'v View>,
        results: [(DType, &[usize]); N],
    ) -> Result<[View; N]> {
        let all = self.call_shared(Arc::new(routine), &mut operands.into_iter(), &results)?;
        Ok(std::array::from_fn(|number| self.result_of(&all, &results, number)))
    }

    /// The node that has all of them.
    pub fn call_shared(
        &self,
        routine: Arc<dyn Routine>,
        operands: &mut dyn Iterator<Item = &View>,
        results: &[(DType, &[usize])],
    ) -> Result<View> {
        let device = &self.capabilities;
        for &(dtype, shape) in results {
            match results.len() == 1 && routine.narrowing_room(device).is_some() {
                true => device.narrowest_bytes(dtype, shape)?,
                false => device.stored_bytes(dtype, shape)?,
            };
        }
        let (mut arguments, mut base) = (Arguments::new(), None);
        for (operand, given) in operands.enumerate() {
            let mut view = given.clone().resolved();
            // The node may get a copy of it instead.
            super::uses::note(&view);
            if routine.operand_room(operand, device, 0).is_none() {
                view = self.storable(given)?;
            } else if view.node.bytes > device.max_tensor_bytes {
                // Such a node offers no place to cut an expression that is too heavy to fuse, but its part may.
                view =
                    self.storable(given).or_else(|refusal| if view.node.fuses() { Ok(view) } else { Err(refusal) })?;
            }
            // An update in place must not read what it is overwriting.
            let base = *base.get_or_insert(Arc::as_ptr(&view.node));
            let is_base = routine.updates() && operand > 0 && Arc::as_ptr(&view.node) == base;
            arguments.push(Argument::View(if is_base { view.compacted(false) } else { view }));
        }
        self.add_node(Primitive::Routine(routine), arguments, results)
    }

    /// One of the `results` of the node that has `all`.
    pub fn result_of(&self, all: &View, results: &[(DType, &[usize])], number: usize) -> View {
        if results.len() == 1 {
            return all.clone();
        }
        let (dtype, shape) = results[number];
        let own = View::lazy(Primitive::Sibling(number), smallvec![Argument::View(all.clone())], dtype, shape);
        self.backlog.note_read(&all.node);
        own
    }

    /// The node of `primitive` on `arguments`, as a view of the first of its `results`.
    pub fn apply(&self, primitive: Primitive, mut arguments: Arguments, results: &[(DType, &[usize])]) -> Result<View> {
        resolve(&mut arguments);
        self.add_node(primitive, arguments, results)
    }

    /// Every op ends here.
    fn add_node(&self, primitive: Primitive, arguments: Arguments, results: &[(DType, &[usize])]) -> Result<View> {
        let ((dtype, shape), siblings) = (results[0], &results[1..]);
        checked_len(shape)?;
        let is_routine = primitive.routine().is_some();
        let recipe = Recipe { primitive, arguments };
        recipe.views().for_each(super::uses::note);
        recipe.views().for_each(|view| self.backlog.note_read(&view.node));
        let siblings = siblings.iter().map(|&(dtype, shape)| (dtype, shape.into())).collect();
        let node = Node::new(recipe, dtype, shape, siblings, false);
        self.admit(&node, is_routine)?;
        Ok(View::of(node))
    }
}

fn resolve(arguments: &mut Arguments) {
    for argument in arguments {
        if let Argument::View(view) = argument
            && let Some(source) = view.in_source()
        {
            *view = source;
        }
    }
}
