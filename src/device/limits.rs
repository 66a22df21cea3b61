//! What a wgpu device's features and limits mean for tensors.

use crate::error::{Result, ensure, error};
use crate::kernel::Conversions;
use crate::plan::{Capabilities, GPU_THREADS, PADDING, SOFTWARE_THREADS, Tuning};
use crate::runtime::adapter::HARDWARE_F64;
use crate::runtime::{ARENA_BYTES, Gpu};
#[cfg(feature = "unstable-testing")]
use crate::testing::Testing;

/// More would let a loop without `eval` keep more inputs alive, and gain little.
const MOST_BINDINGS: u32 = 8;
/// Shaders count the bytes of a binding in 32 bits.
const LARGEST_BINDING: u64 = u32::MAX as u64;
/// The most tensors that one op needs at once: three operands and a result.
const OP_TENSORS: u32 = 4;
const INTEL: u32 = 0x8086;

/// What planning may use of `gpu`.
pub fn capabilities(
    gpu: &Gpu,
    baseline: bool,
    #[cfg(feature = "unstable-testing")] testing: &Testing,
) -> Result<Capabilities> {
    let device = &gpu.device;
    let wgpu::AdapterInfo { device_type: kind, backend, vendor, subgroup_max_size, name, .. } = device.adapter_info();
    let (features, limits) = match baseline {
        true => (wgpu::Features::empty(), device.limits().or_worse_values_from(&wgpu::Limits::default())),
        false => (device.features(), device.limits()),
    };
    let bindings = limits.max_storage_buffers_per_shader_stage.min(MOST_BINDINGS);
    let largest_buffer = limits.max_buffer_size / PADDING * PADDING;
    let alignment = PADDING.max(limits.min_storage_buffer_offset_alignment.into());
    let binding_bytes = limits.max_storage_buffer_binding_size.min(LARGEST_BINDING) / alignment * alignment;
    let fits_gpu_tuning = limits.max_compute_invocations_per_workgroup.min(limits.max_compute_workgroup_size_x)
        >= GPU_THREADS as u32
        && limits.max_compute_workgroup_storage_size
            >= wgpu::Limits::downlevel_defaults().max_compute_workgroup_storage_size;
    let is_software = kind == wgpu::DeviceType::Cpu;
    let gpu_tuning =
        hook!(testing.gpu_tuning, None::<bool>).or(forced_gpu_tuning()?).unwrap_or(!is_software) && fits_gpu_tuning;
    Ok(Capabilities {
        hardware_f64: features.contains(HARDWARE_F64),
        subgroups: gpu_tuning && features.contains(wgpu::Features::SUBGROUP) && numbers_subgroups(),
        matrix_size: hook!(testing.matrix_size, None::<usize>)
            .or(gpu.matrix_size.ok())
            .filter(|_| gpu_tuning && !baseline),
        widest_subgroup: hook!(testing.widest_subgroup, None::<usize>).unwrap_or(subgroup_max_size as usize),
        workgroup_bytes: limits.max_compute_workgroup_storage_size as usize,
        // From Gen9 to Xe-LP they have 128 in all, with eight threads to a subgroup.
        has_few_registers: vendor == INTEL && kind == wgpu::DeviceType::IntegratedGpu,
        compiles_slowly: is_software && !name.contains("llvmpipe") && !hook!(testing.dry_run, false),
        most_threads: if fits_gpu_tuning { GPU_THREADS } else { SOFTWARE_THREADS },
        // A dry run shows the kernels as a GPU would get them.
        hoists_params: !gpu_tuning || (is_software && !hook!(testing.dry_run, false)),
        conversions: match gpu_tuning && !baseline {
            true => Conversions::candidates(features.contains(wgpu::Features::SHADER_F16)),
            false => &[],
        },
        // Of the software adapters, only lavapipe is known to gain.
        pairs_words: features.contains(wgpu::Features::SHADER_INT64) && !gpu_tuning && backend == wgpu::Backend::Vulkan,
        bindings: bindings as usize,
        binding_bytes,
        binding_alignment: alignment,
        // A tensor may take two bindings only where all of an op's can.
        max_tensor_bytes: largest_buffer.min(binding_bytes.saturating_mul((bindings / OP_TENSORS).into())),
        // At most about half a second on slow adapters of each kind.
        submit_work: match kind {
            wgpu::DeviceType::Cpu => 1 << 33,
            wgpu::DeviceType::DiscreteGpu => 1 << 38,
            _ => 1 << 35,
        },
        tuning: if gpu_tuning { Tuning::Gpu } else { Tuning::Software },
    })
}

/// Whether a kernel can ask for its subgroup's number, which browsers got later than subgroups.
fn numbers_subgroups() -> bool {
    #[cfg(target_family = "wasm")]
    return crate::runtime::browser::has_language_feature("subgroup_id");
    #[cfg(not(target_family = "wasm"))]
    true
}

fn forced_gpu_tuning() -> Result<Option<bool>> {
    match &*std::env::var_os("WGTENSOR_TUNING").unwrap_or_default().to_string_lossy() {
        "" => Ok(None),
        "gpu" => Ok(Some(true)),
        "software" => Ok(Some(false)),
        other => Err(error!(Value, "WGTENSOR_TUNING has to be gpu or software, not {other:?}")),
    }
}

/// Refuses a device that cannot run the kernels of even the most modest tuning.
pub fn check(limits: &wgpu::Limits) -> Result<()> {
    macro_rules! at_least {
        ($($limit:ident: $needed:expr,)*) => { [$((stringify!($limit), u64::from(limits.$limit), $needed as u64)),*] };
    }
    let needs = at_least! {
        max_storage_buffers_per_shader_stage: OP_TENSORS,
        max_storage_buffer_binding_size: 4 << 10,
        max_uniform_buffers_per_shader_stage: 1,
        max_dynamic_uniform_buffers_per_pipeline_layout: 1,
        max_uniform_buffer_binding_size: 4 << 10,
        max_bind_groups: 1,
        max_bindings_per_bind_group: 1 + MOST_BINDINGS,
        max_buffer_size: ARENA_BYTES,
        max_compute_invocations_per_workgroup: SOFTWARE_THREADS,
        max_compute_workgroup_size_x: SOFTWARE_THREADS,
        max_compute_workgroup_size_y: 1,
        max_compute_workgroup_size_z: 1,
        max_compute_workgroup_storage_size: 8 << 10,
        max_compute_workgroups_per_dimension: u16::MAX,
    };
    for (name, given, needed) in &needs {
        ensure!(given >= needed, Limit, "the device's {name} is {given}, but tensors need {needed}");
    }
    Ok(())
}
