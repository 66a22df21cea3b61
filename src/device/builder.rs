//! Opens devices.

use std::fmt;
use std::sync::Arc;

use super::{Device, DeviceInfo, Shared};
use crate::error::{Result, ensure};
use crate::graph::Engine;
use crate::plan::{Capabilities, PADDING, Tuning};
use crate::runtime::adapter::{self, HARDWARE_F64, Wishes};
use crate::runtime::{ARENA_BYTES, Budgets, Gpu, Runtime};
use crate::testing::Testing;

/// More would let a loop without `eval` keep more inputs alive, and gain little.
const MOST_BINDINGS: u32 = 8;
/// The most tensors that one op needs at once: three operands and a result.
const OP_TENSORS: u32 = 4;

/// Options for opening a [`Device`]. What is set here wins over the environment.
///
/// ```
/// # use wgtensor::Device;
/// let gpu = Device::builder().baseline(true).low_power(true).pool_limit(64 << 20).build()?;
/// assert!(!gpu.info().hardware_f64);
/// assert!(Device::builder().adapter_name("no such card").build().is_err());
/// # Ok::<(), wgtensor::Error>(())
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct DeviceBuilder {
    wishes: Wishes,
    pool_limit: Option<u64>,
    testing: Testing,
}

impl DeviceBuilder {
    /// Takes only an adapter whose name contains `name`, in any case. A browser offers no such choice, and ignores it.
    pub fn adapter_name(mut self, name: impl Into<String>) -> Self {
        self.wishes.name = Some(name.into());
        self
    }

    /// Prefers an integrated GPU to a discrete one.
    pub fn low_power(mut self, low_power: bool) -> Self {
        self.wishes.low_power = Some(low_power);
        self
    }

    /// Asks for no optional feature and only WebGPU's default limits, so that every emulation runs even on capable
    /// hardware. What works in this mode works in a browser.
    pub fn baseline(mut self, baseline: bool) -> Self {
        self.wishes.baseline = Some(baseline);
        self
    }

    /// The most bytes of unused buffers that are kept for reuse. The default is 256 MiB, or up to 1 GiB on a device
    /// whose tensors can be that large.
    pub fn pool_limit(mut self, bytes: u64) -> Self {
        self.pool_limit = Some(bytes);
        self
    }

    #[cfg(feature = "unstable-testing")]
    #[doc(hidden)]
    pub fn testing(mut self, testing: Testing) -> Self {
        self.testing = testing;
        self
    }

    /// Opens the device. Native only; [`build_async`](Self::build_async) works everywhere.
    ///
    /// # Errors
    ///
    /// If there is no such adapter. The error says which there are, or what to install.
    #[cfg(not(target_family = "wasm"))]
    pub fn build(self) -> Result<Device> {
        pollster::block_on(self.build_async())
    }

    /// Opens the device without blocking.
    ///
    /// # Errors
    ///
    /// If there is no such adapter, or the browser has no WebGPU.
    pub async fn build_async(self) -> Result<Device> {
        let gpu = adapter::open(&self.wishes).await;
        gpu.and_then(|gpu| self.build_on(gpu)).map_err(|error| error.during("opening a device"))
    }

    pub(crate) fn build_on(self, gpu: Gpu) -> Result<Device> {
        check_limits(&gpu.device.limits())?;
        let adapter = gpu.device.adapter_info();
        let is_software = adapter.device_type == wgpu::DeviceType::Cpu;
        let device = self.capabilities(&gpu.device, adapter.device_type);
        let budgets = Budgets {
            pool_bytes: self.pool_limit.unwrap_or(device.max_tensor_bytes.clamp(256 << 20, 1 << 30)),
            memory_bytes: self.testing.memory_limit.unwrap_or(u64::MAX),
            // Enough to dwarf the cost of a submit, and little enough that the device starts while the host goes on.
            batch_work: device.submit_work >> 8,
        };
        let info = DeviceInfo {
            name: Some(gpu.adapter_name()).filter(|name| !name.is_empty()).unwrap_or_else(|| "unnamed adapter".into()),
            backend: adapter.backend.to_string(),
            driver: format!("{} {}", adapter.driver, adapter.driver_info).trim().into(),
            is_software,
            hardware_f64: device.hardware_f64,
            baseline: self.wishes.baseline(),
            max_tensor_bytes: device.max_tensor_bytes,
        };
        let engine = Engine::new(Runtime::new(Arc::new(gpu), &budgets)?, device, self.testing);
        Ok(Device(Arc::new(Shared { engine, info })))
    }

    fn capabilities(&self, device: &wgpu::Device, kind: wgpu::DeviceType) -> Capabilities {
        let (features, limits) = match self.wishes.baseline() {
            true => (wgpu::Features::empty(), device.limits().or_worse_values_from(&wgpu::Limits::default())),
            false => (device.features(), device.limits()),
        };
        let bindings = limits.max_storage_buffers_per_shader_stage.min(MOST_BINDINGS);
        let largest_buffer = limits.max_buffer_size / PADDING * PADDING;
        let alignment = PADDING.max(limits.min_storage_buffer_offset_alignment.into());
        let binding_bytes = limits.max_storage_buffer_binding_size / alignment * alignment;
        let fits_gpu_tuning = limits.max_compute_invocations_per_workgroup.min(limits.max_compute_workgroup_size_x)
            >= 256
            && limits.max_compute_workgroup_storage_size >= 16 << 10;
        let gpu_tuning = self.testing.gpu_tuning.unwrap_or(kind != wgpu::DeviceType::Cpu) && fits_gpu_tuning;
        let is_vulkan = device.adapter_info().backend == wgpu::Backend::Vulkan;
        Capabilities {
            hardware_f64: features.contains(HARDWARE_F64),
            // Browsers want a directive for subgroups that naga rejects.
            subgroups: features.contains(wgpu::Features::SUBGROUP) && cfg!(not(target_family = "wasm")),
            pairs_words: features.contains(wgpu::Features::SHADER_INT64) && !gpu_tuning && is_vulkan,
            bindings: bindings as usize,
            binding_bytes,
            // A tensor may take two bindings only where all of an op's can.
            max_tensor_bytes: largest_buffer.min(binding_bytes.saturating_mul((bindings / OP_TENSORS).into())),
            // At most about half a second on the slowest adapters of each kind.
            submit_work: match kind {
                wgpu::DeviceType::Cpu => 1 << 33,
                wgpu::DeviceType::DiscreteGpu => 1 << 38,
                _ => 1 << 35,
            },
            tuning: if gpu_tuning { &Tuning::GPU } else { &Tuning::SOFTWARE },
        }
    }
}

/// Refuses a device that cannot run the kernels of even the most modest tuning.
fn check_limits(limits: &wgpu::Limits) -> Result<()> {
    macro_rules! at_least {
        ($($limit:ident: $needed:expr,)*) => {$(
            let (name, given, needed) = (stringify!($limit), u64::from(limits.$limit), $needed as u64);
            ensure!(given >= needed, Limit, "the device's {name} is {given}, but tensors need {needed}");
        )*};
    }
    at_least! {
        max_storage_buffers_per_shader_stage: OP_TENSORS,
        max_storage_buffer_binding_size: 4 << 10,
        max_uniform_buffers_per_shader_stage: 1,
        max_uniform_buffer_binding_size: 4 << 10,
        max_bind_groups: 1,
        max_bindings_per_bind_group: 1 + MOST_BINDINGS,
        max_buffer_size: ARENA_BYTES,
        max_compute_invocations_per_workgroup: Tuning::SOFTWARE.threads,
        max_compute_workgroup_size_x: Tuning::SOFTWARE.threads,
        max_compute_workgroup_size_y: 1,
        max_compute_workgroup_size_z: 1,
        max_compute_workgroup_storage_size: 8 << 10,
        max_compute_workgroups_per_dimension: u16::MAX,
    }
    Ok(())
}

impl fmt::Debug for DeviceBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DeviceBuilder")
            .field("adapter_name", &self.wishes.name)
            .field("low_power", &self.wishes.low_power)
            .field("baseline", &self.wishes.baseline)
            .field("pool_limit", &self.pool_limit)
            .finish()
    }
}
