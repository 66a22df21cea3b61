//! Compiles a kernel.

use std::sync::Arc;

use super::{Check, Gpu};
use crate::error::Result;

/// A compiled kernel. Binding 0 holds its parameters, and the rest are storage buffers.
pub struct Pipeline {
    pub(super) pipeline: wgpu::ComputePipeline,
    pub(super) layout: wgpu::BindGroupLayout,
    /// A bit for each storage binding that the kernel writes. With their number, it tells the layout.
    pub(super) written: u64,
    pub(super) label: Arc<str>,
    /// The web reports a refused kernel only later.
    pub compiled: Check,
}

/// What the author of a kernel vouches for, so that naga need not guard against it.
#[derive(Clone, Copy, Default)]
pub struct KernelGuarantees {
    pub loops_end: bool,
    pub stays_in_bounds: bool,
}

impl Pipeline {
    /// `written` says of each storage binding whether the kernel writes it.
    pub fn compile(gpu: &Gpu, label: &str, source: &str, written: &[bool], promises: KernelGuarantees) -> Result<Self> {
        let storage = written.iter().map(|written| wgpu::BufferBindingType::Storage { read_only: !written });
        let entries: Vec<_> = (0..)
            .zip([wgpu::BufferBindingType::Uniform].into_iter().chain(storage))
            .map(|(binding, ty)| wgpu::BindGroupLayoutEntry {
                binding,
                visibility: wgpu::ShaderStages::COMPUTE,
                // The place of the parameters is no part of a bind group, which can then be used again.
                ty: wgpu::BindingType::Buffer { ty, has_dynamic_offset: binding == 0, min_binding_size: None },
                count: None,
            })
            .collect();
        let (device, label, compiled) = (&gpu.device, Some(label), Check::pending());
        let (pipeline, layout) = gpu.checked(&compiled, || {
            let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries: &entries });
            let layouts =
                wgpu::PipelineLayoutDescriptor { label, bind_group_layouts: &[Some(&layout)], immediate_size: 0 };
            let module = shader_module(device, label, source, promises)?;
            let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label,
                layout: Some(&device.create_pipeline_layout(&layouts)),
                module: &module,
                entry_point: Some("main"),
                // Kernels write workgroup memory before they read it.
                compilation_options: wgpu::PipelineCompilationOptions {
                    zero_initialize_workgroup_memory: false,
                    ..Default::default()
                },
                cache: None,
            });
            Result::<_>::Ok((pipeline, layout))
        })?;
        compiled.so_far()?;
        let written = written.iter().fold(0, |bits, &written| bits << 1 | u64::from(written));
        Ok(Self { pipeline, layout, written, label: label.unwrap_or_default().into(), compiled })
    }
}

fn shader_module(
    device: &wgpu::Device,
    label: Option<&str>,
    source: &str,
    promises: KernelGuarantees,
) -> Result<wgpu::ShaderModule> {
    #[cfg(vulkan)]
    if source.contains("enable wgpu_cooperative_matrix") && device.adapter_info().backend == wgpu::Backend::Vulkan {
        let entry = wgpu::PassthroughShaderEntryPoint { name: "main".into(), workgroup_size: Default::default() };
        let (entry_points, spirv) = (vec![entry].into(), Some(super::spirv::translate(source, promises)?.into()));
        let module = wgpu::ShaderModuleDescriptorPassthrough { label, entry_points, spirv, ..Default::default() };
        // SAFETY: naga has validated and guarded it as it would for wgpu, and the layout is made for its bindings.
        return Ok(unsafe { device.create_shader_module_passthrough(module) });
    }
    let module = wgpu::ShaderModuleDescriptor { label, source: wgpu::ShaderSource::Wgsl(source.into()) };
    // naga's guard against endless loops adds a 64-bit counter to each, and keeps drivers from unrolling.
    // Its clamps keep them from folding a constant offset into an address.
    let checks = wgpu::ShaderRuntimeChecks {
        force_loop_bounding: !promises.loops_end,
        bounds_checks: !promises.stays_in_bounds,
        ..wgpu::ShaderRuntimeChecks::checked()
    };
    // SAFETY: a check is off only where the caller rules out what it guards against.
    Ok(unsafe { device.create_shader_module_trusted(module, checks) })
}
