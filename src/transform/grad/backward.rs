//! The pass over a tape, from its last record to its first.

use std::collections::HashSet;
use std::sync::Arc;

use super::cotangents::{Cotangents, Entries};
use super::{Pullback, Tensor, rules};
use crate::dtype::{DType, Kind};
use crate::error::{Result, error};
use crate::graph::{AnyRule, Argument, Origin, Record, Recording, View};
use crate::transform::trace::leak;

/// For each input of a call, what it adds to that one's gradient. `None` is zeros.
///
/// A share may have any float or complex dtype, and any shape that broadcasts with its input's.
pub type Shares = Vec<Option<Tensor>>;

/// The rule of a composite op.
type Rule = Box<dyn Fn(&Backward) -> Result<Shares> + Send + Sync>;

/// `rule` in the form in which tapes and traces keep it.
pub fn any_rule(rule: impl Fn(&Backward) -> Result<Shares> + Send + Sync + 'static) -> AnyRule {
    Arc::new(Box::new(rule) as Rule)
}

/// One step of a function, as its rule sees it.
pub struct Backward {
    pub inputs: Vec<Tensor>,
    pub outputs: Vec<Tensor>,
    /// The gradient by each output. At least one is there.
    pub cotangents: Vec<Option<Tensor>>,
    pub wanted: Vec<bool>,
    /// For a step of several outputs, how often each of their elements was read on the way to the result.
    pub reads: Vec<Option<Tensor>>,
}

impl Backward {
    /// The gradient by an output.
    pub fn cotangent(&self, output: usize) -> Result<Tensor> {
        self.cotangents[output].clone().map_or_else(|| self.outputs[output].zeros_like(), Ok)
    }

    /// Which elements of an output were read on the way to the result, be their cotangents 0 or not.
    pub fn read(&self, output: usize) -> Result<Tensor> {
        self.reads[output].clone().map_or_else(|| self.outputs[output].zeros_like(), Ok)?.ne(0)
    }

    /// The first input and output, and the gradient by that, with narrow floats as `f32`.
    pub fn widened(&self) -> Result<[Tensor; 3]> {
        Ok([widened(&self.inputs[0])?, widened(&self.outputs[0])?, widened(&self.cotangent(0)?)?])
    }

    pub fn shares_by(&self, rule: &AnyRule) -> Result<Shares> {
        rule.downcast_ref::<Rule>().ok_or_else(|| error!(Driver, "a tape lost a rule"))?(self)
    }

    /// The `share` of each input that wants one.
    pub fn each(&self, mut share: impl FnMut(usize) -> Result<Tensor>) -> Result<Shares> {
        self.wanted.iter().enumerate().map(|(input, wanted)| wanted.then(|| share(input)).transpose()).collect()
    }
}

pub fn widened(x: &Tensor) -> Result<Tensor> {
    x.converted(x.dtype().computed_in())
}

impl Pullback {
    /// Each record is dropped once it is passed, which frees what only it holds.
    pub(in crate::transform) fn run(self, seeds: &[Tensor]) -> Result<Vec<Tensor>> {
        let Self { inputs, outputs, recording: Recording { mut records, hidden } } = self;
        let Some(any) = inputs.first() else { return Ok(Vec::new()) };
        let hidden = HashSet::from_iter(hidden);
        refuse_hidden(&outputs, &hidden)?;
        let made = records.iter().flat_map(|record| &record.results);
        let on_tape: HashSet<u64> = inputs.iter().map(|input| &input.view).chain(made).map(View::node_id).collect();
        let siblings = records.iter().filter(|record| record.results.len() > 1).flat_map(|record| &record.results);
        let siblings: HashSet<u64> = siblings.map(View::node_id).collect();
        let (mut cotangents, mut reads) = (Cotangents::default(), Cotangents::default());
        let note = |reads: &mut Cotangents, of: &Tensor| match siblings.contains(&of.view.node_id()) {
            true => reads.add(of, of.ones_like()?),
            false => Ok(()),
        };
        for (output, seed) in outputs.iter().zip(seeds).filter(|(output, _)| on_tape.contains(&output.view.node_id())) {
            output.device.check_same(&seed.device)?;
            cotangents.add(output, fitted(seed.clone(), output)?)?;
            note(&mut reads, output)?;
        }
        drop(outputs);

        while let Some(Record { results, arguments, origin }) = records.pop() {
            let device = any.device();
            let outputs: Vec<Tensor> = results.into_iter().map(|view| Tensor::on(device, view)).collect();
            let found = outputs.iter().map(|output| cotangents.take(output)).collect::<Result<Vec<_>>>()?;
            if found.iter().all(Option::is_none) {
                continue;
            }
            let views = arguments.into_iter().map(|argument| match argument {
                Argument::View(view) => view,
                Argument::Constant(value) => View::constant(value, outputs[0].shape()),
            });
            let inputs: Vec<Tensor> = views.map(|view| Tensor::on(device, view)).collect();
            refuse_hidden(&inputs, &hidden)?;
            let wanted =
                inputs.iter().map(|input| on_tape.contains(&input.view.node_id()) && !input.is_empty()).collect();
            let read = outputs.iter().map(|output| reads.take(output)).collect::<Result<_>>()?;
            let call = Backward { inputs, outputs, cotangents: found, wanted, reads: read };
            let shares = match &origin {
                _ if !call.wanted.contains(&true) => continue,
                // The tape has kept none of its values, which a rule might look at.
                Origin::Primitive(primitive) if primitive.is_copy() => call.cotangents.clone(),
                Origin::Primitive(primitive) => match rules::lookups::of(primitive, &call)? {
                    Some(entries) => {
                        if siblings.contains(&call.inputs[0].view.node_id()) {
                            let (axes, positions) = (entries.axes.clone(), entries.positions.clone());
                            let ones = Entries { axes, positions, values: entries.values.ones_like()? };
                            reads.add_entries(&call.inputs[0], ones)?;
                        }
                        cotangents.add_entries(&call.inputs[0], entries)?;
                        continue;
                    }
                    None => rules::of(primitive, &call)?,
                },
                Origin::Composite(rule) => call.shares_by(rule)?,
            };
            for ((input, share), wanted) in call.inputs.iter().zip(shares).zip(call.wanted) {
                if let Some(share) = share.filter(|_| wanted) {
                    cotangents.add(input, fitted(share, input)?)?;
                    note(&mut reads, input)?;
                }
            }
        }
        inputs.iter().map(|input| cotangents.take(input)?.map_or_else(|| input.zeros_like(), Ok)).collect()
    }
}

fn refuse_hidden(tensors: &[Tensor], hidden: &HashSet<u64>) -> Result<()> {
    if tensors.iter().any(|tensor| hidden.contains(&tensor.view.node_id())) { Err(leak()) } else { Ok(()) }
}

/// `share` in the shape and dtype of `input`: summed over what was broadcast, and of a real input its real part.
pub fn fitted(mut share: Tensor, input: &Tensor) -> Result<Tensor> {
    let (shape, dtype): (_, DType) = (input.shape(), input.dtype());
    if share.dtype().kind() == Kind::Complex && dtype.kind() != Kind::Complex {
        share = share.real()?;
    }
    let spare = share.rank().saturating_sub(shape.len());
    let is_repeat = |&axis: &usize| {
        let own = (axis + shape.len()).checked_sub(share.rank());
        share.shape()[axis] != 1 && own.is_none_or(|own| shape[own] == 1)
    };
    let repeats: Vec<usize> = (0..share.rank()).filter(is_repeat).collect();
    let summed = if repeats.is_empty() { share } else { share.sum(crate::keepdims(repeats))? };
    summed.without_axes(&Vec::from_iter(0..spare)).converted(dtype)?.broadcast_to(shape)
}
