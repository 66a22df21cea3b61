//! A wgpu device beside wgtensor's view of it: the clock, and the yardsticks that bypass the crate.

use std::time::Instant;

use wgtensor::Device;

use crate::Result;

pub struct Rig {
    pub gpu: Device,
    device: wgpu::Device,
    queue: wgpu::Queue,
    timestamps: Option<wgpu::QuerySet>,
}

const HAND_WRITTEN_ADD: &str = "
@group(0) @binding(0) var<storage, read> a: array<vec4<f32>>;
@group(0) @binding(1) var<storage, read> b: array<vec4<f32>>;
@group(0) @binding(2) var<storage, read_write> out: array<vec4<f32>>;

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let at = id.y * (256u << 15u) + id.x;
    if at < arrayLength(&out) {
        out[at] = a[at] + b[at];
    }
}";

/// Another device on the adapter of `gpu`, which has to emulate f64.
pub fn without_f64(gpu: &Device) -> Result<Device> {
    let backends = wgpu::Backends::from_comma_list(&gpu.info().backend);
    let descriptor = wgpu::InstanceDescriptor { backends, ..wgpu::InstanceDescriptor::new_without_display_handle() };
    let adapters = pollster::block_on(wgpu::Instance::new(descriptor).enumerate_adapters(backends));
    let adapter =
        adapters.into_iter().find(|adapter| adapter.get_info().name == gpu.info().name).ok_or("the adapter is gone")?;
    let required_features = adapter.features() & (wgpu::Features::SUBGROUP | wgpu::Features::TIMESTAMP_QUERY);
    let descriptor =
        wgpu::DeviceDescriptor { required_features, required_limits: adapter.limits(), ..Default::default() };
    let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))?;
    Ok(Device::from_wgpu(device, queue)?)
}

impl Rig {
    pub fn new(gpu: Device, timestamps: bool) -> Self {
        let (device, queue) = (gpu.wgpu_device().clone(), gpu.wgpu_queue().clone());
        let timestamps = (timestamps && device.features().contains(wgpu::Features::TIMESTAMP_QUERY)).then(|| {
            device.create_query_set(&wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count: 2 })
        });
        Self { gpu, device, queue, timestamps }
    }

    pub fn clock_name(&self) -> &'static str {
        if self.timestamps.is_some() { "GPU timestamps" } else { "the host's clock" }
    }

    /// The seconds that the device takes over what `work` queues.
    pub fn time(&self, work: impl FnOnce() -> Result<()>) -> Result<f64> {
        let Some(timestamps) = &self.timestamps else { return self.time_on_host(work) };
        let stamp = |index: u32| {
            self.submit(|encoder| {
                let writes = wgpu::ComputePassTimestampWrites {
                    query_set: timestamps,
                    beginning_of_pass_write_index: None,
                    end_of_pass_write_index: Some(index),
                };
                encoder
                    .begin_compute_pass(&wgpu::ComputePassDescriptor { label: None, timestamp_writes: Some(writes) });
            })
        };
        stamp(0)?;
        work()?;
        // This submits the work at once, so that the second stamp follows it without a trip to the host.
        let done = self.gpu.synchronize_async();
        stamp(1)?;
        pollster::block_on(done)?;

        let resolved = self.buffer(16, wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC);
        let readable = self.buffer(16, wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST);
        self.submit(|encoder| {
            encoder.resolve_query_set(timestamps, 0..2, &resolved, 0);
            encoder.copy_buffer_to_buffer(&resolved, 0, &readable, 0, 16);
        })?;
        readable.map_async(wgpu::MapMode::Read, .., drop);
        self.device.poll(wgpu::PollType::wait_indefinitely())?;
        let [start, end]: [u64; 2] = bytemuck::pod_read_unaligned(&readable.get_mapped_range(..)?);
        Ok(end.saturating_sub(start) as f64 * f64::from(self.queue.get_timestamp_period()) * 1e-9)
    }

    /// The seconds until what `work` queues is done, the host's share included.
    pub fn time_on_host(&self, work: impl FnOnce() -> Result<()>) -> Result<f64> {
        let start = Instant::now();
        work()?;
        self.gpu.synchronize()?;
        Ok(start.elapsed().as_secs_f64())
    }

    /// Queues a copy between two buffers of `bytes` for each call.
    pub fn copier(&self, bytes: u64) -> impl Fn() -> Result<()> {
        let [from, to] =
            [(); 2].map(|()| self.buffer(bytes, wgpu::BufferUsages::COPY_SRC | wgpu::BufferUsages::COPY_DST));
        move || self.submit(|encoder| encoder.copy_buffer_to_buffer(&from, 0, &to, 0, bytes))
    }

    /// Queues, in one pass, the given number of dispatches of a hand-written vec4 add of `len` f32. Each makes its
    /// bind group, as any op on new tensors has to.
    pub fn adder(&self, len: usize) -> impl Fn(usize) -> Result<()> {
        let source = wgpu::ShaderSource::Wgsl(HAND_WRITTEN_ADD.into());
        let pipeline = self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: None,
            module: &self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
            entry_point: None,
            compilation_options: wgpu::PipelineCompilationOptions::default(),
            cache: None,
        });
        let layout = pipeline.get_bind_group_layout(0);
        let buffers = [(); 3].map(|()| self.buffer(4 * len as u64, wgpu::BufferUsages::STORAGE));
        let groups = len.div_ceil(4 * 256) as u32;
        move |dispatches| {
            self.submit(|encoder| {
                let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default());
                pass.set_pipeline(&pipeline);
                for _ in 0..dispatches {
                    let entries = [0, 1, 2].map(|at| wgpu::BindGroupEntry {
                        binding: at as u32,
                        resource: buffers[at].as_entire_binding(),
                    });
                    let group = wgpu::BindGroupDescriptor { label: None, layout: &layout, entries: &entries };
                    pass.set_bind_group(0, &self.device.create_bind_group(&group), &[]);
                    pass.dispatch_workgroups(groups.min(1 << 15), groups.div_ceil(1 << 15), 1);
                }
            })
        }
    }

    fn buffer(&self, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
    }

    fn submit(&self, record: impl FnOnce(&mut wgpu::CommandEncoder)) -> Result<()> {
        let mut encoder = self.device.create_command_encoder(&wgpu::CommandEncoderDescriptor::default());
        record(&mut encoder);
        self.queue.submit([encoder.finish()]).ok_or("wgpu refused a submit")?;
        Ok(())
    }
}
