//! Lets a routine apply the elementwise kernel that uses its result.

use smallvec::{SmallVec, smallvec};

use super::{Fusion, Id, Scheduler, StoreRequest};
use crate::kernel::ProgramValue;
use crate::layout::{Layout, PerAxis};
use crate::plan::Room;
use crate::primitive::Primitive;

impl Scheduler<'_> {
    /// Lets each routine whose result has one use apply the elementwise kernel that uses it.
    pub(super) fn merge_epilogues(&self, kernels: &mut [Option<Fusion>]) {
        let mut uses = vec![0_usize; kernels.len()];
        kernels.iter().flatten().flat_map(Fusion::reads).for_each(|id| uses[id] += 1);
        for id in (0..kernels.len()).filter(|&id| self.graph[id].fuses()) {
            let (earlier, [Some(kernel), ..]) = kernels.split_at_mut(id) else { continue };
            let mut sources: SmallVec<[Id; 8]> = kernel.reads().filter(|&source| uses[source] == 1).collect();
            sources.sort_unstable();
            let merged = sources.into_iter().rfind(|&source| {
                earlier[source].as_ref().is_some_and(|routine| self.make_epilogue(kernel, source, routine, false))
            });
            let Some(source) = merged else { continue };
            kernel.routine = earlier[source].take().and_then(|routine| routine.routine);
            // Where the routine need not wait for its epilogue's other operands, its own are freed the sooner.
            if kernel.reads().all(|read| read < source || self.graph[read].primitive().is_none()) {
                kernels.swap(source, id);
            }
        }
    }

    /// Lets a routine whose result has more uses apply one of them too, and store both. Training has many such: the
    /// backward pass reads what an activation or a norm's weights were applied to.
    pub(super) fn merge_second_results(&self, kernels: &mut [Option<Fusion>]) {
        // For each node, the place of the kernel that stores it.
        let mut writers: Vec<Option<usize>> = vec![None; kernels.len()];
        for id in 0..kernels.len() {
            let Some(mut kernel) = kernels[id].take() else { continue };
            let is_lone_map = kernel.routine.is_none() && kernel.outputs.len() == 1 && self.graph[id].fuses();
            let last_writer = kernel.reads().filter_map(|read| writers[read]).max().filter(|_| is_lone_map);
            let merged = last_writer
                .and_then(|place| Some((place, self.with_second_result(kernels[place].as_ref()?, &kernel)?)));
            let mut place = id;
            if let Some((earlier, both)) = merged {
                (place, kernel) =
                    (earlier, Fusion { routine: kernels[earlier].take().and_then(|own| own.routine), ..both });
            }
            kernel.outputs.iter().for_each(|&output| writers[output] = Some(place));
            kernels[place] = Some(kernel);
        }
    }

    /// An epilogue for the routine in `earlier` that stores the results of both kernels.
    fn with_second_result(&self, earlier: &Fusion, later: &Fusion) -> Option<Fusion> {
        let (&(source, _), second) = (earlier.routine.as_ref()?, later.outputs[0]);
        let &[first] = &earlier.outputs[..] else { return None };
        let is_bare = first == source;
        // The routine must not be put off for the second result's sake.
        let is_deferred = later.body.computes.iter().any(|&id| self.graph[id].wish == StoreRequest::Defer);
        if is_deferred || !is_bare && self.graph[first].shape != self.graph[second].shape {
            return None;
        }
        let outputs: SmallVec<[Id; 1]> = if is_bare { smallvec![second] } else { smallvec![second, first] };
        let body = self.trace_outputs(&outputs).ok()?;
        let is_known = |read: Id| read == source || earlier.reads().chain(later.reads()).any(|known| known == read);
        if body.reads().filter(|&read| read == source).count() != 1 || !body.reads().all(is_known) {
            return None;
        }
        let targets = SmallVec::from_elem(later.targets[0].clone(), outputs.len());
        let mut kernel = Fusion { outputs, targets, routine: None, body };
        self.make_epilogue(&mut kernel, source, earlier, is_bare).then_some(kernel)
    }

    /// Rewrites `kernel` to take what it reads of `source` from that routine, in that one's shape, if that is possible.
    fn make_epilogue(&self, kernel: &mut Fusion, source: Id, routine: &Fusion, has_more_uses: bool) -> bool {
        let (vertex, device, body) = (&self.graph[source], self.context.device, &mut kernel.body);
        let Some(own) = vertex.primitive().and_then(Primitive::routine) else { return false };
        let fits = self.can_store(source);
        let Some(weight) = (if fits { own.epilogue_room(device) } else { own.narrowing_room(device) }) else {
            return false;
        };
        let Some(input) = body.inputs.iter().position(|(read, _)| *read == Some(source)) else { return false };
        let Some(order) = order_of(&body.inputs[input].1, vertex.len()) else { return false };
        let in_shape = |layout: &Layout| layout.pick(order.iter().copied()).reshape(vertex.shape);
        let inputs: Option<Vec<_>> = body.inputs.iter().map(|(id, layout)| Some((*id, in_shape(layout)?))).collect();
        let (Some(mut inputs), Some(target)) = (inputs, in_shape(&kernel.targets[0])) else { return false };

        // Whatever may be asked for later would run the routine again, unless its own result is stored as well.
        let is_wanted = |id: Id| fits && (self.graph[id].is_held || self.graph[id].wish == StoreRequest::Store);
        let is_kept = has_more_uses
            || is_wanted(source)
            || body.computes.iter().any(|&id| id > source && !kernel.outputs.contains(&id) && is_wanted(id));
        let operands = routine.routine.iter().flat_map(|(_, operands)| operands);
        let operands: usize = operands.map(|operand| operand.cost.bindings as usize).sum();
        // The body's cost counts the routine's result as a binding, and one is left for scratch.
        let spared = if is_kept { 0 } else { device.bindings_for(vertex.bytes()) };
        let bindings = (self.room_for(&kernel.outputs).bindings + spared).saturating_sub(operands + 1);
        if !body.cost.suits(Room { weight, bindings }) {
            return false;
        }

        inputs.remove(input);
        let mut positions =
            (0..body.program.values.len()).filter(|&at| matches!(body.program.values[at], ProgramValue::Input(_)));
        let Some(position) = positions.nth(input) else { return false };
        body.program.values[position] = ProgramValue::Product(vertex.dtype);
        (body.inputs, body.shape) = (inputs, vertex.shape.into());
        kernel.targets.fill(target);
        if is_kept {
            body.program.side_results.push(position);
            kernel.outputs.push(source);
            kernel.targets.push(Layout::contiguous(vertex.shape));
        }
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
