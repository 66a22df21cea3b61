//! Makes nodes.

use std::sync::Arc;

use smallvec::{SmallVec, smallvec};

use super::budget::Cost;
use super::{Argument, Elementwise, Engine, Recipe, State, View};
use crate::dtype::{Constant, DType};
use crate::error::Result;
use crate::kernel::{Step, Weight};
use crate::layout::checked_len;
use crate::plan::PADDING;
use crate::runtime::Storage;
use crate::sync::lock;

impl Engine {
    pub fn upload(&self, data: &[u8], dtype: DType, shape: &[usize]) -> Result<View> {
        let bytes = self.capabilities.stored_bytes(dtype, shape)?;
        Ok(View::stored(self.runtime.upload(data, bytes.next_multiple_of(PADDING))?, dtype, shape))
    }

    /// `step` on `arguments`, which have `shape`. Nothing runs unless the graph has grown past one kernel.
    pub fn elementwise(&self, step: Step, arguments: SmallVec<[Argument; 2]>, shape: &[usize]) -> Result<View> {
        if checked_len(shape)? == 0 {
            return Ok(View::empty(step.dtype, shape));
        }
        let weight = self.weight(&step, arguments.iter().map(Argument::dtype).collect());
        // This counts a shared node once for each path to it, so it can only be too high.
        let estimate = arguments.iter().fold(Cost::of_step(weight), |cost, argument| match argument {
            Argument::View(view) => cost + view.node.cost(self),
            Argument::Constant(_) => cost,
        });
        let dtype = step.dtype;
        let recipe = Arc::new(Recipe::Elementwise(Elementwise { step, weight, arguments }));
        let view = View::of(State::Lazy(Arc::clone(&recipe), estimate), dtype, shape);
        let budget = self.budget_for(&view.node);
        if !budget.suits(&estimate) {
            let cost = self.fuse_node(&view, budget)?.cost;
            *lock(&view.node.state) = State::Lazy(recipe, cost);
        }
        Ok(view)
    }

    /// `view` in `dtype`, as a node of its own.
    pub fn cast(&self, view: &View, dtype: DType) -> Result<View> {
        self.elementwise(
            Step::cast(view.node.dtype, dtype),
            smallvec![Argument::View(view.clone())],
            view.layout.shape(),
        )
    }

    /// The product of `[batch.., m, k]` and `[batch.., k, n]`, both cast to `dtype`.
    pub fn matmul(&self, [a, b]: [&View; 2], batch: &[usize], dtype: DType) -> Result<View> {
        let last_two = |view: &View| view.layout.shape()[view.layout.rank() - 2..].to_vec();
        let shape = [batch, &last_two(a)[..1], &last_two(b)[1..]].concat();
        if self.capabilities.stored_bytes(dtype, &shape)? == 0 || a.layout.len() == 0 {
            return Ok(View::constant(Constant::zero(dtype), &shape));
        }
        let stored = |view: &View| {
            let (storage, layout) = self.storage_of(view)?;
            Result::<_>::Ok((storage, view.node.dtype, layout.broadcast_to(&[batch, &last_two(view)].concat())?))
        };
        let operands = [stored(a)?, stored(b)?];
        let cost =
            Cost::of_buffer(&operands[0].0, &self.capabilities) + Cost::of_buffer(&operands[1].0, &self.capabilities);
        let recipe = Recipe::Matmul(operands);
        Ok(View::of(State::Lazy(Arc::new(recipe), cost), dtype, &shape))
    }
}

impl View {
    pub fn stored(storage: Storage, dtype: DType, shape: &[usize]) -> Self {
        Self::of(State::Stored(storage), dtype, shape)
    }

    /// A tensor of no elements, which depends on nothing.
    pub(super) fn empty(dtype: DType, shape: &[usize]) -> Self {
        Self::constant(Constant::zero(dtype), shape)
    }

    /// `value` everywhere in `shape`, which has to be within the limits.
    pub fn constant(value: Constant, shape: &[usize]) -> Self {
        let (dtype, arguments) = (value.dtype, smallvec![Argument::Constant(value)]);
        let recipe =
            Recipe::Elementwise(Elementwise { step: Step::cast(dtype, dtype), weight: Weight::default(), arguments });
        Self::of(State::Lazy(Arc::new(recipe), Cost::of_step(Weight::default())), dtype, shape)
    }
}
