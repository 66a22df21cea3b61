//! Turns a batch's commands into a wgpu command buffer.

use std::num::NonZeroU64;
use std::ops::Range;

use smallvec::SmallVec;

use super::{Check, Command, Dispatch, Gpu};
use crate::error::Result;

/// The parameters of all of a batch's dispatches share one uniform buffer of this size.
pub const ARENA_BYTES: usize = 64 << 10;

/// The uniform buffer that holds a batch's parameters.
pub struct Arena {
    buffer: wgpu::Buffer,
    pub alignment: usize,
}

impl Arena {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let descriptor = wgpu::BufferDescriptor {
            label: Some("wgtensor parameters"),
            size: ARENA_BYTES as u64,
            usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        };
        let created = Check::pending();
        let buffer = gpu.checked(&created, || gpu.device.create_buffer(&descriptor));
        created.so_far()?;
        Ok(Self { buffer, alignment: gpu.device.limits().min_uniform_buffer_offset_alignment.max(256) as usize })
    }

    pub fn encode(&self, gpu: &Gpu, commands: &[Command]) -> wgpu::CommandBuffer {
        let label = Some("wgtensor batch");
        let mut encoder = gpu.device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label });
        let (mut params, mut pass) = (Vec::<u8>::new(), None);
        for command in commands.iter().filter(|command| !command.is_refused()) {
            match command {
                Command::Dispatch(dispatch) => {
                    let start = params.len().next_multiple_of(self.alignment);
                    params.resize(start, 0);
                    params.extend_from_slice(bytemuck::cast_slice(&dispatch.params));
                    let group = self.bind(gpu, dispatch, start as u64..params.len().next_multiple_of(16) as u64);
                    let descriptor = wgpu::ComputePassDescriptor { label, timestamp_writes: None };
                    let pass = pass.get_or_insert_with(|| encoder.begin_compute_pass(&descriptor).forget_lifetime());
                    pass.set_pipeline(&dispatch.pipeline.pipeline);
                    pass.set_bind_group(0, &group, &[]);
                    pass.dispatch_workgroups(dispatch.grid[0], dispatch.grid[1], 1);
                }
                Command::Clear(allocation) => {
                    pass = None;
                    encoder.clear_buffer(&allocation.buffer, 0, None);
                }
                Command::Download(download) => {
                    pass = None;
                    download.encode(&mut encoder);
                }
            }
        }
        drop(pass);
        if !params.is_empty() {
            // This lands after the previous submit and before this one, so one arena serves every batch.
            gpu.queue.write_buffer(&self.buffer, 0, &params);
        }
        encoder.finish()
    }

    fn bind(&self, gpu: &Gpu, dispatch: &Dispatch, params: Range<u64>) -> wgpu::BindGroup {
        let storage = dispatch
            .bindings
            .iter()
            .filter_map(super::Binding::bytes)
            .map(|(allocation, bytes)| (&allocation.buffer, bytes));
        let entries: SmallVec<[_; 9]> = (0..)
            .zip([(&self.buffer, &params)].into_iter().chain(storage))
            .map(|(binding, (buffer, bytes))| {
                let bound =
                    wgpu::BufferBinding { buffer, offset: bytes.start, size: NonZeroU64::new(bytes.end - bytes.start) };
                wgpu::BindGroupEntry { binding, resource: wgpu::BindingResource::Buffer(bound) }
            })
            .collect();
        gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &dispatch.pipeline.layout,
            entries: &entries,
        })
    }
}
