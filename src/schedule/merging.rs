//! Makes one kernel of two. A merged kernel runs where the later of them would have.

use std::cmp::Reverse;

use smallvec::SmallVec;

use super::{Id, Kernel, Scheduler, Wish};
use crate::kernel::Value;
use crate::layout::{Layout, PerAxis};
use crate::plan::Room;
use crate::primitive::Primitive;

impl Scheduler<'_> {
    /// Lets each routine whose result has one use apply the elementwise kernel that uses it.
    pub(super) fn merge_epilogues(&self, kernels: &mut [Option<Kernel>]) {
        let mut uses = vec![0_usize; kernels.len()];
        kernels.iter().flatten().flat_map(Kernel::reads).for_each(|id| uses[id] += 1);
        for id in (0..kernels.len()).filter(|&id| self.graph[id].fuses()) {
            let (earlier, [Some(kernel), ..]) = kernels.split_at_mut(id) else { continue };
            let inputs = kernel.body.inputs.iter().enumerate().filter_map(|(input, (read, _))| Some((input, (*read)?)));
            let mut sources: SmallVec<[_; 4]> = inputs.filter(|&(_, source)| uses[source] == 1).collect();
            sources.sort_unstable_by_key(|&(_, source)| Reverse(source));
            for (input, source) in sources {
                if earlier[source].as_ref().is_some_and(|routine| self.make_epilogue(kernel, input, source, routine)) {
                    kernel.routine = earlier[source].take().and_then(|routine| routine.routine);
                    break;
                }
            }
        }
    }

    /// Rewrites `kernel` to take its `input` from the routine `source`, in that one's shape, if that is possible.
    fn make_epilogue(&self, kernel: &mut Kernel, input: usize, source: Id, routine: &Kernel) -> bool {
        let (vertex, device, body) = (&self.graph[source], self.context.device, &mut kernel.body);
        let Some(weight) = vertex.primitive().and_then(Primitive::routine).and_then(|own| own.epilogue_room(device))
        else {
            return false;
        };
        let Some(order) = order_of(&body.inputs[input].1, vertex.len()) else { return false };
        let in_shape = |layout: &Layout| layout.pick(order.iter().copied()).reshape(vertex.shape);
        let inputs: Option<Vec<_>> = body.inputs.iter().map(|(id, layout)| Some((*id, in_shape(layout)?))).collect();
        let (Some(mut inputs), Some(target)) = (inputs, in_shape(&kernel.targets[0])) else { return false };

        // Whatever may be asked for later would run the routine again, unless its own result is stored as well.
        let is_wanted = |id: Id| self.graph[id].is_held || self.graph[id].wish == Wish::Store;
        let is_kept = is_wanted(source)
            || body.computes.iter().any(|&id| id > source && id != kernel.outputs[0] && is_wanted(id));
        let operands: usize = routine.expressions().map(|operand| operand.cost.bindings as usize).sum();
        // The body's cost counts the routine's result as a binding, and one is left for scratch.
        let spared = if is_kept { 0 } else { device.bindings_for(vertex.bytes()) };
        let bindings = (self.room_for(&kernel.outputs).bindings + spared).saturating_sub(operands + 1);
        if !body.cost.suits(Room { weight, bindings }) {
            return false;
        }

        inputs.remove(input);
        let mut positions =
            (0..body.program.values.len()).filter(|&at| matches!(body.program.values[at], Value::Input(_)));
        let Some(position) = positions.nth(input) else { return false };
        body.program.values[position] = Value::Product(vertex.dtype);
        (body.inputs, body.shape, kernel.targets[0]) = (inputs, vertex.shape.into(), target);
        if is_kept {
            body.program.side_results.push(position);
            kernel.outputs.push(source);
            kernel.targets.push(Layout::contiguous(vertex.shape));
        }
        true
    }

    /// Makes one kernel of elementwise ones that have one shape, where one reads the other or both read one input.
    pub(super) fn merge_siblings(&self, kernels: &mut [Option<Kernel>]) {
        // For each node, the elementwise kernel that stores it and the last one that read it.
        let mut writers: Vec<Option<Id>> = vec![None; kernels.len()];
        let mut readers = writers.clone();
        let mut is_movable = vec![false; kernels.len()];
        for id in 0..kernels.len() {
            let Some(mut kernel) = kernels[id].take() else { continue };
            let is_elementwise = kernel.routine.is_none() && self.graph[id].fuses() && self.graph[id].len() > 0;
            if is_elementwise {
                let is_large = |read: Id| self.graph[read].len() >= self.graph[id].len();
                let partners =
                    kernel.reads().flat_map(|read| [writers[read], readers[read].filter(|_| is_large(read))]);
                let mut partners: SmallVec<[Id; 8]> = partners.flatten().filter(|&other| is_movable[other]).collect();
                partners.sort_unstable();
                partners.dedup();
                for other in partners.into_iter().rev() {
                    if kernels[other].as_ref().is_some_and(|earlier| self.absorb(&mut kernel, earlier)) {
                        (kernels[other], is_movable[other]) = (None, false);
                    }
                }
                kernel.outputs.iter().for_each(|&output| writers[output] = Some(id));
                is_movable[id] = true;
            }
            for read in kernel.reads() {
                writers[read].into_iter().for_each(|writer| is_movable[writer] = false);
                readers[read] = if is_elementwise { Some(id) } else { readers[read] };
            }
            kernels[id] = Some(kernel);
        }
    }

    fn absorb(&self, kernel: &mut Kernel, earlier: &Kernel) -> bool {
        let outputs: SmallVec<[Id; 1]> = kernel.outputs.iter().chain(&earlier.outputs).copied().collect();
        let room = self.room_for(&outputs);
        if kernel.body.shape != earlier.body.shape || room.bindings == 0 {
            return false;
        }
        let Some(body) = self.trace_outputs(&outputs).ok().filter(|body| body.cost.suits(room)) else { return false };
        // A node that was stored for another kernel's sake may have a kernel that runs later.
        if body.reads().any(|read| !kernel.reads().chain(earlier.reads()).any(|known| known == read)) {
            return false;
        }
        kernel.targets.extend(earlier.targets.iter().cloned());
        (kernel.outputs, kernel.body) = (outputs, body);
        true
    }
}

/// The order of the axes in which `layout` runs through `len` elements one by one, if there is one. Its last axis has to
/// stay last, or a routine's neighbouring threads would store far apart.
fn order_of(layout: &Layout, len: usize) -> Option<PerAxis<usize>> {
    let order = layout.by_stride(0..layout.rank());
    let last = (0..layout.rank()).rfind(|&axis| layout.shape()[axis] > 1);
    let is_whole = len > 0 && layout.len() == len && layout.pick(order.iter().copied()).is_contiguous();
    (is_whole && layout.fastest_axis() == last).then_some(order)
}
