//! Makes nodes.

use std::sync::Arc;

use smallvec::smallvec;

use super::node::{Recipe, State};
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
    pub fn elementwise(&self, step: Step, arguments: Arguments, shape: &[usize]) -> Result<View> {
        let (dtype, device) = (step.dtype, &self.capabilities);
        let views = arguments.iter().filter_map(Argument::view);
        let bindings: usize = views.map(|view| device.bindings_for(view.node.dtype.bytes_for(view.node.len()))).sum();
        let view = self.apply(Primitive::Elementwise(step), arguments, &[(dtype, shape)])?;
        // An op with more operands than one kernel binds is refused now. Only planning tells, since lazy ones may share.
        if bindings >= device.bindings {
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
        results.iter().try_for_each(|(dtype, shape)| self.capabilities.stored_bytes(*dtype, shape).map(drop))?;
        let (mut arguments, mut base) = (Arguments::new(), None);
        for (operand, view) in operands.into_iter().enumerate() {
            let mut view = view.clone().resolved();
            if routine.operand_room(operand, &self.capabilities, 0).is_none() {
                view = self.storable(view)?;
            } else if view.node.dtype.bytes_for(view.node.len()) > self.capabilities.max_tensor_bytes {
                // Such a node offers no place to cut an expression that is too heavy to fuse, but its part may.
                view = self.storable(view.clone()).unwrap_or(view);
            }
            // An update in place must not read what it is overwriting.
            let base = *base.get_or_insert(Arc::as_ptr(&view.node));
            let is_base = routine.updates() && operand > 0 && Arc::as_ptr(&view.node) == base;
            arguments.push(Argument::View(if is_base { view.compacted() } else { view }));
        }
        let all = self.apply(Primitive::Routine(Arc::new(routine)), arguments, &results)?;
        Ok(std::array::from_fn(|number| match (N, results[number]) {
            (1, _) => all.clone(),
            (_, (dtype, shape)) => {
                View::lazy(Primitive::Sibling(number), smallvec![Argument::View(all.clone())], dtype, shape)
            }
        }))
    }

    /// The node of `primitive` on `arguments`, as a view of the first of its `results`. Every op ends here.
    pub fn apply(&self, primitive: Primitive, mut arguments: Arguments, results: &[(DType, &[usize])]) -> Result<View> {
        let ((dtype, shape), siblings) = (results[0], &results[1..]);
        checked_len(shape)?;
        for argument in &mut arguments {
            if let Argument::View(view @ View { part: Some(_), .. }) = argument {
                *view = view.clone().resolved();
            }
        }
        let is_routine = primitive.routine().is_some();
        let recipe = Recipe { primitive, arguments };
        let siblings = siblings.iter().map(|&(dtype, shape)| (dtype, shape.into())).collect();
        let node = Node::new(State::Lazy(Arc::new(recipe)), dtype, shape, siblings);
        self.admit(&node, is_routine)?;
        Ok(View::of(node))
    }
}
