//! The steps of a trace that its results need, and running them again.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::vmap::{self, Batch};
use crate::dtype::DType;
use crate::error::{Result, error};
use crate::graph::{Action, Argument, Source, TraceLog, TraceStep, View};
use crate::kernel::Step;
use crate::layout::Layout;
use crate::plan::Routine;
use crate::primitive::Primitive;
use crate::{Device, Tensor};

/// A value for each example of a batch.
#[derive(Clone)]
pub(super) struct Batched {
    pub tensor: Tensor,
    /// Whether its first axis runs over the examples. Otherwise they all share it.
    pub is_mapped: bool,
}

impl Batched {
    pub fn mapped(tensor: Tensor) -> Self {
        Self { tensor, is_mapped: true }
    }

    pub fn shared(tensor: Tensor) -> Self {
        Self { tensor, is_mapped: false }
    }

    /// That of one example.
    pub fn shape(&self) -> &[usize] {
        &self.tensor.shape()[usize::from(self.is_mapped)..]
    }

    /// The number of examples, unless they share it.
    pub fn size(&self) -> Option<usize> {
        self.is_mapped.then(|| self.tensor.shape()[0])
    }

    /// With a first axis for `size` examples.
    pub fn for_each(&self, size: usize) -> Tensor {
        let own = &self.tensor;
        if self.is_mapped { own.clone() } else { own.with_layout(own.layout().repeat_at(0, &[size])) }
    }

    /// The view `layout` of each example's elements in row-major order.
    fn viewed(&mut self, layout: &Layout, is_detached: bool) -> Result<Self> {
        let len = self.shape().iter().product();
        let layout = self.size().map_or_else(|| layout.clone(), |size| layout.stacked(size, len));
        if self.tensor.layout().seen_through(&layout).is_none() {
            // The copy stays, or each such view would make another.
            self.tensor = self.tensor.copied()?;
        }
        let whole = if is_detached { self.tensor.stop_gradient()? } else { self.tensor.clone() };
        Ok(Self { tensor: whole.seen_as(&layout)?, is_mapped: self.is_mapped })
    }
}

/// It holds no tensor.
pub(super) struct Program {
    inputs: Vec<u64>,
    /// Each with the nodes that no later one needs.
    steps: Vec<(TraceStep, Vec<u64>)>,
    outputs: Vec<Source>,
}

impl Program {
    /// What `outputs` need of `log`, and the views that this captures, each once.
    pub fn new<'v>(log: TraceLog, inputs: Vec<u64>, outputs: impl Iterator<Item = &'v View>) -> (Self, Vec<View>) {
        let mut needed = HashSet::new();
        let outputs = Vec::from_iter(outputs.map(|view| {
            needed.insert(view.node_id());
            Source::Own(view.node_id(), view.layout.clone())
        }));
        let (mut steps, mut captured, mut places) = (Vec::new(), Vec::new(), HashMap::new());
        for mut step in log.steps.into_iter().rev() {
            let mut spent = Vec::from_iter(step.nodes.iter().copied().filter(|node| !needed.contains(node)));
            if spent.len() == step.nodes.len() {
                continue;
            }
            for source in &mut step.arguments {
                match source {
                    Source::Own(node, _) => spent.extend(needed.insert(*node).then_some(*node)),
                    Source::Captured(place, _) => {
                        let view = &log.captured[*place];
                        *place = *places.entry((view.node_id(), &view.layout)).or_insert_with(|| {
                            captured.push(view.clone());
                            captured.len() - 1
                        });
                    }
                    Source::Constant(_) => {}
                }
            }
            steps.push((step, spent));
        }
        steps.reverse();
        (Self { inputs, steps, outputs }, captured)
    }

    pub fn reads_leak(&self) -> bool {
        self.steps.iter().any(|(step, _)| step.reads_leak)
    }

    /// Its outputs, for these in place of its placeholders and of what it captured.
    ///
    /// The steps are ordinary ops, so they are lazy, and join the tapes and traces around them.
    pub fn replay(&self, inputs: &[Batched], captured: &[Tensor]) -> Result<Vec<Batched>> {
        let mut values = Values {
            own: self.inputs.iter().copied().zip(inputs.iter().map(|input| vec![input.clone()])).collect(),
            captured: captured.iter().cloned().map(Batched::shared).collect(),
        };
        for (step, spent) in &self.steps {
            let number = if let Action::Primitive(Primitive::Sibling(number)) = step.action { number } else { 0 };
            let operands = step.arguments.iter().filter_map(|source| values.get(source, number, step.is_nested));
            let results = run(step, &operands.collect::<Result<Vec<_>>>()?)?;
            let each = results.chunks(results.len() / step.nodes.len()).map(<[_]>::to_vec);
            values.own.extend(step.nodes.iter().copied().zip(each));
            // Only what nothing holds is fused away, or updated in place.
            spent.iter().for_each(|node| drop(values.own.remove(node)));
        }
        self.outputs.iter().filter_map(|source| values.get(source, 0, false)).collect()
    }
}

struct Values {
    /// The results of each node.
    own: HashMap<u64, Vec<Batched>>,
    captured: Vec<Batched>,
}

impl Values {
    /// What `source` views, unless it is a constant. Past the first, a node's results are taken whole.
    fn get(&mut self, source: &Source, result: usize, is_detached: bool) -> Option<Result<Batched>> {
        Some(match source {
            Source::Constant(_) => return None,
            Source::Captured(place, layout) => self.captured[*place].viewed(layout, is_detached),
            Source::Own(node, layout) => match self.own.get_mut(node) {
                Some(results) if result > 0 => Ok(results[result].clone()),
                Some(results) => results[0].viewed(layout, is_detached),
                None => Err(error!(Driver, "a trace lost a node")),
            },
        })
    }
}

fn run(step: &TraceStep, operands: &[Batched]) -> Result<Vec<Batched>> {
    let (first, size) = (&operands[0], operands.iter().find_map(Batched::size));
    let results = Vec::from_iter(step.results.iter().map(|(dtype, shape)| (*dtype, &shape[..])));
    let tensors = |values: &[Batched]| Vec::from_iter(values.iter().map(|value| value.tensor.clone()));
    let batch = size.map(|size| Batch { size, operands, results: &results });
    let made = match (&step.action, batch) {
        (Action::Same, _) => vec![first.tensor.clone().detachable()?],
        (Action::Detach, _) => vec![first.tensor.stop_gradient()?],
        (Action::Primitive(Primitive::Sibling(_)), _) => vec![first.tensor.clone()],
        (Action::Join(rule), None) => {
            let (inputs, outputs) = operands.split_at(operands.len() - results.len());
            Tensor::joined_by(&tensors(inputs), Arc::clone(rule), tensors(outputs))
        }
        (Action::Join(rule), Some(batch)) => vmap::composite(rule, &batch),
        (Action::Primitive(_), Some(batch)) if batch.size == 0 => batch.zeros()?,
        (Action::Primitive(Primitive::Elementwise(own)), _) => {
            let each = operands.iter().map(|x| size.map_or_else(|| x.tensor.clone(), |size| x.for_each(size)));
            let shape = [size.as_slice(), results[0].1].concat();
            vec![elementwise(first.tensor.device(), own, &step.arguments, each, &shape)?]
        }
        (Action::Primitive(Primitive::Pick(axis)), None) => {
            vec![first.tensor.take_in_range(&operands[1].tensor, *axis)?]
        }
        (Action::Primitive(Primitive::Pick(axis)), Some(batch)) => vec![vmap::pick(*axis, &batch)?],
        (Action::Primitive(Primitive::Routine(own)), None) => applied(Arc::clone(own), &tensors(operands), &results)?,
        (Action::Primitive(Primitive::Routine(own)), Some(batch)) => {
            vmap::routine(own, &batch).map_err(|error| error.renamed(own.name()))?
        }
        (Action::Primitive(Primitive::Indices), _) => {
            return Err(error!(Driver, "a trace has a step without operands"));
        }
    };
    Ok(made.into_iter().map(|tensor| Batched { tensor, is_mapped: size.is_some() }).collect())
}

/// This is the batch rule of every elementwise op too.
fn elementwise(
    device: &Device,
    step: &Step,
    sources: &[Source],
    mut operands: impl Iterator<Item = Tensor>,
    shape: &[usize],
) -> Result<Tensor> {
    let arguments = sources.iter().filter_map(|source| match source {
        Source::Constant(value) => Some(Argument::Constant(*value)),
        _ => operands.next().map(|operand| Argument::View(operand.view)),
    });
    Ok(Tensor::on(device, device.engine().elementwise(step.clone(), arguments.collect(), shape)?))
}

/// The `results` of `routine` on `operands`.
pub(super) fn applied(
    routine: Arc<dyn Routine>,
    operands: &[Tensor],
    results: &[(DType, &[usize])],
) -> Result<Vec<Tensor>> {
    let (first, engine) = (&operands[0], operands[0].engine());
    let all = engine.call_shared(routine, &mut operands.iter().map(|operand| &operand.view), results)?;
    Ok((0..results.len()).map(|number| first.with_view(engine.result_of(&all, results, number))).collect())
}
