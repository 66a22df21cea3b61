//! Makes one kernel of elementwise ones. It runs where the latest of them would have.

use smallvec::SmallVec;

use super::{Fusion, Id, Scheduler};

impl Scheduler<'_> {
    /// Makes one kernel of elementwise ones that have one shape, where one reads the other or both read one input.
    pub(super) fn merge_siblings(&self, kernels: &mut [Option<Fusion>]) {
        // For each node, the elementwise kernel that stores it and the last one that read it.
        let mut writers: Vec<Option<Id>> = vec![None; kernels.len()];
        let mut readers = writers.clone();
        let mut is_movable = vec![false; kernels.len()];
        // The nodes whose buffers an update has taken over by now. Their readers must not be put off past it.
        let mut is_replaced = is_movable.clone();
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
                    let earlier =
                        kernels[other].as_ref().filter(|earlier| !earlier.reads().any(|read| is_replaced[read]));
                    if earlier.is_some_and(|earlier| self.absorb(&mut kernel, earlier)) {
                        (kernels[other], is_movable[other]) = (None, false);
                    }
                }
                kernel.outputs.iter().for_each(|&output| writers[output] = Some(id));
                is_movable[id] = true;
            }
            self.updated_base(id).into_iter().for_each(|base| is_replaced[base] = true);
            for read in kernel.reads() {
                writers[read].into_iter().for_each(|writer| is_movable[writer] = false);
                readers[read] = if is_elementwise { Some(id) } else { readers[read] };
            }
            kernels[id] = Some(kernel);
        }
    }

    fn absorb(&self, kernel: &mut Fusion, earlier: &Fusion) -> bool {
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
