//! Bind groups, kept for reuse: making one costs more than the rest of a dispatch.

use std::num::NonZeroU64;
use std::ops::Range;
use std::sync::Mutex;

use smallvec::SmallVec;

use super::memory::Allocation;
use super::{Gpu, Pipeline};
use crate::cache::Cache;
use crate::sync::lock;

/// Enough for each dispatch of a large model's step to find its own.
const MOST_KEPT: usize = 2048;

/// A bind group keeps its buffers alive, so it is dropped from here as soon as one of them is freed.
pub struct BindGroups(Mutex<Cache<Key, wgpu::BindGroup>>);

/// Kernels that write the same bindings have the same layout, and share their bind groups.
#[derive(PartialEq, Eq, Hash)]
struct Key {
    written: u64,
    /// The allocation behind each binding, and the start and end of its bytes.
    bindings: SmallVec<[[u64; 3]; 5]>,
}

/// Some bytes of a buffer.
pub type BoundRange<'a> = (&'a Allocation, Range<u64>);

impl Default for BindGroups {
    fn default() -> Self {
        Self(Mutex::new(Cache::new(MOST_KEPT)))
    }
}

impl BindGroups {
    pub fn get(&self, gpu: &Gpu, pipeline: &Pipeline, bindings: &[BoundRange]) -> wgpu::BindGroup {
        let identities = bindings.iter().map(|(allocation, bytes)| [allocation.id, bytes.start, bytes.end]);
        let key = Key { written: pipeline.written, bindings: identities.collect() };
        let mut groups = lock(&self.0);
        groups.get(&key).unwrap_or_else(|| {
            let group = create(gpu, pipeline, bindings);
            groups.insert(key, group.clone());
            group
        })
    }

    pub fn forget(&self, allocation: u64) {
        lock(&self.0).remove_where(|key| key.bindings.iter().any(|binding| binding[0] == allocation));
    }
}

pub fn create(gpu: &Gpu, pipeline: &Pipeline, bindings: &[BoundRange]) -> wgpu::BindGroup {
    let entries: SmallVec<[_; 9]> = (0..)
        .zip(bindings)
        .map(|(binding, (allocation, bytes))| {
            let size = NonZeroU64::new(bytes.end - bytes.start);
            let bound = wgpu::BufferBinding { buffer: &allocation.buffer, offset: bytes.start, size };
            wgpu::BindGroupEntry { binding, resource: wgpu::BindingResource::Buffer(bound) }
        })
        .collect();
    gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &pipeline.layout,
        entries: &entries,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtime::{Binding, Dispatch, Status};

    #[test]
    fn a_bind_group_serves_every_dispatch_on_its_buffers_and_goes_with_the_first_of_them() {
        let device = crate::Device::builder().pool_limit(0).build().unwrap();
        let runtime = &device.engine().runtime;
        let compile = || {
            Pipeline::compile(
                runtime.gpu(),
                "test",
                include_str!("serial.wgsl"),
                &[true],
                crate::runtime::KernelGuarantees::default(),
            )
            .unwrap()
        };
        let (pipelines, lease) = ([compile(), compile()].map(std::sync::Arc::new), runtime.allocate(8).unwrap());
        let bindings = [[runtime.queue.parameters.allocation.id, 0, 16], [lease.allocation.id, 0, 8]];
        let key = Key { written: 1, bindings: bindings.into_iter().collect() };
        let kept = || lock(&runtime.pool.bind_groups().0).get(&key);

        let mut status = Status::default();
        let groups = pipelines.map(|pipeline| {
            let dispatch = |_| Dispatch {
                pipeline: pipeline.clone(),
                params: vec![0; 4],
                bindings: [Binding::Bytes(lease.allocation.clone(), 0..8)].into_iter().collect(),
                grid: [1, 1],
                work: 1,
                bytes_moved: 0,
            };
            runtime.record((0..3).map(dispatch), &mut status);
            runtime.submit();
            kept().unwrap()
        });
        pollster::block_on(status.outcome()).unwrap();
        assert_eq!(groups[0], groups[1]);
        drop(lease);
        assert_eq!(kept(), None);
    }
}
