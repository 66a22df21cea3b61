//! Builds one wgpu command buffer. Dispatches share a compute pass until a copy comes between them.

use std::ops::Range;
use std::sync::Arc;

use smallvec::SmallVec;

use super::bind::{BindGroups, BoundRange};
use super::download::{Download, Receiver};
use super::fault::REPORT_BYTES;
use super::queue::Queue;
use super::{Binding, Dispatch, Lease, Pipeline};

const LABEL: Option<&str> = Some("wgtensor batch");

pub struct Encoding<'a> {
    pub queue: &'a Queue,
    pass: Option<wgpu::ComputePass<'static>>,
    encoder: wgpu::CommandEncoder,
    /// The pipeline that the open pass has set.
    pipeline: Option<*const Pipeline>,
    passes: u32,
    /// Whether a pass has begun since the last copy.
    ends_in_pass: bool,
    parameters: Vec<u8>,
    reports: u64,
    downloads: Vec<(Download, Box<dyn Receiver>)>,
}

impl<'a> Encoding<'a> {
    pub fn new(queue: &'a Queue) -> Self {
        Self {
            queue,
            pass: None,
            encoder: queue.gpu.device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: LABEL }),
            pipeline: None,
            passes: 0,
            ends_in_pass: false,
            parameters: Vec::new(),
            reports: 0,
            downloads: Vec::new(),
        }
    }

    /// The encoder, for commands that a pass cannot hold.
    pub fn copies(&mut self) -> &mut wgpu::CommandEncoder {
        self.end_pass();
        self.ends_in_pass = false;
        &mut self.encoder
    }

    /// Starts a new pass.
    pub fn begin_pass(&mut self, timestamp_writes: Option<wgpu::ComputePassTimestampWrites>) {
        self.end_pass();
        if let Some(serials) = self.queue.serials() {
            serials.announce(&mut self.encoder, self.passes);
        }
        let descriptor = wgpu::ComputePassDescriptor { label: LABEL, timestamp_writes };
        self.pass = Some(self.encoder.begin_compute_pass(&descriptor).forget_lifetime());
        (self.pipeline, self.passes, self.ends_in_pass) = (None, self.passes + 1, true);
    }

    fn end_pass(&mut self) {
        if let (Some(mut pass), Some(serials)) = (self.pass.take(), self.queue.serials())
            && hook!(!serials.abandons(self.passes), true)
        {
            serials.stamp(&mut pass);
        }
    }

    /// Ends the pass. Where serial numbers are checked, the latest then vouches for every command so far.
    fn seal(&mut self) {
        if self.queue.serials().is_some() && !self.ends_in_pass {
            self.begin_pass(None);
        }
        self.end_pass();
    }

    /// Each of its faults takes the next place in the buffer of reports.
    pub fn dispatch(&mut self, dispatch: &Dispatch, groups: &BindGroups) {
        let queue = self.queue;
        let offset = self.parameters.len().next_multiple_of(queue.alignment);
        self.parameters.resize(offset, 0);
        self.parameters.extend_from_slice(bytemuck::cast_slice(&dispatch.params));

        let mut bindings = SmallVec::<[BoundRange; 9]>::new();
        bindings.push((&queue.parameters.allocation, 0..(4 * dispatch.params.len() as u64).next_multiple_of(16)));
        for binding in &dispatch.bindings {
            bindings.push(match binding {
                Binding::Bytes(allocation, bytes) => (allocation, bytes.clone()),
                Binding::Fault(_) => {
                    let start = self.reports * queue.alignment as u64;
                    self.reports += 1;
                    (&queue.reports.allocation, start..start + REPORT_BYTES)
                }
            });
        }
        if dispatch.is_refused() {
            return;
        }
        if self.pass.is_none() {
            self.begin_pass(None);
        }
        #[cfg(feature = "unstable-testing")]
        if queue.serials().is_some_and(|serials| serials.abandons(self.passes)) {
            return;
        }
        let Some(pass) = &mut self.pass else { return };
        let pipeline = Arc::as_ptr(&dispatch.pipeline);
        if self.pipeline.replace(pipeline) != Some(pipeline) {
            pass.set_pipeline(&dispatch.pipeline.pipeline);
        }
        pass.set_bind_group(0, &groups.get(&queue.gpu, &dispatch.pipeline, &bindings), &[offset as u32]);
        pass.dispatch_workgroups(dispatch.grid[0], dispatch.grid[1], 1);
    }

    /// Copies `bytes` of `source` to `staging`, which `receiver` gets once it is mapped. Only downloads may follow.
    pub fn download(&mut self, source: &wgpu::Buffer, bytes: Range<u64>, staging: Lease, receiver: impl Receiver) {
        self.seal();
        let serial = self.queue.serials().map(|serials| {
            serials.copy_latest(&mut self.encoder, &staging.allocation.buffer);
            serials.of_pass(self.passes)
        });
        let download = Download::encode(self.queue, &mut self.encoder, source, bytes, staging, serial);
        self.downloads.push((download, Box::new(receiver)));
    }

    pub fn submit(mut self) -> Option<wgpu::SubmissionIndex> {
        self.seal();
        let Self { queue, encoder, parameters, passes, downloads, .. } = self;
        if !parameters.is_empty() {
            // This lands after the previous submit and before this one, so one buffer serves every batch.
            queue.gpu.queue.write_buffer(&queue.parameters.allocation.buffer, 0, &parameters);
        }
        let submit = || queue.gpu.queue.submit([encoder.finish()]);
        let index = match queue.serials() {
            Some(serials) => serials.numbering(&queue.gpu, passes, submit),
            None => submit(),
        };
        downloads.into_iter().for_each(|(download, receiver)| download.map(receiver));
        index
    }
}
