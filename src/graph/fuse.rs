//! Gathers what is lazy beneath a view into one kernel's program, and stores what should not or cannot be part of it.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use smallvec::SmallVec;

use super::budget::{Budget, Cost, MOST_STEPS};
use super::{Argument, Engine, Factors, Node, Recipe, State, View};
use crate::dtype::{Constant, DType};
use crate::error::{Result, ensure, error};
use crate::kernel::{Program, Value};
use crate::layout::{Layout, PerAxis};
use crate::runtime::Storage;

/// A shared node is stored once this much effort for each element has gone into computing it again.
const RECOMPUTE_EFFORT: u32 = 48;
/// A node that is broadcast is stored if it weighs more than a GPU hides behind its loads...
const BROADCAST_CODE: u32 = 32;
/// ...and repeating it takes more instructions than another dispatch.
const BROADCAST_WORK: u64 = 1 << 26;

/// An expression that one kernel can compute.
#[derive(Default)]
pub struct Fused {
    pub shape: PerAxis<usize>,
    pub program: Program,
    /// What each input of the program reads. Indices have no storage.
    pub inputs: Vec<(Option<Storage>, DType, Layout)>,
    pub scalars: Vec<Constant>,
    pub cost: Cost,
    /// The node and recipe behind the program's product.
    product: Option<(Arc<Node>, Arc<Recipe>)>,
    /// Each node under each view, with the position of its value.
    visited: Vec<(Arc<Node>, Layout, usize)>,
}

impl Fused {
    /// The operands of the matrix product that the program is the epilogue of.
    pub(super) fn factors(&self) -> Option<&Factors> {
        self.product
            .as_ref()
            .and_then(|(_, recipe)| if let Recipe::Matmul(factors) = &**recipe { Some(factors) } else { None })
    }

    /// Takes out the nodes that it reads or computes, some more than once.
    pub(super) fn take_nodes(&mut self) -> impl Iterator<Item = Arc<Node>> {
        self.visited.drain(..).map(|(node, ..)| node)
    }
}

enum Stop {
    /// This node has to be stored first.
    Store(Arc<Node>),
    TooLong,
}

struct Tracer<'a> {
    engine: &'a Engine,
    budget: Budget,
    /// The node that is being stored, which is therefore no place to cut.
    target: Option<&'a Arc<Node>>,
    fused: Fused,
    /// The best place to cut so far, and what it would take off the kernel.
    cut: Option<(Arc<Node>, u32)>,
}

impl Engine {
    /// `view` as a part of another kernel.
    pub(super) fn fuse(&self, view: &View, budget: Budget) -> Result<Fused> {
        let fused = self.fuse_for(view, budget, None)?;
        // A node that is too large to store offers no place to cut, but the part of it in view may fit.
        let part_fits = || self.capabilities.stored_bytes(view.node.dtype, view.layout.distinct().shape()).is_ok();
        if budget.affords_loops(&fused.cost) || !part_fits() {
            return Ok(fused);
        }
        drop(fused);
        self.fuse_for(&self.eval(view)?, budget, None)
    }

    /// All of a lazy node, for the kernel that stores it.
    pub(super) fn fuse_node(&self, view: &View, budget: Budget) -> Result<Fused> {
        self.fuse_for(view, budget, Some(&view.node))
    }

    fn fuse_for(&self, view: &View, budget: Budget, target: Option<&Arc<Node>>) -> Result<Fused> {
        let fused = || Fused { shape: view.layout.shape().into(), ..Fused::default() };
        if view.layout.len() == 0 {
            let (dtype, mut nothing) = (view.node.dtype, fused());
            nothing.program.push(Value::Scalar(dtype));
            nothing.scalars.push(Constant::zero(dtype));
            return Ok(nothing);
        }
        // Each round stores one more node, so this ends.
        loop {
            let mut tracer = Tracer { engine: self, budget, target, fused: fused(), cut: None };
            let uses = target.map_or(0, |node| node.times_fused.load(Ordering::Relaxed));
            let traced = tracer.visit(&view.node, view.layout.clone(), uses);
            let Tracer { mut fused, cut, .. } = tracer;
            let cut = match (traced, cut) {
                (Err(Stop::Store(node)), _) => node,
                (Ok(_), cut) if fused.product.is_some() => match fused.fit_to_product(budget, target) {
                    Ok(()) => return Ok(fused),
                    Err(product) => cut.map(|(node, _)| node).filter(|_| !budget.suits(&fused.cost)).unwrap_or(product),
                },
                (Ok(_), _) if budget.suits(&fused.cost) => return Ok(fused),
                (_, Some((node, _))) => node,
                (Ok(_), None) if budget.can_run(&fused.cost) => return Ok(fused),
                (_, None) => {
                    let (shape, limit) = (view.layout.shape(), self.capabilities.max_tensor_bytes);
                    let (needed, left) = (fused.cost.bindings, budget.bindings);
                    ensure!(
                        fused.cost.steps > 1 || needed <= left,
                        Limit,
                        "the operands of one op take {needed} storage bindings, past this device's limit of {left}"
                    );
                    return Err(error!(
                        Limit,
                        "an expression of shape {shape:?} with {} steps and {} bindings is too much for one kernel, and its \
                         intermediates are past this device's limit of {limit} bytes for a stored tensor",
                        fused.cost.steps,
                        fused.cost.bindings
                    ));
                }
            };
            drop(fused);
            self.store(&cut)?;
        }
    }
}

impl Fused {
    /// Lays the inputs out in the product's shape, or else gives the product to store.
    fn fit_to_product(&mut self, budget: Budget, target: Option<&Arc<Node>>) -> Result<(), Arc<Node>> {
        let Some((node, _)) = &self.product else { return Ok(()) };
        let alone = target.is_some_and(|target| Arc::ptr_eq(target, node));
        let layouts: Option<Vec<_>> = self.inputs.iter().map(|(.., layout)| layout.reshape(&node.shape)).collect();
        let layouts =
            layouts.filter(|_| alone || budget.as_epilogue().suits(&self.cost)).ok_or_else(|| Arc::clone(node))?;
        self.shape = node.shape.clone();
        self.inputs.iter_mut().zip(layouts).for_each(|(input, layout)| input.2 = layout);
        Ok(())
    }
}

impl Tracer<'_> {
    /// Adds `node` under `layout` to the program, for a consumer that has itself been fused `consumer_uses` times.
    ///
    /// This recurses at most `MOST_STEPS` deep.
    fn visit(&mut self, node: &Arc<Node>, layout: Layout, consumer_uses: u32) -> Result<usize, Stop> {
        let seen = self.fused.visited.iter().find(|(seen, seen_as, _)| Arc::ptr_eq(seen, node) && *seen_as == layout);
        if let Some((.., position)) = seen {
            return Ok(*position);
        }
        let value = match node.state() {
            State::Stored(storage) => self.read(Some(storage), node.dtype, &layout),
            State::Lazy(recipe, cost) => {
                let uses = node.times_fused.load(Ordering::Relaxed);
                let is_target = self.target.is_some_and(|target| Arc::ptr_eq(target, node));
                match &*recipe {
                    Recipe::Indices => self.read(None, node.dtype, &layout),
                    Recipe::Matmul(_) => {
                        let whole = layout.is_contiguous() && layout.len() == node.len;
                        let first_use = self.budget.takes_matmul && whole && uses == 0 && self.fused.product.is_none();
                        if !(is_target || first_use) {
                            return Err(Stop::Store(Arc::clone(node)));
                        }
                        self.fused.cost = self.fused.cost + cost;
                        self.fused.product = Some((Arc::clone(node), Arc::clone(&recipe)));
                        Value::Product(node.dtype)
                    }
                    Recipe::Elementwise(elementwise) => {
                        if !is_target {
                            // Counting only the uses beyond its consumer's keeps a chain from being stored link by link.
                            self.consider_storing(node, &layout, &cost, uses.saturating_sub(consumer_uses))?;
                        }
                        self.fused.cost = self.fused.cost + Cost::of_step(elementwise.weight);
                        if self.fused.cost.steps > MOST_STEPS {
                            return Err(Stop::TooLong);
                        }
                        let whole = layout.shape() == &node.shape[..] && layout.is_contiguous();
                        let mut operands = SmallVec::new();
                        for argument in &elementwise.arguments {
                            operands.push(match argument {
                                Argument::Constant(constant) => {
                                    self.fused.scalars.push(*constant);
                                    self.fused.program.push(Value::Scalar(constant.dtype))
                                }
                                Argument::View(view) => {
                                    let through = if whole {
                                        Some(view.layout.clone())
                                    } else {
                                        view.layout.seen_through(&layout)
                                    };
                                    self.visit(&view.node, through.ok_or_else(|| Stop::Store(Arc::clone(node)))?, uses)?
                                }
                            });
                        }
                        Value::Step(elementwise.step.clone(), operands)
                    }
                }
            }
        };
        let position = self.fused.program.push(value);
        self.fused.visited.push((Arc::clone(node), layout, position));
        Ok(position)
    }

    fn read(&mut self, storage: Option<Storage>, dtype: DType, layout: &Layout) -> Value {
        let mut bound = self.fused.inputs.iter().filter_map(|(storage, ..)| storage.as_ref());
        let new = storage.as_ref().filter(|storage| !bound.any(|bound| Arc::ptr_eq(&bound.buffer, &storage.buffer)));
        let cost = new.map_or(Cost { reads: 1, ..Cost::default() }, |storage| {
            Cost::of_buffer(storage, &self.engine.capabilities)
        });
        self.fused.cost = self.fused.cost + cost;
        self.fused.inputs.push((storage, dtype, layout.clone()));
        Value::Input(dtype)
    }

    /// Stops for a node that is cheaper stored than computed again, and notes it as a place to cut.
    fn consider_storing(&mut self, node: &Arc<Node>, layout: &Layout, cost: &Cost, repeats: u32) -> Result<(), Stop> {
        if node.dtype.bytes_for(node.len) > self.engine.capabilities.max_tensor_bytes {
            return Ok(());
        }
        let recomputed = layout.len() as u64 * u64::from(repeats) * u64::from(cost.effort())
            >= node.len as u64 * u64::from(RECOMPUTE_EFFORT);
        let broadcast = layout.len() / 2 >= node.len
            && cost.weight.code >= BROADCAST_CODE
            && layout.len() as u64 * u64::from(cost.weight.code) >= BROADCAST_WORK;
        if recomputed || broadcast {
            return Err(Stop::Store(Arc::clone(node)));
        }
        let relief = cost.effort().saturating_add(cost.steps);
        if self.cut.as_ref().is_none_or(|(_, best)| relief > *best) {
            self.cut = Some((Arc::clone(node), relief));
        }
        Ok(())
    }
}
