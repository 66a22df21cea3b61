//! Spreads heat over a plate with tensors, and draws it with the program's own wgpu render pipeline. The temperatures
//! never leave the GPU: only the finished picture is read back, to be saved.
//!
//! `cargo run --release --features wgpu-31 --example render -- --help`

#[path = "common/png_file.rs"]
mod png_file;

use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, value_parser};
use indicatif::ProgressIterator;
use png_file::PngFile;
use wgtensor::prelude::*;
use wgtensor::wgpu;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// A step moves a cell by this share of its differences from its four neighbours. Past 0.25 it would be unstable.
const DIFFUSION: f32 = 0.24;

/// Lets a hot ring and a hot bar cool on a square plate, and draws the temperatures to a PNG.
#[derive(Parser)]
struct Options {
    /// The PNG file to write
    #[arg(short, long, default_value = "heat.png")]
    output: PathBuf,
    /// The width and height of the plate, in cells and pixels
    #[arg(long, default_value_t = 512, value_parser = value_parser!(u32).range(3..=2048))]
    size: u32,
    /// How many time steps to run
    #[arg(long, default_value_t = 400)]
    steps: u32,
}

fn main() -> ExitCode {
    if let Err(error) = run(&Options::parse()) {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

fn run(Options { output, size, steps }: &Options) -> Result<()> {
    let file = PngFile::new(output)?;
    // The program opens its device as any wgpu program does, and lends it out.
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
    let limits = wgpu::DeviceDescriptor { required_limits: wgpu::Limits::downlevel_defaults(), ..Default::default() };
    let (device, queue) = pollster::block_on(adapter.request_device(&limits))?;
    let gpu = Device::from_wgpu(device.clone(), queue.clone())?;
    eprintln!("Running on {}", gpu.info());

    let plate = (0..*steps).progress().try_fold(hot_plate(&gpu, *size as usize)?, |plate, _| step(&plate))?;
    let temperatures = device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("temperatures"),
        size: 4 * plate.len() as u64,
        usage: wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_DST,
        mapped_at_creation: false,
    });
    plate.copy_to_buffer(&temperatures, 0)?;

    let picture = draw(&device, &queue, &temperatures, *size);
    file.write(&pixels_of(&device, &queue, &picture)?, [*size as usize, *size as usize, 4])?;
    println!("Wrote {}: the plate after {steps} steps", output.display());
    Ok(())
}

/// Temperatures of 1 on a ring and a bar, and of 0 elsewhere.
fn hot_plate(gpu: &Device, size: usize) -> wgtensor::Result<Tensor> {
    let x = Tensor::linspace(gpu, -1, 1, size, DType::F32)?;
    let y = x.unsqueeze(1)?;
    let ring = math!(x.hypot(&y) - 0.55).abs().lt(0.08)?;
    let bar = math!((x + y).abs().lt(0.06) & x.abs().lt(0.7))?;
    (ring | bar).cast(DType::F32)
}

/// One step of the five-point stencil. The edges keep their temperature.
fn step(plate: &Tensor) -> wgtensor::Result<Tensor> {
    let inner = s![1..-1, 1..-1];
    let above_and_below = math!(plate.slice(s![..-2, 1..-1]) + plate.slice(s![2.., 1..-1]));
    let neighbours = math!(above_and_below + plate.slice(s![1..-1, ..-2]) + plate.slice(s![1..-1, 2..]));
    plate.slice_assign(inner, math!(DIFFUSION * neighbours + (1 - 4 * DIFFUSION) * plate.slice(inner)))
}

/// Plain wgpu from here on: a triangle that covers the picture, coloured from `temperatures`.
fn draw(device: &wgpu::Device, queue: &wgpu::Queue, temperatures: &wgpu::Buffer, size: u32) -> wgpu::Texture {
    let picture = device.create_texture(&wgpu::TextureDescriptor {
        label: Some("picture"),
        size: wgpu::Extent3d { width: size, height: size, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba8Unorm,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
        view_formats: &[],
        texture_binding_view_dimension: None,
    });
    let module = &device.create_shader_module(wgpu::include_wgsl!("render.wgsl"));
    let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("heat"),
        layout: None,
        vertex: wgpu::VertexState { module, entry_point: None, compilation_options: Default::default(), buffers: &[] },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: wgpu::PipelineCompilationOptions {
                constants: &[("width", size.into())],
                ..Default::default()
            },
            targets: &[Some(picture.format().into())],
        }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    });
    let bindings = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &pipeline.get_bind_group_layout(0),
        entries: &[wgpu::BindGroupEntry { binding: 0, resource: temperatures.as_entire_binding() }],
    });

    let mut encoder = device.create_command_encoder(&Default::default());
    let view = &picture.create_view(&Default::default());
    let target =
        wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops: Default::default() };
    let mut pass = encoder
        .begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments: &[Some(target)], ..Default::default() });
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &bindings, &[]);
    pass.draw(0..3, 0..1);
    drop(pass);
    queue.submit([encoder.finish()]);
    picture
}

fn pixels_of(device: &wgpu::Device, queue: &wgpu::Queue, picture: &wgpu::Texture) -> Result<Vec<u8>> {
    let row_bytes = 4 * picture.width();
    let padded_row = row_bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let buffer = &device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("pixels"),
        size: (padded_row * picture.height()).into(),
        usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
        mapped_at_creation: false,
    });
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(padded_row), ..Default::default() };
    let mut encoder = device.create_command_encoder(&Default::default());
    encoder.copy_texture_to_buffer(
        picture.as_image_copy(),
        wgpu::TexelCopyBufferInfo { buffer, layout },
        picture.size(),
    );
    queue.submit([encoder.finish()]);
    buffer.map_async(wgpu::MapMode::Read, .., drop);
    device.poll(wgpu::PollType::wait_indefinitely())?;
    let padded = buffer.get_mapped_range(..)?;
    let rows: Vec<_> = padded.chunks(padded_row as usize).map(|row| &row[..row_bytes as usize]).collect();
    Ok(rows.concat())
}
