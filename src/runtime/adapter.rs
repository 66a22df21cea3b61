//! Finds an adapter and opens a device on it.

use super::Gpu;
use crate::error::{Result, error};

/// What the caller asked for. The environment fills in what is left open.
#[derive(Clone, Debug, Default)]
pub struct Wishes {
    pub name: Option<String>,
    pub low_power: Option<bool>,
    pub baseline: Option<bool>,
}

impl Wishes {
    pub fn baseline(&self) -> bool {
        self.baseline.unwrap_or_else(|| std::env::var("WGTENSOR_BASELINE").is_ok_and(|value| value == "1"))
    }

    fn low_power(&self) -> bool {
        self.low_power.unwrap_or_else(|| wgpu::PowerPreference::from_env() == Some(wgpu::PowerPreference::LowPower))
    }
}

/// Together these give kernels f64 values and their bits.
pub const HARDWARE_F64: wgpu::Features = wgpu::Features::SHADER_F64.union(wgpu::Features::SHADER_INT64);

pub async fn open(wishes: &Wishes) -> Result<Gpu> {
    let adapter = find(wishes).await?;
    let offered = adapter.limits();
    let mut required_limits = wgpu::Limits::default().or_worse_values_from(&offered);
    let mut required_features = wgpu::Features::empty();
    if !wishes.baseline() {
        required_limits.max_buffer_size = offered.max_buffer_size;
        required_limits.max_storage_buffer_binding_size = offered.max_storage_buffer_binding_size;
        // Timestamps are for those who share the device and profile on it.
        required_features =
            adapter.features() & (HARDWARE_F64 | wgpu::Features::SUBGROUP | wgpu::Features::TIMESTAMP_QUERY);
    }
    let descriptor =
        wgpu::DeviceDescriptor { label: Some("wgtensor"), required_features, required_limits, ..Default::default() };
    let opened = adapter.request_device(&descriptor).await;
    let (device, queue) =
        opened.map_err(|cause| error!(NoAdapter, "{} could not be opened: {cause}", adapter.get_info().name))?;
    Ok(Gpu::owned(device, queue))
}

#[cfg(target_family = "wasm")]
async fn find(wishes: &Wishes) -> Result<wgpu::Adapter> {
    let missing = || {
        error!(
            NoAdapter,
            "this browser offers no WebGPU adapter. Use a current Chrome, Edge, Firefox or Safari with hardware acceleration on, and serve the page from HTTPS or localhost"
        )
    };
    // Without WebGPU, making an instance panics.
    if !wgpu::util::is_browser_webgpu_supported().await {
        return Err(missing());
    }
    let power_preference =
        if wishes.low_power() { wgpu::PowerPreference::LowPower } else { wgpu::PowerPreference::HighPerformance };
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
    instance
        .request_adapter(&wgpu::RequestAdapterOptions { power_preference, ..Default::default() })
        .await
        .map_err(|_| missing())
}

#[cfg(not(target_family = "wasm"))]
async fn find(wishes: &Wishes) -> Result<wgpu::Adapter> {
    use wgpu::{Backends, DeviceType};

    let allowed = Backends::from_env().unwrap_or_default();
    let wanted = wishes.name.clone().or_else(|| std::env::var("WGPU_ADAPTER_NAME").ok()).unwrap_or_default();
    let rank = |adapter: &wgpu::Adapter| match adapter.get_info().device_type {
        DeviceType::DiscreteGpu => u8::from(wishes.low_power()),
        DeviceType::IntegratedGpu => u8::from(!wishes.low_power()),
        DeviceType::VirtualGpu | DeviceType::Other => 2,
        DeviceType::Cpu => 3,
    };
    let (mut matching, mut others) = (Vec::new(), Vec::new());
    // Starting OpenGL takes time, so it is tried only where the others offer no GPU.
    for backends in [allowed - Backends::GL, allowed & Backends::GL].into_iter().filter(|backends| !backends.is_empty())
    {
        // wgpu's debug builds would load the driver's validation layers, which slow every dispatch.
        let flags = wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL.with_env();
        let descriptor = wgpu::InstanceDescriptor {
            backends,
            flags,
            ..wgpu::InstanceDescriptor::new_without_display_handle_from_env()
        };
        for adapter in wgpu::Instance::new(descriptor).enumerate_adapters(backends).await {
            let name = adapter.get_info().name;
            let computes = adapter.get_downlevel_capabilities().flags.contains(wgpu::DownlevelFlags::COMPUTE_SHADERS);
            match name.to_lowercase().contains(&wanted.to_lowercase()) {
                true if computes => matching.push(adapter),
                false if computes => others.push(name),
                _ => {}
            }
        }
        if matching.iter().any(|adapter| rank(adapter) < 3) {
            break;
        }
    }
    matching.into_iter().min_by_key(rank).ok_or_else(|| {
        if !others.is_empty() {
            return error!(NoAdapter, "no adapter's name contains {wanted:?}; there are {others:?}");
        }
        let narrowed =
            std::env::var("WGPU_BACKEND").map(|names| format!(" with WGPU_BACKEND={names}")).unwrap_or_default();
        error!(
            NoAdapter,
            "no GPU adapter was found{narrowed}. Install your GPU's Vulkan, Metal or DirectX 12 driver, or Mesa's \
             software driver (on Debian and Ubuntu: apt install mesa-vulkan-drivers libvulkan1)"
        )
    })
}
